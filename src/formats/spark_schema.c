/*
 * spark_schema.c
 *		The JSON in which Spark writes down a schema.
 *
 * It comes from a table's properties, where anyone may have put anything, so what
 * is malformed gives no result and never an error.
 */
#include "postgres.h"

#include "miscadmin.h"

#include "base/json.h"
#include "base/limits.h"
#include "base/text.h"
#include "formats/spark_schema.h"
#include "types/data_type.h"

static bool append_type(StringInfo buf, JsonbValue *type, int depth);

static JsonbValue *
member(JsonbValue *object, const char *key)
{
	if (object == NULL || !catalog_json_is_object(object))
		return NULL;
	return getKeyJsonValueFromContainer(object->val.binary.data, key, (int) strlen(key),
										NULL);
}

static char *
text_member(JsonbValue *object, const char *key)
{
	JsonbValue *value = member(object, key);

	return value ? catalog_json_scalar_text(value) : NULL;
}

static List *
fields_of(JsonbValue *type)
{
	JsonbValue *array = member(type, "fields");
	List *fields = array && catalog_json_is_array(array)
					   ? catalog_json_members(array->val.binary.data)
					   : NIL;
	ListCell *cell;

	foreach(cell, fields)
		lfirst(cell) = &((CatalogJsonMember *) lfirst(cell))->value;
	return fields;
}

static bool
append_struct(StringInfo buf, JsonbValue *type, int depth)
{
	List *fields = fields_of(type);
	ListCell *cell;

	appendStringInfoString(buf, "struct<");
	foreach(cell, fields)
	{
		char *name = text_member(lfirst(cell), "name");

		if (name == NULL)
			return false;
		if (foreach_current_index(cell) > 0)
			appendStringInfoChar(buf, ',');
		catalog_append_field_name(buf, name, false);
		appendStringInfoChar(buf, ':');
		if (!append_type(buf, member(lfirst(cell), "type"), depth))
			return false;
	}
	return true;
}

static bool
append_type(StringInfo buf, JsonbValue *type, int depth)
{
	char *kind = text_member(type, "type");
	bool is_valid = false;

	check_stack_depth();
	if (type == NULL || depth++ > CATALOG_MAX_TYPE_DEPTH)
		return false;
	if (type->type == jbvString)
	{
		appendStringInfoString(buf, catalog_json_scalar_text(type));
		return true;
	}
	if (catalog_same_text(kind, "udt"))
		return append_type(buf, member(type, "sqlType"), depth);

	if (catalog_same_text(kind, "struct"))
		is_valid = append_struct(buf, type, depth);
	else if (catalog_same_text(kind, "array"))
	{
		appendStringInfoString(buf, "array<");
		is_valid = append_type(buf, member(type, "elementType"), depth);
	}
	else if (catalog_same_text(kind, "map"))
	{
		appendStringInfoString(buf, "map<");
		is_valid = append_type(buf, member(type, "keyType"), depth);
		appendStringInfoChar(buf, ',');
		is_valid &= append_type(buf, member(type, "valueType"), depth);
	}
	appendStringInfoChar(buf, '>');
	return is_valid;
}

static CatalogColumn *
column_of(JsonbValue *field, StringInfo buf)
{
	CatalogColumn *column = palloc(sizeof(CatalogColumn));
	JsonbValue *metadata = member(field, "metadata");
	char *declared = text_member(metadata, "__CHAR_VARCHAR_TYPE_STRING");
	CatalogType *type;

	resetStringInfo(buf);
	column->name = text_member(field, "name");
	if (column->name == NULL || !append_type(buf, member(field, "type"), 0))
		return NULL;

	/* Spark computes with char and varchar as string, and notes what was declared. */
	type = catalog_type_try_parse(declared ? declared : buf->data);
	column->type = type ? catalog_type_to_string(type) : pstrdup(buf->data);
	column->nullable = !catalog_same_text(text_member(field, "nullable"), "false");
	column->comment = text_member(metadata, "comment");
	return column;
}

/* A List of CatalogColumn; NIL if this is no schema. */
List *
catalog_spark_columns(const char *json)
{
	Jsonb *document = catalog_json_try_parse(json);
	JsonbValue schema;
	StringInfoData buf;
	List *columns;
	ListCell *cell;

	if (document == NULL)
		return NIL;
	JsonbToJsonbValue(document, &schema);
	initStringInfo(&buf);
	columns = fields_of(&schema);
	foreach(cell, columns)
	{
		if ((lfirst(cell) = column_of(lfirst(cell), &buf)) == NULL)
			return NIL;
	}
	return columns;
}
