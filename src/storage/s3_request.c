/*
 * s3_request.c
 *		Sending requests to S3, trying again, and reporting what fails.
 *
 * Every request that we make can be repeated without harm.
 */
#include "postgres.h"

#include "common/pg_prng.h"
#include "miscadmin.h"
#include "storage/latch.h"
#include "utils/wait_event.h"

#include "storage/s3.h"

/* The pauses double, and add up to between 1.5 and 3 seconds. */
#define MAX_ATTEMPTS 6
#define FIRST_PAUSE_MILLISECONDS 100

/* Enough for any answer but a listing or a file. */
#define DEFAULT_MAX_BYTES (1 << 20)

/* A request about the object at the path. */
CatalogS3Request *
catalog_s3_request(const char *method, const char *verb, CatalogPath path)
{
	CatalogS3Request *request = palloc0(sizeof(CatalogS3Request));

	request->path = path;
	request->verb = verb;
	request->key = catalog_s3_key(path);
	request->http.request.method = method;
	request->http.request.max_bytes = DEFAULT_MAX_BYTES;

	/* S3 insists on a Content-Length with these. */
	if (strcmp(method, "PUT") == 0 || strcmp(method, "POST") == 0)
		request->http.request.body = "";
	return request;
}

void
catalog_s3_add_parameter(CatalogS3Request *request, const char *name, const char *value)
{
	request->parameters = lappend(
		request->parameters, psprintf("%s=%s", name, catalog_s3_escape(value, false)));
}

/* Copies and batches send their status first, so a failure shows only in the body. */
static bool
failed_late(const CatalogHttp *http)
{
	return http->response.status == 200 && http->request.body != NULL &&
		   strstr(http->response.body, "<Error>") != NULL;
}

/* S3's name for the error.  The rest of its answer may quote our credentials. */
static const char *
error_code(const CatalogHttpResponse *response)
{
	const char *code = catalog_xml_text(response->body, "Code");
	size_t length =
		code ? strspn(code, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ") : 0;

	return length > 0 && length < NAMEDATALEN && code[length] == '\0' ? code : "";
}

/* Some errors pass, although their status does not say so. */
static bool
has_passing_error(const CatalogHttpResponse *response)
{
	static const char *const passing[] = {"ConditionalRequestConflict", "InternalError",
										  "RequestTimeout", "ServiceUnavailable",
										  "SlowDown"};
	const char *code = error_code(response);

	for (size_t i = 0; i < lengthof(passing); i++)
	{
		if (strcmp(code, passing[i]) == 0)
			return true;
	}
	return false;
}

static bool
is_worth_repeating(const CatalogHttp *http)
{
	const CatalogHttpResponse *response = &http->response;

	if (response->failure != NULL)
		return response->is_transient;
	if (response->status == 400 || response->status == 409 || failed_late(http))
		return has_passing_error(response);
	return (response->status >= 500 && response->status != 501) ||
		   response->status == 408 || response->status == 429;
}

/* Partly random, so that backends that were turned away together come back apart. */
static void
pause_after(int attempt)
{
	uint64 longest = (uint64) FIRST_PAUSE_MILLISECONDS << (attempt - 1);

	ResetLatch(MyLatch);
	CHECK_FOR_INTERRUPTS();
	(void) WaitLatch(
		MyLatch, WL_LATCH_SET | WL_TIMEOUT | WL_EXIT_ON_PM_DEATH,
		(long) pg_prng_uint64_range(&pg_global_prng_state, longest / 2, longest),
		PG_WAIT_EXTENSION);
	CHECK_FOR_INTERRUPTS();
}

/* Sends a List of CatalogS3Request side by side.  Each keeps its last outcome. */
void
catalog_s3_send_all(List *requests)
{
	for (int attempt = 1; requests != NIL && attempt <= MAX_ATTEMPTS; attempt++)
	{
		List *exchanges = NIL;
		List *again = NIL;
		ListCell *cell;

		if (attempt > 1)
			pause_after(attempt - 1);
		foreach(cell, requests)
		{
			CatalogS3Request *request = lfirst(cell);

			request->attempts = attempt;
			catalog_s3_sign(request);
			exchanges = lappend(exchanges, &request->http);
		}
		catalog_http_run(exchanges);
		foreach(cell, requests)
		{
			CatalogS3Request *request = lfirst(cell);

			if (is_worth_repeating(&request->http))
				again = lappend(again, request);
		}
		requests = again;
	}
}

CatalogHttpResponse *
catalog_s3_send(CatalogS3Request *request)
{
	catalog_s3_send_all(list_make1(request));
	return &request->http.response;
}

/* Was it sent, and answered with this status? */
bool
catalog_s3_answered(const CatalogHttpResponse *response, long status)
{
	return response->failure == NULL && response->status == status;
}

/* For a request that has been sent. */
CatalogHttpResponse *
catalog_s3_require_success(CatalogS3Request *request)
{
	CatalogHttpResponse *response = &request->http.response;
	const char *code;

	if (response->failure != NULL)
		catalog_storage_failed(request->verb, request->path.location,
							   response->failure);
	if (response->status / 100 == 2 && !failed_late(&request->http))
		return response;

	code = error_code(response);
	ereport(
		ERROR,
		(errcode(ERRCODE_IO_ERROR),
		 errmsg("could not %s \"%s\": HTTP status %ld%s", request->verb,
				request->path.location, response->status,
				*code != '\0' ? psprintf(" (%s)", code) : ""),
		 response->status / 100 == 3
			 ? errhint("Redirects are not followed.  Check the storage root's region "
					   "and endpoint.")
			 : 0));
}

void
catalog_s3_malformed(const CatalogS3Request *request)
{
	catalog_storage_failed(request->verb, request->path.location,
						   "response is malformed");
}
