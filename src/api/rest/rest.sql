-- Iceberg's REST protocol

CREATE FUNCTION catalog.serve_rest(
    method text, target text, request_headers text[], request_body bytea, role text, token text,
    OUT status integer, OUT headers text[], OUT body bytea, OUT file_work bigint[])
AS 'MODULE_PATHNAME', 'catalog_sql_serve_rest' LANGUAGE c;
COMMENT ON FUNCTION catalog.serve_rest IS 'answer one request of Iceberg''s REST protocol; for catalog-gateway';
