/*
 * statistics_batch.c
 *		Storing the statistics of many partitions and columns at once.
 *
 * Our own were measured without a lock, so what has since been dropped, renamed
 * or given another type is passed over.  An engine's must all apply.
 */
#include "postgres.h"

#include "miscadmin.h"
#include "utils/memutils.h"

#include "base/text.h"
#include "model/change.h"
#include "model/partition_scan.h"
#include "model/statistics.h"

/* Parallel to "columns": is the column still as it was? */
static List *
surviving_columns(CatalogTable *table, List *columns)
{
	CatalogNameMap *current = catalog_column_map(catalog_table_columns(table));
	List *survivors = NIL;
	ListCell *cell;

	foreach(cell, columns)
	{
		const CatalogColumn *before = lfirst(cell);
		const CatalogColumn *now = catalog_name_map_get(current, before->name);

		survivors =
			lappend_int(survivors, now && strcmp(now->name, before->name) == 0 &&
									   strcmp(now->type, before->type) == 0);
	}
	return survivors;
}

static List *
surviving_analyses(CatalogTable *table, List *analyses)
{
	List *survivors = NIL;
	ListCell *cell;

	foreach(cell, analyses)
	{
		CatalogAnalysis *analysis = lfirst(cell);

		CHECK_FOR_INTERRUPTS();
		if (analysis->partition == NULL ||
			catalog_partition_find(
				table, catalog_partition_sought(table, analysis->partition)))
			survivors = lappend(survivors, analysis);
	}
	return survivors;
}

/* A null among the partitions stands for the table. */
static Jsonb *
describe(List *analyses)
{
	CatalogJson *json = catalog_json_start();
	ListCell *cell;

	catalog_json_begin_array(json, "partitions");
	foreach(cell, analyses)
		catalog_json_put_text(json, NULL,
							  ((CatalogAnalysis *) lfirst(cell))->partition);
	catalog_json_end_array(json);
	return catalog_json_finish(json);
}

/*
 * Only an engine that has read the data can give lengths, sketches and, as a rule,
 * distinct counts.  They stay, unless the column had no values or has none now.
 */
static void
keep_estimates(CatalogColumnStatistics *statistics, CatalogNameMap *stored)
{
	const CatalogColumnStatistics *old =
		catalog_statistics_find(stored, statistics->column_name, statistics->engine);

	if (old == NULL || old->counts[CATALOG_DISTINCT_COUNT] == 0 ||
		statistics->counts[CATALOG_DISTINCT_COUNT] == 0)
		return;
	for (int i = 0; i < CATALOG_COLUMN_COUNTS; i++)
	{
		if (i != CATALOG_NULL_COUNT && statistics->counts[i] == CATALOG_UNKNOWN_COUNT)
			statistics->counts[i] = old->counts[i];
	}
	statistics->avg_length = old->avg_length;
	statistics->bit_vector = old->bit_vector;
	statistics->histogram = old->histogram;
}

static void
store(CatalogTable *table, const CatalogAnalysis *analysis, List *survivors)
{
	CatalogPartition *partition =
		analysis->partition ? catalog_partition_open(table, analysis->partition) : NULL;
	CatalogJson *counts = catalog_json_start();
	List *columns = NIL;
	CatalogNameMap *stored;
	ListCell *cell;
	ListCell *survives;

	for (int i = 0; i < CATALOG_BASIC_COUNTS; i++)
	{
		if (analysis->counts[i] != CATALOG_UNKNOWN_COUNT)
			catalog_json_put_text(counts, catalog_counter_properties[i],
								  psprintf("%lld", (long long) analysis->counts[i]));
	}
	catalog_statistics_write_counts(table, partition, catalog_json_finish(counts));

	stored = catalog_statistics_map(catalog_statistics_read(
		table, partition ? partition->key : CATALOG_TABLE_LEVEL));
	forboth(cell, analysis->columns, survives, survivors)
	{
		CatalogColumnStatistics *copy;

		if (!lfirst_int(survives))
			continue;
		copy = palloc(sizeof(CatalogColumnStatistics));
		*copy = *(CatalogColumnStatistics *) lfirst(cell);
		keep_estimates(copy, stored);
		columns = lappend(columns, copy);
	}
	catalog_statistics_write(table, partition, columns);
}

/*
 * The analyses are in key order, with the table's last, so that two callers cannot
 * deadlock.  The statistics in each are parallel to "columns".  There are two
 * events, one for the counts and one for the columns.
 */
void
catalog_store_analyses(const CatalogTable *analyzed, List *columns, List *analyses)
{
	CatalogTable *table = (CatalogTable *) catalog_open_id(
		CATALOG_KIND_TABLE, analyzed->object.id, CATALOG_SET_STATISTICS);
	CatalogChange *of_counts;
	CatalogChange *of_columns;
	MemoryContext scratch;
	MemoryContext previous;
	List *survivors;
	ListCell *cell;

	if (table == NULL || table->is_dropped)
		catalog_report_missing(CATALOG_KIND_TABLE, analyzed->object.name,
							   CATALOG_SEE_CURRENT);
	survivors = surviving_columns(table, columns);
	analyses = surviving_analyses(table, analyses);
	if (analyses == NIL)
		return;

	of_counts = catalog_change_begin(CATALOG_SET_STATISTICS, &table->object,
									 describe(analyses));
	of_columns = catalog_change_begin(CATALOG_SET_COLUMN_STATISTICS, &table->object,
									  of_counts->payload);

	scratch = AllocSetContextCreate(CurrentMemoryContext, "catalog statistics",
									ALLOCSET_DEFAULT_SIZES);
	previous = MemoryContextSwitchTo(scratch);
	foreach(cell, analyses)
	{
		store(table, lfirst(cell), survivors);
		MemoryContextReset(scratch);
	}
	MemoryContextSwitchTo(previous);
	MemoryContextDelete(scratch);

	catalog_change_end(of_counts);
	catalog_change_end(of_columns);
}

typedef struct Level
{
	CatalogKey key;
	int position;
	CatalogAnalysis *analysis;
} Level;

/* The order in which catalog_store_analyses() locks. */
static int
compare_levels(const void *first, const void *second)
{
	const Level *a = first;
	const Level *b = second;
	int order = (a->key.length == 0) - (b->key.length == 0);

	if (order == 0)
		order = catalog_key_compare(a->key, b->key);
	return order != 0 ? order : a->position - b->position;
}

static List *
in_key_order(CatalogTable *table, List *analyses)
{
	Level *levels = palloc_array(Level, list_length(analyses));
	List *sorted = NIL;
	int count = 0;
	ListCell *cell;

	foreach(cell, analyses)
	{
		CatalogAnalysis *analysis = lfirst(cell);
		CatalogKey key = CATALOG_TABLE_LEVEL;

		CHECK_FOR_INTERRUPTS();
		if (analysis->partition != NULL)
		{
			CatalogPartition *sought =
				catalog_partition_sought(table, analysis->partition);

			key = sought->key;
			analysis->partition = sought->name;
		}
		if (analysis->columns != NIL)
			levels[count++] = (Level){key, foreach_current_index(cell), analysis};
	}
	qsort(levels, count, sizeof(Level), compare_levels);
	for (int i = 0; i < count; i++)
		sorted = lappend(sorted, levels[i].analysis);
	return sorted;
}

static List *
combined(CatalogTable *table, CatalogKey key, CatalogNameMap *columns, List *added)
{
	CatalogNameMap *stored =
		catalog_statistics_map(catalog_statistics_read(table, key));
	List *results = NIL;
	ListCell *cell;

	foreach(cell, added)
	{
		CatalogColumnStatistics *result = lfirst(cell);
		CatalogColumnStatistics *old =
			catalog_statistics_find(stored, result->column_name, result->engine);

		CHECK_FOR_INTERRUPTS();
		if (old != NULL)
			result = catalog_statistics_combine(
				catalog_name_map_get(columns, old->column_name), old, result);
		results = lappend(results, result);
	}
	return results;
}

/*
 * Stores the columns of a List of CatalogAnalysis, in any order, with one event.
 * With "merge" they describe only new rows, and are added to what is there.  The
 * table comes from catalog_statistics_open().
 */
void
catalog_store_column_statistics(CatalogTable *table, List *analyses, bool merge)
{
	CatalogNameMap *columns = catalog_column_map(
		merge ? list_concat(catalog_table_columns(table), table->keys) : NIL);
	CatalogChange *change;
	MemoryContext scratch;
	MemoryContext previous;
	ListCell *cell;

	analyses = in_key_order(table, analyses);
	if (analyses == NIL)
		return;
	change = catalog_change_begin(CATALOG_SET_COLUMN_STATISTICS, &table->object,
								  describe(analyses));

	scratch = AllocSetContextCreate(CurrentMemoryContext, "catalog statistics",
									ALLOCSET_DEFAULT_SIZES);
	previous = MemoryContextSwitchTo(scratch);
	foreach(cell, analyses)
	{
		CatalogAnalysis *analysis = lfirst(cell);
		CatalogPartition *partition =
			analysis->partition ? catalog_partition_open(table, analysis->partition)
								: NULL;
		CatalogKey key = partition ? partition->key : CATALOG_TABLE_LEVEL;

		catalog_statistics_write(table, partition,
								 merge
									 ? combined(table, key, columns, analysis->columns)
									 : analysis->columns);
		MemoryContextReset(scratch);
	}
	MemoryContextSwitchTo(previous);
	MemoryContextDelete(scratch);
	catalog_change_end(change);
}
