/*
 * storage.h
 *		The register of storage roots.
 */
#ifndef CATALOG_STORAGE_H
#define CATALOG_STORAGE_H

#include "model/object.h"

typedef struct CatalogStorage
{
	CatalogObject object; /* it has no parent, so of its name only "object" is set */
	char *location;
	char *canonical;
	Jsonb *options;	   /* secrets included */
	char *writable_in; /* the identity of a database, or NULL */
} CatalogStorage;

extern CatalogObject *catalog_storage_fetch(CatalogKind kind, const char *name_key,
											int64 id, CatalogSight sight);
extern List *catalog_storages(void);
extern bool catalog_storage_is_writable(const CatalogStorage *storage);
extern bool catalog_may_write_beneath_root(const char *location, Oid role);
extern void catalog_storages_changed(void);

extern void catalog_storage_create(CatalogName name, char *location, Jsonb *options);
extern void catalog_storage_alter(CatalogStorage *storage, Jsonb *options,
								  bool writable);
extern bool catalog_storage_drop(CatalogName name, bool if_exists);

#endif /* CATALOG_STORAGE_H */
