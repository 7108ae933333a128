/*
 * plan_parts.c
 *		The pools, mappings and triggers of a resource plan.
 *
 * What is wrong in one part is refused when the plan is saved.  What depends on
 * several, such as whether shares add up, must wait until the edits are done, and
 * is left to plan_rules.c.
 */
#include "postgres.h"

#include "miscadmin.h"

#include "base/limits.h"
#include "base/text.h"
#include "model/plan.h"

/* Of each kind of part.  Look-ups are linear, and so checks are quadratic. */
#define MAX_PARTS 2000

#define LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
#define WORD LETTERS "0123456789_"
#define SPACE " \t\r\n"

#define refuse(...)                                                                    \
	ereport(ERROR, (errcode(ERRCODE_INVALID_PARAMETER_VALUE), errmsg(__VA_ARGS__)))

static void *
find_part(const CatalogPlan *plan, List *parts, const char *noun, const char *name,
		  bool missing_ok)
{
	ListCell *cell;

	CHECK_FOR_INTERRUPTS();
	foreach(cell, parts)
	{
		if (catalog_same_name(*(char **) lfirst(cell), name))
			return lfirst(cell);
	}
	if (!missing_ok)
		ereport(ERROR, (errcode(ERRCODE_UNDEFINED_OBJECT),
						errmsg("%s \"%s\" of resource plan \"%s\" does not exist", noun,
							   catalog_excerpt(name), plan->object.full_name)));
	return NULL;
}

CatalogPool *
catalog_plan_pool(const CatalogPlan *plan, const char *path, bool missing_ok)
{
	return find_part(plan, plan->pools, "pool", path, missing_ok);
}

CatalogPoolTrigger *
catalog_plan_trigger(const CatalogPlan *plan, const char *name, bool missing_ok)
{
	return find_part(plan, plan->triggers, "trigger", name, missing_ok);
}

pg_noreturn static void
report_duplicate(const CatalogPlan *plan, const char *noun, const char *name)
{
	ereport(ERROR, (errcode(ERRCODE_DUPLICATE_OBJECT),
					errmsg("%s \"%s\" of resource plan \"%s\" already exists", noun,
						   name, plan->object.full_name)));
}

static List *
append_copy(List *parts, const void *part, size_t size)
{
	if (list_length(parts) == MAX_PARTS)
		ereport(ERROR, (errcode(ERRCODE_PROGRAM_LIMIT_EXCEEDED),
						errmsg("a resource plan can have at most %d pools, "
							   "and as many mappings and triggers",
							   MAX_PARTS)));
	return lappend(parts, memcpy(palloc(size), part, size));
}

/* NULL for a pool at the top. */
char *
catalog_pool_parent(const char *path)
{
	const char *dot = strrchr(path, '.');

	return dot ? pnstrdup(path, dot - path) : NULL;
}

/* Is the path that of this pool, or of one within it? */
static bool
is_within(const char *path, const char *top)
{
	size_t length = strlen(top);

	return path != NULL && pg_strncasecmp(path, top, length) == 0 &&
		   (path[length] == '\0' || path[length] == '.');
}

/*
 * Checks a path for a new pool or for "claimant", and spells its parent as that is
 * spelt.  The rules compare paths byte by byte.
 */
static char *
claim_path(const CatalogPlan *plan, char *path, const CatalogPool *claimant)
{
	const CatalogPool *holder = catalog_plan_pool(plan, path, true);
	char *parent = catalog_pool_parent(path);
	const char *last = parent ? path + strlen(parent) + 1 : path;

	catalog_name_check_part(path);
	if (*last == '\0' || last[strspn(last, WORD)] != '\0')
		ereport(ERROR, (errcode(ERRCODE_INVALID_TEXT_REPRESENTATION),
						errmsg("invalid pool name \"%s\"", path),
						errhint("Use letters, digits and underscores, "
								"with a dot between a pool and one within it.")));
	if (holder != NULL && holder != claimant)
		report_duplicate(plan, "pool", path);
	return parent
			   ? psprintf("%s.%s", catalog_plan_pool(plan, parent, false)->path, last)
			   : path;
}

void
catalog_plan_add_pool(CatalogPlan *plan, CatalogPool pool)
{
	pool.path = claim_path(plan, pool.path, NULL);
	plan->pools = append_copy(plan->pools, &pool, sizeof(pool));
}

/* Steps past a word, in any case, and the space after it. */
static bool
take_word(const char **next, const char *word)
{
	size_t length = strspn(*next, WORD);

	if (length != strlen(word) || pg_strncasecmp(*next, word, length) != 0)
		return false;
	*next += length + strspn(*next + length, SPACE);
	return true;
}

/* The pool to which a trigger moves queries, or NULL if it kills them. */
char *
catalog_trigger_target(const CatalogPoolTrigger *trigger)
{
	const char *next = trigger->action + strspn(trigger->action, SPACE);
	bool kills = take_word(&next, "kill");
	size_t length = 0;

	if (!kills && take_word(&next, "move") && take_word(&next, "to"))
		length = strspn(next, WORD ".");
	if ((!kills && length == 0) || next[length + strspn(next + length, SPACE)] != '\0')
		refuse("the action of a trigger must be KILL or MOVE TO a pool, not \"%s\"",
			   catalog_excerpt(trigger->action));
	return kills ? NULL : pnstrdup(next, length);
}

static char *
moved(char *path, const char *from, const char *to)
{
	return is_within(path, from) ? psprintf("%s%s", to, path + strlen(from)) : path;
}

/* The pools within it follow, and so does all that names any of them. */
void
catalog_plan_rename_pool(CatalogPlan *plan, CatalogPool *pool, char *path)
{
	const char *old = pool->path;
	ListCell *cell;

	path = claim_path(plan, path, pool);
	if (is_within(catalog_pool_parent(path), old))
		refuse("pool \"%s\" cannot be moved into itself", old);

	plan->default_pool = moved(plan->default_pool, old, path);
	foreach(cell, plan->pools)
	{
		CatalogPool *each = lfirst(cell);

		each->path = moved(each->path, old, path);
		catalog_name_check_part(each->path);
	}
	foreach(cell, plan->mappings)
	{
		CatalogPoolMapping *mapping = lfirst(cell);

		mapping->pool = moved(mapping->pool, old, path);
	}
	foreach(cell, plan->triggers)
	{
		CatalogPoolTrigger *trigger = lfirst(cell);
		char *target = catalog_trigger_target(trigger);
		ListCell *watched;

		if (is_within(target, old))
			trigger->action = psprintf("MOVE TO %s", moved(target, old, path));
		foreach(watched, trigger->pools)
			lfirst(watched) = moved(lfirst(watched), old, path);
	}
}

static void
require_unused(bool is_unused, const char *path, const char *detail)
{
	if (!is_unused)
		ereport(ERROR, (errcode(ERRCODE_DEPENDENT_OBJECTS_STILL_EXIST),
						errmsg("pool \"%s\" is in use", path),
						errdetail_internal("%s", detail)));
}

/* With "cascade", the pools within it go too, and the mappings to any of them. */
void
catalog_plan_drop_pool(CatalogPlan *plan, CatalogPool *pool, bool cascade)
{
	const char *path = pool->path;
	ListCell *cell;

	require_unused(!is_within(plan->default_pool, path), path,
				   "It is or holds the plan's default pool.");
	foreach(cell, plan->pools)
	{
		if (!is_within(((CatalogPool *) lfirst(cell))->path, path))
			continue;
		require_unused(cascade || lfirst(cell) == pool, path, "It holds other pools.");
		plan->pools = foreach_delete_current(plan->pools, cell);
	}
	foreach(cell, plan->mappings)
	{
		if (!is_within(((CatalogPoolMapping *) lfirst(cell))->pool, path))
			continue;
		require_unused(cascade, path, "A mapping leads to it.");
		plan->mappings = foreach_delete_current(plan->mappings, cell);
	}
	foreach(cell, plan->triggers)
	{
		CatalogPoolTrigger *trigger = lfirst(cell);
		ListCell *watched;

		require_unused(!is_within(catalog_trigger_target(trigger), path), path,
					   psprintf("Trigger \"%s\" moves queries to it.", trigger->name));
		foreach(watched, trigger->pools)
		{
			if (is_within(lfirst(watched), path))
				trigger->pools = foreach_delete_current(trigger->pools, watched);
		}
	}
}

/* Users, groups and applications are not ours, so their names keep their case. */
static CatalogPoolMapping *
find_mapping(const CatalogPlan *plan, CatalogPoolMapping *wanted)
{
	char *type = wanted->entity_type = catalog_fold(wanted->entity_type);
	ListCell *cell;

	if (strcmp(type, "user") != 0 && strcmp(type, "group") != 0 &&
		strcmp(type, "application") != 0)
		refuse("a mapping is for a user, a group or an application, not \"%s\"",
			   catalog_excerpt(type));
	catalog_name_check_part(wanted->entity_name);
	foreach(cell, plan->mappings)
	{
		CatalogPoolMapping *mapping = lfirst(cell);

		if (strcmp(mapping->entity_type, type) == 0 &&
			strcmp(mapping->entity_name, wanted->entity_name) == 0)
			return mapping;
	}
	return NULL;
}

void
catalog_plan_add_mapping(CatalogPlan *plan, CatalogPoolMapping mapping, bool or_replace)
{
	CatalogPoolMapping *old = find_mapping(plan, &mapping);

	if (old == NULL)
		plan->mappings = append_copy(plan->mappings, &mapping, sizeof(mapping));
	else if (or_replace)
		*old = mapping;
	else
		report_duplicate(plan, psprintf("mapping for %s", mapping.entity_type),
						 mapping.entity_name);
}

void
catalog_plan_drop_mapping(CatalogPlan *plan, CatalogPoolMapping mapping, bool if_exists)
{
	CatalogPoolMapping *old = find_mapping(plan, &mapping);

	if (old == NULL)
		(void) find_part(plan, NIL, psprintf("mapping for %s", mapping.entity_type),
						 mapping.entity_name, if_exists);
	plan->mappings = list_delete_ptr(plan->mappings, old);
}

void
catalog_plan_add_trigger(CatalogPlan *plan, CatalogPoolTrigger trigger)
{
	catalog_name_check_part(trigger.name);
	if (catalog_plan_trigger(plan, trigger.name, true) != NULL)
		report_duplicate(plan, "trigger", trigger.name);
	plan->triggers = append_copy(plan->triggers, &trigger, sizeof(trigger));
}

static void
check_pool(CatalogPool *pool)
{
	if (!(pool->share > 0 && pool->share <= 1))
		refuse("the share of pool \"%s\" must be above 0 and at most 1, not %g",
			   pool->path, pool->share);
	if (pool->parallelism < 1)
		refuse("the parallelism of pool \"%s\" must be at least 1, not %d", pool->path,
			   pool->parallelism);
	if (pool->scheduling == NULL)
		return;
	pool->scheduling = catalog_fold(pool->scheduling);
	if (strcmp(pool->scheduling, "fair") != 0 && strcmp(pool->scheduling, "fifo") != 0)
		refuse("the scheduling of pool \"%s\" must be fair or fifo, not \"%s\"",
			   pool->path, catalog_excerpt(pool->scheduling));
}

/* Which counters there are, and in what units, is for the engine to know. */
static void
check_condition(const char *condition)
{
	const char *next = condition + strspn(condition, SPACE);
	size_t counter = strspn(next, WORD ".");

	next += counter + strspn(next + counter, SPACE);
	if (counter == 0 || *next != '>' || next[1 + strspn(next + 1, SPACE)] == '\0' ||
		strlen(condition) > CATALOG_MAX_NAME_BYTES)
		refuse(
			"the condition of a trigger must be like \"ELAPSED_TIME > 30sec\", not \"%s\"",
			catalog_excerpt(condition));
}

static void
check_trigger(const CatalogPlan *plan, CatalogPoolTrigger *trigger)
{
	List *pools = NIL;
	ListCell *cell;

	check_condition(trigger->condition);
	(void) catalog_trigger_target(trigger);
	foreach(cell, trigger->pools)
		pools = list_append_unique_ptr(
			pools, catalog_plan_pool(plan, lfirst(cell), false)->path);
	trigger->pools = pools;
}

/* Also spells each reference to a pool as the pool is spelt. */
void
catalog_plan_check_parts(CatalogPlan *plan)
{
	ListCell *cell;

	if (plan->parallelism < 0)
		refuse("the parallelism of a resource plan cannot be %d", plan->parallelism);
	if (plan->default_pool != NULL)
		plan->default_pool = catalog_plan_pool(plan, plan->default_pool, false)->path;
	foreach(cell, plan->pools)
		check_pool(lfirst(cell));
	foreach(cell, plan->mappings)
	{
		CatalogPoolMapping *mapping = lfirst(cell);

		if (mapping->pool != NULL)
			mapping->pool = catalog_plan_pool(plan, mapping->pool, false)->path;
	}
	foreach(cell, plan->triggers)
		check_trigger(plan, lfirst(cell));
}
