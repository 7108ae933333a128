-- Parquet files and the crawler

CREATE FUNCTION catalog.parquet_schema(path text)
RETURNS TABLE (column_name text, data_type catalog.data_type)
AS 'MODULE_PATHNAME', 'catalog_sql_parquet_schema' LANGUAGE c STABLE ROWS 20;
COMMENT ON FUNCTION catalog.parquet_schema IS 'the columns of a Parquet file';

CREATE FUNCTION catalog.parquet_statistics(path text)
RETURNS TABLE (row_group integer, row_count bigint, column_name text,
               data_type catalog.data_type, value_count bigint, null_count bigint,
               distinct_count bigint, min text, max text, min_is_exact boolean,
               max_is_exact boolean, compressed_bytes bigint, uncompressed_bytes bigint)
AS 'MODULE_PATHNAME', 'catalog_sql_parquet_statistics' LANGUAGE c STABLE ROWS 100;
COMMENT ON FUNCTION catalog.parquet_statistics IS 'the statistics in a Parquet file''s footer, for each row group and leaf column';

CREATE FUNCTION catalog.analyze_table(
    name text, filter text = NULL,
    OUT row_count bigint, OUT file_count bigint, OUT total_bytes bigint)
AS 'MODULE_PATHNAME', 'catalog_sql_analyze_table' LANGUAGE c;
COMMENT ON FUNCTION catalog.analyze_table IS 'set table, partition and column statistics from the footers of Parquet files';

CREATE FUNCTION catalog.crawl(location text, database text, dry_run boolean = false)
RETURNS TABLE (action text, table_name text, format text, detail text)
AS 'MODULE_PATHNAME', 'catalog_sql_crawl' LANGUAGE c ROWS 100;
COMMENT ON FUNCTION catalog.crawl IS 'register the Parquet datasets and Iceberg tables beneath a location';
