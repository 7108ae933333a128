-- Maintenance of tables: what we do by their properties, and what engines do

CREATE VIEW catalog.maintenance_log WITH (security_barrier) AS
SELECT catalog_name, database_name, table_name, full_name, task,
       CASE WHEN error IS NULL THEN 'succeeded' ELSE 'failed' END AS outcome,
       added AS partitions_added, dropped AS partitions_dropped, skipped AS directories_skipped,
       sqlstate, error, started_at, finished_at
FROM catalog_internal.visible_tables t,
     LATERAL (SELECT * FROM catalog_internal.maintenance_log WHERE table_id = t.id OFFSET 0) l;
COMMENT ON VIEW catalog.maintenance_log IS 'the partitions that maintenance discovered and expired, and where it failed';

CREATE VIEW catalog.maintenance_queue WITH (security_barrier) AS
SELECT j.id AS job_id, catalog_name, database_name, table_name, full_name,
       nullif(partition_name, '')::catalog.partition_spec AS partition_name, task,
       CASE WHEN is_cancelled THEN 'cancelled' WHEN error IS NOT NULL THEN 'failed'
            WHEN finished_at IS NOT NULL THEN 'succeeded'
            WHEN expires_at > statement_timestamp() THEN 'running' ELSE 'waiting' END AS state,
       j.properties, attempts, worker, error, requested_by, requested_at,
       claimed_by, claimed_at, expires_at AS lease_expires_at, finished_at
FROM catalog_internal.visible_tables t,
     LATERAL (SELECT * FROM catalog_internal.jobs WHERE table_id = t.id OFFSET 0) j;
COMMENT ON VIEW catalog.maintenance_queue IS 'work on tables for engines to do, such as compaction';

GRANT SELECT ON catalog.maintenance_log, catalog.maintenance_queue TO PUBLIC;

CREATE FUNCTION catalog.request_maintenance(
    name text, task text, partition text = NULL, properties jsonb = NULL)
RETURNS bigint
AS 'MODULE_PATHNAME', 'catalog_sql_request_maintenance' LANGUAGE c;
COMMENT ON FUNCTION catalog.request_maintenance IS 'queue work on a table, unless the same is unfinished; returns the id of the job';

CREATE FUNCTION catalog.claim_maintenance(
    worker text, tasks text[] = NULL, lease interval = '10 minutes')
RETURNS TABLE (job_id bigint, attempt integer, catalog_name text, database_name text,
               table_name text, full_name text, partition_name catalog.partition_spec,
               task text, properties jsonb, lease_expires_at timestamptz)
AS 'MODULE_PATHNAME', 'catalog_sql_claim_maintenance' LANGUAGE c ROWS 1;
COMMENT ON FUNCTION catalog.claim_maintenance IS 'take the oldest waiting job, for the length of a lease; no row if there is none';

CREATE FUNCTION catalog.renew_maintenance(
    job_id bigint, attempt integer, lease interval = '10 minutes')
RETURNS timestamptz
AS 'MODULE_PATHNAME', 'catalog_sql_renew_maintenance' LANGUAGE c;
COMMENT ON FUNCTION catalog.renew_maintenance IS 'extend the lease on a job; returns its new end';

CREATE FUNCTION catalog.finish_maintenance(job_id bigint, attempt integer, error text = NULL)
RETURNS void
AS 'MODULE_PATHNAME', 'catalog_sql_finish_maintenance' LANGUAGE c;
COMMENT ON FUNCTION catalog.finish_maintenance IS 'record that a job has succeeded or, with an error, failed';

CREATE FUNCTION catalog.cancel_maintenance(job_id bigint)
RETURNS boolean
AS 'MODULE_PATHNAME', 'catalog_sql_cancel_maintenance' LANGUAGE c;
COMMENT ON FUNCTION catalog.cancel_maintenance IS 'withdraw a job that has not finished';
