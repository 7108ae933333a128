# Changes that rewrite every partition: a key's new type, and relocate.

setup
{
    CREATE EXTENSION catalog;
    SELECT catalog.create_table('t', 'c int', 'k int', location => '/t');
    SELECT catalog.add_partitions('t', ARRAY['k=2', 'k=10']);
    CREATE VIEW outcome (item, state) AS
    SELECT 'k > ''1''', string_agg(location, ' ') FROM catalog.get_partitions('t', 'k > ''1''')
    UNION ALL SELECT partition_name::text, 'dropped' FROM catalog.dropped_partitions
    UNION ALL SELECT problem, detail FROM catalog.check_integrity()
    ORDER BY 1, 2;
}
teardown { DROP EXTENSION catalog CASCADE; }

session a
step a_rc { BEGIN ISOLATION LEVEL READ COMMITTED; }
step a_rr { BEGIN ISOLATION LEVEL REPEATABLE READ; }
step a_sr { BEGIN ISOLATION LEVEL SERIALIZABLE; }
step a_list { SELECT partition_name FROM catalog.get_partitions('t', 'k > 1'); }
step a_add { SELECT catalog.add_partition('t', 'k=3', storage => jsonb_build_object('format', 'orc')); }
step a_alter { SELECT catalog.alter_partition('t', 'k=2', '/t/elsewhere'); }
step a_drop { SELECT catalog.drop_partition('t', 'k=2'); }
step a_drop_added { SELECT catalog.drop_partition('t', 'k=3'); }
step a_commit { COMMIT; }

session b
step b_rc { BEGIN ISOLATION LEVEL READ COMMITTED; }
step b_rr { BEGIN ISOLATION LEVEL REPEATABLE READ; }
step b_sr { BEGIN ISOLATION LEVEL SERIALIZABLE; }
step b_retype { SELECT catalog.alter_column('t', 'k', data_type => 'string'); }
step b_relocate { SELECT catalog.relocate('/t', '/new'); }
step b_list { TABLE outcome; }
step b_commit { COMMIT; }
step b_abort { ROLLBACK; }

# Every permutation ends with what was stored, and any problem with it.
teardown { TABLE outcome; }

# The index holds keys of both types until vacuum.  Each reader gets those of its own.
permutation a_rc b_rc b_retype a_list b_list b_commit a_commit
permutation a_rr b_rr b_retype a_list b_list b_commit a_commit
permutation a_sr b_sr b_retype a_list b_list b_commit a_commit
permutation a_rc b_rc b_retype b_abort a_list a_commit
permutation a_rr b_rr b_retype b_abort a_list a_commit
permutation a_sr b_sr b_retype b_abort a_list a_commit

# Under READ COMMITTED the change covers the write that it waited for.  At the
# stricter levels its transaction would go on to read a mixture, so it fails.
permutation a_rc b_rc a_add b_retype a_commit b_commit
permutation a_rr b_rr a_add b_retype a_commit b_commit
permutation a_sr b_sr a_add b_retype a_commit b_commit
permutation a_rc b_rc a_alter b_retype a_commit b_commit
permutation a_rr b_rr a_alter b_retype a_commit b_commit
permutation a_sr b_sr a_alter b_retype a_commit b_commit
permutation a_rc b_rc a_drop b_retype a_commit b_commit
permutation a_rr b_rr a_drop b_retype a_commit b_commit
permutation a_sr b_sr a_drop b_retype a_commit b_commit
permutation a_rc b_rc a_add a_drop_added b_retype a_commit b_commit
permutation a_rr b_rr a_add a_drop_added b_retype a_commit b_commit
permutation a_sr b_sr a_add a_drop_added b_retype a_commit b_commit
permutation a_rc b_rc a_alter b_relocate a_commit b_commit
permutation a_rr b_rr a_alter b_relocate a_commit b_commit
permutation a_sr b_sr a_alter b_relocate a_commit b_commit
