/*
 * partition_gaps.h
 *		Finding the days, hours or numbers for which a table has no partition.
 */
#ifndef CATALOG_PARTITION_GAPS_H
#define CATALOG_PARTITION_GAPS_H

#include "model/partition.h"

/* The arguments of partition_gaps.  All but the key are optional. */
typedef struct CatalogGapRequest
{
	char *key; /* a name, or several with commas between */
	CatalogFilter *filter;
	char *since;
	char *until;
	char *step;
	List *per; /* names of keys */
} CatalogGapRequest;

/* A run of missing steps.  Its names are partition names with only some keys. */
typedef struct CatalogGap
{
	const char *series; /* NULL unless "per" was given */
	char *first;
	char *last;
	int64 count;
	bool is_time;
	Timestamp first_time;
	Timestamp last_time;
} CatalogGap;

typedef void (*CatalogGapVisitor)(const CatalogGap *gap, void *arg);

extern void catalog_visit_gaps(CatalogTable *table, const CatalogGapRequest *request,
							   CatalogGapVisitor visit, void *arg);

#endif /* CATALOG_PARTITION_GAPS_H */
