--
-- Constraints
--
CREATE EXTENSION catalog;
SET search_path = catalog;
SET catalog.warehouse = 's3://lake';

SELECT create_database('crm'), create_table('crm.people', 'Id bigint, email string, spare int'),
	   create_table('orders', 'id bigint, buyer bigint, qty int, note string', 'dt date'),
	   create_view('v', 'select 1', 'id int'), register_table('ice', 'v1') \gset
CREATE TEMP VIEW c AS
SELECT table_name, constraint_name AS name, constraint_type AS type, columns,
	   referenced_table, referenced_columns, expression
FROM constraints ORDER BY 1, 2;

--
-- The six types.  A foreign key refers by default to the primary key, and a check
-- finds its own columns.
--
SELECT add_constraint('crm.people', 'pk', 'PRIMARY KEY', '{id}', rely => true),
	   add_constraint('crm.people', 'uk', 'unique', '{email}', expression => ''),
	   add_constraint('orders', 'pk', 'primary_key', '{dt,id}'),
	   add_constraint('orders', 'fk', 'foreign key', '{buyer}', 'crm.people'),
	   add_constraint('orders', 'nn', 'not null', '{note}', enable => true, validate => true),
	   add_constraint('orders', 'df', 'default', '{note}', expression => $$'none'$$),
	   add_constraint('orders', 'ck', 'check', expression => $$QTY > 0 or 'id' = ''$$) \gset
TABLE c;
SELECT column_name, is_nullable FROM columns WHERE table_name = 'orders' ORDER BY ordinal_position;

-- Flags are off unless given, and stay unless altered.
SELECT max(event_id) AS seen FROM read_events(0) \gset
SELECT alter_constraint('orders', 'NN', 'has_note', validate => false, rely => true),
	   alter_constraint('orders', 'has_note', rely => true) \gset
SELECT table_name, constraint_name, enable, validate, rely FROM constraints
WHERE enable OR validate OR rely ORDER BY 1;

SELECT add_constraint('orders', 'CK', 'unique', '{qty}', if_not_exists => true) AS no_op,
	   add_constraint('orders', 'x', 'unique', '{qty}'), drop_constraint('orders', 'X'),
	   drop_constraint('orders', 'x', if_exists => true) AS no_op;
SELECT event_type, table_name, payload FROM read_events(:seen);

-- Duplicates
SELECT add_constraint('orders', 'CK', 'unique', '{qty}'); \echo :SQLSTATE
SELECT add_constraint('orders', 'x', 'primary key', '{qty}'); \echo :SQLSTATE
SELECT add_constraint('orders', 'x', 'default', '{note}', expression => '1'); \echo :SQLSTATE
SELECT alter_constraint('orders', 'ck', 'PK'); \echo :SQLSTATE
SELECT add_constraint('orders', 'x', 'unique', '{qty,QTY}'); \echo :SQLSTATE

-- What is missing.  A bare name is in the default database, here as anywhere.
SELECT drop_constraint('orders', 'x'); \echo :SQLSTATE
SELECT alter_constraint('orders', 'x', rely => true); \echo :SQLSTATE
SELECT add_constraint('orders', 'x', 'unique', '{nope}'); \echo :SQLSTATE
SELECT add_constraint('orders', 'x', 'foreign key', '{id}', 'crm.people', '{nope}'); \echo :SQLSTATE
SELECT add_constraint('crm.people', 'x', 'foreign key', '{spare}', 'people'); \echo :SQLSTATE

-- The wrong shape
SELECT add_constraint('orders', 'x', 'exclusion', '{id}'); \echo :SQLSTATE
SELECT add_constraint('orders', 'x', 'unique'); \echo :SQLSTATE
SELECT add_constraint('orders', 'x', 'not null', '{id,qty}'); \echo :SQLSTATE
SELECT add_constraint('orders', 'x', 'check'); \echo :SQLSTATE
SELECT add_constraint('orders', 'x', 'unique', '{id}', expression => '1'); \echo :SQLSTATE
SELECT add_constraint('orders', 'x', 'unique', '{id}', 'crm.people'); \echo :SQLSTATE
SELECT add_constraint('orders', 'x', 'foreign key', '{id}'); \echo :SQLSTATE
SELECT add_constraint('orders', 'x', 'foreign key', '{id,qty}', 'crm.people'); \echo :SQLSTATE

-- The wrong kind of table, on either side
SELECT add_constraint('v', 'x', 'unique', '{id}'); \echo :SQLSTATE
SELECT add_constraint('ice', 'x', 'check', expression => 'id > 0'); \echo :SQLSTATE
SELECT add_constraint('orders', 'x', 'foreign key', '{id}', 'v', '{id}'); \echo :SQLSTATE
SELECT add_constraint('orders', 'x', 'foreign key', '{id}', 'ice', '{id}'); \echo :SQLSTATE

--
-- They follow renames on both sides.
--
SELECT alter_column('crm.people', 'id', 'person_id'), rename_table('crm.people', 'buyers'),
	   rename_database('crm', 'shop'), alter_column('orders', 'buyer', 'who'),
	   alter_column('orders', 'qty', 'how `many`'), alter_column('orders', 'note', 'Note') \gset
TABLE c;

-- In a check, only what is the column is renamed.
SELECT create_table('words', 'day int, date string, s struct<day:int>') \gset
SELECT count(add_constraint('words', 'c' || n, 'check', expression => e)) FROM unnest(ARRAY[
	$$Day > 0 AND `day` < 32 AND holiday$$,
	$$'day' <> 'it\'s day' /* day */ AND "day" <> -- day$$ || E'\n' || 'day',
	$$s.day = day(date)$$,
	$$CAST(date AS date) > DATE '2020-01-01'$$,
	$$now() - INTERVAL 1 day > now() - INTERVAL '1' day + INTERVAL '1 2' day TO day$$,
	$$extract(day FROM date) BETWEEN 1 AND day$$]) WITH ORDINALITY u (e, n);
SELECT alter_column('words', 'day', 'A'), alter_column('words', 'date', 'B') \gset
SELECT columns, replace(expression, E'\n', '\n') AS expression FROM c WHERE table_name = 'words';
SELECT drop_table('words') \gset

-- Several names can change at once.
SELECT FROM execute($$CREATE TABLE cased (a int, `b``c` int, CHECK (a < `b``c` + a));
					  ALTER TABLE cased REPLACE COLUMNS (A int, `B``C` int)$$);
SELECT columns, expression FROM c WHERE table_name = 'cased';

--
-- Those of one statement see each other, and each is a version.  Listeners hear of
-- them once all are recorded.
--
SELECT FROM execute('CREATE TABLE many (a int DEFAULT 1 DEFAULT 2)'); \echo :SQLSTATE
SELECT FROM execute('CREATE TABLE many (a int PRIMARY KEY, b int PRIMARY KEY)'); \echo :SQLSTATE
SELECT FROM execute('CREATE TABLE many (a int UNIQUE, b int CONSTRAINT UK_1 UNIQUE)'); \echo :SQLSTATE
CREATE FUNCTION public.undo(event jsonb) RETURNS void LANGUAGE plpgsql
AS $$BEGIN PERFORM catalog.drop_constraint('many', 'uk_2', if_exists => true); END$$;
SELECT create_listener('undo', 'public.undo', 'after', '{add_constraint}') \gset
SELECT FROM execute('CREATE TABLE many (a int REFERENCES MANY CONSTRAINT uk_1 UNIQUE,
										b int UNIQUE PRIMARY KEY)');
SELECT * FROM c WHERE table_name = 'many';
SELECT version, operation, changes ->> 'constraint_name' AS name
FROM table_history WHERE table_name = 'many' ORDER BY version;
SELECT drop_listener('undo'), drop_table('many'), drop_table('cased') \gset
DROP FUNCTION public.undo;

--
-- Nothing that is referred to can silently vanish.
--
SELECT drop_table('shop.buyers'); \echo :SQLSTATE
SELECT drop_database('shop', cascade => true); \echo :SQLSTATE
SELECT drop_constraint('shop.buyers', 'pk'), drop_column('shop.buyers', 'person_id'); \echo :SQLSTATE
SELECT drop_column('orders', 'who'); \echo :SQLSTATE
SELECT drop_column('orders', 'how `many`'); \echo :SQLSTATE

-- A column takes its default and its NOT NULL along.
SELECT drop_column('orders', 'note') \gset
SELECT name FROM c WHERE table_name = 'orders';

-- A key holds nothing against the drop of its own table, or of their database.
SELECT create_database('d'), create_table('d.a', 'x int'), create_table('d.b', 'x int'),
	   add_constraint('d.a', 'to_b', 'foreign key', '{x}', 'd.b', '{x}'),
	   add_constraint('d.b', 'to_a', 'foreign key', '{x}', 'd.a', '{x}'),
	   add_constraint('d.b', 'to_self', 'foreign key', '{x}', 'd.b', '{x}'),
	   alter_column('d.b', 'x', 'y'), drop_database('d', cascade => true), create_database('d') \gset

-- The first to come back is told that the other is gone.
SELECT undrop_table('d.a');
SELECT undrop_table('d.b');
SELECT * FROM c WHERE table_name IN ('a', 'b');

-- If that expires instead, so does the key.
SELECT drop_table('orders'), drop_table('shop.buyers', purge => true), undrop_table('orders') \gset
CALL run_maintenance();
SELECT name FROM c WHERE table_name = 'orders';

SELECT * FROM check_integrity();
DISCARD TEMP;
DROP EXTENSION catalog;
