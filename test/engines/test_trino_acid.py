"""Trino on transactional ORC tables."""

import pytest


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
