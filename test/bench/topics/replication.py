"""Applying an export of new partitions, against adding them at the source."""

import lake
from harness import MILLISECONDS, Result, ratio_at_most, require_equal

PER_EXPORT = 10 * lake.BATCH
EXPORTS_PER_ROUND = 5


def run(bench):
    source = bench.create_database("replication_source")
    replica = bench.create_database("replication_replica").as_superuser()
    exports = bench.rounds * EXPORTS_PER_ROUND
    lake.create_batches(source, exports * PER_EXPORT, per_day=lake.BATCH)
    lake.create_table(source, "sent")
    replica.sql("""
        SELECT catalog.drop_database('bench');
        CREATE TABLE exports (number int PRIMARY KEY, lines jsonb[]);
        ALTER TABLE exports ALTER lines SET STORAGE EXTERNAL;
    """)

    def ship(number, call):
        rows = source.sql(f"""
            SELECT catalog.publish_events() \\gset
            COPY (SELECT {number}, array_agg(r) FROM catalog.{call} r) TO STDOUT;
        """)
        replica.sql(f"COPY exports FROM STDIN;\n{rows}\n\\.\n")
        return source.number("SELECT catalog.last_event_id()")

    def add(table, number):
        batches = PER_EXPORT // lake.BATCH
        return (
            f"SELECT catalog.add_partitions('bench.{table}', names) FROM batches"
            f" WHERE batch / {batches} = {number}"
        )

    def side(db, statement):
        script = f"\\set n :n + 1\n{statement}"
        return lambda number: db.latency(
            script, EXPORTS_PER_ROUND, n=number * EXPORTS_PER_ROUND - 1
        )

    position = ship(-1, "export_database('bench')")
    for number in range(exports):
        source.sql(add("sent", number))
        position = ship(number, f"export_changes('bench', {position})")
    apply = "SELECT catalog.apply_export(lines) FROM exports WHERE number ="
    replica.sql(f"{apply} -1")
    lake.create_table(source, "added")
    source.settle()
    replica.settle()

    times = bench.medians(
        side(replica, f"{apply} :n"), side(source, add("added", ":n"))
    )
    require_equal(
        "the numbers of partitions",
        exports * PER_EXPORT,
        source.number("SELECT catalog.count_partitions('bench.added')"),
        replica.number("SELECT catalog.count_partitions('bench.sent')"),
    )
    yield Result(
        "apply_export, 10,000 partitions", *times, MILLISECONDS, ratio_at_most(2)
    )
