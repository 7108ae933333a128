-- Functions, procedures, connectors, named types and indexes
--
-- definitions.c reads these functions' arguments by name.

CREATE VIEW catalog_internal.visible_definitions WITH (security_barrier) AS
SELECT object_type, catalog_name, database_name, object_name, full_name, shown_body AS b,
       catalog_internal.role_name(owner) AS owner, shown_body ->> 'comment' AS comment,
       coalesce(nullif(shown_body -> 'properties', 'null'), '{}') AS properties, created_at
FROM catalog_internal.definitions
WHERE table_id IS NULL AND catalog_internal.may_select(catalog_id, database_id, id, owner);

CREATE VIEW catalog.functions AS
SELECT catalog_name, database_name, object_name AS function_name, full_name,
       b ->> 'class_name' AS class_name,
       coalesce(nullif(b -> 'resources', 'null'), '[]') AS resources,
       b ->> 'body' AS body, b ->> 'parameters' AS parameters,
       b ->> 'return_type' AS return_type, b ->> 'language' AS language,
       owner, comment, properties, created_at
FROM catalog_internal.visible_definitions WHERE object_type = 'function';
COMMENT ON VIEW catalog.functions IS 'functions, for engines to run';

CREATE VIEW catalog.procedures AS
SELECT catalog_name, database_name, object_name AS procedure_name, full_name,
       b ->> 'body' AS body, b ->> 'parameters' AS parameters, b ->> 'language' AS language,
       owner, comment, properties, created_at
FROM catalog_internal.visible_definitions WHERE object_type = 'procedure';
COMMENT ON VIEW catalog.procedures IS 'stored procedures, for engines to run';

CREATE VIEW catalog.connectors AS
SELECT catalog_name, object_name AS connector_name, full_name,
       b ->> 'connector_type' AS connector_type, b ->> 'url' AS url,
       ARRAY(SELECT jsonb_object_keys(b -> 'secrets') COLLATE "C" ORDER BY 1) AS secret_names,
       owner, comment, properties, created_at
FROM catalog_internal.visible_definitions WHERE object_type = 'connector';
COMMENT ON VIEW catalog.connectors IS 'data connectors, with their secrets masked';

CREATE VIEW catalog.types AS
SELECT catalog_name, database_name, object_name AS type_name, full_name,
       (b ->> 'data_type')::catalog.data_type AS data_type,
       owner, comment, properties, created_at
FROM catalog_internal.visible_definitions WHERE object_type = 'type';
COMMENT ON VIEW catalog.types IS 'named types';

CREATE VIEW catalog.indexes WITH (security_barrier) AS
SELECT t.catalog_name, t.database_name, t.table_name, t.full_name, object_name AS index_name,
       ARRAY(SELECT jsonb_array_elements_text(body -> 'columns')) AS columns,
       body ->> 'handler' AS handler, body ->> 'index_table' AS index_table,
       body -> 'deferred_rebuild' = 'true' AS deferred_rebuild, body ->> 'comment' AS comment,
       coalesce(nullif(body -> 'properties', 'null'), '{}') AS properties, i.created_at
FROM catalog_internal.visible_tables t
CROSS JOIN LATERAL (SELECT * FROM catalog_internal.definitions WHERE table_id = t.id OFFSET 0) i;
COMMENT ON VIEW catalog.indexes IS 'Hive''s legacy indexes';

GRANT SELECT ON catalog.functions, catalog.procedures, catalog.connectors, catalog.types,
    catalog.indexes TO PUBLIC;

CREATE FUNCTION catalog.create_function(
    name text, class_name text = NULL, resources jsonb = NULL, body text = NULL,
    parameters text = NULL, return_type text = NULL, language text = NULL,
    comment text = NULL, properties jsonb = NULL, or_replace boolean = false,
    if_not_exists boolean = false)
RETURNS boolean
AS 'MODULE_PATHNAME', 'catalog_sql_create_function' LANGUAGE c;
COMMENT ON FUNCTION catalog.create_function IS 'define a function, given as a class or as a SQL body';

CREATE FUNCTION catalog.alter_function(
    name text, class_name text = NULL, resources jsonb = NULL, body text = NULL,
    parameters text = NULL, return_type text = NULL, language text = NULL,
    comment text = NULL, properties jsonb = NULL, new_name text = NULL)
RETURNS void
AS 'MODULE_PATHNAME', 'catalog_sql_alter_function' LANGUAGE c;
COMMENT ON FUNCTION catalog.alter_function IS 'change or rename a function';

CREATE FUNCTION catalog.drop_function(name text, if_exists boolean = false)
RETURNS boolean
AS 'MODULE_PATHNAME', 'catalog_sql_drop_function' LANGUAGE c;
COMMENT ON FUNCTION catalog.drop_function IS 'drop a function';

CREATE FUNCTION catalog.get_function(name text)
RETURNS catalog.functions
AS 'MODULE_PATHNAME', 'catalog_sql_get_function' LANGUAGE c STABLE;
COMMENT ON FUNCTION catalog.get_function IS 'a function''s row of the view functions';

CREATE FUNCTION catalog.function_exists(name text)
RETURNS boolean
AS 'MODULE_PATHNAME', 'catalog_sql_function_exists' LANGUAGE c STABLE;
COMMENT ON FUNCTION catalog.function_exists IS 'is there such a function that the caller may see?';

CREATE FUNCTION catalog.create_procedure(
    name text, body text, parameters text = NULL, language text = NULL, comment text = NULL,
    properties jsonb = NULL, or_replace boolean = false, if_not_exists boolean = false)
RETURNS boolean
AS 'MODULE_PATHNAME', 'catalog_sql_create_procedure' LANGUAGE c;
COMMENT ON FUNCTION catalog.create_procedure IS 'define a stored procedure';

CREATE FUNCTION catalog.alter_procedure(
    name text, body text = NULL, parameters text = NULL, language text = NULL,
    comment text = NULL, properties jsonb = NULL, new_name text = NULL)
RETURNS void
AS 'MODULE_PATHNAME', 'catalog_sql_alter_procedure' LANGUAGE c;
COMMENT ON FUNCTION catalog.alter_procedure IS 'change or rename a stored procedure';

CREATE FUNCTION catalog.drop_procedure(name text, if_exists boolean = false)
RETURNS boolean
AS 'MODULE_PATHNAME', 'catalog_sql_drop_procedure' LANGUAGE c;
COMMENT ON FUNCTION catalog.drop_procedure IS 'drop a stored procedure';

CREATE FUNCTION catalog.create_connector(
    name text, connector_type text, url text, secrets jsonb = NULL, comment text = NULL,
    properties jsonb = NULL, or_replace boolean = false, if_not_exists boolean = false)
RETURNS boolean
AS 'MODULE_PATHNAME', 'catalog_sql_create_connector' LANGUAGE c;
COMMENT ON FUNCTION catalog.create_connector IS 'define a data connector';

CREATE FUNCTION catalog.alter_connector(
    name text, connector_type text = NULL, url text = NULL, secrets jsonb = NULL,
    comment text = NULL, properties jsonb = NULL, new_name text = NULL)
RETURNS void
AS 'MODULE_PATHNAME', 'catalog_sql_alter_connector' LANGUAGE c;
COMMENT ON FUNCTION catalog.alter_connector IS 'change or rename a data connector';

CREATE FUNCTION catalog.drop_connector(name text, if_exists boolean = false)
RETURNS boolean
AS 'MODULE_PATHNAME', 'catalog_sql_drop_connector' LANGUAGE c;
COMMENT ON FUNCTION catalog.drop_connector IS 'drop a data connector';

CREATE FUNCTION catalog.create_type(
    name text, data_type text, comment text = NULL, properties jsonb = NULL,
    or_replace boolean = false, if_not_exists boolean = false)
RETURNS boolean
AS 'MODULE_PATHNAME', 'catalog_sql_create_type' LANGUAGE c;
COMMENT ON FUNCTION catalog.create_type IS 'define a named type';

CREATE FUNCTION catalog.alter_type(
    name text, data_type text = NULL, comment text = NULL, properties jsonb = NULL,
    new_name text = NULL)
RETURNS void
AS 'MODULE_PATHNAME', 'catalog_sql_alter_type' LANGUAGE c;
COMMENT ON FUNCTION catalog.alter_type IS 'change or rename a named type';

CREATE FUNCTION catalog.drop_type(name text, if_exists boolean = false)
RETURNS boolean
AS 'MODULE_PATHNAME', 'catalog_sql_drop_type' LANGUAGE c;
COMMENT ON FUNCTION catalog.drop_type IS 'drop a named type';

CREATE FUNCTION catalog.create_index(
    name text, index_name text, columns text[], handler text = NULL,
    index_table text = NULL, deferred_rebuild boolean = NULL, comment text = NULL,
    properties jsonb = NULL, or_replace boolean = false, if_not_exists boolean = false)
RETURNS boolean
AS 'MODULE_PATHNAME', 'catalog_sql_create_index' LANGUAGE c;
COMMENT ON FUNCTION catalog.create_index IS 'define a Hive index on a table';

CREATE FUNCTION catalog.alter_index(
    name text, index_name text, columns text[] = NULL, handler text = NULL,
    index_table text = NULL, deferred_rebuild boolean = NULL, comment text = NULL,
    properties jsonb = NULL)
RETURNS void
AS 'MODULE_PATHNAME', 'catalog_sql_alter_index' LANGUAGE c;
COMMENT ON FUNCTION catalog.alter_index IS 'change a Hive index on a table';

CREATE FUNCTION catalog.drop_index(name text, index_name text, if_exists boolean = false)
RETURNS boolean
AS 'MODULE_PATHNAME', 'catalog_sql_drop_index' LANGUAGE c;
COMMENT ON FUNCTION catalog.drop_index IS 'drop a Hive index on a table';
