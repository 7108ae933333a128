-- Importing another metastore

CREATE PROCEDURE catalog.import_metastore(
    uri text, databases text[] = NULL, dry_run boolean = false, prune boolean = false)
AS 'MODULE_PATHNAME', 'catalog_sql_import_metastore' LANGUAGE c;
COMMENT ON PROCEDURE catalog.import_metastore IS 'copy a running Hive Metastore, or what has changed in it since the last call';

CREATE FUNCTION catalog.finish_import(databases text[] = NULL)
RETURNS bigint
AS 'MODULE_PATHNAME', 'catalog_sql_finish_import' LANGUAGE c;
COMMENT ON FUNCTION catalog.finish_import IS 'let the files of imported tables be deleted and moved; returns how many tables';

-- Only an administrator holds a privilege on no object in particular.
CREATE VIEW catalog.import_log WITH (security_barrier) AS
SELECT id, logged_at, source, dry_run, action, object_type, catalog_name, database_name,
       table_name, full_name, object_name, object_count, detail
FROM catalog_internal.import_log
WHERE catalog_internal.may_select(NULL, NULL, NULL, NULL);
COMMENT ON VIEW catalog.import_log IS 'what the latest import of each database did, and what it could not carry';

GRANT SELECT ON catalog.import_log TO PUBLIC;
