/*
 * managed.h
 *		What engines count on a metastore to do with a table's directory.
 */
#ifndef CATALOG_MANAGED_H
#define CATALOG_MANAGED_H

#include "model/table.h"

/* managed.c */
extern void catalog_require_manageable(const char *table_name, const char *location);
extern void catalog_require_purgeable(CatalogTable *table);
extern void catalog_require_partitions_purgeable(CatalogTable *table, List *partitions);

/* measure.c */
extern bool catalog_directory_measure(const char *location, int64 *files, int64 *bytes);
extern List *catalog_measure_partitions(CatalogTable *table, List *partitions);

#endif /* CATALOG_MANAGED_H */
