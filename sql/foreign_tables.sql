--
-- Partitions as foreign tables: importing and reading
--
CREATE EXTENSION catalog;
SET DateStyle = ISO;
SET TimeZone = 'UTC';
SET search_path = public, catalog;
CREATE SCHEMA parts;

SELECT create_database('sales', 's3://lake/sales'),
	   create_table('sales.Orders', 'id bigint', 'dt date, region string'),
	   create_table('sales.hits', 'line string', 'hour int'),
	   create_table('sales.flat', 'id bigint'),
	   register_table('sales.clicks', 's3://lake/clicks/1.json'),
	   add_partitions('sales.orders', ARRAY(
		   SELECT format('dt=%s/region=%s', date '2026-01-01' + day, region)
		   FROM generate_series(0, 99) day, unnest('{ap,eu,us}'::text[]) region)),
	   add_partitions('sales.hits', '{hour=7,hour=07,hour=10,hour=}'),
	   alter_partition('sales.hits', 'hour=10', '/ten', '{"numRows": 5, "totalSize": 60, "by": "me"}') \gset

CREATE TEMP VIEW imported AS
SELECT relname, ftoptions FROM pg_foreign_table JOIN pg_class c ON c.oid = ftrelid ORDER BY 1;
CREATE TEMP VIEW imported_columns AS
SELECT relname, attname, format_type(atttypid, atttypmod), attfdwoptions
FROM pg_attribute JOIN pg_class c ON c.oid = attrelid WHERE relkind = 'f' AND attnum > 0
ORDER BY 1, attnum;

--
-- IMPORT FOREIGN SCHEMA
--
BEGIN;
IMPORT FOREIGN SCHEMA "hive.SALES" LIMIT TO ("ORDERS") FROM SERVER catalog INTO parts;
TABLE imported;
ROLLBACK;
BEGIN;
IMPORT FOREIGN SCHEMA sales EXCEPT ("Orders", absent) FROM SERVER catalog INTO parts;
TABLE imported;
ROLLBACK;
IMPORT FOREIGN SCHEMA absent FROM SERVER catalog INTO parts;
IMPORT FOREIGN SCHEMA sales LIMIT TO (absent) FROM SERVER catalog INTO parts;
IMPORT FOREIGN SCHEMA sales LIMIT TO (flat) FROM SERVER catalog INTO parts;
IMPORT FOREIGN SCHEMA sales LIMIT TO (clicks) FROM SERVER catalog INTO parts;
IMPORT FOREIGN SCHEMA sales FROM SERVER catalog INTO parts OPTIONS (fast 'yes');

-- Names that need quoting, that are too long, or that are spoken for.
BEGIN;
SELECT create_database('odd', '/odd'),
	   create_table('odd.`it''s "a".b; --`', 'c int',
		   format('`select` int, `a''b"c` int, _location int, _location_1 int, xmin int, %1$sa int, %1$sb int', repeat('k', 63))),
	   create_table('odd.' || repeat('t', 63) || 'a', 'c int', 'k int'),
	   create_table('odd.' || repeat('t', 63) || 'b', 'c int', 'k int') \gset
SET LOCAL client_min_messages = warning;
IMPORT FOREIGN SCHEMA odd FROM SERVER catalog INTO parts;
SELECT regexp_replace(relname, '_[0-9a-f]{8}$', '_<hash>') AS relname, right(ftoptions[1], 22) FROM imported ORDER BY 2;
SELECT attname, right(attfdwoptions[1], 20) FROM imported_columns WHERE relname LIKE 'it%' LIMIT 7;
INSERT INTO parts."it's ""a"".b; --" VALUES (1, 2, 3, 4, 5, 6, 7) RETURNING _location_2, left(_location, 80);
SAVEPOINT s;
SELECT repeat('t', 63) AS start \gset
\set VERBOSITY terse
IMPORT FOREIGN SCHEMA odd LIMIT TO (:start) FROM SERVER catalog INTO public;
\set VERBOSITY default
ROLLBACK;

-- Only partitioned tables are imported.
IMPORT FOREIGN SCHEMA sales FROM SERVER catalog INTO parts;
TABLE imported;
SELECT * FROM imported_columns WHERE relname = 'orders';
SELECT hour, _partition, _location, _properties, _row_count, _total_bytes,
	   _created_at = created_at AS created
FROM parts.hits JOIN get_partitions('sales.hits') ON partition_name = _partition ORDER BY 1, 2;

-- By hand, columns go by their names, in any order, and only the keys are required.
CREATE FOREIGN TABLE mine (gone int, _location text, region text, day date OPTIONS (key 'DT'))
SERVER catalog OPTIONS (table_name 'hive.sales.orders');
ALTER FOREIGN TABLE mine DROP gone;
SELECT mine FROM mine LIMIT 1;
ALTER FOREIGN TABLE mine OPTIONS (DROP table_name);
ALTER FOREIGN TABLE mine OPTIONS (SET table_name 'sales.orders');
ALTER FOREIGN TABLE mine OPTIONS (key 'dt');
ALTER FOREIGN TABLE mine ALTER region OPTIONS (attribute '_size');
ALTER FOREIGN TABLE mine ALTER day OPTIONS (attribute '_location');
ALTER FOREIGN TABLE mine ADD dt date;
TABLE mine;
ALTER FOREIGN TABLE mine DROP dt;

--
-- Each type, whatever the settings.  Values that PostgreSQL cannot hold come last.
--
SELECT create_table('sales.types', 'c int',
	'a boolean, b tinyint, c2 bigint, d float, e double, f decimal(5,2), g char(3), h varchar(3), i binary,
	 j uuid, k date, l time(3), m timestamp, n timestamp_ns, o interval year to month, p interval day to second') \gset
IMPORT FOREIGN SCHEMA sales LIMIT TO (types) FROM SERVER catalog INTO parts;
BEGIN;
SET LOCAL DateStyle = 'SQL, DMY';
SET LOCAL TimeZone = 'Asia/Kolkata';
SET LOCAL IntervalStyle = iso_8601;
SET LOCAL extra_float_digits = -10;
INSERT INTO parts.types VALUES (true, -128, 1e18, 0.1, 1.0 / 3, 1.5, 'é', 'a/b', 'é',
	'A0EEBC99-9C0B-4EF8-BB6D-6BB9BD380A11', '0044-03-15 BC', '7:30:00.25', '2026-01-02 05:30',
	'1969-12-31 23:59:59.5', '-14 months', '-26:00:00.5');
COMMIT;
SELECT add_partition('sales.types', 'a=/b=/c2=/d=/e=/f=/g=/h=/i=/j=/k=/l=/m=+999999-01-01/'
	'n=1969-12-31 23:59:59.999999999/o=9999999999-0/p=9999999999 00:00:00');
SET IntervalStyle = postgres;
SELECT attname, format_type, to_jsonb(x) ->> attname AS value, _partition ->> attname AS spelling
FROM imported_columns, parts.types x WHERE relname = 'types' AND attname !~ '^_' AND a
ORDER BY attname COLLATE "C";
SELECT m, n, o, p FROM parts.types
WHERE m = 'infinity' AND n = '1969-12-31 23:59:59.999999' AND o IS NULL AND p IS NULL;
INSERT INTO parts.types (b) VALUES (128);
INSERT INTO parts.types (i) VALUES ('\xff');
INSERT INTO parts.types (k) VALUES ('infinity');
INSERT INTO parts.types (o) VALUES ('1 day');

-- A stored value of the wrong type is NULL.  Only engines can store one.
UPDATE catalog_internal.partitions SET key = '\xfe00' || bytea 'late' || '\x00' WHERE location = '/ten';
SELECT hour, _partition FROM parts.hits WHERE hour IS NULL;

--
-- Conditions on keys become a filter.  "Rows Removed" is what that let through in vain.
--
CREATE FUNCTION pg_temp.plan(query text) RETURNS SETOF text LANGUAGE plpgsql AS $$
DECLARE
	line text;
BEGIN
	FOR line IN EXECUTE 'EXPLAIN (ANALYZE, BUFFERS OFF, COSTS OFF, TIMING OFF, SUMMARY OFF) ' || query LOOP
		CONTINUE WHEN line ~ '^ *(Filter|Lake Table):';
		RETURN NEXT regexp_replace(line, '(rows=\d+)\.00', '\1');
	END LOOP;
END $$;
CREATE FUNCTION pg_temp.scan(condition text) RETURNS text
RETURN (SELECT string_agg(regexp_replace(line, '^ +|Foreign Scan on \w+ ', ''), E'\n')
		FROM pg_temp.plan('SELECT FROM parts.orders WHERE ' || condition) line);

EXPLAIN (COSTS OFF) SELECT * FROM parts.orders WHERE dt >= '2026-04-01' AND _row_count > 0;
SELECT pg_temp.scan(condition) FROM (VALUES
	($$dt BETWEEN '2026-01-02' AND '2026-01-03' AND region <> 'eu'$$),
	($$'2026-01-03' > dt OR dt IS NULL OR (region IN ('eu', NULL) AND dt > '2026-04-09')$$),
	($$region IS NOT NULL AND region NOT IN ('ap', 'us')$$),
	($$region LIKE 'e%x'$$),
	($$dt < to_date('2026-01-09', 'YYYY-MM-DD') - 7$$),
	($$dt <= timestamp '2026-01-02 12:00'$$),
	($$dt = timestamptz '2026-01-02 00:00+00'$$),
	($$dt > 'infinity'$$),
	($$region < 'b'$$),
	-- These, or parts of them, cannot.
	($$region < 'b' COLLATE "ucs_basic" OR upper(region) = 'EU'$$),
	($$dt = date '2026-01-01' + (random() * 0)::int$$),
	($$(dt = '2026-01-01' AND _location LIKE '%eu') OR dt = '2026-01-02'$$)
) v (condition);

-- Parameters.
SET plan_cache_mode = force_generic_plan;
PREPARE recent (date, text[]) AS SELECT dt, region FROM parts.orders WHERE dt >= $1 AND region = ANY ($2);
SELECT pg_temp.plan($$EXECUTE recent ('2026-04-09', '{eu,us}')$$);
SELECT pg_temp.plan($$EXECUTE recent (NULL, '{eu}')$$);
SELECT pg_temp.plan($$EXECUTE recent ('2026-04-09', NULL)$$);
EXECUTE recent ('2026-04-09', '{eu}');
RESET plan_cache_mode;

-- A join drives a scan for each of its rows.
CREATE TEMP TABLE wanted (day date, place text);
INSERT INTO wanted VALUES ('2026-01-05', 'eu'), ('2026-02-01', 'us');
ANALYZE wanted;
SELECT pg_temp.plan('SELECT FROM wanted JOIN parts.orders ON dt = day AND region = place');
SELECT pg_temp.plan('SELECT FROM wanted LEFT JOIN parts.orders ON dt BETWEEN day AND day + 1');
SELECT day, (SELECT max(_partition::text) FROM parts.orders WHERE dt < day AND region = place) FROM wanted;

-- Estimates: counted when few, and from statistics after ANALYZE.
CREATE FUNCTION pg_temp.estimate(query text, OUT plan json) LANGUAGE plpgsql AS
$$ BEGIN EXECUTE 'EXPLAIN (FORMAT JSON) ' || query INTO plan; plan := plan #> '{0,Plan,Plan Rows}'; END $$;
SELECT pg_temp.estimate('TABLE parts.orders') AS whole,
	   pg_temp.estimate($$SELECT FROM parts.orders WHERE dt < '2026-01-08' AND region = 'eu'$$) AS week;
INSERT INTO parts.orders SELECT date '2020-01-01' + day, 'eu' FROM generate_series(1, 1700) day;
ANALYZE catalog_internal.partitions, parts.orders;
SELECT pg_temp.estimate('TABLE parts.orders') AS whole,
	   pg_temp.estimate($$SELECT FROM parts.orders WHERE region = 'eu'$$) AS eu,
	   pg_temp.estimate($$SELECT DISTINCT region FROM parts.orders$$) AS regions;

-- A function can read a table that it has only just made.
DO $$
BEGIN
	PERFORM create_table('sales.fresh', 'c int', 'k int');
	IMPORT FOREIGN SCHEMA sales LIMIT TO (fresh) FROM SERVER catalog INTO parts;
	INSERT INTO parts.fresh VALUES (1);
	ASSERT (SELECT k FROM parts.fresh) = 1;
	DROP FOREIGN TABLE parts.fresh;
END $$;

-- A cursor streams from its own snapshot, and a reader writes nothing.
BEGIN;
DECLARE hours CURSOR FOR SELECT _partition FROM parts.hits;
FETCH hours;
DELETE FROM parts.hits;
FETCH ALL hours;
ROLLBACK;
BEGIN READ ONLY;
SELECT count(*), pg_current_xact_id_if_assigned() FROM parts.orders;
ROLLBACK;

--
-- The lake table changes underneath, even under a kept plan.
--
SELECT alter_column('sales.orders', 'dt', data_type => 'string') \gset
EXECUTE recent ('2026-04-09', '{eu}');
SELECT drop_table('sales.orders') \gset
EXECUTE recent ('2026-04-09', '{eu}');
INSERT INTO parts.orders VALUES ('2026-01-01', 'eu');
SELECT create_table('sales.orders', 'id bigint', 'dt date, country string') \gset
TABLE parts.orders;
SELECT drop_table('sales.orders'), create_table('sales.orders', 'id bigint', 'dt date, region string, hour int') \gset
DELETE FROM parts.orders;
ALTER FOREIGN TABLE parts.orders ADD hour int;
INSERT INTO parts.orders (dt, region, hour) VALUES ('2026-01-01', 'eu', 7) RETURNING _partition;

SELECT * FROM check_integrity();
DEALLOCATE recent;
DISCARD TEMP;
DROP FOREIGN TABLE mine, parts.orders, parts.hits, parts.types;
DROP SCHEMA parts;
DROP EXTENSION catalog;
