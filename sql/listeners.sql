--
-- Functions that run before and after changes
--
-- Notifications print a process id, so they are in test/t/events.pl.
--
CREATE EXTENSION catalog;
CREATE ROLE regress_admin SUPERUSER;
CREATE ROLE regress_owner;
CREATE ROLE regress_writer;
SET SESSION AUTHORIZATION regress_admin;
CREATE SCHEMA hooks AUTHORIZATION regress_owner;
GRANT USAGE ON SCHEMA hooks TO PUBLIC;
SET search_path = hooks, catalog;
\set SHOW_CONTEXT never

SELECT create_database('d', '/d'), create_database('e', '/e'),
	   create_table('d.t', 'a int', 'k int'), create_table('e.t', 'a int', 'k int'),
	   set_owner('database', 'd', 'regress_owner'),
	   grant_privilege('all', 'catalog', 'hive', 'regress_writer') \gset

--
-- A handler is given the event, and sees the catalog as it is before or after.
--
SET ROLE regress_owner;
CREATE FUNCTION show(event jsonb) RETURNS void STABLE LANGUAGE plpgsql AS $$
BEGIN
	RAISE NOTICE '% partitions; %', count_partitions('d.t'), event - 'transaction_id';
END $$;
SELECT create_listener('early', 'show', 'before', '{add_partitions}', 'd.t'),
	   create_listener('late', 'hooks.show(jsonb)', 'AFTER', '{ADD_PARTITIONS,drop_partitions}', 'd');
SELECT listener_name, handler, timing, event_types, scope_type, scope, owner FROM listeners ORDER BY 1;

SET ROLE regress_writer;
SELECT add_partitions('d.t', '{k=1,k=2}');
SELECT drop_partition('d.t', 'k=2');

-- Other types and other places go unheard.
SELECT alter_table('d.t', comment => 'x'), add_partition('e.t', 'k=1');

-- Only the scope's owners can make, see or drop its listeners.
SELECT create_listener('mine', 'show', 'after', scope => 'd');
SELECT count(*) FROM listeners;
SELECT drop_listener('early');
SELECT drop_listener('early', if_exists => true);
SET ROLE regress_owner;
SELECT create_listener('mine', 'show', 'after');
SELECT create_listener('mine', 'show', 'after', scope => 'e');

SELECT create_listener('EARLY', 'show', 'after', scope => 'd');
SELECT create_listener('bad', 'no_such', 'after', scope => 'd');
SELECT create_listener('bad', 'jsonb_each', 'after', scope => 'd');
SELECT create_listener('bad', 'show', 'during', scope => 'd');
SELECT create_listener('bad', 'show', 'after', '{add_partition}', 'd');
SELECT create_listener('bad', 'show', 'after', '{}', 'd');
CREATE FUNCTION pg_temp.fleeting(jsonb) RETURNS int RETURN 1;
SELECT create_listener('bad', 'pg_temp.fleeting', 'after', scope => 'd');
SELECT drop_listener('Early'), drop_listener('late');

--
-- An error vetoes the change, by whatever way it came, and leaves no event.
--
CREATE FUNCTION veto(event jsonb) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
	RAISE 'no % %', event ->> 'timing', event ->> 'event_type';
END $$;
SELECT register_table('d.ice', 'v1'), create_listener('guard', 'veto', 'before', scope => 'd');
SET ROLE regress_writer;
SELECT count(*) AS events FROM events \gset
SELECT drop_table('d.t');
UPDATE iceberg_tables SET metadata_location = 'v2';
SELECT rename_table('d.t', 'e.out');
SELECT rename_table('e.t', 'd.in');
SELECT drop_catalog('hive', cascade => true);
SELECT count(*) - :events AS new_events FROM events;

-- It cannot veto its own removal.  An error afterwards undoes the change too.
SET ROLE regress_owner;
SELECT drop_listener('guard'), create_listener('guard', 'veto', 'after', scope => 'd.t');
SELECT add_partition('d.t', 'k=2');
SELECT count_partitions('d.t');

-- Listeners come and go with transactions.
BEGIN;
SELECT drop_listener('guard'), add_partition('d.t', 'k=2');
ROLLBACK;
SELECT add_partition('d.t', 'k=2');
SELECT drop_listener('guard');

--
-- A handler has its creator's rights and path, and nothing of the writer's.
--
CREATE TABLE script (statement text);
INSERT INTO script VALUES (NULL);
GRANT UPDATE ON script TO regress_writer;
CREATE FUNCTION run(event jsonb) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
	EXECUTE (SELECT statement FROM script);
END $$;
SELECT create_listener('runner', 'run', 'after', '{set_statistics}', 'd.t');

-- Makes the handler run a statement during a change by the caller.
CREATE PROCEDURE in_handler(statement text) LANGUAGE sql AS $$
	UPDATE hooks.script SET statement = $1;
	SELECT catalog.set_statistics('hive.d.t', row_count => txid_current());
$$;

RESET ROLE;
CREATE TABLE admins_only (a int);
CALL in_handler($$DO 'BEGIN RAISE NOTICE ''%'', current_user; END'$$);
CALL in_handler('TABLE admins_only');
CALL in_handler('TABLE catalog_internal.grants');
CALL in_handler($$SELECT drop_table('e.t')$$);
\set VERBOSITY sqlstate
CALL in_handler('RESET ROLE');
CALL in_handler('SET SESSION AUTHORIZATION regress_admin');
\set VERBOSITY default

-- It can leave nothing behind for the writer to run.
CALL in_handler('CREATE TEMP TABLE bait (a int)');
CALL in_handler('PREPARE bait AS SELECT 1');
CREATE TABLE deferring (a int PRIMARY KEY REFERENCES deferring INITIALLY DEFERRED);
GRANT INSERT ON deferring TO regress_owner;
CALL in_handler('INSERT INTO deferring VALUES (1)');
CALL in_handler($$SET search_path = bait; SELECT catalog.use('d')$$);
SELECT current_user, current_setting('search_path') AS path,
	   current_setting('catalog.default_database') AS database;

-- Nor can the writer's temporary objects, path or default database steer it.
SET ROLE regress_writer;
CREATE TEMP TABLE script AS SELECT 'SELECT 1 / 0' AS statement;
GRANT SELECT ON pg_temp.script TO PUBLIC;
SET search_path = pg_temp;
SELECT catalog.use('e');
CALL hooks.in_handler($$DO 'BEGIN RAISE NOTICE ''%'', current_setting(''catalog.default_database''); END'$$);
SET search_path = hooks, catalog;
RESET catalog.default_database;
DROP TABLE pg_temp.script;

--
-- A handler that runs afterwards may change the catalog, as its creator.
--
CALL in_handler($$SELECT add_partition('d.t', 'k=9')$$);
SELECT event_type, actor FROM (SELECT * FROM read_events(0) ORDER BY event_id DESC LIMIT 2) e
ORDER BY event_id;

-- Endless recursion is an ordinary error.
\set VERBOSITY sqlstate
CALL in_handler($$SELECT set_statistics('d.t', row_count => (random() * 1e15)::bigint)$$);
\set VERBOSITY default

-- One that runs before may not, since the change has been checked already.
SET ROLE regress_owner;
SELECT drop_listener('runner'), create_listener('runner', 'run', 'before', '{set_statistics}', 'd.t');
CALL in_handler($$SELECT drop_table('d.t')$$);
CALL in_handler($$SELECT claim_maintenance('worker')$$);
CALL in_handler($$SELECT cancel_maintenance(1)$$);
CALL in_handler($$SELECT create_token('regress_owner')$$);
CALL in_handler($$SELECT revoke_token('cat_0', if_exists => true)$$);
CALL in_handler($$SELECT finish_import()$$);
CALL in_handler($$SELECT trim_events('0')$$);
SELECT drop_listener('runner');

--
-- A handler that is gone stops changes, and nobody else's function takes its place.
--
CREATE FUNCTION hello(event jsonb) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
	RAISE NOTICE 'heard %', event ->> 'event_type';
END $$;
SELECT create_listener('hello', 'hello', 'after', scope => 'd');
RESET ROLE;
BEGIN;
DROP FUNCTION hello;
SELECT add_partition('d.t', 'k=3');
ROLLBACK;
BEGIN;
ALTER FUNCTION hello OWNER TO regress_writer;
SELECT add_partition('d.t', 'k=3');
ROLLBACK;

-- A listener sleeps while its creator does not own what changes.
SELECT set_owner('database', 'd', 'regress_writer');
SELECT add_partition('d.t', 'k=3');
SELECT set_owner('database', 'd', 'regress_owner');
SELECT add_partition('d.t', 'k=4');

-- It hears of its scope's end, and goes with it.
SELECT drop_database('d', cascade => true);
SELECT count(*) FROM listeners;

-- An administrator's may hear everything.  Listeners run in the order of their names.
SELECT create_listener('b', 'veto', 'after'), create_listener('a', 'hello', 'after');
SELECT create_catalog('e');
SELECT drop_listener('a'), drop_listener('b'), create_catalog('e');

-- A name that could mean two things needs its type.
SELECT create_listener('a', 'hello', 'after', scope => 'e');
SELECT create_listener('a', 'hello', 'after', scope => 'e', scope_type => 'catalog');
SELECT create_database('e.inner'), add_partition('e.t', 'k=2');

-- Maintenance forgets the OID of a handler's dropped owner.
RESET SESSION AUTHORIZATION;
DISCARD TEMP;
SET client_min_messages = warning;
DROP SCHEMA hooks CASCADE;
DROP ROLE regress_admin, regress_owner, regress_writer;
CALL run_maintenance();
SELECT owner::oid, handler_owner::oid FROM catalog_internal.listeners;

SELECT * FROM check_integrity();
DROP EXTENSION catalog;
