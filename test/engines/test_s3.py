"""S3: a real server for the protocol, and a mock for request counts and failures."""

import random
import subprocess
import sys
import tempfile
import threading
import time
from datetime import UTC, datetime, timedelta
from pathlib import Path

import psycopg
import pytest
from psycopg.types.json import Jsonb
from pyarrow.fs import FileType
from s3 import ACCESS_KEY, SECRET_KEY
from s3_mock import Handler, run_mock_s3

ODD_NAMES = ["a=b", "50%", "%2F", "a+b", "two words", "雪é", "<&>'\"", "?#;:@~*"]


@pytest.fixture
def mock(query):
    with run_mock_s3() as server:
        options = Jsonb({"endpoint": server.endpoint})
        query("SELECT catalog.create_storage('s3', 's3://mock', %s)", options)
        yield server


@pytest.fixture
def alter(query):
    return lambda **options: query(
        "SELECT catalog.alter_storage('s3', %s)", Jsonb(options)
    )


@pytest.fixture
def on_table(db, query):
    """Runs a query on a passing table t at a location, and gives its sorted column."""

    def run(statement, location, keys=None):
        with db.transaction(force_rollback=True):
            query(
                "SELECT catalog.create_table('t', 'c int', %s, location => %s)",
                keys,
                location,
            )
            return sorted(value for (value,) in query(statement))

    return run


@pytest.fixture
def files(on_table):
    def run(location="s3://mock/t"):
        paths = on_table("SELECT path FROM catalog.list_files('t')", location)
        return [path.removeprefix(f"{location}/") for path in paths]

    return run


@pytest.fixture
def partitions(on_table):
    return lambda keys, location="s3://mock/t": on_table(
        "SELECT partition_name::text FROM catalog.recover_partitions('t')"
        " WHERE action = 'added'",
        location,
        keys,
    )


@pytest.fixture
def purge(db, query):
    """Purges a managed table t at the top of a bucket, and gives the work left."""

    def run(location="s3://mock"):
        query("SELECT catalog.create_database('d', %s)", location)
        query("SELECT catalog.create_table('d.t', 'c int')")
        query("SELECT catalog.drop_table('d.t', purge => true)")
        db.execute("CALL catalog.run_maintenance()")
        return query("SELECT state, reason FROM catalog.file_work")

    return run


@pytest.fixture
def key_file():
    """A file that the server can read, though it may run as another user."""
    with tempfile.NamedTemporaryFile() as file:
        Path(file.name).chmod(0o644)
        yield Path(file.name)


def status(code, name="", **headers):
    body = f"<Error><Code>{name}</Code><Message>hunter2</Message></Error>"
    return lambda handler: handler.answer(code, body, **headers)


def success(body):
    return lambda handler: handler.answer(200, body)


@pytest.mark.parametrize("scheme", ["s3", "s3a", "s3n"])
def test_odd_keys_are_signed_and_listed(bucket, files, scheme):
    bucket.put_all(f"t/{name}/{name}" for name in ODD_NAMES)
    bucket.put("t_v2/other")
    table = f"{scheme}://{bucket.name}/t"

    assert files(table) == sorted(f"{name}/{name}" for name in ODD_NAMES)
    for name in ODD_NAMES:
        assert files(f"{table}/{name}") == [name]


def test_sizes_and_times(bucket, on_table):
    bucket.put("t/f", b"12345")
    table = f"{bucket.location}/t"

    assert on_table("SELECT size_bytes FROM catalog.list_files('t')", table) == [5]
    [modified_at] = on_table("SELECT modified_at FROM catalog.list_files('t')", table)
    assert abs(datetime.now(UTC) - modified_at) < timedelta(minutes=5)


def test_more_keys_than_a_page(bucket, files, partitions):
    keys = [f"k=a+b/j=1/part {n}" for n in range(1100)]
    keys += ["k=a+b/j=2/f", "k=a+b-c/j=1/f", "k=z/j=1/f"]
    bucket.put_all(f"t/{key}" for key in keys)
    table = f"{bucket.location}/t"

    assert files(table) == sorted(keys)
    assert partitions("k string, j int", table) == sorted(
        {key.rpartition("/")[0] for key in keys}
    )


def test_a_large_object_is_moved_in_parts(bucket, db, query):
    data = random.Random(1).randbytes(65 << 20)
    bucket.put("t/a=b", data)
    query("SELECT catalog.create_database('d', %s)", bucket.location)
    query("SELECT catalog.create_table('d.t', 'c int')")
    db.execute("CALL catalog.move_table('d.t', %s)", (f"{bucket.location}/u",))

    assert bucket.keys() == ["u/a=b"]
    assert bucket.get("u/a=b") == data


def test_odd_keys_are_deleted(bucket, purge):
    bucket.put_all(f"t/{name}" for name in [*ODD_NAMES, "&lt;", "tab\t", "end "])
    bucket.files.create_dir(f"{bucket.name}/t/marked/empty")
    bucket.put("t_v2/f")
    time.sleep(1)  # An object stamped on a whole second counts as a second newer.

    assert purge(bucket.location) == []
    assert bucket.keys() == ["t_v2/f"]
    assert bucket.files.get_file_info(f"{bucket.name}/t").type == FileType.NotFound


def test_a_purge_takes_few_requests(mock, purge):
    mock.keys = sorted([f"t/k={k}/f" for k in range(2500)] + ["t/line\nbreak", "u/f"])
    mock.batch_faults = [status(503, "SlowDown")]

    assert purge() == []
    assert mock.keys == ["u/f"]
    assert mock.deletes == [1000, 1000, 1000, 500, 1]
    assert len(mock.requests) <= 5


@pytest.mark.parametrize(
    "fault",
    [
        status(501, "NotImplemented"),
        success("<html>Welcome</html>"),
        success(
            "<DeleteResult><Error><Code>AccessDenied</Code></Error></DeleteResult>"
        ),
    ],
    ids=["unknown", "not_s3", "partly"],
)
def test_a_failed_batch_is_deleted_singly(mock, purge, fault):
    mock.keys = ["t/a", "t/b", "t/c"]
    mock.protected = {"t/b"}
    mock.batch_faults = [fault]

    assert purge() == [("pending", 'could not delete "s3://mock/t/b": HTTP status 403')]
    assert mock.keys == ["t/b"]
    assert mock.deletes == [3, 1, 1, 1]


def test_a_missing_bucket_is_not_an_empty_one(bucket, query, files):
    options = Jsonb(bucket.options)
    query("SELECT catalog.create_storage('gone', 's3://missing', %s)", options)

    assert files(f"{bucket.location}/t") == []
    with pytest.raises(psycopg.errors.IoError, match=r"s3://missing/t.*NoSuchBucket"):
        files("s3://missing/t")


def test_a_credentials_file_is_read_again(bucket, alter, files, key_file):
    def write_keys(secret):
        key_file.write_text(
            "[default]\naws_access_key_id = other\naws_secret_access_key = other\n"
            f"[lake]\r\n# rotated daily\r\naws_access_key_id={ACCESS_KEY}\r\n"
            f"aws_secret_access_key = {secret} \r\n"
        )

    bucket.put("t/f")
    write_keys("expired")
    alter(
        access_key_id=None,
        secret_access_key=None,
        credentials_file=str(key_file),
        profile="lake",
    )
    with pytest.raises(psycopg.errors.IoError, match="SignatureDoesNotMatch"):
        files(f"{bucket.location}/t")
    write_keys(SECRET_KEY)
    assert files(f"{bucket.location}/t") == ["f"]


def test_the_bucket_can_go_in_the_host(bucket, alter, files):
    version = subprocess.check_output(["curl-config", "--vernum"], text=True)
    if int(version, 16) < 0x075500:
        pytest.skip("before 7.85, libcurl asks a name server about *.localhost")
    bucket.put_all(f"t/{name}" for name in ODD_NAMES)
    endpoint = bucket.options["endpoint"].replace("127.0.0.1", "localhost")
    alter(endpoint=endpoint, path_style=False)

    assert files(f"{bucket.location}/t") == sorted(ODD_NAMES)


def test_tls_checks_the_issuer_and_the_name(query, alter, files, readable_folder):
    certificate, key = readable_folder / "certificate", readable_folder / "key"
    request = [Path(sys.prefix) / "bin/openssl", "req", "-x509", "-newkey", "ed25519"]
    names = ["-subj", "/CN=mock", "-addext", "subjectAltName=IP:127.0.0.1"]
    outputs = ["-out", certificate, "-keyout", key, "-noenc"]
    subprocess.run(request + names + outputs, check=True)
    with run_mock_s3(certificate, key) as server:
        server.keys = ["t/f"]
        options = Jsonb({"endpoint": server.endpoint})
        query("SELECT catalog.create_storage('s3', 's3://mock', %s)", options)
        with pytest.raises(psycopg.errors.IoError, match="peer certificate"):
            files()

        alter(ca_file=str(certificate))
        assert files() == ["f"]

        alter(endpoint=server.endpoint.replace("127.0.0.1", "localhost"))
        with pytest.raises(psycopg.errors.IoError, match="peer certificate"):
            files()
        assert len(server.requests) == 1


def test_only_given_credentials_are_sent(mock, alter, files):
    files()
    alter(access_key_id="id", secret_access_key="hunter2", session_token="token")
    files()

    anonymous, signed = mock.requests
    assert "authorization" not in anonymous
    assert signed["x-amz-security-token"] == "token"
    assert ";x-amz-security-token, Signature=" in signed["authorization"]
    assert "hunter2" not in str(signed)


def test_random_trees_in_small_pages(mock, files, partitions):
    """Small pages bring about every change of plan that a listing can make."""
    for seed in range(60):
        rng = random.Random(seed)
        values = ["1", "1-", "10", "2", "a b", "雪", "x", "y", "z"]
        keys, markers, hidden = set(), set(), set()
        for k in rng.sample(values, rng.randint(1, 9)):
            keys.add(f"k={k}.txt")
            for j in rng.sample(values, rng.randint(1, 4)):
                leaf = f"k={k}/j={j}"
                keys.update(f"{leaf}/{n}" for n in range(rng.choice([1, 2, 15])))
                markers.add(rng.choice(["", f"k={k}/", f"{leaf}/"]))
                place = rng.choice(["", f"k={k}/", f"{leaf}/"])
                hidden.update(
                    f"{place}_temporary/{n}" for n in range(rng.choice([0, 9]))
                )
        mock.keys = sorted(f"t/{key}" for key in keys | markers | hidden)
        mock.page_size = rng.choice([1, 2, 5, 13, 40])

        assert files() == sorted(keys), seed
        leaves = {key.rpartition("/")[0] for key in keys if "/" in key}
        assert partitions("k string, j string") == sorted(leaves), seed


@pytest.mark.parametrize(
    ("outer", "inner", "files_each", "most_requests"),
    [(500, 10, 1, 5), (2, 20, 2000, 6), (10, 100, 50, 14)],
)
def test_recovery_takes_few_requests(
    mock, partitions, outer, inner, files_each, most_requests
):
    leaves = [f"k={k}/j={j}" for k in range(outer) for j in range(inner)]
    mock.keys = sorted(f"t/{leaf}/{n}" for leaf in leaves for n in range(files_each))

    assert partitions("k int, j int") == sorted(leaves)
    assert len(mock.requests) <= most_requests


def test_recovery_of_more_partitions_than_an_event_holds(mock, query):
    def sync():
        return query(
            "SELECT action, count(*) FROM catalog.recover_partitions('t', 'sync')"
            " GROUP BY 1 ORDER BY 1"
        )

    query(
        "SELECT catalog.create_table('t', 'c int', 'k int', location => 's3://mock/t')"
    )
    mock.page_size = 20_000
    mock.keys = sorted(f"t/k={k}/f" for k in range(100_001))
    assert sync() == [("added", 100_001)]
    assert query("SELECT count(*) FROM catalog.get_partitions('t')") == [(100_001,)]

    mock.keys = ["t/k=-1/f"]
    assert sync() == [("added", 1), ("dropped", 100_001)]
    assert query(
        "SELECT event_type, count(*) FROM catalog.read_events(0)"
        " WHERE event_type ~ 'partitions' GROUP BY 1 ORDER BY 1"
    ) == [("add_partitions", 3), ("drop_partitions", 2)]


def test_a_slow_listing_reports_progress(mock, db, files, partitions):
    def dawdle(handler):
        time.sleep(5)
        handler.list()

    notices = []
    db.add_notice_handler(lambda notice: notices.append(notice.message_primary))
    mock.keys = ["t/k=1/f"]
    mock.faults = [dawdle, dawdle]

    assert partitions("k int") == ["k=1"]
    assert files() == ["k=1/f"]
    assert notices == [
        'listing "hive.default.t": 1 directories so far',
        'listing "hive.default.t": 1 files so far',
    ]

    notices.clear()
    mock.faults = [dawdle]
    db.execute("SELECT catalog.crawl('s3://mock/t', 'default', dry_run => true)")
    assert notices == ['crawling "s3://mock/t": 1 paths so far']


def test_sync_drops_nothing_when_a_later_page_fails(mock, query):
    query(
        "SELECT catalog.create_table('t', 'c int', 'k int', location => 's3://mock/t')"
    )
    query("SELECT catalog.add_partitions('t', '{k=1,k=2,k=3}')")
    mock.keys = ["t/k=1/f", "t/k=2/f"]
    mock.page_size = 1
    mock.faults = [Handler.list] + [Handler.cut_short, status(503, "SlowDown")] * 3

    with pytest.raises(psycopg.errors.IoError, match=r"503 \(SlowDown\)"):
        query("SELECT catalog.recover_partitions('t', 'sync')")
    assert query("SELECT count(*) FROM catalog.get_partitions('t')") == [(3,)]


def test_a_hidden_directory_is_jumped_over(mock, files):
    mock.keys = sorted([f"t/_temporary/{n}" for n in range(20000)] + ["t/f"])

    assert files() == ["f"]
    assert len(mock.requests) == 2


def test_large_directories_are_listed_side_by_side(mock, files):
    both = threading.Barrier(2, timeout=60)

    def wait_for_another(handler):
        both.wait()
        handler.list()

    mock.keys = [f"t/{directory}/{n}" for directory in "ab" for n in range(9)]
    mock.page_size = 5
    mock.faults = [Handler.list, wait_for_another, wait_for_another]

    assert len(files()) == 18
    assert not both.broken


def test_keys_that_no_location_can_name_are_skipped(mock, db, files):
    warnings = []
    db.add_notice_handler(lambda notice: warnings.append(notice.message_primary))
    mock.keys = sorted(["t/../secret", "t//f", "t/a/./f", "t/a/f"])

    assert files() == ["a/f"]
    assert len(warnings) == 3


def test_passing_failures_are_retried(mock, alter, files):
    alter(timeout=1)
    mock.keys = ["t/f"]
    mock.faults = [Handler.hang_up, status(503, "SlowDown"), status(429), Handler.stall]

    assert files() == ["f"]
    assert len(mock.requests) == 5


@pytest.mark.parametrize(
    ("fault", "requests", "reason"),
    [
        (status(500, "InternalError"), 6, "HTTP status 500 (InternalError)"),
        (status(403, "AccessDenied"), 1, "HTTP status 403 (AccessDenied)"),
        (status(307, Location="/elsewhere"), 1, "HTTP status 307"),
        (success("<html>Welcome</html>"), 1, "response is malformed"),
        (success("<IsTruncated>false</IsTruncated>"), 1, "response is malformed"),
        (success("x" * 5_000_000), 1, "response is too large"),
        (
            success(
                "<ListBucketResult><IsTruncated>true</IsTruncated>"
                "<NextContinuationToken>same</NextContinuationToken></ListBucketResult>"
            ),
            2,
            "response is malformed",
        ),
    ],
    ids=["lasting", "denied", "redirect", "not_s3", "cut_short", "huge", "endless"],
)
def test_failures_name_the_location(mock, files, fault, requests, reason):
    mock.faults = [fault] * 10

    with pytest.raises(psycopg.errors.IoError) as error:
        files()
    assert error.value.diag.message_primary == f'could not list "s3://mock/t": {reason}'
    assert "hunter2" not in str(error.value)
    assert len(mock.requests) == requests


def test_a_stalled_request_can_be_cancelled(mock, db, alter, files):
    def cancel_and_stall(handler):
        db.cancel_safe()
        handler.stall()

    alter(timeout=120)
    mock.keys = ["t/f"]
    mock.faults = [cancel_and_stall]
    started = time.monotonic()

    with pytest.raises(psycopg.errors.QueryCanceled):
        files()
    assert time.monotonic() - started < 60
    assert files() == ["f"]


@pytest.mark.parametrize(
    "call",
    ["recover_partitions('t', 'sync')", "cache_table('t')", "analyze_table('t')"],
)
def test_retries_can_be_cancelled(mock, db, query, call):
    def cancel_and_refuse(handler):
        db.cancel_safe()
        handler.answer(503)

    query(
        "SELECT catalog.create_table('t', 'c int', 'k int', location => 's3://mock/t')"
    )
    query("SELECT catalog.add_partition('t', 'k=1')")
    mock.faults = [status(503), cancel_and_refuse] + [Handler.stall] * 4

    with pytest.raises(psycopg.errors.QueryCanceled):
        query(f"SELECT catalog.{call}")
    assert query("SELECT count(*) FROM catalog.get_partitions('t')") == [(1,)]
