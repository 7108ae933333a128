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
#include "common/string.h"
#include "miscadmin.h"
#include "utils/memutils.h"

#include "base/arrays.h"
#include "base/error.h"
#include "base/json.h"
#include "base/progress.h"
#include "base/text.h"
#include "lake/directory.h"
#include "lake/iceberg.h"
#include "lake/root.h"
#include "lake/worker.h"
#include "model/access.h"
#include "model/file_work.h"
#include "model/storage.h"
#include "storage/local_directory.h"
#include "types/location.h"

/* Intents of one table are taken together, so that they share a check of claims. */
#define WORK_PER_BATCH 1000

/* All that is beneath a directory.  A directory comes before what it holds. */
typedef struct Tree
{
	CatalogPath top;
	MemoryContext context;
	List *files;	   /* of CatalogFile */
	List *directories; /* of names */

	/* What is in a directory that was renamed after this time is only counted. */
	TimestampTz since;
	char *latecomer; /* the one being listed, with a slash; "" for the top */
	int64 late_files;
} Tree;

typedef struct Deletion
{
	const CatalogWork *work;
	int64 spared;
	int64 elsewhere;
	StringInfoData recent_file; /* one in the directory that an Iceberg purge is in */
} Deletion;

typedef struct Attempt
{
	const CatalogWork *work;
	const char *left_because;
} Attempt;

/* Another table's metadata file, and the UUID in it. */
typedef struct Sibling
{
	const char *location;
	const char *uuid;
} Sibling;

/*
 * Renaming a directory leaves the times of its files as they were.  Its own times
 * tell: a change to its entries, such as we make, sets both, and a rename only one.
 * So does chmod, but that leaves the parent alone.
 */
static bool
is_latecomer(const Tree *tree, const char *name, const CatalogFile *file)
{
	CatalogPath path;
	CatalogFile parent;
	const char *slash;

	if (!file->is_directory || file->renamed_at < tree->since ||
		file->renamed_at <= file->modified_at)
		return false;

	path = catalog_path_child(tree->top, name);
	slash = strrchr(path.key, '/');
	path.key = pnstrdup(path.key, slash ? slash - path.key : 0);
	return !catalog_file_stat(path, &parent) || parent.renamed_at >= tree->since;
}

static bool
add_to_tree(const CatalogFile *file, void *arg)
{
	Tree *tree = arg;
	MemoryContext previous;

	/* A file system lists all that a directory holds before it goes on. */
	if (tree->latecomer != NULL &&
		strncmp(file->name, tree->latecomer, strlen(tree->latecomer)) == 0)
	{
		tree->late_files += !file->is_directory;
		return true;
	}

	previous = MemoryContextSwitchTo(tree->context);
	if (is_latecomer(tree, file->name, file))
		tree->latecomer = psprintf("%s/", file->name);
	else if (file->is_directory && !file->is_implied)
		tree->directories = lappend(tree->directories, pstrdup(file->name));
	else if (!file->is_directory)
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
read_tree(CatalogPath top, TimestampTz since)
{
	Tree tree = {.top = top, .context = CurrentMemoryContext, .since = since};
	CatalogFile file;

	if (catalog_store_is_local(top.store) && catalog_file_stat(top, &file) &&
		is_latecomer(&tree, "", &file))
		tree.latecomer = "";
	(void) catalog_file_list(top,
							 &(CatalogListing){.visit = add_to_tree, .arg = &tree});
	return tree;
}

/* Those that still hold something stay. */
static void
remove_directories(const Tree *tree, bool top_too)
{
	for (int i = list_length(tree->directories) - 1; i >= 0; i--)
		(void) catalog_directory_remove(
			catalog_path_child(tree->top, list_nth(tree->directories, i)));
	if (top_too)
		(void) catalog_directory_remove(tree->top);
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

/* Counts the file if it is newer than the request. */
static bool
spare(Deletion *deletion, const CatalogFile *file)
{
	/* Engines write a file elsewhere, and rename it into place when they commit. */
	TimestampTz modified_at = Max(file->modified_at, file->renamed_at);

	/* Amazon gives whole seconds, rounded down. */
	if (modified_at % USECS_PER_SEC == 0)
		modified_at += USECS_PER_SEC;

	if (modified_at < deletion->work->requested_at)
		return false;
	deletion->spared++;
	return true;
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

/* Removes the empty directories above a path, as far as they lie beneath the base. */
static void
remove_empty_parents(const CatalogWork *work, const char *path, const char *base)
{
	char *parent = pstrdup(path);
	char *slash;

	while ((slash = strrchr(parent, '/')) != NULL)
	{
		bool was_trailing = slash[1] == '\0';

		*slash = '\0';
		if (was_trailing)
			continue;
		if (!catalog_location_within(parent, base) ||
			catalog_location_within(base, parent) ||
			!catalog_may_write_beneath_root(parent, work->actor) ||
			!catalog_directory_remove(open_for_writing(work, parent)))
			return;
	}
}

static const char *
delete_directory(const CatalogWork *work)
{
	CatalogPath top = open_for_writing(work, work->location);
	Tree tree = read_tree(top, work->requested_at);
	Deletion deletion = {.work = work, .spared = tree.late_files};
	List *names = NIL;
	ListCell *cell;

	foreach(cell, tree.files)
	{
		CatalogFile *file = lfirst(cell);

		if (!spare(&deletion, file))
			names = lappend(names, unconstify(char *, file->name));
	}
	catalog_files_delete(top, names);
	remove_directories(&tree, work->kind != CATALOG_WORK_EMPTY);

	/* As Hive does, remove dt=1 when dt=1/hour=2 was the last thing in it. */
	if (work->kind == CATALOG_WORK_DELETE_PARTITION && work->related_location != NULL)
		remove_empty_parents(work, work->location, work->related_location);
	return what_was_left(&deletion);
}

/*
 * The managed tables have been purged by now.  Any file that remains may be that of
 * an external table, dropped so long ago that nothing claims it.
 */
static const char *
delete_database(const CatalogWork *work)
{
	CatalogPath top = open_for_writing(work, work->location);
	Tree tree = read_tree(top, DT_NOEND);

	if (tree.files != NIL)
		return psprintf("Files left: %d that belong to no purged table.",
						list_length(tree.files));
	remove_directories(&tree, true);
	return NULL;
}

/* Only directories that held the table's files are its to remove. */
static void
leave_directory(Deletion *deletion)
{
	if (deletion->recent_file.len > 0)
		remove_empty_parents(deletion->work, deletion->recent_file.data,
							 deletion->work->location);
	resetStringInfo(&deletion->recent_file);
}

static bool
same_directory(const char *a, const char *b)
{
	size_t shared = strlen(catalog_location_common(a, b));

	return strchr(a + shared, '/') == NULL && strchr(b + shared, '/') == NULL;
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
	if (!same_directory(location, deletion->recent_file.data))
	{
		leave_directory(deletion);
		appendStringInfoString(&deletion->recent_file, location);
	}
	if (catalog_file_stat(path, &file) && !file.is_directory && !spare(deletion, &file))
		(void) catalog_file_delete(path);
}

static void
read_uuid(void *arg)
{
	Sibling *sibling = arg;
	CatalogIcebergWalk walk = {.role = catalog_extension_owner(), .missing_ok = true};
	CatalogPath path;

	if (catalog_path_find(sibling->location, walk.role, CATALOG_SELECT, &path) &&
		catalog_iceberg_walk(sibling->location, &walk))
		sibling->uuid = walk.uuid;
}

/*
 * Metadata that makes no sense reaches no files, but what could not be read today
 * may tomorrow.  The error must not name it: the actor may not know of that table.
 */
static const char *
uuid_of(const char *location)
{
	Sibling sibling = {.location = location};
	ErrorData *error = catalog_try(read_uuid, &sibling);

	if (error != NULL &&
		ERRCODE_TO_CATEGORY(error->sqlerrcode) != ERRCODE_DATA_EXCEPTION &&
		error->sqlerrcode != ERRCODE_DATA_CORRUPTED)
		ereport(
			ERROR,
			(errcode(ERRCODE_IO_ERROR),
			 errmsg(
				 "could not read another table's metadata, which may have the same UUID"),
			 errdetail_log("%s", error->message)));
	return sibling.uuid;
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
		char *location = list_nth(others, i);

		found = catalog_location_within(location, work->location) ||
				(uuid != NULL && catalog_same_text(uuid_of(location), uuid));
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

	initStringInfo(&deletion.recent_file);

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
	leave_directory(&deletion);
	(void) catalog_directory_remove(top);
	return what_was_left(&deletion);
}

/* Whoever wrote the table's metadata log could have put any path in it. */
static const char *
delete_metadata(const CatalogWork *work)
{
	CatalogPath path = open_for_writing(work, work->location);
	CatalogFile file;

	if (!catalog_location_within(work->location, work->related_location))
		return "It is outside the table's location.";
	if (!pg_str_endswith(path.key, ".metadata.json") &&
		!pg_str_endswith(path.key, ".metadata.json.gz"))
		return "It is not named like a metadata file.";
	if (catalog_is_pointed_to(work->location))
		return "A table points to it.";

	if (!catalog_file_stat(path, &file) || file.is_directory)
		return NULL;
	if (file.modified_at > work->requested_at)
		return "It is newer than the request.";
	(void) catalog_file_delete(path);
	return NULL;
}

/*
 * An object store moves by copying, so an attempt that was cut short can leave a
 * file at both ends.  Anything else at the target is a writer's, and newer.
 */
static bool
would_overwrite(const CatalogFile *file, CatalogPath target)
{
	CatalogFile existing;

	return catalog_file_stat(target, &existing) && existing.size != file->size;
}

/* Returns how many stay. */
static int64
move_objects(CatalogPath from, CatalogPath to)
{
	Tree tree = read_tree(from, DT_NOEND);
	bool may_collide = read_tree(to, DT_NOEND).files != NIL;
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
	remove_directories(&tree, true);
	return left;
}

static const char *
move_directory(const CatalogWork *work)
{
	CatalogPath from = open_for_writing(work, work->location);
	CatalogPath to = open_for_writing(work, work->related_location);
	int64 left = catalog_store_is_local(from.store)
					 ? catalog_local_move_directory(from, to)
					 : move_objects(from, to);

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
	[CATALOG_WORK_DELETE_METADATA] = delete_metadata,
	[CATALOG_WORK_DELETE_DATABASE] = delete_database,
	[CATALOG_WORK_EMPTY] = delete_directory,
	[CATALOG_WORK_MOVE] = move_directory,
	[CATALOG_WORK_MOVE_PARTITION] = move_directory,
};

static void
run_handler(void *arg)
{
	Attempt *attempt = arg;

	attempt->left_because = handlers[attempt->work->kind](attempt->work);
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
	else if ((error = catalog_try(run_handler, &attempt)) != NULL)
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
