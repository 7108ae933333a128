-- Bearer tokens

CREATE FUNCTION catalog_internal.may_manage_tokens(role oid)
RETURNS boolean
AS 'MODULE_PATHNAME', 'catalog_sql_may_manage_tokens' LANGUAGE c STABLE STRICT;

CREATE VIEW catalog.tokens WITH (security_barrier) AS
SELECT token_id, catalog_internal.role_name(role) AS role, comment,
       created_by, created_at, expires_at
FROM catalog_internal.tokens
WHERE catalog_internal.may_manage_tokens(role) AND catalog_internal.role_name(role) IS NOT NULL;
COMMENT ON VIEW catalog.tokens IS 'the tokens of the caller''s roles, without their secrets';

GRANT SELECT ON catalog.tokens TO PUBLIC;

CREATE FUNCTION catalog.create_token(role text, expires_in interval = NULL, comment text = NULL)
RETURNS text
AS 'MODULE_PATHNAME', 'catalog_sql_create_token' LANGUAGE c;
COMMENT ON FUNCTION catalog.create_token IS 'make a secret with which a gateway''s client acts as a role, by default for 90 days';

CREATE FUNCTION catalog.revoke_token(token text, if_exists boolean = false)
RETURNS boolean
AS 'MODULE_PATHNAME', 'catalog_sql_revoke_token' LANGUAGE c;
COMMENT ON FUNCTION catalog.revoke_token IS 'end a token, given itself or its token_id';
