# Statistics beside each other, and beside changes to what they describe.

setup
{
    CREATE EXTENSION catalog;
    SELECT catalog.create_table('t', 'c int', 'k int', location => '/t');
    SELECT catalog.add_partitions('t', ARRAY['k=1', 'k=2']);
    SELECT catalog.set_statistics('t', 'k=2', 20);
    CREATE VIEW outcome (item, state) AS
    SELECT partition_name || ' ' || column_name, concat(min, '..', max) FROM catalog.column_statistics
    UNION ALL SELECT partition_name, row_count || ' rows' FROM catalog.table_statistics
    UNION ALL SELECT problem, detail FROM catalog.check_integrity()
    ORDER BY 1, 2;
}
teardown { DROP EXTENSION catalog CASCADE; }

session a
step a_rc { BEGIN ISOLATION LEVEL READ COMMITTED; }
step a_rr { BEGIN ISOLATION LEVEL REPEATABLE READ; }
step a_sr { BEGIN ISOLATION LEVEL SERIALIZABLE; }
step a_set { SELECT catalog.set_column_statistics('t', 'c', jsonb_build_object('min', 1), 'k=1'); }
step a_count { SELECT catalog.set_statistics('t', 'k=2', 21); }
step a_drop { SELECT catalog.drop_partition('t', 'k=1'); }
step a_commit { COMMIT; }

session b
step b_rc { BEGIN ISOLATION LEVEL READ COMMITTED; }
step b_rr { BEGIN ISOLATION LEVEL REPEATABLE READ; }
step b_sr { BEGIN ISOLATION LEVEL SERIALIZABLE; }
step b_set { SELECT catalog.set_column_statistics('t', 'c', jsonb_build_object('max', 2), 'k=1'); }
step b_drop { SELECT catalog.drop_partition('t', 'k=1'); }
step b_rename { SELECT catalog.alter_column('t', 'c', 'd'); }
step b_clear_other { SELECT catalog.drop_statistics('t', partition => 'k=2'); }
step b_clear { SELECT catalog.drop_statistics('t'); }
step b_commit { COMMIT; }

# Every permutation ends with what was stored, and any problem with it.
teardown { TABLE outcome; }

# Two writers of one column leave one row, wholly one's or the other's.
permutation a_rc b_rc a_set b_set a_commit b_commit
permutation a_rr b_rr a_set b_set a_commit b_commit
permutation a_sr b_sr a_set b_set a_commit b_commit

# No statistics outlast their partition, whichever comes first.
permutation a_rc b_rc a_set b_drop a_commit b_commit
permutation a_rr b_rr a_set b_drop a_commit b_commit
permutation a_sr b_sr a_set b_drop a_commit b_commit
permutation a_rc b_rc a_drop b_set a_commit b_commit
permutation a_rr b_rr a_drop b_set a_commit b_commit
permutation a_sr b_sr a_drop b_set a_commit b_commit

# A rename takes along those that it waited for.
permutation a_rc b_rc a_set b_rename a_commit b_commit
permutation a_rr b_rr a_set b_rename a_commit b_commit
permutation a_sr b_sr a_set b_rename a_commit b_commit

# Dropping one partition's does not wait for the writers of others.
permutation a_rc b_rc a_set b_clear_other b_commit a_commit
permutation a_rr b_rr a_set b_clear_other b_commit a_commit
permutation a_sr b_sr a_set b_clear_other b_commit a_commit

# Dropping all of them drops what it waited for, or fails to serialize.
permutation a_rc b_rc a_set b_clear a_commit b_commit
permutation a_rr b_rr a_set b_clear a_commit b_commit
permutation a_sr b_sr a_set b_clear a_commit b_commit
permutation a_rc b_rc a_count b_clear a_commit b_commit
permutation a_rr b_rr a_count b_clear a_commit b_commit
permutation a_sr b_sr a_count b_clear a_commit b_commit
