/*
 * grant.c
 *		Granting, revoking and handing over.
 *
 * What an owner grants stands by itself.  What the holder of a grant option
 * grants is delegated: it lasts only while a chain of options leads to it from a
 * grant that stands by itself.
 *
 * The lock on the object's row puts changes to its grants in order.  They read
 * with the latest snapshot, as the checks of privileges do.
 */
#include "postgres.h"

#include "miscadmin.h"

#include "base/json.h"
#include "base/text.h"
#include "model/access.h"
#include "model/change.h"
#include "model/grant.h"
#include "model/namespace.h"
#include "model/storage.h"
#include "model/upkeep.h"
#include "types/role.h"

/* A row of catalog_internal.grants. */
typedef struct StoredGrant
{
	int64 id;
	int64 object_id;
	char *object_type;
	int privilege;
	Oid grantee;
	Oid grantor;
	bool is_grantable;
	bool is_delegated;
} StoredGrant;

#define SELECT_GRANTS                                                                  \
	"SELECT id, object_id, object_type, privilege, grantee, grantor, is_grantable,"    \
	"  is_delegated FROM catalog_internal.grants"

static List *
read_grants(List *rows)
{
	ListCell *cell;

	foreach(cell, rows)
	{
		CatalogRow *row = lfirst(cell);
		StoredGrant *grant = palloc(sizeof(StoredGrant));

		grant->id = catalog_next_int8(row);
		grant->object_id = catalog_next_int8(row);
		grant->object_type = catalog_next_text(row);
		grant->privilege = catalog_next_int4(row);
		grant->grantee = catalog_next_oid(row);
		grant->grantor = catalog_next_oid(row);
		grant->is_grantable = catalog_next_bool(row);
		grant->is_delegated = catalog_next_bool(row);
		lfirst(cell) = grant;
	}
	return rows;
}

/* A role may be named "PUBLIC", and what is meant for it must not go to all. */
static Oid
find_role(const char *name)
{
	Oid role = catalog_role_find(name);

	if (!OidIsValid(role) && strcmp(name, "PUBLIC") == 0)
		return CATALOG_PUBLIC_ROLE;
	if (!OidIsValid(role))
		ereport(ERROR, (errcode(ERRCODE_UNDEFINED_OBJECT),
						errmsg("role \"%s\" does not exist", catalog_excerpt(name))));
	return role;
}

/* A grant may be the first write that needs the stock catalog. */
static CatalogObject *
open_target(CatalogKind kind, CatalogName name, CatalogAction action)
{
	if (kind == CATALOG_KIND_CATALOG || kind == CATALOG_KIND_DATABASE)
		return &catalog_namespace_open(name, action)->object;
	return catalog_open(kind, name, action, false);
}

static CatalogObject *
open_for_grant(CatalogGrant grant, CatalogAction action)
{
	CatalogObject *object = open_target(grant.kind, grant.name, action);

	for (int privilege = 1; privilege <= grant.privileges; privilege <<= 1)
	{
		if (grant.privileges & privilege)
			catalog_require(object, CATALOG_GRANT_OPTION(privilege));
	}
	return object;
}

/* The role's grants on the object that the caller has a say in. */
static List *
grants_to(const CatalogObject *object, Oid role, int privileges)
{
	return read_grants(catalog_query(
		CATALOG_SEE_LATEST,
		SELECT_GRANTS
		" WHERE grantee::oid = $1 AND object_id = $2 AND privilege & $3 <> 0"
		"  AND ($4 OR (is_delegated AND grantor::oid = $5))",
		catalog_arg_oid(role), catalog_arg_id(object->id), catalog_arg_int4(privileges),
		catalog_arg_bool((object->privileges & CATALOG_OWN) != 0),
		catalog_arg_oid(catalog_acting_role())));
}

static CatalogChange *
begin_change(CatalogAction action, const CatalogObject *object, int privileges,
			 Oid role, bool grant_option)
{
	CatalogJson *json = catalog_json_start();

	catalog_json_put_text(json, "object_type", catalog_kind_noun(object->kind));
	catalog_json_put_text(json, "name", object->full_name);
	catalog_json_put_text(json, "role", catalog_role_name(role));
	catalog_json_put_bool(json, "grant_option", grant_option);
	catalog_json_begin_array(json, "privileges");
	for (int privilege = 1; privilege <= privileges; privilege <<= 1)
	{
		if (privileges & privilege)
			catalog_json_put_text(json, NULL, catalog_privilege_name(privilege));
	}
	catalog_json_end_array(json);
	return catalog_change_begin(action, object, catalog_json_finish(json));
}

/* The grant options on the object or above it, of the given privileges. */
#define OPTIONS_ON_LINEAGE                                                             \
	" WHERE object_id = ANY (ARRAY[$1, $2, $3]) AND is_grantable AND privilege & $4 <> 0"

/*
 * Makes a concurrent revoke of the caller's options wait, so that it finds what
 * we delegate; or else notices that such a revoke came first.
 */
static void
hold_grant_options(CatalogObject *object, int privileges)
{
	List *options = read_grants(catalog_query(
		CATALOG_SEE_LATEST, SELECT_GRANTS OPTIONS_ON_LINEAGE " FOR SHARE",
		catalog_arg_id(object->catalog_id), catalog_arg_id(object->database_id),
		catalog_arg_id(object->id), catalog_arg_int4(privileges)));
	ListCell *cell;

	foreach(cell, options)
	{
		StoredGrant *option = lfirst(cell);

		if (catalog_role_includes(catalog_acting_role(), option->grantee))
			privileges &= ~option->privilege;
	}
	if (privileges != 0)
	{
		object->privileges &= ~CATALOG_GRANT_OPTION(privileges);
		catalog_require(object, CATALOG_GRANT_OPTION(privileges));
	}
}

/* Returns whether anything changed. */
bool
catalog_grant(CatalogGrant grant)
{
	CatalogObject *object = open_for_grant(grant, CATALOG_GRANT_PRIVILEGE);
	Oid role = find_role(grant.role);
	bool delegated = (object->privileges & CATALOG_OWN) == 0;
	List *existing = grants_to(object, role, grant.privileges);
	int missing = grant.privileges;
	CatalogChange *change;
	ListCell *cell;

	if (role == CATALOG_PUBLIC_ROLE && grant.grant_option)
		ereport(ERROR, (errcode(ERRCODE_INVALID_PARAMETER_VALUE),
						errmsg("the grant option cannot be given to \"public\"")));
	if (delegated)
		hold_grant_options(object, grant.privileges);

	foreach(cell, existing)
	{
		StoredGrant *old = lfirst(cell);

		if (old->is_delegated == delegated &&
			(old->is_grantable || !grant.grant_option))
			missing &= ~old->privilege;
	}
	if (missing == 0)
		return false;

	change = begin_change(CATALOG_GRANT_PRIVILEGE, object, missing, role,
						  grant.grant_option);
	catalog_query(
		CATALOG_SEE_LATEST,
		"WITH weaker AS (DELETE FROM catalog_internal.grants"
		"  WHERE grantee::oid = $4 AND object_id = $1 AND privilege & $3 <> 0"
		"   AND is_delegated = $7 AND (NOT $7 OR grantor::oid = $5))"
		" INSERT INTO catalog_internal.grants (id, object_id, object_type, privilege,"
		"  grantee, grantor, is_grantable, is_delegated, granted_at)"
		" SELECT nextval('catalog_internal.ids'), $1, $2, 1 << bit, $4, $5, $6, $7, now()"
		" FROM generate_series(0, 7) bit WHERE $3 & (1 << bit) <> 0",
		catalog_arg_id(object->id), catalog_arg_text(catalog_kind_noun(object->kind)),
		catalog_arg_int4(missing), catalog_arg_oid(role),
		catalog_arg_oid(catalog_acting_role()), catalog_arg_bool(grant.grant_option),
		catalog_arg_bool(delegated));
	catalog_privileges_changed();
	catalog_change_end(change);
	return true;
}

static void
remove_grant(const StoredGrant *grant, bool only_the_option)
{
	if (only_the_option)
		catalog_query(
			CATALOG_SEE_LATEST,
			"UPDATE catalog_internal.grants SET is_grantable = false WHERE id = $1",
			catalog_arg_id(grant->id));
	else
		catalog_query(CATALOG_SEE_LATEST,
					  "DELETE FROM catalog_internal.grants WHERE id = $1",
					  catalog_arg_id(grant->id));
}

/* Does the grantor hold the option by some grant other than the doubtful ones? */
static bool
is_supported(const StoredGrant *grant, const CatalogObject *object, List *doubtful)
{
	List *options = read_grants(catalog_query(
		CATALOG_SEE_LATEST, SELECT_GRANTS OPTIONS_ON_LINEAGE,
		catalog_arg_id(object->catalog_id), catalog_arg_id(object->database_id),
		catalog_arg_id(object->id), catalog_arg_int4(grant->privilege)));
	ListCell *option;

	if (catalog_privileges(grant->grantor, object) & CATALOG_OWN)
		return true;
	foreach(option, options)
	{
		bool in_doubt = false;
		ListCell *cell;

		foreach(cell, doubtful)
			in_doubt |= ((StoredGrant *) lfirst(cell))->id ==
						((StoredGrant *) lfirst(option))->id;
		if (!in_doubt && catalog_role_includes(
							 grant->grantor, ((StoredGrant *) lfirst(option))->grantee))
			return true;
	}
	return false;
}

/*
 * Revokes the delegated grants on or beneath the object that have lost their
 * support.  All start in doubt, so that a ring of them cannot hold itself up.
 */
static void
revoke_abandoned(const CatalogObject *top, int privileges)
{
	List *delegated = read_grants(catalog_query(
		CATALOG_SEE_LATEST,
		SELECT_GRANTS
		" WHERE is_delegated AND retired_at IS NULL AND privilege & $1 <> 0",
		catalog_arg_int4(privileges)));
	List *doubtful = NIL;
	List *objects = NIL;
	ListCell *cell;
	ListCell *object;
	int before;

	foreach(cell, delegated)
	{
		StoredGrant *grant = lfirst(cell);
		CatalogObject *target =
			catalog_find_id(catalog_kind_from_noun(grant->object_type),
							grant->object_id, CATALOG_SEE_LATEST);

		if (target != NULL && catalog_object_within(target, top->id))
		{
			doubtful = lappend(doubtful, grant);
			objects = lappend(objects, target);
		}
	}

	do
	{
		before = list_length(doubtful);
		for (int i = before - 1; i >= 0; i--)
		{
			CHECK_FOR_INTERRUPTS();
			if (!is_supported(list_nth(doubtful, i), list_nth(objects, i), doubtful))
				continue;
			doubtful = list_delete_nth_cell(doubtful, i);
			objects = list_delete_nth_cell(objects, i);
		}
	} while (list_length(doubtful) < before);

	forboth(cell, doubtful, object, objects)
	{
		StoredGrant *grant = lfirst(cell);
		CatalogChange *change;

		/* The caller may just have given up its own option. */
		((CatalogObject *) lfirst(object))->privileges |= top->privileges;
		change = begin_change(CATALOG_REVOKE_PRIVILEGE, lfirst(object),
							  grant->privilege, grant->grantee, false);
		remove_grant(grant, false);
		catalog_privileges_changed();
		catalog_change_end(change);
	}
}

/*
 * An owner revokes whatever the role holds on the object; anybody else only what
 * they granted.  With grant_option, the privilege stays and only the option goes.
 */
bool
catalog_revoke(CatalogGrant grant)
{
	CatalogObject *object = open_for_grant(grant, CATALOG_REVOKE_PRIVILEGE);
	Oid role = find_role(grant.role);
	List *existing = grants_to(object, role, grant.privileges);
	int revoked = 0;
	int options = 0;
	CatalogChange *change;
	ListCell *cell;

	foreach(cell, existing)
	{
		StoredGrant *old = lfirst(cell);

		options |= old->is_grantable ? old->privilege : 0;
		revoked |= old->is_grantable || !grant.grant_option ? old->privilege : 0;
	}
	if (revoked == 0)
		return false;

	change = begin_change(CATALOG_REVOKE_PRIVILEGE, object, revoked, role,
						  grant.grant_option);
	foreach(cell, existing)
		remove_grant(lfirst(cell), grant.grant_option);
	if (options != 0)
		revoke_abandoned(object, options);
	catalog_privileges_changed();
	catalog_change_end(change);
	return true;
}

/*
 * Does the role, by default the caller, hold all these privileges?  Only to an
 * administrator is an absent object an error, since to others it may be hidden.
 */
bool
catalog_holds(CatalogGrant grant)
{
	Oid role = grant.role ? find_role(grant.role) : catalog_acting_role();
	CatalogObject *object = catalog_find(grant.kind, grant.name, CATALOG_SEE_STATEMENT);

	if (object == NULL && catalog_is_administrator(catalog_acting_role()))
		catalog_report_missing(grant.kind, grant.name, CATALOG_SEE_STATEMENT);
	return object != NULL &&
		   (catalog_privileges(role, object) & grant.privileges) == grant.privileges;
}

/* What the old owner granted stays. */
bool
catalog_set_owner(CatalogKind kind, CatalogName name, const char *role_name)
{
	CatalogObject *object = open_target(kind, name, CATALOG_SET_OWNER);
	Oid role = find_role(role_name);
	CatalogJson *payload = catalog_json_start();
	CatalogChange *change;

	if (role == CATALOG_PUBLIC_ROLE)
		ereport(ERROR, (errcode(ERRCODE_INVALID_PARAMETER_VALUE),
						errmsg("\"public\" cannot own %s \"%s\"",
							   catalog_kind_noun(kind), object->full_name)));
	if (role == object->owner)
		return false;
	if (kind == CATALOG_KIND_TABLE)
		catalog_upkeep_check_owner((CatalogTable *) object, role);

	catalog_json_put_text(payload, "object_type", catalog_kind_noun(kind));
	catalog_json_put_text(payload, "name", object->full_name);
	catalog_json_put_text(payload, "old_owner", catalog_role_name(object->owner));
	catalog_json_put_text(payload, "new_owner", catalog_role_name(role));
	change =
		catalog_change_begin(CATALOG_SET_OWNER, object, catalog_json_finish(payload));

	/* An id is in just one of these. */
	catalog_execute(
		"WITH n AS (UPDATE catalog_internal.namespaces SET owner = $2 WHERE id = $1),"
		" t AS (UPDATE catalog_internal.tables SET owner = $2 WHERE id = $1),"
		" s AS (UPDATE catalog_internal.storages SET owner = $2 WHERE id = $1)"
		" UPDATE catalog_internal.definitions"
		" SET owner = $2, engine_fields = engine_fields - 'owner' WHERE id = $1",
		catalog_arg_id(object->id), catalog_arg_oid(role));
	if (kind == CATALOG_KIND_STORAGE)
		catalog_storages_changed();
	catalog_privileges_changed();
	catalog_change_end(change);
	return true;
}

/*
 * For an object whose row has been deleted.  Those who could see it must
 * still hear of its last events, and be able to undrop the tables that it held.
 * So its grants stay until maintenance, and its owner gets those two privileges.
 * No other object will ever have its id.
 */
void
catalog_grants_retire(int64 object_id, Oid owner)
{
	catalog_query(
		CATALOG_SEE_LATEST,
		"WITH retired AS (UPDATE catalog_internal.grants SET retired_at = now()"
		"  WHERE object_id = $1)"
		" INSERT INTO catalog_internal.grants (id, object_id, privilege, grantee, grantor,"
		"  is_grantable, is_delegated, granted_at, retired_at)"
		" SELECT nextval('catalog_internal.ids'), $1, privilege, $4, $4, false, false,"
		"  now(), now() FROM (VALUES ($2), ($3)) kept (privilege) WHERE $5",
		catalog_arg_id(object_id), catalog_arg_int4(CATALOG_SELECT),
		catalog_arg_int4(CATALOG_DROP), catalog_arg_oid(owner),
		catalog_arg_bool(OidIsValid(owner) && !catalog_is_administrator(owner)));
	catalog_privileges_changed();
}
