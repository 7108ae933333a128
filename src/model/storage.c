/*
 * storage.c
 *		The register of storage roots.
 *
 * A root belongs to no catalog, so only its own owner and grants count.  Whether a
 * location and options will do for one is decided above, in lake/root_define.c.
 *
 * A root remembers which database made it writable.  A copy of its row, restored
 * or replicated, is therefore read-only: two catalogs that each believe the files
 * to be theirs would delete what the other still needs.
 */
#include "postgres.h"

#include "access/xlog.h"
#include "miscadmin.h"
#include "utils/builtins.h"

#include "base/cache.h"
#include "base/json.h"
#include "base/text.h"
#include "model/access.h"
#include "model/change.h"
#include "model/storage.h"
#include "types/location.h"

#define SELECT_STORAGE                                                                 \
	"SELECT ctid, id, NULL::bigint, NULL::bigint, owner, NULL::text, NULL::text,"      \
	"  storage_name, full_name, location, options, writable_in"                        \
	" FROM catalog_internal.storages"

static CatalogCache all_storages = {.relation = "storages"};

static CatalogStorage *
read_storage(CatalogRow *row)
{
	CatalogStorage *storage = palloc0(sizeof(CatalogStorage));

	catalog_object_read(&storage->object, row);
	storage->object.kind = CATALOG_KIND_STORAGE;
	storage->location = catalog_next_text(row);
	storage->canonical = catalog_location_canonical(storage->location);
	storage->options = catalog_next_varlena(row);
	storage->writable_in = catalog_next_text(row);
	return storage;
}

CatalogObject *
catalog_storage_fetch(CatalogKind kind, const char *name_key, int64 id,
					  CatalogSight sight)
{
	CatalogRow *row =
		catalog_query_row(sight, SELECT_STORAGE " WHERE name_key = $1 OR id = $2",
						  catalog_arg_text(name_key), catalog_arg_id(id));

	return row ? &read_storage(row)->object : NULL;
}

/* Every root, whoever may see it, by name.  The list lasts until the next call. */
List *
catalog_storages(void)
{
	catalog_cache_refresh(&all_storages);
	if (all_storages.contents == NULL)
	{
		MemoryContext previous = MemoryContextSwitchTo(all_storages.context);
		List **storages = palloc(sizeof(List *));
		ListCell *cell;

		*storages = catalog_query(CATALOG_SEE_LATEST,
								  SELECT_STORAGE " ORDER BY name_key", CATALOG_NO_ARGS);
		foreach(cell, *storages)
			lfirst(cell) = read_storage(lfirst(cell));
		all_storages.contents = storages;
		MemoryContextSwitchTo(previous);
	}
	return *(List **) all_storages.contents;
}

void
catalog_storages_changed(void)
{
	catalog_cache_invalidate(&all_storages);
}

/* This form is stored. */
static char *
database_identity(void)
{
	static char identity[2 * (MAXINT8LEN + 1)];

	if (identity[0] == '\0')
		snprintf(identity, sizeof(identity), UINT64_FORMAT "/%u", GetSystemIdentifier(),
				 MyDatabaseId);
	return identity;
}

/* A standby has its primary's identity, but must leave the files to the primary. */
bool
catalog_storage_is_writable(const CatalogStorage *storage)
{
	return catalog_same_text(storage->writable_in, database_identity()) &&
		   !RecoveryInProgress();
}

/* Lists what may be shown, so that an option added later starts out secret. */
static Jsonb *
shown_options(Jsonb *options)
{
	static const char *const harmless[] = {"endpoint", "region",		   "path_style",
										   "timeout",  "credentials_file", "profile",
										   "ca_file"};
	CatalogJson *json = catalog_json_start();

	for (size_t i = 0; i < lengthof(harmless); i++)
	{
		char *value = catalog_json_get_text(options, harmless[i]);

		if (value != NULL)
			catalog_json_put_text(json, harmless[i], value);
	}
	return catalog_json_finish(json);
}

static CatalogChange *
begin_change(CatalogAction action, const CatalogStorage *storage)
{
	CatalogJson *json = catalog_json_start();

	catalog_json_put_text(json, "name", storage->object.full_name);
	catalog_json_put_text(json, "location", storage->location);
	catalog_json_put_jsonb(json, "options", shown_options(storage->options));
	catalog_json_put_bool(json, "writable", catalog_storage_is_writable(storage));
	return catalog_change_begin(action, &storage->object, catalog_json_finish(json));
}

static void
end_change(CatalogChange *change)
{
	catalog_storages_changed();
	catalog_change_end(change);
}

/* The name has one part. */
void
catalog_storage_create(CatalogName name, char *location, Jsonb *options)
{
	CatalogStorage storage = {
		.location = location, .options = options, .writable_in = database_identity()};
	CatalogObject *object = &storage.object;
	CatalogChange *change;

	catalog_prepare_to_write(CATALOG_CREATE_STORAGE);
	catalog_object_init(object, CATALOG_KIND_STORAGE, NULL, name.catalog);
	change = begin_change(CATALOG_CREATE_STORAGE, &storage);
	if (catalog_execute(
			"INSERT INTO catalog_internal.storages (id, created_at, owner, storage_name,"
			"  full_name, name_key, location, options, shown_options, writable_in)"
			" VALUES ($1, now(), $2, $3, $4, $5, $6, $7, $8, $9)"
			" ON CONFLICT (name_key) DO NOTHING RETURNING 1",
			catalog_arg_id(object->id), catalog_arg_oid(object->owner),
			catalog_arg_text(object->name.object), catalog_arg_text(object->full_name),
			catalog_arg_text(catalog_name_key(name)), catalog_arg_text(location),
			catalog_arg_jsonb(options), catalog_arg_jsonb(shown_options(options)),
			catalog_arg_text(storage.writable_in)) == NIL)
		catalog_report_duplicate(object);
	end_change(change);
}

/* For a root that was opened for CATALOG_ALTER_STORAGE. */
void
catalog_storage_alter(CatalogStorage *storage, Jsonb *options, bool writable)
{
	CatalogChange *change;

	if (catalog_json_equal(options, storage->options) &&
		writable == catalog_storage_is_writable(storage))
		return;

	storage->options = options;
	storage->writable_in = writable ? database_identity() : NULL;
	change = begin_change(CATALOG_ALTER_STORAGE, storage);
	catalog_execute(
		"UPDATE catalog_internal.storages"
		" SET options = $2, shown_options = $3, writable_in = $4 WHERE id = $1",
		catalog_arg_id(storage->object.id), catalog_arg_jsonb(options),
		catalog_arg_jsonb(shown_options(options)),
		catalog_arg_text(storage->writable_in));
	end_change(change);
}

/* Tables beneath the root stay as they are; only their files go out of reach. */
bool
catalog_storage_drop(CatalogName name, bool if_exists)
{
	CatalogObject *object =
		catalog_open(CATALOG_KIND_STORAGE, name, CATALOG_DROP_STORAGE, if_exists);
	CatalogChange *change;

	if (object == NULL)
		return false;
	change = begin_change(CATALOG_DROP_STORAGE, (CatalogStorage *) object);
	catalog_execute("DELETE FROM catalog_internal.storages WHERE id = $1",
					catalog_arg_id(object->id));
	catalog_object_forget(object->id, object->owner);
	end_change(change);
	return true;
}

/* Is it strictly beneath a root that the role may update, writable here or not? */
bool
catalog_may_write_beneath_root(const char *location, Oid role)
{
	List *storages = catalog_storages();
	bool allowed = false;
	ListCell *cell;

	foreach(cell, storages)
	{
		const CatalogStorage *root = lfirst(cell);

		/* What is or holds any root must stay, whoever may update that. */
		if (catalog_location_within(root->location, location))
			return false;
		allowed |= catalog_location_within(location, root->location) &&
				   (catalog_privileges(role, &root->object) & CATALOG_UPDATE) != 0;
	}
	return allowed;
}
