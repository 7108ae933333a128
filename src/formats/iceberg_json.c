/*
 * iceberg_json.c
 *		Reading the members of Iceberg's JSON, and reporting a corrupt file.
 */
#include "postgres.h"

#include "formats/iceberg_json.h"
#include "formats/iceberg_metadata.h"

void
catalog_iceberg_corrupt(const char *file, const char *problem)
{
	ereport(ERROR, (errcode(ERRCODE_DATA_EXCEPTION),
					errmsg("Iceberg file \"%s\" is corrupt: %s", file, problem)));
}

static void
expect(bool holds, CatalogIcebergObject object, const char *key, const char *what)
{
	if (!holds)
		catalog_iceberg_corrupt(object.file, psprintf("\"%s\" is not %s", key, what));
}

JsonbValue *
catalog_iceberg_member(CatalogIcebergObject object, const char *key, bool required)
{
	JsonbValue *value =
		getKeyJsonValueFromContainer(object.container, key, (int) strlen(key), NULL);

	if (value != NULL && value->type != jbvNull)
		return value;
	if (required)
		catalog_iceberg_corrupt(object.file, psprintf("\"%s\" is missing", key));
	return NULL;
}

char *
catalog_iceberg_text(CatalogIcebergObject object, const char *key, bool required)
{
	JsonbValue *value = catalog_iceberg_member(object, key, required);

	if (value == NULL)
		return NULL;
	expect(value->type == jbvString, object, key, "a string");
	return catalog_json_scalar_text(value);
}

/* CATALOG_ICEBERG_ABSENT if there is none. */
int64
catalog_iceberg_long(CatalogIcebergObject object, const char *key, bool required)
{
	JsonbValue *value = catalog_iceberg_member(object, key, required);
	char *digits;
	char *end;
	int64 number;

	if (value == NULL)
		return CATALOG_ICEBERG_ABSENT;
	expect(value->type == jbvNumeric, object, key, "a number");

	digits = catalog_json_scalar_text(value);
	errno = 0;
	number = strtoi64(digits, &end, 10);
	expect(errno == 0 && *end == '\0', object, key, "a 64-bit integer");
	return number;
}

int32
catalog_iceberg_int(CatalogIcebergObject object, const char *key, bool required)
{
	int64 number = catalog_iceberg_long(object, key, required);

	expect(number >= PG_INT32_MIN && number <= PG_INT32_MAX, object, key,
		   "a 32-bit integer");
	return (int32) number;
}

/* Its container is NULL if there is none. */
CatalogIcebergObject
catalog_iceberg_object(CatalogIcebergObject object, const char *key, bool required)
{
	JsonbValue *value = catalog_iceberg_member(object, key, required);

	expect(value == NULL || catalog_json_is_object(value), object, key, "an object");
	return (CatalogIcebergObject){object.file, value ? value->val.binary.data : NULL};
}

static List *
elements_of(CatalogIcebergObject object, const char *key, bool required)
{
	JsonbValue *value = catalog_iceberg_member(object, key, required);

	if (value == NULL)
		return NIL;
	expect(catalog_json_is_array(value), object, key, "an array");
	return catalog_json_members(value->val.binary.data);
}

/* An array of objects, as a List of CatalogIcebergObject. */
List *
catalog_iceberg_objects(CatalogIcebergObject object, const char *key, bool required)
{
	List *elements = elements_of(object, key, required);
	ListCell *cell;

	foreach(cell, elements)
	{
		JsonbValue *value = &((CatalogJsonMember *) lfirst(cell))->value;
		CatalogIcebergObject *element = palloc(sizeof(CatalogIcebergObject));

		expect(catalog_json_is_object(value), object, key, "an array of objects");
		*element = (CatalogIcebergObject){object.file, value->val.binary.data};
		lfirst(cell) = element;
	}
	return elements;
}

/* A required array of strings. */
List *
catalog_iceberg_texts(CatalogIcebergObject object, const char *key)
{
	List *elements = elements_of(object, key, true);
	ListCell *cell;

	foreach(cell, elements)
	{
		JsonbValue *value = &((CatalogJsonMember *) lfirst(cell))->value;

		expect(value->type == jbvString, object, key, "an array of strings");
		lfirst(cell) = catalog_json_scalar_text(value);
	}
	return elements;
}
