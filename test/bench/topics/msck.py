"""recover_partitions against Spark's MSCK REPAIR on the real Hive Metastore."""

import statistics

import peer
import trees
from harness import PER_SECOND, Result, ratio_at_least, require_equal

PARTITIONS = 5000
MAX_SPARK_ROUNDS = 3


def spark_seconds(rounds, tree, warm_up_tree):
    lines = peer.run_beside_metastore("spark_repair.py", rounds, tree, warm_up_tree)
    seconds, counts = zip(*map(str.split, lines.splitlines()), strict=True)
    require_equal("partitions", *map(int, counts), PARTITIONS)
    return statistics.median(map(float, seconds))


def run(bench):
    db = bench.create_database("msck")
    with trees.storage_root(db) as root:
        tree = trees.make(root / "orders", PARTITIONS)
        db.settle()
        (ours,) = bench.medians(lambda n: trees.recover(db, f"t{n}", tree, PARTITIONS))
        rounds = min(bench.rounds, MAX_SPARK_ROUNDS)
        theirs = spark_seconds(rounds, tree, trees.make(root / "warm_up", 1000))
    work = "Recovering 5,000 partitions, against Spark's MSCK"
    rates = PARTITIONS * 1000 / ours, PARTITIONS / theirs
    yield Result(work, *rates, PER_SECOND, ratio_at_least(50))
