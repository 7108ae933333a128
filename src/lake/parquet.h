/*
 * parquet.h
 *		Parquet files on storage, in the catalog's terms.
 */
#ifndef CATALOG_LAKE_PARQUET_H
#define CATALOG_LAKE_PARQUET_H

#include "formats/parquet.h"
#include "model/statistics.h"
#include "storage/file.h"

#define CATALOG_PARQUET "parquet"
#define CATALOG_MAX_FOOTER_BYTES (64 << 20)

typedef struct CatalogParquetFile
{
	const char *location;
	ParquetFooter footer;
} CatalogParquetFile;

/* A type in whose terms bounds are wanted. */
typedef struct CatalogBoundType
{
	CatalogType *type;
	CatalogKeySchema *schema; /* to check values with; NULL for text and bytes */
	CatalogBoundOrder *order;
} CatalogBoundType;

/* parquet_file.c */
extern CatalogParquetFile *catalog_parquet_open(const char *location);
extern CatalogParquetFile *catalog_parquet_read(CatalogPath path, int64 size);
extern bool catalog_name_is_parquet(const char *name);
extern bool catalog_file_is_parquet(CatalogPath path, int64 size);
pg_noreturn extern void catalog_parquet_report_corrupt(const char *location,
													   const char *problem);

/* parquet_schema.c */
extern List *catalog_parquet_fields(const CatalogParquetFile *file);
extern CatalogType *catalog_parquet_leaf_type(const ParquetNode *leaf);
extern char *catalog_parquet_name(const CatalogParquetFile *file,
								  const ParquetNode *node);
extern char *catalog_parquet_path(const CatalogParquetFile *file,
								  const ParquetNode *node);

/* parquet_value.c */
extern CatalogBoundType *catalog_bound_type(CatalogType *type);
extern void catalog_parquet_bounds(const ParquetNode *leaf,
								   const ParquetSummary *summary,
								   const CatalogBoundType *target, char **min,
								   char **max);

#endif /* CATALOG_LAKE_PARQUET_H */
