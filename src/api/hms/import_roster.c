/*
 * import_roster.c
 *		Every name that the source has, that we have, or that was imported before.
 *
 * A table may have millions of partitions, and Hive lists them all in one reply.
 * So the names are sorted together as they arrive, and kept in a store that spills
 * to disk and outlasts the commits between batches.
 */
#include "postgres.h"

#include "catalog/pg_collation_d.h"
#include "catalog/pg_operator_d.h"
#include "executor/tuptable.h"
#include "miscadmin.h"
#include "utils/memutils.h"
#include "utils/tuplesort.h"
#include "utils/tuplestore.h"

#include "api/hms/import.h"

/* Where a name was met. */
#define IN_RECORDS 0x00
#define IN_SOURCE 0x01
#define IS_HERE 0x02

typedef struct Roster
{
	const ImportScope *scope;
	const ImportKind *kind;
	TupleDesc columns; /* a name, and a place */
	TupleTableSlot *slot;
	Tuplesortstate *sort;
	int place;
	Tuplestorestate *store;
} Roster;

static void
enroll(const char *name, void *arg)
{
	Roster *roster = arg;
	TupleTableSlot *slot = ExecClearTuple(roster->slot);

	slot->tts_values[0] = CStringGetTextDatum(name);
	slot->tts_values[1] = Int32GetDatum(roster->place);
	slot->tts_isnull[0] = slot->tts_isnull[1] = false;
	tuplesort_puttupleslot(roster->sort, ExecStoreVirtualTuple(slot));
}

static void
fill(void *arg)
{
	Roster *roster = arg;
	const ImportScope *scope = roster->scope;

	roster->sort = tuplesort_begin_heap(
		roster->columns, 1, &(AttrNumber){1}, &(Oid){TextLessOperator},
		&(Oid){C_COLLATION_OID}, &(bool){false}, work_mem, NULL, TUPLESORT_NONE);
	roster->place = IN_SOURCE;
	if (scope->in_source)
		roster->kind->list(scope->import->source, scope, enroll, roster);
	roster->place = IS_HERE;
	if (scope->is_here)
		roster->kind->list(scope->import->local, scope, enroll, roster);
	roster->place = IN_RECORDS;
	if (scope->record_id != 0)
		catalog_import_names(catalog_import_group(scope, roster->kind), enroll, roster);

	tuplesort_performsort(roster->sort);
	while (tuplesort_gettupleslot(roster->sort, true, false, roster->slot, NULL))
		tuplestore_puttupleslot(roster->store, roster->slot);
	ExecClearTuple(roster->slot);
	tuplesort_end(roster->sort);
}

/* Leaves the slot empty at the end. */
static void
advance(Roster *roster, MemoryContext context)
{
	MemoryContext previous = MemoryContextSwitchTo(context);

	if (tuplestore_gettupleslot(roster->store, true, false, roster->slot))
		slot_getallattrs(roster->slot);
	MemoryContextSwitchTo(previous);
}

/* The slot holds the first row of the batch, and then that of the next. */
static List *
next_batch(Roster *roster, int size, MemoryContext slot_context)
{
	List *items = NIL;
	ImportItem *item = NULL;

	for (; !TTS_EMPTY(roster->slot); advance(roster, slot_context))
	{
		char *name = TextDatumGetCString(roster->slot->tts_values[0]);
		int place = DatumGetInt32(roster->slot->tts_values[1]);

		if (item == NULL || strcmp(name, item->record.name) != 0)
		{
			if (list_length(items) == size)
				break;
			item = palloc0(sizeof(ImportItem));
			item->record.name = name;
			items = lappend(items, item);
		}
		item->in_source |= place == IN_SOURCE;
		item->is_here |= place == IS_HERE;
	}
	if (roster->scope->record_id != 0)
		catalog_import_recall(catalog_import_group(roster->scope, roster->kind), items);
	return items;
}

static void
visit_batches(Roster *roster, int size, ImportBatchVisitor visit)
{
	MemoryContext outer = CurrentMemoryContext;
	MemoryContext batch =
		AllocSetContextCreate(outer, "catalog import batch", ALLOCSET_DEFAULT_SIZES);

	for (advance(roster, outer); !TTS_EMPTY(roster->slot);)
	{
		MemoryContextSwitchTo(batch);
		visit(roster->scope, roster->kind, next_batch(roster, size, outer));
		MemoryContextSwitchTo(outer);
		MemoryContextReset(batch);
	}
}

/*
 * Visits the objects of one kind in a scope, in order of name.  If they cannot be
 * listed then none is visited, since a short list would look like drops.
 */
void
catalog_import_each(const ImportScope *scope, const ImportKind *kind, int batch_size,
					ImportBatchVisitor visit)
{
	MemoryContext context = AllocSetContextCreate(
		CurrentMemoryContext, "catalog import roster", ALLOCSET_DEFAULT_SIZES);
	MemoryContext outer = MemoryContextSwitchTo(context);
	Roster *roster = palloc(sizeof(Roster));

	*roster = (Roster){scope, kind, CreateTemplateTupleDesc(2)};
	TupleDescInitEntry(roster->columns, 1, NULL, TEXTOID, -1, 0);
	TupleDescInitEntry(roster->columns, 2, NULL, INT4OID, -1, 0);
	roster->slot = MakeSingleTupleTableSlot(roster->columns, &TTSOpsMinimalTuple);
	roster->store = tuplestore_begin_heap(false, true, work_mem);

	/* No transaction's end would close the store's file. */
	PG_TRY();
	{
		ErrorData *error = catalog_import_try(fill, roster);

		if (error == NULL)
			visit_batches(roster, batch_size, visit);
		else if (scope->name.database == NULL)
			ReThrowError(error);
		else
			catalog_import_note_error(
				scope->import,
				(CatalogImportNote){.object_type = kind->noun, .name = scope->name},
				error);
	}
	PG_FINALLY();
	{
		tuplestore_end(roster->store);
	}
	PG_END_TRY();
	MemoryContextSwitchTo(outer);
	MemoryContextDelete(context);
}
