/*
 * root_define.c
 *		Checking that a storage root will do, before the model stores it.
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
