--
-- execute(): the statements of Hive, Spark SQL and Athena
--
CREATE EXTENSION catalog;
SET search_path = catalog;
\pset format unaligned
\pset tuples_only on

-- Some rows name the owner, who differs from one installation to the next.
CREATE FUNCTION pg_temp.run(script text) RETURNS SETOF text LANGUAGE sql
AS $$ SELECT replace(line, E'\t', ' | ') FROM execute(script) line WHERE line !~ '^Owner' $$;

-- A fresh catalog has nothing to show, which is no error.
SELECT pg_temp.run('SHOW DATABASES; SHOW TABLES; USE default');

--
-- Databases.  Each statement sees what those before it did.
--
SELECT pg_temp.run($$
	CREATE DATABASE sales COMMENT 'money' LOCATION 's3://lake/sales' WITH DBPROPERTIES (a='b', x.y=1);
	CREATE SCHEMA IF NOT EXISTS sales;
	CREATE NAMESPACE scratch;
	ALTER DATABASE sales SET DBPROPERTIES ('c' = 'd');
	ALTER DATABASE sales UNSET DBPROPERTIES ('a');
	ALTER SCHEMA scratch SET LOCATION 's3://lake/scratch';
	ALTER SCHEMA scratch RENAME TO spare;
	COMMENT ON DATABASE sales IS 'orders';
	SHOW CATALOGS; SHOW DATABASES; SHOW SCHEMAS LIKE 'SA*|x';
	DESCRIBE DATABASE EXTENDED sales;
	USE sales$$);
SHOW catalog.default_database;

--
-- Tables, as Hive, Spark and Athena write them
--
SELECT pg_temp.run($$
	CREATE TABLE orders (id BIGINT NOT NULL COMMENT 'key', total DECIMAL(12, 2), note STRING)
	COMMENT 'one row an order'
	PARTITIONED BY (dt DATE COMMENT 'day', region STRING)
	CLUSTERED BY (id) SORTED BY (total DESC, id) INTO 8 BUCKETS
	SKEWED BY (id, total) ON ((1, 2.5), (-3, '4')) STORED AS DIRECTORIES
	ROW FORMAT DELIMITED FIELDS TERMINATED BY '\001' ESCAPED BY '\\'
		COLLECTION ITEMS TERMINATED BY '\002' MAP KEYS TERMINATED BY ':'
		LINES TERMINATED BY '\n' NULL DEFINED AS ''
	STORED AS SEQUENCEFILE
	TBLPROPERTIES ("team" = "eu");
	DESCRIBE FORMATTED orders$$);

SELECT pg_temp.run($$
	CREATE TABLE spark_catalog.sales.p (id int, dt string, v map<string, array<int>>, h int)
		USING parquet PARTITIONED BY (dt, h);
	CREATE TABLE c (a int) USING csv OPTIONS (header true, sep '|', path 's3://in/c');
	CREATE TABLE d (a int) USING delta;
	CREATE TABLE h (a int) USING hive OPTIONS (fileFormat 'orc');
	CREATE EXTERNAL TABLE `sales.logs` (`user` struct<name:string>, check int, constraint string)
		ROW FORMAT SERDE 'org.openx.data.jsonserde.JsonSerDe' WITH SERDEPROPERTIES ('paths' = 'a')
		LOCATION 's3://in/logs' TBLPROPERTIES ('comment' = 'raw');
	CREATE TABLE kv (k string) STORED BY 'com.example.Handler' WITH SERDEPROPERTIES ('m' = ':key');
	CREATE TABLE copy LIKE orders STORED AS ORC;
	CREATE TABLE IF NOT EXISTS copy (other int);
	CREATE TABLE plain (old int); CREATE OR REPLACE TABLE plain (new int) LOCATION 's3://in/plain';
	DESC p; SHOW COLUMNS IN copy; SHOW COLUMNS FROM plain IN sales; DESCRIBE logs `USER`$$);
SELECT table_name, table_type, t.format, t.location, comment, properties, serde, serde_properties
FROM tables t JOIN storage_descriptors USING (table_name) ORDER BY 1;

SELECT pg_temp.run($$
	ALTER TABLE copy RENAME TO spare.copy;
	ALTER TABLE spare.copy RENAME TO t;
	ALTER TABLE spare.t SET TBLPROPERTIES (a = 1, b = true, 'EXTERNAL' = 'TRUE', comment = 'new');
	ALTER TABLE spare.t UNSET TBLPROPERTIES IF EXISTS (a, z);
	ALTER TABLE spare.t SET LOCATION 's3://other/t';
	ALTER TABLE spare.t SET FILEFORMAT INPUTFORMAT 'In' OUTPUTFORMAT 'Out';
	ALTER TABLE spare.t SET SERDE 'Serde' WITH SERDEPROPERTIES ('s' = '1');
	ALTER TABLE spare.t SET SERDEPROPERTIES ('field.delim' = ',');
	ALTER TABLE spare.t UNSET SERDEPROPERTIES ('line.delim', 'escape.delim', 'mapkey.delim');
	ALTER TABLE spare.t NOT SKEWED;
	ALTER TABLE spare.t CLUSTERED BY (total) INTO 2 BUCKETS;
	ALTER TABLE IF EXISTS missing SET LOCATION 'nowhere';
	DESCRIBE TABLE EXTENDED spare.t;
	SHOW TBLPROPERTIES spare.t; SHOW TBLPROPERTIES spare.t ('b');
	SHOW TABLES IN spare; SHOW TABLES LIKE 'p*|.'; SHOW TABLE EXTENDED LIKE 'kv'$$);

--
-- Columns and constraints
--
SELECT pg_temp.run($$
	CREATE TABLE t (a int, b int, type int);
	ALTER TABLE t ADD COLUMNS (c string COMMENT 'third', d date FIRST) CASCADE;
	ALTER TABLE t ADD COLUMN e int AFTER a;
	ALTER TABLE t CHANGE a id bigint COMMENT 'wider' AFTER c;
	ALTER TABLE t CHANGE COLUMN type type bigint;
	ALTER TABLE t ALTER COLUMN b TYPE bigint;
	ALTER TABLE t ALTER COLUMN b SET NOT NULL;
	ALTER TABLE t ALTER b COMMENT 'second';
	ALTER TABLE t RENAME COLUMN c TO comment;
	ALTER TABLE t DROP COLUMNS IF EXISTS (e, missing);
	COMMENT ON COLUMN sales.t.d IS 'day';
	DESCRIBE t$$);
SELECT column_name FROM columns WHERE full_name = 'hive.sales.t' AND NOT is_nullable;
SELECT pg_temp.run('ALTER TABLE t REPLACE COLUMNS (id bigint, z string); DESCRIBE t');

-- A statement is one version, however many columns it names.
SELECT version AS before FROM get_table('t') \gset
SELECT pg_temp.run($$
	ALTER TABLE t ADD COLUMNS (p int FIRST, q int FIRST, r int AFTER ID, s int, u int AFTER id);
	SHOW COLUMNS IN t;
	ALTER TABLE t DROP COLUMNS IF EXISTS (p, Q, q, r, s, u);
	SHOW COLUMNS IN t$$);
SELECT version - :before AS versions FROM get_table('t');

\set VERBOSITY terse
SELECT execute('ALTER TABLE t REPLACE COLUMNS (id int)');
SELECT execute('ALTER TABLE t ADD COLUMN n int AFTER N');
SELECT execute('ALTER TABLE t ADD COLUMN n int AFTER missing');
SELECT execute('ALTER TABLE t DROP COLUMNS (z, Z)');
SELECT execute('ALTER TABLE t DROP COLUMNS (id, z)');
SELECT execute('ALTER TABLE orders REPLACE COLUMNS (note string)');
SELECT execute('ALTER TABLE orders ALTER COLUMN dt FIRST');

SELECT execute($$
	CREATE TABLE staff (
		boss int REFERENCES staff, id int, mail string CONSTRAINT one_mail UNIQUE DISABLE,
		pay decimal(9, 2) DEFAULT round(1.5, 0) CHECK (pay > 0 AND mail <> ')') COMMENT 'gross',
		CONSTRAINT pk PRIMARY KEY (id) DISABLE NOVALIDATE RELY);
	ALTER TABLE t ADD CONSTRAINT fk FOREIGN KEY (id) REFERENCES staff (id) NOT ENFORCED;
	ALTER TABLE staff DROP CONSTRAINT one_mail;
	ALTER TABLE staff DROP CONSTRAINT IF EXISTS one_mail$$);
SELECT table_name, constraint_name, columns, referenced_table, referenced_columns, expression, rely
FROM constraints ORDER BY 1, 2;

--
-- Partitions
--
SELECT pg_temp.run($$
	ALTER TABLE p ADD PARTITION (dt='a/b', h=1) PARTITION (h=07, DT="it's") LOCATION 's3://else';
	ALTER TABLE p ADD IF NOT EXISTS PARTITION (dt='a/b', h=1), PARTITION (dt=NULL, h=-2);
	ALTER TABLE p ADD PARTITION (dt=DATE '2026-01-01', h=7) PARTITION (dt='2026-01-01', h=10L) LOCATION 'old/10';
	ALTER TABLE p PARTITION (dt='a/b', h=1) RENAME TO PARTITION (dt='a\\b', h=1);
	ALTER TABLE p PARTITION (dt='a\\b', h=1) SET LOCATION 's3://moved';
	ALTER TABLE p PARTITION (dt='a\\b', h=1) SET FILEFORMAT orc;
	SHOW PARTITIONS p;
	DESCRIBE p PARTITION (dt='a\\b', h=1)$$);
SELECT location FROM get_partitions('p', 'h IN (7, 10)');
SELECT execute($$SHOW PARTITIONS p PARTITION (h=7)$$);
SELECT execute($$SHOW PARTITIONS p PARTITION (dt='a\\b')$$);
SELECT execute($$SHOW PARTITIONS p WHERE h > 1 LIMIT 1$$);

-- A whole spec names one partition; part of one, or a comparison, is a filter.
SELECT execute($$ALTER TABLE p DROP PARTITION (dt="it's", h=7)$$);
SELECT execute($$ALTER TABLE p DROP PARTITION (h > 100)$$);
SELECT execute($$
	ALTER TABLE p DROP IF EXISTS PARTITION (h > 100), PARTITION (dt='x', h=1);
	ALTER TABLE p DROP PARTITION (dt="it's"), PARTITION (dt='__HIVE_DEFAULT_PARTITION__');
	ALTER TABLE p DROP PARTITION (dt < '2027', h >= 8) PURGE;
	SHOW PARTITIONS p$$);
SELECT partition_name FROM dropped_partitions ORDER BY 1;

--
-- Views take their columns from their list, or else from their query.
--
SELECT pg_temp.run($$
	CREATE VIEW v COMMENT 'c' AS
		SELECT o.id, total AS sum, total * 2, CAST(id AS decimal(20, 0)) wide, count(*) n, 'a;b' `x y`,
			CASE WHEN id > 1 THEN 1 END, id IS NULL, 7 seven, 7.5, s.*
		FROM orders o LEFT JOIN (SELECT mail FROM staff) AS s ON true; -- no part of the query
	DESCRIBE v$$);
SELECT query FROM views;
SELECT pg_temp.run($$
	CREATE OR REPLACE VIEW v (a COMMENT 'first', b) AS WITH w AS (SELECT * FROM t) SELECT * FROM w;
	DESCRIBE v;
	ALTER VIEW v AS SELECT dt FROM p UNION SELECT dt FROM unknown;
	ALTER VIEW v SET TBLPROPERTIES (k = 'v');
	ALTER VIEW v RENAME TO w;
	DESCRIBE EXTENDED w;
	CREATE TEMPORARY VIEW mine (x) AS SELECT * FROM unknown;
	SHOW VIEWS; DESCRIBE mine;
	DROP VIEW mine; DROP VIEW IF EXISTS mine; DROP VIEW w; SHOW VIEWS$$);
SELECT execute('CREATE VIEW v AS SELECT * FROM unknown');

--
-- Functions
--
SELECT pg_temp.run($$
	CREATE FUNCTION f AS 'Upper';
	CREATE OR REPLACE FUNCTION f AS 'Lower' USING JAR 's3://a.jar', FILE 's3://b';
	ALTER FUNCTION f SET PROPERTIES (k = 'v');
	CREATE FUNCTION g(x int, y decimal(3, 1)) RETURNS int DETERMINISTIC COMMENT 'next' RETURN x + 1;
	DESCRIBE FUNCTION f; DESCRIBE FUNCTION g;
	DROP FUNCTION f; DROP FUNCTION IF EXISTS f; SHOW USER FUNCTIONS IN sales$$);

--
-- A role is shown only what it may see, and a view's types tell it no more.
--
CREATE ROLE regress_ddl_reader;
SELECT grant_privilege('select', 'table', 'p', 'regress_ddl_reader'),
	   grant_privilege('create', 'database', 'spare', 'regress_ddl_reader');
SELECT execute('ALTER TABLE kv SET OWNER ROLE regress_ddl_reader');
SET ROLE regress_ddl_reader;
SELECT execute('SHOW PARTITIONS p; SHOW COLUMNS IN kv');
SELECT pg_temp.run('CREATE VIEW spare.peek AS SELECT id FROM spare.t; DESCRIBE spare.peek');
SELECT execute('SHOW TABLES IN spare');
SELECT execute('DESCRIBE orders');
SELECT execute('SHOW CREATE TABLE spare.t');
SELECT execute('CREATE TABLE spare.u LIKE spare.t');
SELECT execute('DROP TABLE p');
RESET ROLE;

SELECT execute('DROP DATABASE sales RESTRICT');
SELECT execute($$
	DROP TABLE c; DROP TABLE d PURGE; DROP TABLE IF EXISTS d;
	DROP DATABASE spare CASCADE; DROP DATABASE IF EXISTS spare; SHOW DATABASES$$);
SELECT table_name FROM dropped_tables WHERE table_name IN ('c', 'd');

SELECT * FROM check_integrity();
DROP EXTENSION catalog;
DROP ROLE regress_ddl_reader;
