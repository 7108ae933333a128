# A materialized view's sources changing while it is refreshed or created.

setup
{
    CREATE EXTENSION catalog;
    SELECT catalog.create_table('t', 'c int', 'k int', location => '/t');
    SELECT catalog.create_materialized_view('m', 'q', 'c int', ARRAY['t'], location => '/m');
    SELECT catalog.add_partition('t', 'k=0');
    CREATE VIEW outcome (item, state) AS
    SELECT table_name, CASE WHEN is_stale THEN 'stale' ELSE 'fresh' END FROM catalog.materialized_views
    UNION ALL SELECT problem, detail FROM catalog.check_integrity()
    ORDER BY 1, 2;
}
teardown { DROP EXTENSION catalog CASCADE; }

session a
step a_rc { BEGIN ISOLATION LEVEL READ COMMITTED; }
step a_rr { BEGIN ISOLATION LEVEL REPEATABLE READ; }
step a_sr { BEGIN ISOLATION LEVEL SERIALIZABLE; }
step a_add { SELECT catalog.add_partition('t', 'k=1'); }
step a_commit { COMMIT; }
step a_abort { ROLLBACK; }

session b
step b_rc { BEGIN ISOLATION LEVEL READ COMMITTED; }
step b_rr { BEGIN ISOLATION LEVEL REPEATABLE READ; }
step b_sr { BEGIN ISOLATION LEVEL SERIALIZABLE; }
step b_add { SELECT catalog.add_partition('t', 'k=2'); }
step b_read { SELECT catalog.count_partitions('t'); }
step b_refresh { SELECT catalog.mark_refreshed('m'); }
step b_create { SELECT catalog.create_materialized_view('n', 'q', 'c int', ARRAY['t'], location => '/n'); }
step b_commit { COMMIT; }

# Every permutation ends with what was stored, and any problem with it.
teardown { TABLE outcome; }

# Writers of a watched table neither wait for each other nor fail.
permutation a_rc b_rc a_add b_add b_commit a_commit
permutation a_rr b_rr a_add b_add b_commit a_commit
permutation a_sr b_sr a_add b_add b_commit a_commit

# A change that commits after a refresh leaves the view stale, and neither waits.
permutation a_rc b_rc a_add b_refresh b_commit a_commit
permutation a_rr b_rr a_add b_refresh b_commit a_commit
permutation a_sr b_sr a_add b_refresh b_commit a_commit
permutation a_rc b_rc b_refresh a_add a_commit b_commit
permutation a_rr b_rr b_refresh a_add a_commit b_commit
permutation a_sr b_sr b_refresh a_add a_commit b_commit

# One that is rolled back does not.
permutation a_rc b_rc a_add b_refresh b_commit a_abort
permutation a_rr b_rr a_add b_refresh b_commit a_abort
permutation a_sr b_sr a_add b_refresh b_commit a_abort

# At the stricter levels, no change is missed that commits after the refresher read
# the source.  Under READ COMMITTED the refresh vouches for it.
permutation a_rc b_rc b_read a_add a_commit b_refresh b_commit
permutation a_rr b_rr b_read a_add a_commit b_refresh b_commit
permutation a_sr b_sr b_read a_add a_commit b_refresh b_commit

# A new view waits for the writers who do not know of it, and later ones mark it.
permutation a_rc b_rc a_add b_create a_commit b_commit
permutation a_rr b_rr a_add b_create a_commit b_commit
permutation a_sr b_sr a_add b_create a_commit b_commit
permutation a_rc b_rc b_create a_add b_commit a_commit
permutation a_rr b_rr b_create a_add b_commit a_commit
permutation a_sr b_sr b_create a_add b_commit a_commit
