/*
 * maintenance.c
 *		Removing what has expired.
 *
 * None of this changes anything that a user could still reach, so it records no
 * events.  It works in steps, between which the caller may commit, and it leaves
 * a locked table for next time rather than wait for it.
 */
#include "postgres.h"

#include "utils/memutils.h"

#include "base/settings.h"
#include "model/access.h"
#include "model/event.h"
#include "model/file_work.h"
#include "model/job.h"
#include "model/kept_reply.h"
#include "model/listener.h"
#include "model/lock_queue.h"
#include "model/maintenance.h"
#include "model/metrics.h"
#include "model/storage.h"
#include "model/token.h"
#include "model/upkeep.h"
#include "model/view.h"

/* Each step returns whether there may be more to do. */
typedef bool (*MaintenanceStep)(void);

/* An imported table stays for the sake of its claim; see claims.c. */
static bool
remove_expired_table(void)
{
	CatalogRow *row = catalog_query_row(
		CATALOG_SEE_CURRENT,
		"SELECT t.id, t.owner FROM catalog_internal.dropped_tables d"
		" JOIN catalog_internal.tables t ON t.id = d.table_id"
		" WHERE d.expires_at <= statement_timestamp() AND NOT t.is_imported"
		" LIMIT 1 FOR UPDATE OF t, d SKIP LOCKED",
		CATALOG_NO_ARGS);
	int64 id;

	if (row == NULL)
		return false;
	id = catalog_next_int8(row);
	catalog_query(
		CATALOG_SEE_LATEST,
		"WITH p AS (DELETE FROM catalog_internal.partitions WHERE table_id = $1),"
		" dp AS (DELETE FROM catalog_internal.dropped_partitions WHERE table_id = $1),"
		" d AS (DELETE FROM catalog_internal.descriptors WHERE table_id = $1),"
		" c AS (DELETE FROM catalog_internal.column_lists WHERE table_id = $1),"
		" h AS (DELETE FROM catalog_internal.history WHERE table_id = $1),"
		" s AS (DELETE FROM catalog_internal.column_statistics WHERE table_id = $1),"
		" k AS (DELETE FROM catalog_internal.constraints WHERE $1 IN (table_id, referenced_id)),"
		" i AS (DELETE FROM catalog_internal.definitions WHERE table_id = $1),"
		" v AS (DELETE FROM catalog_internal.view_sources WHERE view_id = $1),"
		" m AS (DELETE FROM catalog_internal.stale_marks WHERE view_id = $1),"
		" ct AS (DELETE FROM catalog_internal.cached_tables WHERE table_id = $1),"
		" l AS (DELETE FROM catalog_internal.listings WHERE table_id = $1),"
		" w AS (DELETE FROM catalog_internal.write_ids WHERE table_id = $1),"
		" ws AS (DELETE FROM catalog_internal.write_sets WHERE table_id = $1),"
		" mc AS (DELETE FROM catalog_internal.metadata_copies WHERE table_id = $1),"
		" e AS (DELETE FROM catalog_internal.expired_partitions WHERE table_id = $1),"
		" ml AS (DELETE FROM catalog_internal.maintenance_log WHERE table_id = $1),"
		" j AS (DELETE FROM catalog_internal.jobs WHERE table_id = $1),"
		" dt AS (DELETE FROM catalog_internal.dropped_tables WHERE table_id = $1)"
		" DELETE FROM catalog_internal.tables WHERE id = $1",
		catalog_arg_id(id));
	catalog_object_forget(id, catalog_next_oid(row));
	return true;
}

static bool
remove_expired_partitions(void)
{
	return catalog_execute("DELETE FROM catalog_internal.dropped_partitions"
						   " WHERE (table_id, id) IN (SELECT table_id, id"
						   "  FROM catalog_internal.dropped_partitions"
						   "  WHERE expires_at <= statement_timestamp()"
						   "  LIMIT 100 FOR UPDATE SKIP LOCKED) RETURNING 1",
						   CATALOG_NO_ARGS) != NIL;
}

/*
 * A version expires once it has been superseded for the whole period.  Until
 * then a client may still hold it, and lose a race or replay a commit from it.
 * Only a table's oldest versions go, even if the clock has jumped.
 */
static bool
trim_history(void)
{
	catalog_query_bulk(
		CATALOG_SEE_CURRENT,
		"DELETE FROM catalog_internal.history h USING ("
		"  SELECT t.id, coalesce((SELECT version - 1 FROM catalog_internal.history"
		"    WHERE table_id = t.id AND committed_at > $1 ORDER BY version LIMIT 1),"
		"   t.version) AS oldest_kept"
		"  FROM catalog_internal.tables t WHERE t.version > 1 OFFSET 0) t"
		" WHERE h.table_id = t.id AND h.version < t.oldest_kept",
		catalog_arg_time(catalog_retention_start(catalog_history_retention)));
	return false;
}

/* This also publishes events, for readers that cannot. */
static bool
trim_events(void)
{
	(void) catalog_trim_events(catalog_retention_start(catalog_event_retention));
	return false;
}

#define DISOWN                                                                         \
	" SET owner = 0::oid WHERE owner::oid <> 0 AND catalog_internal.role_name(owner) IS NULL"

/*
 * Removes the retired grants that no event or dropped table still needs, and every
 * trace of roles that are gone, long before their OIDs could come round again.
 */
static bool
remove_dead_grants(void)
{
	catalog_query_bulk(
		CATALOG_SEE_CURRENT,
		"WITH n AS (UPDATE catalog_internal.namespaces" DISOWN "),"
		" t AS (UPDATE catalog_internal.tables" DISOWN "),"
		" d AS (UPDATE catalog_internal.definitions" DISOWN "),"
		" s AS (UPDATE catalog_internal.storages" DISOWN "),"
		" x AS (UPDATE catalog_internal.txns" DISOWN "),"
		" k AS (UPDATE catalog_internal.locks" DISOWN "),"
		" l AS (UPDATE catalog_internal.listeners" DISOWN ")"
		" DELETE FROM catalog_internal.grants"
		" WHERE catalog_internal.role_name(grantee) IS NULL OR (retired_at < $1"
		"  AND object_id NOT IN (SELECT DISTINCT unnest(ARRAY[catalog_id, database_id])"
		"   FROM catalog_internal.tables WHERE name_key IS NULL))",
		catalog_arg_time(catalog_retention_start(catalog_event_retention)));

	/* One statement cannot change a row twice. */
	catalog_query_bulk(
		CATALOG_SEE_CURRENT,
		"WITH l AS (UPDATE catalog_internal.listeners SET handler_owner = 0::oid"
		"  WHERE handler_owner::oid <> 0 AND catalog_internal.role_name(handler_owner) IS NULL)"
		" UPDATE catalog_internal.grants SET grantor = 0::oid"
		" WHERE grantor::oid <> 0 AND catalog_internal.role_name(grantor) IS NULL",
		CATALOG_NO_ARGS);
	catalog_privileges_changed();
	catalog_listeners_changed();
	catalog_storages_changed();
	return false;
}

static const MaintenanceStep steps[] = {remove_expired_table,
										remove_expired_partitions,
										trim_history,
										catalog_locks_expire,
										catalog_txns_expire,
										catalog_txns_trim,
										catalog_fold_stale_marks,
										trim_events,
										remove_dead_grants,
										catalog_jobs_trim,
										catalog_upkeep_trim_log,
										catalog_tokens_forget_dead,
										catalog_replies_forget_old,
										catalog_metrics_trim,
										catalog_work_forget_old};

/* Calls "checkpoint" after each step.  The memory context must outlast that. */
void
catalog_run_maintenance(void (*checkpoint)(void))
{
	MemoryContext outer = CurrentMemoryContext;
	MemoryContext scratch =
		AllocSetContextCreate(outer, "catalog maintenance", ALLOCSET_DEFAULT_SIZES);

	for (size_t i = 0; i < lengthof(steps); i++)
	{
		bool more = true;

		while (more)
		{
			MemoryContextSwitchTo(scratch);
			more = steps[i]();
			MemoryContextSwitchTo(outer);
			MemoryContextReset(scratch);
			checkpoint();
		}
	}
	MemoryContextDelete(scratch);
}
