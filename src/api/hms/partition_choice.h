/*
 * partition_choice.h
 *		Finding the partitions that a call means.
 */
#ifndef CATALOG_HMS_PARTITION_CHOICE_H
#define CATALOG_HMS_PARTITION_CHOICE_H

#include "api/hms/partition.h"

/* What a call says of the partitions that it wants.  All zeros chooses them all. */
typedef struct HmsChoice
{
	ThriftList values; /* of the leading keys; an empty one matches anything */
	char *filter;	   /* counts only if there are no values */
	ThriftList names;
	bool by_names; /* do the names count, and not those two? */
	ThriftOptional limit;
	bool keys_only; /* will nothing else of a partition be looked at? */
} HmsChoice;

typedef void (*HmsPartitionVisitor)(CatalogPartition *partition, void *arg);

extern void catalog_hms_visit_chosen(CatalogTable *table, const HmsChoice *choice,
									 HmsPartitionVisitor visit, void *arg);
extern int64 catalog_hms_count_filtered(CatalogTable *table, const char *filter);
extern List *catalog_hms_partitions_spelt(CatalogTable *table, ThriftList values);
extern List *catalog_hms_partitions_named(CatalogTable *table, ThriftList names,
										  char **first_stray);
extern List *catalog_hms_find_named(CatalogTable *table, ThriftList names);

/* The key and name of the one that a call gives by its values, or else by its name. */
static inline CatalogPartition *
catalog_hms_partition_meant(CatalogTable *table, ThriftList values, const char *name)
{
	if (values.count == 0 && name != NULL)
		return catalog_partition_of_name(table, name);
	return catalog_hms_partition_sought(table, values);
}

#endif /* CATALOG_HMS_PARTITION_CHOICE_H */
