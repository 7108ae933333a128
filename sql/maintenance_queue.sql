--
-- The queue of maintenance that engines do
--
CREATE EXTENSION catalog;
SET search_path = catalog;
SELECT create_database('d', '/d'), create_table('d.t', 'a int', 'k int'), add_partition('d.t', 'k=1'),
	   register_table('d.ice', 'v1') \gset
CREATE TEMP VIEW queue AS
SELECT table_name, partition_name, task, state, attempts, worker, error
FROM maintenance_queue ORDER BY job_id;

-- Asking again for unfinished work gives the same job.
SELECT request_maintenance('d.t', 'Major_Compaction', 'K=1', '{"target": 128}') AS compact,
	   request_maintenance('d.ice', 'expire_snapshots') AS expire,
	   request_maintenance('d.t', 'major_compaction') AS whole \gset
SELECT request_maintenance('d.t', 'major_compaction', 'k=1') = :compact AS same;

-- Workers get the oldest job of the tasks that they can do, and never the same one.
SELECT count(*) FROM claim_maintenance('w0', '{}');
SELECT attempt, full_name, partition_name, task, properties FROM claim_maintenance('w1');
SELECT full_name, task FROM claim_maintenance('w2', '{MAJOR_COMPACTION}');
SELECT count(*) FROM claim_maintenance('w3', '{major_compaction}');
SELECT renew_maintenance(:compact, 1, '1 day') > now() + '23 hours' AS renewed;
SELECT finish_maintenance(:compact, 1), finish_maintenance(:whole, 1, 'out of memory');
TABLE queue;

CREATE FUNCTION pg_temp.attempt(call text, job bigint = 0) RETURNS text LANGUAGE plpgsql AS $$
DECLARE
	detail text;
BEGIN
	EXECUTE 'SELECT ' || call USING job;
	RETURN 'accepted';
EXCEPTION WHEN OTHERS THEN
	GET STACKED DIAGNOSTICS detail = PG_EXCEPTION_DETAIL;
	RETURN concat_ws(' ', SQLSTATE, replace(SQLERRM, 'job ' || job, 'job N') || '.', nullif(detail, ''));
END $$;
SELECT pg_temp.attempt('finish_maintenance($1, 1)', :compact);

-- A job whose lease has run out goes to the next worker, and the first is kept out.
SELECT attempt FROM claim_maintenance('slow', lease => '1 microsecond');
SELECT pg_temp.attempt('renew_maintenance($1, 1)', :expire);
SELECT attempt FROM claim_maintenance('next');
SELECT pg_temp.attempt('finish_maintenance($1, 1)', :expire);
SELECT cancel_maintenance(:expire), cancel_maintenance(:expire) AS again;
SELECT pg_temp.attempt('finish_maintenance($1, 2)', :expire);

-- It gets five attempts.
SELECT request_maintenance('d.ice', 'expire_snapshots') <> :expire AS new;
SELECT array_agg(attempt) FROM generate_series(1, 7) n, claim_maintenance('w' || n, lease => '1 microsecond');
CALL run_maintenance();
TABLE queue;

-- Bad input
SELECT pg_temp.attempt(call, :whole) FROM (VALUES
	($$request_maintenance('d.none', 'x')$$),
	($$request_maintenance('d.t', '')$$),
	($$request_maintenance('d.t', 'x', 'k=2')$$),
	($$request_maintenance('d.ice', 'x', 'k=1')$$),
	($$request_maintenance('d.t', 'x', properties => '[]')$$),
	($$claim_maintenance('w', lease => '0')$$),
	($$finish_maintenance(0, 1)$$),
	($$finish_maintenance($1, 2)$$)) c (call);

-- A worker gets only the jobs of live tables that it may update.
CREATE ROLE regress_worker;
SELECT request_maintenance('d.t', 'x'), request_maintenance('d.ice', 'x'),
	   grant_privilege('select', 'database', 'd', 'regress_worker'),
	   grant_privilege('update', 'table', 'd.ice', 'regress_worker') \gset
SET ROLE regress_worker;
SELECT n, table_name FROM generate_series(1, 2) n, claim_maintenance('w' || n);
RESET ROLE;
SELECT drop_table('d.t', purge => true);
SELECT count(*) FROM claim_maintenance('w');

-- Finished jobs are kept as long as events.
SET catalog.event_retention = 0;
CALL run_maintenance();
TABLE queue;

-- Maintenance works in a database that publishes all its tables.
BEGIN;
SET LOCAL client_min_messages = error;
CREATE PUBLICATION everything FOR ALL TABLES;
CALL run_maintenance();
ROLLBACK;

SELECT * FROM check_integrity();
DISCARD TEMP;
DROP ROLE regress_worker;
DROP EXTENSION catalog;
