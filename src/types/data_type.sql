/*
 * The type data_type
 *
 * A value is stored as its canonical text, so the server's functions for text
 * and bytea can print, compare and hash it.  The operators are in pg_catalog so
 * that they are found whatever the search_path; otherwise text's would be chosen
 * silently, and a comparison with 'INTEGER' would be false.  The support functions
 * must stay executable by everyone, which needs no USAGE on their schema.
 */

CREATE TYPE catalog.data_type;

CREATE FUNCTION catalog_internal.data_type_in(cstring) RETURNS catalog.data_type
	AS 'MODULE_PATHNAME', 'catalog_data_type_in'
	LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
CREATE FUNCTION catalog_internal.data_type_out(catalog.data_type) RETURNS cstring
	AS 'textout' LANGUAGE internal IMMUTABLE STRICT PARALLEL SAFE;

-- Binary I/O is only stable, as it is for text: it depends on client_encoding.
CREATE FUNCTION catalog_internal.data_type_recv(internal) RETURNS catalog.data_type
	AS 'MODULE_PATHNAME', 'catalog_data_type_recv'
	LANGUAGE c STABLE STRICT PARALLEL SAFE;
CREATE FUNCTION catalog_internal.data_type_send(catalog.data_type) RETURNS bytea
	AS 'MODULE_PATHNAME', 'catalog_data_type_send'
	LANGUAGE c STABLE STRICT PARALLEL SAFE;

CREATE TYPE catalog.data_type (
	INPUT = catalog_internal.data_type_in,
	OUTPUT = catalog_internal.data_type_out,
	RECEIVE = catalog_internal.data_type_recv,
	SEND = catalog_internal.data_type_send,
	INTERNALLENGTH = VARIABLE,
	STORAGE = extended,
	CATEGORY = 'S'
);
COMMENT ON TYPE catalog.data_type IS 'a Hive, Spark or Iceberg column type';

CREATE CAST (catalog.data_type AS text) WITHOUT FUNCTION AS IMPLICIT;
COMMENT ON CAST (catalog.data_type AS text) IS 'the canonical spelling';

-- Comparison and hashing

CREATE FUNCTION catalog_internal.data_type_eq(catalog.data_type, catalog.data_type)
	RETURNS boolean AS 'byteaeq' LANGUAGE internal IMMUTABLE STRICT PARALLEL SAFE LEAKPROOF;
CREATE FUNCTION catalog_internal.data_type_ne(catalog.data_type, catalog.data_type)
	RETURNS boolean AS 'byteane' LANGUAGE internal IMMUTABLE STRICT PARALLEL SAFE LEAKPROOF;
CREATE FUNCTION catalog_internal.data_type_lt(catalog.data_type, catalog.data_type)
	RETURNS boolean AS 'bytealt' LANGUAGE internal IMMUTABLE STRICT PARALLEL SAFE LEAKPROOF;
CREATE FUNCTION catalog_internal.data_type_le(catalog.data_type, catalog.data_type)
	RETURNS boolean AS 'byteale' LANGUAGE internal IMMUTABLE STRICT PARALLEL SAFE LEAKPROOF;
CREATE FUNCTION catalog_internal.data_type_gt(catalog.data_type, catalog.data_type)
	RETURNS boolean AS 'byteagt' LANGUAGE internal IMMUTABLE STRICT PARALLEL SAFE LEAKPROOF;
CREATE FUNCTION catalog_internal.data_type_ge(catalog.data_type, catalog.data_type)
	RETURNS boolean AS 'byteage' LANGUAGE internal IMMUTABLE STRICT PARALLEL SAFE LEAKPROOF;
CREATE FUNCTION catalog_internal.data_type_cmp(catalog.data_type, catalog.data_type)
	RETURNS integer AS 'byteacmp' LANGUAGE internal IMMUTABLE STRICT PARALLEL SAFE LEAKPROOF;
CREATE FUNCTION catalog_internal.data_type_sortsupport(internal)
	RETURNS void AS 'bytea_sortsupport' LANGUAGE internal IMMUTABLE STRICT PARALLEL SAFE;
CREATE FUNCTION catalog_internal.data_type_hash(catalog.data_type)
	RETURNS integer AS 'hashvarlena' LANGUAGE internal IMMUTABLE STRICT PARALLEL SAFE;
CREATE FUNCTION catalog_internal.data_type_hash_extended(catalog.data_type, bigint)
	RETURNS bigint AS 'hashvarlenaextended' LANGUAGE internal IMMUTABLE STRICT PARALLEL SAFE;

CREATE OPERATOR pg_catalog.= (
	LEFTARG = catalog.data_type, RIGHTARG = catalog.data_type,
	FUNCTION = catalog_internal.data_type_eq,
	COMMUTATOR = OPERATOR(pg_catalog.=), NEGATOR = OPERATOR(pg_catalog.<>),
	RESTRICT = eqsel, JOIN = eqjoinsel, HASHES, MERGES
);
CREATE OPERATOR pg_catalog.<> (
	LEFTARG = catalog.data_type, RIGHTARG = catalog.data_type,
	FUNCTION = catalog_internal.data_type_ne,
	COMMUTATOR = OPERATOR(pg_catalog.<>), NEGATOR = OPERATOR(pg_catalog.=),
	RESTRICT = neqsel, JOIN = neqjoinsel
);
CREATE OPERATOR pg_catalog.< (
	LEFTARG = catalog.data_type, RIGHTARG = catalog.data_type,
	FUNCTION = catalog_internal.data_type_lt,
	COMMUTATOR = OPERATOR(pg_catalog.>), NEGATOR = OPERATOR(pg_catalog.>=),
	RESTRICT = scalarltsel, JOIN = scalarltjoinsel
);
CREATE OPERATOR pg_catalog.<= (
	LEFTARG = catalog.data_type, RIGHTARG = catalog.data_type,
	FUNCTION = catalog_internal.data_type_le,
	COMMUTATOR = OPERATOR(pg_catalog.>=), NEGATOR = OPERATOR(pg_catalog.>),
	RESTRICT = scalarlesel, JOIN = scalarlejoinsel
);
CREATE OPERATOR pg_catalog.> (
	LEFTARG = catalog.data_type, RIGHTARG = catalog.data_type,
	FUNCTION = catalog_internal.data_type_gt,
	COMMUTATOR = OPERATOR(pg_catalog.<), NEGATOR = OPERATOR(pg_catalog.<=),
	RESTRICT = scalargtsel, JOIN = scalargtjoinsel
);
CREATE OPERATOR pg_catalog.>= (
	LEFTARG = catalog.data_type, RIGHTARG = catalog.data_type,
	FUNCTION = catalog_internal.data_type_ge,
	COMMUTATOR = OPERATOR(pg_catalog.<=), NEGATOR = OPERATOR(pg_catalog.<),
	RESTRICT = scalargesel, JOIN = scalargejoinsel
);

COMMENT ON OPERATOR pg_catalog.= (catalog.data_type, catalog.data_type)
	IS 'equal';
COMMENT ON OPERATOR pg_catalog.<> (catalog.data_type, catalog.data_type)
	IS 'not equal';
COMMENT ON OPERATOR pg_catalog.< (catalog.data_type, catalog.data_type)
	IS 'less than';
COMMENT ON OPERATOR pg_catalog.<= (catalog.data_type, catalog.data_type)
	IS 'less than or equal';
COMMENT ON OPERATOR pg_catalog.> (catalog.data_type, catalog.data_type)
	IS 'greater than';
COMMENT ON OPERATOR pg_catalog.>= (catalog.data_type, catalog.data_type)
	IS 'greater than or equal';

CREATE OPERATOR CLASS catalog.data_type_ops DEFAULT FOR TYPE catalog.data_type USING btree AS
	OPERATOR 1 <, OPERATOR 2 <=, OPERATOR 3 =, OPERATOR 4 >=, OPERATOR 5 >,
	FUNCTION 1 catalog_internal.data_type_cmp(catalog.data_type, catalog.data_type),
	FUNCTION 2 catalog_internal.data_type_sortsupport(internal),
	FUNCTION 4 btequalimage(oid);
CREATE OPERATOR CLASS catalog.data_type_ops DEFAULT FOR TYPE catalog.data_type USING hash AS
	OPERATOR 1 =,
	FUNCTION 1 catalog_internal.data_type_hash(catalog.data_type),
	FUNCTION 2 catalog_internal.data_type_hash_extended(catalog.data_type, bigint);

COMMENT ON OPERATOR CLASS catalog.data_type_ops USING btree
	IS 'orders by the bytes of the canonical spelling';
COMMENT ON OPERATOR CLASS catalog.data_type_ops USING hash
	IS 'hashes by the bytes of the canonical spelling';
COMMENT ON OPERATOR FAMILY catalog.data_type_ops USING btree
	IS 'orders by the bytes of the canonical spelling';
COMMENT ON OPERATOR FAMILY catalog.data_type_ops USING hash
	IS 'hashes by the bytes of the canonical spelling';

-- Functions

CREATE FUNCTION catalog.type_fields(t catalog.data_type)
	RETURNS TABLE (path text, depth integer, ordinal_position integer,
				   field_name text, data_type catalog.data_type)
	AS 'MODULE_PATHNAME', 'catalog_data_type_fields'
	LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE ROWS 10;
COMMENT ON FUNCTION catalog.type_fields(catalog.data_type)
	IS 'the fields nested within a type, at every depth';

CREATE FUNCTION catalog.can_widen(from_type catalog.data_type, to_type catalog.data_type)
	RETURNS boolean
	AS 'MODULE_PATHNAME', 'catalog_data_type_can_widen'
	LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION catalog.can_widen(catalog.data_type, catalog.data_type)
	IS 'whether a column can change from one type to the other without losing values';

CREATE FUNCTION catalog.to_iceberg(t catalog.data_type) RETURNS text
	AS 'MODULE_PATHNAME', 'catalog_data_type_to_iceberg'
	LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION catalog.to_iceberg(catalog.data_type)
	IS 'the Iceberg type that holds the same values';

CREATE FUNCTION catalog.to_postgres(t catalog.data_type) RETURNS text
	AS 'MODULE_PATHNAME', 'catalog_data_type_to_postgres'
	LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION catalog.to_postgres(catalog.data_type)
	IS 'the nearest built-in PostgreSQL type';
