/*
 * namespaces.c
 *		The routes of namespaces.
 *
 * A namespace that is no database exists for as long as there is one beneath it, and
 * becomes a database when something is to be stored in it.
 */
#include "postgres.h"

#include "api/rest/rest.h"
#include "base/error.h"
#include "base/json.h"
#include "base/text.h"
#include "model/access.h"
#include "model/change.h"
#include "model/levels.h"
#include "model/namespace_property.h"

static CatalogNamespace *
find_database(RestName name, CatalogSight sight)
{
	CatalogName database = {name.name.catalog, name.name.database, NULL};

	return (CatalogNamespace *) catalog_find(CATALOG_KIND_DATABASE, database, sight);
}

static bool
has_children(RestName name)
{
	return catalog_levels_beneath(name.name.catalog, name.levels) != NIL;
}

/* The name may be that of something in the namespace. */
bool
catalog_rest_has_namespace(RestName name)
{
	return find_database(name, CATALOG_SEE_STATEMENT) != NULL || has_children(name);
}

/* Authorises an action on or in a namespace.  Takes no lock on one that was there. */
CatalogNamespace *
catalog_rest_database_for(RestCall *call, RestName name, CatalogAction action)
{
	CatalogNamespace *database;

	catalog_prepare_to_write(action);
	database = find_database(name, CATALOG_SEE_CURRENT);
	if (database == NULL)
	{
		if (!catalog_name_is_stock(name.name) && !has_children(name))
			catalog_rest_no_namespace(call, name);
		database = catalog_levels_create(name.name.catalog, name.levels,
										 (CatalogNamespaceOptions){0}, true);
	}
	catalog_require(&database->object, catalog_actions[action].privilege);
	return database;
}

static CatalogDoc *
describe_child(const RestCall *call, char *level)
{
	return catalog_rest_texts(lappend(list_copy(call->subject.levels), level));
}

void
catalog_rest_list_namespaces(RestCall *call)
{
	char *parent = catalog_rest_parameter(call, "parent");
	char *after = catalog_fold(catalog_rest_page(call).after);
	List *children;
	int skipped = 0;

	if (parent != NULL && *parent != '\0')
		call->subject =
			catalog_rest_name(call, catalog_rest_split_levels(parent), NULL);
	children = catalog_levels_beneath(call->subject.name.catalog, call->subject.levels);
	if (children == NIL && call->subject.levels != NIL &&
		find_database(call->subject, CATALOG_SEE_STATEMENT) == NULL)
		catalog_rest_no_namespace(call, call->subject);

	while (skipped < list_length(children) &&
		   strcmp(catalog_fold(list_nth(children, skipped)), after) <= 0)
		skipped++;
	catalog_rest_reply_page(call, "namespaces", list_copy_tail(children, skipped),
							describe_child);
}

/* Takes members whose values are strings, or null to remove a property. */
static CatalogNamespaceOptions
options_from(List *members)
{
	CatalogNamespaceOptions options = {0};
	CatalogJson *others = catalog_json_start();
	ListCell *cell;

	foreach(cell, members)
	{
		CatalogDoc *member = lfirst(cell);
		char *value =
			member->kind == CATALOG_DOC_STRING ? catalog_doc_string(member) : NULL;

		if (!catalog_namespace_take_property(&options, member->key, value))
			catalog_json_put_text(others, member->key, value);
	}
	options.properties = catalog_json_finish(others);
	return options;
}

static List *
text_members(CatalogDoc *body, const char *key)
{
	return catalog_doc_parts(catalog_doc_typed(body, key, CATALOG_A_TEXT_MAP, false));
}

/* The database may be NULL. */
static void
reply_namespace(RestCall *call, const CatalogNamespace *database)
{
	CatalogDoc *body = catalog_doc_object();
	CatalogDoc *properties = catalog_doc_object();

	if (database != NULL)
	{
		const CatalogNamespaceOptions *options = &database->options;

		properties =
			catalog_doc_trusted(JsonbToCString(NULL, &options->properties->root, 0));
		catalog_doc_merge(
			properties,
			list_make2(
				catalog_doc_member("location", catalog_doc_of_text(options->location)),
				catalog_doc_member("comment", catalog_doc_of_text(options->comment))));
	}
	(void) catalog_doc_set(body, "namespace", catalog_rest_texts(call->subject.levels));
	(void) catalog_doc_set(body, "properties", properties);
	catalog_rest_reply(call, body);
}

void
catalog_rest_create_namespace(RestCall *call)
{
	CatalogDoc *body = catalog_rest_body(call);
	CatalogNamespaceOptions options = options_from(text_members(body, "properties"));

	call->subject = catalog_rest_name(call, catalog_doc_texts(body, "namespace"), NULL);
	if (find_database(call->subject, CATALOG_SEE_CURRENT) != NULL)
		catalog_rest_fail(
			call, 409, "AlreadyExistsException",
			psprintf("Namespace already exists: %s", call->subject.name.database));
	reply_namespace(call, catalog_levels_create(call->subject.name.catalog,
												call->subject.levels, options, false));
}

void
catalog_rest_load_namespace(RestCall *call)
{
	CatalogNamespace *database = find_database(call->subject, CATALOG_SEE_STATEMENT);

	if (database != NULL)
		catalog_require(&database->object, CATALOG_SELECT);
	else if (!has_children(call->subject))
		catalog_rest_no_namespace(call, call->subject);
	reply_namespace(call, database);
}

void
catalog_rest_namespace_exists(RestCall *call)
{
	if (!catalog_rest_has_namespace(call->subject))
		catalog_rest_no_namespace(call, call->subject);
}

pg_noreturn static void
report_not_empty(RestCall *call)
{
	catalog_rest_fail(
		call, 409, "NamespaceNotEmptyException",
		psprintf("Namespace %s is not empty", call->subject.name.database));
}

void
catalog_rest_drop_namespace(RestCall *call)
{
	MemoryContext context = CurrentMemoryContext;

	if (has_children(call->subject))
		report_not_empty(call);
	PG_TRY();
	{
		if (!catalog_drop_namespace(call->subject.name, true, false))
			catalog_rest_no_namespace(call, call->subject);
	}
	PG_CATCH();
	{
		(void) catalog_catch_error(context, ERRCODE_DEPENDENT_OBJECTS_STILL_EXIST);
		report_not_empty(call);
	}
	PG_END_TRY();
}

/* Returns the removals as members that are null, each once. */
static List *
read_removals(RestCall *call, CatalogDoc *body, List *updates)
{
	CatalogJson *json = catalog_json_start();
	List *removals = NIL;
	Jsonb *keys;
	ListCell *cell;

	foreach(cell, catalog_doc_texts(body, "removals"))
		catalog_json_put_bool(json, lfirst(cell), true);
	keys = catalog_json_finish(json);

	foreach(cell, updates)
	{
		const char *key = ((CatalogDoc *) lfirst(cell))->key;

		if (catalog_json_get(keys, key) != NULL)
			catalog_rest_fail(
				call, 422, "UnprocessableEntityException",
				psprintf("Invalid namespace update, cannot both set and remove key: %s",
						 catalog_excerpt(key)));
	}
	foreach(cell, catalog_json_members(&keys->root))
		removals = lappend(removals,
						   catalog_doc_member(((CatalogJsonMember *) lfirst(cell))->key,
											  catalog_doc_of_text(NULL)));
	return removals;
}

void
catalog_rest_update_properties(RestCall *call)
{
	CatalogDoc *body = catalog_rest_body(call);
	List *updates = text_members(body, "updates");
	List *changes = list_concat(read_removals(call, body, updates), updates);
	CatalogDoc *reply =
		catalog_doc_trusted("{\"updated\":[],\"removed\":[],\"missing\":[]}");
	CatalogNamespace *database;
	ListCell *cell;

	(void) catalog_rest_database_for(call, call->subject, CATALOG_ALTER_DATABASE);
	database = catalog_namespace_open(call->subject.name, CATALOG_ALTER_DATABASE);
	foreach(cell, changes)
	{
		CatalogDoc *change = lfirst(cell);
		const char *outcome = "updated";

		if (change->kind == CATALOG_DOC_NULL)
			outcome = catalog_namespace_property(database, change->key) ? "removed"
																		: "missing";
		catalog_doc_add(catalog_doc_get(reply, outcome),
						catalog_doc_of_text(change->key));
	}
	catalog_alter_namespace(database, options_from(changes), CATALOG_ALTER_DATABASE);
	catalog_rest_reply(call, reply);
}
