/*
 * alter_columns.c
 *		The statements that change a table's columns.
 */
#include "postgres.h"

#include "api/ddl/statements.h"
#include "base/text.h"

/* FIRST or AFTER name; NULL if neither is next. */
static CatalogColumnMove *
read_move(CatalogDdl *ddl, const char *column)
{
	CatalogColumnMove *move;

	if (!catalog_ddl_peek(ddl, "first|after"))
		return NULL;
	move = palloc0(sizeof(CatalogColumnMove));
	move->name = column;
	if (catalog_ddl_accept(ddl, "after"))
		move->after = catalog_ddl_identifier(ddl, "a column name");
	else
		catalog_ddl_expect(ddl, "first");
	return move;
}

/* Partitions share their table's columns, so every change cascades. */
static void
end_column_change(CatalogDdl *ddl)
{
	(void) catalog_ddl_accept(ddl, "cascade|restrict");
	catalog_ddl_end(ddl);
}

void
catalog_ddl_add_columns(CatalogDdl *ddl, CatalogDdlTarget target)
{
	bool parenthesized = catalog_ddl_accept(ddl, "(");
	List *columns = NIL;
	List *moves = NIL;
	List *constraints = NIL;

	do
	{
		CatalogColumn *column = catalog_ddl_column(ddl, &constraints);
		CatalogColumnMove *move = read_move(ddl, column->name);

		columns = lappend(columns, column);
		if (move != NULL)
			moves = lappend(moves, move);
	} while (catalog_ddl_accept(ddl, ","));
	if (parenthesized)
		catalog_ddl_expect(ddl, ")");
	end_column_change(ddl);

	catalog_add_columns(target.name, columns, moves);
	catalog_ddl_add_constraints(target.name, constraints);
}

void
catalog_ddl_replace_columns(CatalogDdl *ddl, CatalogDdlTarget target)
{
	List *constraints = NIL;
	List *columns = catalog_ddl_columns(ddl, &constraints);

	end_column_change(ddl);
	catalog_replace_columns(target.name, columns);
	catalog_ddl_add_constraints(target.name, constraints);
}

/*
 * Is Hive's "new_name type" next, rather than one of Spark's actions?  After TYPE
 * or AFTER it could be either, and is read as Spark reads it.
 */
static bool
at_column_definition(const CatalogDdl *ddl)
{
	CatalogDdl ahead = *ddl;

	if (catalog_ddl_accept(&ahead, "comment|first|set|drop"))
		return catalog_scan_type(&ahead.scanner) != NULL;
	return !catalog_ddl_peek(ddl, "type|after");
}

/* SET DEFAULT value | DROP DEFAULT.  A default is a constraint, as in Hive. */
static void
change_default(CatalogDdl *ddl, CatalogName name, char *column)
{
	CatalogConstraint *added = NULL;
	CatalogTable *table;
	List *constraints;
	ListCell *cell;

	if (catalog_ddl_accept(ddl, "set"))
		added = catalog_ddl_accept_constraint(ddl, column);
	else
		catalog_ddl_expect(ddl, "drop default");
	catalog_ddl_end(ddl);

	table = catalog_table_open(name, CATALOG_DROP_CONSTRAINT, false);
	catalog_table_require_hive(table);
	(void) catalog_definition_column(table->object.full_name,
									 catalog_table_definition(table), column);
	constraints = catalog_constraints_of(table, CATALOG_SEE_CURRENT);
	foreach(cell, constraints)
	{
		CatalogConstraint *old = lfirst(cell);

		if (old->type == CATALOG_DEFAULT && catalog_find_name(old->columns, column))
			(void) catalog_drop_constraint(name, old->name, false);
	}
	if (added != NULL)
		catalog_ddl_add_constraints(name, list_make1(added));
}

/* old new type ..., as in Hive, or name TYPE type and the like, as in Spark. */
void
catalog_ddl_change_column(CatalogDdl *ddl, CatalogDdlTarget target)
{
	char *name = catalog_ddl_identifier(ddl, "a column name");
	CatalogColumn changes = {.nullable = true};
	bool drop_not_null = false;
	List *constraints = NIL;
	CatalogColumnMove *move;

	if (catalog_ddl_peek(ddl, "."))
		catalog_ddl_refuse("changing a nested field", "Give the column's whole type.");
	if (catalog_ddl_peek(ddl, "set|drop default"))
	{
		change_default(ddl, target.name, name);
		return;
	}
	if (at_column_definition(ddl))
		changes = *catalog_ddl_column(ddl, &constraints);
	else
	{
		if (catalog_ddl_accept(ddl, "type") || catalog_ddl_accept(ddl, "set data type"))
			changes.type = catalog_ddl_type(ddl);
		if (catalog_ddl_accept(ddl, "comment"))
			changes.comment = catalog_ddl_string(ddl);
		changes.nullable = !catalog_ddl_accept(ddl, "set not null");
		drop_not_null = catalog_ddl_accept(ddl, "drop not null");
	}
	move = read_move(ddl, changes.name ? changes.name : name);
	end_column_change(ddl);

	catalog_alter_column(target.name, name, changes);
	if (changes.name != NULL)
		name = changes.name;
	if (drop_not_null || !changes.nullable)
		catalog_set_column_nullable(target.name, name, drop_not_null);
	if (move != NULL)
		catalog_move_column(target.name, move);
	catalog_ddl_add_constraints(target.name, constraints);
}

void
catalog_ddl_rename_column(CatalogDdl *ddl, CatalogDdlTarget target)
{
	char *name = catalog_ddl_identifier(ddl, "a column name");
	CatalogColumn changes = {0};

	catalog_ddl_expect(ddl, "to");
	changes.name = catalog_ddl_identifier(ddl, "a column name");
	catalog_ddl_end(ddl);
	catalog_alter_column(target.name, name, changes);
}

void
catalog_ddl_drop_columns(CatalogDdl *ddl, CatalogDdlTarget target)
{
	bool if_exists = catalog_ddl_accept(ddl, "if exists");
	bool parenthesized = catalog_ddl_accept(ddl, "(");
	List *names = NIL;

	do
		names = lappend(names, catalog_ddl_identifier(ddl, "a column name"));
	while (catalog_ddl_accept(ddl, ","));
	if (parenthesized)
		catalog_ddl_expect(ddl, ")");
	end_column_change(ddl);
	catalog_drop_columns(target.name, names, if_exists);
}

/* table.column IS 'text' */
void
catalog_ddl_comment_on_column(CatalogDdl *ddl)
{
	const char *start = ddl->scanner.next;
	const char *last_dot;
	char *column;
	CatalogDdl table;
	CatalogColumn changes = {0};

	(void) catalog_ddl_identifier(ddl, "a name");
	do
	{
		last_dot = ddl->scanner.next;
		catalog_ddl_expect(ddl, ".");
		column = catalog_ddl_identifier(ddl, "a name");
	} while (catalog_ddl_peek(ddl, "."));
	changes.comment = catalog_ddl_new_comment(ddl);

	table = catalog_ddl_open(pnstrdup(start, last_dot - start));
	catalog_alter_column(catalog_ddl_name(&table, CATALOG_DEPTH_OBJECT), column,
						 changes);
}
