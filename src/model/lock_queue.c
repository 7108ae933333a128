/*
 * lock_queue.c
 *		Requesting, waiting for and releasing Hive's locks.
 *
 * The queue is the order of the ids.  A request draws its id only when all that it
 * could conflict with have committed, and is granted once none of the earlier ones
 * is left, whether those were granted or not.  So nobody is overtaken, and finding
 * out needs no lock.  Nobody waits in the server: clients ask again.
 *
 * A request that has expired still blocks, until a waiter or maintenance removes
 * it.  Merely ignoring it would race with a heartbeat that has yet to commit.
 */
#include "postgres.h"

#include "base/json.h"
#include "model/access.h"
#include "model/change.h"
#include "model/lock_queue.h"

/* Removes the requests whose ids a query gives, and returns a row for each. */
#define REMOVE(ids)                                                                    \
	"WITH l AS (DELETE FROM catalog_internal.locks WHERE id = ANY (ARRAY(" ids "))"    \
	"  RETURNING id),"                                                                 \
	" t AS (DELETE FROM catalog_internal.lock_targets"                                 \
	"  WHERE lock_id = ANY (ARRAY(TABLE l)))"                                          \
	" TABLE l"

/* As rows of lock_targets, so that one statement can insert any number. */
static Jsonb *
describe_targets(int64 id, List *targets)
{
	CatalogJson *json = catalog_json_start();
	ListCell *cell;

	catalog_json_begin_array(json, "rows");
	foreach(cell, targets)
	{
		CatalogLockTarget *target = lfirst(cell);

		catalog_json_begin_object(json, NULL);
		catalog_json_put_int(json, "lock_id", id);
		catalog_json_put_int(json, "position", foreach_current_index(cell) + 1);
		catalog_json_put_int(json, "mode", target->mode);
		if (target->nearest != NULL)
		{
			catalog_json_put_int(json, "catalog_id", target->nearest->catalog_id);
			catalog_json_put_int(json, "database_id", target->nearest->database_id);
			catalog_json_put_int(json, "object_id", target->nearest->id);
		}
		catalog_json_put_text(json, "path", target->path);
		catalog_json_put_text(json, "database_path", target->database_path);
		catalog_json_put_text(json, "table_path", target->table_path);
		catalog_json_put_text(json, "catalog_name", target->name.catalog);
		catalog_json_put_text(json, "database_name", target->name.database);
		catalog_json_put_text(json, "table_name", target->name.object);
		catalog_json_put_text(json, "full_name", catalog_name_to_string(target->name));
		catalog_json_put_text(json, "partition_name", target->partition_name);
		catalog_json_end_object(json);
	}
	catalog_json_end_array(json);
	return catalog_json_finish(json);
}

static bool
remove_if_expired(int64 id)
{
	return catalog_query(
			   CATALOG_SEE_LATEST,
			   REMOVE("SELECT id FROM catalog_internal.locks WHERE id = $1"
					  " AND expires_at <= clock_timestamp() FOR UPDATE SKIP LOCKED"),
			   catalog_arg_id(id)) != NIL;
}

/* Grants the request if nothing is in its way but what has expired. */
static void
try_to_grant(CatalogLockRequest *request)
{
	List *blockers = catalog_query(
		CATALOG_SEE_LATEST,
		"SELECT DISTINCT ON (blocker_txn_id, CASE WHEN blocker_txn_id IS NULL THEN blocker_id END)"
		"  blocker_id, blocker_txn_id FROM catalog_internal.lock_waits WHERE lock_id = $1",
		catalog_arg_id(request->id));
	ListCell *cell;

	request->is_acquired = true;
	foreach(cell, blockers)
	{
		int64 id = catalog_next_int8(lfirst(cell));
		int64 txn_id = catalog_next_int8(lfirst(cell));

		if (!(txn_id ? catalog_txn_abort_if_expired(txn_id) : remove_if_expired(id)))
			request->is_acquired = false;
	}
	if (request->is_acquired)
		catalog_query(
			CATALOG_SEE_LATEST,
			"UPDATE catalog_internal.locks SET acquired_at = clock_timestamp()"
			" WHERE id = $1",
			catalog_arg_id(request->id));
}

/* Queues for a list of CatalogLockTarget.  "txn", if given, must be held. */
CatalogLockRequest *
catalog_request_lock(List *targets, CatalogTxn *txn, CatalogClient client)
{
	CatalogLockRequest *request = palloc(sizeof(CatalogLockRequest));
	TimestampTz now;

	catalog_prepare_to_run("request_lock");
	if (txn != NULL)
		catalog_txn_heartbeat(txn);
	catalog_client_check(client);
	catalog_lock_targets_resolve(targets);
	catalog_lock_targets_enter(targets);

	*request = (CatalogLockRequest){catalog_next_value("lock_ids"), true, .txn = txn};
	now = GetCurrentTimestamp();
	catalog_query(
		CATALOG_SEE_LATEST,
		"WITH t AS (INSERT INTO catalog_internal.lock_targets SELECT * FROM"
		"  jsonb_populate_recordset(NULL::catalog_internal.lock_targets, $9 -> 'rows'))"
		" INSERT INTO catalog_internal.locks (id, txn_id, requested_at, heartbeat_at,"
		"  expires_at, owner, user_name, host, agent)"
		" VALUES ($1, $2, $3, CASE WHEN $2 IS NULL THEN $3 END,"
		"  CASE WHEN $2 IS NULL THEN $4 END, $5, $6, $7, $8)",
		catalog_arg_id(request->id), catalog_arg_id(txn ? txn->id : 0),
		catalog_arg_time(now), catalog_arg_time(catalog_txn_deadline(now)),
		catalog_arg_oid(catalog_acting_role()), catalog_arg_text(client.user_name),
		catalog_arg_text(client.host), catalog_arg_text(client.agent),
		catalog_arg_jsonb(describe_targets(request->id, targets)));
	try_to_grant(request);
	return request;
}

/*
 * Locks the request's row, after its transaction's.  The result is never NULL.  To
 * all but its owner, its transaction's owner and administrators it looks absent.
 */
CatalogLockRequest *
catalog_lock_request_hold(int64 id)
{
	CatalogLockRequest *request = palloc0(sizeof(CatalogLockRequest));
	Oid role = catalog_acting_role();
	CatalogRow *row;
	int64 txn_id;

	catalog_prepare_to_run("a change to a Hive lock");
	request->id = id;
	row = catalog_query_row(
		CATALOG_SEE_LATEST,
		"SELECT txn_id, owner::oid FROM catalog_internal.locks WHERE id = $1",
		catalog_arg_int8(id));
	if (row == NULL)
		return request;

	txn_id = catalog_next_int8(row);
	if (txn_id != 0)
	{
		CatalogTxn *txn = catalog_txn_hold(txn_id);

		if (txn->state == CATALOG_TXN_UNKNOWN)
			return request;
		request->txn = txn;
	}
	else if (!catalog_role_includes(role, catalog_next_oid(row)) &&
			 !catalog_is_administrator(role))
		return request;

	row = catalog_query_row(CATALOG_SEE_LATEST,
							"SELECT acquired_at IS NOT NULL, expires_at"
							" FROM catalog_internal.locks WHERE id = $1 FOR UPDATE",
							catalog_arg_int8(id));
	if (row == NULL)
		return request;
	request->exists = true;
	request->is_acquired = catalog_next_bool(row);
	request->is_expired =
		txn_id == 0 && catalog_next_int8(row) <= GetCurrentTimestamp();
	return request;
}

static void
require_existence(const CatalogLockRequest *request)
{
	if (!request->exists)
		ereport(ERROR, (errcode(ERRCODE_UNDEFINED_OBJECT),
						errmsg("lock %lld does not exist", (long long) request->id),
						errdetail("It may have been released, or have expired.")));
}

/* A heartbeat, which also grants the request if its turn has come. */
void
catalog_lock_request_check(CatalogLockRequest *request)
{
	TimestampTz now = GetCurrentTimestamp();

	require_existence(request);
	if (request->is_expired)
		ereport(ERROR, (errcode(ERRCODE_OBJECT_NOT_IN_PREREQUISITE_STATE),
						errmsg("lock %lld has expired", (long long) request->id),
						errdetail("It had no heartbeat in time.")));
	if (request->txn != NULL)
		catalog_txn_heartbeat(request->txn);
	else
		catalog_query(CATALOG_SEE_LATEST,
					  "UPDATE catalog_internal.locks"
					  " SET heartbeat_at = $2, expires_at = $3 WHERE id = $1",
					  catalog_arg_id(request->id), catalog_arg_time(now),
					  catalog_arg_time(catalog_txn_deadline(now)));
	if (!request->is_acquired)
		try_to_grant(request);
}

/* A transaction can give up waiting, but keeps what it has been granted. */
void
catalog_lock_request_release(const CatalogLockRequest *request)
{
	require_existence(request);
	if (request->txn != NULL && request->is_acquired)
		ereport(ERROR, (errcode(ERRCODE_OBJECT_IN_USE),
						errmsg("lock %lld belongs to transaction %lld",
							   (long long) request->id, (long long) request->txn->id),
						errhint("Commit or abort the transaction.")));
	catalog_query(CATALOG_SEE_LATEST, REMOVE("SELECT $1"), catalog_arg_id(request->id));
}

/* A step of maintenance. */
bool
catalog_locks_expire(void)
{
	catalog_query_bulk(CATALOG_SEE_LATEST,
					   REMOVE("SELECT id FROM catalog_internal.locks"
							  " WHERE expires_at <= clock_timestamp()"
							  " FOR UPDATE SKIP LOCKED"),
					   CATALOG_NO_ARGS);
	return false;
}
