/*
 * catalogs.h
 *		Hive's catalogs as the model's.
 */
#ifndef CATALOG_HMS_CATALOGS_H
#define CATALOG_HMS_CATALOGS_H

#include "formats/hive.h"
#include "model/namespace.h"

extern CatalogNamespaceOptions catalog_hms_catalog_options(const HiveCatalog *catalog);

#endif /* CATALOG_HMS_CATALOGS_H */
