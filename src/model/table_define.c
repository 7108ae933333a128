/*
 * table_define.c
 *		Storing a table's definition, new or changed.
 *
 * The rules here hold for every interface.  Those that bind only SQL callers,
 * because engines store what they forbid, are in table_alter.c.
 */
#include "postgres.h"

#include "base/error.h"
#include "base/json.h"
#include "base/text.h"
#include "model/access.h"
#include "model/change.h"
#include "model/constraint.h"
#include "model/engine.h"
#include "model/file_work.h"
#include "model/history.h"
#include "model/partition.h"
#include "model/upkeep.h"
#include "model/view.h"
#include "types/file_format.h"
#include "types/location.h"

static void
put_columns(CatalogJson *json, const char *key, List *columns)
{
	ListCell *cell;

	catalog_json_begin_array(json, key);
	foreach(cell, columns)
	{
		CatalogColumn *column = lfirst(cell);

		catalog_json_begin_object(json, NULL);
		catalog_json_put_text(json, "name", column->name);
		catalog_json_put_text(json, "type", column->type);
		if (!column->nullable)
			catalog_json_put_bool(json, "nullable", false);
		if (column->comment != NULL)
			catalog_json_put_text(json, "comment", column->comment);
		catalog_json_end_object(json);
	}
	catalog_json_end_array(json);
}

static bool
is_engines(const CatalogTableDefinition *definition)
{
	return definition->engine_fields != NULL || definition->engine_columns != NIL;
}

/* The definition as events and history give it. */
static Jsonb *
describe(const CatalogTableDefinition *definition, bool with_engines_part)
{
	CatalogJson *json = catalog_json_start();

	catalog_json_put_text(json, "table_type",
						  catalog_table_type_name(definition->type));
	catalog_json_put_text(json, "format", definition->format);
	catalog_json_put_text(json, "location", definition->location);
	catalog_json_put_text(json, "metadata_location", definition->metadata_location);
	put_columns(json, "columns", definition->columns);
	put_columns(json, "partition_keys", definition->keys);
	catalog_json_put_jsonb(json, "storage", definition->storage);
	catalog_json_put_text(json, "comment", definition->comment);
	catalog_json_put_jsonb(json, "properties", definition->properties);
	if (with_engines_part)
	{
		put_columns(json, "engine_columns", definition->engine_columns);
		catalog_json_put_jsonb(json, "engine_fields", definition->engine_fields);
	}
	if (catalog_is_view(definition->type))
		catalog_json_put_jsonb(json, "queries", definition->queries);
	if (definition->type == CATALOG_MATERIALIZED_VIEW)
	{
		ListCell *cell;

		catalog_json_begin_array(json, "sources");
		foreach(cell, definition->sources)
			catalog_json_put_text(json, NULL,
								  ((CatalogObject *) lfirst(cell))->full_name);
		catalog_json_end_array(json);
	}
	return catalog_json_finish(json);
}

/* As catalog_json_difference() gives it. */
static Jsonb *
compare(const CatalogTableDefinition *before, const CatalogTableDefinition *after)
{
	bool with_engines_part = is_engines(before) || is_engines(after);

	return catalog_json_difference(describe(before, with_engines_part),
								   describe(after, with_engines_part));
}

static void
check_limits(const CatalogObject *table, const CatalogTableDefinition *definition)
{
	CatalogSubject subject;

	if (list_length(definition->keys) > CATALOG_MAX_PARTITION_KEYS)
		ereport(ERROR, (errcode(ERRCODE_PROGRAM_LIMIT_EXCEEDED),
						errmsg("table \"%s\" cannot have more than %d partition keys",
							   table->full_name, CATALOG_MAX_PARTITION_KEYS)));
	if (list_length(definition->columns) + list_length(definition->keys) >
		CATALOG_MAX_COLUMNS)
		ereport(ERROR, (errcode(ERRCODE_PROGRAM_LIMIT_EXCEEDED),
						errmsg("table \"%s\" cannot have more than %d columns",
							   table->full_name, CATALOG_MAX_COLUMNS)));

	catalog_subject_begin(&subject, "table", table->full_name);
	if (definition->location != NULL)
		catalog_location_check(definition->location);
	catalog_subject_end(&subject);
}

/* A new table must not find another's files, nor a dropped one's, in its place. */
char *
catalog_table_default_location(const CatalogNamespace *database, char *name)
{
	CatalogName table = {database->object.name.catalog, database->object.name.database,
						 name};
	char *location;

	if (database->options.location == NULL)
		ereport(
			ERROR,
			(errcode(ERRCODE_INVALID_PARAMETER_VALUE),
			 errmsg("table \"%s\" has no location", catalog_name_to_string(table)),
			 errhint("Pass a location, or give the database one with alter_database(). "
					 "New databases take theirs from catalog.warehouse.")));

	location = catalog_location_for_name(database->options.location, name, "");
	while (catalog_location_in_use(location) ||
		   catalog_work_is_pending_beneath(location))
		location =
			catalog_location_for_name(database->options.location, name,
									  psprintf("-%lld", (long long) catalog_next_id()));
	return location;
}

/* Returns false if the name was taken while we waited. */
static bool
insert_row(const CatalogObject *table, const CatalogTableDefinition *definition,
		   int64 descriptor_id)
{
	CatalogColumnArrays keys = catalog_column_arrays(definition->keys);

	return catalog_execute(
			   "INSERT INTO catalog_internal.tables (id, catalog_id, database_id,"
			   "  descriptor_id, version, created_at, owner, key_version, catalog_name,"
			   "  database_name, table_name, full_name, name_key, table_type, format,"
			   "  metadata_location, previous_metadata_location, key_names, key_types,"
			   "  key_nullable, key_comments, comment, properties, queries, engine_fields)"
			   " VALUES ($1, $2, $3, $4, 1, coalesce($24, now()), $5, $6, $7, $8, $9, $10,"
			   "  $11, $12, $13, $14, $15, $16, $17, $18, $19, $20, $21, $22, $23)"
			   " ON CONFLICT (name_key) DO NOTHING RETURNING id",
			   catalog_arg_id(table->id), catalog_arg_id(table->catalog_id),
			   catalog_arg_id(table->database_id), catalog_arg_id(descriptor_id),
			   catalog_arg_oid(table->owner), catalog_arg_int4(CATALOG_KEY_VERSION),
			   catalog_arg_text(table->name.catalog),
			   catalog_arg_text(table->name.database),
			   catalog_arg_text(table->name.object), catalog_arg_text(table->full_name),
			   catalog_arg_text(catalog_name_key(table->name)),
			   catalog_arg_text(catalog_table_type_name(definition->type)),
			   catalog_arg_text(definition->format),
			   catalog_arg_text(definition->metadata_location),
			   catalog_arg_text(definition->previous_metadata_location), keys.names,
			   keys.types, keys.nullable, keys.comments,
			   catalog_arg_text(definition->comment),
			   catalog_arg_jsonb(definition->properties),
			   catalog_arg_jsonb(definition->queries),
			   catalog_arg_jsonb(definition->engine_fields),
			   catalog_arg_known_time(definition->created_at)) != NIL;
}

static bool
create(const CatalogNamespace *database, const CatalogObject *table,
	   CatalogTableDefinition *definition)
{
	CatalogDescriptor descriptor = {.id = catalog_next_id(),
									.storage = definition->storage};
	bool has_pointer = definition->metadata_location != NULL;
	bool by_default = definition->location == NULL && !has_pointer &&
					  definition->type != CATALOG_VIEW;
	CatalogChange *change;

	if (by_default)
		definition->location =
			catalog_table_default_location(database, table->name.object);

	catalog_work_require_none_at(definition->location);
	change = catalog_change_begin(CATALOG_CREATE_TABLE, table,
								  describe(definition, is_engines(definition)));
	if (!insert_row(table, definition, descriptor.id))
		return false;

	/* We may have waited for one who gave the name up again, but kept its path. */
	if (by_default && catalog_location_in_use(definition->location))
	{
		definition->location =
			catalog_table_default_location(database, table->name.object);
		change->payload = describe(definition, is_engines(definition));
	}

	descriptor.location = definition->location;
	if (definition->columns != NIL)
		descriptor.columns_id =
			catalog_column_list_insert(table->id, definition->columns);
	if (definition->engine_columns != NIL)
		descriptor.engine_columns_id =
			catalog_column_list_insert(table->id, definition->engine_columns);
	catalog_descriptor_insert(table->id, &descriptor);
	if (definition->sources != NIL)
		catalog_view_write_sources(table->id, definition->sources);
	catalog_history_insert(
		table->id,
		(CatalogVersion){.version = 1,
						 .operation = has_pointer ? "register_table" : "create_table",
						 .metadata_location = definition->metadata_location,
						 .previous_metadata_location =
							 definition->previous_metadata_location,
						 .changes = has_pointer ? NULL : change->payload});
	catalog_change_end(change);
	return true;
}

/* The database must have been opened for CATALOG_CREATE_TABLE. */
bool
catalog_table_create(const CatalogNamespace *database, char *name,
					 CatalogTableDefinition *definition, bool if_not_exists)
{
	CatalogObject table = {0};
	bool created;

	catalog_object_init(&table, CATALOG_KIND_TABLE, &database->object, name);
	check_limits(&table, definition);

	created =
		catalog_find(CATALOG_KIND_TABLE, table.name, CATALOG_SEE_CURRENT) == NULL &&
		create(database, &table, definition);
	if (!created && !if_not_exists)
		catalog_report_duplicate(&table);
	return created;
}

/* Some properties take more than the privilege to change the others. */
void
catalog_table_check_properties(const CatalogTable *table, Jsonb *before, Jsonb *after)
{
	char *retention = catalog_json_get_text(after, CATALOG_RETENTION_PROPERTY);

	/* It makes maintenance drop partitions. */
	if (retention != NULL &&
		!catalog_same_text(retention,
						   catalog_json_get_text(before, CATALOG_RETENTION_PROPERTY)))
		catalog_require(&table->object, CATALOG_DROP);

	/* This is how an external materialized view becomes managed. */
	if (catalog_owns_files(table->type, after) &&
		!catalog_owns_files(table->type, before))
		catalog_require(&table->object, CATALOG_DROP);
}

static void
rename_column_in_descriptors(const CatalogTable *table, int64 columns_id,
							 const CatalogTableDefinition *definition)
{
	List *descriptors = catalog_descriptors_of(table->object.id, CATALOG_SEE_LATEST);
	ListCell *cell;

	foreach(cell, descriptors)
	{
		CatalogDescriptor *descriptor = lfirst(cell);

		if (descriptor->columns_id != columns_id)
			continue;
		descriptor->storage = catalog_format_rename_column(
			descriptor->storage, definition->renamed_from, definition->renamed_to);
		catalog_descriptor_update(descriptor);
	}
}

/* Returns false if the table's descriptor must stay as it is, for its partitions. */
static bool
update_columns(CatalogTable *table, const CatalogTableDefinition *definition,
			   CatalogDescriptor *descriptor)
{
	int64 id = table->object.id;
	bool is_alone = !catalog_table_has_partitions(table);

	if (definition->reach == CATALOG_REACH_ALIKE && !is_alone)
	{
		descriptor->columns_id = catalog_column_list_replace(id, descriptor->columns_id,
															 definition->columns);
		return true;
	}
	descriptor->columns_id = catalog_column_list_intern(id, definition->columns);
	descriptor->engine_columns_id =
		catalog_column_list_intern(id, definition->engine_columns);
	if (definition->reach == CATALOG_REACH_NONE && !is_alone)
		return false;
	catalog_column_lists_reset(id, descriptor);
	return true;
}

/*
 * A new location or storage does not apply to the existing partitions, since their
 * files stay as they are.  Returns the table's descriptor.
 */
static int64
update_descriptor(CatalogTable *table, const CatalogTableDefinition *definition,
				  Jsonb *changed)
{
	CatalogDescriptor descriptor = *catalog_table_own_descriptor(table);
	bool is_stored = true;

	if (catalog_json_get(changed, "columns") != NULL ||
		catalog_json_get(changed, "engine_columns") != NULL)
		is_stored = update_columns(table, definition, &descriptor);
	if (definition->renamed_from != NULL)
	{
		rename_column_in_descriptors(table, descriptor.columns_id, definition);
		descriptor = *catalog_descriptor_read(descriptor.id, CATALOG_SEE_CURRENT);
	}

	if (is_stored && catalog_same_text(descriptor.location, definition->location) &&
		catalog_json_equal(descriptor.storage, definition->storage))
		return descriptor.id;

	descriptor.location = definition->location;
	descriptor.storage = definition->storage;
	if (catalog_table_has_partitions(table))
		catalog_descriptor_intern(table->object.id, &descriptor);
	else
		catalog_descriptor_update(&descriptor);
	return descriptor.id;
}

static void
store(CatalogTable *table, const CatalogTableDefinition *old,
	  const CatalogTableDefinition *definition, Jsonb *changed)
{
	CatalogColumnArrays keys = catalog_column_arrays(definition->keys);
	int64 descriptor_id;

	catalog_dependents_follow_columns(table, old, definition);
	catalog_note_redefinition(table, old, definition);
	descriptor_id = update_descriptor(table, definition, changed);
	if (table->keys != NIL)
		catalog_rekey_partitions(table, catalog_key_schema(definition->keys));
	catalog_execute(
		"UPDATE catalog_internal.tables"
		" SET descriptor_id = $2, table_type = $3, format = $4, key_names = $5,"
		"  key_types = $6, key_nullable = $7, key_comments = $8, comment = $9,"
		"  properties = $10, queries = $11, engine_fields = $12"
		" WHERE id = $1",
		catalog_arg_id(table->object.id), catalog_arg_id(descriptor_id),
		catalog_arg_text(catalog_table_type_name(definition->type)),
		catalog_arg_text(definition->format), keys.names, keys.types, keys.nullable,
		keys.comments, catalog_arg_text(definition->comment),
		catalog_arg_jsonb(definition->properties),
		catalog_arg_jsonb(definition->queries),
		catalog_arg_jsonb(definition->engine_fields));
}

/*
 * The table must have been opened for CATALOG_ALTER_TABLE.  Leaves the pointer,
 * and returns whether anything changed.
 */
bool
catalog_table_redefine(CatalogTable *table, const CatalogTableDefinition *definition)
{
	CatalogTableDefinition *old = catalog_table_definition(table);
	Jsonb *difference = compare(old, definition);
	Jsonb *changed = catalog_json_get_jsonb(difference, "after");
	CatalogChange *change;

	if (difference == NULL)
		return false;
	check_limits(&table->object, definition);
	catalog_table_check_properties(table, old->properties, definition->properties);
	catalog_upkeep_check_change(table, old, definition);

	/* Once it is managed, its files can be deleted. */
	if (definition->type == CATALOG_MANAGED_TABLE && old->type != CATALOG_MANAGED_TABLE)
		catalog_require(&table->object, CATALOG_DROP);

	catalog_work_require_none_at(catalog_json_get_text(changed, "location"));
	change = catalog_change_begin(CATALOG_ALTER_TABLE, &table->object, difference);
	store(table, old, definition, changed);
	catalog_history_note_change(table, CATALOG_ALTER_TABLE, difference);
	catalog_change_end(change);
	return true;
}

/*
 * Stores what an engine copies from a table's metadata with each commit.  It is part
 * of that commit, so the caller has checked the properties and records the event.
 */
void
catalog_table_mirror(CatalogTable *table, const CatalogTableDefinition *definition)
{
	CatalogTableDefinition *old = catalog_table_definition(table);
	Jsonb *changed = catalog_json_get_jsonb(compare(old, definition), "after");

	if (changed == NULL)
		return;
	if (definition->type != old->type)
		catalog_require(&table->object, CATALOG_DROP);
	check_limits(&table->object, definition);
	catalog_work_require_none_at(catalog_json_get_text(changed, "location"));
	store(table, old, definition, changed);
}
