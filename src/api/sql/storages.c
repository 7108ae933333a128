/*
 * storages.c
 *		SQL functions for storage roots.
 */
#include "postgres.h"

#include "api/sql/call.h"
#include "lake/root.h"
#include "model/storage.h"

PG_FUNCTION_INFO_V1(catalog_sql_is_writable_here);
PG_FUNCTION_INFO_V1(catalog_sql_create_storage);
PG_FUNCTION_INFO_V1(catalog_sql_alter_storage);
PG_FUNCTION_INFO_V1(catalog_sql_drop_storage);

static CatalogName
storage_argument(FunctionCallInfo fcinfo)
{
	return catalog_required_name(fcinfo, 0, CATALOG_DEPTH_CATALOG);
}

/* The server would log a failed statement, and with it any secret that it holds. */
static void
hide_statement(void *arg)
{
	errhidestmt(true);
	errhidecontext(true);
}

Datum
catalog_sql_is_writable_here(PG_FUNCTION_ARGS)
{
	CatalogStorage storage = {.writable_in = catalog_optional_text(fcinfo, 0)};

	PG_RETURN_BOOL(catalog_storage_is_writable(&storage));
}

Datum
catalog_sql_create_storage(PG_FUNCTION_ARGS)
{
	ErrorContextCallback discretion = {error_context_stack, hide_statement, NULL};
	CatalogName name;

	error_context_stack = &discretion;
	name = storage_argument(fcinfo);
	catalog_root_create(name, catalog_required_text(fcinfo, 1),
						catalog_optional_jsonb(fcinfo, 2));
	error_context_stack = discretion.previous;
	PG_RETURN_BOOL(true);
}

Datum
catalog_sql_alter_storage(PG_FUNCTION_ARGS)
{
	ErrorContextCallback discretion = {error_context_stack, hide_statement, NULL};
	bool writable = catalog_optional_flag(fcinfo, 2);

	error_context_stack = &discretion;
	catalog_root_alter(storage_argument(fcinfo), catalog_optional_jsonb(fcinfo, 1),
					   PG_ARGISNULL(2) ? NULL : &writable);
	error_context_stack = discretion.previous;
	PG_RETURN_VOID();
}

Datum
catalog_sql_drop_storage(PG_FUNCTION_ARGS)
{
	PG_RETURN_BOOL(catalog_storage_drop(storage_argument(fcinfo),
										catalog_optional_flag(fcinfo, 1)));
}
