/*
 * iceberg_read.c
 *		Reading an Iceberg table's metadata, manifest lists and manifests.
 *
 * Whoever can commit to a table chooses the paths in its metadata, so they are
 * trusted no more than a path that the reader gave.
 */
#include "postgres.h"

#include "utils/memutils.h"

#include "lake/iceberg_read.h"
#include "lake/root.h"
#include "model/pointer.h"

static Bytes
read_file(const char *location, Oid role)
{
	StringInfo contents =
		catalog_file_read_all(catalog_path_open(location, role, CATALOG_SELECT),
							  CATALOG_ICEBERG_MAX_FILE_BYTES);

	return (Bytes){(const uint8 *) contents->data, contents->len};
}

CatalogIcebergMetadata *
catalog_iceberg_read_metadata(const char *location, Oid role)
{
	return catalog_iceberg_parse_metadata(location, read_file(location, role));
}

CatalogIcebergMetadata *
catalog_iceberg_read_table(const CatalogTable *table, Oid role)
{
	if (!catalog_is_iceberg(table, false))
		ereport(ERROR,
				(errcode(ERRCODE_WRONG_OBJECT_TYPE),
				 errmsg("\"%s\" is not an Iceberg table", table->object.full_name)));
	return catalog_iceberg_read_metadata(table->metadata_location, role);
}

/* A manifest that a snapshot names itself, instead of in a list. */
CatalogManifest *
catalog_iceberg_read_unlisted(char *location, int64 snapshot_id, Oid role)
{
	Bytes contents = read_file(location, role);
	CatalogManifest *manifest =
		catalog_iceberg_describe_manifest(location, contents, snapshot_id);

	pfree(unconstify(uint8 *, contents.data));
	return manifest;
}

/* A List of CatalogManifest.  With no snapshot there are none. */
List *
catalog_iceberg_read_manifests(const CatalogIcebergSnapshot *snapshot, Oid role)
{
	List *manifests = NIL;
	ListCell *cell;

	if (snapshot == NULL)
		return NIL;
	if (snapshot->manifest_list != NULL)
		return catalog_iceberg_parse_manifest_list(
			snapshot, read_file(snapshot->manifest_list, role));

	foreach(cell, snapshot->manifest_locations)
		manifests = lappend(
			manifests, catalog_iceberg_read_unlisted(lfirst(cell), snapshot->id, role));
	return manifests;
}

void
catalog_iceberg_read_entries(const CatalogManifest *manifest, Oid role,
							 CatalogEntryVisitor visit, void *arg)
{
	MemoryContext scratch = AllocSetContextCreate(
		CurrentMemoryContext, "Iceberg manifest", ALLOCSET_DEFAULT_SIZES);
	MemoryContext caller = MemoryContextSwitchTo(scratch);

	catalog_iceberg_parse_manifest(manifest, read_file(manifest->location, role), visit,
								   arg);
	MemoryContextSwitchTo(caller);
	MemoryContextDelete(scratch);
}
