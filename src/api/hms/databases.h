/*
 * databases.h
 *		The databases that an engine is told of.
 */
#ifndef CATALOG_HMS_DATABASES_H
#define CATALOG_HMS_DATABASES_H

#include "api/hms/hms.h"
#include "model/namespace.h"

extern CatalogNamespace *catalog_hms_known_database(CatalogName name);
extern List *catalog_hms_database_names(CatalogName sought);

#endif /* CATALOG_HMS_DATABASES_H */
