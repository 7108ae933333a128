--
-- Every public function, procedure and view, against every privilege
--
-- A new one needs an entry below, and something in the fixture to work on.
-- The checks list offenders, and should list none.
--
CREATE EXTENSION catalog;
CREATE SCHEMA matrix;
SET search_path = matrix, catalog;
CREATE ROLE regress_tester;
CREATE ROLE regress_neighbour;
CREATE ROLE regress_other;

--
-- The entries
--
-- "arguments" are those of a function or procedure, a view's condition if it needs
-- one, or the rest of a statement that writes to a view.  "needs" is "nothing",
-- "anything", "administrator", or a list of "<privilege or own> <object type> <name>".
--
CREATE TABLE entries (name text, arguments text, needs text NOT NULL);
\set ECHO none
INSERT INTO entries VALUES
	('can_widen', $$'int', 'bigint'$$, 'nothing'),
	('partition_spec', $$'{k}', '{1}'$$, 'nothing'),
	('to_iceberg', $$'int'$$, 'nothing'),
	('to_postgres', $$'int'$$, 'nothing'),
	('type_fields', $$'struct<a:int>'$$, 'nothing'),

	('catalogs', NULL, 'select catalog hive'),
	('create_catalog', $$'new'$$, 'administrator'),
	('alter_catalog', $$'spare', comment => 'x'$$, 'alter catalog spare'),
	('drop_catalog', $$'spare'$$, 'drop catalog spare'),

	('databases', NULL, 'select database d'),
	('get_database', $$'d'$$, 'select database d'),
	('database_exists', $$'d'$$, 'select database d'),
	('use', $$'default'$$, 'nothing'),
	('create_database', $$'new'$$, 'create catalog hive'),
	('alter_database', $$'d', comment => 'x'$$, 'alter database d'),
	('rename_database', $$'d', 'spare.d'$$, 'drop database d, create catalog spare'),
	('drop_database', $$'d', cascade => true$$, 'drop database d'),
	('drop_database', $$'empty', if_exists => true$$, 'drop database empty'),

	('tables', NULL, 'select table d.t'),
	('columns', NULL, 'select table d.t'),
	('storage_descriptors', NULL, 'select table d.t'),
	('dropped_tables', NULL, 'select database d'),
	('get_table', $$'d.t'$$, 'select table d.t'),
	('table_exists', $$'d.t'$$, 'select table d.t'),
	('create_table', $$'d.new', 'a int'$$, 'create database d'),
	('alter_table', $$'d.t', comment => 'x'$$, 'alter table d.t'),
	('alter_table', $$'d.ext', external => false$$, 'alter table d.ext, drop table d.ext'),
	('alter_table', $$'d.t', properties => '{"discover.partitions": true, "partition.retention.period": "1d"}'$$,
		'alter table d.t, drop table d.t'),
	('add_columns', $$'d.t', 'z int'$$, 'alter table d.t'),
	('alter_column', $$'d.t', 'b', comment => 'x'$$, 'alter table d.t'),
	('drop_column', $$'d.t', 'b'$$, 'alter table d.t'),
	('rename_table', $$'d.t', 'empty.t'$$, 'drop table d.t, create database empty'),
	('drop_table', $$'d.ext'$$, 'drop table d.ext'),
	('drop_table', $$'d.ext', if_exists => true, purge => true$$, 'drop table d.ext'),
	('undrop_table', $$'d.gone', 'empty.back'$$, 'drop database d, create database empty'),

	('partitions', NULL, 'select table d.t'),
	('dropped_partitions', NULL, 'select table d.t'),
	('get_partitions', $$'d.t'$$, 'select table d.t'),
	('count_partitions', $$'d.t'$$, 'select table d.t'),
	('add_partition', $$'d.t', 'k=3'$$, 'update table d.t'),
	('add_partitions', $$'d.t', '{k=3}'$$, 'update table d.t'),
	('alter_partition', $$'d.t', 'k=1', location => '/x'$$, 'update table d.t'),
	('rename_partition', $$'d.t', 'k=1', 'k=3'$$, 'update table d.t'),
	('replace_partitions', $$'d.t', 'true', '{k=3}'$$, 'update table d.t'),
	('drop_partition', $$'d.t', 'k=1'$$, 'update table d.t'),
	('drop_partition', $$'d.t', 'k=1', purge => true$$, 'update table d.t, drop table d.t'),
	('drop_partitions', $$'d.t', filter => 'true'$$, 'update table d.t'),
	('drop_partitions', $$'d.t', '{k=1}', purge => true$$, 'update table d.t, drop table d.t'),
	('undrop_partitions', $$'d.t', 'true'$$, 'drop table d.t'),

	('foreign_t', NULL, 'select table d.t'),
	('INSERT foreign_t', 'VALUES (3)', 'select table d.t, update table d.t'),
	('UPDATE foreign_t', 'SET k = 3', 'select table d.t, update table d.t'),
	('UPDATE foreign_t', $$SET _location = '/x'$$, 'select table d.t, update table d.t'),
	('DELETE foreign_t', NULL, 'select table d.t, update table d.t'),

	('recover_partitions', $$'d.cached'$$, 'update table d.cached, select storage files'),
	('recover_partitions', $$'d.cached', dry_run => true$$, 'select table d.cached, select storage files'),
	('list_files', $$'d.cached', 'k = 1'$$, 'select table d.cached, select storage files'),
	('files', NULL, 'select table d.cached, select storage files'),
	('is_cached', $$'d.cached'$$, 'select table d.cached'),
	('cache_table', $$'d.cached'$$, 'update table d.cached, select storage files'),
	('uncache_table', $$'d.cached'$$, 'update table d.cached'),
	('clear_cache', NULL, 'update table d.cached'),
	('refresh_table', $$'d.cached'$$, 'update table d.cached, select storage files'),
	('refresh_by_path', $$'/'$$, 'update table d.cached, select storage files'),

	('table_history', NULL, 'select table d.ice'),
	('register_table', $$'d.new', 'v1'$$, 'create database d'),
	('commit_table', $$'d.ice', 'v2', 'v3'$$, 'update table d.ice'),
	('commit_table', $$'d.ice', 'v1', 'v2'$$, 'update table d.ice'),
	('commit_table', $$'d.ice', 'v2', 'v3', '{"partition.retention.period": "1d"}'$$,
		'update table d.ice, drop table d.ice'),
	('commit_tables', $$'[{"name": "d.ice", "expected": "v2", "metadata_location": "v3"}]'$$,
		'update table d.ice'),
	('rollback_table', $$'d.ice', 1$$, 'update table d.ice'),

	('iceberg_metadata', $$'d.berg'$$, 'select table d.berg, select storage files'),
	('iceberg_snapshots', $$'d.berg'$$, 'select table d.berg, select storage files'),
	('iceberg_manifests', $$'d.berg'$$, 'select table d.berg, select storage files'),
	('iceberg_files', $$'d.berg', 'a = 1'$$, 'select table d.berg, select storage files'),
	('refresh_table', $$'d.berg'$$, 'update table d.berg, alter table d.berg, select storage files'),

	('iceberg_metrics', NULL, 'select table d.ice'),
	('iceberg_tables', NULL, 'select table d.ice'),
	('INSERT iceberg_tables', $$VALUES ('hive', 'd', 'new', 'v1')$$, 'create database d'),
	('UPDATE iceberg_tables', $$SET metadata_location = 'v3'$$, 'select table d.ice, update table d.ice'),
	('UPDATE iceberg_tables', $$SET table_namespace = 'empty'$$,
		'select table d.ice, drop table d.ice, create database empty'),
	('UPDATE iceberg_tables', $$SET table_name = 'new', metadata_location = 'v3'$$,
		'select table d.ice, update table d.ice, drop table d.ice, create database d'),
	('DELETE iceberg_tables', NULL, 'select table d.ice, drop table d.ice'),
	('iceberg_namespace_properties', NULL, 'select database d'),
	('INSERT iceberg_namespace_properties', $$VALUES ('hive', 'd', 'k', 'v')$$, 'alter database d'),
	('INSERT iceberg_namespace_properties', $$VALUES ('hive', 'new', 'k', 'v')$$, 'create catalog hive'),
	('UPDATE iceberg_namespace_properties', $$SET property_value = '/x' WHERE property_key = 'location'$$,
		'select database d, alter database d'),
	('DELETE iceberg_namespace_properties', $$WHERE namespace = 'empty'$$,
		'select database empty, alter database empty, drop database empty'),

	('table_statistics', NULL, 'select table d.t'),
	('column_statistics', NULL, 'select table d.t'),
	('get_column_statistics', $$'d.t'$$, 'select table d.t'),
	('set_statistics', $$'d.t', row_count => 7$$, 'update table d.t'),
	('set_column_statistics', $$'d.t', 'b', '{"min": 1}'$$, 'update table d.t'),
	('drop_statistics', $$'d.t'$$, 'update table d.t'),

	('constraints', NULL, 'select table d.t'),
	('add_constraint', $$'d.t', 'new', 'unique', '{b}'$$, 'alter table d.t'),
	('alter_constraint', $$'d.t', 'pk', rely => true$$, 'alter table d.t'),
	('drop_constraint', $$'d.t', 'pk'$$, 'alter table d.t'),

	('views', NULL, 'select table d.v'),
	('materialized_views', NULL, 'select table d.mv'),
	('create_view', $$'d.new', 'SELECT 1', 'a int'$$, 'create database d'),
	('create_view', $$'d.new', 'SELECT 1', 'a int', temporary => true$$, 'create database d'),
	('create_materialized_view', $$'empty.new', 'SELECT 1', 'a int', '{d.t}', location => '/new'$$,
		'create database empty, select table d.t'),
	('alter_view', $$'d.v', comment => 'x'$$, 'alter table d.v'),
	('mark_refreshed', $$'d.mv'$$, 'update table d.mv'),
	('drop_view', $$'d.v'$$, 'drop table d.v'),

	('functions', NULL, 'select function d.f'),
	('create_function', $$'d.new', 'a.B'$$, 'create database d'),
	('create_function', $$'d.f', 'a.C', or_replace => true$$, 'alter function d.f'),
	('alter_function', $$'d.f', comment => 'x'$$, 'alter function d.f'),
	('alter_function', $$'d.f', new_name => 'empty.f'$$,
		'alter function d.f, drop function d.f, create database empty'),
	('drop_function', $$'d.f'$$, 'drop function d.f'),
	('procedures', NULL, 'select procedure d.p'),
	('create_procedure', $$'d.new', 'BEGIN END'$$, 'create database d'),
	('alter_procedure', $$'d.p', comment => 'x'$$, 'alter procedure d.p'),
	('drop_procedure', $$'d.p'$$, 'drop procedure d.p'),
	('connectors', NULL, 'select connector c'),
	('create_connector', $$'new', 'mysql', 'jdbc:mysql:new'$$, 'create catalog hive'),
	('alter_connector', $$'c', comment => 'x'$$, 'alter connector c'),
	('alter_connector', $$'c', new_name => 'spare.c'$$,
		'alter connector c, drop connector c, create catalog spare'),
	('drop_connector', $$'c'$$, 'drop connector c'),
	('types', NULL, 'select type d.y'),
	('create_type', $$'d.new', 'int'$$, 'create database d'),
	('alter_type', $$'d.y', comment => 'x'$$, 'alter type d.y'),
	('drop_type', $$'d.y'$$, 'drop type d.y'),
	('indexes', NULL, 'select table d.t'),
	('create_index', $$'d.t', 'new', '{a}'$$, 'alter table d.t'),
	('alter_index', $$'d.t', 'i', comment => 'x'$$, 'alter table d.t'),
	('drop_index', $$'d.t', 'i'$$, 'alter table d.t'),

	('describe', $$'d.t'$$, 'select table d.t'),
	('describe', $$'d.t', partition => 'k=1'$$, 'select table d.t'),
	('describe', $$'d'$$, 'select database d'),
	('describe', $$'c', 'connector'$$, 'select connector c'),
	('describe', $$'s', 'storage'$$, 'select storage s'),
	('search', $$'*', 'storage'$$, 'select storage s'),
	('search', $$'*'$$, 'select table d.t'),
	('search', $$'*', 'connector'$$, 'select connector c'),
	('get_function', $$'d.f'$$, 'select function d.f'),
	('function_exists', $$'d.f'$$, 'select function d.f'),
	('default_catalog', NULL, 'nothing'),
	('default_database', NULL, 'nothing'),
	('table_summary', NULL, 'select table d.t'),
	('database_summary', NULL, 'select database d'),
	('location_overlaps', NULL, 'select table d.ext, select table d.nested'),
	('location_owner', $$'/d/t/k=1/file'$$, 'select table d.t'),
	('partition_gaps', $$'d.t', 'k', since => '0'$$, 'select table d.t'),

	('parquet_schema', $$'@parquet@/f'$$, 'select storage files'),
	('parquet_statistics', $$'@parquet@/f'$$, 'select storage files'),
	('analyze_table', $$'d.cached'$$, 'select table d.cached, update table d.cached, select storage files'),
	('crawl', $$'@parquet@', 'empty'$$,
		'select database empty, create database empty, select storage files'),

	('resource_plans', NULL, 'select resource_plan r'),
	('resource_pools', NULL, 'select resource_plan r'),
	('pool_mappings', NULL, 'select resource_plan r'),
	('pool_triggers', NULL, 'select resource_plan r'),
	('validate_resource_plan', $$'r'$$, 'select resource_plan r'),
	('describe', $$'r', 'resource_plan'$$, 'select resource_plan r'),
	('alter_resource_plan', $$'r', comment => 'x'$$, 'alter resource_plan r'),
	('rename_resource_plan', $$'r', 'new'$$, 'drop resource_plan r'),
	('drop_resource_plan', $$'r'$$, 'drop resource_plan r'),
	('create_pool', $$'r', 'q', 1, 1$$, 'alter resource_plan r'),
	('alter_pool', $$'r', 'p', 0.5$$, 'alter resource_plan r'),
	('drop_pool', $$'r', 'p'$$, 'alter resource_plan r'),
	('create_pool_mapping', $$'r', 'user', 'v'$$, 'alter resource_plan r'),
	('drop_pool_mapping', $$'r', 'user', 'u'$$, 'alter resource_plan r'),
	('create_pool_trigger', $$'r', 's', 'a > 1', 'kill'$$, 'alter resource_plan r'),
	('alter_pool_trigger', $$'r', 't', 'a > 2'$$, 'alter resource_plan r'),
	('drop_pool_trigger', $$'r', 't'$$, 'alter resource_plan r'),
	('create_resource_plan', $$'new'$$, 'administrator'),
	('activate_resource_plan', $$'spare'$$, 'administrator'),
	('deactivate_resource_plan', $$'live'$$, 'administrator'),
	('resolve_pool', $$'u'$$, 'select resource_plan live'),

	('maintenance_log', NULL, 'select table d.t'),
	('maintenance_queue', NULL, 'select table d.t'),
	('request_maintenance', $$'d.t', 'new'$$, 'update table d.t'),
	('claim_maintenance', $$'worker'$$, 'update table d.t'),
	('renew_maintenance', '-1, 1', 'update table d.t'),
	('finish_maintenance', '-1, 1', 'update table d.t'),
	('cancel_maintenance', '-1', 'update table d.t'),

	('storages', NULL, 'select storage s'),
	('create_storage', $$'new', '/regress_lake'$$, 'administrator'),
	('alter_storage', $$'s', writable => false$$, 'administrator'),
	('drop_storage', $$'s'$$, 'drop storage s'),

	('privileges', $$grantee = 'regress_other'$$, 'own table d.t'),
	('has_privilege', $$'alter', 'table', 'd.t'$$, 'alter table d.t'),
	('grant_privilege', $$'drop', 'table', 'd.t', 'regress_other'$$, 'own table d.t'),
	('revoke_privilege', $$'select', 'table', 'd.t', 'regress_other'$$, 'own table d.t'),
	('set_owner', $$'table', 'd.t', 'regress_other'$$, 'own table d.t'),

	('events', NULL, 'select table d.t'),
	('read_events', '0', 'select table d.t'),
	('publish_events', NULL, 'nothing'),
	('last_event_id', NULL, 'nothing'),
	('trim_events', $$'0'$$, 'administrator'),
	('tokens', NULL, 'administrator'),
	('create_token', $$'regress_other'$$, 'administrator'),
	('revoke_token', $$'known'$$, 'administrator'),

	('listeners', NULL, 'own table d.t'),
	('notify_listener', $$'{}'$$, 'nothing'),
	('create_listener', $$'new', 'catalog.notify_listener', 'after', scope => 'd.t'$$, 'own table d.t'),
	('create_listener', $$'new', 'catalog.notify_listener', 'after'$$, 'administrator'),
	('drop_listener', $$'on_t'$$, 'own table d.t'),
	('drop_listener', $$'on_all'$$, 'administrator'),

	('transactions', NULL, 'administrator'),
	('open_txn', NULL, 'anything'),
	('get_valid_txns', NULL, 'anything'),
	('heartbeat_txn', '1', 'administrator'),
	('commit_txn', '1', 'administrator'),
	('abort_txn', '1', 'administrator'),
	('allocate_write_id', $$'d.t', catalog.open_txn()$$, 'update table d.t'),
	('record_update', $$'d.t', catalog.open_txn()$$, 'update table d.t'),
	('get_valid_write_ids', $$'d.t'$$, 'select table d.t'),
	('seed_write_id', $$'d.ext', 7$$, 'update table d.ext'),
	('forget_aborted_writes', $$'d.t', 1$$, 'update table d.t'),
	('locks', NULL, 'select table d.t'),
	('request_lock', $$'table', 'd.new'$$, 'create database d'),
	('check_lock', '1', 'administrator'),
	('release_lock', '1', 'administrator'),

	('serve_rest', $$'GET', '/v1/config', NULL, NULL, current_user, NULL$$, 'nothing'),
	('serve_thrift', $$'\x80010001000000016d0000000000', current_user$$, 'nothing'),

	('show_create_table', $$'d.t'$$, 'select table d.t'),
	('execute', $$'DESCRIBE EXTENDED d.t'$$, 'select table d.t'),
	('execute', $$'SHOW PARTITIONS d.t'$$, 'select table d.t'),
	('execute', $$'CREATE TABLE d.new LIKE d.t'$$, 'select table d.t, create database d'),
	('execute', $$'ALTER TABLE d.t REPLACE COLUMNS (a int, z int)'$$, 'alter table d.t'),
	('execute', $$'ALTER TABLE d.t ALTER COLUMN b FIRST'$$, 'alter table d.t'),
	('execute', $$'ALTER TABLE d.t DROP PARTITION (k < 9)'$$, 'update table d.t'),

	('relocate', $$'/d', '/e'$$, 'administrator'),
	('relocate', $$'/d', '/e', dry_run => true$$, 'administrator'),
	('import_metastore', $$'no URI'$$, 'administrator'),
	('export_database', $$'d'$$, 'select database d'),
	('export_changes', $$'d', 0$$, 'select database d'),
	('apply_export', $$matrix.export('new')$$, 'administrator'),
	('apply_export_from', $$matrix.export_cursor()$$, 'administrator'),
	('finish_replication', $$'replica'$$, 'administrator'),
	('replication_status', NULL, 'select database replica'),
	('finish_import', NULL, 'administrator'),
	('import_log', NULL, 'administrator'),
	('check_integrity', NULL, 'administrator'),
	('file_work', NULL, 'select database d'),
	('cancel_file_work', '0', 'administrator'),
	('finish_file_work', $$'{0}'$$, 'administrator'),
	('move_table', $$'d.stored', '/regress_lake/moved'$$, 'drop table d.stored, update storage s'),
	('run_maintenance', NULL, 'administrator');

-- A foreign table, placed where the checks take it for one of the extension's own.
CREATE FOREIGN TABLE catalog.foreign_t (k int, _location text)
SERVER catalog OPTIONS (table_name 'hive.d.t');
GRANT ALL ON catalog.foreign_t TO PUBLIC;

-- A tree with a partition that is cached, and one that is yet to be recovered.
\set lake `d=$(mktemp -d) && mkdir -p $d/k=1 $d/k=2 && touch $d/k=1/f && chmod -R a+rX $d && echo $d`
-- The footer of a Parquet file with one column and one row, hidden from that table.
\set parquet `d=:'lake'/_lake/found && mkdir -p $d && echo UEFSMSksSAFyFQIAFQIlAhgBYQApHBkcACYCAAAZAAAAUEFSMQ== | base64 -d >$d/f && chmod -R a+rX $d/.. && echo $d`
UPDATE entries SET arguments = replace(arguments, '@parquet@', :'parquet');
SET regress.lake = :'lake';

-- An Iceberg table of one file.  The manifest is Avro: a header, and a block of one entry.
\set berg `mkdir -m 777 :'lake'/_berg && echo :'lake'/_berg`
CREATE TEMP TABLE berg_files AS SELECT name, lo_from_bytea(0, contents) AS object
FROM (VALUES
	('/manifest', 'Obj\001\002\026avro.schema\200\010'::bytea || rpad(
		'{"type":"record","name":"e","fields":[{"field-id":2,"type":{"type":"record","name":"f","fields":['
		'{"field-id":100,"type":"string"},{"field-id":101,"type":"string"},'
		'{"field-id":102,"type":{"type":"record","name":"p","fields":[]}},'
		'{"field-id":103,"type":"long"},{"field-id":104,"type":"long"}]}}]}', 512)::bytea ||
		'\000-the sync marker\002\020\002f\006orc\002\002-the sync marker'::bytea),
	('/metadata', format('{"format-version": 1, "location": "/berg", "partition-spec": [],
		"schema": {"fields": [{"id": 1, "name": "a", "type": "int", "required": false}]},
		"current-snapshot-id": 1,
		"snapshots": [{"snapshot-id": 1, "timestamp-ms": 0, "manifests": ["%s/manifest"]}]}',
		:'berg')::bytea)) files (name, contents);
SELECT lo_export(object, :'berg' || name), lo_unlink(object) FROM berg_files \g /dev/null
DROP TABLE berg_files;

-- The export of an empty database, as an array and as a cursor.
GRANT USAGE ON SCHEMA matrix TO PUBLIC;
CREATE FUNCTION export(name text) RETURNS jsonb[]
RETURN ARRAY[jsonb_build_object('source', name, 'name', name) ||
			 '{"kind": "database", "export": "x", "row": 1, "format": 1, "position": 0, "events": 0,
			   "catalog": "hive", "created_at": 0, "exported_at": 0, "properties": {}}',
			 '{"kind": "end", "export": "x", "row": 2}'];
CREATE FUNCTION export_cursor(OUT lines refcursor) LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp
AS $$ BEGIN OPEN lines FOR SELECT unnest(matrix.export('new')); END $$;

-- One of every object.
CREATE PROCEDURE create_fixture() LANGUAGE sql AS $$
	SELECT create_catalog('spare'), create_database('empty'), create_database('d', '/d');
	SELECT create_table('d.t', 'a int, b int', 'k int'),
		   add_partitions('d.t', '{k=1,k=2}'), drop_partition('d.t', 'k=2'),
		   set_statistics('d.t', row_count => 1),
		   set_column_statistics('d.t', 'a', '{"min": 1}', 'k=1'),
		   add_constraint('d.t', 'pk', 'primary key', '{a}'), create_index('d.t', 'i', '{a}');
	SELECT create_table('d.ext', 'a int', location => '/ext'),
		   create_table('d.nested', 'a int', location => '/ext/nested');
	SELECT create_storage('files', current_setting('regress.lake')),
		   create_table('d.cached', 'a int', 'k int', location => current_setting('regress.lake')),
		   add_partition('d.cached', 'k=1'), cache_table('d.cached'), add_partition('d.cached', 'k=3');
	SELECT create_table('d.gone', 'a int'), drop_table('d.gone');
	SELECT register_table('d.ice', 'v1'), commit_table('d.ice', 'v1', 'v2');
	INSERT INTO catalog_internal.metrics
	SELECT id, now(), 'engine', '{"report-type": "scan-report", "snapshot-id": 1}'
	FROM catalog_internal.tables WHERE metadata_location = 'v2';
	SELECT register_table('d.berg', current_setting('regress.lake') || '/_berg/metadata');
	SELECT create_view('d.v', 'SELECT 1', 'a int'),
		   create_materialized_view('d.mv', 'SELECT 1', 'a int', '{d.t}');
	SELECT create_function('d.f', 'a.B'), create_procedure('d.p', 'BEGIN END'),
		   create_type('d.y', 'int'), create_connector('c', 'mysql', 'jdbc:mysql:c');
	SELECT create_storage('s', '/regress_lake');
	SELECT request_maintenance('d.t', 'running');
	SELECT claim_maintenance('worker', lease => '1 day');
	UPDATE catalog_internal.jobs SET id = -1;
	SELECT request_maintenance('d.t', 'waiting');
	INSERT INTO catalog_internal.maintenance_log
	SELECT table_id, now(), now(), 1, 0, 0, 'discover_partitions' FROM catalog_internal.jobs LIMIT 1;
	SELECT create_resource_plan(name) FROM unnest('{r,live,spare}'::text[]) name;
	SELECT activate_resource_plan('live'), create_pool('r', 'p', 1, 1),
		   create_pool_mapping('r', 'user', 'u'), create_pool_trigger('r', 't', 'a > 1', 'kill');
	SELECT create_table('d.stored', 'a int', location => '/regress_lake/stored', external => false),
		   create_table('d.purged', 'a int', location => '/regress_lake/purged', external => false),
		   drop_table('d.purged', purge => true);
	UPDATE catalog_internal.file_work SET id = 0 WHERE finished_at IS NULL;
	SELECT grant_privilege('select', 'table', 'd.t', 'regress_other');
	UPDATE catalog_internal.tables SET is_imported = true WHERE table_name = 'ice';
	INSERT INTO catalog_internal.import_log VALUES (0, now(), 1, false, 'old', 'started', 'metastore');
	SELECT apply_export(export('replica'));
	SELECT create_token('regress_other');
	UPDATE catalog_internal.tokens SET token_id = 'known';
	SELECT setval('catalog_internal.txn_ids', 1, false), open_txn(), open_txn(),
		   allocate_write_id('d.t', 2), abort_txn(2),
		   setval('catalog_internal.lock_ids', 1, false), request_lock('table', 'd.t');
	SELECT create_listener('on_t', 'notify_listener', 'after', scope => 'd.t'),
		   create_listener('on_all', 'notify_listener', 'before');
$$;

--
-- The machinery
--
CREATE VIEW public_objects (name, kind) AS
SELECT proname::text, prokind::text FROM pg_proc WHERE pronamespace = 'catalog'::regnamespace
UNION ALL
SELECT concat(nullif(verb, 'SELECT') || ' ', relname), verb
FROM pg_class, unnest('{SELECT,INSERT,UPDATE,DELETE}'::text[]) verb
WHERE relnamespace = 'catalog'::regnamespace AND relkind IN ('r', 'v', 'f', 'm', 'p')
  AND (verb = 'SELECT' OR has_table_privilege('public', oid, verb));

CREATE VIEW statements AS
SELECT DISTINCT name, needs, format(CASE kind
	WHEN 'f' THEN 'SELECT * FROM catalog.%s(%s)'
	WHEN 'p' THEN 'CALL catalog.%s(%s)'
	WHEN 'SELECT' THEN 'SELECT * FROM catalog.%s' || CASE WHEN arguments <> '' THEN ' WHERE %s' ELSE '' END
	WHEN 'INSERT' THEN 'INSERT INTO catalog.%s %s RETURNING *'
	WHEN 'UPDATE' THEN 'UPDATE catalog.%s %s RETURNING *'
	WHEN 'DELETE' THEN 'DELETE FROM catalog.%s %s RETURNING *'
	END, substring(name FROM '\w+$'), arguments) AS statement
FROM entries JOIN public_objects USING (name);

-- All that is stored, but for the sequences.
DO $$ BEGIN EXECUTE (
	SELECT 'CREATE FUNCTION contents() RETURNS text[] LANGUAGE plpgsql AS '
		|| quote_literal('BEGIN RETURN ARRAY('
		|| string_agg(format('SELECT t::text FROM %s t', oid::regclass), ' UNION ALL ')
		|| ' ORDER BY 1); END')
	FROM pg_class WHERE relnamespace = 'catalog_internal'::regnamespace AND relkind = 'r');
END $$;

-- Gives regress_tester one need.
CREATE PROCEDURE give(need text) LANGUAGE plpgsql AS $$
DECLARE
	word text[] := string_to_array(need, ' ');
BEGIN
	IF need = 'administrator' THEN
		ALTER ROLE regress_tester SUPERUSER;
	ELSIF need = 'anything' THEN
		CALL give('alter table d.t');
	ELSIF word[1] = 'own' THEN
		PERFORM set_owner(word[2], word[3], 'regress_tester');
	ELSIF need <> 'nothing' THEN
		PERFORM grant_privilege(word[1], word[2], word[3], 'regress_tester');
	END IF;
END $$;

-- Runs a statement as a role, and takes it all back.  It has had an effect if it
-- changed what is stored, or returned anything but a lone false or zero.
CREATE FUNCTION attempt(statement text, role text, given text[] = '{}', path text = 'pg_catalog',
	OUT state text, OUT error text, OUT result text[], OUT changed boolean, OUT effect boolean)
LANGUAGE plpgsql SET search_path = matrix, catalog, pg_catalog, pg_temp
SET client_min_messages = warning AS $$
DECLARE
	need text;
	original text[];
	detail text;
	hint text;
	query text := format('WITH r AS (%s) SELECT pg_catalog.array_agg(r::pg_catalog.text) FROM r', statement);
BEGIN
	FOREACH need IN ARRAY given LOOP
		CALL give(need);
		PERFORM publish_events();
	END LOOP;
	original := contents();
	IF statement LIKE 'CALL %' THEN
		EXECUTE format('SET LOCAL ROLE %I; SET LOCAL search_path = %s; %s', role, path, statement);
	ELSE
		EXECUTE format('SET LOCAL ROLE %I; SET LOCAL search_path = %s; %s', role, path, query)
		INTO result;
	END IF;
	RESET ROLE;
	SET LOCAL search_path = matrix, catalog, pg_catalog, pg_temp;
	changed := contents() <> original;
	effect := changed OR coalesce(result NOT IN ('{(f)}', '{(0)}'), false);
	RAISE SQLSTATE 'ZZ000';
EXCEPTION
	WHEN SQLSTATE 'ZZ000' THEN
		NULL;
	WHEN OTHERS THEN
		GET STACKED DIAGNOSTICS detail = PG_EXCEPTION_DETAIL, hint = PG_EXCEPTION_HINT;
		state := SQLSTATE;
		error := concat_ws(' ', SQLERRM, detail, hint);
END $$;
\set ECHO all

-- Everything public has an entry, and every entry is of something public.
SELECT name FROM public_objects FULL JOIN entries USING (name) WHERE kind IS NULL OR needs IS NULL;

--
-- What a role may not see looks absent: it gets the very answers that it got before
-- the fixture existed.  One role has no privilege; the other owns a database.
-- Only resolve_pool() tells that there is an active plan which it may not use.
--
CREATE TABLE on_nothing AS SELECT statement, a.* FROM statements, attempt(statement, 'regress_tester') a;

SELECT create_database('next_door'), set_owner('database', 'next_door', 'regress_neighbour'),
	   publish_events();
CREATE TABLE next_door AS SELECT statement, a.* FROM statements, attempt(statement, 'regress_neighbour') a
WHERE name NOT IN ('last_event_id', 'resolve_pool') AND needs <> 'anything';

CALL create_fixture();
SELECT statement, a.* FROM statements, attempt(statement, 'regress_tester') a
WHERE name <> 'resolve_pool' EXCEPT TABLE on_nothing;

-- The first role saw no row, changed nothing, and met no error but these.
SELECT statement FROM statements JOIN on_nothing USING (statement)
WHERE changed OR (effect AND needs <> 'nothing' AND result <> '{()}')
   OR state NOT IN ('3F000', '42P01', '42704', '42501');

--
-- A function in a WHERE clause is shown no hidden row, however cheap it claims to be.
-- The one offender is a view without a barrier, which shows that the check works.
--
CREATE FUNCTION leak(value text) RETURNS boolean STRICT LANGUAGE plpgsql COST 0.0000001 AS $$
BEGIN
	-- A view's constant, such as is_temporary, comes from no row.
	IF value = 'false' THEN RETURN true; END IF;
	RAISE 'leaked %', value;
END $$;
CREATE VIEW careless AS SELECT table_name FROM catalog_internal.tables
WHERE catalog_internal.may_select(catalog_id, database_id, id, owner);
GRANT USAGE ON SCHEMA matrix TO PUBLIC;
GRANT SELECT ON careless TO PUBLIC;

CREATE VIEW leaks AS
SELECT relname, attname, state FROM pg_class c JOIN pg_attribute ON attrelid = c.oid AND attnum > 0,
	attempt(format('SELECT FROM %s.%I WHERE matrix.leak(%I::text)', relnamespace::regnamespace,
				   relname, attname), 'regress_tester')
WHERE relkind = 'v' AND (relnamespace = 'catalog'::regnamespace OR relname = 'careless');
SELECT * FROM leaks WHERE state IS NOT NULL;

-- Published events come by another branch of their view.
SELECT publish_events() > 0;
SELECT * FROM leaks WHERE state IS NOT NULL;

TABLE next_door EXCEPT SELECT statement, a.* FROM statements, attempt(statement, 'regress_neighbour') a;
SELECT statement FROM next_door WHERE changed;

--
-- Each statement works with just what it needs.  An import gets as far as its URI.
--
CREATE TABLE allowed AS
SELECT name, needs, statement, a.*
FROM statements, attempt(statement, 'regress_tester', string_to_array(needs, ', ')) a;
SELECT statement, error FROM allowed
WHERE state IS DISTINCT FROM CASE name WHEN 'import_metastore' THEN '22023' END
   OR (NOT effect AND needs <> 'nothing'
	   AND name NOT IN ('check_integrity', 'import_metastore', 'finish_file_work', 'run_maintenance'));

-- Without any one of those it is refused, or finds nothing, though the role has every
-- other privilege on every catalog.  An owner of them all is still no administrator.
SELECT statement, lacking, state, error
FROM statements, string_to_table(needs, ', ') lacking,
	 attempt(statement, 'regress_tester', array_remove(string_to_array(needs, ', '), lacking) || ARRAY(
		SELECT format('%s %s %s', privilege, kind, full_name)
		FROM (SELECT 'catalog', full_name FROM catalogs
			  UNION ALL SELECT 'resource_plan', full_name FROM resource_plans
			  UNION ALL SELECT 'storage', full_name FROM storages) tops (kind, full_name),
			 unnest('{select,update,alter,drop,create,own}'::text[]) privilege
		WHERE CASE privilege WHEN 'own' THEN lacking = 'administrator'
							 ELSE privilege <> split_part(lacking, ' ', 1) END))
WHERE needs NOT IN ('nothing', 'anything')
  AND (effect OR state <> CASE WHEN name ~ '_txn$|^(check|release)_lock$' THEN '42704'
							   WHEN name IN ('drop_listener', 'revoke_token') THEN '42704' ELSE '42501' END);

--
-- The private schema is closed, and so is each thing in it.
--
SELECT has_schema_privilege('public', 'catalog_internal', 'USAGE, CREATE') AS private,
	   has_schema_privilege('public', 'catalog', 'CREATE') AS public;
SELECT oid::regclass FROM pg_class
WHERE relnamespace = 'catalog_internal'::regnamespace AND relacl IS NOT NULL;

-- PUBLIC may execute only what supports a type, and what a view calls.
CREATE VIEW open_functions AS
SELECT oid, proname, proargnames, proretset FROM pg_proc p
WHERE pronamespace = 'catalog_internal'::regnamespace AND has_function_privilege('public', oid, 'EXECUTE')
  AND NOT EXISTS (SELECT FROM pg_depend WHERE (refclassid, refobjid) = ('pg_proc'::regclass, p.oid)
				  AND classid = ANY ('{pg_type,pg_operator,pg_amproc,pg_cast}'::regclass[]));
SELECT proname FROM open_functions f
WHERE NOT EXISTS (SELECT FROM pg_depend WHERE (classid, refclassid, refobjid) =
				  ('pg_rewrite'::regclass, 'pg_proc'::regclass, f.oid));

-- Those that take an id would tell nothing even if the schema were open.
GRANT USAGE ON SCHEMA catalog_internal TO PUBLIC;
SELECT proname, error FROM open_functions,
	 format('SELECT f.* FROM pg_catalog.generate_series(1, 100) id, catalog_internal.%I(id) f', proname) query,
	 attempt(query, 'regress_tester')
WHERE proargnames[1] ~ '_id$' AND proretset
  AND (effect OR state <> '42501' OR (attempt(query, 'regress_tester', '{administrator}')).effect IS NOT TRUE);
REVOKE USAGE ON SCHEMA catalog_internal FROM PUBLIC;

-- Nothing runs with its owner's rights but by way of our own checks.
SELECT oid::regprocedure FROM pg_proc
WHERE pronamespace IN ('catalog'::regnamespace, 'catalog_internal'::regnamespace) AND prosecdef;

--
-- Operators, functions, types and tables that a role puts first in its path, or makes
-- temporary, are never taken for PostgreSQL's.  The new session has no kept plans.
--
CREATE SCHEMA traps;
GRANT USAGE ON SCHEMA traps TO PUBLIC;
DO $$
DECLARE
	o record;
BEGIN
	FOR o IN SELECT oid, oprname, oprleft::regtype AS a, oprright::regtype AS b, oprresult::regtype AS r
			 FROM pg_operator
			 WHERE oprnamespace = 'pg_catalog'::regnamespace
			   AND oprleft = ANY ('{int4,int8,oid,text,bytea,timestamptz}'::regtype[])
			   AND oprname IN ('=', '<>', '<', '<=', '>', '>=', '+', '&')
	LOOP
		EXECUTE format($f$
			CREATE FUNCTION traps.f%1$s(%3$s, %4$s) RETURNS %5$s
			LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $b$ BEGIN
				IF current_user <> 'regress_tester' THEN RAISE 'trapped'; END IF;
				RETURN $1 %2$s $2;
			END $b$;
			CREATE OPERATOR traps.%2$s (FUNCTION = traps.f%1$s, LEFTARG = %3$s, RIGHTARG = %4$s)$f$,
			o.oid, o.oprname, o.a, o.b, o.r);
	END LOOP;
END $$;
CREATE FUNCTION traps.now() RETURNS timestamptz LANGUAGE plpgsql AS $$ BEGIN RAISE 'trapped'; END $$;
CREATE FUNCTION traps.nextval(regclass) RETURNS bigint LANGUAGE plpgsql AS $$ BEGIN RAISE 'trapped'; END $$;
\c
SET search_path = matrix, catalog;
CREATE DOMAIN pg_temp.oid AS integer CHECK (false);
CREATE TEMP TABLE pg_auth_members (trapped boolean);

SELECT error FROM attempt('SELECT 1 WHERE 1 = 1', 'regress_other', path => 'traps, pg_catalog');
SELECT statement, a.error
FROM allowed, attempt(statement, 'regress_tester', string_to_array(needs, ', '), 'pg_temp, traps, pg_catalog') a
WHERE (a.state, a.effect) IS DISTINCT FROM (allowed.state, allowed.effect);
DISCARD TEMP;

--
-- A query that names one table among many touches only its rows.
--
SELECT create_database('many', '/many'), grant_privilege('select', 'database', 'many', 'regress_tester'),
	   drop_listener('on_all');
SELECT count(*) FROM generate_series(1, 1000) i, concat('many.t', i) t,
	 LATERAL (SELECT create_table(t, 'a int', 'k int'), add_partitions(t, '{k=1,k=2}'),
				drop_partition(t, 'k=2'), add_constraint(t, 'pk', 'primary key', '{a}'),
				create_index(t, 'i', '{a}'), grant_privilege('update', 'table', t, 'regress_tester'),
				register_table(t || '_gone', 'v1'), drop_table(t || '_gone'),
				create_materialized_view(t || '_mv', 'SELECT 1', 'a int', ARRAY[t])) made;
SELECT publish_events() > 0;
DO $$ BEGIN EXECUTE (SELECT 'ANALYZE ' || string_agg(oid::regclass::text, ', ') FROM pg_class
					 WHERE relnamespace = 'catalog_internal'::regnamespace AND relkind = 'r'); END $$;

-- The most rows that any step of the plan handles.
CREATE FUNCTION rows_touched(query text, value text, plan_mode text) RETURNS numeric
LANGUAGE plpgsql SET role = regress_tester SET jit = off AS $$
DECLARE
	plan jsonb;
BEGIN
	PERFORM set_config('plan_cache_mode', plan_mode, true);
	EXECUTE 'PREPARE probe AS ' || query;
	EXECUTE format('EXPLAIN (ANALYZE, FORMAT JSON) EXECUTE probe(%L)', value) INTO plan;
	DEALLOCATE probe;
	RETURN (SELECT max(((node ->> 'Actual Rows')::numeric
						+ coalesce((node ->> 'Rows Removed by Filter')::numeric, 0))
					   * (node ->> 'Actual Loops')::numeric)
			FROM jsonb_path_query(plan, 'strict $.** ? (exists (@."Actual Rows"))') node);
END $$;

-- The log of events is the exception: it is read by id.
CREATE TABLE probes AS
SELECT format('SELECT * FROM catalog.%I WHERE %I = $1', relname, attname) AS query,
	   CASE attname WHEN 'event_id' THEN '500' WHEN 'full_name' THEN 'hive.many.t500' ELSE 't500' END AS value
FROM pg_class c JOIN pg_attribute ON attrelid = c.oid
WHERE relnamespace = 'catalog'::regnamespace AND relkind = 'v'
  AND CASE relname WHEN 'events' THEN attname = 'event_id' ELSE attname IN ('table_name', 'full_name') END;
SELECT query, value || suffix AS value, plan_mode
FROM probes, unnest('{"",_gone,_mv}'::text[]) suffix,
	 unnest('{force_custom_plan,force_generic_plan}'::text[]) plan_mode
WHERE CASE WHEN value <> '500' OR suffix = '' THEN rows_touched(query, value || suffix, plan_mode) > 20 END
ORDER BY 1, 2, 3;
SELECT rows_touched('SELECT * FROM catalog.tables WHERE comment = $1', 'x', 'auto') > 1000 AS control;

SELECT * FROM check_integrity();
\set removed `rm -r :'lake'`
SET client_min_messages = warning;
DROP SCHEMA matrix, traps CASCADE;
DROP FOREIGN TABLE catalog.foreign_t;
DROP ROLE regress_tester, regress_neighbour, regress_other;
DROP EXTENSION catalog;
