/*
 * s3_sign.c
 *		Turning a request to S3 into HTTP, signed by AWS Signature Version 4.
 *
 * libcurl can sign, but some of its versions get "=" in a key wrong, and every
 * Hive path has one.  We send the very text that we sign, so the two cannot differ.
 */
#include "postgres.h"

#include <time.h>

#include "common/cryptohash.h"
#include "common/hmac.h"
#include "common/sha2.h"
#include "pgtime.h"
#include "utils/builtins.h"

#include "storage/s3.h"

#define ALGORITHM "AWS4-HMAC-SHA256"

typedef struct Digest
{
	uint8 bytes[PG_SHA256_DIGEST_LENGTH];
} Digest;

static char *
to_hex(Digest digest)
{
	char *hex = palloc0(PG_SHA256_DIGEST_STRING_LENGTH);

	hex_encode((const char *) digest.bytes, sizeof(digest.bytes), hex);
	return hex;
}

static Digest
sha256(const char *data, size_t length)
{
	pg_cryptohash_ctx *context = pg_cryptohash_create(PG_SHA256);
	Digest digest;

	if (pg_cryptohash_init(context) < 0 ||
		pg_cryptohash_update(context, (const uint8 *) data, length) < 0 ||
		pg_cryptohash_final(context, digest.bytes, sizeof(digest.bytes)) < 0)
		elog(ERROR, "could not compute SHA-256: %s", pg_cryptohash_error(context));
	pg_cryptohash_free(context);
	return digest;
}

static Digest
hmac(const void *key, size_t key_length, const char *message)
{
	pg_hmac_ctx *context = pg_hmac_create(PG_SHA256);
	Digest digest;

	if (pg_hmac_init(context, key, key_length) < 0 ||
		pg_hmac_update(context, (const uint8 *) message, strlen(message)) < 0 ||
		pg_hmac_final(context, digest.bytes, sizeof(digest.bytes)) < 0)
		elog(ERROR, "could not compute HMAC: %s", pg_hmac_error(context));
	pg_hmac_free(context);
	return digest;
}

/* Percent-encodes all but the unreserved characters of RFC 3986. */
char *
catalog_s3_escape(const char *str, bool keep_slashes)
{
	StringInfoData buf;

	initStringInfo(&buf);
	for (const char *p = str; *p != '\0'; p++)
	{
		if ((*p >= 'a' && *p <= 'z') || (*p >= 'A' && *p <= 'Z') ||
			strchr("0123456789-._~", *p) != NULL || (*p == '/' && keep_slashes))
			appendStringInfoChar(&buf, *p);
		else
			appendStringInfo(&buf, "%%%02X", (unsigned char) *p);
	}
	return buf.data;
}

/* The name of a parameter or a header. */
static char *
name_of(const char *pair)
{
	return pnstrdup(pair, strcspn(pair, "=:"));
}

static int
compare_names(const ListCell *a, const ListCell *b)
{
	return strcmp(name_of(lfirst(a)), name_of(lfirst(b)));
}

static char *
join_sorted(List *pairs, char separator, bool names_only)
{
	StringInfoData buf;
	ListCell *cell;

	initStringInfo(&buf);
	list_sort(pairs, compare_names);
	foreach(cell, pairs)
	{
		if (buf.len > 0)
			appendStringInfoChar(&buf, separator);
		appendStringInfoString(&buf, names_only ? name_of(lfirst(cell)) : lfirst(cell));
	}
	return buf.data;
}

static char *
signature(const CatalogS3Config *config, const char *date, const char *message)
{
	const char *steps[] = {config->region, "s3", "aws4_request", message};
	char *secret = psprintf("AWS4%s", config->credentials.secret_access_key);
	Digest digest = hmac(secret, strlen(secret), date);

	for (size_t i = 0; i < lengthof(steps); i++)
		digest = hmac(digest.bytes, sizeof(digest.bytes), steps[i]);
	return to_hex(digest);
}

static void
authorize(CatalogHttpRequest *http, const CatalogS3Config *config, const char *path,
		  const char *query)
{
	const CatalogS3Credentials *credentials = &config->credentials;
	char *body_hash = to_hex(sha256(http->body ? http->body : "", http->body_length));
	pg_time_t now = (pg_time_t) time(NULL);
	char timestamp[sizeof("YYYYMMDDTHHMMSSZ")];
	char *date;
	char *scope;
	char *names;
	char *canonical;
	char *message;

	pg_strftime(timestamp, sizeof(timestamp), "%Y%m%dT%H%M%SZ", pg_gmtime(&now));
	date = pnstrdup(timestamp, strlen("YYYYMMDD"));
	scope = psprintf("%s/%s/s3/aws4_request", date, config->region);

	http->headers = lappend(http->headers, psprintf("x-amz-date:%s", timestamp));
	http->headers =
		lappend(http->headers, psprintf("x-amz-content-sha256:%s", body_hash));
	if (credentials->session_token != NULL)
		http->headers = lappend(http->headers, psprintf("x-amz-security-token:%s",
														credentials->session_token));

	names = join_sorted(http->headers, ';', true);
	canonical = psprintf("%s\n%s\n%s\n%s\n\n%s\n%s", http->method, path, query,
						 join_sorted(http->headers, '\n', false), names, body_hash);
	message = psprintf(ALGORITHM "\n%s\n%s\n%s", timestamp, scope,
					   to_hex(sha256(canonical, strlen(canonical))));
	http->headers = lappend(
		http->headers, psprintf("authorization:" ALGORITHM
								" Credential=%s/%s, SignedHeaders=%s, Signature=%s",
								credentials->access_key_id, scope, names,
								signature(config, date, message)));
}

/* Completes request->http.  Each attempt is signed anew, since signatures expire. */
void
catalog_s3_sign(CatalogS3Request *request)
{
	CatalogS3Config config = catalog_s3_config(request->path.store);
	CatalogHttpRequest *http = &request->http.request;
	char *host = strchr(config.endpoint, '/') + 2;
	char *scheme = pnstrdup(config.endpoint, host - config.endpoint);
	char *path =
		psprintf("/%s", request->key ? catalog_s3_escape(request->key, true) : "");
	char *query = join_sorted(request->parameters, '&', false);

	if (config.path_style)
		path = psprintf("/%s%s", config.bucket, request->key ? path : "");
	else
		host = psprintf("%s.%s", config.bucket, host);

	http->url = psprintf("%s%s%s%s%s", scheme, host, path, *query ? "?" : "", query);
	http->headers = lappend(list_copy(request->headers), psprintf("host:%s", host));
	http->ca_file = config.ca_file;
	http->timeout = config.timeout;
	if (config.credentials.access_key_id != NULL)
		authorize(http, &config, path, query);
}
