"""Partitions that Spark wrote and metadata that PyIceberg wrote commit together."""

from pathlib import Path

import psycopg
import pyarrow.parquet as pq
import pytest
from clients import CLICKS, clicks, ids_in, open_iceberg
from pyiceberg.catalog.sql import SqlCatalog

REGIONS = [
    "eu",
    "a/b:c d",
    "a%2Fb",
    "O'Brien",
    'a"b',
    "k=v",
    "#?*[x]{y}^\\",
    "a+b,c",
    "tab\there",
    "Zürich 東京",
    None,
]
DAYS = ["2026-12-24", None]

# An order's id is its place in this list, so a data file tells which values it is for.
ORDERS = [(day, region) for day in DAYS for region in REGIONS]


@pytest.fixture(scope="module")
def tree(spark, tmp_path_factory):
    root = tmp_path_factory.mktemp("lake") / "orders"
    rows = [(n, *values) for n, values in enumerate(ORDERS)]
    orders = spark.createDataFrame(rows, "id bigint, dt string, region string")
    orders = orders.withColumn("dt", orders.dt.cast("date"))
    orders.write.partitionBy("dt", "region").parquet(str(root))
    return root


@pytest.fixture
def publish(db, query, tree, warehouse):
    """The last step of a job whose files are all written: telling the catalog."""
    # A catalog of its own lets PyIceberg write metadata without committing it to ours.
    staging = SqlCatalog("staging", uri="sqlite://", warehouse=warehouse.as_uri())
    staging.create_namespace("sales")
    table = staging.create_table("sales.clicks", CLICKS)
    base = table.metadata_location
    table.append(clicks(1, 2, 3))

    query("SELECT catalog.create_database('sales')")
    query("SELECT catalog.register_table('sales.clicks', %s)", base)
    query(
        "SELECT catalog.create_table('sales.orders', 'id bigint',"
        " partitioned_by => 'dt date, region string', location => %s)",
        tree.as_uri(),
    )
    db.execute("CREATE TABLE jobs AS SELECT 0 AS kafka_offset")

    def run(expected=base):
        names = [str(path.relative_to(tree)) for path in tree.glob("dt=*/region=*")]
        query("SELECT catalog.add_partitions('sales.orders', %s::text[])", names)
        db.execute("UPDATE jobs SET kafka_offset = 81920")
        query(
            "SELECT catalog.commit_table('sales.clicks', %s, %s)",
            expected,
            table.metadata_location,
        )

    return run


@pytest.fixture
def visible(dbname, warehouse):
    """What other connections see: partitions, Iceberg rows and the job's offset."""

    def look():
        with psycopg.connect(dbname=dbname) as other:
            count, offset = other.execute(
                "SELECT catalog.count_partitions('sales.orders'), kafka_offset"
                " FROM jobs"
            ).fetchone()
        table = open_iceberg(dbname, warehouse).load_table("sales.clicks")
        return count, ids_in(table), offset

    return look


NOTHING = (0, [], 0)
EVERYTHING = (len(ORDERS), [1, 2, 3], 81920)


def order_in(location):
    """The values of the one order that Spark put in a directory."""
    (file,) = Path(location.removeprefix("file://")).glob("*.parquet")
    (order_id,) = pq.ParquetFile(file).read()["id"].to_pylist()
    return ORDERS[order_id]


def test_commit_shows_everything_at_once(db, publish, visible):
    with db.transaction():
        publish()
        assert visible() == NOTHING
    assert visible() == EVERYTHING


def test_rollback_leaves_nothing_and_the_job_can_run_again(db, publish, visible):
    with db.transaction(force_rollback=True):
        publish()
    assert visible() == NOTHING

    with db.transaction():
        publish()
    assert visible() == EVERYTHING


def test_lost_race_takes_the_partitions_with_it(db, publish, visible):
    with pytest.raises(psycopg.errors.SerializationFailure), db.transaction():
        publish(expected="file:///stale.metadata.json")
    assert visible() == NOTHING


def test_each_location_is_the_directory_that_holds_its_values(publish, query):
    publish()
    partitions = query(
        "SELECT partition_values, location FROM catalog.get_partitions('sales.orders')"
    )
    assert {tuple(values) for values, _ in partitions} == set(ORDERS)
    for values, location in partitions:
        assert order_in(location) == tuple(values)


def test_a_filter_finds_each_directory(publish, query):
    publish()
    for region in REGIONS:
        found = query(
            "SELECT location FROM catalog.get_partitions('sales.orders',"
            " coalesce('region = ' || quote_literal(%s::text), 'region IS NULL'))",
            region,
        )
        orders = {order_in(location) for (location,) in found}
        assert orders == {(day, region) for day in DAYS}
