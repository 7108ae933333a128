/*
 * directory.h
 *		Changes that make, move or empty a directory, as engines expect of a metastore.
 *
 * All but making one is only recorded; finish_file_work() carries it out after commit.
 * These raise an error, before any file is touched, if it could not be carried out.
 */
#ifndef CATALOG_DIRECTORY_H
#define CATALOG_DIRECTORY_H

#include "model/partition_revise.h"

extern void catalog_make_directories(List *locations);
extern void catalog_make_partition_directories(CatalogTable *table, List *partitions);

extern int64 catalog_table_move(CatalogTable *table, char *location);
extern void catalog_rename_table_and_directory(CatalogName name, CatalogName new_name);
extern void catalog_partition_revise_and_move(CatalogTable *table,
											  CatalogPartition *partition,
											  CatalogPartitionEdit edit);
extern void catalog_exchange_partitions(CatalogTable *source, List *leaving,
										CatalogTable *target, List *arriving);
extern void catalog_truncate_table(CatalogTable *table, List *partitions,
								   bool keep_files);

#endif /* CATALOG_DIRECTORY_H */
