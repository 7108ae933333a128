"""A client of the Hive Metastore's protocol, on the bindings that PyIceberg ships."""

import contextlib
import io
import re
import socket
from pathlib import Path

from hive_metastore import ThriftHiveMetastore
from hive_metastore import ttypes as hive
from thrift.protocol.TBinaryProtocol import TBinaryProtocol
from thrift.transport.TTransport import TFramedTransport, TTransportBase


class SqlTransport(TTransportBase):
    """Hands each request to serve_thrift(), as the gateway does."""

    def __init__(self, connection, role=None):
        self.connection = connection
        self.role = role or connection.info.user
        self.request = b""
        self.reply = io.BytesIO()

    def write(self, data):
        self.request += data

    def flush(self):
        request, self.request = self.request, b""
        rows = self.connection.execute(
            "SELECT catalog.serve_thrift(%s, %s)", (request, self.role), binary=True
        )
        header, *pieces = (piece for (piece,) in rows)
        reply = b"".join(pieces)
        assert len(reply) == int.from_bytes(header[:8])
        self.reply = io.BytesIO(reply)

    def read(self, size):
        return self.reply.read(size)


def over_sql(connection, role=None):
    """A client that needs no gateway, and whose calls join a test's transaction."""
    return ThriftHiveMetastore.Client(TBinaryProtocol(SqlTransport(connection, role)))


class SocketTransport(TTransportBase):
    """Over a connected socket, with or without TLS."""

    def __init__(self, connection):
        self.connection = connection
        self.request = bytearray()
        self.replies = connection.makefile("rb")

    def write(self, data):
        self.request += data

    def flush(self):
        request, self.request = self.request, bytearray()
        self.connection.sendall(request)

    def read(self, size):
        return self.replies.read1(size)

    def close(self):
        self.replies.close()
        self.connection.close()


@contextlib.contextmanager
def over_socket(gateway, framed=False, tls=None):
    """A client of a gateway.  "tls" is an SSLContext."""
    connection = socket.create_connection((gateway.host, gateway.thrift_port), 120)
    if tls:
        connection = tls.wrap_socket(connection, server_hostname=gateway.host)
    with contextlib.closing(SocketTransport(connection)) as transport:
        protocol = TBinaryProtocol(TFramedTransport(transport) if framed else transport)
        yield ThriftHiveMetastore.Client(protocol)


def create_catalog(client, name, **fields):
    client.create_catalog(hive.CreateCatalogRequest(hive.Catalog(name, **fields)))


def get_catalog(client, name):
    return client.get_catalog(hive.GetCatalogRequest(name)).catalog


def documented_methods():
    """The status that the manual gives to each."""
    statuses = {}
    page = (Path(__file__).parents[2] / "docs/metastore_methods.md").read_text()
    for names, status in re.findall(r"^\| (`.*?) \| (\w+) \|", page, re.MULTILINE):
        for name in re.findall(r"`(\w+)`", names):
            assert name not in statuses
            statuses[name] = status
    return statuses
