"""100,000 tables and 10,000,000 partitions; the floor is a hundredth of each.

A database holds 1,000 tables, of which the odd ones are Iceberg's and the even ones
have 100 partitions each.  The other half of the partitions is in "bench.orders".
Each call picks its table, or its day, at random from the whole catalog.
"""

import lake
from harness import MILLISECONDS, Result, ratio_at_most, require_equal

PER_DATABASE, PER_TABLE, PER_DAY = 1000, 100, 96
CALLS = 2000
TWICE = ratio_at_most(2)

DATABASE = "'d' || :db::int"
HIVE_TABLE = f"{DATABASE} || '.t' || :t::int * 2"
ICEBERG_TABLE = f"{DATABASE} || '.t' || :t::int * 2 + 1"
SOME_SLOT = "format('dt=%s/slot=7/region=us', DATE '2000-01-01' + :day::int)"
NEW_FILE = "'s3://lake/' || gen_random_uuid() || '.metadata.json'"

# The work, its query, and the rows that it returns.
READS = [
    ("get_table", f"SELECT * FROM catalog.get_table({HIVE_TABLE})", 1),
    (
        "One table's columns",
        "SELECT * FROM catalog.columns"
        f" WHERE database_name = {DATABASE} AND table_name = 't' || :t::int * 2",
        4,
    ),
    (
        "One database's tables",
        f"SELECT table_name FROM catalog.tables WHERE database_name = {DATABASE}",
        PER_DATABASE,
    ),
    (
        "A JDBC client's look-up",
        "SELECT metadata_location FROM catalog.iceberg_tables"
        f" WHERE catalog_name = 'hive' AND table_namespace = {DATABASE}"
        " AND table_name = 't' || :t::int * 2 + 1",
        1,
    ),
    (
        "A filter on a small table",
        f"SELECT * FROM catalog.get_partitions({HIVE_TABLE}, 'slot < 10')",
        10,
    ),
    (
        "A filter on the largest table",
        f"SELECT * FROM catalog.get_partitions('bench.orders', {lake.DAY_FILTER})",
        PER_DAY,
    ),
]

# Each fails unless it changes something.
WRITES = [
    (
        "commit_table",
        f"SELECT catalog.commit_table(full_name, metadata_location, {NEW_FILE})"
        f" FROM catalog.get_table({ICEBERG_TABLE})",
    ),
    (
        "Drop and add a partition",
        f"SELECT catalog.drop_partition('bench.orders', {SOME_SLOT}),"
        f" catalog.add_partition('bench.orders', {SOME_SLOT})",
    ),
    (
        "Create and drop a table",
        f"SELECT catalog.create_table({DATABASE} || '.new', 'id bigint'),"
        f" catalog.drop_table({DATABASE} || '.new')",
    ),
]


def fill_database(number):
    name = f"'d{number}.t' || n"
    return f"""
        SELECT catalog.create_database('d{number}', 's3://lake/d{number}');
        SELECT catalog.register_table({name}, 's3://lake/' || {name} || '.json')
        FROM generate_series(1, {PER_DATABASE - 1}, 2) AS n;
        SELECT catalog.create_table({name}, format('id bigint, c%s_{number} string', n),
                                    partitioned_by => 'dt date, slot int'),
               catalog.add_partitions({name}, ARRAY(
                   SELECT 'dt=2000-01-01/slot=' || slot
                   FROM generate_series(0, {PER_TABLE - 1}) AS slot))
        FROM generate_series(0, {PER_DATABASE - 1}, 2) AS n;
    """


class Catalog:
    def __init__(self, bench, tables, partitions):
        self.db = bench.create_database(f"tables_{tables}")
        owner = self.db.as_superuser()
        self.choices = {
            "db": tables // PER_DATABASE,
            "t": PER_DATABASE // 2,
            "day": partitions // 2 // PER_DAY,
        }
        owner.sql("".join(map(fill_database, range(self.choices["db"]))))
        owner.sql(f"""
            SELECT catalog.grant_privilege('all', 'catalog', 'hive', 'company')
            WHERE '{bench.role}' <> 'postgres'
        """)
        lake.load(self.db, "orders", partitions // 2, PER_DAY)
        owner.sql("DROP TABLE orders, batches")
        require_equal(
            "tables and partitions",
            owner.sql(
                "SELECT count(*) - 1, sum(CASE WHEN metadata_location IS NULL"
                " THEN catalog.count_partitions(full_name) END) FROM catalog.tables"
            ),
            f"{tables}|{partitions}",
        )

    def rows(self, query):
        last = "".join(f"\\set {name} {n - 1}\n" for name, n in self.choices.items())
        return self.db.number(f"{last}SELECT count(*) FROM ({query}) AS q")

    def side(self, query):
        draws = "".join(
            f"\\set {name} random(0, {n - 1})\n" for name, n in self.choices.items()
        )
        return lambda _: self.db.latency(draws + query, CALLS)


def run(bench):
    large = Catalog(bench, 100_000, 10 * lake.MILLION)
    small = Catalog(bench, 1000, 100_000)

    def compare(work, query):
        times = bench.medians(large.side(query), small.side(query))
        return Result(f"{work}, 100 times the catalog", *times, MILLISECONDS, TWICE)

    for work, query, rows in READS:
        require_equal(f"the rows of {work}", large.rows(query), small.rows(query), rows)
        yield compare(work, query)
    for work, query in WRITES:
        yield compare(work, query)
