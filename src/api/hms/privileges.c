/*
 * privileges.c
 *		The methods for privileges.
 *
 * Whatever its type, a principal is the PostgreSQL role of that name.  The grantor
 * that a request names is ignored, as the role that acts is the grantor.
 */
#include "postgres.h"

#include "miscadmin.h"

#include "api/hms/fields.h"
#include "base/text.h"
#include "formats/hive_privileges.h"
#include "model/access.h"
#include "model/grant.h"
#include "types/role.h"

typedef struct Arguments
{
	HiveObject *object;
	char *principal;
	ThriftOptional principal_type;
	ThriftList groups;	   /* of text */
	ThriftList privileges; /* of HivePrivilege */
	int32_t request_type;
	bool only_the_option;
	char *authorizer;
} Arguments;

/* Trino reads "ALL", but fails on the last three. */
static const struct
{
	const char *name;
	int privileges;
} names[] = {
	{"ALL", CATALOG_ALL_PRIVILEGES}, {"SELECT", CATALOG_SELECT},
	{"INSERT", CATALOG_UPDATE},		 {"UPDATE", CATALOG_UPDATE},
	{"DELETE", CATALOG_UPDATE},		 {"ALTER", CATALOG_ALTER},
	{"DROP", CATALOG_DROP},			 {"CREATE", CATALOG_CREATE},
};

static const struct
{
	HiveObjectType type;
	CatalogKind kind;
} kinds[] = {
	{HIVE_GLOBAL_OBJECT, CATALOG_KIND_CATALOG},
	{HIVE_DATABASE_OBJECT, CATALOG_KIND_DATABASE},
	{HIVE_TABLE_OBJECT, CATALOG_KIND_TABLE},
	{HIVE_CONNECTOR_OBJECT, CATALOG_KIND_CONNECTOR},
};

/* Returns false for a partition or a column, on which nothing is granted. */
static bool
kind_of(const HiveObject *object, CatalogKind *kind)
{
	for (size_t i = 0; i < lengthof(kinds); i++)
	{
		*kind = kinds[i].kind;
		if ((int32) kinds[i].type == object->type)
			return true;
	}
	return false;
}

static CatalogName
given_name(const HiveObject *object)
{
	return catalog_hms_split_name(
		(CatalogName){object->catalog, object->database, object->name});
}

static CatalogName
name_of(const HiveObject *object, CatalogKind kind)
{
	CatalogName name = given_name(object);

	if (kind != CATALOG_KIND_CONNECTOR)
		return catalog_hms_name(name, catalog_kind_depth(kind));
	name.database = "";
	name = catalog_hms_name(name, CATALOG_DEPTH_OBJECT);
	name.database = NULL;
	return name;
}

static int
parse_privilege(const char *name)
{
	for (size_t i = 0; i < lengthof(names); i++)
	{
		if (catalog_same_name(names[i].name, name))
			return names[i].privileges;
	}
	ereport(ERROR, (errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
					errmsg("privilege \"%s\" is not supported", catalog_excerpt(name)),
					errhint("The privileges are SELECT, INSERT, UPDATE, DELETE, ALTER, "
							"DROP, CREATE and ALL.")));
}

static CatalogGrant
target_of(const HiveObject *object)
{
	CatalogGrant grant = {0};

	if (!kind_of(object, &grant.kind))
		ereport(ERROR,
				(errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
				 errmsg("privileges on partitions and columns are not supported")));
	grant.name = name_of(object, grant.kind);
	return grant;
}

static CatalogGrant
grant_of(const HivePrivilege *privilege)
{
	CatalogGrant grant = target_of(privilege->object);

	CHECK_FOR_INTERRUPTS();
	grant.privileges = parse_privilege(privilege->grant->privilege);
	grant.role = privilege->principal;
	grant.grant_option = privilege->grant->grant_option;
	return grant;
}

static void
grant_privileges(HmsCall *call, void *arguments)
{
	Arguments *args = arguments;

	for (int i = 0; i < args->privileges.count; i++)
		(void) catalog_grant(grant_of((HivePrivilege *) args->privileges.items + i));
	catalog_hms_reply(call, &(bool){true});
}

static void
revoke_privileges(HmsCall *call, void *arguments)
{
	Arguments *args = arguments;

	for (int i = 0; i < args->privileges.count; i++)
	{
		CatalogGrant grant = grant_of((HivePrivilege *) args->privileges.items + i);

		grant.grant_option = args->only_the_option;
		(void) catalog_revoke(grant);
	}
	catalog_hms_reply(call, &(bool){true});
}

static void
grant_or_revoke(HmsCall *call, void *arguments)
{
	int32 type = ((Arguments *) arguments)->request_type;

	if (type != HIVE_GRANT && type != HIVE_REVOKE)
		catalog_hms_throw(call, HMS_META, psprintf("unknown request type %d", type));
	(type == HIVE_GRANT ? grant_privileges : revoke_privileges)(call, arguments);
}

/* Hive's names for privileges, which are all alike in what "model" says. */
static ThriftList
expand(int privileges, HiveGrant model)
{
	HiveGrant *grants = palloc_array(HiveGrant, lengthof(names));
	int count = 0;

	for (size_t i = 0; i < lengthof(names); i++)
	{
		if ((privileges & names[i].privileges) != names[i].privileges)
			continue;
		grants[count] = model;
		grants[count++].privilege = pstrdup(names[i].name);
		if (names[i].privileges == CATALOG_ALL_PRIVILEGES)
			break;
	}
	return (ThriftList){grants, count};
}

/* A role that can log in is a user. */
#define TYPE_OF(role)                                                                  \
	" CASE WHEN EXISTS (SELECT FROM pg_catalog.pg_roles"                               \
	"  WHERE rolname = " role " AND rolcanlogin) THEN 1 ELSE 2 END"
/* clang-format off */
#define SELECT_GRANTS(condition) \
	"SELECT grantee, string_agg(privilege, ','), is_grantable, min(granted_at), grantor," \
	TYPE_OF("grantor") "," TYPE_OF("grantee") ", object_type, lower(catalog_name)," \
	" lower(database_name), lower(object_name) FROM catalog.privileges" \
	" WHERE (grantee = $1) IS NOT FALSE AND " condition \
	" GROUP BY full_name, object_type, catalog_name, database_name, object_name, grantee," \
	"  grantor, is_grantable ORDER BY full_name, grantee, grantor, is_grantable"
/* clang-format on */

static List *
grants_on(const CatalogObject *object, const char *principal)
{
	if (object == NULL)
		return NIL;
	return catalog_query_as(catalog_acting_role(), CATALOG_SEE_CURRENT,
							SELECT_GRANTS("full_name = $2 AND object_type = $3"),
							catalog_arg_text(principal),
							catalog_arg_text(object->full_name),
							catalog_arg_text(catalog_kind_noun(object->kind)));
}

/* The parts of the name that are left out match anything; so does a type of 0. */
static List *
find_grants(const HiveObject *object, const char *principal)
{
	CatalogName name = given_name(object);
	CatalogKind kind;

	if (!kind_of(object, &kind) && object->type != 0)
		return NIL;
	if (object->type != 0 &&
		(kind == CATALOG_KIND_CATALOG ||
		 (kind == CATALOG_KIND_DATABASE ? name.database : name.object) != NULL))
		return grants_on(catalog_find(kind, name_of(object, kind), CATALOG_SEE_CURRENT),
						 principal);
	return catalog_query_as(
		catalog_acting_role(), CATALOG_SEE_CURRENT,
		SELECT_GRANTS("(object_type = $2) IS NOT FALSE AND lower(catalog_name) = $3"
					  " AND ($4 IS NULL OR lower(database_name) = $4)"),
		catalog_arg_text(principal),
		catalog_arg_text(object->type != 0 ? catalog_kind_noun(kind) : NULL),
		catalog_arg_text(catalog_fold(name.catalog)),
		catalog_arg_text(name.database ? catalog_fold(name.database) : NULL));
}

static void
reply_grants(HmsCall *call, CatalogRow *row, ThriftOptional principal_type)
{
	HiveObject object = {0};
	HivePrivilege item = {&object, catalog_next_text(row)};
	int privileges = catalog_parse_privileges(catalog_next_text(row));
	HiveGrant model = {.grant_option = catalog_next_bool(row)};
	ThriftList grants;
	CatalogKind kind;

	model.create_time = catalog_hms_time(catalog_next_int8(row));
	model.grantor = catalog_next_text(row);
	model.grantor_type = THRIFT_SOME(catalog_next_int4(row));
	item.principal_type =
		(int32) thrift_value_or(principal_type, catalog_next_int4(row));
	kind = catalog_kind_from_noun(catalog_next_text(row));
	object.catalog = catalog_next_text(row);
	object.database = catalog_next_text(row);
	object.name = catalog_next_text(row);
	for (size_t i = 0; i < lengthof(kinds); i++)
	{
		if (kinds[i].kind == kind)
			object.type = kinds[i].type;
	}

	/* Engines cannot do without a grantor, though that role may be gone. */
	if (model.grantor == NULL)
		model.grantor = "";
	grants = expand(privileges, model);
	for (int i = 0; i < grants.count && object.type != 0; i++)
	{
		item.grant = (HiveGrant *) grants.items + i;
		catalog_hms_reply_item(call, &item);
	}
}

/* The grants on the objects themselves, of those that catalog.privileges shows. */
static void
list_privileges(HmsCall *call, void *arguments)
{
	Arguments *args = arguments;
	List *rows =
		find_grants(args->object ? args->object : &(HiveObject){0}, args->principal);
	ListCell *cell;

	foreach(cell, rows)
		reply_grants(call, lfirst(cell),
					 args->principal ? args->principal_type : (ThriftOptional){0});
}

/* What these principals may do, by whatever grant, membership or ownership. */
static ThriftMap
effective_privileges(const CatalogObject *object, ThriftList principals)
{
	ThriftList *lists = palloc0_array(ThriftList, principals.count);

	for (int i = 0; i < principals.count && object != NULL; i++)
	{
		Oid role = catalog_role_find(((char **) principals.items)[i]);
		int held =
			catalog_privileges(OidIsValid(role) ? role : CATALOG_PUBLIC_ROLE, object);

		CHECK_FOR_INTERRUPTS();
		lists[i] = expand(held & CATALOG_ALL_PRIVILEGES, (HiveGrant){0});
		for (int n = 0; n < lists[i].count; n++)
		{
			HiveGrant *grant = (HiveGrant *) lists[i].items + n;
			int options = CATALOG_GRANT_OPTION(parse_privilege(grant->privilege));

			grant->grant_option = (held & options) == options;
		}
	}
	return (ThriftMap){principals.items, lists, principals.count};
}

/* A table's privileges hold for its partitions and columns. */
static void
get_privilege_set(HmsCall *call, void *arguments)
{
	Arguments *args = arguments;
	CatalogObject *object;
	CatalogKind kind;

	if (!kind_of(args->object, &kind))
		kind = CATALOG_KIND_TABLE;
	object = catalog_find(kind, name_of(args->object, kind), CATALOG_SEE_STATEMENT);
	catalog_hms_reply(
		call, &(HivePrivilegeSet){
				  effective_privileges(
					  object, (ThriftList){&args->principal, args->principal != NULL}),
				  effective_privileges(object, args->groups)});
}

/* The privileges and grant options that the request gives to a role. */
static int
wanted_by(const Arguments *args, const char *role)
{
	int wanted = 0;

	for (int i = 0; i < args->privileges.count; i++)
	{
		CatalogGrant grant = grant_of((HivePrivilege *) args->privileges.items + i);

		if (strcmp(grant.role, role) == 0)
			wanted |= grant.privileges |
					  (grant.grant_option ? CATALOG_GRANT_OPTION(grant.privileges) : 0);
	}
	return wanted;
}

/*
 * Leaves on the object just the grants in the request.  Ranger and its like use
 * this to copy their policies here for display, which must not undo real grants.
 */
static void
refresh_privileges(HmsCall *call, void *arguments)
{
	Arguments *args = arguments;
	CatalogGrant surplus = target_of(args->object);
	CatalogObject *object;
	List *rows;
	ListCell *cell;

	if (args->authorizer != NULL && strcmp(args->authorizer, "SQL") != 0)
		catalog_hms_throw(call, HMS_META,
						  psprintf("the privileges of authorizer \"%s\" are not kept",
								   catalog_excerpt(args->authorizer)));
	object = catalog_open(surplus.kind, surplus.name, CATALOG_REVOKE_PRIVILEGE, false);
	catalog_require(object, CATALOG_OWN);
	for (int i = 0; i < args->privileges.count; i++)
	{
		CatalogGrant grant = grant_of((HivePrivilege *) args->privileges.items + i);

		if (grant.kind != surplus.kind ||
			strcmp(catalog_name_key(grant.name), catalog_name_key(surplus.name)) != 0)
			catalog_hms_throw(call, HMS_META,
							  "a privilege is not on the object to be refreshed");
	}

	rows = grants_on(object, NULL);
	foreach(cell, rows)
	{
		int wanted;

		surplus.role = catalog_next_text(lfirst(cell));
		wanted = wanted_by(args, surplus.role);
		for (int option = 0; option < 2; option++)
		{
			surplus.grant_option = option;
			surplus.privileges = 0;
			for (int bit = 1; bit < CATALOG_ALL_PRIVILEGES; bit <<= 1)
				surplus.privileges |=
					wanted & (option ? CATALOG_GRANT_OPTION(bit) : bit) ? 0 : bit;
			if (surplus.privileges != 0)
				(void) catalog_revoke(surplus);
		}
	}
	grant_privileges(call, arguments);
}

/* clang-format off */
#define OBJECT(id) THRIFT_REQUIRED(Arguments, id, object, &catalog_hive_object)
#define BAG(id) THRIFT_INLINE(id, \
	THRIFT_OPTIONAL(Arguments, 1, privileges, THRIFT_LIST_OF(&catalog_hive_privilege)))
#define REQUEST(id) THRIFT_INLINE(id, \
	TAKES(1, request_type, i32), BAG(2), FLAG(3, only_the_option))

static const HmsMethod methods[] = {
	{"grant_privileges", grant_privileges, THRIFT_MEMBERS(BAG(1)),
	 &catalog_thrift_bool, {HMS_META}},
	{"revoke_privileges", revoke_privileges, THRIFT_MEMBERS(BAG(1)),
	 &catalog_thrift_bool, {HMS_META}},
	{"grant_revoke_privileges", grant_or_revoke, THRIFT_MEMBERS(REQUEST(1)),
	 &catalog_thrift_bool, {HMS_META}, .wrapped_in = 1},
	{"refresh_privileges", refresh_privileges,
	 THRIFT_MEMBERS(OBJECT(1), TEXT(2, authorizer), REQUEST(3)),
	 &catalog_thrift_bool, {HMS_META}, .wrapped_in = 1},
	{"list_privileges", list_privileges,
	 THRIFT_MEMBERS(TEXT(1, principal), TAKES(2, principal_type, optional_i32),
					THRIFT_OPTIONAL(Arguments, 3, object, &catalog_hive_object)),
	 THRIFT_LIST_OF(&catalog_hive_privilege), {HMS_META}},
	{"get_privilege_set", get_privilege_set,
	 THRIFT_MEMBERS(OBJECT(1), TEXT(2, principal), TAKES(3, groups, texts)),
	 &catalog_hive_privilege_set, {HMS_META}},
	{0}
};
/* clang-format on */

const HmsFamily catalog_hms_privilege_methods = {sizeof(Arguments), methods};
