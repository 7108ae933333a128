/*
 * modify.c
 *		INSERT, COPY, UPDATE and DELETE on a foreign table.
 *
 * The executor hands over one row at a time, but the model wants batches, each
 * with one event.  Its own batching covers only INSERT, and not with RETURNING.
 * So each row's outcome is settled as it arrives, with the partition locked if it
 * exists, and the writing waits until the batch is full or the statement ends.
 */
#include "postgres.h"

#include "access/sysattr.h"
#include "common/hashfn.h"
#include "executor/executor.h"
#include "nodes/makefuncs.h"
#include "optimizer/appendinfo.h"
#include "utils/memutils.h"
#include "utils/rel.h"

#include "api/fdw/fdw.h"
#include "model/access.h"
#include "model/lock.h"
#include "model/partition_row.h"
#include "model/partition_scan.h"

#define ROW_IDENTITY "ctid"

/* The rows that are not yet written. */
typedef struct Batch
{
	int size;
	CatalogPartitionBatch additions; /* for INSERT */
	List *revisions;				 /* for UPDATE */
	List *drops;					 /* for DELETE */
	bool renames;
	HTAB *keys; /* of the partitions, where a statement may reach one twice */
} Batch;

typedef struct Writer
{
	CatalogForeignTable *foreign;
	ResultRelInfo *target;
	EState *estate;
	CmdType command;
	bool skip_conflicts;
	bool row_by_row;
	AttrNumber identity; /* where the plan's rows have their ctid */
	MemoryContext row_context;
	MemoryContext batch_context;
	Batch batch;
} Writer;

static void end_modify(EState *estate, ResultRelInfo *target);

static uint32
hash_key(const void *entry, Size size)
{
	const CatalogKey *key = entry;

	return hash_bytes((const unsigned char *) key->data, key->length);
}

static int
compare_keys(const void *a, const void *b, Size size)
{
	return catalog_key_compare(*(const CatalogKey *) a, *(const CatalogKey *) b);
}

/* Notes that the batch has this partition; false if it had it already. */
static bool
enter_key(Writer *writer, CatalogKey key)
{
	CatalogKey *entry;
	bool found;

	if (writer->batch.keys == NULL)
	{
		HASHCTL control = {.keysize = sizeof(CatalogKey),
						   .entrysize = sizeof(CatalogKey),
						   .hash = hash_key,
						   .match = compare_keys,
						   .hcxt = writer->batch_context};

		writer->batch.keys =
			hash_create("catalog foreign keys", 64, &control,
						HASH_ELEM | HASH_FUNCTION | HASH_COMPARE | HASH_CONTEXT);
	}
	entry = hash_search(writer->batch.keys, &key, HASH_ENTER, &found);
	if (!found)
		entry->data = memcpy(MemoryContextAlloc(writer->batch_context, key.length),
							 key.data, key.length);
	return !found;
}

static void
write_additions(Writer *writer)
{
	const CatalogObject *table = &writer->foreign->table->object;
	int64 added = catalog_add_partitions(table->name, &writer->batch.additions,
										 writer->skip_conflicts);

	/* Another transaction got in since we looked, but the row has been returned. */
	if (added < writer->batch.size && writer->target->ri_projectReturning != NULL)
		catalog_report_conflict("table", table->full_name, NULL);
}

static void
write_batch(Writer *writer)
{
	MemoryContext previous;
	CatalogCaller caller;

	if (writer->batch.size == 0)
		return;

	previous = MemoryContextSwitchTo(writer->batch_context);
	caller = catalog_fdw_act_as(writer->foreign->role);
	if (writer->command == CMD_INSERT)
		write_additions(writer);
	else if (writer->command == CMD_UPDATE)
		catalog_revise_partitions(writer->foreign->table, writer->batch.revisions);
	else
		catalog_drop_claimed_partitions(writer->foreign->table, writer->batch.drops);
	catalog_restore_caller(caller);

	MemoryContextSwitchTo(previous);
	MemoryContextReset(writer->batch_context);
	writer->batch = (Batch){0};
}

/*
 * One statement can delete partitions in a WITH clause and insert them again.  So
 * that their names are free by then, its deletes are written before its updates,
 * and both before its inserts.  Returns whether there was anything to write.
 */
static bool
write_predecessors(const Writer *writer)
{
	static const CmdType order[] = {CMD_DELETE, CMD_UPDATE, CMD_INSERT};
	bool any = false;
	ListCell *cell;

	for (size_t i = 0; i < lengthof(order) && order[i] != writer->command; i++)
	{
		foreach(cell, writer->estate->es_opened_result_relations)
		{
			ResultRelInfo *target = lfirst(cell);
			Writer *other = target->ri_FdwState;

			if (other != NULL &&
				target->ri_FdwRoutine->EndForeignModify == end_modify &&
				other->command == order[i] &&
				other->foreign->table->object.id == writer->foreign->table->object.id)
			{
				any |= other->batch.size > 0;
				write_batch(other);
			}
		}
	}
	return any;
}

static void
flush(Writer *writer)
{
	(void) write_predecessors(writer);
	write_batch(writer);
}

/* Renames all wait for the end, since a later row may free the name that one takes. */
static void
count_row(Writer *writer)
{
	writer->batch.size++;
	if (writer->row_by_row ||
		(writer->batch.size >= CATALOG_PARTITIONS_PER_EVENT && !writer->batch.renames))
		flush(writer);
}

static bool
has_after_triggers(const ResultRelInfo *target, CmdType command)
{
	const TriggerDesc *triggers = target->ri_TrigDesc;

	if (triggers == NULL)
		return false;
	if (command == CMD_INSERT)
		return triggers->trig_insert_after_row || triggers->trig_insert_after_statement;
	if (command == CMD_UPDATE)
		return triggers->trig_update_after_row || triggers->trig_update_after_statement;
	return triggers->trig_delete_after_row || triggers->trig_delete_after_statement;
}

static Writer *
start_writer(ModifyTableState *node, ResultRelInfo *target, CmdType command)
{
	ModifyTable *plan = (ModifyTable *) node->ps.plan; /* NULL for COPY */
	Writer *writer = palloc0(sizeof(Writer));

	writer->estate = node->ps.state;
	writer->foreign =
		catalog_fdw_open(target->ri_RelationDesc,
						 catalog_result_rel_role(target, writer->estate), command);
	writer->target = target;
	writer->command = command;
	writer->skip_conflicts =
		plan != NULL && plan->onConflictAction == ONCONFLICT_NOTHING;

	/* AFTER triggers must see the changes, and fire before we hear of the end. */
	writer->row_by_row = has_after_triggers(target, command) ||
						 has_after_triggers(node->rootResultRelInfo, node->operation);

	writer->row_context = AllocSetContextCreate(
		CurrentMemoryContext, "catalog foreign row", ALLOCSET_DEFAULT_SIZES);
	writer->batch_context = AllocSetContextCreate(
		CurrentMemoryContext, "catalog foreign batch", ALLOCSET_DEFAULT_SIZES);
	target->ri_FdwState = writer;
	return writer;
}

static void
add_row_identity(PlannerInfo *root, Index relid, RangeTblEntry *entry,
				 Relation relation)
{
	add_row_identity_var(
		root,
		makeVar((int) relid, SelfItemPointerAttributeNumber, TIDOID, -1, InvalidOid, 0),
		relid, ROW_IDENTITY);
}

static void
begin_modify(ModifyTableState *node, ResultRelInfo *target, List *fdw_private,
			 int subplan, int eflags)
{
	Writer *writer;

	if (eflags & EXEC_FLAG_EXPLAIN_ONLY)
		return;
	writer = start_writer(node, target, node->operation);
	if (writer->command == CMD_INSERT)
		return;
	writer->identity = ExecFindJunkAttributeInTlist(
		outerPlanState(node)->plan->targetlist, ROW_IDENTITY);
	if (!AttributeNumberIsValid(writer->identity))
		elog(ERROR, "could not find junk %s column", ROW_IDENTITY);
}

/* For COPY, and for rows routed from a partitioned table. */
static void
begin_insert(ModifyTableState *node, ResultRelInfo *target)
{
	if (target->ri_FdwState != NULL)
		ereport(ERROR,
				(errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
				 errmsg("cannot move rows into foreign table \"%s\" while updating it",
						RelationGetRelationName(target->ri_RelationDesc))));
	(void) start_writer(node, target, CMD_INSERT);
}

/* The row that was returned last has been used by now. */
static MemoryContext
begin_row(Writer *writer)
{
	MemoryContextReset(writer->row_context);
	return MemoryContextSwitchTo(writer->row_context);
}

static bool
conflicts(Writer *writer, CatalogPartition *partition)
{
	CatalogTable *table = writer->foreign->table;

	if (catalog_partition_find(table, partition) != NULL &&
		(!write_predecessors(writer) ||
		 catalog_partition_find(table, partition) != NULL))
		return true;
	return !enter_key(writer, partition->key);
}

static void
append_addition(CatalogPartitionBatch *additions, CatalogPartitionEdit edit)
{
	additions->names = lappend(additions->names, pstrdup(edit.name));
	additions->locations =
		lappend(additions->locations, edit.location ? pstrdup(edit.location) : NULL);
	additions->properties = lappend(
		additions->properties,
		edit.properties ? DatumGetJsonbPCopy(PointerGetDatum(edit.properties)) : NULL);
}

/* The partition that the model will make of a row. */
static CatalogPartition *
preview(Writer *writer, CatalogPartitionEdit edit)
{
	CatalogPartitionBatch single = {0};

	append_addition(&single, edit);
	return linitial(catalog_partitions_prepare(writer->foreign->table, &single, false));
}

static TupleTableSlot *
insert_row(EState *estate, ResultRelInfo *target, TupleTableSlot *slot,
		   TupleTableSlot *plan_slot)
{
	Writer *writer = target->ri_FdwState;
	MemoryContext previous = begin_row(writer);
	CatalogPartitionEdit edit = catalog_fdw_edit(writer->foreign, slot, NULL);
	bool is_read = target->ri_projectReturning != NULL ||
				   target->ri_WithCheckOptions != NIL || writer->row_by_row;
	CatalogPartition *partition =
		is_read || writer->skip_conflicts ? preview(writer, edit) : NULL;

	/* No scan has checked this, and the row would tell the table's location. */
	if (is_read)
		catalog_require(&writer->foreign->table->object, CATALOG_SELECT);

	if (writer->skip_conflicts && conflicts(writer, partition))
		slot = NULL;
	else
	{
		MemoryContextSwitchTo(writer->batch_context);
		append_addition(&writer->batch.additions, edit);
		MemoryContextSwitchTo(writer->row_context);
		if (is_read)
			catalog_fdw_store_row(writer->foreign, partition, NULL, slot);
		count_row(writer);
	}
	MemoryContextSwitchTo(previous);
	return slot;
}

/* The partition behind a row of the plan; NULL if it is gone, or dealt with. */
static CatalogPartition *
claim(Writer *writer, TupleTableSlot *plan_slot)
{
	bool isnull;
	Datum identity = ExecGetJunkAttribute(plan_slot, writer->identity, &isnull);
	CatalogPartition *partition;

	if (isnull)
		elog(ERROR, "%s is NULL", ROW_IDENTITY);
	partition = catalog_partition_claim(writer->foreign->table,
										(ItemPointer) DatumGetPointer(identity));
	return partition != NULL && enter_key(writer, partition->key) ? partition : NULL;
}

/* A copy in the current memory context. */
static CatalogPartition *
keep(const Writer *writer, CatalogPartition *partition)
{
	CatalogPartition *copy = linitial(
		catalog_partitions_copy(writer->foreign->table, list_make1(partition)));

	copy->row = partition->row;
	return copy;
}

static TupleTableSlot *
update_row(EState *estate, ResultRelInfo *target, TupleTableSlot *slot,
		   TupleTableSlot *plan_slot)
{
	Writer *writer = target->ri_FdwState;
	MemoryContext previous = begin_row(writer);
	CatalogPartition *before = claim(writer, plan_slot);

	if (before != NULL)
	{
		CatalogPartition *after =
			catalog_partition_edited(writer->foreign->table, before,
									 catalog_fdw_edit(writer->foreign, slot, before));
		CatalogRevision *revision;

		catalog_fdw_store_row(writer->foreign, after, NULL, slot);
		MemoryContextSwitchTo(writer->batch_context);
		revision = palloc(sizeof(CatalogRevision));
		*revision = (CatalogRevision){keep(writer, before), keep(writer, after)};
		writer->batch.revisions = lappend(writer->batch.revisions, revision);
		writer->batch.renames |= catalog_revision_renames(revision);
		count_row(writer);
	}
	MemoryContextSwitchTo(previous);
	return before != NULL ? slot : NULL;
}

static TupleTableSlot *
delete_row(EState *estate, ResultRelInfo *target, TupleTableSlot *slot,
		   TupleTableSlot *plan_slot)
{
	Writer *writer = target->ri_FdwState;
	MemoryContext previous = begin_row(writer);
	CatalogPartition *partition = claim(writer, plan_slot);

	if (partition != NULL)
	{
		catalog_fdw_store_row(writer->foreign, partition, NULL, slot);
		MemoryContextSwitchTo(writer->batch_context);
		writer->batch.drops = lappend(writer->batch.drops, keep(writer, partition));
		count_row(writer);
	}
	MemoryContextSwitchTo(previous);
	return partition != NULL ? slot : NULL;
}

static void
end_modify(EState *estate, ResultRelInfo *target)
{
	if (target->ri_FdwState != NULL)
		flush(target->ri_FdwState);
}

void
catalog_fdw_add_modifying(FdwRoutine *routine)
{
	routine->AddForeignUpdateTargets = add_row_identity;
	routine->BeginForeignModify = begin_modify;
	routine->BeginForeignInsert = begin_insert;
	routine->ExecForeignInsert = insert_row;
	routine->ExecForeignUpdate = update_row;
	routine->ExecForeignDelete = delete_row;
	routine->EndForeignModify = end_modify;
	routine->EndForeignInsert = end_modify;
}
