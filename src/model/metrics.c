/*
 * metrics.c
 *		What engines report of their scans and commits.
 *
 * A report takes no lock, so that scans never get in the way of commits.  Like an
 * event, it may therefore outlast its table, until it expires.
 */
#include "postgres.h"

#include "access/xact.h"

#include "base/row.h"
#include "base/settings.h"
#include "model/access.h"
#include "model/change.h"
#include "model/metrics.h"

/* Any reader can send reports, and a real one takes a few kilobytes. */
#define MAX_REPORT_BYTES (256 << 10)

/* A standby drops it: the client would only warn after each of its scans. */
void
catalog_metrics_keep(const CatalogTable *table, bool of_commit, const char *json)
{
	catalog_require(&table->object, of_commit ? CATALOG_UPDATE : CATALOG_SELECT);
	if (strlen(json) > MAX_REPORT_BYTES)
		ereport(ERROR,
				(errcode(ERRCODE_PROGRAM_LIMIT_EXCEEDED),
				 errmsg("a report can have at most %d bytes", MAX_REPORT_BYTES)));
	if (XactReadOnly)
		return;
	catalog_insert_row(
		"metrics", {"table_id", catalog_arg_id(table->object.id)},
		{"reported_at", catalog_arg_time(GetCurrentTimestamp())},
		{"reported_by", catalog_arg_text(catalog_actor())},
		{"report",
		 catalog_arg(JSONBOID, DirectFunctionCall1(jsonb_in, CStringGetDatum(json)))});
}

/* A step of maintenance. */
bool
catalog_metrics_trim(void)
{
	catalog_query_bulk(
		CATALOG_SEE_CURRENT,
		"DELETE FROM catalog_internal.metrics WHERE reported_at < $1",
		catalog_arg_time(catalog_retention_start(catalog_event_retention)));
	return false;
}
