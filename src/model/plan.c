/*
 * plan.c
 *		Storing resource plans, and switching from one to another.
 *
 * A plan is small and is always used whole, so it is one row among the other
 * definitions that we keep for engines.  It lies in no catalog.  To edit one is to
 * lock it, change it in memory, and save it; the event carries all of it.
 */
#include "postgres.h"

#include "common/shortest_dec.h"

#include "base/error.h"
#include "base/json.h"
#include "base/text.h"
#include "model/access.h"
#include "model/change.h"
#include "model/lock.h"
#include "model/plan.h"

/* Those of the one pool that a new plan has, as in Hive. */
#define FIRST_POOL "default"
#define FIRST_PARALLELISM 4

#define SELECT_PLAN                                                                    \
	"SELECT ctid, id, catalog_id, database_id, owner, catalog_name, database_name,"    \
	"  object_name, full_name, body FROM catalog_internal.definitions"                 \
	" WHERE object_type = 'resource_plan'"

/* Plans have no parent, so this finds them all by the index on parents. */
#define EVERY_PLAN SELECT_PLAN " AND coalesce(database_id, catalog_id) IS NULL"

static const char *const status_names[] = {"disabled", "enabled", "active"};

static List *
objects_in(Jsonb *body, const char *key)
{
	List *objects = catalog_json_members(&catalog_json_get_jsonb(body, key)->root);
	ListCell *cell;

	foreach(cell, objects)
		lfirst(cell) = JsonbValueToJsonb(&((CatalogJsonMember *) lfirst(cell))->value);
	return objects;
}

static int
int_in(Jsonb *object, const char *key)
{
	char *digits = catalog_json_get_text(object, key);

	return digits ? pg_strtoint32(digits) : 0;
}

static void
read_body(CatalogPlan *plan, Jsonb *body)
{
	ListCell *cell;

	plan->parallelism = int_in(body, "parallelism");
	plan->default_pool = catalog_json_get_text(body, "default_pool");
	plan->comment = catalog_json_get_text(body, "comment");
	foreach(cell, plan->pools = objects_in(body, "pools"))
	{
		CatalogPool *pool = palloc(sizeof(CatalogPool));

		pool->path = catalog_json_get_text(lfirst(cell), "pool_name");
		pool->share = strtod(catalog_json_get_text(lfirst(cell), "share"), NULL);
		pool->parallelism = int_in(lfirst(cell), "parallelism");
		pool->scheduling = catalog_json_get_text(lfirst(cell), "scheduling");
		lfirst(cell) = pool;
	}
	foreach(cell, plan->mappings = objects_in(body, "mappings"))
	{
		CatalogPoolMapping *mapping = palloc(sizeof(CatalogPoolMapping));

		mapping->entity_name = catalog_json_get_text(lfirst(cell), "entity_name");
		mapping->entity_type = catalog_json_get_text(lfirst(cell), "entity_type");
		mapping->pool = catalog_json_get_text(lfirst(cell), "pool_name");
		mapping->ordering = int_in(lfirst(cell), "ordering");
		lfirst(cell) = mapping;
	}
	foreach(cell, plan->triggers = objects_in(body, "triggers"))
	{
		CatalogPoolTrigger *trigger = palloc(sizeof(CatalogPoolTrigger));

		trigger->name = catalog_json_get_text(lfirst(cell), "trigger_name");
		trigger->condition = catalog_json_get_text(lfirst(cell), "condition");
		trigger->action = catalog_json_get_text(lfirst(cell), "action");
		trigger->pools = catalog_json_get_strings(lfirst(cell), "pools");
		trigger->unmanaged = catalog_json_get(lfirst(cell), "unmanaged")->val.boolean;
		lfirst(cell) = trigger;
	}
}

static void
put_pool(CatalogJson *json, const CatalogPool *pool)
{
	char *digits = palloc(DOUBLE_SHORTEST_DECIMAL_LEN);
	JsonbValue share = {.type = jbvNumeric};

	/* A cast to numeric would keep only fifteen digits. */
	(void) double_to_shortest_decimal_buf(pool->share, digits);
	share.val.numeric = DatumGetNumeric(DirectFunctionCall3(
		numeric_in, CStringGetDatum(digits), InvalidOid, Int32GetDatum(-1)));

	catalog_json_put_text(json, "pool_name", pool->path);
	catalog_json_put(json, "share", &share);
	catalog_json_put_int(json, "parallelism", pool->parallelism);
	catalog_json_put_text(json, "scheduling", pool->scheduling);
}

static void
put_mapping(CatalogJson *json, const CatalogPoolMapping *mapping)
{
	catalog_json_put_text(json, "entity_name", mapping->entity_name);
	catalog_json_put_text(json, "entity_type", mapping->entity_type);
	catalog_json_put_text(json, "pool_name", mapping->pool);
	catalog_json_put_int(json, "ordering", mapping->ordering);
}

static void
put_trigger(CatalogJson *json, const CatalogPoolTrigger *trigger)
{
	catalog_json_put_text(json, "trigger_name", trigger->name);
	catalog_json_put_text(json, "condition", trigger->condition);
	catalog_json_put_text(json, "action", trigger->action);
	catalog_json_put_strings(json, "pools", trigger->pools);
	catalog_json_put_bool(json, "unmanaged", trigger->unmanaged);
}

#define PUT_EACH(json, key, list, put)                                                 \
	do                                                                                 \
	{                                                                                  \
		catalog_json_begin_array(json, key);                                           \
		for (int i_ = 0; i_ < list_length(list); i_++)                                 \
		{                                                                              \
			catalog_json_begin_object(json, NULL);                                     \
			put(json, list_nth(list, i_));                                             \
			catalog_json_end_object(json);                                             \
		}                                                                              \
		catalog_json_end_array(json);                                                  \
	} while (0)

/* This form is stored, and the views read it. */
static Jsonb *
body_of(const CatalogPlan *plan)
{
	CatalogJson *json = catalog_json_start();

	catalog_json_put_text(json, "name", plan->object.name.object);
	catalog_json_put_text(json, "status", status_names[plan->status]);
	catalog_json_put_int(json, "parallelism", plan->parallelism);
	catalog_json_put_text(json, "default_pool", plan->default_pool);
	catalog_json_put_text(json, "comment", plan->comment);
	PUT_EACH(json, "pools", plan->pools, put_pool);
	PUT_EACH(json, "mappings", plan->mappings, put_mapping);
	PUT_EACH(json, "triggers", plan->triggers, put_trigger);
	return catalog_json_finish(json);
}

static CatalogPlan *
read_plan(CatalogRow *row)
{
	CatalogPlan *plan = palloc0(sizeof(CatalogPlan));
	char *status;

	catalog_object_read(&plan->object, row);
	plan->object.kind = CATALOG_KIND_RESOURCE_PLAN;
	plan->stored = catalog_next_varlena(row);
	status = catalog_json_get_text(plan->stored, "status");
	while (plan->status < CATALOG_PLAN_ACTIVE &&
		   strcmp(status_names[plan->status], status) != 0)
		plan->status++;
	read_body(plan, plan->stored);
	return plan;
}

CatalogObject *
catalog_plan_fetch(CatalogKind kind, const char *name_key, int64 id, CatalogSight sight)
{
	CatalogRow *row =
		catalog_query_row(sight, SELECT_PLAN " AND (name_key = $1 OR id = $2)",
						  catalog_arg_text(name_key), catalog_arg_id(id));

	return row ? &read_plan(row)->object : NULL;
}

CatalogPlan *
catalog_plan_get(char *name)
{
	return (CatalogPlan *) catalog_get(CATALOG_KIND_RESOURCE_PLAN, (CatalogName){name},
									   false);
}

static bool
is_readable(const CatalogPlan *plan)
{
	return (catalog_privileges(catalog_acting_role(), &plan->object) &
			CATALOG_SELECT) != 0;
}

static CatalogPlan *
find_active(CatalogSight sight)
{
	CatalogRow *row = catalog_query_row(
		sight, SELECT_PLAN " AND body ->> 'status' = 'active'", CATALOG_NO_ARGS);

	return row ? read_plan(row) : NULL;
}

/* NULL if there is none.  To hide one would make an engine enforce nothing. */
CatalogPlan *
catalog_active_plan(void)
{
	CatalogPlan *plan = find_active(CATALOG_SEE_STATEMENT);

	if (plan != NULL && !is_readable(plan))
		ereport(ERROR, (errcode(ERRCODE_INSUFFICIENT_PRIVILEGE),
						errmsg("permission denied for the active resource plan"),
						errdetail("This needs the privilege \"select\".")));
	return plan;
}

List *
catalog_readable_plans(void)
{
	List *plans = NIL;
	ListCell *cell;

	foreach(cell, catalog_query(CATALOG_SEE_STATEMENT, EVERY_PLAN " ORDER BY name_key",
								CATALOG_NO_ARGS))
	{
		CatalogPlan *plan = read_plan(lfirst(cell));

		if (is_readable(plan))
			plans = lappend(plans, plan);
	}
	return plans;
}

/* A plan that is yet to be created: a copy of another, or one with a single pool. */
CatalogPlan *
catalog_plan_new(char *name, char *copy_from, int parallelism)
{
	CatalogPlan *plan = palloc0(sizeof(CatalogPlan));

	catalog_require_administrator("create_resource_plan");
	catalog_prepare_to_write(CATALOG_CREATE_RESOURCE_PLAN);
	catalog_name_check_part(name);
	catalog_object_init(&plan->object, CATALOG_KIND_RESOURCE_PLAN, NULL, name);
	if (copy_from != NULL)
		read_body(plan, catalog_plan_get(copy_from)->stored);
	else
	{
		plan->default_pool = FIRST_POOL;
		catalog_plan_add_pool(
			plan, (CatalogPool){FIRST_POOL, 1,
								parallelism ? parallelism : FIRST_PARALLELISM});
	}
	if (parallelism != 0)
		plan->parallelism = parallelism;
	return plan;
}

bool
catalog_plan_create(CatalogPlan *plan, bool if_not_exists)
{
	CatalogObject *object = &plan->object;
	CatalogChange *change;

	catalog_plan_check_parts(plan);
	change = catalog_change_begin(CATALOG_CREATE_RESOURCE_PLAN, object, body_of(plan));
	if (catalog_execute(
			"INSERT INTO catalog_internal.definitions (id, created_at, owner, object_type,"
			"  object_name, full_name, name_key, body, shown_body)"
			" VALUES ($1, now(), $2, 'resource_plan', $3, $4, $5, $6, $6)"
			" ON CONFLICT (name_key, object_type) DO NOTHING RETURNING 1",
			catalog_arg_id(object->id), catalog_arg_oid(object->owner),
			catalog_arg_text(object->name.object), catalog_arg_text(object->full_name),
			catalog_arg_text(catalog_fold(object->full_name)),
			catalog_arg_jsonb(change->payload)) == NIL)
	{
		if (!if_not_exists)
			catalog_report_duplicate(object);
		return false;
	}
	catalog_change_end(change);
	return true;
}

static CatalogPlan *
open_inactive(char *name, CatalogAction action, bool missing_ok)
{
	CatalogPlan *plan = (CatalogPlan *) catalog_open(
		CATALOG_KIND_RESOURCE_PLAN, (CatalogName){name}, action, missing_ok);

	if (plan != NULL && plan->status == CATALOG_PLAN_ACTIVE)
		ereport(ERROR,
				(errcode(ERRCODE_OBJECT_NOT_IN_PREREQUISITE_STATE),
				 errmsg("resource plan \"%s\" is active", plan->object.full_name),
				 errhint("Make a copy of it, change that, and activate the copy.")));
	return plan;
}

CatalogPlan *
catalog_plan_edit(char *name)
{
	return open_inactive(name, CATALOG_ALTER_RESOURCE_PLAN, false);
}

static void
write_row(const CatalogObject *object)
{
	catalog_execute(
		"UPDATE catalog_internal.definitions SET body = $2, shown_body = $2,"
		"  object_name = $3, full_name = $4, name_key = $5 WHERE id = $1",
		catalog_arg_id(object->id),
		catalog_arg_jsonb(body_of((const CatalogPlan *) object)),
		catalog_arg_text(object->name.object), catalog_arg_text(object->full_name),
		catalog_arg_text(catalog_fold(object->full_name)));
}

static void
store(const CatalogPlan *plan, CatalogAction action)
{
	CatalogChange *change = catalog_change_begin(action, &plan->object, body_of(plan));

	write_row(&plan->object);
	catalog_change_end(change);
}

/* Ends an edit.  Returns whether it changed anything. */
bool
catalog_plan_save(CatalogPlan *plan)
{
	catalog_plan_check_parts(plan);
	if (catalog_json_equal(body_of(plan), plan->stored))
		return false;
	plan->status = CATALOG_PLAN_DISABLED;
	store(plan, CATALOG_ALTER_RESOURCE_PLAN);
	return true;
}

void
catalog_plan_rename(char *name, char *new_name)
{
	CatalogPlan *plan = open_inactive(name, CATALOG_RENAME_RESOURCE_PLAN, false);
	CatalogPlan renamed = *plan;
	CatalogChange *change;

	catalog_name_check_part(new_name);
	catalog_object_place(&renamed.object, NULL, new_name);
	if (strcmp(renamed.object.full_name, plan->object.full_name) == 0)
		return;
	change = catalog_change_begin_rename(CATALOG_RENAME_RESOURCE_PLAN, &plan->object,
										 &renamed.object);
	catalog_claim_name(&renamed.object, write_row);
	catalog_change_end(change);
}

bool
catalog_plan_drop(char *name, bool if_exists)
{
	CatalogPlan *plan = open_inactive(name, CATALOG_DROP_RESOURCE_PLAN, if_exists);
	CatalogChange *change;

	if (plan == NULL)
		return false;
	change =
		catalog_change_begin(CATALOG_DROP_RESOURCE_PLAN, &plan->object, plan->stored);
	catalog_execute("DELETE FROM catalog_internal.definitions WHERE id = $1",
					catalog_arg_id(plan->object.id));
	catalog_object_forget(plan->object.id, plan->object.owner);
	catalog_change_end(change);
	return true;
}

static void
require_valid(const CatalogPlan *plan)
{
	StringInfoData errors;
	ListCell *cell;

	initStringInfo(&errors);
	foreach(cell, catalog_plan_problems(plan))
	{
		CatalogPlanProblem *problem = lfirst(cell);

		if (problem->is_error)
			appendStringInfo(&errors, "%s%s", errors.len > 0 ? "\n" : "",
							 problem->message);
	}
	if (errors.len > 0)
		ereport(ERROR,
				(errcode(ERRCODE_INVALID_PARAMETER_VALUE),
				 errmsg("resource plan \"%s\" is not valid", plan->object.full_name),
				 errdetail_internal("%s", errors.data)));
}

/*
 * Switches take turns by locking every plan, in the order of their ids.  Two that
 * each activate a plan which the other cannot see yet meet at the unique index.
 */
static void
activate(CatalogPlan *plan)
{
	CatalogPlan *old = find_active(CATALOG_SEE_CURRENT);
	MemoryContext context = CurrentMemoryContext;
	CatalogChange *change;

	if (old != NULL)
	{
		old->object.privileges = plan->object.privileges;
		old->status = CATALOG_PLAN_ENABLED;
		store(old, CATALOG_DEACTIVATE_RESOURCE_PLAN);
	}
	change = catalog_change_begin(CATALOG_ACTIVATE_RESOURCE_PLAN, &plan->object,
								  body_of(plan));
	PG_TRY();
	{
		write_row(&plan->object);
	}
	PG_CATCH();
	{
		(void) catalog_catch_error(context, ERRCODE_UNIQUE_VIOLATION);
		catalog_report_conflict("resource plan", plan->object.full_name,
								"Another plan was activated meanwhile.");
	}
	PG_END_TRY();
	catalog_change_end(change);
}

/* Returns the plan, or NULL if it had that status already. */
CatalogPlan *
catalog_plan_set_status(char *name, CatalogPlanStatus status)
{
	CatalogAction action = CATALOG_ALTER_RESOURCE_PLAN;
	CatalogPlan *plan;
	ListCell *cell;

	if (status == CATALOG_PLAN_ACTIVE)
	{
		catalog_require_administrator("activate_resource_plan");
		action = CATALOG_ACTIVATE_RESOURCE_PLAN;
		foreach(cell, catalog_query(CATALOG_SEE_CURRENT, EVERY_PLAN " ORDER BY id",
									CATALOG_NO_ARGS))
			(void) catalog_open_id(CATALOG_KIND_RESOURCE_PLAN,
								   read_plan(lfirst(cell))->object.id, action);
	}
	plan = (CatalogPlan *) catalog_open(CATALOG_KIND_RESOURCE_PLAN, (CatalogName){name},
										action, false);
	if (plan->status == status)
		return NULL;
	if (plan->status == CATALOG_PLAN_ACTIVE)
		action = CATALOG_DEACTIVATE_RESOURCE_PLAN;
	if (status != CATALOG_PLAN_DISABLED)
		require_valid(plan);

	plan->status = status;
	if (status == CATALOG_PLAN_ACTIVE)
		activate(plan);
	else
		store(plan, action);
	return plan;
}
