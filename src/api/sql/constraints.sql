-- Constraints

-- A foreign key does not tell the caller of a table that it may not see.
CREATE VIEW catalog.constraints WITH (security_barrier) AS
SELECT t.catalog_name, t.database_name, t.table_name, t.full_name,
       constraint_name, constraint_type, columns,
       r.full_name AS referenced_table,
       CASE WHEN r.full_name IS NOT NULL THEN referenced_columns END AS referenced_columns,
       expression, enable, validate, rely
FROM catalog_internal.visible_tables t
CROSS JOIN LATERAL (SELECT * FROM catalog_internal.constraints WHERE table_id = t.id OFFSET 0) c
LEFT JOIN LATERAL (SELECT full_name FROM catalog_internal.visible_tables
                   WHERE id = c.referenced_id OFFSET 0) r ON true;
COMMENT ON VIEW catalog.constraints IS 'constraints, which engines may enforce or rely on';

GRANT SELECT ON catalog.constraints TO PUBLIC;

CREATE FUNCTION catalog.add_constraint(
    name text, constraint_name text, constraint_type text, columns text[] = NULL,
    referenced_table text = NULL, referenced_columns text[] = NULL, expression text = NULL,
    enable boolean = false, validate boolean = false, rely boolean = false,
    if_not_exists boolean = false)
RETURNS boolean
AS 'MODULE_PATHNAME', 'catalog_sql_add_constraint' LANGUAGE c;
COMMENT ON FUNCTION catalog.add_constraint IS 'record a primary key, unique, foreign key, not null, default or check constraint';

CREATE FUNCTION catalog.alter_constraint(
    name text, constraint_name text, new_name text = NULL,
    enable boolean = NULL, validate boolean = NULL, rely boolean = NULL)
RETURNS void
AS 'MODULE_PATHNAME', 'catalog_sql_alter_constraint' LANGUAGE c;
COMMENT ON FUNCTION catalog.alter_constraint IS 'rename a constraint or change its flags';

CREATE FUNCTION catalog.drop_constraint(name text, constraint_name text, if_exists boolean = false)
RETURNS boolean
AS 'MODULE_PATHNAME', 'catalog_sql_drop_constraint' LANGUAGE c;
COMMENT ON FUNCTION catalog.drop_constraint IS 'remove a constraint';
