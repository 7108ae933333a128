--
-- Columns, and the DDL lists that give them
--
CREATE EXTENSION catalog;
SET search_path = catalog;
SET catalog.warehouse = 's3://lake';

CREATE TEMP VIEW t AS
SELECT ordinal_position AS n, column_name, data_type, is_nullable, is_partition_key, comment
FROM columns WHERE table_name = 't' ORDER BY 1;

--
-- A list is Spark's.  Names keep their case, and partition keys come last.
--
SELECT create_table('t', $$
	Id LONG not null comment 'the order\'s number',  -- a comment, with a comma
	`ship to`: struct<city: string, zip: char(5)>,
	`a``b` decimal(12, 2) COMMENT "x, y" /* another */ NOT NULL,
	comment map<string, array<int>>
$$, $$dt date NOT NULL COMMENT 'day', hour int$$);
TABLE t;

-- Bad syntax is 42601 and a bad type 22P02, each with its position.
SELECT create_table('u', 'a'); \echo :SQLSTATE
SELECT create_table('u', 'a int,'); \echo :SQLSTATE
SELECT create_table('u', 'a int b int'); \echo :SQLSTATE
SELECT create_table('u', '`a int'); \echo :SQLSTATE
SELECT create_table('u', '`` int'); \echo :SQLSTATE
SELECT create_table('u', 'a int not'); \echo :SQLSTATE
SELECT create_table('u', $$a int comment 'open$$); \echo :SQLSTATE
SELECT create_table('u', 'a int default 0'); \echo :SQLSTATE
SELECT create_table('u', 'a int, b strng'); \echo :SQLSTATE

-- A table needs a column, distinct names and primitive keys.
SELECT create_table('u', ' '); \echo :SQLSTATE
SELECT create_table('u', 'a int, A int'); \echo :SQLSTATE
SELECT create_table('u', 'a int', 'A int'); \echo :SQLSTATE
SELECT create_table('u', 'a int', 'k array<int>'); \echo :SQLSTATE

--
-- add_columns appends before the keys: all of the list, or none.
--
SELECT add_columns('t', $$qty int COMMENT 'pieces', note varchar(10)$$);
SELECT add_columns('t', 'fine int, QTY int'); \echo :SQLSTATE
SELECT add_columns('t', 'dt int'); \echo :SQLSTATE
SELECT add_columns('t', ''); \echo :SQLSTATE

--
-- alter_column renames, widens and comments.  It takes plain names, never quoted.
--
SELECT alter_column('t', 'QTY', new_name => 'how many', data_type => 'LONG'),
	   alter_column('t', 'id', new_name => 'ID', comment => ''),
	   alter_column('t', 'ship to', data_type => 'struct<city:string,zip:string,land:string>'),
	   alter_column('t', 'hour', comment => 'UTC') \gset
SELECT drop_column('t', 'A`B');
TABLE t;

SELECT alter_column('t', 'id', data_type => 'int'); \echo :SQLSTATE
SELECT alter_column('t', 'note', data_type => 'varchar(9)'); \echo :SQLSTATE
SELECT alter_column('t', 'note', data_type => 'strng'); \echo :SQLSTATE
SELECT alter_column('t', 'note', new_name => 'Hour'); \echo :SQLSTATE
SELECT alter_column('t', 'note', new_name => ''); \echo :SQLSTATE
SELECT alter_column('t', 'nothing', comment => 'x'); \echo :SQLSTATE
SELECT drop_column('t', 'nothing'); \echo :SQLSTATE

-- A key's name is in its partitions' directories.
SELECT alter_column('t', 'dt', new_name => 'day'); \echo :SQLSTATE
SELECT drop_column('t', 'dt'); \echo :SQLSTATE

-- The last column stays.
SELECT create_table('one', 'a int', 'k int');
SELECT drop_column('one', 'a'); \echo :SQLSTATE

--
-- Buckets follow a renamed column, and keep it from being dropped.
--
SELECT create_table('b', 'a int, b int, c int', 'k int',
					storage => '{"bucket_count": 4, "bucket_columns": ["A"]}'),
	   add_partition('b', 'k=1', storage => '{"bucket_count": 2, "sort_columns": ["b"]}'),
	   alter_column('b', 'a', new_name => 'z') \gset
SELECT partition_name, bucket_count, bucket_columns, sort_columns
FROM storage_descriptors WHERE table_name = 'b' ORDER BY 1 NULLS FIRST;
SELECT drop_column('b', 'z'); \echo :SQLSTATE

-- A partition's files stay sorted as they were written, even by a column that is
-- gone.  That does not stand in the way of other changes to its storage.
SELECT drop_column('b', 'b'), alter_partition('b', 'k=1', storage => '{"format": "orc"}');
SELECT format, sort_columns FROM storage_descriptors WHERE partition_name = 'k=1';

--
-- A type of 100 kB is kept whole, as are names that differ only after byte 63.
--
SELECT 'struct<' || string_agg(format('field_%s:string', i), ',') || '>' AS big
FROM generate_series(1, 6000) i \gset
SELECT create_table('big', format('%s1 %s, %1$s2 int', repeat('c', 63), :'big'));
SELECT right(column_name, 2), length(data_type), data_type::text = :'big' AS whole
FROM columns WHERE table_name = 'big' ORDER BY 1;

--
-- A new column costs one new list, and no work for each partition.
--
SELECT create_table('wide', string_agg(format('c%s int', i), ','), 'k int')
FROM generate_series(1, 800) i;
SELECT add_partitions('wide', array_agg('k=' || i)) FROM generate_series(1, 5000) i;
BEGIN;
SELECT add_columns('wide', 'extra int');
SELECT (SELECT count(*) FROM catalog_internal.column_lists WHERE age(xmin) = 0) AS lists_written,
	   (SELECT count(*) FROM catalog_internal.partitions WHERE age(xmin) = 0) AS partitions_written;
COMMIT;
SELECT count(*) FROM columns WHERE table_name = 'wide';

SELECT * FROM check_integrity();
DISCARD TEMP;
DROP EXTENSION catalog;
