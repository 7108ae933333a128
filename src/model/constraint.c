/*
 * constraint.c
 *		Constraints, which we record and engines may enforce or rely on.
 *
 * A constraint is part of its table's definition: changing one takes the table
 * exclusively and makes a version.  A foreign key also holds the table that it
 * refers to until commit, so that cannot be dropped or altered unawares.
 */
#include "postgres.h"

#include "utils/memutils.h"

#include "base/arrays.h"
#include "base/json.h"
#include "base/text.h"
#include "model/change.h"
#include "model/constraint.h"
#include "model/history.h"
#include "types/expression.h"

#define SELECT_CONSTRAINTS                                                             \
	"SELECT id, table_id, constraint_name, constraint_type, columns, referenced_id,"   \
	"  referenced_columns, expression, enable, validate, rely, engine_fields"          \
	" FROM catalog_internal.constraints"

static const struct
{
	const char *name;	/* as stored */
	const char *suffix; /* of the names that we make up */
	bool has_expression;
	bool is_of_one_column;
} types[] = {
	[CATALOG_PRIMARY_KEY] = {"primary key", "pk", false, false},
	[CATALOG_UNIQUE] = {"unique", "uk", false, false},
	[CATALOG_FOREIGN_KEY] = {"foreign key", "fk", false, false},
	[CATALOG_NOT_NULL] = {"not null", "nn", false, true},
	[CATALOG_DEFAULT] = {"default", "df", true, true},
	[CATALOG_CHECK] = {"check", "ck", true, false},
};

/* An underscore will do for the space. */
CatalogConstraintType
catalog_constraint_type(const char *name)
{
	char *words = catalog_fold(name);
	char *underscore = strchr(words, '_');

	if (underscore != NULL)
		*underscore = ' ';
	for (size_t type = 0; type < lengthof(types); type++)
	{
		if (strcmp(words, types[type].name) == 0)
			return (CatalogConstraintType) type;
	}
	ereport(ERROR, (errcode(ERRCODE_INVALID_PARAMETER_VALUE),
					errmsg("unknown constraint type \"%s\"", catalog_excerpt(name)),
					errhint("The types are primary key, unique, foreign key, not null, "
							"default and check.")));
}

const char *
catalog_constraint_type_name(CatalogConstraintType type)
{
	return types[type].name;
}

static List *
read_constraints(List *rows)
{
	ListCell *cell;

	foreach(cell, rows)
	{
		CatalogRow *row = lfirst(cell);
		CatalogConstraint *constraint = palloc(sizeof(CatalogConstraint));

		constraint->id = catalog_next_int8(row);
		constraint->table_id = catalog_next_int8(row);
		constraint->name = catalog_next_text(row);
		constraint->type = catalog_constraint_type(catalog_next_text(row));
		constraint->columns = catalog_array_strings(catalog_next_varlena(row));
		constraint->referenced_id = catalog_next_int8(row);
		constraint->referenced_columns =
			catalog_array_strings(catalog_next_varlena(row));
		constraint->expression = catalog_next_text(row);
		constraint->enable = catalog_next_bool(row);
		constraint->validate = catalog_next_bool(row);
		constraint->rely = catalog_next_bool(row);
		constraint->engine_fields = catalog_next_varlena(row);
		lfirst(cell) = constraint;
	}
	return rows;
}

/* In the order in which they were added. */
List *
catalog_constraints_of(const CatalogTable *table, CatalogSight sight)
{
	return read_constraints(
		catalog_query(sight, SELECT_CONSTRAINTS " WHERE table_id = $1 ORDER BY id + 0",
					  catalog_arg_id(table->object.id)));
}

/* Their adders did not update this table, so this takes the latest snapshot. */
List *
catalog_constraints_referring_to(const CatalogTable *table)
{
	return read_constraints(catalog_query(CATALOG_SEE_LATEST,
										  SELECT_CONSTRAINTS
										  " WHERE referenced_id = $1 ORDER BY id + 0",
										  catalog_arg_id(table->object.id)));
}

static void
insert_row(const CatalogConstraint *constraint)
{
	catalog_execute(
		"INSERT INTO catalog_internal.constraints (id, table_id, constraint_name,"
		"  constraint_type, columns, referenced_id, referenced_columns, expression, enable,"
		"  validate, rely, engine_fields)"
		" VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12)",
		catalog_arg_id(constraint->id), catalog_arg_id(constraint->table_id),
		catalog_arg_text(constraint->name),
		catalog_arg_text(types[constraint->type].name),
		catalog_arg_texts(catalog_strings_array(constraint->columns)),
		catalog_arg_id(constraint->referenced_id),
		catalog_arg_texts(constraint->referenced_id != 0
							  ? catalog_strings_array(constraint->referenced_columns)
							  : NULL),
		catalog_arg_text(constraint->expression), catalog_arg_bool(constraint->enable),
		catalog_arg_bool(constraint->validate), catalog_arg_bool(constraint->rely),
		catalog_arg_jsonb(constraint->engine_fields));
}

/* Stores what belongs to the constraint's own table, whose lock we hold. */
void
catalog_constraint_update(const CatalogConstraint *constraint)
{
	catalog_query(
		CATALOG_SEE_LATEST,
		"UPDATE catalog_internal.constraints SET constraint_name = $2, columns = $3,"
		"  expression = $4, enable = $5, validate = $6, rely = $7 WHERE id = $1",
		catalog_arg_id(constraint->id), catalog_arg_text(constraint->name),
		catalog_arg_texts(catalog_strings_array(constraint->columns)),
		catalog_arg_text(constraint->expression), catalog_arg_bool(constraint->enable),
		catalog_arg_bool(constraint->validate), catalog_arg_bool(constraint->rely));
}

/* The same for what belongs to the table that it refers to. */
void
catalog_constraint_update_reference(const CatalogConstraint *constraint)
{
	catalog_query(
		CATALOG_SEE_LATEST,
		"UPDATE catalog_internal.constraints SET referenced_columns = $2 WHERE id = $1",
		catalog_arg_id(constraint->id),
		catalog_arg_texts(catalog_strings_array(constraint->referenced_columns)));
}

void
catalog_constraint_delete(const CatalogConstraint *constraint)
{
	catalog_query(CATALOG_SEE_LATEST,
				  "DELETE FROM catalog_internal.constraints WHERE id = $1",
				  catalog_arg_id(constraint->id));
}

static CatalogConstraint *
find_named(List *constraints, const char *name)
{
	ListCell *cell;

	foreach(cell, constraints)
	{
		if (catalog_same_name(((CatalogConstraint *) lfirst(cell))->name, name))
			return lfirst(cell);
	}
	return NULL;
}

static CatalogJson *
describe(const CatalogConstraint *constraint)
{
	CatalogJson *json = catalog_json_start();

	catalog_json_put_text(json, "constraint_name", constraint->name);
	catalog_json_put_text(json, "constraint_type", types[constraint->type].name);
	catalog_json_put_strings(json, "columns", constraint->columns);
	catalog_json_put_text(json, "expression", constraint->expression);
	catalog_json_put_bool(json, "enable", constraint->enable);
	catalog_json_put_bool(json, "validate", constraint->validate);
	catalog_json_put_bool(json, "rely", constraint->rely);
	return json;
}

/* Makes a change to a constraint, by "write", as a version of its table. */
static void
apply(CatalogTable *table, CatalogAction action, CatalogJson *payload,
	  void (*write)(const CatalogConstraint *), const CatalogConstraint *constraint)
{
	CatalogChange *change =
		catalog_change_begin(action, &table->object, catalog_json_finish(payload));

	write(constraint);
	catalog_table_touch(table);
	catalog_history_note_change(table, action, change->payload);
	catalog_change_end(change);
}

static void
require_constrainable(CatalogTable *table)
{
	if (table->type == CATALOG_VIEW)
		catalog_table_require_hive(table);
	catalog_require_known_columns(table);
}

static void
require_shape(bool condition, const CatalogTable *table,
			  const CatalogConstraint *constraint, const char *rule)
{
	if (!condition)
		ereport(ERROR,
				(errcode(ERRCODE_INVALID_PARAMETER_VALUE),
				 errmsg("a %s constraint on table \"%s\" %s",
						types[constraint->type].name, table->object.full_name, rule)));
}

/* A check is of the columns that its expression names, besides any given. */
static List *
with_expression_columns(CatalogTable *table, List *columns, const char *expression)
{
	CatalogNameMap *known =
		catalog_column_map(list_concat(catalog_table_columns(table), table->keys));
	CatalogNameMap *listed = catalog_name_set(columns);
	List *words = catalog_expression_names(expression);
	ListCell *cell;

	foreach(cell, words)
	{
		CatalogColumn *column = catalog_name_map_get(known, lfirst(cell));

		if (column != NULL && catalog_name_map_add(listed, column->name, column))
			columns = lappend(columns, column->name);
	}
	return columns;
}

static void
check_own_side(CatalogTable *table, CatalogConstraint *constraint, bool has_reference)
{
	bool has_expression;

	constraint->expression = catalog_altered_text(NULL, constraint->expression);
	has_expression = constraint->expression != NULL;
	require_shape(has_expression == types[constraint->type].has_expression, table,
				  constraint,
				  has_expression ? "takes no expression" : "needs an expression");
	require_shape(has_reference == (constraint->type == CATALOG_FOREIGN_KEY) &&
					  (has_reference || constraint->referenced_columns == NIL),
				  table, constraint,
				  constraint->type == CATALOG_FOREIGN_KEY
					  ? "needs a referenced table"
					  : "cannot refer to another table");
	constraint->columns = catalog_resolve_columns(table, constraint->columns);

	if (constraint->type == CATALOG_CHECK)
		constraint->columns =
			with_expression_columns(table, constraint->columns, constraint->expression);
	else if (types[constraint->type].is_of_one_column)
		require_shape(list_length(constraint->columns) == 1, table, constraint,
					  "needs exactly one column");
	else
		require_shape(constraint->columns != NIL, table, constraint, "needs columns");
}

/* A table has one primary key, and a column one default and one NOT NULL. */
static void
check_no_rival(const CatalogTable *table, const CatalogConstraint *constraint,
			   List *existing)
{
	ListCell *cell;

	foreach(cell, existing)
	{
		CatalogConstraint *other = lfirst(cell);

		if (other->type == constraint->type &&
			(other->type == CATALOG_PRIMARY_KEY ||
			 (types[other->type].is_of_one_column &&
			  strcmp(linitial(other->columns), linitial(constraint->columns)) == 0)))
			ereport(ERROR, (errcode(ERRCODE_DUPLICATE_OBJECT),
							errmsg("table \"%s\" already has the %s constraint \"%s\"",
								   table->object.full_name, types[other->type].name,
								   other->name)));
	}
}

/* Without columns, a foreign key refers to the primary key. */
static void
resolve_reference(CatalogTable *table, CatalogConstraint *constraint,
				  CatalogTable *referenced)
{
	List *constraints = catalog_constraints_of(referenced, CATALOG_SEE_CURRENT);
	ListCell *cell;

	require_constrainable(referenced);
	foreach(cell, constraints)
	{
		CatalogConstraint *key = lfirst(cell);

		if (key->type == CATALOG_PRIMARY_KEY && constraint->referenced_columns == NIL)
			constraint->referenced_columns = key->columns;
	}
	constraint->referenced_id = referenced->object.id;
	constraint->referenced_columns =
		catalog_resolve_columns(referenced, constraint->referenced_columns);
	require_shape(list_length(constraint->referenced_columns) ==
					  list_length(constraint->columns),
				  table, constraint, "needs one referenced column for each of its own");
}

static char *
unused_name(const CatalogConstraint *constraint, List *existing)
{
	CatalogNameMap *taken = catalog_name_map(list_length(existing));
	ListCell *cell;

	foreach(cell, existing)
		(void) catalog_name_map_add(taken, ((CatalogConstraint *) lfirst(cell))->name,
									lfirst(cell));
	for (int number = 1;; number++)
	{
		char *name = psprintf("%s_%d", types[constraint->type].suffix, number);

		if (catalog_name_map_get(taken, name) == NULL)
			return name;
	}
}

pg_noreturn static void
report_duplicate(const CatalogTable *table, const char *name)
{
	ereport(ERROR, (errcode(ERRCODE_DUPLICATE_OBJECT),
					errmsg("constraint \"%s\" of table \"%s\" already exists", name,
						   table->object.full_name)));
}

/*
 * A foreign key keeps the other table from being dropped, so it takes the right
 * to alter that too.  The two are locked in the order of their ids.
 */
static void
open_both(CatalogName name, CatalogName other, CatalogTable **table,
		  CatalogTable **referenced)
{
	CatalogObject *first = catalog_find(CATALOG_KIND_TABLE, name, CATALOG_SEE_CURRENT);
	CatalogObject *second =
		catalog_find(CATALOG_KIND_TABLE, other, CATALOG_SEE_CURRENT);

	if (first != NULL && second != NULL && second->id < first->id)
		(void) catalog_table_open(other, CATALOG_ADD_CONSTRAINT, false);
	*table = catalog_table_open(name, CATALOG_ADD_CONSTRAINT, false);
	*referenced = catalog_table_open(other, CATALOG_ADD_CONSTRAINT, false);
}

static bool
add_constraint(CatalogName name, CatalogConstraint *constraint,
			   const CatalogName *referenced_name, bool if_not_exists)
{
	CatalogTable *referenced = NULL;
	CatalogTable *table;
	CatalogJson *payload;
	List *existing;

	if (referenced_name != NULL)
		open_both(name, *referenced_name, &table, &referenced);
	else
		table = catalog_table_open(name, CATALOG_ADD_CONSTRAINT, false);
	require_constrainable(table);
	check_own_side(table, constraint, referenced != NULL);
	if (referenced != NULL)
		resolve_reference(table, constraint, referenced);

	existing = catalog_constraints_of(table, CATALOG_SEE_CURRENT);
	if (constraint->name == NULL)
		constraint->name = unused_name(constraint, existing);
	catalog_name_check_part(constraint->name);
	if (find_named(existing, constraint->name) != NULL)
	{
		if (!if_not_exists)
			report_duplicate(table, constraint->name);
		return false;
	}
	check_no_rival(table, constraint, existing);

	constraint->id = catalog_next_id();
	constraint->table_id = table->object.id;
	payload = describe(constraint);
	if (referenced != NULL)
	{
		catalog_json_put_text(payload, "referenced_table",
							  referenced->object.full_name);
		catalog_json_put_strings(payload, "referenced_columns",
								 constraint->referenced_columns);
	}
	apply(table, CATALOG_ADD_CONSTRAINT, payload, insert_row, constraint);
	return true;
}

/*
 * Returns its id, or 0 if it was there already.  One statement may add a constraint
 * for each column, and each reads all the columns: hence the context.
 */
int64
catalog_add_constraint(CatalogName name, CatalogConstraint constraint,
					   const CatalogName *referenced_name, bool if_not_exists)
{
	MemoryContext scratch = AllocSetContextCreate(
		CurrentMemoryContext, "catalog constraint", ALLOCSET_DEFAULT_SIZES);
	MemoryContext previous = MemoryContextSwitchTo(scratch);
	bool added = add_constraint(name, &constraint, referenced_name, if_not_exists);

	MemoryContextSwitchTo(previous);
	MemoryContextDelete(scratch);
	return added ? constraint.id : 0;
}

pg_noreturn static void
report_missing(const CatalogTable *table, const char *name)
{
	ereport(ERROR, (errcode(ERRCODE_UNDEFINED_OBJECT),
					errmsg("constraint \"%s\" of table \"%s\" does not exist",
						   catalog_excerpt(name), table->object.full_name)));
}

void
catalog_alter_constraint(CatalogName name, const char *constraint_name,
						 CatalogConstraintChanges changes)
{
	CatalogTable *table = catalog_table_open(name, CATALOG_ALTER_CONSTRAINT, false);
	List *existing = catalog_constraints_of(table, CATALOG_SEE_CURRENT);
	CatalogConstraint *constraint = find_named(existing, constraint_name);
	CatalogJson *payload = catalog_json_start();
	Jsonb *before;
	Jsonb *difference;

	if (constraint == NULL)
		report_missing(table, constraint_name);
	before = catalog_json_finish(describe(constraint));
	catalog_json_put_text(payload, "constraint_name", constraint->name);

	if (changes.name != NULL)
	{
		catalog_name_check_part(changes.name);
		if (find_named(list_delete_ptr(existing, constraint), changes.name) != NULL)
			report_duplicate(table, changes.name);
		constraint->name = changes.name;
	}
	constraint->enable = changes.enable ? *changes.enable : constraint->enable;
	constraint->validate = changes.validate ? *changes.validate : constraint->validate;
	constraint->rely = changes.rely ? *changes.rely : constraint->rely;

	difference =
		catalog_json_difference(before, catalog_json_finish(describe(constraint)));
	if (difference == NULL)
		return;
	catalog_json_put_members(payload, difference);
	apply(table, CATALOG_ALTER_CONSTRAINT, payload, catalog_constraint_update,
		  constraint);
}

bool
catalog_drop_constraint(CatalogName name, const char *constraint_name, bool if_exists)
{
	CatalogTable *table = catalog_table_open(name, CATALOG_DROP_CONSTRAINT, false);
	CatalogConstraint *constraint =
		find_named(catalog_constraints_of(table, CATALOG_SEE_CURRENT), constraint_name);

	if (constraint == NULL && !if_exists)
		report_missing(table, constraint_name);
	if (constraint != NULL)
		apply(table, CATALOG_DROP_CONSTRAINT, describe(constraint),
			  catalog_constraint_delete, constraint);
	return constraint != NULL;
}
