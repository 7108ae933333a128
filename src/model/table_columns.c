/*
 * table_columns.c
 *		Requests to change a Hive table's columns.
 *
 * Storing a definition takes time in proportion to its columns, so a request makes
 * all its edits to one definition, however many columns it names.
 */
#include "postgres.h"

#include "lib/ilist.h"

#include "base/text.h"
#include "model/engine.h"
#include "types/file_format.h"

/* A column while the columns are put in order. */
typedef struct Link
{
	dlist_node node;
	CatalogColumn *column;
} Link;

void
catalog_check_distinct_columns(const char *table_name, List *columns)
{
	CatalogNameMap *seen = catalog_name_map(list_length(columns));
	ListCell *cell;

	foreach(cell, columns)
	{
		CatalogColumn *column = lfirst(cell);

		if (!catalog_name_map_add(seen, column->name, column))
			ereport(ERROR, (errcode(ERRCODE_DUPLICATE_COLUMN),
							errmsg("column \"%s\" of table \"%s\" already exists",
								   catalog_fold(column->name), table_name)));
	}
}

void
catalog_report_no_column(const char *table_name, const char *name)
{
	ereport(ERROR, (errcode(ERRCODE_UNDEFINED_COLUMN),
					errmsg("column \"%s\" of table \"%s\" does not exist",
						   catalog_excerpt(name), table_name)));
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

/* With catalog_mapped_column(), does the same for many names. */
CatalogNameMap *
catalog_definition_map(const CatalogTableDefinition *definition)
{
	return catalog_column_map(list_concat_copy(definition->columns, definition->keys));
}

CatalogColumn *
catalog_mapped_column(const char *table_name, CatalogNameMap *columns, const char *name)
{
	CatalogColumn *column = catalog_name_map_get(columns, name);

	if (column == NULL)
		catalog_report_no_column(table_name, name);
	return column;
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

/* The columns and keys of a new table. */
void
catalog_check_columns(const char *table_name, const CatalogTableDefinition *definition)
{
	ListCell *cell;

	require_columns(table_name, definition->columns);
	catalog_check_distinct_columns(
		table_name, list_concat_copy(definition->columns, definition->keys));
	foreach(cell, definition->keys)
		check_key_type(table_name, lfirst(cell));
}

static CatalogTable *
open_hive_table(CatalogName name)
{
	CatalogTable *table = catalog_table_open(name, CATALOG_ALTER_TABLE, false);

	catalog_table_require_hive(table);
	catalog_require_own_schema(table);
	return table;
}

static Link *
find_link(const CatalogTable *table, CatalogNameMap *links, const char *name)
{
	Link *link = catalog_name_map_get(links, name);

	if (link == NULL)
		catalog_report_no_column(table->object.full_name, name);
	return link;
}

/* The columns after a List of CatalogColumnMove, made one by one. */
static List *
moved_columns(const CatalogTable *table, List *columns, List *moves)
{
	Link *links = palloc_array(Link, list_length(columns));
	CatalogNameMap *by_name = catalog_name_map(list_length(columns));
	List *result = NIL;
	dlist_head order;
	dlist_iter iter;
	ListCell *cell;

	dlist_init(&order);
	foreach(cell, columns)
	{
		Link *link = &links[foreach_current_index(cell)];

		link->column = lfirst(cell);
		dlist_push_tail(&order, &link->node);
		(void) catalog_name_map_add(by_name, link->column->name, link);
	}
	foreach(cell, moves)
	{
		const CatalogColumnMove *move = lfirst(cell);
		Link *link = find_link(table, by_name, move->name);
		Link *previous = move->after ? find_link(table, by_name, move->after) : NULL;

		if (previous == link)
			ereport(ERROR,
					(errcode(ERRCODE_INVALID_PARAMETER_VALUE),
					 errmsg("cannot put column \"%s\" of table \"%s\" after itself",
							link->column->name, table->object.full_name)));
		dlist_delete(&link->node);
		dlist_insert_after(previous ? &previous->node : &order.head, &link->node);
	}
	dlist_foreach(iter, &order)
		result = lappend(result, dlist_container(Link, node, iter.cur)->column);
	return result;
}

/* Adds the columns last, and then makes a List of CatalogColumnMove. */
void
catalog_add_columns(CatalogName name, List *columns, List *moves)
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
	definition->columns = moved_columns(table, definition->columns, moves);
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

static void
require_not_in_layout(const CatalogTable *table, CatalogNameMap *layout,
					  const char *name)
{
	if (catalog_name_map_get(layout, name) != NULL)
		catalog_report_column_in_use(table, name,
									 "The table is bucketed, sorted or skewed by it.");
}

void
catalog_drop_columns(CatalogName name, List *column_names, bool if_exists)
{
	CatalogTable *table = open_hive_table(name);
	CatalogTableDefinition *definition = catalog_table_definition(table);
	CatalogNameMap *known = catalog_definition_map(definition);
	CatalogNameMap *layout =
		catalog_name_set(catalog_format_columns(definition->storage));
	CatalogNameMap *dropped = catalog_name_map(0);
	List *kept = NIL;
	ListCell *cell;

	foreach(cell, column_names)
	{
		CatalogColumn *column = catalog_name_map_get(known, lfirst(cell));

		if (column == NULL || !catalog_name_map_add(dropped, column->name, column))
		{
			if (if_exists)
				continue;
			catalog_report_no_column(table->object.full_name, lfirst(cell));
		}
		if (list_member_ptr(definition->keys, column))
			catalog_report_column_in_use(table, column->name, "It is a partition key.");
		require_not_in_layout(table, layout, column->name);
	}
	foreach(cell, definition->columns)
	{
		CatalogColumn *column = lfirst(cell);

		if (catalog_name_map_get(dropped, column->name) != column)
			kept = lappend(kept, column);
	}
	require_columns(table->object.full_name, kept);
	definition->columns = kept;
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

/* Gives each of a List of CatalogColumn, none a key, its type. */
void
catalog_widen_columns(CatalogName name, List *columns)
{
	CatalogTable *table = open_hive_table(name);
	CatalogTableDefinition *definition = catalog_table_definition(table);
	CatalogNameMap *known = catalog_column_map(definition->columns);
	ListCell *cell;

	foreach(cell, columns)
	{
		const CatalogColumn *wider = lfirst(cell);

		widen_column(table,
					 catalog_mapped_column(table->object.full_name, known, wider->name),
					 wider->type);
	}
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

/* Keys cannot move. */
void
catalog_move_column(CatalogName name, CatalogColumnMove *move)
{
	CatalogTable *table = open_hive_table(name);
	CatalogTableDefinition *definition = catalog_table_definition(table);

	definition->columns = moved_columns(table, definition->columns, list_make1(move));
	(void) catalog_table_redefine(table, definition);
}

/* Columns are matched by name, and what binds dropping or altering one holds here. */
void
catalog_replace_columns(CatalogName name, List *columns)
{
	CatalogTable *table = open_hive_table(name);
	CatalogTableDefinition *definition = catalog_table_definition(table);
	CatalogNameMap *layout =
		catalog_name_set(catalog_format_columns(definition->storage));
	CatalogNameMap *given = catalog_column_map(columns);
	ListCell *cell;

	require_columns(table->object.full_name, columns);
	catalog_check_distinct_columns(table->object.full_name,
								   list_concat_copy(columns, definition->keys));
	foreach(cell, definition->columns)
	{
		CatalogColumn *old = lfirst(cell);
		CatalogColumn *kept = catalog_name_map_get(given, old->name);

		if (kept != NULL)
			widen_column(table, old, kept->type);
		else
			require_not_in_layout(table, layout, old->name);
	}
	definition->columns = columns;
	(void) catalog_table_redefine(table, definition);
}
