"""A real Trino on loopback, and a client of it."""

import contextlib
import http.client
import json
import os
import subprocess
import sys
import time
from pathlib import Path
from urllib.parse import urlsplit

from s3 import ACCESS_KEY, SECRET_KEY, free_port

HOME = Path(sys.prefix) / "opt/trino-server"
PATIENCE = 240

# What the catalog "oauth" logs in with, to the warehouse "lake".
OAUTH_SECRET = "cat_for_tests"

# The database server may be another user, and must move and delete what Trino writes.
CORE_SITE = """<configuration><property>
    <name>fs.permissions.umask-mode</name><value>000</value>
</property></configuration>"""


class TrinoError(Exception):
    pass


class Trino:
    def __init__(self, port):
        self.port = port

    def request(self, method, path, body=None, headers=None):
        client = http.client.HTTPConnection("127.0.0.1", self.port, timeout=PATIENCE)
        with contextlib.closing(client):
            client.request(method, path, body, headers or {})
            response = client.getresponse()
            if response.status != 200:
                raise TrinoError(f"{response.status}: {response.read()}")
            return json.load(response)

    def sql(self, statement, catalog="hive", session=None):
        """Gives the rows as tuples.  "session" holds session properties."""
        headers = {"X-Trino-User": "trino", "X-Trino-Catalog": catalog}
        if session:
            headers["X-Trino-Session"] = ",".join(map("=".join, session.items()))
        page = self.request("POST", "/v1/statement", statement.encode(), headers)
        rows = []
        deadline = time.monotonic() + PATIENCE
        while time.monotonic() < deadline:
            if "error" in page:
                raise TrinoError(f"{statement}: {causes(page['error']['failureInfo'])}")
            rows += map(tuple, page.get("data", []))
            if "nextUri" not in page:
                return rows
            page = self.request("GET", urlsplit(page["nextUri"]).path, None, headers)
        raise TimeoutError(statement)

    def is_ready(self):
        try:
            return self.sql("SELECT count(*) FROM system.runtime.nodes") == [(1,)]
        except (OSError, TrinoError):
            return False


def causes(failure):
    text = f"{failure['type']}: {failure.get('message')}"
    return f"{text}\n  {causes(failure['cause'])}" if "cause" in failure else text


def catalogs(directory, thrift_uri, rest_uri, s3_endpoint):
    """Nothing is cached, since each test has a new database behind the same ports."""
    files = {
        "hive.config.resources": directory / "core-site.xml",
        "hive.s3.endpoint": s3_endpoint,
        "hive.s3.path-style-access": "true",
        "hive.s3.aws-access-key": ACCESS_KEY,
        "hive.s3.aws-secret-key": SECRET_KEY,
    }
    thrift = {"hive.metastore.uri": thrift_uri, "hive.metastore-timeout": "2m"}
    iceberg = {
        "connector.name": "iceberg",
        "iceberg.register-table-procedure.enabled": "true",
    }
    rest = {"iceberg.catalog.type": "rest", "iceberg.rest-catalog.uri": rest_uri}
    oauth = {
        "iceberg.rest-catalog.warehouse": "lake",
        "iceberg.rest-catalog.security": "OAUTH2",
        "iceberg.rest-catalog.oauth2.credential": f"trino:{OAUTH_SECRET}",
    }
    hive = {
        "connector.name": "hive",
        "hive.security": "allow-all",
        "hive.non-managed-table-writes-enabled": "true",
        "hive.hive-views.enabled": "true",
        "hive.metastore-stats-cache-ttl": "0s",
        "hive.temporary-staging-directory-path": directory / "staging",
    }
    return {
        "hive": hive | thrift | files,
        "iceberg": iceberg | thrift | files,
        "rest": iceberg | rest | files,
        "oauth": iceberg | rest | oauth | files,
    }


def write_properties(path, properties):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("".join(f"{key}={value}\n" for key, value in properties.items()))


def configure(directory, port):
    (directory / "core-site.xml").write_text(CORE_SITE)
    for plugin in ("hive", "iceberg"):
        link = directory / "plugin" / plugin
        link.parent.mkdir(exist_ok=True)
        link.symlink_to(HOME / "plugin" / plugin)
    settings = {
        "node.environment": "test",
        "node.bind-ip": "127.0.0.1",
        "node.internal-address": "127.0.0.1",
        "http-server.http.port": port,
        "http-server.log.enabled": "false",
        "discovery.uri": f"http://127.0.0.1:{port}",
        "task.concurrency": 1,
        # A static catalog is on no node until it has been announced, some seconds
        # after the start; and a write that comes sooner spins for ever.
        "catalog.management": "dynamic",
    }
    write_properties(directory / "etc/config.properties", settings)


@contextlib.contextmanager
def run_trino(directory, thrift_uri, rest_uri, s3_endpoint):
    """Its catalogs: "hive" and "iceberg" over Thrift, "rest" and "oauth" over REST."""
    trino = Trino(free_port())
    configure(directory, trino.port)
    for name, settings in catalogs(
        directory, thrift_uri, rest_uri, s3_endpoint
    ).items():
        write_properties(directory / f"etc/catalog/{name}.properties", settings)

    # The run is too short for the optimizing compiler to pay.
    command = [
        f"{os.environ['JAVA_HOME']}/bin/java",
        *("-Xmx1G", "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"),
        *("-Djdk.attach.allowAttachSelf=true", "-Dconfig=etc/config.properties"),
        *("-cp", f"{HOME}/lib/*", "io.trino.server.TrinoServer"),
    ]
    log = directory / "log"
    with log.open("w") as output:
        server = subprocess.Popen(
            command, cwd=directory, stdout=output, stderr=output, umask=0
        )
    try:
        deadline = time.monotonic() + PATIENCE
        while "SERVER STARTED" not in log.read_text() or not trino.is_ready():
            assert server.poll() is None, log.read_text()[-5000:]
            assert time.monotonic() < deadline, log.read_text()[-5000:]
            time.sleep(0.2)
        yield trino
    finally:
        server.kill()
        server.wait()
