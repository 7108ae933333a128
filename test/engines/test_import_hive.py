"""import_metastore(), from the real Hive Metastore as Spark has filled it."""

import tempfile
from pathlib import Path
from types import SimpleNamespace

import pyarrow as pa
import pytest
from hive_metastore import ttypes as hive
from import_source import run_import, without
from metastore import over_socket
from pyiceberg.catalog.hive import HiveCatalog
from pyiceberg.catalog.memory import InMemoryCatalog
from real_metastore import IN_MEMORY, run_metastore_on
from spark import open_spark

FILL = """
CREATE DATABASE s COMMENT 'c' WITH DBPROPERTIES (a='b');
CREATE TABLE s.p (id int, v string, dt string, h int)
    USING parquet PARTITIONED BY (dt, h);
INSERT INTO s.p
    VALUES (1, 'a', '2024-01-01', 1), (3, 'c', 'a/b=c:é', 3), (4, 'd', null, 4);
CREATE TABLE s.h (id int COMMENT 'key') PARTITIONED BY (d date) STORED AS textfile;
INSERT INTO s.h VALUES (1, date'2024-01-01'), (2, date'2024-01-02');
ALTER TABLE s.h ADD PARTITION (d='2024-01-03') LOCATION '{root}/elsewhere';
ALTER TABLE s.h ADD COLUMNS (w double);
ANALYZE TABLE s.h PARTITION (d) COMPUTE STATISTICS NOSCAN;
CREATE TABLE s.j USING json AS SELECT 1 id, map('k', named_struct('A', 2)) m;
CREATE TABLE s.x USING json LOCATION '{root}/warehouse/s.db/j';
CREATE TABLE s.c STORED AS orc AS SELECT 1 id, 'a' v, 1.5 de, true b, 2.0d f;
ANALYZE TABLE s.c COMPUTE STATISTICS FOR ALL COLUMNS;
CREATE TABLE s.b (id int) CLUSTERED BY (id) SORTED BY (id)
    INTO 4 BUCKETS STORED AS parquet;
CREATE VIEW s.v AS SELECT id, v FROM s.p;
CREATE FUNCTION s.f AS 'org.apache.hadoop.hive.ql.udf.generic.GenericUDFUpper';
CREATE FUNCTION s.g(x int) RETURNS int RETURN x + 1
"""

QUERIES = [
    *(f"SELECT * FROM s.{table}" for table in "phjxcv"),
    "SELECT * FROM s.p WHERE dt = '2024-01-01'",
    "SELECT * FROM s.h WHERE day(d) > 1",
    "SELECT s.f('a'), s.g(1)",
    "SHOW PARTITIONS s.p",
    "SHOW CREATE TABLE s.b AS SERDE",
    "DESCRIBE FORMATTED s.h PARTITION (d='2024-01-03')",
    "DESCRIBE FORMATTED s.c",
    "DESCRIBE FORMATTED s.c de",
]

COLUMN_STATISTICS = [
    hive.ColumnStatisticsObj(column, data_type, hive.ColumnStatisticsData(**data))
    for column, data_type, data in [
        ("id", "int", {"longStats": hive.LongColumnStatsData(1, 9, 0, 5)}),
        ("v", "string", {"stringStats": hive.StringColumnStatsData(7, 2.5, 1, 3)}),
    ]
]


def add_what_spark_cannot(client, uri, root):
    for partition in None, "dt=2024-01-01/h=1":
        table = "p" if partition else "c"
        where = hive.ColumnStatisticsDesc(not partition, "s", table, partition)
        level = "partition" if partition else "table"
        update = getattr(client, f"update_{level}_column_statistics")
        update(hive.ColumnStatistics(where, COLUMN_STATISTICS))

    flags = False, False, True
    key = [hive.SQLPrimaryKey("s", "c", "id", 1, "pk", *flags)]
    client.add_primary_key(hive.AddPrimaryKeyRequest(key))
    key = [
        hive.SQLForeignKey("s", "c", "id", "s", "b", "id", 1, 0, 0, "fk", "pk", *flags)
    ]
    client.add_foreign_key(hive.AddForeignKeyRequest(key))

    acid = client.get_table("s", "b")
    acid.tableName, acid.sd.location = "acid", None
    acid.sd.inputFormat = "org.apache.hadoop.hive.ql.io.orc.OrcInputFormat"
    acid.sd.outputFormat = "org.apache.hadoop.hive.ql.io.orc.OrcOutputFormat"
    acid.sd.sortCols, acid.parameters = [], {"transactional": "true"}
    client.create_table(acid)

    user = hive.PrincipalType.USER
    target = hive.HiveObjectRef(hive.HiveObjectType.TABLE, "s", "c")
    privilege = hive.PrivilegeGrantInfo("SELECT", 0, "root", user, False)
    grant = hive.HiveObjectPrivilege(target, "ann", user, privilege)
    client.grant_privileges(hive.PrivilegeBag([grant]))
    client.create_role(hive.Role("analysts", 0, "root"))

    # A commit through this metastore would need its tables of locks.
    rows = pa.table({"id": [1, 2]})
    writer = InMemoryCatalog("writer", warehouse=f"file://{root}/warehouse")
    writer.create_namespace("iceberg")
    table = writer.create_table("iceberg.ice", rows.schema)
    table.append(rows)
    catalog = HiveCatalog("old", uri=uri, **{"hive.hive2-compatible": "true"})
    catalog.register_table("s.ice", table.metadata_location)


@pytest.fixture(scope="module")
def old(spark):
    """The metastore, a client of it, and a Spark that uses it."""
    with (
        tempfile.TemporaryDirectory() as root,
        run_metastore_on(IN_MEMORY, Path(root)) as metastore,
        over_socket(
            SimpleNamespace(host="127.0.0.1", thrift_port=metastore.port)
        ) as client,
    ):
        session = open_spark(spark, metastore.uri, Path(root) / "warehouse")
        for statement in FILL.format(root=root).split(";"):
            session.sql(statement)
        add_what_spark_cannot(client, metastore.uri, root)
        yield SimpleNamespace(
            uri=metastore.uri, client=client, spark=session, root=Path(root)
        )


def as_hive_2(value):
    """Takes out the fields that only later versions have."""
    for item in value if isinstance(value, list) else [value]:
        later = {"catName", "catalogName"}
        if isinstance(item, hive.Database):
            later.add("createTime")
        for field in later & vars(item).keys():
            setattr(item, field, None)
    return value


def objects(client):
    """Everything in the metastore, the ACID table apart."""
    found = {}
    for database in client.get_all_databases():
        found[database] = client.get_database(database)
        for name in client.get_functions(database, "*"):
            found[database, name] = client.get_function(database, name)
        for name in set(client.get_all_tables(database)) - {"acid"}:
            found |= parts(client, client.get_table(database, name))
    return {key: as_hive_2(value) for key, value in found.items()}


def parts(client, table):
    name = table.dbName, table.tableName
    columns = [column.name for column in table.sd.cols]
    keys = client.get_primary_keys(hive.PrimaryKeysRequest(*name))
    references = client.get_foreign_keys(hive.ForeignKeysRequest(None, None, *name))
    statistics = client.get_table_statistics_req(hive.TableStatsRequest(*name, columns))
    found = {
        "table": table,
        "primary key": keys.primaryKeys,
        "foreign keys": references.foreignKeys,
        "statistics": sorted(statistics.tableStats, key=repr),
    }
    if table.partitionKeys:
        found["partitions"] = sorted(client.get_partitions(*name, -1), key=repr)
        names = client.get_partition_names(*name, -1)
        request = hive.PartitionsStatsRequest(*name, columns, names)
        for key, value in client.get_partitions_statistics_req(
            request
        ).partStats.items():
            found[key] = sorted(value, key=repr)
    return {(*name, key): value for key, value in found.items()}


def assert_equal_objects(old, gateway):
    with over_socket(gateway) as client:
        ours, theirs = objects(client), objects(old.client)
    assert ours.keys() == theirs.keys()
    for key, value in theirs.items():
        assert ours[key] == value, f"{key}\n{ours[key]}\n{value}"


def rows(spark, query):
    return sorted(spark.sql(query).collect(), key=repr)


def files(root):
    return {path: path.stat().st_mtime_ns for path in (root / "warehouse").rglob("*")}


def test_the_cut_over(old, db, engine_gateway, gateway_spark):
    before = files(old.root)
    log = run_import(db, old.uri)
    skipped = {key: action for key, action in log.items() if action != "created"}
    assert without(skipped, "grant").keys() == {
        ("table", "s.acid"),
        ("role", "analysts"),
    }
    assert ("grant", "s.c.SELECT to user ann") in skipped
    assert set(log.values()) == {"created", "skipped"}
    assert {kind for kind, _ in log} >= {"statistics", "constraint", "foreign_key"}
    assert files(old.root) == before

    assert_equal_objects(old, engine_gateway)
    for query in QUERIES:
        assert rows(gateway_spark, query) == rows(old.spark, query) != [], query
    iceberg = HiveCatalog("new", uri=engine_gateway.thrift_uri).load_table("s.ice")
    assert iceberg.scan().to_arrow()["id"].to_pylist() == [1, 2]
    assert db.execute("SELECT format FROM catalog.get_table('s.ice')").fetchall() == [
        ("iceberg",)
    ]

    # The old metastore goes on working until the cut-over.
    old.spark.sql("INSERT INTO s.p VALUES (9, 'z', '2024-02-02', 2)")
    old.spark.sql("ALTER TABLE s.h DROP PARTITION (d='2024-01-01')")
    old.spark.sql("ALTER TABLE s.h RENAME TO s.h2")
    old.spark.sql("CREATE OR REPLACE VIEW s.v AS SELECT v, h FROM s.p")
    before = files(old.root)
    log = without(run_import(db, old.uri, prune=True), "grant", "role")
    assert log == {
        ("table", "s.acid"): "skipped",
        ("table", "s.h"): "dropped",
        ("table", "s.h2"): "created",
        ("table", "s.v"): "updated",
        ("partition", "s.h2.d=2024-01-02"): "created",
        ("partition", "s.h2.d=2024-01-03"): "created",
        ("partition", "s.p.dt=2024-02-02/h=2"): "created",
    }
    assert files(old.root) == before
    assert_equal_objects(old, engine_gateway)
    for query in "TABLE s.v", "TABLE s.h2":
        assert rows(gateway_spark, query) == rows(old.spark, query) != [], query
    comparison = run_import(db, old.uri, dry_run=True)
    assert set(comparison.values()) == {"skipped"}
