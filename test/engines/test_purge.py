"""Deleting and moving files on S3, and purging tables that PyIceberg wrote."""

import pytest
from clients import CLICKS, clicks, ids_in
from pyiceberg.catalog.sql import SqlCatalog

ODD_KEYS = ["k=a b/f+1", "k=100%25/f", "k=é/日本"]


@pytest.fixture
def lake(bucket, dbname):
    catalog = SqlCatalog(
        "hive",
        uri=f"postgresql+psycopg:///{dbname}?options=-csearch_path%3Dcatalog",
        warehouse=bucket.location,
        **bucket.iceberg_properties,
    )
    catalog.create_namespace("d")
    yield catalog
    catalog.engine.dispose()


@pytest.fixture
def purge(db, query):
    """Purges a table, and gives what is then left in file_work."""

    def run(name):
        query("SELECT catalog.drop_table(%s, purge => true)", name)
        db.execute("CALL catalog.run_maintenance()")
        return query("SELECT state, reason FROM catalog.file_work")

    return run


def filled(lake, name, **options):
    table = lake.create_table(f"d.{name}", CLICKS, **options)
    table.append(clicks(1, 2))
    table.overwrite(clicks(3))
    return table


def test_a_hive_table_is_moved_and_then_purged(bucket, db, query, purge):
    bucket.put_all([f"t/{key}" for key in ODD_KEYS] + ["t_v2/f"])
    query("SELECT catalog.create_database('d', %s)", bucket.location)
    query("SELECT catalog.create_table('d.t', 'c int', 'k string')")

    db.execute("CALL catalog.move_table('d.t', %s)", (f"s3a://{bucket.name}/u",))
    assert bucket.keys() == sorted([f"u/{key}" for key in ODD_KEYS] + ["t_v2/f"])
    assert bucket.get("u/k=a b/f+1") == b"x"

    assert purge("d.t") == []
    assert bucket.keys() == ["t_v2/f"]


def test_a_purge_is_dated_after_the_second_of_the_last_write(bucket, query):
    """Amazon's times are whole seconds, and a file that may be newer is spared."""
    query("SELECT catalog.create_database('d', %s)", bucket.location)
    query("SELECT catalog.create_table('d.t', 'c int')")
    bucket.put("t/f")
    ((written,),) = query("SELECT modified_at FROM catalog.list_files('d.t')")
    query("SELECT catalog.drop_table('d.t', purge => true)")
    ((requested,),) = query("SELECT requested_at FROM catalog.file_work")
    assert requested.replace(microsecond=0) > written


def test_only_what_the_metadata_reaches_is_purged(bucket, lake, purge):
    table = filled(lake, "t")
    home = table.location().removeprefix(f"{bucket.location}/")
    bucket.put(f"{home}/data/stray.parquet")
    assert len(bucket.keys()) > 8

    assert purge("d.t") == []
    assert bucket.keys() == [f"{home}/data/stray.parquet"]


def test_files_outside_the_location_stay(bucket, lake, purge):
    filled(lake, "t", properties={"write.data.path": f"{bucket.location}/shared"})
    before = bucket.keys()
    shared = [key for key in before if key.startswith("shared/")]
    assert len(shared) == 2

    ((state, reason),) = purge("d.t")
    assert state == "skipped"
    assert "outside the location" in reason
    assert bucket.keys() == shared


def test_gc_enabled_false_forbids_a_purge(bucket, lake, purge):
    filled(lake, "t", properties={"gc.enabled": "false"})
    before = bucket.keys()

    ((state, reason),) = purge("d.t")
    assert (state, "gc.enabled" in reason) == ("skipped", True)
    assert bucket.keys() == before


def test_a_twin_elsewhere_forbids_a_purge(bucket, lake, purge):
    key = filled(lake, "t").metadata_location.removeprefix(f"{bucket.location}/")
    bucket.put("twin/metadata/1.metadata.json", bucket.get(key))
    lake.register_table("d.twin", f"{bucket.location}/twin/metadata/1.metadata.json")
    before = bucket.keys()

    ((state, reason),) = purge("d.t")
    assert (state, "same UUID" in reason) == ("skipped", True)
    assert bucket.keys() == before
    assert ids_in(lake.load_table("d.twin")) == [3]


def test_an_unrelated_table_neither_forbids_nor_suffers(lake, purge):
    filled(lake, "t")
    filled(lake, "other")

    assert purge("d.t") == []
    assert ids_in(lake.load_table("d.other")) == [3]
