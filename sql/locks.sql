--
-- Hive's locks
--
CREATE EXTENSION catalog;
SET search_path = catalog;
SELECT create_database('d', '/d'), create_table('d.t', 'a int', 'k int, j string'),
	   create_table('d.u', 'a int') \gset
CREATE TEMP VIEW queue AS
SELECT lock_id, txn_id, full_name, partition_name, mode, state, blocked_by FROM locks ORDER BY 1, position;

-- Is a second request granted beside a first?  Both are then taken back.
CREATE FUNCTION pg_temp.beside(first text, second text, OUT granted boolean) LANGUAGE plpgsql AS $$
BEGIN
	EXECUTE format('SELECT request_lock(%s)', first);
	EXECUTE format('SELECT is_acquired FROM request_lock(%s)', second) INTO granted;
	RAISE no_data_found;
EXCEPTION WHEN no_data_found THEN
END $$;

-- The modes.
WITH modes (mode, n) AS (
	SELECT * FROM unnest('{shared_read,shared_write,exclusive_write,exclusive}'::text[]) WITH ORDINALITY)
SELECT a.mode, string_agg(b.mode, ' ' ORDER BY b.n) FILTER (WHERE granted) AS admits
FROM modes a, modes b,
	 pg_temp.beside(format($$'table', 'd.t', %L$$, a.mode), format($$'table', 'd.t', %L$$, b.mode))
GROUP BY a.n, 1 ORDER BY a.n;

-- A lock covers what is beneath it, however that is spelt, and nothing beside it.
-- Reading a database only keeps the database itself in place.
SELECT a, b, pg_temp.beside(a, b) AS together, pg_temp.beside(b, a) AS reversed FROM (VALUES
	($$'table', 'd.t'$$, $$'table', 'HIVE."D".T'$$),
	($$'table', 'd.t'$$, $$'table', 'd.u'$$),
	($$'table', 'd.t'$$, $$'table', 'd.t2'$$),
	($$'table', 'd.t'$$, $$'table', 'd."t/k=1"'$$),
	($$'table', 'd.new'$$, $$'table', 'd.new'$$),
	($$'table', 'd.t'$$, $$'table', 'd.t', 'shared_read', '{k=1/j=a}'$$),
	($$'table', 'd.t', 'exclusive', '{k=1/j=a}'$$, $$'table', 'd.t', 'exclusive', '{J=a/K=1}'$$),
	($$'table', 'd.t', 'exclusive', '{k=1/j=a}'$$, $$'table', 'd.t', 'exclusive', '{k=1/j=A,k=1/j=ab}'$$),
	($$'table', 'd.t', 'exclusive', '{k=1}'$$, $$'table', 'd.t', 'exclusive', '{k=1/j=a}'$$),
	($$'database', 'd'$$, $$'table', 'd.t', 'shared_read', '{k=1/j=a}'$$),
	($$'database', 'd'$$, $$'table', 'd2.t'$$),
	($$'database', 'd'$$, $$'database', 'd', 'shared_read'$$),
	($$'database', 'd', 'shared_read'$$, $$'table', 'd.t'$$),
	($$'database', 'd', 'shared_write'$$, $$'table', 'd.t'$$)) pairs (a, b);
SELECT setval('catalog_internal.lock_ids', 1, false) \gset

--
-- Waiting is fair: a reader does not overtake the writer that waits for another reader.
--
SELECT * FROM request_lock('table', 'd.t', 'shared_read');
SELECT * FROM request_lock('table', 'd.t', partitions => '{k=1/j=a,k=2/j=a}');
SELECT * FROM request_lock('table', 'd.t', 'shared_read');
TABLE queue;
SELECT release_lock(1), check_lock(3) AS reader, check_lock(2) AS writer;
SELECT release_lock(2), check_lock(3) AS reader, release_lock(3);

-- A transaction waits neither for itself, nor behind one who waits for it.
SELECT open_txn(), open_txn();
SELECT * FROM request_lock('table', 'd.t', 'shared_read', txn_id => 1);
SELECT * FROM request_lock('table', 'd.t', txn_id => 2);
SELECT * FROM request_lock('table', 'd.t', txn_id => 1);
TABLE queue;
SELECT txn_id, state, blocked_by_txns, blocked_by_locks FROM transactions ORDER BY 1;

-- It keeps its locks until it ends.
SELECT release_lock(4);
SELECT check_lock(5) AS before, commit_txn(1), check_lock(5) AS after, abort_txn(2);
TABLE queue;

--
-- Expiry.  A waiter removes what is in its way, and maintenance the rest.
--
SELECT * FROM request_lock('table', 'd.t', 'shared_read');
SELECT * FROM request_lock('table', 'd.t', 'shared_read', txn_id => open_txn());
SELECT * FROM request_lock('table', 'd.u');
SET catalog.txn_timeout = '0';
SELECT check_lock(7), check_lock(8), check_lock(9);
RESET catalog.txn_timeout;
TABLE queue;
SELECT check_lock(7);
SELECT check_lock(8);
SELECT * FROM request_lock('table', 'd.t');
SELECT state, abort_reason FROM transactions WHERE txn_id = 3;
CALL run_maintenance();
TABLE queue;

--
-- Privileges
--
CREATE ROLE regress_locker;
GRANT SELECT ON queue TO regress_locker;
SET ROLE regress_locker;
SELECT request_lock('table', 'd.t', 'shared_read');
SELECT request_lock('table', 'd.new', 'shared_read');
RESET ROLE;
SELECT grant_privilege('select', 'database', 'd', 'regress_locker'),
	   grant_privilege('update', 'table', 'd.u', 'regress_locker') \gset
SET ROLE regress_locker;
SELECT request_lock('table', 'd.t', 'shared_write');
SELECT request_lock('table', 'd.new');
SELECT request_lock('database', 'd');
SELECT * FROM request_lock('table', 'd.t', 'shared_read');
SELECT * FROM request_lock('table', 'd.u');

-- A role sees who blocks it, but only an administrator can end another's lock.
TABLE queue;
SELECT check_lock(10);
SELECT release_lock(10);
RESET ROLE;
SELECT release_lock(lock_id) FROM queue;

--
-- Bad input
--
SELECT release_lock(10);
SELECT request_lock('table', 'd.t', 'mine');
SELECT request_lock('catalog', 'hive');
SELECT request_lock('database', 'd', partitions => '{k=1}');
SELECT request_lock('table', 'd.t', partitions => '{}');
SELECT request_lock('table', 'd.t', partitions => '{k=1/j=a,x=1}');
SELECT request_lock('table', 'd.t', partitions => '{k=1/j=a,NULL}');
SELECT request_lock('table', 'd.t', txn_id => 1);
SELECT request_lock('table', 'd.t', agent => repeat('x', 513));
TABLE queue;

SELECT * FROM check_integrity();
DISCARD TEMP;
DROP ROLE regress_locker;
DROP EXTENSION catalog;
