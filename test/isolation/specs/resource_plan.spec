# At most one resource plan is active, and it does not change while it is.

setup
{
	CREATE EXTENSION catalog;
	SELECT catalog.create_resource_plan(name) FROM unnest(ARRAY['a', 'b', 'c']) name;
	SELECT catalog.activate_resource_plan('c');
}

teardown { DROP EXTENSION catalog; }

session one
setup { BEGIN; }
step activate_a { SELECT catalog.activate_resource_plan('a'); }
step spoil_b { SELECT catalog.alter_pool('b', 'default', 0.5); }
step commit { COMMIT; }

session two
step activate_b { SELECT catalog.activate_resource_plan('b'); }
step edit_a { SELECT catalog.alter_pool('a', 'default', 0.5); }
step active { SELECT plan_name FROM catalog.resource_plans WHERE status = 'active'; }

# Readers see the old plan until the switch commits, and switches take turns.
permutation activate_a active activate_b commit active

# An edit that waited finds the plan active; an activation finds it invalid.
permutation activate_a edit_a commit active
permutation spoil_b activate_b commit active
