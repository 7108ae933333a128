--
-- Partitions as foreign tables: writing, and privileges
--
CREATE EXTENSION catalog;
SET DateStyle = ISO;
SET search_path = public, catalog;

SELECT create_database('sales', 's3://lake'),
	   create_table('sales.orders', 'id bigint', 'dt date, region string'),
	   create_table('sales.hits', 'line string', 'hour int, site string not null') \gset
IMPORT FOREIGN SCHEMA sales FROM SERVER catalog INTO public;

-- The events since this was last called.
CREATE TEMP TABLE seen AS SELECT max(event_id) AS id FROM read_events(0);
CREATE FUNCTION pg_temp.news() RETURNS TABLE (event_type text, partitions int, payload jsonb) LANGUAGE sql AS $$
	WITH new AS (SELECT e.* FROM seen, read_events(id) e),
		 noted AS (UPDATE seen SET id = greatest(id, (SELECT max(event_id) FROM new)))
	SELECT event_type, coalesce(jsonb_array_length(payload -> 'partitions'), 1),
		   CASE WHEN coalesce(jsonb_array_length(payload -> 'partitions'), 1) < 3 THEN payload - 'table_location' END
	FROM new ORDER BY event_id
$$;
\set QUIET off

--
-- INSERT and COPY add, with one event.
--
INSERT INTO orders (dt, region)
SELECT d::date, 'eu' FROM generate_series(date '2026-01-01', date '2026-12-31', '1 day') d;
INSERT INTO orders (dt, region, _location, _properties, _row_count)
VALUES ('2025-01-01', 'a/b', NULL, '{"n": 1}', 5), (NULL, '', '/nowhere', NULL, NULL)
RETURNING dt, region IS NULL AS no_region, _partition, _location, _properties, _created_at = now() AS now;
COPY hits (hour, site, _total_bytes) FROM stdin;
1	a	10
2	a	\N
3	a	30
\.
SELECT * FROM pg_temp.news();

-- A name chooses the spelling.
INSERT INTO hits (_partition) VALUES ('site=a/hour=07') RETURNING hour, site, _location;
INSERT INTO hits (hour, _partition) VALUES (8, 'hour=08/site=a');
INSERT INTO hits (hour, _partition) VALUES (8, 'hour=09/site=a');

-- The model's rules hold, and a failure leaves nothing.
INSERT INTO hits VALUES (4, 'a'), (1, 'a');
INSERT INTO hits VALUES (4, 'a'), (4, 'a');
INSERT INTO hits VALUES (4, NULL);
INSERT INTO hits (hour, site, _properties) VALUES (4, 'a', '[]');
INSERT INTO hits (hour, site, _row_count) VALUES (4, 'a', -1);
INSERT INTO hits VALUES (1, 'a'), (4, 'a'), (4, 'a') ON CONFLICT DO NOTHING RETURNING _partition;
INSERT INTO hits VALUES (1, 'a'), (4, 'a') ON CONFLICT DO NOTHING;
EXPLAIN (COSTS OFF) INSERT INTO hits VALUES (99, 'a');

-- A statement does not meet its own rows.
INSERT INTO hits SELECT hour, 'b' FROM hits WHERE hour < 3;
SELECT event_type, partitions FROM pg_temp.news();

--
-- UPDATE relocates, alters and renames.
--
UPDATE orders SET _location = replace(_location, 's3://lake', 's3://new') WHERE dt > '2026-06-30';
UPDATE orders SET _location = NULL WHERE dt = '2026-12-31' RETURNING _location;
UPDATE orders SET _total_bytes = 7 WHERE region = 'a/b' RETURNING _properties;
UPDATE orders SET _properties = _properties - 'n', _row_count = NULL WHERE region = 'a/b' RETURNING _properties;
UPDATE hits SET _row_count = hour WHERE site = 'b';
UPDATE orders SET region = region, _location = _location;
UPDATE orders SET _created_at = '2000-01-01';
SELECT * FROM pg_temp.news();

-- Every partition moves once, onto the name that its neighbour leaves, and keeps its
-- location and its statistics.
SELECT count(set_column_statistics('sales.orders', 'id', jsonb_build_object('max', day),
								   format('dt=2026-01-0%s/region=eu', day))::text)
FROM generate_series(1, 3) day;
UPDATE orders SET dt = dt + 1 WHERE region = 'eu';
SELECT count(*), min(dt), max(dt), min(_location), max(_location) FROM orders WHERE region = 'eu';
SELECT partition_name, max FROM column_statistics ORDER BY 1;
SELECT event_type, partitions FROM pg_temp.news() WHERE event_type LIKE '%partition';

-- A key that is not assigned keeps its spelling.
UPDATE hits SET site = 'c', _location = '/c' WHERE hour = 7 RETURNING _partition, _location;
UPDATE hits SET _partition = 'hour=8/site=a' WHERE hour = 8 RETURNING hour, _location;
UPDATE hits SET hour = 3 - hour WHERE site = 'b' RETURNING hour, _location;
SELECT * FROM pg_temp.news();
UPDATE hits SET hour = 2 WHERE hour = 1;
UPDATE hits SET hour = 50;

-- A row that a join finds twice is changed once.
UPDATE hits SET hour = hour + 10 FROM (VALUES (4), (4)) v (n) WHERE hour = n RETURNING hour;
DELETE FROM hits USING (VALUES (14), (14)) v (n) WHERE hour = n RETURNING hour;

--
-- DELETE drops, which can be undone.
--
DELETE FROM orders WHERE dt < '2026-01-03' RETURNING _location;
DELETE FROM orders WHERE dt > '2026-12-01' OR dt IS NULL;
DELETE FROM orders WHERE region = 'none';
SELECT undrop_partitions('sales.orders', $$region = 'a/b'$$);

-- One statement can free names and take them again.
WITH gone AS (DELETE FROM hits WHERE site = 'b' RETURNING hour, site)
INSERT INTO hits TABLE gone;
WITH gone AS (DELETE FROM hits WHERE site = 'b' AND hour = 1 RETURNING hour, site)
INSERT INTO hits TABLE gone ON CONFLICT DO NOTHING;
SELECT event_type, partitions FROM pg_temp.news();
SELECT _partition, _location, _total_bytes FROM hits;

-- A large statement makes an event of every 100,000, but its renames stay together.
BEGIN;
INSERT INTO hits SELECT n, 'z' FROM generate_series(1, 100001) n;
UPDATE hits SET hour = hour + 1 WHERE site = 'z';
SELECT event_type, partitions FROM pg_temp.news();
ROLLBACK;

-- An AFTER trigger sees what fired it.
CREATE FUNCTION pg_temp.report() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
	RAISE NOTICE '% leaves %', TG_OP, ARRAY(SELECT hour FROM hits WHERE site = 't');
	RETURN NULL;
END $$;
CREATE TRIGGER report AFTER INSERT OR UPDATE OR DELETE ON hits EXECUTE FUNCTION pg_temp.report();
INSERT INTO hits VALUES (1, 't'), (2, 't');
UPDATE hits SET hour = hour + 10 WHERE site = 't';
DELETE FROM hits WHERE site = 't';
DROP TRIGGER report ON hits;

-- Rows can be routed from a partitioned table.
CREATE TABLE all_hits (site text, hour int) PARTITION BY LIST (site);
CREATE FOREIGN TABLE routed PARTITION OF all_hits FOR VALUES IN ('r')
SERVER catalog OPTIONS (table_name 'hive.sales.hits');
INSERT INTO all_hits VALUES ('r', 1), ('r', 2);
DELETE FROM all_hits WHERE site = 'r' RETURNING *;
DROP TABLE all_hits;

-- A listener can veto.
CREATE FUNCTION veto(event jsonb) RETURNS void LANGUAGE plpgsql AS $$ BEGIN RAISE 'vetoed'; END $$;
\set QUIET on
\set VERBOSITY terse
SELECT create_listener('veto', 'public.veto', 'before', '{rename_partition}');
UPDATE hits SET hour = hour + 100;
SELECT drop_listener('veto');
DROP FUNCTION veto;

--
-- Both PostgreSQL's privileges and the lake's are needed.
--
CREATE ROLE regress_reader;
CREATE ROLE regress_writer;
CREATE ROLE regress_guest;
CREATE SCHEMA open;
GRANT ALL ON SCHEMA open TO PUBLIC;
GRANT ALL ON orders, hits TO regress_reader, regress_writer;
SELECT grant_privilege('select', 'table', 'sales.hits', 'regress_reader'),
	   grant_privilege('select, update', 'table', 'sales.hits', 'regress_writer'),
	   grant_privilege('update', 'table', 'sales.orders', 'regress_writer') \gset

SET ROLE regress_reader;
IMPORT FOREIGN SCHEMA sales FROM SERVER catalog INTO open;
SELECT relname FROM pg_class WHERE relnamespace = 'open'::regnamespace;
SELECT count(*) FROM open.hits;
SELECT count(*) FROM orders;
INSERT INTO hits VALUES (20, 'a');
UPDATE hits SET hour = 0 WHERE false;
DELETE FROM hits;
GRANT ALL ON open.hits TO regress_guest;

SET ROLE regress_writer;
INSERT INTO orders VALUES ('2030-01-01', 'eu');
INSERT INTO orders VALUES ('2030-01-02', 'eu') RETURNING _location;
DELETE FROM orders;
CREATE VIEW open.site_a AS SELECT hour, site FROM hits WHERE site = 'a' WITH CHECK OPTION;
CREATE VIEW open.invoked WITH (security_invoker) AS SELECT hour FROM hits;
GRANT ALL ON open.site_a, open.invoked TO regress_guest;

-- Owning a foreign table lends nothing, but a view has its owner's privileges.
SET ROLE regress_guest;
IMPORT FOREIGN SCHEMA sales FROM SERVER catalog INTO open;
SELECT count(*) FROM open.hits;
SELECT count(*) FROM open.invoked;
INSERT INTO open.site_a VALUES (20, 'a') RETURNING hour, current_user;
INSERT INTO open.site_a VALUES (20, 'b');
INSERT INTO open.site_a VALUES (20, 'a');
UPDATE open.site_a SET hour = 21 WHERE hour = 20 RETURNING hour, current_user;
DELETE FROM open.site_a WHERE hour = 21 RETURNING hour, current_user;
SELECT count(*), current_user FROM open.site_a WHERE site <> current_user;

-- A kept plan notices a revoke.
PREPARE counted AS SELECT count(*) FROM open.site_a;
EXECUTE counted;
RESET ROLE;
SELECT actor, event_type FROM read_events(0) ORDER BY event_id DESC LIMIT 3;
SELECT revoke_privilege('select', 'table', 'sales.hits', 'regress_writer') \gset
SET ROLE regress_guest;
EXECUTE counted;
RESET ROLE;

SELECT * FROM check_integrity();
DEALLOCATE counted;
DISCARD TEMP;
DROP VIEW open.site_a, open.invoked;
DROP FOREIGN TABLE orders, hits, open.hits;
DROP SCHEMA open;
DROP EXTENSION catalog;
DROP ROLE regress_reader, regress_writer, regress_guest;
