-- Replication between catalogs

CREATE FUNCTION catalog.export_database(name text)
RETURNS SETOF jsonb
AS 'MODULE_PATHNAME', 'catalog_sql_export_database' LANGUAGE c STABLE;
COMMENT ON FUNCTION catalog.export_database IS 'a consistent snapshot of a database, as rows for apply_export';

CREATE FUNCTION catalog.export_changes(name text, after bigint)
RETURNS SETOF jsonb
AS 'MODULE_PATHNAME', 'catalog_sql_export_changes' LANGUAGE c STABLE;
COMMENT ON FUNCTION catalog.export_changes IS 'what has changed in a database since a position, as rows for apply_export';

CREATE FUNCTION catalog.apply_export(rows jsonb[], location_map jsonb = NULL)
RETURNS bigint
AS 'MODULE_PATHNAME', 'catalog_sql_apply_export' LANGUAGE c;
COMMENT ON FUNCTION catalog.apply_export IS 'apply an export from another catalog, and return the position reached';

CREATE FUNCTION catalog.apply_export_from(rows refcursor, location_map jsonb = NULL)
RETURNS bigint
AS 'MODULE_PATHNAME', 'catalog_sql_apply_export_from' LANGUAGE c;
COMMENT ON FUNCTION catalog.apply_export_from IS 'apply_export for an export of any size, read from a cursor';

CREATE FUNCTION catalog.finish_replication(name text)
RETURNS boolean
AS 'MODULE_PATHNAME', 'catalog_sql_finish_replication' LANGUAGE c;
COMMENT ON FUNCTION catalog.finish_replication IS 'make a replica an ordinary database, which maintenance looks after and no export applies to';

CREATE VIEW catalog.replication_status WITH (security_barrier) AS
SELECT d.catalog_name, d.database_name, d.full_name, r.source, r.position,
       r.exported_at, r.applied_at, r.location_map
FROM catalog_internal.replicas r
JOIN catalog_internal.namespaces n ON n.id = r.database_id
JOIN catalog.databases d ON d.full_name = n.full_name;
COMMENT ON VIEW catalog.replication_status IS 'the databases that are replicas, and the position that each has reached';

GRANT SELECT ON catalog.replication_status TO PUBLIC;
