"""Times the same Thrift calls on the gateway and on the Hive Metastore.

    tools/with-server python thrift_calls.py PORT ROUNDS ROLE

Both keep their data in the server that listens on that port of 127.0.0.1.  Prints a
JSON object that has a pair of figures, ours and theirs, for each piece of work.
"""

import contextlib
import datetime
import io
import json
import os
import socket
import statistics
import struct
import sys
import tempfile
import time
from pathlib import Path

import psycopg
from gateway import Gateway
from harness import Bench, memory_of, require_equal
from hive_metastore import ThriftHiveMetastore
from hive_metastore import ttypes as hive
from metastore import SocketTransport
from real_metastore import require_password, run_metastore
from thrift.protocol.TBinaryProtocol import TBinaryProtocol
from thrift.transport.TTransport import TMemoryBuffer

TABLE = "bench", "orders"
COLUMNS, PARTITIONS, PER_DAY, BATCH = 20, 20_000, 96, 1000
FIRST_DAY = 50
PARQUET = "org.apache.hadoop.hive.ql.io.parquet"

# A read is repeated for this long to warm a service up, and then in each round.
WARM_UP_SECONDS, ROUND_SECONDS = 10, 1


def day(number):
    return str(datetime.date(2024, 1, 1) + datetime.timedelta(number))


def values(number):
    return day(number // PER_DAY), str(number % PER_DAY)


def name(number):
    return "dt={}/slot={}".format(*values(number))


def descriptor(location):
    types = ["bigint", "string", "double", "decimal(12,2)"]
    return hive.StorageDescriptor(
        cols=[hive.FieldSchema(f"column_{n}", types[n % 4]) for n in range(COLUMNS)],
        location=f"file:{location}",
        inputFormat=f"{PARQUET}.MapredParquetInputFormat",
        outputFormat=f"{PARQUET}.MapredParquetOutputFormat",
        serdeInfo=hive.SerDeInfo(None, f"{PARQUET}.serde.ParquetHiveSerDe", {}),
        numBuckets=-1,
    )


def batch(tree, first):
    """Their counts are given, so that the metastore need not list their files."""
    counts = {"numFiles": "1", "totalSize": "1048576"}
    return [
        hive.Partition(
            list(values(n)), *TABLE, 0, 0, descriptor(tree / name(n)), counts
        )
        for n in range(first, first + BATCH)
    ]


class Call:
    """One request, encoded once, whose replies all have the length of the first."""

    def __init__(self, port, method, *arguments):
        self.address = Gateway.host, port
        self.method = method
        buffer = TMemoryBuffer()
        client = ThriftHiveMetastore.Client(TBinaryProtocol(buffer))
        getattr(client, f"send_{method}")(*arguments)
        self.request = buffer.getvalue()
        self.reply = bytearray()

    def connect(self):
        connection = socket.socket()
        connection.connect(self.address)
        return connection

    def decode(self, transport):
        client = ThriftHiveMetastore.Client(TBinaryProtocol(transport))
        return getattr(client, f"recv_{self.method}")()

    def first(self):
        """Gives the result, and learns where a reply ends."""
        with contextlib.closing(SocketTransport(self.connect())) as transport:
            read, self.reply = transport.read, bytearray()
            transport.read = lambda size: self.keep(read(size))
            transport.connection.sendall(self.request)
            result = self.decode(transport)
        self.expected = bytes(self.reply)
        return result

    def keep(self, data):
        self.reply += data
        return data

    def exchange(self, connection):
        connection.sendall(self.request)
        connection.recv_into(self.reply, 0, socket.MSG_WAITALL)

    def on_new_connection(self, _):
        with self.connect() as connection:
            self.exchange(connection)

    def milliseconds(self, connection, seconds=0, step=exchange):
        """The mean of as many calls as fit in that time, and of at least one."""
        self.reply[:] = bytes(len(self.reply))
        start, calls, elapsed = time.perf_counter(), 0, -1
        while elapsed < seconds:
            step(self, connection)
            calls += 1
            elapsed = time.perf_counter() - start
        if self.reply != self.expected:
            raise SystemExit(f"{self.method} changed its reply")
        return elapsed * 1000 / calls


class Service:
    def __init__(self, port, pid, database, tree):
        self.port, self.pid, self.database, self.tree = port, pid, database, tree
        self.connection = socket.create_connection((Gateway.host, port))
        # A reply that is shorter than the first must not hang the run.
        patience = struct.pack("ll", 600, 0)
        self.connection.setsockopt(socket.SOL_SOCKET, socket.SO_RCVTIMEO, patience)

    def call(self, method, *arguments):
        return Call(self.port, method, *arguments)

    def load(self):
        table = hive.Table(
            *reversed(TABLE),
            sd=descriptor(self.tree),
            partitionKeys=[*map(hive.FieldSchema, ["dt", "slot"], ["string", "int"])],
            parameters={"EXTERNAL": "TRUE"},
            tableType="EXTERNAL_TABLE",
        )
        self.call("create_table", table).first()
        for first in range(0, PARTITIONS, BATCH):
            self.call("add_partitions", batch(self.tree, first)).first()
            self.database.execute("ANALYZE")
        self.database.execute("VACUUM ANALYZE")
        self.database.execute("CHECKPOINT")


def by_filter(days):
    where = f'dt >= "{day(FIRST_DAY)}" and dt < "{day(FIRST_DAY + days)}"'
    return "get_partitions_by_filter", *TABLE, where, -1


def locations(partitions):
    return sorted((*p.values, p.sd.location, len(p.sd.cols)) for p in partitions)


# The work, its call, what both must answer alike, and how many things that is.
READS = [
    (
        "get_table",
        ("get_table", *TABLE),
        lambda t: [c.name for c in t.sd.cols],
        COLUMNS,
    ),
    ("filter_96", by_filter(1), locations, 96),
    ("filter_2400", by_filter(25), locations, 2400),
    ("names", ("get_partition_names", *TABLE, -1), sorted, PARTITIONS),
]


def time_read(bench, services, request, essence, count):
    def side(service):
        call = service.call(*request)
        answers.append(tuple(essence(call.first())))
        call.milliseconds(service.connection, WARM_UP_SECONDS)
        return lambda _: call.milliseconds(service.connection, ROUND_SECONDS)

    answers = []
    times = bench.medians(*map(side, services))
    require_equal(request[0], *answers)
    require_equal(request[0], len(answers[0]), count)
    return times


def time_writes(bench, services):
    """Each round adds a batch and drops it, after one round that warms them up."""

    def side(service):
        names = hive.RequestPartsSpec([name(PARTITIONS + n) for n in range(BATCH)])
        request = hive.DropPartitionsRequest(
            *TABLE, names, deleteData=False, ifExists=False, needResult=False
        )
        add = service.call("add_partitions", batch(service.tree, PARTITIONS))
        drop = service.call("drop_partitions_req", request)
        require_equal("partitions added", add.first(), BATCH)
        drop.first()

        def add_and_drop(_):
            milliseconds = add.milliseconds(service.connection)
            drops[service].append(drop.milliseconds(service.connection))
            return milliseconds

        return add_and_drop

    drops = {service: [] for service in services}
    adds = bench.medians(*map(side, services))
    return {"add": adds, "drop": [*map(statistics.median, drops.values())]}


def time_connecting(bench, service):
    call = service.call("get_table", *TABLE)
    call.first()

    # Closed connections hold their ports for a minute, so make few.
    return bench.medians(
        lambda _: call.milliseconds(None, 0.1, Call.on_new_connection),
        lambda _: call.milliseconds(service.connection, 0.1),
    )


def measure(bench, services):
    for service in services:
        service.load()
    figures = {work: time_read(bench, services, *rest) for work, *rest in READS}
    figures["connect"] = time_connecting(bench, services[0])
    figures |= time_writes(bench, services)
    figures["memory"] = [memory_of(service.pid)["VmRSS"] for service in services]
    return figures


def make_tree(db, root):
    """Directories are made beforehand, since that is no work of a catalog's."""
    root.chmod(0o755)
    for number in range(PARTITIONS + BATCH):
        (root / "orders" / name(number)).mkdir(parents=True)
    db.as_superuser().sql(f"""
        SELECT catalog.create_storage('local', '{root}');
        SELECT catalog.grant_privilege('all', 'storage', 'local', '{db.role}')
    """)
    return root / "orders"


def main(port, rounds, role):
    os.environ["PGPORT"] = port
    bench = Bench(role, int(rounds))
    db = bench.create_database("ours")
    with (
        contextlib.redirect_stdout(io.StringIO()),
        tempfile.TemporaryDirectory() as scratch,
        tempfile.TemporaryDirectory() as root,
        psycopg.connect(dbname=db.name, autocommit=True) as ours,
        psycopg.connect(autocommit=True) as theirs,
        run_metastore(port, require_password(theirs), Path(scratch)) as metastore,
        Gateway(f"dbname={db.name}", "--thrift", 0, "--anonymous", role) as gateway,
    ):
        tree = make_tree(db, Path(root))
        peer = Service(metastore.port, metastore.pid, theirs, tree)
        peer.call("create_database", hive.Database("bench")).first()
        own = Service(gateway.thrift_port, gateway.process.pid, ours, tree)
        figures = measure(bench, [own, peer])
    print(json.dumps(figures))


if __name__ == "__main__":
    main(*sys.argv[1:])
