/*
 * files.c
 *		SQL functions for partition recovery and the file cache.
 */
#include "postgres.h"

#include "miscadmin.h"
#include "utils/memutils.h"

#include "api/sql/call.h"
#include "lake/cache.h"
#include "lake/recover.h"
#include "types/location.h"

PG_FUNCTION_INFO_V1(catalog_sql_recover_partitions);
PG_FUNCTION_INFO_V1(catalog_sql_list_files);
PG_FUNCTION_INFO_V1(catalog_sql_table_files);
PG_FUNCTION_INFO_V1(catalog_sql_cache_table);
PG_FUNCTION_INFO_V1(catalog_sql_uncache_table);
PG_FUNCTION_INFO_V1(catalog_sql_is_cached);
PG_FUNCTION_INFO_V1(catalog_sql_clear_cache);
PG_FUNCTION_INFO_V1(catalog_sql_refresh_table);
PG_FUNCTION_INFO_V1(catalog_sql_refresh_by_path);

static void
return_partitions(FunctionCallInfo fcinfo, const char *action, CatalogTable *table,
				  List *partitions)
{
	CatalogArg action_column = catalog_arg_text(action);
	MemoryContext scratch = AllocSetContextCreate(CurrentMemoryContext, "catalog row",
												  ALLOCSET_DEFAULT_SIZES);
	MemoryContext previous = MemoryContextSwitchTo(scratch);
	ListCell *cell;

	foreach(cell, partitions)
	{
		CHECK_FOR_INTERRUPTS();
		CATALOG_RETURN_ROW(
			fcinfo, action_column, catalog_partition_spec_column(table, lfirst(cell)),
			catalog_arg_text(catalog_partition_location(table, lfirst(cell))),
			catalog_arg_text(NULL));
		MemoryContextReset(scratch);
	}
	MemoryContextSwitchTo(previous);
	MemoryContextDelete(scratch);
}

static void
return_skipped(FunctionCallInfo fcinfo, const CatalogSkipped *skipped)
{
	CATALOG_RETURN_ROW(fcinfo, catalog_arg_text("skipped"),
					   catalog_partition_name_column(skipped->partition_name),
					   catalog_arg_text(skipped->location),
					   catalog_arg_text(skipped->reason));
}

Datum
catalog_sql_recover_partitions(PG_FUNCTION_ARGS)
{
	CatalogName name = catalog_table_argument(fcinfo);
	char *mode = catalog_optional_text(fcinfo, 1);
	CatalogRecovery recovery = catalog_recover_partitions(
		name, mode ? catalog_recovery_mode(mode) : CATALOG_RECOVER_ADD,
		catalog_optional_flag(fcinfo, 2));
	ListCell *cell;

	InitMaterializedSRF(fcinfo, 0);
	return_partitions(fcinfo, "dropped", recovery.table, recovery.dropped);
	return_partitions(fcinfo, "added", recovery.table, recovery.added);
	foreach(cell, recovery.skipped)
		return_skipped(fcinfo, lfirst(cell));
	return (Datum) 0;
}

/* The view has the columns of list_files, and one more. */
static void
return_files(CatalogTable *table, CatalogPartition *partition,
			 const CatalogDirectory *directory, void *arg)
{
	FunctionCallInfo fcinfo = arg;
	int count = ((ReturnSetInfo *) fcinfo->resultinfo)->setDesc->natts;
	CatalogArg partition_name = catalog_partition_spec_column(table, partition);
	ListCell *cell;

	foreach(cell, directory->files)
	{
		CatalogListedFile *file = lfirst(cell);
		CatalogArg columns[] = {
			partition_name,
			catalog_arg_text(catalog_location_join(directory->location, file->name)),
			catalog_arg_int8(file->size), catalog_arg_time(file->modified_at),
			catalog_arg_time(directory->listed_at)};

		CHECK_FOR_INTERRUPTS();
		catalog_return_row(fcinfo, columns, Min(count, (int) lengthof(columns)));
	}
}

Datum
catalog_sql_list_files(PG_FUNCTION_ARGS)
{
	CatalogTable *table = catalog_table_get(catalog_table_argument(fcinfo));

	InitMaterializedSRF(fcinfo, 0);
	catalog_list_files(table, catalog_optional_text(fcinfo, 1), return_files, fcinfo);
	return (Datum) 0;
}

/* Behind the view "files". */
Datum
catalog_sql_table_files(PG_FUNCTION_ARGS)
{
	CatalogTable *table = catalog_table_behind_view(fcinfo);

	if (table != NULL)
		catalog_list_cached_files(table, return_files, fcinfo);
	return (Datum) 0;
}

Datum
catalog_sql_cache_table(PG_FUNCTION_ARGS)
{
	PG_RETURN_BOOL(catalog_cache_table(catalog_table_argument(fcinfo)));
}

Datum
catalog_sql_uncache_table(PG_FUNCTION_ARGS)
{
	PG_RETURN_BOOL(catalog_uncache_table(catalog_table_argument(fcinfo)));
}

Datum
catalog_sql_is_cached(PG_FUNCTION_ARGS)
{
	PG_RETURN_BOOL(
		catalog_table_is_cached(catalog_table_get(catalog_table_argument(fcinfo))));
}

Datum
catalog_sql_clear_cache(PG_FUNCTION_ARGS)
{
	PG_RETURN_INT64(catalog_clear_cache());
}

Datum
catalog_sql_refresh_table(PG_FUNCTION_ARGS)
{
	catalog_refresh_table(catalog_table_argument(fcinfo));
	PG_RETURN_VOID();
}

Datum
catalog_sql_refresh_by_path(PG_FUNCTION_ARGS)
{
	PG_RETURN_INT64(catalog_refresh_by_path(catalog_required_text(fcinfo, 0)));
}
