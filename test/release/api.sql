-- The view "installed_api" has a line for everything that a user can name.  A column
-- is numbered, since "SELECT *" makes its position part of the contract.

SET search_path = catalog;
SET intervalstyle = 'postgres';

CREATE TEMP VIEW installed_api (entry) AS
WITH members AS (
	SELECT classid::regclass::text AS class, objid, o.type, o.identity
	FROM pg_depend, pg_identify_object(classid, objid, 0) o
	WHERE deptype = 'e' AND refobjid = (SELECT oid FROM pg_extension WHERE extname = 'catalog')
	  AND o.identity NOT LIKE '%catalog\_internal%')
SELECT format('%s %s(%s)', type, proname, pg_get_function_arguments(objid)) ||
	   coalesce(' returns ' || pg_get_function_result(objid), '')
FROM members JOIN pg_proc ON oid = objid
WHERE class = 'pg_proc'
UNION ALL
SELECT format('column %s.%s %s %s', objid::regclass, to_char(attnum, 'FM00'), attname,
			  format_type(atttypid, atttypmod))
FROM members JOIN pg_attribute ON attrelid = objid
WHERE class = 'pg_class' AND attnum > 0 AND NOT attisdropped
UNION ALL
-- An array or row type is part of its owner, and only some versions count it as a member.
SELECT type || ' ' || identity
FROM members m
WHERE class <> 'pg_proc'
  AND NOT EXISTS (SELECT FROM pg_depend d
				  WHERE (d.classid, d.objid, d.deptype) = (m.class::regclass, m.objid, 'i'));
