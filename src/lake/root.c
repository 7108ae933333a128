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

#include "catalog/pg_authid_d.h"

#include "base/json.h"
#include "lake/root.h"
#include "model/access.h"
#include "model/change.h"
#include "model/storage.h"
#include "types/location.h"
#include "types/properties.h"

/* Being the extension's owner gives no right to the server's own files. */
static void
require_server_files(const char *what, bool to_write)
{
	Oid role = catalog_acting_role();

	if (!catalog_role_includes(role, ROLE_PG_READ_SERVER_FILES) ||
		(to_write && !catalog_role_includes(role, ROLE_PG_WRITE_SERVER_FILES)))
		ereport(ERROR,
				(errcode(ERRCODE_INSUFFICIENT_PRIVILEGE),
				 errmsg("permission denied for %s", what),
				 errdetail("This needs the privileges of %s.",
						   to_write ? "pg_read_server_files and pg_write_server_files"
									: "pg_read_server_files")));
}

/* Options merge as properties do, but the errors about those would quote values. */
static Jsonb *
merge_options(Jsonb *base, Jsonb *changes)
{
	bool is_flat = changes == NULL || JB_ROOT_IS_OBJECT(changes);
	List *members = changes && is_flat ? catalog_json_members(&changes->root) : NIL;
	ListCell *cell;

	foreach(cell, members)
		is_flat &= ((CatalogJsonMember *) lfirst(cell))->value.type != jbvBinary;
	if (!is_flat)
		ereport(ERROR, (errcode(ERRCODE_INVALID_PARAMETER_VALUE),
						errmsg("options must be a flat JSON object")));
	return catalog_properties_merge(base, changes);
}

/* May the caller have this root, and is it a valid one? */
static void
check_root(const char *canonical, Jsonb *options)
{
	CatalogStore *store = catalog_store_make(canonical, options);

	if (catalog_store_is_local(store))
		require_server_files("a local storage root", true);
	if (catalog_json_get_text(options, "credentials_file") != NULL)
		require_server_files("the option \"credentials_file\"", false);
	if (catalog_json_get_text(options, "ca_file") != NULL)
		require_server_files("the option \"ca_file\"", false);
	catalog_store_check(store);
}

void
catalog_root_create(CatalogName name, char *location, Jsonb *options)
{
	catalog_prepare_to_write(CATALOG_CREATE_STORAGE);
	catalog_require_administrator("create_storage");
	catalog_location_check(location);
	options = merge_options(NULL, options);
	check_root(catalog_location_canonical(location), options);
	catalog_storage_create(name, location, options);
}

/* A null pointer leaves the options, or whether it is writable, as they are. */
void
catalog_root_alter(CatalogName name, Jsonb *changes, const bool *writable)
{
	CatalogStorage *storage = (CatalogStorage *) catalog_open(
		CATALOG_KIND_STORAGE, name, CATALOG_ALTER_STORAGE, false);
	Jsonb *options = merge_options(storage->options, changes);

	/* Nothing stands in the way of making a root read-only. */
	if (changes != NULL || (writable != NULL && *writable))
		check_root(storage->canonical, options);
	catalog_storage_alter(storage, options,
						  writable ? *writable : catalog_storage_is_writable(storage));
}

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
	if (root == NULL || !catalog_location_within(location, root->location))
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
