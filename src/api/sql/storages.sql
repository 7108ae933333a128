-- Storage roots

CREATE FUNCTION catalog_internal.is_writable_here(writable_in text)
RETURNS boolean
AS 'MODULE_PATHNAME', 'catalog_sql_is_writable_here' LANGUAGE c STABLE;

CREATE VIEW catalog.storages WITH (security_barrier) AS
SELECT storage_name, full_name, location, shown_options AS options,
       catalog_internal.is_writable_here(writable_in) AS is_writable,
       catalog_internal.role_name(owner) AS owner, created_at
FROM catalog_internal.storages
WHERE catalog_internal.may_select(NULL, NULL, id, owner);
COMMENT ON VIEW catalog.storages IS 'the roots beneath which files can be reached, without their secrets';

GRANT SELECT ON catalog.storages TO PUBLIC;

CREATE FUNCTION catalog.create_storage(name text, location text, options jsonb = NULL)
RETURNS boolean
AS 'MODULE_PATHNAME', 'catalog_sql_create_storage' LANGUAGE c;
COMMENT ON FUNCTION catalog.create_storage IS 'let the catalog reach the files beneath a local directory or an S3 prefix';

CREATE FUNCTION catalog.alter_storage(name text, options jsonb = NULL, writable boolean = NULL)
RETURNS void
AS 'MODULE_PATHNAME', 'catalog_sql_alter_storage' LANGUAGE c;
COMMENT ON FUNCTION catalog.alter_storage IS 'change a storage root''s options, or whether this database may write to it';

CREATE FUNCTION catalog.drop_storage(name text, if_exists boolean = false)
RETURNS boolean
AS 'MODULE_PATHNAME', 'catalog_sql_drop_storage' LANGUAGE c;
COMMENT ON FUNCTION catalog.drop_storage IS 'forget a storage root, leaving its files and tables alone';
