"""Constraints over Thrift."""

import pytest
from hive_metastore import ttypes as hive
from metastore import over_sql

FLAGS = (True, False, True)


def primary(column, position, name="Pk"):
    return hive.SQLPrimaryKey("d", "parent", column, position, name, *FLAGS, "hive")


def foreign(to, column, position, name="fk"):
    ends = ("d", "parent", to, "d", "child", column)
    return hive.SQLForeignKey(*ends, position, 2, 3, name, "Pk", *FLAGS, "hive")


def on_child(kind, column, *rest):
    return kind("hive", "d", "child", column, *rest, *FLAGS)


def foreign_keys(client, parent, child):
    request = hive.ForeignKeysRequest("d", parent, "d", child)
    return client.get_foreign_keys(request).foreignKeys


@pytest.fixture
def client(db, query):
    query("SELECT catalog.create_database('d', 's3://lake/d')")
    query("SELECT catalog.create_table('d.parent', 'a int, b int')")
    query("SELECT catalog.create_table('d.child', 'x int, y int', 'k int')")
    client = over_sql(db)
    client.add_primary_key(
        hive.AddPrimaryKeyRequest([primary("a", 2), primary("b", 1)])
    )
    return client


def test_every_kind_comes_back(client, query):
    references = [foreign("b", "x", 1), foreign("a", "k", 2)]
    unique = [on_child(hive.SQLUniqueConstraint, "y", 1, "uk")]
    not_null = [on_child(hive.SQLNotNullConstraint, c, f"nn{c}") for c in "xy"]
    default = [on_child(hive.SQLDefaultConstraint, "y", "'né'", "df")]
    check = [
        on_child(hive.SQLCheckConstraint, "y", "x > y", "of_column"),
        on_child(hive.SQLCheckConstraint, None, "x > 0", "of_table"),
    ]
    client.add_foreign_key(hive.AddForeignKeyRequest(references))
    client.add_unique_constraint(hive.AddUniqueConstraintRequest(unique))
    client.add_not_null_constraint(hive.AddNotNullConstraintRequest(not_null))
    client.add_default_constraint(hive.AddDefaultConstraintRequest(default))
    client.add_check_constraint(hive.AddCheckConstraintRequest(check))

    request = hive.AllTableConstraintsRequest("d", "CHILD", "hive")
    assert client.get_all_table_constraints(
        request
    ).allTableConstraints == hive.SQLAllTableConstraints(
        [], references, unique, not_null, default, check
    )
    request = hive.CheckConstraintsRequest("hive", "d", "child")
    assert client.get_unique_constraints(request).uniqueConstraints == unique
    assert client.get_not_null_constraints(request).notNullConstraints == not_null
    assert client.get_default_constraints(request).defaultConstraints == default
    assert client.get_check_constraints(request).checkConstraints == check
    keys = client.get_primary_keys(hive.PrimaryKeysRequest("d", "parent")).primaryKeys
    assert keys == [primary("b", 1), primary("a", 2)]
    for ends in [("parent", None), (None, "child"), ("parent", "child")]:
        assert foreign_keys(client, *ends) == references
    assert foreign_keys(client, "child", "child") == []
    assert query(
        """SELECT columns, referenced_table, referenced_columns, rely
           FROM catalog.constraints WHERE constraint_name = 'fk'"""
    ) == [(["x", "k"], "hive.d.parent", ["b", "a"], True)]

    client.drop_constraint(hive.DropConstraintRequest("d", "child", "FK"))
    assert foreign_keys(client, "parent", None) == []
    with pytest.raises(hive.NoSuchObjectException):
        client.drop_constraint(hive.DropConstraintRequest("d", "child", "fk"))


def test_keys_without_names(client, query):
    parts = [("x", 1), ("y", 2), ("k", 1)]
    unique = [on_child(hive.SQLUniqueConstraint, *part, None) for part in parts]
    client.add_unique_constraint(hive.AddUniqueConstraintRequest(unique))
    assert query(
        "SELECT constraint_name, columns FROM catalog.constraints"
        " WHERE table_name = 'child'"
    ) == [("uk_1", ["x", "y"]), ("uk_2", ["k"])]


def test_keys_of_one_name_on_two_tables(client, query):
    parts = [("child", "x", 1), ("parent", "a", 1), ("child", "y", 2)]
    unique = [hive.SQLUniqueConstraint("hive", "d", *p, "u", *FLAGS) for p in parts]
    client.add_unique_constraint(hive.AddUniqueConstraintRequest(unique))
    assert query(
        "SELECT table_name, columns FROM catalog.constraints"
        " WHERE constraint_name = 'u' ORDER BY 1"
    ) == [("child", ["x", "y"]), ("parent", ["a"])]


def test_a_bad_request_adds_nothing(client, query):
    elsewhere = foreign("x", "y", 2, "other")
    elsewhere.pktable_name = "child"
    for bad, message in [
        ([foreign("a", "z", 1, "other")], '"z" of table "hive.d.child" does not exist'),
        (
            [foreign("a", None, 1, "other")],
            "column of a foreign key constraint is missing",
        ),
        ([foreign("a", "x", 1, "other"), elsewhere], "several tables"),
    ]:
        with pytest.raises(hive.MetaException, match=message):
            client.add_foreign_key(
                hive.AddForeignKeyRequest([foreign("a", "x", 1), *bad])
            )
    assert query("SELECT constraint_name FROM catalog.constraints") == [("Pk",)]


def test_a_foreign_key_does_not_reveal_a_hidden_table(client, db, query):
    client.add_foreign_key(hive.AddForeignKeyRequest([foreign("a", "x", 1)]))
    reader = over_sql(db, "pg_monitor")
    for visible, ends in [("d.child", (None, "child")), ("d.parent", ("parent", None))]:
        query(
            "SELECT catalog.grant_privilege('select', 'table', %s, 'pg_monitor')",
            visible,
        )
        assert foreign_keys(reader, *ends) == []
        query(
            "SELECT catalog.revoke_privilege('select', 'table', %s, 'pg_monitor')",
            visible,
        )
