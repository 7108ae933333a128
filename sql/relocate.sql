--
-- Rewriting locations after a lake has moved
--
CREATE EXTENSION catalog;
SET search_path = catalog;

CREATE TEMP VIEW places AS
SELECT full_name AS name, location FROM catalogs
UNION ALL SELECT full_name, location FROM databases
UNION ALL SELECT full_name, location FROM tables
UNION ALL SELECT full_name || ' pointer', metadata_location FROM tables WHERE format = 'iceberg'
UNION ALL SELECT full_name || ' ' || partition_name, location FROM partitions
UNION ALL SELECT full_name || ' dropped', location FROM dropped_tables
UNION ALL SELECT full_name || ' ' || partition_name || ' dropped', location FROM dropped_partitions
ORDER BY 1;

SELECT create_catalog('c', 's3://old/lake'), create_database('c.d'), use('c.d'),
	   create_table('t', 'a int', 'k int', storage => '{"serde_properties": {"path": "s3://old/lake/d.db/t"}}'),
	   add_partitions('t', '{k=1,k=2,k=3,k=4,k=5}', '{NULL,s3a://OLD/lake/Cold/2/,/local/3,NULL,s3://old/lake/5}'),
	   drop_partitions('t', filter => 'k >= 4'),
	   create_table('outside', 'a int', 'k int', location => 's3://old/lake_v2/outside'),
	   add_partitions('outside', '{k=1,k=2}', '{NULL,s3://old/lake/guest}'),
	   create_table('gone', 'a int'), drop_table('gone'),
	   register_table('ice', 's3://old/lake/ice/metadata/1.json') \gset
CREATE TEMP TABLE before AS TABLE places;
TABLE before;

--
-- The count is of live catalogs, databases, tables and partitions.
--
SELECT relocate('s3://old/lake', 'gs://new', dry_run => true);
TABLE places EXCEPT TABLE before;

-- Prefixes match by whole segments, however they are spelt, and the rest keeps its
-- spelling.  What is dropped moves too, so that an undrop finds its files.
SELECT relocate('s3a://old/lake/', 'gs://new/');
TABLE places;
SELECT serde_properties FROM storage_descriptors WHERE table_name = 't';
SELECT relocate('s3://old/lake', 'gs://new') AS again, relocate('gs://new', 'gs://new') AS in_place;

-- A pointer that moves is a new version, so a writer that read the old one loses.
SELECT version, operation, metadata_location FROM table_history WHERE table_name = 'ice' ORDER BY 1;
SELECT commit_table('ice', 's3://old/lake/ice/metadata/1.json', 's3://old/lake/ice/metadata/2.json'); \echo :SQLSTATE

--
-- A prefix may lie beneath a table, and the new one beneath the old.
--
TRUNCATE before;
INSERT INTO before TABLE places;
SELECT relocate('gs://new/d.db/t/k=1', '/one'), relocate('gs://new/d.db/t/k=4', '/four'),
	   relocate('s3://old/lake_v2', 's3://old/lake_v2/nested');
TABLE places EXCEPT TABLE before ORDER BY 1;

-- What is put beneath a location with no host does not become its host.
BEGIN;
SELECT create_database('bare', 's3a://'), create_table('bare.t', 'a int', 'k int'),
	   create_table('bare.u', 'a int', 'k int', location => 'hdfs://'), add_partition('bare.u', 'k=1'),
	   create_table('bare.v', 'a int', location => '/x//host/v'), relocate('/x', 'file:/'),
	   create_table('bare.w', 'a int', location => '/y/host/w'), relocate('/y', 'file://') \gset
SELECT * FROM places WHERE name LIKE 'c.bare.%';
ROLLBACK;

-- What was beneath the old prefix is beneath the new, by whatever way it got there.
BEGIN;
SELECT create_table('round', 'a int', location => '/p/../p/t'), create_table('back', 'a int', location => '/p/t/..'),
	   create_table('dots', 'a int', location => '/p/..t/'), relocate('/p', '/q') \gset
SELECT * FROM places WHERE location LIKE '/q%';
ROLLBACK;

-- One location that would be too long fails the whole move, and a dry run says so.
SELECT relocate('gs://new', '/' || repeat('x', 8180), dry_run => true); \echo :SQLSTATE
SELECT relocate('gs://new', '/' || repeat('x', 8180)); \echo :SQLSTATE
SELECT location FROM catalogs;

SELECT relocate('', '/new'); \echo :SQLSTATE
SELECT relocate('gs://new', 'relative'); \echo :SQLSTATE

SELECT * FROM check_integrity();
DISCARD TEMP;
DROP EXTENSION catalog;
