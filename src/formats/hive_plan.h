/*
 * hive_plan.h
 *		The Hive Metastore's resource plans.
 *
 * A "space" is a namespace of plans.  In a change, a member named "sets_" tells
 * that an absent value is to be cleared, rather than left as it is.
 */
#ifndef CATALOG_HIVE_PLAN_H
#define CATALOG_HIVE_PLAN_H

#include "formats/thrift_binary.h"

typedef enum HivePlanStatus
{
	HIVE_PLAN_ACTIVE = 1,
	HIVE_PLAN_ENABLED,
	HIVE_PLAN_DISABLED
} HivePlanStatus;

typedef struct HivePlan
{
	char *name;
	ThriftOptional status;
	ThriftOptional parallelism;
	ThriftOptional sets_parallelism;
	char *default_pool;
	ThriftOptional sets_default_pool;
	char *space;
} HivePlan;

typedef struct HivePool
{
	char *plan;
	char *path;
	ThriftOptional share;
	ThriftOptional parallelism;
	char *scheduling;
	ThriftOptional sets_scheduling;
	char *space;
} HivePool;

typedef struct HiveMapping
{
	char *plan;
	char *entity_type;
	char *entity_name;
	char *pool;
	ThriftOptional ordering;
	char *space;
} HiveMapping;

typedef struct HiveTrigger
{
	char *plan;
	char *name;
	char *condition;
	char *action;
	ThriftOptional unmanaged;
	char *space;
} HiveTrigger;

/* That a trigger watches a pool. */
typedef struct HiveWatch
{
	char *pool;
	char *trigger;
} HiveWatch;

typedef struct HiveFullPlan
{
	HivePlan *plan;
	ThriftList pools;
	ThriftList mappings;
	ThriftList triggers;
	ThriftList watches;
} HiveFullPlan;

extern const ThriftType catalog_hive_plan, catalog_hive_plan_change, catalog_hive_pool,
	catalog_hive_pool_change, catalog_hive_mapping, catalog_hive_trigger,
	catalog_hive_full_plan;

#endif /* CATALOG_HIVE_PLAN_H */
