"""Transactions and locks over Thrift."""

import pytest
from hive_metastore import ttypes as hive
from hive_metastore.ttypes import DataOperationType as Operation
from hive_metastore.ttypes import LockLevel, LockState, LockType
from metastore import over_sql
from thrift.Thrift import TApplicationException


@pytest.fixture
def client(db, query):
    query("SELECT catalog.create_database('d', '/d')")
    query("SELECT catalog.create_table('d.t', 'a int', 'k int')")
    return over_sql(db)


def open_txns(client, count=1, **fields):
    return client.open_txns(hive.OpenTxnRequest(count, "ann", "box", **fields)).txn_ids


def commit(client, txn, **fields):
    client.commit_txn(hive.CommitTxnRequest(txn, **fields))


def lock(client, kind, table="t", txn=None, no_wait=False, **fields):
    part = hive.LockComponent(kind, LockLevel.TABLE, "d", table, **fields)
    return client.lock(hive.LockRequest([part], txn, "ann", "box", "job", no_wait))


def check(client, held):
    return client.check_lock(hive.CheckLockRequest(held.lockid)).state


def allocate(client, *txns):
    request = hive.AllocateTableWriteIdsRequest("d", "t", list(txns))
    return [
        ids.writeId for ids in client.allocate_table_write_ids(request).txnToWriteIds
    ]


def valid_writes(client, txns):
    request = hive.GetValidWriteIdsRequest(["d.t"], txns)
    (ids,) = client.get_valid_write_ids(request).tblValidWriteIds
    return ids


def test_locks_on_a_name_that_does_not_exist_yet(client):
    first = lock(client, LockType.EXCLUSIVE, "New")
    second = lock(client, LockType.EXCL_WRITE, "new")
    other = lock(client, LockType.EXCLUSIVE, partitionname="k=1")
    assert (first.state, other.state) == (LockState.ACQUIRED, LockState.ACQUIRED)
    assert second.state == check(client, second) == LockState.WAITING
    hasty = lock(client, LockType.SHARED_READ, "new", no_wait=True)
    assert hasty.state == LockState.NOT_ACQUIRED

    shown = client.show_locks(hive.ShowLocksRequest("D", "NEW")).locks
    assert [(s.lockid, s.type, s.state, s.blockedByExtId) for s in shown] == [
        (first.lockid, LockType.EXCLUSIVE, LockState.ACQUIRED, None),
        (second.lockid, LockType.EXCL_WRITE, LockState.WAITING, first.lockid),
    ]
    assert {(s.tablename, s.user, s.hostname, s.agentInfo) for s in shown} == {
        ("new", "ann", "box", "job")
    }
    everything = client.show_locks(hive.ShowLocksRequest()).locks
    assert [s.partname for s in everything] == [None, None, "k=1"]

    for _ in range(2):
        client.unlock(hive.UnlockRequest(first.lockid))
    assert check(client, second) == LockState.ACQUIRED
    with pytest.raises(hive.NoSuchLockException):
        check(client, first)


def test_expiry(client, query):
    (txn,) = open_txns(client)
    inside = lock(client, LockType.SHARED_READ, txn=txn)
    alone = lock(client, LockType.SHARED_READ)
    waiter = lock(client, LockType.EXCLUSIVE)
    with pytest.raises(hive.TxnOpenException):
        client.unlock(hive.UnlockRequest(inside.lockid))

    query("SELECT set_config('catalog.txn_timeout', '0', false)")
    client.heartbeat(hive.HeartbeatRequest(alone.lockid, txn))
    query("SELECT set_config('catalog.txn_timeout', '1 hour', false)")
    assert client.get_config_value("metastore.txn.timeout", "300s") == "3600000ms"
    with pytest.raises(hive.NoSuchLockException, match="expired"):
        client.heartbeat(hive.HeartbeatRequest(alone.lockid))
    with pytest.raises(hive.TxnAbortedException, match="expired"):
        check(client, inside)
    assert check(client, waiter) == LockState.ACQUIRED
    with pytest.raises(hive.TxnAbortedException, match="no heartbeat"):
        commit(client, txn)


def test_readers_lists(client):
    txns = open_txns(client, 10)
    assert allocate(client, *txns) == txns == list(range(1, 11))
    assert open_txns(client, txn_type=hive.TxnType.READ_ONLY) == [11]
    client.abort_txns(hive.AbortTxnsRequest([10, 1, 1, 99]))
    commit(client, 5)

    unfinished = [1, 2, 3, 4, 6, 7, 8, 9, 10]
    assert client.get_open_txns() == hive.GetOpenTxnsResponse(
        11, [*unfinished, 11], 2, b"\x01\x01"
    )
    request = hive.GetOpenTxnsRequest([hive.TxnType.READ_ONLY])
    assert client.get_open_txns_req(request).open_txns == unfinished
    assert [
        (t.id, t.state, t.user) for t in client.get_open_txns_info().open_txns[:2]
    ] == [
        (1, hive.TxnState.ABORTED, "ann"),
        (2, hive.TxnState.OPEN, "ann"),
    ]
    missed = client.heartbeat_txn_range(hive.HeartbeatTxnRangeRequest(1, 12))
    assert (missed.aborted, missed.nosuch) == ({1, 10}, {5, 12})

    now = hive.TableValidWriteIds("d.t", 10, unfinished, 2, b"\x01\x01")
    assert valid_writes(client, None) == now
    assert valid_writes(client, "11:2:2-4,6,7-9,11:1,10") == now

    # An older list hides what has committed since, and none revives what was aborted.
    assert valid_writes(client, "4:3:3:").invalidWriteIds == [1, 3, 5, 6, 7, 8, 9, 10]
    request = hive.MaxAllocatedTableWriteIdRequest("d", "t")
    assert client.get_max_allocated_table_write_id(request).maxWriteId == 10


@pytest.mark.parametrize(
    ("partition", "conflicts"), [("k=1", 1), ("k=2", 0), (None, 1)]
)
def test_write_conflict(client, query, partition, conflicts):
    """The second updater names its partitions late, or never."""
    first, second = open_txns(client, 2)
    update = {"kind": LockType.SHARED_WRITE, "operationType": Operation.UPDATE}
    lock(client, txn=first, partitionname="k=1", **update)
    lock(client, txn=second, isDynamicPartitionWrite=True, **update)
    (write_id,) = allocate(client, second)
    if partition:
        client.add_dynamic_partitions(
            hive.AddDynamicPartitions(
                second, write_id, "d", "t", [partition], Operation.DELETE
            )
        )
    commit(client, first)

    assert client.get_latest_txnid_in_conflict(second) == (first if conflicts else 0)
    if conflicts:
        with pytest.raises(hive.TxnAbortedException, match="write conflict"):
            commit(client, second)
    else:
        commit(client, second)
    assert valid_writes(client, None).abortedBits == b"\x01" * conflicts
    assert query("SELECT * FROM catalog.locks") == []


def test_written_files_become_events(client, query):
    client.seed_write_id(hive.SeedTableWriteIdsRequest("d", "t", 40))
    (txn,) = open_txns(client)
    assert allocate(client, txn) == [41]

    files = hive.InsertEventRequestData(filesAdded=["/d/t/k=1/delta_41_41/0"])
    write = hive.WriteNotificationLogRequest(txn, 41, "d", "t", files, ["1"])
    client.add_write_notification_log(write)
    batch = hive.WriteNotificationLogBatchRequest("hive", "d", "t", [write])
    client.add_write_notification_log_in_batch(batch)
    write.writeId = 40
    with pytest.raises(TApplicationException, match="is not that of transaction"):
        client.add_write_notification_log(write)

    events = query(
        "SELECT payload FROM catalog.events WHERE event_type = 'write_files'"
    )
    assert [(e["write_id"], e["files"]) for (e,) in events] == [
        (41, files.filesAdded)
    ] * 2


def test_finished_transactions_and_bad_input(client):
    committed, aborted, still_open = open_txns(client, 3)
    for _ in range(2):
        commit(client, committed)
        client.abort_txn(hive.AbortTxnRequest(aborted))

    with pytest.raises(hive.NoSuchTxnException, match="already committed"):
        client.abort_txn(hive.AbortTxnRequest(committed))
    with pytest.raises(hive.NoSuchTxnException, match="does not exist"):
        lock(client, LockType.SHARED_READ, txn=99)
    with pytest.raises(hive.TxnAbortedException):
        allocate(client, still_open, aborted)
    with pytest.raises(TApplicationException, match="unknown lock type 9"):
        lock(client, 9)
    with pytest.raises(TApplicationException, match="between 1 and 1000"):
        open_txns(client, 1001)
    with pytest.raises(TApplicationException, match="between 1 and 1000"):
        client.heartbeat_txn_range(hive.HeartbeatTxnRangeRequest(-(2**63), 2**63 - 1))
    with pytest.raises(TApplicationException, match="not supported"):
        commit(client, still_open, keyValue=hive.CommitTxnKeyValue(1, "_meta", "v"))
    for malformed in ("3", "x:1::", "3:1:2-1:", "3:1:1,,2:", "3:1:1-99999999999:"):
        with pytest.raises(hive.MetaException, match=r"malformed list|at most"):
            valid_writes(client, malformed)

    assert client.get_open_txns().open_txns == [aborted, still_open]
    assert valid_writes(client, None).writeIdHighWaterMark == 0
