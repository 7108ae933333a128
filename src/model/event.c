/*
 * event.c
 *		The log of changes.
 *
 * A reader that polls with the last id it saw must get each event exactly once.
 * Ids drawn by writers cannot give that, because transactions do not commit in
 * the order in which they draw.  So writers leave their events unnumbered, and
 * one publisher at a time numbers those that have committed, after all that were
 * numbered before.  Within one round it goes by write_order, which respects each
 * object's history: a change that waited for another draws after that commits.
 *
 * Everything here reads with the latest snapshot.  An older one would miss what
 * other publishers numbered since, and show a gap before our own round.
 */
#include "postgres.h"

#include "access/xact.h"
#include "access/xlog.h"
#include "miscadmin.h"
#include "tcop/utility.h"
#include "utils/memutils.h"

#include "base/row.h"
#include "model/access.h"
#include "model/event.h"
#include "model/gate.h"
#include "model/partition_scan.h"

/* Large payloads are fetched one by one, so this many take little memory. */
#define EVENTS_PER_READ 1000

void
catalog_event_insert(const CatalogChange *change)
{
	const CatalogObject *object = change->object;
	int64 transaction = (int64) U64FromFullTransactionId(GetTopFullTransactionId());
	char *table_name = object->kind == CATALOG_KIND_TABLE ? object->name.object : NULL;

	catalog_insert_row(
		"events", {"event_id", catalog_arg_int8(0)},
		{"write_order", catalog_arg_int8(catalog_next_value("event_order"))},
		{"transaction_id", catalog_arg_int8(transaction)},
		{"event_time", catalog_arg_time(GetCurrentTimestamp())},
		{"catalog_id", catalog_arg_id(object->catalog_id)},
		{"database_id", catalog_arg_id(object->database_id)},
		{"object_id", catalog_arg_id(object->id)},
		{"event_type", catalog_arg_text(catalog_actions[change->action].event_type)},
		{"catalog_name", catalog_arg_text(object->name.catalog)},
		{"database_name", catalog_arg_text(object->name.database)},
		{"table_name", catalog_arg_text(table_name)},
		{"actor", catalog_arg_text(catalog_actor())},
		{"payload", catalog_arg_jsonb(change->payload)},
		{"claimed_user", catalog_arg_text(catalog_claimed_user())});
}

/*
 * Records an engine's word that it has written files, in a partition if one is
 * sought.  The table is open for CATALOG_INSERT_DATA.
 */
void
catalog_note_insert(CatalogTable *table, CatalogPartition *sought, List *files,
					bool replace)
{
	CatalogPartition *partition = sought ? catalog_partition_find(table, sought) : NULL;
	CatalogJson *json = catalog_json_start();

	if (sought != NULL && partition == NULL)
		catalog_partition_report_missing(table, sought);
	catalog_json_put_text(json, "partition",
						  partition ? catalog_partition_name(table, partition) : NULL);
	catalog_json_put_text(json, "location", catalog_data_location(table, partition));
	catalog_json_put_strings(json, "files", files);
	catalog_json_put_bool(json, "replace", replace);
	catalog_change_end(catalog_change_begin(CATALOG_INSERT_DATA, &table->object,
											catalog_json_finish(json)));
}

/*
 * May the caller see an event, given the ids that it was filed under?  It may if
 * it can see where the object was then, or where it is now.  Overwrites them.
 */
bool
catalog_event_is_visible(CatalogObject *subject)
{
	Oid role = catalog_acting_role();
	CatalogRow *now;

	if (catalog_privileges(role, subject) & CATALOG_SELECT)
		return true;

	now = catalog_query_row(
		CATALOG_SEE_LATEST,
		"SELECT catalog_id, database_id, owner FROM catalog_internal.tables WHERE id = $1"
		" UNION ALL SELECT catalog_id, database_id, owner"
		" FROM catalog_internal.definitions WHERE id = $1"
		" UNION ALL SELECT NULL, NULL, owner FROM catalog_internal.storages WHERE id = $1"
		" UNION ALL SELECT catalog_id, id, owner FROM catalog_internal.namespaces WHERE id = $1",
		catalog_arg_id(subject->id));
	if (now == NULL)
		return false;
	subject->catalog_id = catalog_next_int8(now);
	subject->database_id = catalog_next_int8(now);
	subject->owner = catalog_next_oid(now);
	return (catalog_privileges(role, subject) & CATALOG_SELECT) != 0;
}

static int64
trimmed_through(void)
{
	return catalog_next_int8(catalog_query_row(
		CATALOG_SEE_LATEST,
		"SELECT max(trimmed_through) FROM catalog_internal.event_horizon",
		CATALOG_NO_ARGS));
}

/* The caller holds the publisher's lock. */
static int64
number_events(void)
{
	return catalog_next_int8(catalog_query_row(
		CATALOG_SEE_LATEST,
		"WITH numbered AS (UPDATE catalog_internal.events e SET event_id = n.position"
		"   + (SELECT greatest(max(event_id), $1) FROM catalog_internal.events)"
		"  FROM (SELECT ctid AS row, row_number() OVER (ORDER BY write_order) AS position"
		"   FROM catalog_internal.events WHERE event_id = 0) n"
		"  WHERE e.ctid = n.row RETURNING 1)"
		" SELECT count(*) FROM numbered",
		catalog_arg_int8(trimmed_through())));
}

/*
 * Returns how many events it numbered: none, if another publisher is at work.
 * The lock lasts until commit, so it is taken only if there is something to do,
 * and not by a role that has no business here and could stall every reader.
 */
int64
catalog_publish_events(void)
{
	PreventCommandIfReadOnly("publish_events");
	if (catalog_query(CATALOG_SEE_LATEST,
					  "SELECT FROM catalog_internal.events WHERE event_id = 0 LIMIT 1",
					  CATALOG_NO_ARGS) == NIL ||
		!catalog_has_any_privilege(catalog_acting_role()) ||
		!catalog_gate_try(CATALOG_GATE_PUBLISH, 0, ExclusiveLock))
		return 0;
	return number_events();
}

/*
 * Where a new reader starts.  One that sees few events also needs this to move
 * its cursor past the others, or their trimming would look like a loss to it.
 */
int64
catalog_last_event_id(void)
{
	if (!catalog_has_any_privilege(catalog_acting_role()))
		return 0;
	return catalog_next_int8(catalog_query_row(
		CATALOG_SEE_LATEST,
		"SELECT greatest((SELECT max(event_id) FROM catalog_internal.events),"
		" (SELECT max(trimmed_through) FROM catalog_internal.event_horizon))",
		CATALOG_NO_ARGS));
}

static void
require_untrimmed(int64 after)
{
	int64 horizon = trimmed_through();

	if (after < horizon)
		ereport(
			ERROR,
			(errcode(ERRCODE_OBJECT_NOT_IN_PREREQUISITE_STATE),
			 errmsg("events %lld to %lld have been trimmed", (long long) after + 1,
					(long long) horizon),
			 errhint("Read the catalog's present state, and go on after event %lld.",
					 (long long) horizon)));
}

/* Visits the caller's next events after the given id, in order. */
void
catalog_read_events(int64 after, int64 max_rows, CatalogEventVisitor visit, void *arg)
{
	MemoryContext outer = CurrentMemoryContext;
	MemoryContext batch =
		AllocSetContextCreate(outer, "catalog events", ALLOCSET_DEFAULT_SIZES);
	MemoryContext single =
		AllocSetContextCreate(outer, "catalog event", ALLOCSET_DEFAULT_SIZES);
	int count;

	if (after < 0 || max_rows < 0)
		ereport(ERROR, (errcode(ERRCODE_INVALID_PARAMETER_VALUE),
						errmsg("%s cannot be %lld", after < 0 ? "after" : "max_rows",
							   (long long) (after < 0 ? after : max_rows))));
	if (!XactReadOnly && !RecoveryInProgress())
		(void) catalog_publish_events();

	do
	{
		List *rows;

		MemoryContextSwitchTo(batch);
		rows = catalog_query(
			CATALOG_SEE_LATEST,
			"SELECT catalog_id, database_id, object_id, event_id, transaction_id, event_time,"
			"  event_type, catalog_name, database_name, table_name, actor, payload,"
			"  claimed_user"
			" FROM catalog_internal.events WHERE event_id > $1 ORDER BY event_id LIMIT $2",
			catalog_arg_int8(after), catalog_arg_int8(EVENTS_PER_READ));
		count = list_length(rows);

		/* Checked after the read, so that a trim in between cannot go unnoticed. */
		require_untrimmed(after);

		MemoryContextSwitchTo(single);
		for (int i = 0; i < count && max_rows > 0; i++)
		{
			CatalogRow *row = list_nth(rows, i);
			CatalogObject subject = {0};

			subject.catalog_id = catalog_next_int8(row);
			subject.database_id = catalog_next_int8(row);
			subject.id = catalog_next_int8(row);
			after = DatumGetInt64(row->values[row->next]);
			if (catalog_event_is_visible(&subject))
			{
				visit(row, subject.id, arg);
				max_rows--;
			}
			MemoryContextReset(single);
		}
		MemoryContextReset(batch);
	} while (count == EVENTS_PER_READ && max_rows > 0);

	MemoryContextSwitchTo(outer);
	MemoryContextDelete(single);
	MemoryContextDelete(batch);
}

/*
 * Removes the oldest events, up to the first that is not older than this, so
 * that what is left has no gaps.  Returns how many.
 */
int64
catalog_trim_events(TimestampTz before)
{
	int64 old_horizon;
	int64 horizon;

	catalog_prepare_to_run("trim_events");
	catalog_require_administrator("trim_events");
	catalog_gate_enter(CATALOG_GATE_PUBLISH, 0, ExclusiveLock);
	(void) number_events();

	old_horizon = trimmed_through();
	horizon = catalog_next_int8(catalog_query_row(
		CATALOG_SEE_LATEST,
		"SELECT coalesce((SELECT event_id - 1 FROM catalog_internal.events"
		"  WHERE event_id > 0 AND event_time >= $1 ORDER BY event_id LIMIT 1),"
		" (SELECT max(event_id) FROM catalog_internal.events))",
		catalog_arg_time(before)));
	if (horizon <= old_horizon)
		return 0;

	catalog_query(
		CATALOG_SEE_LATEST,
		"WITH e AS (DELETE FROM catalog_internal.events WHERE event_id BETWEEN 1 AND $1),"
		" h AS (DELETE FROM catalog_internal.event_horizon WHERE trimmed_through < $1)"
		" INSERT INTO catalog_internal.event_horizon VALUES ($1)",
		catalog_arg_int8(horizon));
	return horizon - old_horizon;
}
