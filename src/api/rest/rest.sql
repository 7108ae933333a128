-- Iceberg's REST protocol

CREATE FUNCTION catalog.serve_rest(
    method text, target text, request_headers text[], request_body bytea, role text, token text,
    OUT status integer, OUT headers text[], OUT body bytea, OUT file_work bigint[])
AS 'MODULE_PATHNAME', 'catalog_sql_serve_rest' LANGUAGE c;
COMMENT ON FUNCTION catalog.serve_rest IS 'answer one request of Iceberg''s REST protocol; for catalog-gateway';

CREATE VIEW catalog.iceberg_metrics WITH (security_barrier) AS
SELECT catalog_name, database_name, table_name, full_name, m.reported_at, m.reported_by,
       m.report ->> 'report-type' AS report_type, (m.report -> 'snapshot-id')::bigint AS snapshot_id,
       m.report
FROM catalog_internal.visible_tables t
CROSS JOIN LATERAL (SELECT * FROM catalog_internal.metrics WHERE table_id = t.id OFFSET 0) m;
COMMENT ON VIEW catalog.iceberg_metrics IS 'what engines have reported over REST of their scans and commits';

GRANT SELECT ON catalog.iceberg_metrics TO PUBLIC;
