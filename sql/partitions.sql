--
-- Adding, altering and listing partitions
--
CREATE EXTENSION catalog;
SET search_path = catalog;
SET catalog.warehouse = '/w';
SELECT create_table('orders', 'id bigint', 'Region string, hour int');

--
-- A partition is given by its name, with keys in any order and case.
--
SELECT add_partition('orders', 'HOUR=10/region=eu');
SELECT add_partition('orders', 'region=eu/hour=10'); \echo :SQLSTATE
SELECT add_partition('orders', 'region=eu/hour=10', '/ignored', if_not_exists => true);

-- Values are case-sensitive and keep their spelling.  There are two ways to say NULL.
SELECT add_partitions('orders', ARRAY[
	'region=EU/hour=10', 'region=eu/hour=9', 'region=eu/hour=09', 'region=eu/hour=-1',
	'region=eu/hour=', 'region=__HIVE_DEFAULT_PARTITION__/hour=1']);
SELECT add_partition('orders', 'region=/hour=1'); \echo :SQLSTATE

-- Listings are in typed key order.
SELECT partition_name, partition_values, location FROM get_partitions('orders');

-- Identity is the spelling; comparison is by type.
SELECT location FROM get_partitions('orders', 'hour = 9');
SELECT count_partitions('orders'), count_partitions('orders', 'hour IS NULL') AS nulls,
	   count_partitions('orders', 'hour > 9') AS late;

-- Names that do not fit the table
SELECT add_partition('orders', 'eu/10'); \echo :SQLSTATE
SELECT add_partition('orders', ''); \echo :SQLSTATE
SELECT add_partition('orders', 'region=eu'); \echo :SQLSTATE
SELECT add_partition('orders', 'region=eu/hour=1/HOUR=2'); \echo :SQLSTATE
SELECT add_partition('orders', 'region=eu/minute=1'); \echo :SQLSTATE
SELECT add_partition('orders', 'region=eu/hour=noon'); \echo :SQLSTATE
SELECT add_partition('orders', 'region=eu/hour=2147483648'); \echo :SQLSTATE
SELECT create_table('strict', 'a int', 'k int NOT NULL');
SELECT add_partition('strict', 'k='); \echo :SQLSTATE

-- Tables that have no partitions here
SELECT create_table('flat', 'a int'), register_table('ice', '/ice/metadata/1.json');
SELECT add_partition('flat', 'k=1'); \echo :SQLSTATE
SELECT add_partitions('ice', '{}'); \echo :SQLSTATE
SELECT count_partitions('ice'); \echo :SQLSTATE
SELECT count_partitions('nothing'); \echo :SQLSTATE

--
-- A batch is all or nothing, and its error names the culprit.
--
SELECT create_table('t', 'a int', 'k int'), add_partition('t', 'k=1');
SELECT add_partitions('t', '{k=2,k=x,k=3}'); \echo :SQLSTATE
SELECT add_partitions('t', '{k=2,k=1,k=0}'); \echo :SQLSTATE
SELECT add_partitions('t', '{k=2,K=2}'); \echo :SQLSTATE
SELECT add_partitions('t', '{k=2,NULL}'); \echo :SQLSTATE
SELECT add_partitions('t', '{k=2,k=3}', '{/a}'); \echo :SQLSTATE
SELECT add_partitions('t', '{k=2,k=3}', '{/a,b}'); \echo :SQLSTATE
SELECT add_partitions('t', '{k=2,k=3}', properties => ARRAY['{}', '[]']::jsonb[]); \echo :SQLSTATE
SELECT count_partitions('t'), add_partitions('t', '{}');

-- if_not_exists counts only the new.  A NULL location or properties is the default.
SELECT add_partitions('t', '{k=3,k=1,k=2}', '{s3://cold/3,/ignored,NULL}',
	ARRAY[NULL, '{"x": 0}', '{"numRows": 10, "totalSize": "007", "by": "etl"}']::jsonb[],
	if_not_exists => true);
SELECT partition_name, location, properties FROM get_partitions('t');

-- Of repeats within such a batch the first wins, as if they were added one by one.
SELECT add_partitions('strict', array_agg('k=' || i % 3), array_agg('/try/' || i), if_not_exists => true)
FROM generate_series(1, 100) i;
SELECT partition_name, location FROM get_partitions('strict');

--
-- Altering
--
SELECT alter_partition('t', 'k=2', properties => '{"numRows": null, "numFiles": 2}'),
	   alter_partition('t', 'k=1', location => 's3://cold/1'),
	   alter_partition('t', 'k=3', storage => '{"format": "orc"}') \gset
SELECT alter_partition('t', 'k=03', location => '/x'); \echo :SQLSTATE

-- Changing the table leaves its partitions where and as they are.
SELECT alter_table('t', location => '/moved', storage => '{"format": "avro"}'),
	   add_partition('t', 'k=4'), add_partition('t', 'k=5', storage => '{"format": "csv"}') \gset
SELECT full_name, partition_name, location, properties FROM partitions WHERE table_name = 't';

-- This view has the table, and the partitions that are stored otherwise.
SELECT partition_name, location, format FROM storage_descriptors
WHERE table_name = 't' ORDER BY 1 NULLS FIRST;

--
-- Awkward values come back unchanged and distinct, and filter and drop find each.
--
SELECT create_table('odd', 'a int', 'v string');
CREATE TEMP TABLE odd AS
SELECT v, partition_spec('{v}', ARRAY[v])::text AS name
FROM unnest(ARRAY['a/b:c d', 'a%2Fb', 'a/b', $$O'Brien$$, 'a"b', 'a\b', '..', ' é ']) v;
SELECT add_partitions('odd', array_agg(name)) FROM odd;
SELECT v, p.partition_values = ARRAY[v] AS same, p.location
FROM odd, get_partitions('odd', format('v = %L', v)) p;
SELECT count(*) FILTER (WHERE drop_partition('odd', name)) FROM odd;

--
-- Paging.  "after" need not exist, and combines with a filter.
--
SELECT create_table('many', 'a int', 'k int'), add_partitions('many', array_agg('k=' || i))
FROM generate_series(2, 5000, 2) i;
SELECT partition_name FROM get_partitions('many', after => 'k=8', max_rows => 2);
SELECT partition_name FROM get_partitions('many', 'k IN (2, 98, 100, 4000)', 'k=99');
SELECT count(*) FROM get_partitions('many', max_rows => 0);
SELECT get_partitions('many', max_rows => -1); \echo :SQLSTATE
SELECT get_partitions('many', after => 'k=x'); \echo :SQLSTATE

-- Pages of one step through spellings of one value, too.
WITH RECURSIVE page (n, name) AS (
	SELECT 1, partition_name FROM get_partitions('orders', max_rows => 1)
	UNION ALL
	SELECT n + 1, partition_name FROM page, get_partitions('orders', after => name, max_rows => 1))
SELECT array_agg(name ORDER BY n) = ARRAY(SELECT partition_name FROM get_partitions('orders')) AS same
FROM page;

-- A listing that outgrows work_mem spills.
SET work_mem = '64kB';
SELECT count(*), count(DISTINCT location) FROM get_partitions('many');

SELECT * FROM check_integrity();
DISCARD TEMP;
DROP EXTENSION catalog;
