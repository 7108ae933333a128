/*
 * partition_rekey.c
 *		Rewriting partitions' keys when the type of a partition key changes.
 *
 * Every spelling has an encoding under every type, so nothing can be lost.  Most
 * widenings leave most keys as they were, and only the others are written.
 */
#include "postgres.h"

#include "utils/memutils.h"

#include "model/partition_chunk.h"
#include "model/partition_row.h"
#include "model/partition_scan.h"
#include "model/statistics.h"

#define PARTITIONS_PER_BATCH 1000

/* Gives the partition its new key, and returns whether that is another. */
static bool
reencode(CatalogTable *table, CatalogPartition *partition,
		 const CatalogKeySchema *schema)
{
	CatalogKey old_key = partition->key;
	CatalogPartitionName parts;
	StringInfoData key;

	catalog_partition_decode(table, partition, &parts);
	initStringInfo(&key);
	(void) catalog_key_encode(schema, parts.values, &key);
	partition->key = (CatalogKey){key.data, key.len};
	return catalog_key_compare(old_key, partition->key) != 0;
}

static void
rekey_chunk(CatalogTable *table, CatalogChunk *chunk, void *schema)
{
	bool changed = false;
	ListCell *cell;

	foreach(cell, chunk->partitions)
		changed |= reencode(table, lfirst(cell), schema);
	if (changed)
		catalog_chunk_update(table, chunk);
}

/* Gets the partitions whose keys change, as they are and as they will be. */
typedef void (*RekeyStep)(CatalogTable *table, List *sources, List *targets);

static void
delete_old(CatalogTable *table, List *sources, List *targets)
{
	(void) catalog_partitions_delete(table, sources);
	(void) catalog_statistics_park(table, sources, targets);
}

static void
insert_new(CatalogTable *table, List *sources, List *targets)
{
	catalog_partitions_insert(table, catalog_partitions_sort(targets, NULL));
}

static void
run_pass(CatalogTable *table, CatalogScan *scan, const CatalogKeySchema *schema,
		 RekeyStep step)
{
	MemoryContext scratch = AllocSetContextCreate(CurrentMemoryContext, "catalog rekey",
												  ALLOCSET_DEFAULT_SIZES);
	MemoryContext previous = MemoryContextSwitchTo(scratch);
	List *batch;

	while ((batch = catalog_scan_take(scan, PARTITIONS_PER_BATCH)) != NIL)
	{
		List *sources = NIL;
		List *targets = NIL;
		ListCell *cell;

		foreach(cell, batch)
		{
			CatalogPartition *target = palloc(sizeof(CatalogPartition));

			*target = *(CatalogPartition *) lfirst(cell);
			if (!reencode(table, target, schema))
				continue;
			sources = lappend(sources, lfirst(cell));
			targets = lappend(targets, target);
		}
		if (sources != NIL)
			step(table, sources, targets);
		MemoryContextReset(scratch);
	}
	MemoryContextSwitchTo(previous);
	MemoryContextDelete(scratch);
	catalog_scan_end(scan);
}

/* The caller holds the exclusive lock and records the event. */
void
catalog_rekey_partitions(CatalogTable *table, CatalogKeySchema *schema)
{
	CatalogScan *old_rows;

	if (catalog_key_schemas_encode_alike(catalog_table_key_schema(table), schema))
		return;
	catalog_partitions_require_current(table);

	/* All old keys go first, since a new one might have the bytes of one of them. */
	old_rows = catalog_scan_begin(table, NULL, NULL);
	run_pass(table, catalog_scan_begin(table, NULL, NULL), schema, delete_old);
	run_pass(table, old_rows, schema, insert_new);
	catalog_statistics_unpark(table);
	catalog_chunks_visit(table, rekey_chunk, schema);
}
