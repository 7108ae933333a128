/*
 * levels.h
 *		Databases as Iceberg's nested namespaces.
 */
#ifndef CATALOG_LEVELS_H
#define CATALOG_LEVELS_H

#include "model/namespace.h"

/* Levels are a List of C strings. */
extern char *catalog_levels_join(List *levels);
extern List *catalog_levels_beneath(char *catalog, List *parent);
extern CatalogNamespace *catalog_levels_create(char *catalog, List *levels,
											   CatalogNamespaceOptions options,
											   bool if_not_exists);

#endif /* CATALOG_LEVELS_H */
