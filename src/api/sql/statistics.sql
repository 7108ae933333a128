-- Statistics

CREATE FUNCTION catalog_internal.table_counts(table_id bigint)
RETURNS TABLE (partition_name catalog.partition_spec, row_count bigint, file_count bigint,
               total_bytes bigint)
AS 'MODULE_PATHNAME', 'catalog_sql_table_counts' LANGUAGE c STABLE STRICT ROWS 100;

CREATE VIEW catalog.table_statistics AS
SELECT catalog_name, database_name, table_name, full_name, s.*
FROM catalog_internal.visible_tables t, catalog_internal.table_counts(t.id) s;
COMMENT ON VIEW catalog.table_statistics IS 'row, file and byte counts; partition_name is null for a whole table';

CREATE FUNCTION catalog_internal.table_column_statistics(table_id bigint)
RETURNS TABLE (partition_name catalog.partition_spec, column_name text,
               data_type catalog.data_type, engine text, min text, max text,
               null_count bigint, distinct_count bigint, avg_length double precision,
               max_length bigint, true_count bigint, false_count bigint,
               bit_vector bytea, histogram bytea, analyzed_at timestamptz)
AS 'MODULE_PATHNAME', 'catalog_sql_table_column_statistics' LANGUAGE c STABLE STRICT ROWS 100;

CREATE VIEW catalog.column_statistics AS
SELECT catalog_name, database_name, table_name, full_name, s.*
FROM catalog_internal.visible_tables t, catalog_internal.table_column_statistics(t.id) s;
COMMENT ON VIEW catalog.column_statistics IS 'each engine''s statistics of columns; partition_name is null for a whole table';

GRANT SELECT ON catalog.table_statistics, catalog.column_statistics TO PUBLIC;

CREATE FUNCTION catalog.set_statistics(
    name text, partition text = NULL, row_count bigint = NULL, file_count bigint = NULL,
    total_bytes bigint = NULL)
RETURNS void
AS 'MODULE_PATHNAME', 'catalog_sql_set_statistics' LANGUAGE c;
COMMENT ON FUNCTION catalog.set_statistics IS 'set the row, file or byte count of a table or partition';

CREATE FUNCTION catalog.set_column_statistics(
    name text, column_name text, statistics jsonb, partition text = NULL, engine text = 'hive')
RETURNS void
AS 'MODULE_PATHNAME', 'catalog_sql_set_column_statistics' LANGUAGE c;
COMMENT ON FUNCTION catalog.set_column_statistics IS 'replace an engine''s statistics of a column, in a table or partition';

CREATE FUNCTION catalog.drop_statistics(
    name text, column_name text = NULL, partition text = NULL, engine text = NULL)
RETURNS boolean
AS 'MODULE_PATHNAME', 'catalog_sql_drop_statistics' LANGUAGE c;
COMMENT ON FUNCTION catalog.drop_statistics IS 'remove a table''s statistics, or those of one column, partition or engine';

CREATE FUNCTION catalog.get_column_statistics(name text, filter text = NULL)
RETURNS TABLE (column_name text, data_type catalog.data_type, engine text, min text, max text,
               null_count bigint, distinct_count bigint, avg_length double precision,
               max_length bigint, true_count bigint, false_count bigint,
               bit_vector bytea, histogram bytea, analyzed_at timestamptz,
               partitions_with_statistics bigint, matching_partitions bigint)
AS 'MODULE_PATHNAME', 'catalog_sql_get_column_statistics' LANGUAGE c STABLE ROWS 20;
COMMENT ON FUNCTION catalog.get_column_statistics IS 'column statistics, merged over the partitions that match a filter';
