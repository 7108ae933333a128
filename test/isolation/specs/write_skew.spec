# Under SERIALIZABLE, a look at partitions conflicts with a write that would have
# changed its answer.  Scans take their predicate locks themselves.
#
# In each permutation both look at one table and write to the other, so one must fail.

setup
{
    CREATE EXTENSION catalog;
    SELECT catalog.create_table(name, 'c int', 'k int', location => '/' || name)
    FROM unnest(ARRAY['t', 'u']) name;
}
teardown { DROP EXTENSION catalog; }

session loader
step load { SELECT catalog.add_partitions(name, ARRAY['k=1', 'k=2']) FROM unnest(ARRAY['t', 'u']) name; }
step vacuum { VACUUM catalog_internal.partitions; }

session a
step a_begin { BEGIN ISOLATION LEVEL SERIALIZABLE; }
step a_count { SELECT catalog.count_partitions('t'); }
step a_list { SELECT partition_name FROM catalog.get_partitions('t', 'k > 1'); }
step a_add { SELECT catalog.add_partition('u', 'k=3'); }
step a_drop { SELECT catalog.drop_partition('u', 'k=2'); }
step a_commit { COMMIT; }

session b
step b_begin { BEGIN ISOLATION LEVEL SERIALIZABLE; }
step b_count { SELECT catalog.count_partitions('u'); }
step b_list { SELECT partition_name FROM catalog.get_partitions('u', 'k > 1'); }
step b_add { SELECT catalog.add_partition('t', 'k=3'); }
step b_drop { SELECT catalog.drop_partition('t', 'k=2'); }
step b_commit { COMMIT; }

# The index has no page to lock yet.
permutation a_begin b_begin a_count b_count a_add b_add a_commit b_commit

permutation load a_begin b_begin a_list b_list a_add b_add a_commit b_commit
permutation load a_begin b_begin a_list b_list a_drop b_drop a_commit b_commit

# After a vacuum, a count visits no row.
permutation load vacuum a_begin b_begin a_count b_count a_drop b_drop a_commit b_commit
