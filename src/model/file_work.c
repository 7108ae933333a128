/*
 * file_work.c
 *		Intents to delete or move files, recorded now and carried out after commit.
 *
 * An intent is pending until it is done, when its row goes; or until we decide to
 * leave files behind, when it is "skipped" and stays a while as a report.
 *
 * Engines write files before they register them, so registering a path that has
 * work pending is refused.  A registration that began before the intent committed
 * escapes that check; but it holds a lock on this table, for which the worker
 * waits, and afterwards its claim protects its files.
 */
#include "postgres.h"

#include "miscadmin.h"
#include "storage/lmgr.h"
#include "tcop/utility.h"
#include "utils/inval.h"

#include "base/arrays.h"
#include "base/cache.h"
#include "base/settings.h"
#include "model/access.h"
#include "model/change.h"
#include "model/file_work.h"
#include "model/listener.h"
#include "model/partition_scan.h"
#include "model/storage.h"
#include "types/location.h"
#include "types/role.h"

/* The kernel stamps files by a clock that may lag ours by one tick of this length. */
#define FILE_CLOCK_TICK_USEC 10000

#define SELECT_WORK                                                                    \
	"SELECT id, table_id, kind, location, related_location, actor, requested_at,"      \
	"  object_created_at FROM catalog_internal.file_work"

#define PENDING_MOVES                                                                  \
	" FROM catalog_internal.file_work WHERE finished_at IS NULL AND kind = 'move'"

static const char *const kind_names[] = {
	[CATALOG_WORK_DELETE_TABLE] = "delete_table",
	[CATALOG_WORK_DELETE_PARTITION] = "delete_partition",
	[CATALOG_WORK_PURGE_ICEBERG] = "purge_iceberg",
	[CATALOG_WORK_MOVE] = "move",
};

/* The intents of one change. */
typedef struct Request
{
	CatalogTable *table;
	CatalogWorkKind kind;
	TimestampTz requested_at;
	bool any_pending;

	/* Locations out of the actor's reach share one report. */
	int64 unreachable;
	char *first_unreachable;
	MemoryContext context;
} Request;

/* The contents point to a bool: is anything pending? */
static CatalogCache pending = {.relation = "file_work"};

static int64
insert_row(const Request *request, const CatalogWork *work, const char *skipped_because)
{
	const CatalogObject *table = &request->table->object;
	int64 id = catalog_next_id();

	catalog_execute(
		"INSERT INTO catalog_internal.file_work (id, table_id, catalog_id, database_id,"
		"  requested_at, object_created_at, finished_at, actor, attempts, kind, catalog_name,"
		"  database_name, table_name, full_name, location, related_location, reason)"
		" VALUES ($1, $2, $3, $4, $5, $6, CASE WHEN $15 IS NOT NULL THEN $5 END, $7, 0, $8,"
		"  $9, $10, $11, $12, $13, $14, $15)",
		catalog_arg_id(id), catalog_arg_id(table->id),
		catalog_arg_id(table->catalog_id), catalog_arg_id(table->database_id),
		catalog_arg_time(request->requested_at),
		catalog_arg_time(work->object_created_at),
		catalog_arg_oid(catalog_acting_role()),
		catalog_arg_text(kind_names[request->kind]),
		catalog_arg_text(table->name.catalog), catalog_arg_text(table->name.database),
		catalog_arg_text(table->name.object), catalog_arg_text(table->full_name),
		catalog_arg_text(work->location), catalog_arg_text(work->related_location),
		catalog_arg_text(skipped_because));
	return id;
}

static Request
begin_request(CatalogTable *table, CatalogWorkKind kind)
{
	return (Request){.table = table,
					 .kind = kind,
					 .requested_at = GetCurrentTimestamp(),
					 .context = CurrentMemoryContext};
}

/* Returns the intent's id, or 0 if the actor may not touch the location. */
static int64
add_intent(Request *request, CatalogWork work)
{
	if (work.location == NULL)
		return 0;
	if (!catalog_may_write_beneath_root(work.location, catalog_acting_role()))
	{
		if (request->unreachable++ == 0)
			request->first_unreachable =
				MemoryContextStrdup(request->context, work.location);
		return 0;
	}
	request->any_pending = true;
	return insert_row(request, &work, NULL);
}

static void
end_request(const Request *request)
{
	const char *reason = "It is not beneath a storage root that the actor may update.";
	int64 since;

	if (request->unreachable > 1)
		reason = psprintf("%s Nor are %lld more.", reason,
						  (long long) request->unreachable - 1);
	if (request->unreachable > 0)
		(void) insert_row(
			request, &(CatalogWork){.location = request->first_unreachable}, reason);
	if (!request->any_pending)
		return;

	catalog_cache_invalidate(&pending);

	/* A file written once we have returned must look newer than the intent. */
	since = GetCurrentTimestamp() - request->requested_at;
	if (since >= 0 && since < FILE_CLOCK_TICK_USEC)
		pg_usleep(FILE_CLOCK_TICK_USEC - since);
}

static bool
add_if_outside(CatalogTable *table, CatalogPartition *partition, void *request)
{
	char *home = catalog_table_own_descriptor(table)->location;
	char *location;

	if (partition->location == NULL && partition->descriptor_id == table->descriptor_id)
		return true;
	location = catalog_partition_location(table, partition);
	if (location != NULL && !catalog_location_within(location, home))
		(void) add_intent(request,
						  (CatalogWork){.location = location,
										.object_created_at = partition->created_at});
	return true;
}

/* An external table keeps its files, unless it is Iceberg's. */
void
catalog_work_purge_table(CatalogTable *table)
{
	bool is_iceberg = table->metadata_location != NULL && table->type != CATALOG_VIEW &&
					  strcmp(table->format, "iceberg") == 0;
	Request request = begin_request(table, is_iceberg ? CATALOG_WORK_PURGE_ICEBERG
													  : CATALOG_WORK_DELETE_TABLE);
	CatalogWork work = {.location = catalog_table_own_descriptor(table)->location,
						.related_location = table->metadata_location,
						.object_created_at = table->created_at};

	if (!is_iceberg && table->type != CATALOG_MANAGED_TABLE &&
		table->type != CATALOG_MATERIALIZED_VIEW)
		return;
	if (add_intent(&request, work) != 0 && table->keys != NIL)
		catalog_scan_visit(catalog_scan_begin(table, NULL, NULL), add_if_outside,
						   &request);
	end_request(&request);
}

void
catalog_work_purge_partitions(CatalogTable *table, List *partitions)
{
	Request request = begin_request(table, CATALOG_WORK_DELETE_PARTITION);
	ListCell *cell;

	if (table->type != CATALOG_MANAGED_TABLE)
		return;
	foreach(cell, partitions)
	{
		CatalogPartition *partition = lfirst(cell);

		CHECK_FOR_INTERRUPTS();
		(void) add_intent(
			&request,
			(CatalogWork){
				.location = catalog_partition_location(table, partition),
				.related_location =
					catalog_table_descriptor(table, partition->descriptor_id)->location,
				.object_created_at = partition->created_at});
	}
	end_request(&request);
}

/* A move cannot be skipped, as the table would lose its files; so it is refused. */
int64
catalog_work_move(CatalogTable *table, char *from, char *to)
{
	Request request = begin_request(table, CATALOG_WORK_MOVE);
	CatalogWork work = {.table_id = table->object.id,
						.kind = CATALOG_WORK_MOVE,
						.location = from,
						.related_location = to,
						.object_created_at = table->created_at};
	const char *ends[] = {from, to};

	for (size_t i = 0; i < lengthof(ends); i++)
	{
		if (!catalog_may_write_beneath_root(ends[i], catalog_acting_role()))
			ereport(ERROR,
					(errcode(ERRCODE_INSUFFICIENT_PRIVILEGE),
					 errmsg("\"%s\" is not beneath a storage root that you may update",
							ends[i])));
		catalog_work_require_none_at(ends[i]);
	}

	catalog_check_claims(list_make1(&work));
	if (work.objection == NULL &&
		(catalog_location_within(to, from) || catalog_location_within(from, to) ||
		 catalog_location_in_use(to)))
		work.objection = "The new location is in use.";
	if (work.objection != NULL)
		ereport(ERROR, (errcode(ERRCODE_OBJECT_NOT_IN_PREREQUISITE_STATE),
						errmsg("cannot move table \"%s\" from \"%s\" to \"%s\"",
							   table->object.full_name, from, to),
						errdetail_internal("%s", work.objection)));

	work.id = add_intent(&request, work);
	end_request(&request);
	return work.id;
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
		   catalog_query(
			   CATALOG_SEE_LATEST,
			   "SELECT FROM catalog_internal.file_work"
			   " WHERE finished_at IS NULL AND " CATALOG_LOCATION_OVERLAPS
			   " UNION ALL SELECT" PENDING_MOVES
			   "  AND (catalog_internal.location_within(related_location, $1)"
			   "   OR catalog_internal.location_within($1, related_location)) LIMIT 1",
			   catalog_arg_text(location), catalog_arg_ancestors(location)) != NIL;
}

/* Work above a location is not escaped by choosing its sibling, so it does not count.
 */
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

void
catalog_work_require_none_at(const char *location)
{
	if (is_pending_at(location))
		ereport(ERROR,
				(errcode(ERRCODE_OBJECT_NOT_IN_PREREQUISITE_STATE),
				 errmsg("files at \"%s\" are yet to be deleted or moved", location),
				 errhint("Finish that with CALL run_maintenance(), or give it up with "
						 "cancel_file_work(). The view file_work lists it.")));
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

		if (at_home || partition->location != NULL ||
			partition->descriptor_id != table->descriptor_id)
			catalog_work_require_none_at(catalog_partition_location(table, partition));
	}
}

/*
 * Waits out every registration that may not have heard of the intents that have
 * committed so far.  The first round waits for their makers to finish telling
 * other backends, and the second for those who looked before being told.
 */
void
catalog_work_await_registrations(void)
{
	LOCKTAG tag;

	SET_LOCKTAG_RELATION(tag, MyDatabaseId, catalog_private_relid("file_work"));
	WaitForLockers(tag, ShareLock, false);
	WaitForLockers(tag, ShareLock, false);
}

static CatalogWork *
read_work(CatalogRow *row)
{
	CatalogWork *work = palloc0(sizeof(CatalogWork));
	char *kind;

	work->id = catalog_next_int8(row);
	work->table_id = catalog_next_int8(row);
	kind = catalog_next_text(row);
	while (strcmp(kind_names[work->kind], kind) != 0)
	{
		if (++work->kind == lengthof(kind_names))
			elog(ERROR, "unrecognized kind of file work \"%s\"", kind);
	}
	work->location = catalog_next_text(row);
	work->related_location = catalog_next_text(row);
	work->actor = catalog_next_oid(row);
	work->requested_at = catalog_next_int8(row);
	work->object_created_at = catalog_next_int8(row);
	return work;
}

static List *
read_works(List *rows)
{
	ListCell *cell;

	foreach(cell, rows)
		lfirst(cell) = read_work(lfirst(cell));
	return rows;
}

/* The pending intents, oldest first. */
List *
catalog_work_list(void)
{
	return read_works(catalog_query(
		CATALOG_SEE_LATEST, SELECT_WORK " WHERE finished_at IS NULL ORDER BY id",
		CATALOG_NO_ARGS));
}

bool
catalog_work_is_unfinished(int64 id)
{
	return catalog_query(CATALOG_SEE_LATEST,
						 "SELECT FROM catalog_internal.file_work WHERE id = $1",
						 catalog_arg_id(id)) != NIL;
}

/* Has an earlier move yet to bring the table's files to where this work expects? */
bool
catalog_work_follows_move(const CatalogWork *work)
{
	return catalog_query(CATALOG_SEE_LATEST,
						 "SELECT" PENDING_MOVES " AND table_id = $1 AND id < $2",
						 catalog_arg_id(work->table_id),
						 catalog_arg_id(work->id)) != NIL;
}

/* Locks and returns those of these intents that are pending and not another's. */
List *
catalog_work_take(const int64 *ids, int count)
{
	Datum *values = palloc(count * sizeof(Datum));

	for (int i = 0; i < count; i++)
		values[i] = Int64GetDatum(ids[i]);
	return read_works(catalog_query(
		CATALOG_SEE_LATEST,
		SELECT_WORK
		" WHERE id = ANY ($1) AND finished_at IS NULL ORDER BY id FOR UPDATE SKIP LOCKED",
		catalog_arg_pointer(INT8ARRAYOID,
							catalog_make_array(values, NULL, count, INT8OID))));
}

/* Without a reason, the work is done in full. */
void
catalog_work_finish(const CatalogWork *work, const char *left_because)
{
	if (left_because == NULL)
		catalog_query(CATALOG_SEE_LATEST,
					  "DELETE FROM catalog_internal.file_work WHERE id = $1",
					  catalog_arg_id(work->id));
	else
		catalog_query(CATALOG_SEE_LATEST,
					  "UPDATE catalog_internal.file_work SET attempts = attempts + 1,"
					  "  finished_at = clock_timestamp(), reason = $2 WHERE id = $1",
					  catalog_arg_id(work->id), catalog_arg_text(left_because));
	catalog_cache_invalidate(&pending);
}

/* It stays pending, to be tried again. */
void
catalog_work_postpone(const CatalogWork *work, const char *error)
{
	catalog_query(
		CATALOG_SEE_LATEST,
		"UPDATE catalog_internal.file_work SET attempts = attempts + 1, reason = $2"
		" WHERE id = $1",
		catalog_arg_id(work->id), catalog_arg_text(error));
}

/* Its actor may, and an administrator.  Returns false if it had been skipped. */
bool
catalog_cancel_file_work(int64 id)
{
	Oid role = catalog_acting_role();
	CatalogRow *row;
	char *actor;

	PreventCommandIfReadOnly("cancel_file_work");
	catalog_forbid_write_in_listener();
	row = catalog_first_row(
		catalog_query_as(role, CATALOG_SEE_CURRENT,
						 "SELECT requested_by FROM catalog.file_work WHERE id = $1",
						 catalog_arg_int8(id)));
	if (row == NULL)
		ereport(ERROR, (errcode(ERRCODE_UNDEFINED_OBJECT),
						errmsg("file work %lld does not exist", (long long) id)));

	actor = catalog_next_text(row);
	if (actor == NULL || !catalog_role_includes(role, catalog_role_find(actor)))
		catalog_require_administrator("cancelling another's file work");

	row = catalog_first_row(catalog_execute(
		"UPDATE catalog_internal.file_work SET finished_at = clock_timestamp(), reason = $2"
		" WHERE id = $1 AND finished_at IS NULL RETURNING 1",
		catalog_arg_int8(id),
		catalog_arg_text(psprintf("%s cancelled it.", catalog_actor()))));
	catalog_cache_invalidate(&pending);
	return row != NULL;
}

/* A step of maintenance.  Reports are kept as long as events are. */
bool
catalog_work_forget_old(void)
{
	catalog_query_bulk(
		CATALOG_SEE_CURRENT,
		"WITH old AS (DELETE FROM catalog_internal.file_work WHERE finished_at < $1)"
		" UPDATE catalog_internal.file_work SET actor = 0::oid"
		" WHERE actor::oid <> 0 AND catalog_internal.role_name(actor) IS NULL"
		"  AND (finished_at < $1) IS NOT TRUE",
		catalog_arg_time(catalog_retention_start(catalog_event_retention)));
	return false;
}
