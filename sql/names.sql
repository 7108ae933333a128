--
-- Names, and the settings that complete them
--
CREATE EXTENSION catalog;
SET search_path = catalog;

--
-- A fresh install is empty, and reading leaves it so.
--
SELECT database_exists('default'), table_exists('t');
SELECT get_table('t'); \echo :SQLSTATE
SELECT use('default'), use('hive');
SELECT count(*) FROM catalogs;

-- The first write that needs "hive" and "default" creates them.
SET catalog.warehouse = 's3://lake';
SELECT create_table('t', 'a int');
SELECT full_name FROM catalogs UNION ALL SELECT full_name FROM databases
UNION ALL SELECT full_name FROM tables;

-- Nothing else is created for you.
SELECT create_table('nowhere.t', 'a int'); \echo :SQLSTATE
SELECT create_database('nowhere.d'); \echo :SQLSTATE

--
-- Names keep their spelling, and match regardless of ASCII case, quoted or not.
--
SELECT create_database('CustomerDB'), create_table('customerdb.Orders', 'a int');
SELECT name, (get_table(name)).full_name FROM unnest(ARRAY[
	'customerdb.orders', 'HIVE.CUSTOMERDB.ORDERS', '"customerdb"."ORDERS"',
	'`hive`.customerdb.`orders`', ' customerdb . orders '
]) name;
SELECT create_table('customerdb.ORDERS', 'a int'); \echo :SQLSTATE
SELECT create_database('"CUSTOMERDB"'); \echo :SQLSTATE

-- Other letters are not folded, so a name means the same in every locale.
SELECT create_table('é', 'a int'), create_table('É', 'a int');

-- Names are not cut at 63 bytes, as PostgreSQL's are.
SELECT create_table(repeat('n', 63) || suffix, 'a int') FROM unnest('{1,2}'::text[]) suffix;
SELECT right(table_name, 3), length(table_name) FROM tables WHERE table_name LIKE 'nnn%' ORDER BY 1;

--
-- A part that holds a dot must be quoted.  A quote is doubled inside its own kind.
--
SELECT create_database('"a.b"');
SELECT name, create_table('`a.b`.' || name, 'a int') FROM unnest(ARRAY[
	'"x.y"', '"say ""hi"""', '`back``tick`', '" padded "', 'my-table', $$O'Brien$$
]) name;

-- Functions accept full_name, whatever it holds.
SELECT table_name, full_name, (get_table(full_name)).table_name = table_name AS found
FROM tables WHERE database_name = 'a.b' ORDER BY 1;

-- A nested namespace is one database that remembers its levels.
SELECT database_name, levels FROM get_database('"a.b"');

-- Malformed names
SELECT table_exists(''); \echo :SQLSTATE
SELECT table_exists('a..b'); \echo :SQLSTATE
SELECT table_exists('a.'); \echo :SQLSTATE
SELECT table_exists('a.""'); \echo :SQLSTATE
SELECT table_exists('"a'); \echo :SQLSTATE
SELECT table_exists('"a"b'); \echo :SQLSTATE
SELECT table_exists('a.b.c.d'); \echo :SQLSTATE
SELECT create_database('a.b.c'); \echo :SQLSTATE
SELECT create_catalog('a.b'); \echo :SQLSTATE

--
-- use() sets the defaults, as SET would.
--
CREATE TEMP VIEW defaults AS
SELECT current_setting('catalog.default_catalog') AS catalog,
	   current_setting('catalog.default_database') AS database;

SELECT use('customerdb');
SELECT *, table_exists('orders') AS orders, table_exists('t') AS t FROM defaults;

SELECT create_catalog('prod'), create_database('prod.web'), use('prod.web');
SELECT create_table('hits', 'a int'), create_database('ads');
SELECT (get_table('hits')).full_name, (get_database('ads')).full_name;

-- As in Spark, a lone name that is no database may be a catalog.
SELECT use('hive');
TABLE defaults;

-- Neither a failed nor a rolled-back use() changes anything.
SELECT use('nowhere'); \echo :SQLSTATE
BEGIN;
SELECT use('prod.web');
ROLLBACK;
TABLE defaults;

-- A setting holds one part, unquoted.
SET catalog.default_database = 'a.b';
SELECT full_name FROM get_table('my-table');
SET catalog.default_database = ''; \echo :SQLSTATE

--
-- The other settings are for superusers.
--
SELECT name, boot_val, context FROM pg_settings
WHERE name ~ '^catalog\.(default_|warehouse|undrop_|history_)' ORDER BY 1;
SET catalog.undrop_retention = 'soon'; \echo :SQLSTATE
SET catalog.history_retention = '-1 day'; \echo :SQLSTATE

SELECT * FROM check_integrity();
DISCARD TEMP;
DROP EXTENSION catalog;
