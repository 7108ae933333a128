--
-- The public functions, types and view columns are those of test/release/api.txt
--
CREATE EXTENSION catalog;
\set ECHO none
\i test/release/api.sql
\set ECHO all
CREATE TEMP TABLE listed_api (entry text);
\copy listed_api FROM 'test/release/api.txt' (FORMAT csv, DELIMITER E'\x01', QUOTE E'\x02')
\pset format unaligned

-- Users rely on these.  Put them back.
SELECT entry AS "removed or changed, which breaks users"
FROM (TABLE listed_api EXCEPT TABLE installed_api) lost ORDER BY 1;

SELECT entry AS "new: run tools/record api, and commit the list"
FROM (TABLE installed_api EXCEPT TABLE listed_api) gained ORDER BY 1;

DROP EXTENSION catalog;
