# A reader polls while transactions commit in another order than they wrote.
#
# At every level it gets each event once, under ids without gaps.

setup
{
    CREATE EXTENSION catalog;
    SELECT catalog.register_table('a', 'v1'), catalog.register_table('b', 'v1');
    SELECT catalog.publish_events();
    CREATE TABLE received (reader text, event_id bigint);
    CREATE FUNCTION poll(who text) RETURNS TABLE (event_id bigint, table_name text, version text)
    LANGUAGE sql AS $$
        WITH new AS (SELECT * FROM catalog.read_events(
                 (SELECT coalesce(max(event_id), 4) FROM received WHERE reader = who))),
             noted AS (INSERT INTO received SELECT who, event_id FROM new)
        SELECT event_id, table_name, payload ->> 'version' FROM new
    $$;
}
teardown { DROP FUNCTION poll; DROP TABLE received; DROP EXTENSION catalog; }

session a
step a_rc { BEGIN ISOLATION LEVEL READ COMMITTED; }
step a_rr { BEGIN ISOLATION LEVEL REPEATABLE READ; }
step a_sr { BEGIN ISOLATION LEVEL SERIALIZABLE; }
step a_write { SELECT catalog.commit_table('a', 'v1', 'v2'); }
step a_commit { COMMIT; }
step a_abort { ROLLBACK; }

session b
step b_write { SELECT catalog.commit_table('b', 'v1', 'v2'); }
step b_follow { SELECT catalog.commit_table('a', 'v1', 'other'); }
step b_trim { SELECT catalog.trim_events('0'); }

session r
step r_rc { BEGIN ISOLATION LEVEL READ COMMITTED; }
step r_rr { BEGIN ISOLATION LEVEL REPEATABLE READ; }
step r_sr { BEGIN ISOLATION LEVEL SERIALIZABLE; }
step r_poll { SELECT * FROM poll('r'); }
step r_commit { COMMIT; }
step r_abort { ROLLBACK; }

session s
step s_poll { SELECT * FROM poll('s'); }

# A writes first, but commits after B.
permutation a_rc a_write b_write r_rc r_poll r_commit a_commit r_rc r_poll r_commit
permutation a_rr a_write b_write r_rr r_poll r_commit a_commit r_rr r_poll r_commit
permutation a_sr a_write b_write r_sr r_poll r_commit a_commit r_sr r_poll r_commit

# The reader's snapshot is older than both commits, and another reader publishes.
permutation r_rc r_poll a_rc a_write b_write s_poll a_commit r_poll r_commit s_poll
permutation r_rr r_poll a_rr a_write b_write s_poll a_commit r_poll r_commit s_poll
permutation r_sr r_poll a_sr a_write b_write s_poll a_commit r_poll r_commit s_poll

# A reader does not wait for a publisher, nor see ids that may yet be rolled back.
permutation a_rc a_write b_write r_rc r_poll a_commit s_poll r_commit s_poll
permutation a_rc a_write b_write r_rc r_poll a_commit s_poll r_abort s_poll r_poll

# A writer that rolls back leaves no gap.
permutation a_rc a_write b_follow a_abort r_poll

# Trimming waits for a publisher, and even an old snapshot is told of it.
permutation b_write r_rc r_poll b_trim r_commit r_poll s_poll
permutation r_rr r_poll b_write b_trim r_poll r_abort
