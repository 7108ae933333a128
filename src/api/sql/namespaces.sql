-- Catalogs and databases

CREATE VIEW catalog.catalogs AS
SELECT catalog_name, full_name, location, catalog_internal.role_name(owner) AS owner,
       comment, properties, created_at
FROM catalog_internal.visible_namespaces
WHERE database_name IS NULL;
COMMENT ON VIEW catalog.catalogs IS 'catalogs, the top level of names';

CREATE VIEW catalog.databases AS
SELECT catalog_name, database_name, full_name,
       coalesce(levels, string_to_array(database_name, '.')) AS levels,
       location, catalog_internal.role_name(owner) AS owner, comment, properties, created_at
FROM catalog_internal.visible_namespaces
WHERE database_name IS NOT NULL;
COMMENT ON VIEW catalog.databases IS 'databases, which Iceberg calls namespaces';

GRANT SELECT ON catalog.catalogs, catalog.databases TO PUBLIC;

CREATE FUNCTION catalog.create_catalog(
    name text, location text = NULL, comment text = NULL, properties jsonb = NULL,
    if_not_exists boolean = false)
RETURNS boolean
AS 'MODULE_PATHNAME', 'catalog_sql_create_catalog' LANGUAGE c;
COMMENT ON FUNCTION catalog.create_catalog IS 'create a catalog';

CREATE FUNCTION catalog.alter_catalog(
    name text, location text = NULL, comment text = NULL, properties jsonb = NULL)
RETURNS void
AS 'MODULE_PATHNAME', 'catalog_sql_alter_catalog' LANGUAGE c;
COMMENT ON FUNCTION catalog.alter_catalog IS 'change a catalog''s location, comment or properties';

CREATE FUNCTION catalog.drop_catalog(name text, if_exists boolean = false, cascade boolean = false)
RETURNS boolean
AS 'MODULE_PATHNAME', 'catalog_sql_drop_catalog' LANGUAGE c;
COMMENT ON FUNCTION catalog.drop_catalog IS 'drop a catalog';

CREATE FUNCTION catalog.create_database(
    name text, location text = NULL, comment text = NULL, properties jsonb = NULL,
    if_not_exists boolean = false)
RETURNS boolean
AS 'MODULE_PATHNAME', 'catalog_sql_create_database' LANGUAGE c;
COMMENT ON FUNCTION catalog.create_database IS 'create a database';

CREATE FUNCTION catalog.alter_database(
    name text, location text = NULL, comment text = NULL, properties jsonb = NULL)
RETURNS void
AS 'MODULE_PATHNAME', 'catalog_sql_alter_database' LANGUAGE c;
COMMENT ON FUNCTION catalog.alter_database IS 'change a database''s location, comment or properties';

CREATE FUNCTION catalog.rename_database(name text, new_name text)
RETURNS void
AS 'MODULE_PATHNAME', 'catalog_sql_rename_database' LANGUAGE c;
COMMENT ON FUNCTION catalog.rename_database IS 'rename a database, keeping all locations';

CREATE FUNCTION catalog.drop_database(name text, if_exists boolean = false, cascade boolean = false)
RETURNS boolean
AS 'MODULE_PATHNAME', 'catalog_sql_drop_database' LANGUAGE c;
COMMENT ON FUNCTION catalog.drop_database IS 'drop a database';

CREATE FUNCTION catalog.get_database(name text)
RETURNS catalog.databases
AS 'MODULE_PATHNAME', 'catalog_sql_get_database' LANGUAGE c STABLE;
COMMENT ON FUNCTION catalog.get_database IS 'a database''s row of the view databases';

CREATE FUNCTION catalog.database_exists(name text)
RETURNS boolean
AS 'MODULE_PATHNAME', 'catalog_sql_database_exists' LANGUAGE c STABLE;
COMMENT ON FUNCTION catalog.database_exists IS 'is there such a database that the caller may see?';

CREATE FUNCTION catalog.use(name text)
RETURNS void
AS 'MODULE_PATHNAME', 'catalog_sql_use' LANGUAGE c;
COMMENT ON FUNCTION catalog.use IS 'set the session''s default catalog and database';

CREATE FUNCTION catalog.default_catalog()
RETURNS text
AS 'MODULE_PATHNAME', 'catalog_sql_default_catalog' LANGUAGE c STABLE;
COMMENT ON FUNCTION catalog.default_catalog IS 'the catalog of names that give none';

CREATE FUNCTION catalog.default_database()
RETURNS text
AS 'MODULE_PATHNAME', 'catalog_sql_default_database' LANGUAGE c STABLE;
COMMENT ON FUNCTION catalog.default_database IS 'the database of names that give none';
