/*
 * iceberg_document.h
 *		The metadata of an Iceberg table or view, as the text that clients are given.
 *
 * Files are reached as the acting role.  One that is missing raises 58P01.
 */
#ifndef CATALOG_ICEBERG_DOCUMENT_H
#define CATALOG_ICEBERG_DOCUMENT_H

#include "formats/iceberg_draft.h"
#include "model/metadata_copy.h"
#include "model/pointer.h"

extern CatalogTable *catalog_metadata_reach(CatalogTable *table);
extern CatalogMetadata catalog_metadata_of(const CatalogTable *table, bool keep_copy);
extern CatalogMetadata catalog_metadata_read(char *location);

/* "written" gathers the files that are to go if the transaction fails. */
extern CatalogMetadata catalog_metadata_write(const CatalogDraft *draft,
											  List **written);
extern void catalog_metadata_discard(List *written);

#endif /* CATALOG_ICEBERG_DOCUMENT_H */
