/*
 * access.h
 *		What the caller may do to an object.
 */
#ifndef CATALOG_ACCESS_H
#define CATALOG_ACCESS_H

#include "model/object.h"

extern Oid catalog_acting_role(void);
extern bool catalog_is_administrator(Oid role);
extern int catalog_privileges(Oid role, const CatalogObject *object);
extern void catalog_require(const CatalogObject *object, int privilege);
extern void catalog_require_administrator(const char *function);

#endif /* CATALOG_ACCESS_H */
