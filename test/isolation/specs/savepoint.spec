# Rolling back to a savepoint releases the locks taken since, and only those.

setup
{
    CREATE EXTENSION catalog;
    SELECT catalog.create_table('t', 'c int', 'k int', location => '/t');
    SELECT catalog.register_table('i', 'v1');
    CREATE VIEW outcome (item, state) AS
    SELECT table_name, partition_name::text FROM catalog.partitions
    UNION ALL SELECT table_name, metadata_location FROM catalog.iceberg_tables
    UNION ALL SELECT table_name, 'dropped' FROM catalog.dropped_tables
    UNION ALL SELECT problem, detail FROM catalog.check_integrity()
    ORDER BY 1, 2;
}
teardown { DROP EXTENSION catalog CASCADE; }

session a
step a_rc { BEGIN ISOLATION LEVEL READ COMMITTED; }
step a_rr { BEGIN ISOLATION LEVEL REPEATABLE READ; }
step a_sr { BEGIN ISOLATION LEVEL SERIALIZABLE; }
step a_save { SAVEPOINT s; }
step a_add { SELECT catalog.add_partition('t', 'k=1'); }
step a_drop { SELECT catalog.drop_table('t'); }
step a_swap { SELECT catalog.commit_table('i', 'v1', 'a2'); }
step a_undo { ROLLBACK TO s; }
step a_release { RELEASE s; }
step a_commit { COMMIT; }

session b
step b_rc { BEGIN ISOLATION LEVEL READ COMMITTED; }
step b_rr { BEGIN ISOLATION LEVEL REPEATABLE READ; }
step b_sr { BEGIN ISOLATION LEVEL SERIALIZABLE; }
step b_add { SELECT catalog.add_partition('t', 'k=2'); }
step b_drop { SELECT catalog.drop_table('t'); }
step b_swap { SELECT catalog.commit_table('i', 'v1', 'b2'); }
step b_commit { COMMIT; }

# Every permutation ends with what was stored, and any problem with it.
teardown { TABLE outcome; }

# b goes on at a_undo, before a's transaction ends.  SERIALIZABLE still counts a's
# undone write as a conflict with b's, as it does for any table.
permutation a_rc b_rc a_save a_swap b_swap a_undo b_commit a_commit
permutation a_rr b_rr a_save a_swap b_swap a_undo b_commit a_commit
permutation a_sr b_sr a_save a_swap b_swap a_undo b_commit a_commit
permutation a_rc b_rc a_save a_drop b_add a_undo b_commit a_commit
permutation a_rr b_rr a_save a_drop b_add a_undo b_commit a_commit
permutation a_sr b_sr a_save a_drop b_add a_undo b_commit a_commit

# Having once held the table, a must still lock it again, and finds it dropped.
permutation a_rc b_rc a_save a_add b_drop a_undo a_add b_commit a_commit
permutation a_rr b_rr a_save a_add b_drop a_undo a_add b_commit a_commit
permutation a_sr b_sr a_save a_add b_drop a_undo a_add b_commit a_commit

# The lock from before the savepoint stays, as does one whose savepoint is released.
permutation a_rc b_rc a_add a_save a_drop a_undo b_drop a_commit b_commit
permutation a_rr b_rr a_add a_save a_drop a_undo b_drop a_commit b_commit
permutation a_sr b_sr a_add a_save a_drop a_undo b_drop a_commit b_commit
permutation a_rc b_rc a_save a_drop a_release b_add a_commit b_commit
permutation a_rr b_rr a_save a_drop a_release b_add a_commit b_commit
permutation a_sr b_sr a_save a_drop a_release b_add a_commit b_commit
