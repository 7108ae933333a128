/*
 * metadata_copy.h
 *		Copies of the metadata files to which tables point.
 */
#ifndef CATALOG_METADATA_COPY_H
#define CATALOG_METADATA_COPY_H

#include "model/table.h"

typedef struct CatalogMetadata
{
	char *location;
	char *document;	  /* JSON, whose syntax has been checked */
	bool is_outlined; /* the table's columns, queries and location were set from it */
} CatalogMetadata;

extern bool catalog_copy_read(const CatalogTable *table, CatalogMetadata *metadata);
extern void catalog_copy_write(const CatalogTable *table, CatalogMetadata metadata);
extern void catalog_copy_offer(const CatalogTable *table, CatalogMetadata metadata);

#endif /* CATALOG_METADATA_COPY_H */
