/*
 * iceberg_scan.h
 *		Scan planning: the data files that a filter may need, with their deletes.
 */
#ifndef CATALOG_ICEBERG_SCAN_H
#define CATALOG_ICEBERG_SCAN_H

#include "lake/iceberg_deletes.h"
#include "types/filter_tree.h"

/* It, and whatever the visitor allocates, is freed when the visitor returns. */
typedef struct CatalogScanTask
{
	const CatalogIcebergSchema *schema;
	const CatalogIcebergSpec *spec;
	const CatalogManifestEntry *file;
	List *deletes; /* of CatalogDeleteFile, which last as long as the scan */
} CatalogScanTask;

/* For a scan that is planned a piece at a time. */
typedef struct CatalogScanCursor
{
	/* Where to start; afterwards, if there is more, where to go on. */
	int64 manifest;
	int64 entry;

	bool is_full; /* set by the visitor, to be called no more */
	bool has_more;
} CatalogScanCursor;

typedef struct CatalogIcebergScan
{
	const CatalogIcebergMetadata *metadata;
	Oid role;
	const CatalogPredicate *filter; /* or NULL */

	/* If NULL, the current snapshot and schema; else a snapshot and its schema. */
	const int64 *snapshot_id;

	/* Any of these may be NULL. */
	const CatalogIcebergSchema *schema; /* to use instead */
	const int64 *appended_after;		/* only what was appended since this ancestor */
	CatalogScanCursor *cursor;
	void *(*note_delete)(const CatalogScanTask *task, void *arg); /* gives its note */

	void (*visit)(const CatalogScanTask *task, void *arg);
	void *arg;
} CatalogIcebergScan;

extern void catalog_iceberg_plan(const CatalogIcebergScan *scan);

#endif /* CATALOG_ICEBERG_SCAN_H */
