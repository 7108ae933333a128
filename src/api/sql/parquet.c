/*
 * parquet.c
 *		SQL functions for Parquet files and the crawler.
 */
#include "postgres.h"

#include "access/htup_details.h"
#include "miscadmin.h"
#include "utils/memutils.h"

#include "api/sql/call.h"
#include "lake/analyze.h"
#include "lake/crawl.h"
#include "lake/parquet.h"

PG_FUNCTION_INFO_V1(catalog_sql_parquet_schema);
PG_FUNCTION_INFO_V1(catalog_sql_parquet_statistics);
PG_FUNCTION_INFO_V1(catalog_sql_analyze_table);
PG_FUNCTION_INFO_V1(catalog_sql_crawl);

Datum
catalog_sql_parquet_schema(PG_FUNCTION_ARGS)
{
	List *fields =
		catalog_parquet_fields(catalog_parquet_open(catalog_required_text(fcinfo, 0)));
	ListCell *cell;

	InitMaterializedSRF(fcinfo, 0);
	foreach(cell, fields)
	{
		CatalogTypeField *field = lfirst(cell);

		CATALOG_RETURN_ROW(fcinfo, catalog_arg_text(field->name),
						   catalog_type_column(field->type));
	}
	return (Datum) 0;
}

static CatalogArg
exactness_column(const char *value, ParquetBound bound)
{
	return value ? catalog_arg_bool(bound.is_exact) : catalog_arg_null(BOOLOID);
}

static void
return_chunk(FunctionCallInfo fcinfo, const CatalogParquetFile *file, int row_group,
			 const ParquetNode *leaf)
{
	static const ParquetChunkMetadata unreadable = {
		.value_count = CATALOG_UNKNOWN_COUNT,
		.compressed_bytes = CATALOG_UNKNOWN_COUNT,
		.uncompressed_bytes = CATALOG_UNKNOWN_COUNT};
	ParquetSummary summary = catalog_parquet_summary(&file->footer, row_group, leaf);
	const ParquetChunkMetadata *chunk =
		summary.metadata ? summary.metadata : &unreadable;
	CatalogType *type = catalog_parquet_leaf_type(leaf);
	char *min;
	char *max;

	catalog_parquet_bounds(leaf, &summary, catalog_bound_type(type), &min, &max);
	CATALOG_RETURN_ROW(
		fcinfo, catalog_arg_int4(row_group),
		catalog_arg_int8(parquet_row_group(&file->footer, row_group)->row_count),
		catalog_arg_text(catalog_parquet_path(file, leaf)), catalog_type_column(type),
		catalog_arg_count(chunk->value_count), catalog_arg_count(summary.null_count),
		catalog_arg_count(summary.distinct_count), catalog_arg_text(min),
		catalog_arg_text(max), exactness_column(min, summary.min),
		exactness_column(max, summary.max), catalog_arg_count(chunk->compressed_bytes),
		catalog_arg_count(chunk->uncompressed_bytes));
}

Datum
catalog_sql_parquet_statistics(PG_FUNCTION_ARGS)
{
	CatalogParquetFile *file = catalog_parquet_open(catalog_required_text(fcinfo, 0));
	const ParquetNode *root = parquet_root(&file->footer);
	MemoryContext scratch = AllocSetContextCreate(
		CurrentMemoryContext, "catalog Parquet chunk", ALLOCSET_DEFAULT_SIZES);
	MemoryContext previous;

	InitMaterializedSRF(fcinfo, 0);
	previous = MemoryContextSwitchTo(scratch);
	for (int group = 0; group < file->footer.row_groups.count; group++)
	{
		for (const ParquetNode *node = root; node < root->after; node++)
		{
			CHECK_FOR_INTERRUPTS();
			if (node->physical != PARQUET_GROUP)
				return_chunk(fcinfo, file, group, node);
			MemoryContextReset(scratch);
		}
	}
	MemoryContextSwitchTo(previous);
	MemoryContextDelete(scratch);
	return (Datum) 0;
}

Datum
catalog_sql_analyze_table(PG_FUNCTION_ARGS)
{
	int64 totals[CATALOG_BASIC_COUNTS];
	Datum values[CATALOG_BASIC_COUNTS];
	bool nulls[CATALOG_BASIC_COUNTS];
	TupleDesc row_type;

	catalog_analyze_table(catalog_table_argument(fcinfo),
						  catalog_optional_text(fcinfo, 1), totals);
	for (int i = 0; i < CATALOG_BASIC_COUNTS; i++)
	{
		values[i] = Int64GetDatum(totals[i]);
		nulls[i] = totals[i] == CATALOG_UNKNOWN_COUNT;
	}
	if (get_call_result_type(fcinfo, NULL, &row_type) != TYPEFUNC_COMPOSITE)
		elog(ERROR, "return type must be a row type");
	return HeapTupleGetDatum(heap_form_tuple(row_type, values, nulls));
}

Datum
catalog_sql_crawl(PG_FUNCTION_ARGS)
{
	static const char *const actions[] = {
		[CATALOG_CRAWL_CREATED] = "created",	 [CATALOG_CRAWL_UPDATED] = "updated",
		[CATALOG_CRAWL_UNCHANGED] = "unchanged", [CATALOG_CRAWL_CONFLICT] = "conflict",
		[CATALOG_CRAWL_SKIPPED] = "skipped",	 [CATALOG_CRAWL_FAILED] = "failed",
	};
	char *location = catalog_required_text(fcinfo, 0);
	List *findings = catalog_crawl(
		location, catalog_required_name(fcinfo, 1, CATALOG_DEPTH_DATABASE),
		catalog_optional_flag(fcinfo, 2));
	ListCell *cell;

	InitMaterializedSRF(fcinfo, 0);
	foreach(cell, findings)
	{
		CatalogFinding *finding = lfirst(cell);

		CATALOG_RETURN_ROW(fcinfo, catalog_arg_text(actions[finding->action]),
						   catalog_arg_text(finding->name),
						   catalog_arg_text(finding->format),
						   catalog_arg_text(finding->detail));
	}
	return (Datum) 0;
}
