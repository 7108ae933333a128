/*
 * plans.c
 *		The methods for resource plans.
 */
#include "postgres.h"

#include "api/hms/fields.h"
#include "base/text.h"
#include "formats/hive_plan.h"
#include "model/plan.h"

/* In a WMValidateResourcePlanResponse. */
#define RESPONSE_WARNINGS 2

typedef struct Arguments
{
	char *plan_name;
	char *space;
	char *copy_from;
	char *pool_path;
	char *trigger_name;
	HivePlan *plan;
	HivePool *pool;
	HiveMapping *mapping;
	HiveTrigger *trigger;
	bool activates;
	bool deactivates;
	bool replaces;
	bool drops;
} Arguments;

static const HivePlanStatus statuses[] = {[CATALOG_PLAN_DISABLED] = HIVE_PLAN_DISABLED,
										  [CATALOG_PLAN_ENABLED] = HIVE_PLAN_ENABLED,
										  [CATALOG_PLAN_ACTIVE] = HIVE_PLAN_ACTIVE};

/* Hive can keep a set of plans for each cluster.  We have one set. */
static void
check_space(const char *space)
{
	if (space != NULL && *space != '\0' && !catalog_same_name(space, "default"))
		ereport(ERROR, (errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
						errmsg("resource plans have no namespace \"%s\"",
							   catalog_excerpt(space))));
}

static CatalogPlan *
get(const Arguments *args)
{
	check_space(args->space);
	return catalog_plan_get(args->plan_name);
}

static CatalogPlan *
edit(char *name, const char *space)
{
	check_space(space);
	return catalog_plan_edit(name);
}

static HivePlan
to_plan(const CatalogPlan *plan)
{
	return (HivePlan){.name = catalog_fold(plan->object.name.object),
					  .status = THRIFT_SOME(statuses[plan->status]),
					  .parallelism = catalog_hms_unless_zero(plan->parallelism),
					  .default_pool = plan->default_pool};
}

static HiveTrigger
to_trigger(char *plan_name, const CatalogPoolTrigger *trigger)
{
	return (HiveTrigger){plan_name, trigger->name, trigger->condition, trigger->action,
						 THRIFT_SOME(trigger->unmanaged)};
}

static ThriftList
list_for(int count, size_t size)
{
	return (ThriftList){palloc0(count * size), count};
}

static void
describe_triggers(const CatalogPlan *plan, HiveFullPlan *full)
{
	HiveWatch *watch;
	int watches = 0;
	ListCell *cell;
	ListCell *pool;

	foreach(cell, plan->triggers)
		watches += list_length(((CatalogPoolTrigger *) lfirst(cell))->pools);
	full->triggers = list_for(list_length(plan->triggers), sizeof(HiveTrigger));
	full->watches = list_for(watches, sizeof(HiveWatch));
	watch = full->watches.items;

	foreach(cell, plan->triggers)
	{
		CatalogPoolTrigger *trigger = lfirst(cell);

		((HiveTrigger *) full->triggers.items)[foreach_current_index(cell)] =
			to_trigger(full->plan->name, trigger);
		foreach(pool, trigger->pools)
			*watch++ = (HiveWatch){lfirst(pool), trigger->name};
	}
}

static void
reply_plan(HmsCall *call, const CatalogPlan *plan)
{
	HivePlan head = to_plan(plan);
	HiveFullPlan full = {&head, list_for(list_length(plan->pools), sizeof(HivePool)),
						 list_for(list_length(plan->mappings), sizeof(HiveMapping))};
	ListCell *cell;

	foreach(cell, plan->pools)
	{
		CatalogPool *pool = lfirst(cell);

		((HivePool *) full.pools.items)[foreach_current_index(cell)] =
			(HivePool){head.name,
					   pool->path,
					   {true, .real = pool->share},
					   THRIFT_SOME(pool->parallelism),
					   pool->scheduling};
	}
	foreach(cell, plan->mappings)
	{
		CatalogPoolMapping *mapping = lfirst(cell);
		char *type = pstrdup(mapping->entity_type);

		for (char *c = type; *c != '\0'; c++)
			*c = (char) pg_ascii_toupper(*c);
		((HiveMapping *) full.mappings.items)[foreach_current_index(cell)] =
			(HiveMapping){head.name, type, mapping->entity_name, mapping->pool,
						  THRIFT_SOME(mapping->ordering)};
	}
	describe_triggers(plan, &full);
	catalog_hms_reply(call, &full);
}

static void
create_plan(HmsCall *call, void *arguments)
{
	Arguments *args = arguments;

	check_space(args->plan->space);
	(void) catalog_plan_create(
		catalog_plan_new(args->plan->name, args->copy_from,
						 (int) thrift_value_or(args->plan->parallelism, 0)),
		false);
}

static void
get_plan(HmsCall *call, void *arguments)
{
	reply_plan(call, get(arguments));
}

static void
get_active_plan(HmsCall *call, void *arguments)
{
	CatalogPlan *plan;

	check_space(((Arguments *) arguments)->space);
	if ((plan = catalog_active_plan()) != NULL)
		reply_plan(call, plan);
}

static void
get_all_plans(HmsCall *call, void *arguments)
{
	ListCell *cell;

	check_space(((Arguments *) arguments)->space);
	foreach(cell, catalog_readable_plans())
	{
		HivePlan plan = to_plan(lfirst(cell));

		catalog_hms_reply_item(call, &plan);
	}
}

static void
change_settings(char *name, const HivePlan *change)
{
	bool sets_parallelism =
		change->parallelism.is_set || change->sets_parallelism.value;
	bool sets_default_pool = change->default_pool || change->sets_default_pool.value;
	CatalogPlan *plan;

	if (!sets_parallelism && !sets_default_pool)
		return;
	plan = catalog_plan_edit(name);
	if (sets_parallelism)
		plan->parallelism = (int) change->parallelism.value;
	if (sets_default_pool)
		plan->default_pool = change->default_pool;
	(void) catalog_plan_save(plan);
}

/* The plan takes the name and the status of another, or else of the active one. */
static void
replace_plan(HmsCall *call, char *name, char *other_name)
{
	CatalogPlan *other =
		other_name ? catalog_plan_get(other_name) : catalog_active_plan();
	CatalogPlan *plan;

	if (other == NULL)
		catalog_hms_throw(call, HMS_NO_SUCH_OBJECT, "no resource plan is active");
	other_name = other->object.name.object;
	if (catalog_same_name(name, other_name))
		catalog_hms_throw(call, HMS_INVALID_OPERATION, "a plan cannot replace itself");

	/* An active plan cannot be renamed, so the switch comes last. */
	if (other->status == CATALOG_PLAN_ACTIVE)
		(void) catalog_plan_set_status(other_name, CATALOG_PLAN_ENABLED);
	catalog_plan_rename(
		other_name, psprintf("%s_old_%lld", other_name, (long long) other->object.id));
	catalog_plan_rename(name, other_name);
	plan = catalog_plan_set_status(other_name, other->status);
	if (other->status == CATALOG_PLAN_ACTIVE && plan != NULL)
		reply_plan(call, plan);
}

/* The reply has the plan only if it is now the active one, which Hive then applies. */
static void
alter_plan(HmsCall *call, void *arguments)
{
	Arguments *args = arguments;
	HivePlan *change = args->plan;
	CatalogPlan *plan = get(args);
	CatalogPlanStatus status = CATALOG_PLAN_DISABLED;

	if (args->replaces)
	{
		replace_plan(call, args->plan_name, change->name);
		return;
	}
	change_settings(args->plan_name, change);
	if (change->name != NULL && !catalog_same_name(change->name, args->plan_name))
	{
		catalog_plan_rename(args->plan_name, change->name);
		args->plan_name = change->name;
	}
	if (!change->status.is_set)
		return;

	while (statuses[status] != change->status.value)
	{
		if (++status == lengthof(statuses))
			catalog_hms_throw(call, HMS_INVALID_OPERATION, "the status is unknown");
	}
	if (plan->status == CATALOG_PLAN_ACTIVE && status != plan->status &&
		!args->deactivates)
		catalog_hms_throw(call, HMS_INVALID_OPERATION,
						  "the resource plan is active: activate another, "
						  "or disable workload management");
	if (status == CATALOG_PLAN_ACTIVE && plan->status == CATALOG_PLAN_DISABLED &&
		!args->activates)
		catalog_hms_throw(call, HMS_INVALID_OPERATION,
						  "the resource plan is disabled: enable it first");

	plan = catalog_plan_set_status(args->plan_name, status);
	if (status == CATALOG_PLAN_ACTIVE && plan != NULL)
		reply_plan(call, plan);
}

static void
validate_plan(HmsCall *call, void *arguments)
{
	List *warnings = NIL;
	ThriftList list;
	ListCell *cell;

	foreach(cell, catalog_plan_problems(get(arguments)))
	{
		CatalogPlanProblem *problem = lfirst(cell);

		if (problem->is_error)
			catalog_hms_reply_item(call, &problem->message);
		else
			warnings = lappend(warnings, problem->message);
	}
	list = catalog_hms_text_list(warnings);
	catalog_hms_reply_beside(call, RESPONSE_WARNINGS, &catalog_thrift_texts, &list);
}

static void
drop_plan(HmsCall *call, void *arguments)
{
	Arguments *args = arguments;

	check_space(args->space);
	(void) catalog_plan_drop(args->plan_name, false);
}

/* Hive takes "default" for the engine's own choice. */
static char *
scheduling_of(const HivePool *pool)
{
	return pool->scheduling && !catalog_same_name(pool->scheduling, "default")
			   ? pool->scheduling
			   : NULL;
}

static void
create_pool(HmsCall *call, void *arguments)
{
	HivePool *pool = ((Arguments *) arguments)->pool;
	CatalogPlan *plan = edit(pool->plan, pool->space);

	catalog_plan_add_pool(plan, (CatalogPool){pool->path, pool->share.real,
											  (int) pool->parallelism.value,
											  scheduling_of(pool)});
	(void) catalog_plan_save(plan);
}

static void
alter_pool(HmsCall *call, void *arguments)
{
	Arguments *args = arguments;
	HivePool *change = args->pool;
	CatalogPlan *plan = edit(change->plan, change->space);
	CatalogPool *pool = catalog_plan_pool(plan, args->pool_path, false);

	if (change->share.is_set)
		pool->share = change->share.real;
	pool->parallelism = (int) thrift_value_or(change->parallelism, pool->parallelism);
	if (change->scheduling != NULL || change->sets_scheduling.value)
		pool->scheduling = scheduling_of(change);
	catalog_plan_rename_pool(plan, pool, change->path);
	(void) catalog_plan_save(plan);
}

/* As in Hive, the mappings to a pool go with it, but the pools within do not. */
static void
drop_pool(HmsCall *call, void *arguments)
{
	Arguments *args = arguments;
	CatalogPlan *plan = edit(args->plan_name, args->space);
	int others = list_length(plan->pools) - 1;

	catalog_plan_drop_pool(plan, catalog_plan_pool(plan, args->pool_path, false), true);
	if (list_length(plan->pools) < others)
		catalog_hms_throw(call, HMS_INVALID_OPERATION, "the pool holds other pools");
	(void) catalog_plan_save(plan);
}

static CatalogPoolMapping
from_mapping(const HiveMapping *mapping)
{
	return (CatalogPoolMapping){mapping->entity_name, mapping->entity_type,
								mapping->pool, (int) mapping->ordering.value};
}

static void
set_mapping(HmsCall *call, void *arguments)
{
	Arguments *args = arguments;
	CatalogPlan *plan = edit(args->mapping->plan, args->mapping->space);

	if (args->replaces)
		catalog_plan_drop_mapping(plan, from_mapping(args->mapping), false);
	catalog_plan_add_mapping(plan, from_mapping(args->mapping), false);
	(void) catalog_plan_save(plan);
}

static void
drop_mapping(HmsCall *call, void *arguments)
{
	HiveMapping *mapping = ((Arguments *) arguments)->mapping;
	CatalogPlan *plan = edit(mapping->plan, mapping->space);

	catalog_plan_drop_mapping(plan, from_mapping(mapping), false);
	(void) catalog_plan_save(plan);
}

static void
change_trigger(CatalogPlan *plan, const HiveTrigger *change)
{
	CatalogPoolTrigger *trigger = catalog_plan_trigger(plan, change->name, false);

	if (change->condition != NULL)
		trigger->condition = change->condition;
	if (change->action != NULL)
		trigger->action = change->action;
	trigger->unmanaged = thrift_value_or(change->unmanaged, trigger->unmanaged);
	(void) catalog_plan_save(plan);
}

static void
create_trigger(HmsCall *call, void *arguments)
{
	HiveTrigger *trigger = ((Arguments *) arguments)->trigger;
	CatalogPlan *plan = edit(trigger->plan, trigger->space);

	catalog_plan_add_trigger(plan, (CatalogPoolTrigger){trigger->name, "", ""});
	change_trigger(plan, trigger);
}

static void
alter_trigger(HmsCall *call, void *arguments)
{
	HiveTrigger *trigger = ((Arguments *) arguments)->trigger;

	change_trigger(edit(trigger->plan, trigger->space), trigger);
}

static void
drop_trigger(HmsCall *call, void *arguments)
{
	Arguments *args = arguments;
	CatalogPlan *plan = edit(args->plan_name, args->space);

	plan->triggers = list_delete_ptr(
		plan->triggers, catalog_plan_trigger(plan, args->trigger_name, false));
	(void) catalog_plan_save(plan);
}

static void
get_triggers(HmsCall *call, void *arguments)
{
	CatalogPlan *plan = get(arguments);
	ListCell *cell;

	foreach(cell, plan->triggers)
	{
		HiveTrigger trigger = to_trigger(to_plan(plan).name, lfirst(cell));

		catalog_hms_reply_item(call, &trigger);
	}
}

static void
set_watch(HmsCall *call, void *arguments)
{
	Arguments *args = arguments;
	CatalogPlan *plan = edit(args->plan_name, args->space);
	CatalogPoolTrigger *trigger = catalog_plan_trigger(plan, args->trigger_name, false);
	char *path = catalog_plan_pool(plan, args->pool_path, false)->path;
	ListCell *watched = catalog_find_name(trigger->pools, path);

	if (!args->drops)
		trigger->pools = lappend(trigger->pools, path);
	else if (watched != NULL)
		trigger->pools = list_delete_cell(trigger->pools, watched);
	(void) catalog_plan_save(plan);
}

/* clang-format off */
#define OBJECT(id, member, type) THRIFT_REQUIRED(Arguments, id, member, &catalog_hive_##type)

#define ONE_PLAN HMS_REQUEST(NEEDS(1, plan_name, text), TEXT(2, space))
#define READS {HMS_NO_SUCH_OBJECT, HMS_META}, .wrapped_in = 1
#define ADDS {HMS_ALREADY_EXISTS, HMS_NO_SUCH_OBJECT, HMS_INVALID_OBJECT, HMS_META}, .wrapped_in = 1
#define CHANGES {HMS_NO_SUCH_OBJECT, HMS_INVALID_OPERATION, HMS_META}, .wrapped_in = 1

static const HmsMethod methods[] = {
	{"create_resource_plan", create_plan, HMS_REQUEST(OBJECT(1, plan, plan), TEXT(2, copy_from)),
	 NULL, {HMS_ALREADY_EXISTS, HMS_INVALID_OBJECT, HMS_META}, .wrapped_in = 1},
	{"get_resource_plan", get_plan, ONE_PLAN, &catalog_hive_full_plan, READS},
	{"get_active_resource_plan", get_active_plan, HMS_REQUEST(TEXT(1, space)),
	 &catalog_hive_full_plan, {HMS_META}, .wrapped_in = 1},
	{"get_all_resource_plans", get_all_plans, HMS_REQUEST(TEXT(1, space)),
	 THRIFT_LIST_OF(&catalog_hive_plan), {HMS_META}, .wrapped_in = 1},
	{"alter_resource_plan", alter_plan,
	 HMS_REQUEST(NEEDS(1, plan_name, text), OBJECT(2, plan, plan_change), FLAG(3, activates),
				 FLAG(4, deactivates), FLAG(5, replaces), TEXT(6, space)),
	 &catalog_hive_full_plan, CHANGES},
	{"validate_resource_plan", validate_plan, ONE_PLAN, &catalog_thrift_texts, READS},
	{"drop_resource_plan", drop_plan, ONE_PLAN, NULL, CHANGES},

	{"create_wm_pool", create_pool, HMS_REQUEST(OBJECT(1, pool, pool)), NULL, ADDS},
	{"alter_wm_pool", alter_pool,
	 HMS_REQUEST(OBJECT(1, pool, pool_change), NEEDS(2, pool_path, text)),
	 NULL, ADDS},
	{"drop_wm_pool", drop_pool,
	 HMS_REQUEST(NEEDS(1, plan_name, text), NEEDS(2, pool_path, text), TEXT(3, space)),
	 NULL, CHANGES},

	{"create_or_update_wm_mapping", set_mapping,
	 HMS_REQUEST(OBJECT(1, mapping, mapping), FLAG(2, replaces)),
	 NULL, ADDS},
	{"drop_wm_mapping", drop_mapping, HMS_REQUEST(OBJECT(1, mapping, mapping)), NULL, CHANGES},

	{"create_wm_trigger", create_trigger, HMS_REQUEST(OBJECT(1, trigger, trigger)), NULL, ADDS},
	{"alter_wm_trigger", alter_trigger, HMS_REQUEST(OBJECT(1, trigger, trigger)),
	 NULL, {HMS_NO_SUCH_OBJECT, HMS_INVALID_OBJECT, HMS_META}, .wrapped_in = 1},
	{"drop_wm_trigger", drop_trigger,
	 HMS_REQUEST(NEEDS(1, plan_name, text), NEEDS(2, trigger_name, text), TEXT(3, space)),
	 NULL, CHANGES},
	{"get_triggers_for_resourceplan", get_triggers, ONE_PLAN,
	 THRIFT_LIST_OF(&catalog_hive_trigger), READS},
	{"create_or_drop_wm_trigger_to_pool_mapping", set_watch,
	 HMS_REQUEST(NEEDS(1, plan_name, text), NEEDS(2, trigger_name, text), NEEDS(3, pool_path, text),
				 FLAG(4, drops), TEXT(5, space)),
	 NULL, ADDS},
	{0}
};
/* clang-format on */

const HmsFamily catalog_hms_plan_methods = {sizeof(Arguments), methods};
