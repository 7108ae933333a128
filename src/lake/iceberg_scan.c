/*
 * iceberg_scan.c
 *		Scan planning: the data files that a filter may need, with their deletes.
 *
 * Delete files are gathered first.  Data files then stream past, so memory grows
 * with the largest manifest, and not with the table.
 */
#include "postgres.h"

#include "base/progress.h"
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
plan_entry(const CatalogManifestEntry *entry, void *arg)
{
	Planner *planner = arg;
	CatalogScanTask task = {planner->schema, planner->spec, entry, NIL};

	catalog_progress_advance(&planner->progress, 1);
	if (!catalog_entry_may_match(planner->condition, planner->spec, entry))
		return;

	if (entry->content != CATALOG_CONTENT_DATA)
		catalog_delete_index_add(planner->deletes, planner->spec, entry);
	else
	{
		task.deletes =
			catalog_delete_index_find(planner->deletes, planner->spec, entry);
		planner->scan->visit(&task, planner->scan->arg);
	}
}

static void
plan_manifests(Planner *planner, List *manifests, bool of_deletes)
{
	ListCell *cell;

	foreach(cell, manifests)
	{
		const CatalogManifest *manifest = lfirst(cell);

		if (manifest->holds_deletes != of_deletes)
			continue;
		planner->spec = find_spec(planner, manifest->spec_id);
		if (catalog_manifest_may_match(planner->condition, planner->spec, manifest))
			catalog_iceberg_read_entries(manifest, planner->scan->role, plan_entry,
										 planner);
	}
}

void
catalog_iceberg_plan(const CatalogIcebergScan *scan)
{
	CatalogIcebergSnapshot *snapshot =
		catalog_iceberg_snapshot(scan->metadata, scan->snapshot_id);
	Planner planner = {
		.scan = scan,
		.schema = catalog_iceberg_schema(scan->metadata, scan->snapshot_id
															 ? snapshot->schema_id
															 : CATALOG_ICEBERG_ABSENT),
		.deletes = catalog_delete_index(),
		.progress =
			catalog_progress_start("planning", scan->metadata->location, "files"),
	};
	List *manifests;

	planner.condition = catalog_iceberg_bind(scan->filter, planner.schema);
	manifests = catalog_iceberg_read_manifests(snapshot, scan->role);
	plan_manifests(&planner, manifests, true);
	plan_manifests(&planner, manifests, false);
}
