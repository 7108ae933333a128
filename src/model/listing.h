/*
 * listing.h
 *		The stored side of the file cache.
 */
#ifndef CATALOG_LISTING_H
#define CATALOG_LISTING_H

#include "model/partition.h"

typedef struct CatalogListedFile
{
	const char *name; /* relative to its directory */
	int64 size;
	TimestampTz modified_at;
} CatalogListedFile;

/* The data files of a partition or, where that is NULL, of a table without keys. */
typedef struct CatalogDirectory
{
	char *location;
	List *files; /* of CatalogListedFile, in order of name */
	TimestampTz listed_at;
} CatalogDirectory;

extern bool catalog_table_is_cached(const CatalogTable *table);
extern List *catalog_cached_tables(const char *location);
extern CatalogDirectory *catalog_listing_read(CatalogTable *table,
											  CatalogPartition *partition);

extern CatalogTable *catalog_table_to_update(CatalogName name, CatalogAction action);
extern bool catalog_listings_enable(const CatalogTable *table);
extern bool catalog_listings_begin(const CatalogTable *table);
extern void catalog_listings_clear(const CatalogTable *table);
extern void catalog_listings_prune(const CatalogTable *table);
extern void catalog_listing_write(CatalogTable *table, CatalogPartition *partition,
								  const CatalogDirectory *directory);
extern void catalog_listings_end(const CatalogTable *table, bool enabled);
extern bool catalog_listings_disable(const CatalogTable *table);

#endif /* CATALOG_LISTING_H */
