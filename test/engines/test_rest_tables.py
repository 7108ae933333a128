"""Creating, loading and dropping tables over REST."""

import json
from pathlib import Path

import pytest
from clients import CLICKS, clicks, ids_in
from pyiceberg.catalog.rest import RestCatalog
from rest import Rest, set_properties


@pytest.fixture
def rest(engine_warehouse, gateway):
    client = Rest(gateway)
    client.create_namespace("ns").ok()
    return client


def test_create_commit_and_load(rest, query):
    created = rest.create_table("t").ok()
    committed = rest.commit("t", set_properties({"a": "b"})).ok()
    assert rest.load("t").ok() == committed
    assert committed["metadata"]["properties"]["a"] == "b"
    [earlier] = committed["metadata"]["metadata-log"]
    assert earlier["metadata-file"] == created["metadata-location"]
    file = Path(committed["metadata-location"].removeprefix("file:"))
    assert json.loads(file.read_text()) == committed["metadata"]


def test_pyiceberg(rest, gateway):
    catalog = RestCatalog("rest", uri=gateway.rest_uri, auth={"type": "noop"})
    table = catalog.create_table("ns.clicks", CLICKS)
    table.append(clicks(1, 2))
    assert ids_in(catalog.load_table("ns.clicks")) == [1, 2]
