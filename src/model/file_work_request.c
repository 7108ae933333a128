/*
 * file_work_request.c
 *		Which files a change asks to have deleted or moved after it commits.
 *
 * A purge that may not touch a location leaves a report, and goes on.  A move or an
 * emptying is refused instead, since a live table would be left with the wrong files.
 */
#include "postgres.h"

#include <time.h>

#include "access/xact.h"
#include "miscadmin.h"

#include "model/engine.h"
#include "model/file_work.h"
#include "model/identity.h"
#include "model/import.h"
#include "model/partition_scan.h"
#include "model/pointer.h"
#include "model/storage.h"
#include "types/location.h"

/* The kernel stamps files by a clock that may lag ours by one tick of this length. */
#define FILE_CLOCK_TICK_USEC 10000

/* The intents of one change. */
typedef struct Request
{
	const CatalogObject *object;
	CatalogWorkKind kind;
	TimestampTz requested_at;
	bool any_pending;
	bool is_imported;

	/* Locations out of the actor's reach share one report. */
	int64 unreachable;
	char *first_unreachable;
	MemoryContext context;
} Request;

static Request
begin_request(const CatalogObject *object, CatalogWorkKind kind)
{
	return (Request){.object = object,
					 .is_imported = catalog_table_is_imported(object->id),
					 .kind = kind,
					 .requested_at = GetCurrentTimestamp(),
					 .context = CurrentMemoryContext};
}

static int64
insert_row(const Request *request, CatalogWork work, const char *skipped_because)
{
	work.kind = request->kind;
	work.requested_at = request->requested_at;
	return catalog_work_insert(request->object, &work, skipped_because);
}

/*
 * An object store's times are whole seconds, so what a client wrote just before it
 * asked would be spared as possibly newer than the request.  One statement waits
 * at most once, however many tables it purges.
 */
static void
await_next_second(Request *request)
{
	TimestampTz asked = GetCurrentStatementStartTimestamp();
	TimestampTz next = asked - asked % USECS_PER_SEC + USECS_PER_SEC;

	/* The limit is for a clock that has been set back. */
	for (int step = 0; step < 200 && request->requested_at <= next; step++)
	{
		CHECK_FOR_INTERRUPTS();
		pg_usleep(USECS_PER_SEC / 100);
		request->requested_at = GetCurrentTimestamp();
	}
}

static bool
deletes_recent_files(CatalogWorkKind kind)
{
	return kind == CATALOG_WORK_DELETE_TABLE || kind == CATALOG_WORK_DELETE_PARTITION ||
		   kind == CATALOG_WORK_PURGE_ICEBERG || kind == CATALOG_WORK_EMPTY;
}

/* Returns the intent's id, or 0 if the actor may not touch the location. */
static int64
add_intent(Request *request, CatalogWork work)
{
	if (work.location == NULL)
		return 0;
	if (request->is_imported ||
		!catalog_may_write_beneath_root(work.location, catalog_acting_role()))
	{
		if (request->unreachable++ == 0)
			request->first_unreachable =
				MemoryContextStrdup(request->context, work.location);
		return 0;
	}
	if (deletes_recent_files(request->kind) &&
		!catalog_location_within(work.location, "/"))
		await_next_second(request);
	request->any_pending = true;
	return insert_row(request, work, NULL);
}

/* The earliest time that the kernel could give a file now. */
static TimestampTz
file_clock(void)
{
#ifdef CLOCK_REALTIME_COARSE
	struct timespec now;

	if (clock_gettime(CLOCK_REALTIME_COARSE, &now) == 0)
		return time_t_to_timestamptz(now.tv_sec) + now.tv_nsec / 1000;
#endif
	return GetCurrentTimestamp() - FILE_CLOCK_TICK_USEC;
}

/* A file written once we have returned must look newer than the intent. */
static void
await_file_clock(TimestampTz requested_at)
{
	/* The limit is for a clock that has been set back. */
	for (int step = 0; step < 40 && file_clock() < requested_at; step++)
		pg_usleep(FILE_CLOCK_TICK_USEC / 20);
}

static void
end_request(const Request *request)
{
	const char *reason = "It is not beneath a storage root that the actor may update.";

	if (request->is_imported)
		reason = CATALOG_IMPORT_OBJECTION;
	else if (request->unreachable > 1)
		reason = psprintf("%s Nor are %lld more.", reason,
						  (long long) request->unreachable - 1);
	if (request->unreachable > 0)
		(void) insert_row(
			request, (CatalogWork){.location = request->first_unreachable}, reason);
	if (!request->any_pending)
		return;

	catalog_work_changed();
	if (!catalog_work_is_move(&(CatalogWork){.kind = request->kind}))
		await_file_clock(request->requested_at);
}

static bool
add_if_outside(CatalogTable *table, CatalogPartition *partition, void *request)
{
	char *home = catalog_table_own_descriptor(table)->location;
	char *location;

	if (!catalog_partition_lies_elsewhere(table, partition))
		return true;
	location = catalog_partition_location(table, partition);
	if (location != NULL && !catalog_location_within(location, home))
		(void) add_intent(request,
						  (CatalogWork){.location = location,
										.object_created_at = partition->created_at});
	return true;
}

/* An external table keeps its files, unless it is Iceberg's. */
void
catalog_work_purge_table(CatalogTable *table)
{
	bool is_iceberg = table->type != CATALOG_VIEW &&
					  catalog_is_iceberg(table, catalog_is_view(table->type));
	Request request =
		begin_request(&table->object, is_iceberg ? CATALOG_WORK_PURGE_ICEBERG
												 : CATALOG_WORK_DELETE_TABLE);
	CatalogWork work = {.location = catalog_table_own_descriptor(table)->location,
						.related_location = table->metadata_location,
						.object_created_at = table->created_at};

	if (!is_iceberg && !catalog_table_owns_files(table))
		return;
	if (add_intent(&request, work) != 0 && table->keys != NIL)
		catalog_scan_visit(catalog_scan_begin(table, NULL, NULL), add_if_outside,
						   &request);
	end_request(&request);
}

void
catalog_work_purge_partitions(CatalogTable *table, List *partitions)
{
	Request request = begin_request(&table->object, CATALOG_WORK_DELETE_PARTITION);
	ListCell *cell;

	if (table->type != CATALOG_MANAGED_TABLE)
		return;
	foreach(cell, partitions)
	{
		CatalogPartition *partition = lfirst(cell);

		CHECK_FOR_INTERRUPTS();
		(void) add_intent(
			&request,
			(CatalogWork){
				.location = catalog_partition_location(table, partition),
				.related_location =
					catalog_table_descriptor(table, partition->descriptor_id)->location,
				.object_created_at = partition->created_at});
	}
	end_request(&request);
}

/* For a commit that takes files out of the log, of a table that asks for this. */
void
catalog_work_expire_metadata(CatalogTable *table, char *home, List *files)
{
	Request request = begin_request(&table->object, CATALOG_WORK_DELETE_METADATA);
	ListCell *cell;

	foreach(cell, files)
		(void) add_intent(&request,
						  (CatalogWork){.location = lfirst(cell),
										.related_location = home,
										.object_created_at = table->created_at});
	end_request(&request);
}

/* For a database that has been dropped, after the tables in it. */
void
catalog_work_purge_database(const CatalogNamespace *database)
{
	Request request = begin_request(&database->object, CATALOG_WORK_DELETE_DATABASE);

	(void) add_intent(&request, (CatalogWork){.location = database->options.location,
											  .object_created_at = DT_NOBEGIN});
	end_request(&request);
}

/* For work that must be refused, since it cannot be skipped. */
static void
require_usable(const char *location)
{
	if (!catalog_may_write_beneath_root(location, catalog_acting_role()))
		ereport(ERROR,
				(errcode(ERRCODE_INSUFFICIENT_PRIVILEGE),
				 errmsg("\"%s\" is not beneath a storage root that you may update",
						location)));
	catalog_work_require_none_at(location);
}

/*
 * For these partitions of a managed table or, given NIL, for one that has no keys.
 * Files that stayed would still be read as its rows, so any doubt is an error.
 */
void
catalog_work_empty(CatalogTable *table, List *partitions)
{
	Request request = begin_request(&table->object, CATALOG_WORK_EMPTY);
	List *works = NIL;
	ListCell *cell;

	for (int i = 0; i < Max(list_length(partitions), 1); i++)
	{
		CatalogPartition *partition = partitions ? list_nth(partitions, i) : NULL;
		CatalogWork *work = palloc(sizeof(CatalogWork));

		CHECK_FOR_INTERRUPTS();
		*work = (CatalogWork){
			.kind = request.kind,
			.table_id = table->object.id,
			.location = catalog_data_location(table, partition),
			.related_location =
				partition ? catalog_partition_name(table, partition) : NULL,
			.object_created_at = partition ? partition->created_at : table->created_at};
		if (work->location == NULL)
			continue;
		require_usable(work->location);
		works = lappend(works, work);
	}

	catalog_check_claims(works);
	foreach(cell, works)
	{
		CatalogWork *work = lfirst(cell);

		if (request.is_imported)
			work->objection = CATALOG_IMPORT_OBJECTION;
		if (work->objection != NULL)
			ereport(ERROR, (errcode(ERRCODE_OBJECT_NOT_IN_PREREQUISITE_STATE),
							errmsg("cannot delete the files of table \"%s\" at \"%s\"",
								   table->object.full_name, work->location),
							errdetail_internal("%s", work->objection)));
	}

	foreach(cell, works)
		(void) add_intent(&request, *(CatalogWork *) lfirst(cell));
	end_request(&request);
}

/* A move cannot be skipped, as the table would lose its files; so it is refused. */
static int64
request_move(CatalogTable *table, CatalogWork work, const char *mover)
{
	Request request = begin_request(&table->object, work.kind);
	const char *from = work.location;
	const char *to = work.related_location;

	require_usable(from);
	require_usable(to);

	work.table_id = table->object.id;
	work.requested_at = request.requested_at;
	if (request.is_imported)
		work.objection = CATALOG_IMPORT_OBJECTION;
	else if (catalog_locations_overlap(from, to) ||
			 catalog_table_claims_target(&work, mover))
		work.objection = "The new location is in use.";
	else
		catalog_check_claims(list_make1(&work));
	if (work.objection != NULL)
		ereport(ERROR,
				(errcode(ERRCODE_OBJECT_NOT_IN_PREREQUISITE_STATE),
				 errmsg("cannot move files of table \"%s\" from \"%s\" to \"%s\"",
						table->object.full_name, from, to),
				 errdetail_internal("%s", work.objection)));

	work.id = add_intent(&request, work);
	end_request(&request);
	return work.id;
}

/* For a table that is about to be given the new location. */
int64
catalog_work_move(CatalogTable *table, char *from, char *to)
{
	return request_move(table,
						(CatalogWork){.kind = CATALOG_WORK_MOVE,
									  .location = from,
									  .related_location = to,
									  .object_created_at = table->created_at},
						NULL);
}

/* For a partition that has just got its new location, or come from another table. */
void
catalog_work_move_partition(CatalogTable *table, CatalogPartition *partition,
							char *from)
{
	(void) request_move(
		table,
		(CatalogWork){.kind = CATALOG_WORK_MOVE_PARTITION,
					  .location = from,
					  .related_location = catalog_partition_location(table, partition),
					  .object_created_at = partition->created_at},
		catalog_partition_name(table, partition));
}
