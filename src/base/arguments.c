/*
 * arguments.c
 *		Reading the arguments of SQL functions.
 */
#include "postgres.h"

#include "funcapi.h"
#include "utils/builtins.h"
#include "utils/lsyscache.h"
#include "utils/syscache.h"

#include "base/arguments.h"
#include "base/arrays.h"

char *
catalog_argument_name(FunctionCallInfo fcinfo, int n)
{
	HeapTuple function =
		SearchSysCache1(PROCOID, ObjectIdGetDatum(fcinfo->flinfo->fn_oid));
	Oid *types;
	char **names;
	char *modes;

	if (!HeapTupleIsValid(function))
		elog(ERROR, "cache lookup failed for function %u", fcinfo->flinfo->fn_oid);
	(void) get_func_arg_info(function, &types, &names, &modes);
	ReleaseSysCache(function);
	return names[n];
}

void
catalog_require_argument(FunctionCallInfo fcinfo, int n)
{
	if (PG_ARGISNULL(n))
		ereport(ERROR, (errcode(ERRCODE_INVALID_PARAMETER_VALUE),
						errmsg("argument \"%s\" of %s() cannot be null",
							   catalog_argument_name(fcinfo, n),
							   get_func_name(fcinfo->flinfo->fn_oid))));
}

char *
catalog_required_text(FunctionCallInfo fcinfo, int n)
{
	catalog_require_argument(fcinfo, n);
	return catalog_optional_text(fcinfo, n);
}

Jsonb *
catalog_required_jsonb(FunctionCallInfo fcinfo, int n)
{
	catalog_require_argument(fcinfo, n);
	return catalog_optional_jsonb(fcinfo, n);
}

/* A text array with no null in it. */
List *
catalog_required_texts(FunctionCallInfo fcinfo, int n)
{
	List *strings;
	ListCell *cell;

	catalog_require_argument(fcinfo, n);
	strings = catalog_array_strings(PG_GETARG_ARRAYTYPE_P(n));
	foreach(cell, strings)
	{
		if (lfirst(cell) == NULL)
			ereport(ERROR,
					(errcode(ERRCODE_INVALID_PARAMETER_VALUE),
					 errmsg("element %d of argument \"%s\" of %s() cannot be null",
							foreach_current_index(cell) + 1,
							catalog_argument_name(fcinfo, n),
							get_func_name(fcinfo->flinfo->fn_oid))));
	}
	return strings;
}

char *
catalog_optional_text(FunctionCallInfo fcinfo, int n)
{
	return PG_ARGISNULL(n) ? NULL : text_to_cstring(PG_GETARG_TEXT_PP(n));
}

Jsonb *
catalog_optional_jsonb(FunctionCallInfo fcinfo, int n)
{
	return PG_ARGISNULL(n) ? NULL : PG_GETARG_JSONB_P(n);
}

List *
catalog_optional_texts(FunctionCallInfo fcinfo, int n)
{
	return PG_ARGISNULL(n) ? NIL : catalog_required_texts(fcinfo, n);
}

bool
catalog_optional_flag(FunctionCallInfo fcinfo, int n)
{
	return !PG_ARGISNULL(n) && PG_GETARG_BOOL(n);
}
