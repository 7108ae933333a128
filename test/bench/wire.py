"""Clients that keep their connection, for topics that watch the process behind it."""

import contextlib
import re
import socket
import struct
import subprocess
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

from harness import require_equal

PROTOCOLS = "Thrift", "REST"
CALL = 0x80010001
BOOL, I16, I32, I64, STRING, STRUCT, MAP, LIST = 2, 6, 8, 10, 11, 12, 13, 15


def sized(data):
    return struct.pack(">i", len(data)) + data


class Short(int):
    """Thrift's i16; a plain int is an i32."""


class Long(int):
    """Thrift's i64."""


INTEGERS = {bool: (BOOL, "?"), Short: (I16, ">h"), int: (I32, ">i"), Long: (I64, ">q")}


class TextMap(dict):
    """Thrift's map of strings; a plain dict is a struct by field id."""


def encode(value):
    """The Thrift type of a value, and its bytes."""
    if isinstance(value, str):
        return STRING, sized(value.encode())
    if isinstance(value, int):
        kind, form = INTEGERS[type(value)]
        return kind, struct.pack(form, value)
    if isinstance(value, TextMap):
        pairs = (sized(k.encode()) + sized(v.encode()) for k, v in value.items())
        return MAP, struct.pack(">bbi", STRING, STRING, len(value)) + b"".join(pairs)
    if isinstance(value, list):
        kinds, items = zip(*map(encode, value), strict=True)
        return LIST, struct.pack(">bi", kinds[0], len(items)) + b"".join(items)
    fields = ((number, *encode(member)) for number, member in value.items())
    parts = (struct.pack(">bh", kind, number) + data for number, kind, data in fields)
    return STRUCT, b"".join(parts) + b"\0"


def thrift_call(method, *arguments):
    head = struct.pack(">I", CALL) + sized(method.encode()) + bytes(4)
    return head + encode(dict(enumerate(arguments, 1)))[1]


def thrift_exception(reply):
    """The start of the exception that a reply holds, or None if it has a result."""
    kind, length = struct.unpack_from(">3xbi", reply)
    rest = reply[12 + length :]
    is_result = kind == 2 and (rest == b"\0" or rest[1:3] == b"\0\0")
    return None if is_result else rest[:300].decode(errors="replace")


def rest_call(method, path, body=b""):
    head = f"{method} /v1/{path} HTTP/1.1\r\nHost: localhost\r\n"
    return f"{head}Content-Length: {len(body)}\r\n\r\n".encode() + body


class Connection:
    """To a port of the gateway."""

    def __init__(self, port):
        self.socket = socket.create_connection(("127.0.0.1", port))
        self.replies = self.socket.makefile("rb")

    def close(self):
        self.replies.close()
        self.socket.close()

    def thrift(self, request):
        """Returns as thrift_exception() does."""
        self.socket.sendall(sized(request))
        (length,) = struct.unpack(">i", self.replies.read(4))
        return thrift_exception(self.replies.read(length))

    def rest(self, request):
        """Returns the status and the body."""
        self.socket.sendall(request)
        status, length = int(self.replies.readline().split()[1]), 0
        while header := self.replies.readline().strip().lower():
            if header.startswith(b"content-length:") and request[:4] != b"HEAD":
                length = int(header.split()[1])
        return status, self.replies.read(length)


@dataclass(frozen=True)
class Gateway:
    pid: int
    backend: int
    thrift_port: int
    rest_port: int


@contextlib.contextmanager
def run_gateway(db):
    """One with a single backend."""
    options = "--thrift", "0", "--rest", "0", "--anonymous", db.role, "--pool", "1"
    command = "catalog-gateway", "--db", f"dbname={db.name}", *options
    with (
        tempfile.NamedTemporaryFile() as log,
        subprocess.Popen(command, stderr=log) as process,
    ):
        try:
            while "Z ready\n" not in (text := Path(log.name).read_text()):
                require_equal(f"the gateway's statuses: {text}", process.poll(), None)
                time.sleep(0.01)
            found = dict(re.findall(r"listening for (\w+) on \S+:(\d+)", text))
            ports = [int(found[protocol]) for protocol in PROTOCOLS]

            # It connects for its first call.
            with contextlib.closing(Connection(ports[0])) as connection:
                connection.thrift(thrift_call("get_all_databases"))
            backend = db.as_superuser().number(
                "SELECT max(pid) FROM pg_stat_activity WHERE"
                f" (datname, application_name) = ('{db.name}', 'catalog-gateway')"
            )
            yield Gateway(process.pid, backend, *ports)
        finally:
            process.terminate()


class Session:
    """A psql that goes on after an error."""

    def __init__(self, db):
        self.process = subprocess.Popen(
            ["psql", "-XqAt", "-U", db.role, db.name],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )
        self.backend = int(self.sql("SELECT pg_backend_pid()"))
        self.sql("SET search_path = catalog, public; SET client_min_messages = error")

    def close(self):
        self.process.communicate()

    def sql(self, script):
        """Returns what it printed, errors included."""
        print(f"{script};\n\\echo -- done", file=self.process.stdin, flush=True)
        lines = []
        while (line := self.process.stdout.readline()) != "-- done\n":
            if not line:
                raise SystemExit(f"psql has ended: {''.join(lines)}")
            lines.append(line)
        return "".join(lines).strip()
