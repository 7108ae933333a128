/*
 * iceberg_content.c
 *		A data or delete file, in the JSON of Iceberg's REST protocol.
 */
#include "postgres.h"

#include "utils/builtins.h"

#include "formats/iceberg_content.h"
#include "formats/iceberg_json.h"
#include "formats/iceberg_value.h"

/* A field of a manifest entry that is passed on as it is stored. */
typedef struct Member
{
	int32 id;
	const char *key;
} Member;

static const Member plain_members[] = {
	{131, "key-metadata"},	{132, "split-offsets"},	 {135, "equality-ids"},
	{140, "sort-order-id"}, {144, "content-offset"}, {145, "content-size-in-bytes"}};

/* Iceberg's Java client takes a bound only as its stored bytes, in hexadecimal. */
static const Member metrics[] = {{108, "column-sizes"},		 {109, "value-counts"},
								 {110, "null-value-counts"}, {137, "nan-value-counts"},
								 {125, "lower-bounds"},		 {128, "upper-bounds"}};

static const char *const content_names[] = {
	[CATALOG_CONTENT_DATA] = "data",
	[CATALOG_CONTENT_POSITION_DELETES] = "position-deletes",
	[CATALOG_CONTENT_EQUALITY_DELETES] = "equality-deletes",
};

static void
expect(bool holds, const CatalogManifestEntry *entry, const Member *member)
{
	if (!holds)
		catalog_iceberg_corrupt(entry->manifest->location,
								psprintf("field %d is invalid", member->id));
}

static bool
is_integer(const CatalogAvroValue *value)
{
	return value->type->kind == CATALOG_AVRO_INT ||
		   value->type->kind == CATALOG_AVRO_LONG;
}

static CatalogDoc *
describe_scalar(const CatalogManifestEntry *entry, const Member *member,
				const CatalogAvroValue *value)
{
	char *hex;

	if (is_integer(value))
		return catalog_doc_of_long(value->integer);
	expect(value->type->kind == CATALOG_AVRO_BYTES, entry, member);
	hex = palloc(value->bytes.length * 2 + 1);
	hex[hex_encode((const char *) value->bytes.data, value->bytes.length, hex)] = '\0';
	return catalog_doc_of_text(hex);
}

static void
add_plain(CatalogDoc *file, const CatalogManifestEntry *entry, const Member *member)
{
	const CatalogAvroValue *value = catalog_avro_field(entry->data_file, member->id);
	List *parts = NIL;

	if (value == NULL)
		return;
	if (value->type->kind != CATALOG_AVRO_ARRAY)
	{
		(void) catalog_doc_set(file, member->key,
							   describe_scalar(entry, member, value));
		return;
	}
	for (value = value->first; value != NULL; value = value->next)
		parts = lappend(parts, describe_scalar(entry, member, value));
	(void) catalog_doc_set(file, member->key, catalog_doc_array(parts));
}

static void
add_metric(CatalogDoc *file, const CatalogManifestEntry *entry, const Member *member,
		   List *field_ids)
{
	const CatalogAvroValue *pair = catalog_avro_field(entry->data_file, member->id);
	List *keys = NIL;
	List *values = NIL;
	CatalogDoc *map;

	if (pair == NULL)
		return;
	expect(pair->type->kind == CATALOG_AVRO_ARRAY, entry, member);
	for (pair = pair->first; pair != NULL; pair = pair->next)
	{
		expect(pair->type->kind == CATALOG_AVRO_RECORD && pair->type->size == 2 &&
				   is_integer(pair->first),
			   entry, member);
		if (!list_member_int(field_ids, (int) pair->first->integer))
			continue;
		keys = lappend(keys, catalog_doc_of_long(pair->first->integer));
		values = lappend(values, describe_scalar(entry, member, pair->first->next));
	}
	if (keys == NIL)
		return;
	map = catalog_doc_set(file, member->key, catalog_doc_object());
	(void) catalog_doc_set(map, "keys", catalog_doc_array(keys));
	(void) catalog_doc_set(map, "values", catalog_doc_array(values));
}

/* From a value as SQL is shown it, to the specification's form of a single value. */
static CatalogDoc *
describe_value(const CatalogType *type, const JsonbValue *value)
{
	CatalogTypeKind kind = type ? type->kind : CATALOG_TYPE_VOID;
	char *text;
	char *space;

	if (value == NULL || value->type == jbvNull)
		return catalog_doc_of_text(NULL);
	text = catalog_json_scalar_text(value);
	if (value->type != jbvString && kind != CATALOG_TYPE_DECIMAL)
		return catalog_doc_trusted(type && catalog_iceberg_is_real(type) &&
										   strchr(text, '.') == NULL
									   ? psprintf("%s.0", text)
									   : text);

	if (type && catalog_iceberg_ticks_per_second(type) > 0 &&
		(space = strchr(text, ' ')) != NULL)
	{
		*space = 'T';
		space[strcspn(space, "Z+")] = '\0';
		if (kind == CATALOG_TYPE_TIMESTAMP || kind == CATALOG_TYPE_TIMESTAMPTZ_NS)
			text = psprintf("%s+00:00", text);
	}
	return catalog_doc_of_text(text);
}

static CatalogDoc *
describe_partition(const CatalogManifestEntry *entry, const CatalogIcebergSpec *spec)
{
	Jsonb *by_name = catalog_entry_partition(entry, spec);
	List *values = NIL;

	for (int i = 0; i < spec->count; i++)
		values = lappend(
			values, describe_value(spec->fields[i].type,
								   catalog_json_get(by_name, spec->fields[i].name)));
	return catalog_doc_array(values);
}

CatalogDoc *
catalog_entry_describe(const CatalogManifestEntry *entry,
					   const CatalogIcebergSpec *spec, List *field_ids)
{
	CatalogDoc *file = catalog_doc_object();

	catalog_doc_set_text(file, "content", content_names[entry->content]);
	catalog_doc_set_text(file, "file-path", entry->location);
	catalog_doc_set_text(file, "file-format", entry->format);
	catalog_doc_set_long(file, "spec-id", spec->id);
	(void) catalog_doc_set(file, "partition", describe_partition(entry, spec));
	catalog_doc_set_long(file, "file-size-in-bytes", entry->size);
	catalog_doc_set_long(file, "record-count", entry->record_count);
	if (entry->first_row_id != CATALOG_ICEBERG_ABSENT)
		catalog_doc_set_long(file, "first-row-id", entry->first_row_id);
	if (entry->referenced_data_file != NULL)
		catalog_doc_set_text(file, "referenced-data-file", entry->referenced_data_file);

	for (size_t i = 0; i < lengthof(plain_members); i++)
		add_plain(file, entry, &plain_members[i]);
	for (size_t i = 0; field_ids != NIL && i < lengthof(metrics); i++)
		add_metric(file, entry, &metrics[i], field_ids);
	return file;
}
