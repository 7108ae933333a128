/*
 * convert_constraint.c
 *		Hive's constraints as the model's, and back.
 *
 * Hive sends a key as one element for each of its columns.  Those of one key have
 * its name; if it has none, a new key starts wherever the position does not rise.
 */
#include "postgres.h"

#include "miscadmin.h"

#include "api/hms/constraints.h"
#include "base/json.h"
#include "base/text.h"

static const struct
{
	CatalogConstraintType type;
	bool is_key;
} kinds[] = {
	[HIVE_PRIMARY_KEY] = {CATALOG_PRIMARY_KEY, true},
	[HIVE_FOREIGN_KEY] = {CATALOG_FOREIGN_KEY, true},
	[HIVE_UNIQUE] = {CATALOG_UNIQUE, true},
	[HIVE_NOT_NULL] = {CATALOG_NOT_NULL, false},
	[HIVE_DEFAULT] = {CATALOG_DEFAULT, false},
	[HIVE_CHECK] = {CATALOG_CHECK, false},
};

/* The elements that make up one constraint. */
typedef struct Group
{
	CatalogName table;
	List *parts; /* of HiveConstraint */
} Group;

static bool
same_table(CatalogName a, CatalogName b)
{
	return strcmp(catalog_name_key(a), catalog_name_key(b)) == 0;
}

static CatalogName
parent_of(CatalogName table, const HiveConstraint *part)
{
	return catalog_hms_name(
		(CatalogName){table.catalog, part->parent_database, part->parent_table},
		CATALOG_DEPTH_OBJECT);
}

/* A table's key has three parts, so what follows it cannot be mistaken for one. */
static char *
qualified_name(CatalogName table, const HiveConstraint *part)
{
	return psprintf("%s.%s", catalog_name_key(table), part->name);
}

/* The group of a part of a key.  One without a name can only continue the last. */
static Group *
find_group(List *groups, CatalogNameMap *named, HiveConstraintKind kind,
		   CatalogName table, const HiveConstraint *part)
{
	Group *group = groups ? llast(groups) : NULL;
	const HiveConstraint *last = group ? llast(group->parts) : NULL;

	if (part->name != NULL)
		return catalog_name_map_get(named, qualified_name(table, part));
	return last != NULL && last->name == NULL && same_table(group->table, table) &&
				   (kind == HIVE_PRIMARY_KEY || last->position < part->position)
			   ? group
			   : NULL;
}

/* The parts are elements of one array, so their addresses break a tie. */
static int
compare_parts(const ListCell *first, const ListCell *second)
{
	const HiveConstraint *a = lfirst(first);
	const HiveConstraint *b = lfirst(second);

	if (a->position != b->position)
		return a->position < b->position ? -1 : 1;
	return (a > b) - (a < b);
}

static Jsonb *
engine_fields_of(HiveConstraintKind kind, const HiveConstraint *part)
{
	CatalogJson *json = catalog_json_start();

	if (kind == HIVE_FOREIGN_KEY)
	{
		catalog_json_put_int(json, "update_rule", part->update_rule);
		catalog_json_put_int(json, "delete_rule", part->delete_rule);
		catalog_json_put_text(json, "parent_key", part->parent_key);
	}
	else if (kind == HIVE_CHECK && part->column != NULL)
		catalog_json_put_bool(json, "is_of_first_column", true);
	else
		return NULL;
	return catalog_json_finish(json);
}

static CatalogConstraint *
constraint_of(HiveConstraintKind kind, const Group *group)
{
	const HiveConstraint *first = linitial(group->parts);
	CatalogName parent =
		kind == HIVE_FOREIGN_KEY ? parent_of(group->table, first) : (CatalogName){0};
	CatalogConstraint *constraint = palloc(sizeof(CatalogConstraint));
	ListCell *cell;

	*constraint = (CatalogConstraint){.name = first->name,
									  .type = kinds[kind].type,
									  .referenced = parent,
									  .expression = first->expression,
									  .enable = first->enable,
									  .validate = first->validate,
									  .rely = first->rely,
									  .engine_fields = engine_fields_of(kind, first)};
	list_sort(group->parts, compare_parts);
	foreach(cell, group->parts)
	{
		const HiveConstraint *part = lfirst(cell);

		if (part->column != NULL)
			constraint->columns = lappend(constraint->columns, part->column);
		else if (kind != HIVE_CHECK)
			ereport(ERROR, (errcode(ERRCODE_INVALID_PARAMETER_VALUE),
							errmsg("the column of a %s constraint is missing",
								   catalog_constraint_type_name(constraint->type))));
		if (part->parent_column != NULL)
			constraint->referenced_columns =
				lappend(constraint->referenced_columns, part->parent_column);
		if (parent.object != NULL && !same_table(parent, parent_of(group->table, part)))
			ereport(ERROR, (errcode(ERRCODE_INVALID_PARAMETER_VALUE),
							errmsg("a foreign key cannot refer to several tables")));
	}
	return constraint;
}

/* Those in a row that are of one table are added together. */
static void
add_groups(HiveConstraintKind kind, List *groups)
{
	List *run = NIL;

	for (int i = 0; i < list_length(groups); i++)
	{
		Group *group = list_nth(groups, i);
		Group *next = i + 1 < list_length(groups) ? list_nth(groups, i + 1) : NULL;

		run = lappend(run, constraint_of(kind, group));
		if (next != NULL && same_table(group->table, next->table))
			continue;
		(void) catalog_add_constraints(group->table, run, false);
		run = NIL;
	}
}

/* Adds them to the table given or, if that is NULL, to those that they name. */
void
catalog_hms_add_constraints(const HiveConstraints *constraints,
							const CatalogName *table)
{
	for (HiveConstraintKind kind = 0; kind < HIVE_CONSTRAINT_KINDS; kind++)
	{
		HiveConstraint *parts = constraints->of_kind[kind].items;
		CatalogNameMap *named = catalog_name_map(0);
		List *groups = NIL;

		for (int i = 0; i < constraints->of_kind[kind].count; i++)
		{
			HiveConstraint *part = &parts[i];
			CatalogName name =
				table ? *table
					  : catalog_hms_name(
							(CatalogName){part->catalog, part->database, part->table},
							CATALOG_DEPTH_OBJECT);
			Group *group =
				kinds[kind].is_key ? find_group(groups, named, kind, name, part) : NULL;

			CHECK_FOR_INTERRUPTS();
			if (group == NULL)
			{
				group = palloc0(sizeof(Group));
				group->table = name;
				groups = lappend(groups, group);
				if (kinds[kind].is_key && part->name != NULL)
					(void) catalog_name_map_add(named, qualified_name(name, part),
												group);
			}
			group->parts = lappend(group->parts, part);
		}
		add_groups(kind, groups);
	}
}

/* NULL if it is dropped, or not the caller's to see. */
static CatalogTable *
visible_table(int64 id)
{
	CatalogTable *table = (CatalogTable *) catalog_get_id(CATALOG_KIND_TABLE, id);

	return table != NULL && !table->is_dropped ? table : NULL;
}

/* The parent's key on the referenced columns, or else what the engine called it. */
static char *
parent_key_of(const CatalogConstraint *constraint, const CatalogTable *parent)
{
	List *candidates = catalog_constraints_of(parent, parent->object.sight);
	CatalogNameMap *referenced = catalog_name_set(constraint->referenced_columns);
	ListCell *cell;

	foreach(cell, candidates)
	{
		CatalogConstraint *key = lfirst(cell);
		bool matches =
			(key->type == CATALOG_PRIMARY_KEY || key->type == CATALOG_UNIQUE) &&
			list_length(key->columns) == list_length(constraint->columns);

		for (int i = 0; matches && i < list_length(key->columns); i++)
			matches =
				catalog_name_map_get(referenced, list_nth(key->columns, i)) != NULL;
		if (matches)
			return key->name;
	}
	return catalog_json_get_text(constraint->engine_fields, "parent_key");
}

static int32
rule_of(const CatalogConstraint *constraint, const char *key)
{
	char *rule = catalog_json_get_text(constraint->engine_fields, key);

	return rule ? pg_strtoint32(rule) : 0;
}

/* Appends its HiveConstraints; none, for a foreign key to a table that is hidden. */
static void
append_parts(StringInfo parts, const CatalogTable *table,
			 const CatalogConstraint *constraint)
{
	HiveConstraint part = {.catalog = catalog_fold(table->object.name.catalog),
						   .database = catalog_fold(table->object.name.database),
						   .table = catalog_fold(table->object.name.object),
						   .name = constraint->name,
						   .expression = constraint->expression,
						   .enable = constraint->enable,
						   .validate = constraint->validate,
						   .rely = constraint->rely};

	if (constraint->type == CATALOG_CHECK)
	{
		if (catalog_json_get(constraint->engine_fields, "is_of_first_column") != NULL)
			part.column = catalog_fold(linitial(constraint->columns));
		appendBinaryStringInfo(parts, (char *) &part, sizeof(part));
		return;
	}
	if (constraint->type == CATALOG_FOREIGN_KEY)
	{
		CatalogTable *parent = visible_table(constraint->referenced_id);

		if (parent == NULL)
			return;
		part.parent_database = catalog_fold(parent->object.name.database);
		part.parent_table = catalog_fold(parent->object.name.object);
		part.parent_key = parent_key_of(constraint, parent);
		part.update_rule = rule_of(constraint, "update_rule");
		part.delete_rule = rule_of(constraint, "delete_rule");
	}
	for (int i = 0; i < list_length(constraint->columns); i++)
	{
		part.position = i + 1;
		part.column = catalog_fold(list_nth(constraint->columns, i));
		if (part.parent_table != NULL)
			part.parent_column =
				catalog_fold(list_nth(constraint->referenced_columns, i));
		appendBinaryStringInfo(parts, (char *) &part, sizeof(part));
	}
}

static ThriftList
list_of(StringInfo parts)
{
	return (ThriftList){parts->data, parts->len / (int) sizeof(HiveConstraint)};
}

HiveConstraints
catalog_hms_constraints(CatalogTable *table)
{
	List *constraints = catalog_constraints_of(table, table->object.sight);
	HiveConstraints result;
	ListCell *cell;

	for (HiveConstraintKind kind = 0; kind < HIVE_CONSTRAINT_KINDS; kind++)
	{
		StringInfo parts = makeStringInfo();

		foreach(cell, constraints)
		{
			if (((CatalogConstraint *) lfirst(cell))->type == kinds[kind].type)
				append_parts(parts, table, lfirst(cell));
		}
		result.of_kind[kind] = list_of(parts);
	}
	return result;
}

/* Of HiveConstraint.  One of the two tables may be NULL, for any. */
ThriftList
catalog_hms_foreign_keys(CatalogTable *child, CatalogTable *parent)
{
	List *constraints = child ? catalog_constraints_of(child, child->object.sight)
							  : catalog_constraints_referring_to(parent);
	StringInfo parts = makeStringInfo();
	ListCell *cell;

	foreach(cell, constraints)
	{
		CatalogConstraint *constraint = lfirst(cell);
		CatalogTable *table = child ? child : visible_table(constraint->table_id);

		if (constraint->type == CATALOG_FOREIGN_KEY && table != NULL &&
			(parent == NULL || constraint->referenced_id == parent->object.id))
			append_parts(parts, table, constraint);
	}
	return list_of(parts);
}
