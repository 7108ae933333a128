"""The gateway as a program: starting, stopping, identity, TLS, and poolers."""

import contextlib
import os
import shutil
import signal
import socket
import ssl
import subprocess

import pytest
from gateway import (
    Authority,
    Gateway,
    catalog_locked,
    create_roles,
    wait_for_lock,
    wait_until,
)
from hive_metastore import ttypes as hive
from metastore import create_catalog, over_socket
from rest import Rest
from thrift.protocol.TProtocol import TProtocolException
from thrift.Thrift import TApplicationException

THRIFT = ("--thrift", "0")


def describe(client, description, name="lake"):
    catalog = hive.Catalog(name, description)
    client.alter_catalog(hive.AlterCatalogRequest(name, catalog))


def run(*arguments):
    return subprocess.run(
        ["catalog-gateway", *arguments], capture_output=True, text=True, timeout=60
    )


@pytest.fixture
def changes(query):
    return lambda: query(
        "SELECT actor, claimed_user FROM catalog.read_events(0)"
        " WHERE event_type = 'alter_catalog'"
    )


def test_help_and_version(query):
    assert "--tls-client-ca FILE" in run("--help").stdout
    [(version,)] = query(
        "SELECT extversion FROM pg_extension WHERE extname = 'catalog'"
    )
    assert run("--version").stdout == f"catalog-gateway {version}\n"


def test_mistakes_stop_it_with_one_line(db, gateway, dbname, tmp_path):
    login, _, _, eve = create_roles(db)
    good = ["--db", f"dbname={dbname}", *THRIFT, "--anonymous", "postgres"]
    junk = tmp_path / "junk"
    junk.write_text("no PEM")
    for arguments, complaint in [
        ([], "--db is required"),
        (good[:2], "--thrift or --rest is required"),
        (good[:4], "--thrift needs --anonymous or --tls-client-ca"),
        ([*good, "--pool"], "--pool needs an argument"),
        ([*good, "--pool", "0"], "--pool must be a number"),
        ([*good, "--password=secret"], "unknown option --password"),
        ([*good, "password=secret"], "too many arguments"),
        ([*good, "--thrift", "65536"], "not of the form [HOST:]PORT"),
        ([*good, "--thrift", str(gateway.thrift_port)], "Address already in use"),
        ([*good, "--tls-key", junk], "must be given together"),
        ([*good, "--tls-key", junk, "--tls-cert", junk], "could not use certificate"),
        ([*good, "--tls-key", junk, "--tls-cert", tmp_path / "no"], "No such file"),
        ([*good, "--db", "dbname=postgres"], "run CREATE EXTENSION catalog"),
        ([*good, "--db", "dbname=absent password=secret"], '"absent" does not exist'),
        ([*good, "--db", "password=top secret"], "not a valid connection string"),
        ([*good, "--anonymous", "absent"], 'role "absent" does not exist'),
        (
            [*good, "--db", f"dbname={dbname} user={login}", "--anonymous", eve],
            f'GRANT "{eve}" TO "{login}"',
        ),
    ]:
        result = run(*arguments)
        assert result.returncode == 1
        assert complaint in result.stderr
        assert result.stderr.count("\n") == 1
        assert "secret" not in result.stderr


def test_sigterm_lets_a_request_finish(gateway, dbname, query):
    with over_socket(gateway) as busy, over_socket(gateway) as idle:
        idle.get_catalogs()
        with catalog_locked(dbname):
            busy.send_create_catalog(hive.CreateCatalogRequest(hive.Catalog("last")))
            wait_for_lock(query)
            gateway.process.send_signal(signal.SIGTERM)
            with pytest.raises(EOFError):
                idle.recv_get_catalogs()
        busy.recv_create_catalog()
        assert gateway.process.wait(60) == 0
    assert gateway.log.endswith(" stopped\n")
    assert query("SELECT catalog_name FROM catalog.catalogs") == [("last",)]


def test_a_claim_is_recorded_and_grants_nothing(db, dbname, changes):
    login, ann, bob, _ = create_roles(db)
    options = (*THRIFT, "--anonymous", bob, "--pool", 1)
    with (
        Gateway(f"dbname={dbname} user={login}", *options) as gateway,
        over_socket(gateway) as claimant,
        over_socket(gateway) as other,
    ):
        assert claimant.set_ugi(ann, ["staff"]) == [ann]
        assert "anns" not in claimant.get_catalogs().names
        describe(claimant, "1")
        describe(other, "2")
        with pytest.raises(TApplicationException, match="UTF-8"):
            claimant.set_ugi("a\0b", [])
        describe(claimant, "3")
        claimant.set_ugi("zoë 🦆", [])
        describe(claimant, "4")
    assert changes() == [(bob, ann), (bob, None), (bob, ann), (bob, "zoë 🦆")]


def test_a_listener_does_not_get_the_requests_identity(db, dbname, query):
    """Not even one that the gateway's own login created."""
    login, ann, _, _ = create_roles(db)
    db.execute(f"""
        CREATE TABLE seen (actor text, claim text, sees_anns boolean);
        GRANT ALL ON seen TO PUBLIC;
        CREATE FUNCTION look(event jsonb) RETURNS void LANGUAGE sql AS $$
            INSERT INTO seen SELECT event ->> 'actor', event ->> 'claimed_user',
                catalog.has_privilege('select', 'catalog', 'anns');
            SELECT catalog.create_database('lake.echo') $$;
        SELECT catalog.set_owner('catalog', 'lake', '{login}');
        SET ROLE {login};
        SELECT catalog.create_listener('l', 'look', 'after', '{{alter_catalog}}',
                                       'lake', 'catalog');
        RESET ROLE""")
    with (
        Gateway(
            f"dbname={dbname} user={login}", *THRIFT, "--anonymous", ann
        ) as gateway,
        over_socket(gateway) as client,
    ):
        client.set_ugi("zoe", [])
        describe(client, "1")
    assert query("TABLE seen") == [(ann, "zoe", False)]
    assert query(
        "SELECT actor, claimed_user FROM catalog.events WHERE database_name = 'echo'"
    ) == [(login, None)]


def test_certificates_name_roles(db, dbname, changes, tmp_path):
    login, ann, bob, eve = create_roles(db)
    authority, impostor = Authority(tmp_path / "ours"), Authority(tmp_path / "other")
    options = (f"dbname={dbname} user={login}", *THRIFT, *authority.gateway_options())

    def connect(gateway, files=None):
        return over_socket(gateway, tls=authority.client(files))

    with Gateway(*options, "--anonymous", bob, "--pool", 1) as gateway:
        with connect(gateway, authority.issue(f"/O=Lake/CN={ann}")) as client:
            describe(client, "x" * 3_000_000)
            reply = client.get_catalog(hive.GetCatalogRequest("lake"))
            assert reply.catalog.description == "x" * 3_000_000
            assert "anns" in client.get_catalogs().names
        with connect(gateway) as client:
            describe(client, "anonymous")
            assert "anns" not in client.get_catalogs().names
        with (
            connect(gateway, authority.issue(f"/CN={eve}")) as client,
            pytest.raises(TApplicationException, match="permission denied to act"),
        ):
            describe(client, "no member")

        for files, complaint in [
            (impostor.issue(f"/CN={ann}"), "not trusted"),
            (authority.issue(f"/CN={ann}", "serverAuth"), "not trusted"),
            (authority.issue("/O=Lake"), "one common name"),
            (authority.issue(f"/CN={ann}/CN={bob}"), "one common name"),
            (authority.issue(f"/CN={ann.ljust(64, 'x')}"), "one common name"),
        ]:
            with (
                pytest.raises((EOFError, ssl.SSLError, ConnectionError)),
                connect(gateway, files) as client,
            ):
                describe(client, "bad certificate")
            assert complaint in gateway.log.splitlines()[-1]
        with (
            pytest.raises((EOFError, ConnectionError, TProtocolException)),
            over_socket(gateway) as client,
        ):
            describe(client, "no TLS")

    with (
        Gateway(*options) as gateway,
        connect(gateway) as client,
        pytest.raises(TApplicationException, match="certificate is required"),
    ):
        describe(client, "nobody")
    assert changes() == [(ann, None), (bob, None)]


@contextlib.contextmanager
def pgbouncer(dbname, folder):
    """In transaction mode, wiping a server's state after each.  Yields a conninfo."""
    folder.chmod(0o777)
    (folder / "pgbouncer.ini").write_text(f"""
        [databases]
        {dbname} = host={os.environ["PGHOST"]} port={os.environ["PGPORT"]} user=postgres
        [pgbouncer]
        unix_socket_dir = {folder}
        auth_type = any
        pool_mode = transaction
        server_reset_query_always = 1
        {"user = nobody" if os.geteuid() == 0 else ""}
    """)
    program = shutil.which("pgbouncer", path=f"{os.environ['PATH']}:/usr/sbin")
    with subprocess.Popen([program, "-q", folder / "pgbouncer.ini"]) as process:
        try:
            with socket.socket(socket.AF_UNIX) as probe:
                wait_until(lambda: probe.connect_ex(f"{folder}/.s.PGSQL.6432") == 0)
            yield f"host={folder} port=6432 dbname={dbname}"
        finally:
            process.kill()


@pytest.fixture(params=["direct", "pgbouncer"])
def conninfo(request, db, dbname, readable_folder):
    db.execute(
        f"ALTER DATABASE {dbname} SET default_transaction_isolation = serializable"
    )
    if request.param == "direct":
        yield f"dbname={dbname}"
    else:
        with pgbouncer(dbname, readable_folder) as through:
            yield through


def test_transaction_modes(conninfo, db, query):
    db.execute("""
        CREATE TABLE seen (isolation text);
        CREATE FUNCTION look(jsonb) RETURNS void LANGUAGE sql AS $$
            INSERT INTO seen VALUES (current_setting('transaction_isolation')) $$;
        SELECT catalog.create_listener('l', 'look', 'after', '{create_catalog}')""")
    options = (conninfo, *THRIFT, "--anonymous", "postgres")
    with Gateway(*options) as gateway, over_socket(gateway) as client:
        assert ("through a pooler" in gateway.log) == ("port=6432" in conninfo)
        create_catalog(client, "a")
        create_catalog(client, "b")
    with Gateway(*options, "--read-only") as gateway, over_socket(gateway) as client:
        for _ in range(2):
            with pytest.raises(hive.MetaException, match="read-only"):
                create_catalog(client, "c")
            assert client.get_catalogs().names == ["a", "b", "hive"]
    assert query("TABLE seen") == [("read committed",)] * 2


def test_rest_commits_as_the_tokens_role(
    conninfo, db, query, role, grant, readable_folder
):
    readable_folder.chmod(0o777)
    db.execute("SELECT catalog.create_storage('s', %s)", (str(readable_folder),))
    db.execute("SELECT catalog.create_catalog('hive')")
    grant("all", "storage", "s")
    grant("all", "catalog", "hive")
    [(token,)] = query("SELECT catalog.create_token(%s)", role)
    with (
        Gateway(conninfo, "--rest", "0") as gateway,
        contextlib.closing(Rest(gateway, token)) as client,
    ):
        location = f"{readable_folder}/ns"
        assert client.create_namespace("ns", location=location).status == 200
        assert client.create_table("t").status == 200
        update = {"action": "set-properties", "updates": {"k": "v"}}
        assert client.commit("t", update).status == 200
        client.headers = {}
        assert client.load("t").status == 401
    assert query("SELECT catalog.iceberg_metadata('ns.t') #>> '{properties,k}'") == [
        ("v",)
    ]


def test_file_work_is_done_before_the_reply(conninfo, db, readable_folder):
    directory = readable_folder / "t" / "k=1"
    directory.mkdir(parents=True)
    for folder in (directory, directory.parent):
        folder.chmod(0o777)
    db.execute("SELECT catalog.create_storage('s', %s)", (str(readable_folder),))
    db.execute(
        "SELECT catalog.create_table('t', 'a int', 'k int', location => %s,"
        " external => false), catalog.add_partition('t', 'k=1')",
        (str(directory.parent),),
    )
    with (
        Gateway(conninfo, *THRIFT, "--anonymous", "postgres") as gateway,
        over_socket(gateway) as client,
    ):
        assert client.drop_partition("default", "t", ["1"], True)
        assert not directory.exists()
