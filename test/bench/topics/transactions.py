"""Hive transactions, after many have finished and before any maintenance."""

from harness import MILLISECONDS, Result, ratio_at_most, require_equal

FINISHED = 100_000
TIMES = 1000

CYCLE = """
    SELECT catalog.open_txn() AS txn \\gset
    SELECT catalog.request_lock('table', 'bench.t', txn_id => :txn::bigint);
    SELECT catalog.commit_txn(:txn::bigint)
"""
READ = "SELECT catalog.get_valid_write_ids('bench.t')"


def create(bench, name, finished):
    db = bench.create_database(name)
    db.sql(f"""
        SELECT catalog.create_table('bench.t', 'a int', location => 's3://lake/t');
        SET synchronous_commit = off;
        DO $$ DECLARE txn bigint; BEGIN FOR n IN 1 .. {finished} LOOP
            txn := catalog.open_txn();
            PERFORM catalog.request_lock('table', 'bench.t', txn_id => txn),
                    catalog.allocate_write_id('bench.t', txn), catalog.commit_txn(txn);
            COMMIT;
        END LOOP; END $$;
    """)
    db.settle()
    return db


def run(bench):
    old, new = create(bench, "txns_old", FINISHED), create(bench, "txns_new", 1)

    for work, script in (("Open, lock and commit", CYCLE), ("Valid write ids", READ)):
        times = bench.medians(
            lambda _, script=script: old.latency(script, TIMES),
            lambda _, script=script: new.latency(script, TIMES),
        )
        label = f"{work}, {FINISHED:,} finished against 1"
        yield Result(label, *times, MILLISECONDS, ratio_at_most(1.25))

    committed = "SELECT count(*) FROM catalog.transactions WHERE state = 'committed'"
    require_equal(
        "the transactions that were timed",
        old.number(committed) - FINISHED,
        new.number(committed) - 1,
    )
