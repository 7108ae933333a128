/*
 * plan.h
 *		Resource plans: how engines are to share a cluster among their users.
 */
#ifndef CATALOG_PLAN_H
#define CATALOG_PLAN_H

#include "model/object.h"

/* Enabled means that it has been validated, and not edited since. */
typedef enum CatalogPlanStatus
{
	CATALOG_PLAN_DISABLED,
	CATALOG_PLAN_ENABLED,
	CATALOG_PLAN_ACTIVE
} CatalogPlanStatus;

/* The first member of a pool, a mapping and a trigger is its name. */
typedef struct CatalogPool
{
	char *path; /* "etl.nightly" lies in "etl" */
	double share;
	int parallelism;
	char *scheduling; /* NULL leaves it to the engine */
} CatalogPool;

typedef struct CatalogPoolMapping
{
	char *entity_name;
	char *entity_type;
	char *pool; /* NULL for none: its queries are unmanaged */
	int ordering;
} CatalogPoolMapping;

typedef struct CatalogPoolTrigger
{
	char *name;
	char *condition;
	char *action;
	List *pools;	/* of paths */
	bool unmanaged; /* does it also watch queries that are in no pool? */
} CatalogPoolTrigger;

typedef struct CatalogPlan
{
	CatalogObject object; /* it has no parent, so of its name only "object" is set */
	CatalogPlanStatus status;
	int parallelism; /* what its pools' must add up to; 0 for anything */
	char *default_pool;
	char *comment;
	List *pools;
	List *mappings;
	List *triggers;

	Jsonb *stored; /* private to plan.c */
} CatalogPlan;

typedef struct CatalogPlanProblem
{
	bool is_error;
	char *message;
} CatalogPlanProblem;

/* plan.c.  Here a name is one part, and unquoted. */
extern CatalogObject *catalog_plan_fetch(CatalogKind kind, const char *name_key,
										 int64 id, CatalogSight sight);
extern CatalogPlan *catalog_plan_get(char *name);
extern CatalogPlan *catalog_active_plan(void);
extern List *catalog_readable_plans(void);

extern CatalogPlan *catalog_plan_new(char *name, char *copy_from, int parallelism);
extern bool catalog_plan_create(CatalogPlan *plan, bool if_not_exists);
extern CatalogPlan *catalog_plan_edit(char *name);
extern bool catalog_plan_save(CatalogPlan *plan);
extern void catalog_plan_rename(char *name, char *new_name);
extern bool catalog_plan_drop(char *name, bool if_exists);
extern CatalogPlan *catalog_plan_set_status(char *name, CatalogPlanStatus status);

/* plan_parts.c.  These change a plan in memory, for the caller to save. */
extern CatalogPool *catalog_plan_pool(const CatalogPlan *plan, const char *path,
									  bool missing_ok);
extern CatalogPoolTrigger *catalog_plan_trigger(const CatalogPlan *plan,
												const char *name, bool missing_ok);
extern void catalog_plan_check_parts(CatalogPlan *plan);
extern void catalog_plan_add_pool(CatalogPlan *plan, CatalogPool pool);
extern void catalog_plan_rename_pool(CatalogPlan *plan, CatalogPool *pool, char *path);
extern void catalog_plan_drop_pool(CatalogPlan *plan, CatalogPool *pool, bool cascade);
extern void catalog_plan_add_mapping(CatalogPlan *plan, CatalogPoolMapping mapping,
									 bool or_replace);
extern void catalog_plan_drop_mapping(CatalogPlan *plan, CatalogPoolMapping mapping,
									  bool if_exists);
extern void catalog_plan_add_trigger(CatalogPlan *plan, CatalogPoolTrigger trigger);
extern char *catalog_trigger_target(const CatalogPoolTrigger *trigger);
extern char *catalog_pool_parent(const char *path);

/* plan_rules.c */
extern List *catalog_plan_problems(const CatalogPlan *plan);
extern char *catalog_plan_resolve(const CatalogPlan *plan, char *user, List *groups,
								  char *application);

#endif /* CATALOG_PLAN_H */
