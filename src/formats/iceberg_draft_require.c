/*
 * iceberg_draft_require.c
 *		What a client requires of the metadata before its updates may apply.
 */
#include "postgres.h"

#include "base/text.h"
#include "formats/iceberg_draft_parts.h"

typedef struct Requirement
{
	const char *type;
	void (*check)(const struct Requirement *kind, CatalogDraft *draft,
				  CatalogDoc *given);
	bool of_view;
	const char *key;	/* in the requirement */
	const char *member; /* in the metadata */
	const char *noun;
} Requirement;

static void
check_absent(const Requirement *kind, CatalogDraft *draft, CatalogDoc *given)
{
	catalog_draft_conflict("Requirement failed: table already exists");
}

static void
check_uuid(const Requirement *kind, CatalogDraft *draft, CatalogDoc *given)
{
	char *required = catalog_doc_text(given, kind->key, true);
	char *actual = catalog_doc_text(draft->root, kind->member, false);

	if (actual == NULL || !catalog_same_name(required, actual))
		catalog_draft_conflict(
			"Requirement failed: %s does not match: expected %s != %s", kind->noun,
			actual ? actual : "null", catalog_excerpt(required));
}

static void
check_number(const Requirement *kind, CatalogDraft *draft, CatalogDoc *given)
{
	int64 required = catalog_doc_long(given, kind->key);
	int64 actual = catalog_doc_long(draft->root, kind->member);

	if (required != actual)
		catalog_draft_conflict(
			"Requirement failed: %s changed: expected id %lld != %lld", kind->noun,
			(long long) required, (long long) actual);
}

/* With no snapshot id, the branch or tag must not exist. */
static void
check_ref(const Requirement *kind, CatalogDraft *draft, CatalogDoc *given)
{
	char *name = catalog_doc_text(given, "ref", true);
	CatalogDraftEntry *entry =
		catalog_draft_look_up(draft, CATALOG_REFS, catalog_string_bytes(name));
	CatalogDoc *ref = entry ? entry->item : NULL;
	long long required = catalog_doc_long_or(given, "snapshot-id", CATALOG_NO_ID);
	long long actual = catalog_doc_long_or(ref, "snapshot-id", CATALOG_NO_ID);

	if (required == actual)
		return;
	if (ref == NULL)
		catalog_draft_conflict(
			"Requirement failed: branch or tag %s is missing, expected %lld", name,
			required);
	if (required == CATALOG_NO_ID)
		catalog_draft_conflict("Requirement failed: %s %s was created concurrently",
							   catalog_doc_text(ref, "type", true), name);
	catalog_draft_conflict(
		"Requirement failed: %s %s has changed: expected id %lld != %lld",
		catalog_doc_text(ref, "type", true), name, required, actual);
}

/* clang-format off */
static const Requirement kinds[] = {
	{"assert-create", check_absent},
	{"assert-table-uuid", check_uuid, false, "uuid", "table-uuid", "UUID"},
	{"assert-view-uuid", check_uuid, true, "uuid", "view-uuid", "view UUID"},
	{"assert-ref-snapshot-id", check_ref},
	{"assert-last-assigned-field-id", check_number, false,
	 "last-assigned-field-id", "last-column-id", "last assigned field id"},
	{"assert-current-schema-id", check_number, false,
	 "current-schema-id", "current-schema-id", "current schema"},
	{"assert-last-assigned-partition-id", check_number, false,
	 "last-assigned-partition-id", "last-partition-id", "last assigned partition id"},
	{"assert-default-spec-id", check_number, false,
	 "default-spec-id", "default-spec-id", "default partition spec"},
	{"assert-default-sort-order-id", check_number, false,
	 "default-sort-order-id", "default-sort-order-id", "default sort order"},
};
/* clang-format on */

static const Requirement *
kind_of(CatalogDoc *requirement)
{
	char *type = catalog_doc_text(requirement, "type", true);

	for (size_t i = 0; i < lengthof(kinds); i++)
	{
		if (strcmp(kinds[i].type, type) == 0)
			return &kinds[i];
	}
	catalog_draft_refuse("Unrecognized update requirement: %s", catalog_excerpt(type));
}

/* Does the commit ask for a table that is not there yet? */
bool
catalog_draft_is_creation(List *requirements)
{
	int creations = 0;
	ListCell *cell;

	foreach(cell, requirements)
		creations += kind_of(lfirst(cell))->check == check_absent;
	if (creations > 0 && creations < list_length(requirements))
		catalog_draft_refuse(
			"Invalid create requirements: a new table can meet no other");
	return creations > 0;
}

/* For a draft of what exists, to which no update has been applied. */
void
catalog_draft_require(CatalogDraft *draft, List *requirements)
{
	ListCell *cell;

	foreach(cell, requirements)
	{
		const Requirement *kind = kind_of(lfirst(cell));

		if (kind->of_view != draft->is_view)
			catalog_draft_refuse("Cannot validate %s against a %s", kind->type,
								 draft->is_view ? "view" : "table");
		kind->check(kind, draft, lfirst(cell));
	}
}
