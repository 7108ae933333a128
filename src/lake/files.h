/*
 * files.h
 *		The data files of Hive tables.
 */
#ifndef CATALOG_FILES_H
#define CATALOG_FILES_H

#include "model/listing.h"
#include "model/partition_scan.h"
#include "storage/file.h"

typedef struct CatalogDataFile
{
	CatalogPath path;
	int64 size;
	TimestampTz modified_at;
} CatalogDataFile;

/*
 * Gets a List of CatalogDataFile in order of path, which may be empty.  The
 * partition is NULL if the table has no keys.  What it allocates is soon freed.
 */
typedef void (*CatalogFilesVisitor)(CatalogTable *table, CatalogPartition *partition,
									List *files, void *arg);

/*
 * Do engines pass over this file or directory, as they do _SUCCESS, _temporary
 * and .hive-staging?  Only the last segment of the path is looked at.
 */
extern bool catalog_path_is_hidden(const char *path);
extern bool catalog_path_passes_hidden(const char *path);

/*
 * Lists storage, never the cache, for each partition that the filter keeps, in
 * key order; a NULL filter keeps all.  The acting role needs "select" on the roots.
 */
extern void catalog_table_files_visit(CatalogTable *table, const char *filter,
									  CatalogFilesVisitor visit, void *arg);

/* The parts of which that is made, for the cache. */
typedef struct CatalogLister CatalogLister;

extern CatalogLister *catalog_lister_create(CatalogTable *table, bool wants_all);
extern CatalogDirectory *catalog_lister_list(CatalogLister *lister,
											 CatalogPartition *partition);
extern CatalogFilter *catalog_files_filter(CatalogTable *table, const char *source);
extern void catalog_directories_visit(CatalogTable *table, CatalogFilter *filter,
									  CatalogPartitionVisitor visit, void *arg);

#endif /* CATALOG_FILES_H */
