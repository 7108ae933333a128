/*
 * partitions.c
 *		SQL functions for partitions.
 *
 * Listings go to a tuplestore, which spills to disk beyond work_mem.
 */
#include "postgres.h"

#include "api/sql/call.h"
#include "base/arrays.h"
#include "model/partition_chunk.h"
#include "model/partition_scan.h"

PG_FUNCTION_INFO_V1(catalog_sql_add_partition);
PG_FUNCTION_INFO_V1(catalog_sql_add_partitions);
PG_FUNCTION_INFO_V1(catalog_sql_drop_partition);
PG_FUNCTION_INFO_V1(catalog_sql_drop_partitions);
PG_FUNCTION_INFO_V1(catalog_sql_undrop_partitions);
PG_FUNCTION_INFO_V1(catalog_sql_replace_partitions);
PG_FUNCTION_INFO_V1(catalog_sql_rename_partition);
PG_FUNCTION_INFO_V1(catalog_sql_alter_partition);
PG_FUNCTION_INFO_V1(catalog_sql_get_partitions);
PG_FUNCTION_INFO_V1(catalog_sql_count_partitions);
PG_FUNCTION_INFO_V1(catalog_sql_table_partitions);
PG_FUNCTION_INFO_V1(catalog_sql_table_dropped_partitions);

typedef struct Listing
{
	FunctionCallInfo fcinfo;
	int64 rows_left;
	Jsonb *no_properties;
} Listing;

/* The array of this argument, which must have one element for each partition. */
static List *
parallel_argument(FunctionCallInfo fcinfo, int n, List *names, const char *what)
{
	List *elements = NIL;
	Datum *values;
	bool *nulls;
	ArrayType *array;
	int count;

	if (PG_ARGISNULL(n))
		return NIL;
	array = PG_GETARG_ARRAYTYPE_P(n);
	count = catalog_array_elements(array, &values, &nulls);
	if (count != list_length(names))
		ereport(ERROR, (errcode(ERRCODE_INVALID_PARAMETER_VALUE),
						errmsg("\"%s\" has length %d, but \"partitions\" has length %d",
							   what, count, list_length(names))));

	if (ARR_ELEMTYPE(array) == TEXTOID)
		return catalog_array_strings(array);
	for (int i = 0; i < count; i++)
		elements = lappend(elements, nulls[i] ? NULL : DatumGetJsonbP(values[i]));
	return elements;
}

/* The arguments (partitions, locations, properties), starting at this one. */
static CatalogPartitionBatch
batch_arguments(FunctionCallInfo fcinfo, int n)
{
	CatalogPartitionBatch batch = {.names = catalog_required_texts(fcinfo, n)};

	batch.locations = parallel_argument(fcinfo, n + 1, batch.names, "locations");
	batch.properties = parallel_argument(fcinfo, n + 2, batch.names, "properties");
	return batch;
}

Datum
catalog_sql_add_partition(PG_FUNCTION_ARGS)
{
	CatalogName name = catalog_table_argument(fcinfo);
	CatalogPartitionBatch batch = {list_make1(catalog_required_text(fcinfo, 1)),
								   list_make1(catalog_optional_text(fcinfo, 2)),
								   list_make1(catalog_optional_jsonb(fcinfo, 3)),
								   catalog_optional_jsonb(fcinfo, 5)};

	PG_RETURN_BOOL(
		catalog_add_partitions(name, &batch, catalog_optional_flag(fcinfo, 4)) > 0);
}

Datum
catalog_sql_add_partitions(PG_FUNCTION_ARGS)
{
	CatalogName name = catalog_table_argument(fcinfo);
	CatalogPartitionBatch batch = batch_arguments(fcinfo, 1);

	batch.storage = catalog_optional_jsonb(fcinfo, 5);
	PG_RETURN_INT64(
		catalog_add_partitions(name, &batch, catalog_optional_flag(fcinfo, 4)));
}

Datum
catalog_sql_drop_partition(PG_FUNCTION_ARGS)
{
	CatalogName name = catalog_table_argument(fcinfo);
	char *partition = catalog_required_text(fcinfo, 1);

	PG_RETURN_BOOL(catalog_drop_named_partitions(name, list_make1(partition),
												 catalog_optional_flag(fcinfo, 2),
												 catalog_optional_flag(fcinfo, 3)) > 0);
}

Datum
catalog_sql_drop_partitions(PG_FUNCTION_ARGS)
{
	CatalogName name = catalog_table_argument(fcinfo);
	char *filter = catalog_optional_text(fcinfo, 2);
	bool purge = catalog_optional_flag(fcinfo, 4);

	if (PG_ARGISNULL(1) == PG_ARGISNULL(2))
		ereport(
			ERROR,
			(errcode(ERRCODE_INVALID_PARAMETER_VALUE),
			 errmsg("drop_partitions() on table \"%s\" needs either a list or a filter",
					catalog_name_to_string(name)),
			 errhint("To drop every partition, pass filter => 'true'.")));
	if (filter != NULL)
		PG_RETURN_INT64(catalog_drop_matching_partitions(name, filter, purge));
	PG_RETURN_INT64(
		catalog_drop_named_partitions(name, catalog_required_texts(fcinfo, 1),
									  catalog_optional_flag(fcinfo, 3), purge));
}

Datum
catalog_sql_undrop_partitions(PG_FUNCTION_ARGS)
{
	CatalogName name = catalog_table_argument(fcinfo);

	PG_RETURN_INT64(catalog_undrop_partitions(name, catalog_required_text(fcinfo, 1)));
}

Datum
catalog_sql_replace_partitions(PG_FUNCTION_ARGS)
{
	CatalogName name = catalog_table_argument(fcinfo);
	char *filter = catalog_required_text(fcinfo, 1);
	CatalogPartitionBatch batch = batch_arguments(fcinfo, 2);

	PG_RETURN_INT64(catalog_replace_partitions(name, filter, &batch));
}

Datum
catalog_sql_rename_partition(PG_FUNCTION_ARGS)
{
	CatalogName name = catalog_table_argument(fcinfo);
	char *partition = catalog_required_text(fcinfo, 1);

	catalog_rename_partition(name, partition, catalog_required_text(fcinfo, 2));
	PG_RETURN_VOID();
}

Datum
catalog_sql_alter_partition(PG_FUNCTION_ARGS)
{
	CatalogName name = catalog_table_argument(fcinfo);

	catalog_alter_partition(
		name, catalog_required_text(fcinfo, 1),
		(CatalogPartitionOptions){catalog_optional_text(fcinfo, 2),
								  catalog_optional_jsonb(fcinfo, 3),
								  catalog_optional_jsonb(fcinfo, 4)});
	PG_RETURN_VOID();
}

/* Fills in the five columns of get_partitions. */
static void
partition_columns(const Listing *listing, CatalogTable *table,
				  CatalogPartition *partition, CatalogArg *columns)
{
	Jsonb *properties = catalog_partition_properties(partition);
	CatalogPartitionName parts;

	catalog_partition_decode(table, partition, &parts);
	columns[0] = catalog_partition_spec_column(table, partition);
	columns[1] = catalog_arg_texts(catalog_make_text_array(parts.values, parts.count));
	columns[2] = catalog_arg_text(catalog_partition_location(table, partition));
	columns[3] = catalog_arg_jsonb(properties ? properties : listing->no_properties);
	columns[4] = catalog_arg_time(partition->created_at);
}

static bool
return_partition(CatalogTable *table, CatalogPartition *partition, void *arg)
{
	Listing *listing = arg;
	CatalogArg columns[5];

	partition_columns(listing, table, partition, columns);
	catalog_return_row(listing->fcinfo, columns, lengthof(columns));
	return --listing->rows_left > 0;
}

Datum
catalog_sql_get_partitions(PG_FUNCTION_ARGS)
{
	CatalogTable *table = catalog_table_get(catalog_table_argument(fcinfo));
	CatalogFilter *filter = catalog_filter_argument(fcinfo, 1, table);
	char *after = catalog_optional_text(fcinfo, 2);
	CatalogKey *after_key = after ? &catalog_partition_sought(table, after)->key : NULL;
	Listing listing = {fcinfo, PG_ARGISNULL(3) ? PG_INT64_MAX : PG_GETARG_INT64(3),
					   catalog_json_empty()};

	if (listing.rows_left < 0)
		ereport(ERROR,
				(errcode(ERRCODE_INVALID_PARAMETER_VALUE),
				 errmsg("max_rows cannot be %lld", (long long) listing.rows_left)));

	InitMaterializedSRF(fcinfo, 0);
	if (listing.rows_left > 0)
		catalog_scan_visit(catalog_scan_begin(table, filter, after_key),
						   return_partition, &listing);
	return (Datum) 0;
}

Datum
catalog_sql_count_partitions(PG_FUNCTION_ARGS)
{
	CatalogTable *table = catalog_table_get(catalog_table_argument(fcinfo));

	PG_RETURN_INT64(
		catalog_partitions_count(table, catalog_filter_argument(fcinfo, 1, table)));
}

/* Behind the view "partitions". */
Datum
catalog_sql_table_partitions(PG_FUNCTION_ARGS)
{
	CatalogTable *table = catalog_table_behind_view(fcinfo);
	Listing listing = {fcinfo, PG_INT64_MAX, catalog_json_empty()};

	if (table != NULL)
		catalog_scan_visit(catalog_scan_begin(table, NULL, NULL), return_partition,
						   &listing);
	return (Datum) 0;
}

static void
return_chunk(CatalogTable *table, CatalogChunk *chunk, void *arg)
{
	Listing *listing = arg;
	CatalogArg columns[8] = {[5] = catalog_arg_time(chunk->dropped_at),
							 catalog_arg_text(chunk->dropped_by),
							 catalog_arg_time(chunk->expires_at)};
	ListCell *cell;

	foreach(cell, chunk->partitions)
	{
		partition_columns(listing, table, lfirst(cell), columns);
		catalog_return_row(listing->fcinfo, columns, lengthof(columns));
	}
}

/* Behind the view "dropped_partitions". */
Datum
catalog_sql_table_dropped_partitions(PG_FUNCTION_ARGS)
{
	CatalogTable *table = catalog_table_behind_view(fcinfo);
	Listing listing = {.fcinfo = fcinfo, .no_properties = catalog_json_empty()};

	if (table != NULL)
		catalog_chunks_visit(table, return_chunk, &listing);
	return (Datum) 0;
}
