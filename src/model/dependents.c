/*
 * dependents.c
 *		What refers to a table or its columns, when those change or go.
 *
 * Constraints, indexes and statistics name columns, and follow a rename.  A
 * column cannot be dropped from under a key, a check or an index; its default,
 * its NOT NULL and its statistics go with it.
 */
#include "postgres.h"

#include "base/json.h"
#include "base/text.h"
#include "model/constraint.h"
#include "model/definition.h"
#include "model/statistics.h"
#include "types/expression.h"

/* A table with a pointer has columns here only if an engine stored them. */
void
catalog_require_known_columns(CatalogTable *table)
{
	if (table->metadata_location != NULL &&
		catalog_table_own_descriptor(table)->columns_id == 0)
		catalog_table_require_hive(table);
}

/* The table's own spelling of each name.  None may be unknown or repeated. */
List *
catalog_resolve_columns(CatalogTable *table, List *names)
{
	CatalogTableDefinition *definition = catalog_table_definition(table);
	List *resolved = NIL;
	ListCell *cell;

	foreach(cell, names)
	{
		char *name =
			catalog_definition_column(table->object.full_name, definition, lfirst(cell))
				->name;

		if (list_member_ptr(resolved, name))
			ereport(ERROR,
					(errcode(ERRCODE_DUPLICATE_COLUMN),
					 errmsg("column \"%s\" of table \"%s\" is named more than once",
							name, table->object.full_name)));
		resolved = lappend(resolved, name);
	}
	return resolved;
}

/* For display: a column under a primary key or NOT NULL constraint is not nullable. */
void
catalog_apply_not_null(const CatalogTable *table, CatalogTableDefinition *definition)
{
	List *constraints = catalog_constraints_of(table, table->object.sight);
	ListCell *cell;

	foreach(cell, constraints)
	{
		CatalogConstraint *constraint = lfirst(cell);

		if (constraint->type != CATALOG_PRIMARY_KEY &&
			constraint->type != CATALOG_NOT_NULL)
			continue;
		for (int i = 0; i < list_length(constraint->columns); i++)
			catalog_definition_column(table->object.full_name, definition,
									  list_nth(constraint->columns, i))
				->nullable = false;
	}
}

/* Returns whether the name was in the list. */
static bool
rename_in_list(List *names, const char *old_name, char *new_name)
{
	ListCell *cell = catalog_find_name(names, old_name);

	if (cell != NULL)
		lfirst(cell) = new_name;
	return cell != NULL;
}

/* Returns false if the key's table is dropped, or is going with this namespace. */
static bool
reference_counts(const CatalogConstraint *key, int64 dropping_id)
{
	return catalog_query(
			   CATALOG_SEE_LATEST,
			   "SELECT FROM catalog_internal.tables WHERE id = $1"
			   "  AND name_key IS NOT NULL AND $2 NOT IN (id, database_id, catalog_id)",
			   catalog_arg_id(key->table_id), catalog_arg_int8(dropping_id)) != NIL;
}

/* Names the other table only to a caller who may know of it. */
static char *
describe_reference(const CatalogConstraint *key)
{
	CatalogObject *table =
		catalog_find_id(CATALOG_KIND_TABLE, key->table_id, CATALOG_SEE_LATEST);

	if (table == NULL)
		return "A foreign key of another table refers to it.";
	return psprintf("Foreign key \"%s\" of table \"%s\" refers to it.", key->name,
					table->full_name);
}

/* "dropping_id" is the table's, or that of a namespace that takes it along. */
void
catalog_require_unreferenced(const CatalogTable *table, int64 dropping_id)
{
	List *keys = catalog_constraints_referring_to(table);
	ListCell *cell;

	foreach(cell, keys)
	{
		if (reference_counts(lfirst(cell), dropping_id))
			ereport(ERROR, (errcode(ERRCODE_DEPENDENT_OBJECTS_STILL_EXIST),
							errmsg("cannot drop table \"%s\"", table->object.full_name),
							errdetail_internal("%s", describe_reference(lfirst(cell))),
							errhint("Drop that constraint first.")));
	}
}

/*
 * For a table that is undropped, whose foreign keys held nothing meanwhile.  It is
 * no error, since two tables that refer to each other must come back one by one.
 */
void
catalog_warn_of_dropped_references(const CatalogTable *table)
{
	List *rows = catalog_execute(
		"SELECT constraint_name FROM catalog_internal.constraints"
		" WHERE table_id = $1 AND (SELECT name_key IS NULL FROM catalog_internal.tables"
		"  WHERE id = referenced_id) ORDER BY id + 0",
		catalog_arg_id(table->object.id));
	ListCell *cell;

	foreach(cell, rows)
		ereport(WARNING,
				(errmsg("foreign key \"%s\" of table \"%s\" refers to a dropped table",
						catalog_next_text(lfirst(cell)), table->object.full_name),
				 errhint("Undrop that table too, or the key goes when it expires.")));
}

static void
follow_in_constraints(const CatalogTable *table, const char *name, char *new_name)
{
	List *constraints = catalog_constraints_of(table, CATALOG_SEE_LATEST);
	ListCell *cell;

	foreach(cell, constraints)
	{
		CatalogConstraint *constraint = lfirst(cell);

		if (!rename_in_list(constraint->columns, name, new_name))
			continue;
		if (new_name != NULL)
		{
			if (constraint->type == CATALOG_CHECK)
				constraint->expression =
					catalog_expression_rename(constraint->expression, name, new_name);
			catalog_constraint_update(constraint);
		}
		else if (constraint->type == CATALOG_NOT_NULL ||
				 constraint->type == CATALOG_DEFAULT)
			catalog_constraint_delete(constraint);
		else
			catalog_report_column_in_use(
				table, name, psprintf("Constraint \"%s\" uses it.", constraint->name));
	}
}

static void
follow_in_references(const CatalogTable *table, const char *name, char *new_name)
{
	List *keys = catalog_constraints_referring_to(table);
	ListCell *cell;

	foreach(cell, keys)
	{
		CatalogConstraint *key = lfirst(cell);

		if (!rename_in_list(key->referenced_columns, name, new_name))
			continue;
		if (new_name != NULL)
			catalog_constraint_update_reference(key);
		else if (reference_counts(key, 0))
			catalog_report_column_in_use(table, name, describe_reference(key));
		else
			catalog_constraint_delete(key);
	}
}

static void
follow_in_indexes(const CatalogTable *table, const char *name, char *new_name)
{
	List *indexes = catalog_indexes_of(table);
	ListCell *cell;

	foreach(cell, indexes)
	{
		CatalogDefinition *index = lfirst(cell);
		List *columns = catalog_json_get_strings(index->body, "columns");
		CatalogJson *body = catalog_json_start();

		if (!rename_in_list(columns, name, new_name))
			continue;
		if (new_name == NULL)
			catalog_report_column_in_use(
				table, name, psprintf("Index \"%s\" uses it.", index->name));
		catalog_json_put_members(body, index->body);
		catalog_json_put_strings(body, "columns", columns);
		index->body = catalog_json_finish(body);
		catalog_definition_update(index);
	}
}

/* A name that comes back in another case is still the same column's. */
static int
compare_column_names(const ListCell *a, const ListCell *b)
{
	const unsigned char *first = (unsigned char *) ((CatalogColumn *) lfirst(a))->name;
	const unsigned char *second = (unsigned char *) ((CatalogColumn *) lfirst(b))->name;

	while (*first != '\0' && pg_ascii_tolower(*first) == pg_ascii_tolower(*second))
	{
		first++;
		second++;
	}
	return pg_ascii_tolower(*first) - pg_ascii_tolower(*second);
}

/* The same column after the change; NULL if it is dropped. */
static CatalogColumn *
successor(const CatalogColumn *column, const CatalogTableDefinition *after,
		  List *sorted)
{
	CatalogColumn wanted = {.name = column->name};
	ListCell key = {.ptr_value = &wanted};
	ListCell *found;

	if (catalog_same_text(column->name, after->renamed_from))
		wanted.name = unconstify(char *, after->renamed_to);
	found =
		sorted == NIL
			? NULL
			: bsearch(&key, list_head(sorted), list_length(sorted), sizeof(ListCell),
					  (int (*)(const void *, const void *)) compare_column_names);
	return found ? lfirst(found) : NULL;
}

/* The caller holds the table exclusively, and records the event. */
void
catalog_dependents_follow_columns(const CatalogTable *table,
								  const CatalogTableDefinition *before,
								  const CatalogTableDefinition *after)
{
	List *old_columns = list_concat_copy(before->columns, before->keys);
	List *sorted = list_concat_copy(after->columns, after->keys);
	ListCell *cell;

	list_sort(sorted, compare_column_names);
	foreach(cell, old_columns)
	{
		CatalogColumn *column = lfirst(cell);
		CatalogColumn *next = successor(column, after, sorted);
		char *new_name = next ? next->name : NULL;

		catalog_statistics_follow_column(table, column, next);
		if (catalog_same_text(column->name, new_name))
			continue;
		follow_in_constraints(table, column->name, new_name);
		follow_in_references(table, column->name, new_name);
		follow_in_indexes(table, column->name, new_name);
	}
}
