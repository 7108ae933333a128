/*
 * statistics.c
 *		SQL functions for statistics.
 */
#include "postgres.h"

#include "utils/memutils.h"

#include "api/sql/call.h"
#include "model/partition_scan.h"
#include "model/statistics.h"

/* From column_name to analyzed_at. */
#define STATISTICS_COLUMNS 14

PG_FUNCTION_INFO_V1(catalog_sql_set_statistics);
PG_FUNCTION_INFO_V1(catalog_sql_set_column_statistics);
PG_FUNCTION_INFO_V1(catalog_sql_drop_statistics);
PG_FUNCTION_INFO_V1(catalog_sql_get_column_statistics);
PG_FUNCTION_INFO_V1(catalog_sql_table_counts);
PG_FUNCTION_INFO_V1(catalog_sql_table_column_statistics);

Datum
catalog_sql_set_statistics(PG_FUNCTION_ARGS)
{
	CatalogStatisticsTarget target = {.name = catalog_table_argument(fcinfo),
									  .partition = catalog_optional_text(fcinfo, 1)};
	int64 counts[CATALOG_BASIC_COUNTS];

	for (int i = 0; i < CATALOG_BASIC_COUNTS; i++)
	{
		counts[i] =
			PG_ARGISNULL(2 + i) ? CATALOG_UNKNOWN_COUNT : PG_GETARG_INT64(2 + i);
		if (!PG_ARGISNULL(2 + i) && counts[i] < 0)
			ereport(ERROR, (errcode(ERRCODE_INVALID_PARAMETER_VALUE),
							errmsg("%s of table \"%s\" cannot be %lld",
								   catalog_argument_name(fcinfo, 2 + i),
								   catalog_name_to_string(target.name),
								   (long long) counts[i])));
	}
	catalog_set_statistics(target, counts);
	PG_RETURN_VOID();
}

Datum
catalog_sql_set_column_statistics(PG_FUNCTION_ARGS)
{
	CatalogStatisticsTarget target = {.name = catalog_table_argument(fcinfo),
									  .partition = catalog_optional_text(fcinfo, 3),
									  .engine = catalog_optional_text(fcinfo, 4)};

	target.column_name = catalog_required_text(fcinfo, 1);
	catalog_set_column_statistics(target, catalog_required_jsonb(fcinfo, 2));
	PG_RETURN_VOID();
}

Datum
catalog_sql_drop_statistics(PG_FUNCTION_ARGS)
{
	PG_RETURN_BOOL(catalog_drop_statistics(
		(CatalogStatisticsTarget){.name = catalog_table_argument(fcinfo),
								  .column_name = catalog_optional_text(fcinfo, 1),
								  .partition = catalog_optional_text(fcinfo, 2),
								  .engine = catalog_optional_text(fcinfo, 3)}));
}

static CatalogArg
sketch_column(bytea *sketch)
{
	return catalog_arg_pointer(BYTEAOID, sketch ? pg_detoast_datum(sketch) : NULL);
}

static void
statistics_columns(const CatalogColumnStatistics *statistics,
				   const CatalogColumn *column, CatalogArg *columns)
{
	*columns++ = catalog_arg_text(statistics->column_name);
	*columns++ = catalog_data_type_column(column ? column->type : "");
	*columns++ = catalog_arg_text(statistics->engine);
	*columns++ = catalog_arg_text(statistics->min);
	*columns++ = catalog_arg_text(statistics->max);
	*columns++ = catalog_arg_count(statistics->counts[CATALOG_NULL_COUNT]);
	*columns++ = catalog_arg_count(statistics->counts[CATALOG_DISTINCT_COUNT]);
	*columns++ = (CatalogArg){FLOAT8OID, Float8GetDatum(statistics->avg_length),
							  statistics->avg_length < 0};
	*columns++ = catalog_arg_count(statistics->counts[CATALOG_MAX_LENGTH]);
	*columns++ = catalog_arg_count(statistics->counts[CATALOG_TRUE_COUNT]);
	*columns++ = catalog_arg_count(statistics->counts[CATALOG_FALSE_COUNT]);
	*columns++ = sketch_column(statistics->bit_vector);
	*columns++ = sketch_column(statistics->histogram);
	*columns = TIMESTAMP_IS_NOBEGIN(statistics->analyzed_at)
				   ? catalog_arg_null(TIMESTAMPTZOID)
				   : catalog_arg_time(statistics->analyzed_at);
}

Datum
catalog_sql_get_column_statistics(PG_FUNCTION_ARGS)
{
	CatalogTable *table = catalog_table_get(catalog_table_argument(fcinfo));
	List *results = catalog_merge_statistics(
		table, PG_ARGISNULL(1) ? NULL : catalog_filter_argument(fcinfo, 1, table));
	ListCell *cell;

	InitMaterializedSRF(fcinfo, 0);
	foreach(cell, results)
	{
		CatalogMergedStatistics *result = lfirst(cell);
		CatalogArg columns[STATISTICS_COLUMNS + 2] = {
			[STATISTICS_COLUMNS] = catalog_arg_int8(result->partitions_with_statistics),
			catalog_arg_int8(result->matching_partitions)};

		statistics_columns(&result->merged, result->column, columns);
		catalog_return_row(fcinfo, columns, lengthof(columns));
	}
	return (Datum) 0;
}

static void
return_counts(FunctionCallInfo fcinfo, CatalogTable *table, CatalogPartition *partition,
			  const int64 *counts)
{
	if (Max(counts[CATALOG_ROW_COUNT],
			Max(counts[CATALOG_FILE_COUNT], counts[CATALOG_TOTAL_BYTES])) >= 0)
		CATALOG_RETURN_ROW(fcinfo, catalog_partition_spec_column(table, partition),
						   catalog_arg_count(counts[CATALOG_ROW_COUNT]),
						   catalog_arg_count(counts[CATALOG_FILE_COUNT]),
						   catalog_arg_count(counts[CATALOG_TOTAL_BYTES]));
}

static bool
return_partition_counts(CatalogTable *table, CatalogPartition *partition, void *fcinfo)
{
	catalog_add_spark_counts(partition->properties, partition->counters);
	return_counts(fcinfo, table, partition, partition->counters);
	return true;
}

/* Behind the view "table_statistics". */
Datum
catalog_sql_table_counts(PG_FUNCTION_ARGS)
{
	CatalogTable *table = catalog_table_behind_view(fcinfo);
	int64 counts[CATALOG_BASIC_COUNTS];

	if (table == NULL)
		return (Datum) 0;
	catalog_table_counts(table, counts);
	return_counts(fcinfo, table, NULL, counts);
	if (table->keys != NIL)
		catalog_scan_visit(catalog_scan_begin(table, NULL, NULL),
						   return_partition_counts, fcinfo);
	return (Datum) 0;
}

static void
return_level(FunctionCallInfo fcinfo, CatalogTable *table,
			 CatalogNameMap *table_columns, CatalogKey key)
{
	CatalogPartition partition = {.key = key};
	CatalogArg columns[1 + STATISTICS_COLUMNS] = {
		catalog_partition_spec_column(table, key.length > 0 ? &partition : NULL)};
	List *level = catalog_statistics_read(table, key);
	ListCell *cell;

	if (key.length == 0)
		level = catalog_add_spark_statistics(table, table_columns, level);
	foreach(cell, level)
	{
		CatalogColumnStatistics *statistics = lfirst(cell);

		statistics_columns(statistics,
						   catalog_name_map_get(table_columns, statistics->column_name),
						   columns + 1);
		catalog_return_row(fcinfo, columns, lengthof(columns));
	}
}

/* Behind the view "column_statistics". */
Datum
catalog_sql_table_column_statistics(PG_FUNCTION_ARGS)
{
	CatalogTable *table = catalog_table_behind_view(fcinfo);
	CatalogNameMap *columns = catalog_column_map(
		table ? list_concat(catalog_table_columns(table), table->keys) : NIL);
	StringInfo key = makeStringInfo();
	MemoryContext scratch = AllocSetContextCreate(
		CurrentMemoryContext, "catalog statistics", ALLOCSET_DEFAULT_SIZES);
	MemoryContext previous = MemoryContextSwitchTo(scratch);

	for (bool more = table != NULL; more; MemoryContextReset(scratch))
	{
		CatalogKey next = {key->data, key->len};

		return_level(fcinfo, table, columns, next);
		more = catalog_statistics_next_key(table, table->object.sight, &next);
		resetStringInfo(key);
		if (more)
			appendBinaryStringInfo(key, next.data, next.length);
	}
	MemoryContextSwitchTo(previous);
	MemoryContextDelete(scratch);
	return (Datum) 0;
}
