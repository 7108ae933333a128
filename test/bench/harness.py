"""Measures work against its floor.

Timed work goes through pgbench with prepared statements: a slower client would add
the same cost to both sides, and pull every ratio towards 1.
"""

import os
import re
import statistics
import subprocess
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Unit:
    name: str
    decimals: int

    def show(self, value):
        return f"{value:,.{self.decimals}f} {self.name}"


MILLISECONDS = Unit("ms", 3)
PER_SECOND = Unit("/s", 0)
BYTES = Unit("B", 1)
MEGABYTES = Unit("MB", 1)


@dataclass(frozen=True)
class Target:
    text: str
    is_met: Callable[["Result"], bool]
    ratio: float | None = None


def ratio_at_most(limit):
    return Target(f"<= {limit}x", lambda result: result.ratio <= limit, limit)


def ratio_at_least(limit):
    return Target(f">= {limit}x", lambda result: result.ratio >= limit, limit)


def times_faster(factor):
    limit = 1 / factor
    return Target(f"<= 1/{factor}", lambda result: result.ratio <= limit, limit)


def value_at_most(limit, unit):
    return Target(f"<= {limit} {unit.name}", lambda result: result.measured <= limit)


@dataclass(frozen=True)
class Result:
    work: str
    measured: float
    floor: float
    unit: Unit
    target: Target

    @property
    def ratio(self):
        return self.measured / self.floor

    @property
    def met(self):
        return self.target.is_met(self)


def require_equal(what, *values):
    """Stops the run, since a comparison of unequal work means nothing."""
    if len(set(values)) != 1:
        raise SystemExit(f"{what} differ: {values}")


def memory_of(pid):
    """The sizes in a process's status, in megabytes."""
    status = Path(f"/proc/{pid}/status").read_text()
    sizes = re.findall(r"^(\w+):\s+(\d+) kB", status, re.MULTILINE)
    return {name: int(kilobytes) / 1024 for name, kilobytes in sizes}


@dataclass(frozen=True)
class Database:
    name: str
    role: str
    options: str = ""

    def on_index(self):
        """For a floor's look-ups: planned once, and always on the primary key.

        Left alone, the server plans a range of parameters again at every run, and
        scans a table that was small when analysed.  Either would flatter us.
        """
        options = (
            "-c plan_cache_mode=force_generic_plan"
            " -c enable_seqscan=off -c enable_bitmapscan=off"
        )
        return Database(self.name, self.role, options)

    def as_superuser(self):
        return Database(self.name, "postgres")

    def sql(self, script):
        """Runs a psql script and returns what it printed."""
        return self._client(["psql", "-XqAt", "-v", "ON_ERROR_STOP=1"], script).strip()

    def number(self, query):
        return int(self.sql(query))

    def settle(self):
        """Does now what would otherwise start by itself during a measurement."""
        self.as_superuser().sql("VACUUM ANALYZE; CHECKPOINT")

    def latency(self, script, times, **variables):
        """Mean milliseconds of a pgbench script, less the run that warms it up."""
        with tempfile.TemporaryDirectory() as folder:
            options = [f"-t{times}", "--log", f"--log-prefix={folder}/log"]
            self._pgbench(script, options, variables)
            (log,) = Path(folder).iterdir()
            micros = [int(line.split()[2]) for line in log.read_text().splitlines()]
        return statistics.mean(micros[1:]) / 1000

    def rate(self, script, times, clients, **variables):
        """Runs a second, when each of the clients runs a pgbench script."""
        output = self._pgbench(script, [f"-t{times}", f"-c{clients}"], variables)
        return float(re.search(r"^tps = ([\d.]+)", output, re.MULTILINE)[1])

    def _pgbench(self, script, options, variables):
        defines = [f"-D{name}={value}" for name, value in variables.items()]
        command = ["pgbench", "-n", "-Mprepared", "-f-", *options, *defines]
        # pgbench misreads a variable that is the very end of a script.
        return self._client(command, f"{script};\n")

    def _client(self, command, script):
        done = subprocess.run(
            [*command, "-U", self.role, self.name],
            input=script,
            env={**os.environ, "PGOPTIONS": self.options},
            capture_output=True,
            text=True,
        )
        if done.returncode != 0:
            raise SystemExit(f"{command[0]} failed on:\n{script}\n{done.stderr}")
        return done.stdout


# The role's grant comes through two levels of membership, and is one of 10,000:
# half on the database that it uses, and half on other things but to its own group.
GRANTS = """
    SELECT format('CREATE ROLE %I LOGIN', name)
    FROM (SELECT 'other_' || n FROM generate_series(1, 999) AS n
          UNION VALUES ('company'), ('team'), ('{role}')) AS roles (name)
    WHERE name NOT IN (SELECT rolname FROM pg_roles) \\gexec
    GRANT company TO team;
    GRANT team TO "{role}";
    GRANT ALL ON SCHEMA public TO "{role}";
    SELECT catalog.grant_privilege('all', 'database', 'bench', 'company');
    SELECT catalog.grant_privilege('all', 'database', 'bench', 'other_' || n)
    FROM generate_series(1, 999) AS n;
    SELECT catalog.create_database('other_' || n),
           catalog.grant_privilege('all', 'database', 'other_' || n, 'company')
    FROM generate_series(1, 1000) AS n;
"""


@dataclass(frozen=True)
class Bench:
    role: str
    rounds: int

    def create_database(self, name):
        """A database with an empty catalog database "bench", open to the role."""
        owner = Database(name, "postgres")
        Database("postgres", "postgres").sql(f"CREATE DATABASE {name}")
        owner.sql(
            "CREATE EXTENSION catalog;"
            "SELECT catalog.create_database('bench', location => 's3://lake/bench')"
        )
        if self.role != owner.role:
            owner.sql(GRANTS.format(role=self.role))
        return Database(name, self.role)

    def medians(self, *sides):
        """Calls each side with each round's number; they take turns to go first."""
        samples = {side: [] for side in sides}
        for number in range(self.rounds):
            for side in reversed(sides) if number % 2 else sides:
                samples[side].append(side(number))
        return [statistics.median(samples[side]) for side in sides]
