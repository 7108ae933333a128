/*
 * role.c
 *		References to PostgreSQL roles that survive a dump.
 *
 * The type catalog_internal.role_ref holds an OID, so it follows a rename and
 * does not pass to a new role of the same name.  It is dumped as a name.  Unlike
 * regrole it never fails: a role that is gone is written as the empty string,
 * and a name that is unknown is read as nobody.
 */
#include "postgres.h"

#include "fmgr.h"
#include "miscadmin.h"
#include "utils/acl.h"
#include "utils/builtins.h"

#include "types/role.h"

PG_FUNCTION_INFO_V1(catalog_role_ref_in);
PG_FUNCTION_INFO_V1(catalog_role_ref_out);
PG_FUNCTION_INFO_V1(catalog_role_ref_name);

/* NULL for nobody. */
char *
catalog_role_name(Oid role)
{
	return role == CATALOG_PUBLIC_ROLE ? pstrdup("public")
									   : GetUserNameFromId(role, true);
}

/* InvalidOid if there is no such role.  PostgreSQL reserves the name "public". */
Oid
catalog_role_find(const char *name)
{
	if (strcmp(name, "public") == 0)
		return CATALOG_PUBLIC_ROLE;
	return strlen(name) < NAMEDATALEN ? get_role_oid(name, true) : InvalidOid;
}

Datum
catalog_role_ref_in(PG_FUNCTION_ARGS)
{
	PG_RETURN_OID(catalog_role_find(PG_GETARG_CSTRING(0)));
}

Datum
catalog_role_ref_out(PG_FUNCTION_ARGS)
{
	char *name = catalog_role_name(PG_GETARG_OID(0));

	PG_RETURN_CSTRING(name ? name : pstrdup(""));
}

Datum
catalog_role_ref_name(PG_FUNCTION_ARGS)
{
	char *name = catalog_role_name(PG_GETARG_OID(0));

	if (name == NULL)
		PG_RETURN_NULL();
	PG_RETURN_TEXT_P(cstring_to_text(name));
}
