/*
 * progress.c
 *		A notice every few seconds from long work.
 *
 * Work that ends within the first interval says nothing.
 */
#include "postgres.h"

#include "miscadmin.h"
#include "utils/timestamp.h"

#include "base/progress.h"

#define REPORT_INTERVAL_MS 5000

CatalogProgress
catalog_progress_start(const char *activity, const char *subject, const char *units)
{
	return (CatalogProgress){.activity = activity,
							 .subject = subject,
							 .units = units,
							 .reported_at = GetCurrentTimestamp()};
}

void
catalog_progress_advance(CatalogProgress *progress, int64 count)
{
	TimestampTz now = GetCurrentTimestamp();

	CHECK_FOR_INTERRUPTS();
	progress->done += count;
	if (!TimestampDifferenceExceeds(progress->reported_at, now, REPORT_INTERVAL_MS))
		return;

	progress->reported_at = now;
	ereport(NOTICE,
			(errmsg("%s \"%s\": %lld %s so far", progress->activity, progress->subject,
					(long long) progress->done, progress->units),
			 errhidestmt(true), errhidecontext(true)));
}
