"""The gateway against the real Hive Metastore, call for call."""

import json

import peer
from harness import (
    MEGABYTES,
    MILLISECONDS,
    Result,
    ratio_at_most,
    times_faster,
    value_at_most,
)

CALLS = [
    ("get_table", "get_table", 15),
    ("add", "add_partitions, 1,000", 150),
    ("filter_96", "get_partitions_by_filter, 96 of 20,000", 100),
    ("filter_2400", "get_partitions_by_filter, 2,400 of 20,000", 25),
    ("names", "get_partition_names, 20,000", 5),
    ("drop", "drop_partitions_req, 1,000", 200),
]


def run(bench):
    output = peer.run_beside_metastore("thrift_calls.py", bench.rounds, bench.role)
    figures = json.loads(output)
    for key, work, factor in CALLS:
        yield Result(
            f"Thrift {work}", *figures[key], MILLISECONDS, times_faster(factor)
        )
    yield Result(
        "Resident memory, against the Hive Metastore",
        *figures["memory"],
        MEGABYTES,
        value_at_most(30, MEGABYTES),
    )
    yield Result(
        "A new connection and get_table, against the call alone",
        *figures["connect"],
        MILLISECONDS,
        ratio_at_most(2),
    )
