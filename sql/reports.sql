--
-- Reports on sizes, locations and missing partitions
--
CREATE EXTENSION catalog;
SET search_path = catalog;
SET DateStyle = ISO;

--
-- Summaries
--
SELECT create_database('sales', 's3://lake/sales'), create_database('empty'), use('sales'),
	   create_table('orders', 'id int', 'dt date, region string'),
	   add_partitions('orders', '{dt=2026-01-02/region=eu,dt=2026-01-03/region=eu,dt=/region=eu}'),
	   set_statistics('orders', 'dt=2026-01-02/region=eu', 10, 4, 1000),
	   set_statistics('orders', 'dt=2026-01-03/region=eu', total_bytes => 5000),
	   create_table('flat', 'id int'), set_statistics('flat', NULL, 1, 2, 30),
	   create_table('unloaded', 'id int', 'k int'), set_statistics('unloaded', row_count => 0),
	   register_table('ice', 's3://lake/sales/ice/metadata/1.json'),
	   create_view('v', 'SELECT 1', 'n int') \gset

-- The average is over the partitions that have both counts.
SELECT table_name, partition_count, partitions_with_statistics, row_count, file_count,
	   total_bytes, average_file_bytes
FROM table_summary ORDER BY 1;
SELECT database_name, table_count, view_count, partition_count, row_count, file_count, total_bytes,
	   newest_partition_age > '0' AS aged
FROM database_summary ORDER BY 1;

-- A backfill is the newest partition, but not the last.  The default partition is neither.
SELECT newest_partition FROM table_summary WHERE table_name = 'orders';
SELECT add_partition('orders', 'dt=2026-01-01/region=a%2Fb');
SELECT first_partition, last_partition, newest_partition,
	   newest_partition_at + newest_partition_age = statement_timestamp() AS aged
FROM table_summary WHERE table_name = 'orders';

-- A total that is too large stops at the largest bigint.
BEGIN;
SELECT set_statistics('orders', 'dt=2026-01-01/region=a%2Fb', 9223372036854775807);
SELECT row_count FROM table_summary WHERE table_name = 'orders';
ROLLBACK;

--
-- Who owns a path?
--
SELECT add_partition('orders', 'dt=2026-01-04/region=eu', 's3a://COLD/x/'),
	   alter_table('orders', location => 's3://lake/sales/orders_v2'),
	   add_partition('orders', 'dt=2026-01-05/region=eu'),
	   create_table('gone', 'a int'), drop_table('gone') \gset

SELECT path, object_type, table_name, partition_name, relative_path
FROM unnest(ARRAY[
	's3n://LAKE//sales/./orders_v2/dt=2026-01-05/region=eu/_tmp/0.parquet',
	's3://lake/sales/orders_v2/dt=2026-01-05/region=eu',
	's3://lake/sales/orders_v2/dt=2026-01-05/region=europe',
	's3://lake/sales/orders_v2/DT=2026-01-05/region=eu',
	's3://lake/sales/orders_v2/dt=2026-01-05',
	's3://lake/sales/orders_v2/dt=%00%/=%4',
	's3://lake/sales/orders_v2/dt=2026-01-02/region=eu',	-- it stayed behind
	's3://lake/sales/orders/dt=2026-01-02/region=eu/f',
	's3://lake/sales/orders/dt=2026-01-01/region=a%2Fb/f',
	's3://lake/sales/orders/dt=__HIVE_DEFAULT_PARTITION__/region=eu/f',
	's3://lake/sales/orders/dt=2026-01-04/region=eu/f',		-- it has a location of its own
	's3://cold/x/f',
	's3://cold/x/../y',
	's3://lake/sales/ice/data/f',
	's3://lake/sales/gone/f']) path
LEFT JOIN location_owner(path) ON true;

SELECT * FROM location_owner('s3://lake/sales/orders_v2/dt=2026-01-05/region=eu/f', all_levels => true);
SELECT location_owner('sales/orders');
SELECT location_owner(NULL);

-- Locations that differ only beyond what an index holds.
SELECT count(create_table(n, 'a int', 'k string', location => '/' || repeat('long/', 300) || n))
FROM unnest('{long_a,long_b}'::text[]) n;
SELECT table_name, length(relative_path)
FROM location_owner('file:/' || repeat('long/', 300) || 'long_b/k=' || repeat('x', 3000));

--
-- Overlaps
--
CREATE TEMP VIEW clashes AS
SELECT table_name, partition_name, overlap, other_full_name, other_partition_name
FROM location_overlaps ORDER BY 1, 2, 4, 5;
TABLE clashes;

-- Between tables.  The twins' partitions, which follow from that, are not listed.
BEGIN;
SELECT create_table('twin', 'a int', 'dt date, region string', location => 's3a://lake/sales/orders_v2/'),
	   add_partitions('twin', '{dt=2026-01-05/region=eu}'),
	   create_table('nested', 'a int', location => 's3://lake/sales/flat/nested'),
	   create_table('in_default', 'a int', location => 's3://lake/sales/orders/dt=2026-01-02/region=eu/x'),
	   create_table('around_own', 'a int', location => 's3://cold') \gset
TABLE clashes;
SELECT location, other_location FROM location_overlaps WHERE table_name = 'twin';
ROLLBACK;

-- Between the partitions of one table.
BEGIN;
SELECT add_partition('orders', 'dt=2026-02-01/region=same', 's3://cold/x'),
	   add_partition('orders', 'dt=2026-02-01/region=alias', 's3://lake/sales/orders/dt=2026-01-02/region=eu'),
	   add_partition('orders', 'dt=2026-02-01/region=above', 's3://lake/sales/orders_v2/dt=2026-01-05'),
	   add_partition('orders', 'dt=2026-02-01/region=apart', 's3://lake/sales/orders_v2/apart') \gset
TABLE clashes;
ROLLBACK;

--
-- Gaps
--
CREATE FUNCTION pg_temp.load(keys text, VARIADIC partitions text[]) RETURNS void LANGUAGE sql AS $$
	SELECT drop_table('t', if_exists => true), create_table('t', 'a int', keys),
		   add_partitions('t', partitions)
$$;

-- Days, by default from the first that there is to the last.
SELECT pg_temp.load('dt date', 'dt=2024-02-26', 'dt=2024-02-27', 'dt=2024-03-01', 'dt=2024-3-3', 'dt=') \gset
SELECT * FROM partition_gaps('t', 'DT');
SELECT first_missing, last_missing FROM partition_gaps('t', 'dt', since => '2024-02-25', until => '2024-03');
SELECT first_missing, last_missing FROM partition_gaps('t', 'dt', since => '2024-02-29', until => '2024-03-01');
SELECT first_missing, last_missing FROM partition_gaps('t', 'dt', $$dt > '2024-02-27'$$);
SELECT first_missing, last_missing FROM partition_gaps('t', 'dt', 'false', '2024', '2024');

-- An hour goes with its date, so a gap can span midnight and whole days.
SELECT pg_temp.load('dt string, region string, hour int',
	'dt=2026-01-01/region=eu/hour=21', 'dt=2026-01-01/region=us/hour=22',
	'dt=2026-01-03/region=eu/hour=2', 'dt=2026-01-03/region=eu/hour=3') \gset
SELECT * FROM partition_gaps('t', 'hour');
SELECT * FROM partition_gaps('t', 'dt, hour', since => '2026-01-03 01:30:00.5+00', until => '2026-01-03');
SELECT * FROM partition_gaps('t', 'dt');
SELECT series, first_missing, last_missing FROM partition_gaps('t', 'hour', per => '{region}');

-- A step that is a number makes it a plain number.
SELECT * FROM partition_gaps('t', 'hour', step => '1', since => '0', until => '23', per => '{dt}');

-- Gaps are spelt as the partitions are.
CREATE FUNCTION pg_temp.gaps(keys text, key text, step text, VARIADIC partitions text[])
RETURNS text LANGUAGE sql AS $$
	SELECT pg_temp.load(keys, VARIADIC partitions);
	SELECT string_agg(format('%s .. %s (%s)', first_missing, last_missing, missing_count), E'\n')
	FROM partition_gaps('t', key, step => step)
$$;
SELECT keys, step, pg_temp.gaps(keys, key, step, VARIADIC partitions::text[]) FROM (VALUES
	('ds string', 'ds', NULL, '{ds=20251230,ds=20260102}'),
	('ds int', 'ds', NULL, '{ds=20251230,ds=20260102}'),
	('ds int', 'ds', '1', '{ds=20251230,ds=20260102}'),
	('ds string', 'ds', NULL, '{ds=2026%2F01%2F01,ds=2026%2F01%2F03}'),
	('h string', 'h', NULL, '{h=2026-01-01-22,h=2026-01-02-01}'),
	('m string', 'm', NULL, '{m=2025-11,m=2026-02}'),
	('dt date, hr string', 'hr', NULL, '{dt=2026-01-01/hr=07,dt=2026-01-01/hr=10}'),
	('dt date, hr string', 'hr', NULL, '{dt=2026-01-01/hr=7,dt=2026-01-01/hr=10}'),
	('year int, month int, day int', 'day', NULL, '{year=2025/month=12/day=30,year=2026/month=1/day=2}'),
	('y string, m string, d string, h string', 'h', NULL, '{y=2026/m=01/d=31/h=22,y=2026/m=02/d=01/h=01}'),
	('dt date, hour int, min int', 'min', NULL, '{dt=2026-01-01/hour=0/min=15,dt=2026-01-01/hour=1/min=0}'),
	('ts timestamp', 'ts', NULL, '{ts=2026-01-01 07:30:00,ts=2026-01-01 11:05:00+01}'),
	('ts timestamp', 'ts', NULL, '{ts=1969-12-30 00:00:00,ts=1970-01-02 00:00:00}'),
	('dt date', 'dt', '1 week', '{dt=2026-01-05,dt=2026-01-12,dt=2026-02-02}'),
	('dt date', 'dt', '1 month', '{dt=2026-01-31,dt=2026-04-30}'),
	('region string, hour int', 'hour', NULL, '{region=eu/hour=1,region=us/hour=4}'),
	('n bigint', 'n', NULL, '{n=-999999999999999999,n=0,n=999999999999999999}'),
	('n string', 'n', '5', '{n=001,n=006,n=021}')) v (keys, key, step, partitions);

-- What does not fit is skipped, but not silently.
SELECT pg_temp.gaps('dt string', 'dt', NULL, 'dt=2026-01-01', 'dt=2026-01-03', 'dt=2026-02-30', 'dt=latest');

-- A stray value does not decide whether the key is a time or a number.
SELECT pg_temp.gaps('dt int', 'dt', NULL, 'dt=0', 'dt=20260131', 'dt=20260202');
SELECT pg_temp.gaps('n int', 'n', NULL, 'n=202612', 'n=202613', 'n=202615');

-- An empty table lacks whatever is asked for.
SELECT first_missing, last_missing FROM partition_gaps('unloaded', 'k');
SELECT first_missing, last_missing FROM partition_gaps('unloaded', 'k', since => '1', until => '5');

-- The same as a join with generate_series finds, when the sort spills.
SELECT pg_temp.load('dt date, hour string', VARIADIC array_agg(to_char(t, '"dt="YYYY-MM-DD"/hour="FMHH24')))
FROM generate_series(timestamp '2023-01-01', '2025-01-01', '1 hour') t WHERE md5(t::text) < 'c' \gset
SET work_mem = '64kB';
WITH found AS (SELECT generate_series(first_time, last_time, '1 hour')
			   FROM partition_gaps('t', 'hour', since => '2023', until => '2024')),
	 wanted AS (SELECT t FROM generate_series(timestamp '2023-01-01', '2024-12-31 23:00', '1 hour') t
				WHERE md5(t::text) >= 'c')
SELECT (SELECT count(*) > 4000 FROM found) AS many, count(*) AS differences
FROM ((TABLE found EXCEPT ALL TABLE wanted) UNION ALL (TABLE wanted EXCEPT ALL TABLE found)) d;
RESET work_mem;

SELECT partition_gaps('orders', 'region');
SELECT partition_gaps('orders', 'id');
SELECT partition_gaps('orders', 'dt', per => '{id}');
SELECT partition_gaps('orders', 'dt', step => '1 hour');
SELECT partition_gaps('orders', 'dt', step => '-1 month');
SELECT partition_gaps('orders', 'dt', step => '7');
SELECT partition_gaps('orders', 'dt', since => 'yesterday');
SELECT partition_gaps('orders', NULL);
SELECT partition_gaps('flat', 'id');
SELECT partition_gaps('ice', 'id');

--
-- Each role sees only what it may read.
--
SELECT create_table('nested', 'a int', location => 's3://lake/sales/flat/nested');
CREATE ROLE regress_reporter;
SET ROLE regress_reporter;
SELECT (SELECT count(*) FROM table_summary) AS tables, (SELECT count(*) FROM database_summary) AS databases,
	   (SELECT count(*) FROM location_overlaps) AS clashes,
	   (SELECT count(*) FROM location_owner('s3://lake/sales/flat/nested', true)) AS owners;
SELECT partition_gaps('orders', 'dt');
RESET ROLE;

-- An overlap shows only when both sides do.
SELECT grant_privilege('select', 'table', 'nested', 'regress_reporter'),
	   grant_privilege('update', 'table', 'flat', 'regress_reporter');
SET ROLE regress_reporter;
SELECT table_name FROM table_summary;
SELECT count(*) FROM location_overlaps;
SELECT full_name FROM location_owner('s3://lake/sales/flat/nested', true);
RESET ROLE;
SELECT grant_privilege('select', 'database', 'sales', 'regress_reporter');
SET ROLE regress_reporter;
SELECT table_name, overlap, other_full_name FROM location_overlaps;

-- A report on one table visits no other.
BEGIN;
CREATE FUNCTION pg_temp.tables_visited(query text) RETURNS jsonb LANGUAGE plpgsql AS $$
DECLARE
	plan jsonb;
BEGIN
	EXECUTE 'EXPLAIN (ANALYZE, FORMAT JSON) ' || query INTO plan;
	RETURN jsonb_path_query_array(plan, 'strict $.** ? (@."Function Name" starts with "table_")."Actual Loops"');
END $$;
SELECT query, pg_temp.tables_visited(query) FROM unnest(ARRAY[
	$$SELECT * FROM table_summary WHERE full_name = 'hive.sales.orders'$$,
	$$SELECT * FROM location_overlaps WHERE (database_name, table_name) = ('sales', 'orders')$$]) query;
ROLLBACK;
RESET ROLE;

SELECT * FROM check_integrity();
DISCARD TEMP;
DROP EXTENSION catalog;
DROP ROLE regress_reporter;
