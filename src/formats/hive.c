/*
 * hive.c
 *		The field ids of the Hive Metastore's main structs.
 *
 * Hive declares almost no field required.  Those that are required here are the
 * ones without which an object means nothing, so that no user need check for them.
 */
#include "formats/hive.h"

/* clang-format off */

const ThriftType catalog_hive_catalog = THRIFT_STRUCT_TYPE(
	HiveCatalog,
	THRIFT_REQUIRED(HiveCatalog, 1, name, &catalog_thrift_text),
	THRIFT_OPTIONAL(HiveCatalog, 2, description, &catalog_thrift_text),
	THRIFT_OPTIONAL(HiveCatalog, 3, location, &catalog_thrift_text),
	THRIFT_OPTIONAL(HiveCatalog, 4, create_time, &catalog_thrift_optional_i32));

const ThriftType catalog_hive_database = THRIFT_STRUCT_TYPE(
	HiveDatabase,
	THRIFT_REQUIRED(HiveDatabase, 1, name, &catalog_thrift_text),
	THRIFT_OPTIONAL(HiveDatabase, 2, description, &catalog_thrift_text),
	THRIFT_OPTIONAL(HiveDatabase, 3, location, &catalog_thrift_text),
	THRIFT_FILLED(HiveDatabase, 4, parameters, &catalog_thrift_text_map),
	THRIFT_OPTIONAL(HiveDatabase, 6, owner, &catalog_thrift_text),
	THRIFT_OPTIONAL(HiveDatabase, 7, owner_type, &catalog_thrift_optional_i32),
	THRIFT_OPTIONAL(HiveDatabase, 8, catalog, &catalog_thrift_text),
	THRIFT_OPTIONAL(HiveDatabase, 9, create_time, &catalog_thrift_optional_i32),
	THRIFT_OPTIONAL(HiveDatabase, 10, managed_location, &catalog_thrift_text),
	THRIFT_OPTIONAL(HiveDatabase, 11, type, &catalog_thrift_optional_i32),
	THRIFT_OPTIONAL(HiveDatabase, 12, connector, &catalog_thrift_text),
	THRIFT_OPTIONAL(HiveDatabase, 13, remote_name, &catalog_thrift_text));

const ThriftType catalog_hive_field = THRIFT_STRUCT_TYPE(
	HiveField,
	THRIFT_REQUIRED(HiveField, 1, name, &catalog_thrift_text),
	THRIFT_REQUIRED(HiveField, 2, type, &catalog_thrift_text),
	THRIFT_OPTIONAL(HiveField, 3, comment, &catalog_thrift_text));

static const ThriftType serde_type = THRIFT_STRUCT_TYPE(
	HiveSerde,
	THRIFT_OPTIONAL(HiveSerde, 1, name, &catalog_thrift_text),
	THRIFT_OPTIONAL(HiveSerde, 2, library, &catalog_thrift_text),
	THRIFT_FILLED(HiveSerde, 3, parameters, &catalog_thrift_text_map),
	THRIFT_OPTIONAL(HiveSerde, 4, description, &catalog_thrift_text),
	THRIFT_OPTIONAL(HiveSerde, 5, serializer, &catalog_thrift_text),
	THRIFT_OPTIONAL(HiveSerde, 6, deserializer, &catalog_thrift_text),
	THRIFT_OPTIONAL(HiveSerde, 7, type, &catalog_thrift_optional_i32));

static const ThriftType order_type = THRIFT_STRUCT_TYPE(
	HiveOrder,
	THRIFT_REQUIRED(HiveOrder, 1, column, &catalog_thrift_text),
	THRIFT_OPTIONAL(HiveOrder, 2, ascending, &catalog_thrift_i32));

static const ThriftType skew_type = THRIFT_STRUCT_TYPE(
	HiveSkew,
	THRIFT_FILLED(HiveSkew, 1, columns, &catalog_thrift_texts),
	THRIFT_FILLED(HiveSkew, 2, values, THRIFT_LIST_OF(&catalog_thrift_texts)),
	THRIFT_FILLED(HiveSkew, 3, locations, THRIFT_MAP_OF(&catalog_thrift_texts, &catalog_thrift_text)));

const ThriftType catalog_hive_storage = THRIFT_STRUCT_TYPE(
	HiveStorage,
	THRIFT_FILLED(HiveStorage, 1, columns, THRIFT_SHARED_LIST_OF(&catalog_hive_field)),
	THRIFT_OPTIONAL(HiveStorage, 2, location, &catalog_thrift_text),
	THRIFT_OPTIONAL(HiveStorage, 3, input_format, &catalog_thrift_text),
	THRIFT_OPTIONAL(HiveStorage, 4, output_format, &catalog_thrift_text),
	THRIFT_OPTIONAL(HiveStorage, 5, compressed, &catalog_thrift_bool),
	THRIFT_OPTIONAL(HiveStorage, 6, bucket_count, &catalog_thrift_i32),
	THRIFT_OPTIONAL(HiveStorage, 7, serde, &serde_type),
	THRIFT_FILLED(HiveStorage, 8, bucket_columns, &catalog_thrift_texts),
	THRIFT_FILLED(HiveStorage, 9, sort_columns, THRIFT_LIST_OF(&order_type)),
	THRIFT_FILLED(HiveStorage, 10, parameters, &catalog_thrift_text_map),
	THRIFT_OPTIONAL(HiveStorage, 11, skew, &skew_type),
	THRIFT_OPTIONAL(HiveStorage, 12, in_subdirectories, &catalog_thrift_optional_bool));

const ThriftType catalog_hive_creation = THRIFT_STRUCT_TYPE(
	HiveCreation,
	THRIFT_OPTIONAL(HiveCreation, 1, catalog, &catalog_thrift_text),
	THRIFT_OPTIONAL(HiveCreation, 2, database, &catalog_thrift_text),
	THRIFT_OPTIONAL(HiveCreation, 3, table, &catalog_thrift_text),
	THRIFT_FILLED(HiveCreation, 4, sources, THRIFT_SET_OF(&catalog_thrift_text)),
	THRIFT_OPTIONAL(HiveCreation, 5, valid_transactions, &catalog_thrift_text),
	THRIFT_OPTIONAL(HiveCreation, 6, materialized_at, &catalog_thrift_optional_i64));

const ThriftType catalog_hive_table = THRIFT_STRUCT_TYPE(
	HiveTable,
	THRIFT_REQUIRED(HiveTable, 1, name, &catalog_thrift_text),
	THRIFT_REQUIRED(HiveTable, 2, database, &catalog_thrift_text),
	THRIFT_OPTIONAL(HiveTable, 3, owner, &catalog_thrift_text),
	THRIFT_OPTIONAL(HiveTable, 4, create_time, &catalog_thrift_i32),
	THRIFT_OPTIONAL(HiveTable, 5, last_access_time, &catalog_thrift_i32),
	THRIFT_OPTIONAL(HiveTable, 6, retention, &catalog_thrift_i32),
	THRIFT_OPTIONAL(HiveTable, 7, storage, &catalog_hive_storage),
	THRIFT_FILLED(HiveTable, 8, keys, THRIFT_LIST_OF(&catalog_hive_field)),
	THRIFT_FILLED(HiveTable, 9, parameters, &catalog_thrift_text_map),
	THRIFT_OPTIONAL(HiveTable, 10, original_text, &catalog_thrift_text),
	THRIFT_OPTIONAL(HiveTable, 11, expanded_text, &catalog_thrift_text),
	THRIFT_OPTIONAL(HiveTable, 12, type, &catalog_thrift_text),
	THRIFT_OPTIONAL(HiveTable, 14, temporary, &catalog_thrift_optional_bool),
	THRIFT_OPTIONAL(HiveTable, 15, rewrite_enabled, &catalog_thrift_optional_bool),
	THRIFT_OPTIONAL(HiveTable, 16, creation, &catalog_hive_creation),
	THRIFT_OPTIONAL(HiveTable, 17, catalog, &catalog_thrift_text),
	THRIFT_OPTIONAL(HiveTable, 18, owner_type, &catalog_thrift_optional_i32),
	THRIFT_OPTIONAL(HiveTable, 19, write_id, &catalog_thrift_optional_i64),
	THRIFT_OPTIONAL(HiveTable, 25, id, &catalog_thrift_optional_i64));

const ThriftType catalog_hive_partition = THRIFT_STRUCT_TYPE(
	HivePartition,
	THRIFT_FILLED(HivePartition, 1, values, &catalog_thrift_texts),
	THRIFT_OPTIONAL(HivePartition, 2, database, &catalog_thrift_text),
	THRIFT_OPTIONAL(HivePartition, 3, table, &catalog_thrift_text),
	THRIFT_OPTIONAL(HivePartition, 4, create_time, &catalog_thrift_i32),
	THRIFT_OPTIONAL(HivePartition, 5, last_access_time, &catalog_thrift_i32),
	THRIFT_OPTIONAL(HivePartition, 6, storage, &catalog_hive_storage),
	THRIFT_FILLED(HivePartition, 7, parameters, &catalog_thrift_text_map),
	THRIFT_OPTIONAL(HivePartition, 9, catalog, &catalog_thrift_text),
	THRIFT_OPTIONAL(HivePartition, 10, write_id, &catalog_thrift_optional_i64));

const ThriftType catalog_hive_environment = THRIFT_STRUCT_TYPE(
	HiveEnvironment,
	THRIFT_FILLED(HiveEnvironment, 1, properties, &catalog_thrift_text_map));

const ThriftType catalog_hive_progress = THRIFT_STRUCT_TYPE(
	HiveProgress,
	THRIFT_REQUIRED(HiveProgress, 1, id, &catalog_thrift_text),
	THRIFT_OPTIONAL(HiveProgress, 2, message, &catalog_thrift_text),
	THRIFT_FILLED(HiveProgress, 3, finished, &catalog_thrift_bool));

/* clang-format on */
