"""Data connectors, named types and indexes over Thrift."""

import pytest
from hive_metastore import ttypes as hive
from metastore import over_sql


def get_connector(client):
    return client.get_dataconnector_req(hive.GetDataConnectorRequest("C"))


def test_only_its_owner_sees_a_connectors_secrets(db, query):
    client, other = over_sql(db), over_sql(db, "pg_monitor")
    parameters = {"hive.sql.dbcp.password": "sesame", "a": "1"}
    sent = hive.DataConnector(
        "c", "mysql", "jdbc:mysql://u:p@db", "né", parameters, "ann", 1, 9
    )
    client.create_dataconnector(sent)
    assert get_connector(client) == sent
    assert (client.get_dataconnectors(), other.get_dataconnectors()) == (["c"], [])

    query("""SELECT catalog.alter_connector('c', secrets => '{"pin": "1234"}')""")
    query(
        "SELECT catalog.grant_privilege('select,alter', 'connector', 'c', 'pg_monitor')"
    )
    seen = get_connector(other)
    assert seen.url == "jdbc:mysql://********@db"
    assert seen.parameters == {
        "hive.sql.dbcp.password": "********",
        "pin": "********",
        "a": "1",
    }

    del seen.parameters["a"]
    seen.parameters["pin"] = "4321"
    other.alter_dataconnector("c", seen)
    sent.parameters = {"hive.sql.dbcp.password": "sesame", "pin": "4321"}
    assert get_connector(client) == sent
    assert query("SELECT secret_names FROM catalog.connectors") == [(["pin"],)]

    client.drop_dataconnector("c", False, False)
    client.drop_dataconnector("c", True, False)
    with pytest.raises(hive.NoSuchObjectException):
        client.drop_dataconnector("c", False, False)


def test_types(db, query):
    client = over_sql(db)
    types = {
        "Person": hive.Type("Person", fields=[hive.FieldSchema("a b", "INT", "age")]),
        "list": hive.Type("list", "string"),
        "pairs": hive.Type("pairs", "int", "date", []),
        "int": hive.Type("int"),
    }
    for sent in types.values():
        assert client.create_type(sent)
    assert client.get_type_all("") == types
    assert query("SELECT data_type::text FROM catalog.types ORDER BY type_name") == [
        ("struct<`a b`:int>",),
        ("int",),
        ("array<string>",),
        ("map<int,date>",),
    ]
    query("SELECT catalog.alter_type('list', data_type => 'map<int,int>')")
    assert client.get_type("list") == hive.Type("list", "int", "int")

    with pytest.raises(hive.AlreadyExistsException):
        client.create_type(hive.Type("INT"))
    with pytest.raises(hive.InvalidObjectException):
        client.create_type(hive.Type("bad", "no such"))
    assert client.drop_type("person")
    with pytest.raises(hive.NoSuchObjectException):
        client.get_type("person")
