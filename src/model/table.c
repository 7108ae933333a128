/*
 * table.c
 *		Reading a table's row and what hangs from it.
 */
#include "postgres.h"

#include "utils/fmgroids.h"

#include "base/error.h"
#include "base/row.h"
#include "base/text.h"
#include "model/table.h"
#include "model/view.h"

static const char *const table_columns[] = {"id",
											"catalog_id",
											"database_id",
											"owner",
											"catalog_name",
											"database_name",
											"table_name",
											"full_name",
											"name_key",
											"is_watched",
											"table_type",
											"version",
											"descriptor_id",
											"created_at",
											"format",
											"metadata_location",
											"previous_metadata_location",
											"comment",
											"properties",
											"queries",
											"engine_fields",
											"key_version",
											"key_names",
											"key_types",
											"key_nullable",
											"key_comments",
											NULL};

static const CatalogLookup by_name = {"tables", "tables_by_name", "name_key", F_TEXTEQ,
									  table_columns};
static const CatalogLookup by_id = {"tables", "tables_pkey", "id", F_INT8EQ,
									table_columns};

/* As stored, and as the views show them. */
static const char *const type_names[] = {
	[CATALOG_MANAGED_TABLE] = "managed",
	[CATALOG_EXTERNAL_TABLE] = "external",
	[CATALOG_VIEW] = "view",
	[CATALOG_MATERIALIZED_VIEW] = "materialized_view",
};

typedef struct DescriptorEntry
{
	int64 id;
	CatalogDescriptor *descriptor;
} DescriptorEntry;

const char *
catalog_table_type_name(CatalogTableType type)
{
	return type_names[type];
}

CatalogTableType
catalog_table_type_from_name(const char *name)
{
	for (size_t type = 0; type < lengthof(type_names); type++)
	{
		if (strcmp(name, type_names[type]) == 0)
			return (CatalogTableType) type;
	}
	elog(ERROR, "unrecognized table type \"%s\"", name);
}

CatalogObject *
catalog_table_fetch(CatalogKind kind, const char *name_key, int64 id,
					CatalogSight sight)
{
	CatalogTable *table;
	CatalogRow *row;

	if (name_key != NULL)
		row = catalog_lookup_row(&by_name, CStringGetTextDatum(name_key), sight);
	else
		row = catalog_lookup_row(&by_id, Int64GetDatum(id), sight);
	if (row == NULL)
		return NULL;

	table = palloc0(sizeof(CatalogTable));
	table->context = CurrentMemoryContext;
	table->object.kind = CATALOG_KIND_TABLE;
	catalog_object_read(&table->object, row);
	table->is_dropped = !catalog_next_datum(row);
	table->is_watched = catalog_next_bool(row);
	table->type = catalog_table_type_from_name(catalog_next_text(row));
	table->version = catalog_next_int8(row);
	table->descriptor_id = catalog_next_int8(row);
	table->created_at = catalog_next_int8(row);
	table->format = catalog_next_text(row);
	table->metadata_location = catalog_next_text(row);
	table->previous_metadata_location = catalog_next_text(row);
	table->comment = catalog_next_datum(row);
	table->properties = catalog_next_datum(row);
	table->queries = catalog_next_datum(row);
	table->engine_fields = catalog_next_datum(row);
	if (catalog_next_int4(row) != CATALOG_KEY_VERSION)
		ereport(ERROR,
				(errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
				 errmsg("table \"%s\" was stored by a later version of the extension",
						table->object.full_name)));
	table->keys = catalog_next_columns(row);
	return &table->object;
}

Jsonb *
catalog_table_properties(CatalogTable *table)
{
	return DatumGetJsonbP(table->properties);
}

/* Raises an error unless the table can have partitions. */
CatalogKeySchema *
catalog_table_key_schema(CatalogTable *table)
{
	if (table->key_schema == NULL)
	{
		MemoryContext previous;

		if (table->keys == NIL)
		{
			catalog_table_require_hive(table);
			ereport(ERROR, (errcode(ERRCODE_WRONG_OBJECT_TYPE),
							errmsg("table \"%s\" is not partitioned",
								   table->object.full_name)));
		}
		previous = MemoryContextSwitchTo(table->context);
		table->key_schema = catalog_key_schema(table->keys);
		MemoryContextSwitchTo(previous);
	}
	return table->key_schema;
}

int
catalog_table_key_position(CatalogTable *table, const char *name)
{
	const CatalogKeySchema *schema = catalog_table_key_schema(table);

	for (int i = 0; i < schema->count; i++)
	{
		if (catalog_same_name(schema->names[i], name))
			return i;
	}
	ereport(ERROR, (errcode(ERRCODE_UNDEFINED_COLUMN),
					errmsg("\"%s\" is not a partition key of table \"%s\"",
						   catalog_excerpt(name), table->object.full_name)));
}

/* Compiles a filter over the table's partitions.  Its errors name the table. */
CatalogFilter *
catalog_table_filter(CatalogTable *table, const char *source)
{
	CatalogKeySchema *schema = catalog_table_key_schema(table);
	CatalogFilter *filter;
	CatalogSubject subject;

	catalog_subject_begin(&subject, "filter on table", table->object.full_name);
	filter = catalog_filter_compile(source, schema);
	catalog_subject_end(&subject);
	return filter;
}

/* Most tables have only their own descriptor, and so never pay for a hash table. */
static CatalogDescriptor **
descriptor_slot(CatalogTable *table, int64 id)
{
	DescriptorEntry *entry;
	bool found;

	if (id == table->descriptor_id)
		return &table->descriptor;

	if (table->other_descriptors == NULL)
	{
		HASHCTL control = {.keysize = sizeof(int64),
						   .entrysize = sizeof(DescriptorEntry),
						   .hcxt = table->context};

		table->other_descriptors = hash_create("catalog descriptors", 8, &control,
											   HASH_ELEM | HASH_BLOBS | HASH_CONTEXT);
	}
	entry = hash_search(table->other_descriptors, &id, HASH_ENTER, &found);
	if (!found)
		entry->descriptor = NULL;
	return &entry->descriptor;
}

/* The descriptor of the table or of one of its partitions, read at most once. */
CatalogDescriptor *
catalog_table_descriptor(CatalogTable *table, int64 id)
{
	CatalogDescriptor **slot = descriptor_slot(table, id);

	if (*slot == NULL)
	{
		MemoryContext previous = MemoryContextSwitchTo(table->context);

		*slot = catalog_descriptor_read(id, table->object.sight);
		MemoryContextSwitchTo(previous);
	}
	return *slot;
}

/* The columns that are not partition keys, freshly read. */
List *
catalog_table_columns(CatalogTable *table)
{
	return catalog_column_list_read(catalog_table_own_descriptor(table)->columns_id,
									table->object.sight);
}

/* A copy, which the caller may edit and pass to catalog_table_redefine(). */
CatalogTableDefinition *
catalog_table_definition(CatalogTable *table)
{
	CatalogTableDefinition *definition = palloc0(sizeof(CatalogTableDefinition));
	ListCell *cell;

	definition->type = table->type;
	definition->format = table->format;
	definition->location = catalog_table_own_descriptor(table)->location;
	definition->storage = catalog_table_own_descriptor(table)->storage;
	definition->columns = catalog_table_columns(table);
	definition->comment = table->comment ? TextDatumGetCString(table->comment) : NULL;
	definition->properties = catalog_table_properties(table);
	definition->metadata_location = table->metadata_location;
	definition->queries = table->queries ? DatumGetJsonbP(table->queries) : NULL;
	definition->engine_columns = catalog_column_list_read(
		catalog_table_own_descriptor(table)->engine_columns_id, table->object.sight);
	definition->engine_fields =
		table->engine_fields ? DatumGetJsonbP(table->engine_fields) : NULL;
	if (table->type == CATALOG_MATERIALIZED_VIEW)
		definition->sources = catalog_view_sources(table);
	foreach(cell, table->keys)
	{
		CatalogColumn *key = palloc(sizeof(CatalogColumn));

		*key = *(CatalogColumn *) lfirst(cell);
		definition->keys = lappend(definition->keys, key);
	}
	return definition;
}

/* What a commit that lost is told; NULL for a Hive table. */
char *
catalog_table_pointer_detail(const CatalogTable *table)
{
	if (table->metadata_location == NULL)
		return NULL;
	return psprintf("The current metadata location is \"%s\".",
					table->metadata_location);
}

void
catalog_table_require_hive(const CatalogTable *table)
{
	if (table->metadata_location != NULL)
		ereport(ERROR,
				(errcode(ERRCODE_WRONG_OBJECT_TYPE),
				 errmsg("\"%s\" is not a Hive table", table->object.full_name),
				 errdetail("Its schema and partitions are kept in its %s metadata.",
						   table->format)));
	if (catalog_is_view(table->type))
		ereport(ERROR,
				(errcode(ERRCODE_WRONG_OBJECT_TYPE),
				 errmsg("\"%s\" is a view, not a table", table->object.full_name)));
}

/* For an exclusive action that would not otherwise update the row; see lock.c. */
void
catalog_table_touch(const CatalogTable *table)
{
	catalog_execute(
		"UPDATE catalog_internal.tables SET version = version WHERE id = $1",
		catalog_arg_id(table->object.id));
}

/* For work that goes on after a change has ended, and its listeners have run. */
void
catalog_table_require_unchanged(const CatalogTable *table)
{
	CatalogTable *now = (CatalogTable *) catalog_table_fetch(
		CATALOG_KIND_TABLE, NULL, table->object.id, CATALOG_SEE_CURRENT);

	if (now == NULL || now->is_dropped || now->version != table->version)
		ereport(
			ERROR,
			(errcode(ERRCODE_OBJECT_NOT_IN_PREREQUISITE_STATE),
			 errmsg("a listener altered table \"%s\" in the middle of a change to it",
					table->object.full_name)));
}
