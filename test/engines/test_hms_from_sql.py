"""Spark and Trino use tables and views that were made in SQL."""

import pytest


@pytest.fixture
def orders(engine_warehouse, query):
    query("SELECT catalog.create_database('Sales')")
    query("""SELECT catalog.create_table(
             'Sales.Orders', 'Id bigint not null, tags array<string>', 'dt date')""")
    query("""SELECT catalog.create_view(
             'Sales.v', 'SELECT id, tags FROM sales.orders',
             'id bigint, tags array<string>', 'spark', 'every order')""")
    query("""SELECT catalog.alter_view(
             'Sales.v', 'SELECT id, tags FROM hive.sales.orders',
             dialect => 'trino')""")


def test_spark(orders, gateway_spark, query):
    gateway_spark.sql(
        "INSERT INTO sales.orders VALUES (1, array('a'), DATE '2026-01-02')"
    )
    assert gateway_spark.sql("SELECT * FROM sales.v").collect() == [(1, ["a"])]
    assert query("SELECT catalog.count_partitions('sales.orders')") == [(1,)]

    gateway_spark.sql("CREATE TABLE sales.j (Id int, c varchar(3)) USING json")
    gateway_spark.sql("INSERT INTO sales.j VALUES (1, 'abc')")
    gateway_spark.sql("ALTER TABLE sales.j RENAME TO sales.k")
    gateway_spark.sql("ANALYZE TABLE sales.k COMPUTE STATISTICS")
    assert gateway_spark.sql("SELECT * FROM sales.k").collect() == [(1, "abc")]
    assert query("""SELECT column_name, data_type::text, format, row_count
                    FROM catalog.columns JOIN catalog.tables USING (full_name)
                    JOIN catalog.table_statistics USING (full_name)
                    WHERE full_name = 'hive.Sales.k' ORDER BY ordinal_position""") == [
        ("Id", "int", "json", 1),
        ("c", "varchar(3)", "json", 1),
    ]


def test_trino(orders, trino, query):
    trino.sql("INSERT INTO sales.orders VALUES (1, ARRAY['a'], DATE '2026-01-02')")
    assert trino.sql("SELECT * FROM sales.v") == [(1, ["a"])]

    trino.sql(
        "CREATE VIEW sales.w AS SELECT CAST(ROW(id) AS ROW(n bigint)) r FROM sales.v"
    )
    assert query("""SELECT dialect, data_type::text
                    FROM catalog.views JOIN catalog.columns USING (full_name)
                    WHERE full_name = 'hive.Sales.w'""") == [
        ("trino", "struct<n:bigint>")
    ]
