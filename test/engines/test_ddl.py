"""Spark runs what show_create_table prints, and execute runs what Spark prints."""

import pytest

COLUMNS = (
    "id bigint NOT NULL COMMENT 'it\\'s ${key}', total decimal(12,2),"
    " items array<struct<sku:string,qty:int>>"
)
DESCRIBED = [
    ("id", "bigint", "it's ${key}"),
    ("total", "decimal(12,2)", None),
    ("items", "array<struct<sku:string,qty:int>>", None),
    ("dt", "date", "day"),
]
FORMATS = [
    "parquet",
    "orc",
    "avro",
    "textfile",
    "csv",
    "json",
    "sequencefile",
    "rcfile",
]


@pytest.fixture
def execute(query):
    return lambda script: query("SELECT catalog.execute(%s)", script)


@pytest.fixture
def lake(spark, execute, warehouse):
    """Spark, and a database "s" both in its own metastore and in the catalog."""
    create = f"CREATE DATABASE s LOCATION '{warehouse.as_uri()}'"
    spark.sql(create)
    execute(create)
    yield spark
    spark.sql("DROP DATABASE s CASCADE")


def our_ddl(query, name):
    return query("SELECT catalog.show_create_table(%s)", name)[0][0]


def our_columns(query, name):
    return query(
        "SELECT column_name, data_type::text, comment FROM catalog.columns"
        " WHERE table_name = %s ORDER BY ordinal_position",
        name,
    )


def spark_columns(spark, name):
    columns = spark.catalog.listColumns(f"s.{name}")
    return [(column.name, column.dataType, column.description) for column in columns]


@pytest.mark.parametrize("file_format", FORMATS)
def test_spark_runs_our_ddl(lake, query, file_format):
    query(
        "SELECT catalog.create_table('s.t', %s, %s, %s, comment => 'größe',"
        " external => %s, properties => %s)",
        COLUMNS,
        "dt date COMMENT 'day'",
        file_format,
        file_format in ("json", "orc"),
        '{"team": "eu", "owner": "x", "EXTERNAL": "x", "spark.sql.x": "x"}',
    )
    lake.sql(our_ddl(query, "s.t"))

    columns = spark_columns(lake, "t")
    if file_format == "csv":
        # Hive's CSV SerDe reports every column as a string, whatever was declared.
        assert [column[0] for column in columns] == [column[0] for column in DESCRIBED]
    else:
        assert columns == DESCRIBED
    assert lake.catalog.getTable("s.t").description == "größe"
    assert lake.sql("SHOW TBLPROPERTIES s.t ('team')").first().value == "eu"


def test_spark_reads_files_by_our_delimiters(lake, query, execute, warehouse):
    (warehouse / "t").mkdir()
    (warehouse / "t" / "part-0").write_text("1\ta\x02b\n")
    execute(r"""
        CREATE TABLE s.t (id int PRIMARY KEY, tags array<string>)
        CLUSTERED BY (id) SORTED BY (id DESC) INTO 2 BUCKETS SKEWED BY (id) ON (1)
        ROW FORMAT DELIMITED FIELDS TERMINATED BY '\t'
        COLLECTION ITEMS TERMINATED BY '\002';
        CREATE VIEW s.v (n COMMENT 'key', tags) AS SELECT * FROM s.t
    """)
    lake.sql(our_ddl(query, "s.t"))
    lake.sql(our_ddl(query, "s.v"))

    assert [tuple(row) for row in lake.table("s.v").collect()] == [(1, ["a", "b"])]
    assert spark_columns(lake, "v") == our_columns(query, "v")


@pytest.mark.parametrize(
    ("clauses", "suffix", "file_format"),
    [
        ("USING parquet", "", "parquet"),
        ("USING orc CLUSTERED BY (id) SORTED BY (id) INTO 4 BUCKETS", "", "orc"),
        ("USING json OPTIONS (multiLine true) LOCATION '{}/t'", "", "json"),
        ("STORED AS parquet", "", "parquet"),
        ("STORED AS parquet", " AS SERDE", "parquet"),
        ("STORED AS orc CLUSTERED BY (id) INTO 4 BUCKETS", " AS SERDE", "orc"),
        ("STORED AS avro LOCATION '{}/t'", " AS SERDE", "avro"),
        (r"ROW FORMAT DELIMITED FIELDS TERMINATED BY '\001'", " AS SERDE", "textfile"),
    ],
)
def test_we_run_sparks_ddl(
    lake, query, execute, warehouse, clauses, suffix, file_format
):
    lake.sql(f"""
        CREATE TABLE s.t (id bigint COMMENT 'it\\'s', m map<string, struct<a: int>>)
        {clauses.format(warehouse.as_uri())} PARTITIONED BY (dt date COMMENT 'day')
        COMMENT 'größe' TBLPROPERTIES (team = 'eu')
    """)
    execute(lake.sql(f"SHOW CREATE TABLE s.t{suffix}").first()[0])

    assert our_columns(query, "t") == spark_columns(lake, "t")
    assert query(
        "SELECT table_type, t.format, comment, properties ->> 'team', partition_keys,"
        " bucket_count FROM catalog.tables t"
        " JOIN catalog.storage_descriptors USING (full_name)"
    ) == [
        (
            lake.catalog.getTable("s.t").tableType.lower(),
            file_format,
            "größe",
            "eu",
            ["dt"],
            4 if "BUCKETS" in clauses else None,
        )
    ]


@pytest.mark.parametrize("suffix", ["", " AS SERDE"])
def test_we_run_sparks_view(lake, query, execute, suffix):
    table = "CREATE TABLE s.t (id int, v string) USING parquet"
    lake.sql(table)
    lake.sql("CREATE VIEW s.v (n COMMENT 'key', v) AS SELECT id, v FROM s.t")
    execute(table)
    execute(lake.sql(f"SHOW CREATE TABLE s.v{suffix}").first()[0])

    assert our_columns(query, "v") == [("n", "int", "key"), ("v", "string", None)]
    assert query("SELECT query FROM catalog.views") == [("SELECT id, v FROM s.t",)]


def test_spark_runs_our_unusual_views(lake, query, execute):
    execute("CREATE TABLE s.t (id int)")
    query("SELECT catalog.create_view('s.ended', 'SELECT 1; -- end', 'n int')")
    query("SELECT catalog.create_view('s.two', 'SELECT 1; SELECT 2', 'n int')")
    query(
        "SELECT catalog.create_materialized_view('s.m', 'SELECT 1', 'n int', '{s.t}')"
    )
    for name in ("s.ended", "s.two", "s.m"):
        lake.sql(our_ddl(query, name))

    assert lake.table("s.ended").first().n == lake.table("s.m").first().n == 1
    with pytest.raises(Exception, match=r"see catalog\.queries"):
        lake.table("s.two").collect()
