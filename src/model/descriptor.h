/*
 * descriptor.h
 *		Storage descriptors and the column lists that they share.
 */
#ifndef CATALOG_DESCRIPTOR_H
#define CATALOG_DESCRIPTOR_H

#include "base/query.h"
#include "types/data_type.h"

typedef struct CatalogDescriptor
{
	int64 id;
	int64 columns_id; /* 0 if the columns are unknown */
	char *location;
	Jsonb *storage;
} CatalogDescriptor;

/* A list of CatalogColumn as it is stored: four parallel arrays. */
typedef struct CatalogColumnArrays
{
	CatalogArg names;
	CatalogArg types;
	CatalogArg nullable;
	CatalogArg comments;
} CatalogColumnArrays;

extern CatalogColumnArrays catalog_column_arrays(List *columns);
extern List *catalog_next_columns(CatalogRow *row);
extern CatalogColumn *catalog_find_column(List *columns, const char *name);

extern List *catalog_column_list_read(int64 id, CatalogSight sight);
extern int64 catalog_column_list_insert(int64 table_id, List *columns);
extern int64 catalog_column_list_replace(int64 table_id, int64 old_id, List *columns);

extern CatalogDescriptor *catalog_descriptor_read(int64 id, CatalogSight sight);
extern List *catalog_descriptors_of(int64 table_id, CatalogSight sight);
extern void catalog_descriptor_insert(int64 table_id,
									  const CatalogDescriptor *descriptor);
extern void catalog_descriptor_intern(int64 table_id, CatalogDescriptor *descriptor);
extern void catalog_descriptor_update(const CatalogDescriptor *descriptor);
extern bool catalog_location_in_use(const char *location);

#endif /* CATALOG_DESCRIPTOR_H */
