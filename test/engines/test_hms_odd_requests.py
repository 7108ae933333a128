"""Every served method, with well-formed requests that no engine would send.

A request is built from the method's own description.  Most of its fields get a
value that makes sense for the fixture, so that the call gets far; the others are
left out or get an odd one.  CATALOG_SEED gives other requests.
"""

import math
import os
import random
import re
import types

import pytest
from hive_metastore import ThriftHiveMetastore
from hive_metastore import ttypes as hive
from metastore import SqlTransport, documented_methods, over_sql
from metastore_calls import fields
from thrift.protocol.TBinaryProtocol import TBinaryProtocol
from thrift.Thrift import TMessageType, TType

REQUESTS_EACH = 30
CANARY = b"CANARY"
SERVED = [name for name, status in documented_methods().items() if status == "Served"]
ROLE = "pg_checkpoint"

# Any role may open transactions, and a reader may take locks.
OPEN_TO_ALL = "^(txns|lock)"

FIXTURE = """
SELECT catalog.create_database('d'), catalog.create_database('default');
SELECT catalog.create_database('empty');
SELECT catalog.create_table('d.t', 'a int, b string, c decimal(5,2)',
                            'k string, n int');
SELECT catalog.create_table('d.staged', 'a int, b string, c decimal(5,2)',
                            'k string, n int');
SELECT catalog.create_table('d.x', 'a date, b double', 'k string, n int',
                            location => 's3://lake/x');
SELECT catalog.create_table('d.u', 'a timestamp, b boolean, c binary');
SELECT catalog.register_table('d.i', 's3://lake/i/metadata/1.metadata.json');
SELECT catalog.create_view('d.v', 'SELECT CANARY', 'a int');
SELECT catalog.create_materialized_view('d.m', 'SELECT 1', 'a int', '{d.t}');
SELECT catalog.add_partitions(name, '{k=1/n=1,k=1/n=2,k=/n=1}')
FROM unnest('{d.t,d.x}'::text[]) name;
SELECT catalog.set_column_statistics('d.t', 'a', '{"min": 1}', partition)
FROM unnest('{NULL,k=1/n=1}'::text[]) partition;
SELECT catalog.add_constraint('d.t', 'o', 'primary key', '{a}');
SELECT catalog.create_index('d.t', 'o', '{a}');
SELECT catalog.create_function('d.o', 'CANARY');
SELECT catalog.create_procedure('d.o', 'CANARY');
SELECT catalog.create_type('o', 'int'), catalog.create_connector('o', 'db', 'CANARY');
SELECT catalog.create_catalog('o');
SELECT catalog.alter_database('d', comment => 'CANARY');
SELECT catalog.alter_table(name, comment => 'CANARY')
FROM unnest('{d.t,d.x}'::text[]) name;
SELECT catalog.alter_partition('d.t', 'k=1/n=1', properties => '{"a": "CANARY"}');
SET catalog.warehouse = '';
SELECT catalog.create_database('homeless');
"""

# Tables and their types are listed so that they mostly go together.
TABLES = [*"ttttxuivm"]

# The first pattern that matches "Struct.field" gives the values that make sense.
SENSIBLE = {
    r"(Catalog\w*|DataConnector|Type|Index)\.name": ["o", "new"],
    r"\.cat(alog|Name)|Catalog\w*\.name": ["hive"],
    r"Database\w*\.name|database_args\.name": ["d", "empty", "new"],
    r"[._]db|\.database$|\.dbName": [*"dddddd", "homeless"],
    r"fullTableNames|tablesUsed": ["d.t", "d.u"],
    r"(?i)(table|tbl)_?types?$": [
        *["MANAGED_TABLE"] * 7,
        *("VIRTUAL_VIEW", "MATERIALIZED_VIEW"),
    ],
    r"^Table\.tableName": ["new", *TABLES[1:]],
    r"drop_type": ["o"],
    r"dest_table_name": ["staged"],
    r"(?i)\.\w*(table|tbl)_?(names?)?$|objectName|table\w*_args\.name": TABLES,
    r"(?i)part_?(ition)?_?names?$|\.names$": ["k=2/n=2", *["k=1/n=1"] * 4],
    r"(?i)(values|vals?)$": [*"21111"],
    r"(?i)FieldSchema\.name|col(umn)?_?names?$|\.col$|Cols$": [*"aabckn"],
    r"\.type[12]?$|colType": ["int", "string", "array<int>"],
    r"(?i)location(uri)?$|rootPath": ["s3://lake/new", "WAREHOUSE/d.db/t/k=1", ""],
    r"\.filters?$": ["n > 1", 'k like "1.*"', 'hive_filter_field_owner__ = "a"'],
    r"(?i)pattern": ["*"],
    r"(?i)principal|role_?name|user|group": ["pg_monitor", "public"],
    r"\.privilege$": ["SELECT", "ALL"],
    r"\.authorizer": ["SQL"],
    r"\.engine": ["hive"],
    r"\.key$": ["hive.metastore.try.direct.sql"],
    r"\.validTxnList": ["2:1:1:", "9:2:2-4:1"],
    r"\.(replPolicy|order|ns)$": [""],
    r"PoolPath|poolPath": ["default", "new"],
    r"entityType": ["USER"],
    r"schedulingPolicy": ["fair"],
    r"triggerExpression": ["ELAPSED_TIME > 9"],
    r"actionExpression": ["KILL"],
    r"": ["o", "o", "new"],
}
PARAMETERS = [
    {},
    {"EXTERNAL": "TRUE", "comment": "c", "numRows": "-1"},
    {"table_type": "ICEBERG", "metadata_location": "s3://lake/i/metadata/2.json"},
    {"table_type": "ICEBERG-VIEW", "metadata_location": "s3://lake/v/1.json"},
    {"previous_metadata_location": "s3://lake/i/metadata/1.metadata.json"},
    {"expected_parameter_key": "metadata_location"},
    {"expected_parameter_value": "s3://lake/i/metadata/1.metadata.json"},
    {"spark.sql.sources.provider": "json", "path": "s3://lake/path"},
    {"spark.sql.sources.schema": '{"type":"struct","fields":[{"name":"a"}]}'},
    {"spark.sql.statistics.colStats.a.min": "1", "CASCADE": "true"},
    {"presto_view": "true", "transient_lastDdlTime": "0", "totalSize": "1"},
]
ODD_TEXTS = [
    *(
        "",
        " ",
        ".",
        "..",
        "/",
        "a.b",
        "`",
        "'",
        "%",
        "=",
        "k=",
        "*|(",
        "@",
        "@#",
        "@o#!",
    ),
    *("né🦆", "a\0", "x" * 513, "x" * 9000, "-1", "9" * 30, "{}", "[]", "struct<"),
    *("__HIVE_DEFAULT_PARTITION__", "/* Presto View: e30= */", "file:/", "D", "T"),
]
BITS = {TType.BYTE: 8, TType.I16: 16, TType.I32: 32, TType.I64: 64}
WRITERS = {
    TType.BOOL: "writeBool",
    TType.BYTE: "writeByte",
    TType.I16: "writeI16",
    TType.I32: "writeI32",
    TType.I64: "writeI64",
    TType.DOUBLE: "writeDouble",
}


def struct(name, /, **members):
    """Describes what the bindings lack.  The ids count from 1."""
    known = {
        str: (TType.STRING, "UTF8"),
        bool: (TType.BOOL, None),
        int: (TType.I16, None),
        list: (TType.LIST, (TType.STRING, "UTF8")),
        dict: (TType.MAP, (TType.STRING, "UTF8", TType.STRING, "UTF8")),
    }
    spec = []
    for number, (field, kind) in enumerate(members.items(), 1):
        wire, detail = known.get(kind, (TType.STRUCT, [kind]))
        spec.append((number, wire, field, detail))
    return type(name, (), {"thrift_spec": spec})


def request(**members):
    return struct("args", request=struct("Request", **members))


TABLE = {"dbName": str, "tblName": str}
FULL = {"catName": str, **TABLE}
PARTITION = {**FULL, "partName": str, "partVals": list}
INDEX = struct(
    "Index",
    **{"name": str, "handler": str, **TABLE, "created": int, "accessed": int},
    **{"indexTable": str, "sd": hive.StorageDescriptor, "parameters": dict},
)
UNBOUND = types.SimpleNamespace(
    **dict.fromkeys(["getName", "getVersion", "getStatus", "aliveSince"], struct("")),
    create_database_req=ThriftHiveMetastore.create_database_args,
    alter_database_req=request(dbName=str, new=hive.Database),
    drop_table_req=request(**FULL, deleteData=bool),
    get_partitions_by_filter_req=request(**FULL, filter=str, limit=int),
    fetch_partition_names_req=request(**FULL, limit=int),
    append_partition_req=request(**PARTITION, context=hive.EnvironmentContext),
    drop_partition_req=request(**PARTITION, deleteData=bool),
    create_dataconnector_req=request(connector=hive.DataConnector),
    alter_dataconnector_req=request(name=str, connector=hive.DataConnector),
    get_databases_req=request(catName=str, pattern=str),
    get_functions_req=request(dbName=str, catName=str, pattern=str, onlyNames=bool),
    delete_column_statistics_req=request(
        **FULL, partNames=list, colNames=list, engine=str, ofTable=bool
    ),
    drop_dataconnector=struct("args", name=str),
    drop_dataconnector_req=request(name=str, ifExists=bool),
    add_index=struct("args", index=INDEX, holder=hive.Table),
    alter_index=struct("args", **TABLE, name=str, index=INDEX),
    drop_index_by_name=struct("args", **TABLE, name=str),
    get_index_by_name=struct("args", **TABLE, name=str),
    get_indexes=struct("args", **TABLE, limit=int),
    get_index_names=struct("args", **TABLE, limit=int),
)
UNIONS = (hive.ColumnStatisticsData, hive.RequestPartsSpec, hive.FireEventRequestData)

# The first would nest without end, and Python cannot read the second back.
NEVER_SENT = ("sourceTables", "skewedColValueLocationMaps")


class Improviser:
    """Writes a struct, of which about so large a share of the values are odd."""

    def __init__(self, protocol, generator, oddness, warehouse):
        self.out, self.random, self.oddness = protocol, generator, oddness
        self.warehouse = str(warehouse)
        self.leaning = generator.random()

    def is_odd(self):
        return self.random.random() < self.oddness

    def text(self, place):
        if self.is_odd():
            return self.random.choice(ODD_TEXTS)
        texts = next(SENSIBLE[key] for key in SENSIBLE if re.search(key, place))
        # Leaning the same way at every choice makes the names of a request agree.
        is_free = self.random.random() < (0.1 if len(texts) > 6 else 0.3)
        where = self.random.random() if is_free else self.leaning
        return texts[int(where * len(texts))].replace("WAREHOUSE", self.warehouse)

    def number(self, wire):
        if wire == TType.BOOL:
            return self.random.random() < 0.5
        if not self.is_odd():
            return self.random.choice([1, 1, 1, 2, 3])
        if wire == TType.DOUBLE:
            return self.random.choice([math.nan, math.inf, -1e300, -0.0])
        limit = 2 ** (BITS[wire] - 1)
        return self.random.choice([0, -1, 100, limit - 1, -limit])

    def count(self, place):
        if self.is_odd():
            return self.random.choice([0, 0, 0, 3, 33])
        return 2 if re.search(r"(?i)(values|vals?)$", place) else 1

    def parameters(self, place):
        first, second = self.random.sample(PARAMETERS, 2)
        pairs = {"k": "1", "n": "1"} if "Specs" in place else first | second
        self.out.writeMapBegin(TType.STRING, TType.STRING, len(pairs))
        for key, value in pairs.items():
            for text in key, value:
                self.out.writeString(
                    self.random.choice(ODD_TEXTS) if self.is_odd() else text
                )

    def keys(self):
        keys = fields("k:string,n:int" if self.leaning < 5 / len(TABLES) else "")
        self.out.writeListBegin(TType.STRUCT, len(keys))
        for key in keys:
            key.write(self.out)

    def value(self, wire, detail, place):
        if wire == TType.STRUCT:
            self.struct(detail[0])
        elif wire == TType.MAP and detail[0] == detail[2] == TType.STRING:
            self.parameters(place)
        elif wire == TType.MAP:
            count = self.count(place)
            self.out.writeMapBegin(detail[0], detail[2], count)
            for _ in range(count):
                self.value(*detail[:2], place)
                self.value(*detail[2:4], place)
        elif wire in (TType.LIST, TType.SET):
            count = self.count(place)
            self.out.writeListBegin(detail[0], count)
            for _ in range(count):
                self.value(*detail[:2], place)
        elif detail == "BINARY":
            self.out.writeBinary(self.random.choice([b"", b"\xff", b"\x7f" * 17]))
        elif wire == TType.STRING:
            self.out.writeString(self.text(place))
        else:
            getattr(self.out, WRITERS[wire])(self.number(wire))

    def struct(self, kind):
        members = [m for m in kind.thrift_spec if m and m[2] not in NEVER_SENT]
        if kind in UNIONS and not self.is_odd():
            members = [self.random.choice(members)]
        for number, wire, name, detail, *_ in members:
            # Sent every time, these would have most calls refused.
            is_rare = re.search(
                r"keyValue|exprs|(primary|foreign)Keys|Constraints", name
            )
            if self.is_odd() or (is_rare and self.random.random() < 0.8):
                continue
            self.out.writeFieldBegin(name, wire, number)
            if name == "partitionKeys" and not self.is_odd():
                self.keys()
            else:
                self.value(wire, detail, f"{kind.__name__}.{name}")
        self.out.writeFieldStop()


def call(db, role, name, generator, warehouse):
    """Returns the result's bytes, or None for an exception."""
    protocol = TBinaryProtocol(SqlTransport(db, role))
    protocol.writeMessageBegin(name, TMessageType.CALL, 7)
    Improviser(protocol, generator, generator.choice([0, 0.03, 0.2]), warehouse).struct(
        getattr(UNBOUND, name, None) or getattr(ThriftHiveMetastore, f"{name}_args")
    )
    protocol.trans.flush()

    answered, kind, sequence = protocol.readMessageBegin()
    assert (answered, sequence) == (name, 7)
    body = protocol.trans.reply.getvalue()[protocol.trans.reply.tell() :]
    protocol.skip(TType.STRUCT)
    assert protocol.trans.read(1) == b""
    if kind == TMessageType.REPLY and body[1:3] in (b"", b"\0\0"):
        return body
    assert CANARY not in body
    return None


def read_everything(db, since):
    """Whatever a request has stored, all who come after must be able to read."""
    client = over_sql(db)
    client.get_next_notification(hive.NotificationEventRequest(since))
    client.get_all_functions()
    for table in client.get_table_meta("*", "*", []):
        name = table.dbName, table.tableName
        client.get_table(*name)
        client.get_partitions(*name, -1)
        client.get_all_table_constraints(hive.AllTableConstraintsRequest(*name, "hive"))
    for view in "tables", "columns", "partitions", "column_statistics", "views":
        db.execute(f"SELECT * FROM catalog.{view}")
    assert db.execute("SELECT * FROM catalog.check_integrity()").fetchall() == []


@pytest.fixture
def last_event(db, engine_warehouse):
    """Fills the catalog."""
    db.execute(FIXTURE)
    client = over_sql(db)
    txn, _ = client.open_txns(hive.OpenTxnRequest(2, "ann", "box")).txn_ids
    part = hive.LockComponent(hive.LockType.SHARED_READ, hive.LockLevel.TABLE, "d", "t")
    for holder in txn, None:
        client.lock(hive.LockRequest([part], holder, "ann", "box"))
    plan = hive.WMResourcePlan("o")
    client.create_resource_plan(hive.WMCreateResourcePlanRequest(plan))
    trigger = hive.WMTrigger("o", "o", "ELAPSED_TIME > 9", "KILL")
    client.create_wm_trigger(hive.WMCreateTriggerRequest(trigger))
    return client.get_current_notificationEventId().eventId


def improvise(db, role, warehouse, check):
    """Calls check(name, results) after each method's requests, and takes them back."""
    seed = os.environ.get("CATALOG_SEED", "1")
    for name in SERVED:
        generator = random.Random(f"{seed} {name}")
        with db.transaction(force_rollback=True):
            try:
                replies = [
                    call(db, role, name, generator, warehouse)
                    for _ in range(REQUESTS_EACH)
                ]
                check(name, [reply for reply in replies if reply])
            except Exception as error:
                error.add_note(f"with CATALOG_SEED={seed}, in the calls of {name}")
                raise


def test_the_catalog_stays_sound(db, last_event, engine_warehouse):
    succeeded = set()

    def check(name, results):
        if results:
            succeeded.add(name)
        if not name.startswith(("get", "list")):
            read_everything(db, last_event)

    improvise(db, None, engine_warehouse, check)
    assert len(succeeded) > 0.9 * len(SERVED), set(SERVED) - succeeded


@pytest.mark.parametrize("may_read", [False, True])
def test_no_method_goes_beyond_its_role(
    db, query, last_event, engine_warehouse, may_read
):
    if may_read:
        query("SELECT catalog.grant_privilege('select', 'catalog', 'hive', %s)", ROLE)
    contents = " UNION ALL ".join(
        f"SELECT '{name}', t::text FROM catalog_internal.{name} t"
        for (name,) in query(
            """SELECT tablename FROM pg_tables WHERE schemaname = 'catalog_internal'
               AND tablename !~ %s""",
            OPEN_TO_ALL,
        )
    )
    over_sql(db).get_current_notificationEventId()  # which numbers the events
    before = set(query(contents))
    shown = set()

    def check(name, results):
        assert set(query(contents)) == before
        if any(CANARY in result for result in results):
            shown.add(name)

    improvise(db, ROLE, engine_warehouse, check)
    assert "get_table" in shown if may_read else not shown
