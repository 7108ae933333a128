-- Finding and describing objects

CREATE FUNCTION catalog.describe(name text, object_type text = NULL, partition text = NULL)
RETURNS TABLE (section text, item text, value text, comment text)
AS 'MODULE_PATHNAME', 'catalog_sql_describe' LANGUAGE c STABLE ROWS 30;
COMMENT ON FUNCTION catalog.describe IS 'all that is known of a table, a view, a database or another object';

CREATE FUNCTION catalog.search(pattern text, object_type text = NULL, scope text = NULL)
RETURNS TABLE (object_type text, catalog_name text, database_name text, object_name text,
               full_name text, matched text, item text, value text)
AS 'MODULE_PATHNAME', 'catalog_sql_search' LANGUAGE c STABLE ROWS 100;
COMMENT ON FUNCTION catalog.search IS 'the names, columns, comments and properties that match a pattern';
