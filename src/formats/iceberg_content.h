/*
 * iceberg_content.h
 *		A data or delete file, in the JSON of Iceberg's REST protocol.
 */
#ifndef CATALOG_ICEBERG_CONTENT_H
#define CATALOG_ICEBERG_CONTENT_H

#include "base/document.h"
#include "formats/iceberg_manifest.h"

/* With the metrics of the columns whose ids are listed. */
extern CatalogDoc *catalog_entry_describe(const CatalogManifestEntry *entry,
										  const CatalogIcebergSpec *spec,
										  List *field_ids);

#endif /* CATALOG_ICEBERG_CONTENT_H */
