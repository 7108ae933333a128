--
-- Replication: bad input, location maps, and writes to a replica
--
-- One catalog plays both parts: its exports are kept, and the extension is then
-- created again.  test/t/replication.pl compares two catalogs.
--
CREATE EXTENSION catalog;
SET search_path = catalog;
CREATE TEMP TABLE exports (name text, lines jsonb[]);
CREATE FUNCTION pg_temp.export(text) RETURNS jsonb[] RETURN (SELECT lines FROM exports WHERE name = $1);

SELECT create_database('d', 's3://lake/d'), create_database('other', 's3://lake/other'),
	   create_table('d.t', 'a int, b int', 'k int', storage => '{"serde_properties": {"path": "s3://lake/d/t"}}'),
	   add_partitions('d.t', '{k=1,k=2,k=3,k=4}', '{NULL,NULL,s3://lake/own,s3://lakeside/own}'),
	   set_column_statistics('d.t', 'a', '{"min": 1}', 'k=1'), create_index('d.t', 'i', '{a}'),
	   register_table('d.ice', 's3://lake/d/ice/metadata/1.json'), create_function('d.f', 'F'),
	   create_materialized_view('d.m', 'select 1', 'a int', '{d.t}'),
	   create_table('other.hidden', 'a int'), add_constraint('d.t', 'u', 'unique', '{a}'),
	   add_constraint('d.t', 'outside', 'foreign key', '{a}', 'other.hidden', '{a}'),
	   create_connector('n', 'mysql', 'url', '{"password": "hunter2"}') \gset
SELECT publish_events() AS first \gset
INSERT INTO exports SELECT 'snapshot', array_agg(r) FROM export_database('d') r;

-- These two have one position, since their changes are not published.
SELECT add_partition('d.t', 'k=5'), drop_partition('d.t', 'k=4'), drop_function('d.f') \gset
INSERT INTO exports SELECT 'early', array_agg(r) FROM export_changes('d', :first) r;
SELECT drop_partition('d.t', 'k=5'), create_function('d.g', 'G') \gset
INSERT INTO exports SELECT 'late', array_agg(r) FROM export_changes('d', :first) r;
SELECT publish_events() \gset
SELECT last_event_id() AS second \gset
INSERT INTO exports SELECT 'published', array_agg(r) FROM export_changes('d', :first) r;
SELECT commit_table('d.ice', 's3://lake/d/ice/metadata/1.json', 's3://lake/d/ice/metadata/2.json'),
	   drop_view('d.m', purge => true), alter_table('d.t', comment => 'new') \gset
INSERT INTO exports SELECT 'next', array_agg(r) FROM export_changes('d', :second) r;

-- Changes name only the partitions that changed.  Nothing of other objects gets out.
SELECT name, lines[1] -> 'after' AS after, lines[1] -> 'position' AS position, lines[1] -> 'events' AS events,
	   (SELECT string_agg(concat_ws(' ', r ->> 'kind', r ->> 'name', r -> 'dropped',
			nullif(jsonb_path_query_array(r, '$.partitions.name'), '[]')), ', ') FROM unnest(lines) r),
	   lines::text ~ 'hunter2|hidden|outside' AS leaks
FROM exports;

-- A standby can export.
BEGIN READ ONLY;
SELECT (SELECT count(*) FROM export_database('d')), (SELECT count(*) FROM export_changes('d', :first));
SELECT pg_current_xact_id_if_assigned() IS NULL AS none_assigned;
COMMIT;

SELECT export_changes('d', -1);
SELECT export_changes('d', 1000);
SELECT export_changes('d', NULL);
SELECT export_database('missing');
SELECT trim_events('0') \gset
SELECT export_changes('d', :first);

-- A database that is created again is another.
SELECT drop_database('d', cascade => true), create_database('d') \gset
INSERT INTO exports SELECT 'namesake', array_agg(r) FROM export_database('d') r;
INSERT INTO exports SELECT 'its changes', array_agg(r) FROM export_changes('d', last_event_id()) r;

DROP EXTENSION catalog;
CREATE EXTENSION catalog;

--
-- Bad input
--
\set SHOW_CONTEXT never
SELECT pg_temp.export('snapshot') AS snapshot \gset
CREATE FUNCTION pg_temp.refusal(lines jsonb[], map jsonb = NULL) RETURNS text LANGUAGE plpgsql AS $$
BEGIN
	PERFORM apply_export(lines, map);
	RAISE no_data_found;
EXCEPTION
	WHEN no_data_found THEN RETURN 'accepted';
	WHEN OTHERS THEN RETURN SQLSTATE || ' ' || SQLERRM;
END $$;

SELECT what, pg_temp.refusal(bad) FROM pg_temp.export('snapshot') s, LATERAL (VALUES
	('empty', '{}'), ('null', '{NULL}'), ('garbage', '{1}'), ('headless', s[2:]),
	('truncated', trim_array(s, 1)), ('a row lost', s[:2] || s[4:]),
	('reordered', s[:1] || s[3] || s[2] || s[4:]), ('twice', s || s),
	('mixed', s[:1] || (pg_temp.export('early'))[2:]),
	('newer', (s[1] || '{"format": 2}') || s[2:]),
	('unknown kind', s[:1] || (s[2] || '{"kind": "x"}') || s[3:]),
	('no format', ARRAY(SELECT CASE r ->> 'name' WHEN 'ice' THEN r - 'format' ELSE r END FROM unnest(s) r)),
	('no snapshot', pg_temp.export('early'))) v (what, bad);
SELECT map, pg_temp.refusal(:'snapshot', map)
FROM unnest('{[],"{\"/a\": 1}","{\"a\": \"/b\"}","{\"/a\": \"b\"}"}'::jsonb[]) map;
SELECT apply_export_from('missing');
BEGIN;
DECLARE numbers CURSOR FOR SELECT 1;
SELECT apply_export_from('numbers');
ROLLBACK;

-- Each value, at any depth, is replaced by others.  None may cause an internal error.
WITH RECURSIVE parts (n, path, value) AS (
	SELECT n::int, '{}'::text[], r FROM unnest(:'snapshot'::jsonb[]) WITH ORDINALITY u (r, n)
	UNION ALL
	SELECT n, path || key, part FROM parts, LATERAL (
		SELECT * FROM jsonb_each(CASE jsonb_typeof(value) WHEN 'object' THEN value END)
		UNION ALL SELECT '0', value -> 0 WHERE jsonb_typeof(value) = 'array' AND value <> '[]') m (key, part))
SELECT DISTINCT left(pg_temp.refusal(s[:n - 1] || jsonb_set(s[n], path, other) || s[n + 1:]), 2) AS class
FROM parts, pg_temp.export('snapshot') s, unnest('{"null",-7,"\"x\"",[[1]]}'::jsonb[]) other
WHERE path <> '{}' ORDER BY 1;
SELECT count(*) AS events FROM events;

--
-- Locations, and the order of exports
--
SELECT apply_export(:'snapshot', '{"s3://lake": "/copy", "s3://lake/d/t/k=2": "/cold"}');
SELECT full_name, location, metadata_location FROM tables ORDER BY 1;
SELECT serde_properties FROM storage_descriptors WHERE table_name = 't';
SELECT partition_name, location FROM get_partitions('d.t');

SELECT apply_export(pg_temp.export('next'));
SELECT apply_export(pg_temp.export('namesake'));
SELECT apply_export(pg_temp.export('its changes'));
SELECT apply_export(pg_temp.export('late'), '{}');

SELECT apply_export(pg_temp.export('late'));
SELECT apply_export(pg_temp.export('early'));
SELECT apply_export(:'snapshot');
SELECT apply_export(pg_temp.export('published'));
SELECT partition_name FROM get_partitions('d.t');

-- A listener can refuse a change, and with it the export.
CREATE FUNCTION public.veto(jsonb) RETURNS void LANGUAGE plpgsql AS $$ BEGIN RAISE 'vetoed'; END $$;
SELECT create_listener('l', 'public.veto', 'before', '{commit_table}'),
	   pg_temp.refusal(pg_temp.export('next')), drop_listener('l');
SELECT apply_export(pg_temp.export('next'));
SELECT full_name, comment, metadata_location FROM tables ORDER BY 1;
SELECT full_name, position, location_map FROM replication_status;

-- What was purged at the source can be undropped here.
SELECT full_name, (SELECT count(*) FROM file_work) AS file_work FROM dropped_tables;

--
-- Writes to a replica
--
SELECT drop_database('d', cascade => true), (SELECT count(*) FROM check_integrity()) AS problems;
SELECT count(*) FROM replication_status;
SELECT apply_export(:'snapshot'), create_function('d.g', 'Mine'), pg_temp.refusal(pg_temp.export('late'));
SELECT drop_table('d.t'), pg_temp.refusal(pg_temp.export('late'));

-- A snapshot puts it right, and can change the map.
SELECT create_table('d.t', 'mine int'), apply_export(:'snapshot', '{"s3://lake": "/again"}');
SELECT full_name, location FROM tables UNION ALL SELECT full_name, class_name FROM functions ORDER BY 1;

-- Maintenance leaves a replica's partitions to the source, until the replica takes over.
SELECT alter_table('d.t', properties => '{"partition.retention.period": "1ms"}') \gset
CALL run_maintenance();
SELECT count_partitions('d.t');
SELECT finish_replication('d'), finish_replication('d') AS again;
CALL run_maintenance();
SELECT count_partitions('d.t');
SELECT pg_temp.refusal(:'snapshot'), pg_temp.refusal(pg_temp.export('late'));

SELECT * FROM check_integrity();
DISCARD TEMP;
DROP FUNCTION public.veto;
DROP EXTENSION catalog;
