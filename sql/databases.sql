--
-- Catalogs and databases
--
CREATE EXTENSION catalog;
SET search_path = catalog;

--
-- create_* says whether it changed anything.
--
SELECT create_catalog('prod', 's3://prod/', 'the real one', '{"tier": 1}');
SELECT create_catalog('PROD'); \echo :SQLSTATE
SELECT create_catalog('prod', comment => 'ignored', if_not_exists => true);
SELECT full_name, location, comment, properties, owner = current_user AS mine FROM catalogs;

SELECT create_database('sales', 's3://lake/sales', 'orders', '{"team": "eu"}');
SELECT create_database('sales'); \echo :SQLSTATE
SELECT create_database('sales', comment => 'ignored', if_not_exists => true);
SELECT catalog_name, database_name, full_name, location, comment, properties,
	   owner = current_user AS mine, created_at <= now() AS dated
FROM get_database('sales');
SELECT database_exists('sales'), database_exists('prod.sales'), database_exists('nowhere.sales');
SELECT get_database('prod.sales'); \echo :SQLSTATE

--
-- A default location is beneath the catalog's, else the warehouse, else NULL.
-- The name is lower-cased and escaped there, so that it cannot leave its parent.
--
SELECT create_database('homeless');
SET catalog.warehouse = 'relative/path';
SET catalog.warehouse = '/warehouse';
SELECT count(create_database(name))
FROM unnest(ARRAY['Web', 'prod.Web', '"../up"', '".."']) name;
SELECT full_name, location FROM databases ORDER BY 1;

-- A relative path would mean something else to every engine.
SELECT create_database('d', 'lake/d'); \echo :SQLSTATE

--
-- alter_* leaves what is omitted, and merges properties.
--
SELECT alter_database('sales', properties => '{"size": 1.50, "open": true, "tmp": "x"}');
SELECT alter_database('sales', location => 's3://lake/v2', properties => '{"tmp": null, "absent": null}');
SELECT location, comment, properties FROM get_database('sales');

-- The empty string clears.
SELECT alter_database('sales', comment => ''), alter_catalog('prod', location => '');
SELECT comment IS NULL AS cleared FROM get_database('sales');
SELECT location IS NULL AS cleared, comment FROM catalogs WHERE catalog_name = 'prod';

SELECT alter_database('sales', properties => '{"a": {"b": 1}}'); \echo :SQLSTATE
SELECT alter_database('sales', properties => '["a"]'); \echo :SQLSTATE
SELECT alter_database('sales', properties => 'null'); \echo :SQLSTATE
SELECT alter_database('nowhere', comment => 'x'); \echo :SQLSTATE
SELECT alter_catalog('nowhere', comment => 'x'); \echo :SQLSTATE

--
-- A rename takes the tables along, dropped ones too, and moves no location.
--
SELECT create_table('sales.orders', 'a int'), create_table('sales.old', 'a int'),
	   drop_table('sales.old');
SELECT rename_database('sales', 'prod.shop');

-- A bare new name stays in the same catalog; it may differ only in case.
SELECT rename_database('prod.shop', 'Shop');
SELECT full_name, location FROM tables UNION ALL SELECT full_name, location FROM dropped_tables;
SELECT database_exists('sales'), table_exists('sales.orders'), undrop_table('prod.shop.old');

SELECT rename_database('prod.shop', 'WEB'); \echo :SQLSTATE
SELECT rename_database('prod.shop', 'nowhere.shop'); \echo :SQLSTATE
SELECT rename_database('sales', 'other'); \echo :SQLSTATE

--
-- Only what is empty can be dropped without cascade.
--
SELECT drop_database('homeless'), drop_database('homeless', if_exists => true);
SELECT drop_database('homeless'); \echo :SQLSTATE
SELECT drop_database('prod.shop'); \echo :SQLSTATE
SELECT drop_catalog('prod'); \echo :SQLSTATE
SELECT drop_catalog('prod', cascade => true), drop_catalog('prod', if_exists => true);
SELECT drop_catalog('prod'); \echo :SQLSTATE
SELECT count(*) FROM databases WHERE catalog_name = 'prod';

-- The tables can still be undropped: elsewhere, or once their database is back.
SELECT full_name FROM dropped_tables ORDER BY 1;
SELECT undrop_table('prod.shop.orders'); \echo :SQLSTATE
SELECT undrop_table('prod.shop.old', 'hive.web.old');
SELECT create_catalog('prod'), create_database('prod.shop'), undrop_table('prod.shop.orders');
SELECT full_name, location FROM tables ORDER BY 1;

-- A dropped table does not keep its database from being dropped.
SELECT drop_table('web.old'), drop_database('web');

SELECT * FROM check_integrity();
DROP EXTENSION catalog;
