/*
 * files.c
 *		The data files of Hive tables.
 *
 * A partition's files are those in its directory and below, less the hidden ones.
 * A directory that does not exist has none, which is how engines read it.
 *
 * An object store charges a request for each listing, but gives a thousand keys in
 * one.  So for a caller that wants every partition we list the table's directory
 * once, and cut each partition's files out of that.
 */
#include "postgres.h"

#include "common/string.h"
#include "miscadmin.h"

#include "base/progress.h"
#include "lake/files.h"
#include "lake/root.h"
#include "model/access.h"
#include "types/location.h"

/* A table with no more partitions than this is not worth listing as a whole. */
#define FEW_DIRECTORIES 4

struct CatalogLister
{
	CatalogTable *table;
	MemoryContext context;
	CatalogProgress progress;
	bool may_list_all;
	int64 listed_singly;
	CatalogDirectory *all; /* the table's directory, once that has been listed */
};

typedef struct Collector
{
	CatalogDirectory *directory;
	MemoryContext context;
	CatalogProgress *progress;
} Collector;

typedef struct FilesVisit
{
	CatalogLister *lister;
	CatalogFilesVisitor visit;
	void *arg;
} FilesVisit;

bool
catalog_path_is_hidden(const char *path)
{
	const char *slash = strrchr(path, '/');
	const char *name = slash ? slash + 1 : path;

	/* A partition key may start with an underscore, but _tmp.k=1 is Hive's scratch. */
	if (name[0] == '_' && (strchr(name, '=') == NULL || strncmp(name, "_tmp.", 5) == 0))
		return true;
	return name[0] == '.' || pg_str_endswith(name, "._COPYING_") ||
		   pg_str_endswith(name, "_$folder$");
}

/* Does the path pass through a directory that a listing from its top leaves out? */
bool
catalog_path_passes_hidden(const char *path)
{
	for (const char *slash = strchr(path, '/'); slash; slash = strchr(slash + 1, '/'))
	{
		if (catalog_path_is_hidden(pnstrdup(path, slash - path)))
			return true;
	}
	return catalog_path_is_hidden(path);
}

static bool
collect_file(const CatalogFile *file, void *arg)
{
	Collector *collector = arg;
	MemoryContext previous;
	CatalogListedFile *copy;

	if (catalog_path_is_hidden(file->name))
		return false;
	if (file->is_directory)
		return true;

	previous = MemoryContextSwitchTo(collector->context);
	copy = palloc(sizeof(CatalogListedFile));
	*copy = (CatalogListedFile){pstrdup(file->name), file->size, file->modified_at};
	collector->directory->files = lappend(collector->directory->files, copy);
	MemoryContextSwitchTo(previous);
	catalog_progress_advance(collector->progress, 1);
	return false;
}

static const char *
name_at(List *files, int position)
{
	return ((CatalogListedFile *) list_nth(files, position))->name;
}

static int
compare_names(const ListCell *a, const ListCell *b)
{
	CHECK_FOR_INTERRUPTS();
	return strcmp(((CatalogListedFile *) lfirst(a))->name,
				  ((CatalogListedFile *) lfirst(b))->name);
}

static CatalogDirectory *
list_directory(CatalogLister *lister, char *location)
{
	CatalogDirectory *directory = palloc0(sizeof(CatalogDirectory));
	Collector collector = {directory, CurrentMemoryContext, &lister->progress};

	directory->location = location;
	directory->listed_at = GetCurrentTimestamp();
	(void) catalog_file_list(
		catalog_path_open(location, catalog_acting_role(), CATALOG_SELECT),
		&(CatalogListing){.visit = collect_file, .arg = &collector});
	list_sort(directory->files, compare_names);
	return directory;
}

/* The part of a listing that lies in one of its subdirectories. */
static CatalogDirectory *
cut_out(const CatalogDirectory *all, const char *path, char *location)
{
	CatalogDirectory *directory = palloc(sizeof(CatalogDirectory));
	char *prefix = psprintf("%s/", path);
	size_t length = strlen(prefix);
	int count = list_length(all->files);
	int low = 0;

	for (int high = count; low < high;)
	{
		int middle = low + (high - low) / 2;

		if (strcmp(name_at(all->files, middle), prefix) < 0)
			low = middle + 1;
		else
			high = middle;
	}

	*directory = (CatalogDirectory){location, NIL, all->listed_at};
	for (; low < count && strncmp(name_at(all->files, low), prefix, length) == 0; low++)
	{
		CatalogListedFile *file = palloc(sizeof(CatalogListedFile));

		*file = *(CatalogListedFile *) list_nth(all->files, low);
		file->name += length;
		directory->files = lappend(directory->files, file);
	}
	return directory;
}

CatalogLister *
catalog_lister_create(CatalogTable *table, bool wants_all)
{
	CatalogLister *lister = palloc0(sizeof(CatalogLister));
	char *location = catalog_data_location(table, NULL);
	CatalogPath path;

	lister->table = table;
	lister->context = CurrentMemoryContext;
	lister->progress =
		catalog_progress_start("listing", table->object.full_name, "files");
	lister->may_list_all =
		wants_all && location != NULL &&
		catalog_path_find(location, catalog_acting_role(), CATALOG_SELECT, &path) &&
		!catalog_store_is_local(path.store);
	return lister;
}

static CatalogDirectory *
list_cheaply(CatalogLister *lister, char *location)
{
	char *top = catalog_data_location(lister->table, NULL);
	char *path = lister->may_list_all ? catalog_location_beneath(location, top) : NULL;

	if (path == NULL || catalog_path_passes_hidden(path) ||
		lister->listed_singly++ < FEW_DIRECTORIES)
		return list_directory(lister, location);

	if (lister->all == NULL)
	{
		MemoryContext previous = MemoryContextSwitchTo(lister->context);

		lister->all = list_directory(lister, top);
		MemoryContextSwitchTo(previous);
	}
	return cut_out(lister->all, path, location);
}

/* Returns NULL if the partition has no location. */
CatalogDirectory *
catalog_lister_list(CatalogLister *lister, CatalogPartition *partition)
{
	char *location = catalog_data_location(lister->table, partition);

	/* Empty directories take time too. */
	catalog_progress_advance(&lister->progress, 0);
	return location ? list_cheaply(lister, location) : NULL;
}

/*
 * Left out or blank, the filter is NULL.  Raises an error unless this is a Hive
 * table.
 */
CatalogFilter *
catalog_files_filter(CatalogTable *table, const char *source)
{
	catalog_table_require_hive(table);
	if (source == NULL || source[strspn(source, " \t\r\n")] == '\0')
		return NULL;
	return catalog_table_filter(table, source);
}

/* Visits the matching partitions or, for a table without keys, NULL. */
void
catalog_directories_visit(CatalogTable *table, CatalogFilter *filter,
						  CatalogPartitionVisitor visit, void *arg)
{
	if (table->keys == NIL)
		(void) visit(table, NULL, arg);
	else
		catalog_scan_visit(catalog_scan_begin(table, filter, NULL), visit, arg);
}

static bool
visit_files(CatalogTable *table, CatalogPartition *partition, void *arg)
{
	FilesVisit *visit = arg;
	CatalogDirectory *directory = catalog_lister_list(visit->lister, partition);
	List *files = NIL;

	if (directory != NULL)
	{
		CatalogPath path = catalog_path_open(directory->location, catalog_acting_role(),
											 CATALOG_SELECT);
		ListCell *cell;

		foreach(cell, directory->files)
		{
			CatalogListedFile *found = lfirst(cell);
			CatalogDataFile *file = palloc(sizeof(CatalogDataFile));

			*file = (CatalogDataFile){catalog_path_child(path, found->name),
									  found->size, found->modified_at};
			files = lappend(files, file);
		}
	}
	visit->visit(table, partition, files, visit->arg);
	return true;
}

void
catalog_table_files_visit(CatalogTable *table, const char *filter,
						  CatalogFilesVisitor visit, void *arg)
{
	CatalogFilter *compiled = catalog_files_filter(table, filter);

	catalog_directories_visit(
		table, compiled, visit_files,
		&(FilesVisit){catalog_lister_create(table, compiled == NULL), visit, arg});
}
