"""Running catalog-gateway on loopback."""

import re
import signal
import subprocess
import tempfile
import time
from pathlib import Path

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
        scheme = "https" if "--tls-cert" in options else "http"
        self.thrift_uri = f"thrift://{self.host}:{self.thrift_port}"
        self.rest_uri = f"{scheme}://{self.host}:{self.rest_port}"

    @property
    def log(self):
        return self._log.read_text(errors="replace")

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
