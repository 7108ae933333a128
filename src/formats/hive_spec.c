/*
 * hive_spec.c
 *		The field ids of the Hive Metastore's PartitionSpec.
 */
#include "formats/hive_spec.h"

/* clang-format off */

static const ThriftType bare_type = THRIFT_STRUCT_TYPE(
	HiveBarePartition,
	THRIFT_FILLED(HiveBarePartition, 1, values, &catalog_thrift_texts),
	THRIFT_OPTIONAL(HiveBarePartition, 2, create_time, &catalog_thrift_i32),
	THRIFT_OPTIONAL(HiveBarePartition, 3, last_access_time, &catalog_thrift_i32),
	THRIFT_OPTIONAL(HiveBarePartition, 4, relative_path, &catalog_thrift_text),
	THRIFT_FILLED(HiveBarePartition, 5, parameters, &catalog_thrift_text_map));

static const ThriftType sharing_type = THRIFT_STRUCT_TYPE(
	HiveSharingPartitions,
	THRIFT_FILLED(HiveSharingPartitions, 1, partitions, THRIFT_LIST_OF(&bare_type)),
	THRIFT_REQUIRED(HiveSharingPartitions, 2, storage, &catalog_hive_storage));

static const ThriftType whole_type = THRIFT_STRUCT_TYPE(
	HiveWholePartitions,
	THRIFT_FILLED(HiveWholePartitions, 1, partitions, THRIFT_LIST_OF(&catalog_hive_partition)));

const ThriftType catalog_hive_partition_spec = THRIFT_STRUCT_TYPE(
	HivePartitionSpec,
	THRIFT_OPTIONAL(HivePartitionSpec, 1, database, &catalog_thrift_text),
	THRIFT_OPTIONAL(HivePartitionSpec, 2, table, &catalog_thrift_text),
	THRIFT_OPTIONAL(HivePartitionSpec, 3, root, &catalog_thrift_text),
	THRIFT_OPTIONAL(HivePartitionSpec, 4, sharing, &sharing_type),
	THRIFT_OPTIONAL(HivePartitionSpec, 5, whole, &whole_type),
	THRIFT_OPTIONAL(HivePartitionSpec, 6, catalog, &catalog_thrift_text));

/* clang-format on */
