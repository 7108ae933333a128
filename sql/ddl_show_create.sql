--
-- show_create_table(), and execute() turning its result back into the same table
--
CREATE EXTENSION catalog;
SET search_path = catalog;
\pset format unaligned
\pset tuples_only on

SELECT create_database('default', 's3://lake'), create_catalog('other'),
	   create_database('other."a.b"', 's3://other') \gset

SELECT create_table('orders', $$id bigint not null comment 'key', items array<struct<sku:string>>$$,
	'dt date', comment => 'one row an order', location => 's3://in/orders', properties => '{"team": "eu"}');
SELECT show_create_table('orders');

-- What Spark has no words for, or refuses, is carried in properties.
SELECT create_table('other."a.b"."it`s"', 'a int, `b c` string', format => 'textfile',
	comment => E'quote '' backslash \\ line \n ${variable} é',
	properties => '{"comment": "c", "EXTERNAL": "x", "spark.sql.a": "1", "catalog.managed": "no"}',
	storage => '{"serde_properties": {"field.delim": "\u0001"}, "compressed": true,
		"bucket_count": 4, "bucket_columns": ["a"], "sort_columns": ["a"], "sort_directions": ["desc"],
		"skewed_columns": ["b c"], "skewed_values": [["x"]]}');
SELECT execute('SHOW CREATE TABLE other.`a.b`.`it``s`');

SELECT create_view('recent', 'SELECT id FROM orders', $$id bigint comment 'key'$$, 'spark', 'a view');
SELECT alter_view('recent', 'SELECT "id" FROM orders', dialect => 'trino');
SELECT show_create_table('recent');

-- Every format, managed and external, with each kind of storage.
SELECT count(create_table(concat_ws('_', format, n, external), 'a int, b string', 'k int not null',
	format, external => external, storage => storage::jsonb))
FROM unnest('{parquet,orc,avro,textfile,csv,json,sequencefile,rcfile}'::text[]) format,
	 unnest('{true,false}'::boolean[]) external,
	 unnest(ARRAY[NULL,
		'{"serde_properties": {"a": "\t"}}',
		'{"serde_properties": {"path": "/x"}}',
		'{"serde_properties": {}, "parameters": {"p": "1"}, "serde_name": "n"}',
		'{"serde": "Custom"}',
		'{"serde": null, "input_format": null}',
		'{"bucket_count": 2, "bucket_columns": ["a", "b"], "sort_columns": ["b"]}',
		'{"bucket_count": 2, "bucket_columns": ["a"], "sort_columns": ["b"], "sort_directions": ["asc"]}',
		'{"bucket_count": 2, "sort_columns": ["b"]}']) WITH ORDINALITY s (storage, n);

SELECT execute($$
	CREATE TABLE kv (k string) STORED BY 'Handler' WITH SERDEPROPERTIES ('m' = ':key');
	CREATE TABLE delta (a int) USING delta;
	CREATE TABLE staff (
		id int PRIMARY KEY RELY, boss int REFERENCES staff, mail string UNIQUE CONSTRAINT nn NOT NULL,
		pay int DEFAULT 1 + 1 ENABLE VALIDATE, CHECK (mail <> 'it\'s'))$$);
SELECT show_create_table('staff');

-- A provider that only Spark knows is named, or Spark would read sequence files.
SELECT execute($$
	CREATE TABLE custom (a int) USING com.example.Source OPTIONS (x 1) PARTITIONED BY (k int);
	CREATE TABLE optioned (a int) USING hive OPTIONS (fileFormat 'orc');
	SHOW CREATE TABLE delta; SHOW CREATE TABLE custom; SHOW CREATE TABLE optioned$$);

-- Whatever a view's query is, the result is one statement, and brings that query back.
SELECT count(create_view('odd' || n, query, 'a int, b string', dialect))
FROM unnest(ARRAY['SELECT 1, 2; ', E'-- head\nSELECT 1, 2 -- tail', 'SELECT 1, 2; DROP TABLE orders',
	$$SELECT 1, '\'$$, 'SELECT (1, 2', 'SELECT 1), (2', 'SELECT 1, 2 /*', '-- none'])
	WITH ORDINALITY q (query, n), LATERAL (SELECT (ARRAY['hive', 'trino'])[2 - n % 2]) d (dialect);
SELECT show_create_table('odd' || n) FROM generate_series(1, 4) n;

CREATE TEMP VIEW definitions AS
SELECT full_name, table_type, format, location, comment, properties,
	ARRAY(SELECT c::text FROM columns c WHERE c.full_name = t.full_name ORDER BY ordinal_position) AS columns,
	ARRAY(SELECT storage FROM storage_descriptors s WHERE s.full_name = t.full_name) AS storage,
	ARRAY(SELECT c::text FROM constraints c WHERE c.full_name = t.full_name ORDER BY 1) AS constraints,
	ARRAY(SELECT (dialect, query)::text FROM views v WHERE v.full_name = t.full_name ORDER BY 1) AS queries
FROM tables t;
CREATE TEMP TABLE before AS TABLE definitions;
SELECT string_agg(show_create_table(full_name), E';\n') AS script FROM tables \gset

SELECT count(CASE table_type WHEN 'view' THEN drop_view(full_name) ELSE drop_table(full_name) END) FROM before;
SELECT execute(:'script');
SELECT count(*) FROM definitions;
TABLE before EXCEPT TABLE definitions;

-- Materialized and temporary views come back as what they were.
SELECT create_materialized_view('totals', 'SELECT 1', 'n int', '{orders,staff}', format => 'orc'),
	   create_view('scratch', 'SELECT 2', 'n int', comment => 'mine', temporary => true);
SELECT show_create_table('totals') || E';\n' || show_create_table('scratch') AS script \gset
\echo :script
SELECT execute('DROP VIEW totals; DROP VIEW scratch;' || :'script');
SELECT show_create_table('totals') || E';\n' || show_create_table('scratch') = :'script';
SELECT execute($$CREATE VIEW bad TBLPROPERTIES ('catalog.materialized' = '[]') AS SELECT 1$$);
SELECT execute($$CREATE VIEW bad TBLPROPERTIES ('catalog.materialized' = '{"sources": 1, "format": []}') AS SELECT 1$$);
SELECT execute($$CREATE VIEW bad TBLPROPERTIES ('catalog.materialized' = '{"sources": [null, {}, 1]}') AS SELECT 1$$);

-- A source is named only to those who may see it.
CREATE ROLE regress_ddl_printer;
SELECT count(grant_privilege('select', 'table', name, 'regress_ddl_printer')) FROM unnest('{totals,staff}'::text[]) name;
SET ROLE regress_ddl_printer;
SELECT substring(show_create_table('totals') FROM '"sources": [^]]*]');
RESET ROLE;

SELECT register_table('ice', 's3://lake/ice/v1.json');
SELECT show_create_table('ice');
SELECT show_create_table('missing');
SELECT show_create_table(NULL);

SELECT * FROM check_integrity();
DISCARD TEMP;
DROP EXTENSION catalog;
DROP ROLE regress_ddl_printer;
