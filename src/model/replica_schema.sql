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
