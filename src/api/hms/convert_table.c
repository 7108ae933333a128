/*
 * convert_table.c
 *		Hive's tables as the model's definitions, and back.
 *
 * Hive keeps a table's comment, whether it is external, and an Iceberg table's
 * pointer among its parameters.  We take them out, so that each has one home, and
 * put them back in for every reader.
 */
#include "postgres.h"

#include "common/string.h"
#include "utils/formatting.h"

#include "api/hms/convert.h"
#include "base/text.h"
#include "formats/spark_schema.h"
#include "model/engine.h"
#include "model/pointer.h"
#include "types/file_format.h"
#include "types/properties.h"

#define EXTERNAL CATALOG_EXTERNAL_PROPERTY
#define TABLE_FORMAT "table_type"
#define PREVIOUS_METADATA_LOCATION "previous_metadata_location"
#define ICEBERG_VIEW "ICEBERG-VIEW"

/* Ends the location of an external table whose real one Spark keeps as "path". */
#define SPARK_PLACEHOLDER "-__PLACEHOLDER__"

static const char *const type_names[] = {
	[CATALOG_MANAGED_TABLE] = "MANAGED_TABLE",
	[CATALOG_EXTERNAL_TABLE] = "EXTERNAL_TABLE",
	[CATALOG_VIEW] = "VIRTUAL_VIEW",
	[CATALOG_MATERIALIZED_VIEW] = "MATERIALIZED_VIEW",
};

const char *
catalog_hms_table_type(CatalogTableType type)
{
	return type_names[type];
}

static bool
is_word(const char *text, const char *word)
{
	return text != NULL && catalog_same_name(text, word);
}

/* The parameter, not the type, says whether a table is external. */
static CatalogTableType
type_of(const HiveTable *given)
{
	if (is_word(given->type, type_names[CATALOG_VIEW]))
		return CATALOG_VIEW;
	if (is_word(given->type, type_names[CATALOG_MATERIALIZED_VIEW]))
		return CATALOG_MATERIALIZED_VIEW;
	return catalog_is_true(catalog_hms_lookup(given->parameters, EXTERNAL))
			   ? CATALOG_EXTERNAL_TABLE
			   : CATALOG_MANAGED_TABLE;
}

/* What Hive's "table_type" parameter says of a table with a pointer. */
static char *
format_parameter(const CatalogTableDefinition *definition)
{
	if (definition->type == CATALOG_VIEW)
		return ICEBERG_VIEW;
	return asc_toupper(definition->format, strlen(definition->format));
}

static void
read_pointer(const HiveTable *given, CatalogTableDefinition *definition,
			 CatalogJson *taken)
{
	char *location = catalog_hms_lookup(given->parameters, HMS_METADATA_LOCATION);
	char *format = catalog_hms_lookup(given->parameters, TABLE_FORMAT);

	if (location == NULL || *location == '\0' || format == NULL)
		return;
	if (definition->type == CATALOG_VIEW ? !is_word(format, ICEBERG_VIEW)
										 : !catalog_is_pointer_format(format))
		return;

	definition->format =
		definition->type == CATALOG_VIEW ? CATALOG_ICEBERG : catalog_fold(format);
	definition->metadata_location = location;
	definition->previous_metadata_location = catalog_altered_text(
		NULL, catalog_hms_lookup(given->parameters, PREVIOUS_METADATA_LOCATION));
	catalog_json_put_text(taken, HMS_METADATA_LOCATION, NULL);
	catalog_json_put_text(taken, PREVIOUS_METADATA_LOCATION, NULL);
	if (strcmp(format, format_parameter(definition)) == 0)
		catalog_json_put_text(taken, TABLE_FORMAT, NULL);
}

/* Spark cuts a long schema into parts. */
static char *
spark_schema_of(Jsonb *properties)
{
	char *part = catalog_json_get_text(properties, CATALOG_SPARK_SCHEMA_PROPERTY);
	StringInfoData schema;

	if (part != NULL)
		return part;
	initStringInfo(&schema);
	for (int i = 0;
		 (part = catalog_json_get_text(
			  properties, psprintf(CATALOG_SPARK_SCHEMA_PROPERTY ".part.%d", i))) !=
		 NULL;
		 i++)
		appendStringInfoString(&schema, part);
	return schema.len > 0 ? schema.data : NULL;
}

/* What Spark stores where Hive's types or classes cannot describe a table. */
static bool
is_spark_stand_in(List *columns)
{
	CatalogColumn *column = list_length(columns) == 1 ? linitial(columns) : NULL;

	return column != NULL && strcmp(column->name, "col") == 0 &&
		   strcmp(column->type, "array<string>") == 0;
}

static void
read_spark_columns(const HiveTable *given, CatalogTableDefinition *definition)
{
	char *schema = spark_schema_of(definition->properties);
	List *columns = schema ? catalog_spark_columns(schema) : NIL;
	ListCell *cell;

	foreach(cell, columns)
	{
		if (catalog_find_column(definition->keys,
								((CatalogColumn *) lfirst(cell))->name))
			columns = foreach_delete_current(columns, cell);
	}
	if (columns == NIL)
		return;
	if (!catalog_hms_same_fields(catalog_hms_fields(columns), given->storage->columns))
		definition->engine_columns = definition->columns;
	definition->columns = columns;
}

static void
read_spark_source(const HiveTable *given, CatalogTableDefinition *definition,
				  CatalogJson *engine_fields)
{
	HiveSerde *serde = given->storage->serde;
	char *path = serde ? catalog_hms_lookup(serde->parameters, "path") : NULL;
	char *provider =
		catalog_json_get_text(definition->properties, CATALOG_PROVIDER_PROPERTY);

	if (!is_word(provider, CATALOG_ICEBERG))
		definition->format = catalog_fold(provider);
	if (path != NULL && definition->location != NULL &&
		pg_str_endswith(definition->location, SPARK_PLACEHOLDER))
	{
		catalog_json_put_text(engine_fields, "location", definition->location);
		definition->location = path;
	}
}

static void
put_unless(CatalogJson *json, const char *key, int64 value, int64 usual)
{
	if (value != usual)
		catalog_hms_put_number(json, key, THRIFT_SOME(value));
}

/* Locks nothing, so the sources of a materialized view are not among its results. */
CatalogTableDefinition *
catalog_hms_definition(const HiveTable *given)
{
	CatalogTableDefinition *definition = palloc0(sizeof(CatalogTableDefinition));
	CatalogJson *fields = catalog_json_start();
	CatalogJson *taken = catalog_json_start();

	if (given->storage == NULL)
		ereport(ERROR, (errcode(ERRCODE_INVALID_PARAMETER_VALUE),
						errmsg("table \"%s\" has no storage descriptor",
							   catalog_excerpt(given->name))));
	definition->type = type_of(given);
	definition->location = catalog_altered_text(NULL, given->storage->location);
	definition->columns = catalog_hms_columns(given->storage->columns);
	definition->keys = catalog_hms_columns(given->keys);
	definition->storage = catalog_hms_layout(given->storage, NULL);
	definition->created_at = catalog_hms_timestamp(given->create_time);
	if (definition->type != CATALOG_VIEW)
		definition->format = catalog_format_name(definition->storage);

	definition->comment = catalog_hms_lookup(given->parameters, "comment");
	catalog_json_put_text(taken, "comment", NULL);
	if (definition->type == CATALOG_EXTERNAL_TABLE)
	{
		char *spelling = catalog_hms_lookup(given->parameters, EXTERNAL);

		catalog_json_put_text(taken, EXTERNAL, NULL);
		if (strcmp(spelling, "TRUE") != 0)
			catalog_json_put_text(fields, "external", spelling);
	}
	read_pointer(given, definition, taken);
	definition->properties = catalog_properties_merge(
		catalog_hms_properties(given->parameters), catalog_json_finish(taken));

	if (definition->metadata_location == NULL)
	{
		bool is_sparks = catalog_spark_owns_schema(definition->properties);

		if (is_sparks)
			read_spark_source(given, definition, fields);
		if (definition->columns != NIL &&
			(is_sparks || is_spark_stand_in(definition->columns)))
			read_spark_columns(given, definition);
	}
	catalog_hms_read_view(given, definition, fields);

	catalog_hms_put_owner(fields, given->owner,
						  given->owner_type.is_set ? given->owner_type
												   : THRIFT_SOME(HIVE_USER));
	put_unless(fields, "last_access_time", given->last_access_time, 0);
	put_unless(fields, "retention", given->retention, 0);
	put_unless(fields, "rewrite_enabled", thrift_value_or(given->rewrite_enabled, 0),
			   0);
	put_unless(fields, "write_id", thrift_value_or(given->write_id, -1), -1);
	if (is_word(given->type, "INDEX_TABLE"))
		catalog_json_put_text(fields, "type", given->type);
	definition->engine_fields = catalog_json_finish(fields);
	return definition;
}

/* Of equal keys the last counts, so defaults come first and what we know last. */
static ThriftMap
parameters_of(const CatalogTable *table, const CatalogTableDefinition *definition,
			  HiveTable *result)
{
	CatalogJson *json = catalog_json_start();
	bool has_pointer = table->metadata_location != NULL;
	char *external = catalog_json_get_text(definition->engine_fields, "external");

	catalog_json_put_text(json, HMS_DDL_TIME, psprintf("%d", result->create_time));
	catalog_hms_put_text(json, "comment", definition->comment);
	if (has_pointer)
		catalog_json_put_text(json, TABLE_FORMAT, format_parameter(definition));
	catalog_json_put_members(json, definition->properties);

	if (table->type == CATALOG_EXTERNAL_TABLE)
		catalog_json_put_text(json, EXTERNAL, external ? external : "TRUE");
	else if (table->type == CATALOG_MANAGED_TABLE &&
			 catalog_is_true(catalog_json_get_text(definition->properties, EXTERNAL)))
		catalog_json_put_text(json, EXTERNAL, "FALSE");
	if (has_pointer)
	{
		catalog_json_put_text(json, HMS_METADATA_LOCATION, table->metadata_location);
		catalog_hms_put_text(json, PREVIOUS_METADATA_LOCATION,
							 table->previous_metadata_location);
	}
	catalog_hms_show_view(definition, result, json);
	return catalog_hms_parameters(catalog_json_finish(json));
}

static HiveStorage *
storage_of(const CatalogTableDefinition *definition)
{
	char *placeholder = catalog_json_get_text(definition->engine_fields, "location");
	HiveStorage *storage = catalog_hms_storage_of(
		definition->engine_columns ? definition->engine_columns : definition->columns,
		placeholder ? placeholder : definition->location, definition->storage);

	/* Hive's client needs classes, and these are the ones that Iceberg gives it. */
	if (definition->metadata_location != NULL &&
		JB_ROOT_COUNT(definition->storage) == 0)
	{
		storage->input_format = "org.apache.hadoop.mapred.FileInputFormat";
		storage->output_format = "org.apache.hadoop.mapred.FileOutputFormat";
		storage->serde->library = "org.apache.hadoop.hive.serde2.lazy.LazySimpleSerDe";
	}
	return storage;
}

HiveTable *
catalog_hms_table(CatalogTable *table)
{
	CatalogTableDefinition *definition = catalog_table_definition(table);
	HiveTable *result = palloc(sizeof(HiveTable));
	Jsonb *fields = definition->engine_fields;
	char *type = catalog_json_get_text(fields, "type");

	*result = (HiveTable){
		.name = catalog_fold(table->object.name.object),
		.database = catalog_fold(table->object.name.database),
		.catalog = catalog_fold(table->object.name.catalog),
		.create_time = catalog_hms_time(table->created_at),
		.last_access_time =
			(int32) catalog_hms_get_number(fields, "last_access_time").value,
		.retention = (int32) catalog_hms_get_number(fields, "retention").value,
		.storage = storage_of(definition),
		.keys = catalog_hms_fields(definition->keys),
		.type = type ? type : pstrdup(type_names[table->type]),
		.rewrite_enabled =
			THRIFT_SOME(catalog_hms_get_number(fields, "rewrite_enabled").value),
		.write_id = catalog_hms_get_number(fields, "write_id")};
	result->owner =
		catalog_hms_get_owner(fields, table->object.owner, &result->owner_type);
	result->parameters = parameters_of(table, definition, result);
	return result;
}
