-- The Hive Metastore's protocol

CREATE FUNCTION catalog.serve_thrift(request bytea, role text, claimed_user text = NULL,
                                     packed boolean = false)
RETURNS SETOF bytea
AS 'MODULE_PATHNAME', 'catalog_sql_serve_thrift' LANGUAGE c ROWS 2;
COMMENT ON FUNCTION catalog.serve_thrift IS 'answer one call of the Hive Metastore''s protocol; for catalog-gateway';
