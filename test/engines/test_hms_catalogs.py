"""Catalogs over Thrift, and what every method shares."""

import pytest
from hive_metastore import ttypes as hive
from metastore import create_catalog, get_catalog, over_sql
from thrift.Thrift import TApplicationException


def test_life_of_a_catalog(db, query):
    client = over_sql(db)
    assert client.get_catalogs().names == ["hive"]
    assert get_catalog(client, "hive").name == "hive"

    create_catalog(client, "Lake", description="né 🦆", locationUri="s3://lake")
    assert client.get_catalogs().names == ["hive", "lake"]
    assert get_catalog(client, "LAKE") == hive.Catalog("lake", "né 🦆", "s3://lake")
    assert query("SELECT full_name, location FROM catalog.databases") == [
        ("Lake.default", "s3://lake")
    ]

    moved = hive.Catalog("lake", None, "s3://moved")
    client.alter_catalog(hive.AlterCatalogRequest("lake", moved))
    assert get_catalog(client, "lake") == moved

    client.drop_catalog(hive.DropCatalogRequest("lake"))
    assert query("SELECT * FROM catalog.catalogs") == []


def test_errors_become_the_declared_exceptions(db, query):
    client = over_sql(db)
    create_catalog(client, "lake", locationUri="s3://lake")
    query("SELECT catalog.create_database('lake.d')")

    with pytest.raises(hive.AlreadyExistsException, match='"LAKE" already exists'):
        create_catalog(client, "LAKE")
    with pytest.raises(hive.InvalidObjectException, match='"name" is missing'):
        create_catalog(client, None)
    with pytest.raises(hive.InvalidObjectException, match="0x00"):
        create_catalog(client, "a\0b")
    with pytest.raises(hive.NoSuchObjectException):
        get_catalog(client, "missing")
    with pytest.raises(hive.InvalidOperationException, match="cannot be renamed"):
        client.alter_catalog(hive.AlterCatalogRequest("lake", hive.Catalog("other")))
    with pytest.raises(hive.InvalidOperationException, match="not empty"):
        client.drop_catalog(hive.DropCatalogRequest("lake"))

    # The drop had already removed "default" when it failed.
    assert query("SELECT count(*) FROM catalog.databases") == [(2,)]


def test_unknown_method(db):
    client = over_sql(db)
    with pytest.raises(TApplicationException, match="'get_master_keys'") as caught:
        client.get_master_keys()
    assert caught.value.type == TApplicationException.UNKNOWN_METHOD
    assert client.get_catalogs().names == ["hive"]
