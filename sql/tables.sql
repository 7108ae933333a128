--
-- Hive tables: creating, locating, altering, dropping and undropping them
--
CREATE EXTENSION catalog;
SET search_path = catalog;
SELECT create_database('sales', 's3://lake/sales'), use('sales');

--
-- Creating
--
SELECT create_table('Orders', 'id bigint, region string', 'dt date',
					comment => 'all orders', properties => '{"days": 30}');
SELECT catalog_name, database_name, table_name, full_name, table_type, format, location,
	   metadata_location, version, owner = current_user AS mine, comment, properties,
	   created_at <= now() AS dated, partition_keys
FROM get_table('orders') \gx

SELECT create_table('orders', 'a int'); \echo :SQLSTATE
SELECT create_table('orders', 'a int', if_not_exists => true);
SELECT get_table('nothing'); \echo :SQLSTATE
SELECT get_table('nowhere.orders'); \echo :SQLSTATE

-- "external" defaults to whether a location was given.
SELECT create_table('e1', 'a int', location => '/data/e1'),
	   create_table('e2', 'a int', location => '/data/e2', external => false),
	   create_table('e3', 'a int', external => true);
SELECT table_name, table_type, location FROM tables WHERE table_name LIKE 'e_' ORDER BY 1;

--
-- Default locations
--
-- No name can leave its parent.
SELECT name, create_table(name, 'a int') FROM unnest(ARRAY['".."', '"."', '"../x"', 'a/b', 'a%2Fb']) name;
SELECT table_name, location FROM tables WHERE table_name ~ '[./%]' ORDER BY 1;

-- A path gets a suffix if a renamed, dropped or other table holds it, however that
-- is spelt, or if something lies beneath it.  A longer name does not hold it.
SELECT create_table('renamed', 'a int'), rename_table('renamed', 'other'),
	   create_table('dropped', 'a int'), drop_table('dropped'),
	   create_table('x1', 'a int', location => 's3a://lake/sales//spelt/'),
	   create_table('x2', 'a int', location => 's3://lake/sales/free_v2'),
	   add_partition('orders', 'dt=2026-01-01', 's3://lake/sales/beneath/p') \gset
SELECT name, create_table(name, 'a int') FROM unnest('{renamed,dropped,spelt,beneath,free}'::text[]) name;
SELECT table_name, regexp_replace(location, '-\d+$', '-N') AS location
FROM tables WHERE table_name = ANY ('{renamed,dropped,spelt,beneath,free}') ORDER BY 1;

-- So does a path beneath which a dropped partition lies, whatever was dropped with it.
SELECT add_partitions('orders', '{dt=2026-02-01,dt=2026-02-02}', '{s3://lake/sales/kept/p,/far/away}'),
	   drop_partitions('orders', '{dt=2026-02-01,dt=2026-02-02}'),
	   create_table('kept', 'a int'), create_table('unheld', 'a int') \gset
SELECT table_name, regexp_replace(location, '-\d+$', '-N') AS location
FROM tables WHERE table_name IN ('kept', 'unheld') ORDER BY 1;

SELECT create_database('homeless');
SELECT create_table('homeless.t', 'a int'); \echo :SQLSTATE
SELECT create_table('t', 'a int', location => 'relative/t'); \echo :SQLSTATE

--
-- "format" fills in the classes, and "storage" overrides them.
--
SELECT count(create_table('f_' || f, 'a int', format => upper(f)))
FROM unnest('{parquet,orc,avro,textfile,csv,json,sequencefile,rcfile}'::text[]) f;
SELECT format, split_part(input_format, '.', -1) AS input,
	   split_part(output_format, '.', -1) AS output, serde
FROM storage_descriptors WHERE table_name LIKE 'f\_%' ORDER BY 1;
SELECT create_table('t', 'a int', format => 'xls'); \echo :SQLSTATE

SELECT create_table('logs', 'host string, line string', 'dt date', 'textfile', storage => '{
	"serde": "com.example.LogSerDe", "serde_properties": {"field.delim": "|", "skip": 1},
	"bucket_count": 8, "bucket_columns": ["host"],
	"sort_columns": ["line"], "sort_directions": ["desc"],
	"skewed_columns": ["host"], "skewed_values": [["www"]]}');
CREATE TEMP VIEW logs AS
SELECT format, serde, serde_properties, bucket_count, bucket_columns, sort_columns, skewed_columns
FROM storage_descriptors WHERE table_name = 'logs';
TABLE logs \gx

-- A field replaces the old one and null removes it, but the maps merge.
SELECT alter_table('logs', storage => '{"format": "csv", "bucket_count": 16,
	"serde_properties": {"skip": null, "quoteChar": "~"}, "skewed_columns": null, "skewed_values": null}');
TABLE logs \gx

SELECT alter_table('logs', storage => '{"buckets": 4}'); \echo :SQLSTATE
SELECT alter_table('logs', storage => '{"bucket_count": 0}'); \echo :SQLSTATE
SELECT alter_table('logs', storage => '{"bucket_count": null}'); \echo :SQLSTATE
SELECT alter_table('logs', storage => '{"sort_directions": ["asc", "asc"]}'); \echo :SQLSTATE
SELECT alter_table('logs', storage => '{"bucket_columns": ["nothing"]}'); \echo :SQLSTATE
SELECT alter_table('logs', storage => '{"bucket_columns": ["dt"]}'); \echo :SQLSTATE
SELECT alter_table('logs', storage => '"orc"'); \echo :SQLSTATE

--
-- Altering and renaming.  Each real change is a version.
--
SELECT alter_table('orders', location => 's3://new/orders', external => true),
	   alter_table('orders', comment => '', properties => '{"days": null, "hot": true}'),
	   alter_table('orders', properties => '{"hot": "true"}'),
	   rename_table('orders', 'homeless.orders'),
	   rename_table('homeless.orders', 'ORDERS') \gset
SELECT full_name, table_type, location, comment IS NULL AS cleared, properties, version
FROM get_table('homeless.orders');
SELECT version, operation, coalesce(changes -> 'after', changes -> 'new_name') AS change
FROM table_history WHERE table_name = 'ORDERS' ORDER BY 1;

SELECT alter_table('orders', comment => 'x'); \echo :SQLSTATE
SELECT alter_table('logs', location => ''); \echo :SQLSTATE
SELECT rename_table('orders', 'x'); \echo :SQLSTATE
SELECT rename_table('logs', 'E1'); \echo :SQLSTATE
SELECT rename_table('logs', 'nowhere.logs'); \echo :SQLSTATE

--
-- A dropped table is in no view but dropped_tables, and comes back whole.
--
SELECT create_database('bin', '/bin'), use('bin'),
	   create_table('t', 'a int', 'k int', comment => 'first'), add_partition('t', 'k=1') \gset
CREATE TEMP VIEW shown AS
SELECT (SELECT count(*) FROM tables WHERE database_name = 'bin') AS tables,
	   (SELECT count(*) FROM columns WHERE database_name = 'bin') AS columns,
	   (SELECT count(*) FROM storage_descriptors WHERE database_name = 'bin') AS descriptors,
	   (SELECT count(*) FROM partitions WHERE database_name = 'bin') AS partitions,
	   (SELECT count(*) FROM table_history WHERE database_name = 'bin') AS history,
	   (SELECT count(*) FROM dropped_tables WHERE database_name = 'bin') AS dropped;

SELECT drop_table('t'), drop_table('t', if_exists => true), drop_table('nowhere.t', if_exists => true);
SELECT drop_table('t'); \echo :SQLSTATE
TABLE shown;
SELECT full_name, location, dropped_by = current_user AS mine,
	   expires_at = dropped_at + '7 days' AS for_a_week
FROM dropped_tables WHERE database_name = 'bin';
SELECT undrop_table('T');
TABLE shown;
SELECT undrop_table('t'); \echo :SQLSTATE

-- The last drop of a name comes back first, and needs a free name.
SELECT drop_table('t'), create_table('t', 'a int', comment => 'second'),
	   drop_table('t'), undrop_table('t') \gset
SELECT undrop_table('t'); \echo :SQLSTATE
SELECT undrop_table('t', 'older');
SELECT table_name, comment FROM tables WHERE database_name = 'bin' ORDER BY 1;

-- "purge" gives undrop up.
SELECT drop_table('t', purge => true);
SELECT undrop_table('t'); \echo :SQLSTATE

-- The expiry is stamped at the drop, so a later setting does not change it.
SELECT create_table('safe', 'a int'), drop_table('safe');
SET catalog.undrop_retention = '0';
SELECT drop_table('older');
SELECT undrop_table('older'); \echo :SQLSTATE
SELECT table_name FROM dropped_tables WHERE database_name = 'bin';

-- Maintenance removes what has expired, which frees its path.
SELECT table_name FROM catalog_internal.tables WHERE database_name = 'bin' ORDER BY 1;
CALL run_maintenance();
SELECT table_name FROM catalog_internal.tables WHERE database_name = 'bin' ORDER BY 1;
SELECT create_table('t', 'a int'), undrop_table('safe');
SELECT table_name, location FROM tables WHERE database_name = 'bin' ORDER BY 1;

SELECT * FROM check_integrity();
DISCARD TEMP;
DROP EXTENSION catalog;
