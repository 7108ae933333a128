# Workers neither wait for each other nor get the same job.

setup
{
	CREATE EXTENSION catalog;
	DO $$ BEGIN
		PERFORM catalog.register_table('t', 'v1');
		PERFORM catalog.request_maintenance('t', task) FROM unnest(ARRAY['a', 'b']) task;
	END $$;
}

teardown { DROP EXTENSION catalog; }

session one
setup { BEGIN; }
step claim1 { SELECT task, attempt FROM catalog.claim_maintenance('one'); }
step request1 { SELECT catalog.request_maintenance('t', 'c') > 0 AS queued; }
step commit { COMMIT; }
step rollback { ROLLBACK; }

session two
step claim2 { SELECT task, attempt FROM catalog.claim_maintenance('two'); }
step request2 { SELECT catalog.request_maintenance('t', 'c') > 0 AS queued; }
step queue { SELECT task, worker FROM catalog.maintenance_queue ORDER BY 1; }

permutation claim1 claim2 claim2 commit claim2 queue
permutation claim1 claim2 rollback claim2 queue

# Two who ask for the same work get one job.
permutation request1 request2 commit queue
