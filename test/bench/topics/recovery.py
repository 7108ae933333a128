"""recover_partitions over a local tree; the floor is find over the same."""

import subprocess
import time

import trees
from harness import MILLISECONDS, Result, ratio_at_most, require_equal

PARTITIONS = 100_000


def find(tree):
    start = time.perf_counter()
    subprocess.run(["find", tree], stdout=subprocess.DEVNULL, check=True)
    return (time.perf_counter() - start) * 1000


def run(bench):
    db = bench.create_database("recovery")
    with trees.storage_root(db) as root:
        tree = trees.make(root / "orders", PARTITIONS)
        found = subprocess.check_output(["find", tree, "-type", "f"])
        require_equal("files", found.count(b"\n"), PARTITIONS)
        db.settle()

        times = bench.medians(
            lambda number: trees.recover(db, f"t{number}", tree, PARTITIONS),
            lambda _: find(tree),
        )
    work = "recover_partitions of 100,000, against find"
    yield Result(work, *times, MILLISECONDS, ratio_at_most(3))
