/*
 * progress.h
 *		A notice every few seconds from long work.
 */
#ifndef CATALOG_PROGRESS_H
#define CATALOG_PROGRESS_H

#include "datatype/timestamp.h"

typedef struct CatalogProgress
{
	const char *activity;
	const char *subject;
	const char *units;
	int64 done;
	TimestampTz reported_at;
} CatalogProgress;

/* The notices read: listing "hive.sales.orders": 52000 files so far */
extern CatalogProgress catalog_progress_start(const char *activity, const char *subject,
											  const char *units);

/* Also checks for interrupts.  Cheap enough to call for every file. */
extern void catalog_progress_advance(CatalogProgress *progress, int64 count);

#endif /* CATALOG_PROGRESS_H */
