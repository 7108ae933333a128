"""Replies reach the gateway packed, and its clients as if they had not been."""

import socket

import pytest
from gateway import Gateway
from hive_metastore import ThriftHiveMetastore
from hive_metastore import ttypes as hive
from metastore import over_socket
from psycopg.types.json import Jsonb
from thrift.protocol.TBinaryProtocol import TBinaryProtocol
from thrift.Thrift import TApplicationException
from thrift.transport.TTransport import TMemoryBuffer

ADD = """SELECT catalog.add_partitions('d.t', array_agg('k=' || n),
             properties => array_agg(jsonb_build_object('p', repeat('x', n %% 997))),
             storage => %s)
         FROM generate_series(%s::int, %s::int, %s::int) n"""
KEPT = 1 << 31


def encode(method, *arguments):
    buffer = TMemoryBuffer()
    client = ThriftHiveMetastore.Client(TBinaryProtocol(buffer))
    getattr(client, f"send_{method}")(*arguments)
    return buffer.getvalue()


def serve(db, request, packed):
    call = "SELECT catalog.serve_thrift(%s, user, packed => %s)"
    header, *pieces = (p for (p,) in db.execute(call, (request, packed), binary=True))
    return int.from_bytes(header), b"".join(pieces)


def unpack(packed):
    """By the manual."""
    runs, kept, at = [], None, 0
    while at < len(packed):
        header = int.from_bytes(packed[at : at + 4])
        run = packed[at + 4 : at + 4 + header % KEPT]
        at += 4 + len(run)
        if header > KEPT:
            kept = run
        runs.append(kept if header == KEPT else run)
    return b"".join(runs)


def assert_arrives_whole(db, gateway, request):
    """Returns the reply, and the length of its packed form."""
    _, reply = serve(db, request, False)
    length, packed = serve(db, request, True)
    assert length == len(reply)
    assert unpack(packed) == reply

    with (
        socket.create_connection((gateway.host, gateway.thrift_port), 60) as connection,
        connection.makefile("rb") as replies,
    ):
        for _ in range(2):
            connection.sendall(len(request).to_bytes(4) + request)
            assert replies.read(int.from_bytes(replies.read(4))) == reply
    return reply, len(packed)


@pytest.fixture
def add(query):
    query("SELECT catalog.create_database('d', 's3://lake/d')")
    columns = ", ".join(f"column_{n} int" for n in range(100))
    query("SELECT catalog.create_table('d.t', %s, 'k int')", columns)

    def add(first, last, step=1, note=None):
        storage = note and Jsonb({"serde_properties": {"note": note}})
        query(ADD, storage, first, last, step)

    return add


@pytest.mark.parametrize("count", [0, 1, 2, 500, 20_000])
def test_partitions_that_are_alike(db, gateway, add, count):
    if count:
        add(1, count)
    request = encode("get_partitions", "d", "t", -1)
    reply, packed_length = assert_arrives_whole(db, gateway, request)
    assert reply.count(b"column_99") == count
    assert count < 500 or packed_length < len(reply) / 3
    assert gateway.peak_megabytes < 30


@pytest.mark.parametrize("sizes", [(1, 1), (1, 20_000), (1, 40_000), (40_000, 50_000)])
def test_descriptors_by_turns(db, gateway, add, sizes):
    """Of one length, of two, and too long to keep."""
    add(1, 900, 3, "a" * sizes[0])
    add(2, 900, 3, "a" * sizes[0])
    add(3, 900, 3, "b" * sizes[1])
    reply, _ = assert_arrives_whole(db, gateway, encode("get_partitions", "d", "t", -1))
    assert reply.count(b"note" + sizes[1].to_bytes(4) + b"b") == 300


def test_partitions_with_statistics(db, gateway, query, add):
    add(1, 3)
    statistics = Jsonb({"null_count": 1})
    for name in "k=1", "k=3":
        statement = "SELECT catalog.set_column_statistics('d.t', 'column_7', %s, %s)"
        query(statement, statistics, name)
    names = hive.GetPartitionsByNamesRequest("d", "t", ["k=1", "k=2", "k=3"], True)
    request = encode("get_partitions_by_names_req", names)
    reply, _ = assert_arrives_whole(db, gateway, request)
    assert reply.count(b"\x08column_7") == 3 + 2


def test_a_list_with_no_room_fails_cleanly(db, dbname, add):
    add(1, 20_000)
    db.execute(f"ALTER DATABASE {dbname} SET temp_file_limit = '5MB'")
    options = "--thrift", 0, "--anonymous", db.info.user
    with (
        Gateway(f"dbname={dbname}", *options) as gateway,
        over_socket(gateway, framed=True) as client,
    ):
        with pytest.raises(TApplicationException, match="temp_file_limit"):
            client.get_partitions("d", "t", -1)
        assert len(client.get_partitions("d", "t", 3)) == 3
