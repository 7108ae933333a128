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
