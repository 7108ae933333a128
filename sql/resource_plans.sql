--
-- Resource plans
--
CREATE EXTENSION catalog;
SET search_path = catalog;

-- A new plan has one pool, and is valid.
SELECT create_resource_plan('Day', parallelism => 10, comment => 'office hours');
SELECT plan_name, status, parallelism, default_pool, comment FROM resource_plans;
SELECT * FROM resource_pools;
SELECT * FROM validate_resource_plan('day');

SELECT create_pool('day', 'BI', 0.6, 4, 'FAIR'), create_pool('day', 'bi.adhoc', 0.7, 2),
	   create_pool('day', 'bi.boards', 0.7, 2), create_pool('day', 'bi', 1, 1, if_not_exists => true),
	   create_pool_trigger('day', 'slow', 'ELAPSED_TIME > 30sec', 'move to batch', '{bi.adhoc,BI.ADHOC}'),
	   create_pool_trigger('day', 'idle', 'HDFS_BYTES_READ>1TB', 'KILL');

-- What depends on several edits is checked by validation, and by activation.
SELECT * FROM validate_resource_plan('day');
SELECT activate_resource_plan('day');

SELECT alter_pool('day', 'default', 0.4, 2, new_name => 'batch'), alter_pool('day', 'bi.boards', 0.3),
	   alter_pool_trigger('day', 'idle', unmanaged => true),
	   create_pool_mapping('day', 'user', 'Ann', 'bi.adhoc', 5),
	   create_pool_mapping('day', 'GROUP', 'analysts', 'bi', 5),
	   create_pool_mapping('day', 'application', 'dashboard', 'bi.boards', 1),
	   create_pool_mapping('day', 'user', 'root') \gset
SELECT * FROM validate_resource_plan('day');
SELECT pool_name, parent_name, share, parallelism, scheduling FROM resource_pools;
SELECT * FROM pool_mappings;
SELECT * FROM pool_triggers;

-- Only the active plan resolves.  The lowest ordering wins; of equals, the user's.
SELECT resolve_pool('Ann') IS NULL AS unmanaged;
SELECT activate_resource_plan('day'), activate_resource_plan('day') AS again;
SELECT q.*, resolve_pool(user_name, groups, application)
FROM (VALUES ('Ann', '{analysts}'::text[], NULL), ('ann', '{staff,analysts}', NULL),
			 ('Ann', NULL, 'dashboard'), ('root', '{analysts}', 'dashboard'), ('bob', '{}', 'Ann'),
			 (NULL, NULL, NULL)) q (user_name, groups, application);

-- An active plan cannot change.  A copy can, and takes its place at once.
SELECT alter_pool('day', 'batch', parallelism => 9);
\set VERBOSITY sqlstate
SELECT rename_resource_plan('day', 'x');
SELECT drop_resource_plan('day');
\set VERBOSITY default
SELECT create_resource_plan('copy', copy_from => 'day'), rename_resource_plan('copy', '"Night.1"'),
	   create_pool_mapping('"night.1"', 'user', 'Ann', 'batch', or_replace => true);
SELECT activate_resource_plan('"night.1"');
SELECT full_name, status, resolve_pool('Ann') FROM resource_plans ORDER BY 1;

-- A renamed pool takes along those within it, and all that names them.
SELECT create_pool('day', 'users', 1, 1), alter_pool('day', 'bi', new_name => 'USERS.bi'),
	   alter_pool('day', 'batch', new_name => 'etl') \gset
SELECT status, default_pool FROM resource_plans WHERE plan_name = 'Day';
SELECT entity_name, pool_name FROM pool_mappings WHERE plan_name = 'Day';
SELECT action, pools FROM pool_triggers WHERE plan_name = 'Day';

-- Only a pool's own part of its name can change case.
BEGIN;
SELECT alter_pool('day', 'users.bi', new_name => 'USERS.BI') \gset
SELECT pool_name FROM resource_pools WHERE plan_name = 'Day' ORDER BY 1;
SELECT * FROM validate_resource_plan('day');
ROLLBACK;

-- Nothing may be left dangling.
SELECT drop_pool('day', 'etl');
SELECT alter_resource_plan('day', default_pool => '');
SELECT drop_pool('day', 'etl');
SELECT drop_pool('day', 'users');
SELECT drop_pool('day', 'users.bi.adhoc');
SELECT drop_pool('day', 'users', cascade => true), drop_pool('day', 'users', if_exists => true) AS again;
SELECT * FROM validate_resource_plan('day');
SELECT entity_name FROM pool_mappings WHERE plan_name = 'Day';
SELECT drop_pool_mapping('day', 'user', 'root'), drop_pool_mapping('day', 'user', 'root', true) AS again,
	   drop_pool_trigger('day', 'SLOW'), drop_pool_trigger('day', 'slow', true) AS again;

-- Bad input
CREATE FUNCTION pg_temp.attempt(call text) RETURNS text LANGUAGE plpgsql AS $$
BEGIN
	EXECUTE 'SELECT ' || call;
	RETURN 'accepted';
EXCEPTION WHEN OTHERS THEN
	RETURN SQLSTATE || ' ' || SQLERRM;
END $$;
SELECT pg_temp.attempt(call) FROM (VALUES
	($$create_resource_plan('DAY')$$),
	($$create_resource_plan('x', -1)$$),
	($$create_resource_plan('x', copy_from => 'none')$$),
	($$rename_resource_plan('day', '"NIGHT.1"')$$),
	($$alter_resource_plan('day', default_pool => 'none')$$),
	($$create_pool('day', 'ETL', 1, 1)$$),
	($$create_pool('day', 'none.x', 1, 1)$$),
	($$create_pool('day', 'etl.', 1, 1)$$),
	($$create_pool('day', 'a b', 1, 1)$$),
	($$create_pool('day', 'x', 'NaN', 1)$$),
	($$create_pool('day', 'x', 1.5, 1)$$),
	($$create_pool('day', 'x', 1, 0)$$),
	($$create_pool('day', 'x', 1, 1, 'lifo')$$),
	($$alter_pool('day', 'etl', new_name => 'etl.inner')$$),
	($$create_pool_mapping('day', 'role', 'x')$$),
	($$create_pool_mapping('day', 'user', 'x', 'none')$$),
	($$drop_pool_mapping('day', 'user', 'x')$$),
	($$create_pool_trigger('day', 'IDLE', 'a > 1', 'kill')$$),
	($$create_pool_trigger('day', 'x', 'a < 1', 'kill')$$),
	($$create_pool_trigger('day', 'x', 'a > 1', 'kill now')$$),
	($$create_pool_trigger('day', 'x', 'a > 1', 'move to')$$),
	($$create_pool_trigger('day', 'x', 'a > 1', 'kill', '{none}')$$)) c (call);

-- An engine that may not see the active plan is told so, rather than given no pool.
CREATE ROLE regress_engine;
SET ROLE regress_engine;
SELECT resolve_pool('Ann');
RESET ROLE;
SELECT grant_privilege('select, alter', 'resource_plan', '"night.1"', 'regress_engine') \gset
SET ROLE regress_engine;
SELECT resolve_pool('Ann'), (SELECT count(*) FROM resource_plans) AS plans;
SELECT deactivate_resource_plan('"night.1"');
RESET ROLE;

SELECT object_type, full_name FROM search('night*');
SELECT deactivate_resource_plan('day'), deactivate_resource_plan('"night.1"');
SELECT drop_resource_plan('"night.1"'), resolve_pool('Ann') IS NULL AS unmanaged;
SELECT event_type, payload ->> 'name' AS name FROM read_events(0)
WHERE event_type <> 'alter_resource_plan';
SELECT * FROM check_integrity();

DISCARD TEMP;
DROP ROLE regress_engine;
DROP EXTENSION catalog;
