"""Fixtures.  Each test gets its own database on the server that PGHOST names."""

import tempfile
import uuid
from pathlib import Path

import psycopg
import pytest
from clients import open_iceberg
from gateway import Gateway
from psycopg.types.json import Jsonb
from pyspark.sql import SparkSession
from s3 import Bucket, run_s3_server


@pytest.fixture
def dbname():
    name = f"engines_{uuid.uuid4().hex}"
    with psycopg.connect(autocommit=True) as server:
        server.execute(f"CREATE DATABASE {name}")
        yield name
        server.execute(f"DROP DATABASE {name} WITH (FORCE)")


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
def gateway(db, dbname, query):
    """On free ports; requests without a token act as the superuser."""
    options = ["--thrift", 0, "--anonymous", db.info.user]
    if query("SELECT FROM pg_proc WHERE proname = 'serve_rest'"):
        options += ["--rest", 0]
    with Gateway(f"dbname={dbname}", *options) as running:
        yield running


@pytest.fixture
def readable_folder():
    """Unlike tmp_path, one that the server can read when it runs as another user."""
    with tempfile.TemporaryDirectory() as name:
        Path(name).chmod(0o755)
        yield Path(name)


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
    session = (
        SparkSession.builder.master("local[1]")
        .config("spark.ui.enabled", "false")
        .config("spark.driver.host", "127.0.0.1")
        .config("spark.driver.bindAddress", "127.0.0.1")
        .config("spark.sql.warehouse.dir", str(tmp_path_factory.mktemp("spark")))
        .config("spark.driver.extraJavaOptions", f"-Dderby.system.home={scratch}")
        .config("spark.hadoop.hive.exec.scratchdir", str(scratch / "hive"))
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


def pytest_unconfigure(config):
    """Ends with the line that every suite of the project ends with."""
    stats = config.pluginmanager.get_plugin("terminalreporter").stats
    failed = {r.nodeid for kind in ("failed", "error") for r in stats.get(kind, [])}
    passed = {r.nodeid for r in stats.get("passed", [])} - failed
    print(f"{len(passed)} passed, {len(failed)} failed")
