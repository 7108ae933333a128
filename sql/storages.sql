--
-- The register of storage roots
--
-- Nothing here touches a file; test/t/storage.pl and test/engines/test_s3.py do.
--
CREATE EXTENSION catalog;
SET search_path = catalog;
\pset format unaligned
\pset tuples_only on

CREATE FUNCTION pg_temp.refusal(location text, options jsonb = NULL) RETURNS text
LANGUAGE plpgsql AS $$
DECLARE
	detail text;
BEGIN
	PERFORM create_storage('refused', location, options);
	RAISE 'it was accepted';
EXCEPTION WHEN OTHERS THEN
	GET STACKED DIAGNOSTICS detail = PG_EXCEPTION_DETAIL;
	RETURN rtrim(format('%s %s. %s', SQLSTATE, SQLERRM, detail));
END $$;

-- A root need not exist yet, and registering one makes no request.
SELECT create_storage('Disk', 'file:/regress_lake');
SELECT create_storage('"eu.lake"', 's3a://lake/eu',
	'{"endpoint": "http://127.0.0.1:1", "path_style": true, "access_key_id": "hunter1",
	  "secret_access_key": "hunter2", "session_token": "hunter3"}');
SELECT storage_name, full_name, location, options, is_writable FROM storages ORDER BY 1;

-- Names have one part, and match regardless of case.
SELECT create_storage('disk', '/regress_other');
SELECT create_storage('eu.lake', '/regress_other');

-- Options merge, and null removes one.
SELECT alter_storage('"eu.lake"', '{"region": "eu-west-1", "path_style": null, "secret_access_key": "hunter4"}');
SELECT alter_storage('"eu.lake"', '{"secret_access_key": null}');
SELECT alter_storage('DISK', writable => false);
SELECT alter_storage('DISK', writable => false);
SELECT storage_name, options, is_writable FROM storages ORDER BY 1;

-- Events show what the view does.  A call that changed nothing has none.
SELECT event_type, catalog_name, payload FROM read_events(0);

-- What cannot be a root.  No error quotes a value, which might be a secret.
SELECT pg_temp.refusal(location) FROM unnest(ARRAY[
	'lake', 'hdfs://namenode/lake', 'gs://lake', 'file://elsewhere/lake', '/', 's3:///lake',
	's3://hunter1:hunter2@lake']) location;
SELECT pg_temp.refusal('/regress_lake', '{"region": "eu-west-1"}');
SELECT pg_temp.refusal('s3://lake', options) FROM unnest(ARRAY[
	'"hunter2"', '{"secret_access_key": ["hunter2"]}', '{"password": "hunter2"}',
	'{"secret_access_key": "hunter2"}', '{"session_token": "hunter3"}',
	'{"access_key_id": "hunter1\r\nx: y", "secret_access_key": "hunter2"}',
	'{"endpoint": "http://hunter1:hunter2@127.0.0.1"}', '{"endpoint": "file:///hunter2"}',
	'{"endpoint": "http://127.0.0.1/hunter2"}', '{"region": "hunter2/"}',
	'{"path_style": "hunter2"}', '{"timeout": 0}', '{"profile": "hunter2"}',
	'{"endpoint": "http://127.0.0.1", "path_style": false}', '{"ca_file": "hunter2"}',
	'{"credentials_file": "hunter2"}', '{"credentials_file": "/regress_lake/missing"}',
	'{"credentials_file": "/keys", "access_key_id": "hunter1"}']::jsonb[]) options;

-- A root lies in no catalog, so only its own grants count.
CREATE ROLE regress_analyst;
SELECT grant_privilege('all', 'catalog', 'hive', 'regress_analyst');
SET ROLE regress_analyst;
SELECT count(*) FROM storages;
SELECT drop_storage('disk');
RESET ROLE;
SELECT grant_privilege('select', 'storage', 'disk', 'regress_analyst');
SELECT set_owner('storage', '"eu.lake"', 'regress_analyst');
SELECT object_type, full_name, grantee, privilege FROM privileges WHERE object_type = 'storage';

-- An owner may grant and drop, but could send the keys elsewhere if it might alter.
SET ROLE regress_analyst;
SELECT storage_name, owner = current_user, has_privilege('update', 'storage', full_name)
FROM storages ORDER BY 1;
SELECT drop_storage('disk');
SELECT alter_storage('"eu.lake"', '{"endpoint": "http://127.0.0.1:2"}');
SELECT drop_storage('"eu.lake"');
SELECT event_type, payload ->> 'name' FROM events WHERE event_type LIKE '%storage' ORDER BY 1, 2;
RESET ROLE;

-- A root's grants do not pass to a new one of its name.
SELECT drop_storage('disk'), drop_storage('disk', if_exists => true);
SELECT create_storage('disk', '/regress_lake');
SELECT has_privilege('select', 'storage', 'disk', 'regress_analyst');

SELECT * FROM check_integrity();
DISCARD TEMP;
DROP ROLE regress_analyst;
DROP EXTENSION catalog;
