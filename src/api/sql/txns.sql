-- Hive's transactions and locks

CREATE VIEW catalog.transactions WITH (security_barrier) AS
SELECT id AS txn_id, txn_type,
       CASE WHEN is_aborted THEN 'aborted' WHEN finished_at IS NOT NULL THEN 'committed'
            WHEN expires_at <= statement_timestamp() THEN 'expired' ELSE 'open' END AS state,
       ARRAY(SELECT DISTINCT blocker_txn_id FROM catalog_internal.locks l
             JOIN catalog_internal.lock_waits ON lock_id = l.id
             WHERE l.txn_id = t.id AND blocker_txn_id IS NOT NULL ORDER BY 1) AS blocked_by_txns,
       ARRAY(SELECT DISTINCT blocker_id FROM catalog_internal.locks l
             JOIN catalog_internal.lock_waits ON lock_id = l.id
             WHERE l.txn_id = t.id ORDER BY 1) AS blocked_by_locks,
       catalog_internal.role_name(owner) AS owner, user_name, host, agent,
       opened_at, heartbeat_at, expires_at, finished_at, abort_reason
FROM catalog_internal.txns t
WHERE catalog_internal.owns(NULL, NULL, NULL, owner);
COMMENT ON VIEW catalog.transactions IS 'the caller''s Hive transactions, open and lately finished, and what they wait for';

CREATE VIEW catalog.locks WITH (security_barrier) AS
SELECT l.id AS lock_id, position, l.txn_id, catalog_name, database_name, table_name, full_name,
       partition_name::catalog.partition_spec,
       (ARRAY['shared_read', 'shared_write', 'exclusive_write', 'exclusive'])[mode] AS mode,
       CASE WHEN coalesce(l.expires_at, x.expires_at) <= statement_timestamp() THEN 'expired'
            WHEN acquired_at IS NULL THEN 'waiting' ELSE 'acquired' END AS state,
       ARRAY(SELECT DISTINCT blocker_id FROM catalog_internal.lock_waits w
             WHERE (w.lock_id, w.position) = (t.lock_id, t.position) ORDER BY 1) AS blocked_by,
       catalog_internal.role_name(l.owner) AS owner, l.user_name, l.host, l.agent,
       requested_at, acquired_at, coalesce(l.heartbeat_at, x.heartbeat_at) AS heartbeat_at,
       coalesce(l.expires_at, x.expires_at) AS expires_at
FROM catalog_internal.locks l
JOIN catalog_internal.lock_targets t ON t.lock_id = l.id
LEFT JOIN catalog_internal.txns x ON x.id = l.txn_id
WHERE catalog_internal.holds_role(l.owner)
   OR catalog_internal.may_select(catalog_id, database_id, object_id,
          (SELECT owner FROM catalog_internal.tables WHERE id = object_id));
COMMENT ON VIEW catalog.locks IS 'Hive locks that are held or awaited, and the requests that each waits for';

GRANT SELECT ON catalog.transactions, catalog.locks TO PUBLIC;

CREATE FUNCTION catalog.open_txn(
    txn_type text = 'default', user_name text = NULL, host text = NULL, agent text = NULL)
RETURNS bigint
AS 'MODULE_PATHNAME', 'catalog_sql_open_txn' LANGUAGE c;
COMMENT ON FUNCTION catalog.open_txn IS 'open a Hive transaction, which outlives the connection; returns its id';

CREATE FUNCTION catalog.heartbeat_txn(txn_id bigint)
RETURNS void
AS 'MODULE_PATHNAME', 'catalog_sql_heartbeat_txn' LANGUAGE c;
COMMENT ON FUNCTION catalog.heartbeat_txn IS 'keep a Hive transaction and its locks from expiring';

CREATE FUNCTION catalog.commit_txn(txn_id bigint)
RETURNS void
AS 'MODULE_PATHNAME', 'catalog_sql_commit_txn' LANGUAGE c;
COMMENT ON FUNCTION catalog.commit_txn IS 'make a Hive transaction''s writes valid, and release its locks';

CREATE FUNCTION catalog.abort_txn(txn_id bigint)
RETURNS void
AS 'MODULE_PATHNAME', 'catalog_sql_abort_txn' LANGUAGE c;
COMMENT ON FUNCTION catalog.abort_txn IS 'make a Hive transaction''s writes invalid for good, and release its locks';

CREATE FUNCTION catalog.get_valid_txns(
    OUT high_water_mark bigint, OUT open_ids bigint[], OUT aborted_ids bigint[])
AS 'MODULE_PATHNAME', 'catalog_sql_get_valid_txns' LANGUAGE c STABLE;
COMMENT ON FUNCTION catalog.get_valid_txns IS 'the Hive transactions that have committed: all up to the mark, but for those listed';

CREATE FUNCTION catalog.allocate_write_id(name text, txn_id bigint)
RETURNS bigint
AS 'MODULE_PATHNAME', 'catalog_sql_allocate_write_id' LANGUAGE c;
COMMENT ON FUNCTION catalog.allocate_write_id IS 'the id after which a Hive transaction names its files in a table';

CREATE FUNCTION catalog.record_update(name text, txn_id bigint, partitions text[] = NULL)
RETURNS void
AS 'MODULE_PATHNAME', 'catalog_sql_record_update' LANGUAGE c;
COMMENT ON FUNCTION catalog.record_update IS 'say where a Hive transaction updates or deletes rows, so that its commit can detect a conflict';

CREATE FUNCTION catalog.get_valid_write_ids(name text, txn_id bigint = NULL,
    OUT high_water_mark bigint, OUT open_ids bigint[], OUT aborted_ids bigint[])
AS 'MODULE_PATHNAME', 'catalog_sql_get_valid_write_ids' LANGUAGE c STABLE;
COMMENT ON FUNCTION catalog.get_valid_write_ids IS 'the writes to a table that a reader may see, now or within a Hive transaction';

CREATE FUNCTION catalog.seed_write_id(name text, write_id bigint)
RETURNS void
AS 'MODULE_PATHNAME', 'catalog_sql_seed_write_id' LANGUAGE c;
COMMENT ON FUNCTION catalog.seed_write_id IS 'take a new table''s write ids up to this one for committed';

CREATE FUNCTION catalog.forget_aborted_writes(name text, through_write_id bigint)
RETURNS bigint
AS 'MODULE_PATHNAME', 'catalog_sql_forget_aborted_writes' LANGUAGE c;
COMMENT ON FUNCTION catalog.forget_aborted_writes IS 'stop listing aborted write ids whose files are gone; returns how many';

CREATE FUNCTION catalog.request_lock(
    object_type text, name text, mode text = 'exclusive', partitions text[] = NULL,
    txn_id bigint = NULL, user_name text = NULL, host text = NULL, agent text = NULL,
    OUT lock_id bigint, OUT is_acquired boolean)
AS 'MODULE_PATHNAME', 'catalog_sql_request_lock' LANGUAGE c;
COMMENT ON FUNCTION catalog.request_lock IS 'queue for a Hive lock on a database, a table or partitions, without waiting';

CREATE FUNCTION catalog.check_lock(lock_id bigint)
RETURNS boolean
AS 'MODULE_PATHNAME', 'catalog_sql_check_lock' LANGUAGE c;
COMMENT ON FUNCTION catalog.check_lock IS 'keep a Hive lock from expiring; returns whether it has been acquired';

CREATE FUNCTION catalog.release_lock(lock_id bigint)
RETURNS void
AS 'MODULE_PATHNAME', 'catalog_sql_release_lock' LANGUAGE c;
COMMENT ON FUNCTION catalog.release_lock IS 'release a Hive lock, or stop waiting for it';
