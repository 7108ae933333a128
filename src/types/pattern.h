/*
 * pattern.h
 *		Hive's patterns for names, as in "sales_*|tmp.".
 */
#ifndef CATALOG_PATTERN_H
#define CATALOG_PATTERN_H

#include "nodes/pg_list.h"

typedef struct CatalogPattern CatalogPattern;

extern List *catalog_pattern_to_like(const char *pattern);
extern CatalogPattern *catalog_pattern_compile(const char *pattern);
extern bool catalog_pattern_matches(const CatalogPattern *pattern, const char *name);

#endif /* CATALOG_PATTERN_H */
