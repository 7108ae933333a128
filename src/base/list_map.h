/*
 * list_map.h
 *		A hash table from bytes, such as a file's location, to a List.
 */
#ifndef CATALOG_LIST_MAP_H
#define CATALOG_LIST_MAP_H

#include "nodes/pg_list.h"
#include "utils/hsearch.h"

#include "base/bytes.h"

/* The map, its keys and its lists live in the context that is current here. */
typedef struct CatalogListMap
{
	MemoryContext context;
	HTAB *table;
} CatalogListMap;

extern CatalogListMap catalog_list_map(const char *name);
extern List *catalog_list_map_get(CatalogListMap map, Bytes key);
extern void catalog_list_map_append(CatalogListMap map, Bytes key, void *item);

static inline Bytes
catalog_string_bytes(const char *str)
{
	return (Bytes){(const uint8 *) str, strlen(str)};
}

#endif /* CATALOG_LIST_MAP_H */
