/*
 * privileges.c
 *		SQL functions for privileges.
 */
#include "postgres.h"

#include "api/sql/call.h"
#include "model/access.h"

PG_FUNCTION_INFO_V1(catalog_sql_may_select);

/* The test that every view applies to its rows.  NULL stands for no such id. */
Datum
catalog_sql_may_select(PG_FUNCTION_ARGS)
{
	CatalogObject object = {.catalog_id = PG_ARGISNULL(0) ? 0 : PG_GETARG_INT64(0),
							.database_id = PG_ARGISNULL(1) ? 0 : PG_GETARG_INT64(1),
							.id = PG_ARGISNULL(2) ? 0 : PG_GETARG_INT64(2),
							.owner = PG_ARGISNULL(3) ? InvalidOid : PG_GETARG_OID(3)};

	PG_RETURN_BOOL(
		(catalog_privileges(catalog_acting_role(), &object) & CATALOG_SELECT) != 0);
}
