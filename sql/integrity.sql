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
		regexp_replace(c.detail, '(table|descriptor|list|most) \d+', '\1 N')
	FROM catalog.check_integrity() c ORDER BY 1, 2, 3;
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

SELECT * FROM check_integrity();
DISCARD TEMP;
DROP EXTENSION catalog;
