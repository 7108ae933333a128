/*
 * worker_directory.c
 *		Deleting and moving the directories of tables, partitions and databases.
 */
#include "postgres.h"

#include "miscadmin.h"

#include "lake/worker_task.h"
#include "storage/local_directory.h"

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

const char *
catalog_work_delete_directory(const CatalogWork *work)
{
	CatalogPath top = catalog_work_open(work, work->location);
	Tree tree = read_tree(top, work->requested_at);
	CatalogDeletion deletion = {.work = work, .spared = tree.late_files};
	List *names = NIL;
	ListCell *cell;

	foreach(cell, tree.files)
	{
		CatalogFile *file = lfirst(cell);

		if (!catalog_deletion_spares(&deletion, file))
			names = lappend(names, unconstify(char *, file->name));
	}
	catalog_files_delete(top, names);
	remove_directories(&tree, work->kind != CATALOG_WORK_EMPTY);

	/* As Hive does, remove dt=1 when dt=1/hour=2 was the last thing in it. */
	if (work->kind == CATALOG_WORK_DELETE_PARTITION && work->related_location != NULL)
		catalog_work_remove_parents(work, work->location, work->related_location);
	return catalog_deletion_report(&deletion);
}

/*
 * The managed tables have been purged by now.  Any file that remains may be that of
 * an external table, dropped so long ago that nothing claims it.
 */
const char *
catalog_work_delete_database(const CatalogWork *work)
{
	CatalogPath top = catalog_work_open(work, work->location);
	Tree tree = read_tree(top, DT_NOEND);

	if (tree.files != NIL)
		return psprintf("Files left: %d that belong to no purged table.",
						list_length(tree.files));
	remove_directories(&tree, true);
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

const char *
catalog_work_move_directory(const CatalogWork *work)
{
	CatalogPath from = catalog_work_open(work, work->location);
	CatalogPath to = catalog_work_open(work, work->related_location);
	int64 left = catalog_store_is_local(from.store)
					 ? catalog_local_move_directory(from, to)
					 : move_objects(from, to);

	if (left == 0)
		return NULL;
	return psprintf("Files left: %lld whose names are taken at the new location.",
					(long long) left);
}
