"""Creating, loading, renaming and dropping tables over REST."""

import gzip
import json

import pytest
from clients import CLICKS, clicks, ids_in
from gateway import Gateway
from pyiceberg.catalog.rest import RestCatalog
from rest import (
    SCHEMA,
    Rest,
    add_snapshot,
    file_of,
    files_beside,
    identifier,
    requirement,
    set_properties,
    table_path,
    update,
)

COLUMNS = """SELECT column_name, data_type::text, is_nullable FROM catalog.columns
    WHERE table_name = %s ORDER BY ordinal_position"""


def rename(rest, source, destination):
    return rest.post("tables/rename", {"source": source, "destination": destination})


def register(rest, name, location, **members):
    body = {"name": name, "metadata-location": str(location)} | members
    return rest.post("namespaces/ns/register", body)


def test_a_new_table_is_the_same_in_sql(rest, query, engine_warehouse):
    created = rest.create_table("T", properties={"comment": "雪 🙂"}).ok()
    assert rest.load("t").ok() == created
    assert json.loads(file_of(created).read_text()) == created["metadata"]
    assert file_of(created).name.startswith("00000-")
    assert query("SELECT location, metadata_location, comment FROM catalog.tables") == [
        (f"file:{engine_warehouse}/ns.db/t", created["metadata-location"], "雪 🙂")
    ]
    assert query(COLUMNS, "T") == [("id", "bigint", False), ("page", "string", True)]
    assert rest.create_table("t").error == (
        409,
        "AlreadyExistsException",
        "Table already exists: ns.t",
    )
    assert files_beside(created) == [file_of(created)]


def test_odd_names_stay_within_the_database(rest, engine_warehouse):
    names = ["..", "a.b", "a/b", "c d+e%", "é?#"]
    for name in names:
        created = rest.create_table(name).ok()
        assert file_of(created).parents[2] == engine_warehouse / "ns.db"
        assert rest.load(name).ok() == created
    assert rest.exists("namespaces/ns/tables/c+d%2Be%25")
    listed = rest.get("namespaces/ns/tables").ok()["identifiers"]
    assert listed == [identifier(name) for name in names]


def test_only_iceberg_tables_are_seen(rest, query):
    query("SELECT catalog.create_table('ns.hive', 'a int')")
    query("SELECT catalog.register_table('ns.delta', '/d/_delta_log', 'delta')")
    assert rest.get("namespaces/ns/tables").ok()["identifiers"] == []
    for name in "hive", "delta", "absent":
        missing = (404, "NoSuchTableException", f"Table does not exist: ns.{name}")
        assert rest.load(name).error == missing
        assert rest.commit(name).error == missing
        assert rest.delete(table_path(name)).error == missing
        assert not rest.exists(table_path(name))
    assert rest.create_table("hive").status == 409

    # Java asks for ns.t.files before it tries a metadata table.
    assert rest.load("files", "ns\x1ft").error[1] == "NoSuchTableException"
    no_namespace = (404, "NoSuchNamespaceException", "Namespace does not exist: no")
    assert rest.create_table("t", "no").error == no_namespace
    assert rest.get("namespaces/no/tables").error == no_namespace


def test_a_staged_table_exists_from_its_first_commit(rest, query, engine_warehouse):
    staged = rest.create_table("t", stage_create=True).ok()
    assert "metadata-location" not in staged
    assert not rest.exists(table_path("t"))
    assert list(engine_warehouse.iterdir()) == []

    metadata = staged["metadata"]
    updates = [
        update("assign-uuid", uuid=metadata["table-uuid"]),
        update("add-schema", schema=metadata["schemas"][0]),
        update("set-current-schema", schema_id=-1),
        update("add-spec", spec=metadata["partition-specs"][0]),
        update("set-default-spec", spec_id=-1),
        update("add-sort-order", sort_order=metadata["sort-orders"][0]),
        update("set-default-sort-order", sort_order_id=-1),
        update("set-location", location=metadata["location"]),
        *add_snapshot(1),
    ]
    creation = [requirement("assert-create")]
    created = rest.commit("t", *updates, requirements=creation).ok()
    assert created["metadata"]["table-uuid"] == metadata["table-uuid"]
    assert rest.load("t").ok()["metadata"]["current-snapshot-id"] == 1
    assert len(query(COLUMNS, "t")) == 2
    assert rest.commit("t", *updates, requirements=creation).error == (
        409,
        "CommitFailedException",
        "Requirement failed: table already exists",
    )


def test_etags_and_referenced_snapshots(rest):
    first = rest.create_table("t").headers["ETag"]
    unchanged = rest.get(table_path("t"), {"If-None-Match": f'"x", W/{first}'})
    assert (unchanged.status, unchanged.content) == (304, b"")

    updates = *add_snapshot(1, "old"), *add_snapshot(2), *add_snapshot(3)
    second = rest.commit("t", *updates).headers["ETag"]
    whole = rest.get(table_path("t"), {"If-None-Match": first})
    refs = rest.get(table_path("t") + "?snapshots=refs", {"If-None-Match": second})
    assert whole.headers["ETag"] == second != refs.headers["ETag"]
    for reply, ids in (whole, [1, 2, 3]), (refs, [1, 3]):
        assert [s["snapshot-id"] for s in reply.ok()["metadata"]["snapshots"]] == ids


def test_loads_follow_a_pointer_that_sql_has_moved(rest, query, dbname):
    created = rest.create_table("t").ok()
    moved = created["metadata"] | {"x-unknown": 2**63 - 1}
    moved["schemas"][0]["fields"].pop()
    file = file_of(created).with_name("elsewhere.json")
    file.write_bytes(gzip.compress(json.dumps(moved).encode()))
    query(
        "SELECT catalog.commit_table('ns.t', %s, %s)",
        created["metadata-location"],
        str(file),
    )
    expected = {"metadata-location": str(file), "metadata": moved}

    options = "--rest", 0, "--read-only", "--anonymous", query("SELECT user")[0][0]
    with Gateway(f"dbname={dbname}", *options) as read_only:
        reader = Rest(read_only)
        assert reader.load("t").ok() == expected
        assert reader.commit("t", set_properties({"a": "b"})).status == 403
        assert reader.create_table("u").status == 403
        assert len(files_beside(created)) == 2

        # A load that may write keeps a copy, which every later one is served from.
        assert rest.load("t").ok() == expected
        file.write_text("not read again")
        assert reader.load("t").ok() == expected
        reader.close()

    committed = rest.commit("t", set_properties({"a": "b"})).ok()
    assert committed["metadata"]["x-unknown"] == 2**63 - 1
    assert query(COLUMNS, "t") == [("id", "bigint", False)]


def test_a_missing_file_is_reported(rest):
    created = rest.create_table("t").ok()
    file_of(created).unlink()
    assert rest.load("t").error == (
        404,
        "NotFoundException",
        f"Failed to open input stream for file: {created['metadata-location']}",
    )
    rest.delete(table_path("t")).ok()


def test_unregister_and_register(rest, query):
    created = rest.create_table("t").ok()
    latest = rest.commit("t", set_properties({"a": "b"})).ok()
    assert rest.post(table_path("t") + "/unregister").ok() == latest
    assert rest.commit("t", set_properties({"a": "c"})).status == 404

    assert register(rest, "u", latest["metadata-location"]).ok() == latest
    assert len(query(COLUMNS, "u")) == 2
    earlier = created["metadata-location"]
    assert register(rest, "u", earlier).error[2] == "Table already exists: ns.u"
    assert register(rest, "u", earlier, overwrite=True).ok() == created
    assert rest.load("u").ok() == created
    assert query("SELECT version FROM catalog.tables") == [(2,)]


@pytest.mark.parametrize("overwrite", [False, True])
def test_a_file_that_is_made_anew_is_served_anew(rest, query, overwrite):
    created = rest.create_table("t")
    anew = created.ok()["metadata"] | {"properties": {"life": "second"}}
    file_of(created.json).write_text(json.dumps(anew))
    if not overwrite:
        rest.delete(table_path("t")).ok()
    location = created.json["metadata-location"]
    registered = register(rest, "t", location, overwrite=overwrite)

    loaded = rest.get(table_path("t"), {"If-None-Match": created.headers["ETag"]})
    assert loaded.ok()["metadata"] == anew
    assert loaded.headers["ETag"] == registered.headers["ETag"]

    register(rest, "t", location, overwrite=True).ok()
    assert query("SELECT version FROM catalog.tables") == [(1 + overwrite,)]


def test_register_refuses_what_is_no_table(rest, engine_warehouse):
    file = engine_warehouse / "file"
    for contents in b"", b"[1]", b"{", b"\xff", b"\x1f\x8b", b'{"format-version": 2}':
        file.write_bytes(contents)
        assert register(rest, "t", file).status == 400
    for location in engine_warehouse, engine_warehouse / "absent", file / "beneath":
        assert register(rest, "t", location).error[:2] == (404, "NotFoundException")
    assert rest.create_table("t", location=str(file)).status == 400
    assert not rest.exists(table_path("t"))


def test_rename(rest):
    created = rest.create_table("t").ok()
    rest.create_table("taken").ok()
    rest.create_namespace("other").ok()
    source = identifier("t")
    assert rename(rest, identifier("no"), identifier("u")).error[1:] == (
        "NoSuchTableException",
        "Table does not exist: ns.no",
    )
    assert rename(rest, source, identifier("u", "no")).error[1:] == (
        "NoSuchNamespaceException",
        "Namespace does not exist: no",
    )
    assert rename(rest, source, identifier("taken")).error[::2] == (
        409,
        "Cannot rename ns.t to ns.taken. Table already exists",
    )
    rename(rest, source, identifier("u", "other")).ok()
    assert rest.load("u", "other").ok() == created

    # The old name is free, but the directory is not.
    again = rest.create_table("t", schema=SCHEMA).ok()
    assert again["metadata"]["location"] != created["metadata"]["location"]


def test_a_drop_keeps_files_and_can_be_undone(rest, query):
    created = rest.create_table("t").ok()
    rest.delete(table_path("t") + "?purgeRequested=false").ok()
    assert not rest.exists(table_path("t"))
    query("SELECT catalog.undrop_table('ns.t')")
    assert rest.load("t").ok() == created


@pytest.mark.parametrize("gc_enabled", ["true", "false"])
def test_pyiceberg_writes_and_purges(rest, gateway, engine_warehouse, gc_enabled):
    catalog = RestCatalog("rest", uri=gateway.rest_uri)
    table = catalog.create_table("ns.t", CLICKS, properties={"gc.enabled": gc_enabled})
    table.append(clicks(1, 2))
    assert ids_in(catalog.load_table("ns.t")) == [1, 2]
    files = set(engine_warehouse.glob("ns.db/t/*/*"))
    catalog.purge_table("ns.t")
    assert not catalog.table_exists("ns.t")
    left = set(engine_warehouse.glob("ns.db/t/*/*"))
    assert len(files) == 5
    assert left == (set() if gc_enabled == "true" else files)


def test_on_s3(rest, bucket):
    created = rest.create_table("t", location=f"{bucket.location}/t")
    committed = rest.commit("t", set_properties({"a": "b"}))
    key = committed.ok()["metadata-location"].removeprefix(f"{bucket.location}/")
    assert json.loads(bucket.get(key)) == committed.json["metadata"]
    assert rest.load("t").ok() == committed.json

    # The file of the first change is written before the second one fails.
    rest.create_table("u").ok()
    changes = [
        {"identifier": identifier("t"), "updates": [set_properties({"a": "c"})]},
        {"identifier": identifier("u"), "updates": [update("no-such-action")]},
    ]
    assert rest.post("transactions/commit", {"table-changes": changes}).status == 400
    assert len(bucket.keys()) == 2

    for reply in created, committed, rest.load("t"), rest.get("/v1/config"):
        for secret in "access_key_id", "secret_access_key":
            assert bucket.options[secret].encode() not in reply.content
