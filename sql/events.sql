--
-- The log of changes
--
CREATE EXTENSION catalog;
SET search_path = catalog;
CREATE ROLE regress_admin SUPERUSER;
CREATE ROLE regress_reader;
SET SESSION AUTHORIZATION regress_admin;

-- The events since the last call.
CREATE TEMP TABLE shown AS SELECT 0::bigint AS event_id;
CREATE FUNCTION pg_temp.news() RETURNS TABLE (id bigint, type text, object text, payload jsonb)
LANGUAGE sql AS $$
	WITH new AS (SELECT e.* FROM shown, read_events(shown.event_id) e),
		 moved AS (UPDATE shown SET event_id = greatest(event_id, (SELECT max(event_id) FROM new)))
	SELECT event_id, event_type, concat_ws('.', catalog_name, database_name, table_name), payload FROM new
$$;
CREATE TEMP VIEW news AS SELECT * FROM pg_temp.news();
\pset format unaligned

--
-- One event for each change or batch, named after it, with enough to act on.
--
SELECT last_event_id(), count(*) FROM read_events(0);
SELECT create_database('d', '/d'), create_table('d.t', 'a int', 'k int'),
	   add_partitions('d.t', '{k=2,k=1}'), add_partition('d.t', 'k=3', '/elsewhere', '{"p": "q"}'),
	   alter_partition('d.t', 'k=1', location => '/one'), rename_partition('d.t', 'k=2', 'k=4'),
	   drop_partitions('d.t', filter => 'k > 1'), undrop_partitions('d.t', 'k = 3'),
	   replace_partitions('d.t', 'k >= 3', '{k=5}') \gset
TABLE news;

SELECT alter_table('d.t', comment => 'new'), add_columns('d.t', 'b int'), rename_table('d.t', 'd.u'),
	   drop_table('d.u'), undrop_table('d.u', 'd.t'), relocate('/one', '/uno'),
	   grant_privilege('select, update', 'table', 'd.t', 'regress_reader'),
	   revoke_privilege('all', 'table', 'd.t', 'regress_reader'),
	   set_owner('catalog', 'hive', 'pg_monitor') \gset
TABLE news;

SELECT set_statistics('d.t', 'k=1', row_count => 7), set_column_statistics('d.t', 'a', '{"min": 1}'),
	   drop_statistics('d.t'), add_constraint('d.t', 'pk', 'primary key', '{a}'),
	   drop_constraint('d.t', 'pk'), create_view('d.v', 'SELECT 1', 'a int'), drop_view('d.v'),
	   create_function('d.f', 'a.B'), alter_function('d.f', 'a.C'),
	   create_connector('c', 'mysql', 'jdbc:mysql:c', '{"password": "hunter2"}'),
	   alter_connector('c', secrets => '{"password": "hunter3"}') \gset
SELECT id, type, object, payload ->> 'name' AS name, payload::text LIKE '%hunter%' AS tells FROM news;

-- What changes nothing, or fails, or is rolled back, leaves no event and no gap.
SELECT create_database('d', if_not_exists => true), add_partitions('d.t', '{k=1}', if_not_exists => true),
	   drop_partitions('d.t', filter => 'k = 9'), alter_table('d.t', comment => 'new'),
	   drop_table('d.none', if_exists => true), relocate('/d', '/e', dry_run => true) > 0 AS would_move;
SELECT replace_partitions('d.t', 'true', '{k=6,k=oops}');
BEGIN;
SELECT add_partition('d.t', 'k=6');
SAVEPOINT s;
SELECT add_partition('d.t', 'k=7'), publish_events();
ROLLBACK TO s;
SELECT add_partition('d.t', 'k=8');
COMMIT;
BEGIN;
SELECT drop_table('d.t'), publish_events();
ROLLBACK;

-- The events of one transaction share its id.
SELECT count(*), count(DISTINCT transaction_id) AS transactions, min(actor),
	   bool_and(event_time BETWEEN now() - interval '1 hour' AND now()) AS timely
FROM shown, read_events(shown.event_id);
SELECT id, payload -> 'partitions' FROM news;

-- A cascade tells of each object before the database.
SELECT drop_database('d', cascade => true);
SELECT id, type, object FROM news;

--
-- The same changes make the same events through the JDBC views.
--
SELECT create_database('ice');
BEGIN;
SELECT register_table('ice.t', '/t/metadata/1.json'),
	   commit_table('ice.t', '/t/metadata/1.json', '/t/metadata/2.json'),
	   commit_table('ice.t', '/t/metadata/1.json', '/t/metadata/2.json') AS replay,
	   rename_table('ice.t', 'ice.u'), drop_table('ice.u'),
	   alter_database('ice', properties => '{"k": "v"}') \gset
SELECT jsonb_agg(news) AS by_functions FROM news \gset
ROLLBACK;
INSERT INTO iceberg_tables VALUES ('hive', 'ice', 't', '/t/metadata/1.json');
UPDATE iceberg_tables SET metadata_location = '/t/metadata/2.json';
UPDATE iceberg_tables SET table_name = 'u';
DELETE FROM iceberg_tables;
INSERT INTO iceberg_namespace_properties VALUES ('hive', 'ice', 'k', 'v');
SELECT *, :'by_functions'::jsonb -> (row_number() OVER ())::int - 1 = to_jsonb(news) AS same FROM news;

--
-- An event gets its id when it is published, which a read-only reader cannot do.
--
SELECT last_event_id() AS start, create_database('a', '/a'), create_database('b', '/b') \gset
BEGIN READ ONLY;
SELECT count(*) FROM read_events(:start);
SELECT event_type, database_name FROM events WHERE event_id IS NULL ORDER BY 2;
SELECT publish_events();
ROLLBACK;

-- Nor can a role that has nothing to do with the catalog.
SET ROLE regress_reader;
SELECT publish_events(), last_event_id(), (SELECT count(*) FROM read_events(0)) AS read,
	   (SELECT count(*) FROM events) AS viewed;
RESET ROLE;
SELECT publish_events(), publish_events() AS again;
BEGIN READ ONLY;
SELECT event_id - :start AS n, database_name FROM read_events(:start);
SELECT event_id - :start AS n FROM read_events(:start, max_rows => 1);
SELECT count(*) FROM read_events(:start, 0);
COMMIT;
SELECT read_events(-1);
SELECT read_events(0, -1);
SELECT read_events(NULL);

--
-- A role gets the events of what it may select, with gaps for the others.
--
SELECT last_event_id() AS start, create_table('a.t', 'a int', 'k int'), create_table('b.t', 'a int', 'k int'),
	   grant_privilege('select', 'database', 'a', 'regress_reader'),
	   grant_privilege('update', 'database', 'b', 'regress_reader') \gset

-- More hidden events than are read at a time do not end the page.
SELECT count(add_partition('b.t', 'k=' || i)) FROM generate_series(1, 1500) i;
SELECT count(*) AS by_default FROM read_events(0);

-- It hears of a table leaving, and of a database's end, but not of what follows.
SELECT rename_table('a.t', 'b.moved'), add_partition('b.moved', 'k=1'), drop_database('a'),
	   create_database('a'), create_database('c', '/c'), create_table('c.t', 'a int'),
	   set_owner('table', 'c.t', 'regress_reader'), drop_table('c.t', purge => true) \gset
CALL run_maintenance();
SET ROLE regress_reader;
SELECT event_id - :start AS n, event_type, database_name, table_name FROM read_events(:start);
SELECT * FROM events EXCEPT SELECT * FROM read_events(0);
SELECT * FROM read_events(0) EXCEPT SELECT * FROM events;
RESET ROLE;

--
-- The manual's consumer does its work and moves its cursor in one transaction.
--
SELECT grant_privilege('select', 'table', 'b.moved', 'regress_reader'), publish_events();
SET ROLE regress_reader;
CREATE TEMP TABLE my_cursor AS SELECT catalog.last_event_id() AS event_id;
CREATE TEMP TABLE my_work (table_name text, partition_name text);
CREATE FUNCTION pg_temp.consume() RETURNS void LANGUAGE plpgsql AS $$
DECLARE
	after bigint;
	head bigint;
BEGIN
	SELECT event_id, catalog.last_event_id() INTO after, head FROM my_cursor FOR UPDATE;
	WITH batch AS (SELECT * FROM catalog.read_events(after, 100)),
		 work AS (INSERT INTO my_work
				  SELECT table_name, jsonb_array_elements_text(payload -> 'partitions')
				  FROM batch WHERE event_type = 'add_partitions')
	UPDATE my_cursor SET event_id = (
		SELECT greatest(after, max(event_id), CASE WHEN count(*) < 100 THEN head END) FROM batch);
END $$;
SELECT add_partitions('b.moved', '{k=2,k=3}');
BEGIN;
SELECT pg_temp.consume();
ROLLBACK;
SELECT pg_temp.consume(), pg_temp.consume();
TABLE my_work;

-- It moves past events that it may not see, so their trimming costs it nothing.
SELECT add_partition('b.t', 'k=0'), pg_temp.consume(), pg_temp.consume();
RESET ROLE;
SELECT event_id = last_event_id() AS at_the_end FROM my_cursor;

--
-- Trimming takes the oldest events.  A reader that needed them is told.
--
SELECT trim_events('1 hour');
SELECT trim_events('-1 hour');

-- Event 60 is old too, but would leave a gap.
UPDATE catalog_internal.events SET event_time = event_time - interval '2 hours'
WHERE event_id <= 50 OR event_id = 60;
SELECT trim_events('1 hour');
SELECT read_events(10);
\echo :LAST_ERROR_SQLSTATE
SELECT read_events(49);
SELECT event_id FROM read_events(50, 1);

-- Maintenance trims by catalog.event_retention.  Ids go on even if no event is left.
SHOW catalog.event_retention;
SET catalog.event_retention = '0';
CALL run_maintenance();
SELECT count(*), last_event_id() FROM events;
SET ROLE regress_reader;
SET catalog.event_retention = '1 day';
SELECT add_partition('b.moved', 'k=4'), pg_temp.consume();
SELECT event_id, partition_name FROM my_cursor, my_work ORDER BY 2;
RESET ROLE;

-- The grants that were kept only for old events went with them.
SELECT count(*) FROM catalog_internal.grants WHERE retired_at IS NOT NULL;

SELECT * FROM check_integrity();
RESET SESSION AUTHORIZATION;
DISCARD TEMP;
DROP ROLE regress_admin, regress_reader;
DROP EXTENSION catalog;
