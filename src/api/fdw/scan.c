/*
 * scan.c
 *		Reading a foreign table, for a query or for ANALYZE.
 *
 * Rows are made one at a time, from the statement's snapshot.  A scan therefore
 * never meets a partition that its own statement has added or renamed.
 */
#include "postgres.h"

#include "access/htup_details.h"
#include "common/pg_prng.h"
#include "executor/executor.h"
#include "utils/memutils.h"

#include "api/fdw/fdw.h"
#include "model/partition_scan.h"

#include CATALOG_EXPLAIN_FORMAT_H

typedef struct Reader
{
	CatalogForeignTable *foreign;
	CatalogCondition *condition; /* NULL to read all */
	bool *wanted;				 /* for each column */
	MemoryContext context;		 /* holds the scan and its filter */
	CatalogScan *scan;			 /* NULL until the first row is asked for */
} Reader;

/* A reservoir of rows for ANALYZE. */
typedef struct Sample
{
	CatalogForeignTable *foreign;
	MemoryContext context;
	HeapTuple *rows;
	int capacity;
	int64 seen;
	pg_prng_state random;
} Sample;

static void
begin_scan(ForeignScanState *node, int eflags)
{
	ForeignScan *plan = (ForeignScan *) node->ss.ps.plan;
	Reader *reader = palloc0(sizeof(Reader));
	List *columns = list_nth(plan->fdw_private, CATALOG_PLAN_COLUMNS);
	ListCell *cell;

	reader->foreign = catalog_fdw_open(
		node->ss.ss_currentRelation,
		linitial_oid(list_nth(plan->fdw_private, CATALOG_PLAN_ROLE)), CMD_SELECT);
	reader->condition = catalog_condition_find(
		reader->foreign, NULL, plan->scan.scanrelid, plan->scan.plan.qual);
	if (reader->condition != NULL)
		catalog_condition_prepare(reader->condition, &node->ss.ps);

	reader->wanted = palloc0(reader->foreign->desc->natts * sizeof(bool));
	foreach(cell, columns)
		reader->wanted[lfirst_int(cell) - 1] = true;
	reader->context = AllocSetContextCreate(
		CurrentMemoryContext, "catalog foreign scan", ALLOCSET_DEFAULT_SIZES);
	node->fdw_state = reader;
}

/* Not before a row is wanted, since only then do parameters have their values. */
static void
start_reading(Reader *reader, ExprContext *econtext)
{
	MemoryContext previous = MemoryContextSwitchTo(reader->context);
	CatalogFilter *filter = NULL;

	if (reader->condition != NULL)
		filter = catalog_condition_evaluate(reader->condition, reader->foreign->schema,
											econtext);
	reader->scan = catalog_scan_begin(reader->foreign->table, filter, NULL);
	MemoryContextSwitchTo(previous);
}

/* The executor calls this in a memory context that it resets for each row. */
static TupleTableSlot *
next_row(ForeignScanState *node)
{
	Reader *reader = node->fdw_state;
	TupleTableSlot *slot = node->ss.ss_ScanTupleSlot;
	CatalogPartition *partition;

	if (reader->scan == NULL)
		start_reading(reader, node->ss.ps.ps_ExprContext);
	partition = catalog_scan_next(reader->scan);
	if (partition == NULL)
		return ExecClearTuple(slot);
	catalog_fdw_store_row(reader->foreign, partition, reader->wanted, slot);
	return slot;
}

static void
stop_reading(ForeignScanState *node)
{
	Reader *reader = node->fdw_state;

	if (reader->scan != NULL)
		catalog_scan_end(reader->scan);
	reader->scan = NULL;
	MemoryContextReset(reader->context);
}

static void
explain_scan(ForeignScanState *node, struct ExplainState *es)
{
	Reader *reader = node->fdw_state;

	ExplainPropertyText("Lake Table", reader->foreign->table->object.full_name, es);
	if (reader->condition != NULL)
		ExplainPropertyText(
			"Partition Filter",
			catalog_condition_describe(reader->condition, reader->foreign->schema), es);
}

static bool
sample_partition(CatalogTable *table, CatalogPartition *partition, void *arg)
{
	Sample *sample = arg;
	TupleDesc desc = sample->foreign->desc;
	bool full = sample->seen >= sample->capacity;
	int64 place = full ? (int64) pg_prng_uint64_range(&sample->random, 0, sample->seen)
					   : sample->seen;

	sample->seen++;
	if (place < sample->capacity)
	{
		Datum *values = palloc(desc->natts * sizeof(Datum));
		bool *nulls = palloc(desc->natts * sizeof(bool));
		MemoryContext previous;

		catalog_fdw_form_row(sample->foreign, partition, NULL, values, nulls);
		if (full)
			heap_freetuple(sample->rows[place]);
		previous = MemoryContextSwitchTo(sample->context);
		sample->rows[place] = heap_form_tuple(desc, values, nulls);
		MemoryContextSwitchTo(previous);
	}
	return true;
}

/* ANALYZE runs this as the foreign table's owner. */
static int
sample_rows(Relation relation, int elevel, HeapTuple *rows, int capacity, double *total,
			double *dead)
{
	Sample sample = {.foreign = catalog_fdw_open(relation, InvalidOid, CMD_SELECT),
					 .context = CurrentMemoryContext,
					 .rows = rows,
					 .capacity = capacity};

	pg_prng_seed(&sample.random, pg_prng_uint64(&pg_global_prng_state));
	catalog_scan_visit(catalog_scan_begin(sample.foreign->table, NULL, NULL),
					   sample_partition, &sample);
	*total = (double) sample.seen;
	*dead = 0;
	return (int) Min(sample.seen, capacity);
}

static bool
analyze_table(Relation relation, AcquireSampleRowsFunc *sampler, BlockNumber *pages)
{
	*sampler = sample_rows;
	*pages = 1;
	return true;
}

void
catalog_fdw_add_scanning(FdwRoutine *routine)
{
	routine->BeginForeignScan = begin_scan;
	routine->IterateForeignScan = next_row;
	routine->ReScanForeignScan = stop_reading;
	routine->EndForeignScan = stop_reading;
	routine->ExplainForeignScan = explain_scan;
	routine->AnalyzeForeignTable = analyze_table;
}
