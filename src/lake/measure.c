/*
 * measure.c
 *		Counting the data files of what an engine registers, as a metastore does.
 */
#include "postgres.h"

#include "miscadmin.h"

#include "base/error.h"
#include "base/json.h"
#include "lake/files.h"
#include "lake/managed.h"
#include "lake/root.h"
#include "model/identity.h"
#include "storage/local_directory.h"

typedef struct Measure
{
	CatalogListRequest request;
	int64 files;
	int64 bytes;
} Measure;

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

/* Returns false if the actor may not look there. */
static bool
aim(Measure *measure, const char *location)
{
	measure->request.listing = (CatalogListing){.visit = count_file, .arg = measure};
	return location != NULL &&
		   catalog_path_find(location, catalog_acting_role(), CATALOG_SELECT,
							 &measure->request.directory);
}

/* Takes a List of CatalogListRequest. */
static void
list_all(void *requests)
{
	List *local = NIL;
	ListCell *cell;

	foreach(cell, (List *) requests)
	{
		CatalogListRequest *request = lfirst(cell);

		if (catalog_store_is_local(request->directory.store) &&
			*request->directory.key != '\0')
			local = lappend(local, request);
		else
			request->found = catalog_file_list(request->directory, &request->listing);
	}
	catalog_local_list_all(local);
}

/* Counts the data files at a location.  Returns false if the actor cannot list it. */
bool
catalog_directory_measure(const char *location, int64 *files, int64 *bytes)
{
	Measure measure = {0};

	if (!aim(&measure, location) ||
		catalog_try(list_all, list_make1(&measure.request)) != NULL)
		return false;
	*files = measure.files;
	*bytes = measure.bytes;
	return true;
}

static bool
has_property(const CatalogPartition *partition, CatalogCounter counter)
{
	return partition->counters[counter] != CATALOG_UNKNOWN_COUNT ||
		   catalog_json_get(partition->properties,
							catalog_counter_properties[counter]) != NULL;
}

/*
 * Gives partitions that are yet to be added the number and size of their data files,
 * unless they have either, or there are none.  If a listing fails, none gets any.
 * Returns those that may lack a directory.
 */
List *
catalog_measure_partitions(CatalogTable *table, List *partitions)
{
	Measure *measures = palloc0(list_length(partitions) * sizeof(Measure));
	List *requests = NIL;
	List *unseen = NIL;
	ListCell *cell;

	foreach(cell, partitions)
	{
		CatalogPartition *partition = lfirst(cell);
		Measure *measure = &measures[foreach_current_index(cell)];

		CHECK_FOR_INTERRUPTS();
		if (!has_property(partition, CATALOG_FILE_COUNT) &&
			!has_property(partition, CATALOG_TOTAL_BYTES) &&
			aim(measure, catalog_partition_location(table, partition)))
			requests = lappend(requests, &measure->request);
	}
	if (requests == NIL || catalog_try(list_all, requests) != NULL)
		return partitions;

	foreach(cell, partitions)
	{
		CatalogPartition *partition = lfirst(cell);
		Measure *measure = &measures[foreach_current_index(cell)];

		if (!measure->request.found)
			unseen = lappend(unseen, partition);
		if (measure->files == 0)
			continue;
		partition->counters[CATALOG_FILE_COUNT] = measure->files;
		partition->counters[CATALOG_TOTAL_BYTES] = measure->bytes;
	}
	return unseen;
}
