/*
 * properties.c
 *		An object's properties: a flat JSON object of strings.
 */
#include "postgres.h"

#include "base/json.h"
#include "base/limits.h"
#include "base/text.h"
#include "types/properties.h"

void
catalog_require_json_object(Jsonb *value, const char *what)
{
	JsonbValue whole;

	if (JB_ROOT_IS_OBJECT(value))
		return;
	JsonbToJsonbValue(value, &whole);
	ereport(ERROR, (errcode(ERRCODE_INVALID_PARAMETER_VALUE),
					errmsg("%s must be a JSON object, not %s", what,
						   catalog_json_excerpt(&whole))));
}

static void
put_property(CatalogJson *json, CatalogJsonMember *member, size_t *bytes)
{
	char *value = catalog_json_scalar_text(&member->value);

	if (value == NULL)
		ereport(ERROR, (errcode(ERRCODE_INVALID_PARAMETER_VALUE),
						errmsg("property \"%s\" has the nested value %s",
							   catalog_excerpt(member->key),
							   catalog_json_excerpt(&member->value)),
						errhint("A property is a string, a number or a boolean.")));

	*bytes += strlen(member->key) + strlen(value);
	if (*bytes > CATALOG_MAX_PROPERTIES_BYTES)
		ereport(ERROR, (errcode(ERRCODE_PROGRAM_LIMIT_EXCEEDED),
						errmsg("properties are too large at \"%s\"",
							   catalog_excerpt(member->key)),
						errdetail("One object's properties can have at most %d bytes.",
								  CATALOG_MAX_PROPERTIES_BYTES)));
	catalog_json_put_text(json, member->key, value);
}

/*
 * Applies a user's changes, in which null removes a key.  Either argument may be
 * a null pointer; the result is always an object.
 */
Jsonb *
catalog_properties_merge(Jsonb *base, Jsonb *changes)
{
	CatalogJson *json;
	List *members;
	ListCell *cell;
	size_t bytes = 0;

	if (changes == NULL)
		return base ? base : catalog_json_empty();
	catalog_require_json_object(changes, "properties");

	json = catalog_json_start();
	members = base ? catalog_json_members(&base->root) : NIL;
	foreach(cell, members)
	{
		CatalogJsonMember *member = lfirst(cell);

		if (!getKeyJsonValueFromContainer(&changes->root, member->key,
										  (int) strlen(member->key), NULL))
			put_property(json, member, &bytes);
	}

	members = catalog_json_members(&changes->root);
	foreach(cell, members)
	{
		CatalogJsonMember *member = lfirst(cell);

		if (member->value.type != jbvNull)
			put_property(json, member, &bytes);
	}
	return catalog_json_finish(json);
}

/* The change that sets one property, or removes it if the value is NULL. */
Jsonb *
catalog_properties_one(const char *key, const char *value)
{
	CatalogJson *json = catalog_json_start();

	catalog_json_put_text(json, key, value);
	return catalog_json_finish(json);
}

/* The changes that make one object of another.  Either may be a null pointer. */
Jsonb *
catalog_properties_difference(Jsonb *before, Jsonb *after)
{
	CatalogJson *json = catalog_json_start();
	List *members = before ? catalog_json_members(&before->root) : NIL;
	ListCell *cell;

	foreach(cell, members)
	{
		char *key = ((CatalogJsonMember *) lfirst(cell))->key;

		if (catalog_json_get(after, key) == NULL)
			catalog_json_put(json, key, NULL);
	}

	members = after ? catalog_json_members(&after->root) : NIL;
	foreach(cell, members)
	{
		CatalogJsonMember *member = lfirst(cell);

		if (!catalog_same_text(catalog_json_get_text(before, member->key),
							   catalog_json_scalar_text(&member->value)))
			catalog_json_put(json, member->key, &member->value);
	}
	return catalog_json_finish(json);
}

/* As engines read a flag: anything but "true", in any case, is false.  So is NULL. */
bool
catalog_is_true(const char *value)
{
	return value != NULL && catalog_same_name(value, "true");
}
