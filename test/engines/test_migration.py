"""A JDBC catalog that PyIceberg built in plain tables moves with INSERT ... SELECT."""

import pytest
from clients import CLICKS, clicks, ids_in, open_iceberg
from psycopg.errors import UniqueViolation

TABLES = "iceberg_tables"
PROPERTIES = "iceberg_namespace_properties"


@pytest.fixture
def old(db, dbname, warehouse):
    db.execute("CREATE SCHEMA old")
    catalog = open_iceberg(dbname, warehouse, name="prod", schema="old")
    catalog.create_namespace("sales", {"team": "eu"})
    catalog.create_namespace("sales.eu")
    catalog.create_namespace("empty")
    catalog.create_table("sales.clicks", CLICKS).append(clicks(1, 2))
    catalog.create_table("sales.eu.Clicks", CLICKS).append(clicks(3))
    catalog.create_table("sales.unwritten", CLICKS)
    return catalog


def migrate(db, view):
    db.execute(f"INSERT INTO catalog.{view} SELECT * FROM old.{view}")


@pytest.mark.parametrize(
    "views",
    [(TABLES, PROPERTIES), (PROPERTIES, TABLES)],
    ids=["tables first", "properties first"],
)
def test_migrated_catalog_is_the_same_and_takes_writes(
    old, db, query, dbname, warehouse, views
):
    for view in views:
        migrate(db, view)

    pointers = (
        "SELECT catalog_name, table_namespace, table_name, metadata_location,"
        " previous_metadata_location FROM {}.iceberg_tables"
    )
    assert set(query(pointers.format("catalog"))) == set(query(pointers.format("old")))

    new = open_iceberg(dbname, warehouse, name="prod")
    assert sorted(new.list_namespaces()) == [("empty",), ("sales",)]
    assert new.load_namespace_properties("sales")["team"] == "eu"
    assert ids_in(new.load_table("sales.eu.Clicks")) == [3]

    new.load_table("sales.clicks").append(clicks(4))
    assert ids_in(new.load_table("sales.clicks")) == [1, 2, 4]
    assert ids_in(old.load_table("sales.clicks")) == [1, 2]


def test_one_clash_migrates_nothing(old, db, query):
    query("SELECT catalog.create_catalog('prod')")
    query("SELECT catalog.create_database('prod.sales')")
    query("SELECT catalog.register_table('prod.sales.unwritten', 's3://b/m.json')")

    with pytest.raises(UniqueViolation):
        migrate(db, TABLES)
    assert query("SELECT table_name FROM catalog.tables") == [("unwritten",)]
