"""Spark and Trino, with nothing changed but the metastore's address."""

from decimal import Decimal

import pytest
import workloads
from psycopg.types.json import Jsonb

FORMATS = ["parquet", "orc", "avro", "textfile", "sequencefile", "rcfile"]


@pytest.fixture
def engine_role(query, engine_warehouse, role, grant):
    """An ordinary role, with the grants that the manual names and no more."""
    query("SELECT catalog.create_database('default', if_not_exists => true)")
    grant("create", "catalog", "hive")
    grant("select", "database", "default")
    grant("select, update", "storage", "disk")
    return role


@pytest.fixture
def owner(db, engine_role, query):
    """Runs SQL as the engines' role."""
    db.execute(f"SET ROLE {engine_role}")
    yield query
    db.execute("RESET ROLE")


@pytest.fixture
def in_spark(gateway_spark):
    return lambda statement, _=None: [
        *map(tuple, gateway_spark.sql(statement).collect())
    ]


def check_workload(name, warehouse, execute):
    """Gives the tables' directories that are left."""
    answers = list(workloads.play(name, warehouse, execute))
    expected = workloads.expected(name)
    for answer, wanted in zip(answers, expected, strict=True):
        assert answer == wanted
    return sorted(str(path.relative_to(warehouse)) for path in warehouse.glob("*.db/*"))


def test_spark_workload(in_spark, engine_warehouse):
    # SET LOCATION left the first; an undroppable external table shares the second.
    assert check_workload("spark", engine_warehouse, in_spark) == ["s.db/j", "s.db/p"]


@pytest.mark.parametrize("catalog", ["hive", "iceberg"])
def test_trino_workload(trino, engine_warehouse, catalog):
    def execute(statement, session):
        return trino.sql(statement, catalog, session)

    assert check_workload(f"trino_{catalog}", engine_warehouse, execute) == []


@pytest.mark.parametrize("file_format", FORMATS)
def test_table_made_in_sql(owner, in_spark, trino, file_format):
    owner("SELECT catalog.create_database('d')")
    owner(
        "SELECT catalog.create_table('d.Orders',"
        " 'Id bigint, total decimal(12,2), tags array<string>',"
        " partitioned_by => 'region string', format => %s)",
        file_format,
    )
    in_spark("INSERT INTO d.orders VALUES (1, 1.5, array('a', 'b'), 'e/u')")
    trino.sql("INSERT INTO d.orders VALUES (2, 2.25, ARRAY['c'], 'us')")

    read = "SELECT * FROM d.orders ORDER BY id"
    assert in_spark(read) == [
        (1, Decimal("1.5"), ["a", "b"], "e/u"),
        (2, Decimal("2.25"), ["c"], "us"),
    ]
    assert trino.sql(read) == [(1, "1.50", ["a", "b"], "e/u"), (2, "2.25", ["c"], "us")]
    assert owner("SELECT partition_values FROM catalog.get_partitions('d.orders')") == [
        (["e/u"],),
        (["us"],),
    ]


def test_csv_table_made_in_sql(owner, in_spark, trino):
    """Hive's CSV has only strings."""
    owner("SELECT catalog.create_database('d')")
    owner("SELECT catalog.create_table('d.t', 'a string, b string', format => 'csv')")
    in_spark("INSERT INTO d.t VALUES ('1', 'x,y')")
    trino.sql("INSERT INTO d.t VALUES ('2', 'z')")
    for engine in in_spark, trino.sql:
        assert engine("SELECT * FROM d.t ORDER BY a") == [("1", "x,y"), ("2", "z")]


def test_json_table_made_in_sql(owner, trino):
    """Spark comes without the jar that has Hive's SerDe for JSON."""
    owner("SELECT catalog.create_database('d')")
    owner("SELECT catalog.create_table('d.t', 'a array<int>', format => 'json')")
    trino.sql("INSERT INTO d.t VALUES ARRAY[1, 2]")
    assert trino.sql("SELECT * FROM d.t") == [([1, 2],)]


def test_view_made_in_sql(owner, in_spark, trino):
    owner("SELECT catalog.create_database('d')")
    owner("SELECT catalog.create_table('d.t', 'id int, v string')")
    trino.sql("INSERT INTO d.t VALUES (1, 'a'), (2, 'b')")
    for dialect, table in ("hive", "d.t"), ("spark", "d.t"), ("trino", "hive.d.t"):
        owner(
            "SELECT catalog.create_view(%s, %s, 'v string, id int', dialect => %s)",
            f"d.{dialect}_view",
            f"SELECT v, id FROM {table} WHERE id > 1",
            dialect,
        )
    for engine, dialects in (in_spark, "hive spark"), (trino.sql, "hive trino"):
        for dialect in dialects.split():
            assert engine(f"SELECT * FROM d.{dialect}_view") == [("b", 2)]


def described(query):
    return query("""
        SELECT table_name, table_type, format,
               string_agg(column_name || ' ' || data_type, ', '
                          ORDER BY ordinal_position)
        FROM catalog.tables JOIN catalog.columns USING (full_name, table_name)
        GROUP BY 1, 2, 3 ORDER BY 1
    """)


def counts(query):
    return query("""
        SELECT table_name, partition_name::text, row_count
        FROM catalog.table_statistics WHERE row_count IS NOT NULL ORDER BY 1, 2
    """)


def bounds(query, table):
    return query(
        "SELECT column_name, min, max, null_count, distinct_count"
        " FROM catalog.get_column_statistics(%s) ORDER BY 1",
        table,
    )


def test_what_spark_made_in_our_views(in_spark, query, engine_warehouse):
    for statement in [
        "CREATE DATABASE d",
        "CREATE TABLE d.j (Id int, m map<string,struct<A:int>>) USING json",
        f"CREATE TABLE d.x (id int) USING orc LOCATION '{engine_warehouse}/x'",
        "CREATE TABLE d.p (n int, k date) USING parquet PARTITIONED BY (k)",
        "CREATE VIEW d.v AS SELECT n FROM d.p",
        "INSERT INTO d.p VALUES (1, date'2024-01-01'), (5, date'2024-01-01'),"
        " (NULL, date'2024-01-02')",
        "ANALYZE TABLE d.p PARTITION (k) COMPUTE STATISTICS",
        "ANALYZE TABLE d.p COMPUTE STATISTICS FOR COLUMNS n",
    ]:
        in_spark(statement)

    assert described(query) == [
        ("j", "managed", "json", "Id int, m map<string,struct<A:int>>"),
        ("p", "managed", "parquet", "n int, k date"),
        ("v", "view", None, "n int"),
        ("x", "external", "orc", "id int"),
    ]
    assert query("SELECT dialect, query FROM catalog.views") == [
        ("spark", "SELECT n FROM d.p")
    ]
    assert counts(query) == [
        ("p", "k=2024-01-01", 2),
        ("p", "k=2024-01-02", 1),
        ("p", None, 3),
    ]
    assert bounds(query, "d.p") == [("n", "1", "5", 1, 2)]


def test_what_trino_made_in_our_views(trino, query):
    trino.sql("CREATE SCHEMA d")
    trino.sql("CREATE TABLE d.i AS SELECT 1 id, ARRAY['a'] tags", "iceberg")
    trino.sql(
        "CREATE TABLE d.p WITH (format = 'ORC', partitioned_by = ARRAY['k']) AS"
        " SELECT * FROM (VALUES (1, 1.25, 'a'), (5, -0.5, 'a'), (NULL, 9, 'b'))"
        " AS t (n, price, k)"
    )
    trino.sql("CREATE VIEW d.v AS SELECT n FROM d.p")

    assert described(query) == [
        ("i", "external", "iceberg", "id int, tags array<string>"),
        ("p", "managed", "orc", "n int, price decimal(12,2), k varchar(1)"),
        ("v", "view", None, "n int"),
    ]
    assert query("SELECT dialect, query FROM catalog.views") == [
        ("trino", "SELECT n\nFROM\n  d.p\n")
    ]
    assert counts(query) == [("p", "k=a", 2), ("p", "k=b", 1)]
    assert bounds(query, "d.p") == [
        ("n", "1", "5", 1, 2),
        ("price", "-0.50", "9.00", 0, 3),
    ]


def test_trino_plans_with_statistics_set_in_sql(owner, trino):
    owner("SELECT catalog.create_database('d')")
    owner("SELECT catalog.create_table('d.t', 'n bigint')")
    owner("SELECT catalog.set_statistics('d.t', row_count => 100)")
    owner(
        "SELECT catalog.set_column_statistics('d.t', 'n', %s)",
        Jsonb({"min": -3, "max": 70, "distinct_count": 40, "null_count": 0}),
    )
    assert trino.sql("SHOW STATS FOR d.t") == [
        ("n", None, 40.0, 0.0, None, "-3", "70"),
        (None, None, None, None, 100.0, None, None),
    ]


def test_managed_table_on_s3(trino, bucket, query, grant):
    """Of the engines here, only Trino has a client of S3."""
    grant("select, update", "storage", "s3")

    def directories():
        return {key.rpartition("/")[0] for key in bucket.keys()}  # noqa: SIM118

    trino.sql(f"CREATE SCHEMA d WITH (location = '{bucket.location}/d')")
    trino.sql("CREATE TABLE d.a (n int, k varchar) WITH (partitioned_by = ARRAY['k'])")
    trino.sql("INSERT INTO d.a VALUES (1, 'x'), (2, 'y')")
    assert directories() == {"d/a/k=x", "d/a/k=y"}

    trino.sql("ALTER TABLE d.a RENAME TO d.b")
    assert directories() == {"d/b/k=x", "d/b/k=y"}
    trino.sql("DELETE FROM d.b WHERE k = 'x'")
    assert directories() == {"d/b/k=y"}
    assert trino.sql("SELECT * FROM d.b") == [(2, "y")]

    trino.sql("DROP TABLE d.b")
    assert directories() == set()
    assert query("SELECT * FROM catalog.file_work") == []
