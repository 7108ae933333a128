"""Input just within each limit, against ten times a tenth of it; and its refusal.

Times are the backend's on the processor, so that neither making the input nor
waiting for the disk counts.
"""

import contextlib
import dataclasses
import json
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from time import perf_counter

from harness import MILLISECONDS, Result, ratio_at_most, require_equal
from wire import (
    Connection,
    Long,
    Session,
    TextMap,
    rest_call,
    run_gateway,
    thrift_call,
    thrift_exception,
)

# Work that grew with the square of the size would give 10.
IN_PROPORTION = 1.5
MOST_ROUNDS = 3

MB = 1 << 20
COLUMNS = 32_760
PROPERTIES = 16 * MB // 64 - 10  # of 64 bytes each
FILTER = 16 * MB - 100
SCRIPT = 64 * MB - 100
REQUEST = 256 * MB - 1000
PARTITION = "PARTITION (k = {:07}, s = '" + "v" * 500 + "')"
QUOTED = "'value{:07}'"

# So that a fault ends the run, and not the machine.  The backend caps itself, since it
# may be another user's.
CAP = f"COPY (SELECT LIMIT 0) TO PROGRAM 'prlimit --as={4096 * MB} --pid=$PPID'"


@dataclass(frozen=True)
class Call:
    """A statement, in which {} stands for a file's name, and that file's bytes."""

    statement: str
    content: bytes
    error_in: Callable[[str], str | None]


def sql(statement, text=""):
    return Call(
        statement.replace("$1", "pg_read_file('{}')"),
        text.encode(),
        lambda output: output if "ERROR:" in output else None,
    )


def ddl(script):
    return sql("SELECT count(*) FROM execute($1)", script)


def thrift(method, *arguments):
    return Call(
        "SELECT encode(substr(piece, 1, 400), 'hex')"
        " FROM serve_thrift(pg_read_binary_file('{}'), user) piece OFFSET 1 LIMIT 1",
        thrift_call(method, *arguments),
        lambda output: thrift_exception(bytes.fromhex(output)),
    )


def rest(path, body):
    return Call(
        f"SELECT status, substr(body, 1, 400) FROM serve_rest('POST', '/v1/namespaces/"
        f"bench/{path}', NULL, pg_read_binary_file('{{}}'), user, NULL)",
        json.dumps(body).encode(),
        lambda output: None if output.startswith("200") else output,
    )


@dataclass(frozen=True)
class Case:
    """For a size, "calls" gives those that prepare, and last the one that is timed.

    Then the query "count", if there is one, must give that size.
    """

    work: str
    size: int
    calls: Callable[[int], list[Call]]
    count: str | None = None
    is_also_refused: bool = False


def listed(pattern, count, separator=","):
    return separator.join(map(pattern.format, range(count)))


def filled(pattern, size, separator):
    return listed(pattern, size // len(pattern.format(0) + separator), separator)


def columns(n):
    return listed("c{:05} int", n)


def names(n):
    return listed("c{:05}", n)


def create(n):
    return sql("SELECT create_table('t', $1)", columns(n))


def hive_table(n, properties=()):
    fields = [{1: f"c{i:05}", 2: "int"} for i in range(n)]
    return {1: "t", 2: "bench", 7: {1: fields}, 9: TextMap(properties)}


def set_statistics(n):
    each = [
        {1: f"c{i:05}", 2: "int", 3: {2: {3: Long(1), 4: Long(1)}}} for i in range(n)
    ]
    statistics = {1: {1: True, 2: "bench", 3: "t"}, 2: each}
    return thrift("set_aggr_stats_for", {1: [statistics], 2: True})


def schema(n):
    fields = [
        {"id": i + 1, "name": f"c{i:05}", "type": "int", "required": False}
        for i in range(n)
    ]
    return {"type": "struct", "fields": fields}


def create_iceberg(n=1):
    return rest("tables", {"name": "t", "schema": schema(n)})


def commit(updates):
    return rest("tables/t", {"requirements": [], "updates": list(updates)})


def appends(n):
    """Each snapshot leads "main" for a moment, and gets a tag and statistics."""
    for i in range(1, n + 1):
        own = {"snapshot-id": i}
        ref = own | {"action": "set-snapshot-ref"}
        snapshot = {"sequence-number": i, "timestamp-ms": i, "manifest-list": "/m"}
        file = {"statistics-path": "/s", "file-size-in-bytes": 1}
        yield {"action": "add-snapshot", "snapshot": own | snapshot}
        yield ref | {"ref-name": "main", "type": "branch"}
        yield ref | {"ref-name": f"tag{i}", "type": "tag"}
        yield {"action": "set-partition-statistics", "partition-statistics": own | file}


def expiries(n):
    return ({"action": "remove-snapshots", "snapshot-ids": [i + 1]} for i in range(n))


def properties(n):
    return {f"{i:016}": "v" * 48 for i in range(n)}


def count_partitions(text):
    return [sql("SELECT count_partitions('parts', $1)", text)]


COUNT_COLUMNS = "SELECT count(*) FROM columns WHERE table_name = 't'"
COUNT_PROPERTIES = (
    "SELECT count(*) FROM get_table('t'), jsonb_object_keys(properties) k"
    " WHERE k LIKE '0%'"
)
COUNT_SNAPSHOTS = "SELECT jsonb_array_length(iceberg_metadata('t') -> 'snapshots')"

CASES = [
    Case("32,768 columns, SQL", COLUMNS, lambda n: [create(n)], COUNT_COLUMNS, True),
    Case(
        "32,768 columns, DDL",
        COLUMNS,
        lambda n: [ddl(f"CREATE TABLE t ({columns(n)}, PRIMARY KEY ({names(n)}))")],
        COUNT_COLUMNS,
        True,
    ),
    Case(
        "32,768 columns, Thrift",
        COLUMNS,
        lambda n: [thrift("create_table", hive_table(n))],
        COUNT_COLUMNS,
        True,
    ),
    Case(
        "32,768 columns, REST",
        COLUMNS,
        lambda n: [create_iceberg(n)],
        COUNT_COLUMNS,
        True,
    ),
    Case(
        "32,768 columns, each added FIRST",
        COLUMNS,
        lambda n: [
            sql("SELECT create_table('t', 'a int')"),
            ddl(f"ALTER TABLE t ADD COLUMNS ({listed('c{:05} int FIRST', n - 1)})"),
        ],
        COUNT_COLUMNS,
    ),
    Case(
        "32,768 columns, each with constraints",
        COLUMNS,
        lambda n: [
            ddl(f"CREATE TABLE t ({listed('c{:05} int DEFAULT 0 UNIQUE', n)})"),
        ],
        "SELECT count(*) / 2 FROM constraints",
    ),
    Case(
        "32,768 columns replaced",
        COLUMNS,
        lambda n: [
            ddl(f"CREATE TABLE t ({columns(n)}, CHECK (0 IN ({names(n)})))"),
            set_statistics(n),
            ddl(f"ALTER TABLE t REPLACE COLUMNS ({listed('C{:05} bigint', n)})"),
        ],
        f"{COUNT_COLUMNS} AND data_type = 'bigint'",
    ),
    Case(
        "32,768 columns, half of them dropped",
        COLUMNS // 2,
        lambda n: [
            create(2 * n),
            set_statistics(2 * n),
            ddl(f"ALTER TABLE t DROP COLUMNS ({names(n)})"),
        ],
        COUNT_COLUMNS,
    ),
    Case(
        "32,768 columns, named in a view",
        COLUMNS,
        lambda n: [create(n), ddl(f"CREATE VIEW v AS SELECT {names(n)} FROM t")],
        "SELECT count(*) FROM columns WHERE table_name = 'v' AND data_type = 'int'",
    ),
    Case(
        "32,768 columns described and printed",
        COLUMNS,
        lambda n: [
            ddl(f"CREATE TABLE t ({columns(n)}, PRIMARY KEY ({names(n)}))"),
            sql("SELECT length(show_create_table('t')), count(*) FROM describe('t')"),
        ],
    ),
    Case(
        "32,768 columns, their statistics merged",
        COLUMNS,
        lambda n: [create(n), set_statistics(n), set_statistics(n)],
        "SELECT count(*) FROM column_statistics WHERE null_count = 2",
    ),
    Case(
        "16 MB filter, an IN list",
        FILTER,
        lambda n: count_partitions(f"s IN ({filled(QUOTED, n, ',')})"),
        is_also_refused=True,
    ),
    Case(
        "16 MB filter, an OR of ANDs",
        FILTER,
        lambda n: count_partitions(filled("k = {0:07} AND s = 'v{0:07}'", n, " OR ")),
    ),
    Case(
        "16 MB filter, an OR of LIKEs",
        FILTER,
        lambda n: count_partitions(filled("s LIKE '%{:07}_%'", n, " OR ")),
    ),
    Case(
        "16 MB filter, one pattern",
        FILTER,
        lambda n: count_partitions(f"s LIKE '{'%_' * (n // 2)}'"),
    ),
    Case(
        "16 MB filter, an OR over Thrift",
        FILTER,
        lambda n: [
            thrift(
                "get_num_partitions_by_filter",
                *("bench", "parts", filled('(s = "value{:07}")', n, " or ")),
            )
        ],
    ),
    Case(
        "16 MB of properties, SQL",
        PROPERTIES,
        lambda n: [
            create(1),
            sql(
                "SELECT alter_table('t', properties => $1::jsonb)",
                json.dumps(properties(n)),
            ),
        ],
        COUNT_PROPERTIES,
    ),
    Case(
        "16 MB of properties, Thrift",
        PROPERTIES,
        lambda n: [thrift("create_table", hive_table(1, properties(n)))],
        COUNT_PROPERTIES,
        True,
    ),
    Case(
        "16 MB of properties, REST",
        PROPERTIES,
        lambda n: [
            create_iceberg(),
            commit([{"action": "set-properties", "updates": properties(n)}]),
        ],
        "SELECT count(*) - 1"
        " FROM jsonb_object_keys(iceberg_metadata('t') -> 'properties')",
    ),
    Case(
        "64 MB script, one statement",
        SCRIPT,
        lambda n: [
            ddl(f"ALTER TABLE parts DROP IF EXISTS {filled(PARTITION, n, ',')}")
        ],
        is_also_refused=True,
    ),
    Case(
        "64 MB script, 65,000 statements",
        SCRIPT,
        lambda n: [ddl(filled("DROP TABLE IF EXISTS t{:07}" + " " * 1000, n, ";"))],
    ),
    Case(
        "REST commit, 20,000 snapshots added",
        20_000,
        lambda n: [create_iceberg(), commit(appends(n))],
        COUNT_SNAPSHOTS,
    ),
    Case(
        "REST commit, 10,000 snapshots expired",
        10_000,
        lambda n: [create_iceberg(), commit(appends(2 * n)), commit(expiries(n))],
        COUNT_SNAPSHOTS,
    ),
]


def processor_time(pid):
    """In milliseconds."""
    return int(Path(f"/proc/{pid}/schedstat").read_text().split()[0]) / 1e6


class Trial:
    """A case at one size.  Each run is rolled back."""

    def __init__(self, session, folder, case, size):
        self.session, self.case, self.size = session, case, size
        self.calls = []
        for number, call in enumerate(case.calls(size)):
            path = folder / f"{size}-{number}"
            path.write_bytes(call.content)
            self.calls.append((call.statement.format(path), call.error_in))

    def run(self, number):
        *preparation, (timed, error_in) = self.calls
        what = f"{self.case.work}, at {self.size}"
        self.session.sql("BEGIN")
        for statement, check in preparation:
            require_equal(what, check(self.session.sql(statement)), None)

        start = processor_time(self.session.backend)
        output = self.session.sql(timed)
        time = processor_time(self.session.backend) - start

        error = error_in(output)
        if self.size > self.case.size:
            words = "too ", "more than"
            require_equal(f"{what}: {error}", any(w in str(error) for w in words), True)
        else:
            require_equal(what, error, None)
            if self.case.count and number == 0:
                require_equal(what, self.session.sql(self.case.count), str(self.size))
        self.session.sql("ROLLBACK")
        return time


def proportion(work, whole, tenth):
    target = ratio_at_most(IN_PROPORTION)
    return Result(f"{work}; 10 times a tenth", whole, 10 * tenth, MILLISECONDS, target)


def measure(bench, session, case):
    sizes = [case.size, case.size // 10] + [2 * case.size] * case.is_also_refused
    with tempfile.TemporaryDirectory() as name:
        Path(name).chmod(0o755)
        trials = [Trial(session, Path(name), case, size) for size in sizes]
        whole, tenth, *refusals = bench.medians(*(trial.run for trial in trials))
    yield proportion(case.work, whole, tenth)
    for refusal in refusals:
        work = "  twice as much refused; the limit accepted"
        yield Result(work, refusal, whole, MILLISECONDS, ratio_at_most(1))


def requests(bench, db):
    """Through the gateway.  Their bulk is a member that nobody knows.

    These are timed by the clock, since the backend ends after each.
    """

    def over_thrift(size):
        request = thrift_call("get_database", "bench", "x" * size)
        return lambda connection: connection.thrift(request) is None

    def over_rest(size):
        body = b'{"updates": {}, "more": "%s"}' % (b"x" * size)
        request = rest_call("POST", "namespaces/bench/properties", body)
        return lambda connection: connection.rest(request)[0] == 200

    def side(port, send):
        def time(_):
            start = perf_counter()
            with contextlib.closing(Connection(port)) as connection:
                require_equal("the outcomes of a request", send(connection), True)
            return 1000 * (perf_counter() - start)

        return time

    with run_gateway(db) as gateway:
        for name, port, make in [
            ("Thrift", gateway.thrift_port, over_thrift),
            ("REST", gateway.rest_port, over_rest),
        ]:
            sides = side(port, make(REQUEST)), side(port, make(REQUEST // 10))
            yield proportion(f"256 MB request, {name}", *bench.medians(*sides))


def run(bench):
    bench = dataclasses.replace(bench, rounds=min(bench.rounds, MOST_ROUNDS))

    # Only a superuser may read the files that hold the input.
    db = bench.create_database("limits").as_superuser()
    with (
        tempfile.TemporaryDirectory() as lake,
        contextlib.closing(Session(db)) as session,
    ):
        Path(lake).chmod(0o777)
        db.sql(f"""
            SET search_path = catalog;
            SELECT create_storage('lake', '{lake}'), alter_database('bench', '{lake}');
            SELECT create_table('bench.parts', 'a int', 'k int, s string');
            SELECT add_partition('bench.parts', format('k=%s/s=v%1$s', i))
            FROM generate_series(1, 3) i
        """)
        session.sql("SELECT use('bench'); SET bytea_output = escape")
        require_equal("the outputs of prlimit", session.sql(CAP), "")
        for case in CASES:
            yield from measure(bench, session, case)
    yield from requests(bench, db)
