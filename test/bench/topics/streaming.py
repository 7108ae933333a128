"""The memory that a Thrift reply of 1,000,000 partitions takes, against 10,000."""

import contextlib
import socket
import struct
import subprocess

import lake
from harness import MEGABYTES, Result, memory_of, require_equal, value_at_most

METHOD = b"get_partitions"
CALL, REPLY = 0x80010001, 0x80010002
STOP, I16, STRING, STRUCT, LIST = 0, 6, 11, 12, 15


def sized(data):
    return struct.pack(">i", len(data)) + data


def message(kind):
    return struct.pack(">I", kind) + sized(METHOD) + bytes(4)


def count_partitions(port, limit):
    """Reads the whole of a framed reply, but decodes only the length of its list."""
    request = message(CALL)
    for field, text in enumerate([b"bench", b"orders"], 1):
        request += struct.pack(">bh", STRING, field) + sized(text)
    request += struct.pack(">bhhb", I16, 3, limit, STOP)
    start = message(REPLY) + struct.pack(">bhb", LIST, 0, STRUCT)

    address = "127.0.0.1", port
    with socket.create_connection(address) as client, client.makefile("rb") as reply:
        client.sendall(sized(request))
        length, head, count = struct.unpack(
            f">i{len(start)}si", reply.read(len(start) + 8)
        )
        require_equal("the starts of the reply", head, start)
        rest = length - len(start) - 4
        while piece := reply.read(min(rest, 1 << 20)):
            rest -= len(piece)
    require_equal("the bytes missing", rest, 0)
    return count


@contextlib.contextmanager
def run_gateway(conninfo, role):
    """Gives its pid and its port."""
    options = "--db", conninfo, "--thrift", "0", "--anonymous", role, "--pool", "1"
    command = "catalog-gateway", *options
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as gateway:
        try:
            line = next(line for line in gateway.stderr if "listening" in line)
            yield gateway.pid, int(line.rpartition(":")[2])
        finally:
            gateway.terminate()


def peaks(db, limit, partitions):
    """Of a new gateway, and of its backend's private memory, as in footprint.py."""
    name = f"streaming_{partitions}"
    with run_gateway(f"dbname={db.name} application_name={name}", db.role) as running:
        pid, port = running
        for _ in range(2):
            require_equal("partitions", count_partitions(port, limit), partitions)
        find = f"SELECT pid FROM pg_stat_activity WHERE application_name = '{name}'"
        backend = memory_of(db.as_superuser().number(find))
        private = backend["VmHWM"] - backend["RssShmem"] - backend["RssFile"]
        return memory_of(pid)["VmHWM"], private


def run(bench):
    db = lake.shared(bench, lake.MILLION, 96)
    figures = zip(peaks(db, -1, lake.MILLION), peaks(db, 10_000, 10_000), strict=True)
    for process, limit in ("Gateway", 30), ("Backend", 64):
        yield Result(
            f"{process} memory, a reply of 1,000,000 partitions",
            *next(figures),
            MEGABYTES,
            value_at_most(limit, MEGABYTES),
        )
