/*
 * file_format.c
 *		How a Hive table's files are laid out: the "storage" argument.
 *
 * It is stored as a JSON object with the members in storage_fields[], which are
 * those of Hive's StorageDescriptor less the columns and the location.
 */
#include "postgres.h"

#include "lib/stringinfo.h"

#include "base/json.h"
#include "base/text.h"
#include "types/file_format.h"
#include "types/properties.h"

#define HIVE_IO "org.apache.hadoop.hive.ql.io."
#define HIVE_SERDE "org.apache.hadoop.hive.serde2."
#define TEXT_INPUT "org.apache.hadoop.mapred.TextInputFormat"
#define TEXT_OUTPUT HIVE_IO "HiveIgnoreKeyTextOutputFormat"

typedef struct FileFormat
{
	const char *name;
	const char *input_format;
	const char *output_format;
	const char *serde;
} FileFormat;

static const FileFormat file_formats[] = {
	{"parquet", HIVE_IO "parquet.MapredParquetInputFormat",
	 HIVE_IO "parquet.MapredParquetOutputFormat",
	 HIVE_IO "parquet.serde.ParquetHiveSerDe"},
	{"orc", HIVE_IO "orc.OrcInputFormat", HIVE_IO "orc.OrcOutputFormat",
	 HIVE_IO "orc.OrcSerde"},
	{"avro", HIVE_IO "avro.AvroContainerInputFormat",
	 HIVE_IO "avro.AvroContainerOutputFormat", HIVE_SERDE "avro.AvroSerDe"},
	{"textfile", TEXT_INPUT, TEXT_OUTPUT, HIVE_SERDE "lazy.LazySimpleSerDe"},
	{"csv", TEXT_INPUT, TEXT_OUTPUT, HIVE_SERDE "OpenCSVSerde"},
	{"json", TEXT_INPUT, TEXT_OUTPUT, "org.apache.hive.hcatalog.data.JsonSerDe"},
	{"sequencefile", "org.apache.hadoop.mapred.SequenceFileInputFormat",
	 HIVE_IO "HiveSequenceFileOutputFormat", HIVE_SERDE "lazy.LazySimpleSerDe"},
	{"rcfile", HIVE_IO "RCFileInputFormat", HIVE_IO "RCFileOutputFormat",
	 HIVE_SERDE "columnar.LazyBinaryColumnarSerDe"},
};

static bool
is_string(JsonbValue *value)
{
	return value->type == jbvString;
}

static bool
is_boolean(JsonbValue *value)
{
	return value->type == jbvBool;
}

static bool
is_count(JsonbValue *value)
{
	char *digits = value->type == jbvNumeric ? catalog_json_scalar_text(value) : "";
	size_t length = strlen(digits);

	return length > 0 && length <= 9 && strspn(digits, "0123456789") == length &&
		   *digits != '0';
}

static bool
is_map(JsonbValue *value)
{
	return catalog_json_is_object(value);
}

static bool
is_array_of(JsonbValue *value, bool (*is_element)(JsonbValue *))
{
	List *elements;
	ListCell *cell;

	if (!catalog_json_is_array(value))
		return false;
	elements = catalog_json_members(value->val.binary.data);
	foreach(cell, elements)
	{
		if (!is_element(&((CatalogJsonMember *) lfirst(cell))->value))
			return false;
	}
	return true;
}

static bool
is_strings(JsonbValue *value)
{
	return is_array_of(value, is_string);
}

static bool
is_string_lists(JsonbValue *value)
{
	return is_array_of(value, is_strings);
}

static bool
is_direction(JsonbValue *value)
{
	char *word = catalog_json_scalar_text(value);

	return catalog_same_text(word, "asc") || catalog_same_text(word, "desc");
}

static bool
is_directions(JsonbValue *value)
{
	return is_array_of(value, is_direction);
}

typedef struct StorageField
{
	const char *name;
	bool (*is_valid)(JsonbValue *value);
	const char *expected;
	bool names_columns;
} StorageField;

static const StorageField storage_fields[] = {
	{"format", is_string, "a string", false},
	{"input_format", is_string, "a string", false},
	{"output_format", is_string, "a string", false},
	{"serde", is_string, "a string", false},
	{"serde_name", is_string, "a string", false},
	{"serde_properties", is_map, "an object", false},
	{"bucket_count", is_count, "a positive integer", false},
	{"bucket_columns", is_strings, "an array of strings", true},
	{"sort_columns", is_strings, "an array of strings", true},
	{"sort_directions", is_directions, "an array of \"asc\" and \"desc\"", false},
	{"skewed_columns", is_strings, "an array of strings", true},
	{"skewed_values", is_string_lists, "an array of arrays of strings", false},
	{"skewed_locations", is_strings, "an array of strings", false},
	{"located_values", is_string_lists, "an array of arrays of strings", false},
	{"stored_as_directories", is_boolean, "a boolean", false},
	{"compressed", is_boolean, "a boolean", false},
	{"parameters", is_map, "an object", false},
	{CATALOG_ENGINE_FIELDS, is_map, "an object", false},
};

/* The storage of a format given by name. */
Jsonb *
catalog_format_storage(const char *format)
{
	StringInfoData known;

	initStringInfo(&known);
	for (size_t i = 0; i < lengthof(file_formats); i++)
	{
		if (catalog_same_name(format, file_formats[i].name))
		{
			CatalogJson *json = catalog_json_start();

			catalog_json_put_text(json, "input_format", file_formats[i].input_format);
			catalog_json_put_text(json, "output_format", file_formats[i].output_format);
			catalog_json_put_text(json, "serde", file_formats[i].serde);
			return catalog_json_finish(json);
		}
		appendStringInfo(&known, "%s%s", i > 0 ? ", " : "", file_formats[i].name);
	}
	ereport(ERROR, (errcode(ERRCODE_INVALID_PARAMETER_VALUE),
					errmsg("unknown file format \"%s\"", catalog_excerpt(format)),
					errhint("The formats are %s.", known.data)));
}

/* The name of the format that the classes amount to; "custom" if none. */
char *
catalog_format_name(Jsonb *storage)
{
	char *input_format = catalog_json_get_text(storage, "input_format");
	char *serde = catalog_json_get_text(storage, "serde");
	const char *name = NULL;

	for (size_t i = 0; i < lengthof(file_formats); i++)
	{
		if (catalog_same_text(input_format, file_formats[i].input_format) &&
			(name == NULL || catalog_same_text(serde, file_formats[i].serde)))
			name = file_formats[i].name;
	}
	return pstrdup(name ? name : "custom");
}

static void
check_member(CatalogJsonMember *member)
{
	StringInfoData known;

	initStringInfo(&known);
	for (size_t i = 0; i < lengthof(storage_fields); i++)
	{
		const StorageField *field = &storage_fields[i];

		appendStringInfo(&known, "%s%s", i > 0 ? ", " : "", field->name);
		if (strcmp(member->key, field->name) != 0)
			continue;
		if (member->value.type == jbvNull || field->is_valid(&member->value))
			return;
		ereport(ERROR, (errcode(ERRCODE_INVALID_PARAMETER_VALUE),
						errmsg("storage field \"%s\" must be %s, not %s", field->name,
							   field->expected, catalog_json_excerpt(&member->value))));
	}
	ereport(ERROR,
			(errcode(ERRCODE_INVALID_PARAMETER_VALUE),
			 errmsg("unknown storage field \"%s\"", catalog_excerpt(member->key)),
			 errhint("The fields are %s.", known.data)));
}

/* Checks each field by itself.  Engines store some that disagree with each other. */
void
catalog_format_check(Jsonb *storage)
{
	List *members;
	ListCell *cell;

	catalog_require_json_object(storage, "storage");
	members = catalog_json_members(&storage->root);
	foreach(cell, members)
		check_member(lfirst(cell));
}

static List *
field_elements(Jsonb *storage, const char *field)
{
	JsonbValue *value = catalog_json_get(storage, field);

	return value ? catalog_json_members(value->val.binary.data) : NIL;
}

static void
require_consistent(bool condition, const char *rule)
{
	if (!condition)
		ereport(ERROR, (errcode(ERRCODE_INVALID_PARAMETER_VALUE),
						errmsg("storage fields disagree: %s", rule)));
}

static void
check_consistency(Jsonb *storage)
{
	List *directions = field_elements(storage, "sort_directions");
	List *skewed_values = field_elements(storage, "skewed_values");
	List *skewed_locations = field_elements(storage, "skewed_locations");
	List *located_values = field_elements(storage, "located_values");
	int skewed_columns = list_length(field_elements(storage, "skewed_columns"));
	ListCell *cell;

	require_consistent(field_elements(storage, "bucket_columns") == NIL ||
						   catalog_json_get(storage, "bucket_count") != NULL,
					   "bucket_columns needs a bucket_count");
	require_consistent(directions == NIL ||
						   list_length(directions) ==
							   list_length(field_elements(storage, "sort_columns")),
					   "sort_directions needs one element for each of sort_columns");
	require_consistent(
		skewed_locations == NIL ||
			list_length(skewed_locations) ==
				list_length(located_values ? located_values : skewed_values),
		"skewed_locations needs one element for each of skewed_values");
	foreach(cell, skewed_values)
	{
		JsonbValue *values = &((CatalogJsonMember *) lfirst(cell))->value;

		require_consistent(
			(int) JsonContainerSize(values->val.binary.data) == skewed_columns,
			"each of skewed_values needs one value for each of skewed_columns");
	}
}

/*
 * Applies a user's changes, if there are any.  A field replaces the old one and
 * null removes it, but the maps merge as properties do.  "format" is short
 * for the three classes.
 */
Jsonb *
catalog_format_merge(Jsonb *base, Jsonb *changes)
{
	CatalogJson *json = catalog_json_start();
	Jsonb *classes = NULL;
	Jsonb *merged;

	if (changes == NULL)
		return base;
	catalog_format_check(changes);
	if (catalog_json_get(changes, "format"))
		classes = catalog_format_storage(catalog_json_get_text(changes, "format"));

	for (size_t i = 0; i < lengthof(storage_fields); i++)
	{
		const char *name = storage_fields[i].name;
		JsonbValue *value = getKeyJsonValueFromContainer(&changes->root, name,
														 (int) strlen(name), NULL);

		if (value == NULL)
			value = catalog_json_get(catalog_json_get(classes, name) ? classes : base,
									 name);
		else if (is_map(value))
			JsonbToJsonbValue(
				catalog_properties_merge(catalog_json_get_jsonb(base, name),
										 JsonbValueToJsonb(value)),
				value);

		if (value != NULL && value->type != jbvNull && strcmp(name, "format") != 0)
			catalog_json_put(json, name, value);
	}
	merged = catalog_json_finish(json);
	check_consistency(merged);
	return merged;
}

/* The names of the columns by which files are bucketed, sorted or skewed. */
List *
catalog_format_columns(Jsonb *storage)
{
	List *names = NIL;

	for (size_t i = 0; i < lengthof(storage_fields); i++)
	{
		if (storage_fields[i].names_columns)
			names = list_concat(
				names, catalog_json_get_strings(storage, storage_fields[i].name));
	}
	return names;
}

Jsonb *
catalog_format_rename_column(Jsonb *storage, const char *old_name, const char *new_name)
{
	CatalogJson *json = catalog_json_start();

	catalog_json_put_members(json, storage);
	for (size_t i = 0; i < lengthof(storage_fields); i++)
	{
		const StorageField *field = &storage_fields[i];
		List *elements =
			field->names_columns ? field_elements(storage, field->name) : NIL;
		ListCell *cell;

		if (elements == NIL)
			continue;
		catalog_json_begin_array(json, field->name);
		foreach(cell, elements)
		{
			char *name =
				catalog_json_scalar_text(&((CatalogJsonMember *) lfirst(cell))->value);

			catalog_json_put_text(json, NULL,
								  catalog_same_name(name, old_name) ? new_name : name);
		}
		catalog_json_end_array(json);
	}
	return catalog_json_finish(json);
}
