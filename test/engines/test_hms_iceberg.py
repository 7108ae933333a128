"""Iceberg tables and views over Thrift, where an alter can be a commit."""

import copy
from concurrent.futures import ThreadPoolExecutor

import pytest
from gateway import wait_for_lock
from hive_metastore import ttypes as hive
from metastore import over_socket, over_sql
from metastore_calls import fields, partition, table

CONFLICT = (
    "The table has been modified. The parameter value for key 'metadata_location' is"
)
HISTORY = "SELECT version, metadata_location FROM catalog.table_history ORDER BY 1"


def at(version):
    return f"hdfs://nn/t/metadata/{version}.metadata.json"


def next_after(current, version):
    result = copy.deepcopy(current)
    result.parameters["previous_metadata_location"] = current.parameters[
        "metadata_location"
    ]
    result.parameters["metadata_location"] = at(version)
    return result


@pytest.fixture
def client(db, query):
    query("SELECT catalog.create_database('e')")
    return over_sql(db)


@pytest.fixture
def first(client):
    given = table(keys="", external_at="hdfs://nn/t")
    given.parameters |= {"table_type": "ICEBERG", "metadata_location": at(1)}
    client.create_table(given)
    return client.get_table("e", "t")


def test_a_commit_is_one_version_and_needs_only_update(
    client, first, db, query, role, grant
):
    grant("update", "table", "e.t")
    second = next_after(first, 2)
    second.parameters["snapshot-count"] = "1"
    second.sd.cols = fields("b:int")

    over_sql(db, role).alter_table("e", "t", second)
    assert client.get_table("e", "t") == second
    assert query(HISTORY) == [(1, at(1)), (2, at(2))]
    assert query("SELECT format, properties FROM catalog.tables") == [
        ("iceberg", {"snapshot-count": "1"})
    ]
    assert query("SELECT column_name FROM catalog.columns") == [("b",)]
    assert query("SELECT metadata_location FROM catalog.iceberg_tables") == [(at(2),)]


def test_a_commit_made_elsewhere_is_not_overwritten(client, first, query):
    query("SELECT catalog.commit_table('e.t', %s, %s)", at(1), at(2))
    with pytest.raises(hive.MetaException, match=CONFLICT):
        client.alter_table("e", "t", next_after(first, "late"))
    with pytest.raises(hive.MetaException, match=CONFLICT):
        client.alter_table("e", "t", first)

    # What the client says that it expects outranks the previous location.
    third = next_after(client.get_table("e", "t"), 3)
    expect = {"expected_parameter_key": "metadata_location"}
    stale = hive.EnvironmentContext(expect | {"expected_parameter_value": at(1)})
    with pytest.raises(hive.MetaException, match=CONFLICT):
        client.alter_table_with_environment_context("e", "t", third, stale)
    assert query(HISTORY) == [(1, at(1)), (2, at(2))]


def test_a_commit_can_be_sent_again(client, first, query):
    second = next_after(first, 2)
    expect = hive.EnvironmentContext(
        {
            "expected_parameter_key": "metadata_location",
            "expected_parameter_value": at(1),
        }
    )
    for _ in range(2):
        client.alter_table_with_environment_context("e", "t", second, expect)
    query("SELECT catalog.commit_table('e.t', %s, %s)", at(2), at(3))
    client.alter_table("e", "t", second)
    assert query(HISTORY) == [(1, at(1)), (2, at(2)), (3, at(3))]


def test_a_rename_leaves_the_pointer(client, first, query):
    query("SELECT catalog.commit_table('e.t', %s, %s)", at(1), at(2))
    query("SELECT catalog.register_table('e.taken', %s)", at("other"))
    first.tableName = "taken"
    with pytest.raises(
        hive.InvalidOperationException, match=r"new table e\.taken already exists"
    ):
        client.alter_table("e", "t", first)
    first.tableName = "r"
    client.alter_table("e", "t", first)
    assert client.get_table("e", "r").parameters["metadata_location"] == at(2)


def test_a_registered_table_looks_like_one_of_icebergs(client, query):
    query("SELECT catalog.register_table('e.t', %s)", at(1))
    got = client.get_table("e", "t")
    assert (got.tableType, got.sd.location) == ("EXTERNAL_TABLE", "hdfs://nn/t")
    assert got.sd.inputFormat == "org.apache.hadoop.mapred.FileInputFormat"
    assert got.parameters["table_type"] == "ICEBERG"
    client.alter_table("e", "t", next_after(got, 2))
    assert query(HISTORY) == [(1, at(1)), (2, at(2))]

    with pytest.raises(hive.InvalidOperationException, match="must keep"):
        client.alter_table("e", "t", table(keys="", external_at="hdfs://nn/t"))

    # Spark sends deleteData with every drop.
    client.drop_table("e", "t", True)
    assert query("SELECT * FROM catalog.file_work") == []
    query("SELECT catalog.undrop_table('e.t')")


def test_a_hive_table_can_be_migrated(client, query):
    given = table(external_at="hdfs://nn/t")
    client.create_table(given)
    client.add_partition(partition("t", "a", "1"))
    given.parameters |= {"table_type": "iceberg", "metadata_location": at(1)}
    client.alter_table("e", "t", given)
    assert client.get_table("e", "t").parameters.items() >= given.parameters.items()
    query("SELECT catalog.commit_table('e.t', %s, %s)", at(1), at(2))
    assert query("SELECT metadata_location FROM catalog.iceberg_tables") == [(at(2),)]


def test_of_two_migrations_only_one_succeeds(client, db, gateway, query):
    client.create_table(table(keys="", external_at="hdfs://nn/t"))
    first, second = (client.get_table("e", "t") for _ in range(2))
    first.parameters |= {"table_type": "ICEBERG", "metadata_location": at(1)}
    second.parameters |= {"table_type": "ICEBERG", "metadata_location": at("other")}

    def fresh(*arguments):
        query("SELECT pg_stat_clear_snapshot()")
        return query(*arguments)

    with over_socket(gateway) as other, ThreadPoolExecutor() as pool:
        with db.transaction():
            client.alter_table("e", "t", first)
            late = pool.submit(other.alter_table, "e", "t", second)
            wait_for_lock(fresh)
        with pytest.raises(hive.MetaException, match=CONFLICT):
            late.result()
    assert query("SELECT metadata_location FROM catalog.tables") == [(at(1),)]


def test_a_commit_can_depend_on_another_parameter(client, first):
    second = next_after(first, 2)
    second.parameters["comment"] = "new"

    def commit(comment):
        condition = {"expected_parameter_key": "comment"}
        context = hive.EnvironmentContext(
            condition | {"expected_parameter_value": comment}
        )
        client.alter_table_with_environment_context("e", "t", second, context)

    first.parameters["comment"] = "old"
    client.alter_table("e", "t", first)
    with pytest.raises(hive.MetaException, match="for key 'comment' is 'old'"):
        commit("older")
    commit("old")
    assert client.get_table("e", "t") == second


def test_views(client, query):
    given = table("v", keys="", tableType="VIRTUAL_VIEW", viewOriginalText="SELECT 1")
    given.parameters = {"table_type": "ICEBERG-VIEW", "metadata_location": at(1)}
    client.create_table(given)
    second = next_after(client.get_table("e", "v"), 2)
    second.viewOriginalText = "SELECT 2"
    client.alter_table("e", "v", second)
    assert client.get_table("e", "v") == second
    assert query(
        "SELECT iceberg_type, metadata_location FROM catalog.iceberg_tables"
    ) == [("VIEW", at(2))]
