"""Plays the situations of metastore_calls.jsonl, which a real metastore has answered.

A test file holds a table from situation to action, and hands each pair to check().
An action gets a Lake.  What it does before calling lake.begin() is preparation.
"""

import json
import re
from pathlib import Path

import pytest
from hive_metastore import ttypes as hive
from thrift.Thrift import TException

LINES = (Path(__file__).parents[1] / "cases/metastore_calls.jsonl").read_text()
CASES = {case["situation"]: case for case in map(json.loads, LINES.splitlines())}
DDL_TIME = "transient_lastDdlTime"


def fields(text):
    """From "a:int,b:string"."""
    return [hive.FieldSchema(*field.split(":")) for field in text.split(",") if field]


def storage(columns="a:int,b:string", location=None):
    return hive.StorageDescriptor(
        cols=fields(columns),
        location=location,
        inputFormat="org.apache.hadoop.mapred.TextInputFormat",
        outputFormat="org.apache.hadoop.hive.ql.io.HiveIgnoreKeyTextOutputFormat",
        numBuckets=-1,
        serdeInfo=hive.SerDeInfo(
            None, "org.apache.hadoop.hive.serde2.lazy.LazySimpleSerDe", {}
        ),
    )


def table(name="t", keys="k:string,n:int", external_at=None, **changes):
    """A managed table of the database "e", or an external one."""
    result = hive.Table(
        tableName=name,
        dbName="e",
        owner="someone",
        sd=storage(location=external_at),
        partitionKeys=fields(keys),
        parameters={"EXTERNAL": "TRUE"} if external_at else {},
        tableType="EXTERNAL_TABLE" if external_at else "MANAGED_TABLE",
    )
    vars(result).update(changes)
    return result


def partition(table_name, *values, location=None):
    return hive.Partition(
        list(values), "e", table_name, sd=storage(location=location), parameters={}
    )


class Lake:
    """The fixture that the answers were recorded on, in the warehouse "root"."""

    def __init__(self, client, root):
        self.client = client
        self.root = root
        self.places = {"$EXT": str(root / "ext"), "$WH": str(root)}
        for name in ("e", "e2"):
            client.create_database(hive.Database(name))
        client.create_table(table("m"))
        client.create_table(table("x", external_at=self.uri("$EXT/x")))
        client.create_table(table("u", keys=""))
        self.put("$WH/e.db/u/f")
        for name, home in (("m", "$WH/e.db/m"), ("x", "$EXT/x")):
            self.put(f"{home}/k=a/n=1/f")
            client.add_partition(partition(name, "a", "1"))
        self.begin()

    def path(self, name):
        return Path(re.sub(r"^\$\w+", lambda place: self.places[place[0]], name))

    def uri(self, name):
        return f"file:{self.path(name)}"

    def put(self, name):
        """A file of five bytes."""
        path = self.path(name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text("12345")

    def begin(self):
        self.files_before, self.objects_before = self.files(), self.objects()

    def abbreviate(self, text):
        for place, path in self.places.items():
            text = text.replace(path, place)
        return text

    def show(self, location):
        """Hive gives a bare path a scheme, where we keep it as it was spelt."""
        return re.sub(r"^\$", "file:$", self.abbreviate(location or ""))

    def files(self):
        paths = self.root.glob("**/*")
        return {self.abbreviate(f"{p}/" if p.is_dir() else str(p)) for p in paths}

    def describe(self, item, **more):
        parameters = dict(item.parameters)
        if len(parameters[DDL_TIME]) == len("1700000000"):
            parameters[DDL_TIME] = "<epoch s>"
        return {
            "location": self.show(item.sd.location),
            "cols": ",".join(f"{c.name}:{c.type}" for c in item.sd.cols),
            "parameters": parameters,
            **more,
        }

    def objects(self):
        client, found = self.client, {}
        for database in client.get_all_databases():
            location = client.get_database(database).locationUri
            found[database] = {"location": self.show(location)}
            for name in client.get_all_tables(database):
                item = client.get_table(database, name)
                keys = ",".join(f"{k.name}:{k.type}" for k in item.partitionKeys)
                full_name = f"{database}.{name}"
                found[full_name] = self.describe(item, type=item.tableType, keys=keys)
                if keys:
                    names = client.get_partition_names(database, name, -1)
                    parts = client.get_partitions(database, name, -1)
                    for part_name, part in zip(names, parts, strict=True):
                        found[f"{full_name}/{part_name}"] = self.describe(
                            part, values=part.values
                        )
        return found

    def effects(self):
        """What has happened since begin(), in the words of the cases."""
        files, objects, before = self.files(), self.objects(), self.objects_before
        effects = {
            "fs_created": sorted(files - self.files_before),
            "fs_removed": sorted(self.files_before - files),
            "catalog_added": {k: v for k, v in objects.items() if k not in before},
            "catalog_removed": sorted(before.keys() - objects.keys()),
            "catalog_changed": {
                name: {k: v for k, v in item.items() if v != before[name][k]}
                for name, item in objects.items()
                if item != before.get(name, item)
            },
        }
        return {kind: effect for kind, effect in effects.items() if effect}


def call(method, *arguments):
    """The action that is one call."""
    return lambda lake: getattr(lake.client, method)(*arguments)


def check(lake, situation, action, instead=None):
    """ "instead" replaces the recorded answer, where ours is meant to differ."""
    case = CASES[situation] if instead is None else instead
    if "error" in case:
        with pytest.raises(TException) as raised:
            action(lake)
        assert type(raised.value).__name__ == case["error"], raised.value
        assert lake.effects() == {}
        return
    result = action(lake)
    if case["expected"] != "ok":
        assert result == case["expected"]
    effects = {k: v for k, v in case.items() if k.startswith(("fs_", "catalog_"))}
    assert lake.effects() == effects
