# Writing one partition through a foreign table while another transaction does.
#
# A partition that was dropped meanwhile is passed over.  One that was altered is a
# conflict, since the statement's conditions and new values came from its old state.

setup
{
    CREATE EXTENSION catalog;
    SELECT catalog.create_table('t', 'c int', 'k int', location => '/t');
    SELECT catalog.add_partitions('t', ARRAY['k=1', 'k=2']);
    IMPORT FOREIGN SCHEMA "default" FROM SERVER catalog INTO public;
    CREATE VIEW outcome (item, state) AS
    SELECT partition_name::text, location FROM catalog.partitions
    UNION ALL SELECT problem, detail FROM catalog.check_integrity()
    ORDER BY 1, 2;
}
teardown { SET client_min_messages = warning; DROP EXTENSION catalog CASCADE; }

session a
setup { BEGIN; }
step a_delete { DELETE FROM t WHERE k = 1; }
step a_move { UPDATE t SET _location = '/a' WHERE k = 1; }
step a_insert { INSERT INTO t VALUES (3); }
step a_recreate
{
    SELECT catalog.drop_table('t'), catalog.create_table('t', 'c int', 'k int', location => '/new'),
           catalog.add_partition('t', 'k=1');
}
step a_commit { COMMIT; }
step a_abort { ROLLBACK; }

session b
step b_rr { SET default_transaction_isolation = 'repeatable read'; }
step b_delete { DELETE FROM t RETURNING k; }
step b_move { UPDATE t SET _location = _location || '/b' RETURNING k; }
step b_move_other { UPDATE t SET _location = '/b' WHERE k = 2; }
step b_insert { INSERT INTO t VALUES (3), (4) ON CONFLICT DO NOTHING; }
step b_claim { INSERT INTO t VALUES (3), (4) ON CONFLICT DO NOTHING RETURNING k; }
teardown { RESET default_transaction_isolation; TABLE outcome; }

# Only one statement returns a deleted partition.
permutation a_delete b_delete a_commit
permutation a_delete b_delete a_abort
permutation a_delete b_move a_commit
permutation b_rr a_delete b_delete a_commit

# No update is lost, and writers of different partitions do not wait.
permutation a_move b_move a_commit
permutation a_move b_delete a_commit
permutation a_move b_move a_abort
permutation a_move b_move_other a_commit

# The loser of a race to insert goes on, unless it would claim the other's row.
permutation a_insert b_insert a_commit
permutation a_insert b_claim a_commit

# Rows read from one table are never written to its successor.
permutation a_recreate b_delete a_commit
