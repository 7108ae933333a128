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
#include "model/change.h"
#include "model/definition.h"
#include "model/engine.h"
#include "model/file_work.h"
#include "model/lock.h"
#include "model/namespace.h"
#include "model/replica.h"
#include "model/table.h"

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
	catalog_object_forget(space->id, space->owner);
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
	(void) catalog_find_existing(CATALOG_KIND_DATABASE, name);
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
