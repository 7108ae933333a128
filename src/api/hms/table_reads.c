/*
 * table_reads.c
 *		The methods that get and list tables and views.
 */
#include "postgres.h"

#include "utils/memutils.h"

#include "api/hms/convert.h"
#include "api/hms/databases.h"
#include "api/hms/fields.h"
#include "api/hms/statistics.h"
#include "api/hms/table_filter.h"
#include "base/arrays.h"
#include "base/text.h"
#include "model/access.h"
#include "types/pattern.h"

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
	return catalog_hms_table(catalog_hms_get_table(args->name));
}

static void
get_table(HmsCall *call, void *arguments)
{
	Arguments *args = arguments;
	CatalogTable *table = catalog_hms_get_table(args->name);

	catalog_hms_reply(call, catalog_hms_table(table));
	if (args->with_statistics)
		catalog_hms_attach_statistics(
			call, TABLE_STATISTICS,
			catalog_hms_statistics(table, catalog_hms_column_set(table), NULL,
								   args->engine, NULL));
}

static void
get_fields(HmsCall *call, void *arguments)
{
	catalog_hms_reply_items(call, named_table(arguments)->storage->columns);
}

static void
get_schema(HmsCall *call, void *arguments)
{
	HiveTable *table = named_table(arguments);

	catalog_hms_reply_items(call, table->storage->columns);
	catalog_hms_reply_items(call, table->keys);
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
	database = catalog_hms_folded(database);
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

static void
get_table_meta(HmsCall *call, void *arguments)
{
	Arguments *args = arguments;
	CatalogName database = catalog_hms_split_name(args->name);
	List *databases = catalog_hms_database_names(database);
	ListCell *cell;

	foreach(cell, databases)
	{
		List *summaries = summarize((CatalogName){database.catalog, lfirst(cell)},
									args->name.object, args->types);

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

/* This can say that there is no such database, where the others give an empty list. */
static void
get_table_objects_req(HmsCall *call, void *arguments)
{
	(void) catalog_hms_known_database(database_of(arguments));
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
	databases = args.name.database ? list_make1(args.name.database)
								   : catalog_hms_database_names(args.name);
	foreach(cell, databases)
	{
		args.name.database = lfirst(cell);
		visit_tables(call, args.name, matching_names(&args), reply_if_rewritable, NULL);
	}
}

typedef struct Search
{
	HmsTableFilter *filter;
	int64 limit;
} Search;

static bool
reply_if_matching(HmsCall *call, HiveTable *table, void *arg)
{
	Search *search = arg;

	if (call->count == search->limit)
		return false;
	if (catalog_hms_table_matches(search->filter, table))
		catalog_hms_reply_item(call, &table->name);
	return true;
}

static void
get_names_by_filter(HmsCall *call, void *arguments)
{
	Arguments *args = arguments;
	Search search = {.limit = catalog_hms_most(args->limit)};

	(void) catalog_hms_known_database(database_of(args));
	if (*args->filter != '\0')
	{
		search.filter = catalog_hms_table_filter(args->filter);
		visit_tables(call, database_of(args), matching_names(args), reply_if_matching,
					 &search);
	}
	else if (search.limit > 0) /* get_tables() would take 0 for no limit */
		get_tables(call, arguments);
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

#define BY_NAME THRIFT_MEMBERS(OBJECT_NAME(1))
#define BY_REQUEST HMS_REQUEST(FULL_NAME(1))

#define TABLES THRIFT_LIST_OF(&catalog_hive_table)
#define FIELDS THRIFT_LIST_OF(&catalog_hive_field), {HMS_META, HMS_UNKNOWN_TABLE, HMS_UNKNOWN_DB}

static const HmsMethod methods[] = {
	{"get_table", get_table, BY_NAME, &catalog_hive_table, {HMS_META, HMS_NO_SUCH_OBJECT}},
	{"get_table_req", get_table,
	 HMS_REQUEST(OBJECT_NAME(1), CATALOG_NAME(4), FLAG(7, with_statistics), TEXT(10, engine)),
	 &catalog_hive_table, {HMS_META, HMS_NO_SUCH_OBJECT}, .wrapped_in = 1},

	{"get_fields", get_fields, BY_NAME, FIELDS},
	{"get_fields_with_environment_context", get_fields, BY_NAME, FIELDS},
	{"get_fields_req", get_fields, BY_REQUEST, FIELDS, .wrapped_in = 1},
	{"get_schema", get_schema, BY_NAME, FIELDS},
	{"get_schema_with_environment_context", get_schema, BY_NAME, FIELDS},
	{"get_schema_req", get_schema, BY_REQUEST, FIELDS, .wrapped_in = 1},

	{"get_tables", get_tables, BY_NAME, &catalog_thrift_texts, {HMS_META}},
	{"get_all_tables", get_tables, THRIFT_MEMBERS(DATABASE_NAME(1)),
	 &catalog_thrift_texts, {HMS_META}},
	{"get_tables_by_type", get_tables, THRIFT_MEMBERS(OBJECT_NAME(1), TEXT(3, type)),
	 &catalog_thrift_texts, {HMS_META}},
	{"get_tables_ext", get_tables, HMS_REQUEST(FULL_NAME(1), TAKES(5, limit, optional_i32)),
	 THRIFT_LIST_OF(&extended_info_type), {HMS_META}},
	{"get_table_meta", get_table_meta, THRIFT_MEMBERS(OBJECT_NAME(1), TAKES(3, types, texts)),
	 THRIFT_LIST_OF(&summary_type), {HMS_META}},
	{"get_table_names_by_filter", get_names_by_filter,
	 THRIFT_MEMBERS(DATABASE_NAME(1), NEEDS(2, filter, text), TAKES(3, limit, optional_i16)),
	 &catalog_thrift_texts, {HMS_META, HMS_INVALID_OPERATION, HMS_UNKNOWN_DB}},
	{"get_table_objects_by_name", get_table_objects,
	 THRIFT_MEMBERS(DATABASE_NAME(1), TAKES(2, names, texts)),
	 TABLES},
	{"get_table_objects_by_name_req", get_table_objects_req,
	 HMS_REQUEST(DATABASE_NAME(1), TAKES(2, names, texts), CATALOG_NAME(4), TEXT(8, name.object)),
	 TABLES, {HMS_META, HMS_INVALID_OPERATION, HMS_UNKNOWN_DB}, .wrapped_in = 1},
	{"get_materialized_views_for_rewriting", get_rewritable_views, THRIFT_MEMBERS(DATABASE_NAME(1)),
	 &catalog_thrift_texts, {HMS_META}},
	{"get_all_materialized_view_objects_for_rewriting", get_rewritable_views, NULL,
	 TABLES, {HMS_META}},
	{0}
};
/* clang-format on */

const HmsFamily catalog_hms_table_read_methods = {sizeof(Arguments), methods};
