"""A metastore to import from, which a test can make old, slow or broken."""

import contextlib
import socket
import threading

from metastore import SocketTransport, SqlTransport
from thrift.protocol.TBinaryProtocol import TBinaryProtocol
from thrift.Thrift import TApplicationException, TMessageType, TType
from thrift.transport.TTransport import TMemoryBuffer


class HangUpError(Exception):
    """From a fault: closes the connection, after sending its argument, if any."""


class Recorder(SocketTransport):
    seen = b""

    def read(self, size):
        data = super().read(size)
        self.seen += data
        return data


class Call:
    def __init__(self, transport, backend):
        transport.seen = b""
        protocol = TBinaryProtocol(transport)
        self.method, _, self.sequence = protocol.readMessageBegin()
        protocol.skip(TType.STRUCT)
        self.request = transport.seen
        self.backend = backend

    def answer(self):
        self.backend.write(self.request)
        self.backend.flush()
        return self.backend.read(-1)

    def refuse(self, reason=TApplicationException.INTERNAL_ERROR):
        protocol = TBinaryProtocol(TMemoryBuffer())
        protocol.writeMessageBegin(self.method, TMessageType.EXCEPTION, self.sequence)
        TApplicationException(reason, "not today").write(protocol)
        return protocol.trans.getvalue()


class Source:
    """Serves another database's catalog on loopback, one connection at a time.

    "fault" sees each Call first, and may return the bytes to reply with.
    """

    def __init__(self, db):
        self.db = db
        self.fault = lambda call: None
        self.methods = []
        self.listener = socket.create_server(("127.0.0.1", 0))
        self.uri = f"thrift://127.0.0.1:{self.listener.getsockname()[1]}"
        self.thread = threading.Thread(target=self._accept)
        self.thread.start()

    def sql(self, *calls):
        for call in calls:
            self.db.execute(f"SELECT catalog.{call}")

    def forget(self, *methods):
        unknown = TApplicationException.UNKNOWN_METHOD
        self.fault = lambda call: call.method in methods and call.refuse(unknown)

    def _accept(self):
        while True:
            try:
                connection, _ = self.listener.accept()
            except OSError:
                return
            with (
                contextlib.closing(Recorder(connection)) as transport,
                contextlib.suppress(EOFError, ConnectionError),
            ):
                self._serve(transport)

    def _serve(self, transport):
        try:
            while True:
                call = Call(transport, SqlTransport(self.db))
                self.methods.append(call.method)
                reply = self.fault(call)
                transport.connection.sendall(
                    reply if isinstance(reply, bytes) else call.answer()
                )
        except HangUpError as hang_up:
            transport.connection.sendall(b"".join(hang_up.args))

    def close(self):
        if self.thread.is_alive():
            self.listener.shutdown(socket.SHUT_RDWR)
            self.thread.join()
            self.listener.close()


def run_import(db, uri, **options):
    """Returns the log's rows about objects, as {(type, name): action}."""
    named = "".join(f", {name} => %({name})s" for name in options)
    db.execute(
        f"CALL catalog.import_metastore(%(uri)s{named})", {"uri": uri, **options}
    )
    rows = db.execute(
        """SELECT object_type, concat_ws('.', database_name, table_name, object_name),
                  action, detail
           FROM catalog.import_log WHERE object_type <> 'metastore' ORDER BY id"""
    ).fetchall()
    print(*rows[:100], sep="\n")
    return {(kind, name): action for kind, name, action, _ in rows}


def without(log, *object_types):
    return {key: action for key, action in log.items() if key[0] not in object_types}
