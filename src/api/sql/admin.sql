-- Administration

CREATE FUNCTION catalog.relocate(old_prefix text, new_prefix text, dry_run boolean = false)
RETURNS bigint
AS 'MODULE_PATHNAME', 'catalog_sql_relocate' LANGUAGE c;
COMMENT ON FUNCTION catalog.relocate IS 'rewrite locations after a lake has moved; returns how many objects moved';

CREATE FUNCTION catalog.check_integrity()
RETURNS TABLE (problem text, object_name text, detail text)
AS 'MODULE_PATHNAME', 'catalog_sql_check_integrity' LANGUAGE c STABLE ROWS 1;
COMMENT ON FUNCTION catalog.check_integrity IS 'what is wrong with the stored catalog; no rows if it is sound';

CREATE PROCEDURE catalog.run_maintenance()
AS 'MODULE_PATHNAME', 'catalog_sql_run_maintenance' LANGUAGE c;
COMMENT ON PROCEDURE catalog.run_maintenance IS 'remove expired drops, old history and events, and the grants of dropped roles';
