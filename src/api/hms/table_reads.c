/*
 * table_reads.c
 *		The methods that get and list tables and views.
 */
#include "postgres.h"

#include "miscadmin.h"
#include "utils/memutils.h"

#include "api/hms/convert.h"
#include "api/hms/statistics.h"
#include "base/arrays.h"
#include "base/text.h"
#include "model/access.h"
#include "types/pattern.h"

#define FIELD_OWNER "hive_filter_field_owner__"
#define FIELD_LAST_ACCESS "hive_filter_field_last_access__"
#define FIELD_PARAMETER "hive_filter_field_params__"

#define TABLE_STATISTICS 21 /* a field of Table */

typedef struct Arguments
{
	CatalogName name; /* its last part may be a pattern */
	ThriftList names;
	char *type;
	ThriftList types;
	char *filter;
	ThriftOptional limit;
	bool with_statistics;
	char *engine;
} Arguments;

/* Hive's TableMeta. */
typedef struct Summary
{
	char *database;
	char *table;
	const char *type;
	char *comment;
	char *catalog;
} Summary;

static HiveTable *
named_table(const Arguments *args)
{
	return catalog_hms_table(
		catalog_table_get(catalog_hms_name(args->name, CATALOG_DEPTH_OBJECT)));
}

static void
get_table(HmsCall *call, void *arguments)
{
	Arguments *args = arguments;
	CatalogTable *table =
		catalog_table_get(catalog_hms_name(args->name, CATALOG_DEPTH_OBJECT));

	catalog_hms_reply(call, catalog_hms_table(table));
	if (args->with_statistics)
		catalog_hms_attach_statistics(
			call, TABLE_STATISTICS,
			catalog_hms_statistics(table, catalog_hms_column_set(table), NULL,
								   args->engine, NULL));
}

static void
reply_fields(HmsCall *call, ThriftList fields)
{
	for (int i = 0; i < fields.count; i++)
		catalog_hms_reply_item(call, (HiveField *) fields.items + i);
}

static void
get_fields(HmsCall *call, void *arguments)
{
	reply_fields(call, named_table(arguments)->storage->columns);
}

static void
get_schema(HmsCall *call, void *arguments)
{
	HiveTable *table = named_table(arguments);

	reply_fields(call, table->storage->columns);
	reply_fields(call, table->keys);
}

static bool
has_type(ThriftList types, const char *type)
{
	return types.count == 0 ||
		   catalog_find_name(catalog_hms_texts(types), type) != NULL;
}

/* A List of Summary, in order of name.  "types" holds Hive's names; none means all. */
static List *
summarize(CatalogName database, const char *pattern, ThriftList types)
{
	CatalogObject *found = catalog_namespace_fetch(
		CATALOG_KIND_DATABASE, catalog_name_key(database), 0, CATALOG_SEE_STATEMENT);
	List *summaries = NIL;
	List *rows;
	ListCell *cell;

	if (found == NULL)
		return NIL;

	/* Trino knows its views by the comment that it gave them. */
	rows = catalog_query_as(
		catalog_acting_role(), CATALOG_SEE_STATEMENT,
		"SELECT lower(table_name), table_type,"
		"  CASE WHEN table_type = 'view' AND NOT properties ? 'comment'"
		"    AND EXISTS (SELECT FROM catalog.views v WHERE v.full_name = t.full_name"
		"     AND dialect = 'trino' OFFSET 0)"
		"   THEN 'Presto View' ELSE coalesce(properties ->> 'comment', comment) END"
		" FROM catalog.tables t WHERE catalog_name = $1 AND database_name = $2"
		"  AND lower(table_name) LIKE ANY ($3) AND NOT is_temporary ORDER BY 1",
		catalog_arg_text(found->name.catalog), catalog_arg_text(found->name.database),
		catalog_arg_texts(catalog_strings_array(catalog_pattern_to_like(pattern))));
	database =
		(CatalogName){catalog_fold(database.catalog), catalog_fold(database.database)};
	foreach(cell, rows)
	{
		Summary *summary = palloc0(sizeof(Summary));

		summary->catalog = database.catalog;
		summary->database = database.database;
		summary->table = catalog_next_text(lfirst(cell));
		summary->type = catalog_hms_table_type(
			catalog_table_type_from_name(catalog_next_text(lfirst(cell))));
		summary->comment = catalog_next_text(lfirst(cell));
		if (has_type(types, summary->type))
			summaries = lappend(summaries, summary);
	}
	return summaries;
}

static CatalogName
database_of(const Arguments *args)
{
	return catalog_hms_name(args->name, CATALOG_DEPTH_DATABASE);
}

static List *
matching_names(const Arguments *args)
{
	List *names =
		summarize(database_of(args), args->name.object,
				  catalog_hms_text_list(args->type ? list_make1(args->type) : NIL));
	ListCell *cell;

	foreach(cell, names)
		lfirst(cell) = ((Summary *) lfirst(cell))->table;
	return names;
}

/* Also get_tables_ext, whose items are structs that need hold only the name. */
static void
get_tables(HmsCall *call, void *arguments)
{
	Arguments *args = arguments;
	List *names = matching_names(args);
	int64 limit = thrift_value_or(args->limit, 0);

	for (int i = 0; i < list_length(names) && (limit <= 0 || i < limit); i++)
		catalog_hms_reply_item(call, &(char *){list_nth(names, i)});
}

static int
compare_databases(const ListCell *a, const ListCell *b)
{
	return pg_strcasecmp(((CatalogObject *) lfirst(a))->name.database,
						 ((CatalogObject *) lfirst(b))->name.database);
}

/* The names of the catalog's databases that match, in order. */
static List *
matching_databases(CatalogName sought)
{
	CatalogPattern *pattern = catalog_pattern_compile(sought.database);
	List *databases = catalog_known_databases(sought.catalog);
	List *names = NIL;
	ListCell *cell;

	list_sort(databases, compare_databases);
	foreach(cell, databases)
	{
		CatalogName *name = &((CatalogObject *) lfirst(cell))->name;

		if (catalog_pattern_matches(pattern, name->database))
			names = lappend(names, name);
	}
	return names;
}

static void
get_table_meta(HmsCall *call, void *arguments)
{
	Arguments *args = arguments;
	List *databases = matching_databases(catalog_hms_split_name(args->name));
	ListCell *cell;

	foreach(cell, databases)
	{
		List *summaries =
			summarize(*(CatalogName *) lfirst(cell), args->name.object, args->types);

		for (int i = 0; i < list_length(summaries); i++)
			catalog_hms_reply_item(call, list_nth(summaries, i));
	}
}

/* Returns whether to go on.  What it allocates is soon freed. */
typedef bool (*TableVisitor)(HmsCall *call, HiveTable *table, void *arg);

/* Passes over those that do not exist, or that the caller may not see. */
static void
visit_tables(HmsCall *call, CatalogName name, List *names, TableVisitor visit,
			 void *arg)
{
	MemoryContext scratch = AllocSetContextCreate(CurrentMemoryContext, "catalog table",
												  ALLOCSET_DEFAULT_SIZES);
	MemoryContext previous = MemoryContextSwitchTo(scratch);
	ListCell *cell;

	foreach(cell, names)
	{
		CatalogObject *table;

		name.object = lfirst(cell);
		table = catalog_get(CATALOG_KIND_TABLE, name, true);
		if (table != NULL &&
			!visit(call, catalog_hms_table((CatalogTable *) table), arg))
			break;
		MemoryContextReset(scratch);
	}
	MemoryContextSwitchTo(previous);
	MemoryContextDelete(scratch);
}

static bool
reply_table(HmsCall *call, HiveTable *table, void *arg)
{
	catalog_hms_reply_item(call, table);
	return true;
}

static void
get_table_objects(HmsCall *call, void *arguments)
{
	Arguments *args = arguments;
	CatalogPattern *pattern = catalog_pattern_compile(args->name.object);
	List *names =
		args->names.items ? catalog_hms_texts(args->names) : matching_names(args);
	ListCell *cell;

	foreach(cell, names)
	{
		if (!catalog_pattern_matches(pattern, lfirst(cell)))
			names = foreach_delete_current(names, cell);
	}
	visit_tables(call, database_of(args), names, reply_table, NULL);
}

/* For the methods that can say so, where the others give an empty list. */
static void
require_database(CatalogName name)
{
	CatalogObject *database = catalog_namespace_fetch(
		CATALOG_KIND_DATABASE, catalog_name_key(name), 0, CATALOG_SEE_STATEMENT);

	if (!catalog_name_is_stock(name) &&
		(database == NULL ||
		 (catalog_privileges(catalog_acting_role(), database) == 0 &&
		  !catalog_database_shows_name(database))))
		catalog_report_missing(CATALOG_KIND_DATABASE, name, CATALOG_SEE_STATEMENT);
}

static void
get_table_objects_req(HmsCall *call, void *arguments)
{
	require_database(database_of(arguments));
	get_table_objects(call, arguments);
}

static bool
reply_if_rewritable(HmsCall *call, HiveTable *view, void *arg)
{
	if (view->rewrite_enabled.value)
		catalog_hms_reply_item(call, call->method->result == &catalog_thrift_texts
										 ? (void *) &view->name
										 : view);
	return true;
}

/* Their names in one database, or given none, the views themselves in all. */
static void
get_rewritable_views(HmsCall *call, void *arguments)
{
	Arguments args = *(Arguments *) arguments;
	List *databases;
	ListCell *cell;

	args.name = catalog_hms_split_name(args.name);
	args.type = pstrdup(catalog_hms_table_type(CATALOG_MATERIALIZED_VIEW));
	databases =
		args.name.database ? list_make1(&args.name) : matching_databases(args.name);
	foreach(cell, databases)
	{
		args.name = *(CatalogName *) lfirst(cell);
		visit_tables(call, args.name, matching_names(&args), reply_if_rewritable, NULL);
	}
}

/* A filter on tables is run as one on partitions, with a key for each of its fields. */
typedef struct TableFilter
{
	List *fields; /* of CatalogColumn */
	CatalogKeySchema *schema;
	CatalogFilter *filter;
	int64 limit; /* negative for none */
} TableFilter;

/* Of Hive's dialect only the patterns apply: a parameter that is absent is NULL. */
static void
collect_fields(CatalogPredicate *predicate, List **fields)
{
	const char *name = predicate->key;
	CatalogColumn *field;

	check_stack_depth();
	for (int i = 0; i < list_length(predicate->args); i++)
		collect_fields(list_nth(predicate->args, i), fields);
	if (predicate->kind == CATALOG_PREDICATE_LIKE)
		catalog_translate_hive_pattern(predicate);
	if (name == NULL || catalog_find_column(*fields, name) != NULL)
		return;

	if (strcmp(name, FIELD_OWNER) != 0 && strcmp(name, FIELD_LAST_ACCESS) != 0 &&
		strncmp(name, FIELD_PARAMETER, strlen(FIELD_PARAMETER)) != 0)
		ereport(ERROR,
				(errcode(ERRCODE_SYNTAX_ERROR),
				 errmsg("tables cannot be filtered by \"%s\"", catalog_excerpt(name))));
	if (list_length(*fields) == CATALOG_MAX_PARTITION_KEYS)
		ereport(ERROR, (errcode(ERRCODE_PROGRAM_LIMIT_EXCEEDED),
						errmsg("a filter on tables can name at most %d fields",
							   CATALOG_MAX_PARTITION_KEYS)));
	field = palloc(sizeof(CatalogColumn));
	*field = (CatalogColumn){
		pstrdup(name), strcmp(name, FIELD_LAST_ACCESS) == 0 ? "bigint" : "string"};
	*fields = lappend(*fields, field);
}

static char *
field_value(const HiveTable *table, const char *name)
{
	if (strcmp(name, FIELD_OWNER) == 0)
		return table->owner;
	if (strcmp(name, FIELD_LAST_ACCESS) == 0)
		return psprintf("%d", table->last_access_time);
	return catalog_hms_lookup(table->parameters, name + strlen(FIELD_PARAMETER));
}

static bool
reply_if_matching(HmsCall *call, HiveTable *table, void *arg)
{
	TableFilter *filter = arg;
	char *values[CATALOG_MAX_PARTITION_KEYS];
	StringInfoData key;

	if (call->count == filter->limit)
		return false;

	for (int i = 0; i < list_length(filter->fields); i++)
		values[i] =
			field_value(table, ((CatalogColumn *) list_nth(filter->fields, i))->name);
	initStringInfo(&key);
	(void) catalog_key_encode(filter->schema, values, &key);
	if (catalog_filter_matches(filter->filter, (CatalogKey){key.data, key.len}))
		catalog_hms_reply_item(call, &table->name);
	return true;
}

static void
get_names_by_filter(HmsCall *call, void *arguments)
{
	Arguments *args = arguments;
	TableFilter filter = {.limit = thrift_value_or(args->limit, -1)};
	CatalogPredicate *predicate;

	require_database(database_of(args));
	if (*args->filter == '\0')
	{
		get_tables(call, arguments);
		return;
	}
	predicate = catalog_filter_parse_hive(args->filter);
	collect_fields(predicate, &filter.fields);
	filter.schema = catalog_key_schema(filter.fields);
	filter.filter = catalog_filter_bind(predicate, filter.schema);
	visit_tables(call, database_of(args), matching_names(args), reply_if_matching,
				 &filter);
}

/* clang-format off */
static const ThriftType summary_type = THRIFT_STRUCT_TYPE(
	Summary,
	THRIFT_OPTIONAL(Summary, 1, database, &catalog_thrift_text),
	THRIFT_OPTIONAL(Summary, 2, table, &catalog_thrift_text),
	THRIFT_OPTIONAL(Summary, 3, type, &catalog_thrift_text),
	THRIFT_OPTIONAL(Summary, 4, comment, &catalog_thrift_text),
	THRIFT_OPTIONAL(Summary, 5, catalog, &catalog_thrift_text));

typedef struct ExtendedInfo
{
	char *name;
} ExtendedInfo;

static const ThriftType extended_info_type = THRIFT_STRUCT_TYPE(
	ExtendedInfo,
	THRIFT_OPTIONAL(ExtendedInfo, 1, name, &catalog_thrift_text));

#define TEXT(id, member) THRIFT_OPTIONAL(Arguments, id, member, &catalog_thrift_text)
#define TEXTS(id, member) THRIFT_OPTIONAL(Arguments, id, member, &catalog_thrift_texts)
#define CATALOG_NAME(id) TEXT(id, name.catalog)
#define DATABASE(id) TEXT(id, name.database)
#define TABLE(id) TEXT(id, name.object)
#define BY_NAME THRIFT_MEMBERS(DATABASE(1), TABLE(2))
#define BY_REQUEST HMS_REQUEST(CATALOG_NAME(1), DATABASE(2), TABLE(3))

#define TABLES THRIFT_LIST_OF(&catalog_hive_table)
#define FIELDS THRIFT_LIST_OF(&catalog_hive_field), {HMS_META, HMS_UNKNOWN_TABLE, HMS_UNKNOWN_DB}

static const HmsMethod methods[] = {
	{"get_table", get_table, BY_NAME, &catalog_hive_table, {HMS_META, HMS_NO_SUCH_OBJECT}},
	{"get_table_req", get_table,
	 HMS_REQUEST(DATABASE(1), TABLE(2), CATALOG_NAME(4),
				 THRIFT_OPTIONAL(Arguments, 7, with_statistics, &catalog_thrift_bool), TEXT(10, engine)),
	 &catalog_hive_table, {HMS_META, HMS_NO_SUCH_OBJECT}, .wrapped_in = 1},

	{"get_fields", get_fields, BY_NAME, FIELDS},
	{"get_fields_with_environment_context", get_fields, BY_NAME, FIELDS},
	{"get_fields_req", get_fields, BY_REQUEST, FIELDS, .wrapped_in = 1},
	{"get_schema", get_schema, BY_NAME, FIELDS},
	{"get_schema_with_environment_context", get_schema, BY_NAME, FIELDS},
	{"get_schema_req", get_schema, BY_REQUEST, FIELDS, .wrapped_in = 1},

	{"get_tables", get_tables, BY_NAME, &catalog_thrift_texts, {HMS_META}},
	{"get_all_tables", get_tables, THRIFT_MEMBERS(DATABASE(1)), &catalog_thrift_texts, {HMS_META}},
	{"get_tables_by_type", get_tables, THRIFT_MEMBERS(DATABASE(1), TABLE(2), TEXT(3, type)),
	 &catalog_thrift_texts, {HMS_META}},
	{"get_tables_ext", get_tables,
	 HMS_REQUEST(CATALOG_NAME(1), DATABASE(2), TABLE(3),
				 THRIFT_OPTIONAL(Arguments, 5, limit, &catalog_thrift_optional_i32)),
	 THRIFT_LIST_OF(&extended_info_type), {HMS_META}},
	{"get_table_meta", get_table_meta, THRIFT_MEMBERS(DATABASE(1), TABLE(2), TEXTS(3, types)),
	 THRIFT_LIST_OF(&summary_type), {HMS_META}},
	{"get_table_names_by_filter", get_names_by_filter,
	 THRIFT_MEMBERS(DATABASE(1), THRIFT_REQUIRED(Arguments, 2, filter, &catalog_thrift_text),
					THRIFT_OPTIONAL(Arguments, 3, limit, &catalog_thrift_optional_i16)),
	 &catalog_thrift_texts, {HMS_META, HMS_INVALID_OPERATION, HMS_UNKNOWN_DB}},
	{"get_table_objects_by_name", get_table_objects,
	 THRIFT_MEMBERS(DATABASE(1), TEXTS(2, names)), TABLES},
	{"get_table_objects_by_name_req", get_table_objects_req,
	 HMS_REQUEST(DATABASE(1), TEXTS(2, names), CATALOG_NAME(4), TABLE(8)),
	 TABLES, {HMS_META, HMS_INVALID_OPERATION, HMS_UNKNOWN_DB}, .wrapped_in = 1},
	{"get_materialized_views_for_rewriting", get_rewritable_views, THRIFT_MEMBERS(DATABASE(1)),
	 &catalog_thrift_texts, {HMS_META}},
	{"get_all_materialized_view_objects_for_rewriting", get_rewritable_views, NULL, TABLES, {HMS_META}},
	{0}
};
/* clang-format on */

const HmsFamily catalog_hms_table_read_methods = {sizeof(Arguments), methods};
