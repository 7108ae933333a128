/*
 * iceberg.c
 *		SQL functions that read an Iceberg table's metadata.
 */
#include "postgres.h"

#include "common/int.h"

#include "api/sql/call.h"
#include "formats/iceberg_json.h"
#include "lake/iceberg_read.h"
#include "lake/iceberg_scan.h"
#include "model/access.h"

#define USECS_PER_MSEC 1000
#define UNIX_EPOCH_MSECS                                                               \
	((UNIX_EPOCH_JDATE - POSTGRES_EPOCH_JDATE) * (USECS_PER_DAY / USECS_PER_MSEC))

PG_FUNCTION_INFO_V1(catalog_sql_iceberg_metadata);
PG_FUNCTION_INFO_V1(catalog_sql_iceberg_snapshots);
PG_FUNCTION_INFO_V1(catalog_sql_iceberg_manifests);
PG_FUNCTION_INFO_V1(catalog_sql_iceberg_files);

static CatalogIcebergMetadata *
metadata_argument(FunctionCallInfo fcinfo)
{
	return catalog_iceberg_read_table(catalog_table_get(catalog_table_argument(fcinfo)),
									  catalog_acting_role());
}

static const int64 *
snapshot_argument(FunctionCallInfo fcinfo, int n)
{
	int64 *id;

	if (PG_ARGISNULL(n))
		return NULL;
	id = palloc(sizeof(int64));
	*id = PG_GETARG_INT64(n);
	return id;
}

static CatalogArg
optional_column(int64 value)
{
	return value == CATALOG_ICEBERG_ABSENT ? catalog_arg_null(INT8OID)
										   : catalog_arg_int8(value);
}

static TimestampTz
commit_time(const CatalogIcebergMetadata *metadata,
			const CatalogIcebergSnapshot *snapshot)
{
	TimestampTz time;

	if (pg_add_s64_overflow(snapshot->timestamp_ms, UNIX_EPOCH_MSECS, &time) ||
		pg_mul_s64_overflow(time, USECS_PER_MSEC, &time) || !IS_VALID_TIMESTAMP(time))
		catalog_iceberg_corrupt(metadata->file, "\"timestamp-ms\" is out of range");
	return time;
}

Datum
catalog_sql_iceberg_metadata(PG_FUNCTION_ARGS)
{
	PG_RETURN_JSONB_P(metadata_argument(fcinfo)->document);
}

Datum
catalog_sql_iceberg_snapshots(PG_FUNCTION_ARGS)
{
	CatalogIcebergMetadata *metadata = metadata_argument(fcinfo);
	List *snapshots = catalog_iceberg_snapshots(metadata);
	ListCell *cell;

	InitMaterializedSRF(fcinfo, 0);
	foreach(cell, snapshots)
	{
		CatalogIcebergSnapshot *snapshot = lfirst(cell);

		CATALOG_RETURN_ROW(
			fcinfo, catalog_arg_int8(snapshot->id),
			optional_column(snapshot->parent_id),
			catalog_arg_int8(snapshot->sequence_number),
			catalog_arg_time(commit_time(metadata, snapshot)),
			catalog_arg_text(catalog_json_get_text(snapshot->summary, "operation")),
			catalog_arg_bool(snapshot->id == metadata->current_snapshot_id),
			snapshot->schema_id == CATALOG_ICEBERG_ABSENT
				? catalog_arg_null(INT4OID)
				: catalog_arg_int4(snapshot->schema_id),
			catalog_arg_text(snapshot->manifest_list),
			catalog_arg_jsonb(snapshot->summary));
	}
	return (Datum) 0;
}

Datum
catalog_sql_iceberg_manifests(PG_FUNCTION_ARGS)
{
	CatalogIcebergMetadata *metadata = metadata_argument(fcinfo);
	List *manifests = catalog_iceberg_read_manifests(
		catalog_iceberg_snapshot(metadata, snapshot_argument(fcinfo, 1)),
		catalog_acting_role());
	ListCell *cell;

	InitMaterializedSRF(fcinfo, 0);
	foreach(cell, manifests)
	{
		CatalogManifest *manifest = lfirst(cell);

		CATALOG_RETURN_ROW(
			fcinfo, catalog_arg_text(manifest->location),
			catalog_arg_text(manifest->holds_deletes ? "deletes" : "data"),
			catalog_arg_int8(manifest->length), catalog_arg_int4(manifest->spec_id),
			catalog_arg_int8(manifest->sequence_number),
			catalog_arg_int8(manifest->min_sequence_number),
			optional_column(manifest->added_snapshot_id),
			optional_column(manifest->files[CATALOG_ENTRY_ADDED]),
			optional_column(manifest->files[CATALOG_ENTRY_EXISTING]),
			optional_column(manifest->files[CATALOG_ENTRY_DELETED]),
			optional_column(manifest->rows[CATALOG_ENTRY_ADDED]),
			optional_column(manifest->rows[CATALOG_ENTRY_EXISTING]),
			optional_column(manifest->rows[CATALOG_ENTRY_DELETED]));
	}
	return (Datum) 0;
}

static void
put_delete_file(CatalogJson *json, const CatalogManifestEntry *entry)
{
	ListCell *cell;

	catalog_json_begin_object(json, NULL);
	catalog_json_put_text(json, "file_path", entry->location);
	catalog_json_put_text(json, "file_format", entry->format);
	catalog_json_put_int(json, "record_count", entry->record_count);
	catalog_json_put_int(json, "size_bytes", entry->size);
	catalog_json_put_int(json, "sequence_number", entry->sequence_number);

	if (entry->content == CATALOG_CONTENT_EQUALITY_DELETES)
	{
		catalog_json_put_text(json, "content", "equality_deletes");
		catalog_json_begin_array(json, "equality_ids");
		foreach(cell, entry->equality_ids)
			catalog_json_put_int(json, NULL, lfirst_int(cell));
		catalog_json_end_array(json);
	}
	else if (catalog_is_deletion_vector(entry))
	{
		catalog_json_put_text(json, "content", "deletion_vector");
		catalog_json_put_int(json, "content_offset", entry->content_offset);
		catalog_json_put_int(json, "content_size_bytes", entry->content_size);
	}
	else
		catalog_json_put_text(json, "content", "position_deletes");
	catalog_json_end_object(json);
}

static Jsonb *
describe_deletes(List *deletes)
{
	CatalogJson json = {0};
	ListCell *cell;

	catalog_json_begin_array(&json, NULL);
	foreach(cell, deletes)
		put_delete_file(&json, &((CatalogDeleteFile *) lfirst(cell))->entry);
	return JsonbValueToJsonb(pushJsonbValue(&json.state, WJB_END_ARRAY, NULL));
}

static void
return_task(const CatalogScanTask *task, void *fcinfo)
{
	const CatalogManifestEntry *file = task->file;

	CATALOG_RETURN_ROW(
		fcinfo, catalog_arg_text(file->location),
		catalog_arg_jsonb(catalog_entry_partition(file, task->spec)),
		catalog_arg_int8(file->record_count), catalog_arg_int8(file->size),
		catalog_arg_jsonb(catalog_entry_bounds(file, task->schema, false)),
		catalog_arg_jsonb(catalog_entry_bounds(file, task->schema, true)),
		catalog_arg_jsonb(describe_deletes(task->deletes)),
		catalog_arg_text(file->format), catalog_arg_int4(task->spec->id),
		catalog_arg_int8(file->sequence_number), optional_column(file->snapshot_id));
}

Datum
catalog_sql_iceberg_files(PG_FUNCTION_ARGS)
{
	char *filter = catalog_filter_source(fcinfo, 1);
	CatalogIcebergScan scan = {
		.metadata = metadata_argument(fcinfo),
		.role = catalog_acting_role(),
		.snapshot_id = snapshot_argument(fcinfo, 2),
		.visit = return_task,
		.arg = fcinfo,
	};

	if (filter != NULL)
		scan.filter = catalog_filter_parse(filter);

	InitMaterializedSRF(fcinfo, 0);
	catalog_iceberg_plan(&scan);
	return (Datum) 0;
}
