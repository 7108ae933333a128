/*
 * storage.c
 *		Hive's StorageDescriptor as the model's descriptor, and back.
 *
 * All of it but the columns and the location is the "layout", which file_format.c
 * describes.  What that has no field for goes under CATALOG_ENGINE_FIELDS.
 */
#include "postgres.h"

#include "api/hms/storage.h"
#include "base/json.h"
#include "base/text.h"
#include "types/file_format.h"

/* What Hive itself says of a table with no buckets. */
#define NO_BUCKETS (-1)

List *
catalog_hms_columns(ThriftList fields)
{
	List *columns = NIL;

	for (int i = 0; i < fields.count; i++)
	{
		HiveField *field = (HiveField *) fields.items + i;
		CatalogColumn *column = palloc(sizeof(CatalogColumn));

		*column = (CatalogColumn){field->name, field->type, true, field->comment};
		columns = lappend(columns, column);
	}
	return columns;
}

ThriftList
catalog_hms_fields(List *columns)
{
	HiveField *fields = palloc_array(HiveField, list_length(columns));

	for (int i = 0; i < list_length(columns); i++)
	{
		CatalogColumn *column = list_nth(columns, i);

		fields[i] =
			(HiveField){catalog_fold(column->name), column->type, column->comment};
	}
	return (ThriftList){fields, list_length(columns)};
}

bool
catalog_hms_same_fields(ThriftList a, ThriftList b)
{
	for (int i = 0; i < Min(a.count, b.count); i++)
	{
		HiveField *first = (HiveField *) a.items + i;
		HiveField *second = (HiveField *) b.items + i;

		if (!catalog_same_name(first->name, second->name) ||
			strcmp(first->type, second->type) != 0 ||
			!catalog_same_text(first->comment, second->comment))
			return false;
	}
	return a.count == b.count;
}

static void
put_map(CatalogJson *json, const char *key, ThriftMap map)
{
	if (map.count > 0)
		catalog_json_put_jsonb(json, key, catalog_hms_properties(map));
}

static void
put_lists(CatalogJson *json, const char *key, const ThriftList *lists, int count)
{
	catalog_json_begin_array(json, key);
	for (int i = 0; i < count; i++)
		catalog_json_put_strings(json, NULL, catalog_hms_texts(lists[i]));
	catalog_json_end_array(json);
}

static void
put_serde(CatalogJson *json, CatalogJson *rest, const HiveSerde *serde)
{
	catalog_hms_put_text(json, "serde", serde->library);
	catalog_hms_put_text(json, "serde_name", serde->name);
	put_map(json, "serde_properties", serde->parameters);
	catalog_hms_put_text(rest, "serde_description", serde->description);
	catalog_hms_put_text(rest, "serializer", serde->serializer);
	catalog_hms_put_text(rest, "deserializer", serde->deserializer);
	catalog_hms_put_number(rest, "serde_type", serde->type);
}

static void
put_sort_order(CatalogJson *json, ThriftList orders)
{
	List *columns = NIL;
	List *directions = NIL;

	for (int i = 0; i < orders.count; i++)
	{
		HiveOrder *order = (HiveOrder *) orders.items + i;

		columns = lappend(columns, order->column);
		directions = lappend(directions, order->ascending ? "asc" : "desc");
	}
	catalog_json_put_strings(json, "sort_columns", columns);
	catalog_json_put_strings(json, "sort_directions", directions);
}

/* Hive's locations are a map, which need not have a key for each skewed value. */
static void
put_skew(CatalogJson *json, const HiveSkew *skew)
{
	ThriftMap locations = skew->locations;

	catalog_json_put_strings(json, "skewed_columns", catalog_hms_texts(skew->columns));
	if (skew->values.count > 0)
		put_lists(json, "skewed_values", skew->values.items, skew->values.count);
	if (locations.count == 0)
		return;
	catalog_json_put_strings(
		json, "skewed_locations",
		catalog_hms_texts((ThriftList){locations.values, locations.count}));
	put_lists(json, "located_values", locations.keys, locations.count);
}

static Jsonb *
layout_of(const HiveStorage *storage)
{
	CatalogJson *json = catalog_json_start();
	CatalogJson *rest = catalog_json_start();
	Jsonb *engine_fields;

	catalog_hms_put_text(json, "input_format", storage->input_format);
	catalog_hms_put_text(json, "output_format", storage->output_format);
	put_map(json, "parameters", storage->parameters);
	if (storage->compressed)
		catalog_json_put_bool(json, "compressed", true);
	if (storage->in_subdirectories.is_set)
		catalog_json_put_bool(json, "stored_as_directories",
							  storage->in_subdirectories.value);
	if (storage->serde != NULL)
		put_serde(json, rest, storage->serde);
	if (storage->bucket_count > 0)
		catalog_json_put_int(json, "bucket_count", storage->bucket_count);
	else if (storage->bucket_count != NO_BUCKETS)
		catalog_hms_put_number(rest, "bucket_count",
							   THRIFT_SOME(storage->bucket_count));
	if (storage->bucket_columns.count > 0)
		catalog_json_put_strings(json, "bucket_columns",
								 catalog_hms_texts(storage->bucket_columns));
	if (storage->sort_columns.count > 0)
		put_sort_order(json, storage->sort_columns);
	if (storage->skew != NULL)
		put_skew(json, storage->skew);

	engine_fields = catalog_json_finish(rest);
	if (JB_ROOT_COUNT(engine_fields) > 0)
		catalog_json_put_jsonb(json, CATALOG_ENGINE_FIELDS, engine_fields);
	return catalog_json_finish(json);
}

/*
 * SQL can spell one layout in several ways, so if "likely" is given and amounts to
 * the same, it is the result.
 */
Jsonb *
catalog_hms_layout(const HiveStorage *storage, Jsonb *likely)
{
	Jsonb *layout = layout_of(storage);

	if (likely != NULL && (catalog_json_equal(layout, likely) ||
						   catalog_json_equal(layout, layout_of(catalog_hms_storage_of(
														  NIL, NULL, likely)))))
		return likely;
	return layout;
}

static ThriftList
get_texts(Jsonb *object, const char *key)
{
	return catalog_hms_text_list(catalog_json_get_strings(object, key));
}

static ThriftList
get_lists(Jsonb *object, const char *key)
{
	JsonbValue *array = catalog_json_get(object, key);
	List *elements = array ? catalog_json_members(array->val.binary.data) : NIL;
	ThriftList *lists = palloc_array(ThriftList, list_length(elements));

	for (int i = 0; i < list_length(elements); i++)
		lists[i] = catalog_hms_text_list(catalog_json_strings(
			&((CatalogJsonMember *) list_nth(elements, i))->value));
	return (ThriftList){lists, list_length(elements)};
}

/* Never absent, since Hive's own client would fail on that. */
static HiveSerde *
get_serde(Jsonb *layout, Jsonb *rest)
{
	HiveSerde *serde = palloc(sizeof(HiveSerde));

	*serde =
		(HiveSerde){.name = catalog_json_get_text(layout, "serde_name"),
					.library = catalog_json_get_text(layout, "serde"),
					.parameters = catalog_hms_parameters(
						catalog_json_get_jsonb(layout, "serde_properties")),
					.description = catalog_json_get_text(rest, "serde_description"),
					.serializer = catalog_json_get_text(rest, "serializer"),
					.deserializer = catalog_json_get_text(rest, "deserializer"),
					.type = catalog_hms_get_number(rest, "serde_type")};
	return serde;
}

static ThriftList
get_sort_order(Jsonb *layout)
{
	List *columns = catalog_json_get_strings(layout, "sort_columns");
	List *directions = catalog_json_get_strings(layout, "sort_directions");
	HiveOrder *orders = palloc_array(HiveOrder, list_length(columns));

	for (int i = 0; i < list_length(columns); i++)
		orders[i] = (HiveOrder){list_nth(columns, i),
								i >= list_length(directions) ||
									strcmp(list_nth(directions, i), "asc") == 0};
	return (ThriftList){orders, list_length(columns)};
}

static HiveSkew *
get_skew(Jsonb *layout)
{
	HiveSkew *skew;
	ThriftList located;
	ThriftList locations;

	if (catalog_json_get(layout, "skewed_columns") == NULL)
		return NULL;
	skew = palloc(sizeof(HiveSkew));
	skew->columns = get_texts(layout, "skewed_columns");
	skew->values = get_lists(layout, "skewed_values");
	located = get_lists(layout, "located_values");
	if (located.count == 0)
		located = skew->values;
	locations = get_texts(layout, "skewed_locations");
	skew->locations = (ThriftMap){located.items, locations.items,
								  Min(located.count, locations.count)};
	return skew;
}

HiveStorage *
catalog_hms_storage_of(List *columns, char *location, Jsonb *layout)
{
	HiveStorage *storage = palloc(sizeof(HiveStorage));
	Jsonb *rest = catalog_json_get_jsonb(layout, CATALOG_ENGINE_FIELDS);
	ThriftOptional buckets = catalog_hms_get_number(layout, "bucket_count");

	if (!buckets.is_set)
		buckets = catalog_hms_get_number(rest, "bucket_count");
	*storage = (HiveStorage){
		.columns = catalog_hms_fields(columns),
		.location = location,
		.input_format = catalog_json_get_text(layout, "input_format"),
		.output_format = catalog_json_get_text(layout, "output_format"),
		.compressed = thrift_value_or(catalog_hms_get_number(layout, "compressed"), 0),
		.bucket_count = (int32) thrift_value_or(buckets, NO_BUCKETS),
		.serde = get_serde(layout, rest),
		.bucket_columns = get_texts(layout, "bucket_columns"),
		.sort_columns = get_sort_order(layout),
		.parameters =
			catalog_hms_parameters(catalog_json_get_jsonb(layout, "parameters")),
		.skew = get_skew(layout),
		.in_subdirectories = catalog_hms_get_number(layout, "stored_as_directories")};
	return storage;
}

/* With the descriptor's location, which for a partition is only its base. */
HiveStorage *
catalog_hms_storage(CatalogTable *table, const CatalogDescriptor *descriptor)
{
	return catalog_hms_storage_of(
		catalog_descriptor_engine_columns(descriptor, table->object.sight),
		descriptor->location, descriptor->storage);
}

/*
 * The descriptor for a partition that an engine gave this storage: "base", if that
 * amounts to the same, or else one like it, which is stored if need be.  The
 * location stays that of "base".
 */
CatalogDescriptor
catalog_hms_descriptor(CatalogTable *table, const HiveStorage *storage,
					   const CatalogDescriptor *base)
{
	CatalogDescriptor descriptor = *base;
	bool same_columns = catalog_hms_same_fields(
		storage->columns, catalog_hms_fields(catalog_descriptor_engine_columns(
							  base, CATALOG_SEE_CURRENT)));

	descriptor.storage = catalog_hms_layout(storage, base->storage);
	if (!same_columns)
	{
		descriptor.engine_columns_id = 0;
		descriptor.columns_id = catalog_column_list_intern(
			table->object.id, catalog_hms_columns(storage->columns));
	}
	if (!same_columns || descriptor.storage != base->storage)
		catalog_descriptor_intern(table->object.id, &descriptor);
	return descriptor;
}
