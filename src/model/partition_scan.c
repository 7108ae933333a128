/*
 * partition_scan.c
 *		Reading a table's partitions in key order.
 *
 * The scan walks the primary key and tests the filter on each index entry, so
 * only the matches cost a visit to the heap.  After an entry that does not
 * match, the filter names the next key that might.  That one mechanism gives
 * ranges, IN lists, and skipping over leading keys that the filter leaves open.
 *
 * The next candidate is often only a few entries on, where stepping is cheaper
 * than a new descent of the tree.  So the scan steps for a while before it
 * descends, and after a long gap it expects the next to be long too.
 */
#include "postgres.h"

#include "access/genam.h"
#include "access/relscan.h"
#include "access/stratnum.h"
#include "access/table.h"
#include "access/tableam.h"
#include "access/visibilitymap.h"
#include "miscadmin.h"
#include "storage/bufmgr.h"
#include "storage/predicate.h"
#include "utils/fmgroids.h"
#include "utils/memutils.h"
#include "utils/rel.h"
#include "utils/snapmgr.h"

#include "model/partition_row.h"
#include "model/partition_scan.h"

/* A descent costs about as much as this many steps. */
#define STEPS_PER_DESCENT 128

/* After a descent, this many gaps get few steps before the next full try. */
#define IMPATIENT_GAPS 16
#define IMPATIENT_STEPS 4

struct CatalogScan
{
	CatalogTable *table;
	CatalogFilter *filter; /* NULL for all */
	MemoryContext context;
	Snapshot snapshot;
	Relation heap;
	Relation index;
	IndexScanDesc entries;
	ScanKeyData conditions[2];
	TupleTableSlot *slot;

	bool finished;
	CatalogKey key;		   /* of the current entry */
	bytea *unpacked;	   /* holds that, if the entry is compressed */
	StringInfoData target; /* where to go next */
	StringInfoData bound;  /* the same as a bytea, for the current descent */
	int impatience;		   /* gaps left that get few steps */
};

static CatalogKey
target_key(const CatalogScan *scan)
{
	return (CatalogKey){scan->target.data, scan->target.len};
}

static void
set_target(CatalogScan *scan, CatalogKey key)
{
	resetStringInfo(&scan->target);
	appendBinaryStringInfo(&scan->target, key.data, key.length);
}

/* Makes the next step arrive at the first entry that is not before the target. */
static void
descend(CatalogScan *scan)
{
	resetStringInfo(&scan->bound);
	appendStringInfoSpaces(&scan->bound, VARHDRSZ);
	appendBinaryStringInfo(&scan->bound, scan->target.data, scan->target.len);
	SET_VARSIZE(scan->bound.data, scan->bound.len);

	scan->conditions[1].sk_argument = PointerGetDatum(scan->bound.data);
	index_rescan(scan->entries, scan->conditions, lengthof(scan->conditions), NULL, 0);
}

/* Moves to the table's next index entry, if there is one. */
static inline bool
step(CatalogScan *scan)
{
	IndexTuple entry;
	bytea *key;

	if (scan->finished ||
		index_getnext_tid(scan->entries, ForwardScanDirection) == NULL)
	{
		scan->finished = true;
		return false;
	}

	/* Neither column can be null, so the key lies just after the table's id. */
	entry = scan->entries->xs_itup;
	key = (bytea *) ((char *) entry + IndexInfoFindDataOffset(entry->t_info) +
					 sizeof(int64));
	if (unlikely(VARATT_IS_COMPRESSED(key)))
	{
		if (scan->unpacked != NULL)
			pfree(scan->unpacked);
		key = scan->unpacked = pg_detoast_datum(key);
	}
	scan->key = catalog_key_from_bytea(key);
	return true;
}

/* Moves on to the first entry that is not before the target, if there is one. */
static bool
seek(CatalogScan *scan)
{
	CatalogKey target = target_key(scan);
	int steps = scan->impatience > 0 ? IMPATIENT_STEPS : STEPS_PER_DESCENT;

	while (steps-- > 0)
	{
		if (!step(scan))
			return false;
		if (catalog_key_compare(scan->key, target) >= 0)
			return true;
	}
	scan->impatience = scan->impatience > 0 ? scan->impatience - 1 : IMPATIENT_GAPS;
	descend(scan);
	return step(scan);
}

/* Moves to the next entry that passes the filter, if there is one. */
static bool
next_match(CatalogScan *scan)
{
	bool found = step(scan);

	for (;;)
	{
		CHECK_FOR_INTERRUPTS();
		if (!found || scan->filter == NULL ||
			catalog_filter_matches(scan->filter, scan->key))
			return found;
		scan->finished = !catalog_filter_next(scan->filter, scan->key, &scan->target);
		found = seek(scan);
	}
}

/* Puts the current entry's row in the slot, if the snapshot sees one. */
static bool
fetch_row(CatalogScan *scan)
{
	return index_fetch_heap(scan->entries, scan->slot);
}

static CatalogScan *
open_scan(CatalogTable *table, CatalogFilter *filter, CatalogSight sight)
{
	CatalogScan *scan = palloc0(sizeof(CatalogScan));

	scan->table = table;
	scan->filter = filter;
	scan->context = CurrentMemoryContext;
	scan->heap = table_open(catalog_private_relid("partitions"), AccessShareLock);
	scan->index = index_open(catalog_private_relid("partitions_pkey"), AccessShareLock);
	scan->snapshot = RegisterSnapshot(catalog_snapshot(sight));
	scan->slot = table_slot_create(scan->heap, NULL);
	scan->entries = catalog_index_beginscan(scan->heap, scan->index, scan->snapshot,
											lengthof(scan->conditions));
	scan->entries->xs_want_itup = true;
	ScanKeyInit(&scan->conditions[0], 1, BTEqualStrategyNumber, F_INT8EQ,
				Int64GetDatum(table->object.id));
	ScanKeyInit(&scan->conditions[1], 2, BTGreaterEqualStrategyNumber, F_BYTEAGE,
				(Datum) 0);
	initStringInfo(&scan->target);
	initStringInfo(&scan->bound);

	if (filter != NULL)
		scan->finished = !catalog_filter_first(filter, &scan->target);
	return scan;
}

/*
 * Starts a scan of the partitions that match a filter and come after a key, both
 * optional.  It sees neither the writes nor the deletes that follow.
 */
CatalogScan *
catalog_scan_begin(CatalogTable *table, CatalogFilter *filter, const CatalogKey *after)
{
	CatalogScan *scan = open_scan(table, filter, table->object.sight);

	if (after != NULL && catalog_key_compare(*after, target_key(scan)) >= 0)
	{
		set_target(scan, *after);
		appendStringInfoChar(&scan->target, '\0');
	}
	descend(scan);
	return scan;
}

/* NULL at the end.  The result is allocated in the current memory context. */
CatalogPartition *
catalog_scan_next(CatalogScan *scan)
{
	/* The index allocates on the way, and expects that memory to last. */
	MemoryContext previous = MemoryContextSwitchTo(scan->context);
	bool found;

	do
		found = next_match(scan);
	while (found && !fetch_row(scan));

	MemoryContextSwitchTo(previous);
	return found ? catalog_partition_from_slot(scan->slot) : NULL;
}

void
catalog_scan_end(CatalogScan *scan)
{
	ExecDropSingleTupleTableSlot(scan->slot);
	index_endscan(scan->entries);
	UnregisterSnapshot(scan->snapshot);
	index_close(scan->index, NoLock);
	table_close(scan->heap, NoLock);
	pfree(scan->target.data);
	pfree(scan->bound.data);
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
int64
catalog_partitions_count(CatalogTable *table, CatalogFilter *filter)
{
	CatalogScan *scan = catalog_scan_begin(table, filter, NULL);
	Buffer map = InvalidBuffer;
	int64 count = 0;

	while (next_match(scan))
	{
		BlockNumber block = ItemPointerGetBlockNumber(&scan->entries->xs_heaptid);

		if (VM_ALL_VISIBLE(scan->heap, block, &map))
			PredicateLockPage(scan->heap, block, scan->snapshot);
		else if (!fetch_row(scan))
			continue;
		count++;
	}

	if (BufferIsValid(map))
		ReleaseBuffer(map);
	catalog_scan_end(scan);
	return count;
}

/* Does any partition match, counting those too new for our snapshot? */
bool
catalog_partitions_exist_now(CatalogTable *table, CatalogFilter *filter)
{
	CatalogScan *scan = open_scan(table, filter, CATALOG_SEE_LATEST);
	bool found;

	descend(scan);
	found = catalog_scan_next(scan) != NULL;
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
		set_target(scan, wanted->key);
		if (foreach_current_index(cell) == 0)
		{
			descend(scan);
			(void) step(scan);
		}
		else if (!scan->finished && catalog_key_compare(scan->key, wanted->key) < 0)
			(void) seek(scan);

		/* Until vacuum, a key has an entry for each time that it was added. */
		while (!scan->finished && catalog_key_compare(scan->key, wanted->key) == 0)
		{
			if (fetch_row(scan))
			{
				CatalogPartition *partition = catalog_partition_from_slot(scan->slot);

				partition->name = wanted->name;
				found = lappend(found, partition);
				break;
			}
			(void) step(scan);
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
