"""The reports that engines send of their scans and commits."""

from contextlib import closing

from gateway import Gateway
from rest import Rest, table_path

PATH = f"{table_path('t')}/metrics"
SCAN = {
    "report-type": "scan-report",
    "table-name": "rest.ns.t",
    "snapshot-id": 2**63 - 1,
    "metrics": {"result-data-files": {"unit": "count", "value": 3}},
}
COMMIT = SCAN | {"report-type": "commit-report"}
REPORTS = """SELECT table_name, reported_by, report_type, snapshot_id, report
    FROM catalog.iceberg_metrics ORDER BY reported_at"""


def test_reports_are_kept_until_they_expire(rest, db, dbname, query):
    assert rest.post(PATH, SCAN).error[:2] == (404, "NoSuchTableException")
    rest.create_table("t").ok()
    for report in SCAN, COMMIT:
        assert rest.post(PATH, report).status == 204
    for wrong in {"metrics": None}, {"snapshot-id": "1"}, {"x": "x" * 300_000}:
        assert rest.post(PATH, SCAN | wrong).error[0] == 400
    options = "--rest", 0, "--read-only", "--anonymous", db.info.user
    with Gateway(f"dbname={dbname}", *options) as other, closing(Rest(other)) as client:
        assert client.post(PATH, SCAN).status == 204

    kept = [("t", db.info.user, r["report-type"], 2**63 - 1, r) for r in (SCAN, COMMIT)]
    assert query(REPORTS) == kept
    db.execute(
        "UPDATE catalog_internal.metrics SET reported_at = reported_at - interval '8 d'"
        " WHERE report ->> 'report-type' = 'scan-report'"
    )
    db.execute("CALL catalog.run_maintenance()")
    assert query(REPORTS) == kept[1:]


def test_a_reader_reports_only_scans(rest, gateway, query, role, grant, token):
    rest.create_table("t").ok()
    with closing(Rest(gateway, token)) as client:
        assert client.post(PATH, SCAN).status == 404
        grant("select", "table", "ns.t")
        assert [client.post(PATH, r).status for r in (SCAN, COMMIT)] == [204, 403]
    assert [row[1:3] for row in query(REPORTS)] == [(role, "scan-report")]
