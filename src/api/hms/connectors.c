/*
 * connectors.c
 *		The methods for data connectors, which belong to the default catalog.
 *
 * An engine needs a connector's password to use it, and Hive keeps that among the
 * parameters.  So the secrets are sent among those, masked or not as the model says.
 */
#include "postgres.h"

#include "api/hms/definitions.h"
#include "api/hms/fields.h"
#include "base/text.h"
#include "types/properties.h"

typedef struct Arguments
{
	char *name;
	HiveConnector *connector;
	bool if_exists;
} Arguments;

static CatalogName
qualified(char *name)
{
	return catalog_hms_split_name((CatalogName){.object = name});
}

static CatalogDefinitionName
name_of(char *name)
{
	catalog_name_check_part(name);
	return (CatalogDefinitionName){CATALOG_CONNECTOR,
								   catalog_name_to_string(qualified(name))};
}

static HiveConnector
as_seen(const CatalogDefinition *found)
{
	Jsonb *body = catalog_body_for_use(found);
	CatalogJson *parameters = catalog_json_start();

	catalog_json_put_members(parameters, catalog_json_get_jsonb(body, "properties"));
	catalog_json_put_members(parameters, catalog_json_get_jsonb(body, "secrets"));
	return (HiveConnector){catalog_fold(found->name),
						   catalog_json_get_text(body, "connector_type"),
						   catalog_json_get_text(body, "url"),
						   catalog_json_get_text(body, "comment"),
						   catalog_hms_parameters(catalog_json_finish(parameters)),
						   catalog_hms_origin(found)};
}

/* The changes to those parameters that are, or are not, among the secrets. */
static void
put_parameters(CatalogJson *json, ThriftMap seen, ThriftMap given, Jsonb *secrets,
			   bool of_secrets)
{
	Jsonb *changes = catalog_properties_difference(catalog_hms_properties(seen),
												   catalog_hms_properties(given));
	List *members = catalog_json_members(&changes->root);
	ListCell *cell;

	catalog_json_begin_object(json, of_secrets ? "secrets" : "properties");
	foreach(cell, members)
	{
		CatalogJsonMember *member = lfirst(cell);

		if ((catalog_json_get(secrets, member->key) != NULL) == of_secrets)
			catalog_json_put(json, member->key, &member->value);
	}
	catalog_json_end_object(json);
}

/* Only what differs from what the caller saw, so that no mask is ever stored. */
static Jsonb *
changes_of(const HiveConnector *given, const CatalogDefinition *old)
{
	HiveConnector seen = old ? as_seen(old) : (HiveConnector){0};
	Jsonb *secrets = old ? catalog_json_get_jsonb(old->body, "secrets") : NULL;
	CatalogJson *json = catalog_json_start();

	catalog_json_put_text(json, "connector_type", given->type);
	if (!catalog_same_text(seen.url, given->url))
		catalog_json_put_text(json, "url", given->url);
	catalog_json_put_text(json, "comment",
						  given->description ? given->description : "");
	put_parameters(json, seen.parameters, given->parameters, secrets, false);
	put_parameters(json, seen.parameters, given->parameters, secrets, true);
	catalog_json_begin_object(json, "engine_fields");
	catalog_hms_put_origin(json, given->origin);
	catalog_json_end_object(json);
	return catalog_json_finish(json);
}

static void
create_connector(HmsCall *call, void *arguments)
{
	HiveConnector *connector = ((Arguments *) arguments)->connector;

	(void) catalog_create_definition(name_of(connector->name),
									 changes_of(connector, NULL), false, false);
}

static void
alter_connector(HmsCall *call, void *arguments)
{
	Arguments *args = arguments;
	CatalogDefinition *old = (CatalogDefinition *) catalog_open(
		CATALOG_KIND_CONNECTOR, qualified(args->name), CATALOG_ALTER_CONNECTOR, false);

	if (!catalog_same_name(args->name, args->connector->name))
		catalog_hms_throw(call, HMS_META, "a connector can be renamed only in SQL");
	catalog_alter_definition(name_of(args->name), changes_of(args->connector, old));
}

static void
get_connector(HmsCall *call, void *arguments)
{
	HiveConnector connector = as_seen((CatalogDefinition *) catalog_get(
		CATALOG_KIND_CONNECTOR, qualified(((Arguments *) arguments)->name), false));

	catalog_hms_reply(call, &connector);
}

static void
get_connectors(HmsCall *call, void *arguments)
{
	List *found = catalog_definitions_in(CATALOG_CONNECTOR, qualified(NULL));
	ListCell *cell;

	foreach(cell, found)
		catalog_hms_reply_item(
			call, &(char *){catalog_fold(((CatalogDefinition *) lfirst(cell))->name)});
}

static void
drop_connector(HmsCall *call, void *arguments)
{
	Arguments *args = arguments;

	(void) catalog_drop_definition(name_of(args->name), args->if_exists);
}

/* clang-format off */
#define NAME NEEDS(1, name, text)
#define CONNECTOR(id) THRIFT_REQUIRED(Arguments, id, connector, &catalog_hive_connector)
#define IF_EXISTS FLAG(2, if_exists)

static const HmsMethod methods[] = {
	{"create_dataconnector", create_connector, THRIFT_MEMBERS(CONNECTOR(1)),
	 NULL, {HMS_ALREADY_EXISTS, HMS_INVALID_OBJECT, HMS_META}},
	{"create_dataconnector_req", create_connector, HMS_REQUEST(CONNECTOR(1)),
	 NULL, {HMS_ALREADY_EXISTS, HMS_INVALID_OBJECT, HMS_META}},
	{"alter_dataconnector", alter_connector, THRIFT_MEMBERS(NAME, CONNECTOR(2)),
	 NULL, {HMS_META, HMS_NO_SUCH_OBJECT}},
	{"alter_dataconnector_req", alter_connector, HMS_REQUEST(NAME, CONNECTOR(2)),
	 NULL, {HMS_META, HMS_NO_SUCH_OBJECT}},
	{"get_dataconnector_req", get_connector, HMS_REQUEST(NAME),
	 &catalog_hive_connector, {HMS_NO_SUCH_OBJECT, HMS_META}},
	{"get_dataconnectors", get_connectors, NULL, &catalog_thrift_texts, {HMS_META}},

	/* Hive gives the flag no id, so Thrift counts down from -1. */
	{"drop_dataconnector", drop_connector, THRIFT_MEMBERS(NAME, FLAG(-1, if_exists)),
	 NULL, {HMS_NO_SUCH_OBJECT, HMS_INVALID_OPERATION, HMS_META}},
	{"drop_dataconnector_req", drop_connector, HMS_REQUEST(NAME, IF_EXISTS),
	 NULL, {HMS_NO_SUCH_OBJECT, HMS_INVALID_OPERATION, HMS_META}},
	{0}
};
/* clang-format on */

const HmsFamily catalog_hms_connector_methods = {sizeof(Arguments), methods};
