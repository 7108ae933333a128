/*
 * analyze.h
 *		A table's statistics, from the footers of its Parquet files.
 */
#ifndef CATALOG_ANALYZE_H
#define CATALOG_ANALYZE_H

#include "model/statistics.h"

/* Sets CATALOG_BASIC_COUNTS totals, over the partitions that the filter keeps. */
extern void catalog_analyze_table(CatalogName name, const char *filter, int64 *totals);

#endif /* CATALOG_ANALYZE_H */
