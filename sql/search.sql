--
-- Describing one object, and searching them all
--
CREATE EXTENSION catalog;
SET search_path = catalog;

-- Owners and times vary from run to run.
CREATE FUNCTION pg_temp.show(name text, object_type text = NULL, partition text = NULL)
RETURNS TABLE (section text, item text, value text, comment text) LANGUAGE sql AS $$
	SELECT section, item,
		   CASE WHEN item = 'owner' THEN (value = session_user)::text
				WHEN item LIKE '%\_at' THEN (value::timestamptz <= now())::text
				ELSE replace(value, 'org.apache.hadoop.hive', '') END, comment
	FROM catalog.describe(name, object_type, partition)
$$;

SELECT create_catalog('archive', comment => 'Old customer data'),
	   create_database('sales', 's3://lake/sales', 'What customers bought', '{"team": "Growth"}'),
	   create_table('sales.Customers', 'id bigint, email string'),
	   create_table('sales.orders',
		   $$id bigint not null, customer_id bigint comment 'who paid', `100%` boolean,
			 items array<struct<sku:string,gift:struct<customer:string>>>$$,
		   $$dt date comment 'when the Customer paid'$$, comment => 'One row per order',
		   properties => '{"pii": "customer_id", "contact.customer": "ann"}',
		   storage => '{"bucket_count": 8, "bucket_columns": ["id"]}'),
	   add_partitions('sales.orders', '{dt=2026-01-01,dt=2026-01-02}',
		   properties => ARRAY['{"numRows": 5, "job": "a"}', '{"numRows": 7}']::jsonb[]),
	   set_column_statistics('sales.orders', 'id', '{"min": 1, "max": 5, "null_count": 0}', 'dt=2026-01-01'),
	   set_column_statistics('sales.orders', 'id', '{"min": 6, "max": 12, "null_count": 0}', 'dt=2026-01-02'),
	   add_constraint('sales.customers', 'pk', 'primary key', '{id}'),
	   add_constraint('sales.orders', 'of_customer', 'foreign key', '{customer_id}', 'sales.customers', '{id}', rely => true),
	   add_constraint('sales.orders', 'positive', 'check', expression => 'id > 0'),
	   create_index('sales.orders', 'by_customer', '{customer_id}', properties => '{"for": "customer care"}'),
	   create_view('sales.big', 'SELECT id FROM orders', 'id bigint', comment => 'Best customers'),
	   create_materialized_view('sales.daily', 'SELECT 1', 'n int', '{sales.orders}'),
	   create_view('sales.scratch', 'SELECT 2', 'customer int', temporary => true),
	   register_table('sales.clicks', 's3://lake/clicks/metadata/1.json', properties => '{"by": "customer"}'),
	   create_function('sales.mask_customer', 'com.example.Mask'),
	   create_procedure('sales.forget', 'BEGIN END', comment => 'Erases a customer'),
	   create_type('sales.party', 'struct<customer:string>'),
	   create_connector('customer_db', 'mysql', 'jdbc:mysql://db/x?password=hunter2',
		   secrets => '{"token": "hunter2"}', properties => '{"password": "hunter2"}'),
	   create_storage('customer_files', '/regress_lake'),
	   create_listener('customer_feed', 'catalog.notify_listener', 'after', '{commit_table}'),
	   create_table('sales.customers_old', 'id int'), drop_table('sales.customers_old') \gset

--
-- describe
--
SELECT * FROM pg_temp.show('SALES.Orders');
SELECT * FROM pg_temp.show('sales.orders', partition => 'dt=2026-01-01');
SELECT * FROM pg_temp.show('sales.clicks');
SELECT * FROM pg_temp.show('sales.big');
SELECT * FROM pg_temp.show('sales.scratch');
SELECT * FROM pg_temp.show('sales.daily') WHERE section <> 'storage';

-- A name that is no table's may be a database's or a catalog's.
SELECT * FROM pg_temp.show('sales');
SELECT name, value FROM unnest('{hive.sales,archive}'::text[]) name, describe(name) WHERE item = 'full_name';

-- The type settles a tie, and reaches the other kinds.
SELECT create_table('sales', 'a int', location => '/sales');
SELECT type, value FROM unnest('{NULL,database}'::text[]) type, describe('sales', type) WHERE item = 'full_name';
SELECT * FROM pg_temp.show('sales.mask_customer', 'function');
SELECT * FROM pg_temp.show('customer_db', 'connector');
SELECT * FROM pg_temp.show('customer_files', 'storage');

SELECT describe('sales.nothing');
SELECT describe('sales', 'gadget');
SELECT describe('sales.orders', partition => 'dt=2026-01-03');
SELECT describe('archive', partition => 'dt=2026-01-01');
SELECT describe(NULL);

--
-- search
--
SELECT object_type, full_name, matched, item, value FROM search('CUSTOMER');
SELECT * FROM search('growth');

-- With a wildcard the pattern must match all of a text.  "_" is not a wildcard.
SELECT pattern, (SELECT string_agg(coalesce(item, value), ', ') FROM search(pattern, 'table'))
FROM unnest(ARRAY['cust*s', 'e%l', '*_id', 'e_ail', '0\%', '\', $$'; --$$]) pattern;

SELECT full_name, matched FROM search('customer', 'view');
SELECT full_name, matched FROM search('customer', scope => 'archive');
SELECT full_name FROM search('sales', scope => 'default');
SELECT search('x', 'gadget');
SELECT search('x', scope => 'nowhere');
SELECT search(NULL);

-- A secret is neither shown nor matched.
SELECT count(*) FROM search('hunter');
SELECT matched, item, value FROM search('*', 'connector');

-- There are more objects than one fetch holds.
SELECT count(create_table('sales.many_' || i, 'a int')) FROM generate_series(1, 200) i;
SELECT count(DISTINCT full_name) FROM search('many_');

--
-- Functions, and the defaults
--
SELECT function_exists('SALES.mask_customer'), function_exists('sales.forget'), function_exists('no.such');
SELECT full_name, class_name FROM get_function('sales.MASK_customer');
SELECT get_function('sales.forget');
SELECT default_catalog(), default_database();
SELECT use('sales');
SELECT default_catalog(), default_database();

--
-- Each role finds only what it may read.
--
CREATE ROLE regress_seeker;
SET ROLE regress_seeker;
SELECT count(*), function_exists('mask_customer') FROM search('*');
SELECT describe('orders');
SELECT describe('sales');
SELECT get_function('mask_customer');
RESET ROLE;

SELECT grant_privilege('select', 'table', 'orders', 'regress_seeker'),
	   grant_privilege('update', 'table', 'customers', 'regress_seeker');
SET ROLE regress_seeker;
SELECT DISTINCT full_name FROM search('*');
SELECT item, value FROM describe('orders') WHERE section = 'constraint';
SELECT describe('customers');
RESET ROLE;

SELECT * FROM check_integrity();
DROP EXTENSION catalog;
DROP ROLE regress_seeker;
