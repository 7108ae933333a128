"""The situations of metastore_calls.jsonl that concern partitions."""

import pytest
from hive_metastore import ttypes as hive
from metastore_calls import CASES, Lake, call, check, partition

STORED = partition("m", "a", "1")
NEW = partition("m", "b", "2")


def add(*arguments):
    return call("add_partition", partition(*arguments))


def add_over_file(lake):
    lake.put("$EXT/o/f")
    lake.begin()
    lake.client.add_partition(partition("x", "b", "2", location=lake.uri("$EXT/o")))


def add_if_absent(*partitions):
    request = hive.AddPartitionsRequest("e", "m", list(partitions), ifNotExists=True)
    return call("add_partitions_req", request)


def count_by_names(lake):
    return len(lake.client.get_partitions_by_names("e", "m", ["k=a/n=1", "k=b/n=2"]))


def drop_both(if_exists):
    names = hive.RequestPartsSpec(["k=a/n=1", "k=b/n=2"])
    request = hive.DropPartitionsRequest("e", "m", names, True, if_exists)
    return call("drop_partitions_req", request)


def rename(table, source=("a", "1"), beside=None):
    def action(lake):
        if beside:
            lake.client.add_partition(beside)
            lake.begin()
        renamed = lake.client.get_partition("e", table, ["a", "1"])
        renamed.values = NEW.values
        lake.client.rename_partition("e", table, list(source), renamed)

    return action


ACTIONS = {
    "add partition, managed": add("m", "b", "2"),
    "add partition, external": add("x", "b", "2"),
    "add partition over a file": add_over_file,
    "duplicate partition": add("m", "a", "1"),
    "same int spelt 01": add("m", "a", "01"),
    "non-integer value for int key": add("m", "a", "abc"),
    "empty partition value": add("m", "", "1"),
    "partition value of 257 chars": add("m", "v" * 257, "1"),
    "too few partition values": add("m", "b"),
    "too many partition values": add("m", "b", "2", "3"),
    "partition of unpartitioned table": add("u", "b"),
    "partition of missing table": add("none", "b", "2"),
    "batch with one existing partition": call("add_partitions", [NEW, STORED]),
    "batch repeating a partition": call("add_partitions", [NEW, NEW]),
    "batch with one existing, ifNotExists": add_if_absent(NEW, STORED),
    "batch repeating a partition, ifNotExists": add_if_absent(NEW, NEW),
    "batch over two tables": call("add_partitions", [NEW, partition("x", "c", "3")]),
    "empty batch": call("add_partitions", []),
    "get missing partition": call("get_partition", "e", "m", NEW.values),
    "get partition, too few values": call("get_partition", "e", "m", ["a"]),
    "get partitions by names, one missing": count_by_names,
    "partition names of missing table": call("get_partition_names", "e", "none", -1),
    "get partitions of missing table": call("get_partitions", "e", "none", -1),
    "filter on missing table": call(
        "get_partitions_by_filter", "e", "none", "n = 1", -1
    ),
    "drop missing partition": call("drop_partition", "e", "m", NEW.values, True),
    "drop partition, managed, deleteData": call(
        "drop_partition", "e", "m", STORED.values, True
    ),
    "drop partition, external, deleteData": call(
        "drop_partition", "e", "x", STORED.values, True
    ),
    "drop batch with one missing": drop_both(if_exists=False),
    "drop batch with one missing, ifExists": drop_both(if_exists=True),
    "alter missing partition": call("alter_partition", "e", "m", NEW),
    "rename partition, managed": rename("m"),
    "rename partition, external": rename("x"),
    "rename partition onto existing": rename("m", beside=NEW),
    "rename missing partition": rename("m", source=("z", "9")),
}

INSTEAD = {
    # Hive 2 does not declare the exception that it means.
    "partition names of missing table": {"error": "NoSuchObjectException"},
}


def test_every_situation_of_partitions_has_an_action():
    situations = list(CASES)
    assert list(ACTIONS) == situations[situations.index("add partition, managed") :]


@pytest.mark.parametrize("situation", ACTIONS)
def test_answers_as_hive_does(metastore, engine_warehouse, situation):
    lake = Lake(metastore, engine_warehouse)
    check(lake, situation, ACTIONS[situation], INSTEAD.get(situation))
