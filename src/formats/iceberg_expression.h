/*
 * iceberg_expression.h
 *		Iceberg's JSON expressions, as filters.
 */
#ifndef CATALOG_ICEBERG_EXPRESSION_H
#define CATALOG_ICEBERG_EXPRESSION_H

#include "base/document.h"
#include "formats/iceberg_metadata.h"
#include "types/filter_tree.h"

/* What the names in an expression stand for. */
typedef struct CatalogIcebergScope
{
	const CatalogIcebergSchema *schema;
	bool any_case;
} CatalogIcebergScope;

/* These raise 22023.  A name within a list or a map gives the list or the map. */
extern const CatalogIcebergField *catalog_iceberg_resolve(CatalogIcebergScope scope,
														  const char *name);
extern CatalogPredicate *catalog_iceberg_expression(CatalogIcebergScope scope,
													CatalogDoc *expression);

#endif /* CATALOG_ICEBERG_EXPRESSION_H */
