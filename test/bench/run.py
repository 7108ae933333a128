"""Runs the benchmarks on the server that PGHOST names; "make bench" starts one.

A topic is a module in topics/ whose run(bench) yields harness.Result objects.
"""

import argparse
import importlib
import os
from pathlib import Path

import chart
from harness import MILLISECONDS, Bench, Database

TOPICS = sorted(path.stem for path in Path(__file__).with_name("topics").glob("*.py"))
ROW = "{:<56} {:>13} {:>13} {:>7}  {:<12} {}"


def parse_arguments():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("topics", nargs="*", help=", ".join(TOPICS))
    parser.add_argument("--role", default="postgres", help="runs the measured work")
    parser.add_argument("--rounds", type=int, default=5, help="a figure's samples")
    parser.add_argument("--chart", type=Path, help="an SVG file to draw the times in")
    arguments = parser.parse_args()
    if unknown := set(arguments.topics) - set(TOPICS):
        parser.error(f"no topic {min(unknown)}; there are {', '.join(TOPICS)}")
    if arguments.rounds < 1:
        parser.error("--rounds must be at least 1")
    return arguments


def show_ratio(ratio):
    return f"1/{1 / ratio:.1f}" if 0 < ratio < 0.25 else f"{ratio:.2f}x"


def report(result):
    row = ROW.format(
        result.work,
        result.unit.show(result.measured),
        result.unit.show(result.floor),
        show_ratio(result.ratio),
        result.target.text,
        "met" if result.met else "MISSED",
    )
    print(row, flush=True)


def main():
    arguments = parse_arguments()
    bench = Bench(arguments.role, arguments.rounds)
    server = Database("postgres", "postgres")
    print(
        f"PostgreSQL {server.sql('SHOW server_version')},"
        f" fsync {server.sql('SHOW fsync')}, {os.cpu_count()} cores,"
        f" role {bench.role}, medians of {bench.rounds} rounds\n"
    )
    print(ROW.format("Work", "Measured", "Floor", "Ratio", "Target", "").rstrip())

    results = []
    for topic in arguments.topics or TOPICS:
        for result in importlib.import_module(f"topics.{topic}").run(bench):
            report(result)
            results.append(result)
    met = sum(result.met for result in results)
    print(f"\n{met} met, {len(results) - met} missed")

    if arguments.chart:
        timed = [r for r in results if r.unit == MILLISECONDS and r.target.ratio]
        if not timed:
            raise SystemExit("these topics have no times to draw")
        arguments.chart.write_text(chart.draw(timed))


if __name__ == "__main__":
    main()
