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
