/*
 * grant.h
 *		Granting, revoking and handing over.
 */
#ifndef CATALOG_GRANT_H
#define CATALOG_GRANT_H

#include "model/object.h"

typedef struct CatalogGrant
{
	int privileges;
	CatalogKind kind;
	CatalogName name;
	const char *role;
	bool grant_option;
} CatalogGrant;

extern bool catalog_grant(CatalogGrant grant);
extern bool catalog_revoke(CatalogGrant grant);
extern bool catalog_holds(CatalogGrant grant);
extern bool catalog_set_owner(CatalogKind kind, CatalogName name,
							  const char *role_name);
extern void catalog_grants_retire(int64 object_id, Oid owner);

#endif /* CATALOG_GRANT_H */
