"""What the metastore's partition methods do to directories."""

import os

import pytest
from hive_metastore import ttypes as hive
from metastore import over_socket


@pytest.fixture
def client(gateway, query, lake_folder):
    lake_folder.chmod(0o777)
    query("SELECT catalog.create_database('e', location => %s)", str(lake_folder))
    query("SELECT catalog.create_table('e.m', 'a int', 'k string, n int')")
    query(
        "SELECT catalog.create_table('e.x', 'a int', 'k string, n int',"
        " external => true)"
    )
    previous = os.umask(0)
    with over_socket(gateway) as client:
        yield client
    os.umask(previous)


@pytest.fixture
def write(lake_folder):
    def write(*names):
        for name in names:
            (lake_folder / name).parent.mkdir(parents=True, exist_ok=True)
            (lake_folder / name).write_text("hello")

    return write


@pytest.fixture
def leaves(lake_folder):
    """The files, and the empty directories."""
    return lambda: sorted(
        str(path.relative_to(lake_folder))
        for path in lake_folder.rglob("*")
        if path.is_file() or not any(path.iterdir())
    )


def partition(table, *values, **fields):
    return hive.Partition(list(values), "e", table, **fields)


def sizes(found):
    return found.parameters.get("numFiles"), found.parameters.get("totalSize")


def test_adding_measures_files_and_makes_directories(client, write, leaves):
    files = [f"m/k=a/n=1/{name}" for name in ("_SUCCESS", "_temporary/f", "f", "sub/f")]
    files += ["m/k=a/n=3/f", "m/k=b/n=1/f", "m/k=b/n=2/f"]
    write(*files)
    client.add_partitions(
        [partition("m", "a", n) for n in "123"]
        + [partition("m", "b", "1", parameters={"totalSize": "-1"})]
        + [partition("m", "c", "1")]
    )
    client.add_partition_with_environment_context(
        partition("m", "b", "2"),
        hive.EnvironmentContext({"DO_NOT_UPDATE_STATS": "true"}),
    )
    none = (None, None)
    found = [sizes(p) for p in client.get_partitions("e", "m", -1)]
    assert found == [("2", "10"), none, ("1", "5"), (None, "-1"), none, none]
    assert leaves() == sorted([*files, "m/k=a/n=2", "m/k=c/n=1"])


def test_a_failed_batch_leaves_no_directory(client, write, leaves):
    write("m/k=z")
    with pytest.raises(hive.MetaException, match="k=z"):
        client.add_partitions([partition("m", "a", "1"), partition("m", "z", "1")])
    assert leaves() == ["m/k=z"]
    assert client.get_partition_names("e", "m", -1) == []


def test_only_a_managed_partition_takes_its_files_along(client, write, leaves):
    write("m/k=a/n=1/f", "m/k=c/n=1/f", "x/k=a/n=1/f")
    for table in "mx":
        renamed = client.append_partition("e", table, ["a", "1"])
        renamed.values = ["b", "2"]
        client.rename_partition("e", table, ["a", "1"], renamed)
    assert leaves() == ["m/k=a", "m/k=b/n=2/f", "m/k=c/n=1/f", "x/k=a/n=1/f"]
    assert client.get_partition("e", "m", ["b", "2"]).sd.location.endswith("k=b/n=2")
    assert client.get_partition("e", "x", ["b", "2"]).sd.location.endswith("k=a/n=1")

    with pytest.raises(hive.MetaException, match="holds files"):
        client.rename_partition("e", "m", ["b", "2"], partition("m", "c", "1"))

    for table in "mx":
        assert client.drop_partition("e", table, ["b", "2"], True)
    assert leaves() == ["m/k=a", "m/k=c/n=1/f", "x/k=a/n=1/f"]


def test_a_batch_drop_spares_what_others_claim(
    client, write, leaves, query, lake_folder
):
    def drop(*numbers):
        parts = hive.RequestPartsSpec([f"k=a/n={n}" for n in numbers])
        client.drop_partitions_req(hive.DropPartitionsRequest("e", "m", parts, True))

    write(*(f"m/k=a/n={n}/f" for n in range(5)))
    client.add_partitions([partition("m", "a", str(n)) for n in range(5)])
    drop(0, 1)
    query(
        "SELECT catalog.create_table('e.guest', 'a int', location => %s)",
        str(lake_folder / "m/k=a/n=3"),
    )
    drop(2, 3, 4)
    assert leaves() == ["m/k=a/n=3/f"]


def test_a_drop_that_cannot_delete_is_refused(client):
    storage = client.append_partition("e", "m", ["a", "1"]).sd
    storage.location = "hdfs://elsewhere/p"
    client.add_partition(partition("m", "a", "2", sd=storage))
    with pytest.raises(hive.MetaException, match="not beneath a storage root"):
        client.drop_partition("e", "m", ["a", "2"], True)
    assert client.drop_partition("e", "m", ["a", "2"], False)


def test_a_rename_minds_only_the_partitions_of_a_table_in_the_same_place(
    client, write, leaves, query, lake_folder
):
    def rename(old, new):
        client.rename_partition("e", "m", ["a", old], partition("m", "a", new))

    write("m/k=a/n=1/f")
    client.append_partition("e", "m", ["a", "1"])
    query(
        "SELECT catalog.create_table('e.twin', 'a int', 'k string, n int',"
        " location => %s)",
        str(lake_folder / "m"),
    )
    rename("1", "2")
    query("SELECT catalog.add_partition('e.twin', 'k=a/n=3')")
    with pytest.raises(hive.MetaException, match="in use"):
        rename("2", "3")
    query("SELECT catalog.add_partition('e.twin', 'k=a/n=2')")
    with pytest.raises(hive.MetaException, match="another table"):
        rename("2", "4")
    assert leaves() == ["m/k=a/n=2/f"]
