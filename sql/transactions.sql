--
-- Hive's transactions, and their writes
--
CREATE EXTENSION catalog;
SET search_path = catalog;
SELECT create_database('d', '/d'), create_table('d.t', 'a int', 'k int'), create_table('d.u', 'a int'),
	   register_table('d.ice', 'v1') \gset
SELECT * FROM get_valid_txns();

-- Each table counts its own write ids, and a transaction has one for each table.
SELECT txn, allocate_write_id('d.t', txn) FROM generate_series(1, 4) n, open_txn(agent => 'job ' || n) txn;
SELECT allocate_write_id('d.t', 3) AS again, allocate_write_id('d.u', 3) AS other_table;

-- Readers are told of all that has not committed, in whatever order the rest did.
SELECT commit_txn(4), abort_txn(2);
SELECT * FROM get_valid_txns();
SELECT * FROM get_valid_write_ids('d.t');
SELECT txn_id, state, agent, expires_at - heartbeat_at AS timeout FROM transactions ORDER BY 1;

-- A transaction sees its own writes, and what had committed when it opened.
SELECT open_txn(), commit_txn(1), allocate_write_id('d.t', 5), allocate_write_id('d.t', open_txn()),
	   commit_txn(6);
SELECT * FROM get_valid_write_ids('d.t', 5);
SELECT * FROM get_valid_write_ids('d.t');

-- Write ids follow their table, and a new table of the same name starts afresh.
SELECT rename_table('d.u', 'd.v'), create_table('d.u', 'a int', location => '/u') \gset
SELECT get_valid_write_ids('d.v') AS renamed, get_valid_write_ids('d.u') AS new;
SELECT seed_write_id('d.u', 100), allocate_write_id('d.u', 5), commit_txn(3), commit_txn(5);

-- An id that was rolled back never was, and is not taken for open.
BEGIN;
SELECT open_txn();
ROLLBACK;
SELECT open_txn(), get_valid_txns(), commit_txn(8);

--
-- Of two concurrent updates or deletes in one place, the first to commit wins.
--
CREATE FUNCTION pg_temp.race(first text[], second text[], second_table text = 'd.t') RETURNS text
LANGUAGE plpgsql AS $$
DECLARE
	early bigint := open_txn();
	winner bigint := open_txn();
	late bigint := open_txn();
	txn bigint;
	outcome text;
BEGIN
	PERFORM record_update('d.t', winner, first), record_update(second_table, early, second),
			record_update(second_table, late, second), commit_txn(winner);
	FOREACH txn IN ARRAY ARRAY[early, late] LOOP
		BEGIN
			PERFORM commit_txn(txn);
			RAISE no_data_found;
		EXCEPTION WHEN no_data_found OR serialization_failure THEN
			outcome := concat_ws(' ', outcome, CASE SQLSTATE WHEN '40001' THEN 'loses' ELSE 'commits' END);
		END;
	END LOOP;
	PERFORM abort_txn(early), abort_txn(late);
	RETURN outcome;
END $$;
SELECT *, pg_temp.race(first, second, second_table) FROM (VALUES
	('{k=1,k=2}'::text[], '{K=2}'::text[], 'd.t'), ('{k=1}', '{k=2}', 'd.t'), ('{k=1}', NULL, 'd.t'),
	(NULL, '{k=1}', 'd.t'), (NULL, '{}', 'd.t'), (NULL, NULL, 'd.u')) races (first, second, second_table);

-- One that opened after the commit is not concurrent, and an aborted one does not count.
SELECT open_txn() AS a, open_txn() AS b, open_txn() AS c \gset
SELECT record_update('d.t', txn, '{k=1}') FROM unnest(ARRAY[:a, :b, :c]) txn;
SELECT abort_txn(:a), commit_txn(:b);
SELECT commit_txn(:c);

--
-- Maintenance keeps what an open transaction may conflict with.
--
SET catalog.txn_retention = '0';
SELECT commit_txn(open_txn()), commit_txn(open_txn());
CALL run_maintenance();
SELECT commit_txn(:c);

-- It aborts what has expired, and then keeps only what has left files behind.
SELECT allocate_write_id('d.t', :c);
SET catalog.txn_timeout = '0';
SELECT heartbeat_txn(:c);
RESET catalog.txn_timeout;
SELECT heartbeat_txn(:c);
SELECT commit_txn(:c);
SELECT state, (get_valid_txns()).open_ids FROM transactions WHERE txn_id = :c;
CALL run_maintenance();
SELECT commit_txn(open_txn());
CALL run_maintenance();
SELECT txn_id, state FROM transactions ORDER BY 1;
SELECT get_valid_txns(), get_valid_write_ids('d.t');

-- Those go once their files have.  Write ids are never used again.
SELECT forget_aborted_writes('d.t', 6), get_valid_write_ids('d.t'), forget_aborted_writes('d.t', 7);
CALL run_maintenance();
SELECT get_valid_txns(), get_valid_write_ids('d.t');
SELECT (SELECT count(*) FROM catalog_internal.txns) AS txns,
	   (SELECT count(*) FROM catalog_internal.write_ids) AS write_ids,
	   (SELECT count(*) FROM catalog_internal.write_sets) AS write_sets;
SELECT open_txn() AS mine \gset
SELECT allocate_write_id('d.t', :mine);

-- A write makes a materialized view stale when it commits.
SELECT create_materialized_view('d.m', 'SELECT 1', 'a int', '{d.v}'), open_txn() AS writer \gset
SELECT allocate_write_id('d.v', :writer), mark_refreshed('d.m');
SELECT is_stale, commit_txn(:writer) FROM materialized_views;
SELECT is_stale FROM materialized_views;

--
-- A transaction is its opener's.  An administrator can end any.
--
CREATE ROLE regress_writer;
SELECT grant_privilege('select, update', 'table', 'd.u', 'regress_writer') \gset
SET ROLE regress_writer;
SELECT open_txn() AS theirs \gset
SELECT abort_txn(:mine);
SELECT allocate_write_id('d.u', :mine);
SELECT request_lock('table', 'd.u', txn_id => :mine);
SELECT txn_id, owner, (get_valid_txns()).open_ids FROM transactions;
SET catalog.txn_timeout = '1 year';
RESET ROLE;
SELECT abort_txn(:theirs);

--
-- Bad input
--
\set VERBOSITY terse
SELECT commit_txn(:theirs);
SELECT abort_txn(:theirs);
SELECT abort_txn(:writer);
SELECT heartbeat_txn(-1);
SELECT allocate_write_id('d.t', :theirs);
SELECT get_valid_write_ids('d.t', :theirs);
SELECT allocate_write_id('d.t', open_txn('read_only'));
SELECT allocate_write_id('d.ice', :mine);
SELECT allocate_write_id('d.missing', :mine);
SELECT record_update('d.t', :mine, '{k=x}');
SELECT open_txn('nested');
SELECT seed_write_id('d.t', 100);
SELECT seed_write_id('d.t', 0);
SELECT create_table('d.full', 'a int'), seed_write_id('d.full', 9223372036854775807),
	   allocate_write_id('d.full', :mine);
SELECT get_valid_txns(), get_valid_write_ids('d.t');

-- An expired table takes its writes along.
SELECT record_update('d.t', :mine), drop_table('d.t', purge => true);
CALL run_maintenance();
SELECT commit_txn(:mine);
SELECT * FROM check_integrity();

DISCARD TEMP;
DROP ROLE regress_writer;
DROP EXTENSION catalog;
