/*
 * role.h
 *		References to PostgreSQL roles that survive a dump.
 */
#ifndef CATALOG_ROLE_H
#define CATALOG_ROLE_H

/* InvalidOid is nobody.  This one, which no role can have, is everybody. */
#define CATALOG_PUBLIC_ROLE ((Oid) 1)

extern char *catalog_role_name(Oid role);
extern Oid catalog_role_find(const char *name);

#endif /* CATALOG_ROLE_H */
