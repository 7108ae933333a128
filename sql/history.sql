--
-- The history of a Hive table: who changed its definition, when, and how
--
CREATE EXTENSION catalog;
SET search_path = catalog;
SET catalog.warehouse = 's3://lake';

CREATE TEMP VIEW h AS
SELECT table_name, version, operation, changes FROM table_history ORDER BY 1, 2;

-- The first version holds the whole definition.
SELECT create_table('t', 'a int', 'k int') \gset
SELECT version, operation, key, value FROM h, jsonb_each(changes - 'storage');

-- Each later one holds what changed.
SELECT alter_table('t', comment => 'c', properties => '{"p": 1}'), add_columns('t', 'b int'),
	   alter_column('t', 'k', data_type => 'bigint'), drop_column('t', 'a'),
	   add_constraint('t', 'u', 'unique', '{b}'), alter_constraint('t', 'u', rely => true),
	   drop_constraint('t', 'u'), create_index('t', 'i', '{b}'), drop_index('t', 'i'),
	   rename_table('t', 'u'), relocate('s3://lake', 's3://moved') \gset
SELECT version, operation, jsonb_strip_nulls(changes) FROM h WHERE version > 1;

-- Data, statistics, no-ops, failures and rollbacks make none, nor do drop and undrop.
SELECT add_partition('u', 'k=1'), set_statistics('u', row_count => 1),
	   set_column_statistics('u', 'b', '{}'), drop_statistics('u'), drop_partition('u', 'k=1'),
	   alter_table('u', comment => 'c'), alter_column('u', 'b', 'b', 'int'), rename_table('u', 'u'),
	   drop_table('u'), undrop_table('u') \gset
SELECT add_columns('u', 'c int'), add_columns('u', 'c int'); \echo :SQLSTATE
SELECT version, (SELECT max(version) FROM h) AS last FROM get_table('u');

-- Who and when.  The name outlasts the role.
CREATE ROLE regress_editor;
SELECT grant_privilege('alter', 'table', 'u', 'regress_editor'), clock_timestamp() AS began \gset
SET ROLE regress_editor;
SELECT alter_table('u', comment => '') \gset
RESET ROLE;
DROP ROLE regress_editor;
SELECT version, committed_by, changes FROM table_history WHERE committed_at BETWEEN :'began' AND now();

-- It is a record, not something to go back to.
SELECT rollback_table('u', 1); \echo :SQLSTATE

-- A view has one too.  A pointer's versions are only its commits.
SELECT create_view('v', 'select 1', 'a int'), alter_view('v', 'select 2'),
	   register_table('ice', 'v1'), alter_table('ice', comment => 'c'), commit_table('ice', 'v1', 'v2') \gset
SELECT table_name, version, operation, changes -> 'after' AS after FROM h WHERE table_name <> 'u';

-- A new table of an old name starts afresh, and trimming keeps the last version.
SELECT drop_table('ice'), create_table('ice', 'a int') \gset
SET catalog.history_retention = '0';
CALL run_maintenance();
SELECT table_name, version, operation FROM h;

SELECT * FROM check_integrity();
DISCARD TEMP;
DROP EXTENSION catalog;
