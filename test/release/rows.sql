-- The view "shown_rows" has every row of every public view and foreign table, in a form
-- that depends neither on the session nor on the clock.

SET timezone = 'UTC';
SET intervalstyle = 'postgres';

CREATE FUNCTION pg_temp.rows_of(relation text) RETURNS SETOF jsonb LANGUAGE plpgsql AS $$
BEGIN
	RETURN QUERY EXECUTE format($q$SELECT to_jsonb(r) - 'newest_partition_age' FROM %s r$q$,
								relation::regclass);
END $$;

CREATE TEMP VIEW shown_rows AS
SELECT relation, fields
FROM (SELECT format('%s.%I', relnamespace::regnamespace, relname) AS relation FROM pg_class
	  WHERE relkind = 'f' OR (relkind = 'v' AND relnamespace = 'catalog'::regnamespace)) relations,
	 pg_temp.rows_of(relation) fields;
