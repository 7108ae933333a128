/*
 * views.c
 *		SQL functions for views.
 */
#include "postgres.h"

#include "api/sql/call.h"
#include "model/access.h"
#include "model/view.h"
#include "types/role.h"

PG_FUNCTION_INFO_V1(catalog_sql_create_view);
PG_FUNCTION_INFO_V1(catalog_sql_create_materialized_view);
PG_FUNCTION_INFO_V1(catalog_sql_alter_view);
PG_FUNCTION_INFO_V1(catalog_sql_drop_view);
PG_FUNCTION_INFO_V1(catalog_sql_mark_refreshed);
PG_FUNCTION_INFO_V1(catalog_sql_temporary_views);
PG_FUNCTION_INFO_V1(catalog_sql_parse_columns);

/* The query and the columns, and (dialect, comment, properties) from argument n. */
static CatalogViewOptions
view_options(FunctionCallInfo fcinfo, int n)
{
	return (CatalogViewOptions){.query = catalog_optional_text(fcinfo, 1),
								.columns = catalog_optional_text(fcinfo, 2),
								.dialect = catalog_optional_text(fcinfo, n),
								.comment = catalog_optional_text(fcinfo, n + 1),
								.properties = catalog_optional_jsonb(fcinfo, n + 2)};
}

static CatalogName
new_view_name(FunctionCallInfo fcinfo)
{
	CatalogName name = catalog_table_argument(fcinfo);

	catalog_require_argument(fcinfo, 1);
	catalog_require_argument(fcinfo, 2);
	return name;
}

Datum
catalog_sql_create_view(PG_FUNCTION_ARGS)
{
	CatalogName name = new_view_name(fcinfo);
	CatalogViewOptions options = view_options(fcinfo, 3);
	bool or_replace = catalog_optional_flag(fcinfo, 6);
	bool if_not_exists = catalog_optional_flag(fcinfo, 8);

	catalog_check_create_flags(or_replace, if_not_exists);
	if (catalog_optional_flag(fcinfo, 7))
		PG_RETURN_BOOL(
			catalog_create_temporary_view(name, options, or_replace, if_not_exists));
	PG_RETURN_BOOL(
		catalog_create_view(name, CATALOG_VIEW, options, or_replace, if_not_exists));
}

Datum
catalog_sql_create_materialized_view(PG_FUNCTION_ARGS)
{
	CatalogName name = new_view_name(fcinfo);
	CatalogViewOptions options = view_options(fcinfo, 4);
	bool or_replace = catalog_optional_flag(fcinfo, 7);
	bool if_not_exists = catalog_optional_flag(fcinfo, 10);

	catalog_check_create_flags(or_replace, if_not_exists);
	options.sources = catalog_required_texts(fcinfo, 3);
	options.format = catalog_optional_text(fcinfo, 8);
	options.location = catalog_optional_text(fcinfo, 9);
	PG_RETURN_BOOL(catalog_create_view(name, CATALOG_MATERIALIZED_VIEW, options,
									   or_replace, if_not_exists));
}

Datum
catalog_sql_alter_view(PG_FUNCTION_ARGS)
{
	CatalogName name = catalog_table_argument(fcinfo);
	CatalogViewOptions options = view_options(fcinfo, 3);

	options.sources = catalog_optional_texts(fcinfo, 6);
	options.sets_sources = !PG_ARGISNULL(6);
	catalog_alter_view(name, options);
	PG_RETURN_VOID();
}

Datum
catalog_sql_drop_view(PG_FUNCTION_ARGS)
{
	PG_RETURN_BOOL(catalog_drop_view(catalog_table_argument(fcinfo),
									 catalog_optional_flag(fcinfo, 1),
									 catalog_optional_flag(fcinfo, 2)));
}

Datum
catalog_sql_mark_refreshed(PG_FUNCTION_ARGS)
{
	catalog_mark_refreshed(catalog_table_argument(fcinfo));
	PG_RETURN_VOID();
}

/* Behind the views "tables", "columns" and "views". */
Datum
catalog_sql_temporary_views(PG_FUNCTION_ARGS)
{
	List *views = catalog_temporary_views();
	ListCell *cell;

	InitMaterializedSRF(fcinfo, 0);
	foreach(cell, views)
	{
		Jsonb *view = lfirst(cell);

		CATALOG_RETURN_ROW(
			fcinfo, catalog_arg_text(catalog_json_get_text(view, "catalog_name")),
			catalog_arg_text(catalog_json_get_text(view, "database_name")),
			catalog_arg_text(catalog_json_get_text(view, "table_name")),
			catalog_arg_text(catalog_json_get_text(view, "full_name")),
			catalog_arg_text(catalog_role_name(catalog_acting_role())),
			catalog_arg_text(catalog_json_get_text(view, "comment")),
			catalog_arg_jsonb(catalog_json_get_jsonb(view, "properties")),
			catalog_arg_time(
				strtoi64(catalog_json_get_text(view, "created_at"), NULL, 10)),
			catalog_arg_jsonb(catalog_json_get_jsonb(view, "queries")),
			catalog_arg_text(catalog_json_get_text(view, "columns")));
	}
	return (Datum) 0;
}

/* Behind the view "columns", for a temporary view. */
Datum
catalog_sql_parse_columns(PG_FUNCTION_ARGS)
{
	InitMaterializedSRF(fcinfo, 0);
	catalog_return_columns(
		fcinfo, catalog_parse_columns(catalog_required_text(fcinfo, 0)), NIL);
	return (Datum) 0;
}
