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

static void
store(CatalogTable *table, const CatalogAnalysis *analysis, List *survivors)
{
	CatalogPartition *partition =
		analysis->partition ? catalog_partition_open(table, analysis->partition) : NULL;
	CatalogJson *counts = catalog_json_start();
	ListCell *statistics;
	ListCell *survives;

	for (int i = 0; i < CATALOG_BASIC_COUNTS; i++)
	{
		if (analysis->counts[i] != CATALOG_UNKNOWN_COUNT)
			catalog_json_put_text(counts, catalog_counter_properties[i],
								  psprintf("%lld", (long long) analysis->counts[i]));
	}
	catalog_statistics_write_counts(table, partition, catalog_json_finish(counts));

	forboth(statistics, analysis->columns, survives, survivors)
	{
		if (lfirst_int(survives))
			catalog_statistics_write(table, partition, lfirst(statistics));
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
