/*
 * hive_definitions.c
 *		The field ids of functions, procedures, connectors, types and indexes.
 */
#include "formats/hive_definitions.h"

/* clang-format off */

static const ThriftType resource_type = THRIFT_STRUCT_TYPE(
	HiveResource,
	THRIFT_REQUIRED(HiveResource, 1, type, &catalog_thrift_i32),
	THRIFT_REQUIRED(HiveResource, 2, uri, &catalog_thrift_text));

const ThriftType catalog_hive_function = THRIFT_STRUCT_TYPE(
	HiveFunction,
	THRIFT_REQUIRED(HiveFunction, 1, name, &catalog_thrift_text),
	THRIFT_REQUIRED(HiveFunction, 2, database, &catalog_thrift_text),
	THRIFT_REQUIRED(HiveFunction, 3, class_name, &catalog_thrift_text),
	THRIFT_OPTIONAL(HiveFunction, 4, origin.owner, &catalog_thrift_text),
	THRIFT_OPTIONAL(HiveFunction, 5, origin.owner_type, &catalog_thrift_optional_i32),
	THRIFT_OPTIONAL(HiveFunction, 6, origin.create_time, &catalog_thrift_optional_i32),
	THRIFT_OPTIONAL(HiveFunction, 7, type, &catalog_thrift_optional_i32),
	THRIFT_FILLED(HiveFunction, 8, resources, THRIFT_LIST_OF(&resource_type)),
	THRIFT_OPTIONAL(HiveFunction, 9, catalog, &catalog_thrift_text));

const ThriftType catalog_hive_procedure = THRIFT_STRUCT_TYPE(
	HiveProcedure,
	THRIFT_REQUIRED(HiveProcedure, 1, name, &catalog_thrift_text),
	THRIFT_REQUIRED(HiveProcedure, 2, database, &catalog_thrift_text),
	THRIFT_OPTIONAL(HiveProcedure, 3, catalog, &catalog_thrift_text),
	THRIFT_OPTIONAL(HiveProcedure, 4, origin.owner, &catalog_thrift_text),
	THRIFT_REQUIRED(HiveProcedure, 5, source, &catalog_thrift_text));

const ThriftType catalog_hive_connector = THRIFT_STRUCT_TYPE(
	HiveConnector,
	THRIFT_REQUIRED(HiveConnector, 1, name, &catalog_thrift_text),
	THRIFT_REQUIRED(HiveConnector, 2, type, &catalog_thrift_text),
	THRIFT_REQUIRED(HiveConnector, 3, url, &catalog_thrift_text),
	THRIFT_OPTIONAL(HiveConnector, 4, description, &catalog_thrift_text),
	THRIFT_FILLED(HiveConnector, 5, parameters, &catalog_thrift_text_map),
	THRIFT_OPTIONAL(HiveConnector, 6, origin.owner, &catalog_thrift_text),
	THRIFT_OPTIONAL(HiveConnector, 7, origin.owner_type, &catalog_thrift_optional_i32),
	THRIFT_OPTIONAL(HiveConnector, 8, origin.create_time, &catalog_thrift_optional_i32));

const ThriftType catalog_hive_type = THRIFT_STRUCT_TYPE(
	HiveType,
	THRIFT_REQUIRED(HiveType, 1, name, &catalog_thrift_text),
	THRIFT_OPTIONAL(HiveType, 2, first, &catalog_thrift_text),
	THRIFT_OPTIONAL(HiveType, 3, second, &catalog_thrift_text),
	THRIFT_OPTIONAL(HiveType, 4, fields, THRIFT_LIST_OF(&catalog_hive_field)));

const ThriftType catalog_hive_index = THRIFT_STRUCT_TYPE(
	HiveIndex,
	THRIFT_REQUIRED(HiveIndex, 1, name, &catalog_thrift_text),
	THRIFT_OPTIONAL(HiveIndex, 2, handler, &catalog_thrift_text),
	THRIFT_REQUIRED(HiveIndex, 3, database, &catalog_thrift_text),
	THRIFT_REQUIRED(HiveIndex, 4, table, &catalog_thrift_text),
	THRIFT_OPTIONAL(HiveIndex, 5, create_time, &catalog_thrift_i32),
	THRIFT_OPTIONAL(HiveIndex, 6, last_access_time, &catalog_thrift_i32),
	THRIFT_OPTIONAL(HiveIndex, 7, index_table, &catalog_thrift_text),
	THRIFT_REQUIRED(HiveIndex, 8, storage, &catalog_hive_storage),
	THRIFT_FILLED(HiveIndex, 9, parameters, &catalog_thrift_text_map),
	THRIFT_OPTIONAL(HiveIndex, 10, deferred_rebuild, &catalog_thrift_bool));

/* clang-format on */
