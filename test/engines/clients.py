"""Opens the engines' clients as a user would configure them."""

import pyarrow as pa
from pyiceberg.catalog.sql import SqlCatalog

CLICKS = pa.schema([("id", pa.int64()), ("page", pa.string())])


def open_iceberg(dbname, warehouse, name="hive", schema="catalog", driver="psycopg2"):
    """PyIceberg's own SQL catalog; only search_path points it at the extension."""
    return SqlCatalog(
        name,
        uri=f"postgresql+{driver}:///{dbname}?options=-csearch_path%3D{schema}",
        warehouse=warehouse.as_uri(),
    )


def clicks(*ids):
    return pa.table({"id": ids, "page": [f"/{n}" for n in ids]}, schema=CLICKS)


def ids_in(table):
    """Reads an Iceberg table's data files."""
    return sorted(table.scan().to_arrow()["id"].to_pylist())
