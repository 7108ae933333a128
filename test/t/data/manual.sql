-- What the manual's examples need and do not show.  A comment that names pages starts a
-- section, which runs before their examples or, given an anchor, at that heading.

-- cookbook.md events.md foreign_tables.md maintenance.md objects.md parquet.md partitions.md reports.md security.md statistics.md transactions.md types.md
SELECT catalog.create_database('sales', 's3://lake/sales');

-- cookbook.md events.md foreign_tables.md objects.md partitions.md security.md
SELECT catalog.create_table('sales.orders', 'id bigint', 'dt date, region string');

-- maintenance.md reports.md statistics.md transactions.md
SELECT catalog.create_table('sales.orders', 'id bigint, customer_id bigint', 'dt date');
SELECT catalog.add_partitions('sales.orders', '{dt=2026-12-20,dt=2026-12-24}');

-- iceberg.md reports.md rest.md
SELECT catalog.create_database('web', 's3://lake/web');

-- resource_plans.md security.md storage.md
CREATE ROLE analysts;

-- cookbook.md
SELECT catalog.register_table('sales.clicks', 's3://lake/sales/clicks/metadata/1.json');
SELECT catalog.register_table('sales.users', 's3://lake/sales/users/metadata/1.json');
\! echo 'echo "$1.next"' >write-metadata; chmod +x write-metadata

-- cookbook.md#load-a-csv-file-through-a-foreign-table
SELECT catalog.drop_partitions('sales.orders', filter => 'true');

-- cookbook.md#undo-a-mistaken-drop
SELECT catalog.drop_partitions('sales.orders', filter => 'true');
SELECT catalog.drop_table('sales.orders');

-- engines.md#spark
-- The set-up is enough for the gateway's login to create a table in the warehouse.
\connect lake
SET ROLE gateway;
SELECT status FROM catalog.serve_rest('POST', '/v1/hive/namespaces', '{}', '{"namespace": ["web"]}', 'engines', NULL);
--> 200
SELECT status FROM catalog.serve_rest('POST', '/v1/hive/namespaces/web/tables', '{}',
    '{"name": "clicks", "schema": {"type": "struct", "fields": []}}', 'engines', NULL);
--> 200

-- file_work.md
SELECT catalog.create_storage('lake', '/srv/lake');
SELECT catalog.create_database('sales', '/srv/lake');
SELECT catalog.create_table('sales.orders', 'id bigint', 'dt date, region string');
SELECT * FROM catalog.recover_partitions('sales.orders');

-- filters.md
SELECT catalog.create_database('logs', 's3://lake/logs');

-- iceberg.md
SELECT catalog.register_table('web.users', 's3://lake/u/metadata/7.json');

-- migrating.md#from-a-jdbc-catalog
CREATE TABLE iceberg_namespace_properties (catalog_name, namespace, property_key, property_value) AS
VALUES ('prod', 'web', 'exists', 'true'), ('prod', 'web', 'team', NULL);
CREATE TABLE iceberg_tables (catalog_name, table_namespace, table_name, metadata_location,
                             previous_metadata_location, iceberg_type) AS
VALUES ('prod', 'web', 'clicks', 's3://lake/c/metadata/2.json', 's3://lake/c/metadata/1.json', 'TABLE');

-- objects.md
SELECT catalog.create_materialized_view('sales.totals', 'SELECT count(*) FROM sales.orders', 'n bigint', '{sales.orders}');
SELECT catalog.add_partition('sales.orders', 'dt=2026-12-24/region=eu');

-- operations.md
SELECT catalog.create_storage('lake', '/srv/lake');

-- reports.md
SELECT catalog.create_table('web.hits', 'url string', 'dt date, hour int, region string');
SELECT catalog.add_partitions('web.hits', array_agg(to_char(t, '"dt="YYYY-MM-DD"/hour="HH24"/region="') || region))
FROM generate_series(timestamp '2026-12-14', '2026-12-20 23:00', '1 hour') t, unnest('{eu,us}'::text[]) region
WHERE region = 'eu' OR t < '2026-12-20 22:00';

-- rest.md
SELECT catalog.register_table('web.clicks', 's3://lake/c/metadata/1.json');
SELECT status FROM catalog.serve_rest('POST', '/v1/hive/namespaces/web/tables/clicks/metrics', '{}', '{
    "report-type": "scan-report", "table-name": "web.clicks", "snapshot-id": 1, "filter": true,
    "schema-id": 0, "projected-field-ids": [1], "projected-field-names": ["url"],
    "metrics": {"result-data-files": {"unit": "count", "value": 12}}}', current_user, NULL);

-- security.md
CREATE ROLE engineers;
CREATE ROLE ingest;

-- transactions.md#locks
SELECT catalog.request_lock('table', 'sales.orders', agent => 'compactor');
SELECT catalog.request_lock('table', 'sales.orders', 'shared_read', agent => 'report');
