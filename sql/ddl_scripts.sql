--
-- execute(): scripts as they are saved, and what is said about bad ones
--
CREATE EXTENSION catalog;
SET search_path = catalog;
\pset format unaligned
\pset tuples_only on
SELECT create_database('default', '/lake');

-- A byte-order mark, CRLF, comments, any case, both quotes and no last semicolon.
SELECT execute(U&'\FEFF' || replace($$-- Größe; 注文
cReAtE /* a; /* nested */ comment */ tAbLe `Bücher ``2``` (
  `a;b` int COMMENT "it's \"so\"", -- why not
  größe string COMMENT 'tab\t\u00e9\101 -- /* ; ''',
  "c" int COMMENT r'\d+'
);;
$$, E'\n', E'\r\n') || U&'\FEFF' || 'describe `BüCHER ``2```');
SELECT count(*) FROM execute(E' ; -- nothing\n');

-- No-break spaces, as pasted from a web page, are spaces except within quotes.
SELECT replace(line, U&'\00A0', '~')
FROM execute(replace($$CREATE~TABLE pasted~( -- it's
~~a~int COMMENT 'x~y', `b~c`~int); DESCRIBE~pasted$$, '~', U&'\00A0')) line;

-- Literals that follow one another are one string, but a key ends with its first.
SELECT execute($$
	CREATE TRANSACTIONAL TABLE joined (a double precision COMMENT 'x' "y", b timestamp with local time zone)
	LOCATION '/lake/' 'j'
	TBLPROPERTIES ('regex' = '(a)' -- why
		r'\d', 'key' 'val' 'ue');
	CREATE MANAGED TABLE kept (a int DEFAULT 1, b int DEFAULT 2, c int) LOCATION '/lake/k';
	DESCRIBE joined; SHOW TBLPROPERTIES joined$$);
SELECT table_name, table_type, location FROM tables WHERE table_name IN ('joined', 'kept') ORDER BY 1;

-- Spark's words for defaults.
SELECT execute($$
	ALTER TABLE kept ALTER COLUMN A SET DEFAULT 1 + 2; ALTER TABLE kept ALTER b DROP DEFAULT;
	ALTER TABLE kept ALTER c DROP DEFAULT$$);
SELECT expression FROM constraints WHERE table_name = 'kept';
SELECT execute('ALTER TABLE kept ALTER d DROP DEFAULT');

-- What sets up an engine's session is passed over.
SELECT execute($$SET hive.exec.dynamic.partition=true;
ADD JAR s3://lake/serde.jar;
CREATE TABLE t (a int) PARTITIONED BY (k int)$$);

-- A script is all or nothing, and an error names its statement's line.
SELECT execute(E'CREATE DATABASE d;\nUSE d;\n\n  DROP TABLE\n missing');
SELECT database_exists('d'), current_setting('catalog.default_database');

CREATE FUNCTION pg_temp.failure(script text) RETURNS text LANGUAGE plpgsql AS $$
DECLARE
	detail text;
BEGIN
	PERFORM execute(script);
	RETURN 'succeeded';
EXCEPTION WHEN OTHERS THEN
	GET STACKED DIAGNOSTICS detail = PG_EXCEPTION_DETAIL;
	RETURN concat_ws(' ', SQLSTATE, SQLERRM || ':', detail);
END $$;

-- A mistake gives its line and column, which counts characters.
SELECT pg_temp.failure(script) FROM (VALUES
	(E'USE default;\r\nCREATE TABLE é (\r\n  é strng)'),
	(E'USE default;\rUSE default x'),
	(U&'\FEFF' || 'CRATE TABLE u (a int)'),
	('CREATE TABLE u (a int,)'),
	('CREATE TABLE u (a int b int)'),
	('CREATE TABLE u (a array<int)'),
	('CREATE TABLE u (a int) STORED AS paper'),
	('CREATE TABLE u (a int) COMMENT ''x'' COMMENT ''y'''),
	('CREATE TABLE u (a int) USING orc STORED AS orc'),
	('CREATE TABLE u (a int) COMMENT ''open'),
	('CREATE TABLE u (a int) COMMENT ''\0'''),
	('CREATE TABLE u (a int) /* open'),
	('CREATE TABLE `u (a int)'),
	('CREATE TABLE a.b.c.d (a int)'),
	(E'CREATE TABLE u (a int)\nCREATE TABLE v (a int)'),
	(E'SET a=b\nDROP TABLE t;'),
	('CREATE OR REPLACE VIEW IF NOT EXISTS v AS SELECT 1'),
	('CREATE VIEW v AS SELECT (1; DROP TABLE t'),
	('CREATE VIEW v AS'),
	('ALTER TABLE missing ADD PARTITION (k)'),
	('ALTER TABLE t ADD PARTITION (k > 1)'),
	('ALTER TABLE t DROP PARTITION ()'),
	('ALTER TABLE t CHANGE a'),
	('DROP TABEL t'),
	('SHOW')) scripts (script);

-- What a catalog cannot do is refused by name.
SELECT pg_temp.failure(script) FROM (VALUES
	('SELECT 1'),
	('insert into t values (1)'),
	('CREATE TABLE u STORED AS orc AS SELECT 1'),
	('TRUNCATE TABLE t'),
	('ANALYZE TABLE t COMPUTE STATISTICS'),
	('CREATE TEMPORARY FUNCTION f AS ''C'''),
	('CREATE TABLE u (a int) USING delta CLUSTER BY (a)'),
	('CREATE TABLE u (a string) DEFAULT COLLATION UTF8_LCASE'),
	('CREATE VIEW v PARTITIONED ON (k) AS SELECT * FROM t'),
	('CREATE TABLE u (a int) USING iceberg'),
	('CREATE TABLE u (a int) TBLPROPERTIES (table_type = ''ICEBERG'')'),
	('CREATE TABLE u (a date) PARTITIONED BY (days(a))'),
	('CREATE TABLE u (a int) LOCATION ''${root}/u'''),
	('ALTER TABLE t PARTITION (k = 1) ADD COLUMNS (b int)')) scripts (script);

-- The model's own rules hold.
SELECT pg_temp.failure(script) FROM (VALUES
	('CREATE TABLE t (a int)'),
	('CREATE TABLE u (a int, A int)'),
	('CREATE TABLE u (a int) PARTITIONED BY (b)'),
	('CREATE TABLE u (a int) CLUSTERED BY (b) INTO 2 BUCKETS'),
	('ALTER TABLE t ADD PARTITION (k = ''x'')'),
	('ALTER TABLE t DROP PARTITION (other < 1)'),
	('SHOW TABLES IN missing'),
	(NULL)) scripts (script);

-- Limits.  Deep brackets take no stack, and a star cannot multiply without end.
SELECT pg_temp.failure(repeat(' ', 64 << 20));
SELECT pg_temp.failure(repeat(' ', 64 << 20) || ';');
SELECT pg_temp.failure('CREATE TABLE u (a ' || repeat('array<', 200));
SELECT pg_temp.failure('CREATE VIEW deep (a) AS ' || repeat('(', 100000) || 'SELECT 1' || repeat(')', 100000));
SELECT pg_temp.failure('CREATE VIEW wide AS ' || repeat('SELECT *, *, *, * FROM (', 12) || 'SELECT 1' || repeat(')', 12));

-- Whatever a script is cut short at, the answer is an ordinary one.
SELECT DISTINCT left(pg_temp.failure(left(script, n) || '; SELECT'), 5) AS state
FROM (VALUES
	($$CREATE TABLE u (a int DEFAULT 1, `b` struct<c:int> COMMENT 'x', UNIQUE (a)) PARTITIONED BY (k int)
	   CLUSTERED BY (a) INTO 2 BUCKETS ROW FORMAT SERDE "s" TBLPROPERTIES (a.b = -1)$$),
	($$CREATE VIEW v AS WITH w AS (SELECT t.* FROM t) SELECT CAST(a AS int) b, w.k FROM w JOIN t x$$),
	($$ALTER TABLE t DROP IF EXISTS PARTITION (k <= 1), PARTITION (k = r'2') PURGE$$)) scripts (script),
	generate_series(1, length(script)) n
ORDER BY 1;

SELECT * FROM check_integrity();
DROP EXTENSION catalog;
