-- Metadata pointers

CREATE VIEW catalog.table_history WITH (security_barrier) AS
SELECT catalog_name, database_name, table_name, full_name, h.version,
       h.metadata_location, h.previous_metadata_location, h.committed_at, h.committed_by,
       h.operation, h.changes
FROM catalog_internal.visible_tables t
CROSS JOIN LATERAL (SELECT * FROM catalog_internal.history WHERE table_id = t.id OFFSET 0) h;
COMMENT ON VIEW catalog.table_history IS
    'the versions of tables: each commit of a pointer, and each change to any other table''s definition';

GRANT SELECT ON catalog.table_history TO PUBLIC;

CREATE FUNCTION catalog.register_table(
    name text, metadata_location text, format text = 'iceberg', properties jsonb = NULL,
    if_not_exists boolean = false)
RETURNS bigint
AS 'MODULE_PATHNAME', 'catalog_sql_register_table' LANGUAGE c;
COMMENT ON FUNCTION catalog.register_table IS 'create a table that points to a metadata file; returns its version';

CREATE FUNCTION catalog.commit_table(
    name text, expected text, metadata_location text, properties jsonb = NULL,
    on_replay text = 'ignore')
RETURNS bigint
AS 'MODULE_PATHNAME', 'catalog_sql_commit_table' LANGUAGE c;
COMMENT ON FUNCTION catalog.commit_table IS 'move a table''s pointer if it is where expected; returns the version';

CREATE FUNCTION catalog.commit_tables(commits jsonb, on_replay text = 'ignore')
RETURNS TABLE (name text, version bigint)
AS 'MODULE_PATHNAME', 'catalog_sql_commit_tables' LANGUAGE c ROWS 10;
COMMENT ON FUNCTION catalog.commit_tables IS 'move the pointers of several tables, all or none';

CREATE FUNCTION catalog.rollback_table(name text, version bigint)
RETURNS bigint
AS 'MODULE_PATHNAME', 'catalog_sql_rollback_table' LANGUAGE c;
COMMENT ON FUNCTION catalog.rollback_table IS 'make a new version that points where an old one did';
