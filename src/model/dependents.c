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

/* What becomes of a column that does not keep its name. */
typedef struct Fate
{
	const char *name;
	char *new_name; /* NULL if it is dropped */
} Fate;

/* What that does to a list of names. */
typedef struct Effect
{
	CatalogNameMap *renamed; /* to the new names; NULL if none is */
	const char *dropped;	 /* the first, or NULL */
} Effect;

/* A table with a pointer has columns here only if an engine stored them. */
void
catalog_require_known_columns(CatalogTable *table)
{
	if (table->metadata_location != NULL &&
		catalog_table_own_descriptor(table)->columns_id == 0)
		catalog_table_require_hive(table);
}

/* The spelling of each name in the table's map.  None may be unknown or repeated. */
List *
catalog_resolve_columns(const CatalogTable *table, CatalogNameMap *known, List *names)
{
	CatalogNameMap *seen = catalog_name_map(list_length(names));
	List *resolved = NIL;
	ListCell *cell;

	foreach(cell, names)
	{
		char *name =
			catalog_mapped_column(table->object.full_name, known, lfirst(cell))->name;

		if (!catalog_name_map_add(seen, name, name))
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
	CatalogNameMap *known = constraints ? catalog_definition_map(definition) : NULL;
	ListCell *cell;

	foreach(cell, constraints)
	{
		CatalogConstraint *constraint = lfirst(cell);

		if (constraint->type != CATALOG_PRIMARY_KEY &&
			constraint->type != CATALOG_NOT_NULL)
			continue;
		for (int i = 0; i < list_length(constraint->columns); i++)
			catalog_mapped_column(table->object.full_name, known,
								  list_nth(constraint->columns, i))
				->nullable = false;
	}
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

/* Renames in place. */
static Effect
follow_in_list(List *names, CatalogNameMap *fates)
{
	Effect effect = {0};
	ListCell *cell;

	foreach(cell, names)
	{
		Fate *fate = catalog_name_map_get(fates, lfirst(cell));

		if (fate == NULL)
			continue;
		if (fate->new_name == NULL)
			return (Effect){.dropped = fate->name};
		lfirst(cell) = fate->new_name;
		effect.renamed = effect.renamed ? effect.renamed : catalog_name_map(0);
		(void) catalog_name_map_add(effect.renamed, fate->name, fate->new_name);
	}
	return effect;
}

static void
follow_in_constraints(const CatalogTable *table, CatalogNameMap *fates)
{
	List *constraints = catalog_constraints_of(table, CATALOG_SEE_LATEST);
	ListCell *cell;

	foreach(cell, constraints)
	{
		CatalogConstraint *constraint = lfirst(cell);
		Effect effect = follow_in_list(constraint->columns, fates);

		if (effect.renamed != NULL && constraint->type == CATALOG_CHECK)
			constraint->expression =
				catalog_expression_rename(constraint->expression, effect.renamed);
		if (effect.renamed != NULL)
			catalog_constraint_update(constraint);
		if (effect.dropped == NULL)
			continue;
		if (constraint->type != CATALOG_NOT_NULL && constraint->type != CATALOG_DEFAULT)
			catalog_report_column_in_use(
				table, effect.dropped,
				psprintf("Constraint \"%s\" uses it.", constraint->name));
		catalog_constraint_delete(constraint);
	}
}

static void
follow_in_references(const CatalogTable *table, CatalogNameMap *fates)
{
	List *keys = catalog_constraints_referring_to(table);
	ListCell *cell;

	foreach(cell, keys)
	{
		CatalogConstraint *key = lfirst(cell);
		Effect effect = follow_in_list(key->referenced_columns, fates);

		if (effect.renamed != NULL)
			catalog_constraint_update_reference(key);
		if (effect.dropped == NULL)
			continue;
		if (reference_counts(key, 0))
			catalog_report_column_in_use(table, effect.dropped,
										 describe_reference(key));
		catalog_constraint_delete(key);
	}
}

static void
follow_in_indexes(const CatalogTable *table, CatalogNameMap *fates)
{
	List *indexes = catalog_indexes_of(table);
	ListCell *cell;

	foreach(cell, indexes)
	{
		CatalogDefinition *index = lfirst(cell);
		List *columns = catalog_json_get_strings(index->body, "columns");
		Effect effect = follow_in_list(columns, fates);
		CatalogJson *body = catalog_json_start();

		if (effect.dropped != NULL)
			catalog_report_column_in_use(
				table, effect.dropped, psprintf("Index \"%s\" uses it.", index->name));
		if (effect.renamed == NULL)
			continue;
		catalog_json_put_members(body, index->body);
		catalog_json_put_strings(body, "columns", columns);
		index->body = catalog_json_finish(body);
		catalog_definition_update(index);
	}
}

/*
 * The caller holds the table exclusively, and records the event.  A name that comes
 * back in another case is still the same column's.
 */
void
catalog_dependents_follow_columns(const CatalogTable *table,
								  const CatalogTableDefinition *before,
								  const CatalogTableDefinition *after)
{
	List *old_columns = list_concat_copy(before->columns, before->keys);
	CatalogNameMap *new_columns = catalog_definition_map(after);
	CatalogNameMap *seen = catalog_name_map(list_length(old_columns));
	CatalogNameMap *fates = NULL;
	List *changed = NIL;
	List *successors = NIL;
	ListCell *cell;

	foreach(cell, old_columns)
	{
		CatalogColumn *column = lfirst(cell);
		bool is_renamed = catalog_same_text(column->name, after->renamed_from);
		CatalogColumn *next = catalog_name_map_get(
			new_columns, is_renamed ? after->renamed_to : column->name);
		bool keeps_name = next != NULL && strcmp(column->name, next->name) == 0;
		Fate *fate;

		/* Where an engine has named a key like a column, the name means the column. */
		if (!catalog_name_map_add(seen, column->name, column))
			continue;
		if (!keeps_name || strcmp(column->type, next->type) != 0)
		{
			changed = lappend(changed, column);
			successors = lappend(successors, next);
		}
		if (keeps_name)
			continue;
		fate = palloc(sizeof(Fate));
		*fate = (Fate){column->name, next ? next->name : NULL};
		fates = fates ? fates : catalog_name_map(0);
		(void) catalog_name_map_add(fates, fate->name, fate);
	}
	if (changed != NIL)
		catalog_statistics_follow_columns(table, changed, successors);
	if (fates == NULL)
		return;
	follow_in_constraints(table, fates);
	follow_in_references(table, fates);
	follow_in_indexes(table, fates);
}
