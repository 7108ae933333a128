/*
 * maintain.c
 *		One round of all maintenance.
 *
 * A table's partitions are discovered and expired as its owner, so a property can
 * reach no storage that the owner cannot.  Each task stands or falls by itself.
 */
#include "postgres.h"

#include "utils/guc.h"
#include "utils/memutils.h"

#include "base/error.h"
#include "lake/maintain.h"
#include "lake/recover.h"
#include "lake/worker.h"
#include "model/access.h"
#include "model/maintenance.h"
#include "model/upkeep.h"
#include "types/role.h"

/* A table that somebody keeps locked is left for the next round. */
#define LOCK_TIMEOUT "5s"

typedef struct Task
{
	const char *name;
	void (*run)(CatalogTable *table, CatalogUpkeep *result);
} Task;

typedef struct Attempt
{
	const Task *task;
	CatalogUpkeep result;
} Attempt;

static void
expire(CatalogTable *table, CatalogUpkeep *result)
{
	result->dropped = catalog_expire_partitions(table->object.id);
}

static void
discover(CatalogTable *table, CatalogUpkeep *result)
{
	CatalogRecovery recovery;

	if (!catalog_table_discovers(table))
		return;
	recovery =
		catalog_recover_partitions(table->object.name, CATALOG_RECOVER_DISCOVER, false);
	result->added = list_length(recovery.added);
	result->dropped = list_length(recovery.dropped);
	result->skipped = list_length(recovery.skipped);
}

static const Task tasks[] = {{"expire_partitions", expire},
							 {"discover_partitions", discover}};

static void
run_as_owner(void *arg)
{
	Attempt *attempt = arg;
	CatalogTable *table = (CatalogTable *) catalog_find_id(
		CATALOG_KIND_TABLE, attempt->result.table_id, CATALOG_SEE_CURRENT);
	CatalogCaller caller;

	if (table == NULL || table->is_dropped)
		return;
	if (catalog_role_name(table->object.owner) == NULL)
		ereport(ERROR, (errcode(ERRCODE_INSUFFICIENT_PRIVILEGE),
						errmsg("table \"%s\" has no owner", table->object.full_name)));

	caller = catalog_become(table->object.owner, CATALOG_SAFE_SEARCH_PATH);
	(void) set_config_option("lock_timeout", LOCK_TIMEOUT, PGC_USERSET, PGC_S_SESSION,
							 GUC_ACTION_SAVE, true, 0, false);
	attempt->task->run(table, &attempt->result);
	catalog_restore_caller(caller);
}

/* Returns whether any partition was dropped. */
static bool
keep_up_tables(void (*checkpoint)(void))
{
	MemoryContext outer = CurrentMemoryContext;
	MemoryContext scratch =
		AllocSetContextCreate(outer, "catalog upkeep", ALLOCSET_DEFAULT_SIZES);
	bool dropped = false;
	ListCell *cell;

	foreach(cell, catalog_tables_to_keep_up())
	{
		int64 id = catalog_next_int8(lfirst(cell));

		for (const Task *task = tasks; task < tasks + lengthof(tasks); task++)
		{
			Attempt attempt = {task, {id, task->name, GetCurrentTimestamp()}};

			MemoryContextSwitchTo(scratch);
			attempt.result.error = catalog_try(run_as_owner, &attempt);
			catalog_upkeep_log(&attempt.result);
			dropped |= attempt.result.dropped > 0;
			MemoryContextSwitchTo(outer);
			MemoryContextReset(scratch);
			checkpoint();
		}
	}
	MemoryContextDelete(scratch);
	return dropped;
}

/* File work comes first, since discovery cannot add what is yet to be deleted. */
void
catalog_maintain(void (*checkpoint)(void))
{
	catalog_require_administrator("run_maintenance");
	catalog_do_file_work(checkpoint);
	if (keep_up_tables(checkpoint))
		catalog_do_file_work(checkpoint);
	catalog_run_maintenance(checkpoint);
}
