/*
 * constraint.c
 *		Constraints, which we record and engines may enforce or rely on.
 *
 * A constraint is part of its table's definition: changing one takes the table
 * exclusively and makes a version.
 */
#include "postgres.h"

#include "base/arrays.h"
#include "base/json.h"
#include "base/text.h"
#include "model/change.h"
#include "model/constraint.h"
#include "model/history.h"

#define SELECT_CONSTRAINTS                                                             \
	"SELECT id, table_id, constraint_name, constraint_type, columns, referenced_id,"   \
	"  referenced_columns, expression, enable, validate, rely, engine_fields"          \
	" FROM catalog_internal.constraints"

/* As stored. */
static const char *const type_names[] = {
	[CATALOG_PRIMARY_KEY] = "primary key", [CATALOG_UNIQUE] = "unique",
	[CATALOG_FOREIGN_KEY] = "foreign key", [CATALOG_NOT_NULL] = "not null",
	[CATALOG_DEFAULT] = "default",		   [CATALOG_CHECK] = "check",
};

/* An underscore will do for the space. */
CatalogConstraintType
catalog_constraint_type(const char *name)
{
	char *words = catalog_fold(name);
	char *underscore = strchr(words, '_');

	if (underscore != NULL)
		*underscore = ' ';
	for (size_t type = 0; type < lengthof(type_names); type++)
	{
		if (strcmp(words, type_names[type]) == 0)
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
	return type_names[type];
}

static List *
read_constraints(List *rows)
{
	ListCell *cell;

	foreach(cell, rows)
	{
		CatalogRow *row = lfirst(cell);
		CatalogConstraint *constraint = palloc0(sizeof(CatalogConstraint));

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

void
catalog_constraint_insert(const CatalogConstraint *constraint)
{
	catalog_execute(
		"INSERT INTO catalog_internal.constraints (id, table_id, constraint_name,"
		"  constraint_type, columns, referenced_id, referenced_columns, expression, enable,"
		"  validate, rely, engine_fields)"
		" VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12)",
		catalog_arg_id(constraint->id), catalog_arg_id(constraint->table_id),
		catalog_arg_text(constraint->name),
		catalog_arg_text(type_names[constraint->type]),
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

/* For the payload of an event. */
CatalogJson *
catalog_constraint_describe(const CatalogConstraint *constraint)
{
	CatalogJson *json = catalog_json_start();

	catalog_json_put_text(json, "constraint_name", constraint->name);
	catalog_json_put_text(json, "constraint_type", type_names[constraint->type]);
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

void
catalog_report_duplicate_constraint(const CatalogTable *table, const char *name)
{
	ereport(ERROR, (errcode(ERRCODE_DUPLICATE_OBJECT),
					errmsg("constraint \"%s\" of table \"%s\" already exists", name,
						   table->object.full_name)));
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
	before = catalog_json_finish(catalog_constraint_describe(constraint));
	catalog_json_put_text(payload, "constraint_name", constraint->name);

	if (changes.name != NULL)
	{
		catalog_name_check_part(changes.name);
		if (find_named(list_delete_ptr(existing, constraint), changes.name) != NULL)
			catalog_report_duplicate_constraint(table, changes.name);
		constraint->name = changes.name;
	}
	constraint->enable = changes.enable ? *changes.enable : constraint->enable;
	constraint->validate = changes.validate ? *changes.validate : constraint->validate;
	constraint->rely = changes.rely ? *changes.rely : constraint->rely;

	difference = catalog_json_difference(
		before, catalog_json_finish(catalog_constraint_describe(constraint)));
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
		apply(table, CATALOG_DROP_CONSTRAINT, catalog_constraint_describe(constraint),
			  catalog_constraint_delete, constraint);
	return constraint != NULL;
}
