"""Column statistics over Thrift."""

import math

import pytest
from hive_metastore import ttypes as hive
from metastore import over_sql

COLUMNS = """b boolean, i int, f float, x double, s string, y binary,
             n decimal(38,2), d date, ts timestamp, a array<int>"""


def of(column, data_type, kind, *figures):
    data = getattr(hive, f"{kind.title()}ColumnStatsData")(*figures)
    return hive.ColumnStatisticsObj(
        column, data_type, hive.ColumnStatisticsData(**{f"{kind}Stats": data})
    )


def decimal(unscaled, scale, size):
    return hive.Decimal(scale=scale, unscaled=unscaled.to_bytes(size, signed=True))


def level(*columns, partition=None, at=None, engine=None):
    where = hive.ColumnStatisticsDesc(partition is None, "d", "t", partition, at)
    return hive.ColumnStatistics(where, list(columns), engine=engine)


def read(client, *columns, engine="hive"):
    request = hive.TableStatsRequest("D", "T", list(columns), engine=engine)
    return client.get_table_statistics_req(request).tableStats


def of_partitions(columns, partitions):
    return hive.PartitionsStatsRequest("d", "t", columns, partitions, engine="hive")


@pytest.fixture
def client(db, query):
    query("SELECT catalog.create_database('d', 's3://lake/d')")
    query("SELECT catalog.create_table('d.t', %s, 'k int')", COLUMNS)
    query("SELECT catalog.add_partitions('d.t', '{k=1,k=2,k=3}')")
    return over_sql(db)


def test_every_kind_comes_back_and_shows_in_the_view(client, query):
    top = 10**38 - 1
    cases = [
        (of("b", "boolean", "boolean", 3, 4, 5), (None, None, 5, None)),
        (of("b", "boolean", "boolean", 1, -1, -1), (None, None, None, None)),
        (of("i", "int", "long", -7, 9, 1, 2, b"\0HLL"), ("-7", "9", 1, 2)),
        (of("i", "INT", "long", None, None, 0, -1), (None, None, 0, None)),
        (of("i", "int", "long", 1, 2**40, 0, 2), ("1", None, 0, 2)),
        (of("i", "int", "long", 9, 1, -5, 2), (None, None, None, 2)),
        (of("i", "int", "double", 0.5, 1.5, 0, 2), (None, None, 0, 2)),
        (of("f", "float", "double", 0.1, 2.5, 0, 2), ("0.1", "2.5", 0, 2)),
        (
            of("x", "double", "double", -math.inf, math.nan, 0, 2),
            ("-Infinity", "NaN", 0, 2),
        ),
        (of("x", "double", "double", -0.0, 0.1, 0, 2), ("0.0", "0.1", 0, 2)),
        (of("s", "string", "string", 9, 2.5, 1, 4, b""), (None, None, 1, 4)),
        (of("s", "string", "string", 0, math.nan, 1, 0), (None, None, 1, 0)),
        (of("y", "binary", "binary", 9, 2.5, 1), (None, None, 1, None)),
        (
            of(
                "n",
                "decimal(38,2)",
                "decimal",
                decimal(-128, 1, 1),
                decimal(top, 2, 16),
                0,
                2,
            ),
            ("-12.8", f"{top // 100}.99", 0, 2),
        ),
        (
            of("n", "decimal", "decimal", decimal(5, 2, 9), decimal(1, -300, 40), 0, 2),
            ("0.05", None, 0, 2),
        ),
        (
            of("d", "date", "date", hive.Date(-1), hive.Date(2**62), 0, 2),
            ("1969-12-31", None, 0, 2),
        ),
        (
            of("ts", "timestamp", "long", -(2**63), 86400, 0, 2),
            (None, "1970-01-02 00:00:00", 0, 2),
        ),
        (
            of("ts", "timestamp", "timestamp", hive.Timestamp(1), None, 0, 2),
            ("1970-01-01 00:00:01", None, 0, 2),
        ),
        (of("a", "array<int>", "binary", 9, 2.5, 1), (None, None, 1, None)),
    ]
    for sent, shown in cases:
        assert client.update_table_column_statistics(level(sent))
        assert repr(read(client, sent.colName)) == repr([sent])
        assert query(
            """SELECT min, max, null_count, distinct_count
               FROM catalog.column_statistics WHERE column_name = %s""",
            sent.colName,
        ) == [shown]


def test_engines_see_what_sql_sets(client, query):
    for column, figures in {
        "b": '{"false_count": 1}',
        "f": '{"min": 0.5, "max": "Infinity", "null_count": 0}',
        "n": '{"min": -1.290, "max": 1.28e2, "distinct_count": 2}',
        "d": '{"min": "1970-01-03"}',
        "ts": '{"min": "1970-01-01 00:00:01.5", "max": "1970-01-01 00:00:02.5"}',
        "s": '{"min": "a", "max_length": 3, "bit_vector": "\\\\x00ff"}',
        "a": '{"null_count": 1}',
    }.items():
        query("SELECT catalog.set_column_statistics('d.t', %s, %s)", column, figures)
    assert read(client, "B", "f", "n", "d", "ts", "s", "a", "i", "missing", "b") == [
        of("b", "boolean", "boolean", -1, -1, -1),
        of("f", "float", "double", 0.5, math.inf, 0, 0),
        of(
            "n",
            "decimal(38,2)",
            "decimal",
            decimal(-129, 2, 2),
            decimal(128, 0, 2),
            -1,
            2,
        ),
        of("d", "date", "date", hive.Date(2), None, -1, 0),
        of("ts", "timestamp", "long", 1, 3, -1, 0),
        of("s", "string", "string", 3, 0, -1, 0, b"\0\xff"),
    ]


def test_statistics_follow_their_column(client, query):
    client.update_table_column_statistics(level(of("i", "INT", "long", 1, 2, 0, -1)))
    query("SELECT catalog.alter_column('d.t', 'i', new_name => 'j')")
    assert read(client, "j") == [of("j", "INT", "long", 1, 2, 0, -1)]
    query("SELECT catalog.alter_column('d.t', 'j', data_type => 'double')")
    assert read(client, "j") == [of("j", "double", "double", 1, 2, 0, 0)]


def test_many_columns_change_at_once(client, query):
    query("SELECT catalog.create_table('d.u', 'a int, b int, c int, d int, e int')")
    query(
        "SELECT catalog.set_column_statistics('d.u', name,"
        " jsonb_build_object('null_count', n))"
        " FROM unnest('{a,b,c,d,e}'::text[]) WITH ORDINALITY c (name, n)"
    )
    query(
        "SELECT FROM catalog.execute("
        "'ALTER TABLE d.u REPLACE COLUMNS (A int, b bigint, c string, e int)')"
    )
    assert query(
        "SELECT column_name, null_count FROM catalog.column_statistics ORDER BY 2"
    ) == [("A", 1), ("b", 2), ("e", 5)]


def test_a_key_named_like_a_column_spares_its_statistics(client, query):
    table = client.get_table("d", "t")
    table.tableName, table.partitionKeys[0].name = "u", "s"
    table.tableType, table.parameters = "EXTERNAL_TABLE", {"EXTERNAL": "TRUE"}
    client.create_table(table)
    query("""SELECT catalog.set_column_statistics('d.u', 's', '{"null_count": 1}')""")
    query("SELECT catalog.alter_table('d.u', comment => 'changed')")
    assert query("SELECT null_count FROM catalog.column_statistics") == [(1,)]


def test_partitions_in_a_batch(client, query):
    low, high = of("i", "int", "long", 1, 5, 1, 5), of("i", "int", "long", 6, 9, 2, 4)
    text = of("s", "string", "string", 9, 2.5, 1, 4)
    batch = [
        level(low, high, partition="K=2", at=1234),
        level(low, text, partition="k=1"),
    ]
    client.set_aggr_stats_for(hive.SetPartitionsStatsRequest(batch, engine="hive"))
    assert query(
        "SELECT payload FROM catalog.events WHERE event_type = 'set_column_statistics'"
    ) == [({"partitions": ["k=1", "k=2"]},)]

    names = ["k=2", "k=1", "k=3", "k=4", "k=1"]
    found = client.get_partitions_statistics_req(of_partitions(["s", "i"], names))
    assert found.partStats == {"k=1": [text, low], "k=2": [high]}
    one = client.get_partition_column_statistics("d", "t", "k=2", "i")
    assert (one.statsObj, one.statsDesc.lastAnalyzed) == ([high], 1234)

    both = of("i", "int", "long", 1, 9, 3, 9)
    assert client.get_aggr_stats_for(of_partitions(["i"], names)) == hive.AggrStats(
        [both], 2
    )
    assert client.get_aggr_stats_for(of_partitions(["i", "s"], names)).partsFound == 1

    more = [level(high, partition="k=1"), level(high)]
    client.set_aggr_stats_for(hive.SetPartitionsStatsRequest(more, True, engine="hive"))
    assert client.get_partition_column_statistics("d", "t", "k=1", "i").statsObj == [
        both
    ]
    assert client.get_table_column_statistics("d", "t", "i").statsObj == [high]


def test_deleting_spares_other_levels_and_engines(client, query):
    figures = of("i", "int", "long", 1, 5, 1, 5)
    batch = [
        level(figures),
        level(figures, engine="Impala"),
        level(figures, partition="k=1"),
    ]
    request = hive.SetPartitionsStatsRequest(batch, engine="hive")
    assert client.update_table_column_statistics_req(request).result

    assert client.delete_table_column_statistics("d", "t", None, None)
    assert (read(client, "i"), read(client, "i", engine="impala")) == ([], [figures])
    assert client.delete_partition_column_statistics("d", "t", "k=1", "i", "hive")
    assert query("SELECT engine FROM catalog.column_statistics") == [("impala",)]
    with pytest.raises(hive.NoSuchObjectException):
        client.delete_table_column_statistics("d", "t", "i", None)
    with pytest.raises(hive.NoSuchObjectException):
        client.get_table_column_statistics("d", "t", "i")


def test_a_bad_batch_stores_nothing(client, query):
    good = of("i", "int", "long", 1, 5, 1, 5)
    kindless = hive.ColumnStatisticsObj("i", "int", hive.ColumnStatisticsData())
    for bad, error in [
        (level(good, partition="k=9"), hive.NoSuchObjectException),
        (level(of("z", "int", "long", 1, 5, 1, 5)), hive.InvalidObjectException),
        (level(kindless), hive.InvalidObjectException),
    ]:
        batch = [level(good, partition="k=1"), bad]
        with pytest.raises(error):
            client.set_aggr_stats_for(
                hive.SetPartitionsStatsRequest(batch, engine="hive")
            )
    assert query("SELECT * FROM catalog.column_statistics") == []
