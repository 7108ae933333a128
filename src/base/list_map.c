/*
 * list_map.c
 *		A hash table from bytes, such as a file's location, to a List.
 */
#include "postgres.h"

#include "base/list_map.h"

#include "common/hashfn.h"

typedef struct MapEntry
{
	Bytes key;
	List *items;
} MapEntry;

static uint32
hash_key(const void *key, Size size)
{
	const Bytes *bytes = key;

	return hash_bytes(bytes->data, (int) bytes->length);
}

static int
keys_differ(const void *a, const void *b, Size size)
{
	const Bytes *x = a;
	const Bytes *y = b;

	return x->length != y->length || memcmp(x->data, y->data, x->length) != 0;
}

CatalogListMap
catalog_list_map(const char *name)
{
	HASHCTL control = {.keysize = sizeof(Bytes),
					   .entrysize = sizeof(MapEntry),
					   .hash = hash_key,
					   .match = keys_differ,
					   .hcxt = CurrentMemoryContext};

	return (CatalogListMap){
		CurrentMemoryContext,
		hash_create(name, 64, &control,
					HASH_ELEM | HASH_FUNCTION | HASH_COMPARE | HASH_CONTEXT)};
}

List *
catalog_list_map_get(CatalogListMap map, Bytes key)
{
	MapEntry *entry = hash_search(map.table, &key, HASH_FIND, NULL);

	return entry ? entry->items : NIL;
}

/* Copies the key, but not the item. */
void
catalog_list_map_append(CatalogListMap map, Bytes key, void *item)
{
	MemoryContext caller = MemoryContextSwitchTo(map.context);
	bool found;
	MapEntry *entry = hash_search(map.table, &key, HASH_ENTER, &found);

	if (!found)
	{
		entry->key.data = memcpy(palloc(key.length), key.data, key.length);
		entry->items = NIL;
	}
	entry->items = lappend(entry->items, item);
	MemoryContextSwitchTo(caller);
}
