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
