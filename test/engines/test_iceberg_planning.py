"""Iceberg in SQL, on tables that PyIceberg writes and plans."""

import operator
import random
from datetime import date, datetime, timedelta
from decimal import Decimal

import pyarrow as pa
import pytest
from clients import clicks, open_iceberg
from pyiceberg import expressions as ex
from pyiceberg import types
from pyiceberg.conversions import to_bytes
from pyiceberg.expressions.visitors import ResidualEvaluator
from pyiceberg.manifest import DataFile, DataFileContent, FileFormat
from pyiceberg.partitioning import partition_record_value
from pyiceberg.schema import Schema
from pyiceberg.transforms import parse_transform
from pyiceberg.typedef import Record

# Each column's type, and its nth value: nearby numbers give nearby values.
COLUMNS = {
    "n": (types.LongType(), lambda n: n - 50),
    "x": (types.DoubleType(), lambda n: n / 4 - 9),
    "price": (types.DecimalType(9, 2), lambda n: Decimal(n * 37 - 999).scaleb(-2)),
    "s": (
        types.StringType(),
        lambda n: "".join("abcdefgh\xe9\u4e16"[int(d)] for d in str(n)),
    ),
    "d": (types.DateType(), lambda n: date(2023, 1, 1) + timedelta(days=9 * n)),
    "ts": (
        types.TimestampType(),
        lambda n: datetime(2024, 2, 28) + timedelta(minutes=45 * n),
    ),
}
SPECS = [
    {},
    {"s": "identity", "d": "year"},
    {"n": "bucket[4]", "s": "truncate[1]", "ts": "day"},
    {"n": "truncate[10]", "price": "bucket[3]", "d": "month"},
    {"price": "truncate[500]", "s": "bucket[5]", "ts": "hour"},
    {"n": "identity", "d": "day", "ts": "month"},
]
COMPARISONS = {
    "=": (operator.eq, ex.EqualTo),
    "<>": (operator.ne, ex.NotEqualTo),
    "<": (operator.lt, ex.LessThan),
    "<=": (operator.le, ex.LessThanOrEqual),
    ">": (operator.gt, ex.GreaterThan),
    ">=": (operator.ge, ex.GreaterThanOrEqual),
}


@pytest.fixture
def catalog(dbname, lake_folder):
    catalog = open_iceberg(dbname, lake_folder)
    catalog.create_namespace("d")
    yield catalog
    catalog.engine.dispose()


def random_row(rng, centres):
    return {
        name: None if rng.random() < 0.08 else value(centres[name] + rng.randrange(6))
        for name, (_, value) in COLUMNS.items()
    }


def partition_of(table, row):
    values = []
    for field in table.spec().fields:
        source = table.schema().find_field(field.source_id)
        value = partition_record_value(field, row[source.name], table.schema())
        values.append(field.transform.transform(source.field_type)(value))
    return tuple(values)


def describe_file(table, path, partition, rows, with_metrics):
    counts, nulls, lower, upper = {}, {}, {}, {}
    for field in table.schema().fields if with_metrics else ():
        values = [row[field.name] for row in rows if row[field.name] is not None]
        counts[field.field_id] = len(rows)
        nulls[field.field_id] = len(rows) - len(values)
        if values:
            lower[field.field_id] = to_bytes(field.field_type, min(values))
            upper[field.field_id] = to_bytes(field.field_type, max(values))
    file = DataFile.from_args(
        content=DataFileContent.DATA,
        file_path=path,
        file_format=FileFormat.PARQUET,
        partition=Record(*partition),
        record_count=len(rows),
        file_size_in_bytes=1,
        value_counts=counts,
        null_value_counts=nulls,
        nan_value_counts={},
        lower_bounds=lower,
        upper_bounds=upper,
    )
    file.spec_id = table.spec().spec_id
    return file


def fill(table, rng):
    """Commits files under each spec in turn, and returns the rows of each file."""
    contents = {}
    for number, spec in enumerate(SPECS):
        with table.update_spec() as update:
            for field in table.spec().fields:
                update.remove_field(field.name)
        with table.update_spec() as update:
            for name, transform in spec.items():
                update.add_field(name, parse_transform(transform), f"{name}_{number}")
        for with_metrics in (True, False, True, False):
            centres = {name: rng.randrange(100) for name in COLUMNS}
            groups = {}
            for row in (random_row(rng, centres) for _ in range(6)):
                groups.setdefault(partition_of(table, row), []).append(row)
            with (
                table.transaction() as tx,
                tx.update_snapshot().fast_append() as append,
            ):
                for partition, rows in groups.items():
                    path = f"file-{len(contents)}"
                    contents[path] = rows
                    file = describe_file(table, path, partition, rows, with_metrics)
                    append.append_data_file(file)
    return contents


def random_leaf(rng):
    """SQL, PyIceberg's expression, and a function that gives True, False or None."""
    name = rng.choice(list(COLUMNS))
    values = [COLUMNS[name][1](rng.randrange(106)) for _ in range(3)]
    theirs = [v.isoformat() if isinstance(v, date) else v for v in values]

    def strictly(test):
        return lambda row: None if row[name] is None else test(row[name])

    form = rng.choice([*COMPARISONS, "=", "in", "null", "like"])
    if form == "null":
        return f"{name} IS NULL", ex.IsNull(name), lambda row: row[name] is None
    if form == "like" and name == "s":
        prefix = values[0][: rng.randint(1, 2)]
        test = strictly(lambda value: value.startswith(prefix))
        return f"s LIKE '{prefix}%'", ex.StartsWith(name, prefix), test
    if form in COMPARISONS:
        compare, expression = COMPARISONS[form]
        test = strictly(lambda value: compare(value, values[0]))
        return f"{name} {form} '{values[0]}'", expression(name, theirs[0]), test
    listed = ", ".join(f"'{value}'" for value in values)
    return f"{name} IN ({listed})", ex.In(name, theirs), strictly(values.__contains__)


def random_filter(rng, depth):
    form = rng.choice(["leaf", "AND", "OR", "NOT"]) if depth else "leaf"
    if form == "leaf":
        return random_leaf(rng)
    sql, expression, test = random_filter(rng, depth - 1)
    if form == "NOT":
        negate = {True: False, False: True, None: None}
        return f"NOT ({sql})", ex.Not(expression), lambda row: negate[test(row)]

    other_sql, other_expression, other_test = random_filter(rng, depth - 1)
    pick, join = (min, ex.And) if form == "AND" else (max, ex.Or)
    return (
        f"({sql}) {form} ({other_sql})",
        join(expression, other_expression),
        lambda row: pick(test(row), other_test(row), key=[False, None, True].index),
    )


@pytest.mark.parametrize("version", [1, 2])
def test_random_filters(catalog, query, version, monkeypatch):
    """Every file with a matching row is planned, and none that PyIceberg rules out."""
    # PyIceberg's residuals, which choose no files, raise on a null partition value.
    monkeypatch.setattr(ResidualEvaluator, "residual_for", lambda *_: ex.AlwaysTrue())
    rng = random.Random(version)
    fields = [
        types.NestedField(number, name, kind)
        for number, (name, (kind, _)) in enumerate(COLUMNS.items(), 1)
    ]
    table = catalog.create_table(
        "d.t", Schema(*fields), properties={"format-version": version}
    )
    contents = fill(table, rng)

    for _ in range(100):
        sql, expression, test = random_filter(rng, rng.randrange(3))
        rows = query("SELECT file_path FROM catalog.iceberg_files('d.t', %s)", sql)
        ours = {path for (path,) in rows}
        needed = {path for path, rows in contents.items() if any(map(test, rows))}
        theirs = {task.file.file_path for task in table.scan(expression).plan_files()}
        assert needed <= ours, sql
        assert ours <= theirs, sql


def test_snapshots_manifests_and_time_travel(catalog, query):
    table = catalog.create_table("d.t", clicks().schema)
    assert query("SELECT * FROM catalog.iceberg_files('d.t')") == []
    with table.update_spec() as update:
        update.add_identity("page")
    table.append(clicks(1, 2))
    first = table.current_snapshot().snapshot_id
    table.delete("id = 1")
    with table.update_schema() as update:
        update.rename_column("id", "key")

    assert query(
        "SELECT snapshot_id, parent_id, operation, is_current,"
        " extract(epoch FROM committed_at) * 1000 FROM catalog.iceberg_snapshots('d.t')"
    ) == [
        (first, None, "append", False, table.snapshots()[0].timestamp_ms),
        (
            table.metadata.current_snapshot_id,
            first,
            "delete",
            True,
            table.snapshots()[1].timestamp_ms,
        ),
    ]
    assert query(
        "SELECT manifest_path, existing_files, deleted_files"
        " FROM catalog.iceberg_manifests('d.t')"
    ) == [
        (m.manifest_path, m.existing_files_count, m.deleted_files_count)
        for m in table.current_snapshot().manifests(table.io)
    ]
    files = "SELECT partition, upper_bounds FROM catalog.iceberg_files('d.t', %s, %s)"
    assert query(files, "KEY < 9", None) == [({"page": "/2"}, {"key": 2, "page": "/2"})]
    assert query(files, "id < 2", first) == [({"page": "/1"}, {"id": 1, "page": "/1"})]


def test_refresh_table_copies_the_schema(catalog, query):
    schema = pa.schema(
        [
            pa.field("id", pa.int32(), nullable=False),
            ("at", pa.timestamp("us")),
            ("to", pa.struct([("zip code", pa.list_(pa.int64()))])),
            ("tags", pa.map_(pa.string(), pa.decimal128(9, 2))),
        ]
    )
    table = catalog.create_table("d.t", schema)

    def refreshed():
        query("SELECT catalog.refresh_table('d.t')")
        return query(
            "SELECT column_name, data_type::text, is_nullable, comment"
            " FROM catalog.columns ORDER BY ordinal_position"
        )

    assert refreshed() == [
        ("id", "int", False, None),
        ("at", "timestamp_ntz", True, None),
        ("to", "struct<`zip code`:array<bigint>>", True, None),
        ("tags", "map<string,decimal(9,2)>", True, None),
    ]
    with table.update_schema() as update:
        update.update_column("id", types.LongType(), doc="the key")
        update.delete_column("to").delete_column("tags")
    assert refreshed() == [
        ("id", "bigint", False, "the key"),
        ("at", "timestamp_ntz", True, None),
    ]

    events = query("SELECT count(*) FROM catalog.events")
    refreshed()
    assert query("SELECT count(*) FROM catalog.events") == events
