/*
 * constraint_add.c
 *		Checking and adding constraints.
 *
 * One statement may give a constraint for each of thousands of columns, so they
 * are added together: each table is read once, and its row is written once.
 *
 * A foreign key holds the table that it refers to until commit, so that cannot be
 * dropped or altered unawares.  Hence it takes the right to alter that table too.
 */
#include "postgres.h"

#include "miscadmin.h"

#include "base/text.h"
#include "model/change.h"
#include "model/constraint.h"
#include "model/history.h"
#include "types/expression.h"

static const struct
{
	const char *suffix; /* of the names that we make up */
	bool has_expression;
	bool is_of_one_column;
} types[] = {
	[CATALOG_PRIMARY_KEY] = {"pk", false, false},
	[CATALOG_UNIQUE] = {"uk", false, false},
	[CATALOG_FOREIGN_KEY] = {"fk", false, false},
	[CATALOG_NOT_NULL] = {"nn", false, true},
	[CATALOG_DEFAULT] = {"df", true, true},
	[CATALOG_CHECK] = {"ck", true, false},
};

/* The table that gets the constraints, or one that they refer to. */
typedef struct Party
{
	CatalogName name;
	int64 lock_order;
	CatalogTable *table;
	CatalogNameMap *columns;
	CatalogNameMap *constraints;	  /* those that it has so far */
	CatalogNameMap *places;			  /* the same, by place_of() */
	List *primary_key;				  /* of names */
	int last_number[lengthof(types)]; /* in a name that we made up */
} Party;

/*
 * A table has one primary key, and a column one default and one NOT NULL.  Names the
 * place that such a constraint takes; NULL for any other.
 */
static const char *
place_of(const CatalogConstraint *constraint)
{
	const char *suffix = types[constraint->type].suffix;

	if (types[constraint->type].is_of_one_column)
		return psprintf("%s %s", suffix, (char *) linitial(constraint->columns));
	return constraint->type == CATALOG_PRIMARY_KEY ? suffix : NULL;
}

static void
remember(Party *party, CatalogConstraint *constraint)
{
	const char *place = place_of(constraint);

	(void) catalog_name_map_add(party->constraints, constraint->name, constraint);
	if (place != NULL)
		(void) catalog_name_map_add(party->places, place, constraint);
	if (constraint->type == CATALOG_PRIMARY_KEY)
		party->primary_key = constraint->columns;
}

static void
open_party(Party *party)
{
	CatalogTable *table =
		catalog_table_open(party->name, CATALOG_ADD_CONSTRAINT, false);
	List *existing = catalog_constraints_of(table, CATALOG_SEE_CURRENT);
	ListCell *cell;

	if (table->type == CATALOG_VIEW)
		catalog_table_require_hive(table);
	catalog_require_known_columns(table);

	party->table = table;
	party->columns = catalog_definition_map(catalog_table_definition(table));
	party->constraints = catalog_name_map(list_length(existing));
	party->places = catalog_name_map(list_length(existing));
	foreach(cell, existing)
		remember(party, lfirst(cell));
}

static List *
with_party(List *parties, CatalogNameMap *by_key, CatalogName name)
{
	char *key = catalog_name_key(name);
	CatalogObject *found;
	Party *party;

	if (catalog_name_map_get(by_key, key) != NULL)
		return parties;
	found = catalog_find(CATALOG_KIND_TABLE, name, CATALOG_SEE_CURRENT);
	party = palloc0(sizeof(Party));
	party->name = name;
	party->lock_order = found ? found->id : 0;
	(void) catalog_name_map_add(by_key, key, party);
	return lappend(parties, party);
}

static int
compare_parties(const ListCell *first, const ListCell *second)
{
	int64 a = ((Party *) lfirst(first))->lock_order;
	int64 b = ((Party *) lfirst(second))->lock_order;

	return (a > b) - (a < b);
}

/* Locks them in the order of their ids, and returns them by catalog_name_key(). */
static CatalogNameMap *
open_parties(CatalogName name, List *constraints)
{
	CatalogNameMap *by_key = catalog_name_map(1);
	List *parties = with_party(NIL, by_key, name);
	ListCell *cell;

	foreach(cell, constraints)
	{
		CatalogConstraint *constraint = lfirst(cell);

		if (constraint->referenced.object != NULL)
			parties = with_party(parties, by_key, constraint->referenced);
	}
	list_sort(parties, compare_parties);
	foreach(cell, parties)
		open_party(lfirst(cell));
	return by_key;
}

static void
require_shape(bool condition, const Party *own, const CatalogConstraint *constraint,
			  const char *rule)
{
	if (!condition)
		ereport(ERROR, (errcode(ERRCODE_INVALID_PARAMETER_VALUE),
						errmsg("a %s constraint on table \"%s\" %s",
							   catalog_constraint_type_name(constraint->type),
							   own->table->object.full_name, rule)));
}

/* A check is of the columns that its expression names, besides any given. */
static List *
with_expression_columns(const Party *own, List *columns, const char *expression)
{
	CatalogNameMap *listed = catalog_name_set(columns);
	List *words = catalog_expression_names(expression);
	ListCell *cell;

	foreach(cell, words)
	{
		CatalogColumn *column = catalog_name_map_get(own->columns, lfirst(cell));

		if (column != NULL && catalog_name_map_add(listed, column->name, column))
			columns = lappend(columns, column->name);
	}
	return columns;
}

static void
check_own_side(const Party *own, CatalogConstraint *constraint)
{
	bool has_reference = constraint->referenced.object != NULL;
	bool has_expression;

	constraint->expression = catalog_altered_text(NULL, constraint->expression);
	has_expression = constraint->expression != NULL;
	require_shape(has_expression == types[constraint->type].has_expression, own,
				  constraint,
				  has_expression ? "takes no expression" : "needs an expression");
	require_shape(has_reference == (constraint->type == CATALOG_FOREIGN_KEY) &&
					  (has_reference || constraint->referenced_columns == NIL),
				  own, constraint,
				  constraint->type == CATALOG_FOREIGN_KEY
					  ? "needs a referenced table"
					  : "cannot refer to another table");
	constraint->columns =
		catalog_resolve_columns(own->table, own->columns, constraint->columns);

	if (constraint->type == CATALOG_CHECK)
		constraint->columns =
			with_expression_columns(own, constraint->columns, constraint->expression);
	else if (types[constraint->type].is_of_one_column)
		require_shape(list_length(constraint->columns) == 1, own, constraint,
					  "needs exactly one column");
	else
		require_shape(constraint->columns != NIL, own, constraint, "needs columns");
}

/* Without columns, a foreign key refers to the primary key. */
static void
resolve_reference(const Party *own, CatalogConstraint *constraint, const Party *other)
{
	List *columns = constraint->referenced_columns;

	constraint->referenced_id = other->table->object.id;
	constraint->referenced_columns = catalog_resolve_columns(
		other->table, other->columns, columns ? columns : other->primary_key);
	require_shape(list_length(constraint->referenced_columns) ==
					  list_length(constraint->columns),
				  own, constraint, "needs one referenced column for each of its own");
}

static char *
unused_name(Party *own, CatalogConstraintType type)
{
	for (;;)
	{
		char *name = psprintf("%s_%d", types[type].suffix, ++own->last_number[type]);

		if (catalog_name_map_get(own->constraints, name) == NULL)
			return name;
	}
}

static void
check_no_rival(const Party *own, const CatalogConstraint *constraint)
{
	const char *place = place_of(constraint);
	CatalogConstraint *rival = place ? catalog_name_map_get(own->places, place) : NULL;

	if (rival != NULL)
		ereport(ERROR,
				(errcode(ERRCODE_DUPLICATE_OBJECT),
				 errmsg("table \"%s\" already has the %s constraint \"%s\"",
						own->table->object.full_name,
						catalog_constraint_type_name(rival->type), rival->name)));
}

/* Returns the change, not yet ended; NULL if the constraint is there already. */
static CatalogChange *
add_one(Party *own, const Party *other, CatalogConstraint *constraint,
		bool if_not_exists)
{
	CatalogJson *payload;
	CatalogChange *change;

	check_own_side(own, constraint);
	if (other != NULL)
		resolve_reference(own, constraint, other);
	if (constraint->name == NULL)
		constraint->name = unused_name(own, constraint->type);
	catalog_name_check_part(constraint->name);
	if (catalog_name_map_get(own->constraints, constraint->name) != NULL)
	{
		if (!if_not_exists)
			catalog_report_duplicate_constraint(own->table, constraint->name);
		return NULL;
	}
	check_no_rival(own, constraint);

	payload = catalog_constraint_describe(constraint);
	if (other != NULL)
	{
		catalog_json_put_text(payload, "referenced_table",
							  other->table->object.full_name);
		catalog_json_put_strings(payload, "referenced_columns",
								 constraint->referenced_columns);
	}
	change = catalog_change_begin(CATALOG_ADD_CONSTRAINT, &own->table->object,
								  catalog_json_finish(payload));
	constraint->id = catalog_next_id();
	constraint->table_id = own->table->object.id;
	catalog_constraint_insert(constraint);
	remember(own, constraint);
	return change;
}

/*
 * Adds each in turn as a version of the table, and completes it in place.  Returns
 * those that were not there already.
 */
List *
catalog_add_constraints(CatalogName name, List *constraints, bool if_not_exists)
{
	CatalogNameMap *parties;
	Party *own;
	List *added = NIL;
	List *changes = NIL;
	List *payloads = NIL;
	ListCell *cell;

	if (constraints == NIL)
		return NIL;
	parties = open_parties(name, constraints);
	own = catalog_name_map_get(parties, catalog_name_key(name));
	foreach(cell, constraints)
	{
		CatalogConstraint *constraint = lfirst(cell);
		Party *other = constraint->referenced.object != NULL
						   ? catalog_name_map_get(
								 parties, catalog_name_key(constraint->referenced))
						   : NULL;
		CatalogChange *change = add_one(own, other, constraint, if_not_exists);

		CHECK_FOR_INTERRUPTS();
		if (change == NULL)
			continue;
		added = lappend(added, constraint);
		changes = lappend(changes, change);
		payloads = lappend(payloads, change->payload);
	}
	if (added == NIL)
		return NIL;
	catalog_table_touch(own->table);
	catalog_history_note_changes(own->table, CATALOG_ADD_CONSTRAINT, payloads);
	catalog_changes_end(changes);
	return added;
}
