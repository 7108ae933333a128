/*
 * iceberg_walk.h
 *		Finding every file that belongs to an Iceberg table.
 */
#ifndef CATALOG_ICEBERG_WALK_H
#define CATALOG_ICEBERG_WALK_H

#include "utils/jsonb.h"

typedef struct CatalogIcebergWalk
{
	Oid role;		 /* reads the metadata, by way of catalog_path_open() */
	bool missing_ok; /* pass over manifest lists and manifests that are gone */

	/* May be NULL, to learn only what follows.  What it allocates is soon freed. */
	void (*visit)(const char *location, void *arg);
	void *arg;

	/* Set before the first visit. */
	char *uuid; /* format version 1 may have none */
	char *location;
	Jsonb *properties;
} CatalogIcebergWalk;

/*
 * Visits the data, delete and statistics files, manifests, manifest lists and
 * earlier metadata files that a metadata file reaches, and last that file itself.
 * Each comes before the file that names it, so a visitor that deletes them can be
 * interrupted and run again.  A file may be visited twice, and may not exist.
 *
 * With missing_ok, returns false if the metadata file itself is gone.
 */
extern bool catalog_iceberg_walk(const char *metadata_location,
								 CatalogIcebergWalk *walk);

#endif /* CATALOG_ICEBERG_WALK_H */
