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

    query("SELECT catalog.set_owner('catalog', 'hive', 'pg_monitor')")
    assert get_connector(other).parameters["pin"] == "********"
    query("SELECT catalog.set_owner('connector', 'c', 'pg_monitor')")
    assert get_connector(other).parameters["pin"] == "4321"
    assert get_connector(client).parameters["pin"] == "********"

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


def test_indexes(db, query, spark):
    """PyIceberg's bindings are Hive 4's, which has none, so Hive 2's own speak here."""
    query("SELECT catalog.create_database('d', 's3://lake/d')")
    query("SELECT catalog.create_table('d.t', 'a int, b int')")
    thrift = spark._jvm.org.apache.thrift
    api = spark._jvm.org.apache.hadoop.hive.metastore.api

    def call(method, *arguments):
        wire = thrift.transport.TMemoryBuffer(1024)
        java = api.ThriftHiveMetastore.Client(thrift.protocol.TBinaryProtocol(wire))
        getattr(java, f"send_{method}")(*arguments)
        request = bytes(wire.getArray())[: wire.length()]
        transport = over_sql(db)._oprot.trans
        transport.write(request)
        transport.flush()
        wire.readAll(bytearray(len(request)), 0, len(request))
        wire.write(bytearray(transport.reply.read()))
        return getattr(java, f"recv_{method}")()

    table = call("get_table", "d", "t")
    table.setTableName("d__t_i__")
    table.setTableType("INDEX_TABLE")
    table.getSd().setLocation("s3://lake/d/d__t_i__")
    storage = table.getSd().deepCopy()
    del storage.getCols()[0]
    index = api.Index(
        "i", "a.Handler", "d", "t", 5, 6, "d__t_i__", storage, {"k": "v"}, True
    )

    assert call("add_index", index, table).equals(index)
    assert call("get_index_by_name", "d", "t", "I").equals(index)
    assert query("SELECT columns, handler FROM catalog.indexes") == [
        (["b"], "a.Handler")
    ]
    index.setParameters({"other": "w"})
    call("alter_index", "d", "t", "i", index)
    assert call("get_index_by_name", "d", "t", "i").equals(index)

    query("SELECT catalog.alter_column('d.t', 'b', new_name => 'c')")
    found = call("get_index_by_name", "d", "t", "i")
    assert found.getSd().getCols()[0].getName() == "c"
    assert call("drop_index_by_name", "d", "t", "i", False)
    assert query("SELECT table_name FROM catalog.tables") == [("t",)]
