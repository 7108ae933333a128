/*
 * lock.c
 *		Row locks on objects.
 *
 * Writers of a table's partitions hold its row FOR KEY SHARE, as the creators of
 * tables do their database's.  Unlike heavyweight locks, row locks take no
 * shared memory, so one transaction can touch any number of tables.
 *
 * Whoever excludes those writers locks the row FOR UPDATE and then updates it.
 * The lock alone would go unnoticed by a later writer with an older snapshot;
 * the update alone would not conflict with FOR KEY SHARE.
 *
 * A new sharer joins a row lock without queueing, so a steady stream of them
 * would starve FOR UPDATE.  Both therefore pass a turnstile: a heavyweight lock,
 * whose queue is fair, held only until the row lock is won.
 */
#include "postgres.h"

#include "access/table.h"
#include "access/tableam.h"
#include "access/xact.h"
#include "miscadmin.h"
#include "storage/lock.h"
#include "utils/snapmgr.h"

#include "base/query.h"
#include "model/gate.h"
#include "model/lock.h"

/*
 * One who holds a row must not queue at its turnstile behind one who waits for
 * that row, so we note which rows this transaction has locked.  Noting too many,
 * through a shared slot or a subtransaction's abort, costs only some fairness.
 */
static bool held[4096];
static bool any_held = false;

static void
forget_held(XactEvent event, void *arg)
{
	if (any_held)
		memset(held, 0, sizeof(held));
	any_held = false;
}

/* Returns whether the object was noted already. */
static bool
note_held(int64 id)
{
	static bool registered = false;
	bool *slot = &held[(uint64) id % lengthof(held)];
	bool was_held = *slot;

	if (!registered)
		RegisterXactCallback(forget_held, NULL);
	registered = any_held = *slot = true;
	return was_held;
}

/*
 * Locks a row version that was read in this statement.  Returns false if it has
 * been updated or deleted since.  Under READ COMMITTED its successor, if it has
 * one, is then locked, so that the caller keeps its turn while it reads again.
 */
bool
catalog_lock_row(const char *relation, ItemPointer row, CatalogLock lock)
{
	static const LockTupleMode modes[] = {
		[CATALOG_LOCK_SHARE] = LockTupleKeyShare,
		[CATALOG_LOCK_ROW] = LockTupleNoKeyExclusive,
		[CATALOG_LOCK_EXCLUSIVE] = LockTupleExclusive,
	};
	Relation heap = table_open(catalog_private_relid(relation), RowShareLock);
	TupleTableSlot *slot = table_slot_create(heap, NULL);
	ItemPointerData tid = *row;
	uint8 flags = TUPLE_LOCK_FLAG_LOCK_UPDATE_IN_PROGRESS;
	TM_FailureData failure;
	TM_Result result;

	if (!IsolationUsesXactSnapshot())
		flags |= TUPLE_LOCK_FLAG_FIND_LAST_VERSION;
	result = table_tuple_lock(heap, &tid, GetActiveSnapshot(), slot,
							  GetCurrentCommandId(true), modes[lock], LockWaitBlock,
							  flags, &failure);
	ExecDropSingleTupleTableSlot(slot);
	table_close(heap, NoLock);

	if (result != TM_Ok && result != TM_Updated && result != TM_Deleted)
		elog(ERROR, "unexpected result %d of locking a row of \"%s\"", result,
			 relation);
	return result == TM_Ok && !failure.traversed;
}

/* The same, by way of the object's turnstile. */
bool
catalog_lock_object(const char *relation, ItemPointer row, int64 id, CatalogLock lock)
{
	LOCKMODE mode = lock == CATALOG_LOCK_SHARE ? ShareLock : ExclusiveLock;
	bool current;

	if (note_held(id) || lock == CATALOG_LOCK_ROW)
		return catalog_lock_row(relation, row, lock);

	catalog_gate_enter(CATALOG_GATE_TURNSTILE, id, mode);
	current = catalog_lock_row(relation, row, lock);
	catalog_gate_leave(CATALOG_GATE_TURNSTILE, id, mode);
	return current;
}

/* For a transaction whose snapshot is too old for what it wants to do. */
void
catalog_report_conflict(const char *noun, const char *name, const char *detail)
{
	ereport(
		ERROR,
		(errcode(ERRCODE_T_R_SERIALIZATION_FAILURE),
		 errmsg("could not serialize access due to a concurrent change to %s \"%s\"",
				noun, name),
		 detail ? errdetail_internal("%s", detail) : 0));
}
