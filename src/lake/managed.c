/*
 * managed.c
 *		What engines count on a metastore to do with a table's directory.
 *
 * A purge in SQL leaves what it cannot delete, and reports that.  An engine reads
 * no report, and would find the old rows in its next table of that name.
 */
#include "postgres.h"

#include "base/error.h"
#include "lake/files.h"
#include "lake/managed.h"
#include "lake/root.h"
#include "model/access.h"
#include "model/file_work.h"
#include "model/storage.h"

typedef struct Measure
{
	CatalogPath directory;
	int64 files;
	int64 bytes;
} Measure;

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
		(table->type != CATALOG_MANAGED_TABLE &&
		 table->type != CATALOG_MATERIALIZED_VIEW))
		return;
	catalog_require_manageable(table->object.full_name, location);
	if (catalog_table_is_imported(table->object.id))
		ereport(ERROR, (errcode(ERRCODE_OBJECT_NOT_IN_PREREQUISITE_STATE),
						errmsg("cannot delete the files of table \"%s\"",
							   table->object.full_name),
						errdetail(CATALOG_IMPORT_OBJECTION)));
}

static bool
count_file(const CatalogFile *file, void *arg)
{
	Measure *measure = arg;

	if (catalog_path_is_hidden(file->name))
		return false;
	if (!file->is_directory)
	{
		measure->files++;
		measure->bytes += file->size;
	}
	return true;
}

static void
count_files(void *measure)
{
	(void) catalog_file_list(((Measure *) measure)->directory,
							 &(CatalogListing){.visit = count_file, .arg = measure});
}

/* Counts the data files at a location.  Returns false if the actor cannot list it. */
bool
catalog_directory_measure(const char *location, int64 *files, int64 *bytes)
{
	Measure measure = {0};

	if (location == NULL ||
		!catalog_path_find(location, catalog_acting_role(), CATALOG_SELECT,
						   &measure.directory) ||
		catalog_try(count_files, &measure) != NULL)
		return false;
	*files = measure.files;
	*bytes = measure.bytes;
	return true;
}
