/*
 * cache.c
 *		Per-backend copies of small private tables that every call consults.
 *
 * These ride on the invalidation of the table's relcache entry, which is sent at
 * commit, is undone by an abort, and reaches standbys.  Like PostgreSQL's own
 * privileges, the contents are therefore the latest at every isolation level.
 */
#include "postgres.h"

#include "access/xact.h"
#include "utils/inval.h"
#include "utils/memutils.h"
#include "utils/syscache.h"

#include "base/cache.h"
#include "base/query.h"

/* Callbacks can run in the middle of a load, so they only set a flag. */
static void
relation_changed(Datum arg, Oid relid)
{
	CatalogCache *cache = (CatalogCache *) DatumGetPointer(arg);

	if (relid == InvalidOid || relid == cache->relid)
		cache->is_valid = false;
}

static void
roles_changed(Datum arg, int cache_id, uint32 hash)
{
	relation_changed(arg, InvalidOid);
}

/* Empties the cache if it is out of date. */
void
catalog_cache_refresh(CatalogCache *cache)
{
	if (cache->is_valid)
		return;

	if (cache->context == NULL)
	{
		cache->context = AllocSetContextCreate(CacheMemoryContext, "catalog cache",
											   ALLOCSET_SMALL_SIZES);
		CacheRegisterRelcacheCallback(relation_changed, PointerGetDatum(cache));
		if (cache->depends_on_roles)
		{
			CacheRegisterSyscacheCallback(AUTHOID, roles_changed,
										  PointerGetDatum(cache));
			CacheRegisterSyscacheCallback(AUTHMEMROLEMEM, roles_changed,
										  PointerGetDatum(cache));
			CacheRegisterSyscacheCallback(DATABASEOID, roles_changed,
										  PointerGetDatum(cache));
		}
	}
	cache->contents = NULL;
	MemoryContextReset(cache->context);
	cache->relid = catalog_private_relid(cache->relation);
	cache->is_valid = true;
}

/* Call this after writing to the table. */
void
catalog_cache_invalidate(const CatalogCache *cache)
{
	CacheInvalidateRelcacheByRelid(catalog_private_relid(cache->relation));

	/* Messages take effect at the end of a command, if that counts as a writer. */
	(void) GetCurrentCommandId(true);
	CommandCounterIncrement();
}
