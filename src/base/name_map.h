/*
 * name_map.h
 *		A hash table from names, in any ASCII case, to pointers.
 *
 * A table can have 32,768 columns, so whatever looks up many names makes one of
 * these first.
 */
#ifndef CATALOG_NAME_MAP_H
#define CATALOG_NAME_MAP_H

#include "nodes/pg_list.h"

/* It stays in the context in which it was made, and copies no name. */
typedef struct names_hash CatalogNameMap;

extern CatalogNameMap *catalog_name_map(int expected);
extern CatalogNameMap *catalog_name_set(List *names);
extern bool catalog_name_map_add(CatalogNameMap *map, const char *name, void *item);
extern void *catalog_name_map_get(CatalogNameMap *map, const char *name);

#endif /* CATALOG_NAME_MAP_H */
