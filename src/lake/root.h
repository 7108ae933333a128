/*
 * root.h
 *		Reaching a location by way of a registered storage root.
 */
#ifndef CATALOG_ROOT_H
#define CATALOG_ROOT_H

#include "model/action.h"
#include "storage/file.h"
#include "types/name.h"

/*
 * The path of a location beneath a root on which the role holds the privilege,
 * CATALOG_SELECT or CATALOG_UPDATE; for the latter the root must be writable.
 * Raises 42501 if there is no such root, and 0A000 for a scheme that we cannot
 * reach.  Cheap enough to call for every file.
 */
extern CatalogPath catalog_path_open(const char *location, Oid role, int privilege);

/* The same, but returns false where that would raise an error. */
extern bool catalog_path_find(const char *location, Oid role, int privilege,
							  CatalogPath *path);

/* root_define.c */
extern void catalog_root_create(CatalogName name, char *location, Jsonb *options);
extern void catalog_root_alter(CatalogName name, Jsonb *changes, const bool *writable);

#endif /* CATALOG_ROOT_H */
