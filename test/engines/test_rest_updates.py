"""Each requirement and update action, in each format version.

Every file written here must parse in PyIceberg, unless it is a view's, and in Iceberg's
Java, unless it is of version 3.
"""

import itertools
import json
import os
import subprocess
import time
import uuid
from pathlib import Path

import pytest
from pyiceberg.table.metadata import TableMetadataUtil
from rest import SCHEMA, file_of, files_beside, hyphenated, requirement, update
from trino import HOME

BIG = 2**63 - 1
ID, PAGE = SCHEMA["fields"]
UUID = str(uuid.uuid4())
NAMES = (f"t{n}" for n in itertools.count())
in_each_version = pytest.mark.parametrize("version", [1, 2, 3])


@pytest.fixture(scope="module")
def for_java(tmp_path_factory):
    """A folder of metadata files, all of which one JVM parses at the end."""
    folder = tmp_path_factory.mktemp("metadata")
    yield folder
    command = [
        f"{os.environ['JAVA_HOME']}/bin/java",
        *("-XX:TieredStopAtLevel=1", "-cp", f"{HOME}/plugin/iceberg/*:{HOME}/lib/*"),
        *(Path(__file__).with_name("ParseMetadata.java"), folder),
    ]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.stdout == f"{len(list(folder.iterdir()))}\n", done.stderr


class Subject:
    """A table or a view, whose every reply is compared with its file."""

    def __init__(self, rest, for_java, kind, **request):
        self.rest, self.for_java = rest, for_java
        name = next(NAMES)
        self.path = f"namespaces/ns/{kind}/{name}"
        body = {"name": name, "schema": SCHEMA} | hyphenated(request)
        self.accept(rest.post(f"namespaces/ns/{kind}", body))

    def accept(self, reply):
        self.result = reply.ok()
        self.metadata = self.result["metadata"]
        text = file_of(self.result).read_text()
        assert json.loads(text) == self.metadata
        if "view-uuid" not in self.metadata:
            TableMetadataUtil.parse_raw(text)
        if self.metadata["format-version"] < 3:
            (self.for_java / file_of(self.result).name).write_text(text)
        return self.metadata

    def send(self, updates, requirements):
        body = {"requirements": requirements, "updates": updates}
        return self.rest.post(self.path, body)

    def commit(self, *updates, requirements=()):
        return self.accept(self.send(updates, requirements))

    def refuses(self, status, message, *updates, requirements=()):
        """What came before the mistake in the same commit must be undone too."""
        files = files_beside(self.result)
        first = update("set-properties", updates={"undone": "yes"})
        error = self.send([first, *updates], requirements).error
        assert (error[0], message in error[2]) == (status, True), (error, updates)
        assert self.rest.get(self.path).ok() == self.result
        assert files_beside(self.result) == files

    def ids(self, array, key):
        return [item[key] for item in self.metadata[array]]

    def snapshot(self, number, step=1, **members):
        """An add-snapshot that is so many steps ahead, and adds ten rows."""
        snapshot = {
            "snapshot-id": number,
            "timestamp-ms": int(time.time() * 1000),
            "manifest-list": f"/nowhere/{number}.avro",
            "summary": {"operation": "append"},
        }
        if "last-sequence-number" in self.metadata:
            snapshot["sequence-number"] = self.metadata["last-sequence-number"] + step
        if "next-row-id" in self.metadata:
            first = self.metadata["next-row-id"] + 10 * (step - 1)
            snapshot |= {"first-row-id": first, "added-rows": 10}
        return update("add-snapshot", snapshot=snapshot | hyphenated(members))

    def append(self, *numbers):
        for number in numbers:
            self.commit(self.snapshot(number), ref(number))


@pytest.fixture
def create(rest, for_java):
    def create(version, **request):
        properties = {"format-version": str(version)} | request.pop("properties", {})
        return Subject(rest, for_java, "tables", properties=properties, **request)

    return create


@pytest.fixture
def table(create, version):
    return create(version)


def ref(number, name="main", kind="branch", **limits):
    members = {"ref_name": name, "type": kind, "snapshot_id": number}
    return update("set-snapshot-ref", **members, **limits)


def column(number, name, kind, **members):
    field = {"id": number, "name": name, "type": kind, "required": False}
    return field | hyphenated(members)


def struct(*fields, **members):
    return {"type": "struct", "fields": list(fields)} | hyphenated(members)


def array(number, element):
    return hyphenated(
        {"type": "list", "element_id": number, "element": element}
        | {"element_required": True}
    )


def schema(*fields, **members):
    return update("add-schema", schema=struct(*fields, **members))


def part(source, transform, name="p", **members):
    field = {"source-id": source, "transform": transform, "name": name}
    return field | hyphenated(members)


def spec(*fields):
    return update("add-spec", spec={"spec-id": 77, "fields": fields})


def key(source, transform="identity", direction="asc"):
    field = {"source-id": source, "transform": transform, "direction": direction}
    return field | {"null-order": "nulls-last"}


def order(*fields):
    return update("add-sort-order", sort_order={"order-id": 77, "fields": fields})


USE_SCHEMA = update("set-current-schema", schema_id=-1)
USE_SPEC = update("set-default-spec", spec_id=-1)
USE_ORDER = update("set-default-sort-order", sort_order_id=-1)


@in_each_version
def test_requirements(table):
    table.append(BIG)
    table.commit(schema(ID, PAGE, column(3, "c", "int")), USE_SCHEMA)
    table.commit(spec(part(1, "identity")), USE_SPEC, order(key(1)), USE_ORDER)
    for kind, member, right, wrong in [
        ("table-uuid", "uuid", table.metadata["table-uuid"].upper(), UUID),
        ("ref-snapshot-id", "snapshot-id", BIG, BIG - 1),
        ("ref-snapshot-id", "snapshot-id", BIG, None),
        ("last-assigned-field-id", "last-assigned-field-id", 3, 2),
        ("current-schema-id", "current-schema-id", 1, 0),
        ("last-assigned-partition-id", "last-assigned-partition-id", 1000, 999),
        ("default-spec-id", "default-spec-id", 1, 0),
        ("default-sort-order-id", "default-sort-order-id", 1, 0),
    ]:
        given = requirement(f"assert-{kind}", ref="main")
        table.commit(requirements=[given | {member: right}])
        table.refuses(409, "Requirement failed", requirements=[given | {member: wrong}])
        table.refuses(400, "must be", requirements=[given | {member: []}])

    absent = requirement("assert-ref-snapshot-id", ref="other")
    table.commit(requirements=[absent])
    for status, message, *given in [
        (409, "other is missing", absent | {"snapshot-id": BIG}),
        (409, "already exists", requirement("assert-create")),
        (400, "Invalid create", requirement("assert-create"), absent),
        (400, "against a table", requirement("assert-view-uuid", uuid=UUID)),
        (400, "Unrecognized", requirement("assert-nothing")),
    ]:
        table.refuses(status, message, requirements=given)


@in_each_version
def test_a_new_table_is_numbered_afresh(create, version):
    nested = column(9, "s", struct(column(4, "l", array(2, "int"))))
    metadata = create(
        version,
        schema=struct(nested, ID | {"id": 7}, identifier_field_ids=[7], schema_id=5),
        partition_spec={"spec-id": 3, "fields": [part(7, "bucket[4]", field_id=2000)]},
        write_order={"order-id": 9, "fields": [key(7)]},
    ).metadata
    nested = column(1, "s", struct(column(3, "l", array(4, "int"))))
    assert metadata["schemas"] == [
        struct(nested, ID | {"id": 2}, identifier_field_ids=[2], schema_id=0)
    ]
    fields = [part(2, "bucket[4]", field_id=1000)]
    assert metadata["partition-specs"] == [{"spec-id": 0, "fields": fields}]
    assert metadata["sort-orders"] == [{"order-id": 1, "fields": [key(2)]}]
    assert (metadata["last-column-id"], metadata["last-partition-id"]) == (4, 1000)
    assert metadata.get("partition-spec") == (fields if version == 1 else None)
    assert metadata.get("last-sequence-number") == (0 if version > 1 else None)
    assert metadata.get("next-row-id") == (0 if version == 3 else None)
    assert "format-version" not in metadata["properties"]


@in_each_version
def test_a_table_is_made_from_updates(table, version, engine_warehouse):
    table.path += "_staged"
    metadata = table.commit(
        update("assign-uuid", uuid=UUID),
        update("upgrade-format-version", format_version=version),
        *(schema(ID | {"id": 5}), USE_SCHEMA, spec(), USE_SPEC, order(), USE_ORDER),
        update("set-location", location=f"file:{engine_warehouse}/staged/"),
        *(table.snapshot(1), ref(1)),
        requirements=[requirement("assert-create")],
    )
    assert (metadata["table-uuid"], metadata["format-version"]) == (UUID, version)
    assert metadata["location"] == f"file:{engine_warehouse}/staged"
    assert (metadata["last-column-id"], metadata["default-sort-order-id"]) == (5, 0)
    assert (metadata["current-snapshot-id"], metadata["metadata-log"]) == (1, [])


@in_each_version
def test_ids_are_assigned_and_reused(table):
    first, second = part(1, "identity", "id"), part(2, "Bucket[8]")
    for items, id_key, current, use, original, one, two in [
        ("schemas", "schema-id", "current-schema-id", USE_SCHEMA, schema(ID, PAGE),
         schema(ID, PAGE, column(9, "c", "int")), schema(ID, PAGE | {"doc": "d"})),
        ("partition-specs", "spec-id", "default-spec-id", USE_SPEC, spec(),
         spec(first), spec(first, second)),
        ("sort-orders", "order-id", "default-sort-order-id", USE_ORDER, order(),
         order(key(1)), order(key(1, direction="desc"))),
    ]:  # fmt: skip
        table.refuses(400, "has been added", use)
        assert table.commit(one, two, use)[current] == 2
        assert table.commit(one, use)[current] == 1
        assert table.commit(original)[current] == 1
        assert table.commit(original, use)[current] == 0
        [member] = use.keys() - {"action"}
        assert table.commit(use | {member: 2})[current] == 2
        table.refuses(400, "unknown", use | {member: 3})
        assert table.ids(items, id_key) == [0, 1, 2]

    assert table.metadata["last-column-id"] == 9
    assert table.metadata["last-partition-id"] == 1001
    assert table.metadata["partition-specs"][2]["fields"] == [
        first | {"field-id": 1000},
        second | {"field-id": 1001, "transform": "bucket[8]"},
    ]
    for action, member, items, id_key in [
        ("remove-schemas", "schema-ids", "schemas", "schema-id"),
        ("remove-partition-specs", "spec-ids", "partition-specs", "spec-id"),
    ]:
        table.refuses(400, "Cannot remove the", update(action, **{member: [0, 2]}))
        table.commit(update(action, **{member: [1, 8]}))
        assert table.ids(items, id_key) == [0, 2]


@in_each_version
def test_the_schema_must_fit_the_layout(table):
    table.commit(spec(part(2, "truncate[2]")), USE_SPEC, order(key(1)), USE_ORDER)
    table.refuses(400, "for partition field", schema(ID), USE_SCHEMA)
    table.refuses(400, "for sort field", schema(PAGE), USE_SCHEMA)

    # Java could not load the table, though the spec is no longer in force.
    table.commit(spec(), USE_SPEC)
    clash = schema(ID, PAGE, column(3, "p", "int"))
    table.refuses(400, "sourced from different field", clash, USE_SCHEMA)


@in_each_version
def test_snapshots_and_their_log(table, version):
    table.append(1, BIG)
    table.commit(table.snapshot(3), ref(3), table.snapshot(4, step=2), ref(4))
    table.commit(table.snapshot(5), ref(5, "b", min_snapshots_to_keep=2))
    metadata = table.commit(ref(BIG), ref(1, "t", "tag", max_ref_age_ms=BIG))
    assert table.ids("snapshots", "snapshot-id") == [1, BIG, 3, 4, 5]
    assert table.ids("snapshot-log", "snapshot-id") == [1, BIG, 4, BIG]
    times = table.ids("snapshot-log", "timestamp-ms")
    assert times[0] == metadata["snapshots"][0]["timestamp-ms"]
    assert times[-1] == metadata["last-updated-ms"]
    assert metadata["refs"] == {
        "main": {"snapshot-id": BIG, "type": "branch"},
        "b": {"snapshot-id": 5, "type": "branch", "min-snapshots-to-keep": 2},
        "t": {"snapshot-id": 1, "type": "tag", "max-ref-age-ms": BIG},
    }
    assert metadata.get("last-sequence-number") == (5 if version > 1 else None)
    assert metadata.get("next-row-id") == (50 if version == 3 else None)
    assert table.commit(ref(BIG)) == metadata

    stale = table.snapshot(6, step=0, parent_snapshot_id=BIG)
    if version > 1:
        table.refuses(409, "older than last sequence number 5", stale)
    else:
        table.refuses(400, "must be 0 in v1", table.snapshot(6, sequence_number=1))
    if version == 3:
        table.refuses(409, "49 < 50", table.snapshot(6, first_row_id=49))
        table.refuses(400, "is null", table.snapshot(6, first_row_id=None))
        table.refuses(400, "added-rows", table.snapshot(6, added_rows=BIG))

    table.commit(update("remove-snapshots", snapshot_ids=[4, 5, BIG - 1]))
    assert table.ids("snapshots", "snapshot-id") == [1, BIG, 3]
    assert table.ids("snapshot-log", "snapshot-id") == [BIG]
    assert list(table.metadata["refs"]) == ["main", "t"]
    metadata = table.commit(update("remove-snapshot-ref", ref_name="main"))
    assert metadata["current-snapshot-id"] == (-1 if version < 3 else None)
    assert list(metadata["refs"]) == ["t"]


@in_each_version
def test_statistics_and_keys(table):
    table.append(1, BIG)
    blob = {"type": "apache-datasketches-theta-v1", "snapshot-id": 1, "fields": [1]}
    footer = {
        "file-footer-size-in-bytes": 1,
        "blob-metadata": [blob | {"sequence-number": 0}],
    }
    for kind, more in ("statistics", footer), ("partition-statistics", {}):
        for number, path in (1, "old"), (BIG, "big"), (1, "new"):
            file = {"snapshot-id": number, "statistics-path": path} | more
            file["file-size-in-bytes"] = 2
            table.commit(update(f"set-{kind}", **{kind: file}))
        assert table.ids(kind, "statistics-path") == ["big", "new"]
        table.commit(update(f"remove-{kind}", snapshot_id=BIG))
        assert table.metadata[kind] == [file]
        table.refuses(400, "is missing", update(f"set-{kind}", **{kind: {}}))
    metadata = table.commit(update("remove-snapshots", snapshot_ids=[1]))
    assert metadata["statistics"] == metadata["partition-statistics"] == []

    table.commit(add_key("a", "YQ=="), add_key("b", "Yg=="), add_key("a", "Yw=="))
    assert table.ids("encryption-keys", "encrypted-key-metadata") == ["YQ==", "Yg=="]
    table.commit(*(update("remove-encryption-key", key_id=k) for k in "az"))
    assert table.ids("encryption-keys", "key-id") == ["b"]


def test_each_update_sees_those_before_it(create):
    def remove(*numbers):
        return update("remove-snapshots", snapshot_ids=numbers)

    table = create(2)
    table.append(1, 2)
    table.commit(*(ref(1, name, "tag") for name in ("moved", "old")))
    file = {"snapshot-id": 3, "statistics-path": "/s", "file-size-in-bytes": 1}
    metadata = table.commit(
        *(table.snapshot(3), ref(3, "early", "tag"), ref(2, "moved", "tag")),
        update("set-partition-statistics", partition_statistics=file),
        *(remove(1), ref(3, "late", "tag"), remove(3, 3)),
        *(table.snapshot(1, step=2), ref(1, "again", "tag")),
        *(add_key("a", "YQ=="), update("remove-encryption-key", key_id="a")),
        add_key("a", "Yg=="),
    )
    assert table.ids("snapshots", "snapshot-id") == [2, 1]
    refs = {name: to["snapshot-id"] for name, to in metadata["refs"].items()}
    assert refs == {"main": 2, "moved": 2, "again": 1}
    assert metadata["partition-statistics"] == []
    assert table.ids("encryption-keys", "encrypted-key-metadata") == ["Yg=="]
    table.refuses(400, "unknown snapshot", remove(1), ref(1, "t", "tag"))
    table.refuses(400, "already exists", table.snapshot(4), table.snapshot(4, step=2))


def test_a_commit_takes_a_thousand_schemas(create):
    table = create(2)
    changes = [schema(ID, PAGE | {"name": f"c{n}"}) for n in range(1001)]
    table.refuses(400, "at most 1000 updates", *changes)
    table.commit(*changes[:1000])
    assert table.ids("schemas", "schema-id") == list(range(1001))


def add_key(name, content):
    given = {"key-id": name, "encrypted-key-metadata": content}
    return update("add-encryption-key", encryption_key=given)


@in_each_version
def test_properties_location_and_the_metadata_log(create, version):
    table = create(version, properties={"write.metadata.previous-versions-max": "2"})
    results = [table.result]
    for change in [
        update("set-properties", updates={"a": "1", "b": '\u4e16"\U0001f600'}),
        update("remove-properties", removals=["a", "absent"]),
        update("set-location", location=table.metadata["location"] + "2/"),
    ]:
        table.commit(change, update("assign-uuid", uuid=table.metadata["table-uuid"]))
        results.append(table.result)
    assert table.metadata["properties"] == results[0]["metadata"]["properties"] | {
        "b": '\u4e16"\U0001f600'
    }
    assert table.metadata["location"] == results[0]["metadata"]["location"] + "2"
    assert table.metadata["metadata-log"] == [
        {
            "timestamp-ms": result["metadata"]["last-updated-ms"],
            "metadata-file": result["metadata-location"],
        }
        for result in results[1:3]
    ]


def test_of_many_changes_to_a_property_the_last_counts(create):
    table = create(2)
    before = table.metadata["properties"]
    changes = [update("set-properties", updates={f"k{n}": "1"}) for n in range(30_000)]
    table.commit(
        *changes,
        update("remove-properties", removals=[f"k{n}" for n in range(1, 30_000)]),
        update("set-properties", updates={"k1": "2"}),
    )
    assert table.metadata["properties"] == before | {"k0": "1", "k1": "2"}


def test_an_early_table_is_upgraded_and_keeps_what_is_unknown(create, rest):
    table = create(1)
    early = {
        "format-version": 1,
        "location": table.metadata["location"],
        "last-updated-ms": 1,
        "last-column-id": 2,
        "schema": SCHEMA | {"x": 1},
        "partition-spec": [part(2, "identity", "page")],
        "current-snapshot-id": BIG,
        "snapshots": [table.snapshot(BIG, x=[None])["snapshot"]],
        "x": {"exact": 2**70 + 1},
    }
    file = file_of(table.result).with_name("v1.metadata.json")
    file.write_text(json.dumps(early)[:-1] + ',"y":1.0E10}')
    register = {"name": "early", "metadata-location": str(file)}
    rest.post("namespaces/ns/register", register).ok()
    table.path = "namespaces/ns/tables/early"

    for version in 1, 2, 3:
        table.commit(
            update("upgrade-format-version", format_version=version), order(key(1))
        )
        table.commit(table.snapshot(version, z=version), ref(version, "b"))
        assert ("schema" in table.metadata) == (version == 1)
    metadata = table.metadata
    assert (metadata["last-sequence-number"], metadata["next-row-id"]) == (2, 10)
    assert metadata["partition-specs"][0]["fields"][0]["field-id"] == 1000
    assert metadata["refs"]["main"] == {"type": "branch", "snapshot-id": BIG}
    assert (metadata["x"], metadata["schemas"][0]["x"]) == (early["x"], 1)
    assert metadata["snapshots"][0] == early["snapshots"][0]
    assert metadata["snapshots"][-1]["z"] == 3
    assert '"y":1.0E10' in file_of(table.result).read_text()


# A type, a default that every reader takes, and some that Java would not.
DEFAULTS = [
    ("int", -1, 2**31, 1.5, "1"),
    ("long", BIG, 2**63),
    ("boolean", True, 1),
    ("double", 1.5, "NaN"),
    ("decimal(9, 2)", "-1.50", "1.5", "1.5x", 1.25),
    ("decimal(9,8)", "1E-8", "1E-7"),
    ("date", "2024-02-29", "2023-02-29", "2024-2-1", 19000),
    ("time", "23:59:59.000001", "24:00:00", "12:00:60", "12:00:00."),
    ("timestamp", "2024-01-01T00:00:00", "2024-01-01 00:00:00"),
    ("timestamptz", "2024-01-01T00:00:00+00:00", "2024-01-01T00:00:00+01:00"),
    ("uuid", UUID, UUID[1:]),
    ("fixed[2]", "0aFF", "0a"),
    ("binary", "0aFF", "0", "zz"),
    ("variant", None, "x"),
    (array(4, "int"), None, ["x"], {}),
    (struct(column(4, "d", "date")), None, {"4": "x"}),
]


def test_defaults(create):
    table = create(3)
    for kind, good, *bad in DEFAULTS:
        if good is not None:
            table.commit(schema(column(3, "c", kind, initial_default=good)))
        for value in bad:
            wrong = schema(column(3, "c", kind, write_default=value))
            table.refuses(400, "Cannot parse default", wrong)
    table.commit(schema(column(3, "c", "float", write_default=7)))
    assert '"write-default":7.0' in file_of(table.result).read_text()


@in_each_version
def test_mistakes_change_nothing(table, version):
    table.append(1)
    now = table.metadata["last-updated-ms"]
    in_list = schema(ID, column(3, "l", array(4, "int")))
    bad_types = ["text", "decimal(39,0)", "decimal(1 0,2)", "decimal(2,3)"]
    bad_types += ["fixed[]", "geometry()", "geography(srid:4269, straight)"]
    mistakes = [
        ("Unrecognized", update("explode")),
        ("to a table", update("set-current-view-version", view_version_id=1)),
        ("reassign", update("assign-uuid", uuid=UUID)),
        ("unsupported", update("upgrade-format-version", format_version=4)),
        ("downgrade", update("upgrade-format-version", format_version=version - 1)),
        ("must be", update("set-properties", updates={"a": 1})),
        ("must be", update("remove-properties", removals="a")),
        ("location", update("set-location", location="")),
        ("multiple fields for id", schema(ID, PAGE | {"id": 1})),
        ("multiple fields for name", schema(ID, PAGE | {"name": "id"})),
        ("identifier", schema(ID, PAGE, identifier_field_ids=[2])),
        ("identifier", schema(ID, identifier_field_ids=[2])),
        ("unknown", schema(ID | {"type": "unknown"})),
        *(("Cannot parse type", schema(column(3, "c", kind))) for kind in bad_types),
        *(
            ("Unknown transform", spec(part(1, transform)))
            for transform in ["zorder", "bucket[0]", "bucket[+4]", "bucket[ 4]"]
        ),
        ("Invalid source type", spec(part(2, "day"))),
        ("Cannot find source", spec(part(3, "identity"))),
        ("within a list", in_list, USE_SCHEMA, spec(part(4, "identity"))),
        ("more than once", spec(part(1, "identity"), part(2, "identity"))),
        ("different field", spec(part(1, "identity", "page"))),
        ("Cannot find source", order(key(3, "void"))),
        ("asc or desc", order(key(1, direction="up"))),
        ("already exists", table.snapshot(1)),
        ("64-bit", table.snapshot(2**63)),
        ("id -1", table.snapshot(-1)),
        ("manifest-list", table.snapshot(2, manifest_list=None, manifests=[])),
        ("operation", table.snapshot(2, summary={"operation": "merge"})),
        ("negative", table.snapshot(2, sequence_number=-1)),
        ("added-rows", table.snapshot(2, first_row_id=99, added_rows=None)),
        ("timestamp", table.snapshot(2, timestamp_ms=now - 61_000 * 60), ref(2)),
        ("timestamp", table.snapshot(2, timestamp_ms=BIG), ref(2)),
        ("unknown snapshot", ref(2)),
        ("must be a branch", ref(1, kind="tag")),
        ("ref type", ref(1, "b", "twig")),
        ("greater than 0", ref(1, max_ref_age_ms=0)),
        ("Tags do not", ref(1, "t", "tag", min_snapshots_to_keep=1)),
        *(("base64", add_key("k", content)) for content in ["Y Q==", "YQ==YQ==", "?"]),
    ]
    if version < 3:
        mistakes += [
            ("until v3", schema(column(3, "c", "timestamp_ns"))),
            ("until v3", schema(column(3, "c", "int", initial_default=1))),
        ]
    if version == 1:
        mistakes += [("sequential", spec(part(1, "identity", field_id=1001)))]
    for message, *updates in mistakes:
        table.refuses(400, message, *updates)


def test_a_table_that_could_take_no_commit_is_not_made(rest):
    properties = {"write.metadata.previous-versions-max": "many"}
    assert rest.create_table("t", properties=properties).error[0] == 400


def view_version(*queries, **members):
    return {
        "version-id": 1,
        "timestamp-ms": 1000,
        "schema-id": 0,
        "summary": {},
        "default-namespace": ["ns"],
        "representations": [
            {"type": "sql", "dialect": dialect, "sql": sql} for dialect, sql in queries
        ],
    } | hyphenated(members)


def test_views(rest, for_java):
    def add(*queries, **members):
        return update(
            "add-view-version", view_version=view_version(*queries, **members)
        )

    use = update("set-current-view-version", view_version_id=-1)
    view = Subject(rest, for_java, "views", view_version=view_version(("spark", "1")))
    same = [requirement("assert-view-uuid", uuid=view.metadata["view-uuid"])]
    view.commit(schema(ID), add(("spark", "2"), schema_id=-1), use, requirements=same)
    assert view.commit(add(("spark", "1")), use)["current-version-id"] == 1
    assert view.ids("versions", "schema-id") == [0, 1]
    assert view.ids("version-log", "version-id") == [1, 2, 1]

    for message, *updates in [
        ("has been added", use),
        ("unknown version", use | {"view-version-id": 3}),
        ("unknown schema", add(("spark", "3"), schema_id=2)),
        ("multiple queries", add(("spark", "3"), ("Spark", "4"))),
        ("at most 100 dialects", add(*((f"d{n}", "3") for n in range(101)))),
        ("loss of view dialects", add(("trino", "3")), use),
        ("unsupported", update("upgrade-format-version", format_version=2)),
        ("reassign", update("assign-uuid", uuid=UUID)),
        ("to a view", spec()),
    ]:
        view.refuses(400, message, *updates)
    view.refuses(409, "UUID", requirements=[same[0] | {"uuid": UUID}])

    properties = {
        "version.history.num-entries": "2",
        "replace.drop-dialect.allowed": "true",
    }
    view.commit(update("set-properties", updates=properties), add(("trino", "3")), use)
    assert view.ids("versions", "version-id") == [2, 3]
    assert view.ids("version-log", "version-id") == [3]
