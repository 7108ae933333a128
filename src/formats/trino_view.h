/*
 * trino_view.h
 *		How Trino packs a view into the text of a Hive view.
 */
#ifndef CATALOG_TRINO_VIEW_H
#define CATALOG_TRINO_VIEW_H

#include "nodes/pg_list.h"

typedef struct CatalogTrinoView
{
	char *query;
	char *comment;
	List *columns; /* of CatalogColumn, with our types */
} CatalogTrinoView;

extern bool catalog_trino_view_decode(const char *text, CatalogTrinoView *view);
extern char *catalog_trino_view_encode(const CatalogTrinoView *view);

#endif /* CATALOG_TRINO_VIEW_H */
