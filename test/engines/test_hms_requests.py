"""Hive 4's "_req" forms.  Those that PyIceberg's bindings lack are encoded here."""

import pytest
from hive_metastore import ttypes as hive
from metastore import SqlTransport
from metastore_calls import Lake, fields, partition
from thrift.protocol.TBinaryProtocol import TBinaryProtocol
from thrift.Thrift import TMessageType, TType


class Short(int):
    """An i16; a plain int is an i32."""


SCALARS = {
    bool: (TType.BOOL, "Bool"),
    Short: (TType.I16, "I16"),
    int: (TType.I32, "I32"),
    str: (TType.STRING, "String"),
}
READERS = dict(SCALARS.values()) | {TType.I64: "I64"}

# An AsyncOperationResp, whose first field is required.
FINISHED = {0: {1: "", 2: "Done", 3: True}}


def wire_type(value):
    if type(value) in SCALARS:
        return SCALARS[type(value)][0]
    return TType.LIST if isinstance(value, list) else TType.STRUCT


def write(protocol, value):
    """A dict is a struct, by field id."""
    if type(value) in SCALARS:
        getattr(protocol, f"write{SCALARS[type(value)][1]}")(value)
    elif isinstance(value, list):
        protocol.writeListBegin(wire_type(value[0]), len(value))
        for item in value:
            write(protocol, item)
    elif isinstance(value, dict):
        for field, item in value.items():
            protocol.writeFieldBegin("", wire_type(item), field)
            write(protocol, item)
        protocol.writeFieldStop()
    else:
        value.write(protocol)


def read(protocol, kind):
    if kind in READERS:
        return getattr(protocol, f"read{READERS[kind]}")()
    if kind == TType.LIST:
        element, count = protocol.readListBegin()
        return [read(protocol, element) for _ in range(count)]
    if kind == TType.MAP:
        key, value, count = protocol.readMapBegin()
        return {read(protocol, key): read(protocol, value) for _ in range(count)}
    struct = {}
    while (field := protocol.readFieldBegin())[1] != TType.STOP:
        struct[field[2]] = read(protocol, field[1])
    return struct


@pytest.fixture
def lake(metastore, engine_warehouse):
    return Lake(metastore, engine_warehouse)


@pytest.fixture
def send(db, lake):
    """Gives the reply's fields: 0 is the result, and the others are exceptions."""

    def send(method, request):
        protocol = TBinaryProtocol(SqlTransport(db))
        protocol.writeMessageBegin(method, TMessageType.CALL, 0)
        write(protocol, {1: request})
        protocol.trans.flush()
        assert protocol.readMessageBegin()[1] == TMessageType.REPLY
        reply = read(protocol, TType.STRUCT)
        assert protocol.trans.reply.read() == b""
        db.execute("CALL catalog.run_maintenance()")
        return reply

    return send


def test_databases(lake, send):
    home = lake.uri("$WH/n")
    lake.client.create_catalog(hive.CreateCatalogRequest(hive.Catalog("c", "", home)))
    request = {1: "N", 2: "né", 3: home, 6: "ann", 7: 2, 8: "c", 10: f"{home}/own"}
    assert send("create_database_req", request) == {}
    assert list(send("create_database_req", request)) == [1]
    found = lake.client.get_database("@c#n")
    assert (found.description, found.locationUri) == ("né", home)
    assert (found.ownerName, found.ownerType) == ("ann", 2)
    assert found.managedLocationUri == f"{home}/own"

    found.parameters = {"a": "b"}
    assert send("alter_database_req", {1: "@c#n", 2: found}) == {}
    assert lake.client.get_database("@c#n") == found
    assert list(send("alter_database_req", {1: "z", 2: hive.Database("z")})) == [2]

    def listed(request):
        return [(d[1], d.get(4)) for d in send("get_databases_req", request)[0][1]]

    assert listed({1: "c", 2: "n*"}) == [("n", {"a": "b"})]
    assert [name for name, _ in listed({})] == ["default", "e", "e2"]

    for if_exists in False, True:
        assert send("drop_database_req", {1: "n", 2: "c", 3: if_exists}) == FINISHED
    assert list(send("drop_database_req", {1: "n", 2: "c"})) == [1]


def test_tables(lake, send):
    client = lake.client
    answer = client.get_fields_req(hive.GetFieldsRequest("hive", "e", "m"))
    assert answer.fields == fields("a:int,b:string")
    answer = client.get_schema_req(hive.GetSchemaRequest(None, "e", "m"))
    assert answer.fields == fields("a:int,b:string,k:string,n:int")
    with pytest.raises(hive.UnknownTableException):
        client.get_schema_req(hive.GetSchemaRequest(None, "e", "none"))

    assert send("drop_table_req", {2: "e", 3: "m", 4: False, 6: True}) == FINISHED
    assert send("drop_table_req", {1: "hive", 2: "e", 3: "u", 4: True}) == FINISHED
    assert list(send("drop_table_req", {2: "e", 3: "u"})) == [1]
    assert client.get_all_tables("e") == ["x"]
    assert lake.effects()["fs_removed"] == ["$WH/e.db/u/", "$WH/e.db/u/f"]


def test_an_alter_expects_what_its_own_fields_say(lake, send):
    def alter(value, expectation):
        table.parameters["v"] = value
        return send("alter_table_req", {2: "e", 3: "m", 4: table} | expectation)

    table = lake.client.get_table("e", "m")
    assert alter("1", {}) == {0: {}}
    assert alter("2", {10: "v", 11: "1"}) == {0: {}}
    assert "has been modified" in alter("3", {10: "v", 11: "1"})[2][1]
    assert lake.client.get_table("e", "m").parameters["v"] == "2"


def test_partitions(lake, send):
    table = {1: "hive", 2: "e", 3: "m"}
    assert send("append_partition_req", table | {4: "k=b/n=2"})[0][1] == ["b", "2"]
    assert send("append_partition_req", table | {5: ["c", "3"]})[0][1] == ["c", "3"]
    names = send("fetch_partition_names_req", table | {4: Short(2)})
    assert names == {0: ["k=a/n=1", "k=b/n=2"]}
    for limit, values in (-1, [["b", "2"], ["c", "3"]]), (1, [["b", "2"]]):
        request = table | {4: "n > 1", 5: Short(limit)}
        found = send("get_partitions_by_filter_req", request)[0]
        assert [one[1] for one in found] == values

    assert send("drop_partition_req", table | {4: "k=a/n=1", 6: True}) == {0: True}
    assert send("drop_partition_req", table | {5: ["b", "2"]}) == {0: True}
    assert list(send("drop_partition_req", table | {5: ["b", "2"]})) == [1]
    assert not lake.path("$WH/e.db/m/k=a").exists()
    assert lake.path("$WH/e.db/m/k=b/n=2").exists()

    lake.put("$WH/e.db/m/k=d/n=4/f")
    context = hive.EnvironmentContext({"DO_NOT_UPDATE_STATS": "true"})
    request = {1: "e", 2: "m", 3: [partition("m", "d", "4")], 4: False, 10: context}
    (added,) = send("add_partitions_req", request)[0][1]
    assert "numFiles" not in added[7]


def test_functions(lake, send):
    for name in ("f1", "f2", "g"):
        lake.client.create_function(hive.Function(name, "e", f"a.{name}"))
    assert send("get_functions_req", {1: "e", 3: "f*"}) == {0: {1: ["f1", "f2"]}}
    found = send("get_functions_req", {1: "e", 2: "hive", 3: "f2|g", 4: False})[0][2]
    assert [(f[1], f[3]) for f in found] == [("f2", "a.f2"), ("g", "a.g")]


def test_connectors(lake, send):
    connector = hive.DataConnector("c", "mysql", "jdbc:mysql://one")
    assert send("create_dataconnector_req", {1: connector}) == {}
    connector.url = "jdbc:mysql://two"
    assert send("alter_dataconnector_req", {1: "c", 2: connector}) == {}
    assert send("get_dataconnector_req", {1: "c"})[0][3] == connector.url
    assert send("drop_dataconnector_req", {1: "c"}) == {}
    assert list(send("drop_dataconnector_req", {1: "c"})) == [1]
    assert send("drop_dataconnector_req", {1: "c", 2: True}) == {}


@pytest.fixture
def analyzed(lake, query):
    """Both columns of "m" and of two of its three partitions, by two engines."""
    query("SELECT catalog.add_partitions('e.m', '{k=a/n=2,k=a/n=3}')")
    query("""
        SELECT catalog.set_column_statistics('e.m', c, '{"null_count": 4}',
                                             partition => p, engine => e)
        FROM unnest('{a,b}'::text[]) c, unnest('{hive,impala}'::text[]) e,
             unnest('{NULL,k=a/n=1,k=a/n=2}'::text[]) p""")
    return lake.client


def test_statistics_come_along_when_asked_for(analyzed):
    def summary(item):
        found = item.colStats
        columns = found and [column.colName for column in found.statsObj]
        return found and (found.engine, found.statsDesc.partName, columns)

    def of_table(**options):
        return analyzed.get_table_req(hive.GetTableRequest("e", "m", **options)).table

    def of_partitions(**options):
        names = ["k=a/n=2", "k=a/n=3"]
        request = hive.GetPartitionsByNamesRequest("e", "m", names, **options)
        found = analyzed.get_partitions_by_names_req(request).partitions
        return [summary(partition) for partition in found]

    assert summary(of_table()) is None
    assert summary(of_table(getColumnStats=True, engine="other")) is None
    table = of_table(getColumnStats=True, engine="impala")
    assert summary(table) == ("impala", None, ["a", "b"])
    assert table.colStats.statsObj[0].statsData.longStats.numNulls == 4
    assert of_partitions() == [None, None]
    assert of_partitions(get_col_stats=True) == [("hive", "k=a/n=2", ["a", "b"]), None]


def test_deleting_statistics(analyzed, send, query):
    def stored():
        return set(
            query(
                "SELECT engine, partition_name, column_name"
                " FROM catalog.column_statistics"
            )
        )

    def delete(request):
        before = stored()
        reply = send("delete_column_statistics_req", {2: "e", 3: "m"} | request)
        gone = before - stored()
        assert reply == {0: bool(gone)}
        return gone

    one, two = "k=a/n=1", "k=a/n=2"
    assert delete({4: [one, "k=z/n=9"], 5: ["A"]}) == {("hive", one, "a")}
    assert delete({4: [one], 5: ["a"]}) == set()
    assert delete({5: ["b"], 6: "impala"}) == {("impala", p, "b") for p in (one, two)}
    assert delete({7: True}) == {("hive", None, "a"), ("hive", None, "b")}
    assert delete({}) == {("hive", one, "b"), ("hive", two, "a"), ("hive", two, "b")}
