"""Emptying tables, and handing partitions from one to another."""

import pytest
from hive_metastore import ttypes as hive
from metastore import over_sql
from metastore_calls import DDL_TIME, Lake, partition, storage, table
from thrift.Thrift import TException

SKIP = hive.EnvironmentContext({"truncateSkipDataDeletion": "true"})
EMPTY = {"numFiles": "0", "totalSize": "0", DDL_TIME: "<epoch s>"}


@pytest.fixture
def lake(metastore, engine_warehouse):
    """Besides the usual: two more partitions in "m", and an empty table like it."""
    lake = Lake(metastore, engine_warehouse)
    for values in ("a2", "b1"):
        lake.put("$WH/e.db/m/k={}/n={}/f".format(*values))
        metastore.add_partition(partition("m", *values))
    metastore.create_table(table("d", dbName="e2"))
    lake.begin()
    return lake


def files(lake, database="e"):
    root = lake.root / f"{database}.db"
    return sorted(str(p.relative_to(root)) for p in root.rglob("*") if p.is_file())


def refused(lake, message, method, *arguments, client=None):
    lake.begin()
    with pytest.raises(hive.MetaException, match=message):
        getattr(client or lake.client, method)(*arguments)
    assert lake.effects() == {}


def test_truncate_keeps_the_directory_and_resets_statistics(lake, query):
    lake.put("$WH/e.db/u/sub/g")
    query("""SELECT catalog.alter_table('e.u', properties => '{"numRows": "7",
        "COLUMN_STATS_ACCURATE": "x", "spark.sql.statistics.colStats.a.version": "2"}'),
        catalog.set_column_statistics('e.u', 'a', '{"null_count": 1}')""")
    lake.client.truncate_table("@hive#e", "U", None)

    assert list(lake.path("$WH/e.db/u").iterdir()) == []
    parameters = lake.client.get_table("e", "u").parameters
    del parameters[DDL_TIME]
    assert parameters == {
        "numRows": "0",
        "COLUMN_STATS_ACCURATE": '{"BASIC_STATS":"true"}',
    }
    assert query("SELECT * FROM catalog.column_statistics") == []
    assert query("SELECT * FROM catalog.file_work") == []
    assert query(
        "SELECT payload -> 'files', payload -> 'replace' FROM catalog.events"
        " WHERE event_type = 'insert_data'"
    ) == [([], True)]


def test_truncate_partitions(lake):
    lake.client.truncate_table("e", "m", [])
    assert lake.effects() == {}

    request = hive.TruncateTableRequest("e", "m", ["k=a/n=2", "k=z/n=9"])
    lake.client.truncate_table_req(request)
    assert lake.effects() == {
        "fs_removed": ["$WH/e.db/m/k=a/n=2/f"],
        "catalog_changed": {"e.m/k=a/n=2": {"parameters": EMPTY}},
    }

    lake.put("$WH/e.db/m/k=unregistered/f")
    lake.put("$WH/e.db/away/f")
    away = partition("m", "c", "1", location=lake.uri("$WH/e.db/away"))
    lake.client.add_partition(away)
    lake.client.truncate_table("e", "m", None)
    assert files(lake) == ["m/k=unregistered/f", "u/f"]
    assert len(lake.client.get_partition_names("e", "m", -1)) == 4


def test_truncate_refuses_files_that_are_not_ours_to_delete(lake, query):
    def add(*values, at):
        lake.client.add_partition(partition("m", *values, location=lake.uri(at)))

    refused(lake, "external", "truncate_table", "e", "x", None)
    refused(lake, "no partitions", "truncate_table", "e", "u", ["k=a"])
    refused(lake, "does not exist", "truncate_table", "e", "none", None)

    add("shares", "1", at="$WH/e.db/m/k=a/n=1")
    add("within", "1", at="$WH/e.db/m/k=a/n=2/sub")
    for name in ("k=a/n=1", "k=shares/n=1", "k=a/n=2", "k=within/n=1"):
        both = ["k=b/n=1", name]
        refused(lake, "another partition", "truncate_table", "e", "m", both)
    lake.client.add_partition(partition("m", "far", "1", location="hdfs://far/p"))
    refused(lake, "storage root", "truncate_table", "e", "m", ["k=far/n=1"])

    lake.client.create_table(table("guest", external_at=lake.uri("$WH/e.db/u/g")))
    refused(lake, "another table", "truncate_table", "e", "u", None)


def test_an_engine_that_removes_the_rows_itself(lake, query):
    def request(name):
        return hive.TruncateTableRequest("e", name, environmentContext=SKIP)

    lake.client.truncate_table_req(request("x"))
    assert lake.effects() == {"catalog_changed": {"e.x/k=a/n=1": {"parameters": EMPTY}}}

    pointer = {"table_type": "ICEBERG", "metadata_location": "s3://b/i/metadata/1.json"}
    lake.client.create_table(table("i", keys="", parameters=pointer))
    lake.client.truncate_table_req(request("i"))
    refused(lake, "not a Hive table", "truncate_table", "e", "i", None)

    acid = {"transactional": "true"}
    lake.client.create_table(table("acid", keys="", parameters=acid))
    refused(lake, "base directory", "truncate_table_req", request("acid"))


def test_truncate_spares_what_comes_after_it(lake, db, query):
    """Without a gateway, the file work waits for maintenance."""
    over_sql(db).truncate_table("e", "m", None)
    refused(lake, "yet to be deleted", "truncate_table", "e", "m", None)
    lake.put("$WH/e.db/m/k=a/n=1/new")
    lake.client.drop_partition("e", "m", ["b", "1"], False)
    db.execute("CALL catalog.run_maintenance()")
    assert files(lake) == ["m/k=a/n=1/new", "m/k=b/n=1/f", "u/f"]
    assert query("SELECT state FROM catalog.file_work") == [("skipped",)] * 2


def test_an_unfinished_truncate_is_an_error(lake, db):
    directory = lake.path("$WH/e.db/u")
    directory.chmod(0o555)
    with pytest.raises(TException, match=r"not finished: files remain at .*/e\.db/u"):
        lake.client.truncate_table("e", "u", None)
    directory.chmod(0o777)
    db.execute("CALL catalog.run_maintenance()")
    assert list(directory.iterdir()) == []


def test_on_s3(lake, bucket):
    """Its times are whole seconds, and the file is from the one in which we ask."""
    for name in ("s", "t"):
        location = f"{bucket.location}/{name}"
        lake.client.create_table(table(name, sd=storage(location=location)))
    lake.client.append_partition("e", "s", ["a", "1"])
    bucket.put("s/k=a/n=1/f")
    lake.client.exchange_partitions({"k": "a"}, "e", "s", "e", "t")
    assert bucket.keys() == ["t/k=a/n=1/f"]
    bucket.put("t/k=a/n=1/g")
    lake.client.truncate_table("e", "t", None)
    assert bucket.keys() == []


def test_exchange_moves_partitions_and_their_files(lake, query):
    before = lake.client.get_partition("e", "m", ["a", "1"])
    before.sd.cols[1].comment = "its own"
    before.parameters["p"] = "q"
    lake.client.alter_partition("e", "m", before)

    moved = lake.client.exchange_partitions({"K": "a"}, "e", "m", "@hive#e2", "d")
    assert moved == lake.client.get_partitions("e2", "d", -1)
    before.dbName, before.tableName = "e2", "d"
    before.sd.location = lake.uri("$WH/e2.db/d/k=a/n=1")
    assert moved[0] == before
    assert files(lake) == ["m/k=b/n=1/f", "u/f"]
    assert files(lake, "e2") == ["d/k=a/n=1/f", "d/k=a/n=2/f"]
    assert lake.client.get_partition_names("e", "m", -1) == ["k=b/n=1"]
    assert query("SELECT catalog.undrop_partitions('e.m', 'n > 0')") == [(0,)]
    assert query(
        "SELECT payload ->> 'moved_to' FROM catalog.events"
        " WHERE event_type = 'drop_partitions'"
    ) == [("hive.e2.d",)]

    back = lake.client.exchange_partition({"k": "a", "n": "2"}, "e2", "d", "e", "m")
    assert back == lake.client.get_partition("e", "m", ["a", "2"])
    assert files(lake) == ["m/k=a/n=2/f", "m/k=b/n=1/f", "u/f"]


def test_a_refused_exchange_changes_nothing(lake):
    def check(message, spec, source=("e", "m"), target=("e2", "d")):
        refused(lake, message, "exchange_partitions", spec, *source, *target)

    for spec in ({}, {"k": ""}, {"k": "a", "typo": "1"}):
        check("must give values", spec)
    check("no partition with", {"k": "z"})
    check("managed", {"k": "a"}, source=("e", "x"))
    check("managed", {"k": "b"}, target=("e", "x"))
    check("with itself", {"k": "a"}, target=("e", "m"))
    lake.client.create_table(table("wide", sd=storage("a:bigint,b:string")))
    lake.client.create_table(table("keyed", keys="k:string,o:int"))
    for name in ("wide", "keyed"):
        check("differ", {"k": "a"}, target=("e", name))
    with pytest.raises(hive.NoSuchObjectException):
        lake.client.exchange_partitions({"k": "a"}, "e", "m", "e", "none")

    lake.put("$WH/e2.db/d/k=a/n=2/stray")
    check("holds files", {"k": "a"})
    lake.client.append_partition("e2", "d", ["a", "2"])
    check("already exists", {"k": "a"})
    shared = lake.uri("$WH/e.db/m/k=b/n=1")
    lake.client.add_partition(partition("m", "c", "1", location=shared))
    check("overlaps", {"k": "b"})


def test_a_purge_of_the_source_waits_for_the_move(lake, db):
    over_sql(db).exchange_partitions({"k": "b"}, "e", "m", "e2", "d")
    lake.client.drop_table("e", "m", True)
    db.execute("CALL catalog.run_maintenance()")
    assert (files(lake), files(lake, "e2")) == (["u/f"], ["d/k=b/n=1/f"])


@pytest.mark.parametrize(
    ("call", "needs"),
    [
        (("truncate_table", "e", "m", None), ["update e.m", "drop e.m", "update disk"]),
        (
            ("exchange_partitions", {"k": "a"}, "e", "m", "e2", "d"),
            ["select e.m", "update e.m", "drop e.m", "update e2.d", "update disk"],
        ),
    ],
)
def test_each_privilege_is_needed(lake, db, query, call, needs, role):
    def change(verb, need):
        privilege, name = need.split()
        kind = "table" if "." in name else "storage"
        statement = f"SELECT catalog.{verb}_privilege(%s, %s, %s, %s)"
        query(statement, privilege, kind, name, role)

    client = over_sql(db, role)
    for need in ["select e2.d", "alter e.m", "select disk", *needs]:
        change("grant", need)
    for need in needs:
        change("revoke", need)
        refused(lake, "permission denied|may update", *call, client=client)
        change("grant", need)
    getattr(client, call[0])(*call[1:])
    db.execute("CALL catalog.run_maintenance()")
    assert "m/k=a/n=1/f" not in files(lake)
