--
-- Tables that are a pointer to a metadata file
--
CREATE EXTENSION catalog;
SET search_path = catalog;

CREATE TEMP VIEW pointers AS SELECT table_name, version, metadata_location FROM tables ORDER BY 1;

--
-- Registering reads no file.  The table's location is inferred from the path.
--
SELECT register_table('clicks', 's3://lake/clicks/metadata/0.json', properties => '{"a": 1}'),
	   register_table('d', 's3://lake/d/v1', 'DELTA');
SELECT table_name, table_type, format, location, version, properties FROM tables ORDER BY 1;

SELECT register_table('CLICKS', '/x'); \echo :SQLSTATE
SELECT register_table('x', ''); \echo :SQLSTATE
SELECT register_table('x', '/x', 'parquet'); \echo :SQLSTATE

-- A commit may merge properties, and the location follows the pointer.
SELECT commit_table('clicks', 's3://lake/clicks/metadata/0.json', 's3://new/clicks/metadata/1.json',
					'{"a": null, "b": 2}');
SELECT location, properties FROM get_table('clicks');
SELECT register_table('clicks', '/ignored', if_not_exists => true);

-- Its definition is in its files.  Only commits make versions.
SELECT add_columns('clicks', 'a int'); \echo :SQLSTATE
SELECT alter_table('clicks', storage => '{"format": "orc"}'); \echo :SQLSTATE
SELECT alter_table('clicks', external => false); \echo :SQLSTATE
SELECT alter_table('clicks', comment => 'web'), rename_table('clicks', 'hits');
SELECT version, comment FROM get_table('hits');

SELECT create_table('plain', 'a int', location => '/plain');
SELECT commit_table('plain', 'v1', 'v2'); \echo :SQLSTATE
SELECT rollback_table('plain', 1); \echo :SQLSTATE
SELECT drop_table('plain'), drop_table('hits'), drop_table('d');
SELECT commit_table('d', 's3://lake/d/v1', 'v2'); \echo :SQLSTATE

--
-- A commit is a compare-and-swap.  A client that lost the reply can send it again,
-- even after another writer has moved on.
--
SELECT register_table('t', 'v1'), commit_table('t', 'v1', 'v2'), commit_table('t', 'v2', 'v3');
SELECT commit_table('t', 'v1', 'v2', '{"replayed": true}');
SELECT version, metadata_location, properties FROM get_table('t');
SELECT commit_table('t', 'v1', 'v2', on_replay => 'error'); \echo :SQLSTATE

-- Anything else has lost the race, and learns where the pointer is.
SELECT commit_table('t', 'v1', 'v2b'); \echo :SQLSTATE
SELECT commit_table('t', 'v1', 'v3'); \echo :SQLSTATE
SELECT commit_table('t', 'V3', 'v4'); \echo :SQLSTATE

SELECT commit_table('t', 'v3', ''); \echo :SQLSTATE
SELECT commit_table('t', 'v3', 'v4', on_replay => 'skip'); \echo :SQLSTATE

--
-- A rollback is a new version that points where an old one did.
--
SELECT rollback_table('t', 2);
SELECT version, metadata_location, previous_metadata_location, operation,
	   committed_by = current_user AS mine, committed_at <= now() AS dated
FROM table_history WHERE table_name = 't' ORDER BY 1;
SELECT rollback_table('t', 5); \echo :SQLSTATE
SELECT rollback_table('t', 0); \echo :SQLSTATE

--
-- commit_tables moves all the pointers or none.
--
SELECT register_table('a', 'a1');
\set both '[{"name": "a", "expected": "a1", "metadata_location": "a2"}, {"name": "t", "expected": "v2", "metadata_location": "v5"}]'
SELECT * FROM commit_tables(jsonb_set(:'both', '{1,expected}', '"v3"')); \echo :SQLSTATE
SELECT * FROM commit_tables(jsonb_set(:'both', '{1,name}', '"nothing"')); \echo :SQLSTATE
SELECT * FROM commit_tables(jsonb_set(:'both', '{1,name}', '"default.A"')); \echo :SQLSTATE
SELECT * FROM commit_tables(jsonb_set(:'both', '{0,metadata_location}', '""')); \echo :SQLSTATE
SELECT * FROM commit_tables(jsonb_set(:'both', '{0,properties}', '{"a": []}')); \echo :SQLSTATE
SELECT * FROM commit_tables(jsonb_set(:'both', '{0,propertes}', '{}')); \echo :SQLSTATE
SELECT * FROM commit_tables(:'both'::jsonb #- '{0,expected}'); \echo :SQLSTATE
SELECT * FROM commit_tables(:'both'::jsonb -> 0); \echo :SQLSTATE
SELECT * FROM commit_tables('[1]'); \echo :SQLSTATE
SELECT * FROM commit_tables('[]');
TABLE pointers;
SELECT * FROM commit_tables(:'both');

-- It can be replayed as a whole, but not in part.
SELECT * FROM commit_tables(:'both');
SELECT * FROM commit_tables(:'both', on_replay => 'error'); \echo :SQLSTATE
SELECT * FROM commit_tables(jsonb_set(:'both', '{0}',
	'{"name": "a", "expected": "a2", "metadata_location": "a3"}')); \echo :SQLSTATE
TABLE pointers;

--
-- Maintenance trims the versions that were superseded before the retention period.
--
SELECT register_table('busy', 'b1');
SELECT max(commit_table('busy', 'b' || i, 'b' || i + 1)) FROM generate_series(1, 1999) i;
CREATE TEMP VIEW kept AS
SELECT min(version), max(version), count(*) FROM table_history WHERE table_name = 'busy';

CALL run_maintenance();
TABLE kept;
UPDATE catalog_internal.history SET committed_at = now() - interval '31 days' WHERE version <= 1500;
CALL run_maintenance();
TABLE kept;

-- What is left still tells a replay from a lost race.  What is gone is not guessed.
SELECT commit_table('busy', 'b1499', 'b1500');
SELECT commit_table('busy', 'b1499', 'other'); \echo :SQLSTATE
SELECT commit_table('busy', 'b1498', 'b1499'); \echo :SQLSTATE
SELECT rollback_table('busy', 1499); \echo :SQLSTATE

-- The current version is never trimmed.
SET catalog.history_retention = '0';
CALL run_maintenance();
TABLE kept;
SELECT commit_table('busy', 'b2000', 'b2001');

SELECT * FROM check_integrity();
DISCARD TEMP;
DROP EXTENSION catalog;
