/*
 * partition_chunk.c
 *		Dropped partitions, kept many to a row.
 *
 * A drop adds chunks under the shared lock.  Chunks are changed only under the
 * exclusive one, and once expired they are only ever deleted.
 */
#include "postgres.h"

#include "utils/memutils.h"

#include "base/settings.h"
#include "model/change.h"
#include "model/partition_chunk.h"
#include "model/partition_row.h"
#include "types/location.h"

/* A chunk is read and rewritten whole, so it is closed at either size. */
#define CHUNK_PARTITIONS 1000
#define CHUNK_BYTES (1 << 20)

/* Short enough for a btree entry. */
#define COMMON_LOCATION_BYTES 1024

/*
 * Lets one index entry stand for the claims of all the chunk's stored locations.
 * Default locations are claimed by their descriptors.
 */
static CatalogArg
common_location(List *partitions)
{
	char *common = NULL;
	ListCell *cell;

	foreach(cell, partitions)
	{
		char *location = ((CatalogPartition *) lfirst(cell))->location;

		if (location == NULL)
			continue;
		location = catalog_location_canonical(location);
		common = catalog_location_common(
			common ? common : pnstrdup(location, COMMON_LOCATION_BYTES), location);
	}
	return catalog_arg_text(common);
}

static void
insert_chunk(CatalogTable *table, List *partitions)
{
	catalog_execute("INSERT INTO catalog_internal.dropped_partitions (table_id, id,"
					"  dropped_at, expires_at, dropped_by, common_location, partitions)"
					" VALUES ($1, $2, now(), $3, $4, $5, $6)",
					catalog_arg_id(table->object.id), catalog_arg_id(catalog_next_id()),
					catalog_arg_time(catalog_retention_end(catalog_undrop_retention)),
					catalog_arg_text(catalog_actor()), common_location(partitions),
					catalog_partitions_to_array(table, partitions));
}

/* Keeps partitions that have just been deleted, until their undrop expires. */
void
catalog_chunks_insert(CatalogTable *table, List *partitions)
{
	MemoryContext scratch = AllocSetContextCreate(CurrentMemoryContext, "catalog chunk",
												  ALLOCSET_DEFAULT_SIZES);
	MemoryContext previous = MemoryContextSwitchTo(scratch);
	List *chunk = NIL;
	size_t bytes = 0;
	ListCell *cell;

	foreach(cell, partitions)
	{
		CatalogPartition *partition = lfirst(cell);

		chunk = lappend(chunk, partition);
		bytes += partition->properties ? VARSIZE(partition->properties) : 0;
		if (list_length(chunk) == CHUNK_PARTITIONS || bytes >= CHUNK_BYTES ||
			lnext(partitions, cell) == NULL)
		{
			insert_chunk(table, chunk);
			MemoryContextReset(scratch);
			chunk = NIL;
			bytes = 0;
		}
	}
	MemoryContextSwitchTo(previous);
	MemoryContextDelete(scratch);
}

/* The newest chunk that is older than the given one and has not expired. */
static CatalogChunk *
chunk_before(const CatalogTable *table, int64 id)
{
	/* IS TRUE keeps a generic plan away from the index on expires_at. */
	CatalogRow *row = catalog_query_row(
		table->object.sight,
		"SELECT id, dropped_at, expires_at, dropped_by, partitions"
		" FROM catalog_internal.dropped_partitions"
		" WHERE table_id = $1 AND id < $2 AND (expires_at > statement_timestamp()) IS TRUE"
		" ORDER BY id DESC LIMIT 1",
		catalog_arg_id(table->object.id), catalog_arg_id(id));
	CatalogChunk *chunk;

	if (row == NULL)
		return NULL;
	chunk = palloc(sizeof(CatalogChunk));
	chunk->id = catalog_next_int8(row);
	chunk->dropped_at = catalog_next_int8(row);
	chunk->expires_at = catalog_next_int8(row);
	chunk->dropped_by = catalog_next_text(row);
	chunk->partitions = catalog_partitions_from_array(catalog_next_varlena(row));
	return chunk;
}

/* Visits the table's chunks that have not expired, newest first. */
void
catalog_chunks_visit(CatalogTable *table, CatalogChunkVisitor visit, void *arg)
{
	MemoryContext scratch = AllocSetContextCreate(CurrentMemoryContext, "catalog chunk",
												  ALLOCSET_DEFAULT_SIZES);
	MemoryContext previous = MemoryContextSwitchTo(scratch);
	int64 id = PG_INT64_MAX;
	CatalogChunk *chunk;

	while ((chunk = chunk_before(table, id)) != NULL)
	{
		id = chunk->id;
		visit(table, chunk, arg);
		MemoryContextReset(scratch);
	}
	MemoryContextSwitchTo(previous);
	MemoryContextDelete(scratch);
}

/* Stores the chunk's partitions, or deletes it if it has none left. */
void
catalog_chunk_update(CatalogTable *table, const CatalogChunk *chunk)
{
	if (chunk->partitions == NIL)
		catalog_query(table->object.sight,
					  "DELETE FROM catalog_internal.dropped_partitions"
					  " WHERE table_id = $1 AND id = $2",
					  catalog_arg_id(table->object.id), catalog_arg_id(chunk->id));
	else
		catalog_query(table->object.sight,
					  "UPDATE catalog_internal.dropped_partitions"
					  " SET common_location = $3, partitions = $4"
					  " WHERE table_id = $1 AND id = $2",
					  catalog_arg_id(table->object.id), catalog_arg_id(chunk->id),
					  common_location(chunk->partitions),
					  catalog_partitions_to_array(table, chunk->partitions));
}
