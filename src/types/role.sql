-- References to roles

CREATE TYPE catalog_internal.role_ref;

CREATE FUNCTION catalog_internal.role_ref_in(cstring) RETURNS catalog_internal.role_ref
    AS 'MODULE_PATHNAME', 'catalog_role_ref_in' LANGUAGE c STABLE STRICT PARALLEL SAFE;

CREATE FUNCTION catalog_internal.role_ref_out(catalog_internal.role_ref) RETURNS cstring
    AS 'MODULE_PATHNAME', 'catalog_role_ref_out' LANGUAGE c STABLE STRICT PARALLEL SAFE;

CREATE TYPE catalog_internal.role_ref (
    INPUT = catalog_internal.role_ref_in,
    OUTPUT = catalog_internal.role_ref_out,
    LIKE = oid
);

CREATE CAST (catalog_internal.role_ref AS oid) WITHOUT FUNCTION AS IMPLICIT;
CREATE CAST (oid AS catalog_internal.role_ref) WITHOUT FUNCTION AS ASSIGNMENT;

CREATE FUNCTION catalog_internal.role_name(catalog_internal.role_ref) RETURNS text
    AS 'MODULE_PATHNAME', 'catalog_role_ref_name' LANGUAGE c STABLE STRICT PARALLEL SAFE;
