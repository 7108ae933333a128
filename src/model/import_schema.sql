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
