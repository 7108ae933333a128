/*
 * plan_rules.c
 *		Whether a resource plan makes sense, and which pool it gives a query.
 */
#include "postgres.h"

#include <math.h>

#include "miscadmin.h"

#include "base/text.h"
#include "model/plan.h"

/* Lets three pools have 0.333333 each. */
#define SHARE_TOLERANCE 0.00001

static void
report(List **problems, bool is_error, char *message)
{
	CatalogPlanProblem *problem = palloc(sizeof(CatalogPlanProblem));

	*problem = (CatalogPlanProblem){is_error, message};
	*problems = lappend(*problems, problem);
}

/* A share is a part of the parent's, which keeps the rest for its own queries. */
static void
check_shares(const CatalogPlan *plan, List **problems)
{
	double *within = palloc0(list_length(plan->pools) * sizeof(double));
	double top = 0;
	ListCell *cell;

	foreach(cell, plan->pools)
	{
		CatalogPool *pool = lfirst(cell);
		char *parent = catalog_pool_parent(pool->path);
		int i = 0;

		CHECK_FOR_INTERRUPTS();
		while (parent &&
			   strcmp(((CatalogPool *) list_nth(plan->pools, i))->path, parent) != 0)
			i++;
		*(parent ? &within[i] : &top) += pool->share;
	}

	if (fabs(top - 1) > SHARE_TOLERANCE)
		report(
			problems, true,
			psprintf("The shares of the pools at the top add up to %g, not 1.", top));
	foreach(cell, plan->pools)
	{
		if (within[foreach_current_index(cell)] > 1 + SHARE_TOLERANCE)
			report(problems, true,
				   psprintf("The shares within pool \"%s\" add up to %g, more than 1.",
							((CatalogPool *) lfirst(cell))->path,
							within[foreach_current_index(cell)]));
	}
}

static void
check_parallelism(const CatalogPlan *plan, List **problems)
{
	long long total = 0;
	ListCell *cell;

	foreach(cell, plan->pools)
		total += ((CatalogPool *) lfirst(cell))->parallelism;
	if (plan->parallelism != 0 && total != plan->parallelism)
		report(
			problems, true,
			psprintf("The parallelism of the pools adds up to %lld, not the plan's %d.",
					 total, plan->parallelism));
}

/* A List of CatalogPlanProblem.  A plan with no errors among them may be activated. */
List *
catalog_plan_problems(const CatalogPlan *plan)
{
	List *problems = NIL;
	ListCell *cell;

	check_shares(plan, &problems);
	check_parallelism(plan, &problems);
	foreach(cell, plan->triggers)
	{
		CatalogPoolTrigger *trigger = lfirst(cell);
		char *target = catalog_trigger_target(trigger);

		if (target != NULL && catalog_plan_pool(plan, target, true) == NULL)
			report(&problems, true,
				   psprintf("Trigger \"%s\" moves queries to the missing pool \"%s\".",
							trigger->name, target));
		if (trigger->pools == NIL && !trigger->unmanaged)
			report(&problems, false,
				   psprintf("Trigger \"%s\" watches no pool.", trigger->name));
	}
	if (plan->default_pool == NULL)
		report(&problems, false,
			   "There is no default pool, so queries without a mapping are unmanaged.");
	return problems;
}

static void
consider(const CatalogPlan *plan, const char *type, const char *name,
		 const CatalogPoolMapping **best)
{
	ListCell *cell;

	CHECK_FOR_INTERRUPTS();
	foreach(cell, plan->mappings)
	{
		const CatalogPoolMapping *mapping = lfirst(cell);

		if (catalog_same_text(mapping->entity_name, name) &&
			strcmp(mapping->entity_type, type) == 0 &&
			(*best == NULL || mapping->ordering < (*best)->ordering))
			*best = mapping;
	}
}

/* The lowest ordering wins, and of equals the first given.  NULL means unmanaged. */
char *
catalog_plan_resolve(const CatalogPlan *plan, char *user, List *groups,
					 char *application)
{
	const CatalogPoolMapping *best = NULL;
	ListCell *cell;

	consider(plan, "user", user, &best);
	foreach(cell, groups)
		consider(plan, "group", lfirst(cell), &best);
	consider(plan, "application", application, &best);
	return best ? best->pool : plan->default_pool;
}
