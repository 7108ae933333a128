/*
 * local.h
 *		Reaching local files one name at a time.  Private to this folder.
 */
#ifndef CATALOG_LOCAL_H
#define CATALOG_LOCAL_H

#include <fcntl.h>
#include <sys/stat.h>

#include "storage/store.h"

#define CATALOG_DIRECTORY_FLAGS (O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC)

/* A name in an open directory; the descriptor is -1 if that does not exist. */
typedef struct CatalogLocalEntry
{
	int directory;
	const char *name;
} CatalogLocalEntry;

extern CatalogLocalEntry catalog_local_descend(CatalogPath path, bool create);
extern int catalog_local_open_directory(int parent, const char *name);
extern bool catalog_local_mkdir(int parent, const struct stat *status,
								const char *name);
extern bool catalog_local_list(int fd, CatalogPath directory,
							   const CatalogListing *listing);
extern void catalog_local_release(int fd);
pg_noreturn extern void catalog_local_fail(const char *verb, CatalogPath path);

#endif /* CATALOG_LOCAL_H */
