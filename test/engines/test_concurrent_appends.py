"""Several PyIceberg processes append to one table, and none loses a commit."""

import multiprocessing
from concurrent.futures import ProcessPoolExecutor

from clients import CLICKS, clicks, ids_in, open_iceberg
from pyiceberg.exceptions import CommitFailedException
from sqlalchemy import event

WRITERS = 4
APPENDS = 10

# Only so that a writer that died cannot hang the others.
BARRIER_TIMEOUT = 300


def write(dbname, warehouse, ids, barrier):
    """Appends each id until it is acknowledged; returns the number of lost races."""
    catalog = open_iceberg(dbname, warehouse)
    lost = 0
    first_attempt = True

    # PyIceberg notices most conflicts by itself.  Holding each first attempt just
    # before its UPDATE sends them all from one base, and leaves it to the view.
    @event.listens_for(catalog.engine, "before_cursor_execute")
    def line_up(connection, cursor, statement, *_):
        if first_attempt and statement.startswith("UPDATE"):
            barrier.wait(BARRIER_TIMEOUT)

    for row_id in ids:
        barrier.wait(BARRIER_TIMEOUT)
        first_attempt = True
        while True:
            try:
                catalog.load_table("sales.clicks").append(clicks(row_id))
                break
            except CommitFailedException:
                first_attempt = False
                lost += 1
    return lost


def test_every_acknowledged_append_survives(query, dbname, warehouse):
    catalog = open_iceberg(dbname, warehouse)
    catalog.create_namespace("sales")
    catalog.create_table("sales.clicks", CLICKS)
    ids = list(range(WRITERS * APPENDS))

    spawn = multiprocessing.get_context("spawn")
    with spawn.Manager() as manager, ProcessPoolExecutor(WRITERS, spawn) as pool:
        barrier = manager.Barrier(WRITERS)
        writers = [
            pool.submit(write, dbname, warehouse, ids[n::WRITERS], barrier)
            for n in range(WRITERS)
        ]
        lost = sum(writer.result() for writer in writers)

    assert ids_in(catalog.load_table("sales.clicks")) == ids
    assert lost >= (WRITERS - 1) * APPENDS

    history = query(
        "SELECT previous_metadata_location, metadata_location"
        " FROM catalog.table_history ORDER BY version"
    )
    previous, current = zip(*history, strict=True)
    assert len(history) == len(ids) + 1
    assert previous[1:] == current[:-1]
