--
-- data_type: a Hive, Spark or Iceberg column type
--
CREATE EXTENSION catalog;

-- The canonical spelling of a type, or the SQLSTATE and detail of its refusal.
CREATE FUNCTION pg_temp.parse(input text, OUT canonical text, OUT refusal text)
LANGUAGE plpgsql AS $$
BEGIN
	canonical := input::catalog.data_type;
	ASSERT canonical::catalog.data_type::text = canonical, 'output must parse back';
EXCEPTION WHEN OTHERS THEN
	GET STACKED DIAGNOSTICS refusal = PG_EXCEPTION_DETAIL;
	refusal := SQLSTATE || ' ' || refusal;
END $$;

--
-- Input takes any case, spacing and alias.  Output is Hive's form.
--
SELECT 'MAP< String, ARRAY<Numeric(10, 2)> >'::catalog.data_type;

SELECT input, canonical FROM unnest(ARRAY[
	'short', 'character(3)', 'timestamp without time zone', 'time', 'TIME(3)',
	'INTERVAL YEAR', 'interval year to month', 'interval HOUR  to SECOND',
	'string collate utf8_binary', 'string collate system.builtin.unicode_ai_ci',
	'string collate `SR_CYRL_srb_cs_rtrim`', 'array</* a /* b */ c */int> -- d'
]) input, pg_temp.parse(input);

-- Iceberg's names are understood too.
SELECT input, canonical FROM unnest(ARRAY[
	'uuid', 'fixed[16]', 'fixed(16)', 'timestamptz', 'timestamp_ns', 'timestamptz_ns',
	'unknown', 'list<long>', 'geometry', 'geometry(ogc:crs84)', 'geometry(srid:3857)',
	'geometry(ANY)', 'geography(EPSG:4269, Spherical)', 'geography(OGC:CRS84, karney)'
]) input, pg_temp.parse(input);

-- Field names keep their case, and are in backticks where they must be.
-- Hive's form has no place for a field's NOT NULL or COMMENT.
SELECT input, canonical FROM unnest(ARRAY[
	'struct<`Id` int, `a``b`: int>', 'struct<first name:string>', 'struct<`a.b`:int>',
	'struct<``:int>', $$struct<a int NOT NULL COMMENT 'it\'s >', b: date comment "x">$$
]) input, pg_temp.parse(input);

--
-- An error says what is wrong, and where, counting in characters.
--
SELECT 'struct<é:int,b:strng>'::catalog.data_type;

SELECT input, refusal FROM unnest(ARRAY[
	'', 'int(11)', 'int int', 'array<int', 'map<int>', 'varchar', 'decimal(39)',
	'decimal(5,6)', 'time(7)', 'fixed[3)', 'interval month to day', 'uniontype<>',
	'string collate nonsense', 'string collate utf8_lcase_ci', 'geometry()',
	'geography(4326,flat)', 'struct<`a:int>', $$struct<a:int comment 'x>$$, 'int /* x'
]) input, pg_temp.parse(input);

-- A type can be as wide as it likes, and 128 levels deep.
SELECT canonical = input AS kept_whole, length(input)
FROM (SELECT 'struct<' || string_agg('field_' || i || ':int', ',') || '>'
	  FROM generate_series(1, 100000) i) AS wide(input), pg_temp.parse(input);

SELECT depth, length(canonical), refusal
FROM unnest(ARRAY[128, 129, 100000]) depth,
	 pg_temp.parse(repeat('array<', depth) || 'int' || repeat('>', depth));

--
-- Answers recorded from Hive and Spark
--
CREATE TEMP TABLE recorded (c jsonb);
\copy recorded FROM 'test/cases/types.jsonl' (FORMAT csv, QUOTE e'\x01', DELIMITER e'\x02')

-- Spark's answer stands.  Failing that, Hive's does if it kept all of the text.
CREATE TEMP VIEW outcomes AS
SELECT input, canonical, refusal,
	   coalesce(c->>'spark', CASE WHEN c->>'expected' = input THEN input END) AS wanted
FROM recorded, jsonb_extract_path_text(c, 'type') input, pg_temp.parse(input);

SELECT count(*) AS cases, count(canonical) AS accepted,
	   count(*) FILTER (WHERE refusal LIKE '22P02 %') AS malformed
FROM outcomes;

-- We differ only in taking Iceberg's types, and in quoting names that Spark prints
-- in a form that it could not read back.
SELECT input, wanted, canonical FROM outcomes WHERE canonical IS DISTINCT FROM wanted;

--
-- Comparison is of canonical forms.  It needs neither "catalog" on the search_path
-- nor any privilege.
--
CREATE ROLE regress_type_user;
SET ROLE regress_type_user;

SELECT t = 'INTEGER' AS eq, t <> 'long' AS ne, t < 'STRING' AS lt, t <= 'INT' AS le,
	   t > 'LONG' AS gt, t >= 'REAL' AS ge, 'id ' || t AS concatenated, upper(t)
FROM CAST('int' AS catalog.data_type) t;

CREATE TEMP TABLE types (t catalog.data_type PRIMARY KEY);
INSERT INTO types VALUES ('string'), ('long'), ('array<byte>'), ('dec');
INSERT INTO types VALUES ('BIGINT');
SELECT t FROM types ORDER BY t;

CREATE TEMP TABLE hashed (t catalog.data_type) PARTITION BY HASH (t);
CREATE TEMP TABLE hashed_0 PARTITION OF hashed FOR VALUES WITH (MODULUS 2, REMAINDER 0);
CREATE TEMP TABLE hashed_1 PARTITION OF hashed FOR VALUES WITH (MODULUS 2, REMAINDER 1);
CREATE INDEX ON hashed USING hash (t);
INSERT INTO hashed TABLE types;
SET enable_seqscan = off;
SELECT t FROM hashed WHERE t = 'numeric(10)';
RESET enable_seqscan;

RESET ROLE;

SELECT amname, amvalidate(c.oid)
FROM pg_opclass c JOIN pg_am a ON a.oid = opcmethod
WHERE opcname = 'data_type_ops' ORDER BY amname;

--
-- The binary form is a version byte and the text, which goes through the parser.
--
SELECT catalog_internal.data_type_send('INTEGER');

TRUNCATE types;
\copy (VALUES ('\x01'::bytea || 'LIST<Long>')) TO 'results/data_type.bin' (FORMAT binary)
\copy types FROM 'results/data_type.bin' (FORMAT binary)
TABLE types;
\copy (VALUES ('\x01'::bytea || 'list<')) TO 'results/data_type.bin' (FORMAT binary)
\copy types FROM 'results/data_type.bin' (FORMAT binary)
\copy (VALUES ('\x02'::bytea || 'int')) TO 'results/data_type.bin' (FORMAT binary)
\copy types FROM 'results/data_type.bin' (FORMAT binary)

--
-- type_fields() lists all that is nested in a type.
--
SELECT * FROM catalog.type_fields(
	'struct<id:int,items:array<struct<`sku.v2`:string,tags:map<int,date>>>,u:uniontype<int,date>>');
SELECT count(*) FROM catalog.type_fields('int');

--
-- can_widen() allows the changes that lose no value.
--
CREATE TEMP TABLE scalars AS
SELECT t::catalog.data_type, n FROM unnest(ARRAY[
	'void', 'boolean', 'tinyint', 'smallint', 'int', 'bigint', 'float', 'double',
	'decimal(5,2)', 'decimal(10,0)', 'decimal(12,2)', 'char(4)', 'varchar(4)',
	'varchar(11)', 'string', 'fixed[4]', 'binary', 'date', 'timestamp', 'timestamp_ntz'
]) WITH ORDINALITY AS u(t, n);

SELECT a.t, string_agg(b.t, ' ' ORDER BY b.n) FILTER (WHERE catalog.can_widen(a.t, b.t)) AS widens_to
FROM scalars a, scalars b WHERE a.t <> 'void' GROUP BY a.t, a.n ORDER BY a.n;

SELECT bool_and(catalog.can_widen('void', t)) AS void_widens_to_all FROM scalars;

SELECT a, b, catalog.can_widen(a, b) AS a_to_b, catalog.can_widen(b, a) AS b_to_a
FROM (VALUES
	('array<int>'::catalog.data_type, 'array<bigint>'::catalog.data_type),
	('map<int,float>', 'map<bigint,double>'),
	('int', 'array<int>'),
	('array<int>', 'string'),
	('struct<a:int>', 'struct<A:int>'),
	('struct<a:int>', 'struct<a:bigint,b:date>'),
	('struct<a:int>', 'struct<b:date,a:int>'),
	('struct<a:int>', 'struct<b:int>'),
	('uniontype<int>', 'uniontype<int,date>'),
	('string', 'string collate UTF8_LCASE'),
	('char(4)', 'char(5)'),
	('fixed[4]', 'fixed[5]'),
	('time(3)', 'time(6)'),
	('interval day', 'interval day to second'),
	('interval year to month', 'interval_year_month'),
	('geometry(4326)', 'geometry(any)')
) AS pairs(a, b);

--
-- The same type in Iceberg and in PostgreSQL
--
SELECT t, catalog.to_iceberg(t), catalog.to_postgres(t)
FROM unnest(ARRAY[
	'void', 'tinyint', 'bigint', 'float', 'decimal(12,2)', 'char(3)', 'varchar(9)',
	'varchar(0)', 'fixed[16]', 'uuid', 'time(3)', 'timestamp', 'timestamp_ntz', 'variant',
	'geography(4326,karney)', 'array<decimal(5)>', 'array<array<int>>',
	'struct<`a b`:bigint,m:map<char(1),short>>'
]::catalog.data_type[]) t;

SELECT catalog.to_postgres('interval day to second'), catalog.to_postgres('interval_day_time');
SELECT catalog.to_iceberg('array<uniontype<int,string>>');

-- PostgreSQL knows every name that to_postgres() gives.
SELECT DISTINCT catalog.to_postgres(canonical::catalog.data_type)::regtype::text COLLATE "C" AS known
FROM outcomes WHERE canonical IS NOT NULL ORDER BY known;

DISCARD TEMP;
DROP ROLE regress_type_user;
DROP EXTENSION catalog;
