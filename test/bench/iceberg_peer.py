"""PyIceberg's side of the topic "iceberg"; it runs in the engines' environment.

iceberg_peer.py write FOLDER            prints the metadata location of a new table
iceberg_peer.py plan METADATA FILTER    prints the files planned, and milliseconds
"""

import sys
import time

from pyiceberg import types
from pyiceberg.catalog.memory import InMemoryCatalog
from pyiceberg.conversions import to_bytes
from pyiceberg.manifest import DataFile, DataFileContent, FileFormat
from pyiceberg.schema import Schema
from pyiceberg.table import StaticTable
from pyiceberg.typedef import Record

MANIFESTS, FILES_IN_EACH, ROWS = 20, 500, 1000
SCHEMA = Schema(
    types.NestedField(1, "id", types.LongType()),
    types.NestedField(2, "day", types.DateType()),
    types.NestedField(3, "at", types.TimestampType()),
    types.NestedField(4, "page", types.StringType()),
    types.NestedField(5, "amount", types.IntegerType()),
)


def bounds(*values):
    pairs = zip(SCHEMA.fields, values, strict=True)
    return {field.field_id: to_bytes(field.field_type, value) for field, value in pairs}


def data_file(folder, number):
    day, amount = 20000 + number // 100, number % 100 * 100
    at = day * 86400 * 10**6
    return DataFile.from_args(
        content=DataFileContent.DATA,
        file_path=f"{folder}/data/day={day}/{number:05}.parquet",
        file_format=FileFormat.PARQUET,
        partition=Record(day),
        record_count=ROWS,
        file_size_in_bytes=1 << 20,
        column_sizes=dict.fromkeys(SCHEMA.field_ids, 1 << 17),
        value_counts=dict.fromkeys(SCHEMA.field_ids, ROWS),
        null_value_counts=dict.fromkeys(SCHEMA.field_ids, 0),
        nan_value_counts={},
        lower_bounds=bounds(number * ROWS, day, at, "/about", amount),
        upper_bounds=bounds(
            (number + 1) * ROWS - 1, day, at + 10**9, "/shop", amount + 99
        ),
    )


def write(folder):
    catalog = InMemoryCatalog("bench", warehouse=folder)
    catalog.create_namespace("bench")
    table = catalog.create_table("bench.events", SCHEMA)
    with table.update_spec() as update:
        update.add_identity("day")
    for first in range(0, MANIFESTS * FILES_IN_EACH, FILES_IN_EACH):
        with table.transaction() as tx, tx.update_snapshot().fast_append() as append:
            for number in range(first, first + FILES_IN_EACH):
                append.append_data_file(data_file(folder, number))
    print(table.metadata_location)


def plan(metadata, where):
    """Times the second of two runs, each of which starts from the metadata file."""
    for _ in range(2):
        start = time.perf_counter()
        count = len(list(StaticTable.from_metadata(metadata).scan(where).plan_files()))
    print(count, (time.perf_counter() - start) * 1000)


if __name__ == "__main__":
    {"write": write, "plan": plan}[sys.argv[1]](*sys.argv[2:])
