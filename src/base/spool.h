/*
 * spool.h
 *		Bytes of any amount that are written once and then read once.
 */
#ifndef CATALOG_SPOOL_H
#define CATALOG_SPOOL_H

#include "storage/buffile.h"
#include "utils/resowner.h"

typedef struct CatalogSpool
{
	int64 length;

	/* Private to spool.c. */
	BufFile *file; /* made by the first write */
	MemoryContext context;
	ResourceOwner owner;
} CatalogSpool;

extern void catalog_spool_init(CatalogSpool *spool);
extern void catalog_spool_append(CatalogSpool *spool, void *data, size_t length);
extern void catalog_spool_patch(CatalogSpool *spool, int64 position, void *data,
								size_t length);
extern void catalog_spool_rewind(CatalogSpool *spool);
extern size_t catalog_spool_read(CatalogSpool *spool, void *data, size_t length);
extern void catalog_spool_discard(CatalogSpool *spool);

#endif /* CATALOG_SPOOL_H */
