"""Tables and views over Thrift: what engines store, and how SQL sees it."""

import base64
import copy
import json

import pytest
from hive_metastore import ttypes as hive
from metastore import over_sql
from metastore_calls import DDL_TIME, fields, partition, storage, table

COLUMNS = """SELECT column_name, data_type::text, is_nullable, comment
             FROM catalog.columns WHERE table_name = %s ORDER BY ordinal_position"""


@pytest.fixture
def client(db, query):
    query("SELECT catalog.create_database('e', location => 's3://lake/e')")
    return over_sql(db)


def external(name="t", **changes):
    return table(name, external_at=f"hdfs://nn/{name}", **changes)


def view(name, original, expanded, columns="a:int", **parameters):
    return table(
        name,
        keys="",
        tableType="VIRTUAL_VIEW",
        sd=storage(columns),
        viewOriginalText=original,
        viewExpandedText=expanded,
        parameters=parameters,
    )


def assert_comes_back(client, given):
    """But for what the server fills in."""
    got = client.get_table(given.dbName, given.tableName)
    given = copy.deepcopy(given)
    given.parameters.setdefault(DDL_TIME, got.parameters[DDL_TIME])
    given.createTime, given.catName = got.createTime, "hive"
    given.rewriteEnabled = given.rewriteEnabled or False
    given.lastAccessTime, given.retention = (
        given.lastAccessTime or 0,
        given.retention or 0,
    )
    sd = given.sd
    sd.compressed, sd.parameters = sd.compressed or False, sd.parameters or {}
    sd.bucketCols, sd.sortCols = sd.bucketCols or [], sd.sortCols or []
    assert got == given


def events(query):
    rows = query("SELECT event_type FROM catalog_internal.events ORDER BY write_order")
    return [kind for (kind,) in rows]


def test_what_is_stored_comes_back(client, query):
    given = external(
        keys="a:array<int>",
        owner="né 🦆",
        ownerType=hive.PrincipalType.ROLE,
        lastAccessTime=7,
        retention=8,
        rewriteEnabled=True,
        writeId=9,
        parameters={"EXTERNAL": "true", "comment": "", "big": "x" * 2**20},
    )
    given.sd = hive.StorageDescriptor(
        cols=[
            hive.FieldSchema("a", "DECIMAL( 10, 2 )", "why"),
            hive.FieldSchema("b", "struct<no colon>", ""),
        ],
        location="hdfs://nn/t/",
        inputFormat="com.example.In",
        compressed=True,
        numBuckets=0,
        serdeInfo=hive.SerDeInfo("n", "lib", {"d": "\x01"}, "about", "ser", "de", 1),
        bucketCols=["a"],
        sortCols=[hive.Order("a", 0), hive.Order("b", 1)],
        parameters={"p": "q"},
        skewedInfo=hive.SkewedInfo(["a"], [["1"], ["2"]], {}),
        storedAsSubDirectories=False,
    )
    client.create_table(given)
    assert_comes_back(client, given)
    assert query("SELECT table_type, format, comment FROM catalog.tables") == [
        ("external", "custom", "")
    ]
    assert query(COLUMNS, "t")[0] == ("a", "decimal(10,2)", True, "why")

    plain = external(keys="a:array<int>", owner=None)
    plain.sd.cols = []
    client.alter_table("e", "t", plain)
    assert_comes_back(client, plain)


def test_a_table_made_in_sql_keeps_what_hive_cannot_say(client, db, query):
    query("""SELECT catalog.create_table(
             'e.T', 'Id bigint not null, b string', 'Dt date', comment => 'mine',
             storage => '{"bucket_count": 2, "bucket_columns": ["Id"],
                          "sort_columns": ["b"], "compressed": false}')""")
    got = client.get_table_req(hive.GetTableRequest("E", "t", catName="hive")).table
    assert (got.tableName, got.owner, got.tableType) == (
        "t",
        db.info.user,
        "MANAGED_TABLE",
    )
    assert got.parameters == {"comment": "mine", DDL_TIME: str(got.createTime)}
    assert got.sd.serdeInfo.serializationLib.endswith("ParquetHiveSerDe")
    assert (got.sd.numBuckets, got.sd.sortCols) == (2, [hive.Order("b", 1)])
    assert client.get_fields("e", "t") == fields("id:bigint,b:string")
    assert client.get_schema("e", "t") == fields("id:bigint,b:string,dt:date")

    before = events(query)
    client.alter_table("e", "t", got)
    assert events(query) == before

    got.sd.cols += fields("c:int")
    client.alter_table_req(hive.AlterTableRequest("hive", "e", "t", got))
    assert [row[::2] for row in query(COLUMNS, "T")] == [
        ("Id", False),
        ("b", True),
        ("c", True),
        ("Dt", True),
    ]
    assert query("SELECT properties FROM catalog.tables") == [({},)]


def test_new_columns_reach_partitions_only_with_cascade(client):
    def widths():
        return [len(p.sd.cols) for p in client.get_partitions("e", "t", -1)]

    given = external()
    client.create_table(given)
    for value in "ab":
        client.add_partition(partition("t", value, "1"))
    given.sd.cols += fields("c:int")
    client.alter_table("e", "t", given)
    client.append_partition("e", "t", ["c", "1"])
    assert widths() == [2, 2, 3]

    given.sd.cols += fields("d:int")
    cascade = hive.EnvironmentContext({"CASCADE": "true"})
    client.alter_table_with_environment_context("e", "t", given, cascade)
    assert widths() == [4, 4, 4]


def spark_table(schema):
    half = len(schema) // 2
    given = table(
        keys="dt:date",
        external_at="s3://lake/e/t-__PLACEHOLDER__",
        parameters={
            "EXTERNAL": "TRUE",
            "spark.sql.sources.provider": "JSON",
            "spark.sql.sources.schema.numParts": "2",
            "spark.sql.sources.schema.part.0": schema[:half],
            "spark.sql.sources.schema.part.1": schema[half:],
        },
    )
    given.sd.cols = fields("col:array<string>")
    given.sd.serdeInfo.parameters = {"path": "s3://elsewhere/t"}
    return given


def test_sql_sees_the_real_schema_of_a_spark_table(client, db, query):
    def field(name, kind, nullable=True, **metadata):
        return {"name": name, "type": kind, "nullable": nullable, "metadata": metadata}

    inner = {"type": "struct", "fields": [field("x y", "timestamp_ntz")]}
    nested = {"type": "array", "elementType": {"type": "udt", "sqlType": inner}}
    columns = [
        field("Id", "long", False, comment="key"),
        field("code", "string", __CHAR_VARCHAR_TYPE_STRING="varchar(3)"),
        field("m", {"type": "map", "keyType": "integer", "valueType": nested}),
        field("dt", "date"),
    ]
    given = spark_table(json.dumps({"type": "struct", "fields": columns}))
    client.create_table(given)
    assert_comes_back(client, given)
    assert query(COLUMNS, "t") == [
        ("Id", "bigint", False, "key"),
        ("code", "varchar(3)", True, None),
        ("m", "map<int,array<struct<`x y`:timestamp_ntz>>>", True, None),
        ("dt", "date", True, None),
    ]
    assert query("SELECT format, location FROM catalog.tables") == [
        ("json", "s3://elsewhere/t")
    ]
    assert client.append_partition("e", "t", ["2026-01-01"]).sd.cols == given.sd.cols
    with pytest.raises(Exception, match="Spark keeps them"):
        query("SELECT catalog.add_columns('e.t', 'z int')")

    given = spark_table(json.dumps({"fields": [field("only", "short")]}))
    client.alter_table("e", "t", given)
    assert_comes_back(client, given)
    assert query(COLUMNS, "t")[0] == ("only", "smallint", True, None)


@pytest.mark.parametrize(
    "schema",
    ["{]", "[1]", '{"fields": 1}', '{"fields": [1]}', '{"fields": [{"name": "a"}]}'],
)
def test_a_malformed_spark_schema_is_kept_and_not_used(client, query, schema):
    client.create_table(spark_table(schema))
    assert_comes_back(client, spark_table(schema))
    assert query(COLUMNS, "t")[0][0] == "col"


def test_update_is_enough_to_report_statistics(client, db, query, role, grant):
    client.create_table(external(keys=""))
    grant("select, update", "table", "e.t")
    writer = over_sql(db, role)
    counts = "SELECT row_count, total_bytes FROM catalog.table_statistics"

    got = writer.get_table("e", "t")
    got.parameters |= {"numRows": "3", "totalSize": "40", DDL_TIME: "1"}
    writer.alter_table("e", "t", got)
    assert query(counts) == [(3, 40)]
    assert events(query)[-1] == "set_statistics"

    del got.parameters["totalSize"]
    got.parameters |= {
        "numRows": "-1",
        "spark.sql.statistics.numRows": "5",
        "spark.sql.statistics.totalSize": "60",
    }
    writer.alter_table("e", "t", got)
    assert writer.get_table("e", "t") == got
    assert query(counts) == [(5, 60)]

    got.parameters["other"] = "x"
    with pytest.raises(hive.MetaException, match="permission denied"):
        writer.alter_table("e", "t", got)


def test_an_alter_can_depend_on_a_parameter(client):
    given = external(parameters={"EXTERNAL": "TRUE", "k": "1"})
    client.create_table(given)
    given.parameters["k"] = "2"
    expect = hive.EnvironmentContext(
        {"expected_parameter_key": "k", "expected_parameter_value": "1"}
    )
    client.alter_table_with_environment_context("e", "t", given, expect)
    with pytest.raises(hive.MetaException, match="value for key 'k' is '2'"):
        client.alter_table_with_environment_context("e", "t", given, expect)


def test_managed_tables_need_a_storage_root(client, query):
    with pytest.raises(hive.MetaException, match="not beneath a storage root"):
        client.create_table(table())
    query("SELECT catalog.create_table('e.t', 'a int')")
    renamed = client.get_table("e", "t")
    renamed.tableName = "r"
    before = events(query)

    with pytest.raises(hive.InvalidOperationException, match="storage root"):
        client.alter_table("e", "t", renamed)
    with pytest.raises(hive.MetaException, match="storage root"):
        client.drop_table("e", "t", True)
    with pytest.raises(hive.MetaException, match="storage root"):
        client.drop_database("e", True, True)
    assert events(query) == before

    client.drop_table("e", "t", False)
    client.create_table(external("x"))
    client.drop_database("e", True, True)
    assert len(query("SELECT FROM catalog.dropped_tables")) == 2


@pytest.mark.parametrize("name", ["", "n" * 513])
def test_names_are_checked(client, name):
    with pytest.raises(hive.InvalidObjectException):
        client.create_table(external(name))
    client.create_table(external())
    with pytest.raises(hive.InvalidOperationException):
        client.alter_table("e", "t", external(name))


def test_a_table_can_come_with_constraints(client, query):
    key = hive.SQLPrimaryKey("e", "t", "a", 1, "pk", False, False, True)
    client.create_table_req(hive.CreateTableRequest(external(), primaryKeys=[key]))
    assert query("SELECT constraint_name FROM catalog.constraints") == [("pk",)]
    key.column_name = "none"
    with pytest.raises(hive.InvalidObjectException):
        client.create_table_with_constraints(external("u"), [key], *[None] * 5)
    assert client.get_all_tables("e") == ["t"]


def test_listing(client):
    client.create_table(external("T_1", lastAccessTime=5, owner="ann"))
    client.create_table(external("tx1", parameters={"EXTERNAL": "TRUE", "Kind": "a"}))
    client.create_table(view("v", "SELECT 1", "SELECT 1", comment="hi", Kind="b"))

    assert client.get_all_tables("@hive#E") == ["t_1", "tx1", "v"]
    assert client.get_tables("e", "t_*|V") == ["t_1", "v"]
    assert client.get_tables_by_type("e", ".*", "VIRTUAL_VIEW") == ["v"]
    assert client.get_table_meta("*", "*", ["VIRTUAL_VIEW"]) == [
        hive.TableMeta("e", "v", "VIRTUAL_VIEW", "hi", "hive")
    ]
    request = hive.GetTablesExtRequest("hive", "e", "t*", 0, limit=1)
    assert client.get_tables_ext(request) == [hive.ExtendedTableInfo("t_1")]

    found = client.get_table_objects_by_name("e", ["V", "none", "tx1"])
    assert found == [client.get_table("e", name) for name in ("v", "tx1")]
    request = hive.GetTablesRequest("e", tablesPattern="t*")
    assert len(client.get_table_objects_by_name_req(request).tables) == 2
    with pytest.raises(hive.UnknownDBException):
        client.get_table_objects_by_name_req(hive.GetTablesRequest("none", ["t"]))

    for text, limit, names in [
        ('{0}params__Kind = "a"', -1, ["tx1"]),
        ('{0}params__Kind <> "a"', -1, ["v"]),
        ('{0}owner__ like "a.*" or {0}params__Kind = "b"', -1, ["t_1", "v"]),
        ("{0}last_access__ < 5", 1, ["tx1"]),
        ("{0}last_access__ < 5", 0, []),
        ("", 1, ["t_1"]),
        ("", 0, []),
    ]:
        text = text.format("hive_filter_field_")
        assert client.get_table_names_by_filter("e", text, limit) == names
    with pytest.raises(hive.MetaException, match="cannot be filtered"):
        client.get_table_names_by_filter("e", 'name = "t"', -1)


def pack(document):
    return (
        f"/* Presto View: {base64.b64encode(json.dumps(document).encode()).decode()} */"
    )


def trino_view(name, document):
    marks = {"presto_view": "true", "comment": "Presto View"}
    return view(name, pack(document), "/* Presto View */", "dummy:string", **marks)


def test_sql_sees_each_engines_views(client, query):
    types = [
        'row(a integer,"b ""c" array(varchar),real)',
        "timestamp(3) with time zone",
    ]
    columns = [{"name": f"c{i}", "type": kind} for i, kind in enumerate(types)]
    views = [
        view("h", "SELECT a FROM t", "SELECT `t`.`a` FROM `e`.`t`"),
        view("s", "SELECT 2", "SELECT 2", **{"spark.sql.create.version": "4.1.2"}),
        trino_view(
            "t", {"originalSql": "SELECT 3", "comment": "né", "columns": columns}
        ),
        trino_view("u", {"originalSql": "SELECT 4", "columns": [5]}),
    ]
    for given in views:
        client.create_table(given)
        assert_comes_back(client, given)
    assert query(
        "SELECT dialect, query, comment FROM catalog.views ORDER BY full_name"
    ) == [
        ("hive", "SELECT a FROM t", None),
        ("spark", "SELECT 2", None),
        ("trino", "SELECT 3", "né"),
        ("hive", views[3].viewOriginalText, "Presto View"),
    ]
    assert [row[1] for row in query(COLUMNS, "t")] == [
        'struct<a:int,`b "c`:array<string>,field2:float>',
        "timestamp",
    ]

    query("""SELECT catalog.alter_view('e.t', query => 'SELECT 5', dialect => 'trino',
             columns => 'n int')""")
    got = client.get_table("e", "t")
    assert json.loads(base64.b64decode(got.viewOriginalText.split()[3])) == {
        "originalSql": "SELECT 5",
        "comment": "né",
        "runAsInvoker": True,
        "columns": [{"name": "n", "type": "integer", "comment": None}],
    }


def test_a_view_made_in_sql_serves_both_engines(client, query):
    query("SELECT catalog.create_view('e.v', 'SELECT 1', 'a int', 'spark')")
    query("SELECT catalog.alter_view('e.v', query => 'VALUES 1', dialect => 'trino')")
    dialects = "SELECT dialect, query FROM catalog.views ORDER BY 1"
    got = client.get_table("e", "v")
    assert (got.viewExpandedText, got.sd.cols) == ("SELECT 1", fields("a:int"))
    assert got.viewOriginalText.startswith("/* Presto View: ")
    assert client.get_table_meta("e", "v", [])[0].comments == "Presto View"

    got.tableName, got.parameters["p"] = "w", "1"
    client.alter_table("e", "v", got)
    assert query(dialects) == [("spark", "SELECT 1"), ("trino", "VALUES 1")]

    columns = [{"name": "b", "type": "bigint"}]
    replaced = trino_view("w", {"originalSql": "VALUES 2", "columns": columns})
    client.alter_table("e", "w", replaced)
    assert_comes_back(client, replaced)
    assert query(dialects) == [("trino", "VALUES 2")]
    with pytest.raises(hive.InvalidOperationException, match="cannot become"):
        client.alter_table("e", "w", external("w", keys=""))


@pytest.mark.parametrize("dropped_by", ["table", "database"])
def test_an_external_materialized_view_keeps_its_files(
    metastore, engine_warehouse, db, role, dropped_by, grant
):
    metastore.create_database(hive.Database("e"))
    for name, parameters in ("own", {}), ("lent", {"EXTERNAL": "TRUE"}):
        given = view(name, "SELECT 1", "SELECT 1", **parameters)
        given.tableType = "MATERIALIZED_VIEW"
        metastore.create_table(given)
        (engine_warehouse / "e.db" / name / "f").touch()

    grant("alter", "table", "e.lent")
    given.parameters = {}
    with pytest.raises(hive.MetaException, match="permission denied"):
        over_sql(db, role).alter_table("e", "lent", given)

    if dropped_by == "table":
        for name in "own", "lent":
            metastore.drop_table("e", name, True)
    metastore.drop_database("e", True, True)
    assert list(engine_warehouse.rglob("f")) == [engine_warehouse / "e.db/lent/f"]


def test_materialized_views(metastore, query):
    client = metastore
    client.create_database(hive.Database("e"))
    client.create_table(external())
    given = view("mv", "SELECT a FROM t", "SELECT a FROM e.t")
    given.tableType, given.rewriteEnabled = "MATERIALIZED_VIEW", True
    given.creationMetadata = hive.CreationMetadata("hive", "e", "mv", {"e.t"}, "1$")
    client.create_table(given)
    state = "SELECT sources, is_stale FROM catalog.materialized_views"
    assert client.get_table("e", "mv").creationMetadata == given.creationMetadata
    assert client.get_materialized_views_for_rewriting("e") == ["mv"]
    assert len(client.get_all_materialized_view_objects_for_rewriting()) == 1

    client.add_partition(partition("t", "a", "1"))
    assert query(state) == [(["hive.e.t"], True)]
    given.creationMetadata.validTxnList = "2$"
    client.update_creation_metadata("hive", "e", "mv", given.creationMetadata)
    assert query(state) == [(["hive.e.t"], False)]
    assert client.get_table("e", "mv").creationMetadata.validTxnList == "2$"
