/*
 * worker.c
 *		Carrying out file work.
 *
 * This is the one thing that a rollback cannot undo.  So it acts only on intents
 * that have committed, with the rights that their actors have now, and when in
 * doubt it leaves the files.  Each step can be repeated, so an intent that was cut
 * short by a crash is simply done again.
 */
#include "postgres.h"

#include "access/xact.h"
#include "miscadmin.h"
#include "utils/memutils.h"
#include "utils/resowner.h"

#include "base/json.h"
#include "base/progress.h"
#include "base/text.h"
#include "lake/iceberg.h"
#include "lake/root.h"
#include "lake/worker.h"
#include "model/access.h"
#include "model/file_work.h"
#include "model/relocate.h"
#include "model/storage.h"
#include "types/location.h"

/* Intents of one table are taken together, so that they share a check of claims. */
#define WORK_PER_BATCH 1000

/* All that is beneath a directory.  A directory comes before what it holds. */
typedef struct Tree
{
	MemoryContext context;
	List *files;	   /* of CatalogFile */
	List *directories; /* of names */
} Tree;

typedef struct Deletion
{
	const CatalogWork *work;
	int64 spared;
	int64 elsewhere;
} Deletion;

static bool
add_to_tree(const CatalogFile *file, void *arg)
{
	Tree *tree = arg;
	MemoryContext previous = MemoryContextSwitchTo(tree->context);

	if (file->is_directory)
		tree->directories = lappend(tree->directories, pstrdup(file->name));
	else
	{
		CatalogFile *copy = palloc(sizeof(CatalogFile));

		*copy = *file;
		copy->name = pstrdup(file->name);
		tree->files = lappend(tree->files, copy);
	}
	MemoryContextSwitchTo(previous);
	return true;
}

static Tree
read_tree(CatalogPath top)
{
	Tree tree = {.context = CurrentMemoryContext};

	(void) catalog_file_list(top,
							 &(CatalogListing){.visit = add_to_tree, .arg = &tree});
	return tree;
}

/* Those that still hold something stay. */
static void
remove_directories(CatalogPath top, const Tree *tree)
{
	for (int i = list_length(tree->directories) - 1; i >= 0; i--)
		(void) catalog_directory_remove(
			catalog_path_child(top, list_nth(tree->directories, i)));
	(void) catalog_directory_remove(top);
}

/* The root itself is never ours to remove, so a path must be strictly beneath it. */
static CatalogPath
open_for_writing(const CatalogWork *work, const char *location)
{
	CatalogPath path = catalog_path_open(location, work->actor, CATALOG_UPDATE);

	if (!catalog_may_write_beneath_root(location, work->actor))
		ereport(ERROR, (errcode(ERRCODE_INSUFFICIENT_PRIVILEGE),
						errmsg("\"%s\" is or holds a storage root", location)));
	return path;
}

static void
delete_unless_newer(Deletion *deletion, CatalogPath path, const CatalogFile *file)
{
	/* Engines write a file elsewhere, and rename it into place when they commit. */
	TimestampTz modified_at = Max(file->modified_at, file->renamed_at);

	/* Amazon gives whole seconds, rounded down. */
	if (modified_at % USECS_PER_SEC == 0)
		modified_at += USECS_PER_SEC;

	if (modified_at >= deletion->work->requested_at)
		deletion->spared++;
	else
		(void) catalog_file_delete(path);
}

static const char *
what_was_left(const Deletion *deletion)
{
	if (deletion->spared == 0 && deletion->elsewhere == 0)
		return NULL;
	return psprintf(
		"Files left: %lld newer than the request, %lld outside the location.",
		(long long) deletion->spared, (long long) deletion->elsewhere);
}

/* As Hive does, removes dt=1 when dt=1/hour=2 was the last thing in it. */
static void
remove_empty_parents(const CatalogWork *work)
{
	char *location = pstrdup(work->location);
	char *slash;

	while ((slash = strrchr(location, '/')) != NULL)
	{
		bool was_trailing = slash[1] == '\0';

		*slash = '\0';
		if (was_trailing)
			continue;
		if (!catalog_location_within(location, work->related_location) ||
			catalog_location_within(work->related_location, location) ||
			!catalog_may_write_beneath_root(location, work->actor) ||
			!catalog_directory_remove(open_for_writing(work, location)))
			return;
	}
}

static const char *
delete_directory(const CatalogWork *work)
{
	CatalogPath top = open_for_writing(work, work->location);
	Tree tree = read_tree(top);
	Deletion deletion = {.work = work};
	ListCell *cell;

	foreach(cell, tree.files)
	{
		CatalogFile *file = lfirst(cell);

		CHECK_FOR_INTERRUPTS();
		delete_unless_newer(&deletion, catalog_path_child(top, file->name), file);
	}
	remove_directories(top, &tree);
	if (work->kind == CATALOG_WORK_DELETE_PARTITION && work->related_location != NULL)
		remove_empty_parents(work);
	return what_was_left(&deletion);
}

static void
delete_iceberg_file(const char *location, void *arg)
{
	Deletion *deletion = arg;
	CatalogPath path;
	CatalogFile file;

	if (!catalog_location_within(location, deletion->work->location))
	{
		deletion->elsewhere++;
		return;
	}
	path = open_for_writing(deletion->work, location);
	if (catalog_file_stat(path, &file) && !file.is_directory)
		delete_unless_newer(deletion, path, &file);
}

/*
 * A table can be registered twice, and the copies then share files.  This reads
 * only UUIDs, as an administrator, so that a twin counts whoever can see it.
 */
static bool
has_twin(const CatalogWork *work, const char *uuid)
{
	List *others = catalog_other_iceberg_tables(work->table_id);
	MemoryContext scratch = AllocSetContextCreate(CurrentMemoryContext, "catalog twins",
												  ALLOCSET_DEFAULT_SIZES);
	MemoryContext previous = MemoryContextSwitchTo(scratch);
	bool found = false;

	for (int i = 0; i < list_length(others) && !found; i++)
	{
		CatalogIcebergWalk other = {.role = catalog_extension_owner(),
									.missing_ok = true};
		char *location = list_nth(others, i);
		CatalogPath path;

		found = catalog_location_within(location, work->location) ||
				(uuid != NULL &&
				 catalog_path_find(location, other.role, CATALOG_SELECT, &path) &&
				 catalog_iceberg_walk(location, &other) &&
				 catalog_same_text(other.uuid, uuid));
		MemoryContextReset(scratch);
	}
	MemoryContextSwitchTo(previous);
	MemoryContextDelete(scratch);
	return found;
}

static const char *
purge_iceberg(const CatalogWork *work)
{
	CatalogPath top = open_for_writing(work, work->location);
	Deletion deletion = {.work = work};
	CatalogIcebergWalk walk = {
		.role = work->actor, .missing_ok = true, .arg = &deletion};
	Tree tree;

	/* The metadata file goes last, so without it there is nothing left to do. */
	if (catalog_iceberg_walk(work->related_location, &walk))
	{
		char *gc_enabled = catalog_json_get_text(walk.properties, "gc.enabled");

		/* Like Iceberg, we take anything but "true" for false. */
		if (gc_enabled != NULL && !catalog_same_name(gc_enabled, "true"))
			return "The table's metadata sets gc.enabled to false.";
		if (has_twin(work, walk.uuid))
			return "Another table has the same UUID, or keeps its metadata here.";
		walk.visit = delete_iceberg_file;
		(void) catalog_iceberg_walk(work->related_location, &walk);
	}
	tree = read_tree(top);
	remove_directories(top, &tree);
	return what_was_left(&deletion);
}

/*
 * An object store moves by copying, so an attempt that was cut short can leave a
 * file at both ends.  Anything else at the target is a writer's, and newer.
 */
static bool
would_overwrite(const CatalogFile *file, CatalogPath target)
{
	CatalogFile existing;

	return catalog_file_stat(target, &existing) &&
		   (catalog_store_is_local(target.store) || existing.size != file->size);
}

static const char *
move_directory(const CatalogWork *work)
{
	CatalogPath from = open_for_writing(work, work->location);
	CatalogPath to = open_for_writing(work, work->related_location);
	Tree tree = read_tree(from);
	bool may_collide = read_tree(to).files != NIL;
	int64 left = 0;
	ListCell *cell;

	foreach(cell, tree.files)
	{
		const CatalogFile *file = lfirst(cell);
		CatalogPath target = catalog_path_child(to, file->name);

		CHECK_FOR_INTERRUPTS();
		if (may_collide && would_overwrite(file, target))
			left++;
		else
			catalog_file_move(catalog_path_child(from, file->name), target);
	}
	remove_directories(from, &tree);
	if (left == 0)
		return NULL;
	return psprintf("Files left: %lld whose names are taken at the new location.",
					(long long) left);
}

/* Each returns why it left files behind, or NULL if it left none. */
static const char *(*const handlers[])(const CatalogWork *work) = {
	[CATALOG_WORK_DELETE_TABLE] = delete_directory,
	[CATALOG_WORK_DELETE_PARTITION] = delete_directory,
	[CATALOG_WORK_PURGE_ICEBERG] = purge_iceberg,
	[CATALOG_WORK_MOVE] = move_directory,
};

/* Returns the error that stopped the work, if any did, and leaves it pending. */
static ErrorData *
attempt(const CatalogWork *work)
{
	MemoryContext context = CurrentMemoryContext;
	ResourceOwner owner = CurrentResourceOwner;
	ErrorData *volatile error = NULL;
	const char *volatile left_because = NULL;

	BeginInternalSubTransaction(NULL);
	MemoryContextSwitchTo(context);
	PG_TRY();
	{
		left_because = handlers[work->kind](work);
		ReleaseCurrentSubTransaction();
	}
	PG_CATCH();
	{
		MemoryContextSwitchTo(context);
		error = CopyErrorData();
		FlushErrorState();
		RollbackAndReleaseCurrentSubTransaction();
	}
	PG_END_TRY();
	MemoryContextSwitchTo(context);
	CurrentResourceOwner = owner;

	if (error == NULL)
		catalog_work_finish(work, left_because);
	else if (error->sqlerrcode == ERRCODE_QUERY_CANCELED)
		ReThrowError(error);
	else
		catalog_work_postpone(work, error->message);
	return error;
}

static void
do_batch(const int64 *ids, int count)
{
	List *works = catalog_work_take(ids, count);
	MemoryContext scratch = AllocSetContextCreate(
		CurrentMemoryContext, "catalog file work", ALLOCSET_DEFAULT_SIZES);
	MemoryContext previous;
	ListCell *cell;

	catalog_check_claims(works);
	previous = MemoryContextSwitchTo(scratch);
	foreach(cell, works)
	{
		CatalogWork *work = lfirst(cell);
		ErrorData *error = NULL;

		/* A move is never given up: its table's files would be stranded. */
		if (catalog_work_follows_move(work))
			catalog_work_postpone(work, "It waits for the table's move.");
		else if (work->objection == NULL)
			error = attempt(work);
		else if (work->kind == CATALOG_WORK_MOVE)
			catalog_work_postpone(work, work->objection);
		else
			catalog_work_finish(work, work->objection);

		if (error != NULL)
			ereport(WARNING, (errcode(error->sqlerrcode),
							  errmsg("file work at \"%s\" is postponed: %s",
									 work->location, error->message)));
		MemoryContextReset(scratch);
	}
	MemoryContextSwitchTo(previous);
}

/* Does the work that is pending now; one failure does not stop the rest. */
void
catalog_do_file_work(void (*checkpoint)(void))
{
	MemoryContext outer = CurrentMemoryContext;
	MemoryContext scratch =
		AllocSetContextCreate(outer, "catalog batch", ALLOCSET_DEFAULT_SIZES);
	int64 *ids = palloc(WORK_PER_BATCH * sizeof(int64));
	CatalogProgress progress = catalog_progress_start("doing", "file work", "paths");
	List *pending;
	int next = 0;

	catalog_require_administrator("run_maintenance");
	pending = catalog_work_list();
	if (pending == NIL)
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

	catalog_work_await_registrations();
	while (next < list_length(pending))
	{
		int64 table_id = ((CatalogWork *) list_nth(pending, next))->table_id;
		int count = 0;

		while (next < list_length(pending) && count < WORK_PER_BATCH &&
			   ((CatalogWork *) list_nth(pending, next))->table_id == table_id)
			ids[count++] = ((CatalogWork *) list_nth(pending, next++))->id;

		MemoryContextSwitchTo(scratch);
		do_batch(ids, count);
		MemoryContextSwitchTo(outer);
		MemoryContextReset(scratch);
		checkpoint();
		catalog_progress_advance(&progress, count);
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
	char *full_name = table->object.full_name;
	char *old_location = catalog_table_own_descriptor(table)->location;
	int64 id = catalog_relocate_managed_table(table, location);
	CatalogPath from =
		catalog_path_open(old_location, catalog_acting_role(), CATALOG_UPDATE);
	CatalogPath to = catalog_path_open(location, catalog_acting_role(), CATALOG_UPDATE);

	/* Once the new location has committed, it is too late to find that out. */
	catalog_file_check_move(from, to);

	/* Files that were there already would become the table's. */
	if (read_tree(to).files != NIL)
		ereport(ERROR, (errcode(ERRCODE_OBJECT_NOT_IN_PREREQUISITE_STATE),
						errmsg("cannot move table \"%s\" to \"%s\", which holds files",
							   full_name, location)));
	if (commit == NULL)
	{
		ereport(
			NOTICE,
			(errmsg("the files of table \"%s\" have yet to move", full_name),
			 errhint("Call run_maintenance() once this transaction has committed.")));
		return;
	}
	commit();

	catalog_work_await_registrations();
	do_batch(&id, 1);
	commit();

	if (catalog_work_is_unfinished(id))
		ereport(
			ERROR,
			(errcode(ERRCODE_IO_ERROR),
			 errmsg("table \"%s\" is now at \"%s\", but not all of its files are",
					full_name, location),
			 errhint(
				 "The view file_work says why. run_maintenance() will finish the move.")));
}
