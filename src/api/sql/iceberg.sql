-- Iceberg's metadata
--
-- These are STABLE because the files that a pointer reaches never change.

CREATE FUNCTION catalog.iceberg_metadata(name text)
RETURNS jsonb
AS 'MODULE_PATHNAME', 'catalog_sql_iceberg_metadata' LANGUAGE c STABLE COST 10000;
COMMENT ON FUNCTION catalog.iceberg_metadata IS 'the current metadata file of an Iceberg table';

CREATE FUNCTION catalog.iceberg_snapshots(name text)
RETURNS TABLE (
    snapshot_id bigint, parent_id bigint, sequence_number bigint, committed_at timestamptz,
    operation text, is_current boolean, schema_id integer, manifest_list text, summary jsonb)
AS 'MODULE_PATHNAME', 'catalog_sql_iceberg_snapshots' LANGUAGE c STABLE COST 10000 ROWS 100;
COMMENT ON FUNCTION catalog.iceberg_snapshots IS 'the snapshots of an Iceberg table';

CREATE FUNCTION catalog.iceberg_manifests(name text, snapshot_id bigint = NULL)
RETURNS TABLE (
    manifest_path text, content text, size_bytes bigint, spec_id integer,
    sequence_number bigint, min_sequence_number bigint, added_snapshot_id bigint,
    added_files bigint, existing_files bigint, deleted_files bigint,
    added_rows bigint, existing_rows bigint, deleted_rows bigint)
AS 'MODULE_PATHNAME', 'catalog_sql_iceberg_manifests' LANGUAGE c STABLE COST 10000 ROWS 100;
COMMENT ON FUNCTION catalog.iceberg_manifests IS 'the manifests of an Iceberg table''s current snapshot, or of another';

CREATE FUNCTION catalog.iceberg_files(name text, filter text = NULL, snapshot_id bigint = NULL)
RETURNS TABLE (
    file_path text, partition jsonb, record_count bigint, size_bytes bigint,
    lower_bounds jsonb, upper_bounds jsonb, delete_files jsonb,
    file_format text, spec_id integer, sequence_number bigint, added_snapshot_id bigint)
AS 'MODULE_PATHNAME', 'catalog_sql_iceberg_files' LANGUAGE c STABLE COST 10000;
COMMENT ON FUNCTION catalog.iceberg_files IS 'plan a scan of an Iceberg table: the data files that may match a filter, with their delete files';
