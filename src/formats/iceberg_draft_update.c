/*
 * iceberg_draft_update.c
 *		The table of update actions, and those that are simple.
 */
#include "postgres.h"

#include "utils/builtins.h"

#include "base/text.h"
#include "formats/iceberg_draft_parts.h"
#include "types/location.h"

#define TABLES 0x01
#define VIEWS 0x02

/* Each goes through a whole series.  A client's transaction has a handful. */
#define MAX_SERIES_UPDATES 1000

static void
count_series_update(CatalogDraft *draft)
{
	if (++draft->series_updates > MAX_SERIES_UPDATES)
		ereport(ERROR,
				(errcode(ERRCODE_PROGRAM_LIMIT_EXCEEDED),
				 errmsg("a commit can have at most %d updates of schemas, specs, "
						"sort orders and view versions",
						MAX_SERIES_UPDATES)));
}

/*
 * Adds a schema, spec, order or version under the next id, unless the same is
 * there already.  Either way, that is now the last added; returns its id.
 */
int64
catalog_draft_enter(CatalogDraft *draft, CatalogSeries series, CatalogDoc *item,
					int64 lowest_id,
					bool (*same)(CatalogDraft *draft, CatalogDoc *a, CatalogDoc *b))
{
	const CatalogSeriesInfo *info = &catalog_series[series];
	CatalogDoc *array = catalog_draft_array(draft, info->array);
	int64 next_id = lowest_id;
	ListCell *cell;

	count_series_update(draft);
	foreach(cell, catalog_doc_parts(array))
	{
		int64 id = catalog_doc_long_or(lfirst(cell), info->id, 0);

		if (same(draft, lfirst(cell), item))
			return draft->last_added[series] = id;
		if (id >= PG_INT32_MAX)
			catalog_draft_refuse("there is no id left for another %s", info->noun);
		next_id = Max(next_id, id + 1);
	}
	catalog_doc_set_long(item, info->id, next_id);
	catalog_doc_add(array, item);
	draft->changed = true;
	return draft->last_added[series] = next_id;
}

/* Puts a schema, spec, order or version in force. */
void
catalog_draft_choose(CatalogDraft *draft, CatalogSeries series, int64 id)
{
	const CatalogSeriesInfo *info = &catalog_series[series];

	count_series_update(draft);
	if (id == CATALOG_LAST_ADDED && (id = draft->last_added[series]) == CATALOG_NO_ID)
		catalog_draft_refuse("Cannot set last added %s: no %s has been added",
							 info->noun, info->noun);
	if (id == catalog_doc_long_or(draft->root, info->current, CATALOG_NO_ID))
		return;
	if (!catalog_draft_find(catalog_doc_objects(draft->root, info->array), info->id,
							id))
		catalog_draft_refuse("Cannot set current %s to unknown %s: %lld", info->noun,
							 info->noun, (long long) id);

	catalog_doc_set_long(draft->root, info->current, id);
	draft->changed = draft->layout_changed = true;
	draft->columns_changed |= series == CATALOG_SCHEMAS || draft->is_view;
}

static int
compare_ids(const void *a, const void *b)
{
	return (*(const int64 *) a > *(const int64 *) b) -
		   (*(const int64 *) a < *(const int64 *) b);
}

/* Takes out of an array the objects that have these ids, and returns them. */
static List *
remove_ids(CatalogDraft *draft, const char *array, const char *key, List *ids)
{
	int count = list_length(ids);
	int64 *sorted = palloc_array(int64, count);
	List *kept = NIL;
	List *removed = NIL;
	ListCell *cell;

	foreach(cell, ids)
		(void) catalog_doc_integer(lfirst(cell), &sorted[foreach_current_index(cell)]);
	qsort(sorted, count, sizeof(int64), compare_ids);

	foreach(cell, catalog_doc_objects(draft->root, array))
	{
		int64 id = catalog_doc_long_or(lfirst(cell), key, 0);

		if (bsearch(&id, sorted, count, sizeof(int64), compare_ids))
			removed = lappend(removed, lfirst(cell));
		else
			kept = lappend(kept, lfirst(cell));
	}
	if (removed != NIL)
	{
		(void) catalog_doc_set(draft->root, array, catalog_doc_array(kept));
		draft->changed = true;
	}
	return removed;
}

static void
remove_from_series(CatalogDraft *draft, CatalogSeries series, CatalogDoc *update,
				   const char *key, const char *complaint)
{
	const CatalogSeriesInfo *info = &catalog_series[series];
	List *removed = remove_ids(
		draft, info->array, info->id,
		catalog_doc_parts(catalog_doc_typed(update, key, CATALOG_INTS, true)));

	count_series_update(draft);
	if (catalog_draft_find(
			removed, info->id,
			catalog_doc_long_or(draft->root, info->current, CATALOG_NO_ID)))
		catalog_draft_refuse("%s", complaint);
}

static void
remove_schemas(CatalogDraft *draft, CatalogDoc *update)
{
	remove_from_series(draft, CATALOG_SCHEMAS, update, "schema-ids",
					   "Cannot remove the current schema");
}

static void
remove_specs(CatalogDraft *draft, CatalogDoc *update)
{
	remove_from_series(draft, CATALOG_SPECS, update, "spec-ids",
					   "Cannot remove the default partition spec");
}

static void
assign_uuid(CatalogDraft *draft, CatalogDoc *update)
{
	const char *key = draft->is_view ? "view-uuid" : "table-uuid";
	char *uuid = catalog_doc_text(update, "uuid", true);
	char *current = catalog_doc_text(draft->root, key, false);

	if (current != NULL && !catalog_same_name(current, uuid))
		catalog_draft_refuse("Cannot reassign uuid");
	if (current != NULL)
		return;
	uuid = DatumGetCString(DirectFunctionCall1(
		uuid_out, DirectFunctionCall1(uuid_in, CStringGetDatum(uuid))));
	catalog_doc_set_text(draft->root, key, uuid);
	draft->changed = true;
}

static void
upgrade_format_version(CatalogDraft *draft, CatalogDoc *update)
{
	long long version = catalog_doc_long(update, "format-version");
	int highest = draft->is_view ? 1 : CATALOG_MAX_FORMAT_VERSION;
	const char *noun = draft->is_view ? "view" : "table";

	if (version > highest)
		catalog_draft_refuse(
			"Cannot upgrade %s to unsupported format version: v%lld (supported: v%d)",
			noun, version, highest);
	if (version < draft->format_version)
		catalog_draft_refuse("Cannot downgrade v%d %s to v%lld", draft->format_version,
							 noun, version);
	draft->changed |= version != draft->format_version;
	draft->format_version = (int) version;
}

void
catalog_draft_set_location(CatalogDraft *draft, const char *location)
{
	size_t length = strlen(location);
	char *trimmed;

	catalog_location_check(location);
	while (length > 1 && location[length - 1] == '/')
		length--;
	trimmed = pnstrdup(location, length);
	draft->changed |=
		!catalog_same_text(trimmed, catalog_doc_text(draft->root, "location", false));
	catalog_doc_set_text(draft->root, "location", trimmed);
}

static void
set_location(CatalogDraft *draft, CatalogDoc *update)
{
	catalog_draft_set_location(draft, catalog_doc_text(update, "location", true));
}

/* A member that is null removes its key. */
void
catalog_draft_set_properties(CatalogDraft *draft, List *members)
{
	catalog_doc_merge(catalog_doc_get(draft->root, "properties"), members);
	draft->changed |= members != NIL;
}

/* Early Java clients spell the members of these two actions differently. */
static void
set_properties(CatalogDraft *draft, CatalogDoc *update)
{
	const char *key = catalog_doc_get(update, "updated") ? "updated" : "updates";

	draft->property_changes = list_concat(
		draft->property_changes,
		catalog_doc_parts(catalog_doc_typed(update, key, CATALOG_A_TEXT_MAP, true)));
}

static void
remove_properties(CatalogDraft *draft, CatalogDoc *update)
{
	const char *key = catalog_doc_get(update, "removed") ? "removed" : "removals";
	CatalogDoc *null = catalog_doc_of_text(NULL);
	ListCell *cell;

	foreach(cell,
			catalog_doc_parts(catalog_doc_typed(update, key, CATALOG_TEXTS, true)))
		draft->property_changes =
			lappend(draft->property_changes,
					catalog_doc_member(catalog_doc_string(lfirst(cell)), null));
}

static const CatalogDocShape key_shape[] = {
	{"key-id", CATALOG_A_TEXT, true},
	{"encrypted-key-metadata", CATALOG_A_TEXT, true},
	{"encrypted-by-id", CATALOG_A_TEXT},
	{"properties", CATALOG_A_TEXT_MAP},
	{0}};

static Bytes
key_id_of(CatalogDoc *holder)
{
	return catalog_string_bytes(catalog_doc_text(holder, "key-id", true));
}

static void
add_encryption_key(CatalogDraft *draft, CatalogDoc *update)
{
	CatalogDoc *key =
		catalog_doc_typed(update, "encryption-key", CATALOG_AN_OBJECT, true);
	char *base64;
	char *padding;

	catalog_doc_check(key, key_shape);
	base64 = catalog_doc_text(key, "encrypted-key-metadata", true);
	padding = base64 + strcspn(base64, "=");
	if (strpbrk(base64, " \t\r\n") != NULL || padding[strspn(padding, "=")] != '\0')
		catalog_draft_refuse("\"encrypted-key-metadata\" must be plain base64");
	(void) DirectFunctionCall2(binary_decode, CStringGetTextDatum(base64),
							   CStringGetTextDatum("base64"));
	if (catalog_draft_look_up(draft, CATALOG_ENCRYPTION_KEYS, key_id_of(key)) == NULL)
		(void) catalog_draft_put(draft, CATALOG_ENCRYPTION_KEYS, key);
}

static void
remove_encryption_key(CatalogDraft *draft, CatalogDoc *update)
{
	catalog_draft_take_out(draft, CATALOG_ENCRYPTION_KEYS, key_id_of(update));
}

/* An action with no function puts one of a series in force. */
static const struct
{
	const char *name;
	int applies_to;
	void (*apply)(CatalogDraft *draft, CatalogDoc *update);
	CatalogSeries series;
	const char *id_key;
} actions[] = {
	{"add-snapshot", TABLES, catalog_draft_add_snapshot},
	{"set-snapshot-ref", TABLES, catalog_draft_set_ref},
	{"remove-snapshots", TABLES, catalog_draft_remove_snapshots},
	{"remove-snapshot-ref", TABLES, catalog_draft_remove_ref},
	{"assign-uuid", TABLES | VIEWS, assign_uuid},
	{"upgrade-format-version", TABLES | VIEWS, upgrade_format_version},
	{"set-location", TABLES | VIEWS, set_location},
	{"set-properties", TABLES | VIEWS, set_properties},
	{"remove-properties", TABLES | VIEWS, remove_properties},
	{"add-schema", TABLES | VIEWS, catalog_draft_add_schema},
	{"set-current-schema", TABLES, NULL, CATALOG_SCHEMAS, "schema-id"},
	{"remove-schemas", TABLES, remove_schemas},
	{"add-spec", TABLES, catalog_draft_add_spec},
	{"set-default-spec", TABLES, NULL, CATALOG_SPECS, "spec-id"},
	{"remove-partition-specs", TABLES, remove_specs},
	{"add-sort-order", TABLES, catalog_draft_add_sort_order},
	{"set-default-sort-order", TABLES, NULL, CATALOG_SORT_ORDERS, "sort-order-id"},
	{"set-statistics", TABLES, catalog_draft_set_statistics},
	{"remove-statistics", TABLES, catalog_draft_remove_statistics},
	{"set-partition-statistics", TABLES, catalog_draft_set_partition_statistics},
	{"remove-partition-statistics", TABLES, catalog_draft_remove_partition_statistics},
	{"add-encryption-key", TABLES, add_encryption_key},
	{"remove-encryption-key", TABLES, remove_encryption_key},
	{"add-view-version", VIEWS, catalog_draft_add_view_version},
	{"set-current-view-version", VIEWS, NULL, CATALOG_VIEW_VERSIONS, "view-version-id"},
};

static void
apply(CatalogDraft *draft, CatalogDoc *update)
{
	char *name = catalog_doc_text(update, "action", true);
	size_t i = 0;

	while (i < lengthof(actions) && strcmp(actions[i].name, name) != 0)
		i++;
	if (i == lengthof(actions))
		catalog_draft_refuse("Unrecognized update action: %s", catalog_excerpt(name));
	if ((actions[i].applies_to & (draft->is_view ? VIEWS : TABLES)) == 0)
		catalog_draft_refuse("Cannot apply update %s to a %s", name,
							 draft->is_view ? "view" : "table");

	if (actions[i].apply != NULL)
		actions[i].apply(draft, update);
	else
		catalog_draft_choose(draft, actions[i].series,
							 catalog_doc_long(update, actions[i].id_key));
}

/* The updates become part of the draft: parse them anew for another attempt. */
void
catalog_draft_apply(CatalogDraft *draft, List *updates)
{
	ListCell *cell;

	foreach(cell, updates)
		apply(draft, lfirst(cell));
	catalog_draft_store_indexes(draft);

	/* No action reads a property, so one sort serves them all. */
	if (draft->property_changes != NIL)
		catalog_draft_set_properties(draft, draft->property_changes);
	draft->property_changes = NIL;
}
