# Commits through the view iceberg_tables, which must behave as a plain table does.
#
# Under READ COMMITTED the loser updates no row, which tells a JDBC client to retry.
# At the stricter levels it fails to serialize.

setup
{
    CREATE EXTENSION catalog;
    SELECT catalog.register_table('t', 'v1');
    CREATE VIEW outcome (item, state) AS
    SELECT table_name, string_agg(metadata_location, ' -> ' ORDER BY version)
    FROM catalog.table_history GROUP BY 1
    UNION ALL SELECT table_name, 'dropped at ' || metadata_location FROM catalog.dropped_tables
    UNION ALL SELECT problem, detail FROM catalog.check_integrity()
    ORDER BY 1, 2;
}
teardown { DROP EXTENSION catalog CASCADE; }

session a
step a_rc { BEGIN ISOLATION LEVEL READ COMMITTED; }
step a_rr { BEGIN ISOLATION LEVEL REPEATABLE READ; }
step a_sr { BEGIN ISOLATION LEVEL SERIALIZABLE; }
step a_swap
{
    UPDATE catalog.iceberg_tables SET metadata_location = 'a2', previous_metadata_location = 'v1'
    WHERE table_name = 't' AND metadata_location = 'v1' RETURNING metadata_location;
}
step a_function { SELECT catalog.commit_table('t', 'v1', 'a2'); }
step a_rename { UPDATE catalog.iceberg_tables SET table_name = 'u' WHERE table_name = 't'; }
step a_drop { DELETE FROM catalog.iceberg_tables WHERE table_name = 't'; }
step a_insert { INSERT INTO catalog.iceberg_tables VALUES ('hive', 'default', 'n', 'a1'); }
step a_commit { COMMIT; }
step a_abort { ROLLBACK; }

session b
step b_rc { BEGIN ISOLATION LEVEL READ COMMITTED; }
step b_rr { BEGIN ISOLATION LEVEL REPEATABLE READ; }
step b_sr { BEGIN ISOLATION LEVEL SERIALIZABLE; }
step b_swap
{
    UPDATE catalog.iceberg_tables SET metadata_location = 'b2', previous_metadata_location = 'v1'
    WHERE table_name = 't' AND metadata_location = 'v1' RETURNING metadata_location;
}
step b_rename { UPDATE catalog.iceberg_tables SET table_name = 'u' WHERE table_name = 't' RETURNING table_name; }
step b_drop { DELETE FROM catalog.iceberg_tables WHERE table_name = 't' RETURNING table_name; }
step b_insert { INSERT INTO catalog.iceberg_tables VALUES ('hive', 'default', 'n', 'b1'); }
step b_commit { COMMIT; }

# Every permutation ends with what was stored, and any problem with it.
teardown { TABLE outcome; }

# Exactly one commit wins, whichever way it came in.
permutation a_rc b_rc a_swap b_swap a_commit b_commit
permutation a_rr b_rr a_swap b_swap a_commit b_commit
permutation a_sr b_sr a_swap b_swap a_commit b_commit
permutation a_rc b_rc a_swap b_swap a_abort b_commit
permutation a_rr b_rr a_swap b_swap a_abort b_commit
permutation a_sr b_sr a_swap b_swap a_abort b_commit
permutation a_rc b_rc a_function b_swap a_commit b_commit
permutation a_rr b_rr a_function b_swap a_commit b_commit
permutation a_sr b_sr a_function b_swap a_commit b_commit

# The row has left the condition.
permutation a_rc b_rc a_rename b_swap a_commit b_commit
permutation a_rr b_rr a_rename b_swap a_commit b_commit
permutation a_sr b_sr a_rename b_swap a_commit b_commit
permutation a_rc b_rc a_drop b_swap a_commit b_commit
permutation a_rr b_rr a_drop b_swap a_commit b_commit
permutation a_sr b_sr a_drop b_swap a_commit b_commit
permutation a_rc b_rc a_drop b_drop a_commit b_commit
permutation a_rr b_rr a_drop b_drop a_commit b_commit
permutation a_sr b_sr a_drop b_drop a_commit b_commit

# The rename read the pointer v1 before it waited, and must not write that back.
permutation a_rc b_rc a_swap b_rename a_commit b_commit
permutation a_rr b_rr a_swap b_rename a_commit b_commit
permutation a_sr b_sr a_swap b_rename a_commit b_commit

# One name is given once.
permutation a_rc b_rc a_insert b_insert a_commit b_commit
permutation a_rr b_rr a_insert b_insert a_commit b_commit
permutation a_sr b_sr a_insert b_insert a_commit b_commit
