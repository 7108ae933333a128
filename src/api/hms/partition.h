/*
 * partition.h
 *		Hive's Partition as the model's, and back.  Nothing here touches a file.
 */
#ifndef CATALOG_HMS_PARTITION_H
#define CATALOG_HMS_PARTITION_H

#include "api/hms/hms.h"
#include "model/partition_revise.h"

/*
 * Converts the partitions of one table, and each of their descriptors only once.
 * It lives in the memory context that is current when it is made.
 */
typedef struct HmsConverter HmsConverter;

extern HmsConverter *catalog_hms_converter(CatalogTable *table);

extern ThriftList catalog_hms_partition_values(CatalogTable *table,
											   CatalogPartition *partition);
extern HivePartition catalog_hms_partition(HmsConverter *converter,
										   CatalogPartition *partition);
extern void catalog_hms_reply_partition(HmsCall *call, HmsConverter *converter,
										CatalogPartition *partition);
extern void catalog_hms_reply_partitions(HmsCall *call, HmsConverter *converter,
										 List *partitions);

extern void catalog_hms_receive_partitions(HmsCall *call, const CatalogTable *table,
										   ThriftList given, ThriftList columns);

/* These two may store a descriptor, so the table must be open for writing. */
extern CatalogPartition *catalog_hms_new_partition(HmsConverter *converter,
												   const HivePartition *given);
extern CatalogPartitionEdit catalog_hms_partition_edit(HmsConverter *converter,
													   const CatalogDescriptor *base,
													   const HivePartition *given);

/* The key and name of the partition with these values. */
static inline CatalogPartition *
catalog_hms_partition_sought(CatalogTable *table, ThriftList values)
{
	return catalog_partition_of_values(table, values.items, values.count);
}

#endif /* CATALOG_HMS_PARTITION_H */
