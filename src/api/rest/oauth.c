/*
 * oauth.c
 *		The OAuth2 exchange, for clients that are configured with a credential.
 *
 * The client's secret is a token of create_token(), and the access token that it
 * gets is that same token.  So the exchange writes nothing and works on a standby,
 * no token outlives the one that it came from, and revoking one ends all its use.
 */
#include "postgres.h"

#include "common/base64.h"

#include "api/rest/rest.h"
#include "model/token.h"

#define TOKEN_EXCHANGE "urn:ietf:params:oauth:grant-type:token-exchange"
#define ACCESS_TOKEN "urn:ietf:params:oauth:token-type:access_token"

#define BASIC "Basic "

/* The secret in an Authorization header, which is "id:secret" or the secret alone. */
static char *
basic_secret(RestCall *call)
{
	const char *header = catalog_rest_header(call, "authorization");
	const char *colon;
	char *decoded;
	int length;

	if (header == NULL || pg_strncasecmp(header, BASIC, strlen(BASIC)) != 0)
		return NULL;
	header += strlen(BASIC);
	length = (int) strlen(header);
	decoded = palloc0(length + 1);
	if (pg_b64_decode(header, length, (void *) decoded, length) < 0)
		catalog_rest_fail(call, 401, "invalid_client", "The credential is not base64");
	colon = strchr(decoded, ':');
	return pstrdup(colon ? colon + 1 : decoded);
}

/*
 * Java refreshes a token by exchanging it, and adds its credential once that has
 * expired.  We do not act for a subject on the word of another token.
 */
static char *
presented_token(RestCall *call)
{
	char *form = catalog_rest_content(call);
	char *grant = catalog_rest_field(form, "grant_type");
	char *token = basic_secret(call);
	const char *field = "client_secret";

	if (grant == NULL)
		catalog_rest_fail(call, 400, "invalid_request", "grant_type is missing");
	if (strcmp(grant, TOKEN_EXCHANGE) == 0)
	{
		if (catalog_rest_field(form, "actor_token") != NULL)
			catalog_rest_fail(call, 400, "invalid_request",
							  "A token cannot be exchanged for another subject's");
		field = "subject_token";
	}
	else if (strcmp(grant, "client_credentials") != 0)
		catalog_rest_fail(call, 400, "unsupported_grant_type",
						  "The grant types are client_credentials and " TOKEN_EXCHANGE);

	if (token == NULL && (token = catalog_rest_field(form, field)) == NULL)
		catalog_rest_fail(call, 400, "invalid_request",
						  psprintf("%s is missing", field));
	return token;
}

void
catalog_rest_issue_token(RestCall *call)
{
	char *token = presented_token(call);
	TimestampTz expires_at = catalog_token_check(token).expires_at;
	CatalogDoc *body = catalog_doc_object();

	catalog_doc_set_text(body, "access_token", token);
	catalog_doc_set_text(body, "token_type", "bearer");
	catalog_doc_set_text(body, "issued_token_type", ACCESS_TOKEN);
	if (!TIMESTAMP_IS_NOEND(expires_at))
	{
		int64 seconds = (expires_at - GetCurrentTimestamp()) / USECS_PER_SEC;

		/* Java reads an int, and told zero would ask again without a pause. */
		catalog_doc_set_long(body, "expires_in", Max(1, Min(seconds, PG_INT32_MAX)));
	}
	catalog_rest_add_header(call, "Cache-Control", "no-store");
	catalog_rest_reply(call, body);
}
