"""Finding partitions by their leading key, and by their second key alone."""

import lake
from harness import MILLISECONDS, Result, ratio_at_most, require_equal


def get_partitions(filter_expression):
    return f"SELECT * FROM catalog.get_partitions('bench.orders', {filter_expression})"


def side(db, query, times, **choices):
    """Times a query whose one variable is drawn from range(its value in choices)."""
    ((variable, count),) = choices.items()
    script = f"\\set {variable} random(0, {count - 1})\n{query}"
    return lambda _: db.latency(script, times)


def count_rows(db, query):
    return db.number(f"\\set day 7\n\\set slot 7\nSELECT count(*) FROM ({query}) AS q")


def by_leading_key(bench):
    large = lake.shared(bench, lake.MILLION, 96)
    small = lake.shared(bench, 10_000, 96)
    ours = get_partitions(lake.DAY_FILTER)
    bare = f"SELECT * FROM orders WHERE {lake.BARE_DAY}"
    sizes = count_rows(large, ours), count_rows(large, bare), count_rows(small, ours)
    require_equal("one day's partitions", *sizes, 96)

    measured, floor, on_small = bench.medians(
        side(large, ours, 3000, day=lake.MILLION // 96),
        side(large.on_index(), bare, 3000, day=lake.MILLION // 96),
        side(small, ours, 3000, day=10_000 // 96),
    )
    work = "get_partitions, 96 of 1,000,000"
    yield Result(work, measured, floor, MILLISECONDS, ratio_at_most(4))
    work += ", against 96 of 10,000"
    yield Result(work, measured, on_small, MILLISECONDS, ratio_at_most(1.25))


def by_second_key(bench, per_day, speedup):
    """One partition of each day matches."""
    db = lake.shared(bench, lake.MILLION, per_day)
    ours = get_partitions("'slot = ' || :slot::int")
    bare = (
        "SELECT * FROM orders"
        " WHERE table_id = 1 AND substr(key, 5, 4) = int4send(:slot)"
    )
    days = len(range(7, lake.MILLION, per_day))
    require_equal("matches", count_rows(db, ours), count_rows(db, bare), days)

    times = bench.medians(
        side(db, ours, 11, slot=per_day), side(db, bare, 11, slot=per_day)
    )
    work = f"get_partitions by second key, {per_day:,} per leading value"
    return Result(work, *times, MILLISECONDS, ratio_at_most(1 / speedup))


def run(bench):
    yield from by_leading_key(bench)
    yield by_second_key(bench, per_day=96, speedup=2)
    yield by_second_key(bench, per_day=10_000, speedup=10)
