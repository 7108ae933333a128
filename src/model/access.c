/*
 * access.c
 *		What a role may do to an object.
 *
 * A role holds what was granted to it, to the roles whose privileges it inherits,
 * and to PUBLIC, on the object or on anything above it.  Owning counts as holding
 * everything.  The grants that reach a role are loaded once and kept, so a check
 * is three hash look-ups however many grants the catalog has.
 */
#include "postgres.h"

#include "miscadmin.h"
#include "utils/acl.h"
#include "utils/hsearch.h"
#include "utils/varlena.h"

#include "base/cache.h"
#include "base/text.h"
#include "model/access.h"
#include "types/role.h"

#define OWNER_PRIVILEGES                                                               \
	(CATALOG_ALL_PRIVILEGES | CATALOG_ANY_GRANT_OPTION | CATALOG_OWN)

/* In the order of their bits. */
static const char *const privilege_names[] = {"select", "update", "alter", "drop",
											  "create"};

typedef struct HoldingKey
{
	int64 role; /* wide, so that the key has no padding */
	int64 object_id;
} HoldingKey;

/* The entry for object 0 says that the role is loaded, and sums up the rest. */
typedef struct Holding
{
	HoldingKey key;
	int privileges;
} Holding;

static CatalogCache holdings = {.relation = "grants", .depends_on_roles = true};

/* Does the member hold whatever the grantee does? */
bool
catalog_role_includes(Oid member, Oid grantee)
{
	return grantee == CATALOG_PUBLIC_ROLE ||
		   (OidIsValid(grantee) && has_privs_of_role(member, grantee));
}

bool
catalog_is_administrator(Oid role)
{
	return catalog_role_includes(role, catalog_extension_owner());
}

static Holding *
find_holding(Oid role, int64 object_id)
{
	return hash_search(holdings.contents, &(HoldingKey){role, object_id}, HASH_FIND,
					   NULL);
}

static void
add_holding(Oid role, int64 object_id, int privileges)
{
	bool found;
	Holding *holding = hash_search(holdings.contents, &(HoldingKey){role, object_id},
								   HASH_ENTER, &found);

	holding->privileges = privileges | (found ? holding->privileges : 0);
}

/* The owner of a table or the like is on its row, which every caller has read. */
static void
load_holdings(Oid role)
{
	List *rows = catalog_query(
		CATALOG_SEE_LATEST,
		"WITH RECURSIVE roles (id) AS ("
		"  VALUES ($1), ($2), ('pg_database_owner'::regrole::oid)"
		"  UNION SELECT roleid FROM roles JOIN pg_auth_members ON member = id)"
		" SELECT roles.id, held.* FROM roles, LATERAL ("
		"  SELECT object_id, privilege, is_grantable"
		"  FROM catalog_internal.grants WHERE grantee::oid = roles.id"
		"  UNION ALL SELECT id, $3, true"
		"  FROM catalog_internal.namespaces WHERE owner::oid = roles.id OFFSET 0) held",
		catalog_arg_oid(role), catalog_arg_oid(CATALOG_PUBLIC_ROLE),
		catalog_arg_int4(CATALOG_OWN));
	int all = 0;
	ListCell *cell;

	foreach(cell, rows)
	{
		Oid grantee = catalog_next_oid(lfirst(cell));
		int64 object_id = catalog_next_int8(lfirst(cell));
		int privileges = catalog_next_int4(lfirst(cell));

		/* The query follows every membership, inherited or not. */
		if (!catalog_role_includes(role, grantee))
			continue;
		if (privileges == CATALOG_OWN)
			privileges = OWNER_PRIVILEGES;
		else if (catalog_next_bool(lfirst(cell)))
			privileges |= CATALOG_GRANT_OPTION(privileges);
		add_holding(role, object_id, privileges);
		all |= privileges;
	}
	add_holding(role, 0, all);
}

/* Returns the union of all that the role has been granted, on whatever. */
static int
ensure_holdings(Oid role)
{
	catalog_cache_refresh(&holdings);
	if (holdings.contents == NULL)
	{
		HASHCTL control = {.keysize = sizeof(HoldingKey),
						   .entrysize = sizeof(Holding),
						   .hcxt = holdings.context};

		holdings.contents = hash_create("catalog holdings", 64, &control,
										HASH_ELEM | HASH_BLOBS | HASH_CONTEXT);
	}
	if (find_holding(role, 0) == NULL)
		load_holdings(role);
	return find_holding(role, 0)->privileges;
}

/* Of the object, only the ids and the owner need be set. */
int
catalog_privileges(Oid role, const CatalogObject *object)
{
	int64 lineage[] = {object->catalog_id, object->database_id, object->id};
	int privileges = 0;

	if (catalog_is_administrator(role))
		return OWNER_PRIVILEGES | CATALOG_ADMINISTER;
	if (catalog_role_includes(role, object->owner))
		return OWNER_PRIVILEGES;

	(void) ensure_holdings(role);
	for (size_t i = 0; i < lengthof(lineage); i++)
	{
		Holding *holding = lineage[i] != 0 ? find_holding(role, lineage[i]) : NULL;

		privileges |= holding ? holding->privileges : 0;
	}
	return privileges;
}

/* Has the role anything to do with the catalog at all? */
bool
catalog_has_any_privilege(Oid role)
{
	return catalog_is_administrator(role) || ensure_holdings(role) != 0 ||
		   catalog_query_bulk(
			   CATALOG_SEE_CURRENT,
			   "SELECT FROM (SELECT owner FROM catalog_internal.tables"
			   "  UNION ALL SELECT owner FROM catalog_internal.storages"
			   "  UNION ALL SELECT owner FROM catalog_internal.definitions) o"
			   " WHERE pg_has_role($1, owner::oid, 'USAGE') LIMIT 1",
			   catalog_arg_oid(role)) != NIL;
}

/* Call this after changing a grant, or who owns a catalog or a database. */
void
catalog_privileges_changed(void)
{
	catalog_cache_invalidate(&holdings);
}

/* Of several privileges, the first. */
const char *
catalog_privilege_name(int privilege)
{
	for (size_t i = 0; i < lengthof(privilege_names); i++)
	{
		if (privilege & (1 << i))
			return privilege_names[i];
	}
	elog(ERROR, "unrecognized privilege %d", privilege);
}

static int
privilege_from_name(const char *name)
{
	if (catalog_same_name(name, "all"))
		return CATALOG_ALL_PRIVILEGES;
	for (size_t i = 0; i < lengthof(privilege_names); i++)
	{
		if (catalog_same_name(name, privilege_names[i]))
			return 1 << i;
	}
	ereport(
		ERROR,
		(errcode(ERRCODE_INVALID_PARAMETER_VALUE),
		 errmsg("unknown privilege \"%s\"", catalog_excerpt(name)),
		 errhint("The privileges are select, update, alter, drop, create and all.")));
}

/* Parses a list of names with commas between. */
int
catalog_parse_privileges(const char *list)
{
	int privileges = 0;
	List *names;
	ListCell *cell;

	if (!SplitGUCList(pstrdup(list), ',', &names) || names == NIL)
		return privilege_from_name(list);
	foreach(cell, names)
		privileges |= privilege_from_name(lfirst(cell));
	return privileges;
}

static char *
describe_need(int privilege)
{
	if (privilege & CATALOG_ADMINISTER)
		return "Only a superuser or the extension's owner may do this.";
	if (privilege & CATALOG_OWN)
		return "Only its owner may do this.";
	if (privilege == CATALOG_ANY_GRANT_OPTION)
		return "This needs ownership or a grant option.";
	if (privilege & CATALOG_ANY_GRANT_OPTION)
		return psprintf("This needs the grant option for \"%s\".",
						catalog_privilege_name(privilege / CATALOG_GRANT_OPTION(1)));
	return psprintf("This needs the privilege \"%s\".",
					catalog_privilege_name(privilege));
}

/* Raises an error unless the caller holds one of these privileges. */
void
catalog_require(const CatalogObject *object, int privilege)
{
	if ((object->privileges & privilege) == 0)
		ereport(ERROR, (errcode(ERRCODE_INSUFFICIENT_PRIVILEGE),
						errmsg("permission denied for %s \"%s\"",
							   catalog_kind_noun(object->kind), object->full_name),
						errdetail_internal("%s", describe_need(privilege))));
}

void
catalog_require_administrator(const char *function)
{
	if (!catalog_is_administrator(catalog_acting_role()))
		ereport(ERROR, (errcode(ERRCODE_INSUFFICIENT_PRIVILEGE),
						errmsg("permission denied for %s", function),
						errdetail_internal("%s", describe_need(CATALOG_ADMINISTER))));
}
