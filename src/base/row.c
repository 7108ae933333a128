/*
 * row.c
 *		Reading and writing single rows of private tables without a statement.
 *
 * Starting the executor costs more than finding or storing one row, and made up
 * half of a commit.  So the few rows that every call touches come this way, as
 * those of logical replication do.  Anything else should use query.h.  As there,
 * the caller must have authorised the access.
 */
#include "postgres.h"

#include "access/genam.h"
#include "access/htup_details.h"
#include "access/stratnum.h"
#include "access/table.h"
#include "access/tableam.h"
#include "access/xact.h"
#include "executor/executor.h"
#include "utils/rel.h"
#include "utils/snapmgr.h"

#include "base/row.h"

/* Columns are mostly named in order, so the search starts after the last one. */
static int
find_column(Relation heap, const char *name, int previous)
{
	TupleDesc desc = RelationGetDescr(heap);

	for (int i = 1; i <= desc->natts; i++)
	{
		int column = (previous + i) % desc->natts;

		if (strcmp(NameStr(TupleDescAttr(desc, column)->attname), name) == 0)
			return column;
	}
	elog(ERROR, "relation \"%s\" has no column \"%s\"", RelationGetRelationName(heap),
		 name);
}

static CatalogRow *
project(Relation heap, HeapTuple tuple, const char *const *columns)
{
	int natts = RelationGetNumberOfAttributes(heap);
	Datum *values = palloc(natts * sizeof(Datum));
	bool *nulls = palloc(natts * sizeof(bool));
	CatalogRow *row = palloc0(sizeof(CatalogRow));
	int count = 0;
	int column = -1;

	while (columns[count] != NULL)
		count++;
	row->values = palloc((count + 1) * sizeof(Datum));
	row->nulls = palloc0((count + 1) * sizeof(bool));
	row->values[0] = PointerGetDatum(&tuple->t_self);

	heap_deform_tuple(tuple, RelationGetDescr(heap), values, nulls);
	for (int i = 0; i < count; i++)
	{
		column = find_column(heap, columns[i], column);
		row->values[i + 1] = values[column];
		row->nulls[i + 1] = nulls[column];
	}
	return row;
}

/* NULL if there is no such row. */
CatalogRow *
catalog_lookup_row(const CatalogLookup *lookup, Datum key, CatalogSight sight)
{
	Relation heap =
		table_open(catalog_private_relid(lookup->relation), AccessShareLock);
	Snapshot snapshot = RegisterSnapshot(catalog_snapshot(sight));
	CatalogRow *row = NULL;
	ScanKeyData condition;
	SysScanDesc scan;
	HeapTuple tuple;

	ScanKeyInit(&condition,
				(AttrNumber) (find_column(heap, lookup->key_column, -1) + 1),
				BTEqualStrategyNumber, lookup->equals, key);
	scan = systable_beginscan(heap, catalog_private_relid(lookup->index), true,
							  snapshot, 1, &condition);
	if ((tuple = systable_getnext(scan)) != NULL)
		row = project(heap, heap_copytuple(tuple), lookup->columns);

	systable_endscan(scan);
	UnregisterSnapshot(snapshot);
	table_close(heap, NoLock);
	return row;
}

static void
fill_slot(TupleTableSlot *slot, Relation heap, const CatalogField *fields, int count)
{
	int column = -1;

	for (int i = 0; i < count; i++)
	{
		column = find_column(heap, fields[i].column, column);
		if (TupleDescAttr(slot->tts_tupleDescriptor, column)->atttypid !=
			fields[i].arg.type)
			elog(ERROR, "wrong type for column \"%s\"", fields[i].column);
		slot->tts_values[column] = fields[i].arg.value;
		slot->tts_isnull[column] = fields[i].arg.isnull;
	}
	ExecStoreVirtualTuple(slot);
}

/*
 * Inserts a row, or else updates the given row version, which the caller must
 * have locked.  The table's indexes may call no private function.
 */
void
catalog_write_row(const char *relation, const ItemPointerData *old_row,
				  const CatalogField *fields, int count)
{
	Relation heap = table_open(catalog_private_relid(relation), RowExclusiveLock);
	int natts = RelationGetNumberOfAttributes(heap);
	EState *estate = CreateExecutorState();
	MemoryContext previous = MemoryContextSwitchTo(estate->es_query_cxt);
	ResultRelInfo *target = makeNode(ResultRelInfo);
	TupleTableSlot *slot = table_slot_create(heap, &estate->es_tupleTable);
	TupleTableSlot *old = NULL;

	CommandCounterIncrement();
	estate->es_snapshot = GetActiveSnapshot();
	InitResultRelInfo(target, heap, 0, NULL, 0);
	ExecOpenIndices(target, false);

	memset(slot->tts_isnull, true, natts * sizeof(bool));
	if (old_row != NULL)
	{
		ItemPointerData tid = *old_row;

		old = table_slot_create(heap, &estate->es_tupleTable);
		if (!table_tuple_fetch_row_version(heap, &tid, SnapshotAny, old))
			elog(ERROR, "a locked row of \"%s\" is missing", relation);
		slot_getallattrs(old);
		memcpy(slot->tts_values, old->tts_values, natts * sizeof(Datum));
		memcpy(slot->tts_isnull, old->tts_isnull, natts * sizeof(bool));
	}
	fill_slot(slot, heap, fields, count);

	if (old != NULL)
		ExecSimpleRelationUpdate(target, estate, NULL, old, slot);
	else
		ExecSimpleRelationInsert(target, estate, slot);

	ExecResetTupleTable(estate->es_tupleTable, false);
	ExecCloseIndices(target);
	MemoryContextSwitchTo(previous);
	FreeExecutorState(estate);
	table_close(heap, NoLock);
}
