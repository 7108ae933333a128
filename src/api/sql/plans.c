/*
 * plans.c
 *		SQL functions for resource plans.
 */
#include "postgres.h"

#include "api/sql/call.h"
#include "base/text.h"
#include "model/plan.h"

PG_FUNCTION_INFO_V1(catalog_sql_create_resource_plan);
PG_FUNCTION_INFO_V1(catalog_sql_alter_resource_plan);
PG_FUNCTION_INFO_V1(catalog_sql_rename_resource_plan);
PG_FUNCTION_INFO_V1(catalog_sql_drop_resource_plan);
PG_FUNCTION_INFO_V1(catalog_sql_validate_resource_plan);
PG_FUNCTION_INFO_V1(catalog_sql_activate_resource_plan);
PG_FUNCTION_INFO_V1(catalog_sql_deactivate_resource_plan);
PG_FUNCTION_INFO_V1(catalog_sql_create_pool);
PG_FUNCTION_INFO_V1(catalog_sql_alter_pool);
PG_FUNCTION_INFO_V1(catalog_sql_drop_pool);
PG_FUNCTION_INFO_V1(catalog_sql_create_pool_mapping);
PG_FUNCTION_INFO_V1(catalog_sql_drop_pool_mapping);
PG_FUNCTION_INFO_V1(catalog_sql_create_pool_trigger);
PG_FUNCTION_INFO_V1(catalog_sql_alter_pool_trigger);
PG_FUNCTION_INFO_V1(catalog_sql_drop_pool_trigger);
PG_FUNCTION_INFO_V1(catalog_sql_resolve_pool);

static char *
plan_argument(FunctionCallInfo fcinfo, int n)
{
	return catalog_required_name(fcinfo, n, CATALOG_DEPTH_CATALOG).catalog;
}

/* Opens the plan that comes first, before so many more required arguments. */
static CatalogPlan *
edit(FunctionCallInfo fcinfo, int required)
{
	for (int n = 0; n <= required; n++)
		catalog_require_argument(fcinfo, n);
	return catalog_plan_edit(plan_argument(fcinfo, 0));
}

static CatalogPoolMapping
mapping_arguments(FunctionCallInfo fcinfo)
{
	return (CatalogPoolMapping){.entity_type = catalog_required_text(fcinfo, 1),
								.entity_name = catalog_required_text(fcinfo, 2)};
}

Datum
catalog_sql_create_resource_plan(PG_FUNCTION_ARGS)
{
	char *name = plan_argument(fcinfo, 0);
	CatalogPlan *plan =
		catalog_plan_new(name, PG_ARGISNULL(2) ? NULL : plan_argument(fcinfo, 2),
						 PG_ARGISNULL(1) ? 0 : PG_GETARG_INT32(1));

	plan->comment =
		catalog_altered_text(plan->comment, catalog_optional_text(fcinfo, 3));
	PG_RETURN_BOOL(catalog_plan_create(plan, catalog_optional_flag(fcinfo, 4)));
}

Datum
catalog_sql_alter_resource_plan(PG_FUNCTION_ARGS)
{
	CatalogPlan *plan = edit(fcinfo, 0);

	if (!PG_ARGISNULL(1))
		plan->parallelism = PG_GETARG_INT32(1);
	plan->default_pool =
		catalog_altered_text(plan->default_pool, catalog_optional_text(fcinfo, 2));
	plan->comment =
		catalog_altered_text(plan->comment, catalog_optional_text(fcinfo, 3));
	(void) catalog_plan_save(plan);
	PG_RETURN_VOID();
}

Datum
catalog_sql_rename_resource_plan(PG_FUNCTION_ARGS)
{
	char *name = plan_argument(fcinfo, 0);

	catalog_plan_rename(name, plan_argument(fcinfo, 1));
	PG_RETURN_VOID();
}

Datum
catalog_sql_drop_resource_plan(PG_FUNCTION_ARGS)
{
	PG_RETURN_BOOL(
		catalog_plan_drop(plan_argument(fcinfo, 0), catalog_optional_flag(fcinfo, 1)));
}

Datum
catalog_sql_validate_resource_plan(PG_FUNCTION_ARGS)
{
	ListCell *cell;

	InitMaterializedSRF(fcinfo, 0);
	foreach(cell, catalog_plan_problems(catalog_plan_get(plan_argument(fcinfo, 0))))
	{
		CatalogPlanProblem *problem = lfirst(cell);

		CATALOG_RETURN_ROW(fcinfo,
						   catalog_arg_text(problem->is_error ? "error" : "warning"),
						   catalog_arg_text(problem->message));
	}
	PG_RETURN_VOID();
}

Datum
catalog_sql_activate_resource_plan(PG_FUNCTION_ARGS)
{
	PG_RETURN_BOOL(
		catalog_plan_set_status(plan_argument(fcinfo, 0), CATALOG_PLAN_ACTIVE) != NULL);
}

Datum
catalog_sql_deactivate_resource_plan(PG_FUNCTION_ARGS)
{
	char *name = plan_argument(fcinfo, 0);
	CatalogPlan *plan =
		(CatalogPlan *) catalog_open(CATALOG_KIND_RESOURCE_PLAN, (CatalogName){name},
									 CATALOG_DEACTIVATE_RESOURCE_PLAN, false);

	PG_RETURN_BOOL(plan->status == CATALOG_PLAN_ACTIVE &&
				   catalog_plan_set_status(name, CATALOG_PLAN_ENABLED) != NULL);
}

Datum
catalog_sql_create_pool(PG_FUNCTION_ARGS)
{
	CatalogPlan *plan = edit(fcinfo, 3);
	CatalogPool pool = {catalog_required_text(fcinfo, 1), PG_GETARG_FLOAT8(2),
						PG_GETARG_INT32(3), catalog_optional_text(fcinfo, 4)};

	if (!catalog_optional_flag(fcinfo, 5) || !catalog_plan_pool(plan, pool.path, true))
		catalog_plan_add_pool(plan, pool);
	PG_RETURN_BOOL(catalog_plan_save(plan));
}

Datum
catalog_sql_alter_pool(PG_FUNCTION_ARGS)
{
	CatalogPlan *plan = edit(fcinfo, 1);
	CatalogPool *pool =
		catalog_plan_pool(plan, catalog_required_text(fcinfo, 1), false);

	if (!PG_ARGISNULL(2))
		pool->share = PG_GETARG_FLOAT8(2);
	if (!PG_ARGISNULL(3))
		pool->parallelism = PG_GETARG_INT32(3);
	pool->scheduling =
		catalog_altered_text(pool->scheduling, catalog_optional_text(fcinfo, 4));
	if (!PG_ARGISNULL(5))
		catalog_plan_rename_pool(plan, pool, catalog_required_text(fcinfo, 5));
	(void) catalog_plan_save(plan);
	PG_RETURN_VOID();
}

Datum
catalog_sql_drop_pool(PG_FUNCTION_ARGS)
{
	CatalogPlan *plan = edit(fcinfo, 1);
	CatalogPool *pool = catalog_plan_pool(plan, catalog_required_text(fcinfo, 1),
										  catalog_optional_flag(fcinfo, 2));

	if (pool != NULL)
		catalog_plan_drop_pool(plan, pool, catalog_optional_flag(fcinfo, 3));
	PG_RETURN_BOOL(catalog_plan_save(plan));
}

Datum
catalog_sql_create_pool_mapping(PG_FUNCTION_ARGS)
{
	CatalogPlan *plan = edit(fcinfo, 2);
	CatalogPoolMapping mapping = mapping_arguments(fcinfo);

	mapping.pool = catalog_optional_text(fcinfo, 3);
	mapping.ordering = PG_ARGISNULL(4) ? 0 : PG_GETARG_INT32(4);
	catalog_plan_add_mapping(plan, mapping, catalog_optional_flag(fcinfo, 5));
	PG_RETURN_BOOL(catalog_plan_save(plan));
}

Datum
catalog_sql_drop_pool_mapping(PG_FUNCTION_ARGS)
{
	CatalogPlan *plan = edit(fcinfo, 2);

	catalog_plan_drop_mapping(plan, mapping_arguments(fcinfo),
							  catalog_optional_flag(fcinfo, 3));
	PG_RETURN_BOOL(catalog_plan_save(plan));
}

Datum
catalog_sql_create_pool_trigger(PG_FUNCTION_ARGS)
{
	CatalogPlan *plan = edit(fcinfo, 3);
	CatalogPoolTrigger trigger = {
		catalog_required_text(fcinfo, 1), catalog_required_text(fcinfo, 2),
		catalog_required_text(fcinfo, 3), catalog_optional_texts(fcinfo, 4),
		catalog_optional_flag(fcinfo, 5)};

	if (!catalog_optional_flag(fcinfo, 6) ||
		!catalog_plan_trigger(plan, trigger.name, true))
		catalog_plan_add_trigger(plan, trigger);
	PG_RETURN_BOOL(catalog_plan_save(plan));
}

Datum
catalog_sql_alter_pool_trigger(PG_FUNCTION_ARGS)
{
	CatalogPlan *plan = edit(fcinfo, 1);
	CatalogPoolTrigger *trigger =
		catalog_plan_trigger(plan, catalog_required_text(fcinfo, 1), false);

	if (!PG_ARGISNULL(2))
		trigger->condition = catalog_required_text(fcinfo, 2);
	if (!PG_ARGISNULL(3))
		trigger->action = catalog_required_text(fcinfo, 3);
	if (!PG_ARGISNULL(4))
		trigger->pools = catalog_required_texts(fcinfo, 4);
	if (!PG_ARGISNULL(5))
		trigger->unmanaged = PG_GETARG_BOOL(5);
	(void) catalog_plan_save(plan);
	PG_RETURN_VOID();
}

Datum
catalog_sql_drop_pool_trigger(PG_FUNCTION_ARGS)
{
	CatalogPlan *plan = edit(fcinfo, 1);

	plan->triggers = list_delete_ptr(
		plan->triggers, catalog_plan_trigger(plan, catalog_required_text(fcinfo, 1),
											 catalog_optional_flag(fcinfo, 2)));
	PG_RETURN_BOOL(catalog_plan_save(plan));
}

Datum
catalog_sql_resolve_pool(PG_FUNCTION_ARGS)
{
	CatalogPlan *plan = catalog_active_plan();
	char *pool = NULL;

	if (plan != NULL)
		pool = catalog_plan_resolve(plan, catalog_optional_text(fcinfo, 0),
									catalog_optional_texts(fcinfo, 1),
									catalog_optional_text(fcinfo, 2));
	if (pool == NULL)
		PG_RETURN_NULL();
	PG_RETURN_TEXT_P(cstring_to_text(pool));
}
