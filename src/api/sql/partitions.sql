-- Partitions

CREATE FUNCTION catalog_internal.table_partitions(table_id bigint)
RETURNS TABLE (partition_name catalog.partition_spec, partition_values text[], location text,
               properties jsonb, created_at timestamptz)
AS 'MODULE_PATHNAME', 'catalog_sql_table_partitions' LANGUAGE c STABLE STRICT ROWS 100;

CREATE VIEW catalog.partitions AS
SELECT catalog_name, database_name, table_name, full_name, p.*
FROM catalog_internal.visible_tables t, catalog_internal.table_partitions(t.id) p
WHERE cardinality(t.key_names) > 0;
COMMENT ON VIEW catalog.partitions IS 'the partitions of Hive tables';

CREATE FUNCTION catalog_internal.table_dropped_partitions(table_id bigint)
RETURNS TABLE (partition_name catalog.partition_spec, partition_values text[], location text,
               properties jsonb, created_at timestamptz,
               dropped_at timestamptz, dropped_by text, expires_at timestamptz)
AS 'MODULE_PATHNAME', 'catalog_sql_table_dropped_partitions' LANGUAGE c STABLE STRICT ROWS 100;

CREATE VIEW catalog.dropped_partitions AS
SELECT catalog_name, database_name, table_name, full_name, p.*
FROM catalog_internal.visible_tables t, catalog_internal.table_dropped_partitions(t.id) p
WHERE cardinality(t.key_names) > 0;
COMMENT ON VIEW catalog.dropped_partitions IS 'partitions that undrop_partitions can bring back';

GRANT SELECT ON catalog.partitions, catalog.dropped_partitions TO PUBLIC;

CREATE FUNCTION catalog.add_partition(
    name text, partition text, location text = NULL, properties jsonb = NULL,
    if_not_exists boolean = false, storage jsonb = NULL)
RETURNS boolean
AS 'MODULE_PATHNAME', 'catalog_sql_add_partition' LANGUAGE c;
COMMENT ON FUNCTION catalog.add_partition IS 'add one partition';

CREATE FUNCTION catalog.add_partitions(
    name text, partitions text[], locations text[] = NULL, properties jsonb[] = NULL,
    if_not_exists boolean = false, storage jsonb = NULL)
RETURNS bigint
AS 'MODULE_PATHNAME', 'catalog_sql_add_partitions' LANGUAGE c;
COMMENT ON FUNCTION catalog.add_partitions IS 'add a batch of partitions, all or none';

CREATE FUNCTION catalog.drop_partition(
    name text, partition text, if_exists boolean = false, purge boolean = false)
RETURNS boolean
AS 'MODULE_PATHNAME', 'catalog_sql_drop_partition' LANGUAGE c;
COMMENT ON FUNCTION catalog.drop_partition IS 'drop one partition';

CREATE FUNCTION catalog.drop_partitions(
    name text, partitions text[] = NULL, filter text = NULL,
    if_exists boolean = false, purge boolean = false)
RETURNS bigint
AS 'MODULE_PATHNAME', 'catalog_sql_drop_partitions' LANGUAGE c;
COMMENT ON FUNCTION catalog.drop_partitions IS 'drop the partitions in a list, or those that match a filter';

CREATE FUNCTION catalog.undrop_partitions(name text, filter text)
RETURNS bigint
AS 'MODULE_PATHNAME', 'catalog_sql_undrop_partitions' LANGUAGE c;
COMMENT ON FUNCTION catalog.undrop_partitions IS 'bring back the last dropped version of each partition that matches a filter';

CREATE FUNCTION catalog.replace_partitions(
    name text, filter text, partitions text[], locations text[] = NULL, properties jsonb[] = NULL)
RETURNS bigint
AS 'MODULE_PATHNAME', 'catalog_sql_replace_partitions' LANGUAGE c;
COMMENT ON FUNCTION catalog.replace_partitions IS 'make the given partitions the only ones that match a filter';

CREATE FUNCTION catalog.rename_partition(name text, partition text, new_partition text)
RETURNS void
AS 'MODULE_PATHNAME', 'catalog_sql_rename_partition' LANGUAGE c;
COMMENT ON FUNCTION catalog.rename_partition IS 'give a partition other values, keeping its location';

CREATE FUNCTION catalog.alter_partition(
    name text, partition text, location text = NULL, properties jsonb = NULL, storage jsonb = NULL)
RETURNS void
AS 'MODULE_PATHNAME', 'catalog_sql_alter_partition' LANGUAGE c;
COMMENT ON FUNCTION catalog.alter_partition IS 'change a partition''s location, properties or storage';

CREATE FUNCTION catalog.get_partitions(
    name text, filter text = NULL, after text = NULL, max_rows bigint = NULL)
RETURNS TABLE (partition_name catalog.partition_spec, partition_values text[], location text,
               properties jsonb, created_at timestamptz)
AS 'MODULE_PATHNAME', 'catalog_sql_get_partitions' LANGUAGE c STABLE;
COMMENT ON FUNCTION catalog.get_partitions IS 'the partitions that match a filter, in key order';

CREATE FUNCTION catalog.count_partitions(name text, filter text = NULL)
RETURNS bigint
AS 'MODULE_PATHNAME', 'catalog_sql_count_partitions' LANGUAGE c STABLE;
COMMENT ON FUNCTION catalog.count_partitions IS 'how many partitions match a filter';
