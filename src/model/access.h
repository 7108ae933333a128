/*
 * access.h
 *		What a role may do to an object.
 */
#ifndef CATALOG_ACCESS_H
#define CATALOG_ACCESS_H

#include "model/identity.h"
#include "model/object.h"

extern bool catalog_is_administrator(Oid role);
extern bool catalog_role_includes(Oid member, Oid grantee);
extern int catalog_privileges(Oid role, const CatalogObject *object);
extern bool catalog_has_any_privilege(Oid role);
extern void catalog_privileges_changed(void);

extern void catalog_require(const CatalogObject *object, int privilege);
extern void catalog_require_administrator(const char *function);

extern int catalog_parse_privileges(const char *list);
extern const char *catalog_privilege_name(int privilege);

#endif /* CATALOG_ACCESS_H */
