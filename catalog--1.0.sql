/*
 * catalog--1.0.sql
 *
 * Joined by "make" from the fragments that src/script.list names.  Edit those.
 */

\echo Use "CREATE EXTENSION catalog" to load this file. \quit

CREATE SCHEMA catalog_internal;
COMMENT ON SCHEMA catalog_internal IS 'private tables and functions of the catalog extension';

GRANT USAGE ON SCHEMA catalog TO PUBLIC;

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

-- Locations

CREATE FUNCTION catalog_internal.location_key(location text) RETURNS bytea
    AS 'MODULE_PATHNAME', 'catalog_sql_location_key'
    LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;

CREATE FUNCTION catalog_internal.location_within(location text, ancestor text) RETURNS boolean
    AS 'MODULE_PATHNAME', 'catalog_sql_location_within'
    LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;

REVOKE EXECUTE ON FUNCTION catalog_internal.location_key, catalog_internal.location_within
    FROM PUBLIC;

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

-- The private tables
--
-- So that pg_restore can load them in any order and in parallel, they have no
-- foreign keys, triggers or seed rows.  The model keeps the references whole and
-- check_integrity() verifies them.  "engine_fields" holds what an engine stores
-- and must get back, but what means nothing to the catalog.

CREATE SEQUENCE catalog_internal.ids;

-- Catalogs and databases.  A catalog is its own catalog_id.
CREATE TABLE catalog_internal.namespaces (
    id              bigint PRIMARY KEY,
    catalog_id      bigint NOT NULL,
    created_at      timestamptz NOT NULL,
    owner           catalog_internal.role_ref NOT NULL,
    is_implied      boolean NOT NULL,       -- came into being as some table's parent
    catalog_name    text COLLATE "C" NOT NULL,
    database_name   text COLLATE "C",       -- NULL for a catalog
    full_name       text COLLATE "C" NOT NULL,
    name_key        text COLLATE "C" NOT NULL UNIQUE,
    levels          text[],                 -- NULL if the name splits into them at dots
    location        text,
    comment         text,
    properties      jsonb NOT NULL,
    engine_fields   jsonb
);
CREATE INDEX ON catalog_internal.namespaces (full_name);
CREATE INDEX ON catalog_internal.namespaces (database_name);
CREATE INDEX ON catalog_internal.namespaces (catalog_id);
CREATE INDEX ON catalog_internal.namespaces (catalog_internal.location_key(location))
    WHERE location IS NOT NULL;

-- Tables and views, live and dropped.  Each repeats the names of its parents, so
-- that one index probe finds it and so that it can outlast them when dropped.
-- No column that a commit changes is indexed, and pages keep room for the update.
CREATE TABLE catalog_internal.tables (
    id              bigint PRIMARY KEY,
    catalog_id      bigint NOT NULL,
    database_id     bigint NOT NULL,
    descriptor_id   bigint NOT NULL,
    version         bigint NOT NULL,
    created_at      timestamptz NOT NULL,
    owner           catalog_internal.role_ref NOT NULL,
    key_version     integer NOT NULL,       -- of the encoding of its partitions' keys
    catalog_name    text COLLATE "C" NOT NULL,
    database_name   text COLLATE "C" NOT NULL,
    table_name      text COLLATE "C" NOT NULL,
    full_name       text COLLATE "C" NOT NULL,
    name_key        text COLLATE "C" UNIQUE,    -- NULL once dropped
    table_type      text NOT NULL,
    format          text,
    metadata_location           text,       -- NULL for a Hive table
    previous_metadata_location  text,
    key_names       text[] NOT NULL,        -- the partition keys, as in column_lists
    key_types       text[] NOT NULL,
    key_nullable    boolean[] NOT NULL,
    key_comments    text[] NOT NULL,
    comment         text,
    properties      jsonb NOT NULL,
    engine_fields   jsonb
) WITH (fillfactor = 50);
CREATE INDEX ON catalog_internal.tables (full_name);
CREATE INDEX ON catalog_internal.tables (table_name, database_name);
CREATE INDEX ON catalog_internal.tables (database_name);

-- One row for each dropped table.  The table's own rows stay until it expires.
CREATE TABLE catalog_internal.dropped_tables (
    table_id        bigint PRIMARY KEY,
    drop_id         bigint NOT NULL,        -- orders the drops of one name
    dropped_at      timestamptz NOT NULL,
    expires_at      timestamptz NOT NULL,
    dropped_by      text NOT NULL,
    name_key        text COLLATE "C" NOT NULL
);
CREATE INDEX ON catalog_internal.dropped_tables (name_key, drop_id);
CREATE INDEX ON catalog_internal.dropped_tables (expires_at);

-- A list of columns, shared by the descriptors of one table.
CREATE TABLE catalog_internal.column_lists (
    id              bigint PRIMARY KEY,
    table_id        bigint NOT NULL,
    names           text[] NOT NULL,
    types           text[] NOT NULL,        -- as spelt, which engines must get back
    nullable        boolean[] NOT NULL,
    comments        text[] NOT NULL
);
CREATE INDEX ON catalog_internal.column_lists (table_id);

-- Where files are and how to read them.  A table points to one descriptor and a
-- new partition to the same.  Altering the table gives it another, which leaves
-- the existing partitions as they were without touching them.
CREATE TABLE catalog_internal.descriptors (
    id              bigint PRIMARY KEY,
    table_id        bigint NOT NULL,
    columns_id      bigint,
    engine_columns_id bigint,               -- stand-ins, if an engine stored such
    location        text,
    storage         jsonb NOT NULL
);
CREATE INDEX ON catalog_internal.descriptors (table_id);
CREATE INDEX ON catalog_internal.descriptors (catalog_internal.location_key(location))
    WHERE location IS NOT NULL;

-- partition_row.c knows these columns by number: add new ones at the end only.
CREATE TABLE catalog_internal.partitions (
    table_id        bigint NOT NULL,
    descriptor_id   bigint NOT NULL,
    created_at      timestamptz NOT NULL,
    key             bytea NOT NULL,
    location        text,                   -- NULL for <descriptor's location>/<name>
    properties      jsonb,
    engine_fields   jsonb,
    row_count       bigint,
    file_count      bigint,
    total_bytes     bigint,
    raw_bytes       bigint,
    ddl_time        bigint,
    PRIMARY KEY (table_id, key)
);
CREATE INDEX ON catalog_internal.partitions (catalog_internal.location_key(location))
    WHERE location IS NOT NULL;

-- Partitions that were dropped together, many to a row.
CREATE TABLE catalog_internal.dropped_partitions (
    table_id        bigint NOT NULL,
    id              bigint NOT NULL,        -- orders the drops of one partition
    dropped_at      timestamptz NOT NULL,
    expires_at      timestamptz NOT NULL,
    dropped_by      text NOT NULL,
    common_location text COLLATE "C",       -- canonical; holds all stored locations
    partitions      catalog_internal.partitions[] NOT NULL,
    PRIMARY KEY (table_id, id)
);
CREATE INDEX ON catalog_internal.dropped_partitions (expires_at);
CREATE INDEX ON catalog_internal.dropped_partitions (common_location)
    WHERE common_location IS NOT NULL;

CREATE TABLE catalog_internal.history (
    table_id        bigint NOT NULL,
    version         bigint NOT NULL,
    committed_at    timestamptz NOT NULL,
    committed_by    text NOT NULL,
    operation       text NOT NULL,
    metadata_location           text,
    previous_metadata_location  text,
    changes         jsonb,
    PRIMARY KEY (table_id, version)
);
-- Tells a replayed commit from a lost race without reading the whole history.
CREATE INDEX ON catalog_internal.history (table_id, hashtext(previous_metadata_location));

-- Writers leave event_id at 0; events are numbered once they have committed.
CREATE TABLE catalog_internal.events (
    event_id        bigint NOT NULL,
    write_order     bigint NOT NULL,
    transaction_id  bigint NOT NULL,
    event_time      timestamptz NOT NULL,
    catalog_id      bigint,
    database_id     bigint,
    object_id       bigint,
    event_type      text NOT NULL,
    catalog_name    text COLLATE "C",
    database_name   text COLLATE "C",
    table_name      text COLLATE "C",
    actor           text NOT NULL,
    payload         jsonb NOT NULL,
    PRIMARY KEY (event_id, write_order)
);
CREATE SEQUENCE catalog_internal.event_order;

-- Compressing a large batch with pglz takes longer than storing its partitions.
DO $$
BEGIN
    ALTER TABLE catalog_internal.events ALTER payload SET COMPRESSION lz4;
    ALTER TABLE catalog_internal.dropped_partitions ALTER partitions SET COMPRESSION lz4;
EXCEPTION WHEN feature_not_supported THEN
    NULL;
END
$$;

SELECT pg_extension_config_dump('catalog_internal.ids', '');
SELECT pg_extension_config_dump('catalog_internal.namespaces', '');
SELECT pg_extension_config_dump('catalog_internal.tables', '');
SELECT pg_extension_config_dump('catalog_internal.dropped_tables', '');
SELECT pg_extension_config_dump('catalog_internal.column_lists', '');
SELECT pg_extension_config_dump('catalog_internal.descriptors', '');
SELECT pg_extension_config_dump('catalog_internal.partitions', '');
SELECT pg_extension_config_dump('catalog_internal.dropped_partitions', '');
SELECT pg_extension_config_dump('catalog_internal.history', '');
SELECT pg_extension_config_dump('catalog_internal.events', '');
SELECT pg_extension_config_dump('catalog_internal.event_order', '');

-- What the caller may see
--
-- Every public view stands on one of these barriers.  A view that needs more than
-- one row of an object joins a function to it LATERAL, because a barrier around
-- the whole join would keep a condition on the object's name from limiting it.

CREATE FUNCTION catalog_internal.may_select(
    catalog_id bigint, database_id bigint, object_id bigint, owner oid)
RETURNS boolean
AS 'MODULE_PATHNAME', 'catalog_sql_may_select' LANGUAGE c STABLE COST 20;

CREATE VIEW catalog_internal.visible_namespaces WITH (security_barrier) AS
SELECT * FROM catalog_internal.namespaces
WHERE catalog_internal.may_select(catalog_id, nullif(id, catalog_id), id, owner);

CREATE VIEW catalog_internal.visible_tables WITH (security_barrier) AS
SELECT * FROM catalog_internal.tables
WHERE name_key IS NOT NULL
  AND catalog_internal.may_select(catalog_id, database_id, id, owner);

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

-- Tables

CREATE VIEW catalog.tables AS
SELECT catalog_name, database_name, table_name, full_name, table_type, format,
       (SELECT location FROM catalog_internal.descriptors d WHERE d.id = t.descriptor_id),
       metadata_location, version, catalog_internal.role_name(owner) AS owner,
       comment, properties, created_at, key_names AS partition_keys
FROM catalog_internal.visible_tables t;
COMMENT ON VIEW catalog.tables IS 'tables and views';

CREATE FUNCTION catalog_internal.table_columns(table_id bigint)
RETURNS TABLE (column_name text, ordinal_position integer, data_type catalog.data_type,
               is_nullable boolean, is_partition_key boolean, comment text)
AS 'MODULE_PATHNAME', 'catalog_sql_table_columns' LANGUAGE c STABLE STRICT ROWS 20;

CREATE VIEW catalog.columns AS
SELECT catalog_name, database_name, table_name, full_name, c.*
FROM catalog_internal.visible_tables t, catalog_internal.table_columns(t.id) c;
COMMENT ON VIEW catalog.columns IS 'the columns of tables and views, partition keys last';

CREATE FUNCTION catalog_internal.table_storage(table_id bigint)
RETURNS TABLE (partition_name catalog.partition_spec, location text, format text, storage jsonb)
AS 'MODULE_PATHNAME', 'catalog_sql_table_storage' LANGUAGE c STABLE STRICT ROWS 1;

CREATE VIEW catalog.storage_descriptors AS
SELECT catalog_name, database_name, table_name, full_name,
       s.partition_name, s.location, s.format,
       s.storage ->> 'input_format' AS input_format,
       s.storage ->> 'output_format' AS output_format,
       s.storage ->> 'serde' AS serde,
       coalesce(s.storage -> 'serde_properties', '{}') AS serde_properties,
       (s.storage ->> 'bucket_count')::integer AS bucket_count,
       ARRAY(SELECT jsonb_array_elements_text(s.storage -> 'bucket_columns')) AS bucket_columns,
       ARRAY(SELECT jsonb_array_elements_text(s.storage -> 'sort_columns')) AS sort_columns,
       ARRAY(SELECT jsonb_array_elements_text(s.storage -> 'skewed_columns')) AS skewed_columns,
       s.storage
FROM catalog_internal.visible_tables t, catalog_internal.table_storage(t.id) s;
COMMENT ON VIEW catalog.storage_descriptors IS
    'how files are stored: a row for each Hive table, and for each partition that differs from its table';

CREATE VIEW catalog.dropped_tables WITH (security_barrier) AS
SELECT catalog_name, database_name, table_name, full_name, table_type, format,
       (SELECT location FROM catalog_internal.descriptors s WHERE s.id = t.descriptor_id),
       metadata_location, version, catalog_internal.role_name(owner) AS owner,
       comment, properties, created_at, dropped_at, dropped_by, expires_at
FROM catalog_internal.tables t
JOIN catalog_internal.dropped_tables d ON d.table_id = t.id
WHERE expires_at > statement_timestamp()
  AND catalog_internal.may_select(catalog_id, database_id, id, owner);
COMMENT ON VIEW catalog.dropped_tables IS 'tables that undrop_table can bring back';

GRANT SELECT ON catalog.tables, catalog.columns, catalog.storage_descriptors,
    catalog.dropped_tables TO PUBLIC;

CREATE FUNCTION catalog.create_table(
    name text, columns text, partitioned_by text = NULL, format text = 'parquet',
    location text = NULL, external boolean = NULL, comment text = NULL,
    properties jsonb = NULL, storage jsonb = NULL, if_not_exists boolean = false)
RETURNS boolean
AS 'MODULE_PATHNAME', 'catalog_sql_create_table' LANGUAGE c;
COMMENT ON FUNCTION catalog.create_table IS 'create a Hive table';

CREATE FUNCTION catalog.alter_table(
    name text, location text = NULL, comment text = NULL, properties jsonb = NULL,
    storage jsonb = NULL, external boolean = NULL)
RETURNS void
AS 'MODULE_PATHNAME', 'catalog_sql_alter_table' LANGUAGE c;
COMMENT ON FUNCTION catalog.alter_table IS 'change a table, leaving its partitions where and as they are';

CREATE FUNCTION catalog.rename_table(name text, new_name text)
RETURNS void
AS 'MODULE_PATHNAME', 'catalog_sql_rename_table' LANGUAGE c;
COMMENT ON FUNCTION catalog.rename_table IS 'rename a table or move it to another database, keeping its location';

CREATE FUNCTION catalog.add_columns(name text, columns text)
RETURNS bigint
AS 'MODULE_PATHNAME', 'catalog_sql_add_columns' LANGUAGE c;
COMMENT ON FUNCTION catalog.add_columns IS 'append columns to a Hive table';

CREATE FUNCTION catalog.drop_column(name text, column_name text)
RETURNS boolean
AS 'MODULE_PATHNAME', 'catalog_sql_drop_column' LANGUAGE c;
COMMENT ON FUNCTION catalog.drop_column IS 'remove a column from a Hive table';

CREATE FUNCTION catalog.alter_column(
    name text, column_name text, new_name text = NULL, data_type text = NULL, comment text = NULL)
RETURNS void
AS 'MODULE_PATHNAME', 'catalog_sql_alter_column' LANGUAGE c;
COMMENT ON FUNCTION catalog.alter_column IS 'rename a column, widen its type or change its comment';

CREATE FUNCTION catalog.drop_table(name text, if_exists boolean = false, purge boolean = false)
RETURNS boolean
AS 'MODULE_PATHNAME', 'catalog_sql_drop_table' LANGUAGE c;
COMMENT ON FUNCTION catalog.drop_table IS 'drop a table; unless purged, it can be undropped for a while';

CREATE FUNCTION catalog.undrop_table(name text, new_name text = NULL)
RETURNS boolean
AS 'MODULE_PATHNAME', 'catalog_sql_undrop_table' LANGUAGE c;
COMMENT ON FUNCTION catalog.undrop_table IS 'bring back the table last dropped under a name';

CREATE FUNCTION catalog.get_table(name text)
RETURNS catalog.tables
AS 'MODULE_PATHNAME', 'catalog_sql_get_table' LANGUAGE c STABLE;
COMMENT ON FUNCTION catalog.get_table IS 'a table''s row of the view tables';

CREATE FUNCTION catalog.table_exists(name text)
RETURNS boolean
AS 'MODULE_PATHNAME', 'catalog_sql_table_exists' LANGUAGE c STABLE;
COMMENT ON FUNCTION catalog.table_exists IS 'is there such a table or view that the caller may see?';

-- Partitions

CREATE FUNCTION catalog_internal.table_partitions(table_id bigint)
RETURNS TABLE (partition_name catalog.partition_spec, partition_values text[], location text,
               properties jsonb, created_at timestamptz)
AS 'MODULE_PATHNAME', 'catalog_sql_table_partitions' LANGUAGE c STABLE STRICT ROWS 100;

CREATE VIEW catalog.partitions AS
SELECT catalog_name, database_name, table_name, full_name, p.*
FROM catalog_internal.visible_tables t, catalog_internal.table_partitions(t.id) p
WHERE cardinality(t.key_names) > 0;
COMMENT ON VIEW catalog.partitions IS 'the partitions of Hive tables';

CREATE FUNCTION catalog_internal.table_dropped_partitions(table_id bigint)
RETURNS TABLE (partition_name catalog.partition_spec, partition_values text[], location text,
               properties jsonb, created_at timestamptz,
               dropped_at timestamptz, dropped_by text, expires_at timestamptz)
AS 'MODULE_PATHNAME', 'catalog_sql_table_dropped_partitions' LANGUAGE c STABLE STRICT ROWS 100;

CREATE VIEW catalog.dropped_partitions AS
SELECT catalog_name, database_name, table_name, full_name, p.*
FROM catalog_internal.visible_tables t, catalog_internal.table_dropped_partitions(t.id) p
WHERE cardinality(t.key_names) > 0;
COMMENT ON VIEW catalog.dropped_partitions IS 'partitions that undrop_partitions can bring back';

GRANT SELECT ON catalog.partitions, catalog.dropped_partitions TO PUBLIC;

CREATE FUNCTION catalog.add_partition(
    name text, partition text, location text = NULL, properties jsonb = NULL,
    if_not_exists boolean = false, storage jsonb = NULL)
RETURNS boolean
AS 'MODULE_PATHNAME', 'catalog_sql_add_partition' LANGUAGE c;
COMMENT ON FUNCTION catalog.add_partition IS 'add one partition';

CREATE FUNCTION catalog.add_partitions(
    name text, partitions text[], locations text[] = NULL, properties jsonb[] = NULL,
    if_not_exists boolean = false, storage jsonb = NULL)
RETURNS bigint
AS 'MODULE_PATHNAME', 'catalog_sql_add_partitions' LANGUAGE c;
COMMENT ON FUNCTION catalog.add_partitions IS 'add a batch of partitions, all or none';

CREATE FUNCTION catalog.drop_partition(
    name text, partition text, if_exists boolean = false, purge boolean = false)
RETURNS boolean
AS 'MODULE_PATHNAME', 'catalog_sql_drop_partition' LANGUAGE c;
COMMENT ON FUNCTION catalog.drop_partition IS 'drop one partition';

CREATE FUNCTION catalog.drop_partitions(
    name text, partitions text[] = NULL, filter text = NULL,
    if_exists boolean = false, purge boolean = false)
RETURNS bigint
AS 'MODULE_PATHNAME', 'catalog_sql_drop_partitions' LANGUAGE c;
COMMENT ON FUNCTION catalog.drop_partitions IS 'drop the partitions in a list, or those that match a filter';

CREATE FUNCTION catalog.undrop_partitions(name text, filter text)
RETURNS bigint
AS 'MODULE_PATHNAME', 'catalog_sql_undrop_partitions' LANGUAGE c;
COMMENT ON FUNCTION catalog.undrop_partitions IS 'bring back the last dropped version of each partition that matches a filter';

CREATE FUNCTION catalog.replace_partitions(
    name text, filter text, partitions text[], locations text[] = NULL, properties jsonb[] = NULL)
RETURNS bigint
AS 'MODULE_PATHNAME', 'catalog_sql_replace_partitions' LANGUAGE c;
COMMENT ON FUNCTION catalog.replace_partitions IS 'make the given partitions the only ones that match a filter';

CREATE FUNCTION catalog.rename_partition(name text, partition text, new_partition text)
RETURNS void
AS 'MODULE_PATHNAME', 'catalog_sql_rename_partition' LANGUAGE c;
COMMENT ON FUNCTION catalog.rename_partition IS 'give a partition other values, keeping its location';

CREATE FUNCTION catalog.alter_partition(
    name text, partition text, location text = NULL, properties jsonb = NULL, storage jsonb = NULL)
RETURNS void
AS 'MODULE_PATHNAME', 'catalog_sql_alter_partition' LANGUAGE c;
COMMENT ON FUNCTION catalog.alter_partition IS 'change a partition''s location, properties or storage';

CREATE FUNCTION catalog.get_partitions(
    name text, filter text = NULL, after text = NULL, max_rows bigint = NULL)
RETURNS TABLE (partition_name catalog.partition_spec, partition_values text[], location text,
               properties jsonb, created_at timestamptz)
AS 'MODULE_PATHNAME', 'catalog_sql_get_partitions' LANGUAGE c STABLE;
COMMENT ON FUNCTION catalog.get_partitions IS 'the partitions that match a filter, in key order';

CREATE FUNCTION catalog.count_partitions(name text, filter text = NULL)
RETURNS bigint
AS 'MODULE_PATHNAME', 'catalog_sql_count_partitions' LANGUAGE c STABLE;
COMMENT ON FUNCTION catalog.count_partitions IS 'how many partitions match a filter';

-- Metadata pointers

CREATE VIEW catalog.table_history WITH (security_barrier) AS
SELECT catalog_name, database_name, table_name, full_name, h.version,
       h.metadata_location, h.previous_metadata_location, h.committed_at, h.committed_by,
       h.operation, h.changes
FROM catalog_internal.visible_tables t
CROSS JOIN LATERAL (SELECT * FROM catalog_internal.history WHERE table_id = t.id OFFSET 0) h;
COMMENT ON VIEW catalog.table_history IS
    'the versions of tables: each commit of a pointer, and each change to any other table''s definition';

GRANT SELECT ON catalog.table_history TO PUBLIC;

CREATE FUNCTION catalog.register_table(
    name text, metadata_location text, format text = 'iceberg', properties jsonb = NULL,
    if_not_exists boolean = false)
RETURNS bigint
AS 'MODULE_PATHNAME', 'catalog_sql_register_table' LANGUAGE c;
COMMENT ON FUNCTION catalog.register_table IS 'create a table that points to a metadata file; returns its version';

CREATE FUNCTION catalog.commit_table(
    name text, expected text, metadata_location text, properties jsonb = NULL,
    on_replay text = 'ignore')
RETURNS bigint
AS 'MODULE_PATHNAME', 'catalog_sql_commit_table' LANGUAGE c;
COMMENT ON FUNCTION catalog.commit_table IS 'move a table''s pointer if it is where expected; returns the version';

CREATE FUNCTION catalog.commit_tables(commits jsonb, on_replay text = 'ignore')
RETURNS TABLE (name text, version bigint)
AS 'MODULE_PATHNAME', 'catalog_sql_commit_tables' LANGUAGE c ROWS 10;
COMMENT ON FUNCTION catalog.commit_tables IS 'move the pointers of several tables, all or none';

CREATE FUNCTION catalog.rollback_table(name text, version bigint)
RETURNS bigint
AS 'MODULE_PATHNAME', 'catalog_sql_rollback_table' LANGUAGE c;
COMMENT ON FUNCTION catalog.rollback_table IS 'make a new version that points where an old one did';

-- Administration

CREATE FUNCTION catalog.relocate(old_prefix text, new_prefix text, dry_run boolean = false)
RETURNS bigint
AS 'MODULE_PATHNAME', 'catalog_sql_relocate' LANGUAGE c;
COMMENT ON FUNCTION catalog.relocate IS 'rewrite locations after a lake has moved; returns how many objects moved';

CREATE FUNCTION catalog.check_integrity()
RETURNS TABLE (problem text, object_name text, detail text)
AS 'MODULE_PATHNAME', 'catalog_sql_check_integrity' LANGUAGE c STABLE ROWS 1;
COMMENT ON FUNCTION catalog.check_integrity IS 'what is wrong with the stored catalog; no rows if it is sound';

CREATE PROCEDURE catalog.run_maintenance()
AS 'MODULE_PATHNAME', 'catalog_sql_run_maintenance' LANGUAGE c;
COMMENT ON PROCEDURE catalog.run_maintenance IS 'remove expired drops and old history';

-- The tables of Iceberg's JDBC catalog, as writable views

CREATE VIEW catalog.iceberg_tables AS
SELECT catalog_name, database_name AS table_namespace, table_name,
       metadata_location, previous_metadata_location,
       CASE table_type WHEN 'view' THEN 'VIEW' ELSE 'TABLE' END AS iceberg_type
FROM catalog_internal.visible_tables
WHERE format = 'iceberg';
COMMENT ON VIEW catalog.iceberg_tables IS 'Iceberg tables and views, as Iceberg''s JDBC catalog reads and writes them';

CREATE FUNCTION catalog_internal.write_iceberg_table() RETURNS trigger
AS 'MODULE_PATHNAME', 'catalog_jdbc_write_table' LANGUAGE c;

CREATE TRIGGER write INSTEAD OF INSERT OR UPDATE OR DELETE ON catalog.iceberg_tables
FOR EACH ROW EXECUTE FUNCTION catalog_internal.write_iceberg_table();

-- "exists" comes last, so that deleting all of a namespace's rows ends with it.
CREATE VIEW catalog.iceberg_namespace_properties AS
SELECT catalog_name, database_name AS namespace, p.key AS property_key, p.value AS property_value
FROM catalog_internal.visible_namespaces n,
     LATERAL (SELECT * FROM (
         SELECT key, value FROM jsonb_each_text(n.properties - '{location,comment,exists}'::text[])
         UNION ALL VALUES ('location', n.location), ('comment', n.comment), ('exists', 'true')) a
         WHERE value IS NOT NULL ORDER BY key = 'exists') p
WHERE database_name IS NOT NULL;
COMMENT ON VIEW catalog.iceberg_namespace_properties IS 'databases, as Iceberg''s JDBC catalog reads and writes them';

CREATE FUNCTION catalog_internal.write_iceberg_property() RETURNS trigger
AS 'MODULE_PATHNAME', 'catalog_jdbc_write_property' LANGUAGE c;

CREATE TRIGGER write INSTEAD OF INSERT OR UPDATE OR DELETE ON catalog.iceberg_namespace_properties
FOR EACH ROW EXECUTE FUNCTION catalog_internal.write_iceberg_property();

REVOKE EXECUTE ON FUNCTION catalog_internal.write_iceberg_table,
    catalog_internal.write_iceberg_property FROM PUBLIC;
GRANT SELECT, INSERT, UPDATE, DELETE
    ON catalog.iceberg_tables, catalog.iceberg_namespace_properties TO PUBLIC;
