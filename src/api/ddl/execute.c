/*
 * execute.c
 *		Running a script: the SQL functions, and the table of statements.
 *
 * Each statement is read and carried out before the next is looked at, in a memory
 * context of its own, so no tree of the whole script is ever held.  An error
 * undoes the statements before it, as it does in any function.
 */
#include "postgres.h"

#include "access/detoast.h"
#include "funcapi.h"
#include "utils/memutils.h"
#include "utils/snapmgr.h"
#include "utils/tuplestore.h"

#include "api/ddl/statements.h"
#include "base/arguments.h"

PG_FUNCTION_INFO_V1(catalog_sql_execute);
PG_FUNCTION_INFO_V1(catalog_sql_show_create_table);

#define NO_EQUIVALENT "A script cannot do this; see the catalog's SQL functions."

typedef struct Statement
{
	const char *phrase;
	void (*run)(CatalogDdl *ddl);
} Statement;

typedef struct Refusal
{
	const char *phrase;
	const char *reason;
} Refusal;

typedef struct Creatable
{
	const char *phrase;
	void (*run)(CatalogDdl *ddl, CatalogDdlCreate create);
	CatalogDdlCreate allowed;
} Creatable;

static const Creatable creatables[] = {
	{CATALOG_DDL_DATABASE, catalog_ddl_create_database, {0}},
	{"table", catalog_ddl_create_table, {.or_replace = true, .external = true}},
	{"view", catalog_ddl_create_view, {.or_replace = true, .temporary = true}},
	{"function", catalog_ddl_create_function, {.or_replace = true}},
};

static void
run_create(CatalogDdl *ddl)
{
	const char *start = ddl->scanner.next;
	CatalogDdlCreate create = {.or_replace = catalog_ddl_accept(ddl, "or replace")};
	const Creatable *object;

	create.temporary = catalog_ddl_accept(ddl, "temporary|temp") ||
					   catalog_ddl_accept(ddl, "global temporary|temp");
	create.external = catalog_ddl_accept(ddl, "external");
	create.transactional =
		!create.external && catalog_ddl_peek(ddl, "transactional table");
	create.managed = create.transactional ||
					 (!create.external && catalog_ddl_peek(ddl, "managed table"));
	if (create.managed)
		catalog_ddl_expect(ddl, "transactional|managed");
	object = CATALOG_DDL_MATCH(ddl, creatables);
	if (object == NULL)
		catalog_ddl_expected(ddl, "DATABASE, TABLE, VIEW or FUNCTION");
	create.if_not_exists = catalog_ddl_accept(ddl, "if not exists");

	if (create.temporary && !object->allowed.temporary)
		catalog_ddl_refuse(
			psprintf("CREATE TEMPORARY %s", catalog_ddl_phrase_name(object->phrase)),
			"Only a view can be temporary.");
	if (create.external && !object->allowed.external)
		catalog_ddl_fail(ddl, start, "Only a table can be external");
	if (create.or_replace && !object->allowed.or_replace)
		catalog_ddl_fail(ddl, start, "A database cannot be replaced");
	if (create.or_replace && create.if_not_exists)
		catalog_ddl_fail(ddl, start, "OR REPLACE cannot go with IF NOT EXISTS");
	object->run(ddl, create);
}

/* Saved scripts often start by setting up an engine's session, which is not ours. */
static void
skip_session_command(CatalogDdl *ddl)
{
	const char *end = ddl->scanner.next;

	while (!catalog_ddl_at_end(ddl))
		end = catalog_ddl_skip(ddl);

	/* Without its semicolon, it would swallow the next statement unnoticed. */
	for (const char *p = ddl->statement.at; p < end; p++)
	{
		CatalogDdl line = *ddl;

		if (*p != '\n')
			continue;
		line.scanner.next = p + 1 + strspn(p + 1, " \t");
		if (catalog_ddl_peek(&line, "create|alter|drop|use"))
			catalog_ddl_expected(&line, "\";\"");
	}
	ereport(NOTICE, (errmsg("skipping the engine's session command at line %d",
							ddl->statement.line)));
}

/* The first match wins, so a phrase comes before any that it starts with. */
static const Statement statements[] = {
	{"alter table", catalog_ddl_alter_table},
	{"create", run_create},
	{"alter " CATALOG_DDL_DATABASE, catalog_ddl_alter_database},
	{"alter view", catalog_ddl_alter_view},
	{"alter function", catalog_ddl_alter_function},
	{"drop " CATALOG_DDL_DATABASE, catalog_ddl_drop_database},
	{"drop table", catalog_ddl_drop_table},
	{"drop view", catalog_ddl_drop_view},
	{"drop materialized view", catalog_ddl_drop_view},
	{"drop function", catalog_ddl_drop_function},
	{"comment on " CATALOG_DDL_DATABASE, catalog_ddl_comment_on_database},
	{"comment on table|view", catalog_ddl_comment_on_table},
	{"comment on column", catalog_ddl_comment_on_column},
	{"msck repair table", catalog_ddl_repair_table},
	{"repair table", catalog_ddl_repair_table},
	{"msck table", catalog_ddl_check_table},
	{"refresh", catalog_ddl_refresh},
	{"use", catalog_ddl_use},
	{"set catalog", catalog_ddl_use},
	{"show catalogs", catalog_ddl_show_catalogs},
	{"show databases|schemas|namespaces", catalog_ddl_show_databases},
	{"show tables", catalog_ddl_show_tables},
	{"show table extended", catalog_ddl_show_table_extended},
	{"show views", catalog_ddl_show_views},
	{"show functions", catalog_ddl_show_functions},
	{"show user|all functions", catalog_ddl_show_functions},
	{"show columns", catalog_ddl_show_columns},
	{"show partitions", catalog_ddl_show_partitions},
	{"show tblproperties", catalog_ddl_show_properties},
	{"show create table|view", catalog_ddl_show_create_table},
	{"describe|desc " CATALOG_DDL_DATABASE, catalog_ddl_describe_database},
	{"describe|desc function", catalog_ddl_describe_function},
	{"describe|desc", catalog_ddl_describe_table},
	{"set|reset", skip_session_command},
	{"add jar|jars|file|files|archive|archives", skip_session_command},
};

static const Refusal refusals[] = {
	{"select", CATALOG_NEEDS_ENGINE},
	{"with", CATALOG_NEEDS_ENGINE},
	{"from", CATALOG_NEEDS_ENGINE},
	{"values", CATALOG_NEEDS_ENGINE},
	{"insert", CATALOG_NEEDS_ENGINE},
	{"update", CATALOG_NEEDS_ENGINE},
	{"delete", CATALOG_NEEDS_ENGINE},
	{"merge", CATALOG_NEEDS_ENGINE},
	{"truncate", CATALOG_NEEDS_ENGINE},
	{"load data", CATALOG_NEEDS_ENGINE},
	{"unload", CATALOG_NEEDS_ENGINE},
	{"import", CATALOG_NEEDS_ENGINE},
	{"export", CATALOG_NEEDS_ENGINE},
	{"explain", CATALOG_NEEDS_ENGINE},
	{"analyze", CATALOG_NEEDS_ENGINE},
	{"optimize", CATALOG_NEEDS_ENGINE},
	{"vacuum", CATALOG_NEEDS_ENGINE},
	{"call", CATALOG_NEEDS_ENGINE},
	{"cache", CATALOG_NEEDS_ENGINE},
	{"uncache", CATALOG_NEEDS_ENGINE},
	{"clear cache", CATALOG_NEEDS_ENGINE},
	{"describe|desc query|select", CATALOG_NEEDS_ENGINE},
	{"create materialized view", CATALOG_NEEDS_ENGINE},
	{"alter materialized view", CATALOG_NEEDS_ENGINE},
	{"refresh function", CATALOG_NEEDS_ENGINE},
	{"refresh materialized view", CATALOG_NEEDS_ENGINE},
	{"grant", NO_EQUIVALENT},
	{"revoke", NO_EQUIVALENT},
	{"set role", NO_EQUIVALENT},
	{"create index", NO_EQUIVALENT},
	{"drop index", NO_EQUIVALENT},
	{"drop temporary function", "Only a view can be temporary."},
};

/* Blames the first word at which no statement is left that could be meant. */
pg_noreturn static void
report_unknown_statement(CatalogDdl *ddl)
{
	if (catalog_ddl_accept(ddl, "alter|drop") || catalog_ddl_accept(ddl, "comment on"))
		catalog_ddl_expected(ddl, "a kind of object");
	if (catalog_ddl_accept(ddl, "msck repair") ||
		catalog_ddl_accept(ddl, "msck|repair"))
		catalog_ddl_expected(ddl, "TABLE");
	if (catalog_ddl_accept(ddl, "show"))
		catalog_ddl_expected(ddl, "what to show");
	catalog_ddl_expected(ddl, "a statement");
}

static void
run_statement(CatalogDdl *ddl)
{
	const Refusal *refusal = CATALOG_DDL_MATCH(ddl, refusals);
	const Statement *statement;

	if (refusal != NULL)
		catalog_ddl_refuse(catalog_ddl_phrase_name(refusal->phrase), refusal->reason);
	statement = CATALOG_DDL_MATCH(ddl, statements);
	if (statement == NULL)
		report_unknown_statement(ddl);

	/* The model's readers use the active snapshot, and must see our earlier work. */
	PushActiveSnapshot(catalog_snapshot(CATALOG_SEE_CURRENT));
	statement->run(ddl);
	PopActiveSnapshot();
}

/* Files that were joined have a byte-order mark wherever one of them began. */
static bool
find_statement(CatalogDdl *ddl)
{
	for (;;)
	{
		if (strncmp(ddl->scanner.next, CATALOG_BYTE_ORDER_MARK, 3) == 0)
			catalog_scanner_advance(&ddl->scanner, 3);
		else if (!catalog_scan_symbol(&ddl->scanner, ';'))
			break;
	}
	catalog_ddl_seek(&ddl->statement, ddl->scanner.next);
	return *ddl->scanner.next != '\0';
}

static void
name_statement(void *arg)
{
	errcontext("statement at line %d of the script",
			   ((CatalogDdl *) arg)->statement.line);
}

/* A field that is NULL is empty, and has no tab before it if it is the last. */
void
catalog_ddl_return(CatalogDdl *ddl, const char *const *fields, int count)
{
	StringInfoData row;
	bool isnull = false;
	Datum value;

	while (count > 1 && fields[count - 1] == NULL)
		count--;
	initStringInfo(&row);
	for (int i = 0; i < count; i++)
		appendStringInfo(&row, "%s%s", i > 0 ? "\t" : "", fields[i] ? fields[i] : "");
	value = CStringGetTextDatum(row.data);
	tuplestore_putvalues(ddl->result->setResult, ddl->result->setDesc, &value, &isnull);
	pfree(row.data);
}

Datum
catalog_sql_execute(PG_FUNCTION_ARGS)
{
	CatalogDdl ddl;
	ErrorContextCallback callback = {error_context_stack, name_statement, &ddl};
	MemoryContext context;
	MemoryContext previous;

	catalog_require_argument(fcinfo, 0);
	if (toast_raw_datum_size(PG_GETARG_DATUM(0)) - VARHDRSZ > CATALOG_MAX_SCRIPT_BYTES)
		ereport(ERROR,
				(errcode(ERRCODE_PROGRAM_LIMIT_EXCEEDED), errmsg("script is too long"),
				 errdetail("A script can have at most %d MB.",
						   CATALOG_MAX_SCRIPT_BYTES >> 20)));

	InitMaterializedSRF(fcinfo, MAT_SRF_USE_EXPECTED_DESC);
	ddl = catalog_ddl_open(
		catalog_ddl_plain_spaces(text_to_cstring(PG_GETARG_TEXT_PP(0))));
	ddl.result = (ReturnSetInfo *) fcinfo->resultinfo;

	context = AllocSetContextCreate(CurrentMemoryContext, "catalog statement",
									ALLOCSET_DEFAULT_SIZES);
	previous = MemoryContextSwitchTo(context);
	error_context_stack = &callback;
	while (find_statement(&ddl))
	{
		run_statement(&ddl);
		MemoryContextReset(context);
	}
	error_context_stack = callback.previous;
	MemoryContextSwitchTo(previous);
	MemoryContextDelete(context);
	return (Datum) 0;
}

Datum
catalog_sql_show_create_table(PG_FUNCTION_ARGS)
{
	CatalogName name =
		catalog_name_parse(catalog_required_text(fcinfo, 0), CATALOG_DEPTH_OBJECT);

	PG_RETURN_TEXT_P(cstring_to_text(catalog_ddl_print_table(name)));
}
