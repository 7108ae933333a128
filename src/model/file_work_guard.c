/*
 * file_work_guard.c
 *		Keeping new objects away from paths that have work pending.
 *
 * Engines write files before they register them, so registering a path that has
 * work pending is refused.  A registration that began before the intent committed
 * escapes that check; but it holds a lock on this table, for which the worker
 * waits, and afterwards its claim protects its files.
 */
#include "postgres.h"

#include "miscadmin.h"
#include "storage/lmgr.h"
#include "storage/lock.h"
#include "utils/inval.h"

#include "base/cache.h"
#include "model/file_work.h"

/* Time enough for a request of the gateway's, but not for a person or a job. */
#define BRIEF_WAIT_MS 100

/* The contents point to a bool: is anything pending? */
static CatalogCache pending = {.relation = "file_work"};

/* To be called whenever an intent begins or ceases to be pending. */
void
catalog_work_changed(void)
{
	catalog_cache_invalidate(&pending);
}

/* For one about to register a location.  Nearly always false, and then cheap. */
static bool
any_is_pending(void)
{
	LockRelationOid(catalog_private_relid("file_work"), RowExclusiveLock);
	AcceptInvalidationMessages();

	catalog_cache_refresh(&pending);
	if (pending.contents == NULL)
	{
		bool *any = MemoryContextAlloc(pending.context, sizeof(bool));

		*any = catalog_query(CATALOG_SEE_LATEST,
							 "SELECT FROM catalog_internal.file_work"
							 " WHERE finished_at IS NULL LIMIT 1",
							 CATALOG_NO_ARGS) != NIL;
		pending.contents = any;
	}
	return *(bool *) pending.contents;
}

/* Is work pending at, above or beneath the location?  A move counts at both ends. */
static bool
is_pending_at(const char *location)
{
	return location != NULL && any_is_pending() &&
		   catalog_query(CATALOG_SEE_LATEST,
						 "SELECT FROM catalog_internal.file_work"
						 " WHERE finished_at IS NULL AND " CATALOG_LOCATION_OVERLAPS
						 " UNION ALL SELECT" CATALOG_PENDING_MOVES
						 "  AND " CATALOG_MOVE_TARGET_OVERLAPS " LIMIT 1",
						 catalog_arg_text(location),
						 catalog_arg_ancestors(location)) != NIL;
}

/* Work above a location is not escaped by choosing a sibling, so does not count. */
bool
catalog_work_is_pending_beneath(const char *location)
{
	return any_is_pending() &&
		   catalog_query(CATALOG_SEE_LATEST,
						 "SELECT FROM catalog_internal.file_work"
						 " WHERE finished_at IS NULL AND " CATALOG_LOCATION_WITHIN
						 " LIMIT 1",
						 catalog_arg_text(location)) != NIL;
}

pg_noreturn static void
report_pending(const char *location)
{
	ereport(ERROR,
			(errcode(ERRCODE_OBJECT_NOT_IN_PREREQUISITE_STATE),
			 errmsg("files at \"%s\" are yet to be deleted or moved", location),
			 errhint("Finish that with CALL run_maintenance(), or give it up with "
					 "cancel_file_work(). The view file_work lists it.")));
}

void
catalog_work_require_none_at(const char *location)
{
	if (is_pending_at(location))
		report_pending(location);
}

/* For a database or catalog, which has no claim to what lies beneath its location. */
void
catalog_work_require_none_over(const char *location)
{
	if (location != NULL && any_is_pending() &&
		catalog_query(
			CATALOG_SEE_LATEST,
			"SELECT FROM catalog_internal.file_work"
			" WHERE finished_at IS NULL AND " CATALOG_LOCATION_HOLDS
			" UNION ALL SELECT" CATALOG_PENDING_MOVES
			"  AND catalog_internal.location_within($1, related_location) LIMIT 1",
			catalog_arg_text(location), catalog_arg_ancestors(location)) != NIL)
		report_pending(location);
}

void
catalog_work_require_none_for(CatalogTable *table, List *partitions)
{
	bool at_home;
	ListCell *cell;

	if (!any_is_pending())
		return;
	at_home = is_pending_at(catalog_table_own_descriptor(table)->location);
	foreach(cell, partitions)
	{
		CatalogPartition *partition = lfirst(cell);

		if (at_home || catalog_partition_lies_elsewhere(table, partition))
			catalog_work_require_none_at(catalog_partition_location(table, partition));
	}
}

/* Like WaitForLockers(), but returns false if they outlast the deadline. */
static bool
lockers_end_by(LOCKTAG tag, TimestampTz deadline)
{
	VirtualTransactionId *locker = GetLockConflicts(&tag, ShareLock, NULL);

	for (; VirtualTransactionIdIsValid(*locker); locker++)
	{
		while (!VirtualXactLock(*locker, false))
		{
			if (GetCurrentTimestamp() >= deadline)
				return false;
			CHECK_FOR_INTERRUPTS();
			pg_usleep(1000);
		}
	}
	return true;
}

/*
 * Waits out every registration that may not have heard of the intents that have
 * committed so far.  The first round waits for their makers to finish telling
 * other backends, and the second for those who looked before being told.
 * Returns false if it was to wait only briefly, and gave up.
 */
bool
catalog_work_await_registrations(bool briefly)
{
	TimestampTz deadline =
		TimestampTzPlusMilliseconds(GetCurrentTimestamp(), BRIEF_WAIT_MS);
	LOCKTAG tag;

	SET_LOCKTAG_RELATION(tag, MyDatabaseId, catalog_private_relid("file_work"));
	for (int round = 0; round < 2; round++)
	{
		if (!briefly)
			WaitForLockers(tag, ShareLock, false);
		else if (!lockers_end_by(tag, deadline))
			return false;
	}
	return true;
}
