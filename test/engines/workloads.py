"""The engines' scripts in test/cases, and the rows that each statement must give."""

import getpass
import json
import re
from pathlib import Path

CASES = Path(__file__).resolve().parents[1] / "cases"
SESSION = re.compile(r"-- the next statement runs with (\S+)=(\S+)")

# What differs from one run to the next.
VOLATILE = [
    (r"\w{3} \w{3} \d\d \d\d:\d\d:\d\d \w+ \d{4}", "${time}"),
    (r"(?<=transient_lastDdlTime=)\d+", "${time}"),
    (f"(?<=Owner: ){re.escape(getpass.getuser())}", "${user}"),
]


def statements(name):
    """Gives each with the session properties that a comment asks for."""
    session = {}
    for line in (CASES / f"{name}.sql").read_text().splitlines():
        if setting := SESSION.fullmatch(line):
            session = dict([setting.groups()])
        elif not line.startswith("--"):
            yield line.removesuffix(";"), session
            session = {}


def steady(value, warehouse):
    if value is None or isinstance(value, int | float):
        return value
    text = str(value).replace(str(warehouse), "${warehouse}")
    for pattern, name in VOLATILE:
        text = re.sub(pattern, name, text)
    return text


def play(name, warehouse, execute):
    """Gives what execute(statement, session) answers, in the form of expected()."""
    for statement, session in statements(name):
        rows = execute(statement.replace("${warehouse}", str(warehouse)), session)
        rows = [[steady(value, warehouse) for value in row] for row in rows]
        yield {"statement": statement, "rows": sorted(rows, key=json.dumps)}


def expected(name):
    lines = (CASES / f"{name}.jsonl").read_text().splitlines()
    return list(map(json.loads, lines))
