/*
 * txn.c
 *		Opening, keeping alive and ending Hive's transactions.
 *
 * A transaction belongs to the role that opened it, and to no connection.  To other
 * roles but administrators it looks absent.  Whoever changes it, its locks or its
 * writes holds its row first.  None of this changes an object, so it records no
 * events.
 *
 * The statements read the latest rows at every isolation level: a caller with an
 * old snapshot must not revive a transaction that has since been aborted.
 */
#include "postgres.h"

#include "access/xact.h"

#include "base/limits.h"
#include "base/settings.h"
#include "base/text.h"
#include "model/access.h"
#include "model/change.h"
#include "model/gate.h"
#include "model/txn.h"
#include "model/view.h"

#define TIMED_OUT "It had no heartbeat in time."

static const char *const type_names[CATALOG_TXN_TYPES] = {
	[CATALOG_TXN_DEFAULT] = "default",
	[CATALOG_TXN_REPLICATED] = "replicated",
	[CATALOG_TXN_READ_ONLY] = "read_only",
	[CATALOG_TXN_COMPACTION] = "compaction",
	[CATALOG_TXN_VIEW_REBUILD] = "view_rebuild",
	[CATALOG_TXN_SOFT_DELETE] = "soft_delete",
	[CATALOG_TXN_REBALANCE] = "rebalance",
};

CatalogTxnType
catalog_txn_type_from_name(const char *name)
{
	for (int type = 0; type < CATALOG_TXN_TYPES; type++)
	{
		if (catalog_same_name(name, type_names[type]))
			return (CatalogTxnType) type;
	}
	ereport(ERROR, (errcode(ERRCODE_INVALID_PARAMETER_VALUE),
					errmsg("unknown transaction type \"%s\"", catalog_excerpt(name)),
					errhint("The types are default, read_only, compaction, rebalance, "
							"view_rebuild, soft_delete and replicated.")));
}

void
catalog_client_check(CatalogClient client)
{
	const char *parts[] = {client.user_name, client.host, client.agent};

	for (size_t i = 0; i < lengthof(parts); i++)
	{
		if (parts[i] != NULL && strlen(parts[i]) > CATALOG_MAX_NAME_BYTES)
			ereport(ERROR,
					(errcode(ERRCODE_PROGRAM_LIMIT_EXCEEDED),
					 errmsg("\"%s\" is too long", catalog_excerpt(parts[i])),
					 errdetail("A user name, host or agent can have at most %d bytes.",
							   CATALOG_MAX_NAME_BYTES)));
	}
}

/* When a transaction or a lock that is heard from now will expire. */
TimestampTz
catalog_txn_deadline(TimestampTz now)
{
	return now + (catalog_retention_end(catalog_txn_timeout) -
				  GetCurrentTransactionStartTimestamp());
}

int64
catalog_txn_open(CatalogTxnType type, CatalogClient client)
{
	List *concurrent;
	TimestampTz now;
	int64 id;

	catalog_prepare_to_run("open_txn");
	catalog_txn_require_user("open_txn");
	catalog_client_check(client);

	id = catalog_txn_draw_id(&concurrent);
	now = GetCurrentTimestamp();
	catalog_execute(
		"INSERT INTO catalog_internal.txns (id, oldest_id, concurrent, opened_at,"
		"  heartbeat_at, expires_at, owner, txn_type, user_name, host, agent)"
		" VALUES ($1, least($1, $2[1]), $2, $3, $3, $4, $5, $6, $7, $8, $9)",
		catalog_arg_int8(id), catalog_arg_invalid_ids(concurrent),
		catalog_arg_time(now), catalog_arg_time(catalog_txn_deadline(now)),
		catalog_arg_oid(catalog_acting_role()), catalog_arg_text(type_names[type]),
		catalog_arg_text(client.user_name), catalog_arg_text(client.host),
		catalog_arg_text(client.agent));
	return id;
}

/* The owner is tested here so that nobody can lock a row that is not theirs. */
#define FIND_TXN                                                                       \
	"SELECT is_aborted, finished_at, expires_at, txn_type, abort_reason, concurrent"   \
	" FROM catalog_internal.txns"                                                      \
	" WHERE id = $1 AND ($2 OR pg_has_role($3, owner::oid, 'USAGE'))"
#define FIND_TXN_ARGS(id)                                                              \
	catalog_arg_int8(id),                                                              \
		catalog_arg_bool(catalog_is_administrator(catalog_acting_role())),             \
		catalog_arg_oid(catalog_acting_role())

static CatalogTxn *
read_txn(int64 id, CatalogRow *row)
{
	CatalogTxn *txn = palloc0(sizeof(CatalogTxn));
	bool is_aborted;
	bool is_finished;
	bool is_expired;

	txn->id = id;
	if (row == NULL)
		return txn;

	is_aborted = catalog_next_bool(row);
	is_finished = catalog_next_int8(row) != 0;
	is_expired = catalog_next_int8(row) <= GetCurrentTimestamp();
	if (is_finished)
		txn->state = is_aborted ? CATALOG_TXN_ABORTED : CATALOG_TXN_COMMITTED;
	else
		txn->state = is_expired ? CATALOG_TXN_EXPIRED : CATALOG_TXN_OPEN;
	txn->type = catalog_txn_type_from_name(catalog_next_text(row));
	txn->abort_reason = catalog_next_text(row);
	txn->concurrent = catalog_next_varlena(row);
	return txn;
}

/* For a reader.  The result is never NULL: its state says what was found. */
CatalogTxn *
catalog_txn_find(int64 id)
{
	return read_txn(id,
					catalog_query_row(CATALOG_SEE_LATEST, FIND_TXN, FIND_TXN_ARGS(id)));
}

/* The same for a writer.  Every function that changes a transaction needs this. */
CatalogTxn *
catalog_txn_hold(int64 id)
{
	catalog_prepare_to_run("a change to a Hive transaction");
	return read_txn(id, catalog_query_row(CATALOG_SEE_LATEST, FIND_TXN " FOR UPDATE",
										  FIND_TXN_ARGS(id)));
}

void
catalog_txn_require_open(const CatalogTxn *txn)
{
	switch (txn->state)
	{
		case CATALOG_TXN_OPEN:
			return;
		case CATALOG_TXN_UNKNOWN:
			ereport(ERROR,
					(errcode(ERRCODE_UNDEFINED_OBJECT),
					 errmsg("transaction %lld does not exist", (long long) txn->id)));
			break;
		case CATALOG_TXN_EXPIRED:
			ereport(ERROR, (errcode(ERRCODE_OBJECT_NOT_IN_PREREQUISITE_STATE),
							errmsg("transaction %lld has expired", (long long) txn->id),
							errdetail(TIMED_OUT)));
			break;
		case CATALOG_TXN_ABORTED:
			ereport(ERROR,
					(errcode(ERRCODE_OBJECT_NOT_IN_PREREQUISITE_STATE),
					 errmsg("transaction %lld is already aborted", (long long) txn->id),
					 errdetail_internal("%s", txn->abort_reason)));
			break;
		case CATALOG_TXN_COMMITTED:
			ereport(ERROR, (errcode(ERRCODE_OBJECT_NOT_IN_PREREQUISITE_STATE),
							errmsg("transaction %lld is already committed",
								   (long long) txn->id)));
			break;
	}
}

void
catalog_txn_heartbeat(const CatalogTxn *txn)
{
	TimestampTz now = GetCurrentTimestamp();

	catalog_txn_require_open(txn);
	catalog_query(CATALOG_SEE_LATEST,
				  "UPDATE catalog_internal.txns SET heartbeat_at = $2, expires_at = $3"
				  " WHERE id = $1",
				  catalog_arg_int8(txn->id), catalog_arg_time(now),
				  catalog_arg_time(catalog_txn_deadline(now)));
}

/* Commits, unless there is a reason.  Only the newest row still needs "concurrent". */
static void
finish(int64 id, const char *abort_reason)
{
	catalog_query(
		CATALOG_SEE_LATEST,
		"WITH l AS (DELETE FROM catalog_internal.locks WHERE txn_id = $1 RETURNING id),"
		" t AS (DELETE FROM catalog_internal.lock_targets"
		"  WHERE lock_id = ANY (ARRAY(TABLE l)))"
		" UPDATE catalog_internal.txns SET finished_at = clock_timestamp(),"
		"  expires_at = NULL, is_aborted = $2 IS NOT NULL, abort_reason = $2,"
		"  concurrent = CASE WHEN $1 = (SELECT max(id) FROM catalog_internal.txns)"
		"   THEN concurrent END"
		" WHERE id = $1",
		catalog_arg_int8(id), catalog_arg_text(abort_reason));
	if (abort_reason != NULL)
		catalog_query(
			CATALOG_SEE_LATEST,
			"WITH s AS (DELETE FROM catalog_internal.write_sets WHERE txn_id = $1)"
			" UPDATE catalog_internal.write_ids SET is_aborted = true WHERE txn_id = $1",
			catalog_arg_int8(id));
}

/* Its rows appear only now, perhaps after a materialized view was refreshed. */
static void
note_data_changes(const CatalogTxn *txn)
{
	List *watched = catalog_query(
		CATALOG_SEE_LATEST,
		"SELECT table_id FROM catalog_internal.write_ids WHERE txn_id = $1"
		" AND (SELECT is_watched FROM catalog_internal.tables WHERE id = table_id)",
		catalog_arg_int8(txn->id));
	ListCell *cell;

	foreach(cell, watched)
		catalog_note_data_change(&(CatalogTable){
			.object.id = catalog_next_int8(lfirst(cell)), .is_watched = true});
}

/*
 * Returns NULL if it has committed.  Otherwise it never can, and the result is a
 * sentence that says with whom it conflicts; aborting it is left to the caller.
 */
char *
catalog_txn_commit(const CatalogTxn *txn)
{
	char *conflict = NULL;
	List *tables;
	ListCell *cell;

	catalog_txn_require_open(txn);
	tables = catalog_query(CATALOG_SEE_LATEST,
						   "SELECT DISTINCT table_id FROM catalog_internal.write_sets"
						   " WHERE txn_id = $1 ORDER BY 1",
						   catalog_arg_int8(txn->id));

	/* Of two that conflict, the second must wait until it can see the first. */
	foreach(cell, tables)
		catalog_gate_enter(CATALOG_GATE_COMMIT, catalog_next_int8(lfirst(cell)),
						   ExclusiveLock);
	if (tables != NIL && catalog_txn_find_conflict(txn, &conflict) != 0)
		return conflict;

	finish(txn->id, NULL);
	note_data_changes(txn);
	return NULL;
}

/* The reason is a sentence, or NULL if the caller simply wants it so. */
void
catalog_txn_abort(const CatalogTxn *txn, const char *reason)
{
	if (txn->state == CATALOG_TXN_EXPIRED)
		reason = TIMED_OUT;
	else
		catalog_txn_require_open(txn);
	finish(txn->id,
		   reason ? reason : psprintf("Role \"%s\" aborted it.", catalog_actor()));
}

/* Anybody may.  One whose row is held is left alone: that may be its heartbeat. */
bool
catalog_txn_abort_if_expired(int64 id)
{
	if (catalog_query(CATALOG_SEE_LATEST,
					  "SELECT FROM catalog_internal.txns WHERE id = $1"
					  " AND expires_at <= clock_timestamp() FOR UPDATE SKIP LOCKED",
					  catalog_arg_int8(id)) == NIL)
		return false;
	finish(id, TIMED_OUT);
	return true;
}

/* A step of maintenance. */
bool
catalog_txns_expire(void)
{
	List *open = catalog_invalid_ids_that(catalog_valid_txns(0).invalid, false);
	ListCell *cell;

	foreach(cell, open)
		(void) catalog_txn_abort_if_expired(((CatalogInvalidId *) lfirst(cell))->id);
	return false;
}

/*
 * A step of maintenance.  A finished transaction is needed by those that were
 * concurrent with it, by readers whose list is younger than the retention period,
 * and, if it was aborted, for as long as its files may be there.
 *
 * "oldest_id" never falls as ids rise, so the one row that is no later than any of
 * those says what they all had seen finish.
 */
bool
catalog_txns_trim(void)
{
	CatalogValidIds valid = catalog_valid_txns(0);

	catalog_query_bulk(
		CATALOG_SEE_LATEST,
		"WITH kept AS (SELECT oldest_id AS id FROM catalog_internal.txns"
		"  WHERE id <= least($1, $2[1]) AND opened_at <= $3 ORDER BY txns.id DESC LIMIT 1),"
		" s AS (DELETE FROM catalog_internal.write_sets WHERE txn_id < (TABLE kept)),"
		" w AS (DELETE FROM catalog_internal.write_ids w"
		"  WHERE NOT is_aborted AND (txn_id IS NULL OR txn_id < (TABLE kept))"
		"   AND write_id < (SELECT max(write_id) FROM catalog_internal.write_ids"
		"    WHERE table_id = w.table_id))"
		" DELETE FROM catalog_internal.txns t WHERE id < (TABLE kept) AND NOT EXISTS ("
		"  SELECT FROM catalog_internal.write_ids WHERE txn_id = t.id AND is_aborted)",
		catalog_arg_int8(valid.high_water_mark),
		catalog_arg_invalid_ids(catalog_invalid_ids_that(valid.invalid, false)),
		catalog_arg_time(catalog_retention_start(catalog_txn_retention)));
	return false;
}
