/*
 * iceberg_read.h
 *		Reading an Iceberg table's metadata, manifest lists and manifests.
 */
#ifndef CATALOG_ICEBERG_READ_H
#define CATALOG_ICEBERG_READ_H

#include "formats/iceberg_manifest.h"
#include "model/table.h"

/* Each file is read as the role, which needs "select" on a storage root above it. */
extern CatalogIcebergMetadata *catalog_iceberg_read_metadata(const char *location,
															 Oid role);
extern CatalogIcebergMetadata *catalog_iceberg_read_table(const CatalogTable *table,
														  Oid role);
extern CatalogManifest *catalog_iceberg_read_unlisted(char *location, int64 snapshot_id,
													  Oid role);
extern List *catalog_iceberg_read_manifests(const CatalogIcebergSnapshot *snapshot,
											Oid role);
extern void catalog_iceberg_read_entries(const CatalogManifest *manifest, Oid role,
										 CatalogEntryVisitor visit, void *arg);

#endif /* CATALOG_ICEBERG_READ_H */
