"""Running catalog-gateway on loopback."""

import contextlib
import re
import signal
import ssl
import subprocess
import tempfile
import time
import uuid
from pathlib import Path

import psycopg

PATIENCE = 60


def wait_until(condition):
    """Returns the condition's first true value."""
    deadline = time.monotonic() + PATIENCE
    while not (value := condition()):
        assert time.monotonic() < deadline, "the condition never came true"
        time.sleep(0.01)
    return value


class Gateway:
    """A running gateway.  As a context manager, it must stop cleanly at the end."""

    host = "127.0.0.1"

    def __init__(self, conninfo, *options):
        self._folder = tempfile.TemporaryDirectory()
        self._log = Path(self._folder.name) / "log"
        with self._log.open("w") as log:
            self.process = subprocess.Popen(
                ["catalog-gateway", "--db", conninfo, *map(str, options)], stderr=log
            )
        wait_until(lambda: "Z ready\n" in self.log or self.process.poll() is not None)
        assert self.process.poll() is None, self.log

        ports = dict(re.findall(r"listening for (\w+) on \S+:(\d+)", self.log))
        self.thrift_port = int(ports.get("Thrift", 0))
        self.rest_port = int(ports.get("REST", 0))
        scheme = "https" if " with TLS" in self.log else "http"
        self.thrift_uri = f"thrift://{self.host}:{self.thrift_port}"
        self.rest_uri = f"{scheme}://{self.host}:{self.rest_port}"

    @property
    def log(self):
        return self._log.read_text(errors="replace")

    @property
    def peak_megabytes(self):
        status = Path(f"/proc/{self.process.pid}/status").read_text()
        return int(re.search(r"VmHWM:\s*(\d+)", status)[1]) / 1024

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        self.process.send_signal(signal.SIGTERM)
        try:
            assert self.process.wait(PATIENCE) == 0
        finally:
            self.process.kill()
            print(self.log)
            self._folder.cleanup()


def wait_for_lock(query, besides=0):
    """Returns the process id of the gateway's backend that is waiting for a lock."""
    waiting = """SELECT pid FROM pg_stat_activity WHERE datname = current_database()
                 AND application_name = 'catalog-gateway' AND wait_event_type = 'Lock'
                 AND pid <> %s"""
    return wait_until(lambda: query(waiting, besides))[0][0]


@contextlib.contextmanager
def catalog_locked(dbname):
    """Every request that looks at a catalog or a database waits until this ends."""
    with psycopg.connect(dbname=dbname) as holder:
        holder.execute("LOCK catalog_internal.namespaces")
        yield


def create_role(db, prefix="role", options=""):
    """Returns its name, which no other role has had.  It goes with the database."""
    name = f"{prefix}_{uuid.uuid4().hex}"
    db.execute(f"CREATE ROLE {name} {options}")
    return name


def create_roles(db):
    """A login that may act as ann and bob, not eve.  All may alter catalog "lake"."""
    ann, bob, eve = (create_role(db, name) for name in ("ann", "bob", "eve"))
    login = create_role(db, "gw", f"LOGIN NOINHERIT IN ROLE {ann}, {bob}")
    db.execute("SELECT catalog.create_catalog('lake'), catalog.create_catalog('anns')")
    db.execute("SELECT catalog.grant_privilege('all', 'catalog', 'lake', 'public')")
    db.execute("SELECT catalog.set_owner('catalog', 'anns', %s)", (ann,))
    return login, ann, bob, eve


class Authority:
    """A certificate authority, whose files are in a folder of its own."""

    def __init__(self, folder):
        self.folder = folder
        folder.mkdir()
        self.certificate, self.key = self._create("/CN=authority")

    def _create(self, subject, *options):
        name = self.folder / uuid.uuid4().hex
        files = name.with_suffix(".crt"), name.with_suffix(".key")
        command = "openssl req -x509 -nodes -newkey ec -pkeyopt ec_paramgen_curve:P-256"
        outputs = "-out", files[0], "-keyout", files[1]
        subprocess.run(
            [*command.split(), "-subj", subject, *options, *outputs],
            check=True,
            capture_output=True,
        )
        return files

    def issue(self, subject, purpose="clientAuth"):
        """Returns the files of a certificate and of its key."""
        return self._create(
            subject,
            *("-CA", self.certificate, "-CAkey", self.key),
            *("-addext", "basicConstraints=CA:FALSE"),
            *("-addext", f"extendedKeyUsage={purpose}"),
            *("-addext", f"subjectAltName=IP:{Gateway.host}"),
        )

    def gateway_options(self):
        certificate, key = self.issue("/CN=gateway", "serverAuth")
        files = {"cert": certificate, "key": key, "client-ca": self.certificate}
        return [f"--tls-{name}={path}" for name, path in files.items()]

    def client(self, files=None):
        """An SSLContext that trusts this authority, and presents these files."""
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
        context.load_verify_locations(self.certificate)
        if files:
            context.load_cert_chain(*files)
        return context
