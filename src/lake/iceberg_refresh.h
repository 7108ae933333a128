/*
 * iceberg_refresh.h
 *		Copying an Iceberg table's schema into the catalog.
 */
#ifndef CATALOG_ICEBERG_REFRESH_H
#define CATALOG_ICEBERG_REFRESH_H

#include "model/table.h"

extern void catalog_iceberg_refresh(CatalogName name, const CatalogTable *unlocked);

#endif /* CATALOG_ICEBERG_REFRESH_H */
