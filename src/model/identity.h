/*
 * identity.h
 *		On whose behalf the model acts.
 */
#ifndef CATALOG_IDENTITY_H
#define CATALOG_IDENTITY_H

extern Oid catalog_acting_role(void);
extern Oid catalog_find_own_role(Oid member, const char *name);
extern void catalog_act_as(const char *role, const char *token);
extern void catalog_act_as_caller(void);

extern void catalog_set_claimed_user(const char *name);
extern const char *catalog_claimed_user(void);

#endif /* CATALOG_IDENTITY_H */
