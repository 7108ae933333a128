/*
 * token.h
 *		Bearer tokens, each of which stands for a role.
 */
#ifndef CATALOG_TOKEN_H
#define CATALOG_TOKEN_H

#include "datatype/timestamp.h"

typedef struct CatalogToken
{
	Oid role;
	TimestampTz expires_at;
} CatalogToken;

extern char *catalog_token_create(const char *role_name, TimestampTz expires_at,
								  const char *comment);
extern bool catalog_may_manage_tokens(Oid role);
extern bool catalog_token_revoke(const char *token, bool if_exists);
extern CatalogToken catalog_token_check(const char *token);
extern bool catalog_tokens_forget_dead(void);

#endif /* CATALOG_TOKEN_H */
