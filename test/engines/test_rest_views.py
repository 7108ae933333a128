"""Iceberg views over REST."""

from rest import SCHEMA, identifier, requirement, table_path, update

VIEWS = "namespaces/ns/views"
QUERIES = "SELECT table_name, dialect, query FROM catalog.views ORDER BY 1, 2"


def version(**queries):
    return {
        "version-id": 1,
        "timestamp-ms": 1,
        "schema-id": 0,
        "summary": {},
        "default-namespace": ["ns"],
        "representations": [
            {"type": "sql", "dialect": dialect, "sql": sql}
            for dialect, sql in queries.items()
        ],
    }


def create_view(rest, name, **properties):
    first = version(Spark="select 1")
    body = {"name": name, "schema": SCHEMA, "view-version": first}
    return rest.post(VIEWS, body | {"properties": properties})


def replace_view(rest, name, new_version, requirements=()):
    updates = [
        update("add-view-version", view_version=new_version),
        update("set-current-view-version", view_version_id=-1),
    ]
    body = {"requirements": requirements, "updates": updates}
    return rest.post(f"{VIEWS}/{name}", body)


def test_a_view_is_the_same_in_sql_and_jdbc(rest, query):
    created = create_view(rest, "v", comment="why").ok()
    assert rest.get(f"{VIEWS}/v").ok() == created
    assert query("SELECT dialect, query, comment FROM catalog.views") == [
        ("spark", "select 1", "why")
    ]
    assert query("SELECT count(*) FROM catalog.columns") == [(2,)]

    replaced = replace_view(rest, "v", version(spark="select 2", trino="values 2")).ok()
    assert replaced["metadata"]["current-version-id"] == 2
    assert query(QUERIES) == [("v", "spark", "select 2"), ("v", "trino", "values 2")]
    assert query(
        "SELECT iceberg_type, metadata_location, previous_metadata_location"
        " FROM catalog.iceberg_tables"
    ) == [("VIEW", replaced["metadata-location"], created["metadata-location"])]

    query(
        "INSERT INTO catalog.iceberg_tables"
        " VALUES ('hive', 'ns', 'jdbc', %s, NULL, 'VIEW') RETURNING 1",
        created["metadata-location"],
    )
    assert rest.get(f"{VIEWS}/jdbc").ok() == created
    assert rest.get(VIEWS).ok()["identifiers"] == [identifier("jdbc"), identifier("v")]


def test_a_replacement_can_be_refused(rest):
    created = create_view(rest, "v").ok()
    another = [requirement("assert-view-uuid", uuid="0")]
    conflict = replace_view(rest, "v", version(spark="select 2"), another)
    assert conflict.error[:2] == (409, "CommitFailedException")
    assert replace_view(rest, "v", version(spark="a", SPARK="b")).error == (
        400,
        "IllegalArgumentException",
        "Invalid view version: Cannot add multiple queries for dialect spark",
    )
    assert rest.get(f"{VIEWS}/v").ok() == created


def test_tables_and_views_share_names_and_nothing_else(rest):
    create_view(rest, "v").ok()
    rest.create_table("t").ok()
    creation = [requirement("assert-create")]
    onto_view = {"source": identifier("t"), "destination": identifier("v")}
    onto_table = {"source": identifier("v"), "destination": identifier("t")}
    for reply, message in [
        (create_view(rest, "v"), "View already exists: ns.v"),
        (create_view(rest, "t"), "Table with same name already exists: ns.t"),
        (rest.create_table("v"), "View with same name already exists: ns.v"),
        (
            rest.commit("v", requirements=creation),
            "View with same name already exists: ns.v",
        ),
        (
            rest.post("tables/rename", onto_view),
            "Cannot rename ns.t to ns.v. View already exists",
        ),
        (
            rest.post("views/rename", onto_table),
            "Cannot rename ns.v to ns.t. Table already exists",
        ),
    ]:
        assert reply.error == (409, "AlreadyExistsException", message)

    no_view = (404, "NoSuchViewException", "View does not exist: ns.t")
    assert rest.get(f"{VIEWS}/t").error == no_view
    assert rest.delete(f"{VIEWS}/t").error == no_view
    assert rest.post("views/rename", onto_view).error == no_view
    assert rest.delete(table_path("v")).error[1] == "NoSuchTableException"
    assert rest.get(VIEWS).ok()["identifiers"] == [identifier("v")]
    assert rest.get("namespaces/ns/tables").ok()["identifiers"] == [identifier("t")]


def test_rename_drop_and_register(rest, query):
    created = create_view(rest, "v").ok()
    names = {"source": identifier("v"), "destination": identifier("w")}
    rest.post("views/rename", names).ok()
    assert not rest.exists(f"{VIEWS}/v")
    assert rest.exists(f"{VIEWS}/w")
    rest.delete(f"{VIEWS}/w").ok()

    body = {"name": "x", "metadata-location": created["metadata-location"]}
    assert rest.post("namespaces/ns/register", body).status == 400
    assert rest.post("namespaces/ns/register-view", body).ok() == created
    assert query(QUERIES) == [("x", "spark", "select 1")]
