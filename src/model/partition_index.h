/*
 * partition_index.h
 *		A cursor over one table's entries in the primary key of the partitions.
 */
#ifndef CATALOG_PARTITION_INDEX_H
#define CATALOG_PARTITION_INDEX_H

#include "storage/buf.h"

#include "model/partition.h"

typedef struct CatalogIndexCursor
{
	/* The current entry, valid until the cursor moves. */
	CatalogKey key;
	ItemPointerData row;

	/* Private to partition_index.c. */
	Relation index;
	Snapshot snapshot;
	int64 table_id;
	MemoryContext context;
	struct BTScanInsertData *search;
	bool finished;
	Buffer pinned; /* the current leaf; invalid before the first seek */
	OffsetNumber offset;
	int posting;	 /* which of the entry's rows is current */
	bytea *unpacked; /* the last compressed key that was looked at */
	PGAlignedBlock leaf;
} CatalogIndexCursor;

extern CatalogIndexCursor *catalog_index_open(int64 table_id, Snapshot snapshot);
extern bool catalog_index_seek(CatalogIndexCursor *cursor, CatalogKey target);
extern bool catalog_index_step(CatalogIndexCursor *cursor);
extern void catalog_index_close(CatalogIndexCursor *cursor);

#endif /* CATALOG_PARTITION_INDEX_H */
