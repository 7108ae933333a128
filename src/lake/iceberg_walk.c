/*
 * iceberg_walk.c
 *		Finding every file that belongs to an Iceberg table.
 */
#include "postgres.h"

#include "utils/memutils.h"

#include "base/list_map.h"
#include "base/progress.h"
#include "lake/iceberg_read.h"
#include "lake/iceberg_walk.h"
#include "lake/root.h"

typedef struct Walker
{
	const CatalogIcebergWalk *walk;
	CatalogListMap seen; /* manifests, which most snapshots share */
	CatalogProgress progress;
} Walker;

static bool
should_read(const CatalogIcebergWalk *walk, const char *location)
{
	CatalogFile file;

	return !walk->missing_ok ||
		   catalog_file_stat(catalog_path_open(location, walk->role, CATALOG_SELECT),
							 &file);
}

static void
visit_file(Walker *walker, const char *location)
{
	catalog_progress_advance(&walker->progress, 1);
	walker->walk->visit(location, walker->walk->arg);
}

/* The file of a deleted entry is still there until its snapshot expires. */
static void
visit_entry(const CatalogManifestEntry *entry, void *walker)
{
	visit_file(walker, entry->location);
}

static bool
should_read_manifest(Walker *walker, const char *location)
{
	Bytes key = catalog_string_bytes(location);

	if (catalog_list_map_get(walker->seen, key) != NIL)
		return false;
	catalog_list_map_append(walker->seen, key, NULL);
	return should_read(walker->walk, location);
}

static void
walk_manifest(Walker *walker, const CatalogManifest *manifest)
{
	catalog_iceberg_read_entries(manifest, walker->walk->role, visit_entry, walker);
	visit_file(walker, manifest->location);
}

static void
walk_snapshot(Walker *walker, const CatalogIcebergSnapshot *snapshot)
{
	Oid role = walker->walk->role;
	List *manifests;
	ListCell *cell;

	foreach(cell, snapshot->manifest_locations)
	{
		if (should_read_manifest(walker, lfirst(cell)))
			walk_manifest(walker, catalog_iceberg_read_unlisted(lfirst(cell),
																snapshot->id, role));
	}
	if (snapshot->manifest_list == NULL ||
		!should_read(walker->walk, snapshot->manifest_list))
		return;

	manifests = catalog_iceberg_read_manifests(snapshot, role);
	foreach(cell, manifests)
	{
		CatalogManifest *manifest = lfirst(cell);

		if (should_read_manifest(walker, manifest->location))
			walk_manifest(walker, manifest);
	}
	visit_file(walker, snapshot->manifest_list);
}

static void
walk_metadata(const CatalogIcebergWalk *walk, const CatalogIcebergMetadata *metadata)
{
	Walker walker = {walk, catalog_list_map("Iceberg manifests"),
					 catalog_progress_start("reading", metadata->file, "files")};
	List *snapshots = catalog_iceberg_snapshots(metadata);
	List *side_files = catalog_iceberg_side_files(metadata);
	MemoryContext scratch = AllocSetContextCreate(
		CurrentMemoryContext, "Iceberg snapshot", ALLOCSET_DEFAULT_SIZES);
	MemoryContext caller = MemoryContextSwitchTo(scratch);
	ListCell *cell;

	foreach(cell, snapshots)
	{
		walk_snapshot(&walker, lfirst(cell));
		MemoryContextReset(scratch);
	}
	foreach(cell, side_files)
		visit_file(&walker, lfirst(cell));
	visit_file(&walker, metadata->file);

	MemoryContextSwitchTo(caller);
	MemoryContextDelete(scratch);
}

bool
catalog_iceberg_walk(const char *metadata_location, CatalogIcebergWalk *walk)
{
	CatalogIcebergMetadata *metadata;

	if (!should_read(walk, metadata_location))
		return false;

	metadata = catalog_iceberg_read_metadata(metadata_location, walk->role);
	walk->uuid = metadata->uuid;
	walk->location = metadata->location;
	walk->properties = metadata->properties;
	if (walk->visit != NULL)
		walk_metadata(walk, metadata);
	return true;
}
