/*
 * partition_index.c
 *		A cursor over one table's entries in the primary key of the partitions.
 *
 * A filter that leaves leading keys open wants a few entries from every leaf
 * page.  An ordinary index scan cannot skip within a page: it tests and copies
 * each entry, or else descends from the root again.  So this reads the leaves
 * itself, and searches them.
 *
 * It follows the rules for a forward scan in nbtree/README.  A leaf is copied
 * under a share lock, together with its right link.  A later split moves only
 * entries that we have, or that our MVCC snapshot cannot see, to a page that we
 * skip; and that snapshot keeps the linked page from being recycled.  The leaf
 * stays pinned while it is current, which holds VACUUM back from its rows, so
 * that the caller may trust the visibility map.
 *
 * A page that we have left may be deleted, and its keys then belong to its right
 * neighbour.  So a step can reach an entry that sorts before the last one, though
 * only one that is too new for our snapshot.
 */
#include "postgres.h"

#include "access/genam.h"
#include "access/nbtree.h"
#include "access/xact.h"
#include "miscadmin.h"
#include "pgstat.h"
#include "storage/bufmgr.h"
#include "storage/predicate.h"

#include "model/partition_index.h"

CatalogIndexCursor *
catalog_index_open(int64 table_id, Snapshot snapshot)
{
	CatalogIndexCursor *cursor = palloc(sizeof(CatalogIndexCursor));

	memset(cursor, 0, offsetof(CatalogIndexCursor, leaf));
	cursor->index =
		index_open(catalog_private_relid("partitions_pkey"), AccessShareLock);
	cursor->snapshot = snapshot;
	cursor->table_id = table_id;
	cursor->context = CurrentMemoryContext;

	cursor->search = _bt_mkscankey(cursor->index, NULL);
	cursor->search->keysz = 2;
	cursor->search->anynullkeys = false;
	cursor->search->scankeys[0].sk_flags &= ~SK_ISNULL;
	cursor->search->scankeys[1].sk_flags &= ~SK_ISNULL;
	cursor->search->scankeys[0].sk_argument = Int64GetDatum(table_id);

	pgstat_count_index_scan(cursor->index);
	return cursor;
}

static void
unpin(CatalogIndexCursor *cursor)
{
	if (BufferIsValid(cursor->pinned))
		ReleaseBuffer(cursor->pinned);
	cursor->pinned = InvalidBuffer;
}

void
catalog_index_close(CatalogIndexCursor *cursor)
{
	unpin(cursor);
	index_close(cursor->index, NoLock);
	pfree(cursor->search);
	pfree(cursor);
}

/* Makes a locked page the current leaf, with the cursor at its start. */
static void
enter_leaf(CatalogIndexCursor *cursor, Buffer buffer)
{
	Page leaf = cursor->leaf.data;

	memcpy(leaf, BufferGetPage(buffer), BLCKSZ);
	PredicateLockPage(cursor->index, BufferGetBlockNumber(buffer), cursor->snapshot);
	_bt_unlockbuf(cursor->index, buffer);

	cursor->pinned = buffer;
	cursor->posting = 0;
	cursor->offset = P_IGNORE(BTPageGetOpaque(leaf))
						 ? OffsetNumberNext(PageGetMaxOffsetNumber(leaf))
						 : P_FIRSTDATAKEY(BTPageGetOpaque(leaf));
}

static bool
move_right(CatalogIndexCursor *cursor)
{
	BTPageOpaque links = BTPageGetOpaque(cursor->leaf.data);

	if (P_RIGHTMOST(links))
		return false;
	unpin(cursor);
	CHECK_FOR_INTERRUPTS();
	enter_leaf(cursor, _bt_getbuf(cursor->index, links->btpo_next, BT_READ));
	return true;
}

/* Enters the first leaf that could hold the target; false if there is none. */
static bool
descend(CatalogIndexCursor *cursor, CatalogKey target)
{
	Datum bound = catalog_arg_key(target).value;
	Buffer buffer;

	unpin(cursor);
	cursor->search->scankeys[1].sk_argument = bound;
	_bt_freestack(catalog_bt_search(cursor->index, cursor->search, &buffer));
	if (!BufferIsValid(buffer) && IsolationIsSerializable())
	{
		/* An empty index has no page to lock, and may have gained one since. */
		PredicateLockRelation(cursor->index, cursor->snapshot);
		_bt_freestack(catalog_bt_search(cursor->index, cursor->search, &buffer));
	}
	pfree(DatumGetPointer(bound));

	if (BufferIsValid(buffer))
		enter_leaf(cursor, buffer);
	return BufferIsValid(buffer);
}

static inline IndexTuple
entry_at(CatalogIndexCursor *cursor, OffsetNumber offset)
{
	Page leaf = cursor->leaf.data;

	return (IndexTuple) PageGetItem(leaf, PageGetItemId(leaf, offset));
}

/* Neither column can be null, so both lie at fixed places. */
static inline int64
entry_table_id(IndexTuple entry)
{
	return *(int64 *) ((char *) entry + IndexInfoFindDataOffset(entry->t_info));
}

static inline CatalogKey
entry_key(CatalogIndexCursor *cursor, IndexTuple entry)
{
	bytea *key = (bytea *) ((char *) entry + IndexInfoFindDataOffset(entry->t_info) +
							sizeof(int64));

	if (unlikely(VARATT_IS_COMPRESSED(key)))
	{
		MemoryContext previous = MemoryContextSwitchTo(cursor->context);

		if (cursor->unpacked != NULL)
			pfree(cursor->unpacked);
		key = cursor->unpacked = pg_detoast_datum(key);
		MemoryContextSwitchTo(previous);
	}
	return catalog_key_from_bytea(key);
}

static inline bool
is_before(CatalogIndexCursor *cursor, OffsetNumber offset, CatalogKey target)
{
	IndexTuple entry = entry_at(cursor, offset);

	if (entry_table_id(entry) != cursor->table_id)
		return entry_table_id(entry) < cursor->table_id;
	return catalog_key_compare(entry_key(cursor, entry), target) < 0;
}

/* Passes over the leaf's entries before the target; false if that is all of them. */
static bool
search_leaf(CatalogIndexCursor *cursor, CatalogKey target)
{
	OffsetNumber end = OffsetNumberNext(PageGetMaxOffsetNumber(cursor->leaf.data));
	OffsetNumber low = cursor->offset;
	OffsetNumber high = end;

	if (low < end && !is_before(cursor, low, target))
		return true;

	/* In a list of neighbouring keys, the very next entry is the likely one. */
	if (++low < end && !is_before(cursor, low, target))
		high = low;
	while (low < high)
	{
		OffsetNumber middle = low + (high - low) / 2;

		if (is_before(cursor, middle, target))
			low = OffsetNumberNext(middle);
		else
			high = middle;
	}
	cursor->offset = low;
	cursor->posting = 0;
	return low < end;
}

/* Comes to rest on the first entry from here on that is not known to be dead. */
static bool
settle(CatalogIndexCursor *cursor)
{
	Page leaf = cursor->leaf.data;

	do
	{
		for (; cursor->offset <= PageGetMaxOffsetNumber(leaf); cursor->offset++)
		{
			IndexTuple entry = entry_at(cursor, cursor->offset);

			if (entry_table_id(entry) > cursor->table_id)
				return false;

			/* An earlier table's key space comes this way when its page is deleted. */
			if (entry_table_id(entry) < cursor->table_id)
				continue;

			/* A standby's snapshots may still see what the primary marked dead. */
			if (ItemIdIsDead(PageGetItemId(leaf, cursor->offset)) &&
				!TransactionStartedDuringRecovery())
				continue;

			cursor->key = entry_key(cursor, entry);
			cursor->row = BTreeTupleIsPosting(entry)
							  ? *BTreeTupleGetPostingN(entry, cursor->posting)
							  : entry->t_tid;
			pgstat_count_index_tuples(cursor->index, 1);
			return true;
		}
	} while (move_right(cursor));
	return false;
}

/*
 * Moves to the first entry that is not before the target, but never backwards.
 * Returns false at the end of the table's entries.
 */
bool
catalog_index_seek(CatalogIndexCursor *cursor, CatalogKey target)
{
	bool found = false;

	if (cursor->finished)
		return false;

	/* The next leaf is worth one look before a descent. */
	if (BufferIsValid(cursor->pinned))
		found = search_leaf(cursor, target) ||
				(move_right(cursor) && search_leaf(cursor, target));
	if (!found && descend(cursor, target))
	{
		do
			found = search_leaf(cursor, target);
		while (!found && move_right(cursor));
	}
	cursor->finished = !found || !settle(cursor);
	return !cursor->finished;
}

/* Moves to the next entry, after a seek.  Returns false at the end. */
bool
catalog_index_step(CatalogIndexCursor *cursor)
{
	IndexTuple entry;

	if (cursor->finished)
		return false;

	entry = entry_at(cursor, cursor->offset);
	if (!BTreeTupleIsPosting(entry) ||
		++cursor->posting == BTreeTupleGetNPosting(entry))
	{
		cursor->offset++;
		cursor->posting = 0;
	}
	cursor->finished = !settle(cursor);
	return !cursor->finished;
}
