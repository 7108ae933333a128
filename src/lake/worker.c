/*
 * worker.c
 *		Taking pending file work in batches, and recording how each intent fared.
 *
 * This is the one thing that a rollback cannot undo.  So it acts only on intents
 * that have committed, with the rights that their actors have now, and when in
 * doubt it leaves the files.  Each step can be repeated, so an intent that was cut
 * short by a crash is simply done again.
 */
#include "postgres.h"

#include "access/xact.h"
#include "utils/memutils.h"

#include "base/arrays.h"
#include "base/error.h"
#include "base/progress.h"
#include "lake/directory.h"
#include "lake/worker.h"
#include "lake/worker_task.h"
#include "model/access.h"
#include "model/file_work.h"

/* Intents of one table are taken together, so that they share a check of claims. */
#define WORK_PER_BATCH 1000

typedef struct Attempt
{
	const CatalogWork *work;
	const char *left_because;
} Attempt;

static const CatalogWorkTask tasks[] = {
	[CATALOG_WORK_DELETE_TABLE] = catalog_work_delete_directory,
	[CATALOG_WORK_DELETE_PARTITION] = catalog_work_delete_directory,
	[CATALOG_WORK_PURGE_ICEBERG] = catalog_work_purge_iceberg,
	[CATALOG_WORK_DELETE_METADATA] = catalog_work_delete_metadata,
	[CATALOG_WORK_DELETE_DATABASE] = catalog_work_delete_database,
	[CATALOG_WORK_EMPTY] = catalog_work_delete_directory,
	[CATALOG_WORK_MOVE] = catalog_work_move_directory,
	[CATALOG_WORK_MOVE_PARTITION] = catalog_work_move_directory,
};

static void
run_task(void *arg)
{
	Attempt *attempt = arg;

	attempt->left_because = tasks[attempt->work->kind](attempt->work);
}

/* Returns whether the work is done in full; if not, notes why. */
static bool
do_work(const CatalogWork *work, bool any_move)
{
	Attempt attempt = {.work = work, .left_because = work->objection};
	const char *delay = NULL;
	ErrorData *error;

	/* A move is never given up: its table's files would be stranded. */
	if (any_move && catalog_work_follows_move(work))
		delay = "It waits for an earlier move.";
	else if (work->objection != NULL)
		delay = catalog_work_is_move(work) ? work->objection : NULL;
	else if ((error = catalog_try(run_task, &attempt)) != NULL)
	{
		delay = error->message;
		ereport(WARNING,
				(errcode(error->sqlerrcode),
				 errmsg("file work at \"%s\" is postponed: %s", work->location, delay),
				 error->detail_log ? errdetail_log("%s", error->detail_log) : 0));
	}

	if (delay != NULL)
		catalog_work_postpone(work, delay);
	else if (attempt.left_because != NULL)
		catalog_work_skip(work, attempt.left_because);
	return delay == NULL && attempt.left_because == NULL;
}

/* Rows are written last, since other workers wait for whoever has written one. */
static void
do_batch(List *works)
{
	MemoryContext scratch = AllocSetContextCreate(
		CurrentMemoryContext, "catalog file work", ALLOCSET_DEFAULT_SIZES);
	bool any_move = works != NIL && catalog_work_any_move();
	List *done = NIL;
	ListCell *cell;

	catalog_check_claims(works);
	foreach(cell, works)
	{
		MemoryContext previous = MemoryContextSwitchTo(scratch);
		bool is_done = do_work(lfirst(cell), any_move);

		MemoryContextSwitchTo(previous);
		MemoryContextReset(scratch);
		if (is_done)
			done = lappend(done, lfirst(cell));
	}
	catalog_work_finish(done);
}

/* A move ends its batch, since what follows waits to see it finished. */
static List *
batch_from(List *works, int start)
{
	const CatalogWork *first = list_nth(works, start);
	List *batch = NIL;
	ListCell *cell;

	for_each_from(cell, works, start)
	{
		CatalogWork *work = lfirst(cell);

		if (work->table_id != first->table_id)
			break;
		batch = lappend(batch, work);
		if (catalog_work_is_move(work) || list_length(batch) == WORK_PER_BATCH)
			break;
	}
	return batch;
}

/* What a commit leaves behind is not worth keeping its client waiting. */
static bool
is_only_old_metadata(List *works)
{
	ListCell *cell;

	foreach(cell, works)
	{
		if (((CatalogWork *) lfirst(cell))->kind != CATALOG_WORK_DELETE_METADATA)
			return false;
	}
	return true;
}

/* One failure does not stop the rest.  "wait" is for work that another has taken. */
static void
do_all(List *works, bool wait, void (*checkpoint)(void))
{
	MemoryContext outer = CurrentMemoryContext;
	MemoryContext scratch;
	CatalogProgress progress = catalog_progress_start("doing", "file work", "paths");

	if (works == NIL)
		return;

	/* We would see this transaction's intents and drops, which may yet be undone. */
	if (TransactionIdIsValid(GetTopTransactionIdIfAny()))
	{
		ereport(
			NOTICE,
			(errmsg("file work is left for later, since this transaction has written"),
			 errhint("Call run_maintenance() outside a transaction block.")));
		return;
	}

	if (!catalog_work_await_registrations(wait && is_only_old_metadata(works)))
		return;
	scratch = AllocSetContextCreate(outer, "catalog batch", ALLOCSET_DEFAULT_SIZES);
	for (int next = 0; next < list_length(works);)
	{
		List *batch = batch_from(works, next);

		MemoryContextSwitchTo(scratch);
		do_batch(catalog_work_take(batch, wait));
		MemoryContextSwitchTo(outer);
		MemoryContextReset(scratch);
		checkpoint();
		catalog_progress_advance(&progress, list_length(batch));
		next += list_length(batch);
	}
	MemoryContextDelete(scratch);
}

/* Does all the work that is pending now. */
void
catalog_do_file_work(void (*checkpoint)(void))
{
	catalog_require_administrator("run_maintenance");
	do_all(catalog_work_list(), false, checkpoint);
}

/*
 * Does what catalog_work_find() gave.  A purge that fails harms nobody and stays
 * pending, but the caller must know if a live table has not the files that it should.
 */
void
catalog_finish_file_work(List *works, void (*checkpoint)(void))
{
	ListCell *cell;

	do_all(works, true, checkpoint);
	foreach(cell, works)
	{
		CatalogWork *work = lfirst(cell);

		if (catalog_work_is_move(work) || work->kind == CATALOG_WORK_EMPTY)
			catalog_work_require_done(work);
	}
}

/*
 * Gives the table its new location.  Given a way to commit that, it then moves the
 * files; otherwise that is left to maintenance.
 */
void
catalog_move_table(CatalogName name, char *location, void (*commit)(void))
{
	CatalogTable *table = catalog_table_open(name, CATALOG_MOVE_TABLE, false);
	Datum id = Int64GetDatum(catalog_table_move(table, location));

	if (commit == NULL)
	{
		ereport(
			NOTICE,
			(errmsg("the files of table \"%s\" have yet to move",
					table->object.full_name),
			 errhint("Call run_maintenance() once this transaction has committed.")));
		return;
	}
	commit();
	catalog_finish_file_work(
		catalog_work_find(catalog_make_array(&id, NULL, 1, INT8OID)), commit);
}
