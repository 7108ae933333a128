/*
 * partition_row.c
 *		Writing the rows of catalog_internal.partitions.
 *
 * Inserts and deletes go straight to the table access method, as COPY does,
 * which is faster than a statement.  The table has no triggers or
 * constraints for that to bypass.  Callers hold the lock on the table's row, and
 * pass partitions in key order.
 */
#include "postgres.h"

#include "access/htup_details.h"
#include "access/table.h"
#include "access/tableam.h"
#include "access/xact.h"
#include "executor/executor.h"
#include "funcapi.h"
#include "miscadmin.h"
#include "utils/lsyscache.h"
#include "utils/memutils.h"
#include "utils/rel.h"
#include "utils/snapmgr.h"
#include "utils/typcache.h"

#include "base/arrays.h"
#include "base/error.h"
#include "model/lock.h"
#include "model/partition_row.h"
#include "model/partition_scan.h"

/* Positions in the row; see schema.sql. */
enum
{
	COLUMN_TABLE_ID,
	COLUMN_DESCRIPTOR_ID,
	COLUMN_CREATED_AT,
	COLUMN_KEY,
	COLUMN_LOCATION,
	COLUMN_PROPERTIES,
	COLUMN_ENGINE_FIELDS,
	COLUMN_FIRST_COUNTER,
	COLUMN_COUNT = COLUMN_FIRST_COUNTER + CATALOG_COUNTERS
};

/* About two pages of rows. */
#define ROWS_PER_INSERT 200

typedef struct RowValues
{
	Datum values[COLUMN_COUNT];
	bool nulls[COLUMN_COUNT];
} RowValues;

static void
check_layout(TupleDesc desc)
{
	if (desc->natts != COLUMN_COUNT)
		ereport(ERROR, (errcode(ERRCODE_OBJECT_NOT_IN_PREREQUISITE_STATE),
						errmsg("the catalog's tables do not match its library"),
						errhint("Run ALTER EXTENSION catalog UPDATE.")));
}

static Relation
open_partitions(void)
{
	Relation heap = table_open(catalog_private_relid("partitions"), RowExclusiveLock);

	check_layout(RelationGetDescr(heap));
	return heap;
}

static void
to_values(const CatalogTable *table, const CatalogPartition *partition, Datum *values,
		  bool *nulls)
{
	memset(nulls, 0, COLUMN_COUNT * sizeof(bool));
	values[COLUMN_TABLE_ID] = Int64GetDatum(table->object.id);
	values[COLUMN_DESCRIPTOR_ID] = Int64GetDatum(partition->descriptor_id);
	values[COLUMN_CREATED_AT] = TimestampTzGetDatum(partition->created_at);
	values[COLUMN_KEY] = catalog_arg_key(partition->key).value;
	values[COLUMN_LOCATION] = catalog_arg_text(partition->location).value;
	values[COLUMN_PROPERTIES] = PointerGetDatum(partition->properties);
	values[COLUMN_ENGINE_FIELDS] = PointerGetDatum(partition->engine_fields);
	for (int column = COLUMN_LOCATION; column < COLUMN_FIRST_COUNTER; column++)
		nulls[column] = DatumGetPointer(values[column]) == NULL;

	for (int i = 0; i < CATALOG_COUNTERS; i++)
	{
		values[COLUMN_FIRST_COUNTER + i] = Int64GetDatum(partition->counters[i]);
		nulls[COLUMN_FIRST_COUNTER + i] =
			partition->counters[i] == CATALOG_UNKNOWN_COUNT;
	}
}

/* The result points into neither a buffer nor a tuple. */
static CatalogPartition *
from_values(const Datum *values, const bool *nulls)
{
	CatalogPartition *partition = palloc0(sizeof(CatalogPartition));
	bytea *key = DatumGetByteaPCopy(values[COLUMN_KEY]);

	partition->key = catalog_key_from_bytea(key);
	partition->descriptor_id = DatumGetInt64(values[COLUMN_DESCRIPTOR_ID]);
	partition->created_at = DatumGetTimestampTz(values[COLUMN_CREATED_AT]);
	if (!nulls[COLUMN_LOCATION])
		partition->location = TextDatumGetCString(values[COLUMN_LOCATION]);
	if (!nulls[COLUMN_PROPERTIES])
		partition->properties = DatumGetJsonbPCopy(values[COLUMN_PROPERTIES]);
	if (!nulls[COLUMN_ENGINE_FIELDS])
		partition->engine_fields = DatumGetJsonbPCopy(values[COLUMN_ENGINE_FIELDS]);
	for (int i = 0; i < CATALOG_COUNTERS; i++)
		partition->counters[i] = nulls[COLUMN_FIRST_COUNTER + i]
									 ? CATALOG_UNKNOWN_COUNT
									 : DatumGetInt64(values[COLUMN_FIRST_COUNTER + i]);
	return partition;
}

CatalogPartition *
catalog_partition_from_slot(TupleTableSlot *slot)
{
	CatalogPartition *partition;

	check_layout(slot->tts_tupleDescriptor);
	slot_getallattrs(slot);
	partition = from_values(slot->tts_values, slot->tts_isnull);
	partition->row = slot->tts_tid;
	return partition;
}

/* Copies partitions into the current memory context. */
List *
catalog_partitions_copy(const CatalogTable *table, List *partitions)
{
	List *copies = NIL;
	ListCell *cell;

	foreach(cell, partitions)
	{
		RowValues row;

		to_values(table, lfirst(cell), row.values, row.nulls);
		copies = lappend(copies, from_values(row.values, row.nulls));
	}
	return copies;
}

/* A parameter of type catalog_internal.partitions[]. */
CatalogArg
catalog_partitions_to_array(const CatalogTable *table, List *partitions)
{
	Relation heap = open_partitions();
	Oid row_type = RelationGetForm(heap)->reltype;
	Datum *rows = palloc(list_length(partitions) * sizeof(Datum));
	ListCell *cell;

	foreach(cell, partitions)
	{
		RowValues row;

		CHECK_FOR_INTERRUPTS();
		to_values(table, lfirst(cell), row.values, row.nulls);
		rows[foreach_current_index(cell)] = HeapTupleGetDatum(
			heap_form_tuple(RelationGetDescr(heap), row.values, row.nulls));
	}
	table_close(heap, NoLock);
	return catalog_arg_pointer(
		get_array_type(row_type),
		catalog_make_array(rows, NULL, list_length(partitions), row_type));
}

List *
catalog_partitions_from_array(ArrayType *array)
{
	TupleDesc desc = lookup_rowtype_tupdesc(ARR_ELEMTYPE(array), -1);
	List *partitions = NIL;
	Datum *rows;
	int count = catalog_array_elements(array, &rows, NULL);

	check_layout(desc);
	for (int i = 0; i < count; i++)
	{
		HeapTupleData tuple = {.t_data = DatumGetHeapTupleHeader(rows[i])};
		RowValues row;

		tuple.t_len = HeapTupleHeaderGetDatumLength(tuple.t_data);
		heap_deform_tuple(&tuple, desc, row.values, row.nulls);
		partitions = lappend(partitions, from_values(row.values, row.nulls));
	}
	ReleaseTupleDesc(desc);
	return partitions;
}

/* Keeps *current at the partition whose index entries are being made. */
static void
insert_rows(const CatalogTable *table, List *partitions, volatile int *current)
{
	Relation heap = open_partitions();
	EState *estate = CreateExecutorState();
	MemoryContext previous = MemoryContextSwitchTo(estate->es_query_cxt);
	MemoryContext scratch = AllocSetContextCreate(
		CurrentMemoryContext, "catalog insert", ALLOCSET_DEFAULT_SIZES);
	ResultRelInfo *target = makeNode(ResultRelInfo);
	CommandId command = GetCurrentCommandId(true);
	int total = list_length(partitions);
	TupleTableSlot *slots[ROWS_PER_INSERT];

	InitResultRelInfo(target, heap, 0, NULL, 0);
	ExecOpenIndices(target, false);
	for (int i = 0; i < Min(total, ROWS_PER_INSERT); i++)
		slots[i] = table_slot_create(heap, &estate->es_tupleTable);

	for (int done = 0; done < total; done += ROWS_PER_INSERT)
	{
		int count = Min(total - done, ROWS_PER_INSERT);

		CHECK_FOR_INTERRUPTS();
		MemoryContextSwitchTo(scratch);
		for (int i = 0; i < count; i++)
		{
			ExecClearTuple(slots[i]);
			to_values(table, list_nth(partitions, done + i), slots[i]->tts_values,
					  slots[i]->tts_isnull);
			ExecStoreVirtualTuple(slots[i]);
		}
		table_multi_insert(heap, slots, count, command, 0, NULL);

		MemoryContextSwitchTo(estate->es_query_cxt);
		for (int i = 0; i < count; i++)
		{
			*current = done + i;
			(void) catalog_insert_index_tuples(target, slots[i], estate);
		}
		ResetPerTupleExprContext(estate);
		MemoryContextReset(scratch);
	}

	ExecResetTupleTable(estate->es_tupleTable, false);
	ExecCloseIndices(target);
	MemoryContextSwitchTo(previous);
	FreeExecutorState(estate);
	table_close(heap, NoLock);
}

/* The primary key decides who wins a race to add one partition. */
void
catalog_partitions_insert(CatalogTable *table, List *partitions)
{
	MemoryContext context = CurrentMemoryContext;
	volatile int current = 0;

	/* The index on locations calls a private function. */
	CatalogCaller caller = catalog_become_owner();

	CommandCounterIncrement();
	PG_TRY();
	{
		insert_rows(table, partitions, &current);
	}
	PG_CATCH();
	{
		(void) catalog_catch_error(context, ERRCODE_UNIQUE_VIOLATION);
		catalog_partition_report_duplicate(table, list_nth(partitions, current));
	}
	PG_END_TRY();
	catalog_restore_caller(caller);
}

/* Safe against any race, but a row at a time.  Returns those that it inserted. */
static List *
insert_unless_conflict(CatalogTable *table, List *partitions)
{
	List *rows = catalog_execute(
		"INSERT INTO catalog_internal.partitions"
		" SELECT * FROM unnest($1) ON CONFLICT DO NOTHING RETURNING key",
		catalog_partitions_to_array(table, partitions));
	List *inserted = NIL;
	int next = 0;
	ListCell *cell;

	if (list_length(rows) == list_length(partitions))
		return partitions;

	/* The keys come back in the order in which they went in. */
	foreach(cell, rows)
	{
		CatalogKey key = catalog_key_from_bytea(catalog_next_varlena(lfirst(cell)));
		CatalogPartition *partition;

		do
			partition = list_nth(partitions, next++);
		while (catalog_key_compare(partition->key, key) != 0);
		inserted = lappend(inserted, partition);
	}
	return inserted;
}

/* Of sorted partitions, those that our snapshot does not see; maybe the same list. */
static List *
not_stored(CatalogTable *table, List *partitions)
{
	List *stored = catalog_partitions_find(table, partitions);
	List *absent = NIL;
	int next = 0;
	ListCell *cell;

	if (stored == NIL)
		return partitions;
	foreach(cell, partitions)
	{
		if (next < list_length(stored) &&
			catalog_key_compare(((CatalogPartition *) list_nth(stored, next))->key,
								((CatalogPartition *) lfirst(cell))->key) == 0)
			next++;
		else
			absent = lappend(absent, lfirst(cell));
	}
	return absent;
}

typedef struct Insertion
{
	CatalogTable *table;
	List *partitions;
} Insertion;

static void
run_insertion(void *arg)
{
	Insertion *insertion = arg;

	catalog_partitions_insert(insertion->table, insertion->partitions);
}

/* Inserts all of them, or returns false and inserts none if one exists. */
static bool
try_insert(CatalogTable *table, List *partitions)
{
	ErrorData *error = catalog_try(run_insertion, &(Insertion){table, partitions});

	if (error != NULL && error->sqlerrcode != ERRCODE_DUPLICATE_OBJECT)
		ReThrowError(error);
	return error == NULL;
}

/*
 * Inserts those that do not exist, and returns them.  A large batch bets that
 * nobody is adding the same, which halves its cost.  For a small one that is not
 * worth a subtransaction; and under SERIALIZABLE, looking first would make the
 * adders of neighbouring partitions conflict.
 */
List *
catalog_partitions_insert_absent(CatalogTable *table, List *partitions)
{
	if (list_length(partitions) >= ROWS_PER_INSERT && !IsolationIsSerializable())
	{
		partitions = not_stored(table, partitions);
		if (partitions == NIL || try_insert(table, partitions))
			return partitions;
	}
	return insert_unless_conflict(table, partitions);
}

/*
 * Returns the partition as it was when deleted, or NULL if another got there
 * first.  An update never changes a key, so a newer version is still wanted.
 */
static CatalogPartition *
delete_row(Relation heap, CatalogTable *table, CatalogPartition *partition)
{
	for (;;)
	{
		TM_FailureData failure;
		TM_Result result = table_tuple_delete(
			heap, &partition->row, GetCurrentCommandId(true), GetActiveSnapshot(),
			InvalidSnapshot, true, &failure, false);

		if (result == TM_Ok)
			return partition;
		if (result == TM_SelfModified)
			return NULL;
		if (IsolationUsesXactSnapshot())
			catalog_report_conflict("partition",
									catalog_partition_name(table, partition), NULL);
		if (result != TM_Updated ||
			(partition = catalog_partition_find(table, partition)) == NULL)
			return NULL;
		CHECK_FOR_INTERRUPTS();
	}
}

/* Returns those that were deleted: the very same list, if nobody interfered. */
List *
catalog_partitions_delete(CatalogTable *table, List *partitions)
{
	Relation heap = open_partitions();
	List *deleted = NIL;
	bool same = true;
	ListCell *cell;

	CommandCounterIncrement();
	foreach(cell, partitions)
	{
		CatalogPartition *partition = delete_row(heap, table, lfirst(cell));

		CHECK_FOR_INTERRUPTS();
		if (partition != NULL)
			deleted = lappend(deleted, partition);
		same &= partition == lfirst(cell);
	}
	table_close(heap, NoLock);
	return same ? partitions : deleted;
}

/* The caller must hold the row, or else the table exclusively. */
void
catalog_partition_update(const CatalogTable *table, CatalogPartition *partition)
{
	catalog_query(
		table->object.sight,
		"UPDATE catalog_internal.partitions"
		" SET (descriptor_id, location, properties, engine_fields, row_count,"
		"  file_count, total_bytes, raw_bytes, ddl_time) ="
		"  (SELECT descriptor_id, location, properties, engine_fields, row_count,"
		"   file_count, total_bytes, raw_bytes, ddl_time FROM unnest($3))"
		" WHERE table_id = $1 AND key = $2",
		catalog_arg_id(table->object.id), catalog_arg_key(partition->key),
		catalog_partitions_to_array(table, list_make1(partition)));
}
