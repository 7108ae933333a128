/*
 * namespace_contents.c
 *		Dropping and renaming namespaces, which involves all that they hold.
 *
 * The namespace is locked first, which keeps creators out, and then its contents
 * in the order of their ids.  A transaction with an old snapshot may not see
 * something that was created before it won the lock, so it looks again with the
 * latest snapshot and fails if it missed anything.
 */
#include "postgres.h"

#include "utils/memutils.h"

#include "base/json.h"
#include "model/access.h"
#include "model/change.h"
#include "model/definition.h"
#include "model/engine.h"
#include "model/file_work.h"
#include "model/grant.h"
#include "model/listener.h"
#include "model/lock.h"
#include "model/namespace.h"
#include "model/replica.h"
#include "model/table.h"
#include "types/role.h"

/*
 * The kind and id of all that lies directly in a namespace.  Adding zero keeps a
 * generic plan from walking a whole primary key for the sake of its order.
 */
static List *
children(const CatalogObject *parent, bool dropped_too, CatalogSight sight)
{
	if (parent->kind == CATALOG_KIND_CATALOG)
		return catalog_query(
			sight,
			"SELECT 'database', id + 0 FROM catalog_internal.namespaces"
			" WHERE catalog_id = $1 AND id <> $1"
			" UNION ALL SELECT object_type, id FROM catalog_internal.definitions"
			" WHERE coalesce(database_id, catalog_id) = $1 ORDER BY 2",
			catalog_arg_id(parent->id));
	return catalog_query(
		sight,
		"SELECT 'table', id + 0 FROM catalog_internal.tables"
		" WHERE database_name = $1 AND database_id = $2"
		"  AND ($3 OR name_key IS NOT NULL)"
		" UNION ALL SELECT object_type, id + 0 FROM catalog_internal.definitions"
		" WHERE coalesce(database_id, catalog_id) = $2 ORDER BY 2",
		catalog_arg_text(parent->name.database), catalog_arg_id(parent->id),
		catalog_arg_bool(dropped_too));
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
	List *rows = database ? children(database, false, sight) : NIL;
	List *tables = NIL;
	ListCell *cell;

	foreach(cell, rows)
	{
		CatalogKind kind = catalog_kind_from_noun(catalog_next_text(lfirst(cell)));
		CatalogObject *table;

		if (kind != CATALOG_KIND_TABLE)
			continue;
		table = catalog_find_id(kind, catalog_next_int8(lfirst(cell)), sight);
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

static void
require_none_missed(const CatalogObject *parent, List *seen, bool dropped_too)
{
	if (list_length(children(parent, dropped_too, CATALOG_SEE_LATEST)) !=
		list_length(seen))
		catalog_report_conflict(catalog_kind_noun(parent->kind), parent->full_name,
								NULL);
}

/* Opens each child, and calls "visit" unless it has meanwhile left the parent. */
static void
visit_children(const CatalogObject *parent, List *ids, CatalogAction action,
			   void (*visit)(CatalogObject *child, const CatalogObject *arg),
			   const CatalogObject *arg)
{

	MemoryContext scratch = AllocSetContextCreate(CurrentMemoryContext, "catalog child",
												  ALLOCSET_DEFAULT_SIZES);
	MemoryContext previous = MemoryContextSwitchTo(scratch);
	ListCell *cell;

	foreach(cell, ids)
	{
		CatalogKind kind = catalog_kind_from_noun(catalog_next_text(lfirst(cell)));
		CatalogObject *child =
			catalog_open_id(kind, catalog_next_int8(lfirst(cell)), action);

		if (child != NULL && catalog_object_within(child, parent->id))
			visit(child, arg);
		MemoryContextReset(scratch);
	}
	MemoryContextSwitchTo(previous);
	MemoryContextDelete(scratch);
}

static void drop(const CatalogObject *space, bool cascade, const CatalogObject *top);

/* "top" is the namespace that the user drops, and within which references may go. */
static void
drop_child(CatalogObject *child, const CatalogObject *top)
{
	if (child->kind == CATALOG_KIND_DATABASE)
		drop(child, true, top);
	else if (child->kind != CATALOG_KIND_TABLE)
		catalog_definition_drop((CatalogDefinition *) child);
	else if (!((CatalogTable *) child)->is_dropped)
		catalog_table_drop((CatalogTable *) child, false, top->id);
}

/* Tables that are dropped with their database can still be undropped. */
static void
drop(const CatalogObject *space, bool cascade, const CatalogObject *top)
{
	bool is_catalog = space->kind == CATALOG_KIND_CATALOG;
	List *ids = children(space, false, CATALOG_SEE_CURRENT);
	CatalogChange *change;

	if (ids != NIL && !cascade)
		ereport(ERROR, (errcode(ERRCODE_DEPENDENT_OBJECTS_STILL_EXIST),
						errmsg("%s \"%s\" is not empty", catalog_kind_noun(space->kind),
							   space->full_name),
						errhint("Pass cascade => true to drop what it holds.")));

	change =
		catalog_change_begin(is_catalog ? CATALOG_DROP_CATALOG : CATALOG_DROP_DATABASE,
							 space, catalog_json_empty());
	visit_children(space, ids, change->action, drop_child, top);
	require_none_missed(space, NIL, false);
	catalog_execute("DELETE FROM catalog_internal.namespaces WHERE id = $1",
					catalog_arg_id(space->id));
	catalog_grants_retire(space->id, space->owner);
	catalog_listeners_forget(space->id);
	catalog_replica_forget(space->id);
	catalog_change_end(change);
}

bool
catalog_drop_namespace(CatalogName name, bool if_exists, bool cascade)
{
	CatalogObject *space = catalog_open(
		catalog_namespace_kind(name), name,
		name.database ? CATALOG_DROP_DATABASE : CATALOG_DROP_CATALOG, if_exists);

	if (space != NULL)
		drop(space, cascade, space);
	return space != NULL;
}

static void
purge_if_managed(CatalogObject *child, const CatalogObject *database)
{
	CatalogTable *table = (CatalogTable *) child;

	if (child->kind == CATALOG_KIND_TABLE && !table->is_dropped &&
		catalog_table_owns_files(table))
		catalog_table_drop(table, true, database->id);
}

/* Drops a database, and purges its managed tables and then its directory. */
void
catalog_purge_database(CatalogName name, bool cascade)
{
	CatalogObject *database =
		catalog_open(CATALOG_KIND_DATABASE, name, CATALOG_DROP_DATABASE, false);

	if (cascade)
		visit_children(database, children(database, false, CATALOG_SEE_CURRENT),
					   CATALOG_DROP_DATABASE, purge_if_managed, database);
	drop(database, cascade, database);
	catalog_work_purge_database((CatalogNamespace *) database);
}

static void
write_name(const CatalogObject *database)
{
	catalog_execute("UPDATE catalog_internal.namespaces"
					" SET catalog_id = $2, catalog_name = $3, database_name = $4,"
					"  full_name = $5, name_key = $6, levels = NULL"
					" WHERE id = $1",
					catalog_arg_id(database->id), catalog_arg_id(database->catalog_id),
					catalog_arg_text(database->name.catalog),
					catalog_arg_text(database->name.database),
					catalog_arg_text(database->full_name),
					catalog_arg_text(catalog_name_key(database->name)));
}

static void
move_child(CatalogObject *child, const CatalogObject *database)
{
	catalog_object_place(child, database, child->name.object);
	if (child->kind == CATALOG_KIND_TABLE)
		catalog_table_write_name(child);
	else
		catalog_definition_write_name(child);
}

/* No location changes. */
void
catalog_rename_database(CatalogName name, CatalogName new_name)
{
	CatalogNamespace *catalog;
	CatalogObject *database;
	CatalogObject renamed;
	CatalogChange *change;
	List *ids;

	/* Parents are locked first, but a missing source is the clearer complaint. */
	if (catalog_find(CATALOG_KIND_DATABASE, name, CATALOG_SEE_CURRENT) == NULL)
		catalog_report_missing(CATALOG_KIND_DATABASE, name, CATALOG_SEE_CURRENT);
	catalog =
		catalog_namespace_open(catalog_name_parent(new_name), CATALOG_CREATE_DATABASE);
	database =
		catalog_open(CATALOG_KIND_DATABASE, name, CATALOG_RENAME_DATABASE, false);

	renamed = *database;
	catalog_object_place(&renamed, &catalog->object, new_name.database);
	if (strcmp(renamed.full_name, database->full_name) == 0)
		return;

	change = catalog_change_begin_rename(CATALOG_RENAME_DATABASE, database, &renamed);

	ids = children(database, true, CATALOG_SEE_CURRENT);
	require_none_missed(database, ids, true);
	catalog_claim_name(&renamed, write_name);
	visit_children(database, ids, CATALOG_RENAME_DATABASE, move_child, &renamed);
	catalog_change_end(change);
}
