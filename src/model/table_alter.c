/*
 * table_alter.c
 *		Requests to create and alter Hive tables, as edits to a definition.
 */
#include "postgres.h"

#include "miscadmin.h"

#include "base/error.h"
#include "base/json.h"
#include "base/text.h"
#include "model/engine.h"
#include "types/file_format.h"
#include "types/location.h"
#include "types/properties.h"

static int
compare_names(const ListCell *a, const ListCell *b)
{
	return strcmp(lfirst(a), lfirst(b));
}

void
catalog_check_distinct_columns(const char *table_name, List *columns)
{
	List *names = NIL;
	ListCell *cell;

	foreach(cell, columns)
		names = lappend(names, catalog_fold(((CatalogColumn *) lfirst(cell))->name));
	list_sort(names, compare_names);

	for (int i = 1; i < list_length(names); i++)
	{
		if (strcmp(list_nth(names, i - 1), list_nth(names, i)) == 0)
			ereport(ERROR, (errcode(ERRCODE_DUPLICATE_COLUMN),
							errmsg("column \"%s\" of table \"%s\" already exists",
								   (char *) list_nth(names, i), table_name)));
	}
}

/* The column with this name, which may be a partition key. */
CatalogColumn *
catalog_definition_column(const char *table_name,
						  const CatalogTableDefinition *definition, const char *name)
{
	CatalogColumn *column = catalog_find_column(definition->columns, name);

	if (column == NULL)
		column = catalog_find_column(definition->keys, name);
	if (column == NULL)
		catalog_report_no_column(table_name, name);
	return column;
}

void
catalog_report_no_column(const char *table_name, const char *name)
{
	ereport(ERROR, (errcode(ERRCODE_UNDEFINED_COLUMN),
					errmsg("column \"%s\" of table \"%s\" does not exist",
						   catalog_excerpt(name), table_name)));
}

/*
 * Applies a user's "storage" argument to a table's or a partition's storage.  The
 * old fields are not checked: a partition may be sorted by a column since dropped.
 */
Jsonb *
catalog_altered_storage(const char *table_name, List *columns, Jsonb *storage,
						Jsonb *changes)
{
	CatalogTableDefinition data_columns = {.columns = columns};
	CatalogSubject subject;
	Jsonb *altered;
	List *names;
	ListCell *cell;

	catalog_subject_begin(&subject, "table", table_name);
	altered = catalog_format_merge(storage, changes);
	catalog_subject_end(&subject);

	names = catalog_format_columns(changes);
	foreach(cell, names)
		(void) catalog_definition_column(table_name, &data_columns, lfirst(cell));
	return altered;
}

static void
check_key_type(const char *table_name, const CatalogColumn *key)
{
	if (!catalog_type_is_primitive(catalog_type_parse(key->type)))
		ereport(ERROR,
				(errcode(ERRCODE_INVALID_PARAMETER_VALUE),
				 errmsg("partition key \"%s\" of table \"%s\" cannot be of type %s",
						key->name, table_name, catalog_excerpt(key->type)),
				 errdetail("A partition key must be of a primitive type.")));
}

static void
require_columns(const char *table_name, List *columns)
{
	if (columns == NIL)
		ereport(ERROR, (errcode(ERRCODE_INVALID_PARAMETER_VALUE),
						errmsg("table \"%s\" needs at least one column", table_name)));
}

static void
apply_options(const char *table_name, CatalogTableDefinition *definition,
			  CatalogTableOptions options)
{
	CatalogSubject subject;

	if (options.location != NULL)
		definition->location = options.location;
	if (options.has_external)
		definition->type =
			options.external ? CATALOG_EXTERNAL_TABLE : CATALOG_MANAGED_TABLE;
	if (options.storage != NULL)
	{
		definition->storage = catalog_altered_storage(
			table_name, definition->columns, definition->storage, options.storage);
		definition->format = catalog_format_name(definition->storage);
	}
	definition->comment = catalog_altered_text(definition->comment, options.comment);

	catalog_subject_begin(&subject, "table", table_name);
	if (options.location != NULL)
		catalog_location_check_length(options.location);
	definition->properties =
		catalog_properties_merge(definition->properties, options.properties);
	catalog_subject_end(&subject);
}

/* The definition need hold only the columns, the keys and the format. */
bool
catalog_create_table(CatalogName name, CatalogTableDefinition *definition,
					 CatalogTableOptions options, bool if_not_exists)
{
	char *table_name = catalog_name_to_string(name);
	ListCell *cell;

	require_columns(table_name, definition->columns);
	catalog_check_distinct_columns(
		table_name, list_concat_copy(definition->columns, definition->keys));
	foreach(cell, definition->keys)
		check_key_type(table_name, lfirst(cell));

	definition->type =
		options.location ? CATALOG_EXTERNAL_TABLE : CATALOG_MANAGED_TABLE;
	definition->storage = catalog_format_storage(definition->format);
	definition->format = catalog_format_name(definition->storage);
	apply_options(table_name, definition, options);

	return catalog_table_create(
		catalog_namespace_open(catalog_name_parent(name), CATALOG_CREATE_TABLE),
		name.object, definition, if_not_exists);
}

void
catalog_alter_table(CatalogName name, CatalogTableOptions options)
{
	CatalogTable *table = catalog_table_open(name, CATALOG_ALTER_TABLE, false);
	CatalogTableDefinition *definition = catalog_table_definition(table);

	apply_options(table->object.full_name, definition, options);
	if (options.storage != NULL || definition->type != table->type ||
		(options.location != NULL && catalog_is_view(table->type)))
		catalog_table_require_hive(table);
	(void) catalog_table_redefine(table, definition);
}

static CatalogTable *
open_hive_table(CatalogName name)
{
	CatalogTable *table = catalog_table_open(name, CATALOG_ALTER_TABLE, false);

	catalog_table_require_hive(table);
	catalog_require_own_schema(table);
	return table;
}

void
catalog_add_columns(CatalogName name, List *columns)
{
	CatalogTable *table = open_hive_table(name);
	CatalogTableDefinition *definition = catalog_table_definition(table);
	List *keys = NIL;
	ListCell *cell;

	if (columns == NIL)
		ereport(ERROR, (errcode(ERRCODE_INVALID_PARAMETER_VALUE),
						errmsg("no columns were given for table \"%s\"",
							   table->object.full_name)));

	/* An engine may have named a key like a column; that is no fault of these. */
	foreach(cell, definition->keys)
	{
		if (!catalog_find_column(definition->columns,
								 ((CatalogColumn *) lfirst(cell))->name))
			keys = lappend(keys, lfirst(cell));
	}
	definition->columns = list_concat(definition->columns, columns);
	catalog_check_distinct_columns(table->object.full_name,
								   list_concat(keys, definition->columns));
	(void) catalog_table_redefine(table, definition);
}

void
catalog_report_column_in_use(const CatalogTable *table, const char *column_name,
							 const char *detail)
{
	ereport(ERROR, (errcode(ERRCODE_DEPENDENT_OBJECTS_STILL_EXIST),
					errmsg("cannot drop column \"%s\" of table \"%s\"", column_name,
						   table->object.full_name),
					errdetail_internal("%s", detail)));
}

void
catalog_drop_column(CatalogName name, const char *column_name)
{
	CatalogTable *table = open_hive_table(name);
	CatalogTableDefinition *definition = catalog_table_definition(table);
	CatalogColumn *column =
		catalog_definition_column(table->object.full_name, definition, column_name);
	List *layout_columns = catalog_format_columns(definition->storage);
	ListCell *cell;

	if (list_member_ptr(definition->keys, column))
		catalog_report_column_in_use(table, column->name, "It is a partition key.");
	foreach(cell, layout_columns)
	{
		if (catalog_same_name(lfirst(cell), column->name))
			catalog_report_column_in_use(
				table, column->name, "The table is bucketed, sorted or skewed by it.");
	}

	definition->columns = list_delete_ptr(definition->columns, column);
	require_columns(table->object.full_name, definition->columns);
	(void) catalog_table_redefine(table, definition);
}

static void
rename_column(const CatalogTable *table, CatalogTableDefinition *definition,
			  CatalogColumn *column, char *new_name)
{
	CatalogColumn *holder = catalog_find_column(
		list_concat_copy(definition->columns, definition->keys), new_name);

	catalog_name_check_part(new_name);
	if (list_member_ptr(definition->keys, column))
		ereport(ERROR, (errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
						errmsg("cannot rename partition key \"%s\" of table \"%s\"",
							   column->name, table->object.full_name),
						errdetail("Its name is part of the partitions' directories.")));
	if (holder != NULL && holder != column)
		ereport(ERROR, (errcode(ERRCODE_DUPLICATE_COLUMN),
						errmsg("column \"%s\" of table \"%s\" already exists", new_name,
							   table->object.full_name)));

	definition->storage =
		catalog_format_rename_column(definition->storage, column->name, new_name);
	definition->renamed_from = column->name;
	definition->renamed_to = column->name = new_name;
}

static void
widen_column(const CatalogTable *table, CatalogColumn *column, const char *type)
{
	CatalogType *from = catalog_type_try_parse(column->type);
	CatalogType *to = catalog_type_parse(type);
	char *new_type = catalog_type_to_string(to);

	if (from != NULL && !catalog_type_can_widen(from, to))
		ereport(ERROR,
				(errcode(ERRCODE_INVALID_PARAMETER_VALUE),
				 errmsg("cannot change column \"%s\" of table \"%s\" from %s to %s",
						column->name, table->object.full_name,
						catalog_excerpt(column->type), catalog_excerpt(new_type)),
				 errdetail("The new type must hold every value of the old one.")));
	column->type = new_type;
}

/* Of "changes", a null pointer leaves that attribute as it is. */
void
catalog_alter_column(CatalogName name, const char *column_name, CatalogColumn changes)
{
	CatalogTable *table = open_hive_table(name);
	CatalogTableDefinition *definition = catalog_table_definition(table);
	CatalogColumn *column =
		catalog_definition_column(table->object.full_name, definition, column_name);

	if (changes.name != NULL && strcmp(changes.name, column->name) != 0)
		rename_column(table, definition, column, changes.name);
	if (changes.type != NULL)
	{
		widen_column(table, column, changes.type);
		if (list_member_ptr(definition->keys, column))
			check_key_type(table->object.full_name, column);
	}
	column->comment = catalog_altered_text(column->comment, changes.comment);
	(void) catalog_table_redefine(table, definition);
}

void
catalog_set_column_nullable(CatalogName name, const char *column_name, bool nullable)
{
	CatalogTable *table = open_hive_table(name);
	CatalogTableDefinition *definition = catalog_table_definition(table);
	CatalogTableDefinition data_columns = {.columns = definition->columns};

	catalog_definition_column(table->object.full_name, &data_columns, column_name)
		->nullable = nullable;
	(void) catalog_table_redefine(table, definition);
}

/* Puts a column after another, or first if that is NULL.  Keys cannot move. */
void
catalog_move_column(CatalogName name, const char *column_name, const char *after)
{
	CatalogTable *table = open_hive_table(name);
	CatalogTableDefinition *definition = catalog_table_definition(table);
	CatalogTableDefinition others = {.columns = definition->columns};
	CatalogColumn *column =
		catalog_definition_column(table->object.full_name, &others, column_name);
	int position = 0;

	others.columns = list_delete_ptr(others.columns, column);
	if (after != NULL)
	{
		CatalogColumn *previous =
			catalog_definition_column(table->object.full_name, &others, after);

		while (list_nth(others.columns, position++) != previous)
			;
	}
	definition->columns = list_insert_nth(others.columns, position, column);
	(void) catalog_table_redefine(table, definition);
}

/* Columns are matched by name, and what binds dropping or altering one holds here. */
void
catalog_replace_columns(CatalogName name, List *columns)
{
	CatalogTable *table = open_hive_table(name);
	CatalogTableDefinition *definition = catalog_table_definition(table);
	List *layout_columns = catalog_format_columns(definition->storage);
	ListCell *cell;

	require_columns(table->object.full_name, columns);
	catalog_check_distinct_columns(table->object.full_name,
								   list_concat_copy(columns, definition->keys));
	foreach(cell, definition->columns)
	{
		CatalogColumn *old = lfirst(cell);
		CatalogColumn *kept = catalog_find_column(columns, old->name);

		CHECK_FOR_INTERRUPTS();
		if (kept != NULL)
			widen_column(table, old, kept->type);
		else if (catalog_find_name(layout_columns, old->name) != NULL)
			catalog_report_column_in_use(
				table, old->name, "The table is bucketed, sorted or skewed by it.");
	}
	definition->columns = columns;
	(void) catalog_table_redefine(table, definition);
}
