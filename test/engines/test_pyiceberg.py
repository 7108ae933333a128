"""Unmodified PyIceberg keeps its namespaces and tables in the two JDBC views."""

import contextlib

import pytest
from clients import CLICKS, clicks, ids_in, open_iceberg
from pyiceberg import exceptions
from pyiceberg.types import StringType
from sqlalchemy.exc import DBAPIError


@pytest.fixture
def table(iceberg):
    iceberg.create_namespace("sales")
    return iceberg.create_table("sales.clicks", CLICKS)


def test_namespace_properties(iceberg, query):
    iceberg.create_namespace("sales", {"team": "eu", "tier": "gold", "note": "né 🙂"})
    summary = iceberg.update_namespace_properties(
        "sales", removals={"tier", "absent"}, updates={"team": "us", "pii": "no"}
    )
    assert (summary.removed, summary.missing) == (["tier"], ["absent"])

    wanted = {"team": "us", "pii": "no", "note": "né 🙂"}
    loaded = iceberg.load_namespace_properties("sales")
    loaded.pop("exists", None)
    assert loaded == wanted
    assert query("SELECT properties FROM catalog.get_database('sales')") == [(wanted,)]


def test_empty_namespace_is_a_database_until_dropped(iceberg, query):
    iceberg.create_namespace("sales")
    assert iceberg.list_namespaces() == [("sales",)]
    assert query("SELECT catalog.database_exists('sales')") == [(True,)]
    with pytest.raises(exceptions.NamespaceAlreadyExistsError):
        iceberg.create_namespace("sales")

    iceberg.drop_namespace("sales")
    assert iceberg.list_namespaces() == []
    assert query("SELECT catalog.database_exists('sales')") == [(False,)]


def test_namespace_with_properties_can_be_dropped(iceberg):
    iceberg.create_namespace("sales", {"team": "eu", "location": "file:///lake/sales"})
    iceberg.drop_namespace("sales")
    assert iceberg.list_namespaces() == []


def test_replacing_its_only_property_keeps_a_namespace(iceberg):
    # PyIceberg deletes the row and inserts it again.
    iceberg.create_namespace("sales", {"team": "eu"})
    iceberg.update_namespace_properties("sales", updates={"team": "us"})
    assert iceberg.load_namespace_properties("sales")["team"] == "us"


def test_namespace_that_holds_a_table_stays(iceberg, table):
    with pytest.raises(exceptions.NamespaceNotEmptyError):
        iceberg.drop_namespace("sales")
    assert iceberg.list_tables("sales") == [("sales", "clicks")]


def test_namespace_that_holds_only_a_hive_table_stays(iceberg, query):
    iceberg.create_namespace("sales")
    query("SELECT catalog.create_table('sales.h', 'id int', location => 's3://b/h')")
    assert iceberg.list_tables("sales") == []
    # PyIceberg cannot see the table, so only the extension can protect it.
    with contextlib.suppress(DBAPIError):
        iceberg.drop_namespace("sales")
    assert query("SELECT catalog.table_exists('sales.h')") == [(True,)]


def test_nested_namespace(iceberg, query):
    iceberg.create_namespace(("sales", "eu"))
    table = iceberg.create_table(("sales", "eu", "clicks"), CLICKS)
    assert iceberg.list_namespaces("sales") == [("sales", "eu")]
    assert query(
        "SELECT metadata_location FROM catalog.get_table(%s)", '"sales.eu".clicks'
    ) == [(table.metadata_location,)]


def test_location_of_a_database_made_in_sql_places_its_tables(iceberg, query, tmp_path):
    location = (tmp_path / "elsewhere").as_uri()
    query("SELECT catalog.create_database('sales', location => %s)", location)
    table = iceberg.create_table("sales.clicks", CLICKS)
    assert table.location() == f"{location}/clicks"


def test_appends_are_read_back_and_are_the_history(iceberg, table, query):
    locations = [table.metadata_location]
    for ids in ([1, 2], [3]):
        table.append(clicks(*ids))
        locations.append(table.metadata_location)

    assert ids_in(iceberg.load_table("sales.clicks")) == [1, 2, 3]
    assert query(
        "SELECT version, metadata_location, previous_metadata_location"
        " FROM catalog.table_history WHERE table_name = 'clicks' ORDER BY version"
    ) == list(zip([1, 2, 3], locations, [None, *locations[:-1]], strict=True))


def test_schema_and_property_changes(iceberg, table):
    with table.transaction() as transaction:
        transaction.set_properties(team="eu")
        transaction.update_schema().add_column("referrer", StringType()).commit()

    loaded = iceberg.load_table("sales.clicks")
    assert loaded.properties["team"] == "eu"
    assert loaded.schema().column_names == ["id", "page", "referrer"]


def test_rollback_in_sql_is_what_pyiceberg_reads(iceberg, table, query):
    table.append(clicks(1))
    table.append(clicks(2))
    query("SELECT catalog.rollback_table('sales.clicks', 2)")
    assert ids_in(iceberg.load_table("sales.clicks")) == [1]


def test_duplicate_table(iceberg, table):
    with pytest.raises(exceptions.TableAlreadyExistsError):
        iceberg.create_table("sales.clicks", CLICKS)
    loaded = iceberg.load_table("sales.clicks")
    assert loaded.metadata_location == table.metadata_location


def test_rename_keeps_the_data(iceberg, table):
    table.append(clicks(1))
    iceberg.create_namespace("archive")
    renamed = iceberg.rename_table("sales.clicks", "archive.old_clicks")
    renamed.append(clicks(2))

    assert ids_in(iceberg.load_table("archive.old_clicks")) == [1, 2]
    with pytest.raises(exceptions.NoSuchTableError):
        iceberg.load_table("sales.clicks")


def test_rename_onto_another_table(iceberg, table):
    iceberg.create_table("sales.views", CLICKS)
    with pytest.raises(exceptions.TableAlreadyExistsError):
        iceberg.rename_table("sales.clicks", "sales.views")
    assert len(iceberg.list_tables("sales")) == 2


def test_dropped_table_can_be_undropped(iceberg, table, query):
    table.append(clicks(1))
    iceberg.drop_table("sales.clicks")
    assert iceberg.list_tables("sales") == []
    with pytest.raises(exceptions.NoSuchTableError):
        iceberg.drop_table("sales.clicks")

    query("SELECT catalog.undrop_table('sales.clicks')")
    assert ids_in(iceberg.load_table("sales.clicks")) == [1]


def test_name_of_a_dropped_table_is_free(iceberg, table):
    table.append(clicks(1))
    iceberg.drop_table("sales.clicks")
    iceberg.create_table("sales.clicks", CLICKS).append(clicks(2))
    assert ids_in(iceberg.load_table("sales.clicks")) == [2]


def test_namespace_can_be_dropped_after_its_tables(iceberg, table):
    iceberg.drop_table("sales.clicks")
    iceberg.drop_namespace("sales")
    assert iceberg.list_namespaces() == []


def test_catalogs_are_separate(iceberg, table, dbname, warehouse, query):
    other = open_iceberg(dbname, warehouse / "other", name="other")
    assert other.list_namespaces() == []
    other.create_namespace("sales")
    other.create_table("sales.clicks", CLICKS).append(clicks(1))

    assert ids_in(iceberg.load_table("sales.clicks")) == []
    assert query("SELECT catalog_name, version FROM catalog.tables ORDER BY 1") == [
        ("hive", 1),
        ("other", 2),
    ]
