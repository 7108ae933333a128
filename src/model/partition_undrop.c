/*
 * partition_undrop.c
 *		Bringing dropped partitions back.
 *
 * Chunks are read newest first, so the first version met of each partition is
 * the one to restore.  Older versions stay dropped.
 */
#include "postgres.h"

#include "common/hashfn.h"
#include "utils/memutils.h"

#include "model/change.h"
#include "model/file_work.h"
#include "model/partition_chunk.h"
#include "model/partition_row.h"

typedef struct Undrop
{
	CatalogFilter *filter;
	HTAB *restored;			   /* the keys met so far */
	MemoryContext key_context; /* holds their bytes */
	MemoryContext batch_context;
	List *batch;  /* partitions yet to be inserted */
	List *chunks; /* what is left of the chunks that they came from */
	int held;	  /* partitions in both */
	int64 count;
} Undrop;

static uint32
hash_key(const void *key, Size size)
{
	return hash_bytes((const unsigned char *) ((const CatalogKey *) key)->data,
					  ((const CatalogKey *) key)->length);
}

static int
match_key(const void *a, const void *b, Size size)
{
	return catalog_key_compare(*(const CatalogKey *) a, *(const CatalogKey *) b);
}

static bool
is_wanted(Undrop *undrop, CatalogKey key)
{
	CatalogKey *entry;
	bool found;

	if (!catalog_filter_matches(undrop->filter, key))
		return false;
	entry = hash_search(undrop->restored, &key, HASH_ENTER, &found);
	if (!found)
		entry->data = memcpy(MemoryContextAlloc(undrop->key_context, key.length),
							 key.data, key.length);
	return !found;
}

static void
flush(CatalogTable *table, Undrop *undrop)
{
	MemoryContext previous = MemoryContextSwitchTo(undrop->batch_context);
	List *batch = catalog_partitions_sort(undrop->batch, NULL);
	CatalogChange *change = catalog_change_begin(
		CATALOG_UNDROP_PARTITIONS, &table->object,
		catalog_json_finish(catalog_partitions_payload(table, batch)));
	ListCell *cell;

	foreach(cell, undrop->chunks)
		catalog_chunk_update(table, lfirst(cell));
	catalog_work_require_none_for(table, batch);
	catalog_partitions_insert(table, batch);
	catalog_change_end(change);

	undrop->count += list_length(batch);
	undrop->batch = undrop->chunks = NIL;
	undrop->held = 0;
	MemoryContextSwitchTo(previous);
	MemoryContextReset(undrop->batch_context);
}

static void
take_from_chunk(CatalogTable *table, CatalogChunk *chunk, void *arg)
{
	Undrop *undrop = arg;
	List *wanted = NIL;
	List *left = NIL;
	MemoryContext previous;
	CatalogChunk *rest;
	ListCell *cell;

	foreach(cell, chunk->partitions)
	{
		if (is_wanted(undrop, ((CatalogPartition *) lfirst(cell))->key))
			wanted = lappend(wanted, lfirst(cell));
		else
			left = lappend(left, lfirst(cell));
	}
	if (wanted == NIL)
		return;

	previous = MemoryContextSwitchTo(undrop->batch_context);
	rest = palloc0(sizeof(CatalogChunk));
	rest->id = chunk->id;
	foreach(cell, left)
		rest->partitions =
			lappend(rest->partitions, catalog_partition_copy(lfirst(cell)));
	undrop->chunks = lappend(undrop->chunks, rest);
	foreach(cell, wanted)
		undrop->batch = lappend(undrop->batch, catalog_partition_copy(lfirst(cell)));
	MemoryContextSwitchTo(previous);

	undrop->held += list_length(chunk->partitions);
	if (undrop->held >= CATALOG_PARTITIONS_PER_EVENT)
	{
		flush(table, undrop);
		catalog_table_require_unchanged(table);
	}
}

/* A partition that has been added again is an error, not something to skip. */
int64
catalog_undrop_partitions(CatalogName name, const char *filter)
{
	CatalogTable *table = catalog_table_open(name, CATALOG_UNDROP_PARTITIONS, false);
	HASHCTL control = {.keysize = sizeof(CatalogKey),
					   .entrysize = sizeof(CatalogKey),
					   .hash = hash_key,
					   .match = match_key,
					   .hcxt = CurrentMemoryContext};
	Undrop undrop = {.key_context = CurrentMemoryContext};

	undrop.filter = catalog_table_filter(table, filter);
	undrop.restored =
		hash_create("catalog undrop", 1024, &control,
					HASH_ELEM | HASH_FUNCTION | HASH_COMPARE | HASH_CONTEXT);
	undrop.batch_context = AllocSetContextCreate(CurrentMemoryContext, "catalog undrop",
												 ALLOCSET_DEFAULT_SIZES);

	catalog_partitions_require_current(table);
	catalog_table_touch(table);
	catalog_chunks_visit(table, take_from_chunk, &undrop);
	if (undrop.batch != NIL)
		flush(table, &undrop);
	return undrop.count;
}
