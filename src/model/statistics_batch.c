/*
 * statistics_batch.c
 *		Storing the statistics of many partitions and columns at once.
 *
 * They were measured without a lock.  What has since been dropped, renamed or
 * given another type is passed over.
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
	List *current = catalog_table_columns(table);
	List *survivors = NIL;
	ListCell *cell;

	foreach(cell, columns)
	{
		const CatalogColumn *before = lfirst(cell);
		const CatalogColumn *now = catalog_find_column(current, before->name);

		CHECK_FOR_INTERRUPTS();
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
keep_estimates(CatalogColumnStatistics *statistics, List *stored)
{
	ListCell *cell;

	if (statistics->counts[CATALOG_DISTINCT_COUNT] == 0)
		return;
	foreach(cell, stored)
	{
		const CatalogColumnStatistics *old = lfirst(cell);

		if (!catalog_same_name(old->column_name, statistics->column_name) ||
			strcmp(old->engine, statistics->engine) != 0 ||
			old->counts[CATALOG_DISTINCT_COUNT] == 0)
			continue;
		for (int i = 0; i < CATALOG_COLUMN_COUNTS; i++)
		{
			if (i != CATALOG_NULL_COUNT &&
				statistics->counts[i] == CATALOG_UNKNOWN_COUNT)
				statistics->counts[i] = old->counts[i];
		}
		statistics->avg_length = old->avg_length;
		statistics->bit_vector = old->bit_vector;
		statistics->histogram = old->histogram;
		return;
	}
}

static void
store(CatalogTable *table, const CatalogAnalysis *analysis, List *survivors)
{
	CatalogPartition *partition =
		analysis->partition ? catalog_partition_open(table, analysis->partition) : NULL;
	CatalogJson *counts = catalog_json_start();
	List *stored;
	ListCell *cell;
	ListCell *survives;

	for (int i = 0; i < CATALOG_BASIC_COUNTS; i++)
	{
		if (analysis->counts[i] != CATALOG_UNKNOWN_COUNT)
			catalog_json_put_text(counts, catalog_counter_properties[i],
								  psprintf("%lld", (long long) analysis->counts[i]));
	}
	catalog_statistics_write_counts(table, partition, catalog_json_finish(counts));

	stored = catalog_statistics_read(table,
									 partition ? partition->key : CATALOG_TABLE_LEVEL);
	forboth(cell, analysis->columns, survives, survivors)
	{
		CatalogColumnStatistics statistics = *(CatalogColumnStatistics *) lfirst(cell);

		if (!lfirst_int(survives))
			continue;
		keep_estimates(&statistics, stored);
		catalog_statistics_write(table, partition, &statistics);
	}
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
