/*
 * partition_revise.h
 *		Renaming and altering many partitions at once.
 */
#ifndef CATALOG_PARTITION_REVISE_H
#define CATALOG_PARTITION_REVISE_H

#include "model/partition.h"

/* What is to become of a partition.  A null pointer leaves a part as it is. */
typedef struct CatalogPartitionEdit
{
	char *name;
	CatalogPartition *namesake; /* gives the name instead, already checked */
	char *location;
	bool default_location;
	Jsonb *properties;	   /* replace all that it has */
	bool merge_properties; /* or are a user's changes to them */
	int64 descriptor_id;   /* of one that is stored; 0 to keep it */
	Jsonb *engine_fields;  /* an empty object for none */
} CatalogPartitionEdit;

typedef struct CatalogRevision
{
	CatalogPartition *before;
	CatalogPartition *after;
} CatalogRevision;

extern CatalogPartition *catalog_partition_claim(CatalogTable *table, ItemPointer row);
extern CatalogPartition *catalog_partition_edited(CatalogTable *table,
												  CatalogPartition *before,
												  CatalogPartitionEdit edit);
extern Jsonb *catalog_properties_with_counter(Jsonb *properties, CatalogCounter counter,
											  const int64 *count);
extern void catalog_revise_partitions(CatalogTable *table, List *revisions);

static inline bool
catalog_revision_renames(const CatalogRevision *revision)
{
	return catalog_key_compare(revision->before->key, revision->after->key) != 0;
}

#endif /* CATALOG_PARTITION_REVISE_H */
