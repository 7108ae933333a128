# A row lock lets new sharers past one who waits to exclude them; the turnstile
# in lock.c does not.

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
step a_add { SELECT catalog.add_partition('t', 'k=1'); }
step a_add_again { SELECT catalog.add_partition('t', 'k=2'); }
step a_replace { SELECT catalog.replace_partitions('t', 'k = 1', ARRAY['k=01']); }
step a_commit { COMMIT; }

session b
step b_rc { BEGIN ISOLATION LEVEL READ COMMITTED; }
step b_rr { BEGIN ISOLATION LEVEL REPEATABLE READ; }
step b_sr { BEGIN ISOLATION LEVEL SERIALIZABLE; }
step b_add { SELECT catalog.add_partition('t', 'k=3'); }
step b_commit { COMMIT; }

session d
step d_rc { BEGIN ISOLATION LEVEL READ COMMITTED; }
step d_rr { BEGIN ISOLATION LEVEL REPEATABLE READ; }
step d_sr { BEGIN ISOLATION LEVEL SERIALIZABLE; }
step d_drop { SELECT catalog.drop_table('t'); }
step d_commit { COMMIT; }
step d_abort { ROLLBACK; }

session observer
step read { SELECT catalog.count_partitions('t'); }
step turnstiles { SELECT count(*) FROM pg_locks WHERE locktype = 'advisory'; }

# Every permutation ends with what was stored, and any problem with it.
teardown { TABLE outcome; }

# A later adder queues behind the drop, which waits only for the earlier one.
# A reader waits for nobody.
permutation a_rc b_rc d_rc a_add d_drop b_add read a_commit d_commit b_commit
permutation a_rr b_rr d_rr a_add d_drop b_add read a_commit d_commit b_commit
permutation a_sr b_sr d_sr a_add d_drop b_add read a_commit d_commit b_commit

# One who holds the table does not queue behind the drop that waits for it.
permutation a_rc b_rc d_rc a_add d_drop b_add a_add_again a_commit d_abort b_commit
permutation a_rr b_rr d_rr a_add d_drop b_add a_add_again a_commit d_abort b_commit
permutation a_sr b_sr d_sr a_add d_drop b_add a_add_again a_commit d_abort b_commit

# Nor does it to strengthen its lock.  The drop then finds the table changed.
permutation a_rc d_rc a_add d_drop a_replace a_commit d_commit
permutation a_rr d_rr a_add d_drop a_replace a_commit d_commit
permutation a_sr d_sr a_add d_drop a_replace a_commit d_commit

# A turnstile takes shared memory, so nobody keeps one after passing it.
permutation a_rc d_rc a_add turnstiles a_commit d_drop turnstiles d_commit
permutation a_rr d_rr a_add turnstiles a_commit d_drop turnstiles d_commit
permutation a_sr d_sr a_add turnstiles a_commit d_drop turnstiles d_commit
