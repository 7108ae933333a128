/*
 * iceberg_deletes.h
 *		Which delete files apply to a data file.
 */
#ifndef CATALOG_ICEBERG_DELETES_H
#define CATALOG_ICEBERG_DELETES_H

#include "formats/iceberg_manifest.h"

typedef struct CatalogDeleteFile
{
	CatalogManifestEntry entry; /* without its Avro values */

	/* Of position deletes: bounds on the data files that they name, if known. */
	Bytes first_location;
	Bytes last_location;

	void *note; /* for the index's user */
} CatalogDeleteFile;

typedef struct CatalogDeleteIndex CatalogDeleteIndex;

extern CatalogDeleteIndex *catalog_delete_index(void);
extern CatalogDeleteFile *catalog_delete_index_add(CatalogDeleteIndex *index,
												   const CatalogIcebergSpec *spec,
												   const CatalogManifestEntry *entry);
extern List *catalog_delete_index_find(const CatalogDeleteIndex *index,
									   const CatalogIcebergSpec *spec,
									   const CatalogManifestEntry *data);

static inline bool
catalog_is_deletion_vector(const CatalogManifestEntry *entry)
{
	return entry->content == CATALOG_CONTENT_POSITION_DELETES &&
		   strcmp(entry->format, "puffin") == 0;
}

#endif /* CATALOG_ICEBERG_DELETES_H */
