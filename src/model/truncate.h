/*
 * truncate.h
 *		Emptying a table or its partitions, which themselves stay.
 */
#ifndef CATALOG_TRUNCATE_H
#define CATALOG_TRUNCATE_H

#include "model/partition.h"

extern CatalogTable *catalog_truncate_open(CatalogName name);
extern void catalog_check_truncate(CatalogTable *table, bool keep_files);
extern void catalog_truncate(CatalogTable *table, List *partitions, bool keep_files);

#endif /* CATALOG_TRUNCATE_H */
