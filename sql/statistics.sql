--
-- Statistics of tables, partitions and columns
--
CREATE EXTENSION catalog;
SET search_path = catalog;
SET catalog.warehouse = 's3://lake';

SELECT create_table('t', 'n int, s string', 'k int'), add_partitions('t', '{k=1,k=02,k=10}'),
	   create_view('v', 'select 1', 'n int'), register_table('ice', 'v1') \gset
CREATE TEMP VIEW counts AS
SELECT table_name, partition_name, row_count, file_count, total_bytes
FROM table_statistics ORDER BY 1, 2;
CREATE TEMP VIEW bounds AS
SELECT table_name, partition_name, column_name, engine, min, max
FROM column_statistics ORDER BY 1, 2, 3, 4;

--
-- Counts are the properties that Hive keeps.  One that is left out stays.
--
SELECT set_statistics('t', row_count => 9223372036854775807, file_count => 3),
	   set_statistics('t', total_bytes => 0), set_statistics('t', 'k=1', 10, 1, 100),
	   alter_partition('t', 'k=02', properties => '{"numRows": 30}'),
	   set_statistics('ice', row_count => 5) \gset
TABLE counts;
SELECT properties FROM get_partitions('t', 'k = 1');

SELECT set_statistics('t', row_count => -1); \echo :SQLSTATE
SELECT set_statistics('t', 'k=2', 1); \echo :SQLSTATE
SELECT set_statistics('v', row_count => 1); \echo :SQLSTATE

--
-- Every kind that Hive has.  No bound passes through a double.
--
SELECT create_table('kinds', 'l bigint, d double, m decimal(38,18), dt date, ts timestamp,
	s string, bin binary, b boolean, a array<int>') \gset
SELECT count(set_column_statistics('kinds', key, value)) FROM jsonb_each($$ {
	"L": {"min": -9223372036854775808, "max": 9007199254740993, "null_count": 0, "distinct_count": 7},
	"d": {"min": "-Infinity", "max": 0.1, "null_count": null},
	"m": {"min": -0.000000000000000001, "max": "99999999999999999999.999999999999999999"},
	"dt": {"min": "0001-01-01", "max": "9999-12-31"},
	"ts": {"min": "1969-12-31 23:59:59.999999", "max": "2026-12-24 00:00:00"},
	"s": {"min": "", "max": "zebra", "avg_length": 2.5, "max_length": 5},
	"bin": {"min": "\\x00", "max": "\\xFF00", "avg_length": 0, "max_length": 2},
	"b": {"true_count": 3, "false_count": 4, "null_count": 1},
	"a": {"null_count": 2}} $$);
SELECT column_name, data_type, min, max FROM get_column_statistics('kinds');
SELECT column_name, null_count, distinct_count, avg_length, max_length, true_count, false_count
FROM get_column_statistics('kinds');

-- The largest and smallest doubles, which jsonb writes out in full.
SELECT set_column_statistics('kinds', 'd', '{"min": 5e-324, "max": 1.7976931348623157e308}') \gset
SELECT min::float8, max::float8 FROM column_statistics WHERE column_name = 'd';

-- Bounds that a double could not tell apart are still in or out of order.
SELECT set_column_statistics('kinds', 'l', '{"min": 9007199254740993, "max": 9007199254740992}'); \echo :SQLSTATE
SELECT set_column_statistics('kinds', 'm', '{"min": 1.000000000000000002, "max": 1.000000000000000001}'); \echo :SQLSTATE

SELECT set_column_statistics('kinds', 'l', '{"max": 9223372036854775808}'); \echo :SQLSTATE
SELECT set_column_statistics('kinds', 'dt', '{"min": "2026-02-30"}'); \echo :SQLSTATE
SELECT set_column_statistics('kinds', 's', '{"min": ["a"]}'); \echo :SQLSTATE
SELECT set_column_statistics('kinds', 'l', '{"histogram": "00ff"}'); \echo :SQLSTATE
SELECT set_column_statistics('kinds', 'a', '{"min": 1}'); \echo :SQLSTATE
SELECT set_column_statistics('kinds', 'l', '{"true_count": 1}'); \echo :SQLSTATE
SELECT set_column_statistics('kinds', 'l', '{"null_count": -1}'); \echo :SQLSTATE
SELECT set_column_statistics('kinds', 'l', '{"null_count": [1]}'); \echo :SQLSTATE
SELECT set_column_statistics('kinds', 's', '{"avg_length": "long"}'); \echo :SQLSTATE
SELECT set_column_statistics('kinds', 'l', '{"nulls": 1}'); \echo :SQLSTATE
SELECT set_column_statistics('kinds', 'l', '[]'); \echo :SQLSTATE
SELECT set_column_statistics('kinds', 'nope', '{}'); \echo :SQLSTATE
SELECT set_column_statistics('v', 'n', '{}'); \echo :SQLSTATE
SELECT set_column_statistics('ice', 'n', '{}'); \echo :SQLSTATE

--
-- Sketches come back intact, and an absent one is NULL.  Each engine has its own
-- row, which setting replaces whole.
--
SELECT set_column_statistics('kinds', 'l', '{"bit_vector": "\\x00ff00"}'),
	   set_column_statistics('kinds', 'l', '{"bit_vector": "\\x01"}', engine => 'spark'),
	   set_column_statistics('kinds', 'l', '{"histogram": "\\x"}', engine => 'Spark') \gset
SELECT engine, min, bit_vector, histogram FROM column_statistics WHERE column_name = 'l' ORDER BY 1;

SELECT '\x' || string_agg(md5(i::text), '') AS big FROM generate_series(1, 5000) i \gset
SELECT set_column_statistics('kinds', 's', jsonb_build_object('histogram', :'big')) \gset
SELECT histogram = :'big' AS intact FROM get_column_statistics('kinds') WHERE column_name = 's';
SELECT drop_table('kinds', purge => true) \gset

--
-- Merging.  Distinct counts add up only where ranges do not meet, and lengths are
-- weighted by the rows that have a value.
--
SELECT count(set_column_statistics('t', c, s::jsonb, p, e)) FROM (VALUES
	('n', 'k=1', 'hive', '{"min": 2, "max": 9, "distinct_count": 5, "null_count": 1, "bit_vector": "\\x01"}'),
	('n', 'k=02', 'hive', '{"min": 10, "max": 100, "distinct_count": 20, "null_count": 2, "bit_vector": "\\x02"}'),
	('n', 'k=10', 'hive', '{"min": -1, "max": 50, "distinct_count": 22, "null_count": 4}'),
	('n', 'k=10', 'spark', '{"min": 0, "max": 0}'),
	('s', 'k=1', 'hive', '{"avg_length": 1, "max_length": 2, "distinct_count": 8}'),
	('s', 'k=02', 'hive', '{"avg_length": 4, "max_length": 9, "distinct_count": 6, "null_count": 10}'),
	('k', NULL, 'hive', '{"min": 1, "max": 10}')) v (c, p, e, s);
PREPARE merged AS
SELECT column_name, engine, min, max, null_count, distinct_count, avg_length, max_length, bit_vector,
	   partitions_with_statistics AS have, matching_partitions AS match
FROM get_column_statistics('t', $1);
EXECUTE merged('k = 1');
EXECUTE merged('k >= 2');
EXECUTE merged('k > 10');

-- Without a filter, the table's own stand in where no partition has any.
EXECUTE merged(NULL);
EXECUTE merged('nope = 1'); \echo :SQLSTATE

--
-- They follow renames, and keys that are encoded anew.  A new type discards a
-- column's own, unless it orders and spells values as the old one did.
--
SELECT rename_partition('t', 'k=1', 'k=3'), alter_column('t', 'n', 'm', 'bigint'),
	   alter_column('t', 'k', data_type => 'string'), rename_table('t', 'u') \gset
TABLE bounds;
TABLE counts;
SELECT column_name, min, max FROM get_column_statistics('u', $$k = '02'$$);

-- They go with a column, and do not return with one of the same name.
SELECT drop_column('u', 's'), add_columns('u', 's string') \gset
SELECT DISTINCT column_name FROM column_statistics;

-- A table brings them back when undropped; a partition only its counts.
SELECT drop_table('u') \gset
SELECT count(*) FROM column_statistics;
SELECT undrop_table('u'), drop_partition('u', 'k=3'), undrop_partitions('u', 'true'),
	   replace_partitions('u', $$k = '02'$$, '{k=02}') \gset
TABLE bounds;
TABLE counts;

--
-- drop_statistics() drops all that its arguments leave open.
--
SELECT max(event_id) AS seen FROM read_events(0) \gset
SELECT set_column_statistics('u', 's', '{"min": "a"}', 'k=3'), set_column_statistics('u', 's', '{"min": "b"}') \gset
SELECT drop_statistics('u', engine => 'spark'), drop_statistics('u', engine => 'spark') AS again,
	   drop_statistics('u', partition => 'k=3') AS partition, drop_statistics('u', 'M') AS "column";
TABLE bounds;
TABLE counts;
SELECT drop_statistics('u'), drop_statistics('u') AS again;
SELECT (SELECT count(*) FROM bounds) AS bounds, properties FROM get_table('u');
SELECT event_type, payload FROM read_events(:seen);

--
-- Spark keeps its statistics among properties.
--
SELECT create_table('by_spark', '`A.b` int, s string', 'k int', location => 's3://lake/by_spark', properties => '{
	"spark.sql.statistics.numRows": "3",
	"spark.sql.statistics.colStats.a.B.version": "2", "spark.sql.statistics.colStats.a.B.min": "-1",
	"spark.sql.statistics.colStats.a.B.max": "5", "spark.sql.statistics.colStats.a.B.nullCount": "1",
	"spark.sql.statistics.colStats.s.version": "2", "spark.sql.statistics.colStats.s.avgLen": "4",
	"spark.sql.statistics.colStats.s.distinctCount": "many",
	"spark.sql.statistics.colStats.gone.version": "2", "other": "stays"}'),
	   add_partition('by_spark', 'k=1', properties => '{"spark.sql.statistics.numRows": "2"}') \gset
CREATE TEMP VIEW sparks AS
	SELECT column_name, engine, min, max, null_count, distinct_count, avg_length, analyzed_at IS NOT NULL AS dated
	FROM column_statistics WHERE table_name = 'by_spark' ORDER BY 1;
TABLE sparks;
SELECT column_name, min, max FROM get_column_statistics('by_spark');
SELECT partition_name, row_count FROM table_statistics WHERE table_name = 'by_spark';
-- One that is stored takes precedence, and drop_statistics() knows both.
SELECT set_column_statistics('by_spark', 's', '{"min": "a"}', engine => 'spark'),
	   drop_statistics('by_spark', 'a.b', engine => 'hive') AS of_hive, drop_statistics('by_spark', 'a.b') AS of_all;
TABLE sparks;
SELECT drop_statistics('by_spark'), drop_statistics('by_spark') AS again;
SELECT t.properties, p.properties FROM get_table('by_spark') t, get_partitions('by_spark') p;

-- Those of an expired table go with it.
SELECT set_column_statistics('u', 's', '{}', 'k=3'), drop_table('u', purge => true) \gset
CALL run_maintenance();
SELECT count(*) FROM catalog_internal.column_statistics;

SELECT * FROM check_integrity();
DISCARD TEMP;
DROP EXTENSION catalog;
