/*
 * metrics.h
 *		What engines report of their scans and commits.
 */
#ifndef CATALOG_METRICS_H
#define CATALOG_METRICS_H

#include "model/table.h"

extern void catalog_metrics_keep(const CatalogTable *table, bool of_commit,
								 const char *json);
extern bool catalog_metrics_trim(void);

#endif /* CATALOG_METRICS_H */
