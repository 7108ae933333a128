# Two first writes, which both create the catalog "hive".
#
# Under READ COMMITTED the second uses what the first made.  At the stricter levels
# it cannot see that, and fails to serialize rather than report a duplicate.

setup
{
    CREATE EXTENSION catalog;
    CREATE VIEW outcome (item, state) AS
    SELECT full_name, 'catalog' FROM catalog.catalogs
    UNION ALL SELECT full_name, 'database' FROM catalog.databases
    UNION ALL SELECT full_name, location FROM catalog.tables
    UNION ALL SELECT full_name, 'dropped' FROM catalog.dropped_tables
    UNION ALL SELECT problem, detail FROM catalog.check_integrity()
    ORDER BY 1, 2;
}
teardown { DROP EXTENSION catalog CASCADE; }

session a
step a_rc { BEGIN ISOLATION LEVEL READ COMMITTED; }
step a_rr { BEGIN ISOLATION LEVEL REPEATABLE READ; }
step a_sr { BEGIN ISOLATION LEVEL SERIALIZABLE; }
step a_table { SELECT catalog.create_table('a', 'c int', location => '/a'); }
step a_commit { COMMIT; }
step a_abort { ROLLBACK; }

session b
step b_rc { BEGIN ISOLATION LEVEL READ COMMITTED; }
step b_rr { BEGIN ISOLATION LEVEL REPEATABLE READ; }
step b_sr { BEGIN ISOLATION LEVEL SERIALIZABLE; }
step b_table { SELECT catalog.create_table('b', 'c int', location => '/b'); }
step b_view { INSERT INTO catalog.iceberg_tables VALUES ('hive', 'n', 'b', '/b/metadata/1.json'); }
step b_commit { COMMIT; }

# Every permutation ends with what was stored, and any problem with it.
teardown { TABLE outcome; }

permutation a_rc b_rc a_table b_table a_commit b_commit
permutation a_rr b_rr a_table b_table a_commit b_commit
permutation a_sr b_sr a_table b_table a_commit b_commit
permutation a_rc b_rc a_table b_table a_abort b_commit
permutation a_rr b_rr a_table b_table a_abort b_commit
permutation a_sr b_sr a_table b_table a_abort b_commit
permutation a_rc b_rc a_table b_view a_commit b_commit
permutation a_rr b_rr a_table b_view a_commit b_commit
permutation a_sr b_sr a_table b_view a_commit b_commit
