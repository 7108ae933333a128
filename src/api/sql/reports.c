/*
 * reports.c
 *		SQL functions that report on sizes, locations and missing partitions.
 */
#include "postgres.h"

#include "api/sql/call.h"
#include "model/partition_gaps.h"
#include "model/place.h"
#include "model/summary.h"

PG_FUNCTION_INFO_V1(catalog_sql_table_totals);
PG_FUNCTION_INFO_V1(catalog_sql_table_overlaps);
PG_FUNCTION_INFO_V1(catalog_sql_location_owner);
PG_FUNCTION_INFO_V1(catalog_sql_partition_gaps);

/* Behind the views "table_summary" and "database_summary". */
Datum
catalog_sql_table_totals(PG_FUNCTION_ARGS)
{
	CatalogTable *table = catalog_table_behind_view(fcinfo);
	CatalogSummary summary;

	if (table == NULL)
		return (Datum) 0;
	summary = catalog_summarize(table);
	CATALOG_RETURN_ROW(fcinfo, catalog_arg_count(summary.partitions),
					   catalog_arg_count(summary.partitions_with_statistics),
					   catalog_arg_count(summary.counts[CATALOG_ROW_COUNT]),
					   catalog_arg_count(summary.counts[CATALOG_FILE_COUNT]),
					   catalog_arg_count(summary.counts[CATALOG_TOTAL_BYTES]),
					   catalog_arg_count(summary.average_file_bytes),
					   catalog_partition_spec_column(table, summary.first),
					   catalog_partition_spec_column(table, summary.last),
					   catalog_partition_spec_column(table, summary.newest),
					   summary.newest ? catalog_arg_time(summary.newest->created_at)
									  : catalog_arg_null(TIMESTAMPTZOID));
	return (Datum) 0;
}

static CatalogArg
partition_column(const CatalogPlace *place)
{
	return catalog_partition_spec_column((CatalogTable *) place->object,
										 place->partition);
}

static void
return_overlap(const CatalogPlace *inner, const CatalogPlace *outer, void *fcinfo)
{
	bool same = strcmp(inner->canonical, outer->canonical) == 0;

	CATALOG_RETURN_ROW(fcinfo, partition_column(inner),
					   catalog_arg_text(inner->location),
					   catalog_arg_text(same ? "same" : "inside"),
					   catalog_arg_text(outer->object->full_name),
					   partition_column(outer), catalog_arg_text(outer->location));
}

/* Behind the view "location_overlaps". */
Datum
catalog_sql_table_overlaps(PG_FUNCTION_ARGS)
{
	CatalogTable *table = catalog_table_behind_view(fcinfo);

	if (table != NULL)
		catalog_visit_overlaps(table, return_overlap, fcinfo);
	return (Datum) 0;
}

static void
return_owner(const CatalogPlace *path, const CatalogPlace *owner, void *fcinfo)
{
	const CatalogObject *object = owner->object;
	const char *rest = path->canonical + strlen(owner->canonical);

	CATALOG_RETURN_ROW(
		fcinfo,
		catalog_arg_text(owner->partition ? "partition"
										  : catalog_kind_noun(object->kind)),
		catalog_arg_text(object->name.catalog), catalog_arg_text(object->name.database),
		catalog_arg_text(object->name.object), catalog_arg_text(object->full_name),
		partition_column(owner), catalog_arg_text(owner->location),
		catalog_arg_text(*rest ? pnstrdup(rest, strlen(rest) - 1) : ""));
}

Datum
catalog_sql_location_owner(PG_FUNCTION_ARGS)
{
	char *path = catalog_required_text(fcinfo, 0);

	InitMaterializedSRF(fcinfo, 0);
	catalog_visit_owners(path, catalog_optional_flag(fcinfo, 1), return_owner, fcinfo);
	return (Datum) 0;
}

static void
return_gap(const CatalogGap *gap, void *fcinfo)
{
	CatalogArg first_time = {TIMESTAMPOID, TimestampGetDatum(gap->first_time),
							 !gap->is_time};
	CatalogArg last_time = {TIMESTAMPOID, TimestampGetDatum(gap->last_time),
							!gap->is_time};

	CATALOG_RETURN_ROW(fcinfo, catalog_partition_name_column(gap->series),
					   catalog_partition_name_column(gap->first),
					   catalog_partition_name_column(gap->last),
					   catalog_arg_int8(gap->count), first_time, last_time);
}

Datum
catalog_sql_partition_gaps(PG_FUNCTION_ARGS)
{
	CatalogTable *table = catalog_table_get(catalog_table_argument(fcinfo));
	CatalogGapRequest request = {.key = catalog_required_text(fcinfo, 1),
								 .since = catalog_optional_text(fcinfo, 3),
								 .until = catalog_optional_text(fcinfo, 4),
								 .step = catalog_optional_text(fcinfo, 5)};

	request.filter = catalog_filter_argument(fcinfo, 2, table);
	request.per = catalog_optional_texts(fcinfo, 6);
	InitMaterializedSRF(fcinfo, 0);
	catalog_visit_gaps(table, &request, return_gap, fcinfo);
	return (Datum) 0;
}
