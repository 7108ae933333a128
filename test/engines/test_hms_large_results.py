"""Results that grow with a table's partitions."""

import json

import pytest
from hive_metastore import ttypes as hive
from metastore import over_sql

ADD = """SELECT catalog.add_partitions('d.t',
             array_agg(format('a=%%s/b=%%s', n %% 7, n)))
         FROM generate_series(%s::int, %s::int) n"""


@pytest.fixture
def client(db, query):
    query("SELECT catalog.create_database('d', 's3://lake/d')")
    query("SELECT catalog.create_table('d.t', 'c int', 'a int, b int')")
    return over_sql(db)


def test_a_notification_lists_only_so_many_partitions(client, query):
    start = client.get_current_notificationEventId().eventId
    query(ADD, 1, 10_000)
    query(ADD, 10_001, 20_001)
    query("SELECT catalog.drop_partitions('d.t', filter => 'b > 1')")
    query("SELECT catalog.undrop_partitions('d.t', 'b > 1')")

    request = hive.NotificationEventRequest(start)
    listed, *others = client.get_next_notification(request).events
    assert listed.eventType == "ADD_PARTITION"
    assert len(json.loads(listed.message)["partitions"]) == 10_000
    assert [(e.eventType, e.tableName) for e in others] == [("ALTER_TABLE", "t")] * 3


def test_partition_values_are_sorted_on_disk(client, db, query):
    query(ADD, 1, 5000)
    db.execute("SET work_mem = '64kB'")

    def values(*keys, **options):
        keys = [hive.FieldSchema(key, "int") for key in keys]
        request = hive.PartitionValuesRequest("d", "t", keys, **options)
        rows = client.get_partition_values(request).partitionValues
        return [tuple(map(int, row.row)) for row in rows]

    assert values("b", "a") == [(n, n % 7) for n in range(1, 5001)]
    assert values("a", ascending=False, maxParts=3) == [(6,), (5,), (4,)]
    db.execute("SET temp_file_limit = 0")
    with pytest.raises(hive.MetaException, match="temp_file_limit"):
        values("b", "a")
    db.execute("RESET temp_file_limit")
