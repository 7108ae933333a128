"""The memory of two backends and the gateway after a million calls, against before.

One backend serves psql and the other the gateway.  Each pass has names of its own, so
that whatever is kept for a name shows.  Every call must end as it is listed.
"""

import contextlib
import json
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from harness import MEGABYTES, Result, memory_of, ratio_at_most, require_equal
from wire import Connection, Session, Short, rest_call, run_gateway, thrift_call

CALLS = 1_000_000
WARM_UP = 50_000
READS_PER_PASS = 6

# In all that follows, this stands for the number of the pass.
NUMBER = "0000000"

# A statement that must fail starts with its SQLSTATE.
SQL_READS = """
    SELECT get_table('parts')
    SELECT get_database('bench')
    SELECT table_exists('no0000000')
    SELECT get_partitions('parts', 'k = 1 OR s LIKE ''v0000000%''')
    SELECT count_partitions('parts', 'k BETWEEN 2 AND 0000000')
    SELECT has_privilege('select', 'table', 'parts')
    SELECT 'struct<a0000000:map<string,array<int>>>'::data_type
    SELECT execute('SHOW PARTITIONS parts')
    42P01 SELECT get_partitions('no0000000')
    42601 SELECT count_partitions('parts', 'k = 0000000 AND')
    42703 SELECT count_partitions('parts', 'no0000000 = 1')
    22P02 SELECT 'array<no0000000'::data_type
    42601 SELECT execute('CREATE TABLE no0000000 (')
"""
SQL_WRITES = """
    SELECT create_table('s0000000', 'a int, b string', 'k0000000 int')
    42P07 SELECT create_table('s0000000', 'a int')
    SELECT add_partitions('s0000000', '{k0000000=1,k0000000=2,k0000000=3}')
    42710 SELECT add_partition('s0000000', 'k0000000=1')
    SELECT execute('ALTER TABLE s0000000 ADD COLUMNS (c date)')
    SELECT set_column_statistics('s0000000', 'a', '{"null_count": 1}')
    SELECT describe('s0000000'), show_create_table('s0000000')
    SELECT drop_partitions('s0000000', filter => 'k0000000 > 1')
    SELECT drop_table('s0000000')
    SELECT register_table('p0000000', 's3://lake/p0000000/1')
    SELECT commit_table('p0000000', 's3://lake/p0000000/1', 's3://lake/p0000000/2')
    40001 SELECT commit_table('p0000000', 'stale', 's3://lake/p0000000/3')
    SELECT drop_table('p0000000')
    SELECT commit_txn(open_txn())
    SELECT * FROM public.parts WHERE k = 1
    SELECT * FROM columns WHERE table_name = 'parts'
    SELECT list_files('parts')
    SELECT recover_partitions('parts', dry_run => true)
    SELECT iceberg_snapshots('berg')
    SELECT publish_events()
    SELECT read_events(last_event_id() - 5)
"""

STORAGE = {1: [{1: "a", 2: "int"}], 7: {}}
HIVE = "bench", "h0000000"
TABLE = {1: HIVE[1], 2: "bench", 7: STORAGE, 8: [{1: "k", 2: "int"}]}
PARTITION = {1: ["1"], 2: "bench", 3: HIVE[1], 6: STORAGE}

# Whether it succeeds, the method and its arguments.
THRIFT_READS = [
    (True, "get_table", "bench", "parts"),
    (True, "get_database", "bench"),
    (True, "get_partition", "bench", "parts", ["1", "v1"]),
    (True, "get_partition_names", "bench", "parts", Short(-1)),
    (True, "get_partitions_by_filter", "bench", "parts", 's = "v0000000"', Short(-1)),
    (True, "get_current_notificationEventId"),
    (False, "get_table", "bench", "no0000000"),
    (False, "get_partitions_by_filter", "bench", "parts", "0000000 and", Short(-1)),
    (False, "no0000000"),
]
THRIFT_WRITES = [
    (True, "set_ugi", "user0000000", ["group"]),
    (True, "create_table", TABLE),
    (False, "create_table", TABLE),
    (True, "add_partitions", [PARTITION]),
    (False, "add_partition", PARTITION),
    (True, "alter_table", *HIVE, TABLE),
    (True, "drop_partition", *HIVE, ["1"], False),
    (True, "drop_table", *HIVE, False),
]

TABLES = "namespaces/bench/tables"
FIELD = {"id": 1, "name": "a", "type": "int", "required": False}
SCHEMA = {"type": "struct", "fields": [FIELD]}
SNAPSHOT = {"snapshot-id": 1, "timestamp-ms": 1, "manifest-list": "/m"}
APPEND = {
    "requirements": [{"type": "assert-ref-snapshot-id", "ref": "main"}],
    "updates": [
        {"action": "add-snapshot", "snapshot": SNAPSHOT},
        {"action": "set-snapshot-ref", "ref-name": "main"}
        | {"type": "branch", "snapshot-id": 1},
    ],
}

# The status, the method, the path and the body.
REST_READS = [
    (200, "GET", f"{TABLES}/berg", None),
    (204, "HEAD", f"{TABLES}/berg", None),
    (200, "GET", "namespaces/bench", None),
    (200, "GET", "config", None),
    (404, "GET", f"{TABLES}/no0000000", None),
    (400, "GET", "no0000000", None),
    (400, "POST", TABLES, ["no0000000"]),
]
REST_WRITES = [
    (200, "POST", TABLES, {"name": "r0000000", "schema": SCHEMA}),
    (409, "POST", TABLES, {"name": "r0000000", "schema": SCHEMA}),
    (200, "POST", f"{TABLES}/r0000000/plan", {}),
    (200, "POST", f"{TABLES}/r0000000", APPEND),
    (409, "POST", f"{TABLES}/r0000000", APPEND),
    (200, "POST", "namespaces/bench/properties", {"updates": {"pass": NUMBER}}),
    (204, "DELETE", f"{TABLES}/r0000000", None),
]


def encode_rest(method, path, body):
    return rest_call(method, path, b"" if body is None else json.dumps(body).encode())


SQL = [
    line.strip()
    for line in (SQL_READS * READS_PER_PASS + SQL_WRITES).splitlines()
    if line.strip()
]
SCRIPT = ";\n".join(line[line.index("SELECT") :] for line in SQL)
ERRORS = "\n".join(f"ERROR:  {line[:5]}" for line in SQL if line[0].isdigit())
THRIFT = [
    (succeeds, thrift_call(*call))
    for succeeds, *call in THRIFT_READS * READS_PER_PASS + THRIFT_WRITES
]
REST = [
    (status, encode_rest(*call))
    for status, *call in REST_READS * READS_PER_PASS + REST_WRITES
]


def over_sql(session, passes):
    for number in passes:
        errors = session.sql(SCRIPT.replace(NUMBER, f"{number:07}"))
        require_equal("the errors of a pass", errors, ERRORS)


def over_gateway(gateway, passes):
    """Each pass connects anew."""
    for number in passes:
        own = NUMBER.encode(), b"%07d" % number
        with contextlib.closing(Connection(gateway.thrift_port)) as connection:
            for succeeds, request in THRIFT:
                exception = connection.thrift(request.replace(*own))
                if (exception is None) != succeeds:
                    raise SystemExit(f"{request} gave {exception}")
        with contextlib.closing(Connection(gateway.rest_port)) as connection:
            for status, request in REST:
                reply = connection.rest(request.replace(*own))
                if reply[0] != status:
                    raise SystemExit(f"{request} gave {reply}")


def prepare(db, lake):
    Path(lake).chmod(0o777)
    for k in 1, 2, 3:
        Path(lake, f"parts/k={k}/s=v{k}").mkdir(parents=True)
        Path(lake, f"parts/k={k}/s=v{k}/data").write_text("data")
    berg = json.dumps({"name": "berg", "schema": SCHEMA})
    db.sql(f"""
        ALTER DATABASE {db.name} SET synchronous_commit = off;
        SET search_path = catalog;
        SELECT create_storage('lake', '{lake}'), alter_database('bench', '{lake}');
        SELECT create_table('bench.parts', 'a int', 'k int, s string');
        SELECT recover_partitions('bench.parts');
        IMPORT FOREIGN SCHEMA bench FROM SERVER catalog INTO public;
        SELECT serve_rest('POST', '/v1/{TABLES}', NULL, '{berg}', user, NULL);
    """)


def run(bench):
    db = bench.create_database("growth").as_superuser()
    per_pass = len(SQL) + len(THRIFT) + len(REST)
    warm = WARM_UP // per_pass
    end = warm + CALLS // per_pass + 1

    with contextlib.ExitStack() as stack:
        prepare(db, stack.enter_context(tempfile.TemporaryDirectory()))
        session = stack.enter_context(contextlib.closing(Session(db)))
        gateway = stack.enter_context(run_gateway(db))
        threads = stack.enter_context(ThreadPoolExecutor())
        session.sql("\\set VERBOSITY sqlstate\n\\o /dev/null\nSELECT use('bench')")
        pids = {
            "psql's backend": session.backend,
            "the gateway's backend": gateway.backend,
            "the gateway": gateway.pid,
        }

        # Shared buffers would count as resident, as a backend comes to touch them.
        def memory_after(passes):
            sql = threads.submit(over_sql, session, passes)
            over_gateway(gateway, passes)
            sql.result()
            return [memory_of(pid)["RssAnon"] for pid in pids.values()]

        before = memory_after(range(warm))
        after = memory_after(range(warm, end))

    for name, *sizes in zip(pids, after, before, strict=True):
        work = f"{CALLS:,} calls, {name}; warmed up"
        yield Result(work, *sizes, MEGABYTES, ratio_at_most(1.1))
