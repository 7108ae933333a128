"""Footers that real writers wrote, against what Arrow and Spark read from the data."""

import datetime as dt
import json
import os
import shutil
import uuid
from decimal import Decimal
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from clients import CLICKS, clicks, open_iceberg

CHECKOUT = Path(__file__).resolve().parents[2]
CASES = Path(os.getenv("PARQUET_CASES", CHECKOUT.parent / "shared/cases/parquet"))

# An Arrow type, our name for it, its least and greatest values, and their spellings.
ARROW_COLUMNS = [
    (pa.bool_(), "boolean", False, True, "false", "true"),
    (pa.int8(), "tinyint", -128, 127, "-128", "127"),
    (pa.uint8(), "smallint", 1, 255, "1", "255"),
    (pa.uint32(), "bigint", 1, 2**32 - 1, "1", "4294967295"),
    (pa.int64(), "bigint", -(2**63), 2**63 - 1, str(-(2**63)), str(2**63 - 1)),
    (pa.uint64(), "decimal(20,0)", 1, 2**64 - 1, "1", str(2**64 - 1)),
    (pa.float16(), "float", -0.5, 65504.0, "-0.5", "65504"),
    (pa.float32(), "float", 0.0, 0.1, "0", "0.1"),
    (pa.float64(), "double", -1e300, float("inf"), "-1e+300", "Infinity"),
    (
        pa.decimal128(38, 37),
        "decimal(38,37)",
        Decimal("-9." + "9" * 37),
        Decimal("1e-37"),
        "-9." + "9" * 37,
        "0." + "0" * 36 + "1",
    ),
    (pa.string(), "string", "", "é", "", "é"),
    (pa.binary(), "binary", b"\0", b"\xff", r"\x00", r"\xff"),
    (
        pa.uuid(),
        "uuid",
        bytes(16),
        b"\xff" * 16,
        str(uuid.UUID(int=0)),
        str(uuid.UUID(int=2**128 - 1)),
    ),
    (pa.date32(), "date", dt.date.min, dt.date.max, "0001-01-01", "9999-12-31"),
    (pa.time32("ms"), "time(3)", 0, 86399999, "00:00:00", "23:59:59.999"),
    (
        pa.timestamp("ms"),
        "timestamp_ntz",
        -1,
        0,
        "1969-12-31 23:59:59.999",
        "1970-01-01 00:00:00",
    ),
    (
        pa.timestamp("us", "Asia/Tokyo"),
        "timestamp",
        0,
        1,
        "1970-01-01 00:00:00",
        "1970-01-01 00:00:00.000001",
    ),
    (
        pa.timestamp("ns"),
        "timestamp_ns",
        0,
        1,
        "1970-01-01 00:00:00",
        "1970-01-01 00:00:00.000000001",
    ),
]


def schema_of(query, path):
    return query(
        "SELECT column_name, data_type::text FROM catalog.parquet_schema(%s)", str(path)
    )


def crawl(query, path):
    return query(
        "SELECT action, table_name FROM catalog.crawl(%s, 'default')", str(path)
    )


def table_columns(query):
    return query(
        "SELECT column_name, data_type::text FROM catalog.columns"
        " ORDER BY ordinal_position"
    )


def table_bounds(query):
    rows = query(
        "SELECT column_name, min, max, null_count FROM catalog.column_statistics"
        " WHERE partition_name IS NULL"
    )
    return {row[0]: row[1:] for row in rows}


@pytest.mark.skipif(not CASES.is_dir(), reason="PARQUET_CASES names no directory")
def test_parquet_testing_files(query, lake_folder):
    cases = [
        json.loads(line) for line in (CASES / "expected.jsonl").read_text().splitlines()
    ]
    assert cases
    for case in cases:
        path = lake_folder / case["file"].replace(".", "_") / "data"
        path.parent.mkdir()
        shutil.copyfile(CASES / case["file"], path)

        schema = schema_of(query, path)
        if "columns" in case:
            assert schema == [tuple(column) for column in case["columns"]], case["file"]
        groups = query(
            "SELECT DISTINCT row_group, row_count FROM catalog.parquet_statistics(%s)",
            str(path),
        )
        assert sum(rows for _, rows in groups) == case["row_count"], case["file"]

        [(action, name)] = crawl(query, path.parent)
        assert action == "created", case["file"]
        totals = query("SELECT * FROM catalog.analyze_table(%s)", name)
        assert totals == [(case["row_count"], 1, path.stat().st_size)], case["file"]


def test_arrow_types_and_bounds(query, lake_folder):
    columns, types, bounds = {}, [], {}
    for n, (arrow_type, name, low, high, *spelt) in enumerate(ARROW_COLUMNS):
        columns[f"c{n}"] = pa.array([high, None, low], arrow_type)
        types.append((f"c{n}", name))
        bounds[f"c{n}"] = (*spelt, 1)
    (lake_folder / "t").mkdir()
    pq.write_table(pa.table(columns), lake_folder / "t/0.parquet", row_group_size=1)

    assert schema_of(query, lake_folder / "t/0.parquet") == types
    assert crawl(query, lake_folder) == [("created", "t")]
    query("SELECT catalog.analyze_table('t')")
    assert table_bounds(query) == bounds


@pytest.mark.parametrize("legacy", ["false", "true"])
def test_spark_dataset(query, lake_folder, spark, legacy):
    path = str(lake_folder / "t")
    frame = spark.sql(
        """SELECT id, nullif(concat('v', id), 'v7') s,
                  CAST(id / 8 - 3 AS decimal(9,3)) d,
                  CAST(-id AS decimal(30,2)) wide,
                  date_add(DATE'1969-12-01', int(id)) day,
                  timestamp_seconds(id) at, array(array(id)) l,
                  map('k', named_struct('x', id, 'y', array('z'))) m,
                  date_add(DATE'2026-01-01', int(id % 2)) dt,
                  element_at(array('a/b:c d', '50%', NULL), int(id % 3) + 1) region
           FROM range(60)"""
    )
    spark.conf.set("spark.sql.parquet.writeLegacyFormat", legacy)
    try:
        frame.write.partitionBy("dt", "region").parquet(path)
    finally:
        spark.conf.unset("spark.sql.parquet.writeLegacyFormat")
    written = spark.read.parquet(path)

    assert crawl(query, lake_folder) == [("created", "t")]
    assert table_columns(query) == written.dtypes
    assert query("SELECT row_count, file_count FROM catalog.analyze_table('t')") == [
        (60, 6)
    ]
    assert query("SELECT catalog.count_partitions('t', $$region = 'a/b:c d'$$)") == [
        (2,)
    ]

    bounds = table_bounds(query)
    assert bounds.pop("at") == (None, None, 0)
    assert sorted(bounds) == ["d", "day", "id", "s", "wide"]
    for name, found in bounds.items():
        measured = written.selectExpr(
            f"string(min({name}))", f"string(max({name}))", f"count_if({name} IS NULL)"
        )
        assert found == tuple(measured.first()), name


def test_crawl_finds_a_pyiceberg_table(query, lake_folder, dbname):
    writer = open_iceberg(dbname, lake_folder, name="elsewhere")
    writer.create_namespace("web")
    table = writer.create_table("web.clicks", CLICKS)
    table.append(clicks(1))
    table.append(clicks(2))
    writer.engine.dispose()

    assert crawl(query, lake_folder.as_uri()) == [("conflict", "clicks")]
    query("SELECT catalog.drop_table('elsewhere.web.clicks')")
    assert crawl(query, lake_folder.as_uri()) == [("created", "clicks")]
    registered = query("SELECT metadata_location FROM catalog.get_table('clicks')")
    assert registered == [(table.metadata_location,)]


def test_crawl_and_analyze_on_s3(query, bucket):
    for n in 1, 2:
        file = pa.BufferOutputStream()
        pq.write_table(clicks(n, 10 * n), file)
        bucket.put(f"web/t/k=a+b {n}/part", file.getvalue().to_pybytes())

    assert crawl(query, bucket.location) == [("created", "t")]
    assert query("SELECT row_count FROM catalog.analyze_table('t')") == [(4,)]
    assert table_bounds(query) == {"id": ("1", "20", 0), "page": ("/1", "/20", 0)}
