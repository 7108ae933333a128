-- Reports on sizes, locations and missing partitions

CREATE FUNCTION catalog_internal.table_totals(table_id bigint)
RETURNS TABLE (partition_count bigint, partitions_with_statistics bigint, row_count bigint,
               file_count bigint, total_bytes bigint, average_file_bytes bigint,
               first_partition catalog.partition_spec, last_partition catalog.partition_spec,
               newest_partition catalog.partition_spec, newest_partition_at timestamptz)
AS 'MODULE_PATHNAME', 'catalog_sql_table_totals' LANGUAGE c STABLE STRICT ROWS 1;

CREATE VIEW catalog.table_summary AS
SELECT catalog_name, database_name, table_name, full_name, table_type, format, s.*,
       statement_timestamp() - newest_partition_at AS newest_partition_age
FROM catalog_internal.visible_tables t, catalog_internal.table_totals(t.id) s
WHERE table_type <> 'view';
COMMENT ON VIEW catalog.table_summary IS 'each table''s partitions, files and bytes, and its newest partition';

CREATE VIEW catalog.database_summary AS
SELECT catalog_name, database_name, full_name, totals.*,
       statement_timestamp() - newest_partition_at AS newest_partition_age
FROM catalog_internal.visible_namespaces d, LATERAL (
    SELECT count(*) FILTER (WHERE table_type IN ('managed', 'external')) AS table_count,
           count(*) FILTER (WHERE table_type IN ('view', 'materialized_view')) AS view_count,
           coalesce(sum(partition_count), 0)::bigint AS partition_count,
           sum(row_count) AS row_count, sum(file_count) AS file_count,
           sum(total_bytes) AS total_bytes, max(newest_partition_at) AS newest_partition_at
    FROM catalog_internal.visible_tables t, catalog_internal.table_totals(t.id)
    WHERE t.database_name = d.database_name AND t.database_id = d.id) totals
WHERE database_name IS NOT NULL;
COMMENT ON VIEW catalog.database_summary IS 'each database''s tables, partitions, files and bytes';

CREATE FUNCTION catalog_internal.table_overlaps(table_id bigint)
RETURNS TABLE (partition_name catalog.partition_spec, location text, overlap text,
               other_full_name text, other_partition_name catalog.partition_spec,
               other_location text)
AS 'MODULE_PATHNAME', 'catalog_sql_table_overlaps' LANGUAGE c STABLE STRICT ROWS 1;

CREATE VIEW catalog.location_overlaps AS
SELECT catalog_name, database_name, table_name, full_name, o.*
FROM catalog_internal.visible_tables t, catalog_internal.table_overlaps(t.id) o;
COMMENT ON VIEW catalog.location_overlaps IS 'tables and partitions that lie at or inside the location of another';

GRANT SELECT ON catalog.table_summary, catalog.database_summary, catalog.location_overlaps
    TO PUBLIC;

CREATE FUNCTION catalog.location_owner(path text, all_levels boolean = false)
RETURNS TABLE (object_type text, catalog_name text, database_name text, table_name text,
               full_name text, partition_name catalog.partition_spec, location text,
               relative_path text)
AS 'MODULE_PATHNAME', 'catalog_sql_location_owner' LANGUAGE c STABLE ROWS 1;
COMMENT ON FUNCTION catalog.location_owner IS 'the partition, table, database or catalog whose location holds a path';

CREATE FUNCTION catalog.partition_gaps(
    name text, key text, filter text = NULL, since text = NULL, until text = NULL,
    step text = NULL, per text[] = NULL)
RETURNS TABLE (series catalog.partition_spec, first_missing catalog.partition_spec,
               last_missing catalog.partition_spec, missing_count bigint,
               first_time timestamp, last_time timestamp)
AS 'MODULE_PATHNAME', 'catalog_sql_partition_gaps' LANGUAGE c STABLE ROWS 10;
COMMENT ON FUNCTION catalog.partition_gaps IS 'the runs of days, hours or numbers for which a table has no partition';
