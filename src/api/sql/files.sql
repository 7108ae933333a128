-- Partition recovery and the file cache

CREATE FUNCTION catalog.recover_partitions(name text, mode text = 'add', dry_run boolean = false)
RETURNS TABLE (action text, partition_name catalog.partition_spec, location text, reason text)
AS 'MODULE_PATHNAME', 'catalog_sql_recover_partitions' LANGUAGE c;
COMMENT ON FUNCTION catalog.recover_partitions IS
    'add the partitions found in a table''s directory, drop those that are gone, or both';

CREATE FUNCTION catalog.list_files(name text, filter text = NULL)
RETURNS TABLE (partition_name catalog.partition_spec, path text, size_bytes bigint,
               modified_at timestamptz)
AS 'MODULE_PATHNAME', 'catalog_sql_list_files' LANGUAGE c STABLE;
COMMENT ON FUNCTION catalog.list_files IS 'the data files of the partitions that match a filter';

CREATE FUNCTION catalog_internal.table_files(table_id bigint)
RETURNS TABLE (partition_name catalog.partition_spec, path text, size_bytes bigint,
               modified_at timestamptz, listed_at timestamptz)
AS 'MODULE_PATHNAME', 'catalog_sql_table_files' LANGUAGE c STABLE STRICT ROWS 100;

CREATE VIEW catalog.files AS
SELECT catalog_name, database_name, table_name, full_name, f.*
FROM catalog_internal.visible_tables t, catalog_internal.table_files(t.id) f;
COMMENT ON VIEW catalog.files IS 'the data files that are in the file cache';

GRANT SELECT ON catalog.files TO PUBLIC;

CREATE FUNCTION catalog.cache_table(name text)
RETURNS boolean
AS 'MODULE_PATHNAME', 'catalog_sql_cache_table' LANGUAGE c;
COMMENT ON FUNCTION catalog.cache_table IS 'keep the listing of a table''s files in the database';

CREATE FUNCTION catalog.uncache_table(name text)
RETURNS boolean
AS 'MODULE_PATHNAME', 'catalog_sql_uncache_table' LANGUAGE c;
COMMENT ON FUNCTION catalog.uncache_table IS 'stop keeping the listing of a table''s files';

CREATE FUNCTION catalog.is_cached(name text)
RETURNS boolean
AS 'MODULE_PATHNAME', 'catalog_sql_is_cached' LANGUAGE c STABLE;
COMMENT ON FUNCTION catalog.is_cached IS 'whether the listing of a table''s files is kept';

CREATE FUNCTION catalog.clear_cache()
RETURNS bigint
AS 'MODULE_PATHNAME', 'catalog_sql_clear_cache' LANGUAGE c;
COMMENT ON FUNCTION catalog.clear_cache IS 'uncache every table that the caller may update';

CREATE FUNCTION catalog.refresh_table(name text)
RETURNS void
AS 'MODULE_PATHNAME', 'catalog_sql_refresh_table' LANGUAGE c;
COMMENT ON FUNCTION catalog.refresh_table IS 'read again what the catalog has copied from a table''s storage';

CREATE FUNCTION catalog.refresh_by_path(path text)
RETURNS bigint
AS 'MODULE_PATHNAME', 'catalog_sql_refresh_by_path' LANGUAGE c;
COMMENT ON FUNCTION catalog.refresh_by_path IS 'list again the cached directories that hold a path or lie within it';
