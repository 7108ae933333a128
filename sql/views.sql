--
-- Views, temporary views and materialized views
--
CREATE EXTENSION catalog;
SET search_path = catalog;
SET catalog.warehouse = 's3://lake';

SELECT create_table('t', 'a int', 'k int'), add_partitions('t', '{k=1,k=2,k=3}'),
	   create_table('flat', 'a int'), create_table('other', 'a int', 'k int'),
	   register_table('ice', 'v1'), commit_table('ice', 'v1', 'v2') \gset
SELECT max(event_id) AS seen FROM read_events(0) \gset
\set show 'SELECT table_name, dialect, query, is_temporary, comment FROM views ORDER BY 1, 2'

--
-- A view is a table with a query in each dialect.
--
SELECT create_view('v', 'select `a` from t', 'a int', comment => 'first'),
	   alter_view('v', 'select "a" from t', dialect => 'Trino');
:show;
SELECT table_type, format, location, version FROM get_table('v');
SELECT column_name, data_type FROM columns WHERE table_name = 'v';

-- Replacing keeps the other dialects only while the columns are the same.
SELECT create_view('v', 'select a from t', 'a int', 'spark', or_replace => true),
	   create_view('v', 'select a from t', 'a int', 'spark', or_replace => true) AS no_op,
	   create_view('v', 'select 0', 'z int', if_not_exists => true) AS no_op;
SELECT alter_view('v', '', dialect => 'hive') \gset
:show;
SELECT create_view('v', 'select a, k from t', 'a int, k int', or_replace => true) \gset
:show;

SELECT create_view('V', 'q', 'a int'); \echo :SQLSTATE
SELECT create_view('w', 'q', 'a int, A int'); \echo :SQLSTATE
SELECT create_view('w', '', 'a int'); \echo :SQLSTATE
SELECT alter_view('v', ''); \echo :SQLSTATE
SELECT create_view('w', 'q', 'a int', or_replace => true, if_not_exists => true); \echo :SQLSTATE
SELECT create_view('t', 'q', 'a int', or_replace => true); \echo :SQLSTATE
SELECT alter_view('t', 'q'); \echo :SQLSTATE
SELECT drop_view('t'); \echo :SQLSTATE
SELECT drop_table('v'); \echo :SQLSTATE
SELECT add_partition('v', 'k=1'); \echo :SQLSTATE
SELECT mark_refreshed('v'); \echo :SQLSTATE

SELECT rename_table('v', 'w'), drop_view('w'), drop_view('w', if_exists => true) AS no_op,
	   undrop_table('w', 'v');
SELECT event_type, table_name, payload ->> 'table_type' AS table_type FROM read_events(:seen);

--
-- A temporary view is in the same views, follows transactions, and makes no event.
--
SELECT max(event_id) AS seen FROM read_events(0) \gset
SELECT create_view('Tmp', 'select 1', 'one int', temporary => true),
	   create_view('tmp', 'values 1', 'one int', 'trino', or_replace => true, temporary => true),
	   alter_view('tmp', comment => 'mine') \gset
BEGIN;
SELECT drop_view('tmp'), create_view('undone', 'q', 'a int', temporary => true);
ROLLBACK;
:show;
SELECT table_type, is_temporary, table_exists('TMP') FROM get_table('tmp');
SELECT column_name, data_type FROM columns WHERE table_name = 'tmp';
SELECT count(*) AS events FROM read_events(:seen);

SELECT create_view('tmp', 'q', 'a int', temporary => true); \echo :SQLSTATE
SELECT create_view('t', 'q', 'a int', temporary => true); \echo :SQLSTATE
SELECT create_view('nope.x', 'q', 'a int', temporary => true); \echo :SQLSTATE

-- Not even another role on this connection sees it.
CREATE ROLE regress_other SUPERUSER;
SET ROLE regress_other;
SELECT table_exists('tmp');
RESET ROLE;
DROP ROLE regress_other;

-- It is gone with its connection, and with what a pooler does between clients.
\connect
SET search_path = catalog;
SELECT table_exists('tmp'), create_view('tmp', 'q', 'a int', temporary => true);
DISCARD ALL;
SET search_path = catalog;
SELECT table_exists('tmp');

--
-- A materialized view starts fresh.
--
SELECT create_materialized_view('m', 'select 1', 'n bigint', '{t,flat,ice,T}') \gset
SELECT sources, is_stale, refreshed_at, format, location FROM materialized_views;

SELECT create_materialized_view('x', 'q', 'a int', '{}'); \echo :SQLSTATE
SELECT alter_view('m', sources => '{}'); \echo :SQLSTATE
SELECT create_materialized_view('x', 'q', 'a int', '{nope}'); \echo :SQLSTATE
SELECT create_materialized_view('x', 'q', 'a int', '{v}'); \echo :SQLSTATE
SELECT alter_view('m', sources => '{m}'); \echo :SQLSTATE
SELECT create_view('m', 'q', 'a int', or_replace => true); \echo :SQLSTATE

-- Is it stale after these calls?  They are rolled back.
CREATE FUNCTION pg_temp.stales(calls text, OUT stale boolean) LANGUAGE plpgsql AS $$
BEGIN
	EXECUTE 'SELECT ' || calls;
	SELECT is_stale INTO stale FROM materialized_views WHERE table_name = 'm';
	RAISE no_data_found;
EXCEPTION WHEN no_data_found THEN
	RETURN;
END $$;
SELECT drop_partition('t', 'k=3'), mark_refreshed('m') \gset

-- Each of these is a real change.
SELECT calls, pg_temp.stales(calls) FROM unnest(ARRAY[
	$$add_partition('t', 'k=9')$$,
	$$drop_partition('t', 'k=1')$$,
	$$undrop_partitions('t', 'true')$$,
	$$replace_partitions('t', 'k = 1', '{k=1}')$$,
	$$rename_partition('t', 'k=1', 'k=9')$$,
	$$alter_partition('t', 'k=1', '/elsewhere')$$,
	$$alter_table('flat', '/elsewhere')$$,
	$$commit_table('ice', 'v2', 'v3')$$,
	$$rollback_table('ice', 1)$$,
	$$rename_table('t', 'u'), add_partition('u', 'k=9')$$,
	$$drop_table('t'), mark_refreshed('m')$$,
	$$drop_table('t'), mark_refreshed('m'), undrop_table('t')$$,
	$$alter_view('m', 'select 2')$$,
	$$alter_view('m', columns => 'n string')$$,
	$$alter_view('m', sources => '{t}')$$]) calls;

-- None of these is.
SELECT calls, pg_temp.stales(calls) FROM unnest(ARRAY[
	$$'all of the above, rolled back'$$,
	$$add_partition('t', 'k=1', if_not_exists => true)$$,
	$$drop_partitions('t', filter => 'k > 100')$$,
	$$alter_partition('t', 'k=1', properties => '{}')$$,
	$$commit_table('ice', 'v1', 'v2')$$,
	$$add_partition('other', 'k=1')$$,
	$$set_statistics('t', 'k=1', 5), set_column_statistics('t', 'a', '{}')$$,
	$$alter_table('t', '/for/new/partitions', 'a comment'), rename_table('t', 'u')$$,
	$$relocate('s3://lake', 's3://moved')$$,
	$$alter_view('m', 'values 1', dialect => 'trino', comment => 'x')$$,
	$$alter_view('m', sources => '{ice,flat,t}')$$,
	$$add_partition('t', 'k=9'), mark_refreshed('m')$$]) calls;

-- A new table under a dropped source's name is a source only once it is named.
SELECT drop_table('flat'), create_table('flat', 'a int'), mark_refreshed('m') \gset
SELECT sources, is_stale FROM materialized_views;
SELECT alter_view('m', sources => '{t,flat,ice}'), mark_refreshed('m') \gset
SELECT sources, is_stale, refreshed_at IS NOT NULL AS refreshed FROM materialized_views;

-- A view of a view goes stale when that is refreshed.
SELECT create_materialized_view('mm', 'select 2', 'n bigint', '{m}'), add_partition('t', 'k=4') \gset
SELECT table_name, is_stale FROM materialized_views ORDER BY 1;
SELECT mark_refreshed('m') \gset
SELECT table_name, is_stale FROM materialized_views ORDER BY 1;

-- A column's statistics outlast a change to the case of its name.
SELECT set_column_statistics('m', 'n', '{"min": 1}'), alter_view('m', columns => 'N bigint') \gset
SELECT column_name, min FROM get_column_statistics('m');

-- Maintenance bounds what a view that nobody refreshes can gather.
SELECT drop_view('mm', purge => true), count(add_partition('t', 'k=' || k)) FROM generate_series(10, 1010) k;
CALL run_maintenance();
SELECT is_stale, (SELECT count(*) FROM catalog_internal.stale_marks) AS marks FROM materialized_views;

SELECT * FROM check_integrity();
DISCARD TEMP;
DROP EXTENSION catalog;
