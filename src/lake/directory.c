/*
 * directory.c
 *		Changes that make, move or empty a directory, as engines expect of a metastore.
 */
#include "postgres.h"

#include "miscadmin.h"

#include "lake/directory.h"
#include "lake/managed.h"
#include "lake/root.h"
#include "model/access.h"
#include "model/file_work.h"
#include "model/partition_exchange.h"
#include "model/relocate.h"
#include "model/truncate.h"
#include "storage/local_directory.h"
#include "types/location.h"

/*
 * Makes the directories of objects that this transaction has just registered, which
 * shows that no work is pending there.  Passes over a null pointer, an object
 * store, and what is beneath no root that the actor may update: such a location is
 * valid all the same, and its directory is the engine's to make.
 */
void
catalog_make_directories(List *locations)
{
	CatalogPath *paths = palloc(list_length(locations) * sizeof(CatalogPath));
	Oid role = catalog_acting_role();
	int count = 0;
	ListCell *cell;

	foreach(cell, locations)
	{
		CatalogPath *path = &paths[count];

		if (lfirst(cell) != NULL &&
			catalog_path_find(lfirst(cell), role, CATALOG_UPDATE, path) &&
			catalog_store_is_local(path->store) && *path->key != '\0')
			count++;
	}
	catalog_local_make_directories(paths, count);
}

void
catalog_make_partition_directories(CatalogTable *table, List *partitions)
{
	List *locations = NIL;
	ListCell *cell;

	foreach(cell, partitions)
		locations = lappend(locations, catalog_partition_location(table, lfirst(cell)));
	catalog_make_directories(locations);
}

static bool
note_file(const CatalogFile *file, void *arg)
{
	bool *found = arg;

	*found |= !file->is_directory;
	return !*found;
}

/* Once the new location has committed, it is too late to find any of this out. */
static void
check_storage(const char *old_location, const char *location)
{
	CatalogPath from =
		catalog_path_open(old_location, catalog_acting_role(), CATALOG_UPDATE);
	CatalogPath to = catalog_path_open(location, catalog_acting_role(), CATALOG_UPDATE);
	bool holds_files = false;

	catalog_file_check_move(from, to);
	if (catalog_store_is_local(from.store))
		catalog_local_check_move(from, to);

	/* Files that were there already would become the table's. */
	(void) catalog_file_list(
		to, &(CatalogListing){.visit = note_file, .arg = &holds_files});
	if (holds_files)
		ereport(ERROR, (errcode(ERRCODE_OBJECT_NOT_IN_PREREQUISITE_STATE),
						errmsg("cannot move \"%s\" to \"%s\", which holds files",
							   old_location, location)));
}

/*
 * The table must be managed, and open for CATALOG_MOVE_TABLE.  The partitions
 * beneath it follow.  Returns the id of the work.
 */
int64
catalog_table_move(CatalogTable *table, char *location)
{
	char *old_location = catalog_table_own_descriptor(table)->location;
	int64 id = catalog_relocate_managed_table(table, location);

	check_storage(old_location, location);
	return id;
}

/* Where Hive puts a managed table of this name; NULL if the database has no place. */
static char *
home_of(const CatalogTable *table)
{
	CatalogNamespace *database = (CatalogNamespace *) catalog_namespace_fetch(
		CATALOG_KIND_DATABASE, NULL, table->object.database_id, CATALOG_SEE_CURRENT);

	if (database == NULL || database->options.location == NULL)
		return NULL;
	return catalog_location_for_name(database->options.location,
									 table->object.name.object, "");
}

/*
 * As in Hive, the directory follows the name only if the table is a managed one
 * that lies where its old name put it.
 */
void
catalog_rename_table_and_directory(CatalogName name, CatalogName new_name)
{
	CatalogNamespace *database;
	CatalogTable *table;
	char *old_home;
	char *new_home;
	char *location;

	/* Parents are locked first, but a missing source is the clearer complaint. */
	if (catalog_find(CATALOG_KIND_TABLE, name, CATALOG_SEE_CURRENT) == NULL)
		catalog_report_missing(CATALOG_KIND_TABLE, name, CATALOG_SEE_CURRENT);
	database =
		catalog_namespace_open(catalog_name_parent(new_name), CATALOG_CREATE_TABLE);
	table = catalog_table_open(name, CATALOG_RENAME_TABLE, false);
	old_home = home_of(table);
	catalog_table_rename(table, database, new_name.object);

	table = catalog_table_open(new_name, CATALOG_MOVE_TABLE, false);
	location = catalog_table_own_descriptor(table)->location;
	new_home = home_of(table);
	if (table->type == CATALOG_MANAGED_TABLE && table->metadata_location == NULL &&
		new_home != NULL && catalog_location_same(location, old_home) &&
		!catalog_location_same(location, new_home))
		(void) catalog_table_move(table, new_home);
}

/*
 * Applies an edit to a partition from catalog_partition_open().  If the table is
 * managed and the edit gives the partition another location, its files follow.
 */
void
catalog_partition_revise_and_move(CatalogTable *table, CatalogPartition *partition,
								  CatalogPartitionEdit edit)
{
	CatalogRevision revision = {partition,
								catalog_partition_edited(table, partition, edit)};
	char *from = catalog_partition_location(table, revision.before);
	char *to = catalog_partition_location(table, revision.after);

	catalog_revise_partitions(table, list_make1(&revision));
	if (table->type != CATALOG_MANAGED_TABLE || from == NULL || to == NULL ||
		catalog_location_same(from, to))
		return;
	catalog_work_move_partition(table, revision.after, from);
	check_storage(from, to);
}

/* Does what catalog_partitions_exchange() does, and the files follow. */
void
catalog_exchange_partitions(CatalogTable *source, List *leaving, CatalogTable *target,
							List *arriving)
{
	ListCell *before;
	ListCell *after;

	catalog_partitions_exchange(source, leaving, target, arriving);
	forboth(before, leaving, after, arriving)
	{
		char *from = catalog_partition_location(source, lfirst(before));
		char *to = catalog_partition_location(target, lfirst(after));

		CHECK_FOR_INTERRUPTS();
		if (from == NULL || catalog_location_same(from, to))
			continue;
		catalog_work_move_partition(target, lfirst(after), from);
		check_storage(from, to);
	}
}

/* Does what catalog_truncate() does, unless storage could not. */
void
catalog_truncate_table(CatalogTable *table, List *partitions, bool keep_files)
{
	catalog_check_truncate(table, keep_files);
	if (!keep_files)
	{
		catalog_require_purgeable(table);
		catalog_require_partitions_purgeable(table, partitions);
	}
	catalog_truncate(table, partitions, keep_files);
}
