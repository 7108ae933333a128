"""Times Spark's MSCK REPAIR on the Hive Metastore, which keeps its data in PostgreSQL.

    tools/with-server python spark_repair.py PORT ROUNDS TREE WARM_UP_TREE

The server must listen on that port of 127.0.0.1.  Prints a line for each round: the
seconds that it took, and how many partitions the table then had.
"""

import contextlib
import os
import secrets
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import psycopg
import pyspark

DRIVER = "/usr/share/java/postgresql.jar"


def require_password(server):
    """The server trusts everybody, which will not do for a TCP port."""
    password = secrets.token_hex()
    server.execute(f"ALTER ROLE postgres PASSWORD '{password}'")
    (rules,) = server.execute("SHOW hba_file").fetchone()
    Path(rules).write_text("local all all trust\nhost all all 127.0.0.1/32 md5\n")
    server.execute("SELECT pg_reload_conf()")
    return password


@contextlib.contextmanager
def run_metastore(port, password, scratch):
    """Gives its URI."""
    url = f"jdbc:postgresql://127.0.0.1:{port}/postgres"
    settings = {
        "javax.jdo.option.ConnectionURL": url,
        "javax.jdo.option.ConnectionDriverName": "org.postgresql.Driver",
        "javax.jdo.option.ConnectionUserName": "postgres",
        "javax.jdo.option.ConnectionPassword": password,
        "datanucleus.schema.autoCreateAll": "true",
        "datanucleus.autoStartMechanismMode": "ignored",
        "datanucleus.connectionPoolingType": "HikariCP",
        "hive.metastore.schema.verification": "false",
        "hive.metastore.warehouse.dir": scratch / "warehouse",
    }
    options = scratch / "options"
    options.write_text("".join(f"-D{k}={v}\n" for k, v in settings.items()))
    jars = Path(pyspark.__file__).with_name("jars")
    java = [f"{os.environ['JAVA_HOME']}/bin/java", f"@{options}"]
    source = Path(__file__).resolve().with_name("Metastore.java")
    log = scratch / "metastore.log"
    with log.open("w") as errors:
        metastore = subprocess.Popen(
            [*java, "-Dlog4j2.level=WARN", "-cp", f"{jars}/*:{DRIVER}", source],
            cwd=scratch,
            stdout=subprocess.PIPE,
            stderr=errors,
            text=True,
        )
    try:
        # Its log shares standard output with the port, and must not fill the pipe.
        lines = (line.strip() for line in metastore.stdout)
        thrift_port = next(filter(str.isdigit, lines), None)
        if thrift_port is None:
            raise SystemExit(f"the metastore did not start:\n{log.read_text()}")
        with log.open("a") as output:
            subprocess.Popen(["cat"], stdin=metastore.stdout, stdout=output)
        yield f"thrift://127.0.0.1:{thrift_port}"
    finally:
        metastore.kill()
        metastore.wait()
    if "Falling back to ORM" in log.read_text():
        raise SystemExit(
            "the metastore fell back from direct SQL, which is unfair to it"
        )


def start_spark(uri, scratch):
    return (
        pyspark.sql.SparkSession.builder.master("local[*]")
        .config("spark.ui.enabled", "false")
        .config("spark.ui.showConsoleProgress", "false")
        .config("spark.driver.host", "127.0.0.1")
        .config("spark.driver.bindAddress", "127.0.0.1")
        .config("spark.sql.warehouse.dir", str(scratch / "warehouse"))
        .config("spark.hadoop.hive.exec.scratchdir", str(scratch / "hive"))
        .config("spark.hadoop.hive.metastore.uris", uri)
        .enableHiveSupport()
        .getOrCreate()
    )


def repair(spark, server, table, tree):
    spark.sql(
        f"CREATE EXTERNAL TABLE {table} (id bigint) PARTITIONED BY (day int, hour int)"
        f" STORED AS parquet LOCATION 'file:{tree}'"
    )
    server.execute("ANALYZE")
    start = time.perf_counter()
    spark.sql(f"MSCK REPAIR TABLE {table}")
    seconds = time.perf_counter() - start
    (count,) = server.execute(
        'SELECT count(*) FROM "PARTITIONS" JOIN "TBLS" USING ("TBL_ID")'
        ' WHERE "TBL_NAME" = %s',
        (table,),
    ).fetchone()
    return seconds, count


def main(port, rounds, tree, warm_up_tree):
    with (
        tempfile.TemporaryDirectory() as scratch,
        psycopg.connect(port=port, autocommit=True) as server,
        run_metastore(port, require_password(server), Path(scratch)) as uri,
        start_spark(uri, Path(scratch)) as spark,
    ):
        repair(spark, server, "warm_up", warm_up_tree)
        for number in range(int(rounds)):
            print(*repair(spark, server, f"t{number}", tree), flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
