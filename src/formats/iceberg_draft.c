/*
 * iceberg_draft.c
 *		Starting and finishing the next metadata of an Iceberg table or view.
 *
 * A draft is the old document, edited in place, so that members which we do not
 * know are kept.  Whatever a client adds is checked first: a file that other
 * clients cannot parse would take the table from all of them.
 */
#include "postgres.h"

#include "utils/builtins.h"
#include "utils/timestamp.h"

#include "base/error.h"
#include "base/text.h"
#include "formats/iceberg_draft_parts.h"
#include "formats/iceberg_json.h"

#define DEFAULT_FORMAT_VERSION 2
#define DEFAULT_PREVIOUS_VERSIONS 100

#define UNPARTITIONED "{\"spec-id\":0,\"fields\":[]}"
#define UNSORTED "{\"order-id\":0,\"fields\":[]}"

#define BLANK_TABLE                                                                    \
	"{\"format-version\":0,\"table-uuid\":null,\"location\":null,"                     \
	"\"last-updated-ms\":0,\"last-column-id\":0,\"schemas\":[],"                       \
	"\"partition-specs\":[],\"last-partition-id\":999,\"sort-orders\":[],"             \
	"\"properties\":{},\"refs\":{},\"snapshots\":[],\"statistics\":[],"                \
	"\"partition-statistics\":[],\"snapshot-log\":[],\"metadata-log\":[]}"
#define BLANK_VIEW                                                                     \
	"{\"view-uuid\":null,\"format-version\":1,\"location\":null,\"properties\":{},"    \
	"\"schemas\":[],\"versions\":[],\"version-log\":[]}"

const CatalogSeriesInfo catalog_series[] = {
	[CATALOG_SCHEMAS] = {"schemas", "schema-id", "current-schema-id", "schema"},
	[CATALOG_SPECS] = {"partition-specs", "spec-id", "default-spec-id", "spec"},
	[CATALOG_SORT_ORDERS] = {"sort-orders", "order-id", "default-sort-order-id",
							 "sort order"},
	[CATALOG_VIEW_VERSIONS] = {"versions", "version-id", "current-version-id",
							   "version"},
};

static const CatalogDocShape table_shape[] = {{"table-uuid", CATALOG_A_TEXT},
											  {"location", CATALOG_A_TEXT, true},
											  {"last-updated-ms", CATALOG_A_LONG, true},
											  {"last-column-id", CATALOG_AN_INT, true},
											  {"last-partition-id", CATALOG_AN_INT},
											  {"last-sequence-number", CATALOG_A_LONG},
											  {"next-row-id", CATALOG_A_LONG},
											  {"current-snapshot-id", CATALOG_A_LONG},
											  {"properties", CATALOG_A_TEXT_MAP},
											  {"refs", CATALOG_AN_OBJECT},
											  {0}};

static const CatalogDocShape view_shape[] = {{"view-uuid", CATALOG_A_TEXT, true},
											 {"location", CATALOG_A_TEXT, true},
											 {"properties", CATALOG_A_TEXT_MAP},
											 {0}};

/* Clients see these as properties, but they are made from the metadata. */
static const char *const reserved_properties[] = {
	"format-version",	   "uuid",
	"snapshot-count",	   "current-snapshot-summary",
	"current-snapshot-id", "current-snapshot-timestamp-ms",
	"current-schema",	   "default-partition-spec",
	"default-sort-order"};

static const char *const counts_in_properties[] = {
	"commit.retry.num-retries", "commit.retry.min-wait-ms", "commit.retry.max-wait-ms",
	"commit.retry.total-timeout-ms"};

/* An array of objects at the top of the document, which is added if need be. */
CatalogDoc *
catalog_draft_array(const CatalogDraft *draft, const char *key)
{
	CatalogDoc *array = catalog_doc_typed(draft->root, key, CATALOG_OBJECTS, false);

	return array ? array : catalog_doc_set(draft->root, key, catalog_doc_array(NIL));
}

/* Starts at the end, where the newest is. */
CatalogDoc *
catalog_draft_find(List *objects, const char *key, int64 id)
{
	for (int i = list_length(objects) - 1; i >= 0; i--)
	{
		if (catalog_doc_long_or(list_nth(objects, i), key, 0) == id)
			return list_nth(objects, i);
	}
	return NULL;
}

/* The schema, spec, order or version in force.  A view's schema is its version's. */
CatalogDoc *
catalog_draft_current(const CatalogDraft *draft, CatalogSeries series)
{
	const CatalogSeriesInfo *info = &catalog_series[series];
	int64 id = catalog_doc_long_or(draft->root, info->current, CATALOG_NO_ID);
	CatalogDoc *found;

	if (draft->is_view && series == CATALOG_SCHEMAS)
		id = catalog_doc_long(catalog_draft_current(draft, CATALOG_VIEW_VERSIONS),
							  info->id);
	found =
		catalog_draft_find(catalog_doc_objects(draft->root, info->array), info->id, id);
	if (found == NULL)
		catalog_draft_refuse("there is no current %s", info->noun);
	return found;
}

char *
catalog_draft_property(const CatalogDraft *draft, const char *key)
{
	return catalog_doc_text(catalog_doc_get(draft->root, "properties"), key, false);
}

int64
catalog_draft_int_property(const CatalogDraft *draft, const char *key, int64 otherwise)
{
	char *text = catalog_draft_property(draft, key);
	char *end;
	int64 value;

	if (text == NULL)
		return otherwise;
	value = strtoi64(text, &end, 10);
	if (end == text || isspace((unsigned char) *text) || *end != '\0' ||
		value != (int32) value)
		catalog_draft_refuse("Table property %s must have integer value", key);
	return value;
}

/* How many files the metadata log names. */
static int64
previous_versions(const CatalogDraft *draft)
{
	int64 most = catalog_draft_int_property(
		draft, "write.metadata.previous-versions-max", DEFAULT_PREVIOUS_VERSIONS);

	return Max(most, 1);
}

static CatalogDraft *
start(const char *file, CatalogDoc *root, bool is_view)
{
	CatalogDraft *draft = palloc0(sizeof(CatalogDraft));

	draft->root = root;
	draft->is_view = is_view;
	draft->base_file = file;
	draft->now_ms =
		GetCurrentTimestamp() / 1000 +
		(int64) (POSTGRES_EPOCH_JDATE - UNIX_EPOCH_JDATE) * SECS_PER_DAY * 1000;
	for (int i = 0; i < CATALOG_SERIES_COUNT; i++)
		draft->last_added[i] = CATALOG_NO_ID;
	return draft;
}

static void
set_format_version(CatalogDraft *draft, int64 version)
{
	int highest = draft->is_view ? 1 : CATALOG_MAX_FORMAT_VERSION;

	if (version < 1 || version > highest)
		catalog_draft_refuse("Unsupported format version: v%lld (supported: v%d)",
							 (long long) version, highest);
	draft->format_version = (int) version;
}

static void
start_series(CatalogDraft *draft, CatalogSeries series, CatalogDoc *only)
{
	const CatalogSeriesInfo *info = &catalog_series[series];
	int64 id = catalog_doc_long_or(only, info->id, 0);

	catalog_doc_set_long(only, info->id, id);
	catalog_doc_add(catalog_draft_array(draft, info->array), only);
	catalog_doc_set_long(draft->root, info->current, id);
}

/* Version 1 need not number its partition fields. */
static int64
number_partition_fields(const CatalogDraft *draft)
{
	int64 last = CATALOG_FIRST_PARTITION_ID - 1;
	ListCell *spec;
	ListCell *cell;

	foreach(spec, catalog_doc_objects(draft->root, "partition-specs"))
	{
		foreach(cell, catalog_doc_objects(lfirst(spec), "fields"))
		{
			int64 id = catalog_doc_long_or(lfirst(cell), "field-id",
										   CATALOG_FIRST_PARTITION_ID +
											   foreach_current_index(cell));

			catalog_doc_set_long(lfirst(cell), "field-id", id);
			last = Max(last, id);
		}
	}
	return last;
}

/* Adds what early writers left out, so that the updates have one form to handle. */
static void
complete_table(CatalogDraft *draft)
{
	CatalogDoc *root = draft->root;
	int64 snapshot_id = catalog_doc_long_or(root, "current-snapshot-id", CATALOG_NO_ID);
	CatalogDoc *refs = catalog_doc_get(root, "refs");

	if (catalog_doc_get(root, "schemas") == NULL)
		start_series(draft, CATALOG_SCHEMAS,
					 catalog_doc_typed(root, "schema", CATALOG_AN_OBJECT, true));
	if (catalog_doc_get(root, "partition-specs") == NULL)
	{
		CatalogDoc *spec = catalog_doc_trusted(UNPARTITIONED);

		(void) catalog_doc_set(
			spec, "fields",
			catalog_doc_typed(root, "partition-spec", CATALOG_OBJECTS, true));
		start_series(draft, CATALOG_SPECS, spec);
	}
	if (catalog_doc_get(root, "sort-orders") == NULL)
		start_series(draft, CATALOG_SORT_ORDERS, catalog_doc_trusted(UNSORTED));
	if (catalog_doc_get(root, "last-partition-id") == NULL)
		catalog_doc_set_long(root, "last-partition-id", number_partition_fields(draft));

	if (refs == NULL)
		refs = catalog_doc_set(root, "refs", catalog_doc_object());
	if (snapshot_id != CATALOG_NO_ID && catalog_doc_get(refs, "main") == NULL)
		catalog_doc_set_long(
			catalog_doc_set(refs, "main", catalog_doc_trusted("{\"type\":\"branch\"}")),
			"snapshot-id", snapshot_id);
}

static void
check_base(CatalogDraft *draft)
{
	CatalogDoc *root = draft->root;

	set_format_version(draft, catalog_doc_long(root, "format-version"));
	catalog_doc_check(root, draft->is_view ? view_shape : table_shape);
	if (catalog_doc_get(root, "properties") == NULL)
		(void) catalog_doc_set(root, "properties", catalog_doc_object());
	if (draft->is_view)
	{
		draft->base_version = catalog_draft_current(draft, CATALOG_VIEW_VERSIONS);
		return;
	}
	complete_table(draft);

	/* Readers refuse a log that runs backwards, and clocks differ. */
	draft->now_ms = Max(draft->now_ms, catalog_doc_long(root, "last-updated-ms"));
}

/* Takes over the contents of a metadata file.  Raises 22000 if they are corrupt. */
CatalogDraft *
catalog_draft_open(const char *file, CatalogDoc *metadata, bool is_view)
{
	CatalogDraft *draft = start(file, metadata, is_view);
	MemoryContext context = CurrentMemoryContext;

	PG_TRY();
	{
		check_base(draft);
	}
	PG_CATCH();
	{
		catalog_iceberg_corrupt(
			file,
			catalog_catch_error(context, ERRCODE_INVALID_PARAMETER_VALUE)->message);
	}
	PG_END_TRY();
	return draft;
}

static CatalogDraft *
blank(bool is_view, int64 format_version)
{
	CatalogDraft *draft =
		start(NULL, catalog_doc_trusted(is_view ? BLANK_VIEW : BLANK_TABLE), is_view);

	set_format_version(draft, format_version);
	draft->changed = draft->columns_changed = draft->layout_changed = true;
	return draft;
}

/* A table that these updates, which are yet to be applied, make from nothing. */
CatalogDraft *
catalog_draft_blank(List *updates)
{
	ListCell *cell;

	foreach(cell, updates)
	{
		if (strcmp(catalog_doc_text(lfirst(cell), "action", true),
				   "upgrade-format-version") == 0)
			return blank(false, catalog_doc_long(lfirst(cell), "format-version"));
	}
	return blank(false, DEFAULT_FORMAT_VERSION);
}

static void
set_first_properties(CatalogDraft *draft, CatalogDoc *request)
{
	catalog_draft_set_properties(
		draft, catalog_doc_parts(catalog_doc_typed(request, "properties",
												   CATALOG_A_TEXT_MAP, false)));
}

/* Gives a request the member that an update would have, and returns that. */
static CatalogDoc *
copy_member(CatalogDoc *request, const char *from, const char *to,
			const char *otherwise)
{
	CatalogDoc *given = catalog_doc_typed(request, from, CATALOG_AN_OBJECT, false);

	return catalog_doc_set(request, to, given ? given : catalog_doc_trusted(otherwise));
}

/* From a CreateTableRequest, which this uses up. */
CatalogDraft *
catalog_draft_new_table(CatalogDoc *request, const char *location)
{
	CatalogDraft *draft = blank(false, DEFAULT_FORMAT_VERSION);
	CatalogDoc *properties = catalog_doc_get(draft->root, "properties");

	catalog_doc_set_text(properties, "write.parquet.compression-codec", "zstd");
	set_first_properties(draft, request);
	set_format_version(draft, catalog_draft_int_property(draft, "format-version",
														 DEFAULT_FORMAT_VERSION));
	for (size_t i = 0; i < lengthof(reserved_properties); i++)
		(void) catalog_doc_remove(properties, reserved_properties[i]);
	for (size_t i = 0; i < lengthof(counts_in_properties); i++)
	{
		if (catalog_draft_int_property(draft, counts_in_properties[i], 0) < 0)
			catalog_draft_refuse(
				"Table property %s must have non negative integer value",
				counts_in_properties[i]);
	}
	catalog_draft_set_location(draft, location);

	catalog_draft_renumber(
		catalog_doc_typed(request, "schema", CATALOG_AN_OBJECT, true),
		copy_member(request, "partition-spec", "spec", UNPARTITIONED),
		copy_member(request, "write-order", "sort-order", UNSORTED),
		draft->format_version);
	catalog_draft_add_schema(draft, request);
	catalog_draft_choose(draft, CATALOG_SCHEMAS, CATALOG_LAST_ADDED);
	catalog_draft_add_spec(draft, request);
	catalog_draft_choose(draft, CATALOG_SPECS, CATALOG_LAST_ADDED);
	catalog_draft_add_sort_order(draft, request);
	catalog_draft_choose(draft, CATALOG_SORT_ORDERS, CATALOG_LAST_ADDED);
	return draft;
}

/* From a CreateViewRequest, which this uses up. */
CatalogDraft *
catalog_draft_new_view(CatalogDoc *request, const char *location)
{
	CatalogDraft *draft = blank(true, 1);

	set_first_properties(draft, request);
	catalog_draft_set_location(draft, location);
	catalog_draft_add_schema(draft, request);
	catalog_doc_set_long(
		catalog_doc_typed(request, "view-version", CATALOG_AN_OBJECT, true),
		"schema-id", CATALOG_LAST_ADDED);
	catalog_draft_add_view_version(draft, request);
	catalog_draft_choose(draft, CATALOG_VIEW_VERSIONS, CATALOG_LAST_ADDED);
	return draft;
}

static void
log_base_file(CatalogDraft *draft)
{
	CatalogDoc *entry = catalog_doc_object();
	List *log = catalog_doc_objects(draft->root, "metadata-log");
	int expired = (int) Max(0, list_length(log) + 1 - previous_versions(draft));

	for (int i = 0; i < expired; i++)
		draft->expired_files =
			lappend(draft->expired_files,
					catalog_doc_text(list_nth(log, i), "metadata-file", true));

	catalog_doc_set_long(entry, "timestamp-ms",
						 catalog_doc_long(draft->root, "last-updated-ms"));
	catalog_doc_set_text(entry, "metadata-file", draft->base_file);
	(void) catalog_doc_set(
		draft->root, "metadata-log",
		catalog_doc_array(lappend(list_copy_tail(log, expired), entry)));
}

static void
default_to_zero(CatalogDoc *root, const char *key)
{
	catalog_doc_set_long(root, key, catalog_doc_long_or(root, key, 0));
}

/* Sets the members that depend on the format version. */
static void
conform(CatalogDraft *draft)
{
	CatalogDoc *root = draft->root;

	if (draft->format_version == 1)
	{
		(void) catalog_doc_set(root, "schema",
							   catalog_draft_current(draft, CATALOG_SCHEMAS));
		(void) catalog_doc_set(
			root, "partition-spec",
			catalog_doc_typed(catalog_draft_current(draft, CATALOG_SPECS), "fields",
							  CATALOG_OBJECTS, true));
	}
	else
	{
		(void) catalog_doc_remove(root, "schema");
		(void) catalog_doc_remove(root, "partition-spec");
		default_to_zero(root, "last-sequence-number");
	}
	if (draft->format_version >= 3)
		default_to_zero(root, "next-row-id");

	/* Old readers need a number here. */
	if (catalog_doc_long_or(root, "current-snapshot-id", CATALOG_NO_ID) ==
		CATALOG_NO_ID)
		(void) catalog_doc_set(
			root, "current-snapshot-id",
			catalog_doc_trusted(draft->format_version < 3 ? "-1" : "null"));
}

/* Completes draft->root.  Returns false, and does nothing, if nothing has changed. */
bool
catalog_draft_finish(CatalogDraft *draft)
{
	CatalogDoc *root = draft->root;
	const char *uuid_key = draft->is_view ? "view-uuid" : "table-uuid";

	if (!draft->changed)
		return false;
	if (catalog_doc_get(root, "location") == NULL)
		catalog_draft_refuse("Invalid location: null");
	if (catalog_doc_get(root, uuid_key) == NULL)
		catalog_doc_set_text(root, uuid_key, catalog_random_uuid());
	catalog_doc_set_long(root, "format-version", draft->format_version);

	if (draft->is_view)
	{
		catalog_draft_finish_view(draft);
		return true;
	}
	if (draft->layout_changed)
		catalog_draft_check_layout(draft);
	catalog_draft_finish_snapshot_log(draft);
	if (draft->base_file != NULL)
		log_base_file(draft);
	else
		(void) previous_versions(draft); /* or every commit would fail on it */
	catalog_doc_set_long(root, "last-updated-ms", draft->now_ms);
	conform(draft);
	return true;
}
