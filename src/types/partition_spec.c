/*
 * partition_spec.c
 *		The SQL type partition_spec and its functions.
 *
 * A datum is the canonical partition name.  Output, comparison and hashing are
 * therefore the server's own functions; see partition_spec.sql.
 */
#include "postgres.h"

#include "catalog/pg_type.h"
#include "miscadmin.h"
#include "utils/array.h"
#include "utils/builtins.h"
#include "utils/jsonb.h"

#include "base/text.h"
#include "types/binary_io.h"
#include "types/partition_name.h"

PG_FUNCTION_INFO_V1(catalog_partition_spec_in);
PG_FUNCTION_INFO_V1(catalog_partition_spec_recv);
PG_FUNCTION_INFO_V1(catalog_partition_spec_send);
PG_FUNCTION_INFO_V1(catalog_partition_spec_from_arrays);
PG_FUNCTION_INFO_V1(catalog_partition_spec_from_jsonb);
PG_FUNCTION_INFO_V1(catalog_partition_spec_to_jsonb);
PG_FUNCTION_INFO_V1(catalog_partition_spec_value);
PG_FUNCTION_INFO_V1(catalog_partition_spec_contains);

/*
 * Checks a name and makes a datum of its canonical form.  The constructors come
 * through here too, so that the rules for a name are all in its parser.
 */
static Datum
make_spec(const char *str)
{
	CatalogPartitionName name;
	StringInfoData buf;

	catalog_partition_name_parse(str, &name);
	initStringInfo(&buf);
	catalog_partition_name_append(&buf, &name);
	return catalog_partition_spec_datum(buf.data, buf.len);
}

static void
spec_argument(FunctionCallInfo fcinfo, int n, CatalogPartitionName *name)
{
	catalog_partition_name_parse(TextDatumGetCString(PG_GETARG_DATUM(n)), name);
}

/* The position of a key in a name, or -1. */
static int
find_key(const CatalogPartitionName *name, const char *key)
{
	for (int i = 0; i < name->count; i++)
	{
		if (catalog_same_name(name->keys[i], key))
			return i;
	}
	return -1;
}

Datum
catalog_partition_spec_in(PG_FUNCTION_ARGS)
{
	return make_spec(PG_GETARG_CSTRING(0));
}

Datum
catalog_partition_spec_recv(PG_FUNCTION_ARGS)
{
	return make_spec(
		catalog_receive_text((StringInfo) PG_GETARG_POINTER(0), "partition_spec"));
}

Datum
catalog_partition_spec_send(PG_FUNCTION_ARGS)
{
	PG_RETURN_BYTEA_P(catalog_send_text(PG_GETARG_TEXT_PP(0)));
}

/* The elements of a text array as a list of strings and NULLs. */
static List *
array_strings(ArrayType *array, const char *argument)
{
	List *strings = NIL;
	Datum *elements;
	bool *nulls;
	int count;

	if (ARR_NDIM(array) > 1)
		ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
				errmsg("argument \"%s\" must be a one-dimensional array", argument));

	deconstruct_array(array, TEXTOID, -1, false, TYPALIGN_INT, &elements, &nulls,
					  &count);
	for (int i = 0; i < count; i++)
	{
		CHECK_FOR_INTERRUPTS();
		strings = lappend(strings, nulls[i] ? NULL : TextDatumGetCString(elements[i]));
	}
	return strings;
}

/* partition_spec(keys, vals) */
Datum
catalog_partition_spec_from_arrays(PG_FUNCTION_ARGS)
{
	List *keys = array_strings(PG_GETARG_ARRAYTYPE_P(0), "keys");
	List *values = array_strings(PG_GETARG_ARRAYTYPE_P(1), "vals");
	ListCell *key;
	ListCell *value;
	StringInfoData buf;

	if (keys == NIL || list_length(keys) != list_length(values))
		ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
				errmsg("a partition name needs one or more keys and a value for each"),
				errdetail("The arrays of keys and values have lengths %d and %d.",
						  list_length(keys), list_length(values)));

	initStringInfo(&buf);
	forboth(key, keys, value, values)
	{
		CHECK_FOR_INTERRUPTS();

		if (lfirst(key) == NULL)
			ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
					errmsg("a partition key must not be null"));
		catalog_partition_name_append_part(&buf, buf.len == 0, lfirst(key),
										   lfirst(value));
	}
	return make_spec(buf.data);
}

/* A JSON scalar as a partition value. */
static const char *
json_to_value(const JsonbValue *json, const char *key)
{
	switch (json->type)
	{
		case jbvString:
			return pnstrdup(json->val.string.val, json->val.string.len);
		case jbvNumeric:
			return DatumGetCString(
				DirectFunctionCall1(numeric_out, NumericGetDatum(json->val.numeric)));
		case jbvBool:
			return json->val.boolean ? "true" : "false";
		case jbvNull:
			break;
		default:
			ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
					errmsg("value of partition key \"%s\" must be a JSON scalar",
						   catalog_excerpt(key)));
	}
	return NULL;
}

/* The cast from jsonb.  The keys come in jsonb's order, as no other is known. */
Datum
catalog_partition_spec_from_jsonb(PG_FUNCTION_ARGS)
{
	Jsonb *object = PG_GETARG_JSONB_P(0);
	JsonbIterator *iterator = JsonbIteratorInit(&object->root);
	JsonbIteratorToken token;
	JsonbValue json;
	const char *key = NULL;
	StringInfoData buf;

	if (!JB_ROOT_IS_OBJECT(object) || JB_ROOT_COUNT(object) == 0)
		ereport(
			ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
			errmsg(
				"only a JSON object with one or more keys can be cast to partition_spec"));

	initStringInfo(&buf);
	while ((token = JsonbIteratorNext(&iterator, &json, true)) != WJB_DONE)
	{
		CHECK_FOR_INTERRUPTS();

		if (token == WJB_KEY)
			key = pnstrdup(json.val.string.val, json.val.string.len);
		else if (token == WJB_VALUE)
			catalog_partition_name_append_part(&buf, buf.len == 0, key,
											   json_to_value(&json, key));
	}
	return make_spec(buf.data);
}

/* Pushes a string, or JSON's null for NULL. */
static void
push_string(JsonbParseState **state, JsonbIteratorToken token, char *str)
{
	JsonbValue json = {.type = jbvNull};

	if (str != NULL)
	{
		json.type = jbvString;
		json.val.string.val = str;
		json.val.string.len = (int) strlen(str);
	}
	(void) pushJsonbValue(state, token, &json);
}

/* The cast to jsonb. */
Datum
catalog_partition_spec_to_jsonb(PG_FUNCTION_ARGS)
{
	CatalogPartitionName name;
	JsonbParseState *state = NULL;

	spec_argument(fcinfo, 0, &name);

	(void) pushJsonbValue(&state, WJB_BEGIN_OBJECT, NULL);
	for (int i = 0; i < name.count; i++)
	{
		push_string(&state, WJB_KEY, name.keys[i]);
		push_string(&state, WJB_VALUE, name.values[i]);
	}
	PG_RETURN_JSONB_P(JsonbValueToJsonb(pushJsonbValue(&state, WJB_END_OBJECT, NULL)));
}

/* spec ->> key */
Datum
catalog_partition_spec_value(PG_FUNCTION_ARGS)
{
	CatalogPartitionName name;
	int position;

	spec_argument(fcinfo, 0, &name);
	position = find_key(&name, TextDatumGetCString(PG_GETARG_DATUM(1)));
	if (position < 0 || name.values[position] == NULL)
		PG_RETURN_NULL();
	return CStringGetTextDatum(name.values[position]);
}

/* whole @> part */
Datum
catalog_partition_spec_contains(PG_FUNCTION_ARGS)
{
	CatalogPartitionName whole;
	CatalogPartitionName part;

	spec_argument(fcinfo, 0, &whole);
	spec_argument(fcinfo, 1, &part);

	for (int i = 0; i < part.count; i++)
	{
		int position = find_key(&whole, part.keys[i]);

		if (position < 0 || !catalog_same_text(whole.values[position], part.values[i]))
			PG_RETURN_BOOL(false);
	}
	PG_RETURN_BOOL(true);
}
