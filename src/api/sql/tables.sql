-- Tables

CREATE FUNCTION catalog_internal.list_temporary_views()
RETURNS TABLE (catalog_name text, database_name text, table_name text, full_name text,
               owner text, comment text, properties jsonb, created_at timestamptz,
               queries jsonb, columns text)
AS 'MODULE_PATHNAME', 'catalog_sql_temporary_views' LANGUAGE c STABLE ROWS 1;

-- With the collation of stored names, so that conditions pass through a UNION ALL.
CREATE VIEW catalog_internal.temporary_views AS
SELECT catalog_name COLLATE "C", database_name COLLATE "C", table_name COLLATE "C",
       full_name COLLATE "C", owner, comment, properties, created_at, queries, columns
FROM catalog_internal.list_temporary_views();

CREATE VIEW catalog.tables AS
SELECT catalog_name, database_name, table_name, full_name, table_type, format,
       (SELECT location FROM catalog_internal.descriptors d WHERE d.id = t.descriptor_id),
       metadata_location, version, catalog_internal.role_name(owner) AS owner,
       comment, properties, created_at, key_names AS partition_keys, false AS is_temporary
FROM catalog_internal.visible_tables t
UNION ALL
SELECT catalog_name, database_name, table_name, full_name, 'view', NULL, NULL, NULL, 1, owner,
       comment, properties, created_at, '{}', true
FROM catalog_internal.temporary_views;
COMMENT ON VIEW catalog.tables IS 'tables and views';

CREATE FUNCTION catalog_internal.table_columns(table_id bigint)
RETURNS TABLE (column_name text, ordinal_position integer, data_type catalog.data_type,
               is_nullable boolean, is_partition_key boolean, comment text)
AS 'MODULE_PATHNAME', 'catalog_sql_table_columns' LANGUAGE c STABLE STRICT ROWS 20;

CREATE FUNCTION catalog_internal.parse_columns(columns text)
RETURNS TABLE (column_name text, ordinal_position integer, data_type catalog.data_type,
               is_nullable boolean, is_partition_key boolean, comment text)
AS 'MODULE_PATHNAME', 'catalog_sql_parse_columns' LANGUAGE c IMMUTABLE STRICT ROWS 20;

CREATE VIEW catalog.columns AS
SELECT catalog_name, database_name, table_name, full_name, c.*
FROM catalog_internal.visible_tables t, catalog_internal.table_columns(t.id) c
UNION ALL
SELECT catalog_name, database_name, table_name, full_name, c.*
FROM catalog_internal.temporary_views v, catalog_internal.parse_columns(v.columns) c;
COMMENT ON VIEW catalog.columns IS 'the columns of tables and views, partition keys last';

CREATE FUNCTION catalog_internal.table_storage(table_id bigint)
RETURNS TABLE (partition_name catalog.partition_spec, location text, format text, storage jsonb)
AS 'MODULE_PATHNAME', 'catalog_sql_table_storage' LANGUAGE c STABLE STRICT ROWS 1;

CREATE VIEW catalog.storage_descriptors AS
SELECT catalog_name, database_name, table_name, full_name,
       s.partition_name, s.location, s.format,
       s.storage ->> 'input_format' AS input_format,
       s.storage ->> 'output_format' AS output_format,
       s.storage ->> 'serde' AS serde,
       coalesce(s.storage -> 'serde_properties', '{}') AS serde_properties,
       (s.storage ->> 'bucket_count')::integer AS bucket_count,
       ARRAY(SELECT jsonb_array_elements_text(s.storage -> 'bucket_columns')) AS bucket_columns,
       ARRAY(SELECT jsonb_array_elements_text(s.storage -> 'sort_columns')) AS sort_columns,
       ARRAY(SELECT jsonb_array_elements_text(s.storage -> 'skewed_columns')) AS skewed_columns,
       s.storage
FROM catalog_internal.visible_tables t, catalog_internal.table_storage(t.id) s;
COMMENT ON VIEW catalog.storage_descriptors IS
    'how files are stored: a row for each Hive table, and for each partition that differs from its table';

CREATE VIEW catalog.dropped_tables WITH (security_barrier) AS
SELECT catalog_name, database_name, table_name, full_name, table_type, format,
       (SELECT location FROM catalog_internal.descriptors s WHERE s.id = t.descriptor_id),
       metadata_location, version, catalog_internal.role_name(owner) AS owner,
       comment, properties, created_at, dropped_at, dropped_by, expires_at
FROM catalog_internal.tables t
JOIN catalog_internal.dropped_tables d ON d.table_id = t.id
WHERE expires_at > statement_timestamp()
  AND catalog_internal.may_select(catalog_id, database_id, id, owner);
COMMENT ON VIEW catalog.dropped_tables IS 'tables that undrop_table can bring back';

GRANT SELECT ON catalog.tables, catalog.columns, catalog.storage_descriptors,
    catalog.dropped_tables TO PUBLIC;

CREATE FUNCTION catalog.create_table(
    name text, columns text, partitioned_by text = NULL, format text = 'parquet',
    location text = NULL, external boolean = NULL, comment text = NULL,
    properties jsonb = NULL, storage jsonb = NULL, if_not_exists boolean = false)
RETURNS boolean
AS 'MODULE_PATHNAME', 'catalog_sql_create_table' LANGUAGE c;
COMMENT ON FUNCTION catalog.create_table IS 'create a Hive table';

CREATE FUNCTION catalog.alter_table(
    name text, location text = NULL, comment text = NULL, properties jsonb = NULL,
    storage jsonb = NULL, external boolean = NULL)
RETURNS void
AS 'MODULE_PATHNAME', 'catalog_sql_alter_table' LANGUAGE c;
COMMENT ON FUNCTION catalog.alter_table IS 'change a table, leaving its partitions where and as they are';

CREATE FUNCTION catalog.rename_table(name text, new_name text)
RETURNS void
AS 'MODULE_PATHNAME', 'catalog_sql_rename_table' LANGUAGE c;
COMMENT ON FUNCTION catalog.rename_table IS 'rename a table or move it to another database, keeping its location';

CREATE FUNCTION catalog.add_columns(name text, columns text)
RETURNS bigint
AS 'MODULE_PATHNAME', 'catalog_sql_add_columns' LANGUAGE c;
COMMENT ON FUNCTION catalog.add_columns IS 'append columns to a Hive table';

CREATE FUNCTION catalog.drop_column(name text, column_name text)
RETURNS boolean
AS 'MODULE_PATHNAME', 'catalog_sql_drop_column' LANGUAGE c;
COMMENT ON FUNCTION catalog.drop_column IS 'remove a column from a Hive table';

CREATE FUNCTION catalog.alter_column(
    name text, column_name text, new_name text = NULL, data_type text = NULL, comment text = NULL)
RETURNS void
AS 'MODULE_PATHNAME', 'catalog_sql_alter_column' LANGUAGE c;
COMMENT ON FUNCTION catalog.alter_column IS 'rename a column, widen its type or change its comment';

CREATE FUNCTION catalog.drop_table(name text, if_exists boolean = false, purge boolean = false)
RETURNS boolean
AS 'MODULE_PATHNAME', 'catalog_sql_drop_table' LANGUAGE c;
COMMENT ON FUNCTION catalog.drop_table IS 'drop a table; unless purged, it can be undropped for a while';

CREATE FUNCTION catalog.undrop_table(name text, new_name text = NULL)
RETURNS boolean
AS 'MODULE_PATHNAME', 'catalog_sql_undrop_table' LANGUAGE c;
COMMENT ON FUNCTION catalog.undrop_table IS 'bring back the table last dropped under a name';

CREATE FUNCTION catalog.get_table(name text)
RETURNS catalog.tables
AS 'MODULE_PATHNAME', 'catalog_sql_get_table' LANGUAGE c STABLE;
COMMENT ON FUNCTION catalog.get_table IS 'a table''s row of the view tables';

CREATE FUNCTION catalog.table_exists(name text)
RETURNS boolean
AS 'MODULE_PATHNAME', 'catalog_sql_table_exists' LANGUAGE c STABLE;
COMMENT ON FUNCTION catalog.table_exists IS 'is there such a table or view that the caller may see?';
