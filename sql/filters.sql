--
-- The filter language
--
-- filter_property.sql checks the answers at large; this file shows the rules.
--
CREATE EXTENSION catalog;
SELECT catalog.create_database('lake', location => 's3://lake');

-- The values of the partitions that a filter finds, or its error.
CREATE FUNCTION pg_temp.find(name text, filter text) RETURNS text LANGUAGE plpgsql AS $$
DECLARE
	detail text;
BEGIN
	RETURN (SELECT coalesce(string_agg(array_to_string(partition_values, '/', '(null)'), '  '), '(none)')
			FROM catalog.get_partitions('lake.' || name, filter));
EXCEPTION WHEN OTHERS THEN
	GET STACKED DIAGNOSTICS detail = PG_EXCEPTION_DETAIL;
	RETURN concat_ws(E'\n', SQLSTATE || ' ' || SQLERRM, nullif(detail, ''));
END $$;

CREATE FUNCTION pg_temp.try(name text, VARIADIC filters text[]) RETURNS TABLE (filter text, result text)
LANGUAGE sql AS $$ SELECT f, pg_temp.find(name, f) FROM unnest(filters) f $$;

-- Makes a table with one key.
CREATE PROCEDURE pg_temp.make(name text, key text, type text, vals text[]) LANGUAGE sql AS $$
	SELECT catalog.create_table('lake.' || name, 'payload int', partitioned_by => format('`%s` %s', key, type));
	SELECT catalog.add_partitions('lake.' || name, array_agg(catalog.partition_spec(ARRAY[key], ARRAY[v])::text))
	FROM unnest(vals) v;
$$;

--
-- Comparisons are by type, and find every spelling of a value.
--
CALL pg_temp.make('days', 'day', 'tinyint', '{-3,1,2,6,06,10,NULL}');
SELECT * FROM pg_temp.try('days', 'day = 6', 'day <> 6', 'day != 6', 'day < 2', 'day <= 2', 'day > 2', 'day >= 2',
	'2 < day', 'day IN (10, -3, 7)', 'day NOT IN (1, 6)', 'day BETWEEN 2 AND 6', 'day NOT BETWEEN 2 AND 6',
	'day BETWEEN 6 AND 2');
SELECT location FROM catalog.get_partitions('lake.days', 'day = 6');

-- The default partition is NULL, and only IS NULL finds it.
SELECT * FROM pg_temp.try('days', 'day IS NULL', 'day IS NOT NULL', 'day > 1', 'NOT day > 1', 'day = 1 OR day <> 1',
	'day = NULL', 'NOT day = NULL', 'day IN (1, NULL)', 'day NOT IN (1, NULL)', 'day NOT BETWEEN NULL AND 2',
	'TRUE', 'FALSE', 'NULL', 'NOT NULL', 'NULL OR day = 1', 'NOT (NULL AND day = 1)');

-- NOT binds tighter than AND, and AND than OR.  Case, spacing and parentheses are free.
SELECT * FROM pg_temp.try('days', 'day = 1 OR day > 1 AND day = 2', '(day = 1 OR day > 1) AND day = 2',
	'NOT day = 1 AND day < 6', 'not not DAY=1', '`Day`=+1', '((day) in (1, (2)) or day<=- 3)');

-- Numbers are compared exactly, even those that the key cannot hold.
SELECT * FROM pg_temp.try('days', 'day = 6.0', 'day = .6e1', $$day = '6'$$, 'day = 1.5', 'day > 1.5', 'day <= -2.5',
	'day < 1000', 'day = 262', 'day <> 262', 'day > -1e999999999999');

CALL pg_temp.make('prices', 'price', 'decimal(5,2)', '{-1.23,1.23,1.24,1.50}');
SELECT * FROM pg_temp.try('prices', 'price = 1.5', 'price = 1.234', 'price < 1.234', 'price >= 1.234',
	'price > -1.234', 'price < 1e100');

-- For a float, a literal means the float that is written so.
CALL pg_temp.make('ratios', 'ratio', 'float', '{-Infinity,-0.0,0.0,0.1,3.4028235E38,Infinity,NaN}');
SELECT * FROM pg_temp.try('ratios', 'ratio = 0.1', 'ratio = 0', $$ratio = 'NaN'$$, $$ratio > 'Infinity'$$,
	'ratio > 1e100', 'ratio = 1e100', 'ratio <= -1e100', 'ratio < 1e-100', 'ratio <= -1e-100');

-- A boolean key is a condition by itself.
CALL pg_temp.make('flags', 'done', 'boolean', '{true,false,NULL}');
SELECT * FROM pg_temp.try('flags', 'done', 'NOT done', 'done = FALSE', format('done = %L', true), 'done = 1');

--
-- Strings take either quote, doubled to escape it.  A backslash is special only in
-- E'...', which is what format() writes.
--
CALL pg_temp.make('odd', 'k', 'string', ARRAY['a/b:c d', 'a%2Fb', 'O''Brien', 'a"b', 'a\b', E'a\tb', 'a_b', 'é']);
SELECT * FROM pg_temp.try('odd', $$k = 'O''Brien'$$, $$k = "O'Brien"$$, $$k = "a""b"$$, $$k = 'a\b'$$, $$k = E'a\\b'$$,
	$$k = e'O\'Brien'$$, $$k IN ('a/b:c d', 'a%2Fb')$$, $$k = 'o''brien'$$, $$k = ''$$, $$k < 'a'$$);
SELECT catalog.count_partitions('lake.odd', $$k = E'a\tb'$$);

-- Each odd value is found by a filter, and dropped by one, alone.
BEGIN;
SELECT v, pg_temp.find('odd', format('k = %L', v)) = v AS found,
	   catalog.drop_partitions('lake.odd', filter => format('k = %L', v)) AS dropped
FROM unnest(ARRAY['a/b:c d', 'a%2Fb', 'O''Brien', 'a"b', 'a\b']) v;
ROLLBACK;
SELECT catalog.drop_partitions('lake.odd', filter => $$k = E'a\tb'$$);

-- In LIKE, _ is one character, % is any number, and a backslash escapes.
SELECT * FROM pg_temp.try('odd', $$k LIKE 'a%'$$, $$k NOT LIKE 'a%'$$, $$k LIKE 'a_b'$$, $$k LIKE 'a\_b'$$,
	$$k LIKE '%\%%'$$, $$k LIKE '%\\%'$$, $$k LIKE '_'$$, $$k LIKE '%__' AND k > 'b'$$, $$k LIKE 'a'$$,
	$$k NOT LIKE NULL$$, $$k LIKE 'a\'$$);

-- A pattern that would take a backtracking matcher for ever.
CALL pg_temp.make('runs', 'k', 'string', ARRAY[repeat('a', 1000)]);
SELECT catalog.count_partitions('lake.runs', format('k LIKE %L', repeat('%a', 500) || last))
FROM unnest(ARRAY['%b', '%a']) last;

-- Any literal can be a string, and then compares as one.
CALL pg_temp.make('labels', 'k', 'varchar(10)', '{07,10,7,2024-01-01,true}');
SELECT * FROM pg_temp.try('labels', 'k = 07', 'k < 2', $$k = DATE '2024-1-1'$$, 'k = TRUE',
	$$k = '2024-01-01 and more'$$, $$k < '2024-01-01 and more'$$);

-- As in PostgreSQL, comparisons ignore a char's padding and LIKE does not.
CALL pg_temp.make('codes', 'k', 'char(3)', '{eu,usa}');
SELECT * FROM pg_temp.try('codes', $$k = 'eu    '$$, $$k LIKE 'eu'$$, $$k LIKE 'eu '$$, $$k LIKE 'eu%'$$);

--
-- Dates and timestamps.  DATE and TIMESTAMP are also fine names for keys.
--
CALL pg_temp.make('dates', 'date', 'date', '{2024-01-02,2024-02-01,2024-02-02}');
CALL pg_temp.make('instants', 'timestamp', 'timestamp', '{2024-01-31 20:00:00,2024-02-01 00:00:00,2024-02-01T08:00+09}');
CREATE TEMP VIEW times AS
SELECT * FROM pg_temp.try('dates', $$date = '2024-02-01'$$, $$date < DATE '2024-02-01'$$,
	$$date = TIMESTAMP '2024-02-01 00:00'$$, $$date = TIMESTAMP '2024-02-01 12:00'$$,
	$$date < TIMESTAMP '2024-02-01 12:00'$$)
UNION ALL
SELECT * FROM pg_temp.try('instants', $$timestamp >= DATE '2024-02-01'$$,
	$$timestamp = TIMESTAMP '2024-01-31 23:00'$$, $$timestamp <= '2024-01-31 15:00-05'$$);

SET TimeZone = 'UTC';
SET DateStyle = 'ISO';
CREATE TEMP TABLE in_utc AS TABLE times;
TABLE in_utc;

-- The session's settings make no difference.
SET TimeZone = 'Asia/Tokyo';
SET DateStyle = 'SQL, DMY';
TABLE times EXCEPT TABLE in_utc;
RESET TimeZone;
RESET DateStyle;

--
-- Anything else is an error, never an empty or a full result.
--
SELECT * FROM pg_temp.try('days', 'day', '6', 'day =', 'day == 6', 'day = 6 garbage', 'day = 6;', 'day = 6 -- why',
	'day = 1 + 5', 'day = 6x', 'day = 1e', '(day = 6', 'day = 6)', 'day = 6 AND', '()', 'day IN ()', 'day IN (1,)',
	'day IN 1', 'day NOT = 1', 'day IS TRUE', 'day BETWEEN 1 OR 2', '1 < day < 3', 'abs(day) = 1',
	$$day LIKE '1%'$$, $$day = 'é' OR é = 'é$$, '`day = 6', $$day = E'\x36'$$);
SELECT catalog.drop_partitions('lake.days', filter => ' ');

-- A comparison has exactly one key.  Double quotes make a string, not a name.
SELECT * FROM pg_temp.try('days', $$"day" > '2'$$, '1 = 1', 'day = day', '6 IN (day)', 'NULL IS NULL', '(day = 1) = TRUE');

-- Keys and literals are checked even where the answer does not depend on them.
SELECT catalog.count_partitions('lake.days', 'TRUE OR payload = 1');
SELECT * FROM pg_temp.try('days', 'month = 1', $$FALSE AND day = 'six'$$, $$day NOT IN (NULL, '')$$, $$day = '1.5'$$,
	'day = TRUE', $$day = DATE '2024-01-01'$$);
SELECT * FROM pg_temp.try('dates', $$date = '2024-02-30'$$, $$date = DATE '01/02/2024'$$, 'date = 20240201',
	'date = 2024-02-01', $$date = '2024-02-01 12:00'$$, $$date < TIMESTAMP '2024-02-01 12:00+09'$$);

--
-- Pruning, and large filters
--
SELECT catalog.create_table('lake.grid', 'payload int', partitioned_by => 'x int, y int');
SELECT catalog.add_partitions('lake.grid', array_agg(format('x=%s/y=%s', x, y)))
FROM generate_series(0, 99) x, generate_series(0, 199) y;

-- Whether or not a filter names the leading key, most of the index goes unread.
CREATE FUNCTION pg_temp.scan(filter text, OUT matches bigint, OUT read_under_a_fifth boolean)
LANGUAGE plpgsql AS $$
DECLARE
	index regclass := 'catalog_internal.partitions_pkey';
	before bigint := pg_stat_get_xact_tuples_returned(index);
BEGIN
	matches := catalog.count_partitions('lake.grid', filter);
	read_under_a_fifth := pg_stat_get_xact_tuples_returned(index) - before < 20000 / 5;
END $$;
SELECT * FROM unnest(ARRAY['x = 70', 'x IN (3, 90) AND y > 197', 'y = 5', 'y BETWEEN 100 AND 102',
	'(x = 1 AND y = 2) OR (x = 80 AND y = 9)', 'x = 50 OR y = 199', 'y IS NULL', 'y <> 5']) filter, pg_temp.scan(filter);

-- Long filters are fine.

SELECT what, catalog.count_partitions('lake.grid', filter) AS found, expected
FROM (
	SELECT 'IN of 100,000', 'y IN (' || string_agg((i * 4)::text, ', ') || ')', 100 * 50
	FROM generate_series(0, 99999) i
	UNION ALL
	SELECT 'NOT IN of 100,000', 'y NOT IN (' || string_agg((i * 4)::text, ', ') || ')', 100 * 150
	FROM generate_series(0, 99999) i
	UNION ALL
	SELECT '10,000 ORs', string_agg('y = ' || i * 4, ' OR '), 100 * 50
	FROM generate_series(0, 9999) i
	UNION ALL
	SELECT '10,000 ANDs', string_agg('y <> ' || i * 4, ' AND '), 100 * 150
	FROM generate_series(0, 9999) i
	UNION ALL
	SELECT '100,000 pairs', string_agg(format('(x = %s AND y = %s)', i % 1000, i / 1000 * 4), ' OR '), 100 * 50
	FROM generate_series(0, 99999) i
	UNION ALL
	SELECT 'a level for each OR', repeat('(', 4096) || 'y = 0' || string_agg(' OR y = ' || i * 4 || ')', ''), 100 * 50
	FROM generate_series(1, 4096) i
	UNION ALL
	SELECT 'alternating levels', 'x = 7 AND ' || repeat('(', 4096) || 'y = 0' ||
		string_agg(format(' OR y = %s) AND y <> %s)', i * 4, i * 8), ''), 50
	FROM generate_series(1, 2048) i
) f(what, filter, expected);

SELECT what, pg_temp.find('days', filter) AS result
FROM (VALUES
	('4,097 levels', repeat('(', 4097) || 'day = 1' || repeat(')', 4097)),
	('100,000 parentheses', repeat('(', 100000)),
	('100,000 NOTs', repeat('NOT ', 100000) || 'day = 1'),
	('16 MB', rpad('day = 1', 16 * 1024 * 1024)),
	('a byte more', rpad('day = 1', 16 * 1024 * 1024 + 1))
) f(what, filter);

DROP EXTENSION catalog;
