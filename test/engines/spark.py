"""Further sessions in the one Spark that a test run starts."""

from pyspark.sql import SparkSession


def open_spark(spark, thrift_uri, warehouse):
    """A session that shares a JVM with "spark", but has a metastore of its own.

    It caches nothing, so another client's change shows at once.
    """
    settings = {
        "hive.metastore.uris": thrift_uri,
        "hive.metastore.client.connect.retry.delay": "0s",
        "hive.exec.dynamic.partition.mode": "nonstrict",
        "spark.sql.warehouse.dir": str(warehouse),
        "spark.sql.filesourceTableRelationCacheSize": "0",
        "spark.sql.hive.filesourcePartitionFileCacheSize": "0",
        "spark.sql.sources.partitionOverwriteMode": "dynamic",
        "spark.sql.shuffle.partitions": "1",
    }
    builder = spark._jvm.org.apache.spark.sql.classic.SparkSession.builder()
    for key, value in settings.items():
        builder.config(key, value)
    return SparkSession(spark.sparkContext, builder.enableHiveSupport().create())
