/*
 * metrics.c
 *		The route that takes engines' metrics.
 */
#include "postgres.h"

#include "api/rest/rest.h"
#include "base/text.h"
#include "model/metrics.h"

static const CatalogDocShape report_shape[] = {
	{"report-type", CATALOG_A_TEXT, true}, {"table-name", CATALOG_A_TEXT, true},
	{"snapshot-id", CATALOG_A_LONG, true}, {"metrics", CATALOG_AN_OBJECT, true},
	{"metadata", CATALOG_A_TEXT_MAP},	   {0}};

/* Types other than "scan-report" and "commit-report" are allowed for. */
void
catalog_rest_report_metrics(RestCall *call)
{
	CatalogDoc *report = catalog_rest_body(call);
	CatalogTable *table =
		catalog_rest_find_table(call, call->subject, CATALOG_SEE_STATEMENT);

	catalog_doc_check(report, report_shape);
	catalog_metrics_keep(
		table,
		catalog_same_name(catalog_doc_text(report, "report-type", true),
						  "commit-report"),
		catalog_doc_to_string(report));
}
