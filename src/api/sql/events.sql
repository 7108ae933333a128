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
