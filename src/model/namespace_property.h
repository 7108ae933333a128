/*
 * namespace_property.h
 *		A database's properties as Iceberg's clients see them.
 */
#ifndef CATALOG_NAMESPACE_PROPERTY_H
#define CATALOG_NAMESPACE_PROPERTY_H

#include "model/namespace.h"

extern const char *catalog_namespace_property(const CatalogNamespace *database,
											  const char *key);
extern bool catalog_namespace_take_property(CatalogNamespaceOptions *changes,
											const char *key, char *value);

#endif /* CATALOG_NAMESPACE_PROPERTY_H */
