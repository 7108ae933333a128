"""Iceberg in SQL, on files written by hand: deletes, old and new versions, damage."""

import gzip
import json
import math
import struct
from pathlib import Path

import psycopg
import pytest
from iceberg_writer import CODECS, SYNC, Writer, array, container, deflate, varint

FILE_PATH = 2147483546
int32, int64 = struct.Struct("<i").pack, struct.Struct("<q").pack
float32, float64 = struct.Struct("<f").pack, struct.Struct("<d").pack


@pytest.fixture
def writer(lake_folder):
    return Writer(lake_folder)


@pytest.fixture
def register(query, writer):
    def register(contents):
        if isinstance(contents, dict):
            contents = json.dumps(contents).encode()
        path = writer.write(".metadata.json", contents)
        query("SELECT catalog.drop_table('t', if_exists => true)")
        query("SELECT catalog.register_table('t', %s)", str(path))
        return path

    return register


@pytest.fixture
def plan(query):
    statement = "SELECT file_path FROM catalog.iceberg_files('t', %s) ORDER BY 1"
    return lambda where=None: " ".join(path for (path,) in query(statement, where))


def assert_refused(plan, sqlstate, *words, where=None):
    with pytest.raises(psycopg.Error) as caught:
        plan(where)
    assert caught.value.sqlstate == sqlstate, str(caught.value)
    for word in words:
        assert str(word) in str(caught.value)


@pytest.mark.parametrize("codec", CODECS)
def test_codecs(writer, register, plan, codec):
    writer.codec = codec
    files = [{"path": "a"}, {"path": "b" * 200_000}, {"path": "c", "status": 2}]
    register(writer.metadata({"id": "long"}, [writer.manifest(files)]))
    assert plan() == "a " + "b" * 200_000


def test_version_1_gzipped_without_a_manifest_list(writer, register, plan, query):
    files = [{"path": "a", "partition": [1]}, {"path": "b", "partition": [2]}]
    manifest = writer.manifest(files, ["int"])
    document = writer.metadata(
        {"id": "int"}, [manifest], [[(1, "identity")]], version=1
    )
    register(gzip.compress(json.dumps(document).encode()))

    assert plan("id = 2") == "b"
    assert query("SELECT catalog.iceberg_metadata('t')") == [(document,)]
    assert query(
        "SELECT snapshot_id, parent_id, sequence_number"
        " FROM catalog.iceberg_snapshots('t')"
    ) == [(2**63 - 1, None, 0)]
    assert query(
        "SELECT size_bytes, added_files FROM catalog.iceberg_manifests('t')"
    ) == [(manifest["length"], None)]


def test_deletes(writer, register, query):
    def position(path, partition=1, **more):
        return {"path": path, "content": 1, "partition": [partition], **more}

    def equality(path, **more):
        return {
            "path": path,
            "content": 2,
            "equality_ids": [2],
            "partition": [1],
            **more,
        }

    data = [
        {"path": "a", "partition": [1], "sequence": 1},
        {"path": "b", "partition": [1]},
        {"path": "c", "partition": [2], "sequence": 1},
        {"path": "d", "partition": [1], "sequence": 3},
        {"path": "v", "partition": [1], "sequence": 1},
    ]
    bounds = {2: int64(5), 3: int64(5)}
    deletes = [
        position("pos"),
        position("pos-gone", status=2),
        position("pos-b", referenced="b"),
        position("pos-a", lower={FILE_PATH: b"a"}, upper={FILE_PATH: b"a"}),
        position("pos-b-c", lower={FILE_PATH: b"b"}, upper={FILE_PATH: b"c"}),
        position("pos-null", partition=None),
        position("dv", format="PUFFIN", referenced="v", offset=4, length=40),
        equality("eq", lower=bounds, upper=bounds),
    ]
    manifests = [
        writer.manifest(data, ["int"], sequence=2),
        writer.manifest(deletes, ["int"], content=1, sequence=2),
        writer.manifest([equality("eq-all")], spec=1, content=1, sequence=3),
        writer.manifest([equality("eq-other")], ["int"], spec=2, content=1, sequence=9),
    ]
    columns = {"k": "int", "id": "long", "other": "long"}
    specs = [[(1, "identity")], [], [(1, "bucket[4]")]]
    register(writer.metadata(columns, manifests, specs, version=3))

    def attached(where):
        statement = "SELECT file_path, delete_files FROM catalog.iceberg_files('t', %s)"
        rows = query(statement, where)
        return {path: {d["file_path"]: d for d in files} for path, files in rows}

    assert {path: set(files) for path, files in attached(None).items()} == {
        "a": {"pos", "pos-a", "eq", "eq-all"},
        "b": {"pos", "pos-b", "pos-b-c", "eq-all"},
        "c": {"eq-all"},
        "d": set(),
        "v": {"dv", "eq", "eq-all"},
    }
    vector = attached(None)["v"]["dv"]
    assert (vector["content"], vector["content_offset"]) == ("deletion_vector", 4)
    assert attached("id = 5")["a"]["eq"]["equality_ids"] == [2]
    assert "eq" not in attached("id = 6")["a"]
    assert "eq" in attached("other = 6")["a"]


@pytest.mark.parametrize(
    ("kind", "bound", "shown", "keeps", "prunes"),
    [
        ("long", int32(-7), -7, "c < -6.5 AND c > -1e30", "c = -7.5 OR c > 1e30"),
        ("float", float32(0.1), 0.1, "c = 0.1", "c <> 0.1"),
        ("double", float32(-0.0), 0, "c = 0", "c < 0 OR c > 0"),
        ("double", float64(-math.inf), "-Infinity", "c < -1e999", "c >= -1e999"),
        ("decimal(9, 2)", b"\xff\x6a", -1.5, "c = -1.50 AND c < 1e60", "c <= -1.501"),
        ("boolean", b"\1", True, "c", "NOT c"),
        ("time", int64(61 * 10**6), "00:01:01", "c = '0:1:1'", "c > '00:01:01'"),
        (
            "timestamp",
            int32(1),
            "1970-01-02 00:00:00",
            "c = DATE '1970-01-02'",
            "c < '1970-01-02'",
        ),
        (
            "timestamptz",
            int64(0),
            "1970-01-01 00:00:00",
            "c = '1970-01-01 02:00+02'",
            "c >= '1970-01-01 00:00:00.0000001'",
        ),
        (
            "timestamp_ns",
            int64(-1),
            "1969-12-31 23:59:59.999999999",
            "c < '1970-01-01'",
            "c < '1969-12-31 23:59:59.999999999'",
        ),
        ("binary", b"ab", "6162", "c = 'ab'", "c > 'ab'"),
        ("string", b"\xc3\xa9t", "\xe9t", "c LIKE '\xe9_'", "c NOT LIKE '\xe9%'"),
    ],
)
def test_bounds(writer, register, plan, query, kind, bound, shown, keeps, prunes):
    file = {"path": "a", "lower": {1: bound}, "upper": {1: bound}, "nans": {1: 0}}
    register(writer.metadata({"c": kind}, [writer.manifest([file])], version=3))
    assert query("SELECT lower_bounds FROM catalog.iceberg_files('t')") == [
        ({"c": shown},)
    ]
    assert (plan(keeps), plan(prunes)) == ("a", "")


# The specification's own examples.
@pytest.mark.parametrize(
    ("kind", "literal", "hashed"),
    [
        ("int", "34", 2017239379),
        ("decimal(4,2)", "14.2", -500754589),
        ("date", "'2017-11-16'", -653330422),
        ("time", "'22:31:08'", -662762989),
        ("timestamptz", "'2017-11-16T14:31:08-08:00'", -2047944441),
        ("timestamp_ns", "'2017-11-16T22:31:08.000001001'", -1207196810),
        ("string", "'iceberg'", 1210000089),
        ("uuid", "'f79c3e09-677c-4bbd-a479-3f349cb785e7'", 1488055340),
    ],
)
def test_buckets(writer, register, plan, kind, literal, hashed):
    bucket = hashed & 0x7FFFFFFF
    files = [
        {"path": "a", "partition": [bucket]},
        {"path": "b", "partition": [bucket + 1]},
    ]
    specs = [[(1, f"bucket[{2**31 - 1}]")]]
    register(writer.metadata({"c": kind}, [writer.manifest(files, ["int"])], specs))
    assert (plan(f"c = {literal}"), plan(f"c <> {literal}")) == ("a", "a b")


def test_nulls_and_nans(writer, register, plan):
    one, nan = {1: float64(1)}, {1: float64(math.nan)}
    files = [
        {"path": "nans", "values": {1: 2}, "nulls": {1: 0}, "nans": {1: 2}},
        {"path": "nulls", "values": {1: 2}, "nulls": {1: 2}},
        {"path": "old", "lower": nan, "upper": one},
        {"path": "one", "nulls": {1: 0}, "nans": {1: 0}, "lower": one, "upper": one},
    ]
    register(writer.metadata({"c": "double"}, [writer.manifest(files)]))
    assert plan("c IS NULL") == "nulls old"
    assert plan("c IS NOT NULL") == "nans old one"
    assert plan("c = 'NaN'") == plan("c <> 1") == "nans old"
    assert plan("c > 2") == plan("NOT c < 2") == "nans old"
    assert plan("c < 0") == "old"
    assert plan("c NOT IN (2, NULL)") == plan("c = NULL") == ""


def test_a_field_of_a_null_struct_is_null(writer, register, plan):
    field = {"id": 2, "name": "x", "type": "double", "required": True}
    files = [
        {"path": "full", "rows": 2, "values": {2: 2}, "nulls": {2: 0}},
        {"path": "gaps", "rows": 3, "values": {2: 2}, "nulls": {2: 0}},
    ]
    columns = {"s": {"type": "struct", "fields": [field]}}
    register(writer.metadata(columns, [writer.manifest(files)]))
    assert plan("`s.x` IS NULL") == "gaps"


def test_nan_is_above_every_number(writer, register, plan):
    ones = {"lower": {1: float64(1)}, "upper": {1: float64(1)}}
    files = [
        {"path": "counted", "nans": {1: 1}, **ones},
        {"path": "uncounted", **ones},
    ]
    manifests = [
        writer.manifest(files),
        writer.manifest([{"path": "part", "partition": [math.nan]}], ["double"], 1),
    ]
    register(writer.metadata({"c": "double"}, manifests, [[], [(1, "identity")]]))
    assert (plan("c > 2"), plan("c <= 0")) == ("counted part", "")


@pytest.mark.parametrize(
    "kind",
    ["unknown", "variant", "fixed[4]", "geometry(srid:4326)", "geography(x, karney)"],
)
def test_other_types(writer, register, plan, kind):
    file = {"path": "a", "lower": {1: b"zzzz"}, "upper": {1: b"zzzz"}}
    register(writer.metadata({"c": kind}, [writer.manifest([file])], version=3))
    assert plan("c IS NULL") == "a"


def test_what_cannot_prune(writer, register, plan):
    specs = [[(1, "void"), (1, "zorder"), (2, "day"), (9, "identity")]]
    file = {"path": "a", "partition": [None, 7, 0, "dropped"], "lower": {1: b"odd"}}
    manifest = writer.manifest([file], ["int", "int", "int", "string"])
    register(writer.metadata({"c": "int", "ts": "timestamp"}, [manifest], specs))
    assert plan("c = 1") == "a"
    # Old Java writers put the last day of 1969 into the first of 1970.
    assert (plan("ts = '1969-12-31 12:00'"), plan("ts < '1969-12-31'")) == ("a", "")


def test_a_summary_spares_reading_a_manifest(writer, register, plan):
    summary = {"has_null": False, "lower": int32(10), "upper": int32(20)}
    manifest = writer.manifest([], ["int"], summaries=[summary])
    register(writer.metadata({"c": "int"}, [manifest], [[(1, "truncate[10]")]]))
    Path(manifest["path"]).unlink()
    assert plan("c < 10 OR c > 29 OR c IS NULL") == ""
    assert_refused(plan, "58030", manifest["path"], where="c = 29")


def test_bad_arguments(writer, register, plan, query):
    register(writer.metadata({"c": "int", "v": "variant"}, [], version=3))
    assert_refused(plan, "42703", "nope", where="nope = 1")
    assert_refused(plan, "22P02", '"c"', where="c = 'x'")
    assert_refused(plan, "42601", "LIKE", where="c LIKE 'x'")
    assert_refused(plan, "42601", "variant", where="v = 'x'")
    assert_refused(query, "42704", where="SELECT catalog.iceberg_files('t', NULL, 5)")
    query("SELECT catalog.create_table('h', 'a int', location => '/h')")
    assert_refused(query, "42809", where="SELECT catalog.iceberg_metadata('h')")


def test_paths_in_metadata_stay_beneath_a_root(writer, register, plan, tmp_path):
    register(
        writer.metadata({"c": "int"}, [Writer(tmp_path).manifest([{"path": "a"}])])
    )
    assert_refused(plan, "42501")


@pytest.mark.parametrize("codec", CODECS)
def test_a_damaged_manifest(writer, register, plan, codec):
    writer.codec = codec
    manifest = writer.manifest([{"path": "a"}, {"path": "b"}])
    register(writer.metadata({"c": "int"}, [manifest]))
    path = Path(manifest["path"])
    whole = path.read_bytes()
    for length in [0, 3, 100, *range(len(whole) - 120, len(whole))]:
        path.write_bytes(whole[:length])
        assert_refused(plan, "22000", path)
    path.write_bytes(whole[:-1] + b"?")
    assert_refused(plan, "22000", path, "sync marker")


@pytest.mark.parametrize("total", ["total-data-files", "total-delete-files"])
def test_a_manifest_list_cut_between_blocks(writer, register, plan, dbname, total):
    listed = {"added": 1, "existing": 1, "content": int("delete" in total)}
    small = writer.manifest([], **listed)
    large = small | {"summaries": [{"has_null": True, "lower": bytes(16000)}]}
    document = writer.metadata({"c": "int"}, [large, small, small])
    document["snapshots"][0]["summary"] = {total: "6"}
    register(document)
    path = Path(document["snapshots"][0]["manifest-list"])
    pieces = path.read_bytes().split(SYNC)

    def cut(blocks):
        path.write_bytes(SYNC.join(pieces[: blocks + 1]) + SYNC)

    for blocks in (0, 1):
        cut(blocks)
        assert_refused(plan, "22000", path, "fewer files")

    # A list that ends in a small block may be whole, and its summary wrong.
    warnings = []
    with psycopg.connect(dbname=dbname) as connection:
        connection.add_notice_handler(lambda n: warnings.append(n.message_primary))
        for blocks in (3, 2):
            cut(blocks)
            connection.execute("SELECT catalog.iceberg_files('t')")
            assert [str(path) in each for each in warnings] == [True] * (3 - blocks)


def test_bad_avro(writer, register, plan):
    document = writer.metadata({"c": "int"}, [])
    register(document)
    path = Path(document["snapshots"][0]["manifest-list"])
    endless = {"type": "record", "name": "r", "fields": [{"name": "f", "type": "r"}]}
    for problem, contents in {
        "too many values": container(array("null"), [(1, varint(2**62))]),
        "nested too deeply": container(endless, [(1, bytes(99))]),
        "end of data": container("bytes", [(1, varint(2**40))]),
        "beyond the limit": container(
            "int", [(1, deflate(bytes(65 << 20)))], "deflate"
        ),
        "damaged": container("int", [(1, b"\xff" * 9)], "snappy"),
        "codec": container("int", [], "xz"),
        "unknown type": container("what", []),
        "field 500": container("int", [(1, varint(1))]),
    }.items():
        path.write_bytes(contents)
        assert_refused(plan, "22000", path, problem)


def test_bad_metadata(writer, register, plan):
    good = writer.metadata({"c": "int"}, [])
    for contents in [
        b"",
        b"[]",
        b'{"format-version": 2',
        b"\xff\0",
        gzip.compress(json.dumps(good).encode())[:-9],
        good | {"snapshots": [1]},
        good | {"current-snapshot-id": 2**63},
        good | {"current-snapshot-id": 3},
        good | {"current-schema-id": 3},
        writer.metadata({"c": "tinyint"}, []),
    ]:
        assert_refused(plan, "22000", register(contents))
    assert_refused(plan, "0A000", register(good | {"format-version": 4}))

    path = register(good)
    with path.open("wb") as file:
        file.truncate(129 << 20)
    assert_refused(plan, "54000", path)
    path.unlink()
    assert_refused(plan, "58030", path)
