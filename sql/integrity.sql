--
-- check_integrity() finds what foreign keys and constraints otherwise would
--
CREATE EXTENSION catalog;
SET search_path = catalog;

SELECT create_database('d', '/d'), use('d'),
	   create_table('t', 'a int', 'k int'), add_partitions('t', '{k=1,k=2}'),
	   add_partition('t', 'k=3', storage => '{"format": "orc"}'),
	   add_partition('t', 'k=4', storage => '{"format": "csv"}'), drop_partition('t', 'k=4'),
	   create_table('gone', 'a int'), drop_table('gone'),
	   register_table('ice', 'v1'), commit_table('ice', 'v1', 'v2'), commit_table('ice', 'v2', 'v3') \gset

-- The problems that a statement causes, with ids masked.  The damage is rolled back.
CREATE FUNCTION pg_temp.damage(statement text, OUT problem text, OUT object_name text, OUT detail text)
RETURNS SETOF record LANGUAGE plpgsql SET search_path = catalog_internal AS $$
BEGIN
	EXECUTE statement;
	RETURN QUERY SELECT c.problem, c.object_name,
		regexp_replace(c.detail, '(table|descriptor|list|most|object|up to) \d+', '\1 N')
	FROM catalog.check_integrity() c ORDER BY 1, 2, c.detail COLLATE "C";
	RAISE no_data_found;
EXCEPTION WHEN no_data_found THEN
	RETURN;
END $$;

-- Parents
SELECT * FROM pg_temp.damage('DELETE FROM namespaces WHERE database_name IS NULL');
SELECT * FROM pg_temp.damage($$DELETE FROM namespaces WHERE database_name = 'd'$$);
SELECT * FROM pg_temp.damage($$UPDATE tables SET database_name = 'e' WHERE table_name = 't'$$);

-- Names
SELECT * FROM pg_temp.damage($$UPDATE namespaces SET name_key = 'x' WHERE database_name = 'd';
	UPDATE tables SET name_key = 'y' WHERE table_name = 't';
	UPDATE dropped_tables SET name_key = 'z'$$);

-- A table that is neither live nor dropped, and one that is both
SELECT * FROM pg_temp.damage($$UPDATE tables SET name_key = NULL WHERE table_name = 't';
	UPDATE tables SET name_key = full_name WHERE table_name = 'gone'$$);

-- The descriptor of a table, of a partition and of a dropped partition
SELECT * FROM pg_temp.damage($$DELETE FROM descriptors WHERE location = '/d/gone'$$);
SELECT * FROM pg_temp.damage($$DELETE FROM descriptors WHERE storage ->> 'serde' ~ 'Orc'$$);
SELECT * FROM pg_temp.damage($$DELETE FROM descriptors WHERE storage ->> 'serde' ~ 'CSV'$$);

-- Columns and partition keys
SELECT * FROM pg_temp.damage('DELETE FROM column_lists');
SELECT * FROM pg_temp.damage($$UPDATE column_lists SET types = '{}'$$);
SELECT * FROM pg_temp.damage($$UPDATE tables SET key_types = '{}'$$);

-- History with a gap, without its end, and at odds with the pointer
SELECT * FROM pg_temp.damage('DELETE FROM history WHERE version = 2');
SELECT * FROM pg_temp.damage('DELETE FROM history WHERE version = 3');
SELECT * FROM pg_temp.damage($$UPDATE tables SET metadata_location = 'v9' WHERE table_name = 'ice'$$);

-- Rows of tables that are gone
SELECT * FROM pg_temp.damage($$DELETE FROM tables WHERE table_name IN ('t', 'gone')$$);

-- Keys of live and of dropped partitions
SELECT * FROM pg_temp.damage($$UPDATE partitions SET key = key || '\xff'::bytea$$);
SELECT * FROM pg_temp.damage($$UPDATE dropped_partitions SET partitions[1].key = ''$$);

-- Sequences, as after a restore that left them out
SELECT * FROM pg_temp.damage('ALTER SEQUENCE ids RESTART');
SELECT * FROM pg_temp.damage('ALTER SEQUENCE event_order RESTART');
SELECT * FROM pg_temp.damage('SELECT catalog.open_txn(); ALTER SEQUENCE txn_ids RESTART');
SELECT * FROM pg_temp.damage($$SELECT catalog.request_lock('table', 't'); ALTER SEQUENCE lock_ids RESTART$$);

--
-- Statistics, grants, events and the other objects
--
CREATE ROLE regress_grantee;
SELECT create_table('u', 'b int, c int, d int', 'k int'), add_partition('u', 'k=1'),
	   set_column_statistics('u', 'c', '{}', 'k=1'), create_index('u', 'i', '{d}'),
	   add_constraint('u', 'fk', 'foreign key', '{b}', 't', '{a}'),
	   create_materialized_view('m', 'select 1', 'a int', '{u}'), create_function('f', 'F'),
	   create_connector('c', 'jdbc', 'url'), grant_privilege('select', 'table', 'u', 'regress_grantee'),
	   create_listener('l', 'catalog.notify_listener', 'after', scope => 'u', scope_type => 'table') \gset
SELECT publish_events() \gset

-- References to what is gone
SELECT * FROM pg_temp.damage('DELETE FROM partitions');
SELECT * FROM pg_temp.damage($$UPDATE column_statistics SET table_id = 0, key = '';
	UPDATE constraints SET table_id = 0, referenced_id = 0; UPDATE grants SET object_id = 0;
	UPDATE listeners SET scope_id = 0; UPDATE view_sources SET view_id = 0;
	UPDATE definitions SET table_id = 0 WHERE object_type = 'index'$$);
SELECT * FROM pg_temp.damage($$UPDATE definitions SET catalog_name = 'x'$$);
SELECT * FROM pg_temp.damage($$UPDATE column_lists SET names = array_fill('x'::text, ARRAY[cardinality(names)])$$);

-- A source whose writers would leave no mark
SELECT * FROM pg_temp.damage('UPDATE tables SET is_watched = false');

-- An event that is missing at the start or in the middle, and one that is repeated
SELECT * FROM pg_temp.damage('DELETE FROM events WHERE event_id = 1');
SELECT * FROM pg_temp.damage('DELETE FROM events WHERE event_id = 3');
SELECT * FROM pg_temp.damage('UPDATE events SET event_id = 2 WHERE event_id = 3');

-- Ids that the sequence has yet to give
SELECT * FROM pg_temp.damage('UPDATE constraints SET id = 1000000');
SELECT * FROM pg_temp.damage('INSERT INTO stale_marks SELECT view_id, 1000000 FROM view_sources');

SELECT * FROM check_integrity();
DROP ROLE regress_grantee;
DISCARD TEMP;
DROP EXTENSION catalog;
