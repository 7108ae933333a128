/*
 * token.c
 *		Bearer tokens, each of which stands for a role.
 *
 * A token is a public id followed by a secret.  Only its SHA-256 is kept, which
 * needs no salt or stretching, since the secret is 256 random bits.  No message
 * here quotes what it was given.
 *
 * Like roles, tokens are no part of any catalog, and record no events.
 */
#include "postgres.h"

#include "miscadmin.h"
#include "utils/acl.h"
#include "utils/fmgroids.h"
#include "utils/fmgrprotos.h"

#include "base/row.h"
#include "base/text.h"
#include "model/access.h"
#include "model/change.h"
#include "model/token.h"
#include "types/role.h"

/* The prefix lets a secret scanner recognise a token. */
#define ID_PREFIX "cat_"
#define ID_BYTES 8
#define SECRET_BYTES 32

static char *
random_hex(size_t bytes)
{
	char *random = palloc(bytes);
	char *hex = palloc0(2 * bytes + 1);

	if (!pg_strong_random(random, bytes))
		elog(ERROR, "could not generate a random token");
	hex_encode(random, bytes, hex);
	return hex;
}

/* Returns the token, which cannot be had again. */
char *
catalog_token_create(const char *role_name, TimestampTz expires_at, const char *comment)
{
	char *id = psprintf(ID_PREFIX "%s", random_hex(ID_BYTES));
	char *token = psprintf("%s_%s", id, random_hex(SECRET_BYTES));
	Oid role;

	catalog_prepare_to_run("create_token");
	role = catalog_find_own_role(catalog_acting_role(), role_name);
	if (superuser_arg(role))
		ereport(ERROR,
				(errcode(ERRCODE_INSUFFICIENT_PRIVILEGE),
				 errmsg("cannot create a token for superuser \"%s\"", role_name),
				 errhint("Create a role with only the privileges that are needed.")));

	catalog_execute("INSERT INTO catalog_internal.tokens"
					" VALUES ($1, $2, $3, statement_timestamp(), $4, $5, $6)",
					catalog_arg(BYTEAOID, catalog_sha256(token)), catalog_arg_text(id),
					catalog_arg_oid(role), catalog_arg_time(expires_at),
					catalog_arg_text(catalog_actor()), catalog_arg_text(comment));
	return token;
}

/* May the caller see and revoke the role's tokens? */
bool
catalog_may_manage_tokens(Oid role)
{
	return catalog_is_administrator(catalog_acting_role()) ||
		   catalog_can_set_role(catalog_acting_role(), role);
}

/* Takes a token, which anyone who has found it may revoke, or its id. */
bool
catalog_token_revoke(const char *token, bool if_exists)
{
	CatalogRow *row;

	catalog_prepare_to_run("revoke_token");
	row = catalog_query_row(
		CATALOG_SEE_CURRENT,
		"SELECT token_id, hash = $1, role FROM catalog_internal.tokens"
		" WHERE hash = $1 OR token_id = $2",
		catalog_arg(BYTEAOID, catalog_sha256(token)), catalog_arg_text(token));
	if (row != NULL)
	{
		char *id = catalog_next_text(row);
		bool has_secret = catalog_next_bool(row);

		if ((has_secret || catalog_may_manage_tokens(catalog_next_oid(row))) &&
			catalog_execute(
				"DELETE FROM catalog_internal.tokens WHERE token_id = $1 RETURNING 1",
				catalog_arg_text(id)) != NIL)
			return true;
	}
	if (!if_exists)
		ereport(ERROR,
				(errcode(ERRCODE_UNDEFINED_OBJECT), errmsg("token does not exist"),
				 errhint("Give a whole token, or a token_id of the view tokens.")));
	return false;
}

/* Raises an error unless the token is good now.  Its role may have changed since. */
CatalogToken
catalog_token_check(const char *token)
{
	static const char *const columns[] = {"role", "expires_at", NULL};
	static const CatalogLookup by_hash = {"tokens", "tokens_pkey", "hash", F_BYTEAEQ,
										  columns};
	CatalogRow *row =
		catalog_lookup_row(&by_hash, catalog_sha256(token), CATALOG_SEE_LATEST);
	CatalogToken found = {0};

	if (row != NULL)
	{
		(void) catalog_next_tid(row);
		found.role = catalog_next_oid(row);
		found.expires_at = catalog_next_int8(row);
	}
	if (row == NULL || catalog_role_name(found.role) == NULL ||
		superuser_arg(found.role))
		ereport(ERROR, (errcode(ERRCODE_INVALID_AUTHORIZATION_SPECIFICATION),
						errmsg("the token is not valid")));
	if (found.expires_at <= GetCurrentTimestamp())
		ereport(ERROR, (errcode(ERRCODE_INVALID_AUTHORIZATION_SPECIFICATION),
						errmsg("the token has expired")));
	return found;
}

/* A step of maintenance. */
bool
catalog_tokens_forget_dead(void)
{
	catalog_query_bulk(CATALOG_SEE_CURRENT,
					   "DELETE FROM catalog_internal.tokens"
					   " WHERE expires_at <= statement_timestamp()"
					   "  OR catalog_internal.role_name(role) IS NULL",
					   CATALOG_NO_ARGS);
	return false;
}
