/*
 * namespace_list.c
 *		What a catalog or a database holds, as far as the caller may know.
 */
#include "postgres.h"

#include "model/access.h"
#include "model/namespace.h"
#include "types/role.h"

/* Their ids.  Adding zero keeps a generic plan off the primary key. */
static List *
live_tables(const CatalogObject *database)
{
	return catalog_query(
		CATALOG_SEE_STATEMENT,
		"SELECT id + 0 FROM catalog_internal.tables WHERE database_name = $1"
		" AND database_id = $2 AND name_key IS NOT NULL ORDER BY 1",
		catalog_arg_text(database->name.database), catalog_arg_id(database->id));
}

/*
 * The tables and views of a database on which the caller holds "select".  A role
 * can hold that on a table without seeing the database around it.
 */
List *
catalog_readable_tables(CatalogName database_name)
{
	CatalogSight sight = CATALOG_SEE_STATEMENT;
	CatalogObject *database = catalog_namespace_fetch(
		CATALOG_KIND_DATABASE, catalog_name_key(database_name), 0, sight);
	List *rows = database ? live_tables(database) : NIL;
	List *tables = NIL;
	ListCell *cell;

	foreach(cell, rows)
	{
		CatalogObject *table =
			catalog_find_id(CATALOG_KIND_TABLE, catalog_next_int8(lfirst(cell)), sight);

		if (table != NULL && (table->privileges & CATALOG_SELECT))
			tables = lappend(tables, table);
	}
	if (tables == NIL && !catalog_name_is_stock(database_name) &&
		catalog_find(CATALOG_KIND_DATABASE, database_name, sight) == NULL)
		catalog_report_missing(CATALOG_KIND_DATABASE, database_name, sight);
	return tables;
}

/*
 * For a database on which the caller holds nothing.  Engines ask for a table's
 * database before they use the table, so who holds anything on one may know of it.
 */
bool
catalog_database_shows_name(const CatalogObject *database)
{
	return catalog_query(
			   CATALOG_SEE_STATEMENT,
			   "SELECT FROM catalog_internal.tables t"
			   " WHERE database_name = $1 AND database_id = $2 AND name_key IS NOT NULL"
			   "  AND (pg_has_role($3, owner::oid, 'USAGE')"
			   "   OR EXISTS (SELECT FROM catalog_internal.grants WHERE object_id = t.id"
			   "    AND (grantee::oid = $4 OR pg_has_role($3, grantee::oid, 'USAGE'))))"
			   " LIMIT 1",
			   catalog_arg_text(database->name.database), catalog_arg_id(database->id),
			   catalog_arg_oid(catalog_acting_role()),
			   catalog_arg_oid(CATALOG_PUBLIC_ROLE)) != NIL;
}

/*
 * The catalog's databases that the caller holds anything on or in, as CatalogObject.
 * Only their ids and names are set.
 */
List *
catalog_known_databases(const char *catalog_name)
{
	List *rows = catalog_query(
		CATALOG_SEE_STATEMENT,
		"SELECT d.id, d.catalog_id, d.owner, d.catalog_name, d.database_name"
		" FROM catalog_internal.namespaces c JOIN catalog_internal.namespaces d"
		"  ON d.catalog_id = c.id AND d.id <> c.id WHERE c.name_key = $1",
		catalog_arg_text(
			catalog_name_key((CatalogName){unconstify(char *, catalog_name)})));
	List *known = NIL;
	ListCell *cell;

	foreach(cell, rows)
	{
		CatalogObject *database = palloc0(sizeof(CatalogObject));

		database->id = database->database_id = catalog_next_int8(lfirst(cell));
		database->catalog_id = catalog_next_int8(lfirst(cell));
		database->owner = catalog_next_oid(lfirst(cell));
		database->name.catalog = catalog_next_text(lfirst(cell));
		database->name.database = catalog_next_text(lfirst(cell));
		if (catalog_privileges(catalog_acting_role(), database) != 0 ||
			catalog_database_shows_name(database))
			known = lappend(known, database);
	}
	return known;
}

/* Does the database hold a live table or view of this format? */
bool
catalog_database_has_format(const CatalogNamespace *database, const char *format)
{
	return catalog_query(
			   database->object.sight,
			   "SELECT FROM catalog_internal.tables"
			   " WHERE database_name = $1 AND database_id = $2 AND format = $3"
			   "  AND name_key IS NOT NULL LIMIT 1",
			   catalog_arg_text(database->object.name.database),
			   catalog_arg_id(database->object.id), catalog_arg_text(format)) != NIL;
}
