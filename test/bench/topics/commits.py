"""Swapping metadata pointers, each client on a table of its own."""

from harness import (
    MILLISECONDS,
    PER_SECOND,
    Result,
    ratio_at_least,
    ratio_at_most,
    require_equal,
)

CLIENTS = 16
COMMITS_PER_ROUND = 1000
LONG_HISTORY = 200_000


def location(table, version):
    """SQL for a path as long as those that Iceberg writes."""
    return (
        f"'s3://lake/bench/t' || {table}::int || '/metadata/' || {version}::int"
        " || '-8f6c3a52-1d0e-4b7a-9c35-e2a4d7b19f60.metadata.json'"
    )


def many_clients(bench):
    db = bench.create_database("commits")
    tables = f"FROM generate_series(0, {CLIENTS - 1}) AS n"
    db.sql(f"""
        SELECT catalog.register_table('bench.t' || n, {location("n", 1)}) {tables};
        CREATE TABLE pointers (
            table_id bigint, key bytea, metadata_location text,
            PRIMARY KEY (table_id, key));
        INSERT INTO pointers SELECT n, '', {location("n", 1)} {tables};
    """)
    db.settle()

    def side(client, statement):
        script = f"\\set old :new\n\\set new :new + 1\n{statement}"
        return lambda number: client.rate(
            script, COMMITS_PER_ROUND, CLIENTS, new=number * COMMITS_PER_ROUND + 1
        )

    old, new = location(":client_id", ":old"), location(":client_id", ":new")
    rates = bench.medians(
        side(
            db,
            f"SELECT catalog.commit_table('bench.t' || :client_id::int, {old}, {new})",
        ),
        side(
            db.on_index(),
            f"UPDATE pointers SET metadata_location = {new}"
            f" WHERE table_id = :client_id AND key = '' AND metadata_location = {old}",
        ),
    )

    in_step = db.number(f"""
        SELECT count(*) FROM catalog.tables JOIN pointers USING (metadata_location)
        WHERE version = {bench.rounds * COMMITS_PER_ROUND + 1}
    """)
    require_equal("the tables that took every commit", in_step, CLIENTS)
    work = f"commit_table, {CLIENTS} clients on {CLIENTS} tables"
    return Result(work, *rates, PER_SECOND, ratio_at_least(0.45))


def long_history(bench):
    """Each commit is sent twice, so that the history is searched as well."""
    db = bench.create_database("history")
    db.sql(f"""
        SELECT catalog.register_table('bench.t' || n, {location("n", 1)})
        FROM generate_series(0, 1) AS n;
        SET synchronous_commit = off;
        DO $$ BEGIN FOR n IN 1 .. {LONG_HISTORY} LOOP
            PERFORM catalog.commit_table(
                'bench.t1', {location(1, "n")}, {location(1, "(n + 1)")});
            COMMIT;
        END LOOP; END $$;
    """)
    db.settle()

    def side(table, first):
        old, new = location(table, ":old"), location(table, ":new")
        commit = f"SELECT catalog.commit_table('bench.t{table}', {old}, {new})"
        script = f"\\set old :new\n\\set new :new + 1\n{commit};\n{commit}"
        return lambda number: db.latency(
            script, COMMITS_PER_ROUND, new=first + number * COMMITS_PER_ROUND
        )

    times = bench.medians(side(1, LONG_HISTORY + 1), side(0, 1))
    work = f"Commit and replay, {LONG_HISTORY:,} versions against new"
    return Result(work, *times, MILLISECONDS, ratio_at_most(1.25))


def run(bench):
    yield many_clients(bench)
    yield long_history(bench)
