"""Measures the topic "rest".

    rest_sides.py PORT ROLE ROUNDS

The server must listen on that port of 127.0.0.1.  Both sides are reached through TCP;
the gateway is beside the server, on its Unix socket.  Prints a line of JSON for each
figure: its name, and the milliseconds of each side.
"""

import contextlib
import http.client
import json
import os
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path

from harness import Bench, require_equal
from peer import output

LOADS = 5000
COMMITS = 300
TABLES = "/v1/hive/namespaces/bench/tables"
TYPES = "long", "string", "double", "timestamptz", "decimal(12,2)"
SCHEMA = {
    "type": "struct",
    "fields": [
        {"id": n, "name": f"column_{n}", "type": TYPES[n % 5], "required": False}
        for n in range(1, 21)
    ],
}


def build_client(folder):
    pg_config = os.environ.get("PG_CONFIG", "pg_config")
    headers, libraries = output(pg_config, "--includedir", "--libdir").splitlines()
    output(
        *shlex.split(os.environ.get("CC", "cc")),
        *("-O2", "test/bench/rest_client.c", "-o", folder / "client", f"-I{headers}"),
        *(f"-L{libraries}", f"-Wl,-rpath,{libraries}", "-lpq"),
    )
    return folder / "client"


@contextlib.contextmanager
def run_gateway(dbname):
    """Gives its port."""
    command = "catalog-gateway", "--db", f"dbname={dbname}", "--rest", "0"
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as gateway:
        try:
            line = next(line for line in gateway.stderr if "listening" in line)
            yield int(line.rpartition(":")[2])
        finally:
            gateway.terminate()


class Sides:
    def __init__(self, bench, folder):
        self.bench, self.folder = bench, folder
        self.client = build_client(folder)
        self.db = bench.create_database("rest").as_superuser()
        self.conninfo = "host=127.0.0.1 dbname=rest sslmode=disable"
        (folder / "lake").mkdir()
        (folder / "lake").chmod(0o777)

        # The floor's text is stored as ours is.  A token cannot be a superuser's.
        self.token = self.db.sql(f"""
            CREATE TABLE documents (id int PRIMARY KEY, body text);
            ALTER TABLE documents ALTER body SET STORAGE MAIN;
            SELECT 'ALTER TABLE documents ALTER body SET COMPRESSION lz4'
            FROM pg_attribute WHERE attcompression = 'l'
                AND attrelid = 'catalog_internal.metadata_copies'::regclass \\gexec
            CREATE TABLE pointers (id int PRIMARY KEY, location text);
            INSERT INTO pointers VALUES (1, '');
            CREATE ROLE engine;
            SELECT catalog.create_storage('lake', '{folder}/lake');
            SELECT catalog.grant_privilege('all', 'storage', 'lake', 'engine');
            SELECT catalog.grant_privilege('all', 'database', 'bench', 'engine')
            WHERE '{bench.role}' = 'postgres';
            SELECT 'GRANT team TO engine' WHERE '{bench.role}' <> 'postgres' \\gexec
            SELECT catalog.create_token('engine');
        """).split()[-1]

    def request(self, port, method, path, body=None):
        connection = http.client.HTTPConnection("127.0.0.1", port)
        with contextlib.closing(connection):
            headers = {"Authorization": f"Bearer {self.token}"}
            connection.request(method, path, body and json.dumps(body), headers)
            reply = connection.getresponse()
            text = reply.read().decode()
        require_equal(f"the statuses of {text}", reply.status, 200)
        return text

    def keep_for_floor(self, text):
        self.db.sql(
            f"TRUNCATE documents; INSERT INTO documents VALUES (1, $j${text}$j$)"
        )
        self.db.settle()

    def time(self, *arguments):
        """Gives the milliseconds of one request, and the bytes of its document."""
        mean, size = output(self.client, *map(str, arguments)).split()
        return float(mean), int(size)

    def loads(self, port, work):
        text = self.request(port, "GET", f"{TABLES}/t")
        self.keep_for_floor(text)

        def side(*arguments):
            def measure(_):
                mean, size = self.time(*arguments)
                require_equal("the bytes loaded", size, len(text))
                return mean

            return measure

        return f"{work}, {len(text) / 1000:.1f} kB", *self.bench.medians(
            side("load", LOADS, port, f"{TABLES}/t", self.token),
            side("select", LOADS, self.conninfo),
        )

    def commits(self, port):
        def commit(number):
            first = (number + 1) * COMMITS + 1
            return self.time("commit", COMMITS, port, f"{TABLES}/t", self.token, first)[
                0
            ]

        def floor(number):
            directory = self.folder / f"floor{number}"
            directory.mkdir()
            return self.time("update", COMMITS, self.conninfo, directory)[0]

        # The metadata grows until its log is full.
        commit(-1)
        location = json.loads(self.request(port, "GET", f"{TABLES}/t"))[
            "metadata-location"
        ]
        text = Path(location).read_text()
        self.keep_for_floor(text)
        times = self.bench.medians(commit, floor)

        version = self.db.number("SELECT version FROM catalog.tables")
        require_equal("the commits", version - 1, (self.bench.rounds + 1) * COMMITS)
        return f"REST commit of a snapshot, {len(text) / 1000:.1f} kB", *times


def main(port, role, rounds):
    os.environ["PGPORT"] = port
    with tempfile.TemporaryDirectory() as name:
        Path(name).chmod(0o755)
        sides = Sides(Bench(role, int(rounds)), Path(name))
        with run_gateway("rest") as gateway:
            table = {"name": "t", "schema": SCHEMA, "location": f"{name}/lake/t"}
            sides.request(gateway, "POST", TABLES, table)
            print(json.dumps(sides.loads(gateway, "REST load of 20 columns")))
            print(json.dumps(sides.commits(gateway)))
            print(json.dumps(sides.loads(gateway, "REST load after the commits")))


if __name__ == "__main__":
    main(*sys.argv[1:])
