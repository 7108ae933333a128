/*
 * worker_iceberg.c
 *		Deleting the files that Iceberg metadata names.
 *
 * Other tables may share an Iceberg table's directory, so nothing here lists one.
 */
#include "postgres.h"

#include "common/string.h"
#include "utils/memutils.h"

#include "base/error.h"
#include "base/json.h"
#include "base/text.h"
#include "lake/iceberg_walk.h"
#include "lake/root.h"
#include "lake/worker_task.h"
#include "types/location.h"

typedef struct Purge
{
	CatalogDeletion deletion;
	StringInfoData recent_file; /* one in the directory that we are in */
} Purge;

/* Another table's metadata file, and the UUID in it. */
typedef struct Sibling
{
	const char *location;
	const char *uuid;
} Sibling;

/* Only directories that held the table's files are its to remove. */
static void
leave_directory(Purge *purge)
{
	const CatalogWork *work = purge->deletion.work;

	if (purge->recent_file.len > 0)
		catalog_work_remove_parents(work, purge->recent_file.data, work->location);
	resetStringInfo(&purge->recent_file);
}

static bool
same_directory(const char *a, const char *b)
{
	size_t shared = strlen(catalog_location_common(a, b));

	return strchr(a + shared, '/') == NULL && strchr(b + shared, '/') == NULL;
}

static void
delete_iceberg_file(const char *location, void *arg)
{
	Purge *purge = arg;
	CatalogDeletion *deletion = &purge->deletion;
	CatalogPath path;
	CatalogFile file;

	if (!catalog_location_within(location, deletion->work->location))
	{
		deletion->elsewhere++;
		return;
	}
	path = catalog_work_open(deletion->work, location);
	if (!same_directory(location, purge->recent_file.data))
	{
		leave_directory(purge);
		appendStringInfoString(&purge->recent_file, location);
	}
	if (catalog_file_stat(path, &file) && !file.is_directory &&
		!catalog_deletion_spares(deletion, &file))
		(void) catalog_file_delete(path);
}

static void
read_uuid(void *arg)
{
	Sibling *sibling = arg;
	CatalogIcebergWalk walk = {.role = catalog_extension_owner(), .missing_ok = true};
	CatalogPath path;

	if (catalog_path_find(sibling->location, walk.role, CATALOG_SELECT, &path) &&
		catalog_iceberg_walk(sibling->location, &walk))
		sibling->uuid = walk.uuid;
}

/*
 * Metadata that makes no sense reaches no files, but what could not be read today
 * may tomorrow.  The error must not name it: the actor may not know of that table.
 */
static const char *
uuid_of(const char *location)
{
	Sibling sibling = {.location = location};
	ErrorData *error = catalog_try(read_uuid, &sibling);

	if (error != NULL &&
		ERRCODE_TO_CATEGORY(error->sqlerrcode) != ERRCODE_DATA_EXCEPTION &&
		error->sqlerrcode != ERRCODE_DATA_CORRUPTED)
		ereport(
			ERROR,
			(errcode(ERRCODE_IO_ERROR),
			 errmsg(
				 "could not read another table's metadata, which may have the same UUID"),
			 errdetail_log("%s", error->message)));
	return sibling.uuid;
}

/*
 * A table can be registered twice, and the copies then share files.  This reads
 * only UUIDs, as an administrator, so that a twin counts whoever can see it.
 */
static bool
has_twin(const CatalogWork *work, const char *uuid)
{
	List *others = catalog_other_iceberg_tables(work->table_id);
	MemoryContext scratch = AllocSetContextCreate(CurrentMemoryContext, "catalog twins",
												  ALLOCSET_DEFAULT_SIZES);
	MemoryContext previous = MemoryContextSwitchTo(scratch);
	bool found = false;

	for (int i = 0; i < list_length(others) && !found; i++)
	{
		char *location = list_nth(others, i);

		found = catalog_location_within(location, work->location) ||
				(uuid != NULL && catalog_same_text(uuid_of(location), uuid));
		MemoryContextReset(scratch);
	}
	MemoryContextSwitchTo(previous);
	MemoryContextDelete(scratch);
	return found;
}

const char *
catalog_work_purge_iceberg(const CatalogWork *work)
{
	CatalogPath top = catalog_work_open(work, work->location);
	Purge purge = {.deletion.work = work};
	CatalogIcebergWalk walk = {.role = work->actor, .missing_ok = true, .arg = &purge};

	initStringInfo(&purge.recent_file);

	/* The metadata file goes last, so without it there is nothing left to do. */
	if (catalog_iceberg_walk(work->related_location, &walk))
	{
		char *gc_enabled = catalog_json_get_text(walk.properties, "gc.enabled");

		/* Like Iceberg, we take anything but "true" for false. */
		if (gc_enabled != NULL && !catalog_same_name(gc_enabled, "true"))
			return "The table's metadata sets gc.enabled to false.";
		if (has_twin(work, walk.uuid))
			return "Another table has the same UUID, or keeps its metadata here.";
		walk.visit = delete_iceberg_file;
		(void) catalog_iceberg_walk(work->related_location, &walk);
	}
	leave_directory(&purge);
	(void) catalog_directory_remove(top);
	return catalog_deletion_report(&purge.deletion);
}

/* Whoever wrote the table's metadata log could have put any path in it. */
const char *
catalog_work_delete_metadata(const CatalogWork *work)
{
	CatalogPath path = catalog_work_open(work, work->location);
	CatalogFile file;

	if (work->related_location == NULL ||
		!catalog_location_within(work->location, work->related_location))
		return "It is outside the table's location.";
	if (!pg_str_endswith(path.key, ".metadata.json") &&
		!pg_str_endswith(path.key, ".metadata.json.gz"))
		return "It is not named like a metadata file.";
	if (catalog_is_pointed_to(work->location))
		return "A table points to it.";

	if (!catalog_file_stat(path, &file) || file.is_directory)
		return NULL;
	if (file.modified_at > work->requested_at)
		return "It is newer than the request.";
	(void) catalog_file_delete(path);
	return NULL;
}
