"""The configuration, namespaces and paging, over REST."""

from urllib.parse import quote

import psycopg
import pytest
from gateway import Gateway
from pyiceberg.catalog.rest import RestCatalog
from rest import Rest, namespace_path


def children(rest, *parent):
    path = "namespaces?parent=" + quote("\x1f".join(parent))
    return rest.get(path).ok()["namespaces"]


def pages(rest, path, key):
    token = ""
    while token is not None:
        page = rest.get(f"{path}?pageSize=2&pageToken={quote(token)}").ok()
        token = page["next-page-token"]
        yield page[key]


def test_every_advertised_endpoint_has_a_route(rest):
    endpoints = rest.get("/v1/config").ok()["endpoints"]
    assert "HEAD /v1/{prefix}/namespaces/{namespace}/views/{view}" in endpoints
    for endpoint in endpoints:
        method, path = endpoint.replace("{", "").replace("}", "").split()
        reply = rest.send(method, path)
        assert reply.status in (200, 400, 404)
        assert b"No route" not in reply.content

    assert "No route" in rest.get("namespaces/ns/tables/t/nothing").error[2]
    wrong_method = rest.send("PUT", "namespaces")
    assert (wrong_method.status, wrong_method.headers["Allow"]) == (405, "GET, POST")


def test_the_warehouse_picks_the_catalog(rest, gateway, query):
    for name in "é/ b", "namespaces":
        query("SELECT catalog.create_catalog(%s)", f'"{name}"')
        catalog = RestCatalog("rest", uri=gateway.rest_uri, warehouse=name)
        catalog.create_namespace("own")
        assert catalog.list_namespaces() == [("own",)]
        databases = "SELECT database_name FROM catalog.databases WHERE catalog_name=%s"
        assert query(databases, name) == [("own",)]

    assert rest.get("/v1/namespaces").ok()["namespaces"] == [["ns"]]
    unknown = rest.get("/v1/config?warehouse=s3://lake")
    assert unknown.error[:2] == (404, "NoSuchWarehouseException")
    assert Rest(gateway, prefix="absent").create_namespace("a").status == 404


def test_nested_namespaces(rest, query):
    for levels in ["a", "b", "c"], ["a", "x.y"], ["new.db"], ["a/b"]:
        assert rest.create_namespace(*levels).ok()["namespace"] == levels
    query("""SELECT catalog.create_database('"A.sql"')""")
    assert children(rest) == [["A"], ["a/b"], ["new.db"], ["ns"]]
    assert children(rest, "a") == [["a", "b"], ["a", "sql"], ["a", "x.y"]]
    assert children(rest, "new.db") == []
    assert not rest.exists("namespaces/new")
    assert query("""SELECT catalog.database_exists('"a.x.y"')""") == [(True,)]

    # A parent that was never created is there for as long as it has children.
    parent = namespace_path("a", "b")
    assert rest.get(parent).ok()["properties"] == {}
    assert rest.delete(parent).error == (
        409,
        "NamespaceNotEmptyException",
        "Namespace a.b is not empty",
    )
    rest.delete(namespace_path("a", "b", "c")).ok()
    assert not rest.exists(parent)
    rest.create_table("t", "a").ok()
    assert query("SELECT catalog.table_exists('a.t')") == [(True,)]


def test_missing_duplicate_and_occupied(rest, query):
    missing = (404, "NoSuchNamespaceException", "Namespace does not exist: no")
    assert rest.get("namespaces/no").error == missing
    assert rest.get("namespaces?parent=no").error == missing
    assert rest.delete("namespaces/no").error == missing
    assert rest.post("namespaces/no/properties", {}).error == missing
    assert rest.create_namespace("NS").error == (
        409,
        "AlreadyExistsException",
        "Namespace already exists: NS",
    )
    query("SELECT catalog.create_table('ns.hive', 'a int')")
    assert rest.delete("namespaces/ns").error[:2] == (409, "NamespaceNotEmptyException")


def test_properties(rest, query):
    properties = {"location": "s3://b/p", "comment": "🙂", "a": "1", "b": ""}
    assert rest.create_namespace("p", **properties).ok()["properties"] == properties
    assert query(
        "SELECT location, comment, properties FROM catalog.get_database('p')"
    ) == [("s3://b/p", "🙂", {"a": "1", "b": ""})]
    changes = {"updates": {"a": "2"}, "removals": ["b", "comment", "c"]}
    assert rest.post("namespaces/p/properties", changes).ok() == {
        "updated": ["a"],
        "removed": ["b", "comment"],
        "missing": ["c"],
    }
    both = {"updates": {"a": "3"}, "removals": ["a"]}
    assert rest.post("namespaces/p/properties", both).status == 422
    assert rest.get("namespaces/p").ok()["properties"] == {
        "location": "s3://b/p",
        "a": "2",
    }


def test_paging(rest):
    for name in "a", "B%+", "c":
        rest.create_namespace(name).ok()
        rest.create_table(name).ok()
    assert list(pages(rest, "namespaces", "namespaces")) == [
        [["a"], ["B%+"]],
        [["c"], ["ns"]],
    ]
    tables = pages(rest, "namespaces/ns/tables", "identifiers")
    assert [[t["name"] for t in page] for page in tables] == [["B%+", "a"], ["c"]]

    # Without a token, the client may not know of pages.
    assert len(rest.get("namespaces?pageSize=1").ok()["namespaces"]) == 4
    assert rest.get("namespaces?pageToken=&pageSize=0").status == 400


@pytest.mark.parametrize(
    ("separator", "told", "within_a_level"), [(":", "%3A", 400), (".", ".", 200)]
)
def test_another_separator(db, dbname, separator, told, within_a_level):
    setting = "catalog.rest_namespace_separator"
    with pytest.raises(psycopg.errors.InvalidParameterValue):
        db.execute(f"LOAD 'catalog'; SET {setting} = '/'")
    db.execute(f"ALTER DATABASE {dbname} SET {setting} = '{separator}'")

    with Gateway(f"dbname={dbname}", "--rest", 0, "--anonymous", db.info.user) as gw:
        client = RestCatalog("rest", uri=gw.rest_uri)
        assert client.properties["namespace-separator"] == told
        client.create_namespace(("a", "b", "c"))
        assert client.list_namespaces(("a", "b")) == [("a", "b", "c")]

        rest = Rest(gw)
        for path in namespace_path(separator.join("abc")), namespace_path(*"abc"):
            assert rest.get(path).ok()["namespace"] == ["a", "b", "c"]
        assert rest.create_namespace(f"x{separator}y").status == within_a_level
