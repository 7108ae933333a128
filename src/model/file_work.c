/*
 * file_work.c
 *		Intents to delete or move files, recorded now and carried out after commit.
 *
 * An intent is pending until it is done, when its row goes; or until we decide to
 * leave files behind, when it is "skipped" and stays a while as a report.
 */
#include "postgres.h"

#include <time.h>

#include "access/xact.h"
#include "miscadmin.h"
#include "tcop/utility.h"
#include "utils/memutils.h"

#include "base/arrays.h"
#include "base/settings.h"
#include "model/access.h"
#include "model/change.h"
#include "model/engine.h"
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

/* IS TRUE keeps a generic plan on the primary key. */
#define WORK_BY_IDS                                                                    \
	SELECT_WORK " WHERE id = ANY ($1) AND (finished_at IS NULL) IS TRUE ORDER BY id"
#define LOCK_WORK WORK_BY_IDS " FOR UPDATE"

static const char *const kind_names[] = {
	[CATALOG_WORK_DELETE_TABLE] = "delete_table",
	[CATALOG_WORK_DELETE_PARTITION] = "delete_partition",
	[CATALOG_WORK_PURGE_ICEBERG] = "purge_iceberg",
	[CATALOG_WORK_DELETE_METADATA] = "delete_metadata",
	[CATALOG_WORK_DELETE_DATABASE] = "delete_database",
	[CATALOG_WORK_EMPTY] = "empty",
	[CATALOG_WORK_MOVE] = "move",
	[CATALOG_WORK_MOVE_PARTITION] = "move_partition",
};

/* The intents of one change. */
typedef struct Request
{
	const CatalogObject *object;
	CatalogWorkKind kind;
	TimestampTz requested_at;
	bool any_pending;
	bool is_imported;

	/* Locations out of the actor's reach share one report. */
	int64 unreachable;
	char *first_unreachable;
	MemoryContext context;
} Request;

typedef struct Recorded
{
	int64 id;
	SubTransactionId subtransaction;
} Recorded;

/* This transaction's intents, oldest first, in TopTransactionContext. */
static List *recorded = NIL;

static void
at_transaction_end(XactEvent event, void *arg)
{
	if (event == XACT_EVENT_COMMIT || event == XACT_EVENT_ABORT ||
		event == XACT_EVENT_PREPARE)
		recorded = NIL;
}

/* Subtransactions are numbered as they begin, so the later ones are its children. */
static void
at_subtransaction_end(SubXactEvent event, SubTransactionId subtransaction,
					  SubTransactionId parent, void *arg)
{
	while (event == SUBXACT_EVENT_ABORT_SUB && recorded != NIL &&
		   ((Recorded *) llast(recorded))->subtransaction >= subtransaction)
		recorded = list_delete_last(recorded);
}

static int64
remember(int64 id)
{
	static bool registered = false;
	MemoryContext previous = MemoryContextSwitchTo(TopTransactionContext);
	Recorded *intent = palloc(sizeof(Recorded));

	if (!registered)
	{
		RegisterXactCallback(at_transaction_end, NULL);
		RegisterSubXactCallback(at_subtransaction_end, NULL);
		registered = true;
	}
	*intent = (Recorded){id, GetCurrentSubTransactionId()};
	recorded = lappend(recorded, intent);
	MemoryContextSwitchTo(previous);
	return id;
}

/* Pointers to the ids of this transaction's intents, valid until it ends. */
List *
catalog_work_recorded(void)
{
	List *ids = NIL;
	ListCell *cell;

	foreach(cell, recorded)
		ids = lappend(ids, &((Recorded *) lfirst(cell))->id);
	return ids;
}

static int64
insert_row(const Request *request, const CatalogWork *work, const char *skipped_because)
{
	const CatalogObject *object = request->object;
	int64 id = catalog_next_id();

	catalog_execute(
		"INSERT INTO catalog_internal.file_work (id, table_id, catalog_id, database_id,"
		"  requested_at, object_created_at, finished_at, actor, attempts, kind, catalog_name,"
		"  database_name, table_name, full_name, location, related_location, reason)"
		" VALUES ($1, $2, $3, $4, $5, $6, CASE WHEN $15 IS NOT NULL THEN $5 END, $7, 0, $8,"
		"  $9, $10, $11, $12, $13, $14, $15)",
		catalog_arg_id(id), catalog_arg_id(object->id),
		catalog_arg_id(object->catalog_id), catalog_arg_id(object->database_id),
		catalog_arg_time(request->requested_at),
		catalog_arg_time(work->object_created_at),
		catalog_arg_oid(catalog_acting_role()),
		catalog_arg_text(kind_names[request->kind]),
		catalog_arg_text(object->name.catalog), catalog_arg_text(object->name.database),
		catalog_arg_text(object->name.object), catalog_arg_text(object->full_name),
		catalog_arg_text(work->location), catalog_arg_text(work->related_location),
		catalog_arg_text(skipped_because));
	return id;
}

static Request
begin_request(const CatalogObject *object, CatalogWorkKind kind)
{
	return (Request){.object = object,
					 .is_imported = catalog_table_is_imported(object->id),
					 .kind = kind,
					 .requested_at = GetCurrentTimestamp(),
					 .context = CurrentMemoryContext};
}

/*
 * An object store's times are whole seconds, so what a client wrote just before it
 * asked would be spared as possibly newer than the request.  One statement waits
 * at most once, however many tables it purges.
 */
static void
await_next_second(Request *request)
{
	TimestampTz asked = GetCurrentStatementStartTimestamp();
	TimestampTz next = asked - asked % USECS_PER_SEC + USECS_PER_SEC;

	/* The limit is for a clock that has been set back. */
	for (int step = 0; step < 200 && request->requested_at <= next; step++)
	{
		pg_usleep(USECS_PER_SEC / 100);
		request->requested_at = GetCurrentTimestamp();
	}
}

static bool
deletes_recent_files(CatalogWorkKind kind)
{
	return kind == CATALOG_WORK_DELETE_TABLE || kind == CATALOG_WORK_DELETE_PARTITION ||
		   kind == CATALOG_WORK_PURGE_ICEBERG || kind == CATALOG_WORK_EMPTY;
}

/* Returns the intent's id, or 0 if the actor may not touch the location. */
static int64
add_intent(Request *request, CatalogWork work)
{
	if (work.location == NULL)
		return 0;
	if (request->is_imported ||
		!catalog_may_write_beneath_root(work.location, catalog_acting_role()))
	{
		if (request->unreachable++ == 0)
			request->first_unreachable =
				MemoryContextStrdup(request->context, work.location);
		return 0;
	}
	if (deletes_recent_files(request->kind) &&
		!catalog_location_within(work.location, "/"))
		await_next_second(request);
	request->any_pending = true;
	return remember(insert_row(request, &work, NULL));
}

/* The earliest time that the kernel could give a file now. */
static TimestampTz
file_clock(void)
{
#ifdef CLOCK_REALTIME_COARSE
	struct timespec now;

	if (clock_gettime(CLOCK_REALTIME_COARSE, &now) == 0)
		return time_t_to_timestamptz(now.tv_sec) + now.tv_nsec / 1000;
#endif
	return GetCurrentTimestamp() - FILE_CLOCK_TICK_USEC;
}

/* A file written once we have returned must look newer than the intent. */
static void
await_file_clock(TimestampTz requested_at)
{
	/* The limit is for a clock that has been set back. */
	for (int step = 0; step < 40 && file_clock() < requested_at; step++)
		pg_usleep(FILE_CLOCK_TICK_USEC / 20);
}

static void
end_request(const Request *request)
{
	const char *reason = "It is not beneath a storage root that the actor may update.";

	if (request->is_imported)
		reason = CATALOG_IMPORT_OBJECTION;
	else if (request->unreachable > 1)
		reason = psprintf("%s Nor are %lld more.", reason,
						  (long long) request->unreachable - 1);
	if (request->unreachable > 0)
		(void) insert_row(
			request, &(CatalogWork){.location = request->first_unreachable}, reason);
	if (!request->any_pending)
		return;

	catalog_work_changed();
	if (!catalog_work_is_move(&(CatalogWork){.kind = request->kind}))
		await_file_clock(request->requested_at);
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
	Request request =
		begin_request(&table->object, is_iceberg ? CATALOG_WORK_PURGE_ICEBERG
												 : CATALOG_WORK_DELETE_TABLE);
	CatalogWork work = {.location = catalog_table_own_descriptor(table)->location,
						.related_location = table->metadata_location,
						.object_created_at = table->created_at};

	if (!is_iceberg && !catalog_table_owns_files(table))
		return;
	if (add_intent(&request, work) != 0 && table->keys != NIL)
		catalog_scan_visit(catalog_scan_begin(table, NULL, NULL), add_if_outside,
						   &request);
	end_request(&request);
}

void
catalog_work_purge_partitions(CatalogTable *table, List *partitions)
{
	Request request = begin_request(&table->object, CATALOG_WORK_DELETE_PARTITION);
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

/* For a commit that takes files out of the log, of a table that asks for this. */
void
catalog_work_expire_metadata(CatalogTable *table, char *home, List *files)
{
	Request request = begin_request(&table->object, CATALOG_WORK_DELETE_METADATA);
	ListCell *cell;

	foreach(cell, files)
		(void) add_intent(&request,
						  (CatalogWork){.location = lfirst(cell),
										.related_location = home,
										.object_created_at = table->created_at});
	end_request(&request);
}

/* For a database that has been dropped, after the tables in it. */
void
catalog_work_purge_database(const CatalogNamespace *database)
{
	Request request = begin_request(&database->object, CATALOG_WORK_DELETE_DATABASE);

	(void) add_intent(&request, (CatalogWork){.location = database->options.location,
											  .object_created_at = DT_NOBEGIN});
	end_request(&request);
}

/* For work that must be refused, since it cannot be skipped. */
static void
require_usable(const char *location)
{
	if (!catalog_may_write_beneath_root(location, catalog_acting_role()))
		ereport(ERROR,
				(errcode(ERRCODE_INSUFFICIENT_PRIVILEGE),
				 errmsg("\"%s\" is not beneath a storage root that you may update",
						location)));
	catalog_work_require_none_at(location);
}

/*
 * For these partitions of a managed table or, given NIL, for one that has no keys.
 * Files that stayed would still be read as its rows, so any doubt is an error.
 */
void
catalog_work_empty(CatalogTable *table, List *partitions)
{
	Request request = begin_request(&table->object, CATALOG_WORK_EMPTY);
	List *works = NIL;
	ListCell *cell;

	for (int i = 0; i < Max(list_length(partitions), 1); i++)
	{
		CatalogPartition *partition = partitions ? list_nth(partitions, i) : NULL;
		CatalogWork *work = palloc(sizeof(CatalogWork));

		CHECK_FOR_INTERRUPTS();
		*work = (CatalogWork){
			.kind = request.kind,
			.table_id = table->object.id,
			.location = partition ? catalog_partition_location(table, partition)
								  : catalog_table_own_descriptor(table)->location,
			.related_location =
				partition ? catalog_partition_name(table, partition) : NULL,
			.object_created_at = partition ? partition->created_at : table->created_at};
		if (work->location == NULL)
			continue;
		require_usable(work->location);
		works = lappend(works, work);
	}

	catalog_check_claims(works);
	foreach(cell, works)
	{
		CatalogWork *work = lfirst(cell);

		if (request.is_imported)
			work->objection = CATALOG_IMPORT_OBJECTION;
		if (work->objection != NULL)
			ereport(ERROR, (errcode(ERRCODE_OBJECT_NOT_IN_PREREQUISITE_STATE),
							errmsg("cannot delete the files of table \"%s\" at \"%s\"",
								   table->object.full_name, work->location),
							errdetail_internal("%s", work->objection)));
	}

	foreach(cell, works)
		(void) add_intent(&request, *(CatalogWork *) lfirst(cell));
	end_request(&request);
}

/* A move cannot be skipped, as the table would lose its files; so it is refused. */
static int64
request_move(CatalogTable *table, CatalogWork work, const char *mover)
{
	Request request = begin_request(&table->object, work.kind);
	const char *from = work.location;
	const char *to = work.related_location;

	require_usable(from);
	require_usable(to);

	work.table_id = table->object.id;
	work.requested_at = request.requested_at;
	if (request.is_imported)
		work.objection = CATALOG_IMPORT_OBJECTION;
	else if (catalog_location_within(to, from) || catalog_location_within(from, to) ||
			 catalog_table_claims_target(&work, mover))
		work.objection = "The new location is in use.";
	else
		catalog_check_claims(list_make1(&work));
	if (work.objection != NULL)
		ereport(ERROR,
				(errcode(ERRCODE_OBJECT_NOT_IN_PREREQUISITE_STATE),
				 errmsg("cannot move files of table \"%s\" from \"%s\" to \"%s\"",
						table->object.full_name, from, to),
				 errdetail_internal("%s", work.objection)));

	work.id = add_intent(&request, work);
	end_request(&request);
	return work.id;
}

/* For a table that is about to be given the new location. */
int64
catalog_work_move(CatalogTable *table, char *from, char *to)
{
	return request_move(table,
						(CatalogWork){.kind = CATALOG_WORK_MOVE,
									  .location = from,
									  .related_location = to,
									  .object_created_at = table->created_at},
						NULL);
}

/* For a partition that has just got its new location, or come from another table. */
void
catalog_work_move_partition(CatalogTable *table, CatalogPartition *partition,
							char *from)
{
	(void) request_move(
		table,
		(CatalogWork){.kind = CATALOG_WORK_MOVE_PARTITION,
					  .location = from,
					  .related_location = catalog_partition_location(table, partition),
					  .object_created_at = partition->created_at},
		catalog_partition_name(table, partition));
}

static CatalogArg
ids_of(List *works)
{
	Datum *ids = palloc(list_length(works) * sizeof(Datum));
	ListCell *cell;

	foreach(cell, works)
		ids[foreach_current_index(cell)] =
			Int64GetDatum(((CatalogWork *) lfirst(cell))->id);
	return catalog_arg_pointer(
		INT8ARRAYOID, catalog_make_array(ids, NULL, list_length(works), INT8OID));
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

/* Returns NULL if the view file_work does not show it to the caller. */
static CatalogRow *
find_visible(int64 id)
{
	return catalog_first_row(
		catalog_query_as(catalog_acting_role(), CATALOG_SEE_CURRENT,
						 "SELECT requested_by FROM catalog.file_work WHERE id = $1",
						 catalog_arg_int8(id)));
}

/*
 * Those of these ids that are pending.  The caller must be the actor of each, or an
 * administrator; what it may not see is passed over, like what is finished.
 */
List *
catalog_work_find(ArrayType *ids)
{
	Oid role = catalog_acting_role();
	List *works;
	ListCell *cell;

	PreventCommandIfReadOnly("finish_file_work");
	catalog_forbid_write_in_listener();
	works = read_works(catalog_query(CATALOG_SEE_LATEST, WORK_BY_IDS,
									 catalog_arg_pointer(INT8ARRAYOID, ids)));
	foreach(cell, works)
	{
		CatalogWork *work = lfirst(cell);

		if (catalog_role_includes(role, work->actor) || catalog_is_administrator(role))
			continue;
		if (find_visible(work->id) != NULL)
			catalog_require_administrator("finishing another's file work");
		works = foreach_delete_current(works, cell);
	}
	return works;
}

/* A move or an emptying that is pending, or that has left files behind, is an error. */
void
catalog_work_require_done(const CatalogWork *work)
{
	CatalogRow *row = catalog_query_row(
		CATALOG_SEE_LATEST,
		"SELECT finished_at IS NULL, reason FROM catalog_internal.file_work WHERE id = $1",
		catalog_arg_id(work->id));
	bool is_pending;
	char *reason;

	if (row == NULL)
		return;
	is_pending = catalog_next_bool(row);
	reason = catalog_next_text(row);
	ereport(ERROR,
			(errcode(ERRCODE_IO_ERROR),
			 catalog_work_is_move(work)
				 ? errmsg("the location is now \"%s\", but files remain at \"%s\"",
						  work->related_location, work->location)
				 : errmsg("files remain at \"%s\"", work->location),
			 reason ? errdetail_internal("%s", reason) : 0,
			 is_pending ? errhint("run_maintenance() will finish the %s.",
								  catalog_work_is_move(work) ? "move" : "delete")
						: 0));
}

bool
catalog_work_any_move(void)
{
	return catalog_query(CATALOG_SEE_LATEST, "SELECT" CATALOG_PENDING_MOVES " LIMIT 1",
						 CATALOG_NO_ARGS) != NIL;
}

/*
 * Has an earlier move yet to bring files to where this work expects them, or to take
 * away those of a partition that now belongs to another table?
 */
bool
catalog_work_follows_move(const CatalogWork *work)
{
	return catalog_query(
			   CATALOG_SEE_LATEST,
			   "SELECT" CATALOG_PENDING_MOVES " AND id < $3"
			   " AND CASE WHEN table_id = $2 THEN " CATALOG_MOVE_TARGET_OVERLAPS
			   "  ELSE catalog_internal.location_within(location, $1)"
			   "   OR catalog_internal.location_within($1, location) END LIMIT 1",
			   catalog_arg_text(work->location), catalog_arg_id(work->table_id),
			   catalog_arg_id(work->id)) != NIL;
}

/* Locks and returns those that are still pending; unless we wait, not another's. */
List *
catalog_work_take(List *works, bool wait)
{
	if (wait)
		return read_works(catalog_query(CATALOG_SEE_LATEST, LOCK_WORK, ids_of(works)));
	return read_works(
		catalog_query(CATALOG_SEE_LATEST, LOCK_WORK " SKIP LOCKED", ids_of(works)));
}

/* These are done in full. */
void
catalog_work_finish(List *works)
{
	if (works == NIL)
		return;
	catalog_query(CATALOG_SEE_LATEST,
				  "DELETE FROM catalog_internal.file_work WHERE id = ANY ($1)",
				  ids_of(works));
	catalog_work_changed();
}

/* Files are left for good. */
void
catalog_work_skip(const CatalogWork *work, const char *reason)
{
	catalog_query(CATALOG_SEE_LATEST,
				  "UPDATE catalog_internal.file_work SET attempts = attempts + 1,"
				  "  finished_at = clock_timestamp(), reason = $2 WHERE id = $1",
				  catalog_arg_id(work->id), catalog_arg_text(reason));
	catalog_work_changed();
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
	row = find_visible(id);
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
	catalog_work_changed();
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
