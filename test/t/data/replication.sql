-- More operations for random_mix.sql, so that it reaches all that is replicated.
-- References stay within a database, unless a rename takes one end out of it.

DELETE FROM operations WHERE statement ~ 'drop_catalog|check_integrity|count\(\*\) FROM partitions';
UPDATE operations SET statement = replace(statement, '''a int''', '''a int, c0 int, c1 int''');
UPDATE operations SET statement = statement || ' WHERE %7$s < 2e8' WHERE statement ~ '(drop|rename)_database';
INSERT INTO operations VALUES
    (2, $$SELECT alter_column('%1$s.h%3$s', 'c%5$s', 'c%6$s', comment => '%7$s')$$),
    (2, $$SELECT alter_table('%1$s.h%3$s', storage => '{"serde_properties": {"path": "/lake/own/%7$s"}}',
                             properties => '{"p%5$s": "%7$s", "p%6$s": null}', external => %5$s = 0)$$),
    (2, $$SELECT rename_table('%1$s.h0', '%1$s.swap'), rename_table('%1$s.h1', '%1$s.h0'), rename_table('%1$s.swap', '%1$s.h1')$$),
    (2, $$SELECT set_statistics('%1$s.h%3$s', nullif('k=%5$s', 'k=0'), row_count => %7$s)$$),
    (5, $$SELECT set_column_statistics('%1$s.h%3$s', 'c%6$s', '{"max": %7$s, "bit_vector": "\\x00ff"}', nullif('k=%5$s', 'k=0'))$$),
    (1, $$SELECT drop_statistics('%1$s.h%3$s', partition => nullif('k=%5$s', 'k=0'))$$),
    (2, $$SELECT add_constraint('%1$s.h%3$s', 'n%5$s', 'check', expression => 'c%6$s > %7$s')$$),
    (3, $$SELECT add_constraint('%1$s.h%3$s', 'n%5$s', 'foreign key', '{a}', '%1$s.h%4$s', '{c%6$s}')$$),
    (2, $$SELECT alter_constraint(full_name, constraint_name, 'n%6$s', rely => NOT rely)
          FROM constraints ORDER BY full_name, constraint_name LIMIT 1$$),
    (4, $$SELECT drop_constraint('%1$s.h%3$s', 'n%5$s')$$),
    (2, $$SELECT create_index('%1$s.h%3$s', 'x%4$s', '{c%5$s}', comment => '%7$s', or_replace => true)$$),
    (2, $$SELECT drop_index('%1$s.h%3$s', 'x%4$s')$$),
    (2, $$SELECT create_view('%1$s.v%3$s', 'select %7$s', 'a int', 'dialect%4$s', or_replace => true)$$),
    (1, $$SELECT drop_view('%1$s.v%3$s')$$),
    (3, $$SELECT create_materialized_view('%1$s.m%3$s', 'select %4$s', 'a int', '{%1$s.h%4$s}', or_replace => true)$$),
    (2, $$SELECT create_materialized_view('%1$s.n', 'select 1', 'a int', '{%1$s.m%3$s}', or_replace => true)$$),
    (4, $$SELECT mark_refreshed('%1$s.' || (ARRAY['m0', 'm1', 'n', 'n'])[%5$s + 1])$$),
    (1, $$SELECT drop_view('%1$s.m%3$s')$$),
    (2, $$SELECT create_function('%1$s.f%3$s', 'C%7$s', '["/lake/f.jar"]', or_replace => true)$$),
    (2, $$SELECT alter_function('%1$s.f%3$s', new_name => '%2$s.f%4$s', properties => '{"p": %7$s}')$$),
    (1, $$SELECT drop_function('%1$s.f%3$s')$$),
    (1, $$SELECT create_procedure('%1$s.f%3$s', 'call %7$s', or_replace => true)$$),
    (1, $$SELECT drop_procedure('%1$s.f%3$s')$$),
    (1, $$SELECT create_type('%1$s.f%3$s', 'array<int>', '%7$s', or_replace => true)$$),
    (1, $$SELECT alter_type('%1$s.f%3$s', new_name => '%2$s.f%4$s')$$),
    (1, $$SELECT drop_type('%1$s.f%3$s')$$),
    (2, $$SELECT mark_as_engines('%1$s.h%3$s', '%7$s')$$),
    (4, $$SELECT publish_events()$$);

TRUNCATE lots;
INSERT INTO lots
SELECT row_number() OVER (ORDER BY statement) - 1, statement FROM operations, generate_series(1, weight);

-- Leaves what only an engine can store, and the events that its change would have.
CREATE FUNCTION mark_as_engines(name text, mark text) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    target bigint := (SELECT id FROM catalog_internal.tables WHERE name_key = 'hive.' || name);
    fields jsonb := jsonb_build_object('mark', mark);
BEGIN
    PERFORM alter_column(name, 'a', comment => mark);
    UPDATE catalog_internal.tables SET engine_fields = fields WHERE id = target;
    UPDATE catalog_internal.descriptors SET engine_columns_id = columns_id WHERE table_id = target;
    UPDATE catalog_internal.partitions SET engine_fields = fields WHERE table_id = target;
    UPDATE catalog_internal.constraints SET engine_fields = fields WHERE table_id = target;
    UPDATE catalog_internal.definitions SET engine_fields = fields WHERE table_id = target;
    UPDATE catalog_internal.column_statistics SET engine_form = mark::bytea WHERE table_id = target;
END
$$;
