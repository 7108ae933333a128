"""Loads and commits over REST, against libpq with the same client and transport."""

import json
import sys

from harness import MILLISECONDS, Result, ratio_at_most
from peer import run_on_a_port


def run(bench):
    lines = run_on_a_port(sys.executable, "rest_sides.py", bench.role, bench.rounds)
    for work, *times in map(json.loads, lines.splitlines()):
        yield Result(work, *times, MILLISECONDS, ratio_at_most(3))
