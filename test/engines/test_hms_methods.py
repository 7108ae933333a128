"""The manual's list of methods, against Hive's service and against the server."""

import re
import zipfile
from pathlib import Path

import pyspark
from hive_metastore import ThriftHiveMetastore
from metastore import SqlTransport, documented_methods
from thrift.protocol.TBinaryProtocol import TBinaryProtocol
from thrift.Thrift import TApplicationException, TMessageType

CHECKOUT = Path(__file__).parents[2]


def is_known(db, name):
    protocol = TBinaryProtocol(SqlTransport(db))
    protocol.writeMessageBegin(name, TMessageType.CALL, 0)
    protocol.writeFieldStop()
    protocol.trans.flush()
    error = TApplicationException()
    if protocol.readMessageBegin()[1] == TMessageType.EXCEPTION:
        error.read(protocol)
    return error.type != TApplicationException.UNKNOWN_METHOD


def test_every_method_is_listed():
    (jar,) = Path(pyspark.__file__).parent.glob("jars/hive-metastore-*.jar")
    with zipfile.ZipFile(jar) as classes:
        hive2 = re.findall(
            r"HiveMetastore\$(\w+)_args\.class", " ".join(classes.namelist())
        )
    hive4 = re.findall(r"(\w+)_args", " ".join(dir(ThriftHiveMetastore)))
    ours = [
        name
        for source in CHECKOUT.glob("src/api/hms/*.c")
        for name in re.findall(
            r'^\t\{"(\w+)"',
            source.read_text().partition("HmsMethod methods")[2],
            re.MULTILINE,
        )
    ]
    for names in (hive2, hive4, ours):
        assert "get_table" in names
        assert set(names) - set(documented_methods()) == set()


def test_each_status_is_true(db):
    statuses = documented_methods()
    assert set(statuses.values()) == {"Served", "Refused", "Gateway", "Unknown"}
    known = {name for name in statuses if is_known(db, name)}
    assert known == {
        name for name in statuses if statuses[name] in ("Served", "Refused")
    }
