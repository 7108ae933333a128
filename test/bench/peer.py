"""Runs the scripts in peers/ that need a server on a port."""

import os
import socket
import subprocess
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parents[2]


def output(*command, **environment):
    return subprocess.check_output(
        command, cwd=CHECKOUT, env={**os.environ, **environment}, text=True
    )


def run_on_a_port(python, script, *arguments, **environment):
    """The script gets a server like ours, whose port is its first argument."""
    with socket.create_server(("127.0.0.1", 0)) as listener:
        port = str(listener.getsockname()[1])
    options = os.environ.get("SERVER_OPTIONS", "")
    return output(
        *("tools/with-server", python, f"test/bench/peers/{script}"),
        *(port, *map(str, arguments)),
        SERVER_OPTIONS=f"{options} -c listen_addresses=127.0.0.1 -p {port}",
        PYTHONPATH=f"{CHECKOUT}/test/bench:{CHECKOUT}/test/engines",
        **environment,
    )


def run_beside_metastore(script, *arguments):
    """For a script that starts the real Hive Metastore, whose JDBC needs a port."""
    if not Path("/usr/share/java/postgresql.jar").exists():
        output("tools/install-packages", "postgresql.jar:libpostgresql-jdbc-java")
    prefix = output("tools/conda-env", "test/engines/packages.txt").strip()
    python = f"{prefix}/bin/python"
    return run_on_a_port(
        *(python, script, *arguments),
        JAVA_HOME=f"{prefix}/lib/jvm",
        PYSPARK_PYTHON=python,
        SPARK_LOCAL_IP="127.0.0.1",
        AWS_EC2_METADATA_DISABLED="true",
    )
