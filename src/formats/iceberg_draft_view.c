/*
 * iceberg_draft_view.c
 *		The versions in a draft of a view.
 */
#include "postgres.h"

#include "base/text.h"
#include "formats/iceberg_draft_parts.h"

#define HISTORY_PROPERTY "version.history.num-entries"
#define DEFAULT_HISTORY 10
#define DROP_DIALECT_PROPERTY "replace.drop-dialect.allowed"

/* There are not so many engines, and it bounds the search for duplicates. */
#define MAX_DIALECTS 100

static const CatalogDocShape version_shape[] = {
	{"version-id", CATALOG_AN_INT, true},
	{"timestamp-ms", CATALOG_A_LONG, true},
	{"schema-id", CATALOG_AN_INT, true},
	{"summary", CATALOG_A_TEXT_MAP, true},
	{"representations", CATALOG_OBJECTS, true,
	 CATALOG_SHAPE({"type", CATALOG_A_TEXT, true})},
	{"default-catalog", CATALOG_A_TEXT},
	{"default-namespace", CATALOG_TEXTS, true},
	{0}};

static int64
id_of(CatalogDoc *holder)
{
	return catalog_doc_long(holder, "version-id");
}

/* In lower case.  Refuses a version that has one twice. */
static List *
dialects_of(CatalogDoc *version)
{
	List *dialects = NIL;
	ListCell *cell;

	foreach(cell, catalog_doc_objects(version, "representations"))
	{
		char *dialect;

		if (!catalog_same_name(catalog_doc_text(lfirst(cell), "type", true), "sql"))
			continue;
		(void) catalog_doc_typed(lfirst(cell), "sql", CATALOG_A_TEXT, true);
		dialect = catalog_fold(catalog_doc_text(lfirst(cell), "dialect", true));
		if (catalog_find_name(dialects, dialect) != NULL)
			catalog_draft_refuse(
				"Invalid view version: Cannot add multiple queries for dialect %s",
				dialect);
		if (list_length(dialects) == MAX_DIALECTS)
			ereport(ERROR,
					(errcode(ERRCODE_PROGRAM_LIMIT_EXCEEDED),
					 errmsg("a view can have at most %d dialects", MAX_DIALECTS)));
		dialects = lappend(dialects, dialect);
	}
	return dialects;
}

static bool
same_version(CatalogDraft *draft, CatalogDoc *a, CatalogDoc *b)
{
	static const char *const keys[] = {"schema-id", "summary", "representations",
									   "default-catalog", "default-namespace"};

	for (size_t i = 0; i < lengthof(keys); i++)
	{
		if (!catalog_doc_equal(catalog_doc_get(a, keys[i]),
							   catalog_doc_get(b, keys[i])))
			return false;
	}
	return true;
}

void
catalog_draft_add_view_version(CatalogDraft *draft, CatalogDoc *update)
{
	CatalogDoc *version =
		catalog_doc_typed(update, "view-version", CATALOG_AN_OBJECT, true);
	int64 schema_id;

	catalog_doc_check(version, version_shape);
	(void) dialects_of(version);

	schema_id = catalog_doc_long(version, "schema-id");
	if (schema_id == CATALOG_LAST_ADDED &&
		(schema_id = draft->last_added[CATALOG_SCHEMAS]) == CATALOG_NO_ID)
		catalog_draft_refuse("Cannot set last added schema: no schema has been added");
	if (!catalog_draft_find(catalog_doc_objects(draft->root, "schemas"), "schema-id",
							schema_id))
		catalog_draft_refuse("Cannot add version with unknown schema: %lld",
							 (long long) schema_id);
	catalog_doc_set_long(version, "schema-id", schema_id);

	(void) catalog_draft_enter(draft, CATALOG_VIEW_VERSIONS, version,
							   Max(id_of(version), 0), same_version);
	if (llast(catalog_doc_objects(draft->root, "versions")) == version)
		draft->added_versions = lappend(draft->added_versions, version);
}

static char *
show_dialects(List *dialects)
{
	StringInfoData text;
	ListCell *cell;

	initStringInfo(&text);
	foreach(cell, dialects)
		appendStringInfo(&text, "%s%s", text.len > 0 ? ", " : "",
						 (char *) lfirst(cell));
	return text.data;
}

/* One engine that replaces a view would otherwise take it from the others. */
static void
require_dialects_kept(const CatalogDraft *draft, CatalogDoc *current)
{
	char *allowed = catalog_draft_property(draft, DROP_DIALECT_PROPERTY);
	List *before = dialects_of(draft->base_version);
	List *after = dialects_of(current);
	ListCell *cell;

	if (allowed != NULL && catalog_same_name(allowed, "true"))
		return;
	foreach(cell, before)
	{
		if (catalog_find_name(after, lfirst(cell)) == NULL)
			catalog_draft_refuse(
				"Cannot replace view due to loss of view dialects "
				"(%s=false):\nPrevious dialects: [%s]\nNew dialects: [%s]",
				DROP_DIALECT_PROPERTY, show_dialects(before), show_dialects(after));
	}
}

static int
compare_versions(const ListCell *a, const ListCell *b)
{
	int64 x = id_of(lfirst(a));
	int64 y = id_of(lfirst(b));

	return (x > y) - (x < y);
}

/* Keeps the current version and the newest others, and the log back to a gap. */
static void
expire_versions(CatalogDraft *draft, CatalogDoc *current, int64 keep)
{
	List *versions = list_copy(catalog_doc_objects(draft->root, "versions"));
	int64 excess = list_length(versions) - keep;
	List *log = NIL;
	ListCell *cell;

	if (excess <= 0)
		return;
	list_sort(versions, compare_versions);
	foreach(cell, versions)
	{
		if (lfirst(cell) != current && excess-- > 0)
			versions = foreach_delete_current(versions, cell);
	}
	foreach(cell, catalog_doc_objects(draft->root, "version-log"))
		log = catalog_draft_find(versions, "version-id", id_of(lfirst(cell)))
				  ? lappend(log, lfirst(cell))
				  : NIL;
	(void) catalog_doc_set(draft->root, "versions", catalog_doc_array(versions));
	(void) catalog_doc_set(draft->root, "version-log", catalog_doc_array(log));
}

void
catalog_draft_finish_view(CatalogDraft *draft)
{
	CatalogDoc *current = catalog_draft_current(draft, CATALOG_VIEW_VERSIONS);
	bool is_new = list_member_ptr(draft->added_versions, current);
	int64 keep = catalog_draft_int_property(draft, HISTORY_PROPERTY, DEFAULT_HISTORY);

	if (keep <= 0)
		catalog_draft_refuse("%s must be positive but was %d", HISTORY_PROPERTY,
							 (int) keep);
	if (current != draft->base_version)
	{
		CatalogDoc *entry = catalog_doc_object();

		require_dialects_kept(draft, current);
		catalog_doc_set_long(entry, "timestamp-ms",
							 is_new ? catalog_doc_long(current, "timestamp-ms")
									: draft->now_ms);
		catalog_doc_set_long(entry, "version-id", id_of(current));
		catalog_doc_add(catalog_draft_array(draft, "version-log"), entry);
	}
	expire_versions(draft, current,
					Max(keep, list_length(draft->added_versions) + !is_new));
}
