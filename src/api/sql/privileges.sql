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
