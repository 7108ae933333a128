"""Hive's dialect of filters, against answers recorded from the Hive Metastore."""

import json
from pathlib import Path

import pytest
from hive_metastore import ttypes as hive
from metastore import over_sql

CASES = Path(__file__).parent.parent / "cases"
TABLE = json.loads((CASES / "filters_table.json").read_text())
DEFAULT = "__HIVE_DEFAULT_PARTITION__"

# Where Hive errs or is wrong and we answer: the same filter in SQL's dialect.
BEYOND_HIVE = {
    "s = 'it''s'": "s = 'it''s'",
    "s = 007": "s = '007'",
    'n = "7"': "n = 7",
    'n = "007"': "n = 7",
    "n = +1": "n = 1",
    "n = - 1": "n = -1",
    "n < 9223372036854775808": "n IS NOT NULL",
    "n > 1.5": "n >= 2",
    'n > "9"': "n > 9",
    "d = date '2024-01-01'": "d = '2024-01-01'",
    f'n = "{DEFAULT}"': "n IS NULL",
    f'n != "{DEFAULT}"': "n IS NOT NULL",
    "s is null": "s IS NULL",
    "s is not null": "s IS NOT NULL",
    "s = null": "FALSE",
    's in ("a", "b")': "s IN ('a', 'b')",
    's in ("a")': "s = 'a'",
    's not in ("a", "b")': "s NOT IN ('a', 'b') OR s IS NULL",
    "n in (1, 9, 7)": "n IN (1, 9, 7)",
    'struct(s, n) in (const struct("a", 1))': "s = 'a' AND n = 1",
    'not s = "a"': "s <> 'a' OR s IS NULL",
    's = "a" and not (n = 1)': "s = 'a' AND n <> 1",
    's like "ab.*" and n = 7': "s LIKE 'ab%' AND n = 7",
    's like "a.*" and n > 9': "s LIKE 'a%' AND n > 9",
    's like "a.*" and d = 2024-01-01': "s LIKE 'a%' AND d = '2024-01-01'",
}


@pytest.fixture
def find(db, query):
    """Gives the sorted names that a filter finds, or None if it is refused."""
    keys = ", ".join(f"{key['name']} {key['type']}" for key in TABLE["keys"])
    query("SELECT catalog.create_database('e', location => 's3://lake/e')")
    query("SELECT catalog.create_table('e.t', 'c int', %s)", keys)
    client = over_sql(db)
    names = {tuple(p["values"]): p["name"] for p in TABLE["partitions"]}
    client.add_partitions([hive.Partition(list(v), "e", "t") for v in names])
    assert sorted(client.get_partition_names("e", "t", -1)) == sorted(names.values())

    def find(text):
        try:
            found = client.get_partitions_by_filter("e", "t", text, -1)
        except hive.MetaException:
            return None
        assert client.get_num_partitions_by_filter("e", "t", text) == len(found)
        return sorted(names[tuple(p.values)] for p in found)

    return find


def in_sql(query, text):
    rows = query("SELECT partition_name FROM catalog.get_partitions('e.t', %s)", text)
    return sorted(name for (name,) in rows)


def test_recorded_filters(find, query):
    expected = {}
    for line in (CASES / "filters.jsonl").read_text().splitlines():
        case = json.loads(line)
        text = case["filter"]
        if "expected" in case and "hive_bug" not in case:
            expected[text] = sorted(case["expected"])
        elif text in BEYOND_HIVE:
            expected[text] = in_sql(query, BEYOND_HIVE[text])
        else:
            expected[text] = None
    assert {text: find(text) for text in expected} == expected


def test_further_filters(find, query):
    same = {
        "": "TRUE",
        's = "a\\b"': "s = 'a\\b'",
        's like "a\\.*"': "s = 'a\\b'",
        f'(s) in ("z", "{DEFAULT}")': "s = 'z' OR s IS NULL",
        f'(n) not in (1, "{DEFAULT}")': "n <> 1",
        's not like "__HIVE.*"': "s IS NOT NULL",
        's like "(?i)__hive.*"': "s IS NULL",
        's not between "A" and "a"': "s < 'A' OR s > 'a'",
        "d = 2024-01-02 00:00:00.0": "d = '2024-01-02'",
        '(struct(s, n)) not in (const struct("z", 1))': (
            "s <> 'z' OR s IS NULL OR n <> 1"
        ),
    }
    assert {text: find(text) for text in same} == {
        text: in_sql(query, sql) for text, sql in same.items()
    }
    for text in ("struct(s)", "s = struct(n)", 'struct(s, n) in (const struct("a"))'):
        assert find(text) is None


def test_huge_filters(find, query):
    values = ", ".join(str(n) for n in range(100, 100_100))
    assert find(f"(n) in ({values})") == in_sql(query, "n = 100")
    chain = " or ".join(f's = "{n}"' for n in range(10, 10_010))
    assert find(chain) == in_sql(query, "s = '10'")
    assert find("(" * 100_000) is None
    assert find("struct(" * 100_000) is None
