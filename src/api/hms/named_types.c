/*
 * named_types.c
 *		The methods for named types, which Hive itself has given up.
 */
#include "postgres.h"

#include "api/hms/definitions.h"
#include "api/hms/fields.h"
#include "base/settings.h"

typedef struct Arguments
{
	CatalogName name;
	HiveType *type;
} Arguments;

/* Hive's types lie in no database, so they are those of the default one. */
static CatalogName
type_name(char *name)
{
	return catalog_hms_split_name((CatalogName){NULL, catalog_default_database, name});
}

/* Each part is parsed by itself, so that none can be taken for more than one type. */
static char *
canonical(const char *type)
{
	return catalog_type_to_string(catalog_type_parse(type));
}

static char *
data_type_of(const HiveType *type)
{
	const HiveField *fields = type->fields.items;
	StringInfoData text;

	if (type->fields.count == 0 && type->first != NULL)
		return type->second ? psprintf("map<%s,%s>", canonical(type->first),
									   canonical(type->second))
							: psprintf("array<%s>", canonical(type->first));
	if (type->fields.count == 0)
		return catalog_type_try_parse(type->name) ? canonical(type->name) : "void";

	initStringInfo(&text);
	for (int i = 0; i < type->fields.count; i++)
	{
		appendStringInfoString(&text, i == 0 ? "struct<" : ",");
		catalog_append_field_name(&text, fields[i].name, true);
		appendStringInfo(&text, ":%s", canonical(fields[i].type));
	}
	appendStringInfoChar(&text, '>');
	return canonical(text.data);
}

static HiveType
hive_type(const CatalogDefinition *definition)
{
	char *data_type = catalog_json_get_text(definition->body, "data_type");
	CatalogType *parsed = catalog_type_parse(data_type);
	int count = list_length(parsed->fields);
	HiveField *fields = palloc0_array(HiveField, count);
	HiveType type = {0};

	if (catalog_hms_read_original(definition, &catalog_hive_type, &type) &&
		strcmp(data_type_of(&type), data_type) == 0)
	{
		type.name = definition->name;
		return type;
	}

	type = (HiveType){definition->name};
	for (int i = 0; i < count; i++)
	{
		CatalogTypeField *field = list_nth(parsed->fields, i);

		fields[i] =
			(HiveField){pstrdup(field->name), catalog_type_to_string(field->type)};
	}
	if (parsed->kind == CATALOG_TYPE_STRUCT)
		type.fields = (ThriftList){fields, count};
	if (parsed->kind == CATALOG_TYPE_ARRAY || parsed->kind == CATALOG_TYPE_MAP)
		type.first = fields[0].type;
	if (parsed->kind == CATALOG_TYPE_MAP)
		type.second = fields[1].type;
	return type;
}

static void
create_type(HmsCall *call, void *arguments)
{
	HiveType *type = ((Arguments *) arguments)->type;
	CatalogJson *json = catalog_json_start();

	catalog_json_put_text(json, "data_type", data_type_of(type));
	(void) catalog_create_definition(
		catalog_hms_definition_name(CATALOG_NAMED_TYPE, type_name(type->name)),
		catalog_hms_finish_with_original(json, &catalog_hive_type, type), false, false);
	catalog_hms_reply(call, &(bool){true});
}

static void
get_type(HmsCall *call, void *arguments)
{
	HiveType type = hive_type((CatalogDefinition *) catalog_get(
		CATALOG_KIND_TYPE, type_name(((Arguments *) arguments)->name.object), false));

	catalog_hms_reply(call, &type);
}

static void
get_all_types(HmsCall *call, void *arguments)
{
	List *found = catalog_definitions_in(CATALOG_NAMED_TYPE, type_name(NULL));
	char **names = palloc_array(char *, list_length(found));
	HiveType *types = palloc_array(HiveType, list_length(found));

	for (int i = 0; i < list_length(found); i++)
	{
		types[i] = hive_type(list_nth(found, i));
		names[i] = types[i].name;
	}
	catalog_hms_reply(call, &(ThriftMap){names, types, list_length(found)});
}

static void
drop_type(HmsCall *call, void *arguments)
{
	(void) catalog_drop_definition(
		catalog_hms_definition_name(CATALOG_NAMED_TYPE,
									type_name(((Arguments *) arguments)->name.object)),
		false);
	catalog_hms_reply(call, &(bool){true});
}

/* clang-format off */
static const HmsMethod methods[] = {
	{"create_type", create_type,
	 THRIFT_MEMBERS(THRIFT_REQUIRED(Arguments, 1, type, &catalog_hive_type)),
	 &catalog_thrift_bool, {HMS_ALREADY_EXISTS, HMS_INVALID_OBJECT, HMS_META}},
	{"get_type", get_type, THRIFT_MEMBERS(NEEDS(1, name.object, text)),
	 &catalog_hive_type, {HMS_META, HMS_NO_SUCH_OBJECT}},
	{"get_type_all", get_all_types, NULL,
	 THRIFT_MAP_OF(&catalog_thrift_text, &catalog_hive_type), {HMS_META}},
	{"drop_type", drop_type, THRIFT_MEMBERS(NEEDS(1, name.object, text)),
	 &catalog_thrift_bool, {HMS_META, HMS_NO_SUCH_OBJECT}},
	{0}
};
/* clang-format on */

const HmsFamily catalog_hms_named_type_methods = {sizeof(Arguments), methods};
