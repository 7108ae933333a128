--
-- Dropping, undropping, replacing and renaming partitions
--
CREATE EXTENSION catalog;
SET search_path = catalog;
SET catalog.warehouse = '/w';

CREATE FUNCTION pg_temp.keys(first int, last int) RETURNS text[]
RETURN ARRAY(SELECT 'k=' || i FROM generate_series(first, last) i);

CREATE TEMP VIEW state AS
SELECT (SELECT string_agg(partition_name, ' ') FROM get_partitions('t')) AS live,
	   (SELECT string_agg(partition_name, ' ' ORDER BY partition_name)
		FROM dropped_partitions WHERE table_name = 't') AS dropped;

SELECT create_table('t', 'a int', 'k int'), add_partitions('t', pg_temp.keys(1, 8));

--
-- By name, by list or by filter
--
SELECT drop_partition('t', 'k=1'), drop_partition('t', 'k=1', if_exists => true);
SELECT drop_partition('t', 'k=02'); \echo :SQLSTATE
SELECT drop_partition('t', 'k=x', if_exists => true); \echo :SQLSTATE
SELECT drop_partitions('t', '{k=2,k=1,k=3}'); \echo :SQLSTATE
SELECT drop_partitions('t', '{k=2,k=1,k=2}', if_exists => true) AS listed,
	   drop_partitions('t', '{}') AS none,
	   drop_partitions('t', filter => 'k > 6') AS matched,
	   drop_partitions('t', filter => 'k > 6') AS again;

-- A filter that went missing must not drop everything.
SELECT drop_partitions('t'); \echo :SQLSTATE
SELECT drop_partitions('t', filter => ' '); \echo :SQLSTATE
SELECT drop_partitions('t', '{k=3}', 'k = 4'); \echo :SQLSTATE
SELECT undrop_partitions('t', ''); \echo :SQLSTATE
SELECT replace_partitions('t', '', '{}'); \echo :SQLSTATE

-- "purge" gives undrop up.
SELECT drop_partition('t', 'k=3', purge => true), drop_partitions('t', filter => 'k = 4', purge => true);
TABLE state;
SELECT full_name, location, dropped_by = current_user AS mine,
	   expires_at = dropped_at + '7 days' AS for_a_week
FROM dropped_partitions WHERE partition_name = 'k=1';

--
-- Undrop brings back the latest dropped version of each, as it was.
--
SELECT add_partition('t', 'k=1', '/second', '{"numRows": 5, "by": "etl"}', storage => '{"format": "orc"}');
SELECT created_at FROM get_partitions('t', 'k = 1') \gset
SELECT drop_partition('t', 'k=1'), alter_table('t', location => '/moved');
SELECT undrop_partitions('t', 'k < 8');
SELECT partition_name, location, properties, created_at = :'created_at' AS second
FROM get_partitions('t');
SELECT format FROM storage_descriptors WHERE partition_name = 'k=1';

-- The first k=1 is still dropped, and cannot come back over the second.
SELECT undrop_partitions('t', 'true'); \echo :SQLSTATE
TABLE state;

-- What has expired is gone at once, and maintenance frees its space.
SET catalog.undrop_retention = '0';
SELECT drop_partition('t', 'k=7'), undrop_partitions('t', 'k = 7');
RESET catalog.undrop_retention;
SELECT sum(cardinality(partitions)) AS stored FROM catalog_internal.dropped_partitions;
CALL run_maintenance();
SELECT sum(cardinality(partitions)) AS stored FROM catalog_internal.dropped_partitions;

--
-- After a replacement, exactly the given partitions match the filter.
--
SELECT replace_partitions('t', 'k >= 5', '{k=6,k=9}', '{/new/6,NULL}', ARRAY[NULL, '{"v": 2}']::jsonb[]);
SELECT partition_name, location, properties FROM get_partitions('t');
SELECT replace_partitions('t', 'k = 9', '{}');

-- One bad element, here the 150th of 200, changes nothing.
SELECT replace_partitions('t', 'true', pg_temp.keys(1, 149) || '{k=x}' || pg_temp.keys(151, 200)); \echo :SQLSTATE
SELECT replace_partitions('t', 'k <> 150', pg_temp.keys(1, 200)); \echo :SQLSTATE
SELECT replace_partitions('t', 'k > 0', '{k=}'); \echo :SQLSTATE
SELECT replace_partitions('t', 'true', '{k=1,k=1}'); \echo :SQLSTATE
TABLE state;

--
-- A rename keeps the location, and is not a drop.
--
SELECT rename_partition('t', 'k=2', 'k=20'), rename_partition('t', 'k=1', 'k=01');
SELECT partition_name, location, properties FROM get_partitions('t');
SELECT rename_partition('t', 'k=2', 'k=3'); \echo :SQLSTATE
SELECT rename_partition('t', 'k=20', 'k=6'); \echo :SQLSTATE
SELECT rename_partition('t', 'k=20', 'k=x'); \echo :SQLSTATE
TABLE state;

--
-- Dropped partitions are kept many to a row, and any of them can come back.
--
SELECT create_table('big', 'a int', 'k int'), add_partitions('big', pg_temp.keys(1, 100500));
CREATE TEMP VIEW chunks AS
SELECT count(*), sum(cardinality(partitions)) FROM catalog_internal.dropped_partitions
WHERE table_id = (SELECT id FROM catalog_internal.tables WHERE table_name = 'big');

-- This is more than a drop or an undrop holds in memory at a time.
SELECT drop_partitions('big', filter => 'true');
TABLE chunks;
SELECT undrop_partitions('big', 'k IN (1, 1000, 1001, 100500)');
TABLE chunks;
SELECT undrop_partitions('big', 'true');
TABLE chunks;
SELECT replace_partitions('big', 'k > 1', '{k=2}');
SELECT count_partitions('big'), * FROM chunks;

--
-- Widening a key changes how partitions compare, dropped ones too, but neither
-- their names nor their locations.
--
SELECT create_table('w', 'a int', 'n tinyint, d date'),
	   add_partitions('w', '{n=9/d=2026-01-02,n=09/d=2026-01-01,n=10/d=,n=-1/d=2026-01-03,n=100/d=2026-01-01}'),
	   drop_partitions('w', filter => 'n = 100') \gset
SELECT alter_column('w', 'n', data_type => 'bigint'), add_partition('w', 'n=5000000000/d=2026-01-01');
SELECT alter_column('w', 'n', data_type => 'decimal(22,2)'), add_partition('w', 'n=9.5/d=2026-01-01');
SELECT partition_name FROM get_partitions('w', 'n >= 9');

SELECT alter_column('w', 'n', data_type => 'string'), alter_column('w', 'd', data_type => 'timestamp');
SELECT undrop_partitions('w', $$n = '100'$$);
SELECT location FROM get_partitions('w');
SELECT partition_name FROM get_partitions('w', $$d > '2026-01-01 12:00:00'$$);
SELECT add_partition('w', 'n=09/d=2026-01-01'); \echo :SQLSTATE
SELECT alter_column('w', 'n', data_type => 'int'); \echo :SQLSTATE

-- Until vacuum, the index holds keys of the other type, even after a rollback.
SELECT create_table('r', 'a int', 'k int'), add_partitions('r', '{k=1,k=2,k=300}');
BEGIN;
SELECT alter_column('r', 'k', data_type => 'string');
SELECT partition_name FROM get_partitions('r', $$k <> '1'$$);
ROLLBACK;
SELECT partition_name FROM get_partitions('r', 'k <> 1');

SELECT * FROM check_integrity();
DISCARD TEMP;
DROP EXTENSION catalog;
