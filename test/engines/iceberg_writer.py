"""Writes Avro and Iceberg metadata by hand, for what PyIceberg cannot produce."""

import json
import struct
import zlib

import pyarrow as pa

SYNC = b"sixteen byte tag"


def deflate(data):
    return zlib.compress(data, wbits=-15)


def snappy(data):
    return pa.compress(data, "snappy", asbytes=True) + zlib.crc32(data).to_bytes(4)


CODECS = {
    "null": bytes,
    "deflate": deflate,
    "snappy": snappy,
    "zstandard": lambda data: pa.compress(data, "zstd", asbytes=True),
}


def varint(number):
    rest, out = (number << 1) ^ (number >> 63), bytearray()
    while rest > 0x7F:
        out.append(rest & 0x7F | 0x80)
        rest >>= 7
    return bytes([*out, rest])


def sized(data):
    data = data.encode() if isinstance(data, str) else data
    return varint(len(data)) + data


PRIMITIVES = {
    "boolean": lambda value: bytes([value]),
    "int": varint,
    "long": varint,
    "double": struct.Struct("<d").pack,
    "bytes": sized,
    "string": sized,
}


def encode(schema, value):
    if isinstance(schema, str):
        return PRIMITIVES[schema](value)
    if isinstance(schema, list):
        return varint(0) if value is None else varint(1) + encode(schema[1], value)
    if schema["type"] == "array":
        # A map is an array of pairs.  The run states its size, as Java's can.
        if isinstance(value, dict):
            value = [{"key": k, "value": v} for k, v in value.items()]
        run = b"".join(encode(schema["items"], item) for item in value)
        return (varint(-len(value)) + sized(run) if value else b"") + varint(0)
    return b"".join(encode(f["type"], value.get(f["name"])) for f in schema["fields"])


def container(schema, blocks, codec="null", header=None):
    """An Avro file, from pairs of a count and its objects' compressed bytes."""
    header = {"avro.schema": json.dumps(schema), "avro.codec": codec, **(header or {})}
    pairs = b"".join(sized(key) + sized(value) for key, value in header.items())
    body = b"".join(varint(count) + sized(data) + SYNC for count, data in blocks)
    return b"Obj\1" + varint(len(header)) + pairs + varint(0) + SYNC + body


def record(name, *fields):
    """Every field is optional, so that a test can leave any out."""
    fields = [{"field-id": i, "name": n, "type": ["null", t]} for i, n, t in fields]
    return {"type": "record", "name": name, "fields": fields}


def array(items):
    return {"type": "array", "items": items}


def by_column(key_id, value_type):
    pair = record(
        f"k{key_id}", (key_id, "key", "int"), (key_id + 1, "value", value_type)
    )
    return array(pair)


def entry_schema(partition_types):
    partition = [(1000 + i, f"p{i}", kind) for i, kind in enumerate(partition_types)]
    data_file = record(
        "r2",
        (134, "content", "int"),
        (100, "path", "string"),
        (101, "format", "string"),
        (102, "partition", record("r102", *partition)),
        (103, "rows", "long"),
        (104, "size", "long"),
        (109, "values", by_column(119, "long")),
        (110, "nulls", by_column(121, "long")),
        (137, "nans", by_column(138, "long")),
        (125, "lower", by_column(126, "bytes")),
        (128, "upper", by_column(129, "bytes")),
        (135, "equality_ids", array("int")),
        (142, "first_row", "long"),
        (143, "referenced", "string"),
        (144, "offset", "long"),
        (145, "length", "long"),
    )
    return record(
        "entry", (0, "status", "int"), (3, "sequence", "long"), (2, "file", data_file)
    )


SUMMARY = record(
    "r508",
    (509, "has_null", "boolean"),
    (510, "lower", "bytes"),
    (511, "upper", "bytes"),
)
MANIFEST_FILE = record(
    "manifest_file",
    (500, "path", "string"),
    (501, "length", "long"),
    (502, "spec", "int"),
    (517, "content", "int"),
    (515, "sequence", "long"),
    (504, "added", "int"),
    (505, "existing", "int"),
    (507, "summaries", array(SUMMARY)),
    (520, "first_row", "long"),
)


class Writer:
    """Writes one table's files into a folder."""

    def __init__(self, folder):
        self.folder = folder
        self.codec = "deflate"

    def write(self, suffix, data):
        path = self.folder / f"{len(list(self.folder.iterdir()))}{suffix}"
        path.write_bytes(data)
        return path

    def avro(self, schema, objects, header=None):
        blocks = [(1, CODECS[self.codec](encode(schema, each))) for each in objects]
        return self.write(".avro", container(schema, blocks, self.codec, header))

    def manifest(self, files, types=(), spec=0, **listed):
        """Returns its entry for a manifest list."""
        entries = []
        for file in files:
            partition = {f"p{i}": v for i, v in enumerate(file.get("partition", ()))}
            file = {"format": "PARQUET", "rows": 1, "size": 1, "status": 1, **file}
            entries.append({**file, "file": {**file, "partition": partition}})
        path = self.avro(entry_schema(types), entries, {"partition-spec-id": str(spec)})
        return {
            "path": str(path),
            "length": path.stat().st_size,
            "spec": spec,
            **listed,
        }

    def metadata(self, columns, manifests, specs=((),), version=2):
        """Columns are numbered from 1; a spec is pairs of a column and a transform."""
        fields = [
            {"id": number, "name": name, "type": kind, "required": False}
            for number, (name, kind) in enumerate(columns.items(), 1)
        ]
        specs = [
            [
                {"source-id": c, "transform": t, "name": f"p{i}"}
                for i, (c, t) in enumerate(s)
            ]
            for s in specs
        ]
        snapshot = {"snapshot-id": 2**63 - 1, "timestamp-ms": 1000}
        document = {
            "format-version": version,
            "location": str(self.folder),
            "current-snapshot-id": snapshot["snapshot-id"],
            "snapshots": [snapshot],
        }
        if version == 1:
            snapshot["manifests"] = [manifest["path"] for manifest in manifests]
            return document | {"schema": {"fields": fields}, "partition-spec": specs[0]}
        snapshot["manifest-list"] = str(self.avro(MANIFEST_FILE, manifests))
        return document | {
            "current-schema-id": 0,
            "schemas": [{"schema-id": 0, "fields": fields}],
            "partition-specs": [
                {"spec-id": i, "fields": s} for i, s in enumerate(specs)
            ],
        }
