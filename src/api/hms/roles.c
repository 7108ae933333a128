/*
 * roles.c
 *		The methods for roles.
 *
 * Roles are PostgreSQL's, and reach far beyond the catalog: to other databases,
 * and to logging in.  So a client of the gateway may read them, and is told what
 * to run if it tries to change them.
 */
#include "postgres.h"

#include "api/hms/fields.h"
#include "base/query.h"
#include "base/text.h"
#include "formats/hive_privileges.h"
#include "model/identity.h"

typedef struct Arguments
{
	HiveRole *definition;
	char *role;
	char *principal;
	ThriftOptional principal_type;
	int32_t request_type;
	bool grant_option;
} Arguments;

/* Hive has this role too, and everybody is in it. */
#define EVERYBODY "public"

/* A role that can log in is a user, and is not listed. */
static void
get_role_names(HmsCall *call, void *arguments)
{
	List *rows = catalog_query_as(
		catalog_acting_role(), CATALOG_SEE_STATEMENT,
		"SELECT rolname::text FROM pg_catalog.pg_roles"
		" WHERE NOT rolcanlogin AND rolname !~ '^pg_' UNION SELECT $1 ORDER BY 1",
		catalog_arg_text(EVERYBODY));
	ListCell *cell;

	foreach(cell, rows)
		catalog_hms_reply_item(call, &(char *){catalog_next_text(lfirst(cell))});
}

static HivePrincipalType
next_type(CatalogRow *row)
{
	return catalog_next_bool(row) ? HIVE_USER : HIVE_ROLE;
}

/* A List of HiveMembership: the direct ones of the role, or of the principal. */
static List *
memberships(const Arguments *args)
{
	List *rows = catalog_query_as(
		catalog_acting_role(), CATALOG_SEE_STATEMENT,
		"SELECT DISTINCT ON (1, 2) r.rolname::text, m.rolname::text, m.rolcanlogin,"
		"  admin_option, coalesce(g.rolname::text, ''), g.rolcanlogin"
		" FROM pg_catalog.pg_auth_members a"
		" JOIN pg_catalog.pg_roles r ON r.oid = a.roleid"
		" JOIN pg_catalog.pg_roles m ON m.oid = a.member"
		" LEFT JOIN pg_catalog.pg_roles g ON g.oid = a.grantor"
		" WHERE r.rolname = $1 OR m.rolname = $2 ORDER BY 1, 2, admin_option DESC",
		catalog_arg_text(args->role), catalog_arg_text(args->principal));
	HiveMembership *found;
	ListCell *cell;

	foreach(cell, rows)
	{
		CatalogRow *row = lfirst(cell);

		lfirst(cell) = found = palloc0(sizeof(HiveMembership));
		found->role = catalog_next_text(row);
		found->member = catalog_next_text(row);
		found->member_type = next_type(row);
		found->grant_option = catalog_next_bool(row);
		found->grantor = catalog_next_text(row);
		found->grantor_type = next_type(row);
	}
	if (args->principal == NULL ||
		thrift_value_or(args->principal_type, HIVE_USER) != HIVE_USER)
		return rows;

	found = palloc(sizeof(HiveMembership));
	*found = (HiveMembership){EVERYBODY, args->principal, HIVE_USER, .grantor = "",
							  .grantor_type = HIVE_ROLE};
	return lappend(rows, found);
}

static void
get_memberships(HmsCall *call, void *arguments)
{
	List *found = memberships(arguments);
	ListCell *cell;

	foreach(cell, found)
		catalog_hms_reply_item(call, lfirst(cell));
}

static void
list_roles(HmsCall *call, void *arguments)
{
	List *found = memberships(arguments);
	ListCell *cell;

	foreach(cell, found)
		catalog_hms_reply_item(call,
							   &(HiveRole){((HiveMembership *) lfirst(cell))->role});
}

/* The statement is only ever shown. */
pg_noreturn static void
refuse(const char *statement)
{
	ereport(ERROR, (errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
					errmsg("roles are PostgreSQL's, and cannot be changed over Thrift"),
					errhint("Run this in PostgreSQL: %s;", statement)));
}

static const char *
quoted(const char *name)
{
	return quote_identifier(catalog_excerpt(name));
}

static void
create_role(HmsCall *call, void *arguments)
{
	refuse(psprintf("CREATE ROLE %s",
					quoted(((Arguments *) arguments)->definition->name)));
}

static void
drop_role(HmsCall *call, void *arguments)
{
	refuse(psprintf("DROP ROLE %s", quoted(((Arguments *) arguments)->role)));
}

static void
grant_role(HmsCall *call, void *arguments)
{
	Arguments *args = arguments;

	refuse(psprintf("GRANT %s TO %s%s", quoted(args->role), quoted(args->principal),
					args->grant_option ? " WITH ADMIN OPTION" : ""));
}

static void
revoke_role(HmsCall *call, void *arguments)
{
	Arguments *args = arguments;

	refuse(psprintf("REVOKE %s%s FROM %s",
					args->grant_option ? "ADMIN OPTION FOR " : "", quoted(args->role),
					quoted(args->principal)));
}

static void
grant_or_revoke(HmsCall *call, void *arguments)
{
	if (((Arguments *) arguments)->request_type == HIVE_GRANT)
		grant_role(call, arguments);
	else
		revoke_role(call, arguments);
}

/* clang-format off */
#define PRINCIPAL NEEDS(1, principal, text), TAKES(2, principal_type, optional_i32)

static const HmsMethod methods[] = {
	{"get_role_names", get_role_names, NULL, &catalog_thrift_texts, {HMS_META}},
	{"list_roles", list_roles, THRIFT_MEMBERS(PRINCIPAL),
	 THRIFT_LIST_OF(&catalog_hive_role), {HMS_META}},
	{"get_role_grants_for_principal", get_memberships, HMS_REQUEST(PRINCIPAL),
	 THRIFT_LIST_OF(&catalog_hive_membership), {HMS_META}, .wrapped_in = 1},
	{"get_principals_in_role", get_memberships, HMS_REQUEST(NEEDS(1, role, text)),
	 THRIFT_LIST_OF(&catalog_hive_membership), {HMS_META}, .wrapped_in = 1},

	{"create_role", create_role,
	 THRIFT_MEMBERS(THRIFT_REQUIRED(Arguments, 1, definition, &catalog_hive_role)),
	 NULL, {HMS_META}},
	{"drop_role", drop_role, THRIFT_MEMBERS(NEEDS(1, role, text)), NULL, {HMS_META}},
	{"grant_role", grant_role,
	 THRIFT_MEMBERS(NEEDS(1, role, text), NEEDS(2, principal, text), FLAG(6, grant_option)),
	 NULL, {HMS_META}},
	{"revoke_role", revoke_role, THRIFT_MEMBERS(NEEDS(1, role, text), NEEDS(2, principal, text)),
	 NULL, {HMS_META}},
	{"grant_revoke_role", grant_or_revoke,
	 HMS_REQUEST(TAKES(1, request_type, i32), NEEDS(2, role, text), NEEDS(3, principal, text),
				 FLAG(7, grant_option)),
	 NULL, {HMS_META}},
	{0}
};
/* clang-format on */

const HmsFamily catalog_hms_role_methods = {sizeof(Arguments), methods};
