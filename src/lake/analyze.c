/*
 * analyze.c
 *		A table's statistics, from the footers of its Parquet files.
 *
 * A statistic is known only if every row group that bears on it gives it.  The
 * results are stored at the end, so that no lock is held while storage is read,
 * unless they outgrow maintenance_work_mem before then.
 */
#include "postgres.h"

#include "common/int.h"
#include "miscadmin.h"
#include "utils/memutils.h"

#include "base/progress.h"
#include "base/text.h"
#include "lake/analyze.h"
#include "lake/files.h"
#include "lake/parquet.h"
#include "model/access.h"
#include "model/change.h"
#include "types/file_format.h"

/* The least or greatest value so far. */
typedef struct Extreme
{
	char *value;
	bool is_exact;
	bool is_lost; /* some values were under no bound */
} Extreme;

typedef struct ColumnTally
{
	int64 null_count;
	int64 distinct_count; /* cannot be merged, so known only of a single chunk */
	bool has_values;
	Extreme min;
	Extreme max;
} ColumnTally;

/* What has been found in a partition, or in the table. */
typedef struct Tally
{
	MemoryContext context;
	int64 counts[CATALOG_BASIC_COUNTS];
	ColumnTally *columns;
} Tally;

typedef struct Analyzer
{
	CatalogTable *table;
	List *columns; /* those of a primitive type */
	List *bound_types;
	Tally whole;
	List *results; /* of CatalogAnalysis, not yet stored */
	MemoryContext results_context;
	MemoryContext file_context;
	CatalogProgress progress;
} Analyzer;

static Tally
start_tally(const Analyzer *analyzer)
{
	return (Tally){.context = CurrentMemoryContext,
				   .columns =
					   palloc0(list_length(analyzer->columns) * sizeof(ColumnTally))};
}

/* Unlike catalog_add_count(), gives a total only if it is exact. */
static void
add_count(int64 *total, int64 count)
{
	if (*total < 0 || count < 0 || pg_add_s64_overflow(*total, count, total))
		*total = CATALOG_UNKNOWN_COUNT;
}

/*
 * "direction" is the sign of the comparison that makes a value the new extreme.  A
 * bound that was cut short does no harm as long as an exact one lies beyond it.
 */
static void
extend(Extreme *extreme, const Extreme *other, const CatalogBoundType *type,
	   int direction)
{
	int64 order = 1;

	extreme->is_lost |= other->is_lost;
	if (extreme->is_lost)
		return;
	if (extreme->value != NULL)
		order = catalog_compare_bounds(type->order, other->value, extreme->value) *
				(int64) direction;
	if (order > 0 || (order == 0 && other->is_exact && !extreme->is_exact))
	{
		if (extreme->value != NULL)
			pfree(extreme->value);
		extreme->value = pstrdup(other->value);
		extreme->is_exact = other->is_exact;
	}
}

static void
add_to_column(const Analyzer *analyzer, Tally *tally, int n, const ColumnTally *part)
{
	ColumnTally *column = &tally->columns[n];
	MemoryContext previous = MemoryContextSwitchTo(tally->context);

	add_count(&column->null_count, part->null_count);
	if (part->has_values)
	{
		column->distinct_count =
			column->has_values ? CATALOG_UNKNOWN_COUNT : part->distinct_count;
		column->has_values = true;
		extend(&column->min, &part->min, list_nth(analyzer->bound_types, n), -1);
		extend(&column->max, &part->max, list_nth(analyzer->bound_types, n), 1);
	}
	MemoryContextSwitchTo(previous);
}

/* The field is NULL if the file predates the column, which then reads as null. */
static ColumnTally
tally_chunk(const ParquetFooter *footer, int row_group, const ParquetNode *field,
			const CatalogBoundType *type)
{
	int64 rows = parquet_row_group(footer, row_group)->row_count;
	ColumnTally chunk = {.null_count = CATALOG_UNKNOWN_COUNT,
						 .distinct_count = CATALOG_UNKNOWN_COUNT};

	if (field == NULL || rows == 0 || field->annotation.kind == PARQUET_NULL)
		return (ColumnTally){.null_count = rows};

	if (field->physical != PARQUET_GROUP && field->repetition != PARQUET_REPEATED)
	{
		ParquetSummary summary = catalog_parquet_summary(footer, row_group, field);

		if (summary.metadata != NULL && summary.metadata->value_count == rows)
		{
			chunk.null_count = summary.null_count;
			chunk.distinct_count = summary.distinct_count;
			chunk.min.is_exact = summary.min.is_exact;
			chunk.max.is_exact = summary.max.is_exact;
			catalog_parquet_bounds(field, &summary, type, &chunk.min.value,
								   &chunk.max.value);
		}
	}
	chunk.has_values = chunk.null_count != rows;
	chunk.min.is_lost = chunk.min.value == NULL;
	chunk.max.is_lost = chunk.max.value == NULL;
	return chunk;
}

static void
add_footer(const Analyzer *analyzer, Tally *tally, const CatalogParquetFile *file)
{
	const ParquetFooter *footer = &file->footer;
	CatalogNameMap *fields = catalog_name_map(list_length(analyzer->columns));

	parquet_foreach_child(field, parquet_root(footer))
		(void) catalog_name_map_add(fields, catalog_parquet_name(file, field),
									unconstify(ParquetNode *, field));

	add_count(&tally->counts[CATALOG_ROW_COUNT], footer->row_count);
	for (int n = 0; n < list_length(analyzer->columns); n++)
	{
		const CatalogColumn *column = list_nth(analyzer->columns, n);
		const ParquetNode *field = catalog_name_map_get(fields, column->name);

		for (int group = 0; group < footer->row_groups.count; group++)
		{
			ColumnTally chunk =
				tally_chunk(footer, group, field, list_nth(analyzer->bound_types, n));

			CHECK_FOR_INTERRUPTS();
			add_to_column(analyzer, tally, n, &chunk);
		}
	}
}

static void
add_file(Analyzer *analyzer, Tally *tally, const CatalogDataFile *file)
{
	MemoryContext previous = MemoryContextSwitchTo(analyzer->file_context);

	add_count(&tally->counts[CATALOG_FILE_COUNT], 1);
	add_count(&tally->counts[CATALOG_TOTAL_BYTES], file->size);

	/* Hive leaves an empty file for a bucket without rows. */
	if (file->size > 0)
		add_footer(analyzer, tally, catalog_parquet_read(file->path, file->size));

	MemoryContextSwitchTo(previous);
	MemoryContextReset(analyzer->file_context);
	catalog_progress_advance(&analyzer->progress, 1);
}

static char *
exact_value(const Extreme *extreme)
{
	return extreme->is_exact && !extreme->is_lost ? pstrdup(extreme->value) : NULL;
}

static void
keep_result(Analyzer *analyzer, CatalogPartition *partition, const Tally *tally)
{
	CatalogTable *table = analyzer->table;
	char *name = partition ? catalog_partition_name(table, partition) : NULL;
	MemoryContext previous = MemoryContextSwitchTo(analyzer->results_context);
	CatalogAnalysis *result = palloc0(sizeof(CatalogAnalysis));

	result->partition = name ? pstrdup(name) : NULL;
	memcpy(result->counts, tally->counts, sizeof(result->counts));
	for (int n = 0; n < list_length(analyzer->columns); n++)
	{
		const ColumnTally *found = &tally->columns[n];
		CatalogColumnStatistics *statistics = catalog_statistics_new(
			((CatalogColumn *) list_nth(analyzer->columns, n))->name,
			CATALOG_DEFAULT_ENGINE);

		statistics->min = exact_value(&found->min);
		statistics->max = exact_value(&found->max);
		statistics->counts[CATALOG_NULL_COUNT] = found->null_count;
		statistics->counts[CATALOG_DISTINCT_COUNT] = found->distinct_count;
		result->columns = lappend(result->columns, statistics);
	}
	analyzer->results = lappend(analyzer->results, result);
	MemoryContextSwitchTo(previous);
}

static void
store_results(Analyzer *analyzer)
{
	MemoryContext previous = MemoryContextSwitchTo(analyzer->results_context);

	if (analyzer->results != NIL)
		catalog_store_analyses(analyzer->table, analyzer->columns, analyzer->results);
	analyzer->results = NIL;
	MemoryContextSwitchTo(previous);
	MemoryContextReset(analyzer->results_context);
}

static void
require_parquet(CatalogTable *table, CatalogPartition *partition)
{
	CatalogDescriptor *descriptor = catalog_table_descriptor(
		table, partition ? partition->descriptor_id : table->descriptor_id);

	if (!catalog_same_text(catalog_format_name(descriptor->storage), CATALOG_PARQUET))
		ereport(ERROR,
				(errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
				 errmsg("cannot analyze table \"%s\"", table->object.full_name),
				 partition ? errdetail("Partition \"%s\" is not stored as Parquet.",
									   catalog_partition_name(table, partition))
						   : errdetail("It is not stored as Parquet.")));
}

static void
analyze_files(CatalogTable *table, CatalogPartition *partition, List *files, void *arg)
{
	Analyzer *analyzer = arg;
	Tally tally = start_tally(analyzer);
	ListCell *cell;

	if (partition != NULL && partition->descriptor_id != table->descriptor_id)
		require_parquet(table, partition);
	foreach(cell, files)
		add_file(analyzer, &tally, lfirst(cell));

	for (int i = 0; i < CATALOG_BASIC_COUNTS; i++)
		add_count(&analyzer->whole.counts[i], tally.counts[i]);
	for (int n = 0; n < list_length(analyzer->columns); n++)
		add_to_column(analyzer, &analyzer->whole, n, &tally.columns[n]);

	if (partition != NULL)
		keep_result(analyzer, partition, &tally);
	if (MemoryContextMemAllocated(analyzer->results_context, false) / 1024 >
		(Size) maintenance_work_mem)
		store_results(analyzer);
}

/* Footers count the leaves of a nested column, which says nothing of the column. */
static void
choose_columns(Analyzer *analyzer)
{
	List *columns = catalog_table_columns(analyzer->table);
	ListCell *cell;

	foreach(cell, columns)
	{
		CatalogColumn *column = lfirst(cell);
		CatalogType *type = catalog_type_try_parse(column->type);

		if (type == NULL || !catalog_type_is_primitive(type))
			continue;
		analyzer->columns = lappend(analyzer->columns, column);
		analyzer->bound_types =
			lappend(analyzer->bound_types, catalog_bound_type(type));
	}
}

void
catalog_analyze_table(CatalogName name, const char *filter, int64 *totals)
{
	Analyzer analyzer = {0};
	CatalogTable *table;

	/* Refuse now what storing would refuse after all the reading. */
	catalog_prepare_to_write(CATALOG_SET_STATISTICS);
	table =
		(CatalogTable *) catalog_find(CATALOG_KIND_TABLE, name, CATALOG_SEE_CURRENT);
	if (table == NULL)
		catalog_report_missing(CATALOG_KIND_TABLE, name, CATALOG_SEE_CURRENT);
	catalog_require(&table->object, CATALOG_UPDATE);
	catalog_require(&table->object, CATALOG_SELECT);
	catalog_table_require_hive(table);
	require_parquet(table, NULL);

	analyzer.table = table;
	choose_columns(&analyzer);
	analyzer.whole = start_tally(&analyzer);
	analyzer.results_context = AllocSetContextCreate(
		CurrentMemoryContext, "catalog analyses", ALLOCSET_DEFAULT_SIZES);
	analyzer.file_context = AllocSetContextCreate(
		CurrentMemoryContext, "catalog Parquet footer", ALLOCSET_DEFAULT_SIZES);
	analyzer.progress =
		catalog_progress_start("analyzing", table->object.full_name, "files");

	catalog_table_files_visit(table, filter, analyze_files, &analyzer);
	if (filter == NULL || table->keys == NIL)
		keep_result(&analyzer, NULL, &analyzer.whole);
	store_results(&analyzer);

	memcpy(totals, analyzer.whole.counts, sizeof(analyzer.whole.counts));
	MemoryContextDelete(analyzer.results_context);
	MemoryContextDelete(analyzer.file_context);
}
