"""Foreign tables, against the functions that do the same work."""

import lake
from harness import MILLISECONDS, Result, ratio_at_most, require_equal
from topics.reads import count_rows, get_partitions, side

ROWS = 100_000
PER_DAY = 100


def import_tables(db):
    db.as_superuser().sql(f"""
        CREATE SCHEMA parts;
        IMPORT FOREIGN SCHEMA bench FROM SERVER catalog INTO parts;
        GRANT USAGE ON SCHEMA parts TO "{db.role}";
        GRANT ALL ON ALL TABLES IN SCHEMA parts TO "{db.role}";
    """)


def selective_scan(bench):
    db = lake.shared(bench, lake.MILLION, 96)
    import_tables(db)
    ours = f"SELECT * FROM parts.orders WHERE dt = {lake.FIRST_DAY} + :day::int"
    floor = get_partitions(lake.DAY_FILTER)
    sizes = count_rows(db, ours), count_rows(db, floor)
    require_equal("one day's partitions", *sizes, 96)

    days = lake.MILLION // 96
    times = bench.medians(
        side(db, ours, 3000, day=days), side(db, floor, 3000, day=days)
    )
    return Result(
        "foreign scan, 96 of 1,000,000", *times, MILLISECONDS, ratio_at_most(2)
    )


def insert_select(bench):
    """The floor is given its names ready made, in one uncompressed array."""
    db = bench.create_database("foreign_insert")
    for table in "typed", "named":
        lake.create_table(db, table)
    import_tables(db)
    db.sql(f"""
        CREATE TABLE source AS
        SELECT {lake.FIRST_DAY} + n / {PER_DAY} AS dt, n % {PER_DAY} AS slot
        FROM generate_series(0, {ROWS} - 1) AS n;
        CREATE TABLE batches (batch int PRIMARY KEY, names text[]);
        ALTER TABLE batches ALTER names SET STORAGE EXTERNAL;
        INSERT INTO batches
        SELECT batch, ARRAY(
            SELECT format('dt=%s/slot=%s/region=r%s',
                          dt + batch * {ROWS // PER_DAY}, slot, batch)
            FROM source)
        FROM generate_series(0, {2 * bench.rounds} - 1) AS batch;
    """)
    db.settle()

    def twice(statement):
        """The first of each round's two batches only warms up."""
        script = f"\\set batch :batch + 1\n{statement}"
        return lambda number: db.latency(script, 2, batch=2 * number - 1)

    times = bench.medians(
        twice(
            "INSERT INTO parts.typed (dt, slot, region)"
            f" SELECT dt + :batch::int * {ROWS // PER_DAY}, slot, 'r' || :batch::int"
            " FROM source"
        ),
        twice(
            "SELECT catalog.add_partitions('bench.named', names)"
            " FROM batches WHERE batch = :batch"
        ),
    )
    require_equal(
        "the partitions added",
        db.number("SELECT catalog.count_partitions('bench.typed')"),
        db.number("SELECT catalog.count_partitions('bench.named')"),
        2 * bench.rounds * ROWS,
    )
    work = "INSERT ... SELECT into a foreign table, 100,000"
    return Result(work, *times, MILLISECONDS, ratio_at_most(2))


def run(bench):
    yield selective_scan(bench)
    yield insert_select(bench)
