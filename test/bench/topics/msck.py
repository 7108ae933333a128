"""recover_partitions against Spark's MSCK REPAIR on the real Hive Metastore."""

import os
import socket
import statistics
import subprocess
from pathlib import Path

import trees
from harness import PER_SECOND, Result, ratio_at_least, require_equal

CHECKOUT = Path(__file__).resolve().parents[3]
PARTITIONS = 5000
MAX_SPARK_ROUNDS = 3


def output(*command, **environment):
    return subprocess.check_output(
        command, cwd=CHECKOUT, env={**os.environ, **environment}, text=True
    )


def spark_seconds(rounds, tree, warm_up_tree):
    """The metastore gets a server like ours, but on a port, which JDBC needs."""
    if not Path("/usr/share/java/postgresql.jar").exists():
        output("tools/install-packages", "postgresql.jar:libpostgresql-jdbc-java")
    prefix = output("tools/conda-env", "test/engines/packages.txt").strip()
    with socket.create_server(("127.0.0.1", 0)) as listener:
        port = str(listener.getsockname()[1])
    options = os.environ.get("SERVER_OPTIONS", "")
    python = f"{prefix}/bin/python"
    lines = output(
        *("tools/with-server", python, "test/bench/peers/spark_repair.py"),
        *(port, str(rounds), tree, warm_up_tree),
        SERVER_OPTIONS=f"{options} -c listen_addresses=127.0.0.1 -p {port}",
        JAVA_HOME=f"{prefix}/lib/jvm",
        PYSPARK_PYTHON=python,
        SPARK_LOCAL_IP="127.0.0.1",
        AWS_EC2_METADATA_DISABLED="true",
    )
    seconds, counts = zip(*map(str.split, lines.splitlines()), strict=True)
    require_equal("partitions", *map(int, counts), PARTITIONS)
    return statistics.median(map(float, seconds))


def run(bench):
    db = bench.create_database("msck")
    with trees.storage_root(db) as root:
        tree = trees.make(root / "orders", PARTITIONS)
        db.settle()
        (ours,) = bench.medians(lambda n: trees.recover(db, f"t{n}", tree, PARTITIONS))
        rounds = min(bench.rounds, MAX_SPARK_ROUNDS)
        theirs = spark_seconds(rounds, tree, trees.make(root / "warm_up", 1000))
    work = "Recovering 5,000 partitions, against Spark's MSCK"
    rates = PARTITIONS * 1000 / ours, PARTITIONS / theirs
    yield Result(work, *rates, PER_SECOND, ratio_at_least(50))
