"""Who may do what over REST, and what becomes of bad input."""

import base64
import copy
import json
from urllib.parse import urlencode

from gateway import Gateway
from pyiceberg.catalog.rest import RestCatalog
from rest import SCHEMA, Rest, add_snapshot, identifier, table_path, update

EXCHANGE = "urn:ietf:params:oauth:grant-type:token-exchange"


def ask_for_token(rest, headers=None, **form):
    return rest.post("/v1/oauth/tokens", urlencode(form).encode(), headers)


def test_a_request_needs_an_identity(db, dbname, query, token):
    with Gateway(f"dbname={dbname}", "--rest", 0) as gateway:
        for wrong in None, "None", token[:-1]:
            reply = Rest(gateway, wrong).get("/v1/config")
            assert reply.error[:2] == (401, "NotAuthorizedException")
            assert reply.headers["WWW-Authenticate"] == "Bearer"
        oauth = {"oauth2-server-uri": f"{gateway.rest_uri}/v1/oauth/tokens"}
        catalog = RestCatalog(
            "rest", uri=gateway.rest_uri, credential=f"any:{token}", **oauth
        )
        assert catalog.list_namespaces() == []
        query("SELECT catalog.revoke_token(%s)", token)
        assert Rest(gateway, token).get("namespaces").status == 401


def test_the_oauth_exchange(rest, token):
    basic = {
        "Authorization": "Basic " + base64.b64encode(f"a:{token}".encode()).decode()
    }
    for reply in [
        ask_for_token(rest, grant_type="client_credentials", client_secret=token),
        ask_for_token(rest, basic, grant_type="client_credentials"),
        ask_for_token(rest, grant_type=EXCHANGE, subject_token=token),
        ask_for_token(rest, basic, grant_type=EXCHANGE, subject_token="expired"),
    ]:
        assert reply.ok()["access_token"] == token
        assert 3000 < reply.json["expires_in"] <= 3600

    for form, status, error in [
        ({"grant_type": "client_credentials", "client_secret": "x"}, 401, "client"),
        ({"grant_type": "client_credentials"}, 400, "request"),
        ({"grant_type": EXCHANGE, "subject_token": b"\xff"}, 400, "request"),
        ({"grant_type": EXCHANGE, "actor_token": token}, 400, "request"),
    ]:
        reply = ask_for_token(rest, **form)
        assert (reply.status, reply.json["error"]) == (status, f"invalid_{error}")
    unknown = ask_for_token(rest, grant_type="password")
    assert unknown.json["error"] == "unsupported_grant_type"


def test_each_step_needs_its_privilege(rest, gateway, query, role, token, grant):
    created = rest.create_table("t").ok()
    rest.create_table("hidden").ok()
    user = Rest(gateway, token)
    assert user.get("namespaces").ok()["namespaces"] == []
    assert user.load("t").status == user.create_table("u").status == 404

    # The copy in the database is no way round the storage root.
    grant("select", "table", "ns.t")
    assert user.get("namespaces/ns/tables").ok()["identifiers"] == [identifier("t")]
    assert user.load("t").status == 403
    grant("select", "storage", "disk")
    assert user.load("t").ok() == created

    fewer = SCHEMA | {"fields": SCHEMA["fields"][:1]}
    updates = (
        update("add-schema", schema=fewer),
        update("set-current-schema", schema_id=-1),
    )
    assert user.commit("t", *updates).status == 403
    grant("update", "table", "ns.t")
    assert user.commit("t", *updates).status == 403
    grant("update", "storage", "disk")
    user.commit("t", *updates).ok()
    assert query("SELECT count(*) FROM catalog.columns WHERE table_name='t'") == [(1,)]
    assert query("SELECT committed_by FROM catalog.table_history WHERE version=2") == [
        (role,)
    ]
    assert user.delete(table_path("t")).status == 403
    assert user.post(table_path("t") + "/unregister").status == 403

    grant("select", "database", "ns")
    assert user.create_table("u", stage_create=True).status == 403
    assert user.post("namespaces/ns/properties", {"updates": {"a": "b"}}).status == 403


def test_files_stay_beneath_roots(rest, engine_root, readable_folder):
    readable_folder.chmod(0o777)
    link = engine_root / "warehouse" / "link"
    link.symlink_to(readable_folder)
    rest.create_table("t").ok()
    for place in readable_folder, link, f"{engine_root}/../{readable_folder.name}":
        location = str(place)
        assert rest.create_table("u", location=location).status == 403
        assert rest.commit("t", update("set-location", location=location)).status == 403
        body = {"name": "u", "metadata-location": f"{location}/f"}
        assert rest.post("namespaces/ns/register", body).status == 403
    assert list(readable_folder.iterdir()) == []


def test_each_role_has_its_own_idempotency_keys(rest, gateway, token):
    request = "namespaces", {"namespace": ["a"]}, {"Idempotency-Key": "k"}
    rest.post(*request).ok()
    assert Rest(gateway, token).post(*request).status == 404


def mutations(value):
    """The value with each of its parts in turn left out or replaced."""
    yield from (
        None,
        True,
        -1,
        2**64,
        0.5,
        "",
        "\0",
        "\ud800",
        "x" * 9000,
        [],
        {},
        [[]],
    )
    if isinstance(value, dict | list):
        for key in value if isinstance(value, dict) else range(len(value)):
            changed = copy.copy(value)
            for part in mutations(value[key]):
                changed[key] = part
                yield changed
            del changed[key]
            yield changed


def test_a_clients_mistake_is_never_a_server_error(rest):
    location = rest.create_table("t").ok()["metadata-location"]
    commit = {"requirements": [], "updates": list(add_snapshot(1)[1:])}
    schema = SCHEMA | {"fields": SCHEMA["fields"][:1]}
    requests = {
        "namespaces": {"namespace": ["a"], "properties": {"location": "/a"}},
        "namespaces/ns/properties": {"updates": {"a": "b"}, "removals": ["c"]},
        "namespaces/ns/tables": {"name": "u", "schema": schema, "stage-create": True},
        "namespaces/ns/views": {"name": "v", "location": "/v", "view-version": {}},
        "namespaces/ns/register": {"name": "r", "metadata-location": location},
        "tables/rename": {"source": identifier("r"), "destination": identifier("t")},
        "transactions/commit": {
            "table-changes": [{"identifier": identifier("t")} | commit]
        },
        table_path("t"): commit,
    }
    for path, good in requests.items():
        for body in mutations(good):
            content = json.dumps(body).encode()
            assert rest.post(path, content).status < 500, (path, content[:200])
        for content in b"", b"{", b'{"a":"\xff"}', b"{}\0", b"[" * 100000:
            assert rest.post(path, content).error[0] == 400

    for name in "%", "%zz", "%00", "%ff", "%1F", "a%1F", "x" * 513:
        for path in f"namespaces/{name}", f"namespaces?parent={name}":
            assert rest.get(path).error[0] == 400
    assert rest.create_table("x" * 300).error[0] == 400
    assert rest.get(table_path("t") + "?snapshots=some").error[0] == 400
    assert rest.delete(table_path("t") + "?purgeRequested=maybe").error[0] == 400
