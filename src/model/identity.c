/*
 * identity.c
 *		On whose behalf the model acts.
 *
 * That is the current user, except during a gateway's request.  The request's
 * role is kept here, where no SQL can reach it: SET ROLE could be undone by any
 * code that the request runs, and would give that code the role's privileges on
 * everything else in the database.
 *
 * Whatever runs in a security-restricted operation has been given a user of its
 * own: a listener its creator, a query on a view the acting role, one of our
 * statements the extension's owner.  It can neither see nor change the request's.
 */
#include "postgres.h"

#include "access/xact.h"
#include "mb/pg_wchar.h"
#include "miscadmin.h"
#include "utils/acl.h"

#include "base/compat.h"
#include "base/text.h"
#include "model/identity.h"
#include "model/token.h"
#include "types/role.h"

#define MAX_CLAIM_BYTES 512

typedef struct Request
{
	SubTransactionId began_in; /* invalid while there is no request */
	Oid role;				   /* invalid if only a claim was made */
	char claimed_user[MAX_CLAIM_BYTES + 1];
} Request;

static Request request;

static void
forget_request(void)
{
	request.began_in = InvalidSubTransactionId;
	request.role = InvalidOid;
	request.claimed_user[0] = '\0';
}

static void
at_transaction_end(XactEvent event, void *arg)
{
	forget_request();
}

static void
at_subtransaction_end(SubXactEvent event, SubTransactionId ending,
					  SubTransactionId parent, void *arg)
{
	if (ending == request.began_in &&
		(event == SUBXACT_EVENT_COMMIT_SUB || event == SUBXACT_EVENT_ABORT_SUB))
		forget_request();
}

static void
begin_request(void)
{
	static bool registered = false;

	if (InSecurityRestrictedOperation())
		ereport(
			ERROR,
			(errcode(ERRCODE_INSUFFICIENT_PRIVILEGE),
			 errmsg("cannot serve a request within a security-restricted operation")));
	if (!registered)
	{
		RegisterXactCallback(at_transaction_end, NULL);
		RegisterSubXactCallback(at_subtransaction_end, NULL);
		registered = true;
	}
}

/* The role whose privileges count. */
Oid
catalog_acting_role(void)
{
	if (OidIsValid(request.role) && !InSecurityRestrictedOperation())
		return request.role;
	return GetUserId();
}

/* A role that does not exist gets the same answer as one that is not allowed. */
Oid
catalog_find_own_role(Oid member, const char *name)
{
	Oid role = catalog_role_find(name);

	if (!OidIsValid(role) || role == CATALOG_PUBLIC_ROLE ||
		!catalog_can_set_role(member, role))
		ereport(ERROR, (errcode(ERRCODE_INSUFFICIENT_PRIVILEGE),
						errmsg("permission denied to act as role \"%s\"",
							   catalog_excerpt(name)),
						errdetail("Role \"%s\" is not a member of such a role.",
								  GetUserNameFromId(member, false))));
	return role;
}

/*
 * Acts as the token's role or, without a token, as the named one, until
 * catalog_act_as_caller() or the end of the current (sub)transaction.  To give
 * neither is an error, so that no request falls back on the gateway's login.
 */
void
catalog_act_as(const char *role, const char *token)
{
	begin_request();
	if (token == NULL && role == NULL)
		ereport(ERROR, (errcode(ERRCODE_INVALID_AUTHORIZATION_SPECIFICATION),
						errmsg("the request has neither a token nor a role")));
	request.role = token ? catalog_token_check(token).role
						 : catalog_find_own_role(GetUserId(), role);
	request.began_in = GetCurrentSubTransactionId();
}

/* Also withdraws the claim. */
void
catalog_act_as_caller(void)
{
	if (!InSecurityRestrictedOperation())
		forget_request();
}

/*
 * Who the client says it is, or NULL.  That is recorded in events for as long as
 * the request lasts, and grants nothing.
 */
void
catalog_set_claimed_user(const char *name)
{
	int length = name ? pg_mbcliplen(name, (int) strlen(name), MAX_CLAIM_BYTES) : 0;

	begin_request();
	strlcpy(request.claimed_user, name ? name : "", length + 1);
	if (request.began_in == InvalidSubTransactionId)
		request.began_in = GetCurrentSubTransactionId();
}

const char *
catalog_claimed_user(void)
{
	if (request.claimed_user[0] == '\0' || InSecurityRestrictedOperation())
		return NULL;
	return request.claimed_user;
}
