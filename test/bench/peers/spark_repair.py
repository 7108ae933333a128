"""Times Spark's MSCK REPAIR on the Hive Metastore, which keeps its data in PostgreSQL.

    tools/with-server python spark_repair.py PORT ROUNDS TREE WARM_UP_TREE

The server must listen on that port of 127.0.0.1.  Prints a line for each round: the
seconds that it took, and how many partitions the table then had.
"""

import sys
import tempfile
import time
from pathlib import Path

import psycopg
import pyspark
from real_metastore import require_password, run_metastore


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
        run_metastore(port, require_password(server), Path(scratch)) as metastore,
        start_spark(metastore.uri, Path(scratch)) as spark,
    ):
        repair(spark, server, "warm_up", warm_up_tree)
        for number in range(int(rounds)):
            print(*repair(spark, server, f"t{number}", tree), flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
