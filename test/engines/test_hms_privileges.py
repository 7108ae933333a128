"""Privileges and roles over Thrift."""

import pytest
from gateway import create_role
from hive_metastore import ttypes as hive
from metastore import over_sql

USER, ROLE = hive.PrincipalType.USER, hive.PrincipalType.ROLE
TABLE = hive.HiveObjectRef(hive.HiveObjectType.TABLE, "D", "T")
DATABASE = hive.HiveObjectRef(hive.HiveObjectType.DATABASE, "d")


def bag(principal, *privileges, on=TABLE, option=False):
    grants = [hive.PrivilegeGrantInfo(name, grantOption=option) for name in privileges]
    return hive.PrivilegeBag(
        [hive.HiveObjectPrivilege(on, principal, USER, grant) for grant in grants]
    )


def listed(client, principal=None, on=TABLE):
    return sorted(
        (p.principalName, p.grantInfo.privilege, p.grantInfo.grantOption)
        for p in client.list_privileges(principal, None, on)
    )


@pytest.fixture
def roles(db):
    """A user, and a role that it is in."""
    ann = create_role(db, "ann", "LOGIN")
    return ann, create_role(db, "team", f"ADMIN {ann}")


@pytest.fixture
def client(db, query):
    query("SELECT catalog.create_database('d', 's3://lake/d')")
    query("SELECT catalog.create_table('d.t', 'a int')")
    return over_sql(db)


def test_grant_list_and_revoke(client, db, query, roles):
    ann, team = roles
    assert client.grant_privileges(bag(ann, "select", option=True))
    request = hive.GrantRevokePrivilegeRequest(1, bag(team, "INSERT", on=DATABASE))
    assert client.grant_revoke_privileges(request).success
    assert query("SELECT full_name, privilege FROM catalog.privileges ORDER BY 1") == [
        ("hive.d", "update"),
        ("hive.d.t", "select"),
    ]

    (found,) = client.list_privileges(ann, USER, TABLE)
    assert found.hiveObject == hive.HiveObjectRef(3, "d", "t", catName="hive")
    assert (found.principalType, found.grantInfo.grantor) == (USER, db.info.user)
    writes = [(team, name, False) for name in ("DELETE", "INSERT", "UPDATE")]
    assert listed(client, team, DATABASE) == writes
    assert listed(client, on=None) == [(ann, "SELECT", True), *writes]
    assert listed(client, on=hive.HiveObjectRef(3, "d")) == [(ann, "SELECT", True)]
    assert listed(over_sql(db, "pg_monitor"), on=None) == []

    held = client.get_privilege_set(TABLE, ann, ["stranger"])
    assert [(g.privilege, g.grantOption) for g in held.userPrivileges[ann]] == [
        ("SELECT", True),
        *((name, False) for name in ("INSERT", "UPDATE", "DELETE")),
    ]
    assert held.groupPrivileges == {"stranger": []}

    request = hive.GrantRevokePrivilegeRequest(2, bag(ann, "SELECT"), True)
    client.grant_revoke_privileges(request)
    assert listed(client) == [(ann, "SELECT", False)]
    client.revoke_privileges(bag(ann, "ALL"))
    assert listed(client) == []


def test_refresh(client, db, roles):
    ann, team = roles
    client.grant_privileges(bag(ann, "ALL", option=True))
    client.grant_privileges(bag(team, "SELECT"))
    before = [(ann, "ALL", True), (team, "SELECT", False)]
    request = hive.GrantRevokePrivilegeRequest(1, bag(ann, "DROP"))
    for acting, on, authorizer, message in [
        (None, TABLE, "Ranger", "are not kept"),
        (None, DATABASE, None, "not on the object"),
        (ann, TABLE, None, "permission denied"),
    ]:
        with pytest.raises(hive.MetaException, match=message):
            over_sql(db, acting).refresh_privileges(on, authorizer, request)
        assert listed(client) == before
    assert client.refresh_privileges(TABLE, None, request).success
    assert listed(client) == [(ann, "DROP", False)]


def test_refusals(client, db, roles):
    ann, _ = roles
    client.grant_privileges(bag(ann, "SELECT"))
    column = hive.HiveObjectRef(hive.HiveObjectType.COLUMN, "d", "t", columnName="a")
    for acting, request, message in [
        (ann, bag(ann, "DROP"), "permission denied"),
        (None, bag(ann, "DROP", "LOCK"), '"LOCK" is not supported'),
        (None, bag(ann, "DROP", on=column), "columns are not supported"),
        (None, bag("stranger", "DROP"), 'role "stranger" does not exist'),
    ]:
        with pytest.raises(hive.MetaException, match=message):
            over_sql(db, acting).grant_privileges(request)
    assert listed(client) == [(ann, "SELECT", False)]
    assert listed(client, on=column) == []


def test_roles_can_be_read_but_not_changed(client, roles):
    ann, team = roles
    assert {ann, team, "public", "pg_monitor"} & set(client.get_role_names()) == {
        team,
        "public",
    }
    assert [role.roleName for role in client.list_roles(ann, USER)] == [team, "public"]
    request = hive.GetPrincipalsInRoleRequest(team)
    (member,) = client.get_principals_in_role(request).principalGrants
    assert (member.principalName, member.principalType, member.grantOption) == (
        ann,
        USER,
        True,
    )
    request = hive.GetRoleGrantsForPrincipalRequest(ann, USER)
    assert client.get_role_grants_for_principal(request).principalGrants[0] == member

    revoke = hive.GrantRevokeRoleRequest(2, "r", "u", USER, grantOption=True)
    for method, arguments, statement in [
        (client.create_role, [hive.Role('a"; b')], 'CREATE ROLE "a""; b";'),
        (client.drop_role, [team], f"DROP ROLE {team};"),
        (client.grant_role, ["r", "u", USER, "x", USER, False], "GRANT r TO u;"),
        (client.revoke_role, ["r", "u", ROLE], "REVOKE r FROM u;"),
        (client.grant_revoke_role, [revoke], "REVOKE ADMIN OPTION FOR r FROM u;"),
    ]:
        with pytest.raises(hive.MetaException) as caught:
            method(*arguments)
        assert caught.value.message.endswith(statement)
