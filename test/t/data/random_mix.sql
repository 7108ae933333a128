-- Every operation, on so few names that they keep colliding.
--
-- In a statement, %1$s and %2$s are databases, %3$s and %4$s table names, %5$s and
-- %6$s small numbers, and %7$s a large one.  Names that start with "h" are Hive
-- tables, and those with "i" Iceberg's.

CREATE TABLE operations (weight int, statement text);
INSERT INTO operations VALUES
    (8, $$SELECT create_database('%1$s', if_not_exists => true)$$),
    (1, $$SELECT alter_database('%1$s', comment => '%7$s')$$),
    (2, $$SELECT rename_database('%1$s', 'd' || %5$s)$$),
    (1, $$SELECT drop_database('d' || %5$s, cascade => %6$s < 2)$$),
    (1, $$SELECT drop_catalog('hive', cascade => true) WHERE %5$s = 0$$),
    (9, $$SELECT create_table('%1$s.h%3$s', 'a int', 'k int', if_not_exists => %5$s > 0)$$),
    (2, $$SELECT alter_table('%1$s.h%3$s', location => '/lake/moved/%7$s')$$),
    (2, $$SELECT add_columns('%1$s.h%3$s', 'c%5$s int')$$),
    (2, $$SELECT drop_column('%1$s.h%3$s', 'c%5$s')$$),
    (2, $$SELECT alter_column('%1$s.h%3$s', 'k', data_type => 'string')$$),
    (2, $$SELECT rename_table('%1$s.h%3$s', '%2$s.h%4$s')$$),
    (2, $$SELECT drop_table('%1$s.h%3$s', purge => %5$s = 0)$$),
    (3, $$SELECT undrop_table('%1$s.h%3$s', '%2$s.h%4$s')$$),
    (6, $$SELECT add_partitions('%1$s.h%3$s', ARRAY['k=%5$s', 'k=%6$s'], if_not_exists => true)$$),
    (3, $$SELECT add_partition('%1$s.h%3$s', 'k=%5$s', '/lake/own/%7$s', storage => '{"serde_name": "%7$s"}')$$),
    (3, $$SELECT alter_partition('%1$s.h%3$s', 'k=%5$s', properties => '{"numRows": %7$s}')$$),
    (3, $$SELECT rename_partition('%1$s.h%3$s', 'k=%5$s', 'k=%6$s')$$),
    (2, $$SELECT drop_partition('%1$s.h%3$s', 'k=%5$s')$$),
    (2, $$SELECT drop_partitions('%1$s.h%3$s', filter => 'k > ''%5$s''')$$),
    (2, $$SELECT undrop_partitions('%1$s.h%3$s', 'k <= ''%5$s''')$$),
    (2, $$SELECT replace_partitions('%1$s.h%3$s', 'k >= ''%5$s''', ARRAY['k=%5$s'])$$),
    (4, $$SELECT register_table('%1$s.i%3$s', '/lake/%7$s/metadata/0')$$),
    (3, $$SELECT commit_table(full_name, metadata_location, '/lake/%7$s/metadata/1') FROM get_table('%1$s.i%3$s')$$),
    (2, $$SELECT commit_tables(jsonb_agg(jsonb_build_object('name', full_name, 'expected', metadata_location,
                 'metadata_location', '/lake/%7$s/metadata/2')))
          FROM tables WHERE format = 'iceberg' HAVING count(*) > 0$$),
    (1, $$SELECT rollback_table('%1$s.i%3$s', 1)$$),
    (2, $$INSERT INTO iceberg_tables VALUES ('hive', '%1$s', 'i%3$s', '/lake/%7$s/metadata/0')$$),
    (2, $$UPDATE iceberg_tables SET metadata_location = '/lake/%7$s/metadata/3' WHERE table_namespace = '%1$s'$$),
    (2, $$UPDATE iceberg_tables SET table_namespace = '%2$s' WHERE (table_namespace, table_name) = ('%1$s', 'i%3$s')$$),
    (1, $$DELETE FROM iceberg_tables WHERE (table_namespace, table_name) = ('%1$s', 'i%3$s')$$),
    (1, $$INSERT INTO iceberg_namespace_properties VALUES ('hive', '%1$s', 'p%5$s', '%7$s')$$),
    (1, $$DELETE FROM iceberg_namespace_properties WHERE namespace = 'd' || %5$s$$),
    (1, $$SELECT relocate('/lake/own', '/lake/own/new') + relocate('/lake/moved', '/lake/moved/new')$$),
    (1, $$CALL run_maintenance()$$),
    (6, $$SELECT (SELECT count(*) FROM partitions), (SELECT count(*) FROM dropped_partitions),
                 (SELECT count(*) FROM storage_descriptors), (SELECT count(*) FROM columns)$$),
    (1, $$DO 'BEGIN ASSERT NOT EXISTS (SELECT FROM check_integrity()); END'$$);

CREATE TABLE lots AS
SELECT row_number() OVER (ORDER BY statement) - 1 AS lot, statement
FROM operations, generate_series(1, weight);

CREATE TABLE successes (statement text);

-- Runs the operation that the seed picks.  It swallows only the errors that API
-- users must expect of a race, so any other stops the client.
CREATE FUNCTION operate(seed float8) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    chosen text;
BEGIN
    PERFORM setseed(seed);
    SELECT statement INTO STRICT chosen FROM lots
    WHERE lot = (SELECT floor(random() * count(*)) FROM lots);

    EXECUTE format(chosen, 'd' || floor(random() * 2), 'd' || floor(random() * 2),
                   floor(random() * 2), floor(random() * 2),
                   floor(random() * 4), floor(random() * 4), floor(random() * 1e9));
    INSERT INTO successes VALUES (chosen);
EXCEPTION
    WHEN invalid_schema_name OR undefined_table OR undefined_column OR undefined_object
      OR duplicate_schema OR duplicate_table OR duplicate_column OR duplicate_object
      OR dependent_objects_still_exist OR serialization_failure OR deadlock_detected THEN
        NULL;
    WHEN unique_violation THEN
        IF SQLERRM NOT LIKE 'constraint failed%' THEN RAISE; END IF;
    WHEN invalid_parameter_value THEN
        -- A database that a JDBC client implied has no location to pass on.
        IF SQLERRM NOT LIKE '% has no location' THEN RAISE; END IF;
END
$$;
