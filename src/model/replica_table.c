/*
 * replica_table.c
 *		Making a table what an export says that it is.
 *
 * Constraints and indexes that differ are dropped before the columns change, which
 * they might forbid.  The missing ones are added after the last row, when all
 * that they refer to has arrived.
 */
#include "postgres.h"

#include "base/text.h"
#include "model/pointer.h"
#include "model/relocate.h"
#include "model/replica_apply.h"
#include "model/view.h"
#include "types/location.h"
#include "types/properties.h"

/* As catalog_location_rebase(), by the most specific prefix that applies. */
static char *
rebase(const void *arg, const char *location)
{
	const CatalogReplica *replica = arg;
	ListCell *cell;

	foreach(cell, location ? replica->prefixes : NIL)
	{
		CatalogJsonMember *prefix = lfirst(cell);

		if (catalog_location_within(location, prefix->key))
			return catalog_location_rebase(location, prefix->key,
										   catalog_json_scalar_text(&prefix->value));
	}
	return NULL;
}

/* What one of the source's locations, if there is one, is here. */
char *
catalog_replica_location(const CatalogReplica *replica, char *location)
{
	char *moved = rebase(replica, location);

	return moved ? moved : location;
}

CatalogLayout
catalog_replica_layout(const CatalogReplica *replica, Jsonb *row)
{
	CatalogLayout layout = catalog_export_layout(row);

	layout.location = catalog_replica_location(replica, layout.location);
	layout.storage = catalog_relocate_storage(layout.storage, rebase, replica);
	return layout;
}

static CatalogTableType
exported_type(Jsonb *row)
{
	char *name = catalog_export_text(row, "table_type", true);

	for (CatalogTableType type = 0; type <= CATALOG_MATERIALIZED_VIEW; type++)
	{
		if (strcmp(name, catalog_table_type_name(type)) == 0)
			return type;
	}
	ereport(ERROR, (errcode(ERRCODE_INVALID_PARAMETER_VALUE),
					errmsg("invalid export: unknown table type \"%s\"",
						   catalog_excerpt(name))));
}

static CatalogObject *
find_table(const CatalogReplica *replica, int64 source_id)
{
	CatalogObject *object = catalog_replica_find(replica, source_id);

	return object && object->kind == CATALOG_KIND_TABLE ? object : NULL;
}

/* Those of a materialized view's sources that have arrived, now being watched. */
static List *
exported_sources(const CatalogReplica *replica, Jsonb *row)
{
	List *sources = catalog_export_objects(row, "sources");
	CatalogName view = replica->database->object.name;
	List *names = NIL;
	ListCell *cell;

	view.object = catalog_export_text(row, "name", true);
	foreach(cell, sources)
	{
		CatalogObject *source =
			find_table(replica, catalog_export_int(lfirst(cell), "id"));

		if (source != NULL)
			names = lappend(names, source->full_name);
	}
	return names ? catalog_view_watch(view, names) : NIL;
}

static CatalogTableDefinition *
exported_definition(const CatalogReplica *replica, Jsonb *row)
{
	CatalogTableDefinition *definition = palloc0(sizeof(CatalogTableDefinition));
	CatalogLayout layout = catalog_replica_layout(replica, row);
	Jsonb *queries;

	definition->type = exported_type(row);
	definition->format = catalog_export_text(
		row, "format", catalog_json_get(row, "metadata_location") != NULL);
	definition->location = layout.location;
	definition->storage = layout.storage;
	definition->columns = layout.columns;
	definition->engine_columns = layout.engine_columns;
	definition->keys = catalog_export_columns(row, "partition_keys");
	definition->comment = catalog_export_text(row, "comment", false);
	definition->properties =
		catalog_properties_merge(NULL, catalog_export_object(row, "properties", true));
	definition->metadata_location = catalog_replica_location(
		replica, catalog_export_text(row, "metadata_location", false));
	definition->previous_metadata_location = catalog_replica_location(
		replica, catalog_export_text(row, "previous_metadata_location", false));
	definition->engine_fields = catalog_export_object(row, "engine_fields", false);
	definition->created_at = catalog_export_time(row, "created_at");

	queries = catalog_export_object(row, "queries",
									definition->type == CATALOG_MATERIALIZED_VIEW);
	definition->queries = queries ? catalog_properties_merge(NULL, queries) : NULL;
	if (definition->type == CATALOG_MATERIALIZED_VIEW)
		definition->sources = exported_sources(replica, row);
	return definition;
}

/* With our own ids.  A foreign key whose table has yet to arrive has -1. */
static List *
exported_constraints(const CatalogReplica *replica, Jsonb *row)
{
	List *constraints = catalog_export_objects(row, "constraints");
	ListCell *cell;

	foreach(cell, constraints)
	{
		CatalogConstraint *constraint = catalog_export_constraint(lfirst(cell));

		if (constraint->type == CATALOG_FOREIGN_KEY)
		{
			CatalogObject *referenced = find_table(replica, constraint->referenced_id);

			constraint->referenced_id = referenced ? referenced->id : -1;
		}
		lfirst(cell) = constraint;
	}
	return constraints;
}

/* Maps a List of exported objects by their names. */
static CatalogNameMap *
by_name(List *objects)
{
	CatalogNameMap *map = catalog_name_map(list_length(objects));
	ListCell *cell;

	foreach(cell, objects)
		(void) catalog_name_map_add(
			map, catalog_export_text(lfirst(cell), "name", true), lfirst(cell));
	return map;
}

static bool
is_among(const char *name, Jsonb *json, CatalogNameMap *others)
{
	Jsonb *other = catalog_name_map_get(others, name);

	return other != NULL && catalog_json_equal(json, other);
}

static void
drop_unwanted(const CatalogReplica *replica, CatalogTable *table, Jsonb *row)
{
	List *constraints = catalog_constraints_of(table, CATALOG_SEE_CURRENT);
	List *indexes = catalog_indexes_of(table);
	List *exported = exported_constraints(replica, row);
	CatalogNameMap *wanted;
	ListCell *cell;

	foreach(cell, exported)
		lfirst(cell) = catalog_constraint_to_json(lfirst(cell));
	wanted = by_name(exported);
	foreach(cell, constraints)
	{
		CatalogConstraint *constraint = lfirst(cell);

		if (!is_among(constraint->name, catalog_constraint_to_json(constraint), wanted))
			(void) catalog_drop_constraint(table->object.name, constraint->name, false);
	}

	wanted = by_name(catalog_export_objects(row, "indexes"));
	foreach(cell, indexes)
	{
		CatalogDefinition *index = lfirst(cell);

		if (!is_among(index->name, catalog_definition_to_json(index), wanted))
			(void) catalog_drop_definition(
				(CatalogDefinitionName){CATALOG_INDEX, table->object.full_name,
										index->name},
				false);
	}
}

/*
 * Drops the foreign keys that refer to any but these columns of a table.  Their own
 * tables are in the export too, and so get back those that they should have.
 */
void
catalog_replica_unreference(CatalogTable *table, List *kept_columns)
{
	List *keys = catalog_constraints_referring_to(table);
	CatalogNameMap *kept = catalog_column_map(kept_columns);
	ListCell *cell;

	foreach(cell, keys)
	{
		CatalogConstraint *key = lfirst(cell);
		CatalogTable *holder = (CatalogTable *) catalog_find_id(
			CATALOG_KIND_TABLE, key->table_id, CATALOG_SEE_CURRENT);
		bool holds = true;

		for (int i = 0; i < list_length(key->referenced_columns); i++)
			holds &= catalog_name_map_get(kept, list_nth(key->referenced_columns, i)) !=
					 NULL;
		if (!holds && holder != NULL && !holder->is_dropped &&
			holder->object.database_id == table->object.database_id)
			(void) catalog_drop_constraint(holder->object.name, key->name, false);
	}
}

/* Is it a change that the model can make to a table? */
static bool
can_become(const CatalogTable *table, const CatalogTableDefinition *definition)
{
	return list_length(table->keys) == list_length(definition->keys) &&
		   (table->metadata_location == NULL || definition->metadata_location) &&
		   (table->type == definition->type ||
			!(catalog_is_view(table->type) || catalog_is_view(definition->type)));
}

static void
update_table(const CatalogReplica *replica, int64 id,
			 CatalogTableDefinition *definition, Jsonb *row)
{
	CatalogTable *table = catalog_replica_open(id, CATALOG_ALTER_TABLE);

	/* The usual reach would leave these as they are.  All the partitions follow. */
	if (definition->engine_columns != NIL ||
		catalog_table_own_descriptor(table)->engine_columns_id != 0)
		definition->reach = CATALOG_REACH_ALL;

	catalog_table_touch(table);
	drop_unwanted(replica, table, row);
	catalog_replica_unreference(
		table, list_concat_copy(definition->columns, definition->keys));
	if (!catalog_same_text(table->metadata_location, definition->metadata_location))
		catalog_pointer_move(catalog_replica_open(id, CATALOG_COMMIT_TABLE),
							 definition->metadata_location);
	(void) catalog_table_redefine(catalog_replica_open(id, CATALOG_ALTER_TABLE),
								  definition);
}

static CatalogObject *
require_table(const CatalogReplica *replica, Jsonb *row)
{
	CatalogObject *table = find_table(replica, catalog_export_int(row, "id"));

	if (table == NULL)
		ereport(ERROR, (errcode(ERRCODE_OBJECT_NOT_IN_PREREQUISITE_STATE),
						errmsg("replica \"%s\" has lost its copy of table \"%s\"",
							   replica->database->object.full_name,
							   catalog_export_text(row, "name", true)),
						errhint("Apply a new snapshot from export_database().")));
	return table;
}

void
catalog_replica_apply_table(CatalogReplica *replica, Jsonb *row)
{
	CatalogObject *existing = catalog_replica_place(replica, CATALOG_KIND_TABLE, row);
	CatalogTableDefinition *definition = exported_definition(replica, row);
	CatalogReplicaStatistics statistics = {NULL, catalog_export_statistics(row)};

	if (existing != NULL && !can_become((CatalogTable *) existing, definition))
	{
		catalog_replica_drop(existing);
		existing = NULL;
	}
	if (existing != NULL)
		update_table(replica, existing->id, definition, row);
	else if (catalog_export_flag(row, "whole"))
	{
		(void) catalog_table_create(
			catalog_namespace_open(replica->database->object.name,
								   CATALOG_CREATE_TABLE),
			catalog_export_text(row, "name", true), definition, false);
		catalog_replica_adopt(replica, CATALOG_KIND_TABLE, row);
	}

	replica->table_id = require_table(replica, row)->id;
	catalog_replica_set_statistics(
		catalog_replica_open(replica->table_id, CATALOG_SET_COLUMN_STATISTICS),
		list_make1(&statistics));

	if (definition->type == CATALOG_MATERIALIZED_VIEW ||
		catalog_export_objects(row, "constraints") != NIL ||
		catalog_export_objects(row, "indexes") != NIL)
	{
		MemoryContext previous = MemoryContextSwitchTo(replica->context);

		replica->unlinked =
			lappend(replica->unlinked, DatumGetJsonbPCopy(JsonbPGetDatum(row)));
		MemoryContextSwitchTo(previous);
	}
}

static void
link_view(const CatalogReplica *replica, int64 id, Jsonb *row)
{
	CatalogTable *view = catalog_replica_open(id, CATALOG_ALTER_TABLE);
	CatalogTableDefinition *definition = catalog_table_definition(view);
	TimestampTz refreshed_at = catalog_export_time(row, "refreshed_at");
	CatalogArg time =
		catalog_arg_known_time(refreshed_at == DT_NOBEGIN ? 0 : refreshed_at);

	definition->sources = exported_sources(replica, row);
	(void) catalog_table_redefine(view, definition);

	if (catalog_execute("SELECT FROM catalog_internal.tables"
						" WHERE id = $1 AND refreshed_at IS DISTINCT FROM $2",
						catalog_arg_id(id), time) == NIL)
		return;
	if (!time.isnull)
		catalog_mark_refreshed(view->object.name);
	catalog_execute(
		"UPDATE catalog_internal.tables SET refreshed_at = $2 WHERE id = $1",
		catalog_arg_id(id), time);
}

static void
add_constraints(const CatalogObject *table, List *constraints)
{
	CatalogNameMap *exported_columns = catalog_name_map(list_length(constraints));
	List *added;
	ListCell *cell;

	foreach(cell, constraints)
	{
		CatalogConstraint *constraint = lfirst(cell);
		CatalogObject *referenced = catalog_find_id(
			CATALOG_KIND_TABLE, constraint->referenced_id, CATALOG_SEE_CURRENT);

		if (referenced != NULL)
			constraint->referenced = referenced->name;
		(void) catalog_name_map_add(exported_columns, constraint->name,
									constraint->columns);
	}
	added = catalog_add_constraints(table->name, constraints, true);

	/* A word in a check may have become a column's name since the check was added. */
	foreach(cell, added)
	{
		CatalogConstraint *constraint = lfirst(cell);

		if (constraint->type != CATALOG_CHECK)
			continue;
		constraint->columns = catalog_name_map_get(exported_columns, constraint->name);
		catalog_constraint_update(constraint);
	}
}

/* Adds what refers to other tables, or to the table's own columns. */
void
catalog_replica_link_table(CatalogReplica *replica, Jsonb *row)
{
	CatalogObject *table = require_table(replica, row);
	List *constraints = exported_constraints(replica, row);
	List *indexes = catalog_export_objects(row, "indexes");
	ListCell *cell;

	add_constraints(table, constraints);
	foreach(cell, indexes)
	{
		Jsonb *index = lfirst(cell);

		(void) catalog_export_texts(index, "columns");
		(void) catalog_export_flag(index, "deferred_rebuild");
		(void) catalog_export_object(index, "engine_fields", false);
		(void) catalog_create_definition(
			(CatalogDefinitionName){CATALOG_INDEX, table->full_name,
									catalog_export_text(index, "name", true)},
			index, true, false);
	}
	if (((CatalogTable *) table)->type == CATALOG_MATERIALIZED_VIEW)
		link_view(replica, table->id, row);
}

/* Comes last of all, since the order of our own changes says nothing of this. */
void
catalog_replica_set_staleness(CatalogReplica *replica, Jsonb *row)
{
	if (exported_type(row) == CATALOG_MATERIALIZED_VIEW)
		catalog_execute(
			"WITH old AS (DELETE FROM catalog_internal.stale_marks WHERE view_id = $1)"
			" INSERT INTO catalog_internal.stale_marks (view_id, id)"
			" SELECT $1, nextval('catalog_internal.ids') WHERE $2",
			catalog_arg_id(require_table(replica, row)->id),
			catalog_arg_bool(catalog_export_flag(row, "is_stale")));
}
