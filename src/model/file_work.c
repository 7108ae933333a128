/*
 * file_work.c
 *		The stored intents to delete or move files.
 *
 * An intent is pending until it is done, when its row goes; or until we decide to
 * leave files behind, when it is "skipped" and stays a while as a report.
 */
#include "postgres.h"

#include "access/xact.h"
#include "utils/memutils.h"

#include "base/settings.h"
#include "model/access.h"
#include "model/change.h"
#include "model/file_work.h"
#include "types/role.h"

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

static void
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

/*
 * Stores an intent of the acting role, and returns its id.  Given a reason to skip
 * it, the row is only a report.
 */
int64
catalog_work_insert(const CatalogObject *object, const CatalogWork *work,
					const char *skipped_because)
{
	int64 id = catalog_next_id();

	catalog_execute(
		"INSERT INTO catalog_internal.file_work (id, table_id, catalog_id, database_id,"
		"  requested_at, object_created_at, finished_at, actor, attempts, kind, catalog_name,"
		"  database_name, table_name, full_name, location, related_location, reason)"
		" VALUES ($1, $2, $3, $4, $5, $6, CASE WHEN $15 IS NOT NULL THEN $5 END, $7, 0, $8,"
		"  $9, $10, $11, $12, $13, $14, $15)",
		catalog_arg_id(id), catalog_arg_id(object->id),
		catalog_arg_id(object->catalog_id), catalog_arg_id(object->database_id),
		catalog_arg_time(work->requested_at), catalog_arg_time(work->object_created_at),
		catalog_arg_oid(catalog_acting_role()),
		catalog_arg_text(kind_names[work->kind]),
		catalog_arg_text(object->name.catalog), catalog_arg_text(object->name.database),
		catalog_arg_text(object->name.object), catalog_arg_text(object->full_name),
		catalog_arg_text(work->location), catalog_arg_text(work->related_location),
		catalog_arg_text(skipped_because));
	if (skipped_because == NULL)
		remember(id);
	return id;
}

static CatalogArg
ids_of(List *works)
{
	Datum *ids = palloc(list_length(works) * sizeof(Datum));
	ListCell *cell;

	foreach(cell, works)
		ids[foreach_current_index(cell)] =
			Int64GetDatum(((CatalogWork *) lfirst(cell))->id);
	return catalog_arg_int8s(ids, list_length(works));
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

	catalog_prepare_to_run("finish_file_work");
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

	catalog_prepare_to_run("cancel_file_work");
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
