-- One of everything that a catalog can hold.
--
-- The tests that copy this catalog fail if it leaves a public view or a private
-- table empty, so a new kind of object must be added here.

SET search_path = catalog;
SET catalog.warehouse = 's3://warehouse';

-- Maintenance comes first, since it would clear away some of what follows.
SELECT create_table('kept_up', 'a int', 'k int', location => 'hdfs://nn/kept_up',
	properties => '{"discover.partitions": "true", "partition.retention.period": "1ms"}');
SELECT add_partition('kept_up', 'k=1'), request_maintenance('kept_up', 'major_compaction', 'k=1'),
	   pg_sleep(0.002);
SELECT FROM claim_maintenance('worker', lease => '1 day');
CALL run_maintenance();

SELECT create_catalog('Archive', 'hdfs://nn:8020/archive', 'cold data', '{"tier": "cold"}');
SELECT create_database('Archive."y2020.q1"');
SELECT create_database('sales', 's3://lake/sales', E'tab\t, line\n, backslash \\ and 雪', '{"team": "a"}');

-- A Hive table whose partitions differ from it in every way that they can.
SELECT create_table('sales.Orders',
    columns => $$id bigint not null comment 'key', total decimal(12,2),
                 items array<struct<sku:string,`unit price`:double>>$$,
    partitioned_by => 'dt date, region string',
    properties => jsonb_build_object('toasted', (SELECT string_agg(md5(i::text), '')
                                                 FROM generate_series(1, 300) i)),
    storage => '{"bucket_count": 8, "bucket_columns": ["id"], "sort_columns": ["total"]}');
SELECT add_partitions('sales.orders', ARRAY[
    'dt=2026-01-01/region=eu', 'dt=2026-01-01/region=a%2Fb%5C"c',
    'dt=2026-01-02/region=eu', 'dt=2026-01-03/region=__HIVE_DEFAULT_PARTITION__']);
SELECT add_partition('sales.orders', 'dt=2026-01-02/region=us', 's3://elsewhere/us',
    properties => '{"numRows": 42, "note": "a \"quoted\", {braced} (value)"}',
    storage => '{"format": "orc"}');
SELECT alter_table('sales.orders', location => 's3://lake/moved/orders');
SELECT add_columns('sales.orders', 'note string');
SELECT add_partition('sales.orders', 'dt=2026-01-04/region=eu');
SELECT drop_partitions('sales.orders', filter => $$dt = '2026-01-02'$$);

SELECT create_table('hours', 'line string', 'hour int', format => 'textfile', location => '/logs');
SELECT add_partitions('hours', ARRAY['hour=7', 'hour=07', 'hour=-1']);
SELECT create_table('inside_clicks', 'line string', location => 's3://lake/clicks/inside');

-- Foreign tables, which a restore creates before the catalog has any rows.
CREATE SCHEMA parts;
IMPORT FOREIGN SCHEMA sales LIMIT TO (orders) FROM SERVER catalog INTO parts;
ALTER FOREIGN TABLE parts.orders RENAME dt TO day;

-- Pointers, with history.
SELECT register_table('sales.clicks', 's3://lake/clicks/metadata/1.json');
SELECT status FROM serve_rest('POST', '/v1/namespaces/sales/tables/clicks/metrics', NULL,
    '{"report-type": "scan-report", "table-name": "clicks", "snapshot-id": 1, "metrics": {}}',
    current_user, NULL);
SELECT commit_table('sales.clicks', 's3://lake/clicks/metadata/1.json', 's3://lake/clicks/metadata/2.json');
SELECT commit_table('sales.clicks', 's3://lake/clicks/metadata/2.json', 's3://lake/clicks/metadata/3.json');
SELECT rollback_table('sales.clicks', 2);
INSERT INTO iceberg_tables VALUES ('jdbc', 'a.b', 'v', '/v/metadata/2.json', '/v/metadata/1.json', 'VIEW');

-- Two dropped tables of one name, and one that has outlasted its database.
SELECT create_table('sales.returns', 'first int');
SELECT drop_table('sales.returns');
SELECT create_table('sales.returns', 'second int', 'k int');
SELECT add_partition('sales.returns', 'k=1');
SELECT drop_table('sales.returns');
SELECT create_database('gone');
SELECT create_table('gone.orphan', 'c int');
SELECT drop_database('gone', cascade => true);

-- Statistics, with sketches that no text could hold.
SELECT set_statistics('sales.orders', row_count => 9007199254740993);
SELECT set_statistics('hours', 'hour=07', 10, 1, 4096);
SELECT set_column_statistics('sales.orders', 'id',
    '{"min": 1, "max": 9223372036854775807, "bit_vector": "\\x00ff00", "histogram": "\\x"}');
SELECT set_column_statistics('hours', 'line', '{"avg_length": 0.1, "max_length": 80}', 'hour=07', 'spark');

-- Constraints and indexes.
SELECT create_table('sales.lines', 'order_id bigint, qty int');
SELECT add_constraint('sales.orders', 'pk', 'primary key', '{id}', rely => true);
SELECT add_constraint('sales.lines', 'fk', 'foreign key', '{order_id}', 'sales.orders');
SELECT add_constraint('sales.lines', 'positive', 'check', expression => 'qty > 0', enable => true);
SELECT create_index('sales.orders', 'by_total', '{total}', 'compact', deferred_rebuild => true);

-- A view in two dialects, and a fresh and a stale materialized view.
SELECT create_view('sales.big', 'select `id` from orders', 'id bigint');
SELECT alter_view('sales.big', 'select "id" from orders', dialect => 'trino');
SELECT create_materialized_view('sales.fresh_totals', 'select 1', 'n bigint', '{sales.orders,sales.clicks}');
SELECT mark_refreshed('sales.fresh_totals');
SELECT create_materialized_view('sales.stale_totals', 'select 2', 'n bigint', '{hours}');
SELECT add_partition('hours', 'hour=23');

-- Definitions.
SELECT create_function('sales.mask', 'com.example.Mask', '["s3://lake/jars/mask.jar"]');
SELECT create_procedure('sales.nightly', 'BEGIN NULL; END', language => 'hplsql');
SELECT create_connector('crm', 'mysql', 'jdbc:mysql://crm/db', '{"password": "hunter2"}');
SELECT create_type('sales.address', 'struct<street:string,zip:int>');

-- A cached listing, which outlives the files that it is of.
\set lake `d=$(mktemp -d) && mkdir $d/k=1 && touch $d/k=1/f && echo $d`
SELECT create_storage('files', :'lake'), alter_storage('files', writable => false);
SELECT create_table('sales.cached', 'c int', 'k int', location => :'lake');
SELECT add_partition('sales.cached', 'k=1', properties => '{"numFiles": 1, "by": "etl"}');
SELECT cache_table('sales.cached');

-- So does a copy of Iceberg metadata, which comes with a reply that is kept.
\set view '{"view-uuid": "u", "format-version": 1, "location": "s3://lake/copied", "schemas": [{"schema-id": 0, "fields": []}], "current-version-id": 1, "versions": [{"version-id": 1, "schema-id": 0}]}'
\set written `echo :'view' >:'lake'/copied.json`
SELECT status FROM serve_rest('POST', '/v1/namespaces/sales/register-view', '{idempotency-key, once}',
    convert_to(json_build_object('name', 'copied', 'metadata-location', :'lake' || '/copied.json')::text, 'UTF8'),
    current_user, NULL);
\set removed `rm -r :'lake'`

-- A storage root; read-only, as it will be in any copy.
SELECT create_storage('Cold', '/regress_cold');
SELECT create_resource_plan('Day'), create_pool('day', 'default.etl', 0.5, 2, 'fifo'),
	   create_pool_mapping('day', 'group', 'loaders', 'default.etl'),
	   create_pool_trigger('day', 'slow', 'ELAPSED_TIME > 1h', 'KILL', '{default}'),
	   activate_resource_plan('day');
SELECT alter_storage('cold', writable => false);

-- Files that wait to be deleted there.
SELECT create_table('purged', 'a int', location => '/regress_cold/purged', external => false),
       drop_table('purged', purge => true);

-- Hive transactions: committed, aborted and open.  Locks: held, and awaited.
SET catalog.txn_timeout = '1 year';
SELECT create_table('sales.acid', 'c int');
SELECT allocate_write_id('sales.acid', open_txn()) FROM generate_series(1, 3);
SELECT record_update('sales.acid', 1), commit_txn(1), abort_txn(2);
SELECT request_lock('table', 'sales.acid', txn_id => 3), request_lock('table', 'sales.acid');

-- Other owners.  A restore finds "stays" under another OID, and "leaves" not at all.
CREATE ROLE stays SUPERUSER;
CREATE ROLE leaves SUPERUSER;
SET ROLE stays;
SELECT create_table('sales.kept', 'c int');
SET ROLE leaves;
SELECT create_database('abandoned');
SELECT create_table('sales.abandoned', 'c int');
RESET ROLE;
ALTER ROLE stays NOSUPERUSER;
ALTER ROLE leaves NOSUPERUSER;
SELECT create_token('stays', comment => 'kept'), create_token('leaves');

-- What an import leaves; it would take a metastore to make one.
INSERT INTO catalog_internal.import_records
VALUES (0, nextval('catalog_internal.ids'), 0, 0, 'metastore', 'thrift://old:9083');
INSERT INTO catalog_internal.import_log
VALUES (nextval('catalog_internal.ids'), now(), 1, false, 'thrift://old:9083', 'started', 'metastore');

-- A replica, whose export is this catalog's own under another name.
SELECT create_database('original'), create_table('original.t', 'c int');
SELECT apply_export(array_agg(CASE r ->> 'kind' WHEN 'database' THEN r || '{"name": "replica"}' ELSE r END),
                    '{"s3://warehouse": "s3://copy"}')
FROM export_database('original') r;

-- Grants, one of them passed on, and one to the role that a restore will not find.
CREATE ROLE reader;
SELECT grant_privilege('select, update', 'table', 'sales.kept', 'reader', with_grant_option => true);
SET ROLE reader;
SELECT grant_privilege('select', 'table', 'sales.kept', 'stays');
RESET ROLE;
SELECT grant_privilege('all', 'database', 'sales', 'leaves');

-- Events that are trimmed, published and not yet published, and listeners.
SELECT publish_events();
SELECT trim_events('0');
SELECT create_listener('everything', 'catalog.notify_listener', 'after');
SELECT create_listener('drops', 'catalog.notify_listener', 'before', '{drop_table}', 'sales', 'database');
SELECT publish_events();
SELECT alter_table('sales.kept', comment => 'not yet published');
