"""A long script through execute(); the floor is one a tenth as long, ten times over."""

from harness import MILLISECONDS, Result, ratio_at_most, require_equal

# Work that grew with the square of the length would give 10.
IN_PROPORTION = 1.5

SCRIPTS = [
    (
        "ADD PARTITION",
        10_000,
        "ALTER TABLE bench.t ADD PARTITION (k = %s);",
        "SELECT catalog.count_partitions('bench.t')",
    ),
    (
        "CREATE TABLE",
        1000,
        "CREATE TABLE bench.t%s (id bigint, tags array<string>) STORED AS orc;",
        "SELECT count(*) - 1 FROM catalog.tables",
    ),
]


def run(bench):
    db = bench.create_database("ddl")
    db.sql("SELECT catalog.create_table('bench.t', 'id int', 'k int')")

    def call(template, statements):
        script = f"string_agg(format('{template}', n), chr(10))"
        return (
            f"SELECT catalog.execute((SELECT {script}"
            f" FROM generate_series(1, {statements}) n))"
        )

    def time(template, statements):
        # Rolled back, so that it can be repeated; settled, so that none pays for that.
        db.settle()
        return db.latency(f"BEGIN;\n{call(template, statements)};\nROLLBACK", 2)

    def compare(name, statements, template, count):
        made = db.number(f"BEGIN; {call(template, statements)}; {count}; ROLLBACK")
        require_equal(f"objects of {name}", made, statements)
        times = bench.medians(
            lambda _: time(template, statements),
            lambda _: 10 * time(template, statements // 10),
        )
        work = (
            f"{statements:,} {name} statements, against 10 times {statements // 10:,}"
        )
        return Result(work, *times, MILLISECONDS, ratio_at_most(IN_PROPORTION))

    for script in SCRIPTS:
        yield compare(*script)
