"""Commits over REST: what they store, how they race, and what they leave behind."""

import gzip
import json
import uuid
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import psycopg
import pytest
from gateway import wait_until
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

WAITERS = """SELECT pid FROM pg_stat_activity
    WHERE datname = current_database() AND wait_event_type = 'Lock'"""
EXPIRING = {
    "write.metadata.delete-after-commit.enabled": "true",
    "write.metadata.previous-versions-max": "1",
}


@pytest.fixture
def in_background(gateway):
    """Calls a function with a client of its own, and returns a future."""

    def call(function):
        with closing(Rest(gateway)) as client:
            return function(client)

    with ThreadPoolExecutor(8) as pool:
        yield lambda function: pool.submit(call, function)


@pytest.fixture
def rival(dbname):
    with psycopg.connect(dbname=dbname) as connection:
        yield connection


def commit_in_sql(connection, result, **changes):
    """Moves the pointer of ns.t, and leaves the transaction open."""
    file = file_of(result).with_name("00007-rival.metadata.json")
    file.write_text(json.dumps(result["metadata"] | changes))
    connection.execute(
        "SELECT catalog.commit_table('ns.t', %s, %s)",
        (result["metadata-location"], f"file:{file}"),
    )


def set_schema(*fields):
    return (
        update("add-schema", schema={"type": "struct", "fields": fields}),
        update("set-current-schema", schema_id=-1),
    )


def change(name, *updates, requirements=()):
    return {
        "identifier": identifier(name),
        "requirements": requirements,
        "updates": updates,
    }


def transact(rest, *changes):
    return rest.post("transactions/commit", {"table-changes": changes})


def test_a_commit_keeps_the_columns_current_in_one_event(rest, query):
    rest.create_table("t").ok()
    query("SELECT catalog.add_constraint('ns.t', 'u', 'unique', '{page}')")
    key, page = SCHEMA["fields"]
    price = {"id": 3, "name": "price", "type": "decimal(9, 2)", "required": False}
    fields = key, page | {"name": "url"}, price | {"doc": "net"}
    rest.commit("t", *set_schema(*fields), set_properties({"comment": "c"})).ok()

    assert query(
        "SELECT column_name, data_type::text, comment FROM catalog.columns"
        " ORDER BY ordinal_position"
    ) == [
        ("id", "bigint", None),
        ("url", "string", None),
        ("price", "decimal(9,2)", "net"),
    ]
    assert query("SELECT columns FROM catalog.constraints") == [(["url"],)]
    assert query("SELECT version, comment FROM catalog.tables")[0][1] == "c"
    events = query("SELECT event_type FROM catalog.read_events(0) WHERE table_name='t'")
    assert events == [("create_table",), ("add_constraint",), ("commit_table",)]

    rest.commit("t", update("remove-properties", removals=["comment"])).ok()
    assert query("SELECT comment FROM catalog.tables") == [(None,)]


def test_a_commit_that_changes_nothing_writes_nothing(rest, query):
    created = rest.create_table("t").ok()
    assert rest.commit("t").ok() == created
    assert files_beside(created) == [file_of(created)]
    assert query("SELECT version FROM catalog.tables") == [(1,)]


def test_the_metadata_path_and_codec(rest, query, engine_warehouse):
    home = rest.create_table("t").ok()["metadata"]["location"]
    properties = {
        "write.metadata.path": f"file:{engine_warehouse}/apart/",
        "write.metadata.compression-codec": "GZIP",
    }
    for number in 1, 2:
        result = rest.commit("t", set_properties(properties | {"n": str(number)})).ok()
        file = file_of(result)
        assert file.parent == engine_warehouse / "apart"
        assert file.match(f"0000{number}-*.gz.metadata.json")
        assert json.loads(gzip.decompress(file.read_bytes())) == result["metadata"]
        assert query("SELECT location FROM catalog.tables") == [(home,)]

    bad_codec = set_properties({"write.metadata.compression-codec": "zip"})
    assert rest.commit("t", bad_codec).status == 400
    rest.commit("t", update("set-location", location=f"{home}2")).ok()
    assert query("SELECT location FROM catalog.tables") == [(f"{home}2",)]


def test_old_metadata_is_deleted_on_request(rest, query):
    results = [rest.create_table("t", properties=EXPIRING).ok()]
    results += [rest.commit("t", *add_snapshot(n)).ok() for n in range(1, 5)]
    assert files_beside(results[0]) == [file_of(r) for r in results[-2:]]
    assert query("SELECT * FROM catalog.file_work") == []

    rest.commit("t", set_properties({"gc.enabled": "false"})).ok()
    assert len(files_beside(results[0])) == 3


def test_only_the_tables_own_metadata_is_deleted(rest, query, engine_warehouse):
    created = rest.create_table("t", properties=EXPIRING).ok()
    home = file_of(created).parents[1]
    others = file_of(rest.create_table("other").ok())
    kept = [others, home / "data.parquet", engine_warehouse / "a.metadata.json"]
    for file in kept[1:]:
        file.touch()
    log = [{"timestamp-ms": 1, "metadata-file": str(file)} for file in kept]
    with psycopg.connect(dbname=query("SELECT current_database()")[0][0]) as sql:
        commit_in_sql(sql, created, **{"metadata-log": log})

    rest.commit("t", *add_snapshot(1)).ok()
    assert all(file.exists() for file in kept)
    assert query("SELECT state FROM catalog.file_work") == [("skipped",)] * 3


def test_a_file_to_which_a_twin_points_is_not_deleted(rest, query, engine_warehouse):
    apart = f"file:{engine_warehouse}/apart"
    properties = EXPIRING | {"write.metadata.path": apart}
    created = rest.create_table("t", properties=properties).ok()
    twin = {"name": "twin", "metadata-location": created["metadata-location"]}
    rest.post("namespaces/ns/register", twin).ok()

    rest.commit("twin", update("set-location", location=apart)).ok()
    rest.commit("twin", *add_snapshot(1)).ok()
    assert rest.load("t").ok() == created
    assert query("SELECT reason FROM catalog.file_work") == [("A table points to it.",)]


def test_a_commit_does_not_wait_to_delete_old_metadata(rest, db, rival):
    created = rest.create_table("t", properties=EXPIRING).ok()
    rival.execute("SELECT catalog.register_table('ns.u', '/u/metadata/1.json')")
    for number in 1, 2:
        rest.commit("t", *add_snapshot(number)).ok()
    assert file_of(created).exists()

    rival.commit()
    db.execute("CALL catalog.run_maintenance()")
    assert not file_of(created).exists()


def test_failed_file_work_casts_no_doubt(rest, query, gateway, rival, in_background):
    rest.create_table("t").ok()
    rival.execute("SELECT catalog.register_table('ns.u', '/u/metadata/1.json')")
    reply = in_background(lambda c: c.delete(table_path("t") + "?purgeRequested=true"))
    [(waiter,)] = wait_until(lambda: query(WAITERS))
    query("SELECT pg_cancel_backend(%s)", waiter)

    assert reply.result().status == 204
    assert query("SELECT state FROM catalog.file_work") == [("pending",)]
    assert "its file work is not finished" in gateway.log


def test_a_lost_race_is_retried_on_the_winner(rest, query, rival, in_background):
    created = rest.create_table("t").ok()
    commit_in_sql(rival, created, properties={"rival": "won"})
    reply = in_background(lambda c: c.commit("t", set_properties({"we": "too"})))
    wait_until(lambda: query(WAITERS))

    # The file was written before the lock was asked for.
    assert len(files_beside(created)) == 3
    rival.commit()
    result = reply.result().ok()
    assert result["metadata"]["properties"] == {"rival": "won", "we": "too"}
    assert [f.name[:5] for f in files_beside(created)] == ["00000", "00007", "00008"]


@pytest.mark.parametrize(
    ("rivalry", "status"), [("commit", 409), ("drop", 404), ("cancel", 503)]
)
def test_a_failed_commit_leaves_no_file(
    rest, query, rival, in_background, rivalry, status
):
    created = rest.create_table("t").ok()
    commit_in_sql(rival, created, **{"last-column-id": 3})
    unchanged = [
        requirement("assert-last-assigned-field-id", last_assigned_field_id=2),
    ]
    reply = in_background(
        lambda c: c.commit("t", *add_snapshot(1), requirements=unchanged)
    )
    [(waiter,)] = wait_until(lambda: query(WAITERS))
    if rivalry == "drop":
        rival.execute("SELECT catalog.drop_table('ns.t')")
    if rivalry == "cancel":
        query("SELECT pg_cancel_backend(%s)", waiter)
        reply.result()
    rival.commit()
    assert reply.result().status == status
    assert [f.name[:5] for f in files_beside(created)] == ["00000", "00007"]


def test_a_veto_leaves_no_file(rest, db):
    created = rest.create_table("t").ok()
    db.execute(
        "CREATE FUNCTION veto(jsonb) RETURNS void LANGUAGE plpgsql"
        " AS $$BEGIN RAISE 'not today'; END$$;"
        "SELECT catalog.create_listener('veto', 'veto', 'before', '{commit_table}')"
    )
    assert rest.commit("t", *add_snapshot(1)).error[::2] == (403, "not today")
    assert files_beside(created) == [file_of(created)]
    assert rest.load("t").ok() == created


def test_rival_writers_all_succeed_in_any_order(rest, in_background):
    created = [rest.create_table(name, properties={}).ok() for name in "tu"]

    def write(client, writer):
        for n in range(10):
            mark = set_properties({f"{writer}.{n}": ""})
            names = "tu" if writer % 2 else "ut"
            transact(client, *(change(name, mark) for name in names)).ok()

    for future in [in_background(lambda c, w=w: write(c, w)) for w in range(6)]:
        future.result()
    for name, first in zip("tu", created, strict=True):
        properties = rest.load(name).ok()["metadata"]["properties"]
        assert len(properties) == len(first["metadata"]["properties"]) + 60
        assert len(files_beside(first)) == 61


def test_a_transaction_is_all_or_nothing(rest):
    created = {name: rest.create_table(name).ok() for name in "tu"}
    good = change("t", *add_snapshot(1))
    stale = [requirement("assert-ref-snapshot-id", ref="main", snapshot_id=9)]
    for bad, status in [
        (change("u", requirements=stale), 409),
        (change("u", update("set-current-schema", schema_id=9)), 400),
        (change("absent"), 404),
        (change("T"), 400),
    ]:
        assert transact(rest, good, bad).error[0] == status
        for name, result in created.items():
            assert rest.load(name).ok() == result
            assert files_beside(result) == [file_of(result)]

    assert transact(rest, good, change("u", *add_snapshot(2))).status == 204
    current = [rest.load(n).ok()["metadata"]["current-snapshot-id"] for n in "tu"]
    assert current == [1, 2]


def test_a_request_with_a_key_is_carried_out_once(rest, db, query):
    def send(path, body, key):
        return rest.post(path, body, {"Idempotency-Key": key})

    keys = [str(uuid.uuid4()) for _ in range(2)]
    append = {"updates": add_snapshot(1)}
    refused = send(table_path("t"), append, keys[0])
    rest.create_table("t").ok()
    assert send(table_path("t"), append, keys[0]).error == refused.error

    first = send(table_path("t"), append, keys[1]).ok()
    assert send(table_path("t"), append, keys[1].upper()).ok() == first
    assert send(table_path("t"), {"updates": []}, keys[1]).status == 422
    assert query("SELECT version FROM catalog.tables") == [(2,)]

    db.execute(
        "UPDATE catalog_internal.kept_replies"
        " SET created_at = created_at - interval '61 minutes' WHERE status = 404"
    )
    db.execute("CALL catalog.run_maintenance()")
    assert query("SELECT status FROM catalog_internal.kept_replies") == [(200,)]


def test_a_repeat_waits_for_the_first_request(rest, query, rival, in_background):
    commit_in_sql(rival, rest.create_table("t").ok())
    request = table_path("t"), {"updates": add_snapshot(1)}, {"Idempotency-Key": "k"}
    replies = [in_background(lambda c: c.post(*request)) for _ in range(2)]
    wait_until(lambda: len(query(WAITERS)) == 2)
    rival.commit()
    assert replies[0].result().ok() == replies[1].result().ok()
    assert query("SELECT version FROM catalog.tables") == [(3,)]
