"""The gateway's side of Thrift: framing, bad input, and clients that misbehave."""

import pytest
from hive_metastore import ttypes as hive
from metastore import over_socket


def create(client, name, **fields):
    client.create_catalog(hive.CreateCatalogRequest(hive.Catalog(name, **fields)))


def get(client, name):
    return client.get_catalog(hive.GetCatalogRequest(name)).catalog


@pytest.mark.parametrize("framed", [False, True])
def test_calls(gateway, query, framed):
    with over_socket(gateway, framed) as client:
        assert client.set_ugi("zoë", ["staff"]) == ["zoë"]
        create(client, "lake", description="x" * 3_000_000)
        client.shutdown()
        assert get(client, "lake").description == "x" * 3_000_000
        with pytest.raises(hive.NoSuchObjectException):
            get(client, "missing")
    assert query("SELECT DISTINCT actor, claimed_user FROM catalog.events") == [
        ("postgres", "zoë")
    ]
