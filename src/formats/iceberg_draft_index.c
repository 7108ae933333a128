/*
 * iceberg_draft_index.c
 *		The collections of a draft that updates address by key.
 *
 * A commit can have any number of updates, so none may search or copy one of these.
 * Each is indexed when it is first needed, and from then on the document's own copy
 * is out of date, until catalog_draft_store_indexes().
 */
#include "postgres.h"

#include "base/list_map.h"
#include "formats/iceberg_draft_parts.h"

struct CatalogDraftIndex
{
	List *entries; /* in the document's order, with those that have been taken out */
	CatalogListMap by_key; /* under each key, those taken out come first */
	bool changed;
};

static const char *const member_names[] = {
	[CATALOG_SNAPSHOTS] = "snapshots",
	[CATALOG_REFS] = "refs",
	[CATALOG_STATISTICS_FILES] = "statistics",
	[CATALOG_PARTITION_STATISTICS_FILES] = "partition-statistics",
	[CATALOG_ENCRYPTION_KEYS] = "encryption-keys"};

static CatalogDraftEntry *
append(CatalogDraftIndex *index, CatalogCollection collection, CatalogDoc *item)
{
	CatalogDraftEntry *entry = palloc0(sizeof(CatalogDraftEntry));
	int64 id;
	Bytes key = catalog_draft_id_key(&id);

	if (collection == CATALOG_REFS)
		key = catalog_string_bytes(item->key);
	else if (collection == CATALOG_ENCRYPTION_KEYS)
		key = catalog_string_bytes(catalog_doc_text(item, "key-id", true));
	else
		id = catalog_doc_long_or(item, "snapshot-id", 0);

	entry->item = item;
	index->entries = lappend(index->entries, entry);
	catalog_list_map_append(index->by_key, key, entry);
	return entry;
}

static CatalogDraftIndex *
index_of(CatalogDraft *draft, CatalogCollection collection)
{
	CatalogDraftIndex *index = draft->indexes[collection];
	CatalogDoc *stored;
	ListCell *cell;

	if (index != NULL)
		return index;
	index = draft->indexes[collection] = palloc0(sizeof(CatalogDraftIndex));
	index->by_key = catalog_list_map("Iceberg draft");
	stored = catalog_doc_typed(
		draft->root, member_names[collection],
		collection == CATALOG_REFS ? CATALOG_AN_OBJECT : CATALOG_OBJECTS, false);
	foreach(cell, catalog_doc_parts(stored))
	{
		if (((CatalogDoc *) lfirst(cell))->kind != CATALOG_DOC_NULL)
			(void) append(index, collection, lfirst(cell));
	}
	return index;
}

/* Every CatalogDraftEntry, even those that have been taken out. */
List *
catalog_draft_entries(CatalogDraft *draft, CatalogCollection collection)
{
	return index_of(draft, collection)->entries;
}

/* NULL if there is none.  If another writer has used a key twice, the last counts. */
CatalogDraftEntry *
catalog_draft_look_up(CatalogDraft *draft, CatalogCollection collection, Bytes key)
{
	List *entries = catalog_list_map_get(index_of(draft, collection)->by_key, key);
	CatalogDraftEntry *last = entries != NIL ? llast(entries) : NULL;

	return last != NULL && last->item != NULL ? last : NULL;
}

/* For an item whose key is free. */
CatalogDraftEntry *
catalog_draft_put(CatalogDraft *draft, CatalogCollection collection, CatalogDoc *item)
{
	CatalogDraftIndex *index = index_of(draft, collection);
	CatalogDraftEntry *entry = append(index, collection, item);

	entry->is_new = index->changed = draft->changed = true;
	return entry;
}

/* Frees a key, if it is in use. */
void
catalog_draft_take_out(CatalogDraft *draft, CatalogCollection collection, Bytes key)
{
	CatalogDraftIndex *index = index_of(draft, collection);
	List *entries = catalog_list_map_get(index->by_key, key);

	for (int i = list_length(entries) - 1; i >= 0; i--)
	{
		CatalogDraftEntry *entry = list_nth(entries, i);

		if (entry->item == NULL)
			break;
		entry->item = NULL;
		index->changed = draft->changed = true;
	}
}

void
catalog_draft_store_indexes(CatalogDraft *draft)
{
	for (int i = 0; i < CATALOG_COLLECTION_COUNT; i++)
	{
		CatalogDoc *stored;
		ListCell *cell;

		if (draft->indexes[i] == NULL || !draft->indexes[i]->changed)
			continue;
		stored = catalog_doc_set(draft->root, member_names[i],
								 i == CATALOG_REFS ? catalog_doc_object()
												   : catalog_doc_array(NIL));
		foreach(cell, draft->indexes[i]->entries)
		{
			CatalogDraftEntry *entry = lfirst(cell);

			if (entry->item != NULL)
				catalog_doc_add(stored, entry->item);
		}
	}
}
