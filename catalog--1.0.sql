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
CREATE INDEX ON catalog_internal.namespaces ((owner::oid));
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
    refreshed_at    timestamptz,            -- of a materialized view
    owner           catalog_internal.role_ref NOT NULL,
    key_version     integer NOT NULL,       -- of the encoding of its partitions' keys
    is_watched      boolean NOT NULL DEFAULT false,     -- see view_staleness.c
    is_imported     boolean NOT NULL DEFAULT false,     -- see claims.c
    catalog_name    text COLLATE "C" NOT NULL,
    database_name   text COLLATE "C" NOT NULL,
    table_name      text COLLATE "C" NOT NULL,
    full_name       text COLLATE "C" NOT NULL,
    name_key        text COLLATE "C"        -- NULL once dropped
        CONSTRAINT tables_by_name UNIQUE,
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
    queries         jsonb,                  -- of a view, by dialect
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

-- These columns are final.  partition_row.c knows them by number, and a dump writes
-- dropped partitions as rows of this type, which would not load into a wider one.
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
    swap_hash       bigint,                 -- of the table and the previous location
    committed_at    timestamptz NOT NULL,
    committed_by    text NOT NULL,
    operation       text NOT NULL,
    metadata_location           text,
    previous_metadata_location  text,
    changes         jsonb,
    PRIMARY KEY (table_id, version)
);
-- Tells a replayed commit from a lost race without reading the whole history.
CREATE INDEX ON catalog_internal.history (swap_hash);

-- The text of a table's metadata file; of no use once the pointer has moved on.
CREATE TABLE catalog_internal.metadata_copies (
    table_id        bigint PRIMARY KEY,
    is_outlined     boolean NOT NULL,       -- the table's columns were set from it
    metadata_location text NOT NULL,
    document        text NOT NULL
) WITH (fillfactor = 50);
ALTER TABLE catalog_internal.metadata_copies ALTER document SET STORAGE MAIN;

-- What requests with an idempotency key were answered.  The hashes are SHA-256.
CREATE TABLE catalog_internal.kept_replies (
    created_at      timestamptz NOT NULL,
    status          integer NOT NULL,
    key_hash        bytea PRIMARY KEY,      -- of the role's name and its key
    request_hash    bytea NOT NULL,
    body            text
);

-- Engines' reports of scans and commits.  Like events, they may outlast their table.
CREATE TABLE catalog_internal.metrics (
    table_id        bigint NOT NULL,
    reported_at     timestamptz NOT NULL,
    reported_by     text NOT NULL,
    report          jsonb NOT NULL
);
CREATE INDEX ON catalog_internal.metrics (table_id, reported_at);
-- Having no key, it would otherwise refuse deletes under a publication of all tables.
ALTER TABLE catalog_internal.metrics REPLICA IDENTITY FULL;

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
    claimed_user    text,
    PRIMARY KEY (event_id, write_order)
);
CREATE SEQUENCE catalog_internal.event_order;

-- At most one row, once events have been trimmed.
CREATE TABLE catalog_internal.event_horizon (
    trimmed_through bigint PRIMARY KEY
);

CREATE TABLE catalog_internal.listeners (
    name_key        text COLLATE "C" PRIMARY KEY,
    listener_name   text COLLATE "C" NOT NULL,
    scope_id        bigint,                 -- NULL for everything
    scope_type      text,
    owner           catalog_internal.role_ref NOT NULL,
    handler_schema  text NOT NULL,
    handler_name    text NOT NULL,
    handler_owner   catalog_internal.role_ref NOT NULL,
    search_path     text NOT NULL,
    runs_before     boolean NOT NULL,
    event_types     text[],                 -- NULL for all
    created_at      timestamptz NOT NULL
);
CREATE INDEX ON catalog_internal.listeners (scope_id);

-- The hash is SHA-256 of the whole token, which begins with its id.
CREATE TABLE catalog_internal.tokens (
    hash            bytea PRIMARY KEY,
    token_id        text COLLATE "C" NOT NULL UNIQUE,
    role            catalog_internal.role_ref NOT NULL,
    created_at      timestamptz NOT NULL,
    expires_at      timestamptz NOT NULL,
    created_by      text NOT NULL,
    comment         text
);

-- Not unique by grantee, since a restore turns every missing role into nobody.
CREATE TABLE catalog_internal.grants (
    id              bigint PRIMARY KEY,
    object_id       bigint NOT NULL,
    granted_at      timestamptz NOT NULL,
    retired_at      timestamptz,            -- when the object ceased to exist
    privilege       integer NOT NULL,       -- one bit
    grantee         catalog_internal.role_ref NOT NULL,
    grantor         catalog_internal.role_ref NOT NULL,
    is_grantable    boolean NOT NULL,
    is_delegated    boolean NOT NULL,       -- made by grant option, not by an owner
    object_type     text
);
CREATE INDEX ON catalog_internal.grants ((grantee::oid), object_id);
CREATE INDEX ON catalog_internal.grants (object_id);
CREATE INDEX ON catalog_internal.grants (id) WHERE is_delegated;

CREATE TABLE catalog_internal.column_statistics (
    table_id        bigint NOT NULL,
    analyzed_at     timestamptz NOT NULL,
    null_count      bigint,
    distinct_count  bigint,
    max_length      bigint,
    true_count      bigint,
    false_count     bigint,
    avg_length      double precision,
    key             bytea NOT NULL,         -- the partition's; empty for the table
    column_name     text COLLATE "C" NOT NULL,
    engine          text COLLATE "C" NOT NULL,
    min             text,
    max             text,
    bit_vector      bytea,
    histogram       bytea,
    engine_form     bytea,                  -- see api/hms/statistics_value.c
    PRIMARY KEY (table_id, key, column_name, engine)
);

CREATE TABLE catalog_internal.constraints (
    id              bigint PRIMARY KEY,
    table_id        bigint NOT NULL,
    referenced_id   bigint,
    enable          boolean NOT NULL,
    validate        boolean NOT NULL,
    rely            boolean NOT NULL,
    constraint_name text COLLATE "C" NOT NULL,
    constraint_type text NOT NULL,
    columns         text[] NOT NULL,
    referenced_columns text[],
    expression      text,
    engine_fields   jsonb
);
CREATE INDEX ON catalog_internal.constraints (table_id);
CREATE INDEX ON catalog_internal.constraints (referenced_id);

-- A source stays listed after it is gone, so that its view stays stale.
CREATE TABLE catalog_internal.view_sources (
    view_id         bigint NOT NULL,
    source_id       bigint NOT NULL,
    PRIMARY KEY (view_id, source_id)
);
CREATE INDEX ON catalog_internal.view_sources (source_id);

CREATE TABLE catalog_internal.stale_marks (
    view_id         bigint NOT NULL,
    id              bigint NOT NULL,
    PRIMARY KEY (view_id, id)
);

-- The file cache; see listing.c.
CREATE TABLE catalog_internal.cached_tables (
    table_id        bigint PRIMARY KEY
);

CREATE TABLE catalog_internal.listings (
    table_id        bigint NOT NULL,
    stamp           bigint NOT NULL,        -- of the partition as it was when listed
    listed_at       timestamptz NOT NULL,
    key             bytea NOT NULL,         -- the partition's; empty for the table
    location        text NOT NULL,
    names           text[] NOT NULL,        -- relative to the location
    sizes           bigint[] NOT NULL,
    modified_at     timestamptz[] NOT NULL,
    PRIMARY KEY (table_id, key)
);

-- Functions, procedures, connectors, named types, resource plans and indexes.  An
-- index has a table_id in place of other parents, and no owner or full name of its own.
CREATE TABLE catalog_internal.definitions (
    id              bigint PRIMARY KEY,
    catalog_id      bigint,
    database_id     bigint,
    table_id        bigint,
    created_at      timestamptz NOT NULL,
    owner           catalog_internal.role_ref NOT NULL,
    object_type     text NOT NULL,
    catalog_name    text COLLATE "C",
    database_name   text COLLATE "C",
    object_name     text COLLATE "C" NOT NULL,
    full_name       text COLLATE "C",
    name_key        text COLLATE "C" NOT NULL,
    body            jsonb NOT NULL,
    shown_body      jsonb NOT NULL,         -- with secrets masked
    engine_fields   jsonb,
    UNIQUE (name_key, object_type)
);
CREATE INDEX ON catalog_internal.definitions (coalesce(database_id, catalog_id));
CREATE INDEX ON catalog_internal.definitions (table_id);
CREATE INDEX ON catalog_internal.definitions (full_name);
CREATE INDEX ON catalog_internal.definitions (object_name);
CREATE UNIQUE INDEX one_active_plan ON catalog_internal.definitions (object_type)
    WHERE object_type = 'resource_plan' AND body ->> 'status' = 'active';

-- The roots beneath which files may be reached.
CREATE TABLE catalog_internal.storages (
    id              bigint PRIMARY KEY,
    created_at      timestamptz NOT NULL,
    owner           catalog_internal.role_ref NOT NULL,
    storage_name    text COLLATE "C" NOT NULL,
    full_name       text COLLATE "C" NOT NULL,
    name_key        text COLLATE "C" NOT NULL UNIQUE,
    location        text NOT NULL,
    options         jsonb NOT NULL,
    shown_options   jsonb NOT NULL,         -- without the secrets
    writable_in     text                    -- <system identifier>/<database OID>
);

-- Intents to delete or move files.  They outlast their tables, so they keep names.
CREATE TABLE catalog_internal.file_work (
    id              bigint PRIMARY KEY,
    table_id        bigint NOT NULL,
    catalog_id      bigint NOT NULL,
    database_id     bigint NOT NULL,
    requested_at    timestamptz NOT NULL,
    object_created_at timestamptz NOT NULL,
    finished_at     timestamptz,            -- NULL while pending
    actor           catalog_internal.role_ref NOT NULL,
    attempts        integer NOT NULL,
    kind            text NOT NULL,
    catalog_name    text COLLATE "C" NOT NULL,
    database_name   text COLLATE "C" NOT NULL,
    table_name      text COLLATE "C",       -- NULL if the work is a database's
    full_name       text COLLATE "C" NOT NULL,
    location        text NOT NULL,
    related_location text,                  -- see CatalogWork
    reason          text                    -- why it was skipped, or last failed
);
CREATE INDEX ON catalog_internal.file_work (catalog_internal.location_key(location))
    WHERE finished_at IS NULL;
CREATE INDEX ON catalog_internal.file_work (table_id)
    WHERE finished_at IS NULL AND kind IN ('move', 'move_partition');
CREATE INDEX ON catalog_internal.file_work (table_name);
CREATE INDEX ON catalog_internal.file_work (full_name);

-- Partitions that retention dropped, and that discovery must not add again.
CREATE TABLE catalog_internal.expired_partitions (
    table_id        bigint NOT NULL,
    partition_name  text COLLATE "C" NOT NULL,
    PRIMARY KEY (table_id, partition_name)
);

CREATE TABLE catalog_internal.maintenance_log (
    table_id        bigint NOT NULL,
    started_at      timestamptz NOT NULL,
    finished_at     timestamptz NOT NULL,
    added           bigint NOT NULL,
    dropped         bigint NOT NULL,
    skipped         bigint NOT NULL,
    task            text NOT NULL,
    sqlstate        text,
    error           text,
    PRIMARY KEY (table_id, started_at, task)
);

-- Work for engines to do.
CREATE TABLE catalog_internal.jobs (
    id              bigint PRIMARY KEY,
    table_id        bigint NOT NULL,
    requested_at    timestamptz NOT NULL,
    claimed_at      timestamptz,
    expires_at      timestamptz,            -- the end of the latest lease
    finished_at     timestamptz,
    attempts        integer NOT NULL,
    is_cancelled    boolean NOT NULL DEFAULT false,
    task            text COLLATE "C" NOT NULL,
    partition_name  text COLLATE "C" NOT NULL,      -- empty for the whole table
    requested_by    text NOT NULL,
    claimed_by      text,
    worker          text,
    error           text,
    properties      jsonb NOT NULL
);
CREATE INDEX ON catalog_internal.jobs (table_id);
CREATE INDEX ON catalog_internal.jobs (id) WHERE finished_at IS NULL;
CREATE UNIQUE INDEX ON catalog_internal.jobs (table_id, task, partition_name)
    WHERE finished_at IS NULL;

-- Everything that can be owned and granted.
CREATE VIEW catalog_internal.objects AS
SELECT id, catalog_id, nullif(id, catalog_id) AS database_id, owner, true AS is_live,
       CASE WHEN id = catalog_id THEN 'catalog' ELSE 'database' END AS object_type,
       catalog_name, database_name, NULL::text COLLATE "C" AS object_name,
       NULL::text COLLATE "C" AS table_name, full_name
FROM catalog_internal.namespaces
UNION ALL
SELECT id, catalog_id, database_id, owner, name_key IS NOT NULL, 'table',
       catalog_name, database_name, table_name, table_name, full_name
FROM catalog_internal.tables
UNION ALL
SELECT id, catalog_id, database_id, owner, table_id IS NULL, object_type,
       catalog_name, database_name, object_name, NULL, full_name
FROM catalog_internal.definitions
UNION ALL
SELECT id, NULL, NULL, owner, true, 'storage', NULL, NULL, storage_name, NULL, full_name
FROM catalog_internal.storages;

-- Compressing a large batch with pglz takes longer than storing its partitions.
DO $$
BEGIN
    ALTER TABLE catalog_internal.events ALTER payload SET COMPRESSION lz4;
    ALTER TABLE catalog_internal.dropped_partitions ALTER partitions SET COMPRESSION lz4;
    ALTER TABLE catalog_internal.metadata_copies ALTER document SET COMPRESSION lz4;
    ALTER TABLE catalog_internal.kept_replies ALTER body SET COMPRESSION lz4;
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
SELECT pg_extension_config_dump('catalog_internal.metadata_copies', '');
SELECT pg_extension_config_dump('catalog_internal.kept_replies', '');
SELECT pg_extension_config_dump('catalog_internal.metrics', '');
SELECT pg_extension_config_dump('catalog_internal.events', '');
SELECT pg_extension_config_dump('catalog_internal.event_order', '');
SELECT pg_extension_config_dump('catalog_internal.event_horizon', '');
SELECT pg_extension_config_dump('catalog_internal.listeners', '');
SELECT pg_extension_config_dump('catalog_internal.grants', '');
SELECT pg_extension_config_dump('catalog_internal.tokens', '');
SELECT pg_extension_config_dump('catalog_internal.column_statistics', '');
SELECT pg_extension_config_dump('catalog_internal.constraints', '');
SELECT pg_extension_config_dump('catalog_internal.view_sources', '');
SELECT pg_extension_config_dump('catalog_internal.stale_marks', '');
SELECT pg_extension_config_dump('catalog_internal.cached_tables', '');
SELECT pg_extension_config_dump('catalog_internal.listings', '');
SELECT pg_extension_config_dump('catalog_internal.definitions', '');
SELECT pg_extension_config_dump('catalog_internal.storages', '');
SELECT pg_extension_config_dump('catalog_internal.file_work', '');
SELECT pg_extension_config_dump('catalog_internal.expired_partitions', '');
SELECT pg_extension_config_dump('catalog_internal.maintenance_log', '');
SELECT pg_extension_config_dump('catalog_internal.jobs', '');

-- The private tables of Hive's transactions and locks, by the rules of schema.sql

CREATE SEQUENCE catalog_internal.txn_ids;

-- txn_list.c explains "concurrent", and why the newest row is always kept.
CREATE TABLE catalog_internal.txns (
    id              bigint PRIMARY KEY,
    oldest_id       bigint NOT NULL,        -- all below had finished when it opened
    opened_at       timestamptz NOT NULL,
    heartbeat_at    timestamptz NOT NULL,
    expires_at      timestamptz,            -- NULL once finished
    finished_at     timestamptz,
    owner           catalog_internal.role_ref NOT NULL,
    is_aborted      boolean NOT NULL DEFAULT false,
    txn_type        text NOT NULL,
    user_name       text,
    host            text,
    agent           text,
    abort_reason    text,
    concurrent      bigint[]                -- lower ids, unfinished when it opened
) WITH (fillfactor = 70);
CREATE INDEX ON catalog_internal.txns (id) WHERE is_aborted;

-- A table's highest write id is always kept, since the next follows from it.
CREATE TABLE catalog_internal.write_ids (
    table_id        bigint NOT NULL,
    write_id        bigint NOT NULL,
    txn_id          bigint,                 -- NULL if seeded, or cleaned up after
    is_aborted      boolean NOT NULL DEFAULT false,
    PRIMARY KEY (table_id, write_id)
);
CREATE UNIQUE INDEX ON catalog_internal.write_ids (txn_id, table_id);
CREATE INDEX ON catalog_internal.write_ids (table_id, write_id) WHERE is_aborted;

-- Where transactions have updated or deleted rows.
CREATE TABLE catalog_internal.write_sets (
    txn_id          bigint NOT NULL,
    table_id        bigint NOT NULL,
    is_provisional  boolean NOT NULL,       -- until the partitions are known
    partition_name  text COLLATE "C" NOT NULL,          -- empty for the whole table
    PRIMARY KEY (txn_id, table_id, partition_name, is_provisional)
);

CREATE SEQUENCE catalog_internal.lock_ids;

-- A request, which is granted as a whole.
CREATE TABLE catalog_internal.locks (
    id              bigint PRIMARY KEY,
    txn_id          bigint,
    requested_at    timestamptz NOT NULL,
    acquired_at     timestamptz,
    heartbeat_at    timestamptz,            -- these two are NULL in a transaction,
    expires_at      timestamptz,            -- which has its own
    owner           catalog_internal.role_ref NOT NULL,
    user_name       text,
    host            text,
    agent           text
);
CREATE INDEX ON catalog_internal.locks (txn_id) WHERE txn_id IS NOT NULL;

-- What a request locks: names, which need not exist.  The ids are of the nearest
-- object that did at the time, and serve only to say who may see the row.
CREATE TABLE catalog_internal.lock_targets (
    lock_id         bigint NOT NULL,
    catalog_id      bigint,
    database_id     bigint,
    object_id       bigint,
    position        integer NOT NULL,
    mode            integer NOT NULL,       -- a CatalogLockMode
    path            text COLLATE "C" NOT NULL,          -- see lock_target.c
    database_path   text COLLATE "C" NOT NULL,
    table_path      text COLLATE "C",
    catalog_name    text COLLATE "C" NOT NULL,
    database_name   text COLLATE "C" NOT NULL,
    table_name      text COLLATE "C",
    full_name       text COLLATE "C" NOT NULL,
    partition_name  text COLLATE "C",
    PRIMARY KEY (lock_id, position)
);
CREATE INDEX ON catalog_internal.lock_targets (mode, path);

-- For each target, the earlier requests for a conflicting mode above, at or beneath
-- it.  Two modes conflict if they add up to 5 or more.
CREATE VIEW catalog_internal.lock_conflicts AS
SELECT t.lock_id, t.position, o.lock_id AS earlier_id
FROM catalog_internal.lock_targets t, generate_series(5 - t.mode, 4) m, LATERAL (
    SELECT lock_id FROM catalog_internal.lock_targets WHERE mode = m AND path = t.database_path
    UNION ALL
    SELECT lock_id FROM catalog_internal.lock_targets WHERE mode = m AND path = t.table_path
    UNION ALL
    SELECT lock_id FROM catalog_internal.lock_targets
    WHERE mode = m AND path >= t.path AND path < left(t.path, -1) || '0' OFFSET 0) o
WHERE o.lock_id < t.lock_id;

-- Those that it must wait for.  A transaction waits neither for itself, nor behind
-- a request that cannot be granted until that transaction ends.
CREATE VIEW catalog_internal.lock_waits AS
SELECT c.lock_id, c.position, e.id AS blocker_id, e.txn_id AS blocker_txn_id
FROM catalog_internal.locks l
JOIN catalog_internal.lock_conflicts c ON c.lock_id = l.id,
LATERAL (SELECT * FROM catalog_internal.locks WHERE id = c.earlier_id OFFSET 0) e
WHERE l.acquired_at IS NULL AND (e.txn_id = l.txn_id) IS NOT TRUE
  AND (l.txn_id IS NULL OR NOT EXISTS (
        SELECT FROM catalog_internal.lock_conflicts b
        JOIN catalog_internal.locks held ON held.id = b.earlier_id
        WHERE b.lock_id = e.id AND held.txn_id = l.txn_id AND held.acquired_at IS NOT NULL));

SELECT pg_extension_config_dump('catalog_internal.txn_ids', '');
SELECT pg_extension_config_dump('catalog_internal.txns', '');
SELECT pg_extension_config_dump('catalog_internal.write_ids', '');
SELECT pg_extension_config_dump('catalog_internal.write_sets', '');
SELECT pg_extension_config_dump('catalog_internal.lock_ids', '');
SELECT pg_extension_config_dump('catalog_internal.locks', '');
SELECT pg_extension_config_dump('catalog_internal.lock_targets', '');

-- The private tables of imports

-- How each imported object stood when it was last copied; see import.c.
CREATE TABLE catalog_internal.import_records (
    parent_id       bigint NOT NULL,        -- 0 for a metastore
    id              bigint NOT NULL,
    source_digest   bigint NOT NULL,
    local_digest    bigint NOT NULL,
    object_type     text COLLATE "C" NOT NULL,
    name            text COLLATE "C" NOT NULL,
    PRIMARY KEY (parent_id, object_type, name)
);

CREATE TABLE catalog_internal.import_log (
    id              bigint PRIMARY KEY,
    logged_at       timestamptz NOT NULL,
    object_count    bigint NOT NULL,
    dry_run         boolean NOT NULL,
    source          text NOT NULL,
    action          text NOT NULL,
    object_type     text NOT NULL,
    catalog_name    text COLLATE "C",
    database_name   text COLLATE "C",
    table_name      text COLLATE "C",
    full_name       text COLLATE "C",
    database_key    text COLLATE "C",
    object_name     text COLLATE "C",
    detail          text
);

SELECT pg_extension_config_dump('catalog_internal.import_records', '');
SELECT pg_extension_config_dump('catalog_internal.import_log', '');

-- The private tables of replication

-- A database that is a copy of one in another catalog; see replica.c.
CREATE TABLE catalog_internal.replicas (
    database_id     bigint PRIMARY KEY,
    position        bigint NOT NULL,        -- the source's last published event
    events          bigint NOT NULL,        -- its committed ones, published or not
    exported_at     timestamptz NOT NULL,
    applied_at      timestamptz NOT NULL,
    source          text COLLATE "C" NOT NULL UNIQUE,
    location_map    jsonb NOT NULL
);

-- Which object is the copy of which.  It may have been dropped here since.
CREATE TABLE catalog_internal.replica_objects (
    database_id     bigint NOT NULL,
    source_id       bigint NOT NULL,
    object_id       bigint NOT NULL,
    object_type     text NOT NULL,
    PRIMARY KEY (database_id, source_id)
);

SELECT pg_extension_config_dump('catalog_internal.replicas', '');
SELECT pg_extension_config_dump('catalog_internal.replica_objects', '');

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

-- Privileges

CREATE FUNCTION catalog_internal.owns(
    catalog_id bigint, database_id bigint, object_id bigint, owner oid)
RETURNS boolean
AS 'MODULE_PATHNAME', 'catalog_sql_owns' LANGUAGE c STABLE COST 20;

CREATE FUNCTION catalog_internal.holds_role(role oid)
RETURNS boolean
AS 'MODULE_PATHNAME', 'catalog_sql_holds_role' LANGUAGE c STABLE STRICT;

CREATE VIEW catalog.privileges WITH (security_barrier) AS
SELECT o.object_type, catalog_name, database_name, object_name, table_name, full_name,
       catalog_internal.role_name(grantee) AS grantee,
       CASE privilege WHEN 1 THEN 'select' WHEN 2 THEN 'update' WHEN 4 THEN 'alter'
                      WHEN 8 THEN 'drop' WHEN 16 THEN 'create' END AS privilege,
       is_grantable, catalog_internal.role_name(grantor) AS grantor, granted_at
FROM catalog_internal.objects o
JOIN catalog_internal.grants g ON g.object_id = o.id
WHERE is_live AND catalog_internal.role_name(grantee) IS NOT NULL
  AND (catalog_internal.owns(catalog_id, database_id, o.id, owner)
       OR catalog_internal.holds_role(grantee)
       OR (is_delegated AND catalog_internal.holds_role(grantor)));
COMMENT ON VIEW catalog.privileges IS 'the grants on what the caller owns, and those made to or by the caller';

GRANT SELECT ON catalog.privileges TO PUBLIC;

CREATE FUNCTION catalog.grant_privilege(
    privileges text, object_type text, name text, role text, with_grant_option boolean = false)
RETURNS boolean
AS 'MODULE_PATHNAME', 'catalog_sql_grant_privilege' LANGUAGE c;
COMMENT ON FUNCTION catalog.grant_privilege IS 'give a role privileges on an object and all beneath it';

CREATE FUNCTION catalog.revoke_privilege(
    privileges text, object_type text, name text, role text, grant_option_only boolean = false)
RETURNS boolean
AS 'MODULE_PATHNAME', 'catalog_sql_revoke_privilege' LANGUAGE c;
COMMENT ON FUNCTION catalog.revoke_privilege IS 'take back a grant, and whatever was passed on by its grant option';

CREATE FUNCTION catalog.has_privilege(privilege text, object_type text, name text, role text = NULL)
RETURNS boolean
AS 'MODULE_PATHNAME', 'catalog_sql_has_privilege' LANGUAGE c STABLE;
COMMENT ON FUNCTION catalog.has_privilege IS 'does a role, by default the caller, hold a privilege on an object?';

CREATE FUNCTION catalog.set_owner(object_type text, name text, role text)
RETURNS boolean
AS 'MODULE_PATHNAME', 'catalog_sql_set_owner' LANGUAGE c;
COMMENT ON FUNCTION catalog.set_owner IS 'hand an object over to another role';

-- Bearer tokens

CREATE FUNCTION catalog_internal.may_manage_tokens(role oid)
RETURNS boolean
AS 'MODULE_PATHNAME', 'catalog_sql_may_manage_tokens' LANGUAGE c STABLE STRICT;

CREATE VIEW catalog.tokens WITH (security_barrier) AS
SELECT token_id, catalog_internal.role_name(role) AS role, comment,
       created_by, created_at, expires_at
FROM catalog_internal.tokens
WHERE catalog_internal.may_manage_tokens(role) AND catalog_internal.role_name(role) IS NOT NULL;
COMMENT ON VIEW catalog.tokens IS 'the tokens of the caller''s roles, without their secrets';

GRANT SELECT ON catalog.tokens TO PUBLIC;

CREATE FUNCTION catalog.create_token(role text, expires_in interval = NULL, comment text = NULL)
RETURNS text
AS 'MODULE_PATHNAME', 'catalog_sql_create_token' LANGUAGE c;
COMMENT ON FUNCTION catalog.create_token IS 'make a secret with which a gateway''s client acts as a role, by default for 90 days';

CREATE FUNCTION catalog.revoke_token(token text, if_exists boolean = false)
RETURNS boolean
AS 'MODULE_PATHNAME', 'catalog_sql_revoke_token' LANGUAGE c;
COMMENT ON FUNCTION catalog.revoke_token IS 'end a token, given itself or its token_id';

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

-- Tables

CREATE FUNCTION catalog_internal.list_temporary_views()
RETURNS TABLE (catalog_name text, database_name text, table_name text, full_name text,
               owner text, comment text, properties jsonb, created_at timestamptz,
               queries jsonb, columns text)
AS 'MODULE_PATHNAME', 'catalog_sql_temporary_views' LANGUAGE c STABLE ROWS 1;

-- With the collation of stored names, so that conditions pass through a UNION ALL.
CREATE VIEW catalog_internal.temporary_views AS
SELECT catalog_name COLLATE "C", database_name COLLATE "C", table_name COLLATE "C",
       full_name COLLATE "C", owner, comment, properties, created_at, queries, columns
FROM catalog_internal.list_temporary_views();

CREATE VIEW catalog.tables AS
SELECT catalog_name, database_name, table_name, full_name, table_type, format,
       (SELECT location FROM catalog_internal.descriptors d WHERE d.id = t.descriptor_id),
       metadata_location, version, catalog_internal.role_name(owner) AS owner,
       comment, properties, created_at, key_names AS partition_keys, false AS is_temporary
FROM catalog_internal.visible_tables t
UNION ALL
SELECT catalog_name, database_name, table_name, full_name, 'view', NULL, NULL, NULL, 1, owner,
       comment, properties, created_at, '{}', true
FROM catalog_internal.temporary_views;
COMMENT ON VIEW catalog.tables IS 'tables and views';

CREATE FUNCTION catalog_internal.table_columns(table_id bigint)
RETURNS TABLE (column_name text, ordinal_position integer, data_type catalog.data_type,
               is_nullable boolean, is_partition_key boolean, comment text)
AS 'MODULE_PATHNAME', 'catalog_sql_table_columns' LANGUAGE c STABLE STRICT ROWS 20;

CREATE FUNCTION catalog_internal.parse_columns(columns text)
RETURNS TABLE (column_name text, ordinal_position integer, data_type catalog.data_type,
               is_nullable boolean, is_partition_key boolean, comment text)
AS 'MODULE_PATHNAME', 'catalog_sql_parse_columns' LANGUAGE c IMMUTABLE STRICT ROWS 20;

CREATE VIEW catalog.columns AS
SELECT catalog_name, database_name, table_name, full_name, c.*
FROM catalog_internal.visible_tables t, catalog_internal.table_columns(t.id) c
UNION ALL
SELECT catalog_name, database_name, table_name, full_name, c.*
FROM catalog_internal.temporary_views v, catalog_internal.parse_columns(v.columns) c;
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

-- Partition recovery and the file cache

CREATE FUNCTION catalog.recover_partitions(name text, mode text = 'add', dry_run boolean = false)
RETURNS TABLE (action text, partition_name catalog.partition_spec, location text, reason text)
AS 'MODULE_PATHNAME', 'catalog_sql_recover_partitions' LANGUAGE c;
COMMENT ON FUNCTION catalog.recover_partitions IS
    'add the partitions found in a table''s directory, drop those that are gone, or both';

CREATE FUNCTION catalog.list_files(name text, filter text = NULL)
RETURNS TABLE (partition_name catalog.partition_spec, path text, size_bytes bigint,
               modified_at timestamptz)
AS 'MODULE_PATHNAME', 'catalog_sql_list_files' LANGUAGE c STABLE;
COMMENT ON FUNCTION catalog.list_files IS 'the data files of the partitions that match a filter';

CREATE FUNCTION catalog_internal.table_files(table_id bigint)
RETURNS TABLE (partition_name catalog.partition_spec, path text, size_bytes bigint,
               modified_at timestamptz, listed_at timestamptz)
AS 'MODULE_PATHNAME', 'catalog_sql_table_files' LANGUAGE c STABLE STRICT ROWS 100;

CREATE VIEW catalog.files AS
SELECT catalog_name, database_name, table_name, full_name, f.*
FROM catalog_internal.visible_tables t, catalog_internal.table_files(t.id) f;
COMMENT ON VIEW catalog.files IS 'the data files that are in the file cache';

GRANT SELECT ON catalog.files TO PUBLIC;

CREATE FUNCTION catalog.cache_table(name text)
RETURNS boolean
AS 'MODULE_PATHNAME', 'catalog_sql_cache_table' LANGUAGE c;
COMMENT ON FUNCTION catalog.cache_table IS 'keep the listing of a table''s files in the database';

CREATE FUNCTION catalog.uncache_table(name text)
RETURNS boolean
AS 'MODULE_PATHNAME', 'catalog_sql_uncache_table' LANGUAGE c;
COMMENT ON FUNCTION catalog.uncache_table IS 'stop keeping the listing of a table''s files';

CREATE FUNCTION catalog.is_cached(name text)
RETURNS boolean
AS 'MODULE_PATHNAME', 'catalog_sql_is_cached' LANGUAGE c STABLE;
COMMENT ON FUNCTION catalog.is_cached IS 'whether the listing of a table''s files is kept';

CREATE FUNCTION catalog.clear_cache()
RETURNS bigint
AS 'MODULE_PATHNAME', 'catalog_sql_clear_cache' LANGUAGE c;
COMMENT ON FUNCTION catalog.clear_cache IS 'uncache every table that the caller may update';

CREATE FUNCTION catalog.refresh_table(name text)
RETURNS void
AS 'MODULE_PATHNAME', 'catalog_sql_refresh_table' LANGUAGE c;
COMMENT ON FUNCTION catalog.refresh_table IS 'read again what the catalog has copied from a table''s storage';

CREATE FUNCTION catalog.refresh_by_path(path text)
RETURNS bigint
AS 'MODULE_PATHNAME', 'catalog_sql_refresh_by_path' LANGUAGE c;
COMMENT ON FUNCTION catalog.refresh_by_path IS 'list again the cached directories that hold a path or lie within it';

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

-- Iceberg's metadata
--
-- These are STABLE because the files that a pointer reaches never change.

CREATE FUNCTION catalog.iceberg_metadata(name text)
RETURNS jsonb
AS 'MODULE_PATHNAME', 'catalog_sql_iceberg_metadata' LANGUAGE c STABLE COST 10000;
COMMENT ON FUNCTION catalog.iceberg_metadata IS 'the current metadata file of an Iceberg table';

CREATE FUNCTION catalog.iceberg_snapshots(name text)
RETURNS TABLE (
    snapshot_id bigint, parent_id bigint, sequence_number bigint, committed_at timestamptz,
    operation text, is_current boolean, schema_id integer, manifest_list text, summary jsonb)
AS 'MODULE_PATHNAME', 'catalog_sql_iceberg_snapshots' LANGUAGE c STABLE COST 10000 ROWS 100;
COMMENT ON FUNCTION catalog.iceberg_snapshots IS 'the snapshots of an Iceberg table';

CREATE FUNCTION catalog.iceberg_manifests(name text, snapshot_id bigint = NULL)
RETURNS TABLE (
    manifest_path text, content text, size_bytes bigint, spec_id integer,
    sequence_number bigint, min_sequence_number bigint, added_snapshot_id bigint,
    added_files bigint, existing_files bigint, deleted_files bigint,
    added_rows bigint, existing_rows bigint, deleted_rows bigint)
AS 'MODULE_PATHNAME', 'catalog_sql_iceberg_manifests' LANGUAGE c STABLE COST 10000 ROWS 100;
COMMENT ON FUNCTION catalog.iceberg_manifests IS 'the manifests of an Iceberg table''s current snapshot, or of another';

CREATE FUNCTION catalog.iceberg_files(name text, filter text = NULL, snapshot_id bigint = NULL)
RETURNS TABLE (
    file_path text, partition jsonb, record_count bigint, size_bytes bigint,
    lower_bounds jsonb, upper_bounds jsonb, delete_files jsonb,
    file_format text, spec_id integer, sequence_number bigint, added_snapshot_id bigint)
AS 'MODULE_PATHNAME', 'catalog_sql_iceberg_files' LANGUAGE c STABLE COST 10000;
COMMENT ON FUNCTION catalog.iceberg_files IS 'plan a scan of an Iceberg table: the data files that may match a filter, with their delete files';

-- Events and listeners

CREATE FUNCTION catalog_internal.may_see_event(catalog_id bigint, database_id bigint, object_id bigint)
RETURNS boolean
AS 'MODULE_PATHNAME', 'catalog_sql_may_see_event' LANGUAGE c STABLE COST 100;

CREATE VIEW catalog_internal.visible_events WITH (security_barrier) AS
SELECT * FROM catalog_internal.events
WHERE catalog_internal.may_see_event(catalog_id, database_id, object_id);

-- Two branches, so that a condition on event_id can use the index.  The barrier must
-- be beneath them: the planner flattens a UNION ALL even in a security_barrier view.
CREATE VIEW catalog.events AS
SELECT event_id, transaction_id, event_time, event_type,
       catalog_name, database_name, table_name, actor, payload, claimed_user
FROM catalog_internal.visible_events WHERE event_id > 0
UNION ALL
SELECT NULL, transaction_id, event_time, event_type,
       catalog_name, database_name, table_name, actor, payload, claimed_user
FROM catalog_internal.visible_events WHERE event_id = 0;
COMMENT ON VIEW catalog.events IS 'the log of changes; event_id is null until an event is published';

CREATE VIEW catalog.listeners WITH (security_barrier) AS
SELECT listener_name, format('%I.%I', handler_schema, handler_name) AS handler,
       CASE WHEN runs_before THEN 'before' ELSE 'after' END AS timing,
       event_types, scope_type, o.full_name AS scope,
       catalog_internal.role_name(l.owner) AS owner, created_at
FROM catalog_internal.listeners l
LEFT JOIN LATERAL (SELECT * FROM catalog_internal.objects WHERE id = l.scope_id OFFSET 0) o ON true
WHERE catalog_internal.owns(o.catalog_id, o.database_id, o.id, o.owner);
COMMENT ON VIEW catalog.listeners IS 'the listeners on what the caller owns';

GRANT SELECT ON catalog.events, catalog.listeners TO PUBLIC;

CREATE FUNCTION catalog.read_events(after bigint, max_rows bigint = 1000)
RETURNS TABLE (event_id bigint, transaction_id bigint, event_time timestamptz, event_type text,
               catalog_name text, database_name text, table_name text, actor text, payload jsonb,
               claimed_user text)
AS 'MODULE_PATHNAME', 'catalog_sql_read_events' LANGUAGE c;
COMMENT ON FUNCTION catalog.read_events IS 'the events after an id, each exactly once and in order';

CREATE FUNCTION catalog.publish_events()
RETURNS bigint
AS 'MODULE_PATHNAME', 'catalog_sql_publish_events' LANGUAGE c;
COMMENT ON FUNCTION catalog.publish_events IS 'number the events that have committed, for read-only readers';

CREATE FUNCTION catalog.last_event_id()
RETURNS bigint
AS 'MODULE_PATHNAME', 'catalog_sql_last_event_id' LANGUAGE c STABLE;
COMMENT ON FUNCTION catalog.last_event_id IS 'the highest id published so far, whoever may see that event';

CREATE FUNCTION catalog.trim_events(older_than interval)
RETURNS bigint
AS 'MODULE_PATHNAME', 'catalog_sql_trim_events' LANGUAGE c;
COMMENT ON FUNCTION catalog.trim_events IS 'remove old events';

CREATE FUNCTION catalog.create_listener(
    name text, handler text, timing text, event_types text[] = NULL, scope text = NULL,
    scope_type text = NULL)
RETURNS boolean
AS 'MODULE_PATHNAME', 'catalog_sql_create_listener' LANGUAGE c;
COMMENT ON FUNCTION catalog.create_listener IS 'have a function run before or after changes';

CREATE FUNCTION catalog.drop_listener(name text, if_exists boolean = false)
RETURNS boolean
AS 'MODULE_PATHNAME', 'catalog_sql_drop_listener' LANGUAGE c;
COMMENT ON FUNCTION catalog.drop_listener IS 'remove a listener';

CREATE FUNCTION catalog.notify_listener(event jsonb)
RETURNS void
AS 'MODULE_PATHNAME', 'catalog_sql_notify_listener' LANGUAGE c;
COMMENT ON FUNCTION catalog.notify_listener IS 'a handler that sends each event, less its payload, to the channel "catalog"';

-- Statistics

CREATE FUNCTION catalog_internal.table_counts(table_id bigint)
RETURNS TABLE (partition_name catalog.partition_spec, row_count bigint, file_count bigint,
               total_bytes bigint)
AS 'MODULE_PATHNAME', 'catalog_sql_table_counts' LANGUAGE c STABLE STRICT ROWS 100;

CREATE VIEW catalog.table_statistics AS
SELECT catalog_name, database_name, table_name, full_name, s.*
FROM catalog_internal.visible_tables t, catalog_internal.table_counts(t.id) s;
COMMENT ON VIEW catalog.table_statistics IS 'row, file and byte counts; partition_name is null for a whole table';

CREATE FUNCTION catalog_internal.table_column_statistics(table_id bigint)
RETURNS TABLE (partition_name catalog.partition_spec, column_name text,
               data_type catalog.data_type, engine text, min text, max text,
               null_count bigint, distinct_count bigint, avg_length double precision,
               max_length bigint, true_count bigint, false_count bigint,
               bit_vector bytea, histogram bytea, analyzed_at timestamptz)
AS 'MODULE_PATHNAME', 'catalog_sql_table_column_statistics' LANGUAGE c STABLE STRICT ROWS 100;

CREATE VIEW catalog.column_statistics AS
SELECT catalog_name, database_name, table_name, full_name, s.*
FROM catalog_internal.visible_tables t, catalog_internal.table_column_statistics(t.id) s;
COMMENT ON VIEW catalog.column_statistics IS 'each engine''s statistics of columns; partition_name is null for a whole table';

GRANT SELECT ON catalog.table_statistics, catalog.column_statistics TO PUBLIC;

CREATE FUNCTION catalog.set_statistics(
    name text, partition text = NULL, row_count bigint = NULL, file_count bigint = NULL,
    total_bytes bigint = NULL)
RETURNS void
AS 'MODULE_PATHNAME', 'catalog_sql_set_statistics' LANGUAGE c;
COMMENT ON FUNCTION catalog.set_statistics IS 'set the row, file or byte count of a table or partition';

CREATE FUNCTION catalog.set_column_statistics(
    name text, column_name text, statistics jsonb, partition text = NULL, engine text = 'hive')
RETURNS void
AS 'MODULE_PATHNAME', 'catalog_sql_set_column_statistics' LANGUAGE c;
COMMENT ON FUNCTION catalog.set_column_statistics IS 'replace an engine''s statistics of a column, in a table or partition';

CREATE FUNCTION catalog.drop_statistics(
    name text, column_name text = NULL, partition text = NULL, engine text = NULL)
RETURNS boolean
AS 'MODULE_PATHNAME', 'catalog_sql_drop_statistics' LANGUAGE c;
COMMENT ON FUNCTION catalog.drop_statistics IS 'remove a table''s statistics, or those of one column, partition or engine';

CREATE FUNCTION catalog.get_column_statistics(name text, filter text = NULL)
RETURNS TABLE (column_name text, data_type catalog.data_type, engine text, min text, max text,
               null_count bigint, distinct_count bigint, avg_length double precision,
               max_length bigint, true_count bigint, false_count bigint,
               bit_vector bytea, histogram bytea, analyzed_at timestamptz,
               partitions_with_statistics bigint, matching_partitions bigint)
AS 'MODULE_PATHNAME', 'catalog_sql_get_column_statistics' LANGUAGE c STABLE ROWS 20;
COMMENT ON FUNCTION catalog.get_column_statistics IS 'column statistics, merged over the partitions that match a filter';

-- Constraints

-- A foreign key does not tell the caller of a table that it may not see.
CREATE VIEW catalog.constraints WITH (security_barrier) AS
SELECT t.catalog_name, t.database_name, t.table_name, t.full_name,
       constraint_name, constraint_type, columns,
       r.full_name AS referenced_table,
       CASE WHEN r.full_name IS NOT NULL THEN referenced_columns END AS referenced_columns,
       expression, enable, validate, rely
FROM catalog_internal.visible_tables t
CROSS JOIN LATERAL (SELECT * FROM catalog_internal.constraints WHERE table_id = t.id OFFSET 0) c
LEFT JOIN LATERAL (SELECT full_name FROM catalog_internal.visible_tables
                   WHERE id = c.referenced_id OFFSET 0) r ON true;
COMMENT ON VIEW catalog.constraints IS 'constraints, which engines may enforce or rely on';

GRANT SELECT ON catalog.constraints TO PUBLIC;

CREATE FUNCTION catalog.add_constraint(
    name text, constraint_name text, constraint_type text, columns text[] = NULL,
    referenced_table text = NULL, referenced_columns text[] = NULL, expression text = NULL,
    enable boolean = false, validate boolean = false, rely boolean = false,
    if_not_exists boolean = false)
RETURNS boolean
AS 'MODULE_PATHNAME', 'catalog_sql_add_constraint' LANGUAGE c;
COMMENT ON FUNCTION catalog.add_constraint IS 'record a primary key, unique, foreign key, not null, default or check constraint';

CREATE FUNCTION catalog.alter_constraint(
    name text, constraint_name text, new_name text = NULL,
    enable boolean = NULL, validate boolean = NULL, rely boolean = NULL)
RETURNS void
AS 'MODULE_PATHNAME', 'catalog_sql_alter_constraint' LANGUAGE c;
COMMENT ON FUNCTION catalog.alter_constraint IS 'rename a constraint or change its flags';

CREATE FUNCTION catalog.drop_constraint(name text, constraint_name text, if_exists boolean = false)
RETURNS boolean
AS 'MODULE_PATHNAME', 'catalog_sql_drop_constraint' LANGUAGE c;
COMMENT ON FUNCTION catalog.drop_constraint IS 'remove a constraint';

-- Views

-- An Iceberg view keeps its queries in its metadata, and has one row with none.
CREATE VIEW catalog.views AS
SELECT catalog_name, database_name, table_name, full_name, q.key AS dialect, q.value AS query,
       false AS is_temporary, catalog_internal.role_name(owner) AS owner,
       comment, properties, created_at
FROM catalog_internal.visible_tables LEFT JOIN jsonb_each_text(queries) q ON true
WHERE table_type = 'view'
UNION ALL
SELECT catalog_name, database_name, table_name, full_name, q.key, q.value,
       true, owner, comment, properties, created_at
FROM catalog_internal.temporary_views, jsonb_each_text(queries) q;
COMMENT ON VIEW catalog.views IS 'views, with a row for each dialect';

-- OFFSET 0 keeps the planner from hashing every view's rows for the sake of one.
CREATE VIEW catalog.materialized_views WITH (security_barrier) AS
SELECT catalog_name, database_name, table_name, full_name, q.key AS dialect, q.value AS query,
       ARRAY(SELECT (SELECT full_name FROM catalog_internal.visible_tables WHERE id = source_id)
             FROM catalog_internal.view_sources WHERE view_id = t.id ORDER BY 1) AS sources,
       EXISTS (SELECT FROM catalog_internal.stale_marks WHERE view_id = t.id OFFSET 0)
           OR EXISTS (SELECT FROM catalog_internal.view_sources WHERE view_id = t.id
               AND (SELECT name_key FROM catalog_internal.tables WHERE id = source_id) IS NULL OFFSET 0)
           AS is_stale,
       refreshed_at, format,
       (SELECT location FROM catalog_internal.descriptors d WHERE d.id = t.descriptor_id),
       catalog_internal.role_name(owner) AS owner, comment, properties, created_at
FROM catalog_internal.visible_tables t, jsonb_each_text(queries) q
WHERE table_type = 'materialized_view';
COMMENT ON VIEW catalog.materialized_views IS 'materialized views, with a row for each dialect';

GRANT SELECT ON catalog.views, catalog.materialized_views TO PUBLIC;

CREATE FUNCTION catalog.create_view(
    name text, query text, columns text, dialect text = 'hive', comment text = NULL,
    properties jsonb = NULL, or_replace boolean = false, temporary boolean = false,
    if_not_exists boolean = false)
RETURNS boolean
AS 'MODULE_PATHNAME', 'catalog_sql_create_view' LANGUAGE c;
COMMENT ON FUNCTION catalog.create_view IS 'create a view for engines to run';

CREATE FUNCTION catalog.create_materialized_view(
    name text, query text, columns text, sources text[], dialect text = 'hive',
    comment text = NULL, properties jsonb = NULL, or_replace boolean = false,
    format text = NULL, location text = NULL, if_not_exists boolean = false)
RETURNS boolean
AS 'MODULE_PATHNAME', 'catalog_sql_create_materialized_view' LANGUAGE c;
COMMENT ON FUNCTION catalog.create_materialized_view IS 'create a materialized view, which goes stale when a source changes';

CREATE FUNCTION catalog.alter_view(
    name text, query text = NULL, columns text = NULL, dialect text = 'hive', comment text = NULL,
    properties jsonb = NULL, sources text[] = NULL)
RETURNS void
AS 'MODULE_PATHNAME', 'catalog_sql_alter_view' LANGUAGE c;
COMMENT ON FUNCTION catalog.alter_view IS 'change a view or materialized view, or its query in one dialect';

CREATE FUNCTION catalog.drop_view(name text, if_exists boolean = false, purge boolean = false)
RETURNS boolean
AS 'MODULE_PATHNAME', 'catalog_sql_drop_view' LANGUAGE c;
COMMENT ON FUNCTION catalog.drop_view IS 'drop a view of any kind; undrop_table brings it back';

CREATE FUNCTION catalog.mark_refreshed(name text)
RETURNS void
AS 'MODULE_PATHNAME', 'catalog_sql_mark_refreshed' LANGUAGE c;
COMMENT ON FUNCTION catalog.mark_refreshed IS 'record that a materialized view is up to date';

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

-- Reports on sizes, locations and missing partitions

CREATE FUNCTION catalog_internal.table_totals(table_id bigint)
RETURNS TABLE (partition_count bigint, partitions_with_statistics bigint, row_count bigint,
               file_count bigint, total_bytes bigint, average_file_bytes bigint,
               first_partition catalog.partition_spec, last_partition catalog.partition_spec,
               newest_partition catalog.partition_spec, newest_partition_at timestamptz)
AS 'MODULE_PATHNAME', 'catalog_sql_table_totals' LANGUAGE c STABLE STRICT ROWS 1;

CREATE VIEW catalog.table_summary AS
SELECT catalog_name, database_name, table_name, full_name, table_type, format, s.*,
       statement_timestamp() - newest_partition_at AS newest_partition_age
FROM catalog_internal.visible_tables t, catalog_internal.table_totals(t.id) s
WHERE table_type <> 'view';
COMMENT ON VIEW catalog.table_summary IS 'each table''s partitions, files and bytes, and its newest partition';

CREATE VIEW catalog.database_summary AS
SELECT catalog_name, database_name, full_name, totals.*,
       statement_timestamp() - newest_partition_at AS newest_partition_age
FROM catalog_internal.visible_namespaces d, LATERAL (
    SELECT count(*) FILTER (WHERE table_type IN ('managed', 'external')) AS table_count,
           count(*) FILTER (WHERE table_type IN ('view', 'materialized_view')) AS view_count,
           coalesce(sum(partition_count), 0)::bigint AS partition_count,
           sum(row_count) AS row_count, sum(file_count) AS file_count,
           sum(total_bytes) AS total_bytes, max(newest_partition_at) AS newest_partition_at
    FROM catalog_internal.visible_tables t, catalog_internal.table_totals(t.id)
    WHERE t.database_name = d.database_name AND t.database_id = d.id) totals
WHERE database_name IS NOT NULL;
COMMENT ON VIEW catalog.database_summary IS 'each database''s tables, partitions, files and bytes';

CREATE FUNCTION catalog_internal.table_overlaps(table_id bigint)
RETURNS TABLE (partition_name catalog.partition_spec, location text, overlap text,
               other_full_name text, other_partition_name catalog.partition_spec,
               other_location text)
AS 'MODULE_PATHNAME', 'catalog_sql_table_overlaps' LANGUAGE c STABLE STRICT ROWS 1;

CREATE VIEW catalog.location_overlaps AS
SELECT catalog_name, database_name, table_name, full_name, o.*
FROM catalog_internal.visible_tables t, catalog_internal.table_overlaps(t.id) o;
COMMENT ON VIEW catalog.location_overlaps IS 'tables and partitions that lie at or inside the location of another';

GRANT SELECT ON catalog.table_summary, catalog.database_summary, catalog.location_overlaps
    TO PUBLIC;

CREATE FUNCTION catalog.location_owner(path text, all_levels boolean = false)
RETURNS TABLE (object_type text, catalog_name text, database_name text, table_name text,
               full_name text, partition_name catalog.partition_spec, location text,
               relative_path text)
AS 'MODULE_PATHNAME', 'catalog_sql_location_owner' LANGUAGE c STABLE ROWS 1;
COMMENT ON FUNCTION catalog.location_owner IS 'the partition, table, database or catalog whose location holds a path';

CREATE FUNCTION catalog.partition_gaps(
    name text, key text, filter text = NULL, since text = NULL, until text = NULL,
    step text = NULL, per text[] = NULL)
RETURNS TABLE (series catalog.partition_spec, first_missing catalog.partition_spec,
               last_missing catalog.partition_spec, missing_count bigint,
               first_time timestamp, last_time timestamp)
AS 'MODULE_PATHNAME', 'catalog_sql_partition_gaps' LANGUAGE c STABLE ROWS 10;
COMMENT ON FUNCTION catalog.partition_gaps IS 'the runs of days, hours or numbers for which a table has no partition';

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

-- Storage roots

CREATE FUNCTION catalog_internal.is_writable_here(writable_in text)
RETURNS boolean
AS 'MODULE_PATHNAME', 'catalog_sql_is_writable_here' LANGUAGE c STABLE;

CREATE VIEW catalog.storages WITH (security_barrier) AS
SELECT storage_name, full_name, location, shown_options AS options,
       catalog_internal.is_writable_here(writable_in) AS is_writable,
       catalog_internal.role_name(owner) AS owner, created_at
FROM catalog_internal.storages
WHERE catalog_internal.may_select(NULL, NULL, id, owner);
COMMENT ON VIEW catalog.storages IS 'the roots beneath which files can be reached, without their secrets';

GRANT SELECT ON catalog.storages TO PUBLIC;

CREATE FUNCTION catalog.create_storage(name text, location text, options jsonb = NULL)
RETURNS boolean
AS 'MODULE_PATHNAME', 'catalog_sql_create_storage' LANGUAGE c;
COMMENT ON FUNCTION catalog.create_storage IS 'let the catalog reach the files beneath a local directory or an S3 prefix';

CREATE FUNCTION catalog.alter_storage(name text, options jsonb = NULL, writable boolean = NULL)
RETURNS void
AS 'MODULE_PATHNAME', 'catalog_sql_alter_storage' LANGUAGE c;
COMMENT ON FUNCTION catalog.alter_storage IS 'change a storage root''s options, or whether this database may write to it';

CREATE FUNCTION catalog.drop_storage(name text, if_exists boolean = false)
RETURNS boolean
AS 'MODULE_PATHNAME', 'catalog_sql_drop_storage' LANGUAGE c;
COMMENT ON FUNCTION catalog.drop_storage IS 'forget a storage root, leaving its files and tables alone';

-- Parquet files and the crawler

CREATE FUNCTION catalog.parquet_schema(path text)
RETURNS TABLE (column_name text, data_type catalog.data_type)
AS 'MODULE_PATHNAME', 'catalog_sql_parquet_schema' LANGUAGE c STABLE ROWS 20;
COMMENT ON FUNCTION catalog.parquet_schema IS 'the columns of a Parquet file';

CREATE FUNCTION catalog.parquet_statistics(path text)
RETURNS TABLE (row_group integer, row_count bigint, column_name text,
               data_type catalog.data_type, value_count bigint, null_count bigint,
               distinct_count bigint, min text, max text, min_is_exact boolean,
               max_is_exact boolean, compressed_bytes bigint, uncompressed_bytes bigint)
AS 'MODULE_PATHNAME', 'catalog_sql_parquet_statistics' LANGUAGE c STABLE ROWS 100;
COMMENT ON FUNCTION catalog.parquet_statistics IS 'the statistics in a Parquet file''s footer, for each row group and leaf column';

CREATE FUNCTION catalog.analyze_table(
    name text, filter text = NULL,
    OUT row_count bigint, OUT file_count bigint, OUT total_bytes bigint)
AS 'MODULE_PATHNAME', 'catalog_sql_analyze_table' LANGUAGE c;
COMMENT ON FUNCTION catalog.analyze_table IS 'set table, partition and column statistics from the footers of Parquet files';

CREATE FUNCTION catalog.crawl(location text, database text, dry_run boolean = false)
RETURNS TABLE (action text, table_name text, format text, detail text)
AS 'MODULE_PATHNAME', 'catalog_sql_crawl' LANGUAGE c ROWS 100;
COMMENT ON FUNCTION catalog.crawl IS 'register the Parquet datasets and Iceberg tables beneath a location';

-- Hive's transactions and locks

CREATE VIEW catalog.transactions WITH (security_barrier) AS
SELECT id AS txn_id, txn_type,
       CASE WHEN is_aborted THEN 'aborted' WHEN finished_at IS NOT NULL THEN 'committed'
            WHEN expires_at <= statement_timestamp() THEN 'expired' ELSE 'open' END AS state,
       ARRAY(SELECT DISTINCT blocker_txn_id FROM catalog_internal.locks l
             JOIN catalog_internal.lock_waits ON lock_id = l.id
             WHERE l.txn_id = t.id AND blocker_txn_id IS NOT NULL ORDER BY 1) AS blocked_by_txns,
       ARRAY(SELECT DISTINCT blocker_id FROM catalog_internal.locks l
             JOIN catalog_internal.lock_waits ON lock_id = l.id
             WHERE l.txn_id = t.id ORDER BY 1) AS blocked_by_locks,
       catalog_internal.role_name(owner) AS owner, user_name, host, agent,
       opened_at, heartbeat_at, expires_at, finished_at, abort_reason
FROM catalog_internal.txns t
WHERE catalog_internal.owns(NULL, NULL, NULL, owner);
COMMENT ON VIEW catalog.transactions IS 'the caller''s Hive transactions, open and lately finished, and what they wait for';

CREATE VIEW catalog.locks WITH (security_barrier) AS
SELECT l.id AS lock_id, position, l.txn_id, catalog_name, database_name, table_name, full_name,
       partition_name::catalog.partition_spec,
       (ARRAY['shared_read', 'shared_write', 'exclusive_write', 'exclusive'])[mode] AS mode,
       CASE WHEN coalesce(l.expires_at, x.expires_at) <= statement_timestamp() THEN 'expired'
            WHEN acquired_at IS NULL THEN 'waiting' ELSE 'acquired' END AS state,
       ARRAY(SELECT DISTINCT blocker_id FROM catalog_internal.lock_waits w
             WHERE (w.lock_id, w.position) = (t.lock_id, t.position) ORDER BY 1) AS blocked_by,
       catalog_internal.role_name(l.owner) AS owner, l.user_name, l.host, l.agent,
       requested_at, acquired_at, coalesce(l.heartbeat_at, x.heartbeat_at) AS heartbeat_at,
       coalesce(l.expires_at, x.expires_at) AS expires_at
FROM catalog_internal.locks l
JOIN catalog_internal.lock_targets t ON t.lock_id = l.id
LEFT JOIN catalog_internal.txns x ON x.id = l.txn_id
WHERE catalog_internal.holds_role(l.owner)
   OR catalog_internal.may_select(catalog_id, database_id, object_id,
          (SELECT owner FROM catalog_internal.tables WHERE id = object_id));
COMMENT ON VIEW catalog.locks IS 'Hive locks that are held or awaited, and the requests that each waits for';

GRANT SELECT ON catalog.transactions, catalog.locks TO PUBLIC;

CREATE FUNCTION catalog.open_txn(
    txn_type text = 'default', user_name text = NULL, host text = NULL, agent text = NULL)
RETURNS bigint
AS 'MODULE_PATHNAME', 'catalog_sql_open_txn' LANGUAGE c;
COMMENT ON FUNCTION catalog.open_txn IS 'open a Hive transaction, which outlives the connection; returns its id';

CREATE FUNCTION catalog.heartbeat_txn(txn_id bigint)
RETURNS void
AS 'MODULE_PATHNAME', 'catalog_sql_heartbeat_txn' LANGUAGE c;
COMMENT ON FUNCTION catalog.heartbeat_txn IS 'keep a Hive transaction and its locks from expiring';

CREATE FUNCTION catalog.commit_txn(txn_id bigint)
RETURNS void
AS 'MODULE_PATHNAME', 'catalog_sql_commit_txn' LANGUAGE c;
COMMENT ON FUNCTION catalog.commit_txn IS 'make a Hive transaction''s writes valid, and release its locks';

CREATE FUNCTION catalog.abort_txn(txn_id bigint)
RETURNS void
AS 'MODULE_PATHNAME', 'catalog_sql_abort_txn' LANGUAGE c;
COMMENT ON FUNCTION catalog.abort_txn IS 'make a Hive transaction''s writes invalid for good, and release its locks';

CREATE FUNCTION catalog.get_valid_txns(
    OUT high_water_mark bigint, OUT open_ids bigint[], OUT aborted_ids bigint[])
AS 'MODULE_PATHNAME', 'catalog_sql_get_valid_txns' LANGUAGE c STABLE;
COMMENT ON FUNCTION catalog.get_valid_txns IS 'the Hive transactions that have committed: all up to the mark, but for those listed';

CREATE FUNCTION catalog.allocate_write_id(name text, txn_id bigint)
RETURNS bigint
AS 'MODULE_PATHNAME', 'catalog_sql_allocate_write_id' LANGUAGE c;
COMMENT ON FUNCTION catalog.allocate_write_id IS 'the id after which a Hive transaction names its files in a table';

CREATE FUNCTION catalog.record_update(name text, txn_id bigint, partitions text[] = NULL)
RETURNS void
AS 'MODULE_PATHNAME', 'catalog_sql_record_update' LANGUAGE c;
COMMENT ON FUNCTION catalog.record_update IS 'say where a Hive transaction updates or deletes rows, so that its commit can detect a conflict';

CREATE FUNCTION catalog.get_valid_write_ids(name text, txn_id bigint = NULL,
    OUT high_water_mark bigint, OUT open_ids bigint[], OUT aborted_ids bigint[])
AS 'MODULE_PATHNAME', 'catalog_sql_get_valid_write_ids' LANGUAGE c STABLE;
COMMENT ON FUNCTION catalog.get_valid_write_ids IS 'the writes to a table that a reader may see, now or within a Hive transaction';

CREATE FUNCTION catalog.seed_write_id(name text, write_id bigint)
RETURNS void
AS 'MODULE_PATHNAME', 'catalog_sql_seed_write_id' LANGUAGE c;
COMMENT ON FUNCTION catalog.seed_write_id IS 'take a new table''s write ids up to this one for committed';

CREATE FUNCTION catalog.forget_aborted_writes(name text, through_write_id bigint)
RETURNS bigint
AS 'MODULE_PATHNAME', 'catalog_sql_forget_aborted_writes' LANGUAGE c;
COMMENT ON FUNCTION catalog.forget_aborted_writes IS 'stop listing aborted write ids whose files are gone; returns how many';

CREATE FUNCTION catalog.request_lock(
    object_type text, name text, mode text = 'exclusive', partitions text[] = NULL,
    txn_id bigint = NULL, user_name text = NULL, host text = NULL, agent text = NULL,
    OUT lock_id bigint, OUT is_acquired boolean)
AS 'MODULE_PATHNAME', 'catalog_sql_request_lock' LANGUAGE c;
COMMENT ON FUNCTION catalog.request_lock IS 'queue for a Hive lock on a database, a table or partitions, without waiting';

CREATE FUNCTION catalog.check_lock(lock_id bigint)
RETURNS boolean
AS 'MODULE_PATHNAME', 'catalog_sql_check_lock' LANGUAGE c;
COMMENT ON FUNCTION catalog.check_lock IS 'keep a Hive lock from expiring; returns whether it has been acquired';

CREATE FUNCTION catalog.release_lock(lock_id bigint)
RETURNS void
AS 'MODULE_PATHNAME', 'catalog_sql_release_lock' LANGUAGE c;
COMMENT ON FUNCTION catalog.release_lock IS 'release a Hive lock, or stop waiting for it';

-- Resource plans

CREATE VIEW catalog.resource_plans AS
SELECT object_name AS plan_name, full_name, b ->> 'status' AS status,
       nullif((b -> 'parallelism')::integer, 0) AS parallelism,
       b ->> 'default_pool' AS default_pool, owner, comment, created_at
FROM catalog_internal.visible_definitions WHERE object_type = 'resource_plan';
COMMENT ON VIEW catalog.resource_plans IS 'resource plans, of which at most one is active';

CREATE VIEW catalog.resource_pools AS
SELECT object_name AS plan_name, full_name, pool_name,
       substring(pool_name FROM '^(.*)[.]') AS parent_name, share, parallelism, scheduling
FROM catalog_internal.visible_definitions, jsonb_to_recordset(b -> 'pools')
    AS p (pool_name text, share double precision, parallelism integer, scheduling text)
WHERE object_type = 'resource_plan';
COMMENT ON VIEW catalog.resource_pools IS 'the pools of resource plans';

CREATE VIEW catalog.pool_mappings AS
SELECT object_name AS plan_name, full_name, m.*
FROM catalog_internal.visible_definitions, jsonb_to_recordset(b -> 'mappings')
    AS m (entity_type text, entity_name text, pool_name text, ordering integer)
WHERE object_type = 'resource_plan';
COMMENT ON VIEW catalog.pool_mappings IS 'which users, groups and applications go to which pool';

CREATE VIEW catalog.pool_triggers AS
SELECT object_name AS plan_name, full_name, t.*
FROM catalog_internal.visible_definitions, jsonb_to_recordset(b -> 'triggers')
    AS t (trigger_name text, condition text, action text, pools text[], unmanaged boolean)
WHERE object_type = 'resource_plan';
COMMENT ON VIEW catalog.pool_triggers IS 'the limits on queries in pools, and what engines do at them';

GRANT SELECT ON catalog.resource_plans, catalog.resource_pools, catalog.pool_mappings,
    catalog.pool_triggers TO PUBLIC;

CREATE FUNCTION catalog.create_resource_plan(
    name text, parallelism integer = NULL, copy_from text = NULL, comment text = NULL,
    if_not_exists boolean = false)
RETURNS boolean
AS 'MODULE_PATHNAME', 'catalog_sql_create_resource_plan' LANGUAGE c;
COMMENT ON FUNCTION catalog.create_resource_plan IS 'create a resource plan with one pool, or as a copy of another';

CREATE FUNCTION catalog.alter_resource_plan(
    name text, parallelism integer = NULL, default_pool text = NULL, comment text = NULL)
RETURNS void
AS 'MODULE_PATHNAME', 'catalog_sql_alter_resource_plan' LANGUAGE c;
COMMENT ON FUNCTION catalog.alter_resource_plan IS 'change a resource plan''s parallelism, default pool or comment';

CREATE FUNCTION catalog.rename_resource_plan(name text, new_name text)
RETURNS void
AS 'MODULE_PATHNAME', 'catalog_sql_rename_resource_plan' LANGUAGE c;
COMMENT ON FUNCTION catalog.rename_resource_plan IS 'rename a resource plan';

CREATE FUNCTION catalog.drop_resource_plan(name text, if_exists boolean = false)
RETURNS boolean
AS 'MODULE_PATHNAME', 'catalog_sql_drop_resource_plan' LANGUAGE c;
COMMENT ON FUNCTION catalog.drop_resource_plan IS 'drop a resource plan that is not active';

CREATE FUNCTION catalog.validate_resource_plan(name text)
RETURNS TABLE (severity text, problem text)
AS 'MODULE_PATHNAME', 'catalog_sql_validate_resource_plan' LANGUAGE c STABLE;
COMMENT ON FUNCTION catalog.validate_resource_plan IS 'what is wrong with a resource plan; no rows if nothing is';

CREATE FUNCTION catalog.activate_resource_plan(name text)
RETURNS boolean
AS 'MODULE_PATHNAME', 'catalog_sql_activate_resource_plan' LANGUAGE c;
COMMENT ON FUNCTION catalog.activate_resource_plan IS 'validate a resource plan, and put it in the place of the active one';

CREATE FUNCTION catalog.deactivate_resource_plan(name text)
RETURNS boolean
AS 'MODULE_PATHNAME', 'catalog_sql_deactivate_resource_plan' LANGUAGE c;
COMMENT ON FUNCTION catalog.deactivate_resource_plan IS 'leave no resource plan active, if this one is';

CREATE FUNCTION catalog.create_pool(
    plan text, name text, share double precision, parallelism integer, scheduling text = NULL,
    if_not_exists boolean = false)
RETURNS boolean
AS 'MODULE_PATHNAME', 'catalog_sql_create_pool' LANGUAGE c;
COMMENT ON FUNCTION catalog.create_pool IS 'add a pool to a resource plan';

CREATE FUNCTION catalog.alter_pool(
    plan text, name text, share double precision = NULL, parallelism integer = NULL,
    scheduling text = NULL, new_name text = NULL)
RETURNS void
AS 'MODULE_PATHNAME', 'catalog_sql_alter_pool' LANGUAGE c;
COMMENT ON FUNCTION catalog.alter_pool IS 'change or rename a pool';

CREATE FUNCTION catalog.drop_pool(
    plan text, name text, if_exists boolean = false, cascade boolean = false)
RETURNS boolean
AS 'MODULE_PATHNAME', 'catalog_sql_drop_pool' LANGUAGE c;
COMMENT ON FUNCTION catalog.drop_pool IS 'drop a pool';

CREATE FUNCTION catalog.create_pool_mapping(
    plan text, entity_type text, entity_name text, pool text = NULL, ordering integer = 0,
    or_replace boolean = false)
RETURNS boolean
AS 'MODULE_PATHNAME', 'catalog_sql_create_pool_mapping' LANGUAGE c;
COMMENT ON FUNCTION catalog.create_pool_mapping IS 'send the queries of a user, a group or an application to a pool, or to none';

CREATE FUNCTION catalog.drop_pool_mapping(
    plan text, entity_type text, entity_name text, if_exists boolean = false)
RETURNS boolean
AS 'MODULE_PATHNAME', 'catalog_sql_drop_pool_mapping' LANGUAGE c;
COMMENT ON FUNCTION catalog.drop_pool_mapping IS 'drop a mapping';

CREATE FUNCTION catalog.create_pool_trigger(
    plan text, name text, condition text, action text, pools text[] = NULL,
    unmanaged boolean = false, if_not_exists boolean = false)
RETURNS boolean
AS 'MODULE_PATHNAME', 'catalog_sql_create_pool_trigger' LANGUAGE c;
COMMENT ON FUNCTION catalog.create_pool_trigger IS 'have engines kill or move the queries that pass a limit';

CREATE FUNCTION catalog.alter_pool_trigger(
    plan text, name text, condition text = NULL, action text = NULL, pools text[] = NULL,
    unmanaged boolean = NULL)
RETURNS void
AS 'MODULE_PATHNAME', 'catalog_sql_alter_pool_trigger' LANGUAGE c;
COMMENT ON FUNCTION catalog.alter_pool_trigger IS 'change a trigger, or what it watches';

CREATE FUNCTION catalog.drop_pool_trigger(plan text, name text, if_exists boolean = false)
RETURNS boolean
AS 'MODULE_PATHNAME', 'catalog_sql_drop_pool_trigger' LANGUAGE c;
COMMENT ON FUNCTION catalog.drop_pool_trigger IS 'drop a trigger';

CREATE FUNCTION catalog.resolve_pool(
    user_name text, group_names text[] = NULL, application text = NULL)
RETURNS text
AS 'MODULE_PATHNAME', 'catalog_sql_resolve_pool' LANGUAGE c STABLE;
COMMENT ON FUNCTION catalog.resolve_pool IS 'the pool that the active resource plan gives a query; NULL if it is unmanaged';

-- Maintenance of tables: what we do by their properties, and what engines do

CREATE VIEW catalog.maintenance_log WITH (security_barrier) AS
SELECT catalog_name, database_name, table_name, full_name, task,
       CASE WHEN error IS NULL THEN 'succeeded' ELSE 'failed' END AS outcome,
       added AS partitions_added, dropped AS partitions_dropped, skipped AS directories_skipped,
       sqlstate, error, started_at, finished_at
FROM catalog_internal.visible_tables t,
     LATERAL (SELECT * FROM catalog_internal.maintenance_log WHERE table_id = t.id OFFSET 0) l;
COMMENT ON VIEW catalog.maintenance_log IS 'the partitions that maintenance discovered and expired, and where it failed';

CREATE VIEW catalog.maintenance_queue WITH (security_barrier) AS
SELECT j.id AS job_id, catalog_name, database_name, table_name, full_name,
       nullif(partition_name, '')::catalog.partition_spec AS partition_name, task,
       CASE WHEN is_cancelled THEN 'cancelled' WHEN error IS NOT NULL THEN 'failed'
            WHEN finished_at IS NOT NULL THEN 'succeeded'
            WHEN expires_at > statement_timestamp() THEN 'running' ELSE 'waiting' END AS state,
       j.properties, attempts, worker, error, requested_by, requested_at,
       claimed_by, claimed_at, expires_at AS lease_expires_at, finished_at
FROM catalog_internal.visible_tables t,
     LATERAL (SELECT * FROM catalog_internal.jobs WHERE table_id = t.id OFFSET 0) j;
COMMENT ON VIEW catalog.maintenance_queue IS 'work on tables for engines to do, such as compaction';

GRANT SELECT ON catalog.maintenance_log, catalog.maintenance_queue TO PUBLIC;

CREATE FUNCTION catalog.request_maintenance(
    name text, task text, partition text = NULL, properties jsonb = NULL)
RETURNS bigint
AS 'MODULE_PATHNAME', 'catalog_sql_request_maintenance' LANGUAGE c;
COMMENT ON FUNCTION catalog.request_maintenance IS 'queue work on a table, unless the same is unfinished; returns the id of the job';

CREATE FUNCTION catalog.claim_maintenance(
    worker text, tasks text[] = NULL, lease interval = '10 minutes')
RETURNS TABLE (job_id bigint, attempt integer, catalog_name text, database_name text,
               table_name text, full_name text, partition_name catalog.partition_spec,
               task text, properties jsonb, lease_expires_at timestamptz)
AS 'MODULE_PATHNAME', 'catalog_sql_claim_maintenance' LANGUAGE c ROWS 1;
COMMENT ON FUNCTION catalog.claim_maintenance IS 'take the oldest waiting job, for the length of a lease; no row if there is none';

CREATE FUNCTION catalog.renew_maintenance(
    job_id bigint, attempt integer, lease interval = '10 minutes')
RETURNS timestamptz
AS 'MODULE_PATHNAME', 'catalog_sql_renew_maintenance' LANGUAGE c;
COMMENT ON FUNCTION catalog.renew_maintenance IS 'extend the lease on a job; returns its new end';

CREATE FUNCTION catalog.finish_maintenance(job_id bigint, attempt integer, error text = NULL)
RETURNS void
AS 'MODULE_PATHNAME', 'catalog_sql_finish_maintenance' LANGUAGE c;
COMMENT ON FUNCTION catalog.finish_maintenance IS 'record that a job has succeeded or, with an error, failed';

CREATE FUNCTION catalog.cancel_maintenance(job_id bigint)
RETURNS boolean
AS 'MODULE_PATHNAME', 'catalog_sql_cancel_maintenance' LANGUAGE c;
COMMENT ON FUNCTION catalog.cancel_maintenance IS 'withdraw a job that has not finished';

-- Replication between catalogs

CREATE FUNCTION catalog.export_database(name text)
RETURNS SETOF jsonb
AS 'MODULE_PATHNAME', 'catalog_sql_export_database' LANGUAGE c STABLE;
COMMENT ON FUNCTION catalog.export_database IS 'a consistent snapshot of a database, as rows for apply_export';

CREATE FUNCTION catalog.export_changes(name text, after bigint)
RETURNS SETOF jsonb
AS 'MODULE_PATHNAME', 'catalog_sql_export_changes' LANGUAGE c STABLE;
COMMENT ON FUNCTION catalog.export_changes IS 'what has changed in a database since a position, as rows for apply_export';

CREATE FUNCTION catalog.apply_export(rows jsonb[], location_map jsonb = NULL)
RETURNS bigint
AS 'MODULE_PATHNAME', 'catalog_sql_apply_export' LANGUAGE c;
COMMENT ON FUNCTION catalog.apply_export IS 'apply an export from another catalog, and return the position reached';

CREATE FUNCTION catalog.apply_export_from(rows refcursor, location_map jsonb = NULL)
RETURNS bigint
AS 'MODULE_PATHNAME', 'catalog_sql_apply_export_from' LANGUAGE c;
COMMENT ON FUNCTION catalog.apply_export_from IS 'apply_export for an export of any size, read from a cursor';

CREATE FUNCTION catalog.finish_replication(name text)
RETURNS boolean
AS 'MODULE_PATHNAME', 'catalog_sql_finish_replication' LANGUAGE c;
COMMENT ON FUNCTION catalog.finish_replication IS 'make a replica an ordinary database, which maintenance looks after and no export applies to';

CREATE VIEW catalog.replication_status WITH (security_barrier) AS
SELECT d.catalog_name, d.database_name, d.full_name, r.source, r.position,
       r.exported_at, r.applied_at, r.location_map
FROM catalog_internal.replicas r
JOIN catalog_internal.namespaces n ON n.id = r.database_id
JOIN catalog.databases d ON d.full_name = n.full_name;
COMMENT ON VIEW catalog.replication_status IS 'the databases that are replicas, and the position that each has reached';

GRANT SELECT ON catalog.replication_status TO PUBLIC;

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
COMMENT ON PROCEDURE catalog.run_maintenance IS 'carry out file work, discover and expire partitions, and remove expired drops, old events and old history';

CREATE PROCEDURE catalog.move_table(name text, location text)
AS 'MODULE_PATHNAME', 'catalog_sql_move_table' LANGUAGE c;
COMMENT ON PROCEDURE catalog.move_table IS 'give a managed table a new location, and move its files there';

CREATE PROCEDURE catalog.finish_file_work(ids bigint[], role text = NULL, token text = NULL)
AS 'MODULE_PATHNAME', 'catalog_sql_finish_file_work' LANGUAGE c;
COMMENT ON PROCEDURE catalog.finish_file_work IS 'carry out these committed deletes and moves now';

CREATE FUNCTION catalog.cancel_file_work(id bigint)
RETURNS boolean
AS 'MODULE_PATHNAME', 'catalog_sql_cancel_file_work' LANGUAGE c;
COMMENT ON FUNCTION catalog.cancel_file_work IS 'give up a pending delete or move, leaving the files where they are';

CREATE VIEW catalog.file_work WITH (security_barrier) AS
SELECT id, catalog_name, database_name, table_name, full_name,
       CASE WHEN kind LIKE 'move%' THEN 'move' ELSE 'delete' END AS action, location,
       CASE WHEN kind LIKE 'move%' THEN related_location END AS new_location,
       CASE WHEN finished_at IS NULL THEN 'pending' ELSE 'skipped' END AS state,
       reason, attempts, catalog_internal.role_name(actor) AS requested_by, requested_at
FROM catalog_internal.file_work
WHERE catalog_internal.holds_role(actor)
   OR catalog_internal.may_select(catalog_id, database_id, table_id, NULL);
COMMENT ON VIEW catalog.file_work IS 'files that are yet to be deleted or moved, and those that were left';

GRANT SELECT ON catalog.file_work TO PUBLIC;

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

-- Hive, Spark and Athena DDL

CREATE FUNCTION catalog.execute(script text)
RETURNS SETOF text
AS 'MODULE_PATHNAME', 'catalog_sql_execute' LANGUAGE c ROWS 20;
COMMENT ON FUNCTION catalog.execute IS 'run a script of Hive, Spark SQL or Athena DDL, all or nothing';

CREATE FUNCTION catalog.show_create_table(name text)
RETURNS text
AS 'MODULE_PATHNAME', 'catalog_sql_show_create_table' LANGUAGE c STABLE;
COMMENT ON FUNCTION catalog.show_create_table IS 'the DDL of a Hive table or a view, for Spark or for execute';

-- The Hive Metastore's protocol

CREATE FUNCTION catalog.serve_thrift(request bytea, role text, claimed_user text = NULL,
                                     packed boolean = false)
RETURNS SETOF bytea
AS 'MODULE_PATHNAME', 'catalog_sql_serve_thrift' LANGUAGE c ROWS 2;
COMMENT ON FUNCTION catalog.serve_thrift IS 'answer one call of the Hive Metastore''s protocol; for catalog-gateway';

-- Iceberg's REST protocol

CREATE FUNCTION catalog.serve_rest(
    method text, target text, request_headers text[], request_body bytea, role text, token text,
    OUT status integer, OUT headers text[], OUT body bytea, OUT file_work bigint[])
AS 'MODULE_PATHNAME', 'catalog_sql_serve_rest' LANGUAGE c;
COMMENT ON FUNCTION catalog.serve_rest IS 'answer one request of Iceberg''s REST protocol; for catalog-gateway';

CREATE VIEW catalog.iceberg_metrics WITH (security_barrier) AS
SELECT catalog_name, database_name, table_name, full_name, m.reported_at, m.reported_by,
       m.report ->> 'report-type' AS report_type, (m.report -> 'snapshot-id')::bigint AS snapshot_id,
       m.report
FROM catalog_internal.visible_tables t
CROSS JOIN LATERAL (SELECT * FROM catalog_internal.metrics WHERE table_id = t.id OFFSET 0) m;
COMMENT ON VIEW catalog.iceberg_metrics IS 'what engines have reported over REST of their scans and commits';

GRANT SELECT ON catalog.iceberg_metrics TO PUBLIC;

-- Importing another metastore

CREATE PROCEDURE catalog.import_metastore(
    uri text, databases text[] = NULL, dry_run boolean = false, prune boolean = false)
AS 'MODULE_PATHNAME', 'catalog_sql_import_metastore' LANGUAGE c;
COMMENT ON PROCEDURE catalog.import_metastore IS 'copy a running Hive Metastore, or what has changed in it since the last call';

CREATE FUNCTION catalog.finish_import(databases text[] = NULL)
RETURNS bigint
AS 'MODULE_PATHNAME', 'catalog_sql_finish_import' LANGUAGE c;
COMMENT ON FUNCTION catalog.finish_import IS 'let the files of imported tables be deleted and moved; returns how many tables';

-- Only an administrator holds a privilege on no object in particular.
CREATE VIEW catalog.import_log WITH (security_barrier) AS
SELECT id, logged_at, source, dry_run, action, object_type, catalog_name, database_name,
       table_name, full_name, object_name, object_count, detail
FROM catalog_internal.import_log
WHERE catalog_internal.may_select(NULL, NULL, NULL, NULL);
COMMENT ON VIEW catalog.import_log IS 'what the latest import of each database did, and what it could not carry';

GRANT SELECT ON catalog.import_log TO PUBLIC;
