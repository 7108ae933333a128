"""Scans planned over REST, against PyIceberg's own planner."""

import json
import random
from contextlib import closing
from datetime import UTC, date, datetime, time
from decimal import Decimal

import pyarrow as pa
import pytest
from clients import CLICKS, clicks, ids_in
from iceberg_writer import Writer
from pyiceberg import expressions as ex
from pyiceberg.catalog.rest import RestCatalog
from rest import Rest, hyphenated, table_path

PATH = table_path("t")


@pytest.fixture
def catalog(rest, gateway):
    return RestCatalog("rest", uri=gateway.rest_uri)


@pytest.fixture
def remote(rest, gateway):
    """PyIceberg, leaving the planning to us."""
    options = {"rest-scan-planning-enabled": "true"}
    return RestCatalog("rest", uri=gateway.rest_uri, **options)


@pytest.fixture
def register(rest, engine_warehouse):
    """Makes ns.t from manifests that are written by hand."""
    writer = Writer(engine_warehouse / "by_hand")
    writer.folder.mkdir()

    def register(columns, make_manifests, specs=((),)):
        document = writer.metadata(columns, make_manifests(writer), specs)
        document |= {"last-updated-ms": 1, "last-column-id": len(columns)}
        document["schemas"][0]["type"] = "struct"
        file = writer.write(".metadata.json", json.dumps(document).encode())
        body = {"name": "t", "metadata-location": str(file)}
        rest.post("namespaces/ns/register", body).ok()

    return register


def plan(rest, **request):
    return rest.post(f"{PATH}/plan", hyphenated(request))


def pages(rest, first):
    yield first
    for task in first.get("plan-tasks", []):
        yield from pages(rest, rest.post(f"{PATH}/tasks", {"plan-task": task}).ok())


def files(rest, **request):
    return [
        task["data-file"]
        for page in pages(rest, plan(rest, **request).ok())
        for task in page["file-scan-tasks"]
    ]


def paths(rest, **request):
    return sorted(file["file-path"] for file in files(rest, **request))


def planned_by(table, **scan):
    return sorted(task.file.file_path for task in table.scan(**scan).plan_files())


def compare(kind, term, value):
    return {"type": kind, "term": term, "value": value}


VALUES = {
    "n": (pa.int32(), lambda n: n - 5),
    "x": (pa.float32(), lambda n: n / 4),
    "price": (pa.decimal128(9, 2), lambda n: Decimal(n * 50).scaleb(-2)),
    "s": (pa.string(), lambda n: f"{'a%_'[n % 3]}{n}"),
    "d": (pa.date32(), lambda n: date(2024, 1 + n, 1)),
    "at": (pa.time64("us"), lambda n: time(n, 30)),
    "ts": (pa.timestamp("us"), lambda n: datetime(2024, 1, 1, n, 0, 0, n)),
    "tz": (pa.timestamp("us", "UTC"), lambda n: datetime(2024, 1, 1, n, tzinfo=UTC)),
}
ROWS = pa.schema([(name, kind) for name, (kind, _) in VALUES.items()])
COMPARISONS = ex.EqualTo, ex.LessThan, ex.LessThanOrEqual
COMPARISONS += ex.GreaterThan, ex.GreaterThanOrEqual


def rows(*numbers):
    columns = {name: list(map(value, numbers)) for name, (_, value) in VALUES.items()}
    return pa.table(columns, schema=ROWS)


def random_filter(rng, depth=2):
    if depth > 0 and rng.random() < 0.5:
        both = random_filter(rng, depth - 1), random_filter(rng, depth - 1)
        return rng.choice([ex.And(*both), ex.Or(*both), ex.Not(both[0])])
    name = rng.choice(list(VALUES))
    one, other = map(VALUES[name][1], rng.sample(range(12), 2))
    choices = [kind(name, one) for kind in COMPARISONS]
    choices += [ex.In(name, [one, other]), ex.IsNull(name), ex.NotNull(name)]
    return rng.choice(
        choices + [ex.StartsWith(name, one[:1])] * 4 if name == "s" else choices
    )


def test_plans_agree_with_pyiceberg(rest, catalog):
    table = catalog.create_table("ns.t", ROWS)
    for number in range(0, 12, 2):
        table.append(rows(number, number + 1))

    rng = random.Random(1)
    sizes = set()
    for _ in range(150):
        wanted = random_filter(rng)
        text = wanted.model_dump_json()
        ours = paths(rest, filter=json.loads(text))
        theirs = planned_by(table, row_filter=wanted)

        # NaN passes NOT (x < 1), and PyIceberg's files do not say that they have none.
        if '"not"' in text and '"x"' in text:
            assert set(ours) >= set(theirs), wanted
        else:
            assert ours == theirs, wanted
        sizes.add(len(ours))
    assert sizes == set(range(7))


def test_pyiceberg_reads_through_our_plans(catalog, remote, gateway, rest):
    table = catalog.create_table("ns.t", CLICKS)
    assert ids_in(remote.load_table("ns.t")) == []
    with table.update_spec() as change:
        change.add_identity("page")
    table.append(clicks(1, 2))
    first = table.current_snapshot().snapshot_id
    table.append(clicks(3, 4))

    assert remote.supports_server_side_planning()
    table = remote.load_table("ns.t")
    assert ids_in(table) == [1, 2, 3, 4]
    assert table.scan("id > 1 and page != '/3'").to_arrow()["id"].to_pylist() == [4, 2]
    assert table.scan("ID > 1", case_sensitive=False, snapshot_id=first).count() == 1


def test_partition_values_and_statistics(rest, catalog):
    table = catalog.create_table("ns.t", ROWS)
    with table.update_spec() as change:
        for name in VALUES:
            change.add_identity(name)
    table.append(rows(4))
    [file] = files(rest, stats_fields=["n", "s"], select=["x", "_file"])
    assert json.dumps(file["partition"][:3]) == '[-1, 1.0, "2.00"]'
    assert file["partition"][3:6] == ["%4", "2024-05-01", "04:30:00"]
    assert file["partition"][6:] == [
        "2024-01-01T04:00:00.000004",
        "2024-01-01T04:00:00+00:00",
    ]
    assert (file["spec-id"], file["record-count"], file["split-offsets"]) == (1, 1, [4])
    assert file["null-value-counts"] == {"keys": [1, 4], "values": [0, 0]}
    assert file["lower-bounds"] == {"keys": [1, 4], "values": ["ffffffff", "2534"]}
    assert "value-counts" not in files(rest)[0]


def test_each_form_of_expression(rest, register):
    """Each file is a partition, and is named for its values."""
    partitions = {"one": (1.0, 1), "two": (2.0, 2), "null": (None, None)}
    partitions["nan"] = (float("nan"), 3)
    entries = [{"path": name, "partition": p} for name, p in partitions.items()]
    register(
        {"x": "double", "d": "date", "b": "binary"},
        lambda writer: [writer.manifest(entries, ["double", "int"])],
        [[(1, "identity"), (2, "identity")]],
    )
    x, everything = {"type": "reference", "name": "x"}, "nan null one two"
    listed = {"type": "literals", "values": [1, 5], "data-type": "double"}
    bucket = {"type": "transform", "transform": "bucket[2]", "term": "d"}
    for expression, expected in [
        (True, everything),
        ({"type": "false"}, ""),
        ({"type": "not", "child": False}, everything),
        (compare("not-eq", "x", 1), "nan null two"),
        (compare("lt-eq", "x", {"type": "literal", "value": 1}), "one"),
        ({"type": "not", "child": compare("gt", "x", 1)}, "nan null one"),
        ({"type": "gt", "left": 2, "right": x}, "one"),
        ({"type": "gt-eq", "left": 2, "right": x}, "one two"),
        ({"type": "eq", "left": {"type": "reference", "id": 2}, "right": 2}, "two"),
        (compare("eq", "d", "1970-01-02"), "one"),
        ({"type": "in", "child": x, "values": listed}, "one"),
        ({"type": "not-in", "term": "x", "values": [1, 2]}, "nan null"),
        ({"type": "in", "term": "x", "values": []}, ""),
        ({"type": "is-nan", "child": x}, "nan"),
        ({"type": "not-nan", "term": "x"}, "null one two"),
        ({"type": "is-null", "term": "x"}, "null"),
        ({"type": "not", "child": compare("eq", bucket, 0)}, everything),
        (compare("eq", "b", "00ff"), everything),
    ]:
        assert " ".join(paths(rest, filter=expression)) == expected, expression

    for request in [
        {"filter": compare("eq", "X", 1)},
        {"filter": compare("eq", "d", "soon")},
        {"filter": compare("like", "x", 1)},
        {"filter": compare("eq", "x", None)},
        {"filter": compare("starts-with", "x", "1")},
        {"filter": {"type": "and", "left": True}},
        {"filter": {"type": "in", "term": "x", "values": 1}},
        {"filter": "x = 1"},
        {"select": ["absent"]},
        {"stats_fields": ["X"]},
        {"snapshot_id": 1},
        {"start_snapshot_id": 1},
        {"case_sensitive": "no"},
    ]:
        assert plan(rest, **request).error[0] == 400, request
    assert paths(rest, filter=compare("eq", "X", 1), case_sensitive=False) == ["one"]


def test_delete_files_and_pages(rest, register):
    names = [f"{n:02}" for n in range(40)]
    vector = {"content": 1, "format": "PUFFIN", "offset": 4, "length": 9}
    deletes = [
        {"path": "vector", "referenced": "39"} | vector,
        {"path": "equal", "content": 2, "equality_ids": [1]},
    ]
    register(
        {"s": "string"},
        lambda writer: [
            writer.manifest([{"path": n} for n in names[:25]], sequence=1),
            writer.manifest(deletes, content=1, sequence=2),
            writer.manifest([{"path": n} for n in names[25:]], sequence=2),
        ],
    )
    bulky = compare("not-eq", "s", "x" * 150_000)
    replies = list(pages(rest, plan(rest, filter=bulky).ok()))
    assert [len(page["file-scan-tasks"]) for page in replies] == [14, 14, 12]

    found = [
        (task["data-file"]["file-path"], page["delete-files"][index])
        for page in replies
        for task in page["file-scan-tasks"]
        for index in task.get("delete-file-references", [])
    ]
    assert [(name, file["file-path"]) for name, file in found] == [
        *((name, "equal") for name in names[:25]),
        ("39", "vector"),
    ]
    assert found[0][1]["equality-ids"] == [1]
    assert found[-1][1].items() >= {
        ("content", "position-deletes"),
        ("referenced-data-file", "39"),
        ("content-offset", 4),
        ("content-size-in-bytes", 9),
    }
    assert replies[2]["file-scan-tasks"][0]["residual-filter"] == bulky
    status = rest.get(f"{PATH}/plan/{replies[0]['plan-id']}").ok()
    assert status == {"status": "cancelled"}


def test_files_inherit_row_ids(rest, register):
    entries = [
        {"path": "a", "rows": 5},
        {"path": "gone", "rows": 7, "status": 2},
        {"path": "own", "rows": 3, "first_row": 9},
        {"path": "b"},
    ]
    register({"n": "int"}, lambda writer: [writer.manifest(entries, first_row=100)])
    assert [file["first-row-id"] for file in files(rest)] == [100, 9, 105]


def test_a_plan_stays_with_its_snapshot(rest, catalog):
    table = catalog.create_table("ns.t", CLICKS)
    empty = plan(rest).ok()
    table.append(clicks(1))
    table.append(clicks(2))
    before = planned_by(table)
    first = plan(rest, min_rows_requested=1).ok()
    assert len(first["file-scan-tasks"]) == 1

    table.overwrite(clicks(3))
    with table.update_schema() as change:
        change.rename_column("id", "key")
    tasks = [task for page in pages(rest, first) for task in page["file-scan-tasks"]]
    assert sorted(task["data-file"]["file-path"] for task in tasks) == before
    for result in empty, first:
        path = f"{PATH}/plan/{result['plan-id']}"
        assert rest.get(path).ok() | {"plan-id": result["plan-id"]} == result
        assert rest.delete(path).status == 204

    old = {"snapshot_id": table.snapshots()[1].snapshot_id}
    assert len(paths(rest, **old, filter=compare("eq", "key", 1))) == 1
    old |= {"filter": compare("eq", "id", 1)}
    assert len(paths(rest, **old, use_snapshot_schema=True)) == 1
    assert plan(rest, **old).status == 400

    catalog.drop_table("ns.t")
    catalog.create_table("ns.t", CLICKS)
    for token in first["plan-id"], "7b", "00", "nonsense":
        for reply in (
            rest.get(f"{PATH}/plan/{token}"),
            rest.delete(f"{PATH}/plan/{token}"),
        ):
            assert reply.error[:2] == (404, "NoSuchPlanIdException")
        reply = rest.post(f"{PATH}/tasks", {"plan-task": token})
        assert reply.error[:2] == (404, "NoSuchPlanTaskException")


def test_an_incremental_scan_takes_only_appends(rest, catalog):
    merging = {"commit.manifest-merge.enabled": "true"}
    merging["commit.manifest.min-count-to-merge"] = "2"
    table = catalog.create_table("ns.t", CLICKS, properties=merging)
    for number in 1, 2, 3:
        table.append(clicks(number, -number))
    table.delete("id = -3")
    table.append(clicks(4))
    ids = [snapshot.snapshot_id for snapshot in table.snapshots()]

    found = files(
        rest, start_snapshot_id=ids[0], end_snapshot_id=ids[-1], stats_fields=["id"]
    )
    assert sorted(f["upper-bounds"]["values"][0][:2] for f in found) == [
        "02",
        "03",
        "04",
    ]
    assert plan(rest, start_snapshot_id=ids[2], end_snapshot_id=ids[1]).status == 400


def test_each_step_needs_the_privileges(rest, catalog, gateway, grant, token):
    table = catalog.create_table("ns.t", CLICKS)
    table.append(clicks(1))
    plan_id = plan(rest).ok()["plan-id"]
    with closing(Rest(gateway, token)) as client:
        for what, allowed in (("table", "ns.t"), False), (("storage", "disk"), True):
            grant("select", *what)
            for reply in (
                plan(client),
                client.get(f"{PATH}/plan/{plan_id}"),
                client.post(f"{PATH}/tasks", {"plan-task": plan_id}),
            ):
                assert reply.status == (200 if allowed else 403)
