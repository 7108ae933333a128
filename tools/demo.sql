CREATE EXTENSION catalog;
CREATE TABLE my_jobs AS SELECT 'ingest' AS job, 0 AS kafka_offset;
SELECT catalog.create_database('sales', location => 's3://lake/sales');

-- A Hive table with one old partition, and an Iceberg table.
SELECT catalog.create_table('sales.orders',
    columns        => 'id bigint not null, total decimal(12,2), items array<struct<sku:string,qty:int>>',
    partitioned_by => 'dt date, region string');
SELECT catalog.add_partition('sales.orders', 'dt=2023-06-01/region=eu');
SELECT catalog.register_table('sales.clicks', 's3://lake/sales/clicks/metadata/00000-a.metadata.json');

-- Partitions, an Iceberg pointer and the job's own state: all or nothing.
BEGIN;
SELECT catalog.add_partitions('sales.orders', ARRAY['dt=2026-12-24/region=eu', 'dt=2026-12-24/region=us']);
SELECT catalog.drop_partitions('sales.orders', filter => $$dt < '2024-01-01'$$);
SELECT catalog.commit_table('sales.clicks',
    expected          => 's3://lake/sales/clicks/metadata/00000-a.metadata.json',
    metadata_location => 's3://lake/sales/clicks/metadata/00001-b.metadata.json');
UPDATE my_jobs SET kafka_offset = 81920 WHERE job = 'ingest';
COMMIT;
SELECT partition_name, location FROM catalog.get_partitions('sales.orders', $$region IN ('eu', 'uk')$$);

-- A rollback leaves no trace.
BEGIN;
SELECT catalog.drop_partitions('sales.orders', filter => $$dt = '2026-12-24'$$);
ROLLBACK;
SELECT catalog.count_partitions('sales.orders');

-- A second writer that also started from 00000-a has lost the race.
SELECT catalog.commit_table('sales.clicks',
    expected          => 's3://lake/sales/clicks/metadata/00000-a.metadata.json',
    metadata_location => 's3://lake/sales/clicks/metadata/00001-c.metadata.json');
