--
-- partition_spec: a partition name, escaped as Hive does
--
CREATE EXTENSION catalog;

-- The canonical spelling of a name, or the SQLSTATE and detail of its refusal.
CREATE FUNCTION pg_temp.parse(input text, OUT canonical catalog.partition_spec, OUT refusal text)
LANGUAGE plpgsql AS $$
BEGIN
	canonical := input;
	ASSERT canonical::text::catalog.partition_spec = canonical, 'output must parse back';
EXCEPTION WHEN OTHERS THEN
	GET STACKED DIAGNOSTICS refusal = PG_EXCEPTION_DETAIL;
	refusal := SQLSTATE || ' ' || refusal;
END $$;

--
-- Keys are put in lower case and escapes in Hive's form.  The order of the keys, and
-- the case and spelling of the values, are kept.
--
SELECT input, canonical FROM unnest(ARRAY[
	'Region=EU/DT=2026-12-24', 'hour=07/', 'at=12:30:00', 'k=%61%2fb', 'k=100%', 'k=%e9', 'k='
]) input, pg_temp.parse(input);

SELECT 'dt=2026-12-24/eu'::catalog.partition_spec;

SELECT input, refusal FROM unnest(ARRAY[
	'', '/', '/a=1', 'a=1//', '=1', 'a=1/A=2', 'a=b=c', 'a=%00'
]) input, pg_temp.parse(input);

-- There can be 32 keys.
SELECT keys, length(canonical), refusal
FROM unnest(ARRAY[32, 33]) keys,
	 pg_temp.parse((SELECT string_agg('k' || i || '=v', '/') FROM generate_series(1, keys) i));

-- The limit of 1,024 bytes is on the canonical name, however it was spelt.
SELECT what, octet_length(canonical), refusal
FROM (VALUES
	('at the limit', 'a=1/k=' || repeat('x', 1018) || '/'),
	('past it', 'a=1/k=' || repeat('x', 1019)),
	('needless escapes', 'k=' || repeat('%78', 1022)),
	('missing escapes', 'k=' || repeat(':', 341)),
	('two-byte characters', 'k=' || repeat('%E9', 512)),
	('an empty value', repeat('k', 1000) || '='),
	('a megabyte', 'k=' || repeat('x', 1000000))
) AS names(what, input), pg_temp.parse(input);

--
-- partition_spec() escapes values, and ->> gives them back.
--
SELECT value, spec, spec ->> 'K' IS NOT DISTINCT FROM value AS comes_back
FROM unnest(ARRAY['a/b:c d', 'a%2Fb', 'O''Brien', 'a"b', '日本語', NULL]) value,
	 catalog.partition_spec(ARRAY['k'], ARRAY[value]) spec;

SELECT 'a=1'::catalog.partition_spec ->> 'b' IS NULL AS absent_is_null;

SELECT catalog.partition_spec('{a,b}', '{1}');
SELECT catalog.partition_spec('{a,NULL}', '{1,2}');
SELECT catalog.partition_spec('{{a}}', '{1}');

--
-- @> looks for keys in any order, and compares spellings.
--
SELECT part, 'dt=2026-12-24/hour=07/region='::catalog.partition_spec @> part AS contained
FROM unnest(ARRAY[
	'hour=07', 'HOUR=07/dt=2026-12-24', 'region=', 'hour=7', 'region=eu', 'hour=07/city='
]::catalog.partition_spec[]) part;

--
-- Casts to and from jsonb.  An object does not remember the order of its keys.
--
SELECT 'region=a%2Fb/dt='::catalog.partition_spec::jsonb;
SELECT '{"Region": "a/b", "dt": null, "n": 1.50, "ok": true}'::jsonb::catalog.partition_spec;

SELECT '["a=1"]'::jsonb::catalog.partition_spec;
SELECT '{}'::jsonb::catalog.partition_spec;
SELECT '{"a": [1]}'::jsonb::catalog.partition_spec;
SELECT '{"a": 1, "A": 2}'::jsonb::catalog.partition_spec;

--
-- Answers recorded from Hive.  One holds a NUL, which jsonb cannot, so it is marked.
--
CREATE TEMP TABLE lines (line text);
\copy lines FROM 'test/cases/partition_names.jsonl' (FORMAT csv, QUOTE e'\x01', DELIMITER e'\x02')
CREATE TEMP VIEW recorded AS SELECT replace(line, '\u0000', '<NUL>')::jsonb AS c FROM lines;

-- We escape the same characters.
SELECT c->'expected' = (
		SELECT '[0]' || jsonb_agg(code ORDER BY code) FROM generate_series(1, 55295) code
		WHERE catalog.partition_spec('{k}', ARRAY[chr(code)])::text <> 'k=' || chr(code)
	) AS same_escapes
FROM recorded WHERE c->>'op' = 'escaped_code_units';

-- We make the same names, but fold only ASCII, and refuse empty and repeated keys.
CREATE FUNCTION pg_temp.make(c jsonb) RETURNS text LANGUAGE plpgsql AS $$
BEGIN
	RETURN catalog.partition_spec(ARRAY(SELECT jsonb_array_elements_text(c->'keys')),
								  ARRAY(SELECT jsonb_array_elements_text(c->'values')));
EXCEPTION WHEN OTHERS THEN
	RETURN SQLSTATE;
END $$;

SELECT c->'keys' AS keys, coalesce(c->>'expected', c->>'error') AS hive, ours
FROM recorded, pg_temp.make(c) ours
WHERE c->>'op' = 'make' AND ours IS DISTINCT FROM c->>'expected';

-- We read the same keys and values, except where Hive's two parsers disagree or
-- skip part of the name.
SELECT c->>'name' AS name, c->'expected' AS hive, coalesce(canonical::jsonb::text, refusal) AS ours
FROM recorded, pg_temp.parse(c->>'name')
WHERE c->>'op' = 'parse' AND (canonical::jsonb = (
	SELECT jsonb_object_agg(pair->>0, nullif(pair->>1, '__HIVE_DEFAULT_PARTITION__'))
	FROM jsonb_array_elements(c->'expected') pair)) IS NOT TRUE;

-- We unescape alike, except that only two hexadecimal digits make an escape, as in Spark.
SELECT c->>'text' AS text, c->'expected' AS hive, ours, ours = c->>'spark' AS as_spark
FROM recorded, pg_temp.parse('k=' || (c->>'text')), LATERAL (SELECT canonical ->> 'k') AS v(ours)
WHERE c->>'op' = 'unescape' AND ours IS DISTINCT FROM c->>'expected';

SELECT c->>'op' AS op, count(*) FROM recorded GROUP BY op ORDER BY op;

--
-- Comparison is of canonical names.  Operators and casts need neither "catalog" on
-- the search_path nor any privilege.
--
CREATE ROLE regress_spec_user;
SET ROLE regress_spec_user;

SELECT p = 'A=%31/b=2/' AS eq, p <> 'b=2/a=1' AS ne, p < 'B=1' AS lt, p <= 'A=2' AS le,
	   p > 'A=1' AS gt, p >= 'B=1' AS ge, p @> 'b=2' AS contains, p ->> 'a' AS a,
	   p::jsonb::catalog.partition_spec AS via_jsonb, 's3://lake/t/' || p AS location
FROM CAST('a=1/b=2' AS catalog.partition_spec) p;

CREATE TEMP TABLE specs (p catalog.partition_spec);
INSERT INTO specs VALUES ('k=a'), ('k=B'), ('k=9'), ('k=10');
CREATE INDEX ON specs USING hash (p);
CREATE UNIQUE INDEX ON specs (p);
INSERT INTO specs VALUES ('K=%61');

SET enable_seqscan = off;
SELECT p FROM specs WHERE p > 'K=1' ORDER BY p;
SELECT p FROM specs WHERE p = 'K=B';
RESET enable_seqscan;

RESET ROLE;

SELECT amname, amvalidate(c.oid)
FROM pg_opclass c JOIN pg_am a ON a.oid = opcmethod
WHERE opcname = 'partition_spec_ops' ORDER BY amname;

--
-- The binary form is a version byte and the text, which goes through the parser.
--
SELECT catalog_internal.partition_spec_send('K=1');

TRUNCATE specs;
\copy (VALUES ('\x01'::bytea || 'K=a:b')) TO 'results/partition_spec.bin' (FORMAT binary)
\copy specs FROM 'results/partition_spec.bin' (FORMAT binary)
TABLE specs;
\copy (VALUES ('\x016b3d0061'::bytea)) TO 'results/partition_spec.bin' (FORMAT binary)
\copy specs FROM 'results/partition_spec.bin' (FORMAT binary)

DISCARD TEMP;
DROP ROLE regress_spec_user;
DROP EXTENSION catalog;
