/*
 * partition_chunk.h
 *		Dropped partitions, kept many to a row.
 */
#ifndef CATALOG_PARTITION_CHUNK_H
#define CATALOG_PARTITION_CHUNK_H

#include "model/partition.h"

typedef struct CatalogChunk
{
	int64 id;
	TimestampTz dropped_at;
	TimestampTz expires_at;
	char *dropped_by;
	List *partitions;
} CatalogChunk;

/* What it allocates is freed when it returns. */
typedef void (*CatalogChunkVisitor)(CatalogTable *table, CatalogChunk *chunk,
									void *arg);

extern void catalog_chunks_insert(CatalogTable *table, List *partitions);
extern void catalog_chunks_visit(CatalogTable *table, CatalogChunkVisitor visit,
								 void *arg);
extern void catalog_chunk_update(CatalogTable *table, const CatalogChunk *chunk);

#endif /* CATALOG_PARTITION_CHUNK_H */
