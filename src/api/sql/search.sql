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

CREATE FUNCTION catalog.get_function(name text)
RETURNS catalog.functions
AS 'MODULE_PATHNAME', 'catalog_sql_get_function' LANGUAGE c STABLE;
COMMENT ON FUNCTION catalog.get_function IS 'a function''s row of the view functions';

CREATE FUNCTION catalog.function_exists(name text)
RETURNS boolean
AS 'MODULE_PATHNAME', 'catalog_sql_function_exists' LANGUAGE c STABLE;
COMMENT ON FUNCTION catalog.function_exists IS 'is there such a function that the caller may see?';

CREATE FUNCTION catalog.default_catalog()
RETURNS text
AS 'MODULE_PATHNAME', 'catalog_sql_default_catalog' LANGUAGE c STABLE;
COMMENT ON FUNCTION catalog.default_catalog IS 'the catalog of names that give none';

CREATE FUNCTION catalog.default_database()
RETURNS text
AS 'MODULE_PATHNAME', 'catalog_sql_default_database' LANGUAGE c STABLE;
COMMENT ON FUNCTION catalog.default_database IS 'the database of names that give none';
