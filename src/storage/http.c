/*
 * http.c
 *		HTTP requests, several at once.  The only file that knows libcurl.
 *
 * An error raised in a callback would jump over libcurl's frames and leave it in
 * disarray.  So the one callback allocates without raising, and interrupts are
 * served only between calls into the library.
 */
#include "postgres.h"

#include <curl/curl.h>
#include <signal.h>

#include "libpq/pqsignal.h"
#include "miscadmin.h"
#include "pgstat.h"
#include "storage/fd.h"
#include "utils/timestamp.h"

#include "base/compat.h"
#include "storage/http.h"

/* The longest that a cancel can go unnoticed. */
#define POLL_MILLISECONDS 100

/* An error's body may be this long, however little was asked for. */
#define ERROR_BODY_BYTES 65536

/* A transfer slower than this, once its time-out is used up, is given up. */
#define MIN_BYTES_PER_SECOND 100000

typedef struct Transfer
{
	CatalogHttp *http;
	CURL *curl;
	struct curl_slist *headers;
	size_t capacity;
	MemoryContext context;
} Transfer;

/* Lasts as long as the backend, and with it the open connections. */
static CURLM *multi = NULL;

pg_noreturn static void
out_of_memory(void)
{
	ereport(ERROR, (errcode(ERRCODE_OUT_OF_MEMORY), errmsg("out of memory")));
}

static void
check_multi(CURLMcode code)
{
	if (code != CURLM_OK)
		elog(ERROR, "libcurl failed: %s", curl_multi_strerror(code));
}

static void
start_library(void)
{
	if (curl_global_init(CURL_GLOBAL_DEFAULT) != CURLE_OK ||
		(multi = curl_multi_init()) == NULL)
		elog(ERROR, "could not initialize libcurl");
	curl_multi_setopt(multi, CURLMOPT_MAXCONNECTS, (long) CATALOG_HTTP_CONCURRENCY);

	/* fd.c must leave room for the connections. */
	for (int i = 0; i < CATALOG_HTTP_CONCURRENCY; i++)
		ReserveExternalFD();
}

/* Returning 0 ends the transfer. */
static size_t
receive(char *data, size_t size, size_t count, void *arg)
{
	Transfer *transfer = arg;
	CatalogHttpResponse *response = &transfer->http->response;
	size_t limit = Max(transfer->http->request.max_bytes, ERROR_BODY_BYTES);

	if (count > limit - response->length)
	{
		response->is_too_large = true;
		return 0;
	}
	if (response->length + count > transfer->capacity)
	{
		size_t capacity = Min(2 * (response->length + count), limit);
		char *body = MemoryContextAllocExtended(transfer->context, capacity + 1,
												MCXT_ALLOC_HUGE | MCXT_ALLOC_NO_OOM);

		if (body == NULL)
			return 0;
		memcpy(body, response->body, response->length);
		pfree(response->body);
		response->body = body;
		transfer->capacity = capacity;
	}
	memcpy(response->body + response->length, data, count);
	response->length += count;
	response->body[response->length] = '\0';
	return count;
}

static void
add_header(Transfer *transfer, const char *header)
{
	struct curl_slist *headers = curl_slist_append(transfer->headers, header);

	if (headers == NULL)
		out_of_memory();
	transfer->headers = headers;
}

static void
start_transfer(Transfer *transfer, CatalogHttp *http)
{
	const CatalogHttpRequest *request = &http->request;
	long allowance =
		(long) ((request->body_length + request->max_bytes) / MIN_BYTES_PER_SECOND);
	CURL *curl;
	ListCell *cell;

	http->response = (CatalogHttpResponse){.body = pstrdup("")};
	*transfer = (Transfer){.http = http, .context = CurrentMemoryContext};
	curl = transfer->curl = curl_easy_init();
	if (curl == NULL)
		out_of_memory();

	foreach(cell, request->headers)
		add_header(transfer, lfirst(cell));

	/* A header without a value keeps libcurl from sending its own. */
	add_header(transfer, "Content-Type:");
	add_header(transfer, "Expect:");

	/* An empty proxy overrides the environment's.  Redirects are off by default. */
	if (curl_easy_setopt(curl, CURLOPT_URL, request->url) != CURLE_OK ||
		curl_easy_setopt(curl, CURLOPT_PROXY, "") != CURLE_OK ||
		curl_easy_setopt(curl, CURLOPT_CUSTOMREQUEST, request->method) != CURLE_OK)
		out_of_memory();
	if (request->ca_file != NULL)
	{
		if (curl_easy_setopt(curl, CURLOPT_CAINFO, request->ca_file) != CURLE_OK)
			out_of_memory();
		curl_easy_setopt(curl, CURLOPT_CAPATH, NULL);
	}
	curl_easy_setopt(curl, CURLOPT_NOSIGNAL, 1L);
	curl_easy_setopt(curl, CURLOPT_PATH_AS_IS, 1L);
	curl_easy_setopt(curl, CURLOPT_FILETIME, 1L);
	curl_easy_setopt(curl, CURLOPT_HTTPHEADER, transfer->headers);
	curl_easy_setopt(curl, CURLOPT_CONNECTTIMEOUT, (long) request->timeout);
	curl_easy_setopt(curl, CURLOPT_LOW_SPEED_LIMIT, 1L);
	curl_easy_setopt(curl, CURLOPT_LOW_SPEED_TIME, (long) request->timeout);
	curl_easy_setopt(curl, CURLOPT_TIMEOUT, request->timeout + allowance);
	curl_easy_setopt(curl, CURLOPT_WRITEFUNCTION, receive);
	curl_easy_setopt(curl, CURLOPT_WRITEDATA, transfer);
	curl_easy_setopt(curl, CURLOPT_PRIVATE, transfer);
	curl_easy_setopt(curl, CURLOPT_NOBODY,
					 (long) (strcmp(request->method, "HEAD") == 0));
	if (request->body != NULL)
	{
		curl_easy_setopt(curl, CURLOPT_POSTFIELDSIZE_LARGE,
						 (curl_off_t) request->body_length);
		curl_easy_setopt(curl, CURLOPT_POSTFIELDS, request->body);
	}
	check_multi(curl_multi_add_handle(multi, curl));
}

static void
release_transfer(Transfer *transfer)
{
	if (transfer->curl != NULL)
	{
		curl_multi_remove_handle(multi, transfer->curl);
		curl_easy_cleanup(transfer->curl);
	}
	curl_slist_free_all(transfer->headers);
	*transfer = (Transfer){0};
}

static bool
is_transient(CURLcode code)
{
	switch (code)
	{
		case CURLE_COULDNT_RESOLVE_HOST:
		case CURLE_COULDNT_CONNECT:
		case CURLE_SSL_CONNECT_ERROR:
		case CURLE_OPERATION_TIMEDOUT:
		case CURLE_SEND_ERROR:
		case CURLE_RECV_ERROR:
		case CURLE_GOT_NOTHING:
		case CURLE_PARTIAL_FILE:
		case CURLE_HTTP2:
		case CURLE_HTTP2_STREAM:
			return true;
		default:
			return false;
	}
}

static void
end_transfer(Transfer *transfer, CURLcode code)
{
	CatalogHttpResponse *response = &transfer->http->response;
	curl_off_t content_length = -1;
	curl_off_t modified_at = -1;

	curl_easy_getinfo(transfer->curl, CURLINFO_RESPONSE_CODE, &response->status);
	curl_easy_getinfo(transfer->curl, CURLINFO_CONTENT_LENGTH_DOWNLOAD_T,
					  &content_length);
	curl_easy_getinfo(transfer->curl, CURLINFO_FILETIME_T, &modified_at);
	response->content_length = content_length;

	/* A file of unknown age counts as new, since deletes spare those. */
	response->modified_at = modified_at >= 0 && modified_at <= PG_UINT32_MAX
								? time_t_to_timestamptz(modified_at)
								: GetCurrentTimestamp();

	if (response->status / 100 == 2 &&
		response->length > transfer->http->request.max_bytes)
		response->is_too_large = true;
	if (response->is_too_large)
		response->failure = "response is too large";
	else if (code != CURLE_OK)
	{
		response->failure = curl_easy_strerror(code);
		response->is_transient = is_transient(code);
	}
	release_transfer(transfer);
}

/* Does what can be done without waiting, and returns how many transfers ended. */
static int
advance(void)
{
	sigset_t signals;
	CURLMcode code;
	CURLMsg *message;
	int ended = 0;
	int count;

	/* libcurl resolves names in threads, which must not inherit our signals. */
	sigprocmask(SIG_BLOCK, &BlockSig, &signals);
	code = curl_multi_perform(multi, &count);
	sigprocmask(SIG_SETMASK, &signals, NULL);
	check_multi(code);

	while ((message = curl_multi_info_read(multi, &count)) != NULL)
	{
		char *transfer;

		if (message->msg != CURLMSG_DONE)
			continue;
		curl_easy_getinfo(message->easy_handle, CURLINFO_PRIVATE, &transfer);
		end_transfer((Transfer *) transfer, message->data.result);
		ended++;
	}
	return ended;
}

static void
run_transfers(Transfer *slots, List *exchanges)
{
	int started = 0;
	int ended = 0;

	while (ended < list_length(exchanges))
	{
		int newly_ended;

		for (int i = 0; i < CATALOG_HTTP_CONCURRENCY; i++)
		{
			if (slots[i].http == NULL && started < list_length(exchanges))
				start_transfer(&slots[i], list_nth(exchanges, started++));
		}

		newly_ended = advance();
		ended += newly_ended;
		if (newly_ended == 0)
		{
			pgstat_report_wait_start(PG_WAIT_EXTENSION);
			check_multi(curl_multi_poll(multi, NULL, 0, POLL_MILLISECONDS, NULL));
			pgstat_report_wait_end();
		}
		CHECK_FOR_INTERRUPTS();
	}
}

void
catalog_http_run(List *exchanges)
{
	Transfer *slots = palloc0(sizeof(Transfer) * CATALOG_HTTP_CONCURRENCY);

	if (multi == NULL)
		start_library();
	PG_TRY();
	{
		run_transfers(slots, exchanges);
	}
	PG_FINALLY();
	{
		for (int i = 0; i < CATALOG_HTTP_CONCURRENCY; i++)
			release_transfer(&slots[i]);
	}
	PG_END_TRY();
	pfree(slots);
}
