/*
 * export_format.c
 *		The parts of an export's rows, written and read.
 *
 * docs/replication.md describes the format.  Nothing in it depends on a setting
 * or on how we store things, and whatever is read has its shape checked first.
 */
#include "postgres.h"

#include "utils/fmgrprotos.h"

#include "base/text.h"
#include "model/export_format.h"
#include "types/file_format.h"
#include "types/location.h"

#define UNIX_EPOCH_OFFSET ((POSTGRES_EPOCH_JDATE - UNIX_EPOCH_JDATE) * USECS_PER_DAY)

static void
require_shape(bool condition, const char *key, const char *shape)
{
	if (!condition)
		ereport(ERROR, (errcode(ERRCODE_INVALID_PARAMETER_VALUE),
						errmsg("invalid export: \"%s\" must be %s", key, shape)));
}

static JsonbValue *
member(Jsonb *object, const char *key, enum jbvType type, const char *shape,
	   bool required)
{
	JsonbValue *value = catalog_json_get(object, key);

	require_shape(value ? value->type == type : !required, key, shape);
	return value;
}

char *
catalog_export_text(Jsonb *object, const char *key, bool required)
{
	JsonbValue *value = member(object, key, jbvString, "a string", required);

	return value ? catalog_json_scalar_text(value) : NULL;
}

static Datum
number(Jsonb *object, const char *key)
{
	return NumericGetDatum(
		member(object, key, jbvNumeric, "a number", true)->val.numeric);
}

int64
catalog_export_int(Jsonb *object, const char *key)
{
	return DatumGetInt64(DirectFunctionCall1(numeric_int8, number(object, key)));
}

/* Microseconds since 1970.  A time that is not known is -infinity, and left out. */
TimestampTz
catalog_export_time(Jsonb *object, const char *key)
{
	int64 micros;

	if (catalog_json_get(object, key) == NULL)
		return DT_NOBEGIN;
	micros = catalog_export_int(object, key);
	require_shape(micros >= MIN_TIMESTAMP + UNIX_EPOCH_OFFSET, key, "a time");
	return micros - UNIX_EPOCH_OFFSET;
}

void
catalog_export_put_time(CatalogJson *json, const char *key, TimestampTz time)
{
	if (!TIMESTAMP_NOT_FINITE(time) && time <= PG_INT64_MAX - UNIX_EPOCH_OFFSET)
		catalog_json_put_int(json, key, time + UNIX_EPOCH_OFFSET);
}

bool
catalog_export_flag(Jsonb *object, const char *key)
{
	JsonbValue *value = member(object, key, jbvBool, "a boolean", false);

	return value != NULL && value->val.boolean;
}

Jsonb *
catalog_export_object(Jsonb *object, const char *key, bool required)
{
	JsonbValue *value = catalog_json_get(object, key);

	require_shape(value ? catalog_json_is_object(value) : !required, key, "an object");
	return value ? JsonbValueToJsonb(value) : NULL;
}

static List *
elements(Jsonb *object, const char *key, bool of_objects)
{
	const char *shape = of_objects ? "an array of objects" : "an array of strings";
	JsonbValue *array = catalog_json_get(object, key);
	List *parts;
	ListCell *cell;

	if (array == NULL)
		return NIL;
	require_shape(catalog_json_is_array(array), key, shape);
	parts = catalog_json_members(array->val.binary.data);
	foreach(cell, parts)
	{
		JsonbValue *value = &((CatalogJsonMember *) lfirst(cell))->value;

		require_shape(of_objects ? catalog_json_is_object(value)
								 : value->type == jbvString,
					  key, shape);
		if (of_objects)
			lfirst(cell) = JsonbValueToJsonb(value);
		else
			lfirst(cell) = catalog_json_scalar_text(value);
	}
	return parts;
}

List *
catalog_export_objects(Jsonb *object, const char *key)
{
	return elements(object, key, true);
}

List *
catalog_export_texts(Jsonb *object, const char *key)
{
	return elements(object, key, false);
}

List *
catalog_export_columns(Jsonb *object, const char *key)
{
	List *columns = catalog_export_objects(object, key);
	ListCell *cell;

	foreach(cell, columns)
	{
		Jsonb *json = lfirst(cell);
		CatalogColumn *column = palloc(sizeof(CatalogColumn));

		column->name = catalog_export_text(json, "name", true);
		column->type = catalog_export_text(json, "type", true);
		column->nullable = catalog_export_flag(json, "nullable");
		column->comment = catalog_export_text(json, "comment", false);
		lfirst(cell) = column;
	}
	return columns;
}

void
catalog_export_put_columns(CatalogJson *json, const char *key, List *columns)
{
	ListCell *cell;

	catalog_json_begin_array(json, key);
	foreach(cell, columns)
	{
		CatalogColumn *column = lfirst(cell);

		catalog_json_begin_object(json, NULL);
		catalog_json_put_text(json, "name", column->name);
		catalog_json_put_text(json, "type", column->type);
		catalog_json_put_bool(json, "nullable", column->nullable);
		catalog_json_put_text(json, "comment", column->comment);
		catalog_json_end_object(json);
	}
	catalog_json_end_array(json);
}

CatalogLayout
catalog_layout_of(CatalogTable *table, int64 descriptor_id)
{
	CatalogDescriptor *descriptor = catalog_table_descriptor(table, descriptor_id);
	CatalogSight sight = table->object.sight;

	return (CatalogLayout){
		descriptor->location, descriptor->storage,
		catalog_column_list_read(descriptor->columns_id, sight),
		catalog_column_list_read(descriptor->engine_columns_id, sight)};
}

Jsonb *
catalog_layout_to_json(CatalogLayout layout)
{
	CatalogJson *json = catalog_json_start();

	catalog_json_put_text(json, "location", layout.location);
	catalog_json_put_jsonb(json, "storage", layout.storage);
	catalog_export_put_columns(json, "columns", layout.columns);
	catalog_export_put_columns(json, "engine_columns", layout.engine_columns);
	return catalog_json_finish(json);
}

CatalogLayout
catalog_export_layout(Jsonb *object)
{
	CatalogLayout layout = {catalog_export_text(object, "location", false),
							catalog_export_object(object, "storage", true),
							catalog_export_columns(object, "columns"),
							catalog_export_columns(object, "engine_columns")};

	catalog_format_check(layout.storage);
	if (layout.location != NULL)
		catalog_location_check(layout.location);
	return layout;
}

static void
put_bytes(CatalogJson *json, const char *key, bytea *bytes)
{
	if (bytes != NULL)
		catalog_json_put_text(
			json, key,
			TextDatumGetCString(DirectFunctionCall2(
				binary_encode, PointerGetDatum(bytes), CStringGetTextDatum("hex"))));
}

static bytea *
get_bytes(Jsonb *object, const char *key)
{
	char *digits = catalog_export_text(object, key, false);

	if (digits == NULL)
		return NULL;
	return DatumGetByteaP(DirectFunctionCall2(
		binary_decode, CStringGetTextDatum(digits), CStringGetTextDatum("hex")));
}

static int
compare_statistics(const ListCell *first, const ListCell *second)
{
	const CatalogColumnStatistics *a = lfirst(first);
	const CatalogColumnStatistics *b = lfirst(second);
	int order = strcmp(a->column_name, b->column_name);

	return order != 0 ? order : strcmp(a->engine, b->engine);
}

/* An object whose one member is "statistics".  Equal lists give equal objects. */
Jsonb *
catalog_statistics_to_json(List *statistics)
{
	CatalogJson *json = catalog_json_start();
	ListCell *cell;

	list_sort(statistics, compare_statistics);
	catalog_json_begin_array(json, "statistics");
	foreach(cell, statistics)
	{
		CatalogColumnStatistics *column = lfirst(cell);

		catalog_json_begin_object(json, NULL);
		catalog_json_put_text(json, "column_name", column->column_name);
		catalog_json_put_text(json, "engine", column->engine);
		catalog_json_put_text(json, "min", column->min);
		catalog_json_put_text(json, "max", column->max);
		for (int i = 0; i < CATALOG_COLUMN_COUNTS; i++)
		{
			if (column->counts[i] != CATALOG_UNKNOWN_COUNT)
				catalog_json_put_int(json, catalog_column_count_names[i],
									 column->counts[i]);
		}

		/* As text, which can hold every digit, and NaN. */
		if (!(column->avg_length < 0))
			catalog_json_put_text(json, "avg_length",
								  psprintf("%.17g", column->avg_length));
		put_bytes(json, "bit_vector", column->bit_vector);
		put_bytes(json, "histogram", column->histogram);
		put_bytes(json, "engine_form", column->engine_form);
		catalog_export_put_time(json, "analyzed_at", column->analyzed_at);
		catalog_json_end_object(json);
	}
	catalog_json_end_array(json);
	return catalog_json_finish(json);
}

/* The member "statistics", as a List of CatalogColumnStatistics. */
List *
catalog_export_statistics(Jsonb *object)
{
	List *statistics = catalog_export_objects(object, "statistics");
	ListCell *cell;

	foreach(cell, statistics)
	{
		Jsonb *json = lfirst(cell);
		char *avg_length = catalog_export_text(json, "avg_length", false);
		CatalogColumnStatistics *column =
			catalog_statistics_new(catalog_export_text(json, "column_name", true),
								   catalog_export_text(json, "engine", true));

		column->min = catalog_export_text(json, "min", false);
		column->max = catalog_export_text(json, "max", false);
		for (int i = 0; i < CATALOG_COLUMN_COUNTS; i++)
		{
			if (catalog_json_get(json, catalog_column_count_names[i]) != NULL)
				column->counts[i] =
					catalog_export_int(json, catalog_column_count_names[i]);
		}
		if (avg_length != NULL)
			column->avg_length = DatumGetFloat8(
				DirectFunctionCall1(float8in, CStringGetDatum(avg_length)));
		column->bit_vector = get_bytes(json, "bit_vector");
		column->histogram = get_bytes(json, "histogram");
		column->engine_form = get_bytes(json, "engine_form");
		column->analyzed_at = catalog_export_time(json, "analyzed_at");
		lfirst(cell) = column;
	}
	return statistics;
}

Jsonb *
catalog_constraint_to_json(const CatalogConstraint *constraint)
{
	CatalogJson *json = catalog_json_start();

	catalog_json_put_text(json, "name", constraint->name);
	catalog_json_put_text(json, "constraint_type",
						  catalog_constraint_type_name(constraint->type));
	catalog_json_put_strings(json, "columns", constraint->columns);
	if (constraint->referenced_id != 0)
		catalog_json_put_int(json, "referenced_id", constraint->referenced_id);
	catalog_json_put_strings(json, "referenced_columns",
							 constraint->referenced_columns);
	catalog_json_put_text(json, "expression", constraint->expression);
	catalog_json_put_bool(json, "enable", constraint->enable);
	catalog_json_put_bool(json, "validate", constraint->validate);
	catalog_json_put_bool(json, "rely", constraint->rely);
	catalog_json_put_jsonb(json, "engine_fields", constraint->engine_fields);
	return catalog_json_finish(json);
}

/* Its referenced_id is the source's. */
CatalogConstraint *
catalog_export_constraint(Jsonb *object)
{
	CatalogConstraint *constraint = palloc0(sizeof(CatalogConstraint));

	constraint->name = catalog_export_text(object, "name", true);
	constraint->type =
		catalog_constraint_type(catalog_export_text(object, "constraint_type", true));
	constraint->columns = catalog_export_texts(object, "columns");
	if (constraint->type == CATALOG_FOREIGN_KEY)
		constraint->referenced_id = catalog_export_int(object, "referenced_id");
	constraint->referenced_columns = catalog_export_texts(object, "referenced_columns");
	constraint->expression = catalog_export_text(object, "expression", false);
	constraint->enable = catalog_export_flag(object, "enable");
	constraint->validate = catalog_export_flag(object, "validate");
	constraint->rely = catalog_export_flag(object, "rely");
	constraint->engine_fields = catalog_export_object(object, "engine_fields", false);
	return constraint;
}

/* Its name, and the fields that would create it.  Not for a connector. */
Jsonb *
catalog_definition_to_json(const CatalogDefinition *definition)
{
	CatalogJson *json = catalog_json_start();

	catalog_json_put_members(json, definition->body);
	catalog_json_put_text(json, "name", definition->name);
	catalog_json_put_jsonb(json, "engine_fields", definition->engine_fields);
	return catalog_json_finish(json);
}
