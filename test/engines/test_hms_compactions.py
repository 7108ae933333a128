"""Hive's compactions, on the queue of maintenance."""

import pytest
from hive_metastore import ttypes as hive
from metastore import over_sql
from thrift.Thrift import TApplicationException, TType

MINOR, MAJOR = 1, 2


class Selection:
    """Hive 4's ShowCompactRequest, whose fields the bindings lack."""

    FIELDS = (
        ("id", 1, TType.I64, "writeI64"),
        ("dbname", 3, TType.STRING, "writeString"),
        ("tablename", 4, TType.STRING, "writeString"),
        ("partitionname", 5, TType.STRING, "writeString"),
        ("type", 6, TType.I32, "writeI32"),
        ("limit", 8, TType.I64, "writeI64"),
    )

    def __init__(self, values):
        self.values = values

    def write(self, protocol):
        for name, number, wire_type, writer in self.FIELDS:
            if name in self.values:
                protocol.writeFieldBegin(name, wire_type, number)
                getattr(protocol, writer)(self.values[name])
        protocol.writeFieldStop()


def shown(client, **selection):
    found = client.show_compact(Selection(selection)).compacts
    return [(c.tablename, c.partitionname, c.type, c.state, c.workerid) for c in found]


def test_compactions_are_jobs(db, query):
    client = over_sql(db)
    query("SELECT catalog.create_table('T', 'a int', 'k int', location => '/t')")
    query("SELECT catalog.add_partition('t', 'k=1')")
    query("SELECT catalog.request_maintenance('t', 'something_else')")

    major = hive.CompactionRequest("default", "t", "k=1", MAJOR, properties={"a": "b"})
    first = client.compact2(major)
    assert (first.state, first.accepted) == ("initiated", True)
    client.compact(hive.CompactionRequest("default", "t", None, MINOR))

    claim = "SELECT job_id, properties FROM catalog.claim_maintenance('w', %s)"
    assert query(claim, ["major_compaction"]) == [(first.id, {"a": "b"})]
    assert client.compact2(major) == hive.CompactionResponse(first.id, "working", False)
    assert shown(client) == [
        ("t", "k=1", MAJOR, "working", "w"),
        ("t", None, MINOR, "initiated", None),
    ]

    both = shown(client)
    assert shown(client, dbname="default", tablename="T") == both
    assert shown(client, dbname="other") == shown(client, tablename="other") == []
    assert shown(client, partitionname="k=1") == shown(client, id=first.id) == both[:1]
    assert shown(client, limit=1) == both[:1]
    assert shown(client, type=MINOR) == both[1:]

    query("SELECT catalog.finish_maintenance(%s, 1, 'no room')", first.id)
    failed = client.show_compact(hive.ShowCompactRequest()).compacts[0]
    assert (failed.state, failed.errorMessage) == ("failed", "no room")
    assert failed.enqueueTime <= failed.start <= failed.endTime

    with pytest.raises(TApplicationException, match="does not exist"):
        client.compact(hive.CompactionRequest("default", "t", "k=2", MAJOR))
    with pytest.raises(TApplicationException, match="minor or major"):
        client.compact(hive.CompactionRequest("default", "t", "k=1", 9))
