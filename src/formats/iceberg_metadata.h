/*
 * iceberg_metadata.h
 *		An Iceberg table's metadata file, in format versions 1 to 3.
 */
#ifndef CATALOG_ICEBERG_METADATA_H
#define CATALOG_ICEBERG_METADATA_H

#include "utils/jsonb.h"

#include "base/bytes.h"
#include "types/data_type.h"

/* Stands for a count, a length or an id that is not recorded. */
#define CATALOG_ICEBERG_ABSENT (-1)

/* Of a metadata file, compressed or not, a manifest list and a manifest. */
#define CATALOG_ICEBERG_MAX_FILE_BYTES (128 << 20)

/* A column, or a field that is reached from one through structs alone. */
typedef struct CatalogIcebergField
{
	int32 id;
	char *name; /* with those of the structs around it: "address.city" */
	CatalogType *type;
	bool required; /* and so is every struct around it */
} CatalogIcebergField;

typedef struct CatalogIcebergSchema
{
	List *columns; /* of CatalogColumn */
	List *fields;  /* of CatalogIcebergField, by id */
} CatalogIcebergSchema;

typedef enum CatalogTransform
{
	CATALOG_TRANSFORM_IDENTITY,
	CATALOG_TRANSFORM_BUCKET,
	CATALOG_TRANSFORM_TRUNCATE,
	CATALOG_TRANSFORM_YEAR,
	CATALOG_TRANSFORM_MONTH,
	CATALOG_TRANSFORM_DAY,
	CATALOG_TRANSFORM_HOUR,
	CATALOG_TRANSFORM_VOID,
	CATALOG_TRANSFORM_UNKNOWN
} CatalogTransform;

typedef struct CatalogPartitionField
{
	char *name;
	int32 source_id;
	CatalogTransform transform;
	int32 parameter;		 /* how many buckets, or the width to truncate to */
	const CatalogType *type; /* of its values; NULL if that cannot be told */
} CatalogPartitionField;

typedef struct CatalogIcebergSpec
{
	int32 id;
	int count;
	CatalogPartitionField *fields;
} CatalogIcebergSpec;

typedef struct CatalogIcebergSnapshot
{
	int64 id;
	int64 parent_id;
	int64 sequence_number;
	int64 timestamp_ms;
	int32 schema_id;
	Jsonb *summary;
	char *manifest_list; /* if NULL, as version 1 allows, then these: */
	List *manifest_locations;
} CatalogIcebergSnapshot;

/* What only some callers need is parsed from the document on demand. */
typedef struct CatalogIcebergMetadata
{
	const char *file;
	Jsonb *document;
	char *uuid;
	char *location;
	Jsonb *properties;
	int32 current_schema_id;
	int64 current_snapshot_id;
} CatalogIcebergMetadata;

/* iceberg_metadata.c */
extern char *catalog_iceberg_metadata_text(const char *file, Bytes contents);
extern CatalogIcebergMetadata *catalog_iceberg_parse_metadata(const char *file,
															  Bytes contents);
extern List *catalog_iceberg_snapshots(const CatalogIcebergMetadata *metadata);
extern CatalogIcebergSnapshot *catalog_iceberg_snapshot(
	const CatalogIcebergMetadata *metadata, const int64 *id);
extern List *catalog_iceberg_side_files(const CatalogIcebergMetadata *metadata);

/* iceberg_schema.c */
extern CatalogIcebergSchema *catalog_iceberg_schema(
	const CatalogIcebergMetadata *metadata, int32 id);
extern const CatalogIcebergField *catalog_iceberg_field(
	const CatalogIcebergSchema *schema, int64 id);
extern CatalogIcebergSpec *catalog_iceberg_spec(const CatalogIcebergMetadata *metadata,
												const CatalogIcebergSchema *schema,
												int32 id);

#endif /* CATALOG_ICEBERG_METADATA_H */
