--
-- A dump that release 1.0 wrote restores, and means what it meant then
--
-- It holds test/t/data/everything.sql, and in "recorded_rows" what each view showed.
--
BEGIN;
\set ECHO none
-- An earlier test's DROP EXTENSION leaves the schema behind.
SET client_min_messages = warning;
DROP SCHEMA IF EXISTS catalog CASCADE;
\o /dev/null
\i test/release/dump.sql
\o
RESET ALL;
\i test/release/rows.sql
\set ECHO all
SET search_path = catalog;

SELECT * FROM check_integrity();

-- The views show the same rows.  They may have gained columns, and there may be new views.
CREATE TEMP TABLE restored_rows AS
SELECT relation, (SELECT jsonb_object_agg(name, fields -> name) FROM unnest(names) name) AS fields
FROM shown_rows
JOIN (SELECT relation, array_agg(DISTINCT name) AS names
	  FROM public.recorded_rows, jsonb_object_keys(fields) name GROUP BY 1) recorded USING (relation);
SELECT count(DISTINCT relation) > 30 AS covers_the_views FROM restored_rows;
TABLE public.recorded_rows EXCEPT ALL TABLE restored_rows;
TABLE restored_rows EXCEPT ALL TABLE public.recorded_rows;

-- Stored keys are still found by a filter, and a foreign table still reads them.
SELECT partition_name, location FROM get_partitions('sales.orders', $$dt <= '2026-01-04'$$);
SELECT partition_name FROM get_partitions('hours', 'hour = 7');
SELECT day, region FROM parts.orders WHERE day > '2026-01-03';

-- What was dropped comes back.
SELECT undrop_partitions('sales.orders', $$region = 'us'$$), undrop_table('sales.returns');
SELECT location, properties FROM get_partitions('sales.orders', $$region = 'us'$$);
SELECT partition_name FROM get_partitions('sales.returns');

-- A replayed commit is recognised, and writes go on.
SELECT commit_table('sales.clicks', 's3://lake/clicks/metadata/1.json', 's3://lake/clicks/metadata/2.json');
SELECT commit_table('sales.clicks', 's3://lake/clicks/metadata/2.json', 's3://lake/clicks/metadata/5.json');
SELECT add_partitions('hours', '{hour=7,hour=8}', if_not_exists => true), create_table('sales.fresh', 'c int');

-- Owners and grants hold.
SET ROLE reader;
SELECT table_name FROM tables;
RESET ROLE;

SELECT * FROM check_integrity();
ROLLBACK;
