/*
 * local_directory.h
 *		What only a file system can do with whole directories: make, list and move them.
 */
#ifndef CATALOG_LOCAL_DIRECTORY_H
#define CATALOG_LOCAL_DIRECTORY_H

#include "storage/file.h"

/*
 * Makes those that are missing, with their parents.  If the current
 * (sub)transaction aborts, they are removed again unless they hold something.
 */
extern void catalog_local_make_directories(const CatalogPath *paths, int count);

/* A call of catalog_file_list(), and its result. */
typedef struct CatalogListRequest
{
	CatalogPath directory;
	CatalogListing listing;
	bool found;
} CatalogListRequest;

/* Carries out a List of those, and is quick to reach a sibling of the last. */
extern void catalog_local_list_all(List *requests);

/* Raises the error that would stop the move, as far as that can be foreseen. */
extern void catalog_local_check_move(CatalogPath from, CatalogPath to);

/* Durable.  Replaces nothing: returns how many entries stay for that reason. */
extern int64 catalog_local_move_directory(CatalogPath from, CatalogPath to);

#endif /* CATALOG_LOCAL_DIRECTORY_H */
