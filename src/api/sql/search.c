/*
 * search.c
 *		SQL functions that find and describe objects.
 */
#include "postgres.h"

#include "api/sql/call.h"
#include "base/settings.h"
#include "model/access.h"
#include "model/describe.h"
#include "model/search.h"

PG_FUNCTION_INFO_V1(catalog_sql_describe);
PG_FUNCTION_INFO_V1(catalog_sql_search);
PG_FUNCTION_INFO_V1(catalog_sql_get_function);
PG_FUNCTION_INFO_V1(catalog_sql_function_exists);
PG_FUNCTION_INFO_V1(catalog_sql_default_catalog);
PG_FUNCTION_INFO_V1(catalog_sql_default_database);

Datum
catalog_sql_describe(PG_FUNCTION_ARGS)
{
	List *facts = catalog_describe(catalog_required_text(fcinfo, 0),
								   catalog_optional_text(fcinfo, 1),
								   catalog_optional_text(fcinfo, 2));
	ListCell *cell;

	InitMaterializedSRF(fcinfo, 0);
	foreach(cell, facts)
	{
		CatalogFact *fact = lfirst(cell);

		CATALOG_RETURN_ROW(fcinfo, catalog_arg_text(fact->section),
						   catalog_arg_text(fact->item), catalog_arg_text(fact->value),
						   catalog_arg_text(fact->comment));
	}
	return (Datum) 0;
}

static void
return_match(const CatalogMatch *match, void *fcinfo)
{
	CATALOG_RETURN_ROW(
		fcinfo, catalog_arg_text(match->object_type),
		catalog_arg_text(match->name.catalog), catalog_arg_text(match->name.database),
		catalog_arg_text(match->name.object), catalog_arg_text(match->full_name),
		catalog_arg_text(match->matched), catalog_arg_text(match->item),
		catalog_arg_text(match->value));
}

Datum
catalog_sql_search(PG_FUNCTION_ARGS)
{
	char *pattern = catalog_required_text(fcinfo, 0);

	InitMaterializedSRF(fcinfo, 0);
	catalog_search(pattern, catalog_optional_text(fcinfo, 1),
				   catalog_optional_text(fcinfo, 2), return_match, fcinfo);
	return (Datum) 0;
}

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

/* current_setting() would fail in a session that has yet to load our library. */
Datum
catalog_sql_default_catalog(PG_FUNCTION_ARGS)
{
	PG_RETURN_TEXT_P(cstring_to_text(catalog_default_catalog));
}

Datum
catalog_sql_default_database(PG_FUNCTION_ARGS)
{
	PG_RETURN_TEXT_P(cstring_to_text(catalog_default_database));
}
