"""The gateway's side of Thrift: framing, bad input, and clients that misbehave."""

import contextlib
import resource
import socket
import struct

import pytest
from gateway import Gateway, catalog_locked, wait_for_lock, wait_until
from hive_metastore import ttypes as hive
from metastore import create_catalog, get_catalog, over_socket
from thrift.Thrift import TApplicationException

STRING, STRUCT, MAP, LIST = 11, 12, 13, 15


def count(number):
    return struct.pack(">i", number)


def string(data):
    return count(len(data)) + data


def field(wire, number=99):
    return struct.pack(">bh", wire, number)


def call(arguments=b"\0", name=b"get_catalogs", sequence=7):
    return b"\x80\x01\0\x01" + string(name) + count(sequence) + arguments


def connect(gateway):
    return socket.create_connection((gateway.host, gateway.thrift_port), 60)


def read_to_end(connection):
    data = b""
    with contextlib.suppress(ConnectionResetError):
        while piece := connection.recv(1 << 20):
            data += piece
    return data


def assert_serves(gateway):
    with over_socket(gateway) as client:
        assert "hive" in client.get_catalogs().names


@pytest.fixture
def start(db, dbname):
    options = ("--thrift", 0, "--anonymous", "postgres")
    return lambda *more: Gateway(f"dbname={dbname}", *options, *more)


@pytest.fixture
def big(query):
    """A catalog whose description no socket's buffers can hold."""
    query(
        "SELECT catalog.create_catalog('big', comment => repeat('0123456789', 4000000))"
    )
    return "0123456789" * 4_000_000


@pytest.mark.parametrize("framed", [False, True])
def test_calls(gateway, framed):
    with over_socket(gateway, framed) as client:
        create_catalog(client, "lake", description="x" * 3_000_000)
        client.shutdown()
        assert get_catalog(client, "lake").description == "x" * 3_000_000
        with pytest.raises(hive.NoSuchObjectException):
            get_catalog(client, "missing")


def test_requests_may_be_split_or_joined_anyhow(gateway):
    unknown = field(MAP) + bytes([STRING, LIST]) + count(1)
    unknown += string(b"key") + bytes([STRUCT]) + count(2) + b"\0\0\0"
    with connect(gateway) as connection, connection.makefile("rb") as replies:
        connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        for byte in string(call(unknown)):
            connection.send(bytes([byte]))
        reply = replies.read(int.from_bytes(replies.read(4)))
        assert b"hive" in reply

        # Old clients send "shutdown" as a call, and expect no reply all the same.
        connection.sendall(
            b"".join(call(sequence=n) + call(name=b"shutdown") for n in range(2000))
        )
        for n in range(2000):
            assert replies.read(len(reply)) == reply[:20] + n.to_bytes(4) + reply[24:]


def test_bad_requests_cost_only_their_connection(gateway):
    answered = [
        (call(field(STRING) + count(-1)), "a length is negative"),
        (call(field(STRING) + count(256 << 20)), "the message is too large"),
        (call(field(LIST) + bytes([STRUCT]) + count(2**31 - 1)), "is too large"),
        (call(field(LIST) + bytes([0]) + count(1)), "unknown type"),
        (call(field(77)), "unknown type"),
        (call(field(STRUCT) * 100), "nested too deeply"),
        (call(field(LIST) + (bytes([LIST]) + count(1)) * 100), "nested too deeply"),
        (string(call() + b"more"), "shorter than its frame"),
        (string(call(field(STRING) + count(9))), "longer than its frame"),
    ]
    unanswered = [
        (b"GET / HTTP/1.1\r\n\r\n", "the protocol is not Thrift"),
        (b"\x82\x21\x01\x03get\0", "strict binary"),
        (b"\x01" + string(b"GSSAPI"), "strict binary"),
        (count(0), "longer than its frame"),
        (call(name=b"n" * 256), "name is too long"),
    ]
    with over_socket(gateway) as bystander:
        for request, complaint in answered + unanswered:
            with connect(gateway) as connection:
                connection.sendall(request)
                reply = read_to_end(connection)
            assert (complaint.encode() in reply) == ((request, complaint) in answered)
            assert complaint in gateway.log.splitlines()[-1]
        assert bystander.get_catalogs().names == ["hive"]


def test_a_client_cannot_forge_a_log_line(start):
    with start("--verbose") as gateway, connect(gateway) as connection:
        connection.sendall(call(name=b"a\nforged\x1b"))
        assert connection.recv(1)
        assert " a forged refused in " in gateway.log


def test_a_thousand_clients_share_the_pool(start, query):
    _, most = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (most, most))
    with start("--pool", 3) as gateway, contextlib.ExitStack() as stack:
        clients = [stack.enter_context(over_socket(gateway)) for _ in range(1000)]
        for n, client in enumerate(clients):
            client.send_get_catalog(hive.GetCatalogRequest(f"c{n}"))
        for n, client in enumerate(clients):
            with pytest.raises(hive.NoSuchObjectException, match=f'"c{n}"'):
                client.recv_get_catalog()
        [(backends,)] = query(
            "SELECT count(*) FROM pg_stat_activity WHERE datname = current_database()"
            " AND application_name = 'catalog-gateway'"
        )
        assert 1 <= backends <= 3
        assert gateway.peak_megabytes < 30


def test_too_many_clients(start):
    with start("--max-clients", 1) as gateway:
        with over_socket(gateway) as first, connect(gateway) as second:
            assert read_to_end(second) == b""
            assert first.get_catalogs().names == ["hive"]
        assert "too many clients" in gateway.log


def test_half_sent_requests_take_little_memory(start):
    half = call(field(STRING) + count(200 << 20)) + bytes(1_500_000)
    with start("--pool", 1) as gateway, contextlib.ExitStack() as stack:
        for _ in range(60):
            stack.enter_context(connect(gateway)).sendall(half)
        assert_serves(gateway)
        assert gateway.peak_megabytes < 30


def test_a_client_that_does_not_read_holds_no_backend(start, big):
    with start("--pool", 1) as gateway, over_socket(gateway) as slow:
        slow.send_get_catalog(hive.GetCatalogRequest("big"))
        assert slow._iprot.trans.connection.recv(1, socket.MSG_PEEK)
        assert_serves(gateway)
        assert slow.recv_get_catalog().catalog.description == big
        assert gateway.peak_megabytes < 30


def test_stalled_clients_are_dropped_but_idle_ones_kept(start, big):
    with (
        start("--timeout", 1) as gateway,
        over_socket(gateway) as idle,
        over_socket(gateway) as deaf,
        connect(gateway) as mute,
    ):
        idle.get_catalogs()
        deaf.send_get_catalog(hive.GetCatalogRequest("big"))
        mute.sendall(call()[:-1])
        wait_until(lambda: gateway.log.count("the client has stalled") == 2)
        assert read_to_end(mute) == b""
        assert idle.get_catalogs().names == ["big", "hive"]


def test_the_disk_budget_is_kept_and_given_back(start, query):
    with start("--spool", 4) as gateway:
        with connect(gateway) as connection, contextlib.suppress(ConnectionError):
            connection.sendall(call(field(STRING) + string(bytes(5 << 20)) + b"\0"))
            read_to_end(connection)
        wait_until(lambda: "no room for the request" in gateway.log)
        with over_socket(gateway) as client:
            for name in "abc":
                create_catalog(client, name, description="x" * (3 << 20))
    assert query("SELECT count(*) FROM catalog.catalogs") == [(3,)]


def test_a_disconnect_cancels_a_read_but_not_a_write(gateway, dbname, query):
    alive = "SELECT FROM pg_stat_activity WHERE pid = %s"
    with catalog_locked(dbname):
        with over_socket(gateway) as client:
            client.send_create_catalog(hive.CreateCatalogRequest(hive.Catalog("kept")))
            writer = wait_for_lock(query)
        with over_socket(gateway) as client:
            client.send_get_catalog(hive.GetCatalogRequest("kept"))
            reader = wait_for_lock(query, besides=writer)
        wait_until(lambda: not query(alive, reader))
    wait_until(lambda: query("SELECT FROM catalog.catalogs"))


def test_only_a_read_is_sent_again(gateway, dbname, query):
    with over_socket(gateway) as client:
        with catalog_locked(dbname):
            client.send_create_catalog(hive.CreateCatalogRequest(hive.Catalog("once")))
            query("SELECT pg_terminate_backend(%s, 60000)", wait_for_lock(query))
            with pytest.raises(TApplicationException, match="unknown whether"):
                client.recv_create_catalog()

            client.send_get_catalogs()
            query("SELECT pg_terminate_backend(%s, 60000)", wait_for_lock(query))
        assert client.recv_get_catalogs().names == ["hive"]


def test_no_reply_is_complete_unless_its_transaction_commits(start, db, big):
    db.execute("""
        CREATE TABLE doom (n int UNIQUE DEFERRABLE INITIALLY DEFERRED);
        ALTER FUNCTION catalog.serve_thrift RENAME TO answer;
        CREATE FUNCTION catalog.serve_thrift(bytea, text, text, boolean)
        RETURNS SETOF bytea LANGUAGE sql
        AS 'INSERT INTO doom VALUES (1), (1); SELECT catalog.answer($1, $2, $3, $4)'
    """)
    with start() as gateway, over_socket(gateway) as client:
        with pytest.raises(TApplicationException, match="doom"):
            create_catalog(client, "lake")
        with pytest.raises(EOFError):
            get_catalog(client, "big")
