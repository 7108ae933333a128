/*
 * statistics.h
 *		Hive's column statistics as the model's, and back.
 */
#ifndef CATALOG_HMS_STATISTICS_H
#define CATALOG_HMS_STATISTICS_H

#include "api/hms/hms.h"
#include "formats/hive_statistics.h"
#include "model/statistics.h"

/* A table's columns and keys, prepared for any number of conversions. */
typedef struct HmsColumnSet HmsColumnSet;

/* statistics_value.c */
extern HmsColumnSet *catalog_hms_column_set(CatalogTable *table);
extern CatalogColumnStatistics *catalog_hms_model_statistics(
	HmsColumnSet *set, const HiveColumnStatistics *given);
extern ThriftList catalog_hms_hive_statistics(HmsColumnSet *set, List *stored,
											  const char *engine,
											  const ThriftList *names);

/* statistics.c */
extern void catalog_hms_store_statistics(CatalogName name, List *levels,
										 const char *engine, bool merge);
extern HiveStatistics catalog_hms_statistics(CatalogTable *table, HmsColumnSet *set,
											 CatalogPartition *partition,
											 const char *engine, char *column);
extern void catalog_hms_attach_statistics(HmsCall *call, int field,
										  HiveStatistics statistics);

#endif /* CATALOG_HMS_STATISTICS_H */
