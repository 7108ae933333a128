/*
 * partition_row.h
 *		Writing the rows of catalog_internal.partitions.
 */
#ifndef CATALOG_PARTITION_ROW_H
#define CATALOG_PARTITION_ROW_H

#include "executor/tuptable.h"

#include "model/partition.h"

extern CatalogPartition *catalog_partition_from_slot(TupleTableSlot *slot);
extern List *catalog_partitions_copy(const CatalogTable *table, List *partitions);
extern CatalogArg catalog_partitions_to_array(const CatalogTable *table,
											  List *partitions);
extern List *catalog_partitions_from_array(ArrayType *array);

extern void catalog_partitions_insert(CatalogTable *table, List *partitions);
extern List *catalog_partitions_insert_absent(CatalogTable *table, List *partitions);
extern List *catalog_partitions_delete(CatalogTable *table, List *partitions);
extern void catalog_partition_update(const CatalogTable *table,
									 CatalogPartition *partition);

#endif /* CATALOG_PARTITION_ROW_H */
