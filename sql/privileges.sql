--
-- Owners, grants and roles
--
-- privilege_matrix.sql tries every function against every privilege.
--
CREATE ROLE regress_admin SUPERUSER;
SET SESSION AUTHORIZATION regress_admin;
CREATE EXTENSION catalog;
SET search_path = catalog;
CREATE ROLE regress_ann;
CREATE ROLE regress_bob;
CREATE ROLE regress_cy;
CREATE ROLE regress_dee;

CREATE TEMP VIEW grants AS
SELECT full_name, grantee, privilege, is_grantable, grantor FROM privileges ORDER BY 1, 2, 3, 5;
CREATE TEMP VIEW seen AS SELECT array_agg(full_name ORDER BY full_name) AS tables FROM tables;
GRANT SELECT ON grants, seen TO PUBLIC;

--
-- Whoever creates an object owns it, and an owner holds everything beneath.
--
SELECT grant_privilege('create', 'catalog', 'hive', 'regress_ann');
SET ROLE regress_ann;
SELECT create_database('sales', '/sales'), create_table('sales.orders', 'a int', 'k int'),
	   create_table('sales.returns', 'a int'), grant_privilege('create', 'database', 'sales', 'regress_bob');
SET ROLE regress_bob;
SELECT create_table('sales.notes', 'a int');
TABLE seen;
SET ROLE regress_ann;
SELECT full_name, owner, has_privilege('all', 'table', full_name) FROM tables ORDER BY 1;
SELECT revoke_privilege('create', 'database', 'sales', 'regress_bob');

-- What a role holds nothing on looks absent, as does a database that it merely has a table in.
SET ROLE regress_bob;
SELECT get_table('sales.orders');
SELECT get_table('sales.no_such');
SELECT table_exists('sales.orders'), table_exists('sales.notes'), database_exists('sales');

--
-- Each privilege allows one kind of thing, and none implies another.
--
SET ROLE regress_ann;
SELECT grant_privilege('update', 'table', 'sales.orders', 'regress_cy');
SET ROLE regress_cy;
SELECT add_partitions('sales.orders', '{k=1,k=2}'), drop_partition('sales.orders', 'k=2');
SELECT count_partitions('sales.orders');
SELECT add_columns('sales.orders', 'b int');
SELECT drop_partition('sales.orders', 'k=1', purge => true);

SET ROLE regress_ann;
SELECT grant_privilege(' Select,ALTER ', 'table', 'sales.orders', 'regress_cy');
SET ROLE regress_cy;
SELECT count_partitions('sales.orders'), add_columns('sales.orders', 'b int');
SELECT alter_table('sales.orders', external => true);

-- Whatever can lead to the loss of files takes "drop".
SELECT alter_table('sales.orders', external => false);
SELECT alter_table('sales.orders', properties => '{"partition.retention.period": "1d"}');
SELECT undrop_partitions('sales.orders', 'true');
SELECT drop_table('sales.orders');

-- A rename takes "create" at the target too.
SET ROLE regress_ann;
SELECT grant_privilege('drop', 'database', 'sales', 'regress_cy');
SET ROLE regress_cy;
SELECT rename_table('sales.orders', 'sales.mine');
SELECT undrop_partitions('sales.orders', 'true');

-- No privilege makes an owner, and no owner is an administrator.
SELECT grant_privilege('select', 'table', 'sales.orders', 'regress_dee');
SELECT set_owner('table', 'sales.orders', 'regress_cy');
SET ROLE regress_ann;
SELECT create_catalog('mine');
SELECT relocate('/sales', '/mine');
SELECT trim_events('1 day');

-- A member of the extension's owner is one, without being a superuser.
BEGIN;
RESET ROLE;
GRANT regress_admin TO regress_dee;
SET ROLE regress_dee;
SELECT create_catalog('mine'), drop_table('sales.orders'), current_setting('is_superuser') AS is_superuser;
ROLLBACK;

--
-- Granting and revoking say whether they changed anything.
--
SELECT grant_privilege('select', 'table', 'sales.orders', 'regress_cy') AS again,
	   revoke_privilege('all', 'table', 'sales.orders', 'regress_cy') AS revoked,
	   revoke_privilege('all', 'table', 'sales.orders', 'regress_cy') AS again;

-- A revoke on the table does not touch the grant above it.
SELECT has_privilege('drop', 'table', 'sales.orders', 'regress_cy') AS drop,
	   has_privilege('drop, select', 'table', 'sales.orders', 'regress_cy') AS both;
SELECT revoke_privilege('drop', 'schema', 'sales', 'regress_cy');

SELECT grant_privilege('insert', 'table', 'sales.orders', 'regress_cy');
SELECT grant_privilege('', 'table', 'sales.orders', 'regress_cy');
SELECT grant_privilege('select', 'column', 'sales.orders', 'regress_cy');
SELECT grant_privilege('select', 'table', 'sales.orders', 'regress_nobody');
SELECT grant_privilege('select', 'table', 'sales.orders', 'public', true);
SELECT set_owner('table', 'sales.orders', 'public');

-- Only an administrator can tell an absent object from a hidden one.
SELECT has_privilege('select', 'table', 'sales.no_such');
RESET ROLE;
SELECT has_privilege('select', 'table', 'sales.no_such');

--
-- A grant covers all beneath it, also what comes later, and only while it is there.
--
SELECT grant_privilege('select', 'database', 'sales', 'regress_cy'),
	   create_table('sales.later', 'a int'), create_function('sales.f', 'a.B'),
	   create_database('hr', '/hr'), rename_table('sales.returns', 'hr.returns');
SET ROLE regress_cy;
TABLE seen;
SELECT full_name FROM functions;
RESET ROLE;
SELECT revoke_privilege('select', 'database', 'sales', 'regress_cy');

-- It is on the object, not the name.
SELECT grant_privilege('select', 'table', 'sales.later', 'regress_cy'),
	   rename_table('sales.later', 'hr.later');
SELECT has_privilege('select', 'table', 'hr.later', 'regress_cy') AS renamed;
SELECT drop_table('hr.later'), create_table('hr.later', 'a int'), undrop_table('hr.later', 'hr.back');
SELECT has_privilege('select', 'table', 'hr.later', 'regress_cy') AS namesake,
	   has_privilege('select', 'table', 'hr.back', 'regress_cy') AS undropped;
SELECT drop_database('hr', cascade => true);

--
-- Membership counts as it does in PostgreSQL, and at once.
--
CREATE ROLE regress_staff;
CREATE ROLE regress_team IN ROLE regress_staff;
CREATE ROLE regress_aloof NOINHERIT IN ROLE regress_staff;
SELECT grant_privilege('select', 'catalog', 'hive', 'regress_staff');
CREATE TEMP VIEW readers AS
SELECT array_agg(rolname ORDER BY rolname) AS readers FROM pg_roles
WHERE CASE WHEN rolname IN ('regress_staff', 'regress_team', 'regress_aloof', 'regress_dee')
		   THEN has_privilege('select', 'table', 'sales.orders', rolname) END;
TABLE readers;
GRANT regress_team TO regress_dee;
TABLE readers;
REVOKE regress_staff FROM regress_team;
TABLE readers;

-- A member of the owner is an owner.
GRANT regress_bob TO regress_team;
SET ROLE regress_dee;
SELECT grant_privilege('alter', 'table', 'sales.notes', 'regress_staff');
RESET ROLE;

-- PUBLIC is everybody, unless a role has that very name.
SELECT grant_privilege('select', 'table', 'sales.orders', 'PUBLIC');
TABLE readers;
SELECT revoke_privilege('select', 'table', 'sales.orders', 'public');
BEGIN;
CREATE ROLE "PUBLIC";
SELECT grant_privilege('select', 'table', 'sales.orders', 'PUBLIC');
TABLE readers;
ROLLBACK;

--
-- Grants follow a role's rename, and never pass to a new role of the same name.
--
ALTER ROLE regress_staff RENAME TO regress_crew;
SELECT set_owner('function', 'sales.f', 'regress_crew');
TABLE grants;
DROP ROLE regress_crew, regress_team, regress_aloof;
CREATE ROLE regress_crew;
SELECT has_privilege('select', 'function', 'sales.f', 'regress_crew'), owner FROM functions;
TABLE grants;

--
-- The grant option lets a role pass on that privilege, on the object or beneath it.
--
SET ROLE regress_ann;
SELECT grant_privilege('select', 'database', 'sales', 'regress_bob', with_grant_option => true);
SET ROLE regress_bob;
SELECT grant_privilege('select, update', 'table', 'sales.orders', 'regress_cy');
SELECT grant_privilege('select', 'table', 'sales.orders', 'regress_cy', true);
SET ROLE regress_cy;
SELECT grant_privilege('select', 'table', 'sales.orders', 'regress_dee', true);

-- A role sees the grants made to it and by it, and can revoke only the latter.
TABLE grants;
SET ROLE regress_dee;
SELECT revoke_privilege('select', 'table', 'sales.orders', 'regress_cy');

-- What was passed on goes with the option, even if it forms a ring.
SELECT grant_privilege('select', 'table', 'sales.orders', 'regress_cy', true);
SET ROLE regress_ann;
TABLE grants;
BEGIN;
SELECT revoke_privilege('select', 'database', 'sales', 'regress_bob', grant_option_only => true);
TABLE grants;
ROLLBACK;

-- It stays if its grantor has the option from elsewhere too.
BEGIN;
SELECT grant_privilege('select', 'table', 'sales.orders', 'regress_cy', true),
	   revoke_privilege('select', 'database', 'sales', 'regress_bob');
TABLE grants;
ROLLBACK;

-- An owner revokes a grant whoever made it.
BEGIN;
SELECT revoke_privilege('select', 'table', 'sales.orders', 'regress_dee');
TABLE grants;
ROLLBACK;

-- Maintenance forgets a dropped role's OID, which could be given out again.
RESET ROLE;
DROP ROLE regress_dee;
CALL run_maintenance();
SELECT role FROM (SELECT grantee FROM catalog_internal.grants
				  UNION ALL SELECT grantor FROM catalog_internal.grants
				  UNION ALL SELECT owner FROM catalog_internal.objects) r (role)
WHERE role::oid <> 0 AND catalog_internal.role_name(role) IS NULL;
SELECT revoke_privilege('all', 'database', 'sales', 'regress_bob');
TABLE grants;

--
-- An owner who hands an object over keeps nothing, but what it granted stays.
--
SET ROLE regress_bob;
SELECT grant_privilege('select', 'table', 'sales.notes', 'regress_cy'),
	   set_owner('table', 'sales.notes', 'regress_bob') AS same,
	   set_owner('table', 'sales.notes', 'regress_crew');
TABLE seen;
SET ROLE regress_cy;
TABLE seen;

--
-- A session remembers what a role holds, but not past a rollback.
--
RESET ROLE;
CREATE TEMP VIEW held AS SELECT has_privilege('select', 'table', 'sales.orders', 'regress_bob') AS held;
BEGIN;
SAVEPOINT granting;
SELECT grant_privilege('select', 'database', 'sales', 'regress_bob');
SAVEPOINT revoking;
SELECT revoke_privilege('select', 'database', 'sales', 'regress_bob');
TABLE held;
ROLLBACK TO revoking;
TABLE held;
ROLLBACK TO granting;
TABLE held;
SELECT set_owner('database', 'sales', 'regress_bob');
TABLE held;
ROLLBACK;
TABLE held;

--
-- The owner of a dropped database can undrop what it held, for as long as that is kept.
--
SET ROLE regress_ann;
SELECT drop_database('sales', cascade => true), create_database('sales');
RESET ROLE;
SET catalog.event_retention = '0';
CALL run_maintenance();
SET ROLE regress_ann;
SELECT undrop_table('sales.notes');
RESET ROLE;

SELECT * FROM check_integrity();
RESET SESSION AUTHORIZATION;
DISCARD TEMP;
DROP EXTENSION catalog;
DROP SCHEMA catalog;
DROP ROLE regress_admin, regress_ann, regress_bob, regress_cy, regress_crew;
