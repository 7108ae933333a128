/*
 * replica_object.c
 *		Following a replica's objects by identity, whatever happens to their names.
 *
 * An export gives only the names that things end up with, so one may be wanted
 * while another object still has it.  That one makes way under a passing name,
 * until its own row renames it or the end of a snapshot drops it.
 */
#include "postgres.h"

#include "miscadmin.h"
#include "utils/memutils.h"

#include "base/arrays.h"
#include "model/replica_apply.h"

/* NULL unless the replica has a live copy of the source's object. */
CatalogObject *
catalog_replica_find(const CatalogReplica *replica, int64 source_id)
{
	int64 database_id = replica->database->object.id;
	CatalogRow *row = catalog_query_row(
		CATALOG_SEE_CURRENT,
		"SELECT object_type, object_id FROM catalog_internal.replica_objects"
		" WHERE database_id = $1 AND source_id = $2",
		catalog_arg_id(database_id), catalog_arg_int8(source_id));
	CatalogObject *object;
	CatalogKind kind;

	if (row == NULL)
		return NULL;
	kind = catalog_kind_from_noun(catalog_next_text(row));
	object = catalog_find_id(kind, catalog_next_int8(row), CATALOG_SEE_CURRENT);
	if (object == NULL || object->database_id != database_id ||
		(kind == CATALOG_KIND_TABLE && ((CatalogTable *) object)->is_dropped))
		return NULL;
	return object;
}

static CatalogName
name_within(const CatalogReplica *replica, char *name)
{
	CatalogName full = replica->database->object.name;

	catalog_name_check_part(name);
	full.object = name;
	return full;
}

static CatalogDefinitionName
definition_name(CatalogKind kind, CatalogName name)
{
	static const CatalogDefinitionType types[] = {
		[CATALOG_KIND_FUNCTION] = CATALOG_FUNCTION,
		[CATALOG_KIND_PROCEDURE] = CATALOG_PROCEDURE,
		[CATALOG_KIND_TYPE] = CATALOG_NAMED_TYPE,
	};

	return (CatalogDefinitionName){types[kind], catalog_name_to_string(name)};
}

static void
rename_object(const CatalogObject *object, CatalogName name)
{
	CatalogJson *changes = catalog_json_start();

	catalog_json_put_text(changes, "new_name", catalog_name_to_string(name));
	if (object->kind == CATALOG_KIND_TABLE)
		catalog_rename_table(object->name, name);
	else
		catalog_alter_definition(definition_name(object->kind, object->name),
								 catalog_json_finish(changes));
}

static CatalogName
passing_name(const CatalogReplica *replica, const CatalogObject *object)
{
	return name_within(replica, psprintf("replaced_%lld", (long long) object->id));
}

static void
displace(CatalogReplica *replica, const CatalogObject *object)
{
	MemoryContext previous = MemoryContextSwitchTo(replica->context);
	CatalogObject *note = palloc(sizeof(CatalogObject));

	*note = (CatalogObject){.kind = object->kind,
							.id = object->id,
							.full_name = pstrdup(object->full_name)};
	replica->displaced = lappend(replica->displaced, note);
	MemoryContextSwitchTo(previous);
	rename_object(object, passing_name(replica, object));
}

/* Gives a row's object its name, and returns it.  If it is new, frees the name. */
CatalogObject *
catalog_replica_place(CatalogReplica *replica, CatalogKind kind, Jsonb *row)
{
	int64 source_id = catalog_export_int(row, "id");
	CatalogName name = name_within(replica, catalog_export_text(row, "name", true));
	CatalogObject *object = catalog_replica_find(replica, source_id);
	CatalogObject *holder;

	if (object != NULL && object->kind != kind)
		ereport(ERROR, (errcode(ERRCODE_INVALID_PARAMETER_VALUE),
						errmsg("invalid export: \"%s\" is not a %s", object->full_name,
							   catalog_kind_noun(kind))));
	if (replica->is_snapshot)
	{
		MemoryContext previous = MemoryContextSwitchTo(replica->context);

		replica->arrived = lappend(replica->arrived, palloc(sizeof(int64)));
		*(int64 *) llast(replica->arrived) = source_id;
		MemoryContextSwitchTo(previous);
	}
	if (object != NULL && strcmp(object->name.object, name.object) == 0)
		return object;

	holder = catalog_find(kind, name, CATALOG_SEE_CURRENT);
	if (holder != NULL && (object == NULL || holder->id != object->id))
		displace(replica, holder);
	if (object == NULL)
		return NULL;
	rename_object(object, name);
	return catalog_replica_find(replica, source_id);
}

/* Records that what has just been created for a row is its copy. */
void
catalog_replica_adopt(const CatalogReplica *replica, CatalogKind kind, Jsonb *row)
{
	CatalogName name = name_within(replica, catalog_export_text(row, "name", true));
	CatalogObject *object = catalog_find_existing(kind, name);

	catalog_execute(
		"INSERT INTO catalog_internal.replica_objects VALUES ($1, $2, $3, $4)"
		" ON CONFLICT (database_id, source_id)"
		" DO UPDATE SET (object_id, object_type) = ($3, $4)",
		catalog_arg_id(replica->database->object.id),
		catalog_arg_int8(catalog_export_int(row, "id")), catalog_arg_id(object->id),
		catalog_arg_text(catalog_kind_noun(kind)));
}

/* Never a purge. */
void
catalog_replica_drop(const CatalogObject *object)
{
	if (object->kind != CATALOG_KIND_TABLE)
	{
		(void) catalog_drop_definition(definition_name(object->kind, object->name),
									   false);
		return;
	}
	catalog_replica_unreference(catalog_replica_open(object->id, CATALOG_DROP_TABLE),
								NIL);
	catalog_table_drop(catalog_replica_open(object->id, CATALOG_DROP_TABLE), false,
					   object->id);
}

void
catalog_replica_apply_gone(CatalogReplica *replica, Jsonb *row)
{
	int64 source_id = catalog_export_int(row, "id");
	CatalogObject *object = catalog_replica_find(replica, source_id);

	if (object != NULL)
		catalog_replica_drop(object);
	catalog_execute("DELETE FROM catalog_internal.replica_objects"
					" WHERE database_id = $1 AND source_id = $2",
					catalog_arg_id(replica->database->object.id),
					catalog_arg_int8(source_id));
}

void
catalog_replica_apply_definition(CatalogReplica *replica, Jsonb *row)
{
	CatalogKind kind = catalog_kind_from_noun(catalog_export_text(row, "kind", true));
	CatalogName name = name_within(replica, catalog_export_text(row, "name", true));
	CatalogObject *existing = catalog_replica_place(replica, kind, row);

	(void) catalog_export_object(row, "engine_fields", false);
	(void) catalog_create_definition(definition_name(kind, name), row, true, false);
	if (existing == NULL)
		catalog_replica_adopt(replica, kind, row);
}

/* Drops all that a snapshot did not have, whoever created it. */
static void
drop_the_rest(CatalogReplica *replica)
{
	const CatalogObject *database = &replica->database->object;
	int count = list_length(replica->arrived);
	Datum *ids = palloc_array(Datum, count);
	MemoryContext previous;
	List *rest;
	ListCell *cell;

	for (int i = 0; i < count; i++)
		ids[i] = Int64GetDatum(*(int64 *) list_nth(replica->arrived, i));
	catalog_query_bulk(CATALOG_SEE_CURRENT,
					   "DELETE FROM catalog_internal.replica_objects"
					   " WHERE database_id = $1 AND source_id <> ALL ($2)",
					   catalog_arg_id(database->id), catalog_arg_int8s(ids, count));
	rest = catalog_query_bulk(
		CATALOG_SEE_CURRENT,
		"SELECT object_type, id FROM catalog_internal.objects"
		" WHERE database_name = $1 AND database_id = $2 AND id <> $2 AND is_live"
		" EXCEPT SELECT object_type, object_id FROM catalog_internal.replica_objects"
		" WHERE database_id = $2 ORDER BY 2",
		catalog_arg_text(database->name.database), catalog_arg_id(database->id));

	previous = MemoryContextSwitchTo(replica->scratch);
	foreach(cell, rest)
	{
		CatalogKind kind = catalog_kind_from_noun(catalog_next_text(lfirst(cell)));
		CatalogObject *object =
			catalog_find_id(kind, catalog_next_int8(lfirst(cell)), CATALOG_SEE_CURRENT);

		CHECK_FOR_INTERRUPTS();
		if (object != NULL)
			catalog_replica_drop(object);
		MemoryContextReset(replica->scratch);
	}
	MemoryContextSwitchTo(previous);
}

/* After the last row.  What still has a passing name was created or renamed here. */
void
catalog_replica_settle(CatalogReplica *replica)
{
	ListCell *cell;

	if (replica->is_snapshot)
		drop_the_rest(replica);
	foreach(cell, replica->displaced)
	{
		CatalogObject *object = lfirst(cell);

		if (catalog_find(object->kind, passing_name(replica, object),
						 CATALOG_SEE_CURRENT) != NULL)
			catalog_report_duplicate(object);
	}
}
