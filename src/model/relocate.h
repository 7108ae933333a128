/*
 * relocate.h
 *		Rewriting locations after a lake has moved.
 */
#ifndef CATALOG_RELOCATE_H
#define CATALOG_RELOCATE_H

#include "model/table.h"

/* Where a location goes; NULL if there is none, or it stays. */
typedef char *(*CatalogRebase)(const void *arg, const char *location);

extern Jsonb *catalog_relocate_storage(Jsonb *storage, CatalogRebase move,
									   const void *arg);
extern int64 catalog_relocate_managed_table(CatalogTable *table, char *location);
extern int64 catalog_relocate(const char *old_prefix, const char *new_prefix,
							  bool dry_run);

#endif /* CATALOG_RELOCATE_H */
