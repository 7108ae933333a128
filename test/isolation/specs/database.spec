# Putting a table in a database that is being dropped or renamed.
#
# No table may be left without its database, or under the database's old name.
# Whoever would cause that with an old snapshot fails to serialize.

setup
{
    CREATE EXTENSION catalog;
    SELECT catalog.create_database('d', '/d'), catalog.create_database('other', '/other');
    SELECT catalog.create_table('other.o', 'c int');
    CREATE VIEW outcome (item, state) AS
    SELECT full_name, 'catalog' FROM catalog.catalogs
    UNION ALL SELECT full_name, 'database' FROM catalog.databases
    UNION ALL SELECT full_name, regexp_replace(location, '-\d+$', '-N') FROM catalog.tables
    UNION ALL SELECT full_name, 'dropped' FROM catalog.dropped_tables
    UNION ALL SELECT problem, detail FROM catalog.check_integrity()
    ORDER BY 1, 2;
}
teardown { DROP EXTENSION catalog CASCADE; }

session a
step a_rc { BEGIN ISOLATION LEVEL READ COMMITTED; }
step a_rr { BEGIN ISOLATION LEVEL REPEATABLE READ; }
step a_sr { BEGIN ISOLATION LEVEL SERIALIZABLE; }
step a_create { SELECT catalog.create_table('d.t', 'c int'); }
step a_move_in { SELECT catalog.rename_table('other.o', 'd.o'); }
step a_rename { SELECT catalog.rename_table('d.t', 'd.u'); }
step a_commit { COMMIT; }

session b
step b_rc { BEGIN ISOLATION LEVEL READ COMMITTED; }
step b_rr { BEGIN ISOLATION LEVEL REPEATABLE READ; }
step b_sr { BEGIN ISOLATION LEVEL SERIALIZABLE; }
step b_create { SELECT catalog.create_table('d.T', 'c int', if_not_exists => true); }
step b_drop { SELECT catalog.drop_database('d'); }
step b_cascade { SELECT catalog.drop_database('d', cascade => true); }
step b_rename { SELECT catalog.rename_database('d', 'e'); }
step b_rename_other { SELECT catalog.rename_database('other', 'e'); }
step b_commit { COMMIT; }

# Every permutation ends with what was stored, and any problem with it.
teardown { TABLE outcome; }

# The table is there first: it stops the drop, or goes where its database goes.
permutation a_rc b_rc a_create b_drop a_commit b_commit
permutation a_rr b_rr a_create b_drop a_commit b_commit
permutation a_sr b_sr a_create b_drop a_commit b_commit
permutation a_rc b_rc a_create b_cascade a_commit b_commit
permutation a_rr b_rr a_create b_cascade a_commit b_commit
permutation a_sr b_sr a_create b_cascade a_commit b_commit
permutation a_rc b_rc a_create b_rename a_commit b_commit
permutation a_rr b_rr a_create b_rename a_commit b_commit
permutation a_sr b_sr a_create b_rename a_commit b_commit
permutation a_rc b_rc a_move_in b_drop a_commit b_commit
permutation a_rr b_rr a_move_in b_drop a_commit b_commit
permutation a_sr b_sr a_move_in b_drop a_commit b_commit

# The database has gone first.
permutation a_rc b_rc b_drop a_create b_commit a_commit
permutation a_rr b_rr b_drop a_create b_commit a_commit
permutation a_sr b_sr b_drop a_create b_commit a_commit
permutation a_rc b_rc b_rename a_create b_commit a_commit
permutation a_rr b_rr b_rename a_create b_commit a_commit
permutation a_sr b_sr b_rename a_create b_commit a_commit

# A table that has left is not taken along.
permutation a_rc b_rc a_move_in b_rename_other a_commit b_commit
permutation a_rr b_rr a_move_in b_rename_other a_commit b_commit
permutation a_sr b_sr a_move_in b_rename_other a_commit b_commit

# One name, in any case, is given once.
permutation a_rc b_rc a_create b_create a_commit b_commit
permutation a_rr b_rr a_create b_create a_commit b_commit
permutation a_sr b_sr a_create b_create a_commit b_commit

# A name that comes free while b waits does not bring its default location along.
permutation a_rc b_rc a_create a_rename b_create a_commit b_commit
permutation a_rr b_rr a_create a_rename b_create a_commit b_commit
permutation a_sr b_sr a_create a_rename b_create a_commit b_commit
