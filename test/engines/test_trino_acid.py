"""Trino on transactional ORC tables."""

import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest
from gateway import wait_until
from trino import TrinoError


@pytest.fixture
def folder(trino, engine_warehouse):
    trino.sql("CREATE SCHEMA acid")
    return engine_warehouse / "acid.db/t"


def create(trino, layout=""):
    trino.sql(
        "CREATE TABLE acid.t (id int, v varchar, k int)"
        f" WITH (format = 'ORC', transactional = true {layout})"
    )
    trino.sql("INSERT INTO acid.t VALUES (1, 'a', 1), (2, 'b', 1), (3, 'c', 2)")


def rows(trino):
    return trino.sql("SELECT id, v FROM acid.t ORDER BY id")


@pytest.mark.parametrize("layout", ["", ", partitioned_by = ARRAY['k']"])
def test_insert_update_and_delete(trino, folder, query, layout):
    create(trino, layout)
    trino.sql("INSERT INTO acid.t VALUES (4, 'd', 2)")
    assert trino.sql("UPDATE acid.t SET v = 'x' WHERE id IN (2, 4)") == [(2,)]
    assert trino.sql("DELETE FROM acid.t WHERE id = 1") == [(1,)]

    assert rows(trino) == [(2, "x"), (3, "c"), (4, "x")]
    assert query("SELECT * FROM catalog.get_valid_write_ids('acid.t')") == [(4, [], [])]
    assert list(folder.rglob("delete_delta_0000004_*/bucket_*"))


def test_open_and_aborted_writes_stay_hidden(trino, folder, query):
    create(trino)
    before = rows(trino)
    writes = "SELECT open_ids, aborted_ids FROM catalog.get_valid_write_ids('acid.t')"

    # A rival writes the same rows again, and has yet to commit.
    ((rival,),) = query("SELECT catalog.open_txn()")
    assert query("SELECT catalog.allocate_write_id('acid.t', %s)", rival) == [(2,)]
    (delta,) = folder.glob("delta_*")
    shutil.copytree(delta, folder / "delta_0000002_0000002_0000")
    assert query(writes) == [([2], [])]
    assert rows(trino) == before

    # Trino's UPDATE waits for the rival's lock, writes its files, and loses.
    query("SELECT catalog.record_update('acid.t', %s)", rival)
    query("SELECT catalog.request_lock('table', 'acid.t', txn_id => %s)", rival)
    with ThreadPoolExecutor() as pool:
        update = pool.submit(trino.sql, "UPDATE acid.t SET v = 'x'")
        wait_until(lambda: query("SELECT FROM catalog.locks WHERE state = 'waiting'"))
        query("SELECT catalog.commit_txn(%s)", rival)
    with pytest.raises(TrinoError, match="has committed an update or a delete"):
        update.result()

    assert list(folder.glob("delta_0000003_*/bucket_*"))
    assert query(writes) == [([], [3])]
    assert rows(trino) == sorted(before * 2)
