/*
 * json.c
 *		Building and reading jsonb.
 */
#include "postgres.h"

#include "miscadmin.h"
#include "utils/builtins.h"
#include "utils/numeric.h"

#include "base/compat.h"
#include "base/error.h"
#include "base/json.h"
#include "base/text.h"

static JsonbValue
string_value(const char *str)
{
	JsonbValue value = {.type = jbvNull};

	if (str != NULL)
	{
		value.type = jbvString;
		value.val.string.val = unconstify(char *, str);
		value.val.string.len = (int) strlen(str);
	}
	return value;
}

static void
push_key(CatalogJson *json, const char *key)
{
	JsonbValue value = string_value(key);

	if (key != NULL)
		pushJsonbValue(&json->state, WJB_KEY, &value);
}

/* Starts a document, which is always an object. */
CatalogJson *
catalog_json_start(void)
{
	CatalogJson *json = palloc0(sizeof(CatalogJson));

	catalog_json_begin_object(json, NULL);
	return json;
}

/* Of members with the same key, the last one put is kept. */
Jsonb *
catalog_json_finish(CatalogJson *json)
{
	return JsonbValueToJsonb(pushJsonbValue(&json->state, WJB_END_OBJECT, NULL));
}

void
catalog_json_begin_object(CatalogJson *json, const char *key)
{
	push_key(json, key);
	pushJsonbValue(&json->state, WJB_BEGIN_OBJECT, NULL);
}

void
catalog_json_end_object(CatalogJson *json)
{
	pushJsonbValue(&json->state, WJB_END_OBJECT, NULL);
}

void
catalog_json_begin_array(CatalogJson *json, const char *key)
{
	push_key(json, key);
	pushJsonbValue(&json->state, WJB_BEGIN_ARRAY, NULL);
}

void
catalog_json_end_array(CatalogJson *json)
{
	pushJsonbValue(&json->state, WJB_END_ARRAY, NULL);
}

void
catalog_json_put(CatalogJson *json, const char *key, JsonbValue *value)
{
	JsonbValue null = {.type = jbvNull};

	push_key(json, key);
	pushJsonbValue(&json->state, key ? WJB_VALUE : WJB_ELEM, value ? value : &null);
}

void
catalog_json_put_text(CatalogJson *json, const char *key, const char *value)
{
	JsonbValue string = string_value(value);

	catalog_json_put(json, key, &string);
}

void
catalog_json_put_int(CatalogJson *json, const char *key, int64 value)
{
	JsonbValue number = {.type = jbvNumeric, .val.numeric = int64_to_numeric(value)};

	catalog_json_put(json, key, &number);
}

void
catalog_json_put_bool(CatalogJson *json, const char *key, bool value)
{
	JsonbValue boolean = {.type = jbvBool, .val.boolean = value};

	catalog_json_put(json, key, &boolean);
}

void
catalog_json_put_jsonb(CatalogJson *json, const char *key, Jsonb *value)
{
	JsonbValue binary = {.type = jbvNull};

	if (value != NULL)
		JsonbToJsonbValue(value, &binary);
	catalog_json_put(json, key, &binary);
}

void
catalog_json_put_strings(CatalogJson *json, const char *key, List *strings)
{
	ListCell *cell;

	catalog_json_begin_array(json, key);
	foreach(cell, strings)
		catalog_json_put_text(json, NULL, lfirst(cell));
	catalog_json_end_array(json);
}

/* Copies the members of an object, if there is one, into the open object. */
void
catalog_json_put_members(CatalogJson *json, Jsonb *object)
{
	List *members = object ? catalog_json_members(&object->root) : NIL;
	ListCell *cell;

	foreach(cell, members)
	{
		CatalogJsonMember *member = lfirst(cell);

		catalog_json_put(json, member->key, &member->value);
	}
}

/* A List of CatalogJsonMember.  Nested containers are of type jbvBinary. */
List *
catalog_json_members(JsonbContainer *container)
{
	JsonbIterator *iterator = JsonbIteratorInit(container);
	JsonbIteratorToken token;
	JsonbValue value;
	char *key = NULL;
	List *members = NIL;

	while ((token = JsonbIteratorNext(&iterator, &value, true)) != WJB_DONE)
	{
		CHECK_FOR_INTERRUPTS();
		if (token == WJB_KEY)
			key = catalog_json_scalar_text(&value);
		else if (token == WJB_VALUE || token == WJB_ELEM)
		{
			CatalogJsonMember *member = palloc(sizeof(CatalogJsonMember));

			member->key = key;
			member->value = value;
			members = lappend(members, member);
		}
	}
	return members;
}

/* NULL if there is no object, no such member, or the member is null. */
JsonbValue *
catalog_json_get(Jsonb *object, const char *key)
{
	JsonbValue *value;

	if (object == NULL)
		return NULL;
	value = getKeyJsonValueFromContainer(&object->root, key, (int) strlen(key), NULL);
	return value && value->type != jbvNull ? value : NULL;
}

char *
catalog_json_get_text(Jsonb *object, const char *key)
{
	JsonbValue *value = catalog_json_get(object, key);

	return value ? catalog_json_scalar_text(value) : NULL;
}

Jsonb *
catalog_json_get_jsonb(Jsonb *object, const char *key)
{
	JsonbValue *value = catalog_json_get(object, key);

	return value ? JsonbValueToJsonb(value) : NULL;
}

List *
catalog_json_get_strings(Jsonb *object, const char *key)
{
	return catalog_json_strings(catalog_json_get(object, key));
}

/* The elements of an array of scalars, if there is one, as text. */
List *
catalog_json_strings(JsonbValue *array)
{
	List *elements = array ? catalog_json_members(array->val.binary.data) : NIL;
	ListCell *cell;

	foreach(cell, elements)
		lfirst(cell) =
			catalog_json_scalar_text(&((CatalogJsonMember *) lfirst(cell))->value);
	return elements;
}

/* A string, number or boolean as text; NULL for anything else. */
char *
catalog_json_scalar_text(const JsonbValue *value)
{
	switch (value->type)
	{
		case jbvString:
			return pnstrdup(value->val.string.val, value->val.string.len);
		case jbvNumeric:
			return DatumGetCString(
				DirectFunctionCall1(numeric_out, NumericGetDatum(value->val.numeric)));
		case jbvBool:
			return pstrdup(value->val.boolean ? "true" : "false");
		default:
			return NULL;
	}
}

/* The value as JSON text, for quoting in a message. */
const char *
catalog_json_excerpt(JsonbValue *value)
{
	Jsonb *jsonb = JsonbValueToJsonb(value);

	return catalog_excerpt(JsonbToCString(NULL, &jsonb->root, (int) VARSIZE(jsonb)));
}

static void
parse(void *datum)
{
	*(Datum *) datum = DirectFunctionCall1(jsonb_in, *(Datum *) datum);
}

/* NULL unless the text is a JSON object that jsonb can hold. */
Jsonb *
catalog_json_try_parse(const char *text)
{
	Datum datum = CStringGetDatum(text);

	if (catalog_try(parse, &datum) != NULL || !JB_ROOT_IS_OBJECT(DatumGetJsonbP(datum)))
		return NULL;
	return DatumGetJsonbP(datum);
}

Jsonb *
catalog_json_empty(void)
{
	return catalog_json_finish(catalog_json_start());
}

/* Two null pointers are equal. */
bool
catalog_json_equal(Jsonb *a, Jsonb *b)
{
	return (a && b) ? compareJsonbContainers(&a->root, &b->root) == 0 : a == b;
}

/*
 * Compares two objects with the same keys.  Returns {"before": ..., "after": ...}
 * holding the members that differ, or NULL if none does.
 */
Jsonb *
catalog_json_difference(Jsonb *before, Jsonb *after)
{
	CatalogJson *old_values = catalog_json_start();
	CatalogJson *new_values = catalog_json_start();
	CatalogJson *both = catalog_json_start();
	List *members = catalog_json_members(&after->root);
	ListCell *cell;

	if (catalog_json_equal(before, after))
		return NULL;

	foreach(cell, members)
	{
		char *key = ((CatalogJsonMember *) lfirst(cell))->key;

		if (catalog_json_equal(catalog_json_get_jsonb(before, key),
							   catalog_json_get_jsonb(after, key)))
			continue;
		catalog_json_put(old_values, key, catalog_json_get(before, key));
		catalog_json_put(new_values, key, catalog_json_get(after, key));
	}
	catalog_json_put_jsonb(both, "before", catalog_json_finish(old_values));
	catalog_json_put_jsonb(both, "after", catalog_json_finish(new_values));
	return catalog_json_finish(both);
}
