/*
 * place.h
 *		Which objects' locations hold a path, or each other.
 */
#ifndef CATALOG_PLACE_H
#define CATALOG_PLACE_H

#include "model/partition.h"

/* Where a catalog, a database, a table or a partition is. */
typedef struct CatalogPlace
{
	CatalogObject *object;		 /* of a partition, its table */
	CatalogPartition *partition; /* or NULL */
	char *location;				 /* as spelt */
	char *canonical;
} CatalogPlace;

/* The outer place is the inner one, or holds it.  Neither outlasts the call. */
typedef void (*CatalogPlaceVisitor)(const CatalogPlace *inner,
									const CatalogPlace *outer, void *arg);

extern CatalogPartition *catalog_partition_named_by(CatalogTable *table,
													const char *path);
extern void catalog_visit_owners(char *path, bool all_levels, CatalogPlaceVisitor visit,
								 void *arg);
extern void catalog_visit_overlaps(CatalogTable *table, CatalogPlaceVisitor visit,
								   void *arg);

#endif /* CATALOG_PLACE_H */
