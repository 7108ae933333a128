--
-- Bearer tokens, and acting as another role
--
CREATE EXTENSION catalog;
SET search_path = catalog;
CREATE ROLE regress_etl;
CREATE ROLE regress_ann IN ROLE regress_etl;
CREATE ROLE regress_login;

-- Of all that a gateway calls, this takes an identity and does the least with it.
CREATE FUNCTION pg_temp.admits(role text, token text) RETURNS text LANGUAGE plpgsql AS $$
BEGIN
	CALL finish_file_work('{}', role, token);
	RETURN 'yes';
EXCEPTION WHEN OTHERS THEN
	RETURN SQLSTATE || ' ' || SQLERRM;
END $$;

-- A member of a role can make a token for it.  Only the hash is kept.
SET ROLE regress_ann;
SELECT create_token('regress_etl', comment => 'nightly') AS etl,
	   create_token('regress_ann', '1 hour') AS ann \gset
SELECT :'etl' ~ '^cat_[0-9a-f]{16}_[0-9a-f]{64}$' AS well_formed;
SELECT role, comment, created_by, starts_with(:'etl', token_id) AS is_etl,
	   round(extract(epoch FROM expires_at - created_at) / 86400) AS days
FROM tokens ORDER BY role;
RESET ROLE;
SELECT count(*) FILTER (WHERE strpos(t::text, right(:'etl', 64)) > 0) AS in_clear,
	   count(*) FILTER (WHERE hash = sha256(:'etl')) AS hashed
FROM catalog_internal.tokens t;

-- Nobody else can, and nobody can for a superuser.
SET ROLE regress_etl;
SELECT create_token('regress_ann');
SELECT create_token('regress_missing');
SELECT role FROM tokens;
RESET ROLE;
CREATE ROLE regress_root SUPERUSER;
SELECT create_token('regress_root');
SELECT create_token('regress_etl', '0');
SELECT create_token('regress_etl', '-1 day');

-- A login needs no privilege to present a token, but membership to name a role.
SET ROLE regress_login;
SELECT count(*) FROM tokens;
SELECT what, pg_temp.admits(role, token) FROM (VALUES
	('a token', NULL, :'etl'),
	('a token, which outranks a role', 'regress_ann', :'etl'),
	('a bad token, which does not fall back', 'regress_login', :'etl' || '0'),
	('only the id', NULL, left(:'etl', 20)),
	('an empty token', NULL, ''),
	('its own role', 'regress_login', NULL),
	('another role', 'regress_etl', NULL),
	('a missing role', 'regress_missing', NULL),
	('everybody', 'public', NULL)) attempts (what, role, token);
RESET ROLE;

-- A token follows its role through a rename, and sleeps while that is a superuser.
ALTER ROLE regress_etl RENAME TO regress_ingest;
SELECT pg_temp.admits(NULL, :'etl');
ALTER ROLE regress_ingest SUPERUSER;
SELECT pg_temp.admits(NULL, :'etl');
ALTER ROLE regress_ingest NOSUPERUSER;

-- Whoever has a token can revoke it; by its id, only a member of its role can.
SET ROLE regress_login;
SELECT revoke_token(left(:'etl', 20));
SELECT revoke_token(:'ann');
SELECT revoke_token(:'ann', if_exists => true);
SET ROLE regress_ann;
SELECT revoke_token(left(:'etl', 20));
SELECT pg_temp.admits(NULL, :'etl') AS etl, pg_temp.admits(NULL, :'ann') AS ann;
RESET ROLE;

-- Tokens end with their time or their role, and maintenance removes them.
SELECT create_token('regress_ann', '1 microsecond') AS brief,
	   create_token('regress_ingest') AS orphan, create_token('regress_ann') AS kept \gset
DROP ROLE regress_ingest;
CREATE ROLE regress_ingest;
SELECT pg_temp.admits(NULL, :'brief') AS brief, pg_temp.admits(NULL, :'orphan') AS orphan;
CALL run_maintenance();
SELECT hash = sha256(:'kept') AS is_kept FROM catalog_internal.tokens;

DISCARD TEMP;
DROP ROLE regress_ingest, regress_ann, regress_login, regress_root;
DROP EXTENSION catalog;
