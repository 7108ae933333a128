--
-- The views that Iceberg's JDBC catalog takes for its own tables
--
CREATE EXTENSION catalog;
SET search_path = catalog;

-- Clients go by row counts, so show them.
\set QUIET off

-- PyIceberg does this whenever it opens the catalog.
SELECT 1 FROM iceberg_tables;
SELECT 1 FROM iceberg_namespace_properties;

--
-- A first row implies its catalog and namespace.  Older clients omit the type.
--
INSERT INTO iceberg_tables (catalog_name, table_namespace, table_name, metadata_location)
VALUES ('lake', 'web.eu', 'clicks', 'v1');
INSERT INTO iceberg_tables VALUES ('lake', 'web.eu', 'daily', 'w1', NULL, 'VIEW');
SELECT * FROM iceberg_tables ORDER BY table_name;
SELECT full_name, table_type, format FROM tables ORDER BY 1;
SELECT full_name, levels FROM databases;

-- A duplicate is a unique violation, with the words that Java looks for.
INSERT INTO iceberg_tables VALUES ('lake', 'web.eu', 'clicks', 'x'); \echo :SQLSTATE
INSERT INTO iceberg_tables VALUES ('lake', 'web.eu', 'DAILY', 'x'); \echo :SQLSTATE

-- Clients compare names exactly, and would never find this row again.
INSERT INTO iceberg_tables VALUES ('lake', 'WEB.eu', 'other', 'x'); \echo :SQLSTATE

INSERT INTO iceberg_tables VALUES ('lake', 'web.eu', 'other', NULL); \echo :SQLSTATE
INSERT INTO iceberg_tables VALUES ('lake', '', 'other', 'x'); \echo :SQLSTATE
INSERT INTO iceberg_tables VALUES ('lake', 'web.eu', 'other', 'x', NULL, 'INDEX'); \echo :SQLSTATE
UPDATE iceberg_tables SET iceberg_type = 'TABLE' WHERE table_name = 'daily'; \echo :SQLSTATE
SELECT drop_table('lake."web.eu".daily'); \echo :SQLSTATE

-- Tables of other formats are hidden, but their names are taken.
SELECT create_table('lake."web.eu".plain', 'a int', location => '/plain'),
	   register_table('lake."web.eu".delta', 'd1', 'delta');
SELECT table_name FROM iceberg_tables ORDER BY 1;
INSERT INTO iceberg_tables VALUES ('lake', 'web.eu', 'plain', 'x'); \echo :SQLSTATE

--
-- A commit that loses updates no row, which tells the client to retry.
--
PREPARE swap AS
UPDATE iceberg_tables SET metadata_location = $2, previous_metadata_location = $1
WHERE catalog_name = 'lake' AND table_namespace = 'web.eu' AND table_name = 'clicks'
  AND metadata_location = $1 AND (iceberg_type = 'TABLE' OR iceberg_type IS NULL);
EXECUTE swap('v1', 'v2');
EXECUTE swap('v1', 'v2b');

-- It is the same change as commit_table(), with the same history.
SELECT commit_table('lake."web.eu".clicks', 'v1', 'v2') AS replay,
	   commit_table('lake."web.eu".clicks', 'v2', 'v3');

-- In these two, a commit slips in after the UPDATE has read its row.  The trigger
-- compares again, so the first loses; a rename neither compares nor writes.
UPDATE iceberg_tables SET metadata_location = 'lost' || commit_table('lake."web.eu".clicks', 'v3', 'v4')
WHERE table_name = 'clicks' AND metadata_location = 'v3';
UPDATE iceberg_tables SET table_namespace = 'web.us',
	table_name = 'clicks_' || commit_table('lake."web.eu".clicks', 'v4', 'v5')
WHERE table_name = 'clicks';
SELECT * FROM iceberg_tables WHERE table_namespace = 'web.us';
SELECT string_agg(metadata_location, ' ' ORDER BY version) FROM table_history WHERE table_name = 'clicks_5';

UPDATE iceberg_tables SET table_namespace = 'web.eu', table_name = 'daily'
WHERE table_name = 'clicks_5'; \echo :SQLSTATE

-- A delete is a drop, and can be undone.
DELETE FROM iceberg_tables WHERE table_name = 'clicks_5';
DELETE FROM iceberg_tables WHERE table_name = 'clicks_5';
SELECT undrop_table('lake."web.us".clicks_5');

--
-- Every database shows at least the row "exists".  "location" and "comment" are
-- the database's own.
--
INSERT INTO iceberg_namespace_properties VALUES
	('lake', 'ads', 'location', 's3://ads'), ('lake', 'ads', 'exists', 'true'),
	('lake', 'ads', 'comment', 'paid'), ('lake', 'ads', 'team', 'a'), ('lake', 'ads', 'tmp', '');
SELECT * FROM iceberg_namespace_properties ORDER BY 2, 3;
INSERT INTO iceberg_namespace_properties VALUES ('lake', 'ads', 'exists', 'true'); \echo :SQLSTATE
INSERT INTO iceberg_namespace_properties VALUES ('lake', 'ads', 'team', 'b'); \echo :SQLSTATE
INSERT INTO iceberg_namespace_properties VALUES ('lake', 'ads', 'other', NULL); \echo :SQLSTATE
UPDATE iceberg_namespace_properties SET namespace = 'x' WHERE namespace = 'ads'; \echo :SQLSTATE

-- Java checks that the count is its number of keys, changed or not.
UPDATE iceberg_namespace_properties
SET property_value = CASE property_key WHEN 'team' THEN 'b' WHEN 'comment' THEN 'paid' END
WHERE namespace = 'ads' AND property_key IN ('team', 'comment');
DELETE FROM iceberg_namespace_properties WHERE namespace = 'ads' AND property_key IN ('tmp', 'absent');
SELECT location, comment, properties FROM get_database('lake.ads');

-- Deleting all its rows drops a namespace; deleting only "exists" does not.
DELETE FROM iceberg_namespace_properties WHERE namespace = 'ads' AND property_key = 'exists';
SELECT database_exists('lake.ads');
DELETE FROM iceberg_namespace_properties WHERE namespace = 'ads';
SELECT database_exists('lake.ads');

-- Properties that the view cannot show do not keep it alive.
SELECT create_database('lake.odd', properties => '{"location": "a", "comment": "b", "exists": "c"}');
DELETE FROM iceberg_namespace_properties WHERE namespace = 'odd';
SELECT database_exists('lake.odd');

-- One with Iceberg tables lives on through them, as in a plain JDBC catalog.
DELETE FROM iceberg_namespace_properties WHERE namespace = 'web.us';
SELECT table_exists('lake."web.us".clicks_5');

-- One that only looks empty to these clients is refused, and keeps its properties.
SELECT alter_database('lake."web.eu"', comment => 'kept');
DELETE FROM iceberg_tables WHERE table_namespace = 'web.eu';
DELETE FROM iceberg_namespace_properties WHERE namespace = 'web.eu'; \echo :SQLSTATE
SELECT comment FROM get_database('lake."web.eu"');

--
-- Migration copies the two tables of an existing catalog, in either order.
--
CREATE TEMP TABLE old_tables (catalog_name varchar(255), table_namespace varchar(255),
	table_name varchar(255), metadata_location varchar(1000),
	previous_metadata_location varchar(1000), iceberg_type varchar(5));
CREATE TEMP TABLE old_properties (catalog_name varchar(255), namespace varchar(255),
	property_key varchar(255), property_value varchar(1000));
INSERT INTO old_tables VALUES
	('old', 'a', 't', '/t/metadata/2.json', '/t/metadata/1.json', 'TABLE'),
	('old', 'a', 'v', '/v/metadata/1.json', NULL, 'VIEW'),
	('old', 'a.b', 'u', '/u/metadata/1.json', NULL, 'TABLE');
INSERT INTO old_properties VALUES
	('old', 'a', 'exists', 'true'), ('old', 'a', 'location', '/a'), ('old', 'empty', 'exists', 'true');

-- The only difference is that a namespace implied by its tables now shows a row.
CREATE TEMP VIEW differences AS
SELECT t::text AS difference FROM iceberg_tables t
WHERE catalog_name = 'old' AND t::text NOT IN (SELECT o::text FROM old_tables o)
UNION ALL (SELECT o::text FROM old_tables o EXCEPT SELECT t::text FROM iceberg_tables t)
UNION ALL SELECT p::text FROM iceberg_namespace_properties p
WHERE catalog_name = 'old' AND p::text NOT IN (SELECT o::text FROM old_properties o)
UNION ALL (SELECT o::text FROM old_properties o EXCEPT SELECT p::text FROM iceberg_namespace_properties p);

BEGIN;
INSERT INTO iceberg_tables SELECT * FROM old_tables;
INSERT INTO iceberg_namespace_properties SELECT * FROM old_properties;
TABLE differences;
ROLLBACK;

INSERT INTO iceberg_namespace_properties SELECT * FROM old_properties;
INSERT INTO iceberg_tables SELECT * FROM old_tables;
TABLE differences;

\set QUIET on
SELECT * FROM check_integrity();
DISCARD TEMP;
DROP EXTENSION catalog;
