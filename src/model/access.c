/*
 * access.c
 *		What the caller may do to an object.
 */
#include "postgres.h"

#include "miscadmin.h"
#include "utils/acl.h"

#include "model/access.h"

/* The role whose privileges count. */
Oid
catalog_acting_role(void)
{
	return GetUserId();
}

bool
catalog_is_administrator(Oid role)
{
	return has_privs_of_role(role, catalog_extension_owner());
}

/* Of the object, only the ids and the owner need be set. */
int
catalog_privileges(Oid role, const CatalogObject *object)
{
	if (catalog_is_administrator(role))
		return CATALOG_ALL_PRIVILEGES | CATALOG_OWN | CATALOG_ADMINISTER;
	if (has_privs_of_role(role, object->owner))
		return CATALOG_ALL_PRIVILEGES | CATALOG_OWN;
	return 0;
}

void
catalog_require(const CatalogObject *object, int privilege)
{
	if ((object->privileges & privilege) == 0)
		ereport(ERROR, (errcode(ERRCODE_INSUFFICIENT_PRIVILEGE),
						errmsg("permission denied for %s \"%s\"",
							   catalog_kind_noun(object->kind), object->full_name)));
}

void
catalog_require_administrator(const char *function)
{
	if (!catalog_is_administrator(catalog_acting_role()))
		ereport(ERROR,
				(errcode(ERRCODE_INSUFFICIENT_PRIVILEGE),
				 errmsg("permission denied for %s", function),
				 errdetail("Only a superuser or the extension's owner may do this.")));
}
