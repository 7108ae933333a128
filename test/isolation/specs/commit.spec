# commit_table against another commit, a rename and a drop.
#
# Under READ COMMITTED the one who waited reads the table again.  At the stricter
# levels it cannot, so it fails to serialize.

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
step a_swap { SELECT catalog.commit_table('t', 'v1', 'a2'); }
step a_rename { SELECT catalog.rename_table('t', 'u'); }
step a_drop { SELECT catalog.drop_table('t'); }
step a_register { SELECT catalog.register_table('t', 'new1'); }
step a_commit { COMMIT; }
step a_abort { ROLLBACK; }

session b
step b_rc { BEGIN ISOLATION LEVEL READ COMMITTED; }
step b_rr { BEGIN ISOLATION LEVEL REPEATABLE READ; }
step b_sr { BEGIN ISOLATION LEVEL SERIALIZABLE; }
step b_swap { SELECT catalog.commit_table('t', 'v1', 'b2'); }
step b_replay { SELECT catalog.commit_table('t', 'v1', 'a2'); }
step b_rename { SELECT catalog.rename_table('t', 'u'); }
step b_drop { SELECT catalog.drop_table('t'); }
step b_commit { COMMIT; }

# Every permutation ends with what was stored, and any problem with it.
teardown { TABLE outcome; }

# Of two commits from one base, exactly one wins.
permutation a_rc b_rc a_swap b_swap a_commit b_commit
permutation a_rr b_rr a_swap b_swap a_commit b_commit
permutation a_sr b_sr a_swap b_swap a_commit b_commit
permutation a_rc b_rc a_swap b_swap a_abort b_commit
permutation a_rr b_rr a_swap b_swap a_abort b_commit
permutation a_sr b_sr a_swap b_swap a_abort b_commit

# A commit that is sent again while the first is in flight is made once.
permutation a_rc b_rc a_swap b_replay a_commit b_commit
permutation a_rr b_rr a_swap b_replay a_commit b_commit
permutation a_sr b_sr a_swap b_replay a_commit b_commit

# A commit does not follow its table to another name, or into the dropped ones.
permutation a_rc b_rc a_rename b_swap a_commit b_commit
permutation a_rr b_rr a_rename b_swap a_commit b_commit
permutation a_sr b_sr a_rename b_swap a_commit b_commit
permutation a_rc b_rc a_drop b_swap a_commit b_commit
permutation a_rr b_rr a_drop b_swap a_commit b_commit
permutation a_sr b_sr a_drop b_swap a_commit b_commit

# It is compared with the table that has the name by then.
permutation a_rc b_rc a_rename a_register b_swap a_commit b_commit
permutation a_rr b_rr a_rename a_register b_swap a_commit b_commit
permutation a_sr b_sr a_rename a_register b_swap a_commit b_commit

# A rename or a drop that waited keeps the commit.
permutation a_rc b_rc a_swap b_rename a_commit b_commit
permutation a_rr b_rr a_swap b_rename a_commit b_commit
permutation a_sr b_sr a_swap b_rename a_commit b_commit
permutation a_rc b_rc a_swap b_drop a_commit b_commit
permutation a_rr b_rr a_swap b_drop a_commit b_commit
permutation a_sr b_sr a_swap b_drop a_commit b_commit
