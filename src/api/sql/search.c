/*
 * search.c
 *		SQL functions that find and describe objects.
 */
#include "postgres.h"

#include "api/sql/call.h"
#include "model/describe.h"
#include "model/search.h"

PG_FUNCTION_INFO_V1(catalog_sql_describe);
PG_FUNCTION_INFO_V1(catalog_sql_search);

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
