/*
 * cache.h
 *		Filling the file cache, and reading through it.
 */
#ifndef CATALOG_LAKE_CACHE_H
#define CATALOG_LAKE_CACHE_H

#include "model/listing.h"

/* The partition is NULL if the table has no keys.  What it allocates is soon freed. */
typedef void (*CatalogDirectoryVisitor)(CatalogTable *table,
										CatalogPartition *partition,
										const CatalogDirectory *directory, void *arg);

extern void catalog_list_files(CatalogTable *table, const char *filter,
							   CatalogDirectoryVisitor visit, void *arg);
extern void catalog_list_cached_files(CatalogTable *table,
									  CatalogDirectoryVisitor visit, void *arg);

extern bool catalog_cache_table(CatalogName name);
extern bool catalog_uncache_table(CatalogName name);
extern int64 catalog_clear_cache(void);
extern void catalog_refresh_table(CatalogName name);
extern int64 catalog_refresh_by_path(const char *path);
extern void catalog_refresh_files(CatalogTable *table, List *coming);

#endif /* CATALOG_LAKE_CACHE_H */
