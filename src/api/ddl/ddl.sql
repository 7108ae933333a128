-- Hive, Spark and Athena DDL

CREATE FUNCTION catalog.execute(script text)
RETURNS SETOF text
AS 'MODULE_PATHNAME', 'catalog_sql_execute' LANGUAGE c ROWS 20;
COMMENT ON FUNCTION catalog.execute IS 'run a script of Hive, Spark SQL or Athena DDL, all or nothing';

CREATE FUNCTION catalog.show_create_table(name text)
RETURNS text
AS 'MODULE_PATHNAME', 'catalog_sql_show_create_table' LANGUAGE c STABLE;
COMMENT ON FUNCTION catalog.show_create_table IS 'the DDL of a Hive table or a view, for Spark or for execute';
