/*
 * partition_revise.c
 *		Renaming and altering many partitions at once.
 *
 * The caller opens the table, claims each partition that its scan found, says
 * what is to become of it, and then hands over the whole batch.  That makes one
 * change of all the renames and another of all the alterations.  They have the
 * event types of the single changes, so that no listener's veto is bypassed, and
 * a batch of one has the very same payload.
 */
#include "postgres.h"

#include "access/table.h"
#include "access/tableam.h"
#include "access/xact.h"
#include "miscadmin.h"
#include "utils/snapmgr.h"

#include "base/error.h"
#include "base/text.h"
#include "model/change.h"
#include "model/file_work.h"
#include "model/lock.h"
#include "model/partition_revise.h"
#include "model/partition_row.h"
#include "model/statistics.h"
#include "types/properties.h"

/*
 * Locks a row that the calling statement has read, in a table that is open for
 * writing.  Returns NULL if the partition has been dropped since, or changed by
 * this transaction.  If another has altered it, then whatever the caller decided
 * from the old version may be wrong, which is a conflict at any isolation level.
 */
CatalogPartition *
catalog_partition_claim(CatalogTable *table, ItemPointer row)
{
	Relation heap = table_open(catalog_private_relid("partitions"), RowShareLock);
	TupleTableSlot *slot = table_slot_create(heap, NULL);
	CatalogPartition *partition;
	TM_FailureData failure;
	TM_Result result;
	bool isnull;

	result = table_tuple_lock(heap, row, GetActiveSnapshot(), slot,
							  GetCurrentCommandId(true), LockTupleExclusive,
							  LockWaitBlock, 0, &failure);

	/* The table's name may have passed to another since the statement began. */
	if (DatumGetInt64(slot_getattr(slot, 1, &isnull)) != table->object.id)
		catalog_report_conflict("table", table->object.full_name, NULL);
	if (result == TM_Updated || (result == TM_Deleted && IsolationUsesXactSnapshot()))
		catalog_report_conflict(
			"partition",
			catalog_partition_name(table, catalog_partition_from_slot(slot)), NULL);

	partition = result == TM_Ok ? catalog_partition_from_slot(slot) : NULL;
	ExecDropSingleTupleTableSlot(slot);
	table_close(heap, NoLock);
	return partition;
}

/* A copy of a partition under another's name, at the location that it had. */
static CatalogPartition *
renamed_copy(CatalogTable *table, CatalogPartition *partition, CatalogPartition *target)
{
	CatalogPartition *copy = palloc(sizeof(CatalogPartition));
	char *location = catalog_partition_location(table, partition);

	*copy = *partition;
	copy->key = target->key;
	copy->name = target->name;
	if (location != NULL && catalog_key_compare(partition->key, target->key) != 0)
		catalog_partition_set_location(table, copy, location);
	return copy;
}

/* Checks an edit, and returns its outcome.  Nothing is written. */
CatalogPartition *
catalog_partition_edited(CatalogTable *table, CatalogPartition *before,
						 CatalogPartitionEdit edit)
{
	char *location = catalog_partition_location(table, before);
	CatalogPartition *after;
	CatalogSubject subject;

	if (edit.name != NULL)
		edit.namesake = catalog_partition_new(table, edit.name);
	after = renamed_copy(table, before, edit.namesake ? edit.namesake : before);

	catalog_subject_begin(&subject, "partition", catalog_partition_name(table, before));
	if (edit.descriptor_id != 0 && edit.descriptor_id != before->descriptor_id)
	{
		after->descriptor_id = edit.descriptor_id;
		if (location != NULL)
			catalog_partition_set_location(table, after, location);
	}
	if (edit.default_location)
	{
		after->location = NULL;
		edit.location = catalog_partition_location(table, after);
	}
	if (edit.location != NULL)
		catalog_partition_set_location(table, after, edit.location);
	if (!catalog_same_text(edit.location, location))
		catalog_work_require_none_at(edit.location);
	if (edit.properties != NULL && !edit.merge_properties)
	{
		after->properties = NULL;
		for (int i = 0; i < CATALOG_COUNTERS; i++)
			after->counters[i] = CATALOG_UNKNOWN_COUNT;
	}
	if (edit.properties != NULL)
		catalog_partition_alter_properties(after, edit.properties);
	if (edit.engine_fields != NULL)
		after->engine_fields =
			JB_ROOT_COUNT(edit.engine_fields) > 0 ? edit.engine_fields : NULL;
	catalog_subject_end(&subject);
	return after;
}

/* A partition's properties with a counter set or, given a null pointer, removed. */
Jsonb *
catalog_properties_with_counter(Jsonb *properties, CatalogCounter counter,
								const int64 *count)
{
	const char *key = catalog_counter_properties[counter];

	if (count != NULL && *count < 0)
		ereport(ERROR,
				(errcode(ERRCODE_INVALID_PARAMETER_VALUE),
				 errmsg("statistic \"%s\" cannot be %lld", key, (long long) *count)));
	return catalog_properties_merge(
		catalog_properties_merge(NULL, properties),
		catalog_properties_one(key,
							   count ? psprintf("%lld", (long long) *count) : NULL));
}

static void
put_locations(CatalogJson *json, CatalogTable *table, List *partitions)
{
	ListCell *cell;

	catalog_json_begin_array(json, "locations");
	foreach(cell, partitions)
		catalog_json_put_text(json, NULL,
							  catalog_partition_location(table, lfirst(cell)));
	catalog_json_end_array(json);
}

static Jsonb *
describe_renames(CatalogTable *table, List *sources, List *targets)
{
	CatalogJson *json = catalog_json_start();

	if (list_length(sources) == 1)
	{
		CatalogPartition *target = linitial(targets);

		catalog_json_put_text(json, "partition",
							  catalog_partition_name(table, linitial(sources)));
		catalog_json_put_text(json, "new_partition",
							  catalog_partition_name(table, target));
		catalog_json_put_text(json, "location",
							  catalog_partition_location(table, target));
	}
	else
	{
		catalog_partitions_put_names(json, "partitions", table, sources);
		catalog_partitions_put_names(json, "new_partitions", table, targets);
		put_locations(json, table, targets);
	}
	return catalog_json_finish(json);
}

/*
 * Deletes and inserts, so that no update ever changes a key.  All the old names are
 * given up before any new one is taken.
 */
static void
rename_batch(CatalogTable *table, List *sources, List *targets)
{
	CatalogPartition *repeat;
	List *sorted = catalog_partitions_sort(list_copy(targets), &repeat);
	CatalogChange *change;

	if (repeat != NULL)
		catalog_partition_report_duplicate(table, repeat);
	catalog_table_require_unchanged(table);

	change = catalog_change_begin(CATALOG_RENAME_PARTITION, &table->object,
								  describe_renames(table, sources, targets));

	/* The rows are locked, but not against what the caller's statement itself runs. */
	if (catalog_partitions_delete(table, sources) != sources)
		ereport(
			ERROR,
			(errcode(ERRCODE_TRIGGERED_DATA_CHANGE_VIOLATION),
			 errmsg(
				 "a partition of table \"%s\" was changed in the middle of its renaming",
				 table->object.full_name)));
	catalog_partitions_insert(table, sorted);
	if (catalog_statistics_park(table, sources, targets))
		catalog_statistics_unpark(table);
	catalog_change_end(change);
}

static Jsonb *
all_properties(const CatalogPartition *partition)
{
	return catalog_properties_merge(catalog_partition_properties(partition), NULL);
}

static Jsonb *
storage_of(CatalogTable *table, const CatalogPartition *partition)
{
	return catalog_table_descriptor(table, partition->descriptor_id)->storage;
}

static Jsonb *
describe_state(CatalogTable *table, CatalogPartition *partition)
{
	CatalogJson *json = catalog_json_start();

	catalog_json_put_text(json, "location",
						  catalog_partition_location(table, partition));
	catalog_json_put_jsonb(json, "properties", all_properties(partition));
	catalog_json_put_jsonb(json, "storage", storage_of(table, partition));
	return catalog_json_finish(json);
}

/* "first" is what the first of the partitions was. */
static Jsonb *
describe_alterations(CatalogTable *table, CatalogPartition *first, List *partitions,
					 bool any_properties)
{
	CatalogJson *json = catalog_json_start();
	ListCell *cell;

	if (list_length(partitions) == 1)
	{
		Jsonb *difference = catalog_json_difference(
			describe_state(table, first), describe_state(table, linitial(partitions)));

		if (difference != NULL)
			catalog_json_put_members(json, difference);
		catalog_json_put_text(json, "partition", catalog_partition_name(table, first));
		return catalog_json_finish(json);
	}

	catalog_partitions_put_names(json, "partitions", table, partitions);
	put_locations(json, table, partitions);
	if (any_properties)
	{
		catalog_json_begin_array(json, "properties");
		foreach(cell, partitions)
			catalog_json_put_jsonb(json, NULL, all_properties(lfirst(cell)));
		catalog_json_end_array(json);
	}
	return catalog_json_finish(json);
}

static void
alter_batch(CatalogTable *table, List *partitions, Jsonb *payload)
{
	CatalogChange *change;

	catalog_table_require_unchanged(table);
	change = catalog_change_begin(CATALOG_ALTER_PARTITION, &table->object, payload);
	catalog_query_bulk(
		CATALOG_SEE_CURRENT,
		"UPDATE catalog_internal.partitions p"
		" SET (descriptor_id, created_at, location, properties, engine_fields, row_count,"
		"  file_count, total_bytes, raw_bytes, ddl_time) ="
		"  (n.descriptor_id, n.created_at, n.location, n.properties, n.engine_fields,"
		"  n.row_count, n.file_count, n.total_bytes, n.raw_bytes, n.ddl_time)"
		" FROM unnest($1) n WHERE (p.table_id, p.key) = (n.table_id, n.key)",
		catalog_partitions_to_array(table, partitions));
	catalog_change_end(change);
}

static bool
same_properties(const CatalogPartition *a, const CatalogPartition *b)
{
	return memcmp(a->counters, b->counters, sizeof(a->counters)) == 0 &&
		   catalog_json_equal(a->properties, b->properties);
}

static bool
same_but_for_properties(const CatalogPartition *a, const CatalogPartition *b)
{
	return a->descriptor_id == b->descriptor_id && a->created_at == b->created_at &&
		   catalog_same_text(a->location, b->location) &&
		   catalog_json_equal(a->engine_fields, b->engine_fields);
}

/* Carries out a List of CatalogRevision, each of a different claimed partition. */
void
catalog_revise_partitions(CatalogTable *table, List *revisions)
{
	List *sources = NIL;
	List *targets = NIL;
	List *altered = NIL;
	CatalogPartition *first = NULL;
	bool any_properties = false;
	ListCell *cell;

	foreach(cell, revisions)
	{
		CatalogRevision *revision = lfirst(cell);
		CatalogPartition *before = revision->before;
		bool new_properties = !same_properties(before, revision->after);

		CHECK_FOR_INTERRUPTS();
		if (catalog_revision_renames(revision))
		{
			sources = lappend(sources, before);
			before = renamed_copy(table, before, revision->after);
			targets = lappend(targets, before);
		}
		if (new_properties || !same_but_for_properties(before, revision->after))
		{
			first = altered == NIL ? before : first;
			altered = lappend(altered, revision->after);
		}
		any_properties |= new_properties;
	}

	if (sources != NIL)
		rename_batch(table, sources, targets);
	if (altered != NIL)
		alter_batch(table, altered,
					describe_alterations(table, first, altered, any_properties));
}
