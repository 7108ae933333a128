/*
 * hive_spec.h
 *		The Hive Metastore's PartitionSpec: many partitions in one struct.
 */
#ifndef CATALOG_HIVE_SPEC_H
#define CATALOG_HIVE_SPEC_H

#include "formats/hive.h"

typedef struct HiveBarePartition
{
	ThriftList values; /* of text */
	int32_t create_time;
	int32_t last_access_time;
	char *relative_path; /* appended to the shared location, with no slash between */
	ThriftMap parameters;
} HiveBarePartition;

typedef struct HiveSharingPartitions
{
	ThriftList partitions; /* of HiveBarePartition */
	HiveStorage *storage;
} HiveSharingPartitions;

typedef struct HiveWholePartitions
{
	ThriftList partitions; /* of HivePartition */
} HiveWholePartitions;

typedef struct HivePartitionSpec
{
	char *database;
	char *table;
	char *root;
	HiveSharingPartitions *sharing;
	HiveWholePartitions *whole;
	char *catalog;
} HivePartitionSpec;

extern const ThriftType catalog_hive_partition_spec;

#endif /* CATALOG_HIVE_SPEC_H */
