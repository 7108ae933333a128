/*
 * hive_plan.c
 *		The field ids of the Hive Metastore's resource plans.
 */
#include "formats/hive_plan.h"

/* clang-format off */

const ThriftType catalog_hive_plan = THRIFT_STRUCT_TYPE(
	HivePlan,
	THRIFT_REQUIRED(HivePlan, 1, name, &catalog_thrift_text),
	THRIFT_OPTIONAL(HivePlan, 2, status, &catalog_thrift_optional_i32),
	THRIFT_OPTIONAL(HivePlan, 3, parallelism, &catalog_thrift_optional_i32),
	THRIFT_OPTIONAL(HivePlan, 4, default_pool, &catalog_thrift_text),
	THRIFT_OPTIONAL(HivePlan, 5, space, &catalog_thrift_text));

const ThriftType catalog_hive_plan_change = THRIFT_STRUCT_TYPE(
	HivePlan,
	THRIFT_OPTIONAL(HivePlan, 1, name, &catalog_thrift_text),
	THRIFT_OPTIONAL(HivePlan, 2, status, &catalog_thrift_optional_i32),
	THRIFT_OPTIONAL(HivePlan, 4, parallelism, &catalog_thrift_optional_i32),
	THRIFT_OPTIONAL(HivePlan, 5, sets_parallelism, &catalog_thrift_optional_bool),
	THRIFT_OPTIONAL(HivePlan, 6, default_pool, &catalog_thrift_text),
	THRIFT_OPTIONAL(HivePlan, 7, sets_default_pool, &catalog_thrift_optional_bool),
	THRIFT_OPTIONAL(HivePlan, 8, space, &catalog_thrift_text));

const ThriftType catalog_hive_pool = THRIFT_STRUCT_TYPE(
	HivePool,
	THRIFT_REQUIRED(HivePool, 1, plan, &catalog_thrift_text),
	THRIFT_REQUIRED(HivePool, 2, path, &catalog_thrift_text),
	THRIFT_OPTIONAL(HivePool, 3, share, &catalog_thrift_optional_double),
	THRIFT_OPTIONAL(HivePool, 4, parallelism, &catalog_thrift_optional_i32),
	THRIFT_OPTIONAL(HivePool, 5, scheduling, &catalog_thrift_text),
	THRIFT_OPTIONAL(HivePool, 6, space, &catalog_thrift_text));

const ThriftType catalog_hive_pool_change = THRIFT_STRUCT_TYPE(
	HivePool,
	THRIFT_REQUIRED(HivePool, 1, plan, &catalog_thrift_text),
	THRIFT_REQUIRED(HivePool, 2, path, &catalog_thrift_text),
	THRIFT_OPTIONAL(HivePool, 3, share, &catalog_thrift_optional_double),
	THRIFT_OPTIONAL(HivePool, 4, parallelism, &catalog_thrift_optional_i32),
	THRIFT_OPTIONAL(HivePool, 5, scheduling, &catalog_thrift_text),
	THRIFT_OPTIONAL(HivePool, 6, sets_scheduling, &catalog_thrift_optional_bool),
	THRIFT_OPTIONAL(HivePool, 7, space, &catalog_thrift_text));

const ThriftType catalog_hive_mapping = THRIFT_STRUCT_TYPE(
	HiveMapping,
	THRIFT_REQUIRED(HiveMapping, 1, plan, &catalog_thrift_text),
	THRIFT_REQUIRED(HiveMapping, 2, entity_type, &catalog_thrift_text),
	THRIFT_REQUIRED(HiveMapping, 3, entity_name, &catalog_thrift_text),
	THRIFT_OPTIONAL(HiveMapping, 4, pool, &catalog_thrift_text),
	THRIFT_OPTIONAL(HiveMapping, 5, ordering, &catalog_thrift_optional_i32),
	THRIFT_OPTIONAL(HiveMapping, 6, space, &catalog_thrift_text));

const ThriftType catalog_hive_trigger = THRIFT_STRUCT_TYPE(
	HiveTrigger,
	THRIFT_REQUIRED(HiveTrigger, 1, plan, &catalog_thrift_text),
	THRIFT_REQUIRED(HiveTrigger, 2, name, &catalog_thrift_text),
	THRIFT_OPTIONAL(HiveTrigger, 3, condition, &catalog_thrift_text),
	THRIFT_OPTIONAL(HiveTrigger, 4, action, &catalog_thrift_text),
	THRIFT_OPTIONAL(HiveTrigger, 5, unmanaged, &catalog_thrift_optional_bool),
	THRIFT_OPTIONAL(HiveTrigger, 6, space, &catalog_thrift_text));

static const ThriftType watch_type = THRIFT_STRUCT_TYPE(
	HiveWatch,
	THRIFT_REQUIRED(HiveWatch, 1, pool, &catalog_thrift_text),
	THRIFT_REQUIRED(HiveWatch, 2, trigger, &catalog_thrift_text));

const ThriftType catalog_hive_full_plan = THRIFT_STRUCT_TYPE(
	HiveFullPlan,
	THRIFT_REQUIRED(HiveFullPlan, 1, plan, &catalog_hive_plan),
	THRIFT_REQUIRED(HiveFullPlan, 2, pools, THRIFT_LIST_OF(&catalog_hive_pool)),
	THRIFT_REQUIRED(HiveFullPlan, 3, mappings, THRIFT_LIST_OF(&catalog_hive_mapping)),
	THRIFT_REQUIRED(HiveFullPlan, 4, triggers, THRIFT_LIST_OF(&catalog_hive_trigger)),
	THRIFT_REQUIRED(HiveFullPlan, 5, watches, THRIFT_LIST_OF(&watch_type)));

/* clang-format on */
