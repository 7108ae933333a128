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
