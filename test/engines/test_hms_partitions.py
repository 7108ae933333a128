"""Partitions over Thrift."""

import copy
import itertools

import pytest
from hive_metastore import ttypes as hive
from metastore import over_sql
from thrift.Thrift import TApplicationException

DEFAULT = "__HIVE_DEFAULT_PARTITION__"
HOME = "s3://lake/e/t"
DDL_TIME = "transient_lastDdlTime"


@pytest.fixture
def client(db, query):
    query("SELECT catalog.create_database('e', location => 's3://lake/e')")
    query("SELECT catalog.create_table('e.T', 'a int, b string', 'k string, n int')")
    return over_sql(db)


@pytest.fixture
def storage(client):
    """The table's, as an engine would copy it into a new partition."""
    storage = client.append_partition("e", "t", ["first", "0"]).sd
    client.drop_partition("e", "t", ["first", "0"], False)
    storage.location = None
    return storage


@pytest.fixture
def filled(client):
    values = [["a", "1"], ["a", "07"], ["a", "7"], ["b", "7"], ["b", DEFAULT]]
    assert client.add_partitions([partition(*v) for v in values]) == len(values)
    return client


def partition(*values, **fields):
    return hive.Partition(list(values), "e", "t", **fields)


def at(storage, location):
    storage = copy.deepcopy(storage)
    storage.location = location
    return storage


def values_of(partitions):
    return ["/".join(p.values) for p in partitions]


def descriptors(query):
    return query("SELECT count(*) FROM catalog_internal.descriptors")[0][0]


def test_what_is_stored_comes_back(client, storage, query):
    own = at(storage, "s3://elsewhere/p/")
    own.cols = [hive.FieldSchema("a", "BIGINT", "né 🦆")]
    own.serdeInfo = hive.SerDeInfo("s", "com.example.SerDe", {"field.delim": "\x01"})
    own.numBuckets, own.bucketCols, own.sortCols = 4, ["a"], [hive.Order("a", 0)]
    parameters = {"numRows": "-1", "totalSize": "12", "big": "x" * 2**20, DDL_TIME: "5"}
    given = partition(
        "", "abc", lastAccessTime=9, sd=own, parameters=parameters, writeId=3
    )

    added = client.add_partition(given)
    given.catName, given.createTime = "hive", added.createTime
    assert added == given
    assert added.createTime > 0
    assert client.get_partitions("E", "T", -1) == [given]
    assert client.get_partition("e", "t", ["", "abc"]) == given

    # To Hive the name is the identity, and an empty value gives the default's.
    name = f"k={DEFAULT}/n=abc"
    assert client.get_partition_names("e", "t", -1) == [name]
    assert client.get_partitions_by_names("e", "t", [name]) == [given]
    with pytest.raises(hive.AlreadyExistsException):
        client.add_partition(partition(DEFAULT, "abc"))
    assert query(
        "SELECT row_count, total_bytes, ddl_time FROM catalog_internal.partitions"
    ) == [(None, 12, 5)]


def test_defaults_take_no_room(client, storage, query):
    other = copy.deepcopy(storage)
    other.inputFormat = "com.example.Input"
    for start in (0, 10):
        client.add_partitions(
            [
                partition(
                    "a", str(n), sd=at((storage, other)[n % 2], f"{HOME}/k=a/n={n}")
                )
                for n in range(start, start + 10)
            ]
        )
    assert descriptors(query) == 2
    assert query(
        "SELECT count(location), count(properties), count(engine_fields),"
        " count(ddl_time) FROM catalog_internal.partitions"
    ) == [(0, 0, 0, 20)]
    assert [p.sd for p in client.get_partitions("e", "t", 2)] == [
        at(storage, f"{HOME}/k=a/n=0"),
        at(other, f"{HOME}/k=a/n=1"),
    ]


def test_awkward_values(client):
    values = ["a/b:c d", "a%2Fb", "a/b", "O'Brien", 'a"b', "a=b", "é", ".."]
    client.add_partitions([partition(value, "06") for value in values])
    for value in values:
        quoted = f"'{value}'" if '"' in value else f'"{value}"'
        found = client.get_partition("e", "t", [value, "06"])
        (name,) = client.get_partition_names_ps("e", "t", [value], -1)
        assert found.values == client.partition_name_to_vals(name) == [value, "06"]
        assert client.partition_name_to_spec(name) == {"k": value, "n": "06"}
        assert found.sd.location == f"{HOME}/{name}"
        assert client.get_partition_by_name("e", "t", name) == found
        assert client.get_partitions_by_names("e", "t", [name]) == [found]
        text = f"k = {quoted} and n = 6"
        assert client.get_partitions_by_filter("e", "t", text, -1) == [found]
        assert client.drop_partition_by_name("e", "t", name, False)
    assert client.get_partition_names("e", "t", -1) == []


def test_partial_values(filled):
    def find(*values, limit=-1):
        return values_of(filled.get_partitions_ps("e", "t", list(values), limit))

    filled.add_partition(partition("b", "abc"))
    assert find("a") == ["a/1", "a/7", "a/07"]
    assert find("", "7") == ["a/7", "b/7"]
    assert find("", "07", limit=1) == ["a/07"]
    assert find("", DEFAULT) == [f"b/{DEFAULT}"]
    assert find("", "abc") == ["b/abc"]
    assert find("c") == find("a", limit=0) == []
    with pytest.raises(hive.MetaException, match="more values"):
        find("a", "1", "x")


def test_every_form_of_reading(filled):
    c, t = filled, ("e", "t")
    every = c.get_partitions(*t, -1)
    names = c.get_partition_names(*t, -1)
    assert values_of(every) == ["a/1", "a/7", "a/07", "b/7", f"b/{DEFAULT}"]
    assert c.get_partitions("@hive#e", "t", 2) == every[:2]
    assert c.get_partitions_with_auth(*t, -1, "u", []) == every
    assert c.get_partitions_req(hive.PartitionsRequest("hive", *t)).partitions == every
    assert c.get_partition_with_auth(*t, ["a", "1"], "u", []) == every[0]
    request = hive.GetPartitionRequest(None, *t, ["a", "1"])
    assert c.get_partition_req(request).partition == every[0]
    assert c.get_partitions_ps_with_auth(*t, ["b"], -1, "u", []) == every[3:]
    request = hive.GetPartitionsPsWithAuthRequest(None, *t, ["b"])
    assert c.get_partitions_ps_with_auth_req(request).partitions == every[3:]
    request = hive.GetPartitionNamesPsRequest(None, *t, ["a"], 2)
    assert c.get_partition_names_ps_req(request).names == names[:2]
    request = hive.PartitionsByExprRequest(*t, b"\xff")
    assert c.get_partition_names_req(request) == names

    strays = ["", "k=a", "k=a/n=x", "k=a/n=1/m=2", "x=a/n=1", "k=%00/n=1", "k" * 2000]
    request = hive.GetPartitionsByNamesRequest(*t, names + names + strays)
    assert c.get_partitions_by_names_req(request).partitions == every
    assert c.partition_name_has_valid_characters(["a/b"], True)


def test_expressions_make_clients_fall_back(filled):
    request = hive.PartitionsByExprRequest("e", "t", b"\x01\x00kryo")
    for method in (filled.get_partitions_by_expr, filled.get_partitions_spec_by_expr):
        with pytest.raises(TApplicationException) as caught:
            method(request)
        assert caught.value.type == TApplicationException.UNKNOWN_METHOD
    with pytest.raises(hive.MetaException, match="expression"):
        filled.get_partition_names_req(request)
    parts = hive.RequestPartsSpec(exprs=[hive.DropPartitionsExpr(request.expr)])
    with pytest.raises(hive.MetaException, match="expression"):
        filled.drop_partitions_req(hive.DropPartitionsRequest("e", "t", parts))


@pytest.mark.parametrize("types", ["int", "string int", "int string", "int int string"])
def test_names_of_neighbours(client, query, types):
    """Each name is made from the one before, where they share their leading values."""
    keys = [f"k{n}" for n in range(len(types.split()))]
    declared = ", ".join(map(" ".join, zip(keys, types.split(), strict=True)))
    spellings = ["1", "01", "10", "2", "a%3Db", "é", DEFAULT]
    names = [
        "/".join(map("=".join, zip(keys, values, strict=True)))
        for values in itertools.product(spellings, repeat=len(keys))
    ]
    query("SELECT catalog.create_table('e.u', 'a int', %s)", declared)
    for name in names:
        client.append_partition_by_name("e", "u", name)
    assert sorted(client.get_partition_names("e", "u", -1)) == sorted(names)


def test_partition_values(filled):
    def rows(*keys, **options):
        fields = [hive.FieldSchema(key, "string") for key in keys]
        request = hive.PartitionValuesRequest("e", "t", fields, **options)
        found = filled.get_partition_values(request).partitionValues
        return ["/".join(row.row) for row in found]

    assert rows("N") == ["1", "7", "07", DEFAULT]
    assert rows("k", applyDistinct=False) == list("aaabb")
    assert rows("n", "k", filter="n > 1", ascending=False, maxParts=2) == [
        "7/b",
        "07/a",
    ]
    with pytest.raises(hive.MetaException, match="not a partition key"):
        rows("a")


def flatten(specs):
    found = []
    for spec in specs:
        if shared := spec.sharedSDPartitionSpec:
            found += [
                (
                    p.values,
                    at(shared.sd, shared.sd.location + p.relativePath),
                    p.parameters,
                )
                for p in shared.partitions
            ]
        else:
            found += [
                (p.values, p.sd, p.parameters) for p in spec.partitionList.partitions
            ]
    return found


def test_specs(filled, storage):
    def with_specs(mode, *filters):
        spec = hive.GetPartitionsFilterSpec(mode, list(filters))
        request = hive.GetPartitionsRequest(None, "e", "t", filterSpec=spec)
        return flatten(filled.get_partitions_with_specs(request).partitionSpec)

    filled.add_partition(partition("a", "2", sd=at(storage, "s3://elsewhere/p")))
    filled.add_partitions([partition("c", str(n)) for n in range(1000)])
    every = [
        (p.values, p.sd, p.parameters) for p in filled.get_partitions("e", "t", -1)
    ]
    specs = filled.get_partitions_pspec("e", "t", -1)
    assert flatten(specs) == every
    assert [bool(spec.partitionList) for spec in specs] == [False, True, False, False]
    assert flatten(filled.get_part_specs_by_filter("e", "t", "n < 3", 2)) == every[:2]

    modes = hive.PartitionFilterMode
    assert with_specs(modes.BY_NAMES, "k=a/n=2") == every[1:2]
    assert with_specs(modes.BY_VALUES, "a") == every[:4]
    assert with_specs(modes.BY_EXPR, 'k = "a" or k = "b"', "n = 1") == every[:1]

    parts = hive.RequestPartsSpec(filled.get_partition_names("e", "t", -1))
    filled.drop_partitions_req(hive.DropPartitionsRequest("e", "t", parts))
    assert filled.add_partitions_pspec(specs) == len(every)
    assert flatten(filled.get_partitions_pspec("e", "t", -1)) == every


def test_batches_are_all_or_nothing(filled, query):
    def add(*partitions, **options):
        request = hive.AddPartitionsRequest("e", "t", list(partitions), **options)
        return values_of(filled.add_partitions_req(request).partitions)

    def drop(*names, **options):
        parts = hive.RequestPartsSpec(list(names))
        request = hive.DropPartitionsRequest("e", "t", parts, **options)
        return values_of(filled.drop_partitions_req(request).partitions)

    events = query("SELECT count(*) FROM catalog.events")
    new = partition("c", "1")
    with pytest.raises(hive.AlreadyExistsException, match="k=a/n=1"):
        add(new, partition("a", "1"), ifNotExists=False)
    with pytest.raises(hive.MetaException, match="more than once"):
        add(new, new, ifNotExists=True)
    with pytest.raises(hive.MetaException, match="not of table"):
        add(new, hive.Partition(["c", "2"], "e", "other"), ifNotExists=True)
    with pytest.raises(hive.InvalidObjectException, match="too long"):
        add(new, partition("/" * 400, "1"), ifNotExists=True)
    for missing in ("k=c/n=1", "junk"):
        with pytest.raises(hive.NoSuchObjectException, match=missing):
            drop("k=a/n=1", missing, ifExists=False)
    with pytest.raises(hive.InvalidOperationException, match="k=c/n=1"):
        filled.alter_partitions(
            "e", "t", [partition("a", "1", parameters={"p": ""}), new]
        )
    assert query("SELECT count(*) FROM catalog.events") == events

    assert add(new, partition("a", "1"), ifNotExists=True) == ["c/1"]
    assert add(partition("c", "2"), ifNotExists=False, needResult=False) == []
    assert drop("k=c/n=1", "k=c/n=2", "k=c/n=3", "junk") == ["c/1", "c/2"]
    assert query("SELECT catalog.undrop_partitions('e.t', $$k = 'c'$$)") == [(2,)]


def test_alter(filled, query):
    first, second, third = filled.get_partitions("e", "t", 3)
    first.parameters = {"numRows": "3", "p": "v", DDL_TIME: "7"}
    first.sd.location = "s3://elsewhere/p"
    second.sd.serdeInfo.parameters = {"x": "y"}
    second.sd.cols.append(hive.FieldSchema("c", "date"))
    second.lastAccessTime = 11
    superseded = partition("a", "1", parameters={"p": "old"})
    filled.alter_partitions_req(
        hive.AlterPartitionsRequest(None, "e", "t", [third, superseded, second, first])
    )
    assert filled.get_partitions("e", "t", 3) == [first, second, third]
    assert query(
        "SELECT payload -> 'partitions' FROM catalog.events"
        " WHERE event_type = 'alter_partition'"
    ) == [(["k=a/n=1", "k=a/n=7"],)]

    # The way back is to the very rows that there were.
    second.sd, second.lastAccessTime = at(third.sd, second.sd.location), 0
    filled.alter_partition("e", "t", second)
    assert query(
        "SELECT count(DISTINCT descriptor_id), count(engine_fields)"
        " FROM catalog_internal.partitions"
    ) == [(1, 0)]

    first.parameters = {}
    filled.alter_partition("e", "t", first)
    assert filled.get_partition("e", "t", first.values).parameters == {
        DDL_TIME: str(
            query("SELECT max(ddl_time) FROM catalog_internal.partitions")[0][0]
        )
    }


def test_rename_in_an_external_table(filled, query):
    query("SELECT catalog.alter_table('e.t', external => true)")
    renamed = filled.get_partition("e", "t", ["a", "1"])
    renamed.values, renamed.parameters["p"] = ["z", "abc"], "v"
    filled.rename_partition_req(
        hive.RenamePartitionRequest(None, "e", "t", ["a", "1"], renamed)
    )
    assert filled.get_partitions_ps("e", "t", ["z"], -1) == [renamed]
    assert filled.get_partitions_ps("e", "t", ["a", "1"], -1) == []
    for source in (["z", "abc"], ["a", "7"], ["no", "1"]):
        with pytest.raises(hive.InvalidOperationException):
            filled.rename_partition("e", "t", source, renamed)


def test_unpartitioned_and_missing_tables(client, query):
    query("SELECT catalog.create_table('e.u', 'a int')")
    assert client.get_partitions("e", "u", -1) == []
    assert client.get_partition_names("e", "u", -1) == []
    assert client.get_partitions_by_names("e", "u", ["k=a"]) == []
    assert client.get_num_partitions_by_filter("e", "u", "") == 0
    with pytest.raises(hive.MetaException, match="not partitioned"):
        client.append_partition_by_name("e", "u", "k=a")
    with pytest.raises(hive.NoSuchObjectException):
        client.get_partition_names("e", "missing", -1)


def test_privileges(filled, db, role, grant):
    stranger = over_sql(db, role)
    with pytest.raises((hive.MetaException, hive.NoSuchObjectException)):
        stranger.get_partition_names("e", "t", -1)
    grant("select", "table", "e.t")
    assert len(stranger.get_partition_names("e", "t", -1)) == 5
    with pytest.raises(hive.MetaException, match="permission denied"):
        stranger.add_partition(partition("c", "1"))
    grant("update", "table", "e.t")
    with pytest.raises(hive.MetaException, match="permission denied"):
        stranger.drop_partition("e", "t", ["a", "1"], True)
    assert stranger.drop_partition("e", "t", ["a", "1"], False)


def test_a_reply_too_long_for_memory(client):
    padding = {"p": "x" * 10_000}
    client.add_partitions(
        [partition("a", str(n), parameters=padding) for n in range(900)]
    )
    found = client.get_partitions_req(hive.PartitionsRequest(None, "e", "t")).partitions
    assert values_of(found) == [f"a/{n}" for n in range(900)]
