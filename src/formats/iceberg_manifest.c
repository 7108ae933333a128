/*
 * iceberg_manifest.c
 *		Iceberg's manifest lists and manifests.
 *
 * Fields are found by their ids, since their names and order have varied from one
 * format version and one writer to another.
 */
#include "postgres.h"

#include "mb/pg_wchar.h"
#include "miscadmin.h"
#include "utils/memutils.h"

#include "base/text.h"
#include "formats/iceberg_json.h"
#include "formats/iceberg_manifest.h"
#include "formats/iceberg_value.h"

typedef enum FieldId
{
	ENTRY_STATUS = 0,
	ENTRY_SNAPSHOT_ID = 1,
	ENTRY_DATA_FILE = 2,
	ENTRY_SEQUENCE_NUMBER = 3,

	FILE_PATH = 100,
	FILE_FORMAT = 101,
	FILE_PARTITION = 102,
	FILE_RECORD_COUNT = 103,
	FILE_SIZE = 104,
	FILE_VALUE_COUNTS = 109,
	FILE_NULL_COUNTS = 110,
	FILE_LOWER_BOUNDS = 125,
	FILE_UPPER_BOUNDS = 128,
	FILE_CONTENT = 134,
	FILE_EQUALITY_IDS = 135,
	FILE_NAN_COUNTS = 137,
	FILE_FIRST_ROW_ID = 142,
	FILE_REFERENCED_DATA_FILE = 143,
	FILE_CONTENT_OFFSET = 144,
	FILE_CONTENT_SIZE = 145,

	MANIFEST_PATH = 500,
	MANIFEST_LENGTH = 501,
	MANIFEST_SPEC_ID = 502,
	MANIFEST_ADDED_SNAPSHOT_ID = 503,
	MANIFEST_ADDED_FILES = 504,
	MANIFEST_EXISTING_FILES = 505,
	MANIFEST_DELETED_FILES = 506,
	MANIFEST_SUMMARIES = 507,
	SUMMARY_CONTAINS_NULL = 509,
	SUMMARY_LOWER_BOUND = 510,
	SUMMARY_UPPER_BOUND = 511,
	MANIFEST_ADDED_ROWS = 512,
	MANIFEST_EXISTING_ROWS = 513,
	MANIFEST_DELETED_ROWS = 514,
	MANIFEST_SEQUENCE_NUMBER = 515,
	MANIFEST_MIN_SEQUENCE_NUMBER = 516,
	MANIFEST_CONTENT = 517,
	SUMMARY_CONTAINS_NAN = 518,
	MANIFEST_FIRST_ROW_ID = 520
} FieldId;

/* A record, and the file to blame if it is not as the specification says. */
typedef struct Record
{
	const char *file;
	const CatalogAvroValue *value;
} Record;

static const FieldId count_fields[CATALOG_ENTRY_STATUSES][2] = {
	[CATALOG_ENTRY_EXISTING] = {MANIFEST_EXISTING_FILES, MANIFEST_EXISTING_ROWS},
	[CATALOG_ENTRY_ADDED] = {MANIFEST_ADDED_FILES, MANIFEST_ADDED_ROWS},
	[CATALOG_ENTRY_DELETED] = {MANIFEST_DELETED_FILES, MANIFEST_DELETED_ROWS},
};

/* An int will do for a long. */
static bool
is_of_kind(const CatalogAvroValue *value, CatalogAvroKind kind)
{
	return value->type->kind == kind ||
		   (kind == CATALOG_AVRO_LONG && value->type->kind == CATALOG_AVRO_INT);
}

static void
expect(bool holds, Record record, FieldId id)
{
	if (!holds)
		catalog_iceberg_corrupt(record.file,
								psprintf("field %d is missing or invalid", (int) id));
}

static const CatalogAvroValue *
optional_field(Record record, FieldId id, CatalogAvroKind kind)
{
	const CatalogAvroValue *value = catalog_avro_field(record.value, id);

	expect(value == NULL || is_of_kind(value, kind), record, id);
	return value;
}

static const CatalogAvroValue *
required_field(Record record, FieldId id, CatalogAvroKind kind)
{
	const CatalogAvroValue *value = optional_field(record, id, kind);

	expect(value != NULL, record, id);
	return value;
}

static int64
required_long(Record record, FieldId id)
{
	return required_field(record, id, CATALOG_AVRO_LONG)->integer;
}

static int64
optional_long(Record record, FieldId id, int64 otherwise)
{
	const CatalogAvroValue *value = optional_field(record, id, CATALOG_AVRO_LONG);

	return value ? value->integer : otherwise;
}

/* A number from 0 to "most", and 0 if there is none. */
static int32
optional_code(Record record, FieldId id, int32 most)
{
	int64 code = optional_long(record, id, 0);

	expect(code >= 0 && code <= most, record, id);
	return (int32) code;
}

static char *
required_text(Record record, FieldId id)
{
	Bytes bytes = required_field(record, id, CATALOG_AVRO_STRING)->bytes;
	const char *data = (const char *) bytes.data;
	int length = (int) bytes.length;

	expect(pg_verify_mbstr(PG_UTF8, data, length, true), record, id);
	if (GetDatabaseEncoding() == PG_UTF8)
		return pnstrdup(data, length);
	return pg_any_to_server(pnstrdup(data, length), length, PG_UTF8);
}

static Bytes
copy_optional_bytes(Record record, FieldId id)
{
	const CatalogAvroValue *value = optional_field(record, id, CATALOG_AVRO_BYTES);
	Bytes bytes = value ? value->bytes : (Bytes){0};

	if (value != NULL)
		bytes.data = memcpy(palloc(bytes.length), bytes.data, bytes.length);
	return bytes;
}

/* NULL for an array that is empty or absent. */
static const CatalogAvroValue *
first_element(Record record, FieldId id)
{
	const CatalogAvroValue *array = optional_field(record, id, CATALOG_AVRO_ARRAY);

	return array ? array->first : NULL;
}

/* Returns false at the end of the file. */
static bool
next_record(CatalogAvroReader *reader, Record *record)
{
	CHECK_FOR_INTERRUPTS();
	record->value = catalog_avro_next(reader);
	if (catalog_avro_error(reader) != NULL)
		catalog_iceberg_corrupt(record->file, catalog_avro_error(reader));
	return record->value != NULL;
}

static CatalogFieldSummary *
parse_summary(Record record)
{
	CatalogFieldSummary *summary = palloc(sizeof(CatalogFieldSummary));
	const CatalogAvroValue *contains_nan =
		optional_field(record, SUMMARY_CONTAINS_NAN, CATALOG_AVRO_BOOLEAN);

	summary->contains_null =
		required_field(record, SUMMARY_CONTAINS_NULL, CATALOG_AVRO_BOOLEAN)->integer;
	summary->may_contain_nan = contains_nan == NULL || contains_nan->integer;
	summary->lower = copy_optional_bytes(record, SUMMARY_LOWER_BOUND);
	summary->upper = copy_optional_bytes(record, SUMMARY_UPPER_BOUND);
	return summary;
}

static CatalogManifest *
parse_list_entry(Record record)
{
	CatalogManifest *manifest = palloc0(sizeof(CatalogManifest));

	manifest->location = required_text(record, MANIFEST_PATH);
	manifest->length = required_long(record, MANIFEST_LENGTH);
	manifest->spec_id = optional_code(record, MANIFEST_SPEC_ID, PG_INT32_MAX);
	manifest->holds_deletes = optional_code(record, MANIFEST_CONTENT, 1);
	manifest->sequence_number = optional_long(record, MANIFEST_SEQUENCE_NUMBER, 0);
	manifest->min_sequence_number =
		optional_long(record, MANIFEST_MIN_SEQUENCE_NUMBER, 0);
	manifest->first_row_id =
		optional_long(record, MANIFEST_FIRST_ROW_ID, CATALOG_ICEBERG_ABSENT);
	manifest->added_snapshot_id =
		optional_long(record, MANIFEST_ADDED_SNAPSHOT_ID, CATALOG_ICEBERG_ABSENT);
	for (int i = 0; i < CATALOG_ENTRY_STATUSES; i++)
	{
		manifest->files[i] =
			optional_long(record, count_fields[i][0], CATALOG_ICEBERG_ABSENT);
		manifest->rows[i] =
			optional_long(record, count_fields[i][1], CATALOG_ICEBERG_ABSENT);
	}
	for (const CatalogAvroValue *summary = first_element(record, MANIFEST_SUMMARIES);
		 summary != NULL; summary = summary->next)
		manifest->summaries =
			lappend(manifest->summaries, parse_summary((Record){record.file, summary}));
	return manifest;
}

/* False if either the summary or a manifest leaves its count out. */
static bool
falls_short(const CatalogIcebergSnapshot *snapshot, List *manifests, bool of_deletes)
{
	CatalogIcebergObject summary = {snapshot->manifest_list, &snapshot->summary->root};
	JsonbValue *total = catalog_iceberg_member(
		summary, of_deletes ? "total-delete-files" : "total-data-files", false);
	int64 missing;
	ListCell *cell;

	if (total == NULL || total->type != jbvString ||
		!catalog_parse_count(catalog_json_scalar_text(total), &missing))
		return false;

	foreach(cell, manifests)
	{
		const CatalogManifest *manifest = lfirst(cell);
		int64 added = manifest->files[CATALOG_ENTRY_ADDED];
		int64 existing = manifest->files[CATALOG_ENTRY_EXISTING];

		if (manifest->holds_deletes != of_deletes)
			continue;
		if (added < 0 || existing < 0 || existing >= missing - added)
			return false;
		missing -= added + existing;
	}
	return missing > 0;
}

/*
 * Nothing records a list's length, so only the snapshot's totals can show that it
 * was cut off between two blocks.  But they are running totals, which one miscount
 * spoils for good, so they cannot condemn a list that ends as a whole one does.
 */
static void
check_totals(const CatalogIcebergSnapshot *snapshot, List *manifests,
			 const CatalogAvroReader *reader)
{
	if (!falls_short(snapshot, manifests, false) &&
		!falls_short(snapshot, manifests, true))
		return;
	if (!catalog_avro_ends_in_partial_block(reader))
		catalog_iceberg_corrupt(
			snapshot->manifest_list,
			"it lists fewer files than its snapshot's summary counts");
	ereport(
		WARNING,
		(errcode(ERRCODE_WARNING),
		 errmsg(
			 "Iceberg file \"%s\" lists fewer files than its snapshot's summary counts",
			 snapshot->manifest_list),
		 errdetail("Either a writer miscounted, or the file is truncated.")));
}

/* A List of CatalogManifest. */
List *
catalog_iceberg_parse_manifest_list(const CatalogIcebergSnapshot *snapshot,
									Bytes contents)
{
	CatalogAvroReader *reader = catalog_avro_open(contents, palloc);
	Record record = {.file = snapshot->manifest_list};
	List *manifests = NIL;

	while (next_record(reader, &record))
		manifests = lappend(manifests, parse_list_entry(record));
	check_totals(snapshot, manifests, reader);
	return manifests;
}

/* For a manifest that is in no list, what its own header tells. */
CatalogManifest *
catalog_iceberg_describe_manifest(char *file, Bytes contents, int64 snapshot_id)
{
	CatalogAvroReader *reader = catalog_avro_open(contents, palloc);
	Bytes digits = catalog_avro_header(reader, "partition-spec-id");
	CatalogManifest *manifest = palloc0(sizeof(CatalogManifest));
	int64 spec_id = 0;

	if (catalog_avro_error(reader) != NULL)
		catalog_iceberg_corrupt(file, catalog_avro_error(reader));
	if (digits.data != NULL &&
		(!catalog_parse_count(pnstrdup((const char *) digits.data, digits.length),
							  &spec_id) ||
		 spec_id > PG_INT32_MAX))
		catalog_iceberg_corrupt(file, "\"partition-spec-id\" is invalid");

	manifest->location = file;
	manifest->length = (int64) contents.length;
	manifest->spec_id = (int32) spec_id;
	manifest->added_snapshot_id = snapshot_id;
	manifest->first_row_id = CATALOG_ICEBERG_ABSENT;
	for (int i = 0; i < CATALOG_ENTRY_STATUSES; i++)
		manifest->files[i] = manifest->rows[i] = CATALOG_ICEBERG_ABSENT;
	return manifest;
}

static void
parse_delete_fields(Record file, CatalogManifestEntry *entry)
{
	for (const CatalogAvroValue *id = first_element(file, FILE_EQUALITY_IDS);
		 id != NULL; id = id->next)
	{
		expect(is_of_kind(id, CATALOG_AVRO_LONG), file, FILE_EQUALITY_IDS);
		entry->equality_ids = lappend_int(entry->equality_ids, (int) id->integer);
	}

	entry->content_offset =
		optional_long(file, FILE_CONTENT_OFFSET, CATALOG_ICEBERG_ABSENT);
	entry->content_size =
		optional_long(file, FILE_CONTENT_SIZE, CATALOG_ICEBERG_ABSENT);
	if (catalog_avro_field(file.value, FILE_REFERENCED_DATA_FILE) != NULL)
		entry->referenced_data_file = required_text(file, FILE_REFERENCED_DATA_FILE);
}

static CatalogManifestEntry
parse_entry(const CatalogManifest *manifest, Record record)
{
	Record file = {record.file,
				   required_field(record, ENTRY_DATA_FILE, CATALOG_AVRO_RECORD)};
	CatalogManifestEntry entry = {
		.manifest = manifest,
		.status = optional_code(record, ENTRY_STATUS, CATALOG_ENTRY_DELETED),
		.snapshot_id =
			optional_long(record, ENTRY_SNAPSHOT_ID, manifest->added_snapshot_id),
		.sequence_number =
			optional_long(record, ENTRY_SEQUENCE_NUMBER, manifest->sequence_number),
		.content = optional_code(file, FILE_CONTENT, CATALOG_CONTENT_EQUALITY_DELETES),
		.location = required_text(file, FILE_PATH),
		.format = catalog_fold(required_text(file, FILE_FORMAT)),
		.record_count = required_long(file, FILE_RECORD_COUNT),
		.size = required_long(file, FILE_SIZE),
		.first_row_id = optional_long(file, FILE_FIRST_ROW_ID, CATALOG_ICEBERG_ABSENT),
		.partition = required_field(file, FILE_PARTITION, CATALOG_AVRO_RECORD),
		.data_file = file.value,
	};

	expect(manifest->holds_deletes == (entry.content != CATALOG_CONTENT_DATA), file,
		   FILE_CONTENT);
	if (manifest->holds_deletes)
		parse_delete_fields(file, &entry);
	return entry;
}

/* Visits every entry, whatever its status. */
void
catalog_iceberg_parse_manifest(const CatalogManifest *manifest, Bytes contents,
							   CatalogEntryVisitor visit, void *arg)
{
	MemoryContext scratch = AllocSetContextCreate(
		CurrentMemoryContext, "Iceberg manifest entry", ALLOCSET_DEFAULT_SIZES);
	CatalogAvroReader *reader = catalog_avro_open(contents, palloc);
	Record record = {.file = manifest->location};
	int64 next_row_id = manifest->first_row_id;

	/* Nothing in Avro itself shows that a file was cut off between two blocks. */
	if ((int64) contents.length < manifest->length)
		catalog_iceberg_corrupt(record.file, "shorter than its manifest list says");

	while (next_record(reader, &record))
	{
		MemoryContext caller = MemoryContextSwitchTo(scratch);
		CatalogManifestEntry entry = parse_entry(manifest, record);

		/* Live files that have no row ids take the manifest's, in order. */
		if (next_row_id >= 0 && entry.first_row_id == CATALOG_ICEBERG_ABSENT &&
			entry.status != CATALOG_ENTRY_DELETED)
		{
			entry.first_row_id = next_row_id;
			next_row_id += entry.record_count;
		}
		visit(&entry, arg);
		MemoryContextSwitchTo(caller);
		MemoryContextReset(scratch);
	}
	MemoryContextDelete(scratch);
}

/* A map from column ids is an array of records: the id, then its value. */
static const CatalogAvroValue *
value_of_pair(Record file, FieldId map, const CatalogAvroValue *pair,
			  CatalogAvroKind kind)
{
	expect(is_of_kind(pair, CATALOG_AVRO_RECORD) && pair->type->size == 2 &&
			   is_of_kind(pair->first, CATALOG_AVRO_LONG) &&
			   is_of_kind(pair->first->next, kind),
		   file, map);
	return pair->first->next;
}

static const CatalogAvroValue *
look_up(Record file, FieldId map, int32 key, CatalogAvroKind kind)
{
	for (const CatalogAvroValue *pair = first_element(file, map); pair;
		 pair = pair->next)
	{
		const CatalogAvroValue *value = value_of_pair(file, map, pair, kind);

		if (pair->first->integer == key)
			return value;
	}
	return NULL;
}

static int64
look_up_count(Record file, FieldId map, int32 key)
{
	const CatalogAvroValue *value = look_up(file, map, key, CATALOG_AVRO_LONG);

	return value && value->integer >= 0 ? value->integer : CATALOG_ICEBERG_ABSENT;
}

static Bytes
look_up_bound(Record file, FieldId map, int32 key)
{
	const CatalogAvroValue *value = look_up(file, map, key, CATALOG_AVRO_BYTES);

	return value ? value->bytes : (Bytes){0};
}

CatalogColumnMetrics
catalog_entry_metrics(const CatalogManifestEntry *entry, int32 field_id)
{
	Record file = {entry->manifest->location, entry->data_file};

	return (CatalogColumnMetrics){
		.values = look_up_count(file, FILE_VALUE_COUNTS, field_id),
		.nulls = look_up_count(file, FILE_NULL_COUNTS, field_id),
		.nans = look_up_count(file, FILE_NAN_COUNTS, field_id),
		.lower = look_up_bound(file, FILE_LOWER_BOUNDS, field_id),
		.upper = look_up_bound(file, FILE_UPPER_BOUNDS, field_id),
	};
}

/* By name, for the fields that the schema has. */
Jsonb *
catalog_entry_bounds(const CatalogManifestEntry *entry,
					 const CatalogIcebergSchema *schema, bool upper)
{
	Record file = {entry->manifest->location, entry->data_file};
	FieldId map = upper ? FILE_UPPER_BOUNDS : FILE_LOWER_BOUNDS;
	CatalogJson *json = catalog_json_start();

	for (const CatalogAvroValue *pair = first_element(file, map); pair;
		 pair = pair->next)
	{
		Bytes bound = value_of_pair(file, map, pair, CATALOG_AVRO_BYTES)->bytes;
		const CatalogIcebergField *field =
			catalog_iceberg_field(schema, pair->first->integer);
		CatalogIcebergValue value;

		if (field != NULL && catalog_iceberg_decode_bound(field->type, bound, &value))
			catalog_iceberg_put_value(json, field->name, field->type, value);
	}
	return catalog_json_finish(json);
}

/* Writes a value as it is stored, for want of a type that it fits. */
static void
put_untyped(CatalogJson *json, const char *key, const CatalogAvroValue *avro)
{
	static const CatalogType guesses[] = {
		{.kind = CATALOG_TYPE_BOOLEAN},
		{.kind = CATALOG_TYPE_BIGINT},
		{.kind = CATALOG_TYPE_DOUBLE},
		{.kind = CATALOG_TYPE_STRING},
	};
	CatalogIcebergValue value;

	for (size_t i = 0; i < lengthof(guesses); i++)
	{
		if (catalog_iceberg_decode_avro(&guesses[i], avro, &value))
		{
			catalog_iceberg_put_value(json, key, &guesses[i], value);
			return;
		}
	}
	catalog_json_put(json, key, NULL);
}

Jsonb *
catalog_entry_partition(const CatalogManifestEntry *entry,
						const CatalogIcebergSpec *spec)
{
	const CatalogAvroValue *avro = entry->partition->first;
	CatalogJson *json = catalog_json_start();

	for (int i = 0; i < spec->count && avro != NULL; i++, avro = avro->next)
	{
		const CatalogPartitionField *field = &spec->fields[i];
		CatalogIcebergValue value;

		if (field->type && catalog_iceberg_decode_avro(field->type, avro, &value))
			catalog_iceberg_put_value(json, field->name, field->type, value);
		else
			put_untyped(json, field->name, avro);
	}
	return catalog_json_finish(json);
}
