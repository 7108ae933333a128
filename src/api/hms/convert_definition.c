/*
 * convert_definition.c
 *		Hive's functions and their kin as the model's definitions, and back.
 *
 * Spark keeps a SQL function in a class name and resource URIs of its own making,
 * so neither is ever examined.
 */
#include "postgres.h"

#include "utils/builtins.h"

#include "api/hms/definitions.h"
#include "base/text.h"
#include "types/role.h"

static const char *const resource_types[] = {"jar", "file", "archive"};

/* The owner that an engine names is a label; the role that acted owns the object. */
void
catalog_hms_put_origin(CatalogJson *engine_fields, HiveOrigin origin)
{
	catalog_json_put_text(engine_fields, "owner", origin.owner);
	catalog_hms_put_number(engine_fields, "owner_type", origin.owner_type);
	catalog_hms_put_number(engine_fields, "create_time", origin.create_time);
}

HiveOrigin
catalog_hms_origin(const CatalogDefinition *definition)
{
	Jsonb *fields = definition->engine_fields;
	HiveOrigin origin = {catalog_json_get_text(fields, "owner"),
						 catalog_hms_get_number(fields, "owner_type"),
						 catalog_hms_get_number(fields, "create_time")};

	/* A null counts: Spark names no owner. */
	if (fields == NULL ||
		getKeyJsonValueFromContainer(&fields->root, "owner", 5, NULL) == NULL)
	{
		origin.owner = catalog_role_name(definition->object.owner);
		origin.owner_type = THRIFT_SOME(HIVE_USER);
	}
	if (!origin.create_time.is_set)
		origin.create_time = THRIFT_SOME(catalog_hms_time(definition->created_at));
	return origin;
}

/* For catalog_create_definition() or catalog_alter_definition(). */
Jsonb *
catalog_hms_function_fields(const HiveFunction *function)
{
	CatalogJson *json = catalog_json_start();
	const HiveResource *resources = function->resources.items;

	/* A function with a body is shown with an empty class, and so comes back. */
	catalog_json_put_text(json, "class_name", function->class_name);
	if (function->class_name[0] != '\0')
		catalog_json_put_text(json, "body", "");

	catalog_json_begin_array(json, "resources");
	for (int i = 0; i < function->resources.count; i++)
	{
		if (resources[i].type < 1 || resources[i].type > (int) lengthof(resource_types))
			ereport(ERROR,
					(errcode(ERRCODE_INVALID_PARAMETER_VALUE),
					 errmsg("function \"%s\" has a resource of unknown type %d",
							catalog_excerpt(function->name), resources[i].type)));
		catalog_json_begin_object(json, NULL);
		catalog_json_put_text(json, "type", resource_types[resources[i].type - 1]);
		catalog_json_put_text(json, "uri", resources[i].uri);
		catalog_json_end_object(json);
	}
	catalog_json_end_array(json);

	catalog_json_begin_object(json, "engine_fields");
	catalog_hms_put_origin(json, function->origin);
	catalog_hms_put_number(json, "function_type", function->type);
	catalog_json_end_object(json);
	return catalog_json_finish(json);
}

static ThriftList
resources_of(const CatalogDefinition *definition)
{
	Jsonb *array = catalog_json_get_jsonb(definition->body, "resources");
	List *members = array ? catalog_json_members(&array->root) : NIL;
	HiveResource *resources = palloc0_array(HiveResource, list_length(members));

	for (int i = 0; i < list_length(members); i++)
	{
		Jsonb *resource =
			JsonbValueToJsonb(&((CatalogJsonMember *) list_nth(members, i))->value);
		char *type = catalog_json_get_text(resource, "type");

		resources[i].uri = catalog_json_get_text(resource, "uri");
		for (int t = 0; t < (int) lengthof(resource_types); t++)
		{
			if (strcmp(type, resource_types[t]) == 0)
				resources[i].type = t + 1;
		}
	}
	return (ThriftList){resources, list_length(members)};
}

HiveFunction
catalog_hms_function(const CatalogDefinition *definition)
{
	char *class_name = catalog_json_get_text(definition->body, "class_name");
	ThriftOptional type =
		catalog_hms_get_number(definition->engine_fields, "function_type");

	return (HiveFunction){.catalog = catalog_fold(definition->object.name.catalog),
						  .database = catalog_fold(definition->object.name.database),
						  .name = catalog_fold(definition->name),
						  .class_name = class_name ? class_name : "",
						  .origin = catalog_hms_origin(definition),
						  .type =
							  THRIFT_SOME(thrift_value_or(type, HIVE_JAVA_FUNCTION)),
						  .resources = resources_of(definition)};
}

/*
 * Of some definitions the model keeps only the gist, so this ends their fields with
 * the struct that the engine sent, in hex.
 */
Jsonb *
catalog_hms_finish_with_original(CatalogJson *json, const ThriftType *type,
								 const void *original)
{
	ThriftWriter out = catalog_hms_writer();
	char *hex;

	catalog_thrift_write_value(&out, type, original);
	hex = palloc0(out.length * 2 + 1);
	(void) hex_encode((const char *) out.data, out.length, hex);
	catalog_json_begin_object(json, "engine_fields");
	catalog_json_put_text(json, "original", hex);
	catalog_json_end_object(json);
	return catalog_json_finish(json);
}

/* Returns false if it was made in SQL. */
bool
catalog_hms_read_original(const CatalogDefinition *definition, const ThriftType *type,
						  void *result)
{
	char *hex = catalog_json_get_text(definition->engine_fields, "original");
	ThriftReader reader;
	char *bytes;

	if (hex == NULL)
		return false;
	bytes = palloc(strlen(hex) / 2);
	reader = catalog_hms_reader(
		(Bytes){(uint8 *) bytes, hex_decode(hex, strlen(hex), bytes)});
	catalog_hms_read(&reader, type->members, result);
	return true;
}
