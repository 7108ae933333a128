--
-- Scans read the leaves of the partitions' index themselves, in every shape
--
CREATE EXTENSION catalog;
SET search_path = catalog;
SET catalog.warehouse = '/w';

-- What the tables should hold.
CREATE TEMP TABLE model (tab text, n int, s text COLLATE "C");

-- A value that the index stores compressed, or one that it cannot compress.
CREATE FUNCTION pg_temp.value(tab text, i int) RETURNS text
RETURN CASE tab
	WHEN 'packed' THEN repeat('x', 900) || i
	WHEN 'wide' THEN i || '-' || (SELECT string_agg(encode(sha256(int4send(j)), 'hex'), '' ORDER BY j)
								  FROM generate_series(1, 14) j)
	ELSE i::text END;

CREATE PROCEDURE pg_temp.add(tab text, first int, last int, step int = 1) LANGUAGE plpgsql AS $$
DECLARE
	names text[];
BEGIN
	WITH added AS (
		INSERT INTO model SELECT tab, n, pg_temp.value(tab, i)
		FROM generate_series(first, last, step) n, generate_series(0, 4) i RETURNING n, s)
	SELECT array_agg(format('n=%s/s=%s', n, s)) INTO names FROM added;
	PERFORM add_partitions(tab, names);
END $$;

CREATE PROCEDURE pg_temp.drop(victim text, filter text) LANGUAGE plpgsql AS $$
BEGIN
	PERFORM drop_partitions(victim, filter => filter, purge => true);
	EXECUTE 'DELETE FROM model WHERE tab = $1 AND ' || filter USING victim;
END $$;

-- Lists, counts and pages through every table, and names what differs from the model.
CREATE FUNCTION pg_temp.differences() RETURNS SETOF text STABLE LANGUAGE plpgsql AS $$
DECLARE
	name text;
	filter text;
	wanted text[];
	half int;
BEGIN
	FOR name IN SELECT table_name FROM tables LOOP
		FOREACH filter IN ARRAY ARRAY[
			'true', 'n = 7', 'n > 9999', 'n BETWEEN 15 AND 390', 'n IN (0, 1, 2, 50, 199, 200, 399)',
			format('s = %L', pg_temp.value(name, 3)),
			format('n <> 8 AND s > %L', pg_temp.value(name, 2)), $f$s LIKE '%4'$f$]
		LOOP
			EXECUTE $q$SELECT ARRAY(SELECT format('n=%s/s=%s', n, s) FROM model WHERE tab = $1 AND $q$
				|| filter || ' ORDER BY n, s)' INTO wanted USING name;
			half := cardinality(wanted) / 2;
			IF wanted <> ARRAY(SELECT partition_name::text FROM get_partitions(name, filter))
				OR wanted[half + 1:] <>
					ARRAY(SELECT partition_name::text FROM get_partitions(name, filter, wanted[half]))
				OR cardinality(wanted) <> count_partitions(name, filter)
			THEN
				RETURN NEXT name || ': ' || left(filter, 40);
			END IF;
		END LOOP;
	END LOOP;
END $$;

--
-- An index with no page at all
--
SELECT count(create_table(name, 'c int', 'n int, s string'))
FROM unnest('{first,packed,empty,plain,wide,last}'::text[]) name;
SELECT pg_temp.differences();
BEGIN ISOLATION LEVEL SERIALIZABLE;
SELECT pg_temp.differences();
SELECT drop_partition('plain', 'n=1/s=1', if_exists => true);
COMMIT;

--
-- Neighbouring tables that grow in turns, so that pages split in the middle
--
DO $$
BEGIN
	FOR turn IN 0..3 LOOP
		CALL pg_temp.add('last', turn, 3, 4);
		CALL pg_temp.add('wide', turn, 59, 4);
		CALL pg_temp.add('plain', turn, 399, 4);
		CALL pg_temp.add('packed', turn, 199, 4);
		CALL pg_temp.add('first', turn, 3, 4);
	END LOOP;
END $$;
SELECT table_name, count_partitions(full_name) FROM tables ORDER BY 1;
SELECT pg_temp.differences();

--
-- Runs of dead entries, then of deleted pages, and then those pages in use again
--
CALL pg_temp.drop('plain', 'n BETWEEN 10 AND 380');
CALL pg_temp.drop('packed', 'n > 20');
CALL pg_temp.drop('wide', 'n < 50');
SELECT pg_temp.differences();
VACUUM (INDEX_CLEANUP ON) catalog_internal.partitions;
SELECT pg_temp.differences();
CALL pg_temp.add('plain', 11, 379, 2);
VACUUM (INDEX_CLEANUP ON) catalog_internal.partitions;
CALL pg_temp.add('wide', 0, 49);
SELECT pg_temp.differences();

--
-- Versions of one key that cannot be removed yet, which share an entry, and fill pages
--
BEGIN;
DECLARE before CURSOR FOR SELECT pg_temp.differences();
DO $$
BEGIN
	FOR turn IN 1..300 LOOP
		CALL pg_temp.drop('plain', 'n = 7');
		CALL pg_temp.add('plain', 7, 7);
		IF turn <= 40 THEN
			CALL pg_temp.drop('packed', 'n = 7');
			CALL pg_temp.add('packed', 7, 7);
		END IF;
	END LOOP;
END $$;
SELECT pg_temp.differences();
SAVEPOINT dropped;
SELECT drop_partitions('plain', '{n=7/s=0,n=7/s=1,n=7/s=4,n=8/s=0}');
ROLLBACK TO dropped;
CALL pg_temp.drop('plain', 'n = 8');

-- The cursor's snapshot sees the first version of each, and the partitions just dropped.
FETCH ALL before;
COMMIT;
SELECT pg_temp.differences();

--
-- A rebuilt index, and one that has been emptied
--
REINDEX TABLE catalog_internal.partitions;
SELECT pg_temp.differences();
SELECT sum(drop_partitions(full_name, filter => 'true')) = (SELECT count(*) FROM model) FROM tables;
TRUNCATE model;
VACUUM (INDEX_CLEANUP ON) catalog_internal.partitions;
SELECT pg_temp.differences();
CALL pg_temp.add('plain', 0, 9);
SELECT pg_temp.differences();

SELECT * FROM check_integrity();
DISCARD TEMP;
DROP EXTENSION catalog;
