/*
 * key_namer.h
 *		Naming many partitions, one after another.
 */
#ifndef CATALOG_KEY_NAMER_H
#define CATALOG_KEY_NAMER_H

#include "types/key.h"

typedef struct CatalogNamer CatalogNamer;

extern CatalogNamer *catalog_namer(const CatalogKeySchema *schema);
extern const char *catalog_namer_name(CatalogNamer *namer, CatalogKey key);

#endif /* CATALOG_KEY_NAMER_H */
