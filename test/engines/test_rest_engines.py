"""PyIceberg and Trino over REST, with OAuth2 credentials, on local files and on S3."""

import pytest
from clients import CLICKS, clicks, ids_in
from gateway import create_role
from pyiceberg.catalog.rest import RestCatalog
from pyiceberg.table import StaticTable
from pyiceberg.types import StringType
from trino import OAUTH_SECRET
from workloads import expected, play


@pytest.fixture
def engine_role(db):
    """A request without a token can do nothing."""
    return create_role(db)


@pytest.fixture(params=["disk", "s3"])
def lake(request, db, query, engine_warehouse, bucket, role, grant, token):
    """Gives the catalog's location, once OAUTH_SECRET is a token that may use it."""
    location = bucket.location if request.param == "s3" else f"file:{engine_warehouse}"
    query("SELECT catalog.create_catalog('lake', location => %s)", f"{location}/lake")
    grant("all", "catalog", "lake")
    grant("select, update", "storage", request.param)

    # Trino is configured once for the whole run, so the secret cannot be random.
    secret = OAUTH_SECRET.encode()
    db.execute("UPDATE catalog_internal.tokens SET hash = sha256(%s)", [secret])
    yield f"{location}/lake"
    events = "SELECT DISTINCT actor FROM catalog.read_events(0) WHERE table_name > ''"
    assert query(events) == [(role,)]


@pytest.fixture
def catalog(lake, bucket, engine_gateway):
    options = {"credential": f"pyiceberg:{OAUTH_SECRET}", "warehouse": "lake"}
    options["oauth2-server-uri"] = f"{engine_gateway.rest_uri}/v1/oauth/tokens"
    options |= bucket.iceberg_properties
    return RestCatalog("rest", uri=engine_gateway.rest_uri, **options)


def read_from_its_file(table):
    """As a client of any other interface would."""
    found = StaticTable.from_metadata(table.metadata_location, table.io.properties)
    assert found.metadata == table.metadata
    return found


def test_pyiceberg(catalog, lake, query):
    catalog.create_namespace("sales")
    with catalog.create_table_transaction("sales.clicks", CLICKS) as creation:
        creation.append(clicks(1, 2))
    table = catalog.load_table("sales.clicks")
    assert table.metadata_location.startswith(lake)
    first = table.current_snapshot().snapshot_id
    table.manage_snapshots().create_tag(first, "v1").create_branch(first, "b").commit()
    table.append(clicks(9), branch="b")

    with table.update_spec() as change:
        change.add_identity("id")
    table.append(clicks(3, 4, 5))
    table.overwrite(clicks(6), overwrite_filter="id = 2")
    table.delete("id = 4")
    with table.update_schema() as change:
        change.add_column("agent", StringType()).rename_column("page", "url")
    with table.update_spec() as change:
        change.remove_field("id")

    leading = {ref.snapshot_id for ref in table.refs().values()}
    old = [s.snapshot_id for s in table.snapshots() if s.snapshot_id not in leading]
    table.maintenance.expire_snapshots().by_ids(old).commit()

    table = read_from_its_file(catalog.load_table("sales.clicks"))
    assert len(old) == 3
    assert {snapshot.snapshot_id for snapshot in table.snapshots()} == leading
    assert ids_in(table) == [1, 3, 5, 6]
    for name, ids in ("v1", [1, 2]), ("b", [1, 2, 9]):
        assert sorted(table.scan().use_ref(name).to_arrow()["id"].to_pylist()) == ids
    columns = "SELECT column_name FROM catalog.columns ORDER BY ordinal_position"
    assert query(columns) == [("id",), ("url",), ("agent",)]
    assert query("SELECT count(*) FROM catalog.iceberg_files('lake.sales.clicks')") == [
        (len(table.scan().plan_files()),)
    ]


def test_trino(trino, catalog, lake, query):
    def sql(statement, session=None):
        return trino.sql(statement, "oauth", session)

    assert list(play("trino_iceberg", lake, sql)) == expected("trino_iceberg")

    sql("CREATE SCHEMA s")
    sql(
        "CREATE TABLE s.t (id bigint, page varchar) WITH (partitioning = ARRAY['page'])"
    )
    sql("INSERT INTO s.t VALUES (1, 'a'), (2, 'a'), (3, 'b')")
    before = catalog.load_table("s.t").current_snapshot().snapshot_id
    sql("""
        MERGE INTO s.t USING (VALUES (1, 'c'), (2, NULL), (4, 'a')) AS new (id, page)
        ON t.id = new.id
        WHEN MATCHED AND new.page IS NULL THEN DELETE
        WHEN MATCHED THEN UPDATE SET page = new.page
        WHEN NOT MATCHED THEN INSERT VALUES (new.id, new.page)
    """)
    assert sql("SELECT * FROM s.t ORDER BY id") == [(1, "c"), (3, "b"), (4, "a")]
    past = sql(f"SELECT * FROM s.t FOR VERSION AS OF {before} ORDER BY id")
    assert past == [(1, "a"), (2, "a"), (3, "b")]

    # Trino's delete files, as our planner hands them to PyIceberg.
    table = catalog.load_table("s.t")
    assert ids_in(read_from_its_file(table)) == [1, 3, 4]
    catalog.properties["rest-scan-planning-enabled"] = "true"
    assert sum(len(task.delete_files) for task in table.scan().plan_files()) == 1
    assert ids_in(table) == [1, 3, 4]

    table.append(clicks(5))
    assert sql("SELECT page FROM s.t WHERE id = 5") == [("/5",)]
