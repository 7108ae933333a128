/*
 * expression.h
 *		Finding the column names in an engine's SQL expression.
 */
#ifndef CATALOG_EXPRESSION_H
#define CATALOG_EXPRESSION_H

#include "base/name_map.h"

extern List *catalog_expression_names(const char *expression);
extern char *catalog_expression_rename(const char *expression,
									   CatalogNameMap *new_names);

#endif /* CATALOG_EXPRESSION_H */
