"""The real Hive Metastore, from Spark's jars, on loopback."""

import contextlib
import os
import secrets
import subprocess
from dataclasses import dataclass
from pathlib import Path

import pyspark

DRIVER = "/usr/share/java/postgresql.jar"
IN_MEMORY = {"URL": "jdbc:derby:memory:metastore;create=true"}


@dataclass(frozen=True)
class RealMetastore:
    port: int
    pid: int

    @property
    def uri(self):
        return f"thrift://127.0.0.1:{self.port}"


def require_password(server):
    """The server trusts everybody, which will not do for a TCP port."""
    password = secrets.token_hex()
    server.execute(f"ALTER ROLE postgres PASSWORD '{password}'")
    (rules,) = server.execute("SHOW hba_file").fetchone()
    Path(rules).write_text("local all all trust\nhost all all 127.0.0.1/32 md5\n")
    server.execute("SELECT pg_reload_conf()")
    return password


@contextlib.contextmanager
def run_metastore_on(connection, scratch):
    """Takes JDO's settings for the database that holds its data."""
    settings = {
        **{f"javax.jdo.option.Connection{k}": v for k, v in connection.items()},
        "datanucleus.schema.autoCreateAll": "true",
        "datanucleus.autoStartMechanismMode": "ignored",
        "datanucleus.connectionPoolingType": "HikariCP",
        "hive.metastore.schema.verification": "false",
        "hive.metastore.warehouse.dir": scratch / "warehouse",
    }
    options = scratch / "options"
    options.write_text("".join(f"-D{k}={v}\n" for k, v in settings.items()))
    jars = Path(pyspark.__file__).with_name("jars")
    java = [f"{os.environ['JAVA_HOME']}/bin/java", f"@{options}"]
    source = Path(__file__).resolve().with_name("Metastore.java")
    log = scratch / "metastore.log"
    with log.open("w") as errors:
        metastore = subprocess.Popen(
            [*java, "-Dlog4j2.level=WARN", "-cp", f"{jars}/*:{DRIVER}", source],
            cwd=scratch,
            stdout=subprocess.PIPE,
            stderr=errors,
            text=True,
        )
    try:
        # Its log shares standard output with the port, and must not fill the pipe.
        lines = (line.strip() for line in metastore.stdout)
        thrift_port = next(filter(str.isdigit, lines), None)
        if thrift_port is None:
            raise SystemExit(f"the metastore did not start:\n{log.read_text()}")
        with log.open("a") as output:
            subprocess.Popen(["cat"], stdin=metastore.stdout, stdout=output)
        yield RealMetastore(int(thrift_port), metastore.pid)
    finally:
        metastore.kill()
        metastore.wait()


@contextlib.contextmanager
def run_metastore(port, password, scratch):
    """For benchmarks: it keeps its data in the server on that port of 127.0.0.1."""
    connection = {
        "URL": f"jdbc:postgresql://127.0.0.1:{port}/postgres",
        "DriverName": "org.postgresql.Driver",
        "UserName": "postgres",
        "Password": password,
    }
    with run_metastore_on(connection, scratch) as metastore:
        yield metastore
    if "Falling back to ORM" in (scratch / "metastore.log").read_text():
        raise SystemExit(
            "the metastore fell back from direct SQL, which is unfair to it"
        )
