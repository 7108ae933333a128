/*
 * search.h
 *		Finding objects by their names, columns, comments and properties.
 */
#ifndef CATALOG_SEARCH_H
#define CATALOG_SEARCH_H

#include "model/object.h"

typedef struct CatalogMatch
{
	const char *object_type;
	CatalogName name;
	const char *full_name;
	const char *matched; /* what kind of text: "name", "column comment", ... */
	const char *item;	 /* which column, property, constraint or index */
	const char *value;
} CatalogMatch;

typedef void (*CatalogMatchVisitor)(const CatalogMatch *match, void *arg);

extern void catalog_search(const char *pattern, const char *object_type,
						   const char *scope, CatalogMatchVisitor visit, void *arg);

#endif /* CATALOG_SEARCH_H */
