/*
 * namespaces.c
 *		SQL functions for catalogs and databases.
 */
#include "postgres.h"

#include "api/sql/call.h"
#include "base/settings.h"

PG_FUNCTION_INFO_V1(catalog_sql_create_catalog);
PG_FUNCTION_INFO_V1(catalog_sql_alter_catalog);
PG_FUNCTION_INFO_V1(catalog_sql_drop_catalog);
PG_FUNCTION_INFO_V1(catalog_sql_create_database);
PG_FUNCTION_INFO_V1(catalog_sql_alter_database);
PG_FUNCTION_INFO_V1(catalog_sql_rename_database);
PG_FUNCTION_INFO_V1(catalog_sql_drop_database);
PG_FUNCTION_INFO_V1(catalog_sql_get_database);
PG_FUNCTION_INFO_V1(catalog_sql_database_exists);
PG_FUNCTION_INFO_V1(catalog_sql_use);
PG_FUNCTION_INFO_V1(catalog_sql_default_catalog);
PG_FUNCTION_INFO_V1(catalog_sql_default_database);

/* The arguments (location, comment, properties) that follow the name. */
static CatalogNamespaceOptions
options_argument(FunctionCallInfo fcinfo)
{
	return (CatalogNamespaceOptions){catalog_optional_text(fcinfo, 1),
									 catalog_optional_text(fcinfo, 2),
									 catalog_optional_jsonb(fcinfo, 3)};
}

static Datum
create(FunctionCallInfo fcinfo, CatalogDepth depth)
{
	PG_RETURN_BOOL(catalog_create_namespace(catalog_required_name(fcinfo, 0, depth),
											options_argument(fcinfo),
											catalog_optional_flag(fcinfo, 4)));
}

static Datum
alter(FunctionCallInfo fcinfo, CatalogDepth depth, CatalogAction action)
{
	catalog_alter_namespace(
		catalog_namespace_open(catalog_required_name(fcinfo, 0, depth), action),
		options_argument(fcinfo), action);
	PG_RETURN_VOID();
}

static Datum
drop(FunctionCallInfo fcinfo, CatalogDepth depth)
{
	PG_RETURN_BOOL(catalog_drop_namespace(catalog_required_name(fcinfo, 0, depth),
										  catalog_optional_flag(fcinfo, 1),
										  catalog_optional_flag(fcinfo, 2)));
}

Datum
catalog_sql_create_catalog(PG_FUNCTION_ARGS)
{
	return create(fcinfo, CATALOG_DEPTH_CATALOG);
}

Datum
catalog_sql_alter_catalog(PG_FUNCTION_ARGS)
{
	return alter(fcinfo, CATALOG_DEPTH_CATALOG, CATALOG_ALTER_CATALOG);
}

Datum
catalog_sql_drop_catalog(PG_FUNCTION_ARGS)
{
	return drop(fcinfo, CATALOG_DEPTH_CATALOG);
}

Datum
catalog_sql_create_database(PG_FUNCTION_ARGS)
{
	return create(fcinfo, CATALOG_DEPTH_DATABASE);
}

Datum
catalog_sql_alter_database(PG_FUNCTION_ARGS)
{
	return alter(fcinfo, CATALOG_DEPTH_DATABASE, CATALOG_ALTER_DATABASE);
}

Datum
catalog_sql_drop_database(PG_FUNCTION_ARGS)
{
	return drop(fcinfo, CATALOG_DEPTH_DATABASE);
}

Datum
catalog_sql_rename_database(PG_FUNCTION_ARGS)
{
	CatalogName name = catalog_required_name(fcinfo, 0, CATALOG_DEPTH_DATABASE);

	catalog_rename_database(
		name, catalog_name_parse_beside(catalog_required_text(fcinfo, 1), name));
	PG_RETURN_VOID();
}

Datum
catalog_sql_get_database(PG_FUNCTION_ARGS)
{
	CatalogObject *database =
		catalog_get(CATALOG_KIND_DATABASE,
					catalog_required_name(fcinfo, 0, CATALOG_DEPTH_DATABASE), false);

	return catalog_next_datum(catalog_query_row(
		CATALOG_SEE_STATEMENT, "SELECT d FROM catalog.databases d WHERE full_name = $1",
		catalog_arg_text(database->full_name)));
}

Datum
catalog_sql_database_exists(PG_FUNCTION_ARGS)
{
	PG_RETURN_BOOL(catalog_get(CATALOG_KIND_DATABASE,
							   catalog_required_name(fcinfo, 0, CATALOG_DEPTH_DATABASE),
							   true) != NULL);
}

Datum
catalog_sql_use(PG_FUNCTION_ARGS)
{
	catalog_use(catalog_required_text(fcinfo, 0));
	PG_RETURN_VOID();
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
