/*
 * cache.c
 *		Filling the file cache, and reading through it.
 *
 * A reader lists storage for any partition whose listing is missing or no longer
 * counts, but stores nothing, so that it can run on a standby.  A cached listing is
 * shown only to a role that could have made it.
 */
#include "postgres.h"

#include "utils/memutils.h"

#include "lake/cache.h"
#include "lake/files.h"
#include "lake/iceberg_refresh.h"
#include "lake/root.h"
#include "model/access.h"
#include "model/change.h"
#include "model/pointer.h"
#include "types/location.h"

typedef struct Reader
{
	bool is_cached;
	CatalogLister *lister;
	CatalogDirectoryVisitor visit;
	void *arg;
} Reader;

typedef struct Filler
{
	CatalogLister *lister;
	bool only_missing;
	const char *path; /* if set, only the directories that hold it or lie within it */
	int64 count;	  /* of listings written */
} Filler;

static bool
read_through(CatalogTable *table, CatalogPartition *partition, void *arg)
{
	Reader *reader = arg;
	CatalogDirectory *directory =
		reader->is_cached ? catalog_listing_read(table, partition) : NULL;

	if (directory != NULL)
		(void) catalog_path_open(directory->location, catalog_acting_role(),
								 CATALOG_SELECT);
	else
		directory = catalog_lister_list(reader->lister, partition);
	if (directory != NULL)
		reader->visit(table, partition, directory, reader->arg);
	return true;
}

void
catalog_list_files(CatalogTable *table, const char *filter,
				   CatalogDirectoryVisitor visit, void *arg)
{
	CatalogFilter *compiled = catalog_files_filter(table, filter);
	Reader reader = {catalog_table_is_cached(table), NULL, visit, arg};

	reader.lister = catalog_lister_create(table, compiled == NULL && !reader.is_cached);
	catalog_directories_visit(table, compiled, read_through, &reader);
}

static bool
read_cached(CatalogTable *table, CatalogPartition *partition, void *arg)
{
	Reader *reader = arg;
	CatalogDirectory *directory = catalog_listing_read(table, partition);
	CatalogPath path;

	if (directory != NULL &&
		catalog_path_find(directory->location, catalog_acting_role(), CATALOG_SELECT,
						  &path))
		reader->visit(table, partition, directory, reader->arg);
	return true;
}

/* Never touches storage, and leaves out what the caller may not read there. */
void
catalog_list_cached_files(CatalogTable *table, CatalogDirectoryVisitor visit, void *arg)
{
	if (catalog_table_is_cached(table))
		catalog_directories_visit(table, NULL, read_cached,
								  &(Reader){.visit = visit, .arg = arg});
}

static bool
fill(CatalogTable *table, CatalogPartition *partition, void *arg)
{
	Filler *filler = arg;
	char *location = catalog_data_location(table, partition);

	if (location == NULL ||
		(filler->path != NULL && !catalog_locations_overlap(location, filler->path)) ||
		(filler->only_missing && catalog_listing_read(table, partition) != NULL))
		return true;
	catalog_listing_write(table, partition,
						  catalog_lister_list(filler->lister, partition));
	filler->count++;
	return true;
}

/*
 * For a table that is cached already, lists only the partitions that have changed.
 * Returns whether there was anything to do.
 */
bool
catalog_cache_table(CatalogName name)
{
	CatalogTable *table = catalog_table_to_update(name, CATALOG_CACHE_TABLE);
	Filler filler = {0};
	bool enabled;

	catalog_table_require_hive(table);
	enabled = catalog_listings_enable(table);
	filler.lister = catalog_lister_create(table, enabled);
	filler.only_missing = !enabled;
	catalog_listings_prune(table);
	catalog_directories_visit(table, NULL, fill, &filler);
	catalog_listings_end(table, enabled);
	return enabled || filler.count > 0;
}

bool
catalog_uncache_table(CatalogName name)
{
	return catalog_listings_disable(
		catalog_table_to_update(name, CATALOG_UNCACHE_TABLE));
}

/* Uncaches every table that the caller may update, and returns how many. */
int64
catalog_clear_cache(void)
{
	List *tables;
	int64 count = 0;
	ListCell *cell;

	catalog_prepare_to_write(CATALOG_UNCACHE_TABLE);
	tables = catalog_cached_tables(NULL);
	foreach(cell, tables)
		count += catalog_listings_disable(lfirst(cell));
	return count;
}

/*
 * If the table is cached, lists all of it again.  A caller that is about to add
 * partitions passes them, so as not to hold the table while they are listed.
 */
void
catalog_refresh_files(CatalogTable *table, List *coming)
{
	Filler filler = {0};
	MemoryContext scratch;
	MemoryContext previous;
	ListCell *cell;

	if (!catalog_listings_begin(table))
		return;
	filler.lister = catalog_lister_create(table, true);
	catalog_listings_clear(table);
	catalog_directories_visit(table, NULL, fill, &filler);

	scratch = AllocSetContextCreate(CurrentMemoryContext, "catalog refresh",
									ALLOCSET_DEFAULT_SIZES);
	previous = MemoryContextSwitchTo(scratch);
	foreach(cell, coming)
	{
		(void) fill(table, lfirst(cell), &filler);
		MemoryContextReset(scratch);
	}
	MemoryContextSwitchTo(previous);
	MemoryContextDelete(scratch);
	catalog_listings_end(table, false);
}

/* Brings up to date whatever the catalog has copied from a table's storage. */
void
catalog_refresh_table(CatalogName name)
{
	CatalogTable *table = catalog_table_to_update(name, CATALOG_CACHE_TABLE);

	if (catalog_is_iceberg(table, false))
		catalog_iceberg_refresh(name, table);
	else
		catalog_refresh_files(table, NIL);
}

/* Returns how many tables had a directory listed again. */
int64
catalog_refresh_by_path(const char *path)
{
	List *tables;
	List *begun = NIL;
	int64 count = 0;
	ListCell *cell;

	catalog_prepare_to_write(CATALOG_CACHE_TABLE);
	catalog_location_check(path);
	tables = catalog_cached_tables(path);
	foreach(cell, tables)
	{
		CatalogTable *table = lfirst(cell);
		char *location = catalog_data_location(table, NULL);
		Filler filler = {.path = path};

		if (!catalog_listings_begin(table))
			continue;
		filler.lister = catalog_lister_create(
			table, location && catalog_location_within(location, path));
		catalog_directories_visit(table, NULL, fill, &filler);
		begun = lappend(begun, table);
		count += filler.count > 0;
	}

	/* No table is locked until all have been listed. */
	foreach(cell, begun)
		catalog_listings_end(lfirst(cell), false);
	return count;
}
