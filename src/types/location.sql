-- Locations

CREATE FUNCTION catalog_internal.location_key(location text) RETURNS bytea
    AS 'MODULE_PATHNAME', 'catalog_sql_location_key'
    LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;

CREATE FUNCTION catalog_internal.location_within(location text, ancestor text) RETURNS boolean
    AS 'MODULE_PATHNAME', 'catalog_sql_location_within'
    LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;

REVOKE EXECUTE ON FUNCTION catalog_internal.location_key, catalog_internal.location_within
    FROM PUBLIC;
