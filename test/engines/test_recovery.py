"""Recovery and listing, over a tree that Spark wrote and over S3."""

import contextlib
import select
import socket
import socketserver
import threading
from urllib.parse import unquote, urlsplit

import psycopg
import pytest
from psycopg.types.json import Jsonb

VALUES = ["a/b:c d", "a%2Fb", "O'Brien", 'a"b', "x=y", "1+1", "Zürich", None]

RECOVER = """
    SELECT action, partition_name::text FROM catalog.recover_partitions('t', %s)
"""
FILES = "SELECT path FROM catalog.list_files('t', %s)"


def create_table(query, keys, location):
    query(
        "SELECT catalog.create_table('t', 'n int', %s, location => %s)", keys, location
    )


class Relay(socketserver.BaseRequestHandler):
    def handle(self):
        with socket.create_connection(self.server.upstream) as upstream:
            while True:
                source = select.select([self.request, upstream], [], [])[0][0]
                if not (data := source.recv(65536)):
                    return
                if source is self.request and data.startswith((b"GET ", b"HEAD ")):
                    self.server.on_request()
                (upstream if source is self.request else self.request).sendall(data)


@contextlib.contextmanager
def watching(query, bucket, on_request):
    """Puts a relay between the catalog and S3, which calls back before each read."""
    endpoint = urlsplit(bucket.options["endpoint"])
    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), Relay) as relay:
        relay.daemon_threads = True
        relay.upstream = endpoint.hostname, endpoint.port
        relay.on_request = on_request
        threading.Thread(target=relay.serve_forever, daemon=True).start()
        options = {"endpoint": f"http://127.0.0.1:{relay.server_address[1]}"}
        query("SELECT catalog.alter_storage('s3', %s)", Jsonb(options))
        try:
            yield
        finally:
            relay.shutdown()


def test_tree_that_spark_wrote(spark, query, lake_folder):
    rows = [(n, n % 2, value) for n, value in enumerate(VALUES)]
    frame = spark.createDataFrame(rows, "n int, Day int, s string")
    frame.write.partitionBy("Day", "s").parquet(f"{lake_folder}/t")
    create_table(query, "day int, s string", f"{lake_folder}/t")

    assert [action for action, _ in query(RECOVER, "add")] == ["added"] * len(rows)
    assert query(RECOVER, "sync") == []
    found = query("SELECT partition_values FROM catalog.get_partitions('t')")
    assert {tuple(values) for (values,) in found} == {(str(d), s) for _, d, s in rows}

    read = spark.read.parquet(f"{lake_folder}/t").inputFiles()
    assert {path for (path,) in query(FILES, None)} == {
        unquote(urlsplit(uri).path) for uri in read
    }
    ((path,),) = query(FILES, "s = 'a%2Fb'")
    assert [row.n for row in spark.read.parquet(path).collect()] == [1]


def test_sync_on_s3(query, bucket):
    data = ["t/s=1+1/f", "t/s=Zürich/f", "t/s=a%2Fb c/f"]
    scratch = ["t/_temporary/0/s=x/f", "t/.hive-staging/s=y/f", "t/s=1+1/_SUCCESS"]
    bucket.put_all([*data, *scratch, "t/junk/f", "t_v2/s=z/f"])
    create_table(query, "s string", f"s3a://{bucket.name}/t/")
    query("SELECT catalog.add_partition('t', 's=gone'), catalog.cache_table('t')")

    assert query(RECOVER, "sync") == [
        ("dropped", "s=gone"),
        ("added", "s=1+1"),
        ("added", "s=Zürich"),
        ("added", "s=a%2Fb c"),
        ("skipped", None),
    ]
    assert query(RECOVER, "sync") == [("skipped", None)]
    paths = [(f"s3a://{bucket.name}/{key}",) for key in data]
    assert query("SELECT path FROM catalog.files") == paths

    wrong = Jsonb({"secret_access_key": "wrong"})
    query("SELECT catalog.alter_storage('s3', %s)", wrong)
    with pytest.raises(psycopg.errors.IoError):
        query(RECOVER, "sync")
    assert query(FILES, None) == paths


def test_no_request_per_partition_on_s3(query, bucket):
    keys = [f"t/day={day}/hour={hour}/f" for day in range(100) for hour in range(3)]
    bucket.put_all(keys)
    create_table(query, "day int, hour int", f"{bucket.location}/t")
    requests = []

    def cost(statement, argument):
        requests.clear()
        return query(statement, argument), len(requests)

    with watching(query, bucket, lambda: requests.append(1)):
        added, count = cost(RECOVER, "add")
        assert len(added) == len(keys)
        assert 1 <= count <= 3

        files, count = cost(FILES, None)
        assert files == [(f"{bucket.location}/{key}",) for key in keys]
        assert count <= 8

        assert cost(FILES, "day = 1 AND hour < 2") == (files[3:5], 2)
        query("SELECT catalog.cache_table('t')")
        assert cost(FILES, None) == (files, 0)


def test_writers_go_on_during_a_listing(dbname, query, bucket):
    bucket.put("t/d=1/f")
    create_table(query, "d int", f"{bucket.location}/t")

    def write():
        with psycopg.connect(dbname=dbname, options="-c lock_timeout=10s") as writer:
            writer.execute("SELECT catalog.alter_table('t', comment => 'not locked')")
            writer.execute(
                "SELECT catalog.add_partition('t', 'd=2', if_not_exists => true)"
            )

    with watching(query, bucket, write):
        assert query(RECOVER, "sync") == [("added", "d=1")]
    assert query("SELECT catalog.count_partitions('t')") == [(2,)]
