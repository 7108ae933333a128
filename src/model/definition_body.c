/*
 * definition_body.c
 *		The fields of each type of definition, and hiding a connector's secrets.
 *
 * A body has a member for each field of its type, which is null if not set.
 */
#include "postgres.h"

#include "base/json.h"
#include "base/text.h"
#include "model/constraint.h"
#include "model/definition.h"
#include "model/identity.h"
#include "types/properties.h"

#define MASK "********"

typedef struct FieldInput
{
	const char *name;
	JsonbValue *value;
	Jsonb *old_body;
	CatalogTable *table; /* of an index */
} FieldInput;

typedef struct Field
{
	CatalogDefinitionType type;
	const char *name;
	void (*put)(CatalogJson *body, const FieldInput *input); /* checks, too */
	bool required;
} Field;

static char *
text_of(const FieldInput *input)
{
	return catalog_altered_text(NULL, catalog_json_scalar_text(input->value));
}

static void
put_text(CatalogJson *body, const FieldInput *input)
{
	catalog_json_put_text(body, input->name, text_of(input));
}

static void
put_flag(CatalogJson *body, const FieldInput *input)
{
	catalog_json_put(body, input->name, input->value);
}

static void
put_map(CatalogJson *body, const FieldInput *input)
{
	catalog_json_put_jsonb(
		body, input->name,
		catalog_properties_merge(catalog_json_get_jsonb(input->old_body, input->name),
								 JsonbValueToJsonb(input->value)));
}

/* Unlike put_map(), quotes nothing of a bad value in its error. */
static void
put_secret_map(CatalogJson *body, const FieldInput *input)
{
	List *members = catalog_json_is_object(input->value)
						? catalog_json_members(input->value->val.binary.data)
						: NIL;
	bool flat = catalog_json_is_object(input->value);
	ListCell *cell;

	foreach(cell, members)
		flat &= ((CatalogJsonMember *) lfirst(cell))->value.type != jbvBinary;
	if (!flat)
		ereport(ERROR,
				(errcode(ERRCODE_INVALID_PARAMETER_VALUE),
				 errmsg("a connector's %s must be a flat JSON object", input->name)));
	put_map(body, input);
}

static void
put_type(CatalogJson *body, const FieldInput *input)
{
	char *type = text_of(input);

	catalog_json_put_text(body, input->name,
						  type ? catalog_type_to_string(catalog_type_parse(type))
							   : NULL);
}

static void
put_columns(CatalogJson *body, const FieldInput *input)
{
	List *columns = catalog_resolve_columns(
		input->table, catalog_definition_map(catalog_table_definition(input->table)),
		catalog_json_strings(input->value));

	if (columns != NIL)
		catalog_json_put_strings(body, input->name, columns);
}

/* A resource is {"type": "jar" | "file" | "archive", "uri": ...}, or a jar's URI. */
static void
put_resource(CatalogJson *body, JsonbValue *resource)
{
	Jsonb *object =
		catalog_json_is_object(resource) ? JsonbValueToJsonb(resource) : NULL;
	char *type = object ? catalog_json_get_text(object, "type") : "jar";
	JsonbValue *uri = object ? catalog_json_get(object, "uri") : resource;

	if (uri == NULL || uri->type != jbvString || type == NULL ||
		(object != NULL && JB_ROOT_COUNT(object) != 2) ||
		!(catalog_same_name(type, "jar") || catalog_same_name(type, "file") ||
		  catalog_same_name(type, "archive")))
		ereport(ERROR,
				(errcode(ERRCODE_INVALID_PARAMETER_VALUE),
				 errmsg("invalid resource %s", catalog_json_excerpt(resource)),
				 errhint("Give the URI of a jar, or an object with \"uri\" and a "
						 "\"type\" of jar, file or archive.")));

	catalog_json_begin_object(body, NULL);
	catalog_json_put_text(body, "type", catalog_fold(type));
	catalog_json_put(body, "uri", uri);
	catalog_json_end_object(body);
}

static void
put_resources(CatalogJson *body, const FieldInput *input)
{
	catalog_json_begin_array(body, input->name);
	if (catalog_json_is_array(input->value))
	{
		List *resources = catalog_json_members(input->value->val.binary.data);
		ListCell *cell;

		foreach(cell, resources)
			put_resource(body, &((CatalogJsonMember *) lfirst(cell))->value);
	}
	else
		put_resource(body, input->value);
	catalog_json_end_array(body);
}

/* Parameters and return types are in an engine's own syntax, so they are text. */
static const Field fields[] = {
	{CATALOG_FUNCTION, "class_name", put_text, false},
	{CATALOG_FUNCTION, "resources", put_resources, false},
	{CATALOG_FUNCTION, "body", put_text, false},
	{CATALOG_FUNCTION, "parameters", put_text, false},
	{CATALOG_FUNCTION, "return_type", put_text, false},
	{CATALOG_FUNCTION, "language", put_text, false},
	{CATALOG_FUNCTION, "comment", put_text, false},
	{CATALOG_FUNCTION, "properties", put_map, false},

	{CATALOG_PROCEDURE, "body", put_text, true},
	{CATALOG_PROCEDURE, "parameters", put_text, false},
	{CATALOG_PROCEDURE, "language", put_text, false},
	{CATALOG_PROCEDURE, "comment", put_text, false},
	{CATALOG_PROCEDURE, "properties", put_map, false},

	{CATALOG_CONNECTOR, "connector_type", put_text, true},
	{CATALOG_CONNECTOR, "url", put_text, true},
	{CATALOG_CONNECTOR, "secrets", put_secret_map, false},
	{CATALOG_CONNECTOR, "comment", put_text, false},
	{CATALOG_CONNECTOR, "properties", put_secret_map, false},

	{CATALOG_NAMED_TYPE, "data_type", put_type, true},
	{CATALOG_NAMED_TYPE, "comment", put_text, false},
	{CATALOG_NAMED_TYPE, "properties", put_map, false},

	{CATALOG_INDEX, "columns", put_columns, true},
	{CATALOG_INDEX, "handler", put_text, false},
	{CATALOG_INDEX, "index_table", put_text, false},
	{CATALOG_INDEX, "deferred_rebuild", put_flag, false},
	{CATALOG_INDEX, "comment", put_text, false},
	{CATALOG_INDEX, "properties", put_map, false},
};

/*
 * The definition's body, if it has one, with the given fields changed.  Maps
 * merge as properties do, and the empty string clears any other field.
 */
Jsonb *
catalog_body_merge(const CatalogDefinition *definition, CatalogTable *table,
				   Jsonb *changes)
{
	CatalogJson *json = catalog_json_start();
	Jsonb *body;

	for (const Field *field = fields; field < fields + lengthof(fields); field++)
	{
		FieldInput input = {field->name, catalog_json_get(changes, field->name),
							definition->body, table};

		if (field->type != definition->type)
			continue;
		catalog_json_put(json, field->name,
						 input.value ? NULL
									 : catalog_json_get(definition->body, field->name));
		if (input.value != NULL)
			field->put(json, &input);
	}
	body = catalog_json_finish(json);

	for (const Field *field = fields; field < fields + lengthof(fields); field++)
	{
		if (field->type == definition->type && field->required &&
			catalog_json_get(body, field->name) == NULL)
			ereport(ERROR, (errcode(ERRCODE_INVALID_PARAMETER_VALUE),
							errmsg("\"%s\" of \"%s\" cannot be null or empty",
								   field->name, definition->name)));
	}
	if (definition->type == CATALOG_FUNCTION &&
		!catalog_json_get(body, "class_name") == !catalog_json_get(body, "body"))
		ereport(ERROR, (errcode(ERRCODE_INVALID_PARAMETER_VALUE),
						errmsg("function \"%s\" needs either a class_name or a body",
							   definition->name)));
	return body;
}

/* Hive keeps a connector's password among its properties, so users will too. */
static bool
names_a_secret(const char *name)
{
	static const char *const words[] = {"pass",		  "pwd", "secret", "token",
										"credential", "key", "auth",   "sig"};
	char *folded = catalog_fold(name);

	for (size_t i = 0; i < lengthof(words); i++)
	{
		if (strstr(folded, words[i]) != NULL)
			return true;
	}
	return false;
}

/* The "=" of the first parameter with a suspicious name; NULL if there is none. */
static const char *
find_secret_parameter(const char *text)
{
	for (const char *equals = strchr(text, '='); equals != NULL;
		 equals = strchr(equals + 1, '='))
	{
		const char *name = equals;

		while (name > text && strchr("?&;/(,=", name[-1]) == NULL)
			name--;
		if (names_a_secret(pnstrdup(name, equals - name)))
			return equals;
	}
	return NULL;
}

static char *
mask_parameters(const char *text)
{
	const char *equals = find_secret_parameter(text);

	return equals ? psprintf("%.*s=" MASK, (int) (equals - text), text) : pstrdup(text);
}

/*
 * Drivers spell URLs in too many ways, and passwords hold too many kinds of
 * character, to pick a secret out.  So this hides the user information, and all
 * that follows the first parameter with a suspicious name.  If an "@" follows that
 * too, either could be part of a password, and only the scheme is safe to show.
 */
static char *
mask_url(const char *url)
{
	const char *scheme_end = strstr(url, "://");
	const char *equals = find_secret_parameter(url);
	const char *at = strrchr(url, '@');
	int shown = 0;

	if (at == NULL)
		return mask_parameters(url);
	if (scheme_end != NULL && url + strcspn(url, "@=/") == scheme_end + 1)
		shown = (int) (scheme_end - url) + 3;
	return psprintf("%.*s" MASK "%s", shown, url,
					equals != NULL && equals < at ? "" : mask_parameters(at));
}

static void
put_masked(CatalogJson *json, Jsonb *body, const char *field, bool mask_all)
{
	Jsonb *map = catalog_json_get_jsonb(body, field);
	List *members = map ? catalog_json_members(&map->root) : NIL;
	ListCell *cell;

	catalog_json_begin_object(json, field);
	foreach(cell, members)
	{
		CatalogJsonMember *member = lfirst(cell);
		char *value = catalog_json_scalar_text(&member->value);

		if (mask_all || names_a_secret(member->key))
			value = MASK;
		else if (strstr(value, "://") != NULL || strncmp(value, "jdbc:", 5) == 0)
			value = mask_url(value);
		else
			value = mask_parameters(value);
		catalog_json_put_text(json, member->key, value);
	}
	catalog_json_end_object(json);
}

/* The body as views and events give it. */
Jsonb *
catalog_body_shown(const CatalogDefinition *definition)
{
	CatalogJson *json = catalog_json_start();

	if (definition->type != CATALOG_CONNECTOR)
		return definition->body;
	catalog_json_put_members(json, definition->body);
	catalog_json_put_text(json, "url",
						  mask_url(catalog_json_get_text(definition->body, "url")));
	put_masked(json, definition->body, "secrets", true);
	put_masked(json, definition->body, "properties", false);
	return catalog_json_finish(json);
}

/*
 * The body for an engine, which cannot use a connector without its secrets.  Only
 * the very role that owns it gets those.  An owner's other rights also go to whoever
 * owns the catalog, and that is often the role of a gateway's anonymous clients.
 */
Jsonb *
catalog_body_for_use(const CatalogDefinition *definition)
{
	return definition->object.owner == catalog_acting_role()
			   ? definition->body
			   : catalog_body_shown(definition);
}
