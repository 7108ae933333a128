--
-- Functions, procedures, named types, indexes and connectors
--
CREATE EXTENSION catalog;
SET search_path = catalog;

SELECT create_database('d', '/d'), create_table('d.t', 'a int, b int'), register_table('d.ice', 'v1') \gset
SELECT max(event_id) AS seen FROM read_events(0) \gset

--
-- A function is a class with resources, or a body.
--
SELECT create_function('d.Mask', 'com.example.Mask', '["s3://j/m.jar", {"type": "FILE", "uri": "/words"}]'),
	   create_function('d.twice', body => 'x * 2', parameters => 'x int', return_type => 'int',
					   language => 'sql', properties => '{"a": 1, "b": 2}'),
	   create_function('d.mask', 'Other', if_not_exists => true) AS no_op;
SELECT alter_function('d.twice', body => 'x + x', comment => 'c', properties => '{"a": null}'),
	   alter_function('d.twice', body => 'x + x') \gset
SELECT full_name, class_name, resources, body, parameters, return_type, language, comment, properties
FROM functions ORDER BY 1;

-- Replacing starts from nothing; altering must clear what no longer applies.
SELECT create_function('d.twice', 'Twice', or_replace => true),
	   create_function('d.twice', 'Twice', or_replace => true) AS no_op,
	   alter_function('d.mask', class_name => '', resources => '[]', body => 'null');
SELECT function_name, class_name, resources, body, parameters, properties FROM functions ORDER BY 1;

SELECT create_function('d.MASK', 'C'); \echo :SQLSTATE
SELECT create_function('d.f'); \echo :SQLSTATE
SELECT alter_function('d.twice', body => '1'); \echo :SQLSTATE
SELECT create_function('d.f', 'C', '[{"type": "egg", "uri": "/e"}]'); \echo :SQLSTATE
SELECT create_function('d.f', 'C', properties => '1'); \echo :SQLSTATE
SELECT create_function('nope.f', 'C'); \echo :SQLSTATE
SELECT alter_function('d.f', comment => 'c'); \echo :SQLSTATE
SELECT drop_function('d.f'); \echo :SQLSTATE

--
-- Procedures and types.  Each kind has names of its own.
--
SELECT create_procedure('d.mask', 'BEGIN END', 'IN x int', 'hplsql'),
	   alter_procedure('d.mask', 'BEGIN NULL; END', comment => 'c'),
	   create_type('d.mask', 'STRUCT<a: Integer>', 'c'), alter_type('d.mask', 'array<long>', '') \gset
SELECT procedure_name, body, parameters, language, comment FROM procedures;
SELECT type_name, data_type, comment FROM types;

SELECT alter_procedure('d.mask', ''); \echo :SQLSTATE
SELECT create_type('d.bad', 'array<'); \echo :SQLSTATE

--
-- An index is part of its table.
--
SELECT create_index('d.t', 'Ix', '{A}', 'compact', 'd.t_ix', true),
	   alter_index('d.t', 'ix', '{b,a}', deferred_rebuild => false),
	   alter_column('d.t', 'a', 'z'), rename_table('d.t', 'u') \gset
SELECT full_name, index_name, columns, handler, index_table, deferred_rebuild FROM indexes;

SELECT create_index('d.u', 'IX', '{b}'); \echo :SQLSTATE
SELECT create_index('d.u', 'i', '{nope}'); \echo :SQLSTATE
SELECT create_index('d.u', 'i', '{}'); \echo :SQLSTATE
SELECT create_index('d.ice', 'i', '{a}'); \echo :SQLSTATE
SELECT drop_index('d.u', 'i'); \echo :SQLSTATE
SELECT drop_column('d.u', 'z'); \echo :SQLSTATE

SELECT drop_function('d.mask'), drop_procedure('d.mask'), drop_type('d.mask'), drop_index('d.u', 'ix');
SELECT drop_function('d.mask', true), drop_procedure('d.mask', true), drop_type('d.mask', true),
	   drop_index('d.u', 'ix', true);

-- Each change made one event, and no failure or no-op made any.
SELECT event_type, database_name, table_name, payload ->> 'name' AS name, payload -> 'after' AS after
FROM read_events(:seen) WHERE event_type !~ 'table';

--
-- A connector belongs to a catalog.  Every secret below has "s3cr" at each end.
--
SELECT create_connector('crm', 'mysql', 'jdbc:mysql://crm/db?ssl=true', '{"login": "s3cr", "old": "s3cr"}',
	properties => '{"hive.sql.dbcp.password": "s3cr", "mail": "ops@example.com",
					"options": "user=u;Password=s3cr;s3cr", "replica": "jdbc:mysql://u:s3cr@replica/db"}'),
	   alter_connector('crm', secrets => '{"login": "s3cr2s3cr", "old": null, "new": "s3cr"}'),
	   alter_connector('crm', secrets => '{"login": "s3cr3s3cr"}') \gset
SELECT full_name, connector_type, url, secret_names FROM connectors;
SELECT p.* FROM connectors, jsonb_each_text(properties) p ORDER BY key COLLATE "C";

SELECT count(create_connector('c' || n, 'jdbc', url)) FROM unnest(ARRAY[
	'jdbc:postgresql://u:s3cr@s3cr@host/db?ssl=true',
	'jdbc:postgresql://host/db?user=u&password=s3cr&s3cr',
	'jdbc:sqlserver://host;user=u;PWD={s3cr;s3cr}',
	'jdbc:oracle:thin:u/s3cr@//host/db',
	'jdbc:oracle:thin:u/s3cr://s3cr@host',
	'jdbc:mysql://host/db?password=s3cr@s3cr',
	'jdbc:mysql://u:s3cr?key=s3cr@host/db']) WITH ORDINALITY u (url, n);
SELECT url FROM connectors WHERE connector_name ~ '\d' ORDER BY connector_name;

-- No error quotes one.
SELECT create_connector('crm', 'mysql', 'x://u:s3cr@h', '{"a": "s3cr"}'); \echo :SQLSTATE
SELECT create_connector('x', '', 'x://u:s3cr@h', '{"a": "s3cr"}'); \echo :SQLSTATE
SELECT alter_connector('crm', secrets => '"s3cr"'); \echo :SQLSTATE
SELECT alter_connector('crm', secrets => '{"a": ["s3cr"]}'); \echo :SQLSTATE
SELECT alter_connector('crm', properties => '{"password": {"is": "s3cr"}}'); \echo :SQLSTATE

-- They are stored, but in no public view, the events included.
SELECT drop_connector('c1'), drop_connector('c1', if_exists => true) AS no_op;
SELECT event_type, count(*) FROM events WHERE event_type ~ 'connector' GROUP BY 1 ORDER BY 1;
CREATE FUNCTION pg_temp.holds_a_secret(relation regclass, OUT holds boolean) LANGUAGE plpgsql AS $$
BEGIN
	EXECUTE format('SELECT bool_or(r::text ~ $1) FROM %s r', relation) INTO holds USING 's3cr';
END $$;
SELECT oid::regclass FROM pg_class
WHERE CASE WHEN (relnamespace::regnamespace::text, relkind) IN (('catalog', 'v'), ('catalog_internal', 'r'))
	  THEN pg_temp.holds_a_secret(oid) END;

--
-- A rename may move a definition.  As a table's, it takes the right to drop that,
-- and to create at the target.
--
SELECT create_database('to'), create_function('d.f', 'F'), create_procedure('d.p', 'call'),
	   create_type('d.y', 'int'), create_catalog('other') \gset
SELECT max(event_id) AS seen FROM read_events(0) \gset
SELECT alter_function('d.f', new_name => 'to.g', comment => 'c'), alter_procedure('d.p', new_name => 'P'),
	   alter_type('d.y', new_name => 'y'), alter_type('d.y', new_name => 'to.`a.b`'),
	   alter_connector('c2', new_name => 'two'), alter_connector('two', new_name => 'other.two') \gset
SELECT event_type, payload FROM read_events(:seen);
SELECT database_name, function_name, full_name, comment FROM functions ORDER BY 1;

SELECT alter_function('to.g', new_name => 'd.TWICE'); \echo :SQLSTATE
SELECT alter_function('to.g', new_name => 'nope.g'); \echo :SQLSTATE
SELECT alter_function('d.f', new_name => 'h'); \echo :SQLSTATE

CREATE ROLE regress_editor;
SELECT grant_privilege('alter, create', 'database', 'to', 'regress_editor'),
	   grant_privilege('alter, drop', 'database', 'd', 'regress_editor') \gset
SET ROLE regress_editor;
SELECT alter_function('to.g', new_name => 'h'); \echo :SQLSTATE
SELECT alter_function('d.twice', new_name => 'h'); \echo :SQLSTATE
RESET ROLE;
DROP ROLE regress_editor;
SELECT drop_database('to', cascade => true), drop_procedure('d.p'), drop_connector('other.two');

--
-- Definitions move with their database, and keep it and their catalog from being empty.
--
SELECT drop_table('d.u'), drop_table('d.ice'), create_catalog('far'), rename_database('d', 'far.e'),
	   create_catalog('near'), create_connector('near.c', 'jdbc', 'url') \gset
SELECT full_name FROM functions;
SELECT drop_database('far.e'); \echo :SQLSTATE
SELECT drop_catalog('near'); \echo :SQLSTATE
SELECT drop_database('far.e', cascade => true), drop_catalog('near', cascade => true);
SELECT full_name FROM functions UNION ALL SELECT full_name FROM connectors WHERE catalog_name = 'near';

SELECT * FROM check_integrity();
DISCARD TEMP;
DROP EXTENSION catalog;
