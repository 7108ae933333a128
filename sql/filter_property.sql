--
-- Random filters return exactly what PostgreSQL returns for the same predicate on an
-- ordinary typed table, and in the same order.  And the conditions that a foreign table
-- turns into filters never change a result.
--
CREATE EXTENSION catalog;
SELECT catalog.create_database('lake', location => 's3://lake');

-- PostgreSQL's side needs these to read values as ours does.
SET TimeZone = 'UTC';
SET IntervalStyle = sql_standard;
SET jit = off;

-- A Lehmer generator, since random() differs between major versions.
CREATE TEMP SEQUENCE state;
SELECT setval('state', 20261224);

CREATE FUNCTION pg_temp.roll(sides int) RETURNS int LANGUAGE sql
RETURN setval('state', currval('state') * 48271 % 2147483647) / 16 % sides;

CREATE FUNCTION pg_temp.pick(choices text[]) RETURNS text LANGUAGE plpgsql AS
$$ BEGIN RETURN choices[1 + pg_temp.roll(cardinality(choices))]; END $$;

-- PostgreSQL has no nanoseconds, so its side holds those timestamps as numbers.
CREATE FUNCTION pg_temp.seconds(spelling text) RETURNS numeric IMMUTABLE LANGUAGE sql
RETURN extract(epoch FROM regexp_replace(spelling, '\.\d+', '')::timestamptz)
	+ coalesce(substring(spelling FROM '\.\d+')::numeric, 0);

--
-- For each type: the values that partitions have, which filters also use in quotes,
-- and further literals, most of which lie between values or outside the type.
--
CREATE TEMP TABLE types (
	id			serial,
	type		text,
	pg_type		text,
	vals		text[],
	literals	text[],
	conversion	text DEFAULT '%s'	-- of a literal, on PostgreSQL's side
);

INSERT INTO types (type, pg_type, vals, literals) VALUES
('boolean', 'boolean', '{false,true,TRUE,f}', '{TRUE,false}'),
('tinyint', 'smallint', '{-128,-1,0,1,2,07,7,+7,127}',
	'{-129,-128,-128.5,-0.5,-0,0.5,1,1.0,1.5,7,7e0,126.5,127,127.5,128,1000}'),
('smallint', 'smallint', '{-32768,-257,-256,-255,0,255,256,511,32767}',
	'{-1e5,-256.5,-256,254,255,255.5,256,2.56e2,512,32767,32768}'),
('int', 'integer', '{-2147483648,-65537,-65536,-1,-0,0,65535,65536,2147483647}',
	'{-2147483649,-65536,-1,-1e-30,0,1e-30,65535,.65536e5,2147483647,2147483648}'),
('bigint', 'bigint',
	'{-9223372036854775808,-9223372036854775807,-4294967297,0,1,4294967295,4294967296,9223372036854775807}',
	'{-1e30,-9223372036854775809,-9223372036854775808.5,-9223372036854775808,-9223372036854775807.5,
	  0,4294967295.5,9223372036854775806.5,9223372036854775807,9223372036854775807.5,18446744073709551617}'),
('double', 'float8', '{-Infinity,-1.7976931348623157E308,-1.5,-0.0,0.0,4.9E-324,0.1,1.0E10,1e10,Infinity,NaN}',
	'{-2,-1.5,0,1e-300,0.1,0.10000000000000002,10000000000,1e300}'),
('decimal(5,2)', 'numeric(5,2)', '{-999.99,-10,-1.5,-1.05,-1,0,0.00,0.01,1.23,1.5,1.50,100}',
	'{-1000,-999.991,-1.5,-1.049,-1.001,-1,-1e-70,0,1e-70,0.01,1.23,1.234,15e-1,100,1e70}'),
('decimal(38,38)', 'numeric(38,38)',
	'{-0.99999999999999999999999999999999999999,-1e-38,0,1e-38,2e-38,0.1,0.10000000000000000000000000000000000001}',
	'{-1,-1e-38,-9e-39,9e-39,9e-40,1e-38,1.5e-38,0.1,0.100000000000000000000000000000000000001,1}'),
('string', 'text COLLATE "C"', $${A,a,"a ",a%,a_c,"a\\b",ab,abab,abc,b/c,it's,é,éa,日本}$$,
	$${'',' ','aa','abd','z','è'}$$),
('varchar(3)', 'varchar(3) COLLATE "C"', '{1,10,9,a,ab,abc,abd,b,ééé}', $${'','abcd','ab ','éééé'}$$),
('char(3)', 'char(3) COLLATE "C"', '{" "," a",a,"a  ","a b",ab,abc,é,"é "}', $${'','a     ','abcd','b'}$$),
('binary', 'bytea', '{0,A,a,aa,ab,abc,b,~}', $${'','aaa','c'}$$),
('fixed[2]', 'bytea', '{00,AB,aa,ab,ba,zz}', $${'','a','abc','b'}$$),
('uuid', 'uuid',
	'{00000000-0000-0000-0000-000000000000,00000000-0000-0000-0000-0000000000ff,00000000-0000-0000-0000-000000000100,
	  a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11,A0EEBC99-9C0B-4EF8-BB6D-6BB9BD380A11,
	  fe000000-0000-0000-0000-000000000000,ffffffff-ffff-ffff-ffff-ffffffffffff}',
	$${'80000000-0000-0000-0000-000000000000'}$$),
('date', 'date', '{0001-01-01,1969-12-31,1970-01-01,1970-09-13,1970-09-14,2024-02-29,2024-03-01,2024-3-1,9999-12-31}',
	$${DATE '2024-02-29',DATE '2000-01-01',TIMESTAMP '1969-12-31 12:00',TIMESTAMP '2024-02-29 00:00:00.001',
	   TIMESTAMP '2024-03-01 00:00:00'}$$),
('time(3)', 'time(3)', '{00:00:00,00:00:00.001,00:04:15,00:04:16,7:30,07:30:00,12:00:00.5,23:59:59.999}',
	$${'00:00:00.0005','12:00','23:59:59.9999'}$$),
('timestamp', 'timestamptz',
	'{0001-01-01 00:00:00,1969-12-31 23:59:59.5,1970-01-01 00:00:00,2024-01-01,2024-01-01T09:00:00+09,
	  2024-01-01 00:00:00.000001,2023-12-31 19:00:00-05:30,2024-01-01T00:30:00Z,9999-12-31 23:59:59.999999}',
	$${DATE '2024-01-01',TIMESTAMP '1969-12-31 23:59:59',TIMESTAMP '2024-01-01 00:30','2024-01-01 01:30+0100'}$$),
('timestamp_ntz', 'timestamp',
	'{1900-02-28 12:00:00,1969-12-31 23:59:59.999999,1970-01-01 00:00:00,2024-03-10 02:30:00,2024-03-10T02:30:00.0,
	  2024-03-10 02:30:00.25,2038-01-19 03:14:08}',
	$${DATE '1970-01-01',DATE '2024-03-10',TIMESTAMP '2024-03-10 02:30:00.1'}$$),
('interval year to month', 'interval', '{-10-0,-1-2,-0-1,0-0,0-11,1-0,01-00,21-4}', $${'0-6','100-0'}$$),
('interval day to second', 'interval',
	'{-2 00:00:00,-1 02:03:04.5,-0 00:00:00.25,0 00:00:00,0 00:00:00.25,0 23:59:59,1 00:00:00,400 12:00:00}',
	$${'-1 02:03:04','0 12:00:00'}$$),
('decimal(38,0)', 'numeric(38,0)', '{-99999999999999999999999999999999999999,-100,-99,0,9,10,1e2,101,1e37}',
	'{-1e38,-99.5,0.1,10,100,100.5,1e37,1e38}');

INSERT INTO types (type, pg_type, conversion, vals, literals) VALUES
('float', 'real', '(%s)::real', '{-Infinity,-3.4028235E38,-0.1,-0.0,0,1.4E-45,0.1,1.5,1.6777216E7,Infinity,NaN}',
	'{-0.1,0,0.1,0.100000001,1,1.5,16777217,1e38}'),
('timestamp_ns', 'numeric', 'pg_temp.seconds(%s)',
	'{1969-12-31 23:59:59.999999999,1970-01-01 00:00:00,1970-01-01 00:00:00.000000001,2024-01-01 00:00:00.000000255,
	  2024-01-01 00:00:00.000000256,2024-01-01T00:00:00.000000256,2024-01-01 00:00:01}',
	$${'2024-01-01','2024-01-01 00:00:00.000000257'}$$),
('timestamptz_ns', 'numeric', 'pg_temp.seconds(%s)',
	'{1969-12-31 23:59:59.999999999,1970-01-01 00:59:59.999999999+01,1970-01-01 00:00:00Z,
	  2024-01-01 00:00:00.123456789,2024-01-01 00:00:00.123456788-00:01,2024-06-01 00:00:00}',
	$${'2024-01-01','2024-01-01 00:00:00.12345679'}$$);

-- Every type comes first, second and third in some table.
CREATE TEMP TABLE tables AS
SELECT id, ARRAY[id, (id + 6) % 24 + 1, (id + 14) % 24 + 1] AS type_ids FROM types;

-- Keys with many values make groups that are worth skipping over.
INSERT INTO types (type, pg_type, vals, literals) VALUES
('int', 'integer', ARRAY(SELECT generate_series(-100, 400, 2)), '{-101,-1,3,254.5,255,257,399}'),
('string', 'text COLLATE "C"', ARRAY(SELECT 'a' || to_hex(i * 7) FROM generate_series(1, 150) i), $${'a','ab','b'}$$);
INSERT INTO tables VALUES (25, '{2,25,1}'), (26, '{1,11,26}'), (27, '{25,1,1}'), (28, '{15,1,25}');

--
-- Make each table twice.  Under some leading values nearly every combination of the
-- other two exists, and under others hardly any.
--
CREATE PROCEDURE pg_temp.build(id int, a types, b types, c types) LANGUAGE plpgsql AS $$
DECLARE
	x text;
	y text;
	z text;
	density int;
	name text;
	names text[];
	tuples text[];
BEGIN
	FOREACH x IN ARRAY a.vals || NULL::text LOOP
		density := CASE WHEN pg_temp.roll(4) = 0 AND x IS NOT NULL THEN 5 ELSE 85 END;
		FOREACH y IN ARRAY b.vals || NULL::text LOOP
			FOREACH z IN ARRAY c.vals || NULL::text LOOP
				CONTINUE WHEN pg_temp.roll(100) >= density;
				name := catalog.partition_spec('{a,b,c}', ARRAY[x, y, z]);
				names := names || name;
				tuples := tuples || format('(%L, %s, %s, %s)', name,
					format(a.conversion, quote_nullable(x)),
					format(b.conversion, quote_nullable(y)),
					format(c.conversion, quote_nullable(z)));
			END LOOP;
		END LOOP;
	END LOOP;

	PERFORM catalog.create_table('lake.t' || id, 'payload int',
		partitioned_by => format('a %s, b %s, c %s', a.type, b.type, c.type));
	PERFORM catalog.add_partitions('lake.t' || id, names);

	EXECUTE format('CREATE TEMP TABLE t%s (name text, a %s, b %s, c %s, tiebreak bigint)',
		id, a.pg_type, b.pg_type, c.pg_type);
	EXECUTE format('INSERT INTO t%s VALUES %s', id, array_to_string(tuples, ', '));

	-- PostgreSQL has no opinion on the order of two spellings of one value.
	EXECUTE format($q$UPDATE t%s SET tiebreak = p.ordinality
		FROM catalog.get_partitions('lake.t%1$s') WITH ORDINALITY p
		WHERE p.partition_name::text = name$q$, id);
END $$;

--
-- The generator.  Each function returns two texts: ours, then PostgreSQL's.  They
-- differ only where a type has a conversion.
--
CREATE FUNCTION pg_temp.fill(template text, x text[], y text[] DEFAULT NULL) RETURNS text[]
LANGUAGE sql RETURN ARRAY[format(template, x[1], y[1]), format(template, x[2], y[2])];

CREATE FUNCTION pg_temp.literal(t types) RETURNS text[] LANGUAGE plpgsql AS $$
DECLARE
	die int := pg_temp.roll(30);
	literal text := 'NULL';
BEGIN
	IF die >= 12 THEN
		literal := quote_literal(pg_temp.pick(t.vals));
	ELSIF die > 0 THEN
		literal := pg_temp.pick(t.literals);
	END IF;
	RETURN ARRAY[literal, format(t.conversion, literal)];
END $$;

CREATE FUNCTION pg_temp.comparison(keys types[]) RETURNS text[] LANGUAGE plpgsql AS $$
DECLARE
	n int := 1 + pg_temp.roll(3);
	t types := keys[n];
	key text := format(pg_temp.pick('{%s,%s,%s,(%s)}'), chr(96 + n));
	negation text := pg_temp.pick('{""," NOT"}');
	operator text := pg_temp.pick('{=,=,=,<>,!=,<,<=,>,>=}');
	die int := pg_temp.roll(12);
	x text[] := pg_temp.literal(t);
	pattern text := '';
BEGIN
	IF die < 4 AND t.type ~ 'string|char|binary|fixed' THEN
		FOR i IN 0 .. pg_temp.roll(4) LOOP
			pattern := pattern || pg_temp.pick('{%,%,%,_,_,a,a,a,b,c," ",é}'::text[] ||
				CASE WHEN t.pg_type <> 'bytea' THEN ARRAY['\%', '\_', '\\'] END);
		END LOOP;
		RETURN pg_temp.fill(key || negation || ' LIKE %s', array_fill(quote_literal(pattern), '{2}'));
	ELSIF die < 4 AND t.type = 'boolean' THEN
		RETURN ARRAY[key, key];
	ELSIF die < 6 THEN
		RETURN pg_temp.fill(key || ' ' || operator || ' %s', x);
	ELSIF die < 7 THEN
		RETURN pg_temp.fill('%s ' || operator || ' ' || key, x);
	ELSIF die < 9 THEN
		FOR i IN 1 .. pg_temp.roll(6) LOOP
			x := pg_temp.fill('%s, %s', x, pg_temp.literal(t));
		END LOOP;
		RETURN pg_temp.fill(key || negation || ' IN (%s)', x);
	ELSIF die < 11 THEN
		RETURN pg_temp.fill(key || negation || ' BETWEEN %s AND %s', x, pg_temp.literal(t));
	END IF;
	RETURN array_fill(key || ' IS' || negation || ' NULL', '{2}');
END $$;

-- What an engine sends to name partitions: (a = 1 AND b = 2) OR (a = 3 AND c = 4) OR ...
CREATE FUNCTION pg_temp.alternatives(keys types[]) RETURNS text[] LANGUAGE plpgsql AS $$
DECLARE
	result text[] := '{FALSE,FALSE}';
	term text[];
BEGIN
	FOR i IN 0 .. 3 + pg_temp.roll(30) LOOP
		term := CASE pg_temp.roll(3) WHEN 0 THEN pg_temp.comparison(keys) ELSE '{TRUE,TRUE}' END;
		FOR n IN 1 .. 3 LOOP
			CONTINUE WHEN pg_temp.roll(5) = 0;
			term := pg_temp.fill('%s AND ' || chr(96 + n) || pg_temp.pick('{" IS NULL"}'::text[] ||
				array_fill(' = %s'::text, '{9}')), term, pg_temp.literal(keys[n]));
		END LOOP;
		result := pg_temp.fill('%s OR (%s)', result, term);
	END LOOP;
	RETURN pg_temp.fill('(%s)', result);
END $$;

CREATE FUNCTION pg_temp.filter(keys types[], depth int) RETURNS text[] LANGUAGE plpgsql AS $$
DECLARE
	die int := pg_temp.roll(20);
	result text[];
BEGIN
	IF die = 0 THEN
		RETURN pg_temp.alternatives(keys);
	ELSIF depth = 0 OR die < 4 THEN
		RETURN pg_temp.comparison(keys);
	END IF;

	result := pg_temp.filter(keys, depth - 1);
	IF die < 5 THEN
		RETURN pg_temp.fill('%s' || pg_temp.pick('{" AND "," OR "}') || pg_temp.pick('{TRUE,FALSE,"NULL"}'), result);
	ELSIF die < 8 THEN
		RETURN pg_temp.fill(pg_temp.pick('{NOT %s,NOT (%s)}'), result);
	END IF;
	RETURN pg_temp.fill(pg_temp.pick('{%s AND %s,(%s) AND (%s),(%s AND %s),%s OR %s,(%s OR %s)}'),
		result, pg_temp.filter(keys, depth - 1));
END $$;

--
-- Run them.
--
CREATE TEMP TABLE trials (id int, filter text, matched int, total int, agrees boolean);

DO $$
DECLARE
	t record;
	keys types[];
	filter text[];
	total int;
	ours text[];
	theirs text[];
BEGIN
	FOR t IN SELECT * FROM tables ORDER BY id LOOP
		keys := ARRAY(SELECT types FROM unnest(t.type_ids) WITH ORDINALITY u(id, n)
					  JOIN types USING (id) ORDER BY n);
		CALL pg_temp.build(t.id, keys[1], keys[2], keys[3]);
		total := catalog.count_partitions('lake.t' || t.id);

		FOR i IN 1 .. 150 LOOP
			filter := CASE
				WHEN i = 1 THEN '{TRUE,TRUE}'
				WHEN i % 10 = 0 THEN pg_temp.alternatives(keys)
				ELSE pg_temp.filter(keys, i % 5)
			END;
			ours := ARRAY(SELECT partition_name FROM catalog.get_partitions('lake.t' || t.id, filter[1]));
			EXECUTE format('SELECT ARRAY(SELECT name FROM t%s WHERE %s ORDER BY a, b, c, tiebreak)',
				t.id, filter[2]) INTO theirs;
			INSERT INTO trials VALUES (t.id, filter[1], cardinality(theirs), total, ours = theirs);
		END LOOP;
	END LOOP;
END $$;

-- Most filters match some partitions but not all, so agreement means something.
SELECT (SELECT string_agg(type, ', ' ORDER BY n)
		FROM unnest(type_ids) WITH ORDINALITY u(id, n) JOIN types USING (id)) AS keys,
	   total AS partitions,
	   count(*) FILTER (WHERE matched = 0) AS none,
	   count(*) FILTER (WHERE matched BETWEEN 1 AND total - 1) AS "some",
	   count(*) FILTER (WHERE matched = total) AS "all",
	   count(*) FILTER (WHERE agrees IS NOT TRUE) AS wrong
FROM trials JOIN tables USING (id)
GROUP BY id, type_ids, total
ORDER BY id;

-- Should any be wrong, these are the shortest.
SELECT id, filter FROM trials WHERE agrees IS NOT TRUE ORDER BY length(filter) LIMIT 10;

--
-- Foreign tables.  Each condition is put to one, and to an ordinary copy of its rows.
--
CREATE SCHEMA parts;
IMPORT FOREIGN SCHEMA lake FROM SERVER catalog INTO parts;
CREATE TEMP TABLE foreign_trials (subject text, condition text, pushed boolean, selective boolean, agrees boolean);

CREATE PROCEDURE pg_temp.copy(name text) LANGUAGE plpgsql AS
$$ BEGIN EXECUTE format('CREATE TEMP TABLE %I AS TABLE parts.%I', 'copy_' || name, name); END $$;

CREATE PROCEDURE pg_temp.try(subject text, name text, condition text) LANGUAGE plpgsql AS $$
DECLARE
	query text := 'SELECT FROM parts.%I WHERE %s';
	plan json;
	ours text[];
	theirs text[];
	total int;
BEGIN
	EXECUTE format('EXPLAIN (FORMAT JSON) ' || query, name, condition) INTO plan;
	EXECUTE format('SELECT array_agg(_partition::text) FROM parts.%I WHERE %s', name, condition) INTO ours;
	EXECUTE format('SELECT array_agg(_partition::text) FILTER (WHERE %s), count(*) FROM %I', condition, 'copy_' || name)
	INTO theirs, total;
	INSERT INTO foreign_trials VALUES (subject, condition, plan::text LIKE '%Partition Filter%',
		cardinality(theirs) < total, ours IS NOT DISTINCT FROM theirs);
END $$;

-- First the filters from above, which are SQL too.
DO $$
DECLARE
	t record;
BEGIN
	FOR t IN SELECT id FROM tables LOOP
		CALL pg_temp.copy('t' || t.id);
	END LOOP;
	FOR t IN SELECT * FROM (SELECT *, row_number() OVER (PARTITION BY id ORDER BY ctid) AS n FROM trials) r
			 WHERE n <= 40 LOOP
		CALL pg_temp.try('random filters', 't' || t.id, t.filter);
	END LOOP;
END $$;

-- Then every operator, with values of other types, at the edges of each type.
CREATE TEMP TABLE edges (name text, type text, vals text[], operand_types text[], operands text[]);
INSERT INTO edges VALUES
('ints', 'tinyint', '{-128,0,07,7,127}', '{int2,int8,numeric,float8}', '{-32768,-128,0,7,127,128}'),
('fractions', 'bigint', '{-9223372036854775808,0,1,2,9007199254740993}', '{numeric,float8}',
	'{-Infinity,-1e30,0.5,1,1.000,9007199254740992,Infinity,NaN}'),
('decimals', 'decimal(5,2)', '{-1.5,0,0.1,999.99}', '{numeric,float4}', '{-Infinity,-1.501,-0,0.1,1e-30,1000,Infinity,NaN}'),
('floats', 'float', '{-Infinity,-0.1,-0.0,0,1.4E-45,0.1,1.6777216E7,3.4028235E38,Infinity,NaN}', '{float8}',
	'{-Infinity,-1e300,-0.1,-0,1e-300,0.1,0.10000000149011612,0.100000002,16777217,1e300,Infinity,NaN}'),
('doubles', 'double', '{-0.0,0.1,0.10000000149011612,Infinity,NaN}', '{float4,float8}', '{-0,0.1,Infinity,NaN}'),
('texts', 'string', '{A,B,a,"a ",ab,b,é}', '{text,name,bpchar,text COLLATE \"default\"}',
	'{"",A,a,"a ",é,__HIVE_DEFAULT_PARTITION__}'),
('varchars', 'varchar(2)', '{a,"a ",ab}', '{text,bpchar}', '{a,"a ","a  ",abc}'),
('chars', 'char(3)', E'{" ",a,"a ","a\t","a b"}', '{text,bpchar,varchar}', E'{"",a,"a    ","a\t",abcd}'),
('bytes', 'binary', '{a,ab,é}', '{bytea}', '{"",a,"\\x6100","\\xc3",é,"\\xff"}'),
('times', 'time', '{00:00,23:59:59.999999}', '{time,interval}', '{00:00,23:59:59.999999,24:00}'),
('months', 'interval year to month', '{-1-0,0-0,0-1,1-0,9999999999-0}', '{interval}',
	'{-360 days,-359 days,-1 us,0,30 days,720 hours,1 mon 1 us,1 year,178000000 years}'),
('spans', 'interval day to second',
	'{-0 00:00:00.0000005,0 00:00:00,0 00:00:00.0000005,-1 00:00:01,30 00:00:00,9999999999 00:00:00}', '{interval}',
	'{-1 us,0,1 us,-24:00:01,1 mon,1 mon -1 us,178000000 years}');

-- Clocks change in New York on 2024-03-10 and 2024-11-03, and Apia had no 2011-12-30.
INSERT INTO edges
SELECT type, type, '{-4712-01-01,2011-12-29,2011-12-30,2011-12-31,2024-03-10,2024-03-11,+294276-12-01,+294277-01-01,+999999-12-31}' ||
	   CASE WHEN type <> 'date' THEN '{2024-03-09 23:59:59.9999999,2024-03-10 00:00:00.0000001,2024-03-10 02:30,
		   2024-03-10 03:15,2024-03-10 07:30,2024-11-03 01:30,2024-11-03 05:30,2024-11-03 06:30}'::text[] END,
	   '{date,timestamp,timestamptz}',
	   '{-infinity,4714-12-10 BC,2011-12-30,2011-12-31,2024-03-10,2024-03-10 02:30,2024-03-10 03:20,
		 2024-11-03 01:30-04,2024-11-03 01:30-05,294276-12-20,infinity}'
FROM unnest('{date,timestamp,timestamp_ntz}'::text[]) type;
INSERT INTO edges SELECT 'late_' || type, type, vals, '{date}', '{294277-01-01,999999-12-31,5000000-01-01}'
FROM edges WHERE name IN ('date', 'timestamp', 'timestamp_ntz');

DO $$
DECLARE
	e edges;
	zone text;
	condition text;
BEGIN
	PERFORM set_config('DateStyle', 'German', true), set_config('IntervalStyle', 'postgres', true);
	FOR e IN TABLE edges LOOP
		PERFORM catalog.create_table('lake.' || e.name, 'payload int', 'k ' || e.type);
		PERFORM catalog.add_partitions('lake.' || e.name,
			ARRAY(SELECT catalog.partition_spec('{k}', ARRAY[v])::text FROM unnest(e.vals || NULL::text) v));
		EXECUTE format('IMPORT FOREIGN SCHEMA lake LIMIT TO (%I) FROM SERVER catalog INTO parts', e.name);
		CALL pg_temp.copy(e.name);

		FOREACH zone IN ARRAY CASE WHEN e.name ~ '^(date|timestamp)' THEN '{America/New_York,Pacific/Apia,UTC+160}'
								   ELSE '{UTC}'::text[] END LOOP
			PERFORM set_config('TimeZone', zone, true);

			-- A sub-select makes the value a parameter.
			FOR condition IN
				SELECT format(pg_temp.pick('{k %s %s,k %s (SELECT %s),%2$s %1$s k,NOT (k %s %s),k %s ANY (ARRAY[%s]),
											"k %s ALL (ARRAY[%s, NULL]) OR k %1$s ALL (ARRAY[%2$s])"}'),
							  operator, format('(%L::%s)', operand, type))
				FROM unnest(e.operand_types) type, unnest(e.operands || NULL::text) operand,
					 unnest('{=,<>,<,<=,>,>=}'::text[]) operator
				UNION ALL VALUES ('k IS NULL'), ('k IS NOT NULL'), ($c$k = ALL ('{}')$c$), ($c$k = ANY ('{}')$c$)
			LOOP
				CALL pg_temp.try(e.name, e.name, condition);
			END LOOP;
		END LOOP;
	END LOOP;
END $$;

-- Collations that do not go by bytes.  A server without ICU may have none.
DO $$
DECLARE
	condition text;
BEGIN
	SET LOCAL client_min_messages = warning;
	CREATE COLLATION parts.linguistic (provider = icu, locale = 'und');
	CREATE COLLATION parts.caseless (provider = icu, locale = '@colStrength=secondary', deterministic = false);
	FOR condition IN
		SELECT format('k COLLATE parts.%s %s %L', name, operator, operand)
		FROM unnest('{linguistic,caseless}'::text[]) name, unnest('{=,<>,<,<=,>,>=}'::text[]) operator,
			 unnest('{a,B,e}'::text[]) operand
	LOOP
		CALL pg_temp.try('collations', 'texts', condition);
	END LOOP;
EXCEPTION WHEN feature_not_supported THEN
	NULL;
END $$;

SELECT subject, count(*) AS trials, count(*) FILTER (WHERE pushed AND selective) > count(*) / 8 AS often_pushed,
	   count(*) FILTER (WHERE NOT agrees) AS wrong
FROM foreign_trials WHERE subject <> 'collations' GROUP BY 1 ORDER BY subject COLLATE "C";
SELECT subject, condition FROM foreign_trials WHERE NOT agrees ORDER BY length(condition) LIMIT 10;

SELECT * FROM catalog.check_integrity();
SET client_min_messages = warning;
DISCARD TEMP;
DROP SCHEMA parts CASCADE;
DROP EXTENSION catalog;
