--
-- Rules that every object of the extension follows
--
-- The checks are driven by the system catalogs, so they cover new objects too.
-- Most of them list offenders, and should list none.
--
CREATE EXTENSION catalog;
SET search_path = catalog;

CREATE TEMP VIEW members AS
SELECT classid, objid, o.type, o.schema, o.identity
FROM pg_depend, pg_identify_object(classid, objid, 0) o
WHERE deptype = 'e' AND refobjid = (SELECT oid FROM pg_extension WHERE extname = 'catalog');

-- Every public object has a comment.  An array or row type is part of its owner.
SELECT type, identity FROM members
WHERE identity NOT LIKE '%catalog\_internal%'
  AND NOT EXISTS (SELECT FROM pg_description WHERE (classoid, objoid) = (classid, objid))
  AND NOT EXISTS (SELECT FROM pg_depend d
				  WHERE (d.classid, d.objid, d.deptype) = (members.classid, members.objid, 'i'))
ORDER BY 1, 2;

-- Every table and sequence is dumped, and nothing can stand in the way of its restore.
SELECT oid::regclass FROM pg_class c
WHERE relnamespace IN ('catalog'::regnamespace, 'catalog_internal'::regnamespace)
  AND relkind IN ('r', 'p', 'S')
  AND (relhastriggers OR relrowsecurity OR
	   NOT EXISTS (SELECT FROM pg_extension WHERE c.oid = ANY (extconfig)));

-- Under a publication of all tables, one without a replica identity refuses deletes.
SELECT oid::regclass FROM pg_class c
WHERE relnamespace = 'catalog_internal'::regnamespace AND relkind = 'r' AND relreplident <> 'f'
  AND NOT EXISTS (SELECT FROM pg_index WHERE indrelid = c.oid AND indisprimary);

-- Views name things in text.
SELECT attrelid::regclass, attname FROM pg_attribute JOIN pg_class c ON c.oid = attrelid
WHERE relnamespace = 'catalog'::regnamespace AND atttypid <> 'text'::regtype
  AND attname ~ '^(catalog|database|table|column|full)_name$';

-- No function that may write is STRICT, or allowed in a parallel plan.
CREATE TEMP VIEW writers AS
SELECT * FROM pg_proc WHERE pronamespace = 'catalog'::regnamespace AND provolatile = 'v';
SELECT proname FROM writers WHERE proisstrict OR proparallel <> 'u';

--
-- One call of each writer: its required arguments, and any more that it needs to
-- change the fixture.
--
SELECT create_catalog('spare'), create_database('spare_db'), create_database('default', '/d'),
	   create_table('t', 'a int, b int', 'k int'), add_partitions('t', '{k=1,k=2}'),
	   drop_partition('t', 'k=2'), create_table('gone', 'a int'), drop_table('gone'),
	   create_table('purged', 'a int'), drop_table('purged', purge => true),
	   register_table('ice', 'v1'), set_statistics('t', row_count => 1),
	   add_constraint('t', 'u', 'unique', '{a}'), create_index('t', 'i', '{a}'),
	   create_view('v', 'select 1', 'a int'), create_materialized_view('m', 'select 1', 'a int', '{t}'),
	   create_function('f', 'F'), create_procedure('p', 'call'), create_type('y', 'int'),
	   create_storage('s', '/regress_lake'),
	   create_table('stored', 'a int', location => '/regress_lake/stored', external => false),
	   create_table('purged', 'a int', location => '/regress_lake/purged', external => false),
	   drop_table('purged', purge => true),
	   create_connector('n', 'mysql', 'url') \gset
UPDATE catalog_internal.tables SET is_imported = true WHERE table_name = 'ice';
\set lake `d=$(mktemp -d) && mkdir -p $d/t/k=1 $d/t/k=2 && chmod -R a+rX $d && echo $d`
-- The footer of a Parquet file with one column and one row.
\set parquet `d=:'lake'/found && mkdir -p $d && echo UEFSMSksSAFyFQIAFQIlAhgBYQApHBkcACYCAAAZAAAAUEFSMQ== | base64 -d >$d/f && chmod -R a+rX $d/.. && echo $d`
SELECT create_storage('files', :'lake'), create_table('cached', 'a int', 'k int', location => :'lake' || '/t'),
	   add_partition('cached', 'k=1'), cache_table('cached'), add_partition('cached', 'k=3') \gset
SELECT open_txn(), open_txn(), allocate_write_id('t', 2), abort_txn(2), request_lock('table', 't') \gset
SELECT create_resource_plan('live'), activate_resource_plan('live'), create_resource_plan('r'),
	   create_resource_plan('spare'), create_pool('r', 'p', 1, 1), create_pool_mapping('r', 'user', 'u'),
	   create_pool_trigger('r', 't', 'a > 1', 'kill') \gset
SELECT request_maintenance('t', 'running') AS job, request_maintenance('t', 'waiting') \gset
SELECT FROM claim_maintenance('worker') \gset
CREATE ROLE regress_grantee;
SELECT grant_privilege('select', 'table', 't', 'regress_grantee'),
	   create_listener('l', 'catalog.notify_listener', 'before', '{undrop_table}'),
	   create_token('regress_grantee'), publish_events() \gset
SELECT alter_table('t', comment => 'an event to publish') \gset
SELECT apply_export(array_agg(r || '{"name": "replica", "source": "elsewhere"}'))
FROM export_database('spare_db') r \gset

CREATE TEMP TABLE calls (name name, required text[], more text);
INSERT INTO calls VALUES
	('create_catalog', '{c}', NULL),
	('alter_catalog', '{spare}', $$comment => 'x'$$),
	('drop_catalog', '{spare}', NULL),
	('create_database', '{d}', NULL),
	('alter_database', '{spare_db}', $$comment => 'x'$$),
	('rename_database', '{default,d}', NULL),
	('drop_database', '{default}', 'cascade => true'),
	('create_table', '{u,a int}', NULL),
	('alter_table', '{t}', $$location => '/x'$$),
	('rename_table', '{t,u}', NULL),
	('drop_table', '{t}', NULL),
	('undrop_table', '{gone}', NULL),
	('add_columns', '{t,c int}', NULL),
	('alter_column', '{t,k}', $$data_type => 'string'$$),
	('drop_column', '{t,b}', NULL),
	('add_partition', '{t,k=3}', NULL),
	('add_partitions', '{t,"{k=3}"}', NULL),
	('alter_partition', '{t,k=1}', $$location => '/x'$$),
	('rename_partition', '{t,k=1,k=3}', NULL),
	('drop_partition', '{t,k=1}', NULL),
	('drop_partitions', '{t}', $$filter => 'true'$$),
	('undrop_partitions', '{t,true}', NULL),
	('replace_partitions', '{t,true,"{k=3}"}', NULL),
	('recover_partitions', '{cached}', NULL),
	('cache_table', '{cached}', NULL),
	('uncache_table', '{cached}', NULL),
	('clear_cache', '{}', NULL),
	('refresh_table', '{cached}', NULL),
	('refresh_by_path', '{/}', NULL),
	('register_table', '{u,v1}', NULL),
	('commit_table', '{ice,v1,v2}', NULL),
	('commit_tables', ARRAY['[{"name": "ice", "expected": "v1", "metadata_location": "v2"}]'], NULL),
	('rollback_table', '{ice,1}', NULL),
	('relocate', '{/d,/e}', NULL),
	('execute', '{DROP TABLE t}', NULL),
	('grant_privilege', '{update,table,t,regress_grantee}', NULL),
	('revoke_privilege', '{select,table,t,regress_grantee}', NULL),
	('set_owner', '{table,t,regress_grantee}', NULL),
	('create_token', '{regress_grantee}', NULL),
	('revoke_token', ARRAY[(SELECT token_id FROM tokens)], NULL),
	('read_events', '{0}', NULL),
	('publish_events', '{}', NULL),
	('trim_events', '{0}', NULL),
	('create_listener', '{l2,catalog.notify_listener,after}', NULL),
	('drop_listener', '{l}', NULL),
	('set_statistics', '{t}', 'row_count => 2'),
	('set_column_statistics', ARRAY['t', 'a', '{"min": 1}'], NULL),
	('drop_statistics', '{t}', NULL),
	('add_constraint', '{t,pk,primary key}', $$columns => '{a}'$$),
	('alter_constraint', '{t,u}', 'rely => true'),
	('drop_constraint', '{t,u}', NULL),
	('create_view', '{u,select 1,a int}', NULL),
	('create_materialized_view', '{u,select 1,a int,"{t}"}', NULL),
	('alter_view', '{v}', $$query => 'select 2'$$),
	('drop_view', '{v}', NULL),
	('mark_refreshed', '{m}', NULL),
	('create_function', '{g}', $$class_name => 'G'$$),
	('alter_function', '{f}', $$comment => 'x'$$),
	('drop_function', '{f}', NULL),
	('create_procedure', '{q,call}', NULL),
	('alter_procedure', '{p}', $$comment => 'x'$$),
	('drop_procedure', '{p}', NULL),
	('create_connector', '{o,mysql,url}', NULL),
	('alter_connector', '{n}', $$comment => 'x'$$),
	('drop_connector', '{n}', NULL),
	('analyze_table', '{cached}', NULL),
	('crawl', ARRAY[:'parquet', 'spare_db'], NULL),
	('create_storage', '{s2,/regress_lake}', NULL),
	('alter_storage', '{s}', 'writable => false'),
	('drop_storage', '{s}', NULL),
	('create_resource_plan', '{new}', NULL),
	('alter_resource_plan', '{r}', $$comment => 'x'$$),
	('rename_resource_plan', '{r,new}', NULL),
	('drop_resource_plan', '{r}', NULL),
	('activate_resource_plan', '{spare}', NULL),
	('deactivate_resource_plan', '{live}', NULL),
	('create_pool', '{r,q,1,1}', NULL),
	('alter_pool', '{r,p}', 'share => 0.5'),
	('drop_pool', '{r,p}', NULL),
	('create_pool_mapping', '{r,user,v}', NULL),
	('drop_pool_mapping', '{r,user,u}', NULL),
	('create_pool_trigger', '{r,s,a>1,kill}', NULL),
	('alter_pool_trigger', '{r,t}', 'unmanaged => true'),
	('drop_pool_trigger', '{r,t}', NULL),
	('request_maintenance', '{t,task}', NULL),
	('claim_maintenance', '{worker}', NULL),
	('renew_maintenance', ARRAY[:'job', '1'], NULL),
	('finish_maintenance', ARRAY[:'job', '1'], NULL),
	('cancel_maintenance', ARRAY[:'job'], NULL),
	('create_type', '{z,int}', NULL),
	('alter_type', '{y}', $$comment => 'x'$$),
	('drop_type', '{y}', NULL),
	('create_index', '{t,j,"{b}"}', NULL),
	('alter_index', '{t,i}', $$comment => 'x'$$),
	('drop_index', '{t,i}', NULL),
	('move_table', '{stored,/regress_lake/moved}', NULL),
	('cancel_file_work', ARRAY[(SELECT id::text FROM file_work WHERE state = 'pending')], NULL),
	('open_txn', '{}', NULL),
	('heartbeat_txn', '{1}', NULL),
	('commit_txn', '{1}', NULL),
	('abort_txn', '{1}', NULL),
	('allocate_write_id', '{t,1}', NULL),
	('record_update', '{t,1}', NULL),
	('seed_write_id', '{stored,7}', NULL),
	('forget_aborted_writes', '{t,1}', NULL),
	('request_lock', '{table,t}', NULL),
	('check_lock', '{1}', NULL),
	('release_lock', '{1}', NULL),
	('finish_import', '{}', NULL),
	('apply_export', ARRAY[(SELECT array_agg(r || '{"name": "copy"}')::text FROM export_database('spare_db') r)], NULL),
	('finish_replication', '{replica}', NULL),
	('run_maintenance', '{}', NULL);

-- finish_file_work() acts only on what has committed; test/t/file_work.pl covers it.
-- import_metastore() needs a source; test/engines/test_import.py covers it.
-- apply_export_from() needs a cursor; test/t/replication.pl covers it.
-- A new writer must be added above.  use() changes only settings, and
-- notify_listener() only notifies.  A protocol answers where these raise an error,
-- and has tests of its own.
SELECT proname FROM writers LEFT JOIN calls ON name = proname
WHERE cardinality(required) IS DISTINCT FROM pronargs - pronargdefaults
  AND proname NOT IN ('use', 'finish_file_work', 'import_metastore', 'apply_export_from', 'notify_listener')
  AND proname !~ '^serve_';

CREATE FUNCTION pg_temp.statement(call calls) RETURNS text
RETURN (SELECT format('%s catalog.%I(%s)', CASE prokind WHEN 'p' THEN 'CALL' ELSE 'SELECT' END, proname,
			array_to_string(ARRAY(SELECT quote_nullable(a) FROM unnest(call.required) a) || call.more, ', '))
		FROM writers WHERE proname = call.name);

IMPORT FOREIGN SCHEMA "default" LIMIT TO (t) FROM SERVER catalog INTO public;
GRANT ALL ON public.t TO PUBLIC;

CREATE TEMP TABLE writes AS
SELECT pg_temp.statement(calls) FROM calls
UNION ALL VALUES
	($$INSERT INTO iceberg_tables VALUES ('c', 'd', 'u', 'v1')$$),
	($$UPDATE iceberg_tables SET metadata_location = 'v2'$$),
	($$DELETE FROM iceberg_tables$$),
	($$INSERT INTO iceberg_namespace_properties VALUES ('c', 'd', 'k', 'v')$$),
	($$UPDATE iceberg_namespace_properties SET property_value = '/x' WHERE property_key = 'location'$$),
	($$DELETE FROM iceberg_namespace_properties WHERE namespace = 'spare_db'$$),
	($$INSERT INTO public.t VALUES (3)$$),
	($$UPDATE public.t SET k = 3$$),
	($$UPDATE public.t SET _location = '/x'$$),
	($$DELETE FROM public.t$$);

-- All that is stored, but for the sequences.
CREATE FUNCTION pg_temp.contents(OUT contents text) LANGUAGE plpgsql AS $$
DECLARE
	relation text;
BEGIN
	FOR relation IN SELECT identity FROM members WHERE type = 'table' ORDER BY 1 LOOP
		EXECUTE format('SELECT concat($1, array_agg(t::text ORDER BY t::text)) FROM %s t', relation)
		INTO contents USING contents;
	END LOOP;
END $$;

-- Runs a statement in a savepoint, and rolls that back.  P0000 means success.
CREATE FUNCTION pg_temp.attempt(statement text, OUT state text, OUT message text)
LANGUAGE plpgsql AS $$
BEGIN
	EXECUTE statement;
	RAISE 'succeeded' USING ERRCODE = 'P0000';
EXCEPTION WHEN OTHERS THEN
	state := SQLSTATE;
	message := SQLERRM;
END $$;

-- Each write changes something, and a savepoint takes all of it back.
DO $$
DECLARE
	original text := pg_temp.contents();
	write text;
BEGIN
	FOR write IN TABLE writes LOOP
		BEGIN
			EXECUTE write;
			ASSERT pg_temp.contents() <> original, write || ' changed nothing';
			ASSERT NOT EXISTS (SELECT FROM check_integrity()), write || ' did damage';
			RAISE no_data_found;
		EXCEPTION WHEN no_data_found THEN
			ASSERT pg_temp.contents() = original, write || ' left a trace';
		END;
	END LOOP;
END $$;

-- NULL for a required argument is an error that names the argument.
SELECT state, bool_and(message = format('argument "%s" of %s() cannot be null', proargnames[n], name)) AS named
FROM calls JOIN writers ON proname = name, generate_subscripts(required, 1) n,
	 pg_temp.attempt(pg_temp.statement((name, required[:n - 1] || NULL::text || required[n + 1:], more)))
GROUP BY 1;

-- No write gets through a read-only transaction, where read_events() only reads.
-- Every view can be read in one.
BEGIN READ ONLY;
SELECT statement, state FROM writes, pg_temp.attempt(statement) WHERE state <> '25006';
SELECT DISTINCT message FROM members, pg_temp.attempt('TABLE ' || identity)
WHERE type = 'view' AND schema = 'catalog';
SELECT count_partitions('t'), table_exists('t'), (get_database('default')).location,
	   (SELECT count(*) FROM get_partitions('t')), (SELECT count(*) FROM check_integrity()) AS problems;
SELECT EXISTS (SELECT FROM describe('t')) AS described, EXISTS (SELECT FROM search('t')) AS found,
	   EXISTS (SELECT FROM location_owner('/d/t')) AS owned,
	   EXISTS (SELECT FROM partition_gaps('t', 'k', since => '0')) AS gaps;

-- Nor did any of that take a transaction id, which a standby could not give.
SELECT pg_current_xact_id_if_assigned() IS NULL AS none_assigned;
COMMIT;

--
-- A role with no privileges sees nothing, and can change nothing.
--
CREATE ROLE regress_stranger;
GRANT SELECT ON writes, writers, members TO regress_stranger;
SET ROLE regress_stranger;

SELECT DISTINCT message FROM members,
	pg_temp.attempt(format('SELECT 1 / (count(*) = 0)::int FROM %s', identity))
WHERE type = 'view' AND schema = 'catalog';
SELECT DISTINCT state FROM members, pg_temp.attempt('TABLE ' || identity)
WHERE type IN ('table', 'view') AND schema = 'catalog_internal';

-- What it cannot see looks absent, so UPDATE and DELETE find no rows.
SELECT state, string_agg(substring(statement FROM '^(?:\w+ catalog\.)?(\w+)'), ' ' ORDER BY statement)
FROM writes, pg_temp.attempt(statement) GROUP BY 1 ORDER BY 1;

RESET ROLE;
SELECT * FROM check_integrity();
\set removed `rm -r :'lake'`
DISCARD TEMP;
DROP ROLE regress_stranger, regress_grantee;
DROP FOREIGN TABLE public.t;
DROP EXTENSION catalog;
