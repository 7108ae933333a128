/*
 * partition_drop.c
 *		Dropping and replacing partitions.
 *
 * A drop takes only the shared lock on the table, since a transaction that had
 * added partitions would otherwise deadlock when it upgraded.  A replacement
 * promises that nothing else matches its filter, and so excludes other writers.
 */
#include "postgres.h"

#include "access/xact.h"
#include "miscadmin.h"
#include "utils/memutils.h"

#include "model/access.h"
#include "model/change.h"
#include "model/file_work.h"
#include "model/lock.h"
#include "model/partition_chunk.h"
#include "model/partition_row.h"
#include "model/partition_scan.h"
#include "model/statistics.h"

static void
check_drop(CatalogTable *table, bool purge)
{
	if (purge)
		catalog_require(&table->object, CATALOG_DROP);
	(void) catalog_table_key_schema(table);
}

static CatalogTable *
open_for_drop(CatalogName name, bool purge)
{
	CatalogTable *table = catalog_table_open(name, CATALOG_DROP_PARTITIONS, false);

	check_drop(table, purge);
	return table;
}

static Jsonb *
describe_drop(CatalogTable *table, List *partitions, bool purge)
{
	CatalogJson *json = catalog_partitions_payload(table, partitions);

	catalog_json_put_bool(json, "purge", purge);
	return catalog_json_finish(json);
}

/* Deletes the rows and keeps them for undrop.  Returns those it got to first. */
static List *
remove_partitions(CatalogTable *table, List *partitions, bool purge)
{
	List *removed = catalog_partitions_delete(table, partitions);

	catalog_statistics_drop_partitions(table, removed);
	if (purge)
		catalog_work_purge_partitions(table, removed);
	else
		catalog_chunks_insert(table, removed);
	return removed;
}

/* Raises an error naming the first of "sought" that is not among "found". */
static void
require_all(CatalogTable *table, List *sought, List *found)
{
	int i = 0;

	if (list_length(found) == list_length(sought))
		return;
	while (i < list_length(found) &&
		   catalog_key_compare(((CatalogPartition *) list_nth(sought, i))->key,
							   ((CatalogPartition *) list_nth(found, i))->key) == 0)
		i++;
	catalog_partition_report_missing(table, list_nth(sought, i));
}

/* Drops stored partitions as one change.  "required" must all be among them. */
static List *
drop_batch(CatalogTable *table, List *partitions, List *required, bool purge)
{
	CatalogChange *change;
	List *dropped;

	if (required != NIL)
		require_all(table, required, partitions);
	if (partitions == NIL)
		return NIL;

	change = catalog_change_begin(CATALOG_DROP_PARTITIONS, &table->object,
								  describe_drop(table, partitions, purge));
	dropped = remove_partitions(table, partitions, purge);
	if (required != NIL)
		require_all(table, required, dropped);
	if (dropped == NIL)
		return NIL;
	if (dropped != partitions)
		change->payload = describe_drop(table, dropped, purge);
	catalog_change_end(change);
	return dropped;
}

/* Drops partitions by key from a table that is open for it, and returns them. */
List *
catalog_partitions_drop(CatalogTable *table, List *sought, bool if_exists, bool purge)
{
	check_drop(table, purge);
	sought = catalog_partitions_sort(sought, NULL);
	return drop_batch(table, catalog_partitions_find(table, sought),
					  if_exists ? NIL : sought, purge);
}

int64
catalog_drop_named_partitions(CatalogName name, List *names, bool if_exists, bool purge)
{
	CatalogTable *table = open_for_drop(name, purge);
	List *sought = NIL;
	ListCell *cell;

	foreach(cell, names)
	{
		CHECK_FOR_INTERRUPTS();
		sought = lappend(sought, catalog_partition_sought(table, lfirst(cell)));
	}
	return list_length(catalog_partitions_drop(table, sought, if_exists, purge));
}

/* Drops what catalog_partition_claim() returned. */
void
catalog_drop_claimed_partitions(CatalogTable *table, List *partitions)
{
	catalog_table_require_unchanged(table);
	(void) drop_batch(table, catalog_partitions_sort(partitions, NULL), NIL, false);
}

/*
 * Drops the matches in full batches, adding to *count, and returns the rest for
 * the caller to drop.
 */
static List *
drop_full_batches(CatalogTable *table, CatalogFilter *filter, bool purge, int64 *count)
{
	CatalogScan *scan = catalog_scan_begin(table, filter, NULL);
	MemoryContext batch_context = AllocSetContextCreate(
		CurrentMemoryContext, "catalog drop", ALLOCSET_DEFAULT_SIZES);
	MemoryContext previous = MemoryContextSwitchTo(batch_context);
	List *batch;

	while (list_length(batch = catalog_scan_take(scan, CATALOG_PARTITIONS_PER_EVENT)) ==
		   CATALOG_PARTITIONS_PER_EVENT)
	{
		*count += list_length(drop_batch(table, batch, NIL, purge));
		catalog_table_require_unchanged(table);
		MemoryContextReset(batch_context);
	}
	MemoryContextSwitchTo(previous);
	catalog_scan_end(scan);
	return batch;
}

int64
catalog_drop_matching_partitions(CatalogName name, const char *filter, bool purge)
{
	CatalogTable *table = open_for_drop(name, purge);
	int64 count = 0;
	List *rest =
		drop_full_batches(table, catalog_table_filter(table, filter), purge, &count);

	return count + list_length(drop_batch(table, rest, NIL, purge));
}

/*
 * For a caller that chose partitions earlier in this statement, before it opened
 * the table.  Drops and returns those that nobody has touched since.
 */
List *
catalog_partitions_drop_unchanged(CatalogTable *table, List *partitions)
{
	List *unchanged = NIL;
	ListCell *cell;

	/* A directory that seemed to be gone may only have yet to arrive. */
	catalog_work_require_none_for(table, partitions);

	foreach(cell, partitions)
	{
		CatalogPartition *partition = lfirst(cell);

		CHECK_FOR_INTERRUPTS();
		if (catalog_lock_row("partitions", &partition->row, CATALOG_LOCK_EXCLUSIVE))
			unchanged = lappend(unchanged, partition);
	}
	for (int done = 0; done < list_length(unchanged);
		 done += CATALOG_PARTITIONS_PER_EVENT)
	{
		(void) drop_batch(table, catalog_partitions_slice(unchanged, done), NIL, false);
		catalog_table_require_unchanged(table);
	}
	return unchanged;
}

/* Returns how many partitions match the filter afterwards. */
int64
catalog_replace_partitions(CatalogName name, const char *source,
						   const CatalogPartitionBatch *batch)
{
	CatalogTable *table = catalog_table_open(name, CATALOG_REPLACE_PARTITIONS, false);
	CatalogFilter *filter = catalog_table_filter(table, source);
	List *added = catalog_partitions_prepare(table, batch, false);
	CatalogChange *change = NULL;
	int64 dropped = 0;
	List *replaced;
	ListCell *cell;

	foreach(cell, added)
	{
		CatalogPartition *partition = lfirst(cell);

		CHECK_FOR_INTERRUPTS();
		if (!catalog_filter_matches(filter, partition->key))
			ereport(
				ERROR,
				(errcode(ERRCODE_INVALID_PARAMETER_VALUE),
				 errmsg("partition \"%s\" of table \"%s\" does not match the filter",
						partition->name, table->object.full_name)));
	}

	catalog_table_touch(table);
	replaced = drop_full_batches(table, filter, false, &dropped);
	if (added != NIL || replaced != NIL)
	{
		CatalogJson *payload = catalog_partitions_payload(table, added);

		catalog_partitions_put_names(payload, "dropped", table, replaced);
		change = catalog_change_begin(CATALOG_REPLACE_PARTITIONS, &table->object,
									  catalog_json_finish(payload));
		(void) remove_partitions(table, replaced, false);
	}

	/* An old snapshot misses what was added before we won the lock. */
	if (IsolationUsesXactSnapshot() && catalog_partitions_exist_now(table, filter))
		catalog_report_conflict("table", table->object.full_name, NULL);

	if (change != NULL)
	{
		catalog_partitions_insert(table, added);
		catalog_change_end(change);
	}
	return list_length(added);
}
