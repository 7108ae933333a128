"""The gateway's side of HTTP: identity, TLS, its own errors, and monitoring."""

import contextlib
import http.client
import json
import re
import signal
import socket

import pytest
from gateway import (
    Authority,
    Gateway,
    catalog_locked,
    create_roles,
    wait_for_lock,
    wait_until,
)
from metastore import over_socket

NAMESPACES = "/v1/namespaces"


def connect(gateway, tls=None):
    address = gateway.host, gateway.rest_port
    if tls:
        return contextlib.closing(http.client.HTTPSConnection(*address, context=tls))
    return contextlib.closing(http.client.HTTPConnection(*address))


def answer(connection):
    response = connection.getresponse()
    return response.status, response.read().decode()


def get(connection, target):
    connection.request("GET", target)
    return answer(connection)


def send_create(connection, name, token=None, **properties):
    headers = {"Content-Type": "application/json"}
    if token is not None:
        headers["Authorization"] = f"Bearer {token}"
    body = json.dumps({"namespace": [name], "properties": properties})
    connection.request("POST", NAMESPACES, body, headers)


def create(connection, name, token=None, **properties):
    send_create(connection, name, token, **properties)
    return answer(connection)[0]


def error_of(status, body):
    error = json.loads(body)["error"]
    assert error["code"] == status
    return status, error["type"]


def test_each_request_has_its_own_identity(db, dbname, query, tmp_path):
    login, ann, bob, eve = create_roles(db)
    query("SELECT catalog.create_database('default')")
    query("SELECT catalog.grant_privilege('all', 'catalog', 'hive', 'public')")
    [(token,)] = query("SELECT catalog.create_token(%s)", eve)
    authority, impostor = Authority(tmp_path / "ours"), Authority(tmp_path / "other")
    options = ("--rest", 0, "--anonymous", bob, "--pool", 1, "--verbose")
    with (
        Gateway(
            f"dbname={dbname} user={login}", *options, *authority.gateway_options()
        ) as gateway,
        connect(gateway, authority.client()) as plain,
        connect(gateway, authority.client(authority.issue(f"/CN={ann}"))) as known,
        connect(gateway, authority.client(impostor.issue(f"/CN={ann}"))) as forged,
    ):
        assert create(plain, "a", token) == 200
        assert create(plain, "b") == 200
        assert create(known, "c", token) == 200
        assert create(known, "d") == 200
        for bad in (token[:-1], "", "\xff"):
            assert create(known, "e", bad) == 401
        assert error_of(*get(forged, NAMESPACES)) == (401, "NotAuthorizedException")
        assert get(plain, f"{NAMESPACES}?access_token={token}")[0] == 200
        assert token[-32:-1] not in gateway.log
    assert query(
        "SELECT database_name, owner FROM catalog.databases"
        " WHERE length(database_name) = 1 ORDER BY 1"
    ) == [("a", eve), ("b", bob), ("c", eve), ("d", ann)]


def test_large_bodies(gateway):
    with connect(gateway) as connection:
        assert create(connection, "big", text="x" * 3_000_000) == 200
        _, body = get(connection, f"{NAMESPACES}/big")
        assert json.loads(body)["properties"]["text"] == "x" * 3_000_000

        connection.request("POST", NAMESPACES, headers={"Content-Length": 257 << 20})
        assert error_of(*answer(connection)) == (413, "BadRequestException")


def test_a_target_that_is_not_text(gateway):
    with socket.create_connection((gateway.host, gateway.rest_port)) as connection:
        connection.sendall(b"GET /v1/namespaces/\xff HTTP/1.0\r\n\r\n")
        assert b" 400 " in connection.recv(4096)


def test_an_unknown_outcome_is_no_conflict(gateway, dbname, query):
    with connect(gateway) as connection, catalog_locked(dbname):
        send_create(connection, "once")
        query("SELECT pg_terminate_backend(%s, 60000)", wait_for_lock(query))
        assert error_of(*answer(connection)) == (500, "CommitStateUnknownException")


def test_a_disconnect_cancels_a_read(gateway, dbname, query):
    with catalog_locked(dbname):
        with connect(gateway) as connection:
            connection.request("GET", NAMESPACES)
            reader = wait_for_lock(query)
        wait_until(
            lambda: not query("SELECT FROM pg_stat_activity WHERE pid = %s", reader)
        )


def test_sigterm_lets_a_request_finish(gateway, dbname, query):
    with connect(gateway) as connection:
        with catalog_locked(dbname):
            send_create(connection, "last")
            wait_for_lock(query)
            gateway.process.send_signal(signal.SIGTERM)
            wait_until(lambda: "stopping" in gateway.log)
        assert answer(connection)[0] == 200
    assert gateway.process.wait(60) == 0


def test_health_follows_the_database(db, dbname, query):
    login = create_roles(db)[0]
    with (
        Gateway(f"dbname={dbname} user={login}", "--rest", 0) as gateway,
        connect(gateway) as connection,
    ):
        assert get(connection, "/healthz") == (200, "ok\n")
        db.execute(f"ALTER ROLE {login} NOLOGIN")
        query(
            "SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE usename = %s",
            login,
        )
        wait_until(lambda: get(connection, "/healthz")[0] == 503)
        db.execute(f"ALTER ROLE {login} LOGIN")
        wait_until(lambda: get(connection, "/healthz")[0] == 200)


def test_metrics_cover_both_protocols(gateway):
    with connect(gateway) as connection, over_socket(gateway) as client:
        client.get_catalogs()
        with pytest.raises(Exception, match="missing"):
            client.get_partition_names("missing", "t", -1)
        assert create(connection, "a") == 200
        assert create(connection, "b", "bad token") == 401
        _, text = get(connection, "/metrics")
    metrics = dict(re.findall(r"^catalog_gateway_(\S+) (\S+)$", text, re.MULTILINE))
    for protocol in ('protocol="thrift"', 'protocol="rest"'):
        for outcome, count in [("ok", "1"), ("refused", "1"), ("failed", "0")]:
            assert metrics[f'requests_total{{{protocol},outcome="{outcome}"}}'] == count
        assert metrics[f"request_duration_seconds_count{{{protocol}}}"] == "2"
        assert metrics[f"clients{{{protocol}}}"] == "1"
    assert metrics["spool_memory_bytes"] == metrics["backends_busy"] == "0"
