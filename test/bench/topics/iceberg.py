"""Planning a scan over 10,000 data files, beside PyIceberg's plan_files()."""

import subprocess
import tempfile
from pathlib import Path

from harness import MILLISECONDS, Result, ratio_at_most, require_equal

CHECKOUT = Path(__file__).parents[3]

# Neither lets a manifest be skipped.
FILTERS = {"keeping all": "id >= 0", "keeping 1%": "amount < 100"}


def output_of(*command):
    done = subprocess.run(command, cwd=CHECKOUT, stdout=subprocess.PIPE, check=True)
    return done.stdout.decode().strip()


def compare(bench, db, peer, metadata, work, where):
    files = f"catalog.iceberg_files('bench.events', '{where}')"
    count = db.number(f"SELECT count(*) FROM {files}")

    def ours(_):
        return db.latency(f"SELECT count(*) FROM {files}", 4)

    def theirs(_):
        planned, milliseconds = output_of(*peer, "plan", metadata, where).split()
        require_equal("the files planned", count, int(planned))
        return float(milliseconds)

    times = bench.medians(ours, theirs)
    work = f"Plan 10,000 Iceberg files, {work}"
    return Result(work, *times, MILLISECONDS, ratio_at_most(0.1))


def run(bench):
    prefix = output_of("tools/conda-env", "test/engines/packages.txt")
    peer = f"{prefix}/bin/python", "test/bench/iceberg_peer.py"
    db = bench.create_database("iceberg")

    with tempfile.TemporaryDirectory() as folder:
        Path(folder).chmod(0o755)
        metadata = output_of(*peer, "write", folder)
        db.as_superuser().sql(f"""
            SELECT catalog.create_storage('lake', '{folder}');
            SELECT catalog.grant_privilege('select', 'storage', 'lake', '{db.role}');
            SELECT catalog.register_table('bench.events', '{metadata}');
        """)
        for work, where in FILTERS.items():
            yield compare(bench, db, peer, metadata, work, where)
