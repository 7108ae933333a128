/*
 * partition_scan.h
 *		Reading a table's partitions in key order.
 */
#ifndef CATALOG_PARTITION_SCAN_H
#define CATALOG_PARTITION_SCAN_H

#include "model/partition.h"

typedef struct CatalogScan CatalogScan;

extern CatalogScan *catalog_scan_begin(CatalogTable *table, CatalogFilter *filter,
									   const CatalogKey *after);
extern CatalogPartition *catalog_scan_next(CatalogScan *scan);
extern void catalog_scan_end(CatalogScan *scan);

/* Returns false to stop.  What it allocates is freed soon after it returns. */
typedef bool (*CatalogPartitionVisitor)(CatalogTable *table,
										CatalogPartition *partition, void *arg);

extern void catalog_scan_visit(CatalogScan *scan, CatalogPartitionVisitor visit,
							   void *arg);
extern void catalog_scan_visit_keys(CatalogScan *scan, CatalogPartitionVisitor visit,
									void *arg);
extern List *catalog_scan_take(CatalogScan *scan, int limit);

extern int64 catalog_partitions_count(CatalogTable *table, CatalogFilter *filter);
extern bool catalog_partitions_probe(CatalogTable *table, CatalogFilter *filter,
									 int64 *count);
extern bool catalog_partitions_exist_now(CatalogTable *table, CatalogFilter *filter);
extern List *catalog_partitions_find(CatalogTable *table, List *sought);
extern CatalogPartition *catalog_partition_find(CatalogTable *table,
												CatalogPartition *sought);

/* partition_estimate.c */
extern double catalog_partitions_estimate(CatalogTable *table);

#endif /* CATALOG_PARTITION_SCAN_H */
