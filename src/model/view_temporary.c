/*
 * view_temporary.c
 *		Views that are private to a connection, and go with it.
 *
 * They are kept as JSON in a hidden setting.  That makes them follow transactions
 * and savepoints, and vanish with DISCARD ALL, for free; and unlike a temporary
 * table it leaves nothing behind after a crash.  They make no events.
 */
#include "postgres.h"

#include "access/xact.h"
#include "utils/fmgrprotos.h"

#include "base/json.h"
#include "base/settings.h"
#include "model/access.h"
#include "model/view.h"

/* An object with a member for each view. */
static Jsonb *
all_views(void)
{
	return DatumGetJsonbP(
		DirectFunctionCall1(jsonb_in, CStringGetDatum(catalog_temporary_views_json)));
}

/* Each role that the connection acts as has views of its own. */
static char *
view_key(CatalogName name)
{
	return psprintf("%u %s", catalog_acting_role(), catalog_name_key(name));
}

static Jsonb *
find_view(CatalogName name)
{
	if (strcmp(catalog_temporary_views_json, "{}") == 0)
		return NULL;
	return catalog_json_get_jsonb(all_views(), view_key(name));
}

bool
catalog_is_temporary_view(CatalogName name)
{
	return find_view(name) != NULL;
}

/* Its full name as it was spelt; NULL if there is no such view. */
char *
catalog_temporary_view_name(CatalogName name)
{
	return catalog_json_get_text(find_view(name), "full_name");
}

/* NULL if there is no such view. */
CatalogTableDefinition *
catalog_temporary_view_definition(CatalogName name)
{
	Jsonb *view = find_view(name);
	CatalogTableDefinition *definition;

	if (view == NULL)
		return NULL;
	definition = palloc0(sizeof(CatalogTableDefinition));
	definition->type = CATALOG_VIEW;
	definition->columns = catalog_parse_columns(catalog_json_get_text(view, "columns"));
	definition->queries = catalog_json_get_jsonb(view, "queries");
	definition->comment = catalog_json_get_text(view, "comment");
	definition->properties = catalog_json_get_jsonb(view, "properties");
	return definition;
}

/* The caller's views, as a List of Jsonb. */
List *
catalog_temporary_views(void)
{
	char *prefix = psprintf("%u ", catalog_acting_role());
	List *members = catalog_json_members(&all_views()->root);
	List *views = NIL;
	ListCell *cell;

	foreach(cell, members)
	{
		CatalogJsonMember *member = lfirst(cell);

		if (strncmp(member->key, prefix, strlen(prefix)) == 0)
			views = lappend(views, JsonbValueToJsonb(&member->value));
	}
	return views;
}

/* Without a view, removes the one of that name. */
static void
store(CatalogName name, Jsonb *view)
{
	List *members = catalog_json_members(&all_views()->root);
	CatalogJson *json = catalog_json_start();
	char *key = view_key(name);
	Jsonb *views;
	ListCell *cell;

	foreach(cell, members)
	{
		CatalogJsonMember *member = lfirst(cell);

		if (strcmp(member->key, key) != 0)
			catalog_json_put(json, member->key, &member->value);
	}
	if (view != NULL)
		catalog_json_put_jsonb(json, key, view);
	views = catalog_json_finish(json);
	catalog_set_temporary_views(
		JsonbToCString(NULL, &views->root, (int) VARSIZE(views)));
}

/* Applies the options to the view as it was, or to one that has just its name. */
static void
define(CatalogName name, Jsonb *old, CatalogViewOptions options)
{
	CatalogTableDefinition definition = {
		.queries = catalog_json_get_jsonb(old, "queries"),
		.comment = catalog_json_get_text(old, "comment"),
		.properties = catalog_json_get_jsonb(old, "properties")};
	CatalogJson *json = catalog_json_start();

	if (options.columns == NULL)
		options.columns = catalog_json_get_text(old, "columns");
	catalog_view_apply(catalog_name_to_string(name), &definition, options);

	catalog_json_put_members(json, old);
	catalog_json_put_jsonb(json, "queries", definition.queries);
	catalog_json_put_text(json, "columns", options.columns);
	catalog_json_put_text(json, "comment", definition.comment);
	catalog_json_put_jsonb(json, "properties", definition.properties);
	store(name, catalog_json_finish(json));
}

/* It takes the privilege to create in the database, but not the database's lock. */
bool
catalog_create_temporary_view(CatalogName name, CatalogViewOptions options,
							  bool or_replace, bool if_not_exists)
{
	CatalogName parent = catalog_name_parent(name);
	CatalogObject *database =
		catalog_find(CATALOG_KIND_DATABASE, parent, CATALOG_SEE_CURRENT);
	CatalogObject view = {.kind = CATALOG_KIND_TABLE};
	Jsonb *old = find_view(name);
	CatalogJson *json = catalog_json_start();

	if (database == NULL)
		database = &catalog_namespace_open(parent, CATALOG_CREATE_TABLE)->object;
	catalog_require(database, CATALOG_CREATE);
	catalog_object_place(&view, database, name.object);

	if (catalog_find(CATALOG_KIND_TABLE, name, CATALOG_SEE_CURRENT) != NULL ||
		(!or_replace && old != NULL))
	{
		if (!if_not_exists)
			catalog_report_duplicate(&view);
		return false;
	}

	catalog_json_put_text(json, "catalog_name", view.name.catalog);
	catalog_json_put_text(json, "database_name", view.name.database);
	catalog_json_put_text(json, "table_name", view.name.object);
	catalog_json_put_text(json, "full_name", view.full_name);
	catalog_json_put_int(json, "created_at", GetCurrentTransactionStartTimestamp());

	/* As for any view, other dialects' queries outlast a replacement that fits them. */
	if (old != NULL && options.columns != NULL &&
		catalog_view_same_columns(
			catalog_parse_columns(catalog_json_get_text(old, "columns")),
			catalog_parse_columns(options.columns)))
		catalog_json_put_jsonb(json, "queries", catalog_json_get_jsonb(old, "queries"));
	define(name, catalog_json_finish(json), options);
	return true;
}

void
catalog_alter_temporary_view(CatalogName name, CatalogViewOptions options)
{
	if (options.sets_sources)
		ereport(ERROR, (errcode(ERRCODE_WRONG_OBJECT_TYPE),
						errmsg("\"%s\" is not a materialized view",
							   catalog_name_to_string(name))));
	define(name, find_view(name), options);
}

void
catalog_drop_temporary_view(CatalogName name)
{
	store(name, NULL);
}
