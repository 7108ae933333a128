"""Trees of partition directories, and recovering them."""

import contextlib
import re
import tempfile
from pathlib import Path

from harness import require_equal


@contextlib.contextmanager
def storage_root(db):
    """A directory that the server, and the database's role, may read."""
    with tempfile.TemporaryDirectory() as root:
        Path(root).chmod(0o755)
        db.as_superuser().sql(f"""
            SELECT catalog.create_storage('local', '{root}');
            SELECT catalog.grant_privilege('select', 'storage', 'local', '{db.role}')
        """)
        yield Path(root)


def make(tree, partitions, content=b""):
    """Hourly partitions, each with one file."""
    for number in range(partitions):
        directory = tree / "day={}/hour={}".format(*divmod(number, 24))
        directory.mkdir(parents=True)
        (directory / "part-0.parquet").write_bytes(content)
    return tree


def recover(db, table, tree, partitions):
    """Milliseconds to recover a new table and commit, on a new connection."""
    output = db.sql(f"""
        SELECT catalog.create_table('bench.{table}', 'id bigint', 'day int, hour int',
            location => '{tree}') \\gset
        \\timing on
        SELECT count(*) FROM catalog.recover_partitions('bench.{table}')
    """)
    added, milliseconds = re.match(r"(\d+)\nTime: ([\d.]+)", output).groups()
    stored = db.number(f"SELECT catalog.count_partitions('bench.{table}')")
    require_equal("partitions", int(added), stored, partitions)
    return float(milliseconds)
