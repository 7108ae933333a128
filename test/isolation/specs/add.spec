# Adding partitions beside another who adds.

setup
{
    CREATE EXTENSION catalog;
    SELECT catalog.create_table('t', 'c int', 'k int', location => '/t');
    CREATE VIEW outcome (item, state) AS
    SELECT table_name || ' ' || partition_name, location || ' ' || properties::text FROM catalog.partitions
    UNION ALL SELECT table_name || ' ' || partition_name, 'dropped ' || properties::text
              FROM catalog.dropped_partitions
    UNION ALL SELECT table_name, 'dropped' FROM catalog.dropped_tables
    UNION ALL SELECT problem, detail FROM catalog.check_integrity()
    ORDER BY 1, 2;
}
teardown { DROP EXTENSION catalog CASCADE; }

session a
step a_rc { BEGIN ISOLATION LEVEL READ COMMITTED; }
step a_rr { BEGIN ISOLATION LEVEL REPEATABLE READ; }
step a_sr { BEGIN ISOLATION LEVEL SERIALIZABLE; }
step a_add { SELECT catalog.add_partitions('t', ARRAY['k=2'], ARRAY['/a']); }
step a_ensure { SELECT catalog.add_partitions('t', ARRAY['k=2'], ARRAY['/a'], if_not_exists => true); }
step a_more { SELECT catalog.add_partitions('t', ARRAY['k=3'], ARRAY['/a3']); }
step a_commit { COMMIT; }
step a_abort { ROLLBACK; }

session b
step b_rc { BEGIN ISOLATION LEVEL READ COMMITTED; }
step b_rr { BEGIN ISOLATION LEVEL REPEATABLE READ; }
step b_sr { BEGIN ISOLATION LEVEL SERIALIZABLE; }
step b_add { SELECT catalog.add_partitions('t', ARRAY['k=1', 'k=2']); }
step b_ensure { SELECT catalog.add_partitions('t', ARRAY['k=1', 'k=2'], if_not_exists => true); }
step b_descending { SELECT catalog.add_partitions('t', ARRAY['k=3', 'k=2']); }
step b_other { SELECT catalog.add_partitions('t', ARRAY['k=4']); }
step b_ensure_other { SELECT catalog.add_partitions('t', ARRAY['k=4'], if_not_exists => true); }
step b_ensure_many
{
    SELECT catalog.add_partitions('t', ARRAY(SELECT 'k=' || generate_series(1, 300)), if_not_exists => true);
    SELECT catalog.drop_partitions('t', filter => 'k > 3', purge => true);
}
step b_commit { COMMIT; }

# Every permutation ends with what was stored, and any problem with it.
teardown { TABLE outcome; }

# The loser's whole batch fails as a duplicate, unless the winner aborts.
permutation a_rc b_rc a_add b_add a_commit b_commit
permutation a_rr b_rr a_add b_add a_commit b_commit
permutation a_sr b_sr a_add b_add a_commit b_commit
permutation a_rc b_rc a_add b_add a_abort b_commit
permutation a_rr b_rr a_add b_add a_abort b_commit
permutation a_sr b_sr a_add b_add a_abort b_commit

# if_not_exists skips the winner's partition.  At the stricter levels that would
# vouch for a partition that the snapshot cannot see, so it fails to serialize.
permutation a_rc b_rc a_add b_ensure a_commit b_commit
permutation a_rr b_rr a_add b_ensure a_commit b_commit
permutation a_sr b_sr a_add b_ensure a_commit b_commit
permutation a_rc b_rc a_add b_ensure a_abort b_commit
permutation a_rr b_rr a_add b_ensure a_abort b_commit
permutation a_sr b_sr a_add b_ensure a_abort b_commit

# A batch goes in key order, so b waits for k=2 without holding k=3.
permutation a_rc b_rc a_add b_descending a_more a_commit b_commit
permutation a_rr b_rr a_add b_descending a_more a_commit b_commit
permutation a_sr b_sr a_add b_descending a_more a_commit b_commit

# Adds of different partitions neither wait nor fail.
permutation a_rc b_rc a_add b_other a_more b_commit a_commit
permutation a_rr b_rr a_add b_other a_more b_commit a_commit
permutation a_sr b_sr a_add b_other a_more b_commit a_commit
permutation a_rc b_rc a_ensure b_ensure_other a_commit b_commit
permutation a_rr b_rr a_ensure b_ensure_other a_commit b_commit
permutation a_sr b_sr a_ensure b_ensure_other a_commit b_commit

# A large batch first tries a plain insert, and ends the same when that loses.
permutation a_rc b_rc a_add b_ensure_many a_commit b_commit
permutation a_rr b_rr a_add b_ensure_many a_commit b_commit
permutation a_sr b_sr a_add b_ensure_many a_commit b_commit
permutation a_rc b_rc a_add b_ensure_many a_abort b_commit
permutation a_rc b_rc a_add a_commit b_ensure_many b_commit
