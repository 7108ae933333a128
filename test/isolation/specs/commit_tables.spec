# Commits to several tables.

setup
{
    CREATE EXTENSION catalog;
    SELECT catalog.register_table('t', 'v1'), catalog.register_table('u', 'v1');
    CREATE FUNCTION swaps(target text, VARIADIC names text[]) RETURNS jsonb
    RETURN (SELECT jsonb_agg(jsonb_build_object('name', name, 'expected', 'v1',
                                                'metadata_location', target))
            FROM unnest(names) name);
    CREATE VIEW outcome (item, state) AS
    SELECT table_name, string_agg(metadata_location, ' -> ' ORDER BY version)
    FROM catalog.table_history GROUP BY 1
    UNION ALL SELECT table_name, 'dropped at ' || metadata_location FROM catalog.dropped_tables
    UNION ALL SELECT problem, detail FROM catalog.check_integrity()
    ORDER BY 1, 2;
}
teardown { DROP FUNCTION swaps; DROP EXTENSION catalog CASCADE; }

session a
step a_rc { BEGIN ISOLATION LEVEL READ COMMITTED; }
step a_rr { BEGIN ISOLATION LEVEL REPEATABLE READ; }
step a_sr { BEGIN ISOLATION LEVEL SERIALIZABLE; }
step a_both { SELECT * FROM catalog.commit_tables(swaps('a2', 't', 'u')); }
step a_t { SELECT catalog.commit_table('t', 'v1', 'a2'); }
step a_u { SELECT catalog.commit_table('u', 'v1', 'a2'); }
step a_commit { COMMIT; }
step a_abort { ROLLBACK; }

session b
step b_rc { BEGIN ISOLATION LEVEL READ COMMITTED; }
step b_rr { BEGIN ISOLATION LEVEL REPEATABLE READ; }
step b_sr { BEGIN ISOLATION LEVEL SERIALIZABLE; }
step b_both { SELECT * FROM catalog.commit_tables(swaps('b2', 'u', 't')); }
step b_u { SELECT catalog.commit_table('u', 'v1', 'b2'); }
step b_view
{
    UPDATE catalog.iceberg_tables SET metadata_location = 'b2'
    WHERE (catalog_name, table_namespace, table_name, metadata_location) = ('hive', 'default', 'u', 'v1');
}
step b_commit { COMMIT; }

session gate
step gate_close { BEGIN; SELECT catalog.commit_table('t', 'v1', 'gate'); }
step gate_open { ROLLBACK; }

# Every permutation ends with what was stored, and any problem with it.
teardown { TABLE outcome; }

# The gate stops both at t.  Had b taken u first, as it listed them, they would deadlock.
permutation a_rc b_rc gate_close a_both b_both gate_open a_commit b_commit
permutation a_rr b_rr gate_close a_both b_both gate_open a_commit b_commit
permutation a_sr b_sr gate_close a_both b_both gate_open a_commit b_commit
permutation a_rc b_rc gate_close a_both b_both gate_open a_abort b_commit
permutation a_rr b_rr gate_close a_both b_both gate_open a_abort b_commit
permutation a_sr b_sr gate_close a_both b_both gate_open a_abort b_commit

# Losing on the last table leaves the first as it was.
permutation a_rc b_rc a_u b_both a_commit b_commit
permutation a_rr b_rr a_u b_both a_commit b_commit
permutation a_sr b_sr a_u b_both a_commit b_commit

# Commits to different tables neither wait nor fail.
permutation a_rc b_rc a_t b_u a_commit b_commit
permutation a_rr b_rr a_t b_u a_commit b_commit
permutation a_sr b_sr a_t b_u a_commit b_commit
permutation a_rc b_rc a_t b_view a_commit b_commit
permutation a_rr b_rr a_t b_view a_commit b_commit
permutation a_sr b_sr a_t b_view a_commit b_commit
