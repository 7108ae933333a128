# Adding a foreign key while what it refers to is dropped or renamed.

setup
{
    CREATE EXTENSION catalog;
    SELECT catalog.create_table('parent', 'id int, spare int', location => '/parent');
    SELECT catalog.create_table('child', 'parent_id int', location => '/child');
    CREATE VIEW outcome (item, state) AS
    SELECT constraint_name, concat(referenced_table, referenced_columns) FROM catalog.constraints
    UNION ALL SELECT table_name, 'dropped' FROM catalog.dropped_tables
    UNION ALL SELECT problem, detail FROM catalog.check_integrity()
    ORDER BY 1, 2;
}
teardown { DROP EXTENSION catalog CASCADE; }

session a
step a_rc { BEGIN ISOLATION LEVEL READ COMMITTED; }
step a_rr { BEGIN ISOLATION LEVEL REPEATABLE READ; }
step a_sr { BEGIN ISOLATION LEVEL SERIALIZABLE; }
step a_add { SELECT catalog.add_constraint('child', 'fk', 'foreign key', ARRAY['parent_id'], 'parent', ARRAY['id']); }
step a_commit { COMMIT; }
step a_abort { ROLLBACK; }

session b
step b_rc { BEGIN ISOLATION LEVEL READ COMMITTED; }
step b_rr { BEGIN ISOLATION LEVEL REPEATABLE READ; }
step b_sr { BEGIN ISOLATION LEVEL SERIALIZABLE; }
step b_drop { SELECT catalog.drop_table('parent'); }
step b_drop_column { SELECT catalog.drop_column('parent', 'id'); }
step b_rename_column { SELECT catalog.alter_column('parent', 'id', 'key'); }
step b_commit { COMMIT; }

# Every permutation ends with what was stored, and any problem with it.
teardown { TABLE outcome; }

# A drop finds the key that it waited for, even with an older snapshot.
permutation a_rc b_rc a_add b_drop a_commit b_commit
permutation a_rr b_rr a_add b_drop a_commit b_commit
permutation a_sr b_sr a_add b_drop a_commit b_commit
permutation a_rc b_rc a_add b_drop_column a_commit b_commit
permutation a_rr b_rr a_add b_drop_column a_commit b_commit
permutation a_sr b_sr a_add b_drop_column a_commit b_commit

# It goes ahead if the key is rolled back.
permutation a_rc b_rc a_add b_drop a_abort b_commit
permutation a_rr b_rr a_add b_drop a_abort b_commit
permutation a_sr b_sr a_add b_drop a_abort b_commit

# No key is added to a table that has gone.
permutation a_rc b_rc b_drop a_add b_commit a_commit
permutation a_rr b_rr b_drop a_add b_commit a_commit
permutation a_sr b_sr b_drop a_add b_commit a_commit

# A rename takes along the key that it waited for.
permutation a_rc b_rc a_add b_rename_column a_commit b_commit
permutation a_rr b_rr a_add b_rename_column a_commit b_commit
permutation a_sr b_sr a_add b_rename_column a_commit b_commit
