"""The disk that 1,000,000 partitions take, and the memory that reading them takes."""

import re

import lake
from harness import BYTES, MEGABYTES, Result, require_equal, value_at_most


def disk(db):
    """Every private table counts, with its indexes and its TOAST."""
    ours = db.as_superuser().number("""
        SELECT sum(pg_total_relation_size(oid)) FROM pg_class
        WHERE relnamespace = 'catalog_internal'::regnamespace AND relkind = 'r'
    """)
    bare = db.number("SELECT pg_total_relation_size('orders')")
    sizes = ours / lake.MILLION, bare / lake.MILLION
    return Result("Disk per partition", *sizes, BYTES, value_at_most(150, BYTES))


def peak_megabytes(db, statement):
    """The most private memory that a new backend holds while running a statement.

    Linux records only the peak of all resident memory.  By the second run every
    shared page that the statement needs is resident, and can be subtracted.
    """
    output = db.sql(f"""
        SELECT pg_backend_pid() AS backend \\gset
        \\setenv BACKEND :backend
        {statement}
        {statement}
        \\echo partitions: :partitions
        \\! cat /proc/$BACKEND/status
    """)
    found = {k: int(v) for k, v in re.findall(r"^(\w+):\s+(\d+)", output, re.MULTILINE)}
    require_equal("the partitions read", found["partitions"], lake.MILLION)
    return (found["VmHWM"] - found["RssShmem"] - found["RssFile"]) / 1024


def listing(source):
    return f"SELECT * FROM {source} \\g /dev/null\n\\set partitions :ROW_COUNT"


def run(bench):
    db = lake.shared(bench, lake.MILLION, 96)
    yield disk(db)

    for work, ours, bare in [
        (
            "listing",
            listing("catalog.get_partitions('bench.orders')"),
            listing("orders"),
        ),
        (
            "counting",
            "SELECT catalog.count_partitions('bench.orders') AS partitions \\gset",
            "SELECT count(*) AS partitions FROM orders \\gset",
        ),
    ]:
        yield Result(
            f"Backend memory, {work} 1,000,000 partitions",
            peak_megabytes(db, ours),
            peak_megabytes(db, bare),
            MEGABYTES,
            value_at_most(64, MEGABYTES),
        )
