/*
 * iceberg_scan.c
 *		Scan planning: the data files that a filter may need, with their deletes.
 *
 * Delete files are gathered first.  Data files then stream past, so memory grows
 * with the largest manifest, and not with the table.
 */
#include "postgres.h"

#include "base/progress.h"
#include "base/text.h"
#include "lake/iceberg_filter.h"
#include "lake/iceberg_read.h"
#include "lake/iceberg_scan.h"

typedef struct Planner
{
	const CatalogIcebergScan *scan;
	const CatalogIcebergSchema *schema;
	const CatalogCondition *condition;
	CatalogDeleteIndex *deletes;
	List *specs;					/* those parsed so far */
	const CatalogIcebergSpec *spec; /* of the manifest that is being read */
	CatalogProgress progress;
	CatalogScanCursor *cursor;
	int64 manifest; /* the position of the entry that is being read */
	int64 entry;
} Planner;

static const CatalogIcebergSpec *
find_spec(Planner *planner, int32 id)
{
	ListCell *cell;

	foreach(cell, planner->specs)
	{
		if (((CatalogIcebergSpec *) lfirst(cell))->id == id)
			return lfirst(cell);
	}
	planner->specs =
		lappend(planner->specs,
				catalog_iceberg_spec(planner->scan->metadata, planner->schema, id));
	return llast(planner->specs);
}

static void
plan_delete_file(const CatalogManifestEntry *entry, void *arg)
{
	Planner *planner = arg;
	CatalogScanTask task = {planner->schema, planner->spec, entry, NIL};
	CatalogDeleteFile *file;

	catalog_progress_advance(&planner->progress, 1);
	if (!catalog_entry_may_match(planner->condition, planner->spec, entry))
		return;
	file = catalog_delete_index_add(planner->deletes, planner->spec, entry);
	if (planner->scan->note_delete != NULL)
		file->note = planner->scan->note_delete(&task, planner->scan->arg);
}

static void
plan_data_file(const CatalogManifestEntry *entry, void *arg)
{
	Planner *planner = arg;
	CatalogScanCursor *cursor = planner->cursor;
	CatalogScanTask task = {planner->schema, planner->spec, entry, NIL};
	int64 position = planner->entry++;

	catalog_progress_advance(&planner->progress, 1);
	if (cursor->has_more ||
		(planner->manifest == cursor->manifest && position < cursor->entry))
		return;

	/* An append that merges manifests carries older files along. */
	if (planner->scan->appended_after != NULL && entry->status != CATALOG_ENTRY_ADDED)
		return;
	if (!catalog_entry_may_match(planner->condition, planner->spec, entry))
		return;

	if (cursor->is_full)
	{
		*cursor = (CatalogScanCursor){planner->manifest, position, true, true};
		return;
	}
	task.deletes = catalog_delete_index_find(planner->deletes, planner->spec, entry);
	planner->scan->visit(&task, planner->scan->arg);
}

static void
plan_manifests(Planner *planner, List *manifests, bool of_deletes)
{
	ListCell *cell;

	foreach(cell, manifests)
	{
		const CatalogManifest *manifest = lfirst(cell);

		planner->manifest = foreach_current_index(cell);
		planner->entry = 0;
		if (manifest->holds_deletes != of_deletes || planner->cursor->has_more ||
			(!of_deletes && planner->manifest < planner->cursor->manifest))
			continue;
		planner->spec = find_spec(planner, manifest->spec_id);
		if (catalog_manifest_may_match(planner->condition, planner->spec, manifest))
			catalog_iceberg_read_entries(manifest, planner->scan->role,
										 of_deletes ? plan_delete_file : plan_data_file,
										 planner);
	}
}

/* Takes it out of the list, so that a loop among parents must end.  May give NULL. */
static CatalogIcebergSnapshot *
take_snapshot(List **snapshots, int64 id)
{
	for (int i = list_length(*snapshots) - 1; i >= 0; i--)
	{
		CatalogIcebergSnapshot *snapshot = list_nth(*snapshots, i);

		if (snapshot->id == id)
		{
			*snapshots = list_delete_nth_cell(*snapshots, i);
			return snapshot;
		}
	}
	return NULL;
}

/* The manifests of data that appends wrote, from after one snapshot up to another. */
static List *
appended_manifests(const CatalogIcebergScan *scan, int64 last)
{
	List *snapshots = catalog_iceberg_snapshots(scan->metadata);
	List *manifests = NIL;
	ListCell *cell;

	for (int64 id = last; id != *scan->appended_after;)
	{
		CatalogIcebergSnapshot *snapshot = take_snapshot(&snapshots, id);

		if (snapshot == NULL)
			ereport(ERROR,
					(errcode(ERRCODE_INVALID_PARAMETER_VALUE),
					 errmsg("snapshot %lld is not an ancestor of snapshot %lld",
							(long long) *scan->appended_after, (long long) last)));
		id = snapshot->parent_id;
		if (!catalog_same_text(catalog_json_get_text(snapshot->summary, "operation"),
							   "append"))
			continue;
		foreach(cell, catalog_iceberg_read_manifests(snapshot, scan->role))
		{
			CatalogManifest *manifest = lfirst(cell);

			if (!manifest->holds_deletes && manifest->added_snapshot_id == snapshot->id)
				manifests = lappend(manifests, manifest);
		}
	}
	return manifests;
}

void
catalog_iceberg_plan(const CatalogIcebergScan *scan)
{
	CatalogIcebergSnapshot *snapshot =
		catalog_iceberg_snapshot(scan->metadata, scan->snapshot_id);
	CatalogScanCursor whole = {0};
	Planner planner = {
		.scan = scan,
		.schema = scan->schema
					  ? scan->schema
					  : catalog_iceberg_schema(
							scan->metadata, scan->snapshot_id ? snapshot->schema_id
															  : CATALOG_ICEBERG_ABSENT),
		.cursor = scan->cursor ? scan->cursor : &whole,
		.deletes = catalog_delete_index(),
		.progress =
			catalog_progress_start("planning", scan->metadata->location, "files"),
	};
	List *manifests;

	planner.condition = catalog_iceberg_bind(scan->filter, planner.schema);
	manifests = scan->appended_after && snapshot
					? appended_manifests(scan, snapshot->id)
					: catalog_iceberg_read_manifests(snapshot, scan->role);
	plan_manifests(&planner, manifests, true);
	plan_manifests(&planner, manifests, false);
}
