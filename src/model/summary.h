/*
 * summary.h
 *		A table's totals, and its outermost partitions.
 */
#ifndef CATALOG_SUMMARY_H
#define CATALOG_SUMMARY_H

#include "model/statistics.h"

/* What is not known is a null pointer, or CATALOG_UNKNOWN_COUNT. */
typedef struct CatalogSummary
{
	int64 partitions;
	int64 partitions_with_statistics;
	int64 counts[CATALOG_BASIC_COUNTS];
	int64 average_file_bytes;

	/* Of these, only the key and the time of creation are set. */
	CatalogPartition *first; /* in key order, of those that have no NULL value */
	CatalogPartition *last;
	CatalogPartition *newest; /* the last to be added */
} CatalogSummary;

extern CatalogSummary catalog_summarize(CatalogTable *table);

#endif /* CATALOG_SUMMARY_H */
