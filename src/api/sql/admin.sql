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
COMMENT ON PROCEDURE catalog.run_maintenance IS 'carry out file work, discover and expire partitions, and remove expired drops, old events and old history';

CREATE PROCEDURE catalog.move_table(name text, location text)
AS 'MODULE_PATHNAME', 'catalog_sql_move_table' LANGUAGE c;
COMMENT ON PROCEDURE catalog.move_table IS 'give a managed table a new location, and move its files there';

CREATE PROCEDURE catalog.finish_file_work(ids bigint[], role text = NULL, token text = NULL)
AS 'MODULE_PATHNAME', 'catalog_sql_finish_file_work' LANGUAGE c;
COMMENT ON PROCEDURE catalog.finish_file_work IS 'carry out these committed deletes and moves now';

CREATE FUNCTION catalog.cancel_file_work(id bigint)
RETURNS boolean
AS 'MODULE_PATHNAME', 'catalog_sql_cancel_file_work' LANGUAGE c;
COMMENT ON FUNCTION catalog.cancel_file_work IS 'give up a pending delete or move, leaving the files where they are';

CREATE VIEW catalog.file_work WITH (security_barrier) AS
SELECT id, catalog_name, database_name, table_name, full_name,
       CASE WHEN kind LIKE 'move%' THEN 'move' ELSE 'delete' END AS action, location,
       CASE WHEN kind LIKE 'move%' THEN related_location END AS new_location,
       CASE WHEN finished_at IS NULL THEN 'pending' ELSE 'skipped' END AS state,
       reason, attempts, catalog_internal.role_name(actor) AS requested_by, requested_at
FROM catalog_internal.file_work
WHERE catalog_internal.holds_role(actor)
   OR catalog_internal.may_select(catalog_id, database_id, table_id, NULL);
COMMENT ON VIEW catalog.file_work IS 'files that are yet to be deleted or moved, and those that were left';

GRANT SELECT ON catalog.file_work TO PUBLIC;
