# Hive's locks, requested in PostgreSQL transactions that overlap.

setup
{
    CREATE EXTENSION catalog;
    SELECT catalog.create_database('d', '/d');
}
teardown { DROP EXTENSION catalog CASCADE; }

session a
step a_rc { BEGIN ISOLATION LEVEL READ COMMITTED; }
step a_lock { SELECT * FROM catalog.request_lock('table', 'd.t'); }
step a_share { SELECT * FROM catalog.request_lock('table', 'd.t', 'shared_read'); }
step a_expire { SET LOCAL catalog.txn_timeout = '0'; SELECT catalog.check_lock(1); }
step a_heartbeat { SELECT catalog.check_lock(1); }
step a_release { SELECT catalog.release_lock(1); }
step a_commit { COMMIT; }
step a_rollback { ROLLBACK; }

session b
step b_rc { BEGIN ISOLATION LEVEL READ COMMITTED; }
step b_rr { BEGIN ISOLATION LEVEL REPEATABLE READ; SELECT FROM catalog.tables; }
step b_sr { BEGIN ISOLATION LEVEL SERIALIZABLE; SELECT FROM catalog.tables; }
step b_lock { SELECT * FROM catalog.request_lock('table', 'd.t'); }
step b_share { SELECT * FROM catalog.request_lock('table', 'd.t', 'shared_write'); }
step b_other { SELECT * FROM catalog.request_lock('table', 'd.u'); }
step b_database { SELECT * FROM catalog.request_lock('database', 'd'); }
step b_check { SELECT catalog.check_lock(2); }
step b_commit { COMMIT; }
teardown { SELECT lock_id, state, blocked_by FROM catalog.locks ORDER BY 1; }

# Two are never granted together, however old the second's snapshot.
permutation a_rc b_rc a_lock b_lock a_commit b_commit
permutation a_rc b_rr a_lock b_lock a_commit b_commit
permutation a_rc b_sr a_lock b_lock a_commit b_commit
permutation a_rc b_rr a_lock b_lock a_rollback b_commit
permutation a_rc b_rr a_share b_database a_commit b_commit

# Those that cannot conflict do not wait for each other's commit.
permutation a_rc b_rc a_lock b_other b_commit a_commit
permutation a_rc b_rc a_share b_share b_commit a_commit

# A release counts once it has committed.
permutation a_lock b_lock a_rc b_rr a_release b_check a_commit b_check b_commit

# An expired lock is removed, but not while its holder is at it.
permutation a_lock b_lock a_rc a_expire a_commit b_check a_heartbeat
permutation a_lock b_lock a_rc a_expire a_commit a_rc a_release b_check a_rollback b_check
