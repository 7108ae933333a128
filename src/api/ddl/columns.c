/*
 * columns.c
 *		Reading the definitions of columns and constraints.
 */
#include "postgres.h"

#include "api/ddl/statements.h"

/* What ends the expression after DEFAULT. */
#define AFTER_DEFAULT                                                                  \
	",|)|comment|not|constraint|primary|unique|references|check|enable|disable|"       \
	"default|enforced|rely|norely|first|after|cascade|restrict"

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
CatalogConstraint *
catalog_ddl_accept_constraint(CatalogDdl *ddl, char *column)
{
	char *name = catalog_ddl_accept(ddl, "constraint")
					 ? catalog_ddl_identifier(ddl, "the constraint's name")
					 : NULL;
	const ConstraintWord *word = CATALOG_DDL_MATCH(ddl, constraint_words);
	CatalogConstraint *constraint;

	if (word == NULL && !(column != NULL && catalog_ddl_peek(ddl, "references")))
	{
		if (name != NULL)
			catalog_ddl_expected(ddl, "a constraint");
		return NULL;
	}
	constraint = palloc0(sizeof(CatalogConstraint));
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
		constraint->referenced = catalog_ddl_name(ddl, CATALOG_DEPTH_OBJECT);
		if (catalog_ddl_peek(ddl, "("))
			constraint->referenced_columns = catalog_ddl_identifiers(ddl);
	}
	read_flags(ddl, constraint);
	return constraint;
}

/* A constraint on the table. */
CatalogConstraint *
catalog_ddl_constraint(CatalogDdl *ddl)
{
	CatalogConstraint *constraint = catalog_ddl_accept_constraint(ddl, NULL);

	if (constraint == NULL)
		catalog_ddl_expected(ddl, "a constraint");
	return constraint;
}

/* Foreign keys come last, since one may refer to its own table's primary key. */
void
catalog_ddl_add_constraints(CatalogName name, List *constraints)
{
	List *others = NIL;
	List *foreign_keys = NIL;
	ListCell *cell;

	foreach(cell, constraints)
	{
		CatalogConstraint *constraint = lfirst(cell);

		if (constraint->type == CATALOG_FOREIGN_KEY)
			foreign_keys = lappend(foreign_keys, constraint);
		else
			others = lappend(others, constraint);
	}
	(void) catalog_add_constraints(name, list_concat(others, foreign_keys), false);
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
		CatalogConstraint *item = catalog_ddl_accept_constraint(ddl, column->name);

		if (item != NULL && item->type == CATALOG_NOT_NULL && item->name == NULL)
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
