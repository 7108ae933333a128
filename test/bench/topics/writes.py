"""Adding and dropping partitions, a batch of 1,000 to a transaction."""

import lake
from harness import MILLISECONDS, Result, ratio_at_most

BATCHES_PER_ROUND = 40

# A batch is one day, so that a filter can name it too.
THIS_BATCH = "FROM batches WHERE batch = :day"


def compare(bench, db, ours, floor):
    """Times two statements, each given the next day every time it runs."""

    def side(client, statement):
        script = f"\\set day :day + 1\n{statement}"
        return lambda number: client.latency(
            script, BATCHES_PER_ROUND, day=number * BATCHES_PER_ROUND - 1
        )

    db.settle()
    return bench.medians(side(db, ours), side(db.on_index(), floor))


def run(bench):
    db = bench.create_database("writes")
    partitions = bench.rounds * BATCHES_PER_ROUND * lake.BATCH
    lake.create_batches(db, partitions, per_day=lake.BATCH)

    for table, work, option, limit in [
        ("plain", "add_partitions, 1,000", "", 2),
        (
            "lenient",
            "add_partitions, 1,000, if_not_exists",
            ", if_not_exists => true",
            3,
        ),
    ]:
        lake.create_table(db, table)
        times = compare(
            bench,
            db,
            f"SELECT catalog.add_partitions('bench.{table}', names{option})"
            f" {THIS_BATCH}",
            f"INSERT INTO {table} SELECT 1, unnest(keys) {THIS_BATCH}",
        )
        lake.require_size(db, table, partitions)
        yield Result(work, *times, MILLISECONDS, ratio_at_most(limit))

    for table, work, argument, condition in [
        (
            "plain",
            "drop_partitions, 1,000 by name",
            f"partitions => (SELECT names {THIS_BATCH})",
            f"table_id = 1 AND key = ANY ((SELECT keys {THIS_BATCH})::bytea[])",
        ),
        (
            "lenient",
            "drop_partitions, 1,000 by filter",
            f"filter => {lake.DAY_FILTER}",
            lake.BARE_DAY,
        ),
    ]:
        times = compare(
            bench,
            db,
            f"SELECT catalog.drop_partitions('bench.{table}', {argument})",
            f"DELETE FROM {table} WHERE {condition}",
        )
        lake.require_size(db, table, 0)
        yield Result(work, *times, MILLISECONDS, ratio_at_most(4))
