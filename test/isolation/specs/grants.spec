# A revoke, against those who use or pass on what it takes away.
#
# Ann has the grant option on the database, and has passed it to Bob.  Whichever of
# the revoke and Bob's grant to Cy comes first, Cy must be left with nothing.

setup
{
    CREATE EXTENSION catalog;
    CREATE ROLE regress_ann;
    CREATE ROLE regress_bob;
    CREATE ROLE regress_cy;
    SELECT catalog.create_database('d', '/d'), catalog.create_table('d.t', 'c int', 'k int'),
           catalog.grant_privilege('select', 'database', 'd', 'public'),
           catalog.grant_privilege('update', 'database', 'd', 'regress_ann', true);
    SET ROLE regress_ann;
    SELECT catalog.grant_privilege('update', 'database', 'd', 'regress_bob', true);
    RESET ROLE;
}
teardown { DROP EXTENSION catalog; DROP ROLE regress_ann, regress_bob, regress_cy; }

session o
step o_rc { BEGIN ISOLATION LEVEL READ COMMITTED; }
step o_rr { BEGIN ISOLATION LEVEL REPEATABLE READ; }
step o_sr { BEGIN ISOLATION LEVEL SERIALIZABLE; }
step o_revoke { SELECT catalog.revoke_privilege('update', 'database', 'd', 'regress_ann'); }
step o_commit { COMMIT; }
step o_abort { ROLLBACK; }
teardown { SELECT grantee, full_name FROM catalog.privileges WHERE privilege = 'update' ORDER BY 1; }

session b
setup { SET ROLE regress_bob; }
step b_rc { BEGIN ISOLATION LEVEL READ COMMITTED; }
step b_rr { BEGIN ISOLATION LEVEL REPEATABLE READ; }
step b_sr { BEGIN ISOLATION LEVEL SERIALIZABLE; }
step b_grant { SELECT catalog.grant_privilege('update', 'table', 'd.t', 'regress_cy'); }
step b_add { SELECT catalog.add_partition('d.t', 'k=1', if_not_exists => true); }
step b_commit { COMMIT; }
teardown { RESET ROLE; }

permutation o_rc b_rc b_grant o_revoke b_commit o_commit
permutation o_rr b_rr b_grant o_revoke b_commit o_commit
permutation o_sr b_sr b_grant o_revoke b_commit o_commit
permutation o_rc b_rc o_revoke b_grant o_commit b_commit
permutation o_rr b_rr o_revoke b_grant o_commit b_commit
permutation o_sr b_sr o_revoke b_grant o_commit b_commit
permutation o_rc b_rc o_revoke b_grant o_abort b_commit

# A revoke counts once it commits, even within a transaction that began before it.
permutation b_rc o_rc o_revoke b_add o_commit b_add b_commit
permutation b_rr o_rc o_revoke b_add o_commit b_add b_commit
permutation b_sr o_rc o_revoke b_add o_commit b_add b_commit
