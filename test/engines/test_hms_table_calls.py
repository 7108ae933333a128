"""The situations of metastore_calls.jsonl that concern databases and tables."""

import pytest
from hive_metastore import ttypes as hive
from metastore_calls import (
    CASES,
    DDL_TIME,
    Lake,
    call,
    check,
    fields,
    partition,
    storage,
    table,
)


def new_database(name):
    return call("create_database", hive.Database(name))


def create(*arguments, **changes):
    return call("create_table", table(*arguments, **changes))


def create_external(keys, with_file):
    def action(lake):
        if with_file:
            lake.put("$EXT/t/f")
            lake.begin()
        lake.client.create_table(table(keys=keys, external_at=lake.uri("$EXT/t")))

    return action


def alter(name="m", columns=None, location=None, cascade=False, **changes):
    def action(lake):
        altered = lake.client.get_table("e", name)
        vars(altered).update(changes)
        if columns:
            altered.sd.cols = fields(columns)
        if location:
            altered.sd.location = lake.uri(location)
        lake.client.alter_table_with_cascade("e", name, altered, cascade)

    return action


def drop_with_outlying_partition(lake):
    lake.put("$EXT/o/f")
    lake.client.add_partition(partition("m", "b", "2", location=lake.uri("$EXT/o")))
    lake.begin()
    lake.client.drop_table("e", "m", True)


def rename_onto_directory(lake):
    lake.put("$WH/e.db/r/f")
    lake.begin()
    alter(tableName="r")(lake)


ACTIONS = {
    "create database": new_database("new"),
    "duplicate database": new_database("e"),
    "duplicate database, other case": new_database("E"),
    "database name with dash": new_database("a-b"),
    "empty database name": new_database(""),
    "database name of 129 chars": new_database("d" * 129),
    "get missing database": call("get_database", "none"),
    "drop missing database": call("drop_database", "none", True, False),
    "drop non-empty database": call("drop_database", "e", True, False),
    "drop default database": call("drop_database", "default", True, True),
    "drop database cascade, deleteData": call("drop_database", "e", True, True),
    "list tables of missing database": call("get_all_tables", "none"),
    "create managed table, mixed-case names": create(
        "Tt", "Kk:string", dbName="E", sd=storage("Aa:int")
    ),
    "create unpartitioned managed table": create(keys=""),
    "create unpartitioned external table over a file": create_external("", True),
    "create external table, directory absent": create_external("k:string,n:int", False),
    "EXTERNAL_TABLE type without EXTERNAL=TRUE": create(tableType="EXTERNAL_TABLE"),
    "MANAGED_TABLE type with EXTERNAL=TRUE": create(parameters={"EXTERNAL": "TRUE"}),
    "create view": create(keys="", tableType="VIRTUAL_VIEW"),
    "caller gives transient_lastDdlTime": create(parameters={DDL_TIME: "123"}),
    "duplicate table": create("m"),
    "table in missing database": create(dbName="none"),
    "table name with dash": create("a-b"),
    "table name with dot": create("a.b"),
    "table name with slash": create("a/b"),
    "non-ASCII table name": create("né"),
    "column name with space and comma": create(
        sd=hive.StorageDescriptor([hive.FieldSchema("a b,c", "int")])
    ),
    "duplicate column names": create(sd=storage("a:int,A:int")),
    "partition key named like a column": create(keys="a:int"),
    "no columns": create(sd=storage("")),
    "unknown column type": create(sd=storage("a:nonsense")),
    "complex partition key type": create(keys="k:array<int>"),
    "get missing table": call("get_table", "e", "none"),
    "get table in missing database": call("get_table", "none", "t"),
    "drop missing table": call("drop_table", "e", "none", True),
    "drop managed table, deleteData": call("drop_table", "e", "m", True),
    "drop managed table, no deleteData": call("drop_table", "e", "m", False),
    "drop external table, deleteData": call("drop_table", "e", "x", True),
    "drop managed table with a partition outside it": drop_with_outlying_partition,
    "alter missing table": call("alter_table", "e", "none", table("none")),
    "rename managed table": alter(tableName="r"),
    "rename managed table into other database": alter(dbName="e2"),
    "rename external table": alter("x", tableName="r"),
    "rename onto existing table": alter(tableName="x"),
    "rename into missing database": alter(dbName="none"),
    "rename to invalid name": alter(tableName=""),
    "rename managed table, target directory exists": rename_onto_directory,
    "change table location": alter(location="$EXT/moved"),
    "set a property on unpartitioned table": alter("u", parameters={"p": "v"}),
    "column int to bigint": alter(columns="a:bigint,b:string"),
    "column int to string": alter(columns="a:string,b:string"),
    "column int to smallint": alter(columns="a:smallint,b:string"),
    "column string to int": alter(columns="a:int,b:int"),
    "column int to array": alter(columns="a:array<int>,b:string"),
    "drop last column": alter(columns="a:int"),
    "swap columns": alter(columns="b:string,a:int"),
    "add column, no cascade": alter(columns="a:int,b:string,c:date"),
    "add column, cascade": alter(columns="a:int,b:string,c:date", cascade=True),
    "rename partition key": alter(partitionKeys=fields("z:string,n:int")),
    "change partition key type": alter(partitionKeys=fields("k:string,n:string")),
    "add partition key": alter(partitionKeys=fields("k:string,n:int,z:int")),
}


def database_made(name):
    return {
        "expected": "ok",
        "fs_created": [f"$WH/{name}.db/"],
        "catalog_added": {name: {"location": f"file:$WH/{name}.db"}},
    }


def table_made(name, directory):
    (usual,) = CASES["table name with slash"]["catalog_added"].values()
    location = f"$WH/e.db/{directory}"
    return {
        "expected": "ok",
        "fs_created": [f"{location}/"],
        "catalog_added": {f"e.{name}": usual | {"location": f"file:{location}"}},
    }


# We accept more names, escape them as partitions' are, and call the missing missing.
INSTEAD = {
    "database name with dash": database_made("a-b"),
    "database name of 129 chars": database_made("d" * 129),
    "table name with dash": table_made("a-b", "a-b"),
    "table name with dot": table_made("a.b", "a.b"),
    "table name with slash": table_made("a/b", "a%2Fb"),
    "non-ASCII table name": table_made("né", "né"),
    "drop missing database": {"error": "NoSuchObjectException"},
    "table in missing database": {"error": "NoSuchObjectException"},
}


def test_every_situation_before_the_partitions_has_an_action():
    situations = list(CASES)
    assert list(ACTIONS) == situations[: situations.index("add partition, managed")]


@pytest.mark.parametrize("situation", ACTIONS)
def test_answers_as_hive_does(metastore, engine_warehouse, situation):
    lake = Lake(metastore, engine_warehouse)
    check(lake, situation, ACTIONS[situation], INSTEAD.get(situation))
