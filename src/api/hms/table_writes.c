/*
 * table_writes.c
 *		The methods that create, alter, truncate and drop tables and views.
 */
#include "postgres.h"

#include "api/hms/constraints.h"
#include "api/hms/convert.h"
#include "api/hms/fields.h"
#include "api/hms/partition_choice.h"
#include "api/hms/table_checks.h"
#include "base/error.h"
#include "base/text.h"
#include "lake/directory.h"
#include "lake/managed.h"
#include "model/access.h"
#include "model/engine.h"
#include "model/lock.h"
#include "model/partition_scan.h"
#include "model/pointer.h"
#include "model/truncate.h"
#include "model/view.h"
#include "types/location.h"
#include "types/properties.h"

typedef struct Arguments
{
	CatalogName name;
	HiveTable *table;
	HiveEnvironment *environment;
	HiveCreation *creation;
	HiveConstraints constraints;
	ThriftList partitions; /* of names */
	char *expected_key;
	char *expected_value;
	bool cascade;
	bool delete_data;
} Arguments;

static void
set_count(CatalogTableDefinition *definition, const char *key, int64 count)
{
	definition->properties = catalog_properties_merge(
		definition->properties,
		catalog_properties_one(key, psprintf("%lld", (long long) count)));
}

/* Engines plan with these two, and leave it to the metastore to keep them right. */
static void
count_files(const Arguments *args, CatalogTableDefinition *definition, bool is_new)
{
	int64 files;
	int64 bytes;

	if (definition->keys != NIL || definition->type == CATALOG_VIEW ||
		definition->metadata_location != NULL ||
		!catalog_hms_wants_sizes(args->environment, definition->properties) ||
		!catalog_directory_measure(definition->location, &files, &bytes) ||
		(is_new && files == 0))
		return;
	set_count(definition, catalog_counter_properties[CATALOG_FILE_COUNT], files);
	set_count(definition, catalog_counter_properties[CATALOG_TOTAL_BYTES], bytes);
}

/* Spark works this out by itself, so it cannot have the suffix that SQL might add. */
static char *
default_location(const CatalogNamespace *database, const char *name)
{
	if (database->options.location == NULL)
		return NULL;
	return catalog_location_for_name(database->options.location, name, "");
}

static void
create_table(HmsCall *call, void *arguments)
{
	Arguments *args = arguments;
	HiveTable *given = args->table;
	CatalogName name =
		catalog_hms_name((CatalogName){given->catalog, given->database, given->name},
						 CATALOG_DEPTH_OBJECT);
	CatalogTableDefinition *definition = catalog_hms_definition(given);
	bool has_directory =
		definition->type != CATALOG_VIEW && definition->metadata_location == NULL;
	CatalogNamespace *database;

	catalog_hms_check_columns(call, given, NULL);
	database = catalog_namespace_open(catalog_name_parent(name), CATALOG_CREATE_TABLE);
	definition->created_at = 0;
	if (definition->location == NULL && definition->type != CATALOG_VIEW)
		definition->location =
			definition->metadata_location
				? catalog_location_of_metadata(definition->metadata_location)
				: default_location(database, name.object);
	count_files(args, definition, true);
	catalog_hms_store_table(database, given, definition);
	catalog_hms_add_constraints(&args->constraints, &name);

	if (has_directory && catalog_owns_files(definition->type, definition->properties))
		catalog_require_manageable(catalog_name_to_string(name), definition->location);
	if (has_directory)
		catalog_make_directories(list_make1(definition->location));
}

/* An external table keeps its files, Iceberg's included, and so can be undropped. */
static void
drop_table(HmsCall *call, void *arguments)
{
	Arguments *args = arguments;
	CatalogTable *table = catalog_hms_open_table(args->name, CATALOG_DROP_TABLE);
	bool purge = args->delete_data && catalog_table_owns_files(table);

	if (purge)
		catalog_require_purgeable(table);
	catalog_table_drop(table, purge, table->object.id);
	catalog_hms_reply_finished(call);
}

/* Without a list of names, every partition is emptied; with an empty one, none is. */
static void
truncate_table(HmsCall *call, void *arguments)
{
	Arguments *args = arguments;
	CatalogTable *table =
		catalog_truncate_open(catalog_hms_name(args->name, CATALOG_DEPTH_OBJECT));
	bool keep_files = catalog_is_true(
		catalog_hms_option(args->environment, "truncateSkipDataDeletion"));
	List *partitions = NIL;

	/* Hive has emptied an Iceberg table by a commit, before it calls this. */
	if (keep_files && table->metadata_location != NULL)
		return;

	if (table->keys != NIL && args->partitions.items != NULL)
		partitions = catalog_hms_find_named(table, args->partitions);
	else if (table->keys != NIL)
	{
		CatalogScan *scan = catalog_scan_begin(table, NULL, NULL);

		partitions = catalog_scan_take(scan, PG_INT32_MAX);
		catalog_scan_end(scan);
	}
	else if (args->partitions.count > 0)
		catalog_hms_throw(
			call, HMS_META,
			psprintf("table \"%s\" has no partitions", table->object.full_name));
	catalog_truncate_table(table, partitions, keep_files);
}

/* Iceberg's Java library knows a lost race by the start of this message. */
static void
report_modified(HmsCall *call, const char *key, const char *value, const char *expected)
{
	catalog_hms_throw(
		call, HMS_META,
		psprintf(
			"The table has been modified. The parameter value for key '%s' is '%s'. The expected value was '%s'",
			catalog_excerpt(key), value ? value : "null",
			expected ? expected : "null"));
}

/* What the client takes the pointer to be. */
static char *
expected_pointer(const Arguments *args, const HmsTableChange *change)
{
	if (args->expected_value != NULL &&
		catalog_same_text(args->expected_key, HMS_METADATA_LOCATION))
		return args->expected_value;
	return change->after->previous_metadata_location;
}

static void
commit(HmsCall *call, const Arguments *args, CatalogTable *table,
	   const HmsTableChange *change)
{
	CatalogCommit commit = {.name = table->object.name,
							.expected = expected_pointer(args, change),
							.metadata_location = change->after->metadata_location,
							.mirror = catalog_hms_changed_definition(table, change)};
	MemoryContext context = CurrentMemoryContext;

	if (commit.expected == NULL)
		report_modified(call, HMS_METADATA_LOCATION, table->metadata_location, NULL);
	if (!catalog_json_equal(change->before->properties, change->after->properties))
		commit.properties = catalog_properties_difference(change->before->properties,
														  change->after->properties);

	PG_TRY();
	{
		catalog_commit_tables(list_make1(&commit), false);
	}
	PG_CATCH();
	{
		(void) catalog_catch_error(context, ERRCODE_T_R_SERIALIZATION_FAILURE);
		report_modified(call, HMS_METADATA_LOCATION, table->metadata_location,
						commit.expected);
	}
	PG_END_TRY();
}

/* A client can make its change depend on any one parameter. */
static void
check_expectation(HmsCall *call, const Arguments *args, CatalogTable *table)
{
	char *key = args->expected_key;
	char *expected = args->expected_value;
	char *value;

	if (key == NULL || expected == NULL)
		return;
	value = catalog_hms_lookup(catalog_hms_table(table)->parameters, key);
	if (!catalog_same_text(value, expected))
		report_modified(call, key, value, expected);
}

/* The least that allows the change, so that "update" is enough to write data. */
static CatalogAction
action_for(const Arguments *args, const HmsTableChange *change)
{
	const CatalogTableDefinition *before = change->before;
	const CatalogTableDefinition *after = change->after;
	char *key = args->expected_key;
	bool is_conditional = key != NULL;

	if (before->metadata_location != NULL && after->metadata_location != NULL)
	{
		/* The second of these is a commit that was made, and is sent again. */
		if (strcmp(before->metadata_location, after->metadata_location) != 0 ||
			(catalog_same_text(key, HMS_METADATA_LOCATION) &&
			 !catalog_same_text(expected_pointer(args, change),
								before->metadata_location)))
			return CATALOG_COMMIT_TABLE;
	}
	if (!is_conditional &&
		catalog_same_text(before->metadata_location, after->metadata_location) &&
		catalog_hms_changes_only_properties(change) &&
		catalog_are_statistics(
			catalog_properties_difference(before->properties, after->properties)))
		return CATALOG_SET_STATISTICS;
	return CATALOG_ALTER_TABLE;
}

static char *
spark_path(const CatalogTableDefinition *definition)
{
	return catalog_json_get_text(
		catalog_json_get_jsonb(definition->storage, "serde_properties"), "path");
}

/*
 * A rename arrives with the old location, unless the client has moved the files
 * itself.  Spark will look for them where it has pointed "path".
 */
static void
rename_table(HmsCall *call, CatalogName name, CatalogName new_name,
			 HmsTableChange *change)
{
	MemoryContext context = CurrentMemoryContext;
	bool moves =
		catalog_location_same(change->before->location, change->after->location);
	char *path = spark_path(change->after);
	CatalogTable *table;

	call->raises = HMS_INVALID_OPERATION;
	PG_TRY();
	{
		(moves ? catalog_rename_table_and_directory : catalog_rename_table)(name,
																			new_name);
	}
	PG_CATCH();
	{
		(void) catalog_catch_error(context, ERRCODE_DUPLICATE_TABLE);
		catalog_hms_throw(call, HMS_INVALID_OPERATION,
						  psprintf("new table %s.%s already exists", new_name.database,
								   new_name.object));
	}
	PG_END_TRY();

	table = catalog_table_open(new_name, CATALOG_MOVE_TABLE, false);
	if (moves && table->type == CATALOG_MANAGED_TABLE && path != NULL &&
		catalog_spark_owns_schema(change->after->properties) &&
		!catalog_same_text(path, spark_path(change->before)) &&
		!catalog_location_same(path, catalog_table_own_descriptor(table)->location))
		(void) catalog_table_move(table, path);
	if (moves)
		change->after->location = change->before->location;
	call->raises = HMS_NO_EXCEPTION;
}

static void
apply(HmsCall *call, const Arguments *args, CatalogTable *table,
	  const HmsTableChange *change, CatalogAction action)
{
	char *pointer = change->after->metadata_location;

	if (action == CATALOG_COMMIT_TABLE)
	{
		/* One that is sent again has met its condition, and must not hear otherwise. */
		if (catalog_same_text(expected_pointer(args, change), table->metadata_location))
			check_expectation(call, args, table);
		commit(call, args, table, change);
	}
	else if (action == CATALOG_SET_STATISTICS)
		catalog_set_engine_statistics(
			table, catalog_properties_difference(change->before->properties,
												 change->after->properties));
	else
	{
		/* Another client has converted it, while this one waited for the lock. */
		if (change->before->metadata_location == NULL &&
			table->metadata_location != NULL &&
			!catalog_same_text(table->metadata_location, pointer))
			report_modified(call, HMS_METADATA_LOCATION, table->metadata_location,
							NULL);
		check_expectation(call, args, table);
		(void) catalog_table_redefine(table,
									  catalog_hms_changed_definition(table, change));
		if (table->metadata_location == NULL && pointer != NULL)
			catalog_pointer_move(catalog_table_open(table->object.name, action, false),
								 pointer);
	}
}

/* Compares the request with the table, before we know which lock that takes. */
static HmsTableChange
find_change(HmsCall *call, const Arguments *args, CatalogTable *table)
{
	HmsTableChange change = catalog_hms_table_change(table, args->table);

	catalog_hms_check_columns(call, args->table, &change);
	change.cascade = args->cascade ||
					 catalog_is_true(catalog_hms_option(args->environment, "CASCADE"));
	if (catalog_hms_lacks_ddl_time(args->table->parameters))
		set_count(change.after, HMS_DDL_TIME, catalog_hms_time(GetCurrentTimestamp()));
	count_files(args, change.after, false);
	return change;
}

static void
alter_table(HmsCall *call, void *arguments)
{
	Arguments *args = arguments;
	HiveTable *given = args->table;
	CatalogName name = catalog_hms_name(args->name, CATALOG_DEPTH_OBJECT);
	CatalogName new_name =
		catalog_hms_name((CatalogName){name.catalog, given->database, given->name},
						 CATALOG_DEPTH_OBJECT);
	CatalogTable *seen =
		(CatalogTable *) catalog_find(CATALOG_KIND_TABLE, name, CATALOG_SEE_CURRENT);
	bool renames = strcmp(catalog_name_key(name), catalog_name_key(new_name)) != 0;
	HmsTableChange change;
	CatalogAction action;
	CatalogTable *table;

	/* Only Hive 4's request has fields of its own for these. */
	if (args->expected_key == NULL)
		args->expected_key =
			catalog_hms_option(args->environment, "expected_parameter_key");
	if (args->expected_value == NULL)
		args->expected_value =
			catalog_hms_option(args->environment, "expected_parameter_value");

	if (seen == NULL)
		catalog_report_missing(CATALOG_KIND_TABLE, name, CATALOG_SEE_CURRENT);
	catalog_require(&seen->object, CATALOG_UPDATE | CATALOG_ALTER | CATALOG_DROP);
	change = find_change(call, args, seen);
	if (renames)
		rename_table(call, name, new_name, &change);

	action = action_for(args, &change);
	if (action == CATALOG_SET_STATISTICS && !(seen->object.privileges & CATALOG_UPDATE))
	{
		/* To rename takes no more than "drop", and statistics can wait. */
		if (renames)
			return;
		action = CATALOG_ALTER_TABLE;
	}

	/* The rest of a rename is a copy, and a commit has since made that stale. */
	if (renames && action == CATALOG_COMMIT_TABLE &&
		!catalog_same_text(expected_pointer(args, &change), seen->metadata_location))
		return;

	table = catalog_table_open(new_name, action, false);
	if (table->object.id != seen->object.id)
		catalog_report_conflict("table", table->object.full_name, NULL);
	apply(call, args, table, &change, action);
}

/* Hive calls this when it has rebuilt a materialized view. */
static void
update_creation_metadata(HmsCall *call, void *arguments)
{
	Arguments *args = arguments;
	CatalogName name = catalog_hms_name(args->name, CATALOG_DEPTH_OBJECT);
	CatalogTable *view = catalog_table_open(name, CATALOG_ALTER_TABLE, false);
	HiveTable *given = catalog_hms_table(view);

	given->creation = args->creation;
	given->creation->materialized_at =
		THRIFT_SOME((int64) timestamptz_to_time_t(GetCurrentTimestamp()) * 1000);
	catalog_hms_restore_table(view, given);
	catalog_mark_refreshed(name);
}

/* clang-format off */
#define TABLE(id) THRIFT_REQUIRED(Arguments, id, table, &catalog_hive_table)
#define ENVIRONMENT(id) THRIFT_OPTIONAL(Arguments, id, environment, &catalog_hive_environment)
#define CONSTRAINTS(id) HIVE_CONSTRAINT_LISTS(Arguments, id, constraints.of_kind)
#define PARTITIONS(id) TAKES(id, partitions, texts)

#define CREATES NULL, {HMS_ALREADY_EXISTS, HMS_INVALID_OBJECT, HMS_META, HMS_NO_SUCH_OBJECT}
#define ALTERS NULL, {HMS_INVALID_OPERATION, HMS_META}
#define DROPS NULL, {HMS_NO_SUCH_OBJECT, HMS_META}

static const HmsMethod methods[] = {
	{"create_table", create_table, THRIFT_MEMBERS(TABLE(1)), CREATES},
	{"create_table_with_environment_context", create_table,
	 THRIFT_MEMBERS(TABLE(1), ENVIRONMENT(2)),
	 CREATES},
	{"create_table_with_constraints", create_table, THRIFT_MEMBERS(TABLE(1), CONSTRAINTS(2)),
	 CREATES},
	{"create_table_req", create_table, HMS_REQUEST(TABLE(1), ENVIRONMENT(2), CONSTRAINTS(3)),
	 CREATES},

	{"alter_table", alter_table, THRIFT_MEMBERS(OBJECT_NAME(1), TABLE(3)), ALTERS},
	{"alter_table_with_environment_context", alter_table,
	 THRIFT_MEMBERS(OBJECT_NAME(1), TABLE(3), ENVIRONMENT(4)),
	 ALTERS},
	{"alter_table_with_cascade", alter_table,
	 THRIFT_MEMBERS(OBJECT_NAME(1), TABLE(3), FLAG(4, cascade)),
	 ALTERS},
	{"alter_table_req", alter_table,
	 HMS_REQUEST(FULL_NAME(1), TABLE(4), ENVIRONMENT(5), TEXT(10, expected_key),
				 TEXT(11, expected_value)),
	 ALTERS, .wrapped_in = 1},
	{"update_creation_metadata", update_creation_metadata,
	 THRIFT_MEMBERS(FULL_NAME(1), THRIFT_REQUIRED(Arguments, 4, creation, &catalog_hive_creation)),
	 NULL, {HMS_META, HMS_INVALID_OPERATION, HMS_UNKNOWN_DB}},

	{"truncate_table", truncate_table, THRIFT_MEMBERS(OBJECT_NAME(1), PARTITIONS(3)),
	 NULL, {HMS_META}},
	{"truncate_table_req", truncate_table,
	 HMS_REQUEST(OBJECT_NAME(1), PARTITIONS(3), ENVIRONMENT(6)),
	 NULL, {HMS_META}, .wrapped_in = 1},

	{"drop_table", drop_table, THRIFT_MEMBERS(OBJECT_NAME(1), FLAG(3, delete_data)), DROPS},
	{"drop_table_with_environment_context", drop_table,
	 THRIFT_MEMBERS(OBJECT_NAME(1), FLAG(3, delete_data)),
	 DROPS},
	{"drop_table_req", drop_table, HMS_REQUEST(FULL_NAME(1), FLAG(4, delete_data)),
	 &catalog_hive_progress, {HMS_NO_SUCH_OBJECT, HMS_META}},
	{0}
};
/* clang-format on */

const HmsFamily catalog_hms_table_write_methods = {sizeof(Arguments), methods};
