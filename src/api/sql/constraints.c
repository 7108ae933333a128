/*
 * constraints.c
 *		SQL functions for constraints.
 */
#include "postgres.h"

#include "api/sql/call.h"
#include "model/constraint.h"

PG_FUNCTION_INFO_V1(catalog_sql_add_constraint);
PG_FUNCTION_INFO_V1(catalog_sql_alter_constraint);
PG_FUNCTION_INFO_V1(catalog_sql_drop_constraint);

Datum
catalog_sql_add_constraint(PG_FUNCTION_ARGS)
{
	CatalogName name = catalog_table_argument(fcinfo);
	char *referenced = catalog_optional_text(fcinfo, 4);
	CatalogConstraint constraint = {.name = catalog_required_text(fcinfo, 1)};

	if (referenced != NULL)
		constraint.referenced = catalog_name_parse(referenced, CATALOG_DEPTH_OBJECT);
	constraint.type = catalog_constraint_type(catalog_required_text(fcinfo, 2));
	constraint.columns = catalog_optional_texts(fcinfo, 3);
	constraint.referenced_columns = catalog_optional_texts(fcinfo, 5);
	constraint.expression = catalog_optional_text(fcinfo, 6);
	constraint.enable = catalog_optional_flag(fcinfo, 7);
	constraint.validate = catalog_optional_flag(fcinfo, 8);
	constraint.rely = catalog_optional_flag(fcinfo, 9);
	PG_RETURN_BOOL(catalog_add_constraints(name, list_make1(&constraint),
										   catalog_optional_flag(fcinfo, 10)) != NIL);
}

static const bool *
flag_if_given(FunctionCallInfo fcinfo, int n)
{
	static const bool values[] = {false, true};

	return PG_ARGISNULL(n) ? NULL : &values[PG_GETARG_BOOL(n)];
}

Datum
catalog_sql_alter_constraint(PG_FUNCTION_ARGS)
{
	CatalogName name = catalog_table_argument(fcinfo);

	catalog_alter_constraint(
		name, catalog_required_text(fcinfo, 1),
		(CatalogConstraintChanges){catalog_optional_text(fcinfo, 2),
								   flag_if_given(fcinfo, 3), flag_if_given(fcinfo, 4),
								   flag_if_given(fcinfo, 5)});
	PG_RETURN_VOID();
}

Datum
catalog_sql_drop_constraint(PG_FUNCTION_ARGS)
{
	CatalogName name = catalog_table_argument(fcinfo);

	PG_RETURN_BOOL(catalog_drop_constraint(name, catalog_required_text(fcinfo, 1),
										   catalog_optional_flag(fcinfo, 2)));
}
