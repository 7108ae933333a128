-- Partitions as foreign tables

CREATE FUNCTION catalog_internal.fdw_handler() RETURNS fdw_handler
AS 'MODULE_PATHNAME', 'catalog_fdw_handler' LANGUAGE c STRICT;

CREATE FUNCTION catalog_internal.fdw_validator(text[], oid) RETURNS void
AS 'MODULE_PATHNAME', 'catalog_fdw_validator' LANGUAGE c STRICT;

REVOKE EXECUTE ON FUNCTION catalog_internal.fdw_handler,
    catalog_internal.fdw_validator FROM PUBLIC;

CREATE FOREIGN DATA WRAPPER catalog
HANDLER catalog_internal.fdw_handler VALIDATOR catalog_internal.fdw_validator;
COMMENT ON FOREIGN DATA WRAPPER catalog IS 'shows the partitions of a lake table as the rows of a foreign table';

-- A foreign table gives access to nothing: each use checks the lake's privileges.
CREATE SERVER catalog FOREIGN DATA WRAPPER catalog;
COMMENT ON SERVER catalog IS 'the lake tables of this database, for IMPORT FOREIGN SCHEMA';
GRANT USAGE ON FOREIGN SERVER catalog TO PUBLIC;
