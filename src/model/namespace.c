/*
 * namespace.c
 *		Finding, creating and altering catalogs and databases.
 */
#include "postgres.h"

#include "utils/fmgroids.h"

#include "base/error.h"
#include "base/json.h"
#include "base/row.h"
#include "base/settings.h"
#include "base/text.h"
#include "model/access.h"
#include "model/change.h"
#include "model/file_work.h"
#include "model/namespace.h"
#include "types/location.h"
#include "types/properties.h"

static const char *const columns[] = {
	"id",		  "catalog_id", "owner",   "catalog_name", "database_name",
	"full_name",  "location",	"comment", "properties",   "engine_fields",
	"created_at", "is_implied", NULL};

static const CatalogLookup by_name = {"namespaces", "namespaces_name_key_key",
									  "name_key", F_TEXTEQ, columns};
static const CatalogLookup by_id = {"namespaces", "namespaces_pkey", "id", F_INT8EQ,
									columns};

CatalogObject *
catalog_namespace_fetch(CatalogKind kind, const char *name_key, int64 id,
						CatalogSight sight)
{
	CatalogNamespace *space;
	CatalogObject *object;
	CatalogRow *row;

	if (name_key != NULL)
		row = catalog_lookup_row(&by_name, CStringGetTextDatum(name_key), sight);
	else
		row = catalog_lookup_row(&by_id, Int64GetDatum(id), sight);
	if (row == NULL)
		return NULL;

	space = palloc0(sizeof(CatalogNamespace));
	object = &space->object;
	object->row = catalog_next_tid(row);
	object->id = catalog_next_int8(row);
	object->catalog_id = catalog_next_int8(row);
	object->database_id = object->id == object->catalog_id ? 0 : object->id;
	object->owner = catalog_next_oid(row);
	object->name.catalog = catalog_next_text(row);
	object->name.database = catalog_next_text(row);
	object->full_name = catalog_next_text(row);
	object->kind = catalog_namespace_kind(object->name);
	space->options.location = catalog_next_text(row);
	space->options.comment = catalog_next_text(row);
	space->options.properties = catalog_next_varlena(row);
	space->options.engine_fields = catalog_next_varlena(row);
	space->options.created_at = catalog_next_int8(row);
	space->is_implied = catalog_next_bool(row);
	return &space->object;
}

/* Is this the catalog "hive", or its database "default"? */
bool
catalog_name_is_stock(CatalogName name)
{
	return catalog_same_name(name.catalog, CATALOG_STOCK_CATALOG) &&
		   (name.database == NULL ||
			catalog_same_name(name.database, CATALOG_STOCK_DATABASE));
}

static Jsonb *
describe(CatalogNamespaceOptions options)
{
	CatalogJson *json = catalog_json_start();

	catalog_json_put_text(json, "location", options.location);
	catalog_json_put_text(json, "comment", options.comment);
	catalog_json_put_jsonb(json, "properties", options.properties);
	if (options.engine_fields != NULL)
		catalog_json_put_jsonb(json, "engine_fields", options.engine_fields);
	return catalog_json_finish(json);
}

/* The empty string clears a location or a comment. */
static CatalogNamespaceOptions
apply_changes(CatalogName name, CatalogNamespaceOptions options,
			  CatalogNamespaceOptions changes)
{
	CatalogSubject subject;

	catalog_subject_begin(&subject, catalog_kind_noun(catalog_namespace_kind(name)),
						  catalog_name_to_string(name));
	options.location = catalog_altered_text(options.location, changes.location);
	options.comment = catalog_altered_text(options.comment, changes.comment);
	options.properties =
		catalog_properties_merge(options.properties, changes.properties);
	if (changes.engine_fields != NULL && JB_ROOT_COUNT(changes.engine_fields) > 0)
		options.engine_fields =
			catalog_properties_merge(options.engine_fields, changes.engine_fields);
	if (options.location != NULL)
		catalog_location_check(options.location);
	catalog_subject_end(&subject);
	return options;
}

/* The catalog may be one that is yet to be created, and so a null pointer. */
char *
catalog_default_database_location(const CatalogNamespace *catalog, const char *name)
{
	const char *root = catalog && catalog->options.location ? catalog->options.location
															: catalog_warehouse;

	return *root != '\0' ? catalog_location_for_name(root, name, ".db") : NULL;
}

/* Creates a database in the given catalog or, given none, a catalog. */
static bool
create(CatalogNamespace *space, const CatalogNamespace *catalog, char *name,
	   bool if_not_exists)
{
	CatalogObject *object = &space->object;
	CatalogChange *change;
	bool created = false;

	if (catalog == NULL)
	{
		catalog_require_administrator("create_catalog");
		catalog_prepare_to_write(CATALOG_CREATE_CATALOG);
	}
	catalog_object_init(object, catalog ? CATALOG_KIND_DATABASE : CATALOG_KIND_CATALOG,
						catalog ? &catalog->object : NULL, name);

	if (catalog_find(object->kind, object->name, CATALOG_SEE_CURRENT) == NULL)
	{
		catalog_work_require_none_over(space->options.location);
		change = catalog_change_begin(catalog ? CATALOG_CREATE_DATABASE
											  : CATALOG_CREATE_CATALOG,
									  object, describe(space->options));
		created =
			catalog_execute(
				"INSERT INTO catalog_internal.namespaces (id, catalog_id, created_at,"
				"  owner, is_implied, catalog_name, database_name, full_name, name_key,"
				"  location, comment, properties, engine_fields)"
				" VALUES ($1, $2, coalesce($13, now()), $3, $4, $5, $6, $7, $8, $9, $10,"
				"  $11, $12)"
				" ON CONFLICT (name_key) DO NOTHING RETURNING id",
				catalog_arg_id(object->id), catalog_arg_id(object->catalog_id),
				catalog_arg_oid(object->owner), catalog_arg_bool(space->is_implied),
				catalog_arg_text(object->name.catalog),
				catalog_arg_text(object->name.database),
				catalog_arg_text(object->full_name),
				catalog_arg_text(catalog_name_key(object->name)),
				catalog_arg_text(space->options.location),
				catalog_arg_text(space->options.comment),
				catalog_arg_jsonb(space->options.properties),
				catalog_arg_jsonb(space->options.engine_fields),
				catalog_arg_known_time(space->options.created_at)) != NIL;
		if (created)
		{
			catalog_privileges_changed();
			catalog_change_end(change);
		}
	}
	if (!created && !if_not_exists)
		catalog_report_duplicate(object);
	return created;
}

bool
catalog_create_namespace(CatalogName name, CatalogNamespaceOptions options,
						 bool if_not_exists)
{
	CatalogNamespace space = {.options.created_at = options.created_at};
	CatalogNamespace *catalog;

	space.options = apply_changes(name, space.options, options);
	if (name.database == NULL)
		return create(&space, NULL, name.catalog, if_not_exists);

	catalog =
		catalog_namespace_open(catalog_name_parent(name), CATALOG_CREATE_DATABASE);
	if (space.options.location == NULL)
		space.options.location =
			catalog_default_database_location(catalog, name.database);
	return create(&space, catalog, name.database, if_not_exists);
}

/* Opens a namespace that must exist, unless it is one of the two stock ones. */
CatalogNamespace *
catalog_namespace_open(CatalogName name, CatalogAction action)
{
	CatalogKind kind = catalog_namespace_kind(name);
	CatalogObject *object =
		catalog_open(kind, name, action, catalog_name_is_stock(name));

	if (object == NULL)
	{
		CatalogName stock = {CATALOG_STOCK_CATALOG,
							 name.database ? CATALOG_STOCK_DATABASE : NULL, NULL};

		/* A role that can see no catalog is not told whether there is one. */
		if (name.database != NULL || catalog_is_administrator(catalog_acting_role()))
			(void) catalog_create_namespace(stock, (CatalogNamespaceOptions){0}, true);
		object = catalog_open(kind, name, action, false);
	}
	return (CatalogNamespace *) object;
}

/*
 * Opens a namespace, creating it and its catalog if need be, for clients that
 * never create either.  Those have a warehouse of their own, which a default
 * location would override.
 */
CatalogNamespace *
catalog_namespace_imply(CatalogName name, CatalogAction action)
{
	CatalogKind kind = catalog_namespace_kind(name);
	CatalogObject *object = catalog_open(kind, name, action, true);

	if (object == NULL)
	{
		CatalogNamespace implied = {.options.properties = catalog_json_empty(),
									.is_implied = true};
		CatalogNamespace *catalog = NULL;

		if (name.database != NULL)
			catalog = catalog_namespace_imply(catalog_name_parent(name),
											  CATALOG_CREATE_DATABASE);
		(void) create(&implied, catalog, catalog ? name.database : name.catalog, true);
		object = catalog_open(kind, name, action, false);
	}
	return (CatalogNamespace *) object;
}

/* Notes that a client has now asked for an implied namespace in its own right. */
void
catalog_namespace_declare(CatalogNamespace *space)
{
	catalog_require(&space->object, CATALOG_ALTER);
	catalog_execute(
		"UPDATE catalog_internal.namespaces SET is_implied = false WHERE id = $1",
		catalog_arg_id(space->object.id));
}

/* The namespace must have been opened for this action. */
void
catalog_alter_namespace(CatalogNamespace *space, CatalogNamespaceOptions changes,
						CatalogAction action)
{
	CatalogNamespaceOptions options =
		apply_changes(space->object.name, space->options, changes);
	Jsonb *difference =
		catalog_json_difference(describe(space->options), describe(options));
	CatalogChange *change;

	if (difference == NULL)
		return;

	if (!catalog_same_text(options.location, space->options.location))
		catalog_work_require_none_over(options.location);
	change = catalog_change_begin(action, &space->object, difference);
	catalog_execute(
		"UPDATE catalog_internal.namespaces"
		" SET location = $2, comment = $3, properties = $4, engine_fields = $5 WHERE id = $1",
		catalog_arg_id(space->object.id), catalog_arg_text(options.location),
		catalog_arg_text(options.comment), catalog_arg_jsonb(options.properties),
		catalog_arg_jsonb(options.engine_fields));
	catalog_change_end(change);
}

/* As in Spark, a lone name that is no database may be a catalog. */
void
catalog_use(const char *name)
{
	CatalogName database = catalog_name_parse(name, CATALOG_DEPTH_DATABASE);
	CatalogName catalog = {database.database, NULL, NULL};
	CatalogObject *found =
		catalog_find(CATALOG_KIND_DATABASE, database, CATALOG_SEE_CURRENT);

	if (found != NULL)
		catalog_set_defaults(found->name.catalog, found->name.database);
	else if (catalog_name_is_stock(database) ||
			 (catalog_name_count_parts(name) == 1 && catalog_name_is_stock(catalog)))
		catalog_set_defaults(CATALOG_STOCK_CATALOG, CATALOG_STOCK_DATABASE);
	else if (catalog_name_count_parts(name) == 1 &&
			 (found = catalog_find(CATALOG_KIND_CATALOG, catalog, CATALOG_SEE_CURRENT)))
		catalog_set_defaults(found->name.catalog, CATALOG_STOCK_DATABASE);
	else
		catalog_report_missing(CATALOG_KIND_DATABASE, database, CATALOG_SEE_CURRENT);
}
