/*
 * partition_scan.c
 *		Reading a table's partitions in key order.
 *
 * The scan walks the primary key and tests the filter on each index entry, so
 * only the matches cost a visit to the heap.  After an entry that does not
 * match, the filter names the next key that might.  That one mechanism gives
 * ranges, IN lists, and skipping over leading keys that the filter leaves open.
 */
#include "postgres.h"

#include "access/table.h"
#include "access/tableam.h"
#include "access/visibilitymap.h"
#include "access/xact.h"
#include "miscadmin.h"
#include "storage/bufmgr.h"
#include "storage/predicate.h"
#include "utils/memutils.h"
#include "utils/snapmgr.h"

#include "model/partition_index.h"
#include "model/partition_row.h"
#include "model/partition_scan.h"

#define ENTRIES_PER_PROBE 500

struct CatalogScan
{
	CatalogTable *table;
	CatalogFilter *filter; /* NULL for all */
	Snapshot snapshot;
	Relation heap;
	IndexFetchTableData *rows;
	TupleTableSlot *slot;
	CatalogIndexCursor *entries;

	bool started;
	bool finished;
	StringInfoData target; /* where to go next */
};

static CatalogKey
target_key(const CatalogScan *scan)
{
	return (CatalogKey){scan->target.data, scan->target.len};
}

/* Moves to the next index entry that passes the filter, if there is one. */
static bool
next_match(CatalogScan *scan)
{
	CatalogIndexCursor *entries = scan->entries;
	bool found = !scan->finished &&
				 (scan->started ? catalog_index_step(entries)
								: catalog_index_seek(entries, target_key(scan)));

	CHECK_FOR_INTERRUPTS();
	while (found && scan->filter && !catalog_filter_matches(scan->filter, entries->key))
		found = catalog_filter_next(scan->filter, entries->key, &scan->target) &&
				catalog_index_seek(entries, target_key(scan));

	scan->started = true;
	scan->finished = !found;
	return found;
}

/* Puts the current entry's row in the slot, if the snapshot sees one. */
static bool
fetch_row(CatalogScan *scan)
{
	ItemPointerData row = scan->entries->row;
	bool call_again = false;

	return table_index_fetch_tuple(scan->rows, &row, scan->snapshot, scan->slot,
								   &call_again, NULL);
}

static CatalogScan *
open_scan(CatalogTable *table, CatalogFilter *filter, CatalogSight sight)
{
	CatalogScan *scan = palloc0(sizeof(CatalogScan));

	scan->table = table;
	scan->filter = filter;
	scan->heap = table_open(catalog_private_relid("partitions"), AccessShareLock);

	/* A transaction's own snapshot would move on with each of its commands. */
	PushCopiedSnapshot(catalog_snapshot(sight));
	scan->snapshot = RegisterSnapshot(GetActiveSnapshot());
	PopActiveSnapshot();

	scan->rows = table_index_fetch_begin(scan->heap);
	scan->slot = table_slot_create(scan->heap, NULL);
	scan->entries = catalog_index_open(table->object.id, scan->snapshot);

	initStringInfo(&scan->target);
	if (filter != NULL)
		scan->finished = !catalog_filter_first(filter, &scan->target);
	return scan;
}

/*
 * Starts a scan of the partitions that match a filter and come after a key, both
 * optional.  It sees neither the inserts nor the deletes that follow.
 */
CatalogScan *
catalog_scan_begin(CatalogTable *table, CatalogFilter *filter, const CatalogKey *after)
{
	CatalogScan *scan = open_scan(table, filter, table->object.sight);

	if (after != NULL && catalog_key_compare(*after, target_key(scan)) >= 0)
	{
		resetStringInfo(&scan->target);
		appendBinaryStringInfo(&scan->target, after->data, after->length);
		appendStringInfoChar(&scan->target, '\0');
	}
	return scan;
}

/* NULL at the end.  The result is allocated in the current memory context. */
CatalogPartition *
catalog_scan_next(CatalogScan *scan)
{
	while (next_match(scan))
	{
		if (fetch_row(scan))
			return catalog_partition_from_slot(scan->slot);
	}
	return NULL;
}

void
catalog_scan_end(CatalogScan *scan)
{
	catalog_index_close(scan->entries);
	ExecDropSingleTupleTableSlot(scan->slot);
	table_index_fetch_end(scan->rows);
	UnregisterSnapshot(scan->snapshot);
	table_close(scan->heap, NoLock);
	pfree(scan->target.data);
	pfree(scan);
}

/* Runs a scan in constant memory, and ends it. */
void
catalog_scan_visit(CatalogScan *scan, CatalogPartitionVisitor visit, void *arg)
{
	MemoryContext scratch = AllocSetContextCreate(CurrentMemoryContext, "catalog visit",
												  ALLOCSET_DEFAULT_SIZES);
	MemoryContext previous = MemoryContextSwitchTo(scratch);
	CatalogPartition *partition;

	while ((partition = catalog_scan_next(scan)) != NULL &&
		   visit(scan->table, partition, arg))
		MemoryContextReset(scratch);

	MemoryContextSwitchTo(previous);
	MemoryContextDelete(scratch);
	catalog_scan_end(scan);
}

/* The scan's next partitions; fewer than the limit only at its end. */
List *
catalog_scan_take(CatalogScan *scan, int limit)
{
	List *partitions = NIL;
	CatalogPartition *partition;

	while (list_length(partitions) < limit &&
		   (partition = catalog_scan_next(scan)) != NULL)
		partitions = lappend(partitions, partition);
	return partitions;
}

/* Like an index-only scan, this skips the heap where all rows are visible. */
static bool
row_is_visible(CatalogScan *scan, Buffer *map)
{
	BlockNumber block = ItemPointerGetBlockNumber(&scan->entries->row);

	if (!VM_ALL_VISIBLE(scan->heap, block, map))
		return fetch_row(scan);
	PredicateLockPage(scan->heap, block, scan->snapshot);
	return true;
}

/*
 * catalog_scan_visit() for a visitor that needs only keys, and what follows from
 * them.  The rest of each partition is zero.
 */
void
catalog_scan_visit_keys(CatalogScan *scan, CatalogPartitionVisitor visit, void *arg)
{
	MemoryContext scratch = AllocSetContextCreate(CurrentMemoryContext, "catalog visit",
												  ALLOCSET_DEFAULT_SIZES);
	MemoryContext previous = MemoryContextSwitchTo(scratch);
	Buffer map = InvalidBuffer;

	while (next_match(scan))
	{
		if (row_is_visible(scan, &map) &&
			!visit(scan->table, &(CatalogPartition){.key = scan->entries->key}, arg))
			break;
		MemoryContextReset(scratch);
	}

	if (BufferIsValid(map))
		ReleaseBuffer(map);
	MemoryContextSwitchTo(previous);
	MemoryContextDelete(scratch);
	catalog_scan_end(scan);
}

int64
catalog_partitions_count(CatalogTable *table, CatalogFilter *filter)
{
	CatalogScan *scan = catalog_scan_begin(table, filter, NULL);
	Buffer map = InvalidBuffer;
	int64 count = 0;

	while (next_match(scan))
		count += row_is_visible(scan, &map);

	if (BufferIsValid(map))
		ReleaseBuffer(map);
	catalog_scan_end(scan);
	return count;
}

/*
 * Counts the matches, but gives up and returns false after a few pages' worth of
 * index entries.  This is for a planner.  Under SERIALIZABLE it gives up at once,
 * since a look at partitions that the query does not want would cause conflicts.
 */
bool
catalog_partitions_probe(CatalogTable *table, CatalogFilter *filter, int64 *count)
{
	CatalogScan *scan;
	CatalogIndexCursor *entries;
	Buffer map = InvalidBuffer;
	bool more;

	*count = 0;
	if (IsolationIsSerializable())
		return false;

	scan = catalog_scan_begin(table, filter, NULL);
	entries = scan->entries;
	more = !scan->finished && catalog_index_seek(entries, target_key(scan));
	for (int seen = 0; more && seen < ENTRIES_PER_PROBE; seen++)
	{
		if (filter == NULL || catalog_filter_matches(filter, entries->key))
		{
			*count += row_is_visible(scan, &map);
			more = catalog_index_step(entries);
		}
		else
			more = catalog_filter_next(filter, entries->key, &scan->target) &&
				   catalog_index_seek(entries, target_key(scan));
	}

	if (BufferIsValid(map))
		ReleaseBuffer(map);
	catalog_scan_end(scan);
	return !more;
}

/* Does any partition match, counting those too new for our snapshot? */
bool
catalog_partitions_exist_now(CatalogTable *table, CatalogFilter *filter)
{
	CatalogScan *scan = open_scan(table, filter, CATALOG_SEE_LATEST);
	bool found = catalog_scan_next(scan) != NULL;

	catalog_scan_end(scan);
	return found;
}

/* Of partitions sorted by key, returns the stored ones with the same keys. */
List *
catalog_partitions_find(CatalogTable *table, List *sought)
{
	CatalogScan *scan = open_scan(table, NULL, table->object.sight);
	List *found = NIL;
	ListCell *cell;

	foreach(cell, sought)
	{
		CatalogPartition *wanted = lfirst(cell);

		CHECK_FOR_INTERRUPTS();

		/*
		 * Until vacuum, a key has an entry for each time that it was added.  Earlier
		 * keys may turn up among them, unseen by our snapshot; see partition_index.c.
		 */
		for (bool more = catalog_index_seek(scan->entries, wanted->key);
			 more && catalog_key_compare(scan->entries->key, wanted->key) <= 0;
			 more = catalog_index_step(scan->entries))
		{
			if (fetch_row(scan))
			{
				CatalogPartition *partition = catalog_partition_from_slot(scan->slot);

				partition->name = wanted->name;
				found = lappend(found, partition);
				break;
			}
		}
	}
	catalog_scan_end(scan);
	return found;
}

CatalogPartition *
catalog_partition_find(CatalogTable *table, CatalogPartition *sought)
{
	List *found = catalog_partitions_find(table, list_make1(sought));

	return found != NIL ? linitial(found) : NULL;
}
