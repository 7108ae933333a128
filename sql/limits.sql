--
-- Each limit, at its value and one past it
--
CREATE EXTENSION catalog;
SET search_path = catalog;
SET catalog.warehouse = '/w';

-- Text that does not compress, so that it takes its full size in an index.
CREATE FUNCTION pg_temp.noise(bytes int) RETURNS text
RETURN (SELECT left(string_agg(encode(sha256(int4send(i)), 'hex'), '' ORDER BY i), bytes)
		FROM generate_series(0, bytes / 64) i);

CREATE FUNCTION pg_temp.list(pattern text, count int, separator text) RETURNS text
RETURN (SELECT string_agg(format(pattern, i), separator ORDER BY i) FROM generate_series(1, count) i);

--
-- One part of a name: 512 bytes, not counting its quotes
--
SELECT pg_temp.noise(512) AS c, reverse(pg_temp.noise(512)) AS d, right(pg_temp.noise(1024), 512) AS t,
	   '`' || repeat('"', 512) || '`' AS q \gset
SELECT create_catalog(:'c'), create_database(:'c' || '.' || :'d'),
	   create_table(concat_ws('.', :'c', :'d', :'t'), :'c' || ' int');
SELECT create_catalog(:'q'), create_database(:'q' || '.' || :'q'),
	   create_table(concat_ws('.', :'q', :'q', :'q'), 'a int');
SELECT length(full_name), drop_table(full_name) FROM tables ORDER BY 1;
SELECT create_table(repeat('é', 256), 'a int'), create_table('t', 'a int', 'k string');

SELECT create_catalog(repeat('x', 513)); \echo :SQLSTATE
SELECT rename_table('t', repeat('é', 256) || 'x'); \echo :SQLSTATE
SELECT add_columns('t', repeat('x', 513) || ' int'); \echo :SQLSTATE
SELECT alter_column('t', 'a', repeat('x', 513)); \echo :SQLSTATE
INSERT INTO iceberg_tables VALUES ('hive', 'default', repeat('x', 513), 'v1'); \echo :SQLSTATE

--
-- A partition name: 1,024 bytes, once escaped
--
SELECT add_partition('t', 'k=' || pg_temp.noise(1022)), add_partition('t', 'k=xx' || repeat(':', 340));
SELECT length(partition_name) FROM get_partitions('t');
SELECT add_partition('t', 'k=' || repeat('x', 1023)); \echo :SQLSTATE
SELECT add_partition('t', 'k=xxx' || repeat(':', 340)); \echo :SQLSTATE

--
-- A location: 8 kB, whether given or derived
--
SELECT '/' || pg_temp.noise(8191) AS longest, '/' || repeat('x', 8192) AS too_long \gset
SELECT create_database('far', :'longest'), create_table('far.t', 'a int', 'k int', location => :'longest'),
	   add_partition('far.t', 'k=1', :'longest'), drop_partition('far.t', 'k=1'),
	   register_table('ice', :'longest'), commit_table('ice', :'longest', 'v2');
SELECT alter_database('far', :'too_long'); \echo :SQLSTATE
SELECT alter_table('t', :'too_long'); \echo :SQLSTATE
SELECT add_partition('t', 'k=1', :'too_long'); \echo :SQLSTATE
SELECT commit_table('ice', 'v2', :'too_long'); \echo :SQLSTATE
SELECT create_table('far.u', 'a int'); \echo :SQLSTATE
SELECT add_partition('far.t', 'k=2'); \echo :SQLSTATE

--
-- Partition keys: 32
--
SELECT create_table('keys', 'a int', pg_temp.list('k%s int', 32, ',')),
	   add_partition('keys', pg_temp.list('k%s=%1$s', 32, '/'));
SELECT count_partitions('keys', 'k32 = 32');
SELECT create_table('u', 'a int', pg_temp.list('k%s int', 33, ',')); \echo :SQLSTATE

--
-- Columns: 32,768, partition keys included
--
SELECT create_table('wide', pg_temp.list('c%s int', 32768, ','));
SELECT count(*) FROM columns WHERE table_name = 'wide';
SELECT add_columns('wide', 'more int'); \echo :SQLSTATE
SELECT create_table('u', pg_temp.list('c%s int', 32769, ',')); \echo :SQLSTATE
SELECT create_table('u', pg_temp.list('c%s int', 32768, ','), 'k int'); \echo :SQLSTATE

--
-- Type nesting: 128 levels
--
SELECT add_columns('t', 'deep ' || repeat('array<', 128) || 'int' || repeat('>', 128));
SELECT add_columns('t', 'deeper ' || repeat('array<', 129) || 'int' || repeat('>', 129)); \echo :SQLSTATE

--
-- A filter: 16 MB, and 4,096 levels
--
SELECT count_partitions('keys', rpad('k1 = 1', 16 << 20));
SELECT count_partitions('keys', rpad('k1 = 1', (16 << 20) + 1)); \echo :SQLSTATE
SELECT count_partitions('keys', repeat('(', 4096) || 'k1 = 1' || repeat(')', 4096));
SELECT count_partitions('keys', repeat('(', 4097) || 'k1 = 1' || repeat(')', 4097)); \echo :SQLSTATE

--
-- One object's properties: 16 MB of keys and values, after merging
--
SELECT jsonb_build_object('a', pg_temp.noise(1 << 20)) AS megabyte \gset
SELECT alter_table('t', properties => :'megabyte');
SELECT properties = :'megabyte' AS whole FROM get_table('t');

CREATE FUNCTION pg_temp.largest() RETURNS jsonb
RETURN jsonb_build_object('a', repeat('x', (16 << 20) - 1));
SELECT alter_table('t', properties => pg_temp.largest()),
	   alter_database('far', properties => pg_temp.largest()),
	   add_partition('t', 'k=1', properties => pg_temp.largest()),
	   commit_table('ice', 'v2', 'v3', pg_temp.largest());
SELECT alter_table('t', properties => '{"b": ""}'); \echo :SQLSTATE
SELECT alter_database('far', properties => '{"b": ""}'); \echo :SQLSTATE
SELECT alter_partition('t', 'k=1', properties => '{"b": ""}'); \echo :SQLSTATE
SELECT commit_table('ice', 'v3', 'v4', '{"b": ""}'); \echo :SQLSTATE

SELECT * FROM check_integrity();
DISCARD TEMP;
DROP EXTENSION catalog;
