/*
 * iceberg_draft_snapshots.c
 *		A draft's snapshots, their statistics, its branches and tags, and its log.
 */
#include "postgres.h"

#include "common/int.h"
#include "miscadmin.h"
#include "utils/hsearch.h"

#include "base/text.h"
#include "formats/iceberg_draft_parts.h"

/* How far readers let the times in a log run backwards. */
#define CLOCK_SKEW_MS 60000

static const CatalogDocShape snapshot_shape[] = {
	{"snapshot-id", CATALOG_A_LONG, true},
	{"parent-snapshot-id", CATALOG_A_LONG},
	{"sequence-number", CATALOG_A_LONG},
	{"timestamp-ms", CATALOG_A_LONG, true},
	{"manifest-list", CATALOG_A_TEXT, true},
	{"manifests", CATALOG_TEXTS},
	{"summary", CATALOG_A_TEXT_MAP},
	{"schema-id", CATALOG_AN_INT},
	{"first-row-id", CATALOG_A_LONG},
	{"added-rows", CATALOG_A_LONG},
	{"key-id", CATALOG_A_TEXT},
	{0}};

static const CatalogDocShape ref_shape[] = {
	{"snapshot-id", CATALOG_A_LONG, true},	   {"type", CATALOG_A_TEXT, true},
	{"max-ref-age-ms", CATALOG_A_LONG},		   {"max-snapshot-age-ms", CATALOG_A_LONG},
	{"min-snapshots-to-keep", CATALOG_AN_INT}, {0}};

static const CatalogDocShape blob_shape[] = {{"type", CATALOG_A_TEXT, true},
											 {"snapshot-id", CATALOG_A_LONG, true},
											 {"sequence-number", CATALOG_A_LONG, true},
											 {"fields", CATALOG_INTS, true},
											 {"properties", CATALOG_A_TEXT_MAP},
											 {0}};

static const CatalogDocShape statistics_shape[] = {
	{"snapshot-id", CATALOG_A_LONG, true},
	{"statistics-path", CATALOG_A_TEXT, true},
	{"file-size-in-bytes", CATALOG_A_LONG, true},
	{"file-footer-size-in-bytes", CATALOG_A_LONG, true},
	{"blob-metadata", CATALOG_OBJECTS, true, blob_shape},
	{0}};

static const CatalogDocShape partition_statistics_shape[] = {
	{"snapshot-id", CATALOG_A_LONG, true},
	{"statistics-path", CATALOG_A_TEXT, true},
	{"file-size-in-bytes", CATALOG_A_LONG, true},
	{0}};

static const char *const operations[] = {"append", "replace", "overwrite", "delete"};

static int64
id_of(CatalogDoc *holder)
{
	return catalog_doc_long(holder, "snapshot-id");
}

static CatalogDraftEntry *
find_snapshot(CatalogDraft *draft, int64 id)
{
	return catalog_draft_look_up(draft, CATALOG_SNAPSHOTS, catalog_draft_id_key(&id));
}

/* The snapshot ids of these objects, for has_id(). */
static HTAB *
collect_ids(List *holders)
{
	HASHCTL control = {.keysize = sizeof(int64),
					   .entrysize = sizeof(int64),
					   .hcxt = CurrentMemoryContext};
	HTAB *ids = hash_create("Iceberg snapshots", list_length(holders) + 1, &control,
							HASH_ELEM | HASH_BLOBS | HASH_CONTEXT);
	ListCell *cell;

	foreach(cell, holders)
		(void) hash_search(ids, &(int64){id_of(lfirst(cell))}, HASH_ENTER, NULL);
	return ids;
}

static bool
has_id(HTAB *ids, CatalogDoc *holder)
{
	return hash_search(ids, &(int64){id_of(holder)}, HASH_FIND, NULL) != NULL;
}

static void
check_snapshot(CatalogDoc *snapshot)
{
	static const char *const counts[] = {"sequence-number", "first-row-id",
										 "added-rows"};
	char *operation;
	size_t known = 0;

	catalog_doc_check(snapshot, snapshot_shape);
	for (size_t i = 0; i < lengthof(counts); i++)
	{
		if (catalog_doc_long_or(snapshot, counts[i], 0) < 0)
			catalog_draft_refuse("Invalid %s: it cannot be negative", counts[i]);
	}
	if (catalog_doc_get(snapshot, "first-row-id") != NULL)
		(void) catalog_doc_long(snapshot, "added-rows");
	if (id_of(snapshot) == CATALOG_NO_ID)
		catalog_draft_refuse("Cannot add a snapshot with id -1");

	operation =
		catalog_doc_text(catalog_doc_get(snapshot, "summary"), "operation", false);
	while (operation && known < lengthof(operations) &&
		   strcmp(operation, operations[known]) != 0)
		known++;
	if (known == lengthof(operations))
		catalog_draft_refuse("Unknown snapshot operation: %s",
							 catalog_excerpt(operation));
}

/* A client that lost a race learns of it here, if no requirement told it. */
static void
advance_sequence(CatalogDraft *draft, CatalogDoc *snapshot)
{
	long long number = catalog_doc_long_or(snapshot, "sequence-number", 0);
	long long last = catalog_doc_long_or(draft->root, "last-sequence-number", 0);

	if (draft->format_version == 1)
	{
		if (number != 0)
			catalog_draft_refuse("Sequence number must be 0 in v1: %lld", number);
		return;
	}
	if (number <= last && catalog_doc_get(snapshot, "parent-snapshot-id") != NULL)
		catalog_draft_conflict(
			"Validation failed, please retry: Cannot add snapshot with "
			"sequence number %lld older than last sequence number %lld",
			number, last);
	catalog_doc_set_long(draft->root, "last-sequence-number", Max(number, last));
}

/* Row lineage: no two snapshots may give out the same row id. */
static void
advance_row_id(CatalogDraft *draft, CatalogDoc *snapshot)
{
	int64 next = catalog_doc_long_or(draft->root, "next-row-id", 0);
	int64 first;
	int64 added;

	if (catalog_doc_get(snapshot, "first-row-id") == NULL)
		catalog_draft_refuse("Cannot add a snapshot: first-row-id is null");
	first = catalog_doc_long(snapshot, "first-row-id");
	added = catalog_doc_long(snapshot, "added-rows");
	if (first < next)
		catalog_draft_conflict(
			"Validation failed, please retry: Cannot add a snapshot, "
			"first-row-id is behind table next-row-id: %lld < %lld",
			(long long) first, (long long) next);
	if (pg_add_s64_overflow(first, added, &next))
		catalog_draft_refuse("Invalid added-rows: %lld", (long long) added);
	catalog_doc_set_long(draft->root, "next-row-id", next);
}

void
catalog_draft_add_snapshot(CatalogDraft *draft, CatalogDoc *update)
{
	CatalogDoc *snapshot =
		catalog_doc_typed(update, "snapshot", CATALOG_AN_OBJECT, true);

	check_snapshot(snapshot);
	if (find_snapshot(draft, id_of(snapshot)) != NULL)
		catalog_draft_refuse("Snapshot already exists for id: %lld",
							 (long long) id_of(snapshot));
	advance_sequence(draft, snapshot);
	if (draft->format_version >= 3)
		advance_row_id(draft, snapshot);

	(void) catalog_draft_put(draft, CATALOG_SNAPSHOTS, snapshot);
}

static CatalogDoc *
read_ref(CatalogDoc *update, const char *name)
{
	CatalogDoc *ref = catalog_doc_object();
	char *type;

	catalog_doc_check(update, ref_shape);
	type = catalog_fold(catalog_doc_text(update, "type", true));
	if (strcmp(type, "branch") != 0 && strcmp(type, "tag") != 0)
		catalog_draft_refuse("Invalid snapshot ref type: %s", catalog_excerpt(type));
	if (strcmp(type, "tag") == 0 && strcmp(name, "main") == 0)
		catalog_draft_refuse("Cannot set main to a tag, it must be a branch");

	catalog_doc_set_long(ref, "snapshot-id", id_of(update));
	catalog_doc_set_text(ref, "type", type);
	for (const CatalogDocShape *limit = ref_shape; limit->key != NULL; limit++)
	{
		if (limit->required || catalog_doc_get(update, limit->key) == NULL)
			continue;
		if (catalog_doc_long(update, limit->key) <= 0)
			catalog_draft_refuse("%s must be greater than 0", limit->key);
		if (strcmp(type, "tag") == 0 && strcmp(limit->key, "max-ref-age-ms") != 0)
			catalog_draft_refuse("Tags do not support setting %s", limit->key);
		(void) catalog_doc_set(ref, limit->key, catalog_doc_get(update, limit->key));
	}
	return ref;
}

/* Of an entry that is to follow these in the log. */
static void
check_time(const CatalogDraft *draft, List *entries, int64 time)
{
	if (time < 0 || time > draft->now_ms + CLOCK_SKEW_MS ||
		(entries != NIL &&
		 time + CLOCK_SKEW_MS < catalog_doc_long(llast(entries), "timestamp-ms")))
		catalog_draft_refuse(
			"Invalid snapshot timestamp %lld: more than a minute after "
			"the server's clock, or before the last snapshot log entry",
			(long long) time);
}

/* A rollback is logged at the time of the rollback, a new snapshot at its own. */
static void
move_main(CatalogDraft *draft, CatalogDoc *snapshot, bool is_new)
{
	CatalogDoc *entry = catalog_doc_object();
	int64 time = draft->now_ms;

	if (draft->snapshot_log == NULL)
		draft->snapshot_log = catalog_draft_array(draft, "snapshot-log");
	if (is_new)
	{
		time = catalog_doc_long(snapshot, "timestamp-ms");
		draft->led = lappend(draft->led, snapshot);
	}
	check_time(draft, catalog_doc_parts(draft->snapshot_log), time);

	catalog_doc_set_long(entry, "timestamp-ms", time);
	catalog_doc_set_long(entry, "snapshot-id", id_of(snapshot));
	catalog_doc_add(draft->snapshot_log, entry);
	catalog_doc_set_long(draft->root, "current-snapshot-id", id_of(snapshot));
}

void
catalog_draft_set_ref(CatalogDraft *draft, CatalogDoc *update)
{
	char *name = catalog_doc_text(update, "ref-name", true);
	Bytes key = catalog_string_bytes(name);
	CatalogDoc *ref = catalog_doc_member(name, read_ref(update, name));
	CatalogDraftEntry *old = catalog_draft_look_up(draft, CATALOG_REFS, key);
	CatalogDraftEntry *snapshot;

	if (old != NULL && catalog_doc_equal(ref, old->item))
		return;
	if ((snapshot = find_snapshot(draft, id_of(ref))) == NULL)
		catalog_draft_refuse("Cannot set %s to unknown snapshot: %lld", name,
							 (long long) id_of(ref));
	if (strcmp(name, "main") == 0)
		move_main(draft, snapshot->item, snapshot->is_new);
	catalog_draft_take_out(draft, CATALOG_REFS, key);
	snapshot->refs =
		lappend(snapshot->refs, catalog_draft_put(draft, CATALOG_REFS, ref));
}

static void
remove_ref(CatalogDraft *draft, const char *name)
{
	if (strcmp(name, "main") == 0)
		catalog_doc_set_long(draft->root, "current-snapshot-id", CATALOG_NO_ID);
	catalog_draft_take_out(draft, CATALOG_REFS, catalog_string_bytes(name));
}

void
catalog_draft_remove_ref(CatalogDraft *draft, CatalogDoc *update)
{
	remove_ref(draft, catalog_doc_text(update, "ref-name", true));
}

/* Tells the snapshots of the branches and tags that were there before this commit. */
static void
link_old_refs(CatalogDraft *draft)
{
	ListCell *cell;

	foreach(cell, catalog_draft_entries(draft, CATALOG_REFS))
	{
		CatalogDraftEntry *ref = lfirst(cell);
		CatalogDraftEntry *snapshot;

		if (ref->item != NULL && !ref->is_new &&
			(snapshot = find_snapshot(draft, id_of(ref->item))) != NULL)
			snapshot->refs = lappend(snapshot->refs, ref);
	}
}

/* Its statistics go with it, and so do the branches and tags on it. */
static void
remove_snapshot(CatalogDraft *draft, int64 id)
{
	CatalogDraftEntry *snapshot = find_snapshot(draft, id);
	Bytes key = catalog_draft_id_key(&id);
	ListCell *cell;

	if (snapshot == NULL)
		return;
	if (!draft->removed_snapshots)
		link_old_refs(draft);
	draft->removed_snapshots = true;

	catalog_draft_take_out(draft, CATALOG_SNAPSHOTS, key);
	catalog_draft_take_out(draft, CATALOG_STATISTICS_FILES, key);
	catalog_draft_take_out(draft, CATALOG_PARTITION_STATISTICS_FILES, key);
	foreach(cell, snapshot->refs)
	{
		CatalogDraftEntry *ref = lfirst(cell);

		if (ref->item != NULL)
			remove_ref(draft, ref->item->key);
	}
}

void
catalog_draft_remove_snapshots(CatalogDraft *draft, CatalogDoc *update)
{
	ListCell *cell;

	foreach(cell, catalog_doc_parts(
					  catalog_doc_typed(update, "snapshot-ids", CATALOG_LONGS, true)))
	{
		int64 id = 0;

		CHECK_FOR_INTERRUPTS();
		(void) catalog_doc_integer(lfirst(cell), &id);
		remove_snapshot(draft, id);
	}
}

static void
remove_file(CatalogDraft *draft, CatalogCollection files, CatalogDoc *holder)
{
	int64 id = id_of(holder);

	catalog_draft_take_out(draft, files, catalog_draft_id_key(&id));
}

/* A snapshot has at most one file of each kind. */
static void
set_file(CatalogDraft *draft, CatalogCollection files, CatalogDoc *file,
		 const CatalogDocShape *shape)
{
	catalog_doc_check(file, shape);
	remove_file(draft, files, file);
	(void) catalog_draft_put(draft, files, file);
}

void
catalog_draft_set_statistics(CatalogDraft *draft, CatalogDoc *update)
{
	set_file(draft, CATALOG_STATISTICS_FILES,
			 catalog_doc_typed(update, "statistics", CATALOG_AN_OBJECT, true),
			 statistics_shape);
}

void
catalog_draft_remove_statistics(CatalogDraft *draft, CatalogDoc *update)
{
	remove_file(draft, CATALOG_STATISTICS_FILES, update);
}

void
catalog_draft_set_partition_statistics(CatalogDraft *draft, CatalogDoc *update)
{
	set_file(draft, CATALOG_PARTITION_STATISTICS_FILES,
			 catalog_doc_typed(update, "partition-statistics", CATALOG_AN_OBJECT, true),
			 partition_statistics_shape);
}

void
catalog_draft_remove_partition_statistics(CatalogDraft *draft, CatalogDoc *update)
{
	remove_file(draft, CATALOG_PARTITION_STATISTICS_FILES, update);
}

/*
 * The log must tell what a reader would have seen at any time.  So it loses the
 * snapshots that led only within this commit, and all that precedes one that is
 * gone: across the gap, an older one would seem to have lasted longer.
 */
void
catalog_draft_finish_snapshot_log(CatalogDraft *draft)
{
	int64 current =
		catalog_doc_long_or(draft->root, "current-snapshot-id", CATALOG_NO_ID);
	List *passing = NIL;
	List *kept = NIL;
	HTAB *existing;
	HTAB *passed;
	ListCell *cell;

	foreach(cell, draft->led)
	{
		if (id_of(lfirst(cell)) != current)
			passing = lappend(passing, lfirst(cell));
	}
	if (passing == NIL && !draft->removed_snapshots)
		return;

	existing = collect_ids(catalog_doc_objects(draft->root, "snapshots"));
	passed = collect_ids(passing);
	foreach(cell, catalog_doc_objects(draft->root, "snapshot-log"))
	{
		if (has_id(passed, lfirst(cell)))
			continue;
		if (passing != NIL)
			check_time(draft, kept, catalog_doc_long(lfirst(cell), "timestamp-ms"));
		kept = has_id(existing, lfirst(cell)) ? lappend(kept, lfirst(cell)) : NIL;
	}
	(void) catalog_doc_set(draft->root, "snapshot-log", catalog_doc_array(kept));
}

/* For a client that loads only what the branches and tags point to. */
void
catalog_draft_keep_referenced_snapshots(CatalogDoc *metadata)
{
	CatalogDoc *refs = catalog_doc_typed(metadata, "refs", CATALOG_AN_OBJECT, false);
	HTAB *referenced = collect_ids(catalog_doc_parts(refs));
	int64 current = catalog_doc_long_or(metadata, "current-snapshot-id", CATALOG_NO_ID);
	List *kept = NIL;
	ListCell *cell;

	foreach(cell, catalog_doc_objects(metadata, "snapshots"))
	{
		if (id_of(lfirst(cell)) == current || has_id(referenced, lfirst(cell)))
			kept = lappend(kept, lfirst(cell));
	}
	(void) catalog_doc_set(metadata, "snapshots", catalog_doc_array(kept));
}
