/*
 * The type partition_spec
 *
 * A value is stored as the canonical partition name.  It borrows the server's
 * functions, and keeps its operators in pg_catalog, just as data_type does.
 */

CREATE TYPE catalog.partition_spec;

CREATE FUNCTION catalog_internal.partition_spec_in(cstring) RETURNS catalog.partition_spec
	AS 'MODULE_PATHNAME', 'catalog_partition_spec_in'
	LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
CREATE FUNCTION catalog_internal.partition_spec_out(catalog.partition_spec) RETURNS cstring
	AS 'textout' LANGUAGE internal IMMUTABLE STRICT PARALLEL SAFE;

-- Binary I/O is only stable, as it is for text: it depends on client_encoding.
CREATE FUNCTION catalog_internal.partition_spec_recv(internal) RETURNS catalog.partition_spec
	AS 'MODULE_PATHNAME', 'catalog_partition_spec_recv'
	LANGUAGE c STABLE STRICT PARALLEL SAFE;
CREATE FUNCTION catalog_internal.partition_spec_send(catalog.partition_spec) RETURNS bytea
	AS 'MODULE_PATHNAME', 'catalog_partition_spec_send'
	LANGUAGE c STABLE STRICT PARALLEL SAFE;

CREATE TYPE catalog.partition_spec (
	INPUT = catalog_internal.partition_spec_in,
	OUTPUT = catalog_internal.partition_spec_out,
	RECEIVE = catalog_internal.partition_spec_recv,
	SEND = catalog_internal.partition_spec_send,
	INTERNALLENGTH = VARIABLE,
	STORAGE = extended,
	CATEGORY = 'S'
);
COMMENT ON TYPE catalog.partition_spec IS 'a partition name, escaped as Hive does: dt=2026-12-24/region=eu';

CREATE CAST (catalog.partition_spec AS text) WITHOUT FUNCTION AS IMPLICIT;
COMMENT ON CAST (catalog.partition_spec AS text) IS 'the canonical spelling';

-- Comparison and hashing

CREATE FUNCTION catalog_internal.partition_spec_eq(catalog.partition_spec, catalog.partition_spec)
	RETURNS boolean AS 'byteaeq' LANGUAGE internal IMMUTABLE STRICT PARALLEL SAFE LEAKPROOF;
CREATE FUNCTION catalog_internal.partition_spec_ne(catalog.partition_spec, catalog.partition_spec)
	RETURNS boolean AS 'byteane' LANGUAGE internal IMMUTABLE STRICT PARALLEL SAFE LEAKPROOF;
CREATE FUNCTION catalog_internal.partition_spec_lt(catalog.partition_spec, catalog.partition_spec)
	RETURNS boolean AS 'bytealt' LANGUAGE internal IMMUTABLE STRICT PARALLEL SAFE LEAKPROOF;
CREATE FUNCTION catalog_internal.partition_spec_le(catalog.partition_spec, catalog.partition_spec)
	RETURNS boolean AS 'byteale' LANGUAGE internal IMMUTABLE STRICT PARALLEL SAFE LEAKPROOF;
CREATE FUNCTION catalog_internal.partition_spec_gt(catalog.partition_spec, catalog.partition_spec)
	RETURNS boolean AS 'byteagt' LANGUAGE internal IMMUTABLE STRICT PARALLEL SAFE LEAKPROOF;
CREATE FUNCTION catalog_internal.partition_spec_ge(catalog.partition_spec, catalog.partition_spec)
	RETURNS boolean AS 'byteage' LANGUAGE internal IMMUTABLE STRICT PARALLEL SAFE LEAKPROOF;
CREATE FUNCTION catalog_internal.partition_spec_cmp(catalog.partition_spec, catalog.partition_spec)
	RETURNS integer AS 'byteacmp' LANGUAGE internal IMMUTABLE STRICT PARALLEL SAFE LEAKPROOF;
CREATE FUNCTION catalog_internal.partition_spec_sortsupport(internal)
	RETURNS void AS 'bytea_sortsupport' LANGUAGE internal IMMUTABLE STRICT PARALLEL SAFE;
CREATE FUNCTION catalog_internal.partition_spec_hash(catalog.partition_spec)
	RETURNS integer AS 'hashvarlena' LANGUAGE internal IMMUTABLE STRICT PARALLEL SAFE;
CREATE FUNCTION catalog_internal.partition_spec_hash_extended(catalog.partition_spec, bigint)
	RETURNS bigint AS 'hashvarlenaextended' LANGUAGE internal IMMUTABLE STRICT PARALLEL SAFE;

CREATE OPERATOR pg_catalog.= (
	LEFTARG = catalog.partition_spec, RIGHTARG = catalog.partition_spec,
	FUNCTION = catalog_internal.partition_spec_eq,
	COMMUTATOR = OPERATOR(pg_catalog.=), NEGATOR = OPERATOR(pg_catalog.<>),
	RESTRICT = eqsel, JOIN = eqjoinsel, HASHES, MERGES
);
CREATE OPERATOR pg_catalog.<> (
	LEFTARG = catalog.partition_spec, RIGHTARG = catalog.partition_spec,
	FUNCTION = catalog_internal.partition_spec_ne,
	COMMUTATOR = OPERATOR(pg_catalog.<>), NEGATOR = OPERATOR(pg_catalog.=),
	RESTRICT = neqsel, JOIN = neqjoinsel
);
CREATE OPERATOR pg_catalog.< (
	LEFTARG = catalog.partition_spec, RIGHTARG = catalog.partition_spec,
	FUNCTION = catalog_internal.partition_spec_lt,
	COMMUTATOR = OPERATOR(pg_catalog.>), NEGATOR = OPERATOR(pg_catalog.>=),
	RESTRICT = scalarltsel, JOIN = scalarltjoinsel
);
CREATE OPERATOR pg_catalog.<= (
	LEFTARG = catalog.partition_spec, RIGHTARG = catalog.partition_spec,
	FUNCTION = catalog_internal.partition_spec_le,
	COMMUTATOR = OPERATOR(pg_catalog.>=), NEGATOR = OPERATOR(pg_catalog.>),
	RESTRICT = scalarlesel, JOIN = scalarlejoinsel
);
CREATE OPERATOR pg_catalog.> (
	LEFTARG = catalog.partition_spec, RIGHTARG = catalog.partition_spec,
	FUNCTION = catalog_internal.partition_spec_gt,
	COMMUTATOR = OPERATOR(pg_catalog.<), NEGATOR = OPERATOR(pg_catalog.<=),
	RESTRICT = scalargtsel, JOIN = scalargtjoinsel
);
CREATE OPERATOR pg_catalog.>= (
	LEFTARG = catalog.partition_spec, RIGHTARG = catalog.partition_spec,
	FUNCTION = catalog_internal.partition_spec_ge,
	COMMUTATOR = OPERATOR(pg_catalog.<=), NEGATOR = OPERATOR(pg_catalog.<),
	RESTRICT = scalargesel, JOIN = scalargejoinsel
);

COMMENT ON OPERATOR pg_catalog.= (catalog.partition_spec, catalog.partition_spec)
	IS 'equal';
COMMENT ON OPERATOR pg_catalog.<> (catalog.partition_spec, catalog.partition_spec)
	IS 'not equal';
COMMENT ON OPERATOR pg_catalog.< (catalog.partition_spec, catalog.partition_spec)
	IS 'less than';
COMMENT ON OPERATOR pg_catalog.<= (catalog.partition_spec, catalog.partition_spec)
	IS 'less than or equal';
COMMENT ON OPERATOR pg_catalog.> (catalog.partition_spec, catalog.partition_spec)
	IS 'greater than';
COMMENT ON OPERATOR pg_catalog.>= (catalog.partition_spec, catalog.partition_spec)
	IS 'greater than or equal';

CREATE OPERATOR CLASS catalog.partition_spec_ops DEFAULT FOR TYPE catalog.partition_spec USING btree AS
	OPERATOR 1 <, OPERATOR 2 <=, OPERATOR 3 =, OPERATOR 4 >=, OPERATOR 5 >,
	FUNCTION 1 catalog_internal.partition_spec_cmp(catalog.partition_spec, catalog.partition_spec),
	FUNCTION 2 catalog_internal.partition_spec_sortsupport(internal),
	FUNCTION 4 btequalimage(oid);
CREATE OPERATOR CLASS catalog.partition_spec_ops DEFAULT FOR TYPE catalog.partition_spec USING hash AS
	OPERATOR 1 =,
	FUNCTION 1 catalog_internal.partition_spec_hash(catalog.partition_spec),
	FUNCTION 2 catalog_internal.partition_spec_hash_extended(catalog.partition_spec, bigint);

COMMENT ON OPERATOR CLASS catalog.partition_spec_ops USING btree
	IS 'orders by the bytes of the canonical spelling';
COMMENT ON OPERATOR CLASS catalog.partition_spec_ops USING hash
	IS 'hashes by the bytes of the canonical spelling';
COMMENT ON OPERATOR FAMILY catalog.partition_spec_ops USING btree
	IS 'orders by the bytes of the canonical spelling';
COMMENT ON OPERATOR FAMILY catalog.partition_spec_ops USING hash
	IS 'hashes by the bytes of the canonical spelling';

-- Building a name, and taking it apart

CREATE FUNCTION catalog.partition_spec(keys text[], vals text[])
	RETURNS catalog.partition_spec
	AS 'MODULE_PATHNAME', 'catalog_partition_spec_from_arrays'
	LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION catalog.partition_spec(text[], text[])
	IS 'the partition name with these keys and unescaped values';

CREATE FUNCTION catalog_internal.partition_spec_from_jsonb(jsonb)
	RETURNS catalog.partition_spec
	AS 'MODULE_PATHNAME', 'catalog_partition_spec_from_jsonb'
	LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
CREATE CAST (jsonb AS catalog.partition_spec)
	WITH FUNCTION catalog_internal.partition_spec_from_jsonb(jsonb);
COMMENT ON CAST (jsonb AS catalog.partition_spec)
	IS 'the partition name with the keys and values of an object';

CREATE FUNCTION catalog_internal.partition_spec_to_jsonb(catalog.partition_spec)
	RETURNS jsonb
	AS 'MODULE_PATHNAME', 'catalog_partition_spec_to_jsonb'
	LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
CREATE CAST (catalog.partition_spec AS jsonb)
	WITH FUNCTION catalog_internal.partition_spec_to_jsonb(catalog.partition_spec);
COMMENT ON CAST (catalog.partition_spec AS jsonb)
	IS 'an object of the keys and unescaped values';

CREATE FUNCTION catalog_internal.partition_spec_value(catalog.partition_spec, text)
	RETURNS text
	AS 'MODULE_PATHNAME', 'catalog_partition_spec_value'
	LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
CREATE OPERATOR pg_catalog.->> (
	LEFTARG = catalog.partition_spec, RIGHTARG = text,
	FUNCTION = catalog_internal.partition_spec_value
);
COMMENT ON OPERATOR pg_catalog.->> (catalog.partition_spec, text)
	IS 'the unescaped value of a key';

CREATE FUNCTION catalog_internal.partition_spec_contains(catalog.partition_spec, catalog.partition_spec)
	RETURNS boolean
	AS 'MODULE_PATHNAME', 'catalog_partition_spec_contains'
	LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
CREATE OPERATOR pg_catalog.@> (
	LEFTARG = catalog.partition_spec, RIGHTARG = catalog.partition_spec,
	FUNCTION = catalog_internal.partition_spec_contains,
	RESTRICT = matchingsel, JOIN = matchingjoinsel
);
COMMENT ON OPERATOR pg_catalog.@> (catalog.partition_spec, catalog.partition_spec)
	IS 'has all the keys of, with the same values';
