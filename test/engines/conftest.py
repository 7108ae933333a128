"""Fixtures.  Each test gets its own database on the server that PGHOST names."""

import contextlib
import os
import shutil
import socket
import tempfile
import uuid
from pathlib import Path

import psycopg
import pytest
from clients import open_iceberg
from gateway import Gateway, create_role
from metastore import over_socket
from psycopg.types.json import Jsonb
from pyspark.sql import SparkSession
from rest import Rest
from s3 import Bucket, run_s3_server
from spark import open_spark
from trino import run_trino


@pytest.fixture
def dbname():
    """Roles belong to the whole server, so those that a test makes go with it."""
    name = f"engines_{uuid.uuid4().hex}"
    with psycopg.connect(autocommit=True) as server:
        roles = "SELECT quote_ident(rolname) FROM pg_roles"
        before = set(server.execute(roles))
        server.execute(f"CREATE DATABASE {name}")
        yield name
        server.execute(f"DROP DATABASE {name} WITH (FORCE)")
        for (role,) in set(server.execute(roles)) - before:
            server.execute(f"DROP ROLE {role}")


@pytest.fixture
def db(dbname):
    """A connection to a fresh catalog, which the test must leave sound."""
    with psycopg.connect(dbname=dbname, autocommit=True) as connection:
        connection.execute("CREATE EXTENSION catalog")
        yield connection
        problems = connection.execute("SELECT * FROM catalog.check_integrity()")
        assert problems.fetchall() == []


@pytest.fixture
def query(db):
    return lambda statement, *values: db.execute(statement, values or None).fetchall()


@pytest.fixture
def role(db):
    """An ordinary role, which holds nothing."""
    return create_role(db)


@pytest.fixture
def grant(query, role):
    """grant(privileges, object_type, name), to that role."""
    statement = "SELECT catalog.grant_privilege(%s, %s, %s, %s)"
    return lambda *what: query(statement, *what, role)


@pytest.fixture
def token(query, role):
    return query("SELECT catalog.create_token(%s, '1 hour')", role)[0][0]


@pytest.fixture
def gateway(db, dbname):
    """On free ports; requests without a token act as the superuser."""
    options = ["--thrift", 0, "--rest", 0, "--anonymous", db.info.user]
    with Gateway(f"dbname={dbname}", *options) as running:
        yield running


@pytest.fixture
def readable_folder():
    """Unlike tmp_path, one that the server can read when it runs as another user."""
    with tempfile.TemporaryDirectory() as name:
        Path(name).chmod(0o755)
        yield Path(name)


@pytest.fixture
def lake_folder(query, readable_folder):
    """Such a folder, registered as the storage root "lake"."""
    query("SELECT catalog.create_storage('lake', %s)", str(readable_folder))
    return readable_folder


@pytest.fixture
def warehouse(tmp_path):
    path = tmp_path / "warehouse"
    path.mkdir()
    return path


@pytest.fixture(params=["psycopg2", "psycopg"])
def iceberg(request, db, dbname, warehouse):
    """PyIceberg on each driver: one sends literals, the other typed parameters."""
    catalog = open_iceberg(dbname, warehouse, driver=request.param)
    yield catalog
    catalog.engine.dispose()


@pytest.fixture(scope="session")
def spark(tmp_path_factory):
    """With a Hive metastore of its own, which starts only if a test uses it."""
    scratch = tmp_path_factory.mktemp("metastore")
    java_options = f"-Dderby.system.home={scratch} -XX:TieredStopAtLevel=1"
    session = (
        SparkSession.builder.master("local[1]")
        .config("spark.ui.enabled", "false")
        .config("spark.driver.host", "127.0.0.1")
        .config("spark.driver.bindAddress", "127.0.0.1")
        .config("spark.sql.warehouse.dir", str(tmp_path_factory.mktemp("spark")))
        .config("spark.driver.extraJavaOptions", java_options)
        .config("spark.hadoop.hive.exec.scratchdir", str(scratch / "hive"))
        # The server may be another user, and must move and delete what Spark writes.
        .config("spark.hadoop.fs.permissions.umask-mode", "000")
        .enableHiveSupport()
        .getOrCreate()
    )
    yield session
    session.stop()


@pytest.fixture(scope="session")
def s3_endpoint(tmp_path_factory):
    with run_s3_server(tmp_path_factory.mktemp("s3")) as endpoint:
        yield endpoint


@pytest.fixture
def bucket(s3_endpoint, db):
    """An empty bucket on a real S3 server, registered as the storage root "s3"."""
    bucket = Bucket(s3_endpoint)
    db.execute(
        "SELECT catalog.create_storage('s3', %s, %s)",
        (bucket.location, Jsonb(bucket.options)),
    )
    return bucket


@pytest.fixture(scope="session")
def engine_ports():
    """For Thrift and REST.  Bound but not listening, they are kept for a gateway."""
    with socket.socket() as thrift, socket.socket() as rest:
        for holder in thrift, rest:
            holder.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
            holder.bind((Gateway.host, 0))
        yield thrift.getsockname()[1], rest.getsockname()[1]


@pytest.fixture(scope="session")
def engine_root():
    with tempfile.TemporaryDirectory() as name:
        Path(name).chmod(0o777)
        yield Path(name)


@pytest.fixture
def engine_warehouse(engine_root, db, dbname):
    """The catalog's warehouse, in the storage root "disk", open to every user."""
    path = engine_root / "warehouse"
    with contextlib.ExitStack() as undo:
        undo.callback(os.umask, os.umask(0))
        path.mkdir()
        undo.callback(shutil.rmtree, path)
        db.execute("SELECT catalog.create_storage('disk', %s)", (str(engine_root),))
        for scope in f"ALTER DATABASE {dbname} SET", "SET":
            db.execute(f"{scope} catalog.warehouse = 'file:{path}'")
        yield path


@pytest.fixture
def engine_role(db):
    """Whom the engines act as; a module may override it."""
    return db.info.user


@pytest.fixture
def engine_gateway(engine_ports, engine_warehouse, engine_role, dbname):
    """The JVMs last for the whole run; each test puts a new gateway where they look."""
    thrift, rest = engine_ports
    options = ["--thrift", thrift, "--rest", rest, "--anonymous", engine_role]
    with Gateway(f"dbname={dbname}", *options) as running:
        yield running


@pytest.fixture(scope="session")
def trino_server(engine_ports, s3_endpoint, tmp_path_factory):
    thrift, rest = (f"{Gateway.host}:{port}" for port in engine_ports)
    directory = tmp_path_factory.mktemp("trino")
    with run_trino(directory, f"thrift://{thrift}", f"http://{rest}", s3_endpoint) as t:
        yield t


@pytest.fixture
def trino(trino_server, engine_gateway):
    """trino.sql(statement, catalog), where that is "hive", "iceberg" or "rest"."""
    return trino_server


@pytest.fixture(scope="session")
def gateway_spark_session(spark, engine_ports, engine_root):
    uri = f"thrift://{Gateway.host}:{engine_ports[0]}"
    return open_spark(spark, uri, engine_root / "warehouse")


@pytest.fixture
def gateway_spark(gateway_spark_session, engine_gateway):
    """Spark, with this test's catalog as its metastore."""
    return gateway_spark_session


@pytest.fixture
def metastore(engine_warehouse, gateway):
    """A Thrift client of a gateway, which finishes each call's file work."""
    with over_socket(gateway) as client:
        yield client


@pytest.fixture
def rest(engine_warehouse, gateway):
    """A REST client of a gateway, whose catalog has the namespace "ns"."""
    with contextlib.closing(Rest(gateway)) as client:
        client.create_namespace("ns").ok()
        yield client


def pytest_unconfigure(config):
    """Ends with the line that every suite of the project ends with."""
    stats = config.pluginmanager.get_plugin("terminalreporter").stats
    failed = {r.nodeid for kind in ("failed", "error") for r in stats.get(kind, [])}
    passed = {r.nodeid for r in stats.get("passed", [])} - failed
    print(f"{len(passed)} passed, {len(failed)} failed")
