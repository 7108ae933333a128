"""Databases over Thrift, and what clients ask about the metastore itself."""

import uuid

import pytest
from hive_metastore import ttypes as hive
from metastore import over_sql


def test_default_is_there_before_any_write(db, query):
    client = over_sql(db)
    db.execute("SET catalog.warehouse = 's3://lake'")
    assert client.get_all_databases() == ["default"]
    assert client.get_database("DEFAULT").locationUri == "s3://lake/default.db"
    assert client.get_all_tables("default") == []
    assert query("SELECT * FROM catalog.catalogs") == []

    client.alter_database("default", hive.Database("default", parameters={"a": "b"}))
    assert client.get_all_databases() == ["default"]
    assert client.get_database("default").parameters == {"a": "b"}


@pytest.mark.parametrize("description", ["né 🦆", "", None])
def test_what_is_stored_comes_back(db, query, description):
    client = over_sql(db)
    given = hive.Database(
        "Sales",
        description,
        "hdfs://nn/sales",
        {"k": "v"},
        ownerName="analysts",
        ownerType=hive.PrincipalType.GROUP,
        managedLocationUri="hdfs://nn/managed",
        type=hive.DatabaseType.REMOTE,
        connector_name="pg",
        remote_dbname="public",
    )
    client.create_database(given)
    got = client.get_database_req(hive.GetDatabaseRequest("sales", "hive"))
    given.name, given.catalogName, given.createTime = "sales", "hive", got.createTime
    assert got == given
    assert query("SELECT full_name, comment, owner FROM catalog.databases") == [
        ("hive.Sales", description or None, db.info.user)
    ]

    given.parameters, given.ownerName, given.connector_name = {"n": "w"}, "me", None
    client.alter_database("sales", given)
    assert client.get_database("sales") == given


def test_sending_a_database_back_changes_nothing(db, query):
    client = over_sql(db)
    query("SELECT catalog.create_database('d', 's3://lake/d', 'mine', '{\"a\": 1}')")
    events = query("SELECT count(*) FROM catalog_internal.events")
    got = client.get_database("d")
    assert (got.ownerName, got.description) == (db.info.user, "mine")
    client.alter_database("d", got)
    assert query("SELECT count(*) FROM catalog_internal.events") == events
    got.name = "other"
    with pytest.raises(hive.MetaException, match="cannot be renamed"):
        client.alter_database("d", got)


def test_patterns_and_catalog_prefixes(db, query):
    client = over_sql(db)
    query("SELECT catalog.create_catalog('other')")
    for name in ("b_1", "bx1", "A"):
        client.create_database(hive.Database(name))
    client.create_database(hive.Database("far", catalogName="other"))

    assert client.get_databases("*") == ["a", "b_1", "bx1", "default"]
    assert client.get_databases("B_*|a") == ["a", "b_1"]
    assert client.get_databases("@hive#b.1") == ["b_1", "bx1"]
    assert client.get_databases("@other#") == ["far"]
    assert client.get_database("@other#far").catalogName == "other"
    with pytest.raises(hive.NoSuchObjectException):
        client.get_database("far")

    for _ in range(2):
        client.drop_database_req(
            hive.DropDatabaseRequest("far", "other", True, False, False)
        )
    assert client.get_databases("@other#") == []


def test_a_role_with_one_table_sees_only_the_name_of_its_database(
    db, query, role, grant
):
    for name in ("open", "shut"):
        query("SELECT catalog.create_database(%s, 's3://lake/' || %s, 'x')", name, name)
        query("SELECT catalog.create_table(%s || '.t', 'a int')", name)
        query("SELECT catalog.create_table(%s || '.hidden', 'a int')", name)
    grant("select", "table", "open.t")

    client = over_sql(db, role)
    assert client.get_all_databases() == ["default", "open"]
    assert client.get_database("open") == hive.Database(
        "open", parameters={}, catalogName="hive"
    )
    assert client.get_all_tables("open") == ["t"]
    assert [m.tableName for m in client.get_table_meta("*", "*", [])] == ["t"]
    assert len(client.get_table_objects_by_name("open", ["t", "hidden"])) == 1
    assert client.get_all_tables("shut") == []
    with pytest.raises(hive.NoSuchObjectException):
        client.get_database("shut")
    with pytest.raises(hive.NoSuchObjectException):
        client.get_table("open", "hidden")


def test_the_server_describes_itself(db):
    client = over_sql(db)
    db.execute("SET catalog.warehouse = 's3://lake'")
    assert client.getVersion() == "3.0"
    assert client.getStatus() == 2
    assert client.aliveSince() > 0
    assert uuid.UUID(client.get_metastore_db_uuid()).node > 0
    assert client.get_config_value("hive.metastore.warehouse.dir", "") == "s3://lake"
    assert client.get_config_value("hive.unknown", "fallback") == "fallback"
    client.flushCache()

    assert client.getMetaConf("hive.metastore.try.direct.sql") == "true"
    client.setMetaConf("metastore.client.socket.timeout", "5s")
    with pytest.raises(hive.MetaException, match="can only be"):
        client.setMetaConf("metastore.disallow.incompatible.col.type.changes", "false")
    with pytest.raises(hive.MetaException, match="invalid configuration key"):
        client.getMetaConf("hive.unknown")
