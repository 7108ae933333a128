/*
 * recover_tree.h
 *		Reading a table's tree of directories as partitions.
 */
#ifndef CATALOG_RECOVER_TREE_H
#define CATALOG_RECOVER_TREE_H

#include "model/partition.h"
#include "storage/file.h"

/* A directory at which the walk stopped. */
typedef struct CatalogLeaf
{
	const char *path;	 /* relative to the table's directory */
	const char *problem; /* why it is no partition, if its place already shows that */
	const char *holder;	 /* for the caller: the partition that has it as its location */
} CatalogLeaf;

typedef struct CatalogTree
{
	bool exists;
	List *leaves; /* of CatalogLeaf, in order of path */
} CatalogTree;

extern CatalogTree catalog_tree_walk(CatalogTable *table, CatalogPath directory);
extern CatalogLeaf *catalog_tree_find(const CatalogTree *tree, const char *path);
extern bool catalog_tree_covers(CatalogTable *table, const char *path);
extern CatalogPartition *catalog_leaf_partition(CatalogTable *table, CatalogLeaf *leaf);

#endif /* CATALOG_RECOVER_TREE_H */
