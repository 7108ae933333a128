/*
 * txn_write.c
 *		What transactions write: write ids, and the rule against lost updates.
 *
 * Engines name a table's files after its write ids, which count up from 1 with no
 * gaps.  Each is drawn behind the table's gate, so they also commit in order.  They
 * belong to the table's id, and so follow it through a rename, a drop and an undrop.
 *
 * Two concurrent transactions may not both update or delete rows of one partition,
 * or of one table as a whole: the first to commit wins.  Inserts never conflict.
 */
#include "postgres.h"

#include "base/arrays.h"
#include "model/access.h"
#include "model/change.h"
#include "model/gate.h"
#include "model/partition.h"
#include "model/txn.h"

/* Finds a table that the caller may update, and keeps it from being dropped. */
CatalogTable *
catalog_table_for_writes(CatalogName name)
{
	CatalogTable *table = catalog_table_open(name, CATALOG_WRITE_FILES, false);

	if (table->type != CATALOG_MATERIALIZED_VIEW)
		catalog_table_require_hive(table);
	return table;
}

static void
require_writer(const CatalogTxn *txn)
{
	catalog_txn_require_open(txn);
	if (txn->type == CATALOG_TXN_READ_ONLY)
		ereport(ERROR, (errcode(ERRCODE_OBJECT_NOT_IN_PREREQUISITE_STATE),
						errmsg("transaction %lld is read-only", (long long) txn->id)));
}

/* 0 if there is none. */
int64
catalog_last_write_id(const CatalogTable *table)
{
	return catalog_next_int8(catalog_query_row(
		CATALOG_SEE_LATEST,
		"SELECT max(write_id) FROM catalog_internal.write_ids WHERE table_id = $1",
		catalog_arg_id(table->object.id)));
}

static int64
find_write_id(const CatalogTxn *txn, const CatalogTable *table)
{
	CatalogRow *row = catalog_query_row(
		CATALOG_SEE_LATEST,
		"SELECT write_id, table_id FROM (SELECT *"
		"  FROM catalog_internal.write_ids WHERE txn_id = $1 OFFSET 0) w"
		" WHERE table_id = $2",
		catalog_arg_id(txn->id), catalog_arg_id(table->object.id));

	return row ? catalog_next_int8(row) : 0;
}

static void
insert_write_id(const CatalogTable *table, int64 write_id, int64 txn_id)
{
	catalog_execute("INSERT INTO catalog_internal.write_ids VALUES ($1, $2, $3)",
					catalog_arg_id(table->object.id), catalog_arg_id(write_id),
					catalog_arg_id(txn_id));
}

/* A transaction has one write id for each table, however often it asks. */
int64
catalog_allocate_write_id(const CatalogTxn *txn, const CatalogTable *table)
{
	int64 write_id;

	require_writer(txn);
	write_id = find_write_id(txn, table);
	if (write_id != 0)
		return write_id;

	catalog_gate_enter(CATALOG_GATE_WRITE_ID, table->object.id, ExclusiveLock);
	write_id = catalog_last_write_id(table);
	if (write_id == PG_INT64_MAX)
		ereport(ERROR, (errcode(ERRCODE_PROGRAM_LIMIT_EXCEEDED),
						errmsg("table \"%s\" has run out of write ids",
							   table->object.full_name)));
	insert_write_id(table, ++write_id, txn->id);
	return write_id;
}

/* Only records an event, for those who copy or index a table's files. */
void
catalog_txn_announce_files(const CatalogTxn *txn, const CatalogTable *table,
						   CatalogWrittenFiles files)
{
	CatalogJson *json = catalog_json_start();

	require_writer(txn);
	if (files.write_id == 0 || find_write_id(txn, table) != files.write_id)
		ereport(ERROR,
				(errcode(ERRCODE_INVALID_PARAMETER_VALUE),
				 errmsg("write id %lld of table \"%s\" is not that of transaction %lld",
						(long long) files.write_id, table->object.full_name,
						(long long) txn->id)));

	catalog_json_put_int(json, "txn_id", txn->id);
	catalog_json_put_int(json, "write_id", files.write_id);
	catalog_json_put_strings(json, "partition_values", files.partition_values);
	catalog_json_put_strings(json, "files", files.paths);
	catalog_json_put_bool(json, "replace", files.replace_others);
	catalog_change_end(catalog_change_begin(CATALOG_WRITE_FILES, &table->object,
											catalog_json_finish(json)));
}

/* For files that were written elsewhere: all ids up to this count as committed. */
void
catalog_seed_write_id(const CatalogTable *table, int64 write_id)
{
	if (write_id < 1)
		ereport(ERROR, (errcode(ERRCODE_INVALID_PARAMETER_VALUE),
						errmsg("a write id must be positive")));
	catalog_gate_enter(CATALOG_GATE_WRITE_ID, table->object.id, ExclusiveLock);
	if (catalog_last_write_id(table) != 0)
		ereport(ERROR, (errcode(ERRCODE_OBJECT_NOT_IN_PREREQUISITE_STATE),
						errmsg("table \"%s\" already has write ids",
							   table->object.full_name)));
	insert_write_id(table, write_id, 0);
}

/*
 * The writes of these transactions.  Those that were aborted are left out, whatever
 * the list says.  The query goes by transaction, so as to pass over the table's past,
 * and it sorts because a hash table would be sized for that past.
 */
CatalogValidIds
catalog_valid_write_ids(const CatalogTable *table, CatalogValidIds txns)
{
	CatalogValidIds valid = {.high_water_mark = catalog_last_write_id(table)};
	List *rows = catalog_query(
		CATALOG_SEE_LATEST,
		"SELECT DISTINCT ON (write_id) write_id, is_aborted FROM ("
		"  SELECT * FROM catalog_internal.write_ids WHERE txn_id = ANY ($3)"
		"  UNION ALL SELECT * FROM catalog_internal.write_ids WHERE txn_id > $4"
		"  UNION ALL SELECT * FROM catalog_internal.write_ids WHERE table_id = $1 AND is_aborted"
		"  OFFSET 0) w WHERE table_id = $1 AND write_id <= $2 ORDER BY 1",
		catalog_arg_id(table->object.id), catalog_arg_int8(valid.high_water_mark),
		catalog_arg_invalid_ids(txns.invalid), catalog_arg_int8(txns.high_water_mark));
	ListCell *cell;

	foreach(cell, rows)
	{
		int64 write_id = catalog_next_int8(lfirst(cell));

		valid.invalid = catalog_invalid_ids_add(valid.invalid, write_id,
												catalog_next_bool(lfirst(cell)));
	}
	return valid;
}

/*
 * Readers will take these write ids for committed, so their files must be gone
 * from every partition.  Returns how many there were.
 */
int64
catalog_forget_aborted_writes(const CatalogTable *table, int64 through)
{
	return list_length(catalog_query(
		CATALOG_SEE_LATEST,
		"UPDATE catalog_internal.write_ids SET is_aborted = false, txn_id = NULL"
		" WHERE table_id = $1 AND write_id <= $2 AND is_aborted RETURNING 1",
		catalog_arg_id(table->object.id), catalog_arg_int8(through)));
}

static void
add_to_write_set(const CatalogTxn *txn, const CatalogTable *table, List *names,
				 bool is_provisional)
{
	require_writer(txn);
	catalog_query(
		CATALOG_SEE_LATEST,
		"WITH p AS (DELETE FROM catalog_internal.write_sets WHERE NOT $3 AND txn_id = $1"
		"  AND table_id = $2 AND partition_name = '' AND is_provisional)"
		" INSERT INTO catalog_internal.write_sets"
		" SELECT DISTINCT $1, $2, $3, name FROM unnest($4) name WHERE NOT EXISTS ("
		"  SELECT FROM catalog_internal.write_sets WHERE txn_id = $1 AND table_id = $2"
		"   AND partition_name = name AND is_provisional = $3 OFFSET 0)",
		catalog_arg_id(txn->id), catalog_arg_id(table->object.id),
		catalog_arg_bool(is_provisional),
		catalog_arg_texts(catalog_strings_array(names ? names : list_make1(""))));
}

/* Notes an update or a delete in these partitions or, given none, anywhere. */
void
catalog_txn_record_update(const CatalogTxn *txn, CatalogTable *table,
						  List *partition_names)
{
	List *names = NIL;
	ListCell *cell;

	foreach(cell, partition_names)
		names = lappend(names, catalog_partition_name(table, catalog_partition_sought(
																 table, lfirst(cell))));
	add_to_write_set(txn, table, names, false);
}

/* Notes one whose partitions are yet to be recorded.  Until then it is in them all. */
void
catalog_txn_expect_update(const CatalogTxn *txn, const CatalogTable *table)
{
	add_to_write_set(txn, table, NIL, true);
}

/* The latest transaction whose commit keeps this one from committing, or 0. */
int64
catalog_txn_find_conflict(const CatalogTxn *txn, char **description)
{
	CatalogRow *row;
	int64 other;
	char *table_name;
	char *partition_name;

	catalog_txn_require_open(txn);
	row = catalog_query_row(
		CATALOG_SEE_LATEST,
		"WITH mine AS (SELECT * FROM catalog_internal.write_sets WHERE txn_id = $1)"
		" SELECT o.txn_id, (SELECT full_name FROM catalog_internal.tables WHERE id = o.table_id),"
		"  o.partition_name"
		" FROM (SELECT * FROM catalog_internal.write_sets WHERE txn_id = ANY ($2)"
		"  UNION ALL SELECT * FROM catalog_internal.write_sets WHERE txn_id > $1 OFFSET 0) o"
		" WHERE ((o.table_id, o.partition_name) IN (SELECT table_id, partition_name FROM mine)"
		"   OR o.table_id IN (SELECT table_id FROM mine WHERE partition_name = '')"
		"   OR (o.partition_name = '' AND o.table_id IN (SELECT table_id FROM mine)))"
		"  AND (SELECT finished_at FROM catalog_internal.txns WHERE id = o.txn_id) IS NOT NULL"
		" ORDER BY 1 DESC, 2, 3 LIMIT 1",
		catalog_arg_id(txn->id), catalog_arg_pointer(INT8ARRAYOID, txn->concurrent));
	if (row == NULL)
		return 0;

	other = catalog_next_int8(row);
	table_name = catalog_next_text(row);
	partition_name = catalog_next_text(row);
	*description = psprintf(
		"Transaction %lld has committed an update or a delete in %stable \"%s\".",
		(long long) other,
		*partition_name ? psprintf("partition \"%s\" of ", partition_name) : "",
		table_name);
	return other;
}
