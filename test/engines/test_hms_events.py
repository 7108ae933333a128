"""Notification events over Thrift."""

import json

import pytest
from hive_metastore import ttypes as hive
from metastore import over_sql
from thrift.Thrift import TApplicationException

SCRIPT = """
SELECT catalog.create_database('D', 's3://lake/d');
SELECT catalog.create_table('d.T', 'a int comment ''né "🦆"''', 'k string');
SELECT catalog.add_partitions('d.t', '{k=a%2Fb,k=}', '{s3://other,NULL}');
SELECT catalog.rename_partition('d.t', 'k=a%2Fb', 'k=c');
SELECT catalog.alter_partition('d.t', 'k=c', 's3://moved');
SELECT catalog.drop_partition('d.t', 'k=');
SELECT catalog.create_function('d.f', 'a.B');
SELECT catalog.drop_function('d.f');
SELECT catalog.rename_table('d.t', 'd.u');
"""
TYPES = [
    "CATALOG_CREATE_CATALOG",
    "CREATE_DATABASE",
    "CREATE_TABLE",
    "ADD_PARTITION",
    "ALTER_PARTITION",
    "ALTER_PARTITION",
    "DROP_PARTITION",
    "CREATE_FUNCTION",
    "DROP_FUNCTION",
    "ALTER_TABLE",
]


def read(client, after=0, *rest):
    return client.get_next_notification(
        hive.NotificationEventRequest(after, *rest)
    ).events


def ids(events):
    return [event.eventId for event in events]


def insert(client, values):
    data = hive.FireEventRequestData(
        hive.InsertEventRequestData(True, ["s3://moved/f"])
    )
    client.fire_listener_event(hive.FireEventRequest(True, data, "d", "u", values))


@pytest.fixture
def client(db):
    db.execute(SCRIPT)
    return over_sql(db)


def test_reading_and_counting(client, query):
    assert client.get_current_notificationEventId().eventId == 10
    assert [(e.eventId, e.eventType) for e in read(client)] == list(enumerate(TYPES, 1))
    assert ids(read(client, 2, 3)) == [3, 4, 5]
    assert ids(read(client, 3, 2, ["ALTER_PARTITION"])) == [4, 7]
    assert read(client, 10) == read(client, 99) == []
    created = read(client, 2, 1)[0]
    assert (created.catName, created.dbName, created.tableName) == ("hive", "d", "t")

    for arguments, count in [
        ((0, "D"), 9),
        ((0, "other"), 0),
        ((2, "d", "hive", 5), 3),
        ((2, "d", "hive", None, 4), 4),
    ]:
        request = hive.NotificationEventsCountRequest(*arguments)
        assert client.get_notification_events_count(request).eventsCount == count

    query("SELECT catalog.trim_events('0')")
    with pytest.raises(
        TApplicationException, match="events 10 to 10 have been trimmed"
    ):
        read(client, 9)
    assert read(client, 10) == []


def test_hidden_events_leave_no_gap(client, db, query):
    query("SELECT catalog.create_table('d.seen', 'a int')")
    query("SELECT catalog.grant_privilege('select', 'table', 'd.seen', 'pg_monitor')")
    query("SELECT catalog.drop_table('d.u')")
    reader = over_sql(db, "pg_monitor")
    events = read(reader, 8)
    assert [(e.eventId, e.eventType, e.dbName) for e in events] == [
        (9, "CATALOG_HIDDEN", None),
        (10, "CATALOG_HIDDEN", None),
        (11, "CREATE_TABLE", "d"),
        (12, "CATALOG_GRANT_PRIVILEGE", "d"),
        (13, "CATALOG_HIDDEN", None),
    ]
    assert not any(json.loads(events[-1].message).values())
    assert ids(read(reader, 8, 1)) == [9]


def test_an_insert_needs_the_right_to_update(client, db, query):
    query("SELECT catalog.grant_privilege('select', 'table', 'd.u', 'pg_monitor')")
    with pytest.raises(TApplicationException, match="permission denied"):
        insert(over_sql(db, "pg_monitor"), ["c"])
    with pytest.raises(TApplicationException, match="does not exist"):
        insert(client, ["missing"])
    insert(client, ["c"])
    files = {"files": ["s3://moved/f"], "replace": True}
    assert query("SELECT payload FROM catalog.read_events(11)") == [
        ({"partition": "k=c", "location": "s3://moved", **files},)
    ]


def test_hive_parses_the_messages(client, query, spark):
    insert(client, ["c"])
    events = read(client, 1)
    query("SELECT catalog.drop_database('d', cascade => true)")
    events += read(client, 11)

    messaging = spark._jvm.org.apache.hadoop.hive.metastore.messaging
    parser = messaging.json.JSONMessageDeserializer()
    messages = [parser.getEventMessage(e.eventType, e.message) for e in events]
    assert {message.getDB() for message in messages} == {"d"}
    _, created, added, renamed, moved, dropped, function, gone, altered, wrote, *_ = (
        messages
    )

    table = created.getTableObj()
    assert table.getTableName() == "t"
    assert table.getSd().getCols()[0].getComment() == 'né "🦆"'
    partitions = added.getPartitionObjs().iterator()
    assert [(list(p.getValues()), p.getSd().getLocation()) for p in partitions] == [
        (["a/b"], "s3://other"),
        (["__HIVE_DEFAULT_PARTITION__"], "s3://lake/d/t/k=__HIVE_DEFAULT_PARTITION__"),
    ]
    assert dict(renamed.getKeyValues()) == {"k": "a/b"}
    assert list(renamed.getPtnObjAfter().getValues()) == ["c"]
    assert moved.getPtnObjBefore().getSd().getLocation() == "s3://other"
    assert moved.getPtnObjAfter().getSd().getLocation() == "s3://moved"
    assert dict(dropped.getPartitions()[0]) == {"k": "__HIVE_DEFAULT_PARTITION__"}
    assert function.getFunctionObj().getClassName() == "a.B"
    assert gone.getFunctionName() == "f"
    assert altered.getTableObjBefore().getTableName() == "t"
    assert altered.getTableObjAfter().getTableName() == "u"
    assert list(wrote.getFiles()) == ["s3://moved/f"]
    assert [e.eventType for e in events[-2:]] == ["DROP_TABLE", "DROP_DATABASE"]
