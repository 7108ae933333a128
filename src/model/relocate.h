/*
 * relocate.h
 *		Rewriting locations after a lake has moved.
 */
#ifndef CATALOG_RELOCATE_H
#define CATALOG_RELOCATE_H

#include "model/table.h"

extern int64 catalog_relocate_managed_table(CatalogTable *table, char *location);
extern int64 catalog_relocate(const char *old_prefix, const char *new_prefix,
							  bool dry_run);

#endif /* CATALOG_RELOCATE_H */
