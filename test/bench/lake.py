"""The data: the same partitions in a catalog table and in a bare table.

Partition n has the keys dt (day n / per_day), slot (n % per_day) and region.  The
bare table's key is those three in binary, in an encoding that keeps their order.
"""

import functools

from harness import require_equal

BATCH = 1000
MILLION = 1_000_000
FIRST_DAY = "DATE '2000-01-01'"

# The bare table's counterpart of the filter "dt = <day>", and that filter itself.
BARE_DAY = "table_id = 1 AND key >= int4send(:day) AND key < int4send(:day + 1)"
DAY_FILTER = f"format('dt = %L', {FIRST_DAY} + :day::int)"


def create_table(db, name):
    """Creates the catalog table bench.<name>, and the bare table <name>."""
    db.sql(f"""
        SELECT catalog.create_table('bench.{name}', 'id bigint, total decimal(12,2)',
            partitioned_by => 'dt date, slot int, region string');
        CREATE TABLE {name} (table_id bigint, key bytea, PRIMARY KEY (table_id, key));
    """)


def create_batches(db, partitions, per_day):
    """Fills the table "batches" with each side's input, ready and uncompressed."""
    db.sql(f"""
        DROP TABLE IF EXISTS batches;
        CREATE TABLE batches (batch int PRIMARY KEY, names text[], keys bytea[]);
        ALTER TABLE batches
            ALTER names SET STORAGE EXTERNAL, ALTER keys SET STORAGE EXTERNAL;
        INSERT INTO batches
        SELECT n / {BATCH},
            array_agg(format('dt=%s/slot=%s/region=%s', {FIRST_DAY} + day, slot, region)
                      ORDER BY n),
            array_agg(int4send(day) || int4send(slot) || textsend(region) ORDER BY n)
        FROM generate_series(0, {partitions} - 1) AS n,
            LATERAL (VALUES (n / {per_day}, n % {per_day},
                             (ARRAY['ap', 'eu', 'uk', 'us'])[n % 4 + 1]))
                AS keys (day, slot, region)
        GROUP BY 1;
    """)


def load(db, name, partitions, per_day):
    """Creates a pair of tables and fills both, a batch to a transaction."""
    create_table(db, name)
    create_batches(db, partitions, per_day)
    db.sql(
        "".join(
            f"""
            SELECT catalog.add_partitions('bench.{name}', names)
            FROM batches WHERE batch = {batch};
            INSERT INTO {name} SELECT 1, unnest(keys)
            FROM batches WHERE batch = {batch};
            """
            for batch in range((partitions + BATCH - 1) // BATCH)
        )
    )
    require_size(db, name, partitions)
    db.settle()


def require_size(db, name, partitions):
    require_equal(
        f"the sizes of {name}",
        db.number(f"SELECT catalog.count_partitions('bench.{name}')"),
        db.number(f"SELECT count(*) FROM {name}"),
        partitions,
    )


@functools.cache
def shared(bench, partitions, per_day):
    """A database whose one table is "orders".  Topics share it, so none may write."""
    db = bench.create_database(f"orders_{partitions}_{per_day}")
    load(db, "orders", partitions, per_day)
    return db
