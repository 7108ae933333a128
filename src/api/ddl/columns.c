/*
 * columns.c
 *		Definitions of columns and constraints, and the statements that change columns.
 */
#include "postgres.h"

#include "api/ddl/statements.h"
#include "base/text.h"

/* What ends the expression after DEFAULT. */
#define AFTER_DEFAULT                                                                  \
	",|)|comment|not|constraint|primary|unique|references|check|enable|disable|"       \
	"enforced|rely|norely|first|after|cascade|restrict"

typedef struct ConstraintWord
{
	const char *phrase;
	CatalogConstraintType type;
} ConstraintWord;

static const ConstraintWord constraint_words[] = {
	{"primary key", CATALOG_PRIMARY_KEY}, {"unique", CATALOG_UNIQUE},
	{"foreign key", CATALOG_FOREIGN_KEY}, {"not null", CATALOG_NOT_NULL},
	{"default", CATALOG_DEFAULT},		  {"check", CATALOG_CHECK},
};

/* Where FIRST or AFTER puts a column. */
typedef struct Placement
{
	bool given;
	char *after; /* NULL for first */
} Placement;

static void
read_flags(CatalogDdl *ddl, CatalogConstraint *constraint)
{
	for (;;)
	{
		if (catalog_ddl_accept(ddl, "enable|enforced"))
			constraint->enable = true;
		else if (catalog_ddl_accept(ddl, "validate"))
			constraint->validate = true;
		else if (catalog_ddl_accept(ddl, "rely"))
			constraint->rely = true;
		else if (!catalog_ddl_accept(ddl, "disable|novalidate|norely") &&
				 !catalog_ddl_accept(ddl, "not enforced"))
			return;
	}
}

/*
 * A constraint on the named column, or on the table if that is NULL.  Returns NULL
 * if none is next.
 */
static CatalogDdlConstraint *
read_constraint(CatalogDdl *ddl, char *column)
{
	char *name = catalog_ddl_accept(ddl, "constraint")
					 ? catalog_ddl_identifier(ddl, "the constraint's name")
					 : NULL;
	const ConstraintWord *word = CATALOG_DDL_MATCH(ddl, constraint_words);
	CatalogDdlConstraint *result;
	CatalogConstraint *constraint;

	if (word == NULL && !(column != NULL && catalog_ddl_peek(ddl, "references")))
	{
		if (name != NULL)
			catalog_ddl_expected(ddl, "a constraint");
		return NULL;
	}
	result = palloc0(sizeof(CatalogDdlConstraint));
	constraint = &result->constraint;
	constraint->name = name;
	constraint->type = word ? word->type : CATALOG_FOREIGN_KEY;

	if (constraint->type != CATALOG_CHECK)
		constraint->columns =
			column ? list_make1(column) : catalog_ddl_identifiers(ddl);
	if (constraint->type == CATALOG_DEFAULT && column != NULL)
		constraint->expression = catalog_ddl_text_until(ddl, AFTER_DEFAULT, "a value");
	else if (constraint->type == CATALOG_DEFAULT || constraint->type == CATALOG_CHECK)
		constraint->expression = catalog_ddl_parenthesized(ddl);
	else if (constraint->type == CATALOG_FOREIGN_KEY)
	{
		catalog_ddl_expect(ddl, "references");
		result->referenced = catalog_ddl_name(ddl, CATALOG_DEPTH_OBJECT);
		if (catalog_ddl_peek(ddl, "("))
			constraint->referenced_columns = catalog_ddl_identifiers(ddl);
	}
	read_flags(ddl, constraint);
	return result;
}

/* A constraint on the table. */
CatalogDdlConstraint *
catalog_ddl_constraint(CatalogDdl *ddl)
{
	CatalogDdlConstraint *constraint = read_constraint(ddl, NULL);

	if (constraint == NULL)
		catalog_ddl_expected(ddl, "a constraint");
	return constraint;
}

/* Foreign keys come last, since one may refer to its own table's primary key. */
void
catalog_ddl_add_constraints(CatalogName name, List *constraints)
{
	List *foreign_keys = NIL;
	ListCell *cell;

	foreach(cell, constraints)
	{
		CatalogDdlConstraint *item = lfirst(cell);

		if (item->constraint.type == CATALOG_FOREIGN_KEY)
			foreign_keys = lappend(foreign_keys, item);
		else
			(void) catalog_add_constraint(name, &item->constraint, NULL, false);
	}
	foreach(cell, foreign_keys)
	{
		CatalogDdlConstraint *item = lfirst(cell);

		(void) catalog_add_constraint(name, &item->constraint, &item->referenced,
									  false);
	}
}

/* name type [COMMENT 'text'] [constraint ...], adding to the list of constraints. */
CatalogColumn *
catalog_ddl_column(CatalogDdl *ddl, List **constraints)
{
	CatalogColumn *column = palloc0(sizeof(CatalogColumn));

	column->name = catalog_ddl_identifier(ddl, "a column name");
	(void) catalog_ddl_accept(ddl, ":");
	column->type = catalog_ddl_type(ddl);
	column->nullable = true;

	for (;;)
	{
		CatalogDdlConstraint *item = read_constraint(ddl, column->name);

		if (item != NULL && item->constraint.type == CATALOG_NOT_NULL &&
			item->constraint.name == NULL)
			column->nullable = false;
		else if (item != NULL)
			*constraints = lappend(*constraints, item);
		else if (column->comment == NULL && catalog_ddl_accept(ddl, "comment"))
			column->comment = catalog_ddl_string(ddl);
		else if (catalog_ddl_peek(ddl, "generated"))
			catalog_ddl_refuse("a generated column", CATALOG_NEEDS_ENGINE);
		else if (!catalog_ddl_accept(ddl, "null"))
			return column;
	}
}

/* A column may be called "check" or "constraint", so one word does not tell. */
static bool
at_table_constraint(const CatalogDdl *ddl)
{
	CatalogDdl ahead = *ddl;

	if (catalog_ddl_accept(&ahead, "constraint") && !catalog_ddl_at_end(&ahead))
		(void) catalog_ddl_skip(&ahead);
	return catalog_ddl_peek(&ahead, "primary|foreign key (") ||
		   catalog_ddl_peek(&ahead, "unique|check (");
}

/* (column or constraint, ...) */
List *
catalog_ddl_columns(CatalogDdl *ddl, List **constraints)
{
	List *columns = NIL;

	catalog_ddl_expect(ddl, "(");
	do
	{
		if (at_table_constraint(ddl))
			*constraints = lappend(*constraints, catalog_ddl_constraint(ddl));
		else
			columns = lappend(columns, catalog_ddl_column(ddl, constraints));
	} while (catalog_ddl_accept(ddl, ","));
	if (!catalog_ddl_accept(ddl, ")"))
		catalog_ddl_expected(ddl, "\",\" or \")\"");
	return columns;
}

static Placement
read_placement(CatalogDdl *ddl)
{
	if (catalog_ddl_accept(ddl, "after"))
		return (Placement){true, catalog_ddl_identifier(ddl, "a column name")};
	return (Placement){catalog_ddl_accept(ddl, "first"), NULL};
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
	List *placements = NIL;
	List *constraints = NIL;

	do
	{
		Placement *placement = palloc(sizeof(Placement));

		columns = lappend(columns, catalog_ddl_column(ddl, &constraints));
		*placement = read_placement(ddl);
		placements = lappend(placements, placement);
	} while (catalog_ddl_accept(ddl, ","));
	if (parenthesized)
		catalog_ddl_expect(ddl, ")");
	end_column_change(ddl);

	catalog_add_columns(target.name, columns);
	for (int i = 0; i < list_length(columns); i++)
	{
		const CatalogColumn *column = list_nth(columns, i);
		const Placement *placement = list_nth(placements, i);

		if (placement->given)
			catalog_move_column(target.name, column->name, placement->after);
	}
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
	CatalogDdlConstraint *added = NULL;
	CatalogTable *table;
	List *constraints;
	ListCell *cell;

	if (catalog_ddl_accept(ddl, "set"))
		added = read_constraint(ddl, column);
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
	Placement placement;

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
	placement = read_placement(ddl);
	end_column_change(ddl);

	catalog_alter_column(target.name, name, changes);
	if (changes.name != NULL)
		name = changes.name;
	if (drop_not_null || !changes.nullable)
		catalog_set_column_nullable(target.name, name, drop_not_null);
	if (placement.given)
		catalog_move_column(target.name, name, placement.after);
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

static bool
has_column(CatalogName name, const char *column)
{
	CatalogTable *table = catalog_table_open(name, CATALOG_ALTER_TABLE, false);

	catalog_table_require_hive(table);
	return catalog_find_column(catalog_table_columns(table), column) != NULL ||
		   catalog_find_column(table->keys, column) != NULL;
}

void
catalog_ddl_drop_columns(CatalogDdl *ddl, CatalogDdlTarget target)
{
	bool if_exists = catalog_ddl_accept(ddl, "if exists");
	bool parenthesized = catalog_ddl_accept(ddl, "(");
	List *names = NIL;
	ListCell *cell;

	do
		names = lappend(names, catalog_ddl_identifier(ddl, "a column name"));
	while (catalog_ddl_accept(ddl, ","));
	if (parenthesized)
		catalog_ddl_expect(ddl, ")");
	end_column_change(ddl);

	foreach(cell, names)
	{
		if (!if_exists || has_column(target.name, lfirst(cell)))
			catalog_drop_column(target.name, lfirst(cell));
	}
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
