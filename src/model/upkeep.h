/*
 * upkeep.h
 *		Tables whose properties ask maintenance to look after their partitions.
 */
#ifndef CATALOG_UPKEEP_H
#define CATALOG_UPKEEP_H

#include "model/partition.h"

#define CATALOG_DISCOVER_PROPERTY "discover.partitions"
#define CATALOG_RETENTION_PROPERTY "partition.retention.period"

/* One row of the view maintenance_log. */
typedef struct CatalogUpkeep
{
	int64 table_id;
	const char *task;
	TimestampTz started_at;
	int64 added;
	int64 dropped;
	int64 skipped;
	const ErrorData *error;
} CatalogUpkeep;

extern List *catalog_tables_to_keep_up(void);
extern bool catalog_table_discovers(CatalogTable *table);
extern void catalog_upkeep_check_change(const CatalogTable *table,
										const CatalogTableDefinition *old,
										const CatalogTableDefinition *definition);
extern void catalog_upkeep_check_owner(CatalogTable *table, Oid new_owner);
extern int64 catalog_expire_partitions(int64 table_id);
extern List *catalog_partitions_unexpired(CatalogTable *table, List *found);
extern void catalog_upkeep_log(const CatalogUpkeep *upkeep);
extern bool catalog_upkeep_trim_log(void);

#endif /* CATALOG_UPKEEP_H */
