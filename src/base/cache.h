/*
 * cache.h
 *		Per-backend copies of small private tables that every call consults.
 */
#ifndef CATALOG_CACHE_H
#define CATALOG_CACHE_H

typedef struct CatalogCache
{
	const char *relation;
	bool depends_on_roles;

	/* What the owner has loaded, in this context; NULL when it must load again. */
	void *contents;
	MemoryContext context;

	/* Private to cache.c. */
	Oid relid;
	bool is_valid;
} CatalogCache;

extern void catalog_cache_refresh(CatalogCache *cache);
extern void catalog_cache_invalidate(const CatalogCache *cache);

#endif /* CATALOG_CACHE_H */
