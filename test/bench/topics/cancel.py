"""How long a call outlasts its statement_timeout, at worst; the floor is the call.

The time-outs are spread evenly over the call's length.  Each call is rolled back.
"""

import contextlib
import re
import struct
import time

import lake
import trees
from harness import MILLISECONDS, Result, require_equal, value_at_most
from wire import Session, Short, thrift_call

TIMEOUTS = 7
FILES = 100_000
A_SECOND = value_at_most(1000, MILLISECONDS)

# In Thrift's compact encoding: version 1, the column "optional int32 a", and no rows.
FOOTER = (
    b"\x15\x02\x19\x2c\x48\x01s\x15\x02\0\x15\x02\x25\x02\x18\x01a\0\x16\0\x19\x0c\0"
)
PARQUET = b"PAR1" + FOOTER + struct.pack("<i", len(FOOTER)) + b"PAR1"


def thrift(*call):
    return f"serve_thrift('\\x{thrift_call(*call).hex()}', user)"


def calls(tree):
    """Each is what follows FROM."""
    return {
        "get_partitions": "get_partitions('full')",
        "get_partitions, Thrift": thrift("get_partitions", "bench", "full", Short(-1)),
        "SHOW PARTITIONS": "execute('SHOW PARTITIONS full')",
        "partition_gaps": "partition_gaps('full', 'k', per => '{r}')",
        "check_integrity": "check_integrity()",
        "export_database": "export_database('bench')",
        "export_changes": "export_changes('bench', 0)",
        "add_partitions": "given, add_partitions('empty', names)",
        "drop_partitions, by name": "given, drop_partitions('full', names)",
        "drop_partitions, by filter": "drop_partitions('full', filter => 'k >= 0')",
        "undrop_partitions": "undrop_partitions('dropped', 'k >= 0')",
        "replace_partitions": "given, replace_partitions('full', 'k >= 0', names)",
        "alter_column, a key": "alter_column('full', 'k', data_type => 'string')",
        "relocate": f"relocate('{tree}', '/elsewhere')",
        "recover_partitions": "recover_partitions('unrecovered')",
        "list_files": "list_files('tree')",
        "cache_table": "cache_table('tree')",
        "analyze_table": "analyze_table('tree')",
        "crawl": f"crawl('{tree}', 'bench', dry_run => true)",
    }


def prepare(db, tree):
    db.sql(f"""
        SET search_path = catalog, public;
        SELECT use('bench');
        CREATE TABLE public.given AS
        SELECT array_agg(format('k=%s/r=%s', n / 10, n % 10)) AS names
        FROM generate_series(1, {lake.MILLION}) AS n;
        SELECT create_table(name, 'a int', 'k int, r int')
        FROM unnest('{{empty,full,dropped}}'::text[]) AS name;
        SELECT add_partitions('full', names), add_partitions('dropped', names),
               drop_partitions('dropped', names) FROM given;
        SELECT create_table(name, 'a int', 'day int, hour int', location => '{tree}')
        FROM unnest('{{unrecovered,tree}}'::text[]) AS name;
        SELECT count(*) FROM recover_partitions('tree')
    """)


def attempt(session, call, timeout=0):
    """Returns the milliseconds that it took, and the SQLSTATE."""
    session.sql(f"BEGIN; SET LOCAL statement_timeout = {timeout}")
    start = time.perf_counter()
    output = session.sql(f"SELECT count(*) FROM {call};\n\\echo state :SQLSTATE\n")
    milliseconds = 1000 * (time.perf_counter() - start)
    session.sql("ROLLBACK")

    # A time-out that comes as the call ends is reported after it.
    return milliseconds, re.findall(r"^state (\w+)", output, re.MULTILINE)[0]


def measure(session, work, call):
    whole, state = attempt(session, call)
    require_equal(f"the outcomes of {work}", state, "00000")
    delays, states = [], set()
    for number in range(1, TIMEOUTS + 1):
        timeout = max(1, round(whole * number / (TIMEOUTS + 1)))
        milliseconds, state = attempt(session, call, timeout)
        delays.append(milliseconds - timeout)
        states.add(state)

    # A call may end before its last time-outs.
    require_equal(f"the errors of {work}", *states - {"00000"} or [None], "57014")
    return Result(f"Cancelling {work}", max(delays), whole, MILLISECONDS, A_SECOND)


def run(bench):
    db = bench.create_database("cancel").as_superuser()
    with trees.storage_root(db) as root:
        tree = trees.make(root / "tree", FILES, PARQUET)
        prepare(db, tree)
        with contextlib.closing(Session(db)) as session:
            session.sql("SELECT use('bench')")
            for work, call in calls(tree).items():
                db.settle()
                yield measure(session, work, call)
