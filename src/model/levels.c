/*
 * levels.c
 *		Databases as Iceberg's nested namespaces.
 *
 * A namespace is one database, named by its levels with dots between them.  The
 * levels are stored only where splitting the name would not give them back.  No
 * database lies within another: the nesting is in the names alone.
 */
#include "postgres.h"

#include "base/arrays.h"
#include "base/text.h"
#include "model/access.h"
#include "model/levels.h"

char *
catalog_levels_join(List *levels)
{
	StringInfoData name;
	ListCell *cell;

	initStringInfo(&name);
	foreach(cell, levels)
	{
		if (name.len > 0)
			appendStringInfoChar(&name, '.');
		appendStringInfoString(&name, lfirst(cell));
	}
	return name.data;
}

/* No level can be empty, so a name such as "a..b" is a single one. */
static List *
split(char *name)
{
	List *levels = NIL;

	for (const char *next = name;; next++)
	{
		size_t length = strcspn(next, ".");

		if (length == 0)
			return list_make1(name);
		levels = lappend(levels, pnstrdup(next, length));
		next += length;
		if (*next == '\0')
			return levels;
	}
}

static bool
lies_beneath(List *levels, List *parent)
{
	ListCell *level;
	ListCell *wanted;

	forboth(level, levels, wanted, parent)
	{
		if (!catalog_same_name(lfirst(level), lfirst(wanted)))
			return false;
	}
	return list_length(levels) > list_length(parent);
}

static int
compare_levels(const ListCell *a, const ListCell *b)
{
	int order = catalog_compare_names(lfirst(a), lfirst(b));

	return order != 0 ? order : strcmp(lfirst(a), lfirst(b));
}

/*
 * The levels that follow the parent's in the databases that the caller may read, in
 * the order of their folded names, each once.  The parent need not be a database.
 */
List *
catalog_levels_beneath(char *catalog, List *parent)
{
	List *rows = catalog_query(
		CATALOG_SEE_STATEMENT,
		"SELECT id, catalog_id, owner, database_name, levels"
		" FROM catalog_internal.namespaces WHERE starts_with(lower(database_name), $2)"
		"  AND catalog_id = (SELECT id FROM catalog_internal.namespaces WHERE name_key = $1)",
		catalog_arg_text(catalog_name_key((CatalogName){.catalog = catalog})),
		catalog_arg_text(catalog_fold(catalog_levels_join(parent))));
	List *children = NIL;
	List *distinct = NIL;
	ListCell *cell;

	foreach(cell, rows)
	{
		CatalogRow *row = lfirst(cell);
		CatalogObject database = {.kind = CATALOG_KIND_DATABASE};
		ArrayType *stored;
		List *levels;

		database.id = database.database_id = catalog_next_int8(row);
		database.catalog_id = catalog_next_int8(row);
		database.owner = catalog_next_oid(row);
		database.name.database = catalog_next_text(row);
		stored = catalog_next_varlena(row);
		levels = stored ? catalog_array_strings(stored) : split(database.name.database);

		if (lies_beneath(levels, parent) &&
			(catalog_privileges(catalog_acting_role(), &database) & CATALOG_SELECT))
			children = lappend(children, list_nth(levels, list_length(parent)));
	}

	list_sort(children, compare_levels);
	foreach(cell, children)
	{
		if (distinct == NIL || !catalog_same_name(llast(distinct), lfirst(cell)))
			distinct = lappend(distinct, lfirst(cell));
	}
	return distinct;
}

static bool
has_dotted_level(List *levels)
{
	ListCell *cell;

	foreach(cell, levels)
	{
		if (strchr(lfirst(cell), '.') != NULL)
			return true;
	}
	return false;
}

/* Returns the database, opened for the creation of tables. */
CatalogNamespace *
catalog_levels_create(char *catalog, List *levels, CatalogNamespaceOptions options,
					  bool if_not_exists)
{
	CatalogName name = {catalog, catalog_levels_join(levels), NULL};

	if (catalog_create_namespace(name, options, if_not_exists) &&
		has_dotted_level(levels))
		catalog_execute(
			"UPDATE catalog_internal.namespaces SET levels = $2 WHERE name_key = $1",
			catalog_arg_text(catalog_name_key(name)),
			catalog_arg_texts(catalog_strings_array(levels)));
	return catalog_namespace_open(name, CATALOG_CREATE_TABLE);
}
