-- All that a replica must have of a database, read from what is stored and not by
-- way of an export.  Ids give way to what they stand for.

CREATE VIEW layouts AS
SELECT d.id, jsonb_build_array(location, storage,
           (SELECT to_jsonb(c) - '{id,table_id}'::text[] FROM catalog_internal.column_lists c WHERE c.id = columns_id),
           (SELECT to_jsonb(c) - '{id,table_id}'::text[] FROM catalog_internal.column_lists c WHERE c.id = engine_columns_id)
       ) AS layout
FROM catalog_internal.descriptors d;

CREATE FUNCTION replicated(name text) RETURNS SETOF text LANGUAGE sql STABLE AS $$
WITH d AS (SELECT * FROM catalog_internal.namespaces WHERE full_name = name),
     t AS (SELECT * FROM catalog_internal.tables WHERE database_id = (SELECT id FROM d) AND name_key IS NOT NULL)
SELECT concat_ws(' ', kind, parent, fact - '{id,catalog_id,database_id,table_id,descriptor_id,owner}'::text[])
FROM (
    SELECT 'database', NULL, to_jsonb(d) FROM d
    UNION ALL
    SELECT 'table', NULL, to_jsonb(t) - '{version,is_watched,is_imported,previous_metadata_location}'::text[]
        || jsonb_build_object('layout', layout)
    FROM t JOIN layouts l ON l.id = descriptor_id
    UNION ALL
    SELECT 'partition', table_name, to_jsonb(p) - 'location' || jsonb_build_object('layout', layout)
    FROM t JOIN catalog_internal.partitions p ON table_id = t.id JOIN layouts l ON l.id = p.descriptor_id
    UNION ALL
    SELECT 'location', NULL, to_jsonb(p) FROM catalog.partitions p WHERE full_name IN (SELECT full_name FROM t)
    UNION ALL
    SELECT 'statistics', table_name, to_jsonb(s) FROM t JOIN catalog_internal.column_statistics s ON table_id = t.id
    UNION ALL
    SELECT 'constraint', t.table_name, to_jsonb(c) || jsonb_build_object('referenced_id', r.table_name)
    FROM t JOIN catalog_internal.constraints c ON table_id = t.id LEFT JOIN t r ON r.id = referenced_id
    WHERE referenced_id IS NULL OR r.id IS NOT NULL
    UNION ALL
    SELECT object_type, table_name, to_jsonb(f) - '{name_key,created_at}'::text[]
    FROM catalog_internal.definitions f LEFT JOIN t ON t.id = table_id
    WHERE t.id IS NOT NULL OR f.database_id = (SELECT id FROM d)
    UNION ALL
    SELECT 'source', t.table_name, jsonb_build_object('name', s.table_name)
    FROM t JOIN catalog_internal.view_sources ON view_id = t.id JOIN t s ON s.id = source_id
    UNION ALL
    SELECT 'staleness', table_name, jsonb_build_object('is_stale', is_stale)
    FROM catalog.materialized_views WHERE full_name IN (SELECT full_name FROM t)
) facts (kind, parent, fact) ORDER BY 1
$$;
