/*
 * legacy.c
 *		The methods for named types and indexes, which Hive itself has given up.
 *
 * The model keeps only the gist of either, so the struct that an engine sent is
 * kept too, in hex among the engine's fields.
 */
#include "postgres.h"

#include "api/hms/convert.h"
#include "api/hms/definitions.h"
#include "base/settings.h"
#include "base/text.h"

typedef struct Arguments
{
	CatalogName name;
	HiveType *type;
	char *index_name;
	HiveIndex *index;
	HiveTable *index_table;
	ThriftOptional limit;
} Arguments;

static Jsonb *
finish_fields(CatalogJson *json, const ThriftType *type, const void *original)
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
static bool
read_original(const CatalogDefinition *definition, const ThriftType *type, void *result)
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

	if (read_original(definition, &catalog_hive_type, &type) &&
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
		finish_fields(json, &catalog_hive_type, type), false, false);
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

static CatalogDefinitionName
index_name(CatalogName table, char *name)
{
	CatalogDefinitionName result = catalog_hms_definition_name(CATALOG_INDEX, table);

	result.index_name = name;
	return result;
}

static Jsonb *
index_fields(const HiveIndex *index)
{
	CatalogJson *json = catalog_json_start();
	const HiveField *columns = index->storage->columns.items;

	catalog_json_begin_array(json, "columns");
	for (int i = 0; i < index->storage->columns.count; i++)
		catalog_json_put_text(json, NULL, columns[i].name);
	catalog_json_end_array(json);
	catalog_json_put_text(json, "handler", index->handler);
	catalog_json_put_text(json, "index_table", index->index_table);
	catalog_json_put_bool(json, "deferred_rebuild", index->deferred_rebuild);
	catalog_json_put_jsonb(json, "properties",
						   catalog_hms_properties(index->parameters));
	return finish_fields(json, &catalog_hive_index, index);
}

/* The columns are the table's as they are now, unless they are still those sent. */
static void
show_columns(HiveStorage *storage, CatalogTable *table, List *names)
{
	CatalogTableDefinition *definition = catalog_table_definition(table);
	const HiveField *sent = storage->columns.items;
	bool same = storage->columns.count == list_length(names);
	List *columns = NIL;

	for (int i = 0; i < list_length(names); i++)
	{
		CatalogColumn *column = catalog_definition_column(
			table->object.full_name, definition, list_nth(names, i));

		same = same && catalog_same_name(sent[i].name, column->name) &&
			   catalog_same_name(sent[i].type, column->type);
		columns = lappend(columns, column);
	}
	if (!same)
		storage->columns = catalog_hms_fields(columns);
}

static HiveIndex
hive_index(CatalogTable *table, const CatalogDefinition *definition)
{
	Jsonb *body = definition->body;
	HiveIndex index = {0};

	if (!read_original(definition, &catalog_hive_index, &index))
	{
		index.create_time = catalog_hms_time(definition->created_at);
		index.storage = catalog_hms_storage_of(NIL, NULL, catalog_json_empty());
	}
	index.name = catalog_fold(definition->name);
	index.database = catalog_fold(table->object.name.database);
	index.table = catalog_fold(table->object.name.object);
	index.handler = catalog_json_get_text(body, "handler");
	index.index_table = catalog_json_get_text(body, "index_table");
	index.deferred_rebuild =
		thrift_value_or(catalog_hms_get_number(body, "deferred_rebuild"), false);
	index.parameters =
		catalog_hms_parameters(catalog_json_get_jsonb(body, "properties"));
	show_columns(index.storage, table, catalog_json_get_strings(body, "columns"));
	return index;
}

static HiveIndex
find_index(CatalogTable *table, const char *name)
{
	List *indexes = catalog_indexes_of(table);
	ListCell *cell;

	foreach(cell, indexes)
	{
		if (catalog_same_name(((CatalogDefinition *) lfirst(cell))->name, name))
			return hive_index(table, lfirst(cell));
	}
	ereport(ERROR, (errcode(ERRCODE_UNDEFINED_OBJECT),
					errmsg("index \"%s\" of table \"%s\" does not exist",
						   catalog_excerpt(name), table->object.full_name)));
}

static CatalogName
table_name(const Arguments *args)
{
	return catalog_hms_name(args->name, CATALOG_DEPTH_OBJECT);
}

/* The table that holds the index's rows is an ordinary one, whose files we leave alone.
 */
static void
add_index(HmsCall *call, void *arguments)
{
	Arguments *args = arguments;
	HiveIndex *index = args->index;

	if (index->create_time == 0)
		index->create_time = catalog_hms_time(GetCurrentTimestamp());
	(void) catalog_create_definition(
		index_name((CatalogName){NULL, index->database, index->table}, index->name),
		index_fields(index), false, false);
	if (args->index_table != NULL)
	{
		CatalogName database = catalog_hms_name((CatalogName){NULL, index->database},
												CATALOG_DEPTH_DATABASE);

		catalog_hms_store_table(catalog_namespace_open(database, CATALOG_CREATE_TABLE),
								args->index_table,
								catalog_hms_definition(args->index_table));
	}
	catalog_hms_reply(call, index);
}

static void
alter_index(HmsCall *call, void *arguments)
{
	Arguments *args = arguments;

	(void) find_index(catalog_table_open(table_name(args), CATALOG_ALTER_INDEX, false),
					  args->index_name);
	(void) catalog_create_definition(index_name(args->name, args->index_name),
									 index_fields(args->index), true, false);
}

static void
drop_index(HmsCall *call, void *arguments)
{
	Arguments *args = arguments;
	CatalogName name = table_name(args);
	HiveIndex index = find_index(catalog_table_open(name, CATALOG_DROP_INDEX, false),
								 args->index_name);

	(void) catalog_drop_definition(index_name(name, args->index_name), false);
	name.object = index.index_table;
	if (name.object != NULL && !catalog_same_name(name.object, index.table))
		(void) catalog_drop_table(name, true, false);
	catalog_hms_reply(call, &(bool){true});
}

static void
get_index(HmsCall *call, void *arguments)
{
	Arguments *args = arguments;
	HiveIndex index = find_index(catalog_table_get(table_name(args)), args->index_name);

	catalog_hms_reply(call, &index);
}

/* Or their names, if that is what the method returns.  A negative limit is none. */
static void
get_indexes(HmsCall *call, void *arguments)
{
	Arguments *args = arguments;
	CatalogTable *table = catalog_table_get(table_name(args));
	List *indexes = catalog_indexes_of(table);

	for (int i = 0; i < list_length(indexes) && i != thrift_value_or(args->limit, -1);
		 i++)
	{
		HiveIndex index = hive_index(table, list_nth(indexes, i));

		if (call->method->result == &catalog_thrift_texts)
			catalog_hms_reply_item(call, &index.name);
		else
			catalog_hms_reply_item(call, &index);
	}
}

/* clang-format off */
#define TEXT(id, member) THRIFT_REQUIRED(Arguments, id, member, &catalog_thrift_text)
#define TABLE TEXT(1, name.database), TEXT(2, name.object)
#define INDEX_NAME TABLE, TEXT(3, index_name)
#define INDEX(id) THRIFT_REQUIRED(Arguments, id, index, &catalog_hive_index)
#define LIMIT THRIFT_OPTIONAL(Arguments, 3, limit, &catalog_thrift_optional_i16)

static const HmsMethod methods[] = {
	{"create_type", create_type,
	 THRIFT_MEMBERS(THRIFT_REQUIRED(Arguments, 1, type, &catalog_hive_type)),
	 &catalog_thrift_bool, {HMS_ALREADY_EXISTS, HMS_INVALID_OBJECT, HMS_META}},
	{"get_type", get_type, THRIFT_MEMBERS(TEXT(1, name.object)),
	 &catalog_hive_type, {HMS_META, HMS_NO_SUCH_OBJECT}},
	{"get_type_all", get_all_types, NULL,
	 THRIFT_MAP_OF(&catalog_thrift_text, &catalog_hive_type), {HMS_META}},
	{"drop_type", drop_type, THRIFT_MEMBERS(TEXT(1, name.object)),
	 &catalog_thrift_bool, {HMS_META, HMS_NO_SUCH_OBJECT}},

	{"add_index", add_index,
	 THRIFT_MEMBERS(INDEX(1), THRIFT_OPTIONAL(Arguments, 2, index_table, &catalog_hive_table)),
	 &catalog_hive_index, {HMS_INVALID_OBJECT, HMS_ALREADY_EXISTS, HMS_META}},
	{"alter_index", alter_index, THRIFT_MEMBERS(INDEX_NAME, INDEX(4)),
	 NULL, {HMS_INVALID_OPERATION, HMS_META}},
	{"drop_index_by_name", drop_index,
	 THRIFT_MEMBERS(INDEX_NAME),
	 &catalog_thrift_bool, {HMS_NO_SUCH_OBJECT, HMS_META}},
	{"get_index_by_name", get_index, THRIFT_MEMBERS(INDEX_NAME),
	 &catalog_hive_index, {HMS_META, HMS_NO_SUCH_OBJECT}},
	{"get_indexes", get_indexes, THRIFT_MEMBERS(TABLE, LIMIT),
	 THRIFT_LIST_OF(&catalog_hive_index), {HMS_NO_SUCH_OBJECT, HMS_META}},
	{"get_index_names", get_indexes, THRIFT_MEMBERS(TABLE, LIMIT),
	 &catalog_thrift_texts, {HMS_META}},
	{0}
};
/* clang-format on */

const HmsFamily catalog_hms_legacy_methods = {sizeof(Arguments), methods};
