/*
 * call.c
 *		The arguments of SQL functions that name the catalog's things.
 */
#include "postgres.h"

#include "api/sql/call.h"

CatalogName
catalog_required_name(FunctionCallInfo fcinfo, int n, CatalogDepth depth)
{
	return catalog_name_parse(catalog_required_text(fcinfo, n), depth);
}

void
catalog_check_create_flags(bool or_replace, bool if_not_exists)
{
	if (or_replace && if_not_exists)
		ereport(ERROR, (errcode(ERRCODE_INVALID_PARAMETER_VALUE),
						errmsg("or_replace and if_not_exists cannot both be given")));
}

/* A reader's filter.  Left out or blank, it is NULL, which keeps everything. */
char *
catalog_filter_source(FunctionCallInfo fcinfo, int n)
{
	char *source = catalog_optional_text(fcinfo, n);

	return source && source[strspn(source, " \t\r\n")] != '\0' ? source : NULL;
}

CatalogFilter *
catalog_filter_argument(FunctionCallInfo fcinfo, int n, CatalogTable *table)
{
	char *source = catalog_filter_source(fcinfo, n);

	(void) catalog_table_key_schema(table);
	return source ? catalog_table_filter(table, source) : NULL;
}

/*
 * For a function that a view joins to each table: sets up its result, and finds
 * the table whose id is its argument.  Everybody may call such a function, so
 * this returns NULL unless the caller may read the table.
 */
CatalogTable *
catalog_table_behind_view(FunctionCallInfo fcinfo)
{
	CatalogObject *table =
		catalog_find_id(CATALOG_KIND_TABLE, PG_GETARG_INT64(0), CATALOG_SEE_STATEMENT);

	InitMaterializedSRF(fcinfo, 0);
	return table && (table->privileges & CATALOG_SELECT) ? (CatalogTable *) table
														 : NULL;
}
