/*
 * iceberg_manifest.h
 *		Iceberg's manifest lists and manifests.
 */
#ifndef CATALOG_ICEBERG_MANIFEST_H
#define CATALOG_ICEBERG_MANIFEST_H

#include "formats/avro.h"
#include "formats/iceberg_metadata.h"

typedef enum CatalogEntryStatus
{
	CATALOG_ENTRY_EXISTING,
	CATALOG_ENTRY_ADDED,
	CATALOG_ENTRY_DELETED
} CatalogEntryStatus;

#define CATALOG_ENTRY_STATUSES (CATALOG_ENTRY_DELETED + 1)

typedef enum CatalogFileContent
{
	CATALOG_CONTENT_DATA,
	CATALOG_CONTENT_POSITION_DELETES,
	CATALOG_CONTENT_EQUALITY_DELETES
} CatalogFileContent;

/* The values that one partition field takes in a manifest. */
typedef struct CatalogFieldSummary
{
	bool contains_null;
	bool may_contain_nan;
	Bytes lower;
	Bytes upper;
} CatalogFieldSummary;

/* Version 1 may leave any count CATALOG_ICEBERG_ABSENT. */
typedef struct CatalogManifest
{
	char *location;
	int64 length;
	int32 spec_id;
	bool holds_deletes;
	int64 sequence_number;
	int64 min_sequence_number;
	int64 added_snapshot_id;
	int64 first_row_id; /* from version 3 on */
	int64 files[CATALOG_ENTRY_STATUSES];
	int64 rows[CATALOG_ENTRY_STATUSES];
	List *
		summaries; /* of CatalogFieldSummary, one for each field of the spec; or none */
} CatalogManifest;

/* A data or delete file, with what it inherits from its manifest filled in. */
typedef struct CatalogManifestEntry
{
	const CatalogManifest *manifest;
	CatalogEntryStatus status;
	int64 snapshot_id;
	int64 sequence_number;
	CatalogFileContent content;
	char *location;
	char *format; /* in lower case */
	int64 record_count;
	int64 size;
	int64 first_row_id;				   /* may be CATALOG_ICEBERG_ABSENT */
	const CatalogAvroValue *partition; /* a record, in the order of the spec */
	const CatalogAvroValue *data_file; /* for all the rest */

	/* Of a delete file. */
	List *equality_ids;
	char *referenced_data_file;
	int64 content_offset; /* only a deletion vector has these two */
	int64 content_size;
} CatalogManifestEntry;

/* What an entry records of one column. */
typedef struct CatalogColumnMetrics
{
	int64 values; /* nulls and NaNs included */
	int64 nulls;
	int64 nans;
	Bytes lower;
	Bytes upper;
} CatalogColumnMetrics;

/* The entry, and whatever the visitor allocates, is freed when it returns. */
typedef void (*CatalogEntryVisitor)(const CatalogManifestEntry *entry, void *arg);

extern List *catalog_iceberg_parse_manifest_list(const CatalogIcebergSnapshot *snapshot,
												 Bytes contents);
extern CatalogManifest *catalog_iceberg_describe_manifest(char *file, Bytes contents,
														  int64 snapshot_id);
extern void catalog_iceberg_parse_manifest(const CatalogManifest *manifest,
										   Bytes contents, CatalogEntryVisitor visit,
										   void *arg);

extern CatalogColumnMetrics catalog_entry_metrics(const CatalogManifestEntry *entry,
												  int32 field_id);
extern Jsonb *catalog_entry_bounds(const CatalogManifestEntry *entry,
								   const CatalogIcebergSchema *schema, bool upper);
extern Jsonb *catalog_entry_partition(const CatalogManifestEntry *entry,
									  const CatalogIcebergSpec *spec);

#endif /* CATALOG_ICEBERG_MANIFEST_H */
