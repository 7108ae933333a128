"""A client of the Hive Metastore's protocol, on the bindings that PyIceberg ships."""

import io

from hive_metastore import ThriftHiveMetastore
from thrift.protocol.TBinaryProtocol import TBinaryProtocol
from thrift.transport.TTransport import TTransportBase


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
