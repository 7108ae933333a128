# Dropping, altering and renaming one partition at once.
#
# Under READ COMMITTED the one who waited acts on the partition as it is by then.
# At the stricter levels it fails to serialize.

setup
{
    CREATE EXTENSION catalog;
    SELECT catalog.create_table('t', 'c int', 'k int', location => '/t');
    SELECT catalog.add_partitions('t', ARRAY['k=1', 'k=2']);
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
step a_drop { SELECT catalog.drop_partition('t', 'k=1'); }
step a_alter { SELECT catalog.alter_partition('t', 'k=1', properties => jsonb_build_object('a', 1)); }
step a_rename { SELECT catalog.rename_partition('t', 'k=1', 'k=9'); }
step a_commit { COMMIT; }
step a_abort { ROLLBACK; }

session b
step b_rc { BEGIN ISOLATION LEVEL READ COMMITTED; }
step b_rr { BEGIN ISOLATION LEVEL REPEATABLE READ; }
step b_sr { BEGIN ISOLATION LEVEL SERIALIZABLE; }
step b_drop { SELECT catalog.drop_partition('t', 'k=1'); }
step b_drop_all { SELECT catalog.drop_partitions('t', filter => 'k < 5'); }
step b_drop_other { SELECT catalog.drop_partition('t', 'k=2'); }
step b_alter { SELECT catalog.alter_partition('t', 'k=1', properties => jsonb_build_object('b', 1)); }
step b_commit { COMMIT; }

# Every permutation ends with what was stored, and any problem with it.
teardown { TABLE outcome; }

# A partition is dropped once, and counted and kept for undrop once.
permutation a_rc b_rc a_drop b_drop a_commit b_commit
permutation a_rr b_rr a_drop b_drop a_commit b_commit
permutation a_sr b_sr a_drop b_drop a_commit b_commit
permutation a_rc b_rc a_drop b_drop a_abort b_commit
permutation a_rr b_rr a_drop b_drop a_abort b_commit
permutation a_sr b_sr a_drop b_drop a_abort b_commit
permutation a_rc b_rc a_drop b_drop_all a_commit b_commit
permutation a_rr b_rr a_drop b_drop_all a_commit b_commit
permutation a_sr b_sr a_drop b_drop_all a_commit b_commit

# What is kept for undrop includes the change that the drop waited for.
permutation a_rc b_rc a_alter b_drop a_commit b_commit
permutation a_rr b_rr a_alter b_drop a_commit b_commit
permutation a_sr b_sr a_alter b_drop a_commit b_commit

# A partition that has gone is not altered, nor dropped under its new name.
permutation a_rc b_rc a_drop b_alter a_commit b_commit
permutation a_rr b_rr a_drop b_alter a_commit b_commit
permutation a_sr b_sr a_drop b_alter a_commit b_commit
permutation a_rc b_rc a_rename b_drop_all a_commit b_commit
permutation a_rr b_rr a_rename b_drop_all a_commit b_commit
permutation a_sr b_sr a_rename b_drop_all a_commit b_commit

# Neither of two changes is lost.
permutation a_rc b_rc a_alter b_alter a_commit b_commit
permutation a_rr b_rr a_alter b_alter a_commit b_commit
permutation a_sr b_sr a_alter b_alter a_commit b_commit

# Drops of different partitions neither wait nor fail.
permutation a_rc b_rc a_drop b_drop_other a_commit b_commit
permutation a_rr b_rr a_drop b_drop_other a_commit b_commit
permutation a_sr b_sr a_drop b_drop_other a_commit b_commit
