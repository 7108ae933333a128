"""PyIceberg's HiveCatalog through the gateway, alone and against other interfaces."""

import threading
from concurrent.futures import ThreadPoolExecutor

import psycopg
import pytest
from clients import CLICKS, clicks, ids_in, open_iceberg
from hive_metastore.ttypes import MetaException
from pyiceberg import exceptions
from pyiceberg.catalog.hive import HiveCatalog
from pyiceberg.catalog.rest import RestCatalog
from pyiceberg.catalog.sql import SqlCatalog
from pyiceberg.table import CommitTableResponse
from pyiceberg.types import StringType

APPENDS = 3

# Only so that a writer that died cannot hang the others.
BARRIER_TIMEOUT = 120


def open_hive(gateway):
    waits = {"lock-check-min-wait-time": "0.02", "lock-check-retries": "100"}
    return HiveCatalog("hive", uri=gateway.thrift_uri, **waits)


@pytest.fixture
def hive(engine_gateway):
    catalog = open_hive(engine_gateway)
    catalog.create_namespace("sales", {"comment": "né", "team": "eu"})
    return catalog


def test_namespaces(hive):
    assert hive.list_namespaces() == [("default",), ("sales",)]
    with pytest.raises(exceptions.NamespaceAlreadyExistsError):
        hive.create_namespace("Sales")
    hive.update_namespace_properties("sales", updates={"team": "us"})
    properties = hive.load_namespace_properties("sales")
    assert (properties["comment"], properties["team"]) == ("né", "us")

    hive.create_table("sales.clicks", CLICKS)
    with pytest.raises(exceptions.NamespaceNotEmptyError):
        hive.drop_namespace("sales")
    hive.drop_table("sales.clicks")
    hive.drop_namespace("sales")
    with pytest.raises(exceptions.NoSuchNamespaceError):
        hive.load_namespace_properties("sales")


def test_life_of_a_table(hive, query):
    table = hive.create_table("sales.clicks", CLICKS)
    with pytest.raises(exceptions.TableAlreadyExistsError):
        hive.create_table("sales.clicks", CLICKS)
    table.append(clicks(1, 2))
    with table.update_schema() as update:
        update.add_column("agent", StringType())
    assert query("SELECT format, metadata_location FROM catalog.tables") == [
        ("iceberg", table.metadata_location)
    ]
    assert query(
        "SELECT column_name FROM catalog.columns ORDER BY ordinal_position"
    ) == [
        ("id",),
        ("page",),
        ("agent",),
    ]

    query("SELECT catalog.create_table('sales.plain', 'id int')")
    assert hive.list_tables("sales") == [("sales", "clicks")]
    assert ids_in(hive.rename_table("sales.clicks", "sales.views")) == [1, 2]
    with pytest.raises(exceptions.NoSuchTableError):
        hive.load_table("sales.clicks")

    hive.drop_table("sales.views")
    assert ids_in(hive.register_table("sales.again", table.metadata_location)) == [1, 2]


class FunctionCatalog(SqlCatalog):
    """Reads through the views, but commits with commit_table()."""

    def commit_table(self, table, requirements, updates):
        base = self.load_table(table.name())
        new = self._update_and_stage_table(base, table.name(), requirements, updates)
        self._write_metadata(new.metadata, new.io, new.metadata_location)
        with psycopg.connect(dbname=self.engine.url.database) as connection:
            try:
                connection.execute(
                    "SELECT catalog.commit_table(%s, %s, %s)",
                    ("sales.clicks", base.metadata_location, new.metadata_location),
                )
            except psycopg.errors.SerializationFailure as error:
                raise exceptions.CommitFailedException from error
        return CommitTableResponse(
            metadata=new.metadata, metadata_location=new.metadata_location
        )


def write(catalog, ids, barrier):
    """Appends each id until it is acknowledged; returns the number of lost races."""
    lost = 0

    # Every first attempt has passed its client's own checks before any commits.
    def line_up():
        if first_attempt:
            barrier.wait(BARRIER_TIMEOUT)

    def write_first(*arguments, **named):
        write_metadata(*arguments, **named)
        line_up()

    def commit_after(*arguments):
        line_up()
        return commit(*arguments)

    if isinstance(catalog, RestCatalog):
        commit, catalog.commit_table = catalog.commit_table, commit_after
    else:
        write_metadata, catalog._write_metadata = catalog._write_metadata, write_first
    for row_id in ids:
        barrier.wait(BARRIER_TIMEOUT)
        first_attempt = True
        while True:
            try:
                catalog.load_table("sales.clicks").append(clicks(row_id))
                break
            except exceptions.CommitFailedException:
                pass
            except MetaException as error:
                # HiveCatalog relies on its lock, and has no name for this conflict.
                if "The table has been modified" not in error.message:
                    raise
            first_attempt = False
            lost += 1
    return lost


def test_eight_writers_race(hive, query, dbname, engine_warehouse, engine_gateway):
    """Over four interfaces.  Only one writer takes the metastore's lock."""
    hive.create_table("sales.clicks", CLICKS)
    views = [open_iceberg(dbname, engine_warehouse) for _ in range(2)]
    catalogs = [hive, *views, FunctionCatalog("hive", **views[0].properties)]
    catalogs += [RestCatalog("rest", uri=engine_gateway.rest_uri) for _ in range(4)]
    ids = list(range(len(catalogs) * APPENDS))
    barrier = threading.Barrier(len(catalogs))

    with ThreadPoolExecutor(len(catalogs)) as pool:
        writers = [
            pool.submit(write, catalog, ids[n :: len(catalogs)], barrier)
            for n, catalog in enumerate(catalogs)
        ]
        lost = sum(writer.result() for writer in writers)

    assert lost >= (len(catalogs) - 1) * APPENDS
    for catalog in catalogs:
        assert ids_in(catalog.load_table("sales.clicks")) == ids
    history = query(
        "SELECT previous_metadata_location, metadata_location"
        " FROM catalog.table_history ORDER BY version"
    )
    previous, current = zip(*history, strict=True)
    assert len(history) == len(ids) + 1
    assert previous[1:] == current[:-1]
