/*
 * name_map.c
 *		A hash table from names, in any ASCII case, to pointers.
 */
#include "postgres.h"

#include "base/name_map.h"

#include "common/hashfn.h"

#include "base/text.h"

typedef struct NameEntry
{
	const char *name;
	void *item;
	uint32 hash;
	char status;
} NameEntry;

/* FNV-1a of the folded name, mixed so that its low bits can pick a bucket. */
static uint32
hash_name(const char *name)
{
	uint32 hash = 2166136261U;

	for (; *name != '\0'; name++)
		hash = (hash ^ pg_ascii_tolower((unsigned char) *name)) * 16777619U;
	return murmurhash32(hash);
}

#define SH_PREFIX names
#define SH_ELEMENT_TYPE NameEntry
#define SH_KEY_TYPE const char *
#define SH_KEY name
#define SH_HASH_KEY(map, key) hash_name(key)
#define SH_EQUAL(map, a, b) catalog_same_name(a, b)
#define SH_STORE_HASH
#define SH_GET_HASH(map, entry) ((entry)->hash)
#define SH_SCOPE static inline
#define SH_DECLARE
#define SH_DEFINE
#include "lib/simplehash.h"

CatalogNameMap *
catalog_name_map(int expected)
{
	return names_create(CurrentMemoryContext, expected + 1, NULL);
}

/* Maps each of a List of strings to itself. */
CatalogNameMap *
catalog_name_set(List *names)
{
	CatalogNameMap *map = catalog_name_map(list_length(names));
	ListCell *cell;

	foreach(cell, names)
		(void) catalog_name_map_add(map, lfirst(cell), lfirst(cell));
	return map;
}

/* Returns false, and keeps the first item, if the name is there already. */
bool
catalog_name_map_add(CatalogNameMap *map, const char *name, void *item)
{
	bool found;
	NameEntry *entry = names_insert(map, name, &found);

	if (!found)
		entry->item = item;
	return !found;
}

/* NULL if the name is not there. */
void *
catalog_name_map_get(CatalogNameMap *map, const char *name)
{
	NameEntry *entry = names_lookup(map, name);

	return entry ? entry->item : NULL;
}
