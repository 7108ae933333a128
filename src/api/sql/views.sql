-- Views

-- An Iceberg view keeps its queries in its metadata, and has one row with none.
CREATE VIEW catalog.views AS
SELECT catalog_name, database_name, table_name, full_name, q.key AS dialect, q.value AS query,
       false AS is_temporary, catalog_internal.role_name(owner) AS owner,
       comment, properties, created_at
FROM catalog_internal.visible_tables LEFT JOIN jsonb_each_text(queries) q ON true
WHERE table_type = 'view'
UNION ALL
SELECT catalog_name, database_name, table_name, full_name, q.key, q.value,
       true, owner, comment, properties, created_at
FROM catalog_internal.temporary_views, jsonb_each_text(queries) q;
COMMENT ON VIEW catalog.views IS 'views, with a row for each dialect';

-- OFFSET 0 keeps the planner from hashing every view's rows for the sake of one.
CREATE VIEW catalog.materialized_views WITH (security_barrier) AS
SELECT catalog_name, database_name, table_name, full_name, q.key AS dialect, q.value AS query,
       ARRAY(SELECT (SELECT full_name FROM catalog_internal.visible_tables WHERE id = source_id)
             FROM catalog_internal.view_sources WHERE view_id = t.id ORDER BY 1) AS sources,
       EXISTS (SELECT FROM catalog_internal.stale_marks WHERE view_id = t.id OFFSET 0)
           OR EXISTS (SELECT FROM catalog_internal.view_sources WHERE view_id = t.id
               AND (SELECT name_key FROM catalog_internal.tables WHERE id = source_id) IS NULL OFFSET 0)
           AS is_stale,
       refreshed_at, format,
       (SELECT location FROM catalog_internal.descriptors d WHERE d.id = t.descriptor_id),
       catalog_internal.role_name(owner) AS owner, comment, properties, created_at
FROM catalog_internal.visible_tables t, jsonb_each_text(queries) q
WHERE table_type = 'materialized_view';
COMMENT ON VIEW catalog.materialized_views IS 'materialized views, with a row for each dialect';

GRANT SELECT ON catalog.views, catalog.materialized_views TO PUBLIC;

CREATE FUNCTION catalog.create_view(
    name text, query text, columns text, dialect text = 'hive', comment text = NULL,
    properties jsonb = NULL, or_replace boolean = false, temporary boolean = false,
    if_not_exists boolean = false)
RETURNS boolean
AS 'MODULE_PATHNAME', 'catalog_sql_create_view' LANGUAGE c;
COMMENT ON FUNCTION catalog.create_view IS 'create a view for engines to run';

CREATE FUNCTION catalog.create_materialized_view(
    name text, query text, columns text, sources text[], dialect text = 'hive',
    comment text = NULL, properties jsonb = NULL, or_replace boolean = false,
    format text = NULL, location text = NULL, if_not_exists boolean = false)
RETURNS boolean
AS 'MODULE_PATHNAME', 'catalog_sql_create_materialized_view' LANGUAGE c;
COMMENT ON FUNCTION catalog.create_materialized_view IS 'create a materialized view, which goes stale when a source changes';

CREATE FUNCTION catalog.alter_view(
    name text, query text = NULL, columns text = NULL, dialect text = 'hive', comment text = NULL,
    properties jsonb = NULL, sources text[] = NULL)
RETURNS void
AS 'MODULE_PATHNAME', 'catalog_sql_alter_view' LANGUAGE c;
COMMENT ON FUNCTION catalog.alter_view IS 'change a view or materialized view, or its query in one dialect';

CREATE FUNCTION catalog.drop_view(name text, if_exists boolean = false, purge boolean = false)
RETURNS boolean
AS 'MODULE_PATHNAME', 'catalog_sql_drop_view' LANGUAGE c;
COMMENT ON FUNCTION catalog.drop_view IS 'drop a view of any kind; undrop_table brings it back';

CREATE FUNCTION catalog.mark_refreshed(name text)
RETURNS void
AS 'MODULE_PATHNAME', 'catalog_sql_mark_refreshed' LANGUAGE c;
COMMENT ON FUNCTION catalog.mark_refreshed IS 'record that a materialized view is up to date';
