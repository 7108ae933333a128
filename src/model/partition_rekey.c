/*
 * partition_rekey.c
 *		Rewriting partitions' keys when the type of a partition key changes.
 *
 * Every spelling has an encoding under every type, so nothing can be lost.  Most
 * widenings leave most keys as they were, and only the others are written.
 */
#include "postgres.h"

#include "model/partition_chunk.h"
#include "model/partition_row.h"
#include "model/partition_scan.h"
#include "model/statistics.h"

typedef struct Rekey
{
	CatalogKeySchema *schema;
	bool has_statistics; /* if not, no partition pays for moving them */
} Rekey;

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

/* Between the two passes, statistics wait under a key that is no partition's. */
static CatalogKey
parked(CatalogKey key)
{
	StringInfoData bytes;

	initStringInfo(&bytes);
	appendBinaryStringInfo(&bytes, key.data, key.length);
	appendStringInfoChar(&bytes, (char) CATALOG_MAX_PARTITION_KEYS);
	return (CatalogKey){bytes.data, bytes.len};
}

static bool
delete_old(CatalogTable *table, CatalogPartition *partition, void *arg)
{
	Rekey *rekey = arg;
	CatalogPartition rekeyed = *partition;

	if (!reencode(table, &rekeyed, rekey->schema))
		return true;
	(void) catalog_partitions_delete(table, list_make1(partition));
	if (rekey->has_statistics)
		catalog_statistics_move_partition(table, partition->key, parked(rekeyed.key));
	return true;
}

static bool
insert_new(CatalogTable *table, CatalogPartition *partition, void *arg)
{
	Rekey *rekey = arg;

	if (!reencode(table, partition, rekey->schema))
		return true;
	catalog_partitions_insert(table, list_make1(partition));
	if (rekey->has_statistics)
		catalog_statistics_move_partition(table, parked(partition->key),
										  partition->key);
	return true;
}

/* The caller holds the exclusive lock and records the event. */
void
catalog_rekey_partitions(CatalogTable *table, CatalogKeySchema *schema)
{
	Rekey rekey = {.schema = schema};
	CatalogScan *old_rows;

	if (catalog_key_schemas_encode_alike(catalog_table_key_schema(table), schema))
		return;
	catalog_partitions_require_current(table);
	rekey.has_statistics =
		catalog_statistics_next_key(table, CATALOG_SEE_LATEST, &CATALOG_TABLE_LEVEL);

	/* All old keys go first, since a new one might have the bytes of one of them. */
	old_rows = catalog_scan_begin(table, NULL, NULL);
	catalog_scan_visit(catalog_scan_begin(table, NULL, NULL), delete_old, &rekey);
	catalog_scan_visit(old_rows, insert_new, &rekey);
	catalog_chunks_visit(table, rekey_chunk, schema);
}
