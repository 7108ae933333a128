/*
 * definitions.c
 *		SQL functions for functions, procedures, connectors, types and indexes.
 *
 * Their arguments are named as the fields of a definition's body are, so three
 * routines that read arguments by name serve all fifteen that create, alter or drop.
 */
#include "postgres.h"

#include "access/htup_details.h"
#include "catalog/pg_proc.h"
#include "utils/syscache.h"

#include "api/sql/call.h"
#include "model/access.h"
#include "model/definition.h"

PG_FUNCTION_INFO_V1(catalog_sql_get_function);
PG_FUNCTION_INFO_V1(catalog_sql_function_exists);

typedef struct Request
{
	CatalogDefinitionName name;
	Jsonb *fields; /* every argument that is not NULL */
} Request;

static void
put_argument(CatalogJson *json, FunctionCallInfo fcinfo, int n, Oid type)
{
	char *name = catalog_argument_name(fcinfo, n);

	if (type == BOOLOID)
		catalog_json_put_bool(json, name, PG_GETARG_BOOL(n));
	else if (type == JSONBOID)
		catalog_json_put_jsonb(json, name, PG_GETARG_JSONB_P(n));
	else if (type == TEXTARRAYOID)
		catalog_json_put_strings(json, name, catalog_required_texts(fcinfo, n));
	else
		catalog_json_put_text(json, name, catalog_required_text(fcinfo, n));
}

static Request
read_request(FunctionCallInfo fcinfo, CatalogDefinitionType type)
{
	Request request = {
		.name = {.type = type, .name = catalog_required_text(fcinfo, 0)}};
	CatalogJson *json = catalog_json_start();
	HeapTuple tuple =
		SearchSysCacheCopy1(PROCOID, ObjectIdGetDatum(fcinfo->flinfo->fn_oid));
	Form_pg_proc function;

	if (!HeapTupleIsValid(tuple))
		elog(ERROR, "cache lookup failed for function %u", fcinfo->flinfo->fn_oid);
	function = (Form_pg_proc) GETSTRUCT(tuple);

	if (type == CATALOG_INDEX)
		request.name.index_name = catalog_required_text(fcinfo, 1);
	for (int n = 0; n < function->pronargs; n++)
	{
		if (n < function->pronargs - function->pronargdefaults)
			catalog_require_argument(fcinfo, n);
		if (!PG_ARGISNULL(n))
			put_argument(json, fcinfo, n, function->proargtypes.values[n]);
	}
	request.fields = catalog_json_finish(json);
	return request;
}

static bool
flag(Request request, const char *name)
{
	JsonbValue *value = catalog_json_get(request.fields, name);

	return value != NULL && value->val.boolean;
}

static Datum
create(Request request)
{
	catalog_check_create_flags(flag(request, "or_replace"),
							   flag(request, "if_not_exists"));
	PG_RETURN_BOOL(catalog_create_definition(request.name, request.fields,
											 flag(request, "or_replace"),
											 flag(request, "if_not_exists")));
}

static Datum
alter(Request request)
{
	catalog_alter_definition(request.name, request.fields);
	PG_RETURN_VOID();
}

static Datum
drop(Request request)
{
	PG_RETURN_BOOL(catalog_drop_definition(request.name, flag(request, "if_exists")));
}

#define SQL_FUNCTION(verb, noun, type)                                                 \
	PG_FUNCTION_INFO_V1(catalog_sql_##verb##_##noun);                                  \
	Datum catalog_sql_##verb##_##noun(PG_FUNCTION_ARGS)                                \
	{                                                                                  \
		return verb(read_request(fcinfo, type));                                       \
	}                                                                                  \
	extern int catalog_no_such_variable

SQL_FUNCTION(create, function, CATALOG_FUNCTION);
SQL_FUNCTION(alter, function, CATALOG_FUNCTION);
SQL_FUNCTION(drop, function, CATALOG_FUNCTION);
SQL_FUNCTION(create, procedure, CATALOG_PROCEDURE);
SQL_FUNCTION(alter, procedure, CATALOG_PROCEDURE);
SQL_FUNCTION(drop, procedure, CATALOG_PROCEDURE);
SQL_FUNCTION(create, connector, CATALOG_CONNECTOR);
SQL_FUNCTION(alter, connector, CATALOG_CONNECTOR);
SQL_FUNCTION(drop, connector, CATALOG_CONNECTOR);
SQL_FUNCTION(create, type, CATALOG_NAMED_TYPE);
SQL_FUNCTION(alter, type, CATALOG_NAMED_TYPE);
SQL_FUNCTION(drop, type, CATALOG_NAMED_TYPE);
SQL_FUNCTION(create, index, CATALOG_INDEX);
SQL_FUNCTION(alter, index, CATALOG_INDEX);
SQL_FUNCTION(drop, index, CATALOG_INDEX);

static CatalogObject *
function_argument(FunctionCallInfo fcinfo, bool missing_ok)
{
	return catalog_get(CATALOG_KIND_FUNCTION,
					   catalog_required_name(fcinfo, 0, CATALOG_DEPTH_OBJECT),
					   missing_ok);
}

Datum
catalog_sql_get_function(PG_FUNCTION_ARGS)
{
	CatalogObject *function = function_argument(fcinfo, false);

	return catalog_next_datum(catalog_first_row(
		catalog_query_as(catalog_acting_role(), CATALOG_SEE_STATEMENT,
						 "SELECT f FROM catalog.functions f WHERE full_name = $1",
						 catalog_arg_text(function->full_name))));
}

Datum
catalog_sql_function_exists(PG_FUNCTION_ARGS)
{
	PG_RETURN_BOOL(function_argument(fcinfo, true) != NULL);
}
