/*
 * indexes.c
 *		The methods for indexes, which Hive itself has given up.
 */
#include "postgres.h"

#include "api/hms/convert.h"
#include "api/hms/definitions.h"
#include "api/hms/fields.h"
#include "base/text.h"

typedef struct Arguments
{
	CatalogName name;
	char *index_name;
	HiveIndex *index;
	HiveTable *index_table;
	ThriftOptional limit;
} Arguments;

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
	return catalog_hms_finish_with_original(json, &catalog_hive_index, index);
}

/* The columns are the table's as they are now, unless they are still those sent. */
static void
show_columns(HiveStorage *storage, CatalogTable *table, List *names)
{
	CatalogNameMap *known = catalog_definition_map(catalog_table_definition(table));
	const HiveField *sent = storage->columns.items;
	bool same = storage->columns.count == list_length(names);
	List *columns = NIL;

	for (int i = 0; i < list_length(names); i++)
	{
		CatalogColumn *column =
			catalog_mapped_column(table->object.full_name, known, list_nth(names, i));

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

	if (!catalog_hms_read_original(definition, &catalog_hive_index, &index))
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

/* The table that holds the index's rows is an ordinary one, whose files stay. */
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

	(void) find_index(catalog_hms_open_table(args->name, CATALOG_ALTER_INDEX),
					  args->index_name);
	(void) catalog_create_definition(index_name(args->name, args->index_name),
									 index_fields(args->index), true, false);
}

static void
drop_index(HmsCall *call, void *arguments)
{
	Arguments *args = arguments;
	CatalogName name = catalog_hms_name(args->name, CATALOG_DEPTH_OBJECT);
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
	HiveIndex index = find_index(catalog_hms_get_table(args->name), args->index_name);

	catalog_hms_reply(call, &index);
}

/* Or their names, if that is what the method returns. */
static void
get_indexes(HmsCall *call, void *arguments)
{
	Arguments *args = arguments;
	CatalogTable *table = catalog_hms_get_table(args->name);
	List *indexes = catalog_indexes_of(table);

	for (int i = 0; i < list_length(indexes) && i < catalog_hms_most(args->limit); i++)
	{
		HiveIndex index = hive_index(table, list_nth(indexes, i));

		if (call->method->result == &catalog_thrift_texts)
			catalog_hms_reply_item(call, &index.name);
		else
			catalog_hms_reply_item(call, &index);
	}
}

/* clang-format off */
#define INDEX_NAME NEEDS_OBJECT_NAME(1), NEEDS(3, index_name, text)
#define INDEX(id) THRIFT_REQUIRED(Arguments, id, index, &catalog_hive_index)
#define LISTING THRIFT_MEMBERS(NEEDS_OBJECT_NAME(1), TAKES(3, limit, optional_i16))

static const HmsMethod methods[] = {
	{"add_index", add_index,
	 THRIFT_MEMBERS(INDEX(1), THRIFT_OPTIONAL(Arguments, 2, index_table, &catalog_hive_table)),
	 &catalog_hive_index, {HMS_INVALID_OBJECT, HMS_ALREADY_EXISTS, HMS_META}},
	{"alter_index", alter_index, THRIFT_MEMBERS(INDEX_NAME, INDEX(4)),
	 NULL, {HMS_INVALID_OPERATION, HMS_META}},
	{"drop_index_by_name", drop_index, THRIFT_MEMBERS(INDEX_NAME),
	 &catalog_thrift_bool, {HMS_NO_SUCH_OBJECT, HMS_META}},
	{"get_index_by_name", get_index, THRIFT_MEMBERS(INDEX_NAME),
	 &catalog_hive_index, {HMS_META, HMS_NO_SUCH_OBJECT}},
	{"get_indexes", get_indexes, LISTING,
	 THRIFT_LIST_OF(&catalog_hive_index), {HMS_NO_SUCH_OBJECT, HMS_META}},
	{"get_index_names", get_indexes, LISTING, &catalog_thrift_texts, {HMS_META}},
	{0}
};
/* clang-format on */

const HmsFamily catalog_hms_index_methods = {sizeof(Arguments), methods};
