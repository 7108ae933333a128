# Adding partitions against the changes that exclude it: drop, replace and alter.
#
# Whoever acts on what it cannot see at the stricter levels fails to serialize.

setup
{
    CREATE EXTENSION catalog;
    SELECT catalog.create_table('t', 'c int', 'k int', location => '/t');
    SELECT catalog.add_partition('t', 'k=1');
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
step a_look { SELECT catalog.count_partitions('t'); }
step a_add { SELECT catalog.add_partition('t', 'k=2'); }
step a_add_outside { SELECT catalog.add_partition('t', 'k=10'); }
step a_commit { COMMIT; }

session b
step b_rc { BEGIN ISOLATION LEVEL READ COMMITTED; }
step b_rr { BEGIN ISOLATION LEVEL REPEATABLE READ; }
step b_sr { BEGIN ISOLATION LEVEL SERIALIZABLE; }
step b_look { SELECT catalog.count_partitions('t'); }
step b_drop { SELECT catalog.drop_table('t'); }
step b_undrop { SELECT catalog.undrop_table('t'); }
step b_replace { SELECT catalog.replace_partitions('t', 'k < 10', ARRAY['k=3']); }
step b_move { SELECT catalog.alter_table('t', location => '/moved'); }
step b_commit { COMMIT; }
step b_abort { ROLLBACK; }

# Every permutation ends with what was stored, and any problem with it.
teardown { TABLE outcome; }

# Nothing is added to a dropped table, even by one whose snapshot shows it.
permutation a_rc b_rc b_drop a_add b_commit a_commit
permutation a_rr b_rr b_drop a_add b_commit a_commit
permutation a_sr b_sr b_drop a_add b_commit a_commit
permutation a_rc b_rc b_drop a_add b_abort a_commit
permutation a_rr b_rr b_drop a_add b_abort a_commit
permutation a_sr b_sr b_drop a_add b_abort a_commit
permutation a_rc b_rc a_look b_drop b_commit a_add a_commit
permutation a_rr b_rr a_look b_drop b_commit a_add a_commit
permutation a_sr b_sr a_look b_drop b_commit a_add a_commit

# A drop waits for an add, and its undrop brings the new partition back too.
permutation a_rc b_rc a_add b_drop a_commit b_commit b_undrop
permutation a_rr b_rr a_add b_drop a_commit b_commit b_undrop
permutation a_sr b_sr a_add b_drop a_commit b_commit b_undrop

# A replacement leaves no other match, whether it waited for the add or only has
# an older snapshot.  An add outside its filter is no reason to fail.
permutation a_rc b_rc a_add b_replace a_commit b_commit
permutation a_rr b_rr a_add b_replace a_commit b_commit
permutation a_sr b_sr a_add b_replace a_commit b_commit
permutation a_rc b_rc b_look a_add a_commit b_replace b_commit
permutation a_rr b_rr b_look a_add a_commit b_replace b_commit
permutation a_sr b_sr b_look a_add a_commit b_replace b_commit
permutation a_rc b_rc a_add_outside b_replace a_commit b_commit
permutation a_rr b_rr a_add_outside b_replace a_commit b_commit
permutation a_sr b_sr a_add_outside b_replace a_commit b_commit

# An add waits for a replacement, and comes after it.
permutation a_rc b_rc b_replace a_add b_commit a_commit
permutation a_rr b_rr b_replace a_add b_commit a_commit
permutation a_sr b_sr b_replace a_add b_commit a_commit

# A partition lies beneath the location that the table had when it was added.
permutation a_rc b_rc a_add b_move a_commit b_commit
permutation a_rr b_rr a_add b_move a_commit b_commit
permutation a_sr b_sr a_add b_move a_commit b_commit
permutation a_rc b_rc b_move a_add b_commit a_commit
permutation a_rr b_rr b_move a_add b_commit a_commit
permutation a_sr b_sr b_move a_add b_commit a_commit
