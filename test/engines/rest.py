"""A bare client of Iceberg's REST protocol, which hides nothing of the replies."""

import http.client
import json
import time
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import quote

SCHEMA = {
    "type": "struct",
    "fields": [
        {"id": 1, "name": "id", "type": "long", "required": True},
        {"id": 2, "name": "page", "type": "string", "required": False},
    ],
}


@dataclass
class Reply:
    status: int
    headers: http.client.HTTPMessage
    content: bytes

    @property
    def json(self):
        return json.loads(self.content) if self.content else None

    def ok(self):
        assert self.status in (200, 204), self.content
        return self.json

    @property
    def error(self):
        """The status, the type and the message."""
        assert self.status >= 400, self.content
        error = self.json["error"]
        assert error["code"] == self.status
        return self.status, error["type"], error["message"]


class Rest:
    """One connection.  A path without a leading slash is within the catalog."""

    def __init__(self, gateway, token=None, prefix="hive"):
        self.connection = http.client.HTTPConnection(gateway.host, gateway.rest_port)
        self.headers = {"Authorization": f"Bearer {token}"} if token else {}
        self.prefix = prefix

    def close(self):
        self.connection.close()

    def send(self, method, path, body=None, headers=None):
        if not path.startswith("/"):
            path = f"/v1/{self.prefix}/{path}"
        if body is not None and not isinstance(body, bytes):
            body = json.dumps(body).encode()
        self.connection.request(method, path, body, self.headers | (headers or {}))
        response = self.connection.getresponse()
        return Reply(response.status, response.headers, response.read())

    def get(self, path, headers=None):
        return self.send("GET", path, headers=headers)

    def post(self, path, body=None, headers=None):
        return self.send("POST", path, body, headers)

    def delete(self, path, headers=None):
        return self.send("DELETE", path, headers=headers)

    def exists(self, path):
        return {204: True, 404: False}[self.send("HEAD", path).status]

    def create_namespace(self, *levels, **properties):
        return self.post("namespaces", {"namespace": levels, "properties": properties})

    def create_table(self, name, namespace="ns", **members):
        """Members are given with underscores in place of hyphens."""
        body = {"name": name, "schema": SCHEMA} | hyphenated(members)
        return self.post(f"{namespace_path(namespace)}/tables", body)

    def load(self, name, namespace="ns"):
        return self.get(table_path(name, namespace))

    def commit(self, name, *updates, requirements=(), namespace="ns"):
        body = {"requirements": requirements, "updates": updates}
        return self.post(table_path(name, namespace), body)


def hyphenated(members):
    return {key.replace("_", "-"): value for key, value in members.items()}


def namespace_path(*levels):
    return "namespaces/" + quote("\x1f".join(levels), safe="")


def table_path(name, namespace="ns"):
    return f"{namespace_path(namespace)}/tables/{quote(name, safe='')}"


def identifier(name, namespace="ns"):
    return {"namespace": [namespace], "name": name}


def update(action, **members):
    return {"action": action} | hyphenated(members)


def requirement(kind, **members):
    return {"type": kind} | hyphenated(members)


def set_properties(properties):
    return update("set-properties", updates=properties)


def add_snapshot(number, branch="main"):
    """The two updates of an append, whose manifest list is never read."""
    snapshot = {
        "snapshot-id": number,
        "sequence-number": number,
        "timestamp-ms": int(time.time() * 1000),
        "manifest-list": f"/nowhere/{number}.avro",
        "summary": {"operation": "append"},
    }
    return (
        update("add-snapshot", snapshot=snapshot),
        update("set-snapshot-ref", ref_name=branch, type="branch", snapshot_id=number),
    )


def file_of(result):
    """The local metadata file of a LoadTableResult."""
    return Path(result["metadata-location"].removeprefix("file:"))


def files_beside(result):
    return sorted(file_of(result).parent.iterdir())
