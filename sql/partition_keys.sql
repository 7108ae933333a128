--
-- Partition keys of every type: their order, their spellings and their stored bytes
--
-- The bytes in the expected output are a stored format.  If they change, existing
-- catalogs can no longer find their partitions.
--
CREATE EXTENSION catalog;
SELECT catalog.create_database('lake', location => 's3://lake');

-- No setting changes how a value is read or written.
SET TimeZone = 'Asia/Tokyo';
SET DateStyle = 'SQL, DMY';
SET extra_float_digits = -3;

-- The stored keys of a table, in order.
CREATE FUNCTION pg_temp.stored(name text) RETURNS TABLE (key bytea, n bigint) LANGUAGE sql AS $$
	SELECT p.key, row_number() OVER (ORDER BY p.key)
	FROM catalog_internal.partitions p JOIN catalog_internal.tables t ON t.id = p.table_id
	WHERE t.table_name = name
$$;

-- Makes a table with one key, and adds NULL and each value.  Lists the partitions in
-- order, and then the values that were refused.
CREATE TEMP SEQUENCE tables;
CREATE FUNCTION pg_temp.try(type text, VARIADIC vals text[])
RETURNS TABLE (value text, stored text) LANGUAGE plpgsql AS $$
DECLARE
	name text := 't' || nextval('tables');
	refused text[];
BEGIN
	PERFORM catalog.create_table('lake.' || name, 'payload int', partitioned_by => 'k ' || type);
	FOREACH value IN ARRAY NULL::text || vals LOOP
		BEGIN
			PERFORM catalog.add_partition('lake.' || name, catalog.partition_spec('{k}', ARRAY[value]));
		EXCEPTION WHEN invalid_text_representation THEN
			refused := refused || value;
		END;
	END LOOP;

	RETURN QUERY
		SELECT quote_nullable(p.partition_values[1]), encode(s.key, 'hex')
		FROM catalog.get_partitions('lake.' || name) WITH ORDINALITY p
		FULL JOIN pg_temp.stored(name) s ON s.n = p.ordinality
		ORDER BY s.n;
	RETURN QUERY SELECT quote_literal(r), 'refused' FROM unnest(refused) r;
END $$;

--
-- Values sort by type, and NULL last.  Each comes back as it was spelt: a spelling
-- other than the canonical one is stored after the value.
--
SELECT * FROM pg_temp.try('int', '300', '10', '9', '7', '07', '+7', '0', '-0', '-1', '-256', '-257',
	'2147483647', '-2147483648', '2147483648', '1.0', '1e3', ' 1', '1 ', '0x10', '1_000', '-', 'one');

-- All widths are stored alike, and differ only in what they refuse.
SELECT * FROM pg_temp.try('tinyint', '127', '-128', '128', '-129');
SELECT * FROM pg_temp.try('smallint', '127', '32767', '-32768', '32768', '-32769');
SELECT * FROM pg_temp.try('bigint', '127', '9223372036854775807', '-9223372036854775808',
	'9223372036854775808', '-9223372036854775809', '18446744073709551617');

SELECT * FROM pg_temp.try('boolean', 'true', 'false', 'TRUE', 'f', '1', 'yes');

-- Decimals are stored whatever their precision and scale, and are never rounded.
SELECT * FROM pg_temp.try('decimal(5,2)', '999.99', '100', '1.5', '1.50', '1.500', '15E-1', '0.05', '.05', '0',
	'-0.01', '-1', '-1.05', '-1.5', '1000', '1.234', '1e99999999999', 'NaN', '.', '1.2.3', '1e');
SELECT * FROM pg_temp.try('decimal(38,0)', '100', repeat('9', 38), '-1' || repeat('0', 37), '1e38');
SELECT * FROM pg_temp.try('decimal(38,38)', '0.05', '0.' || repeat('0', 37) || '1', '1e-39', '1');

-- Floating-point numbers are canonical as Java writes them.  -0 equals 0, and NaN is greatest.
SELECT * FROM pg_temp.try('double', 'NaN', 'Infinity', 'inf', '-Infinity', '0.0', '-0.0', '1.0', '1', '-1.5',
	'0.001', '1.0E-4', '9999999.0', '1.0E7', '1.0E10', '0.30000000000000004', '1.0E23', '4.9E-324',
	'1.7976931348623157E308', '1e309', '1e-400', '0x1p3', '1.0d', '-NaN');
SELECT * FROM pg_temp.try('float', 'NaN', '-Infinity', '0.1', '-1.5', '1.6777216E7', '16777217',
	'3.4028235E38', '1e39', '1e-46');

-- Strings sort by their bytes in UTF-8, whatever the collation.
SELECT * FROM pg_temp.try('string', 'é', 'b', 'ab', 'a ', 'a', 'B', '10', '9', 'null');
SELECT * FROM pg_temp.try('binary', 'é', 'a', '\x00');

-- Lengths are in characters, except that of fixed.  Padding is not part of a char.
SELECT * FROM pg_temp.try('varchar(2)', 'a', 'a ', 'éé', 'abc', 'ab ');
SELECT * FROM pg_temp.try('char(2)', 'a', 'a ', ' a', ' ', 'éé', 'ab ', 'abc');
SELECT * FROM pg_temp.try('fixed[2]', 'ab', 'é', 'a', 'éé');

SELECT * FROM pg_temp.try('uuid', 'a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11', 'ffffffff-ffff-ffff-ffff-ffffffffffff',
	'a0eebc999c0b4ef8bb6d6bb9bd380a11', 'a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a1', 'g0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11');

-- Dates are ISO 8601's, with a year 0 and no gap in 1582.
SELECT * FROM pg_temp.try('date', '2026-12-24', '2024-02-29', '2024-2-29', '1970-01-01', '1969-12-31',
	'1582-10-10', '0000-01-01', '-4712-01-01', '+10000-01-01', '+999999-12-31',
	'2023-02-29', '2024-13-01', '2024-01-00', '-4713-12-31', '24-01-01', '20240101', '24/12/2026',
	'2024-01-01 00:00:00', 'today');

SELECT * FROM pg_temp.try('time', '00:00:00', '07:30:00', '7:30', '23:59:59.999999',
	'24:00:00', '12:60:00', '12:00:60', '12:00:00.0000001', '12:00:00.', '12', '12:00:00Z');
SELECT * FROM pg_temp.try('time(0)', '07:30:00', '07:30:00.5');

-- Timestamps keep nanoseconds.  Those with a zone are in UTC unless they give an offset.
SELECT * FROM pg_temp.try('timestamp', '2024-01-01 00:00:00', '2024-01-01T09:00+09', '2024-01-01',
	'2024-01-01 00:00:00.000000001', '1969-12-31 23:59:59.5', '-4712-01-01 00:00:00',
	'2024-01-01 00:00:00.0000000001', '2024-01-01 00:00:00 Asia/Tokyo', '2024-01-01 00:00:00+19',
	'-4712-01-01 00:00:00+01', '2024-01-01T', 'now');
SELECT * FROM pg_temp.try('timestamptz_ns', '2024-01-01 00:00:00.123456789', '2024-01-01 00:00Z', '2024-01-01 00:00 UTC');
SELECT * FROM pg_temp.try('timestamp_ntz', '2024-01-01 00:00:00', '2024-01-01 00:00:00.0', '2024-01-01 00:00:00Z');
SELECT * FROM pg_temp.try('timestamp_ns', '2024-01-01 00:00:00.123456789', '2024-01-01 00:00:00+01');

-- Intervals are written in Spark's way or in Hive's.
SELECT * FROM pg_temp.try('interval year to month', $$INTERVAL '1-2' YEAR TO MONTH$$, '1-2',
	$$INTERVAL '-0-1' YEAR TO MONTH$$, $$INTERVAL '13' MONTH$$,
	'1-12', '1', $$INTERVAL '1' DAY$$, $$INTERVAL '1-2' MONTH TO YEAR$$, $$INTERVAL '1$$);
SELECT * FROM pg_temp.try('interval day to second', $$INTERVAL '1 02:03:04' DAY TO SECOND$$, '1 02:03:04.0',
	$$INTERVAL '-0 00:00:00.5' DAY TO SECOND$$, $$INTERVAL '25' HOUR$$,
	'1 24:00:00', '02:03:04', $$INTERVAL '1.5' HOUR$$);

--
-- With several keys, spellings come after all the values.  So n=07 does not sort
-- apart from n=7, and the next key decides between them.
--
SELECT catalog.create_table('lake.several', 'payload int', partitioned_by => 'n int, s string, d decimal(3,1)');
SELECT catalog.add_partitions('lake.several', ARRAY[
	'n=7/s=b/d=1', 'n=07/s=a/d=1.0', 'n=7/s=a/d=1', 'n=07/s=c/d=', 'n=7/s=ab/d=-1', 'n=/s=/d=']);
SELECT partition_name, encode(key, 'hex') AS stored
FROM catalog.get_partitions('lake.several') WITH ORDINALITY JOIN pg_temp.stored('several') ON n = ordinality
ORDER BY n;

--
-- The longest keys hold each value twice, and still fit the index.
--
SELECT catalog.create_table('lake.longest', 'payload int', partitioned_by => 'k char(2000)');
SELECT catalog.add_partition('lake.longest', 'k=' || left(string_agg(encode(sha256(int4send(i)), 'hex'), ''), 1021) || ' ')
FROM generate_series(1, 16) i;
SELECT octet_length(partition_name), octet_length(key)
FROM catalog.get_partitions('lake.longest'), pg_temp.stored('longest');

-- Plants a key in a table, as an engine or a faulty disk might.
CREATE PROCEDURE pg_temp.plant(bytes bytea) LANGUAGE sql AS $$
	INSERT INTO catalog_internal.partitions (table_id, descriptor_id, created_at, key)
	SELECT id, descriptor_id, now(), bytes FROM catalog_internal.tables WHERE table_name = 'several'
$$;

-- A value of the wrong type is NULL with a spelling: listed, and compared like NULL.
CALL pg_temp.plant('\x fe 7a00 80 006f6e6500');
SELECT partition_name FROM catalog.get_partitions('lake.several', $$s = 'z' AND n IS NULL$$);
SELECT catalog.count_partitions('lake.several', $$s = 'z' AND (n = 1 OR n <> 1)$$);

-- Damaged bytes are an error.
CREATE FUNCTION pg_temp.read_back(bytes bytea) RETURNS text LANGUAGE plpgsql AS $$
BEGIN
	CALL pg_temp.plant(bytes);
	PERFORM partition_name FROM catalog.get_partitions('lake.several');
	RETURN 'read';
EXCEPTION WHEN data_corrupted THEN
	RETURN SQLERRM;
END $$;
SELECT damage, pg_temp.read_back(bytes::bytea) FROM (VALUES
	('cut short', '\x 8201'),
	('too wide an integer', '\x 89010203040506070809 6100 80'),
	('not UTF-8', '\x 80 c300 80'),
	('not a pair of digits', '\x 80 6100 bf6600'),
	('a spelling for no key', '\x 80 6100 80 033100'),
	('an endless spelling', '\x 80 6100 80 0031'),
	('none', '\x 80 6100 80')
) v(damage, bytes);

DROP EXTENSION catalog;

--
-- Keys are UTF-8 in any database.  In this one's own encoding, € would sort first.
--
\set home :DBNAME
CREATE DATABASE regression_catalog_win1252 ENCODING 'WIN1252' LOCALE 'C' TEMPLATE template0;
\c regression_catalog_win1252
SET client_encoding = 'UTF8';
CREATE EXTENSION catalog;
SELECT catalog.create_database('lake', location => 's3://lake');
SELECT catalog.create_table('lake.t', 'payload int', partitioned_by => 'k string');
SELECT catalog.add_partitions('lake.t', ARRAY['k=€', 'k=é', 'k=éé']);
SELECT key FROM catalog_internal.partitions ORDER BY key;
SELECT partition_name FROM catalog.get_partitions('lake.t', $$k >= 'é' AND k LIKE '_'$$);

-- So a name of 1,000 bytes here can be too long for the index.
SELECT catalog.add_partition('lake.t', 'k=' || repeat('€', 998));

\c :home
DROP DATABASE regression_catalog_win1252;
