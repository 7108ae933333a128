"""Work on one table, in a large catalog; the floor is the same in a small one."""

import lake
from harness import MILLISECONDS, Result, ratio_at_most, require_equal

# The aim is "no slower".  Two equal times differ by this much from run to run.
NOISE = 1.1

ONE_TABLE = "WHERE database_name = 'bench' AND table_name = 'probe'"


def create_catalog(bench, name, tables, partitions):
    """Puts the partitions in the table "orders", and 96 more in "probe"."""
    db = bench.create_database(name)
    db.sql(f"""
        SELECT catalog.create_table('bench.t' || n, format('id bigint, c%s string', n),
            partitioned_by => 'dt date')
        FROM generate_series(3, {tables}) AS n
    """)
    lake.load(db, "orders", partitions, per_day=96)
    lake.load(db, "probe", 96, per_day=96)
    require_equal("tables", db.number("SELECT count(*) FROM catalog.tables"), tables)
    return db


def run(bench):
    large = create_catalog(bench, "large", 10_000, lake.MILLION)
    small = create_catalog(bench, "small", 10, 1000)

    def compare(work, script):
        times = bench.medians(
            lambda _: large.latency(script, 1000), lambda _: small.latency(script, 1000)
        )
        work += ", 10,000 tables against 10"
        return Result(work, *times, MILLISECONDS, ratio_at_most(NOISE))

    for view, rows in [("catalog.partitions", 96), ("catalog.columns", 5)]:
        count = f"SELECT count(*) FROM {view} {ONE_TABLE}"
        require_equal(f"rows of {view}", large.number(count), small.number(count), rows)
        yield compare(f"One table's {view}", f"SELECT * FROM {view} {ONE_TABLE}")

    # Rolled back, so that it can be repeated and no fsync hides a difference.
    yield compare(
        "drop_table", "BEGIN;\nSELECT catalog.drop_table('bench.orders');\nROLLBACK"
    )
