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
