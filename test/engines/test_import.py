"""import_metastore(), from a second catalog that poses as Hive 3 and 4."""

import socket
import threading
import time

import psycopg
import pytest
from import_source import HangUpError, Source, run_import
from metastore import over_sql
from psycopg import errors

EVERYTHING = {
    ("catalog", ""): "created",
    ("database", "d"): "created",
    ("database", "default"): "created",
    ("table", "d.ice"): "created",
    ("table", "d.t"): "created",
    ("table", "d.u"): "created",
    ("table", "d.v"): "created",
    ("partition", "d.t.k=1"): "created",
    ("partition", "d.t.k=a%2Fb"): "created",
    ("statistics", "d.t.k=1"): "created",
    ("statistics", "d.u"): "created",
    ("constraint", "d.u.pk"): "created",
    ("foreign_key", "d.t.fk"): "created",
    ("function", "d.f"): "created",
}


@pytest.fixture
def source(db, dbname):
    name = f"source_{dbname}"
    db.execute(f"CREATE DATABASE {name}")
    with psycopg.connect(dbname=name, autocommit=True) as connection:
        connection.execute("CREATE EXTENSION catalog")
        running = Source(connection)
        running.sql(
            "create_database('default', 's3://lake')",
            "create_database('d', 's3://lake/d')",
            "create_table('d.t', 'a int, b int', 'k string')",
            "add_partitions('d.t', '{k=1,k=a%2Fb}')",
            "create_table('d.u', 'a int')",
            """set_column_statistics('d.t', 'b', '{"max": 9}', 'k=1')""",
            """set_column_statistics('d.u', 'a', '{"min": 1}')""",
            "add_constraint('d.u', 'pk', 'primary key', '{a}')",
            """add_constraint('d.t', 'fk', 'foreign key', '{a}',
                  referenced_table => 'd.u', referenced_columns => '{a}')""",
            "register_table('d.ice', 's3://lake/ice/metadata/1.json')",
            "create_view('d.v', 'select 1', 'a int')",
            "create_function('d.f', 'a.B')",
        )
        yield running
        running.close()
    db.execute(f"DROP DATABASE {name} WITH (FORCE)")


@pytest.fixture
def run(db, source):
    return lambda **options: run_import(db, source.uri, **options)


def events(query):
    return query("SELECT count(*) FROM catalog.events")


def tables(query):
    return [
        name for (name,) in query("SELECT table_name FROM catalog.tables ORDER BY 1")
    ]


def partitions(query):
    return query("SELECT catalog.count_partitions('d.t')")[0][0]


def test_a_dry_run_foretells_the_import_and_a_rerun_does_nothing(
    run, source, db, query
):
    assert run(dry_run=True) == EVERYTHING
    assert query("SELECT FROM catalog.catalogs") == []
    assert run() == EVERYTHING
    assert over_sql(db).get_table("d", "t") == over_sql(source.db).get_table("d", "t")
    assert query(
        "SELECT format, metadata_location FROM catalog.get_table('d.ice')"
    ) == [("iceberg", "s3://lake/ice/metadata/1.json")]

    before = events(query)
    assert run() == run(dry_run=True, prune=True) == {}
    assert events(query) == before
    assert query("SELECT action, detail FROM catalog.import_log ORDER BY id") == [
        ("started", None),
        ("finished", "14 unchanged"),
    ]


def test_a_rerun_brings_the_differences(run, source, query):
    run()
    source.sql(
        "alter_database('d', comment => 'new')",
        "commit_table('d.ice', 's3://lake/ice/metadata/1.json', '/2.json')",
        "commit_table('d.ice', '/2.json', '/3.json')",
        "add_columns('d.u', 'z int')",
        """set_column_statistics('d.u', 'z', '{"min": 3}')""",
        "add_partition('d.t', 'k=2')",
        "alter_partition('d.t', 'k=1', location => '/elsewhere')",
        "alter_constraint('d.u', 'pk', rely => true)",
        "alter_function('d.f', class_name => 'a.C')",
    )
    expected = {
        ("database", "d"): "updated",
        ("table", "d.ice"): "updated",
        ("table", "d.u"): "updated",
        ("statistics", "d.u"): "updated",
        ("partition", "d.t.k=2"): "created",
        ("partition", "d.t.k=1"): "updated",
        ("constraint", "d.u.pk"): "updated",
        ("function", "d.f"): "updated",
    }
    assert run(dry_run=True) == expected
    assert run() == expected
    assert run() == {}
    assert query("SELECT metadata_location FROM catalog.get_table('d.ice')") == [
        ("/3.json",)
    ]


def test_what_changed_here_is_left_alone(run, source, query):
    query("SELECT catalog.create_database('d', '/ours')")
    query("SELECT catalog.create_table('d.v', 'mine int')")
    run()
    query(
        """SELECT catalog.alter_table('d.t', comment => 'ours'),
                  catalog.alter_partition('d.t', 'k=1', location => '/ours'),
                  catalog.drop_partition('d.t', 'k=a%2Fb'),
                  catalog.add_partition('d.t', 'k=ours'),
                  catalog.commit_table('d.ice', 's3://lake/ice/metadata/1.json', '/x'),
                  catalog.drop_function('d.f')"""
    )
    source.sql(
        "alter_table('d.t', comment => 'theirs')",
        "add_partition('d.t', 'k=theirs')",
        "drop_partition('d.t', 'k=1')",
        "drop_table('d.ice')",
    )
    assert run(prune=True) == {
        ("database", "d"): "conflict",
        ("table", "d.ice"): "conflict",
        ("table", "d.t"): "conflict",
        ("table", "d.v"): "conflict",
        ("partition", "d.t.k=1"): "conflict",
        ("partition", "d.t.k=a%2Fb"): "conflict",
        ("partition", "d.t.k=ours"): "only_here",
        ("partition", "d.t.k=theirs"): "created",
        ("function", "d.f"): "conflict",
    }
    assert query("SELECT comment FROM catalog.get_table('d.t')") == [("ours",)]
    assert query(
        """SELECT detail FROM catalog.import_log
           WHERE (object_type, table_name) = ('table', 't')"""
    ) == [("It has changed here. The two differ in parameters[comment].",)]

    # Once the two agree, the source leads again.
    query("SELECT catalog.alter_table('d.t', comment => 'theirs')")
    assert ("table", "d.t") not in run()
    source.sql("alter_table('d.t', comment => 'later')")
    assert run()["table", "d.t"] == "updated"


def test_drops_follow_only_with_prune(run, source, query):
    run()
    source.sql(
        "drop_partition('d.t', 'k=1')",
        "drop_constraint('d.t', 'fk')",
        "drop_table('d.u')",
        "drop_view('d.v')",
        "create_table('d.v', 'a int', 'k int')",
        "add_partition('d.v', 'k=5')",
    )
    dropped = [("partition", "d.t.k=1"), ("foreign_key", "d.t.fk"), ("table", "d.u")]
    assert run() == dict.fromkeys([*dropped, ("table", "d.v")], "gone_from_source")
    expected = dict.fromkeys(dropped, "dropped")
    expected |= {("table", "d.v"): "replaced", ("partition", "d.v.k=5"): "created"}
    assert run(prune=True, dry_run=True) == expected
    assert tables(query) == ["ice", "t", "u", "v"]
    assert run(prune=True) == expected | {("table", "d.u"): "failed"}
    assert run(prune=True) == {("table", "d.u"): "dropped"}  # its foreign key is gone
    assert (tables(query), partitions(query), run()) == (["ice", "t", "v"], 1, {})

    # What was added here keeps its table, and that its database.
    query("SELECT catalog.add_partition('d.t', 'k=ours')")
    source.sql("drop_database('d', cascade => true)")
    log = run(prune=True, databases=["d"])
    assert (log["table", "d.t"], log["database", "d"]) == ("conflict", "conflict")
    assert (tables(query), partitions(query)) == (["t"], 2)
    query("SELECT catalog.drop_partition('d.t', 'k=ours')")
    assert run(prune=True) == {
        ("table", "d.t"): "dropped",
        ("database", "d"): "dropped",
    }


def test_one_source_does_not_prune_anothers(run, source, db, query):
    run()
    source.sql("drop_database('d', cascade => true)")
    other = Source(source.db)
    try:
        assert run_import(db, other.uri, prune=True)["database", "d"] == "only_here"
    finally:
        other.close()
    assert tables(query) == ["ice", "t", "u", "v"]


def test_files_are_untouchable_until_the_import_is_finished(
    run, source, db, query, engine_warehouse
):
    names = ["pruned", "early", "late"]
    source.sql("alter_catalog('hive', location => 's3://lake')")
    source.sql(f"create_database('m', '{engine_warehouse}')")
    for name in names:
        source.sql(f"create_table('m.{name}', 'a int')")
    run()
    assert list(engine_warehouse.iterdir()) == []
    for name in names:
        (engine_warehouse / name).mkdir()
        (engine_warehouse / name / "data").touch()

    source.sql("drop_table('m.pruned')")
    assert run(prune=True) == {("table", "m.pruned"): "dropped"}
    query("SELECT catalog.drop_table('m.early', purge => true)")
    db.execute("CALL catalog.run_maintenance()")
    assert query("SELECT catalog.finish_import('{M}')") == [(3,)]
    query("SELECT catalog.drop_table('m.late', purge => true)")
    db.execute("CALL catalog.run_maintenance()")
    left = {path.parent.name for path in engine_warehouse.glob("*/data")}
    assert left == {"pruned", "early"}
    assert query("SELECT catalog.finish_import(), catalog.finish_import()") == [(4, 0)]


def test_catalogs_and_the_choice_of_databases(run, source, query):
    source.sql(
        "create_catalog('c', '/c', 'another')",
        "create_database('c.d')",
        "create_table('c.d.w', 'a int', 'k int')",
        "add_partition('c.d.w', 'k=1')",
    )
    with pytest.raises(errors.InvalidSchemaName, match=r'no database "c\.typo"'):
        run(databases=["c.d", "c.typo"])
    run(databases=["C.D"])
    assert query("SELECT full_name, location FROM catalog.partitions") == [
        ("c.d.w", "/c/d.db/w/k=1")
    ]
    assert query("SELECT full_name, comment FROM catalog.catalogs") == [
        ("c", "another")
    ]


def test_a_source_with_only_the_newest_methods(run, source):
    old = [
        "get_database",
        "get_table",
        "get_partition_names",
        "get_partitions_by_names",
    ]
    source.forget(*old, "get_index_names")
    assert run() == EVERYTHING
    assert [source.methods.count(method) for method in old] == [1, 0, 1, 1]


def test_what_is_not_carried_is_listed(run, source, query):
    source.sql(
        "create_table('d.acid', 'a int')",
        """alter_table('d.acid', properties => '{"transactional": "TRUE"}')""",
        "create_procedure('d.p', 'BEGIN END')",
    )
    log = run()
    assert (log["table", "d.acid"], log["procedure", "d.p"]) == ("skipped", "skipped")
    assert "acid" not in tables(query)


def test_a_bad_object_does_not_stop_the_rest(run, source, db, query):
    source.sql(
        """add_partitions('d.t', ARRAY(SELECT 'k=n' || generate_series(100, 199)))""",
        """alter_partition('d.t', 'k=n150', properties => '{"p": "GARBLE"}')""",
    )
    db.execute(
        """CREATE FUNCTION veto(e jsonb) RETURNS void LANGUAGE plpgsql AS $$ BEGIN
               IF e::text LIKE '%k=n120%' THEN RAISE 'vetoed'; END IF; END $$;
           SELECT catalog.create_listener('veto', 'public.veto', 'before')"""
    )

    def fault(call):
        if call.method == "get_function":
            return call.refuse()
        if call.method == "get_table_req" and b"\x03ice" in call.request:
            raise HangUpError
        return call.answer().replace(b"GARBLE", b"\0\xff....")

    source.fault = fault
    assert [key for key, action in run().items() if action == "failed"] == [
        ("table", "d.ice"),
        ("partition", "d.t.k=n120"),
        ("partition", "d.t.k=n150"),
        ("function", "d.f"),
    ]
    assert (tables(query), partitions(query)) == (["t", "u", "v"], 100)

    source.fault = lambda call: call.method == "get_all_tables" and call.refuse()
    assert run(prune=True)["table", "d"] == "failed"
    assert tables(query) == ["t", "u", "v"]


def test_an_interrupted_import_keeps_its_batches_and_resumes(run, source, db, query):
    source.sql("add_partitions('d.t', ARRAY(SELECT 'k=n' || generate_series(1, 9998)))")
    db.execute("SET work_mem = '64kB'")

    def fault(call):
        if source.methods.count("get_partitions_by_names") > 2:
            raise HangUpError(call.answer()[:40])

    source.fault = fault
    with pytest.raises(errors.ConnectionFailure, match="closed the connection"):
        run()
    assert partitions(query) == 2000
    assert query("SELECT FROM pg_ls_tmpdir()") == []

    source.forget()
    run()
    assert partitions(query) == 10000
    assert query(
        """SELECT count(*), sum(object_count) FROM catalog.import_log
           WHERE object_type = 'partition'"""
    ) == [(8, 8000)]


def header(call):
    return call.answer()[: 12 + len(call.method)]


def hang_up(call):
    raise HangUpError


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        (hang_up, "closed the connection"),
        (lambda call: b"", "did not answer in time"),
        (lambda call: call.answer()[:-1], "did not answer in time"),
        (lambda call: b"HTTP/1.1 400 Bad Request\r\n\r\n", "invalid reply"),
        (lambda call: call.request, "does not answer the call"),
        (lambda call: call.answer() * 2, "more follows"),
        (lambda call: header(call) + b"\x0b\0\0\x7f\xff\xff\xff", "too large"),
        (lambda call: header(call) + b"\x0c\0\0" * 99, "nested too deeply"),
    ],
)
def test_a_broken_source_loses_nothing(run, source, db, query, fault, message):
    run()
    before = events(query)
    if "in time" in message:
        db.execute("SET catalog.import_timeout = '500ms'")
    source.methods.clear()
    source.fault = lambda call: "get_all_tables" in source.methods and fault(call)
    with pytest.raises(psycopg.OperationalError, match=message):
        run(prune=True)
    assert events(query) == before
    db.execute("RESET catalog.import_timeout")
    source.forget()
    assert run() == {}


def test_a_source_that_is_down(db, query):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        with pytest.raises(psycopg.OperationalError, match=r"not connect.*refused"):
            run_import(db, f"THRIFT://127.0.0.1:{deaf.getsockname()[1]}/")
    assert query("TABLE catalog.import_log") == []


def test_bad_arguments(run, source, db, query):
    address = source.uri.removeprefix("thrift://")
    for uri in (
        "",
        "thrift://",
        address,
        f"{source.uri}/x",
        f"{source.uri},{source.uri}",
    ):
        with pytest.raises(errors.InvalidParameterValue, match="invalid metastore URI"):
            run_import(db, uri)
    with pytest.raises(errors.InvalidParameterValue, match="cannot be empty"):
        run(databases=[])
    with pytest.raises(errors.InvalidSchemaName):
        query("SELECT catalog.finish_import('{typo}')")
    assert source.methods == []


def test_an_import_can_be_cancelled_and_excludes_others(run, source, db, dbname):
    asked = threading.Event()
    refusals = []

    def meanwhile():
        asked.wait()
        with psycopg.connect(dbname=dbname, autocommit=True) as other:
            try:
                other.execute("SELECT catalog.finish_import()")
            except errors.ObjectInUse as refusal:
                refusals.append(refusal)
        db.cancel()

    source.fault = lambda call: call.method == "get_function" and (asked.set() or b"")
    thread = threading.Thread(target=meanwhile)
    thread.start()
    try:
        with pytest.raises(errors.QueryCanceled):
            run()
    finally:
        asked.set()
        thread.join()
    assert len(refusals) == 1
    with psycopg.connect(dbname=dbname) as other:
        assert other.execute("SELECT catalog.finish_import()").fetchall() == [(4,)]


def test_a_slow_import_reports_progress(run, source, db):
    def dawdle(call):
        source.fault = lambda call: None
        time.sleep(5)

    notices = []
    db.add_notice_handler(lambda notice: notices.append(notice.message_primary))
    source.fault = dawdle

    assert run() == EVERYTHING
    assert notices[0] == f'importing "{source.uri}": 1 objects so far'


def test_in_a_transaction_block_it_is_all_or_nothing(run, db, query):
    with db.transaction(force_rollback=True):
        assert run() == EVERYTHING
    assert query("SELECT FROM catalog.catalogs") == []


def test_a_copy_that_reads_back_otherwise_is_reported(run, source, db):
    def fault(call):
        return call.answer().replace(b"MANAGED_TABLE", b"UNHEARD_TABLE")

    source.fault = fault
    assert run()["table", "d.u"] == run()["table", "d.u"] == "inexact"
    assert over_sql(db).get_table("d", "u").tableType == "MANAGED_TABLE"
