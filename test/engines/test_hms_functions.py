"""Functions and stored procedures over Thrift."""

import pytest
from hive_metastore import ttypes as hive
from metastore import over_sql


def function(name, database="d"):
    resources = [
        hive.ResourceUri(hive.ResourceType.FILE, "sqlFunction.000%7B'né'" + "x" * 9000),
        hive.ResourceUri(hive.ResourceType.JAR, "s3://lake/udf.jar"),
    ]
    return hive.Function(
        name, database, "sqlFunction.", None, 1, 99, 1, resources, "hive"
    )


@pytest.fixture
def client(db, query):
    query("SELECT catalog.create_database('d'), catalog.create_database('e')")
    return over_sql(db)


def test_life_of_a_function(client, db, query):
    for name, database in [("Twice", "d"), ("other", "d"), ("third", "e")]:
        client.create_function(function(name, database))
    assert client.get_function("@hive#D", "TWICE") == function("twice")
    assert client.get_functions("d", "*") == ["other", "twice"]
    assert client.get_functions("d", "T*|none") == ["twice"]
    assert client.get_functions("missing", None) == []
    assert len(client.get_all_functions().functions) == 3
    assert over_sql(db, "pg_monitor").get_all_functions().functions == []
    assert query(
        "SELECT class_name, resources -> 1 FROM catalog.functions"
        " WHERE function_name = 'Twice'"
    ) == [("sqlFunction.", {"type": "jar", "uri": "s3://lake/udf.jar"})]

    moved = hive.Function("moved", "e", "a.B", "ann", 2, 99, 1, [], "hive")
    client.alter_function("d", "twice", moved)
    assert client.get_function("e", "moved") == moved
    moved.ownerName = "bob"
    client.alter_function("e", "moved", moved)
    assert client.get_function("e", "moved") == moved
    query("SELECT catalog.set_owner('function', 'e.moved', 'pg_monitor')")
    assert client.get_function("e", "moved").ownerName == "pg_monitor"

    client.drop_function("e", "moved")
    with pytest.raises(hive.NoSuchObjectException, match="does not exist"):
        client.get_function("e", "moved")


def test_errors(client):
    client.create_function(function("f"))
    client.create_function(function("g"))
    with pytest.raises(hive.AlreadyExistsException):
        client.create_function(function("F"))
    with pytest.raises(hive.NoSuchObjectException):
        client.create_function(function("f", "missing"))
    with pytest.raises(hive.InvalidOperationException, match="already exists"):
        client.alter_function("d", "f", function("g"))
    with pytest.raises(hive.NoSuchObjectException):
        client.drop_function("d", "missing")
    odd = function("odd")
    odd.resourceUris[0].resourceType = 4
    with pytest.raises(hive.InvalidObjectException, match="unknown type 4"):
        client.create_function(odd)


def test_renaming_keeps_a_body_that_hive_cannot_see(client, db, query):
    query("SELECT catalog.create_function('d.f', body => 'x * 2')")
    seen = client.get_function("d", "f")
    assert (seen.className, seen.ownerName) == ("", db.info.user)
    seen.functionName = "g"
    client.alter_function("d", "f", seen)
    assert query("SELECT full_name, body FROM catalog.functions") == [
        ("hive.d.g", "x * 2")
    ]


def test_stored_procedures(client, query):
    name = hive.StoredProcedureRequest("hive", "d", "p")
    for source in ["BEGIN END;", "BEGIN PRINT 1; END;"]:
        procedure = hive.StoredProcedure("p", "d", "hive", "ann", source)
        client.create_stored_procedure(procedure)
        assert client.get_stored_procedure(name) == procedure
    assert query("SELECT body FROM catalog.procedures") == [(source,)]
    for database, names in [(None, ["p"]), ("d", ["p"]), ("e", [])]:
        request = hive.ListStoredProcedureRequest("hive", database)
        assert client.get_all_stored_procedures(request) == names
    client.drop_stored_procedure(name)
    with pytest.raises(hive.NoSuchObjectException):
        client.get_stored_procedure(name)
