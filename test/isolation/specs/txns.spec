# Hive's transactions, opened and ended in PostgreSQL transactions that overlap.

setup
{
    CREATE EXTENSION catalog;
    SELECT catalog.create_table('t', 'c int', location => '/t'),
           catalog.create_table('u', 'c int', location => '/u'),
           catalog.open_txn(), catalog.open_txn();
}
teardown { DROP EXTENSION catalog CASCADE; }

session a
step a_rc { BEGIN ISOLATION LEVEL READ COMMITTED; }
step a_open { SELECT catalog.open_txn(); }
step a_finish_3 { SELECT catalog.commit_txn(3); }
step a_write { SELECT catalog.allocate_write_id('t', 1), catalog.record_update('t', 1); }
step a_finish { SELECT catalog.commit_txn(1); }
step a_abandon { SELECT catalog.abort_txn(2); }
step a_commit { COMMIT; }
step a_rollback { ROLLBACK; }

session b
step b_rc { BEGIN ISOLATION LEVEL READ COMMITTED; }
step b_rr { BEGIN ISOLATION LEVEL REPEATABLE READ; SELECT FROM catalog.tables LIMIT 0; }
step b_sr { BEGIN ISOLATION LEVEL SERIALIZABLE; SELECT FROM catalog.tables LIMIT 0; }
step b_whole { SELECT catalog.commit_txn(catalog.open_txn()); }
step b_open { SELECT catalog.open_txn(); }
step b_write { SELECT catalog.allocate_write_id('t', 2), catalog.record_update('t', 2); }
step b_write_3 { SELECT catalog.record_update('t', 3); }
step b_write_other { SELECT catalog.allocate_write_id('u', 2), catalog.record_update('u', 2); }
step b_finish { SELECT catalog.commit_txn(2); }
step b_finish_3 { SELECT catalog.commit_txn(3); }
step b_read { SELECT * FROM catalog.get_valid_txns(); }
step b_commit { COMMIT; }

session reader
setup { SET catalog.txn_retention = '0'; }
step read { SELECT catalog.get_valid_txns() AS txns, catalog.get_valid_write_ids('t') AS writes; }
step maintain { CALL catalog.run_maintenance(); }
teardown { SELECT * FROM catalog.check_integrity(); }

# Transaction 3 has no row yet when 4 and 5 have come and gone.  It is listed as open.
permutation a_rc a_open b_whole read b_whole maintain read a_commit read a_finish_3 read
permutation a_rc a_open b_rr b_whole b_commit read a_commit read
permutation a_rc a_open b_sr b_whole b_commit read a_commit read

# If it is rolled back instead, the next opener strikes it off.
permutation a_rc a_open b_whole a_rollback read b_whole read

# An old snapshot neither hides an abort from a list, nor lets its holder commit.
permutation b_rr a_abandon b_open b_read b_finish b_commit
permutation b_sr a_abandon b_open b_read b_finish b_commit

# A table's write ids commit in order, and one that is rolled back is drawn again.
permutation a_rc b_rc a_write b_write read a_commit read b_commit read
permutation a_rc b_rr a_write b_write a_commit b_commit read
permutation a_rc b_sr a_write b_write a_rollback b_commit read

# Of two that conflict, the second waits to learn whether the first has committed.
permutation a_write b_write a_rc b_rc a_finish b_finish a_commit b_commit read
permutation a_write b_write a_rc b_rr a_finish b_finish a_commit b_commit read
permutation a_write b_write a_rc b_sr a_finish b_finish a_commit b_commit read
permutation a_write b_write a_rc b_rc a_finish b_finish a_rollback b_commit read

# One that opens while a commit is on its way has not seen it, and so conflicts.
permutation a_write a_rc a_finish b_open a_commit b_write_3 b_finish_3

# Writers of different tables never wait for each other.
permutation a_rc b_rc a_open a_write a_finish b_open b_write_other b_finish b_commit a_commit read
