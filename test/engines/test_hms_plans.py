"""Resource plans over Thrift."""

import pytest
from hive_metastore import ttypes as hive
from metastore import over_sql

ACTIVE, ENABLED, DISABLED = 1, 2, 3


@pytest.fixture
def client(db):
    client = over_sql(db)
    create(client, "day")
    return client


def create(client, name, copy_from=None):
    plan = hive.WMResourcePlan(name, ns="default")
    client.create_resource_plan(hive.WMCreateResourcePlanRequest(plan, copy_from))


def get(client, name):
    return client.get_resource_plan(hive.WMGetResourcePlanRequest(name)).resourcePlan


def alter(client, plan, flags=None, **changes):
    change = hive.WMNullableResourcePlan(**changes)
    request = hive.WMAlterResourcePlanRequest(plan, change, **(flags or {}))
    return client.alter_resource_plan(request).fullResourcePlan


def active(client):
    request = hive.WMGetActiveResourcePlanRequest()
    return client.get_active_resource_plan(request).resourcePlan


def statuses(client):
    plans = client.get_all_resource_plans(hive.WMGetAllResourcePlanRequest())
    return {plan.name: plan.status for plan in plans.resourcePlans}


def watch(client, drop):
    client.create_or_drop_wm_trigger_to_pool_mapping(
        hive.WMCreateOrDropTriggerToPoolMappingRequest("day", "slow", "bi", drop)
    )


def test_a_plan_comes_back_as_it_was_built(client, query):
    pool = hive.WMPool("day", "bi", 1 / 3, 2, "fifo")
    mapping = hive.WMMapping("day", "GROUP", "Analysts", "bi", 3)
    trigger = hive.WMTrigger(
        "day", "slow", "ELAPSED_TIME > 9", "MOVE TO default", False
    )
    client.create_wm_pool(hive.WMCreatePoolRequest(pool))
    client.create_or_update_wm_mapping(hive.WMCreateOrUpdateMappingRequest(mapping))
    client.create_wm_trigger(hive.WMCreateTriggerRequest(trigger))

    found = client.validate_resource_plan(hive.WMValidateResourcePlanRequest("day"))
    assert found.errors == [
        "The shares of the pools at the top add up to 1.33333, not 1."
    ]
    assert found.warnings == ['Trigger "slow" watches no pool.']
    with pytest.raises(hive.InvalidOperationException, match=r"add up to 1\.33333"):
        alter(client, "day", status=ENABLED)

    watch(client, drop=False)
    change = hive.WMNullablePool("day", "default", 2 / 3)
    client.alter_wm_pool(hive.WMAlterPoolRequest(change, "default"))
    assert active(client) is None
    assert alter(client, "day", status=ENABLED, queryParallelism=6) is None
    expected = hive.WMFullResourcePlan(
        hive.WMResourcePlan("day", ACTIVE, 6, "default"),
        [hive.WMPool("day", "default", 2 / 3, 4), pool],
        [mapping],
        [trigger],
        [hive.WMPoolTrigger("bi", "slow")],
    )
    assert alter(client, "day", status=ACTIVE) == expected
    assert active(client) == get(client, "DAY") == expected
    assert query("SELECT catalog.resolve_pool('u', '{Analysts}')") == [("bi",)]


def test_parts_are_changed_and_dropped(client, query):
    query("""SELECT catalog.create_pool('day', 'bi', 0.5, 1, 'fair'),
        catalog.create_pool('day', 'bi.x', 0.5, 1),
        catalog.create_pool_mapping('day', 'user', u, 'bi'),
        catalog.create_pool_trigger('day', 'slow', 'a > 1', 'KILL', '{bi}')
        FROM (VALUES ('u')) v (u)""")
    mapping = hive.WMMapping("day", "USER", "u", None, 7)
    with pytest.raises(hive.AlreadyExistsException):
        client.create_or_update_wm_mapping(hive.WMCreateOrUpdateMappingRequest(mapping))
    client.create_or_update_wm_mapping(
        hive.WMCreateOrUpdateMappingRequest(mapping, True)
    )
    change = hive.WMTrigger("day", "slow", "a > 2", isInUnmanaged=True)
    client.alter_wm_trigger(hive.WMAlterTriggerRequest(change))
    watch(client, drop=True)
    cleared = hive.WMNullablePool("day", "etl", isSetSchedulingPolicy=True)
    client.alter_wm_pool(hive.WMAlterPoolRequest(cleared, "bi"))

    plan = get(client, "day")
    assert plan.pools[1] == hive.WMPool("day", "etl", 0.5, 1)
    assert (plan.mappings, plan.poolTriggers) == ([mapping], [])
    request = hive.WMGetTriggersForResourePlanRequest("day")
    assert client.get_triggers_for_resourceplan(request).triggers == [
        hive.WMTrigger("day", "slow", "a > 2", "KILL", True)
    ]

    with pytest.raises(hive.InvalidOperationException, match="holds other pools"):
        client.drop_wm_pool(hive.WMDropPoolRequest("day", "etl"))
    client.drop_wm_pool(hive.WMDropPoolRequest("day", "etl.x"))
    client.drop_wm_mapping(hive.WMDropMappingRequest(mapping))
    client.drop_wm_trigger(hive.WMDropTriggerRequest("day", "slow"))
    plan = get(client, "day")
    assert (len(plan.pools), plan.mappings, plan.triggers) == (2, [], [])


def test_switching_and_replacing(client):
    with pytest.raises(hive.InvalidOperationException, match="enable it first"):
        alter(client, "day", status=ACTIVE)
    alter(client, "day", {"isEnableAndActivate": True}, status=ACTIVE)
    with pytest.raises(hive.InvalidOperationException, match="is active"):
        alter(client, "day", status=DISABLED)
    with pytest.raises(hive.MetaException, match="is active"):
        client.drop_resource_plan(hive.WMDropResourcePlanRequest("day"))

    create(client, "draft", copy_from="day")
    alter(client, "draft", name="next", isSetDefaultPoolPath=True)
    replaced = alter(client, "next", {"isReplace": True})
    assert replaced.plan == hive.WMResourcePlan("day", ACTIVE)
    assert list(statuses(client).values()) == [ACTIVE, ENABLED]

    alter(client, "day", {"isForceDeactivate": True}, status=DISABLED)
    client.drop_resource_plan(hive.WMDropResourcePlanRequest("day"))
    with pytest.raises(hive.NoSuchObjectException):
        get(client, "day")
    with pytest.raises(hive.MetaException, match='no namespace "other"'):
        client.get_all_resource_plans(hive.WMGetAllResourcePlanRequest("other"))
