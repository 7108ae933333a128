/*
 * table_filter.h
 *		Hive's filters on tables.
 */
#ifndef CATALOG_HMS_TABLE_FILTER_H
#define CATALOG_HMS_TABLE_FILTER_H

#include "api/hms/hms.h"

typedef struct HmsTableFilter HmsTableFilter;

extern HmsTableFilter *catalog_hms_table_filter(const char *text);
extern bool catalog_hms_table_matches(const HmsTableFilter *filter,
									  const HiveTable *table);

#endif /* CATALOG_HMS_TABLE_FILTER_H */
