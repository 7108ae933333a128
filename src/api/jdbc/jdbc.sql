-- The tables of Iceberg's JDBC catalog, as writable views

CREATE VIEW catalog.iceberg_tables AS
SELECT catalog_name, database_name AS table_namespace, table_name,
       metadata_location, previous_metadata_location,
       CASE table_type WHEN 'view' THEN 'VIEW' ELSE 'TABLE' END AS iceberg_type
FROM catalog_internal.visible_tables
WHERE format = 'iceberg';
COMMENT ON VIEW catalog.iceberg_tables IS 'Iceberg tables and views, as Iceberg''s JDBC catalog reads and writes them';

CREATE FUNCTION catalog_internal.write_iceberg_table() RETURNS trigger
AS 'MODULE_PATHNAME', 'catalog_jdbc_write_table' LANGUAGE c;

CREATE TRIGGER write INSTEAD OF INSERT OR UPDATE OR DELETE ON catalog.iceberg_tables
FOR EACH ROW EXECUTE FUNCTION catalog_internal.write_iceberg_table();

-- "exists" comes last, so that deleting all of a namespace's rows ends with it.
CREATE VIEW catalog.iceberg_namespace_properties AS
SELECT catalog_name, database_name AS namespace, p.key AS property_key, p.value AS property_value
FROM catalog_internal.visible_namespaces n,
     LATERAL (SELECT * FROM (
         SELECT key, value FROM jsonb_each_text(n.properties - '{location,comment,exists}'::text[])
         UNION ALL VALUES ('location', n.location), ('comment', n.comment), ('exists', 'true')) a
         WHERE value IS NOT NULL ORDER BY key = 'exists') p
WHERE database_name IS NOT NULL;
COMMENT ON VIEW catalog.iceberg_namespace_properties IS 'databases, as Iceberg''s JDBC catalog reads and writes them';

CREATE FUNCTION catalog_internal.write_iceberg_property() RETURNS trigger
AS 'MODULE_PATHNAME', 'catalog_jdbc_write_property' LANGUAGE c;

CREATE TRIGGER write INSTEAD OF INSERT OR UPDATE OR DELETE ON catalog.iceberg_namespace_properties
FOR EACH ROW EXECUTE FUNCTION catalog_internal.write_iceberg_property();

REVOKE EXECUTE ON FUNCTION catalog_internal.write_iceberg_table,
    catalog_internal.write_iceberg_property FROM PUBLIC;
GRANT SELECT, INSERT, UPDATE, DELETE
    ON catalog.iceberg_tables, catalog.iceberg_namespace_properties TO PUBLIC;
