/*
 * root.c
 *		Reaching a location by way of a registered storage root.
 *
 * Locations are compared in canonical form, which has no ".." left in it, so one
 * that climbs out of a root simply is not beneath it.  Roots may nest, as when one
 * prefix of a bucket has credentials of its own; the innermost one on which the
 * role holds the privilege is used.
 */
#include "postgres.h"

#include "lake/root.h"
#include "model/access.h"
#include "model/storage.h"
#include "types/location.h"

static const CatalogStorage *
innermost_root(const char *canonical, Oid role, int privilege, bool must_be_writable)
{
	List *storages = catalog_storages();
	const CatalogStorage *best = NULL;
	ListCell *cell;

	foreach(cell, storages)
	{
		const CatalogStorage *storage = lfirst(cell);
		size_t length = strlen(storage->canonical);

		if (strncmp(canonical, storage->canonical, length) == 0 &&
			(best == NULL || length > strlen(best->canonical)) &&
			(catalog_privileges(role, &storage->object) & privilege) != 0 &&
			(!must_be_writable || catalog_storage_is_writable(storage)))
			best = storage;
	}
	return best;
}

bool
catalog_path_find(const char *location, Oid role, int privilege, CatalogPath *path)
{
	char *canonical = catalog_location_canonical(location);
	const CatalogStorage *root =
		innermost_root(canonical, role, privilege, privilege == CATALOG_UPDATE);
	const char *key;

	/* A relative path has a canonical form too, but lies within nothing. */
	if (root == NULL || !catalog_location_is_absolute(location))
		return false;

	key = canonical + strlen(root->canonical);
	path->store = catalog_store_make(root->canonical, root->options);
	path->key = pnstrdup(key, *key != '\0' ? strlen(key) - 1 : 0);
	path->location = pstrdup(location);
	return true;
}

CatalogPath
catalog_path_open(const char *location, Oid role, int privilege)
{
	CatalogPath path;
	const CatalogStorage *root;
	char *canonical;

	catalog_location_check(location);
	if (catalog_path_find(location, role, privilege, &path))
		return path;

	canonical = catalog_location_canonical(location);
	catalog_store_require_scheme(canonical, location);
	root = innermost_root(canonical, role, privilege, false);
	if (root != NULL)
		ereport(ERROR,
				(errcode(ERRCODE_INSUFFICIENT_PRIVILEGE),
				 errmsg("permission denied for location \"%s\"", location),
				 errdetail("Storage \"%s\" is not writable in this database.",
						   root->object.full_name),
				 errhint("If no other catalog manages these files, an administrator "
						 "can call alter_storage() with writable => true.")));
	ereport(
		ERROR,
		(errcode(ERRCODE_INSUFFICIENT_PRIVILEGE),
		 errmsg("permission denied for location \"%s\"", location),
		 errdetail("This needs the privilege \"%s\" on a storage root that holds it.",
				   catalog_privilege_name(privilege)),
		 errhint("An administrator registers roots with create_storage().")));
}
