/*
 * statistics_merge.c
 *		Merging column statistics over partitions.
 *
 * The partitions are met in key order, and nothing is kept of each but what it
 * adds to the result.  Distinct counts cannot be merged exactly.  A partition
 * whose values all lie outside the range seen so far adds its count; any other
 * can at most raise the result to its own.  That gives a lower bound, exact both
 * when the partitions share all their values and when they rise with the key.
 */
#include "postgres.h"

#include "utils/memutils.h"

#include "model/partition_scan.h"
#include "model/statistics.h"

typedef struct Accumulator
{
	CatalogMergedStatistics result;
	CatalogBoundOrder *order;
	bool range_is_whole; /* did every partition with values give both bounds? */

	/* For avg_length: weighted by rows, if every partition has a row count. */
	double length_sum;
	double length_count;
	double weighted_sum;
	double weight;
	bool unweighted;
} Accumulator;

/* One for each column, sorted by name. */
typedef struct ColumnSlot
{
	const CatalogColumn *column;
	List *accumulators; /* one for each engine */
} ColumnSlot;

typedef struct Merge
{
	MemoryContext context;
	List *columns;
	ColumnSlot *slots;
	int slot_count;
	int64 partitions;
} Merge;

static int
compare_slots(const void *a, const void *b)
{
	return strcmp(((const ColumnSlot *) a)->column->name,
				  ((const ColumnSlot *) b)->column->name);
}

static ColumnSlot *
find_slot(const Merge *merge, char *column_name)
{
	return bsearch(&(ColumnSlot){.column = &(CatalogColumn){.name = column_name}},
				   merge->slots, merge->slot_count, sizeof(ColumnSlot), compare_slots);
}

/* Keeps the slot's accumulators in the order of their engines. */
static Accumulator *
find_accumulator(ColumnSlot *slot, const char *engine)
{
	Accumulator *accumulator;
	int position = 0;

	for (; position < list_length(slot->accumulators); position++)
	{
		int order;

		accumulator = list_nth(slot->accumulators, position);
		order = strcmp(accumulator->result.merged.engine, engine);
		if (order == 0)
			return accumulator;
		if (order > 0)
			break;
	}

	accumulator = palloc0(sizeof(Accumulator));
	accumulator->result.merged =
		*catalog_statistics_new(slot->column->name, pstrdup(engine));
	accumulator->result.column = slot->column;
	accumulator->order = catalog_bound_order(slot->column);
	accumulator->range_is_whole = true;
	slot->accumulators = list_insert_nth(slot->accumulators, position, accumulator);
	return accumulator;
}

/* "direction" is the sign of the comparison that makes a value the new bound. */
static void
extend_bound(CatalogBoundOrder *order, char **bound, char *value, int direction)
{
	if (value == NULL ||
		(*bound != NULL &&
		 catalog_compare_bounds(order, value, *bound) * (int64) direction <= 0))
		return;
	if (*bound != NULL)
		pfree(*bound);
	*bound = pstrdup(value);
}

static void
add_range(Accumulator *accumulator, const CatalogColumnStatistics *part)
{
	CatalogColumnStatistics *merged = &accumulator->result.merged;
	int64 *distinct = &merged->counts[CATALOG_DISTINCT_COUNT];

	if ((part->min == NULL || part->max == NULL) &&
		part->counts[CATALOG_DISTINCT_COUNT] > 0)
		accumulator->range_is_whole = false;

	if (accumulator->range_is_whole && part->min && part->max && merged->min &&
		merged->max &&
		(catalog_compare_bounds(accumulator->order, part->min, merged->max) > 0 ||
		 catalog_compare_bounds(accumulator->order, part->max, merged->min) < 0))
		catalog_add_count(distinct, part->counts[CATALOG_DISTINCT_COUNT]);
	else
		*distinct = Max(*distinct, part->counts[CATALOG_DISTINCT_COUNT]);

	extend_bound(accumulator->order, &merged->min, part->min, -1);
	extend_bound(accumulator->order, &merged->max, part->max, 1);
}

static void
add_length(Accumulator *accumulator, const CatalogColumnStatistics *part, int64 rows)
{
	double values = (double) Max(rows - Max(part->counts[CATALOG_NULL_COUNT], 0), 0);

	if (part->avg_length == CATALOG_UNKNOWN_COUNT)
		return;
	accumulator->length_sum += part->avg_length;
	accumulator->length_count++;
	accumulator->weighted_sum += part->avg_length * values;
	accumulator->weight += values;
	accumulator->unweighted |= rows == CATALOG_UNKNOWN_COUNT;

	if (accumulator->unweighted || accumulator->weight == 0 ||
		accumulator->length_count == 1)
		accumulator->result.merged.avg_length =
			accumulator->length_sum / accumulator->length_count;
	else
		accumulator->result.merged.avg_length =
			accumulator->weighted_sum / accumulator->weight;
}

/* Sketches are each engine's own format, so they survive only a merge of one. */
static bytea *
lone_sketch(bytea *sketch, bool is_first)
{
	return is_first && sketch ? DatumGetByteaPCopy(PointerGetDatum(sketch)) : NULL;
}

static void
add_part(Accumulator *accumulator, const CatalogColumnStatistics *part, int64 rows,
		 bool is_first)
{
	CatalogColumnStatistics *merged = &accumulator->result.merged;

	add_range(accumulator, part);
	add_length(accumulator, part, rows);
	catalog_add_count(&merged->counts[CATALOG_NULL_COUNT],
					  part->counts[CATALOG_NULL_COUNT]);
	catalog_add_count(&merged->counts[CATALOG_TRUE_COUNT],
					  part->counts[CATALOG_TRUE_COUNT]);
	catalog_add_count(&merged->counts[CATALOG_FALSE_COUNT],
					  part->counts[CATALOG_FALSE_COUNT]);
	merged->counts[CATALOG_MAX_LENGTH] =
		Max(merged->counts[CATALOG_MAX_LENGTH], part->counts[CATALOG_MAX_LENGTH]);
	merged->analyzed_at =
		is_first ? part->analyzed_at : Min(merged->analyzed_at, part->analyzed_at);
	merged->bit_vector = lone_sketch(part->bit_vector, is_first);
	merged->histogram = lone_sketch(part->histogram, is_first);
}

/* Adds a partition's statistics, or the table's where no partition had any. */
static void
add_level(Merge *merge, CatalogTable *table, const CatalogPartition *partition)
{
	List *parts = catalog_statistics_read(table, partition ? partition->key
														   : CATALOG_TABLE_LEVEL);
	MemoryContext previous = MemoryContextSwitchTo(merge->context);
	ListCell *cell;

	if (partition == NULL)
		parts = catalog_add_spark_statistics(table, catalog_column_map(merge->columns),
											 parts);
	foreach(cell, parts)
	{
		CatalogColumnStatistics *part = lfirst(cell);
		ColumnSlot *slot = find_slot(merge, part->column_name);
		Accumulator *accumulator = slot ? find_accumulator(slot, part->engine) : NULL;

		if (accumulator == NULL)
			continue;
		if (partition != NULL)
			add_part(accumulator, part, partition->counters[CATALOG_ROW_COUNT],
					 accumulator->result.partitions_with_statistics++ == 0);
		else if (accumulator->result.partitions_with_statistics == 0)
			add_part(accumulator, part, CATALOG_UNKNOWN_COUNT, true);
	}
	MemoryContextSwitchTo(previous);
}

static bool
add_partition(CatalogTable *table, CatalogPartition *partition, void *merge)
{
	add_level(merge, table, partition);
	((Merge *) merge)->partitions++;
	return true;
}

static Merge
begin_merge(CatalogTable *table)
{
	List *columns = list_concat(catalog_table_columns(table), table->keys);
	Merge merge = {.context = CurrentMemoryContext,
				   .columns = columns,
				   .slot_count = list_length(columns)};
	ListCell *cell;

	merge.slots = palloc0(merge.slot_count * sizeof(ColumnSlot));
	foreach(cell, columns)
		merge.slots[foreach_current_index(cell)].column = lfirst(cell);
	qsort(merge.slots, merge.slot_count, sizeof(ColumnSlot), compare_slots);
	return merge;
}

static List *
end_merge(const Merge *merge)
{
	List *results = NIL;
	ListCell *cell;

	foreach(cell, merge->columns)
	{
		ColumnSlot *slot = find_slot(merge, ((CatalogColumn *) lfirst(cell))->name);

		for (int i = 0; i < list_length(slot->accumulators); i++)
		{
			Accumulator *accumulator = list_nth(slot->accumulators, i);

			accumulator->result.matching_partitions = merge->partitions;
			results = lappend(results, &accumulator->result);
		}
		slot->accumulators = NIL;
	}
	return results;
}

/* A List of CatalogMergedStatistics, in the order of the columns. */
List *
catalog_merge_statistics(CatalogTable *table, CatalogFilter *filter)
{
	Merge merge = begin_merge(table);

	if (catalog_statistics_next_key(table, table->object.sight, &CATALOG_TABLE_LEVEL))
		catalog_scan_visit(catalog_scan_begin(table, filter, NULL), add_partition,
						   &merge);
	else if (table->keys != NIL)
		merge.partitions = catalog_partitions_count(table, filter);
	if (filter == NULL)
		add_level(&merge, table, NULL);
	return end_merge(&merge);
}

/* The same over these partitions, which are in key order. */
List *
catalog_merge_partition_statistics(CatalogTable *table, List *partitions)
{
	Merge merge = begin_merge(table);
	MemoryContext scratch = AllocSetContextCreate(merge.context, "catalog statistics",
												  ALLOCSET_DEFAULT_SIZES);
	ListCell *cell;

	MemoryContextSwitchTo(scratch);
	foreach(cell, partitions)
	{
		(void) add_partition(table, lfirst(cell), &merge);
		MemoryContextReset(scratch);
	}
	MemoryContextSwitchTo(merge.context);
	MemoryContextDelete(scratch);
	return end_merge(&merge);
}

/* The statistics of a column, once rows with the "added" ones have joined it. */
CatalogColumnStatistics *
catalog_statistics_combine(const CatalogColumn *column, CatalogColumnStatistics *old,
						   CatalogColumnStatistics *added)
{
	Accumulator *accumulator = find_accumulator(&(ColumnSlot){column}, added->engine);

	add_part(accumulator, old, CATALOG_UNKNOWN_COUNT, true);
	add_part(accumulator, added, CATALOG_UNKNOWN_COUNT, false);
	accumulator->result.merged.analyzed_at = added->analyzed_at;
	return &accumulator->result.merged;
}
