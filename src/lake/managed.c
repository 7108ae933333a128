/*
 * managed.c
 *		Refusing an engine's request when we could not delete a managed table's files.
 *
 * A purge in SQL leaves what it cannot delete, and reports that.  An engine reads
 * no report, and would find the old rows in its next table of that name.
 */
#include "postgres.h"

#include "lake/managed.h"
#include "lake/root.h"
#include "model/access.h"
#include "model/engine.h"
#include "model/file_work.h"
#include "model/import.h"
#include "model/storage.h"

/* Raises an error unless the actor could delete a managed table's files here. */
void
catalog_require_manageable(const char *table_name, const char *location)
{
	Oid role = catalog_acting_role();

	if (!catalog_may_write_beneath_root(location, role))
		ereport(
			ERROR,
			(errcode(ERRCODE_INSUFFICIENT_PRIVILEGE),
			 errmsg("cannot manage the files of table \"%s\"", table_name),
			 errdetail("\"%s\" is not beneath a storage root that you may update.",
					   location),
			 errhint(
				 "Register a root with create_storage(), or make the table external.")));

	/* The root may have been registered in another copy of this database. */
	(void) catalog_path_open(location, role, CATALOG_UPDATE);
}

/* Iceberg's clients delete files themselves, and expect nothing of us. */
void
catalog_require_purgeable(CatalogTable *table)
{
	char *location = catalog_table_own_descriptor(table)->location;

	if (location == NULL || table->metadata_location != NULL ||
		!catalog_table_owns_files(table))
		return;
	catalog_require_manageable(table->object.full_name, location);
	if (catalog_table_is_imported(table->object.id))
		ereport(ERROR, (errcode(ERRCODE_OBJECT_NOT_IN_PREREQUISITE_STATE),
						errmsg("cannot delete the files of table \"%s\"",
							   table->object.full_name),
						errdetail(CATALOG_IMPORT_OBJECTION)));
}

/* Likewise, for partitions of a managed table, which may lie outside it. */
void
catalog_require_partitions_purgeable(CatalogTable *table, List *partitions)
{
	ListCell *cell;

	if (partitions != NIL)
		catalog_require_purgeable(table);
	foreach(cell, partitions)
	{
		CatalogPartition *partition = lfirst(cell);
		char *location;

		if (catalog_partition_lies_elsewhere(table, partition) &&
			(location = catalog_partition_location(table, partition)) != NULL)
			catalog_require_manageable(table->object.full_name, location);
	}
}
