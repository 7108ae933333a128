/*
 * serve.c
 *		serve_rest(): one request of Iceberg's REST protocol in, its reply out.
 *
 * A request runs in a subtransaction, so that its error can become a reply, and
 * so that an error reply means that nothing was changed.  Only a cancellation is
 * raised.
 */
#include "postgres.h"

#include "access/htup_details.h"
#include "access/xact.h"
#include "funcapi.h"
#include "miscadmin.h"

#include "api/rest/rest.h"
#include "base/arguments.h"
#include "base/arrays.h"
#include "base/error.h"
#include "base/limits.h"
#include "base/text.h"
#include "model/file_work.h"
#include "model/identity.h"
#include "model/kept_reply.h"

PG_FUNCTION_INFO_V1(catalog_sql_serve_rest);

typedef struct Exchange
{
	RestCall call;
	const char *role;
	const char *token;
} Exchange;

static void
discard_files(RestCall *call)
{
	List *written = call->written;

	call->written = NIL;
	catalog_metadata_discard(written);
}

/* Turns the work's error into the reply, and removes the files that it wrote. */
static void
attempt(RestCall *call, void (*work)(void *arg), void *arg)
{
	MemoryContext context = CurrentMemoryContext;
	ErrorData *volatile error = NULL;

	PG_TRY();
	{
		error = catalog_try(work, arg);
	}
	PG_CATCH();
	{
		/* The subtransaction has been rolled back, so it is safe to go on a little. */
		error = catalog_catch_error(context, ERRCODE_QUERY_CANCELED);
	}
	PG_END_TRY();

	if (error == NULL)
		return;
	discard_files(call);
	if (error->sqlerrcode == ERRCODE_QUERY_CANCELED)
		ReThrowError(error);
	catalog_rest_reply_error(call, error);
}

static void
run_handler(void *arg)
{
	RestCall *call = arg;

	call->route->handler(call);

	/* A cancel may have come during an fsync, and the files can still be removed. */
	CHECK_FOR_INTERRUPTS();
}

/* Trying again may help after a failure of ours, or once a privilege is granted. */
static bool
is_final(int status)
{
	return status < 500 && status != 403;
}

static void
run_once(RestCall *call, const char *key)
{
	CatalogKeptReply kept = catalog_reply_claim(
		catalog_fold(key),
		psprintf("%s %s %s", call->method, call->target, catalog_rest_content(call)));

	if (kept.is_of_another_request)
		catalog_rest_fail(call, 422, "UnprocessableEntityException",
						  "The Idempotency-Key has been used for another request");
	if (kept.status != 0)
	{
		call->status = kept.status;
		call->reply = kept.body;
		return;
	}

	attempt(call, run_handler, call);
	kept.status = call->status;
	kept.body = call->reply;
	if (is_final(call->status))
		catalog_reply_keep(&kept);
}

static bool
may_change(const RestCall *call)
{
	return !XactReadOnly && !(call->route->flags & (REST_NO_ROLE | REST_READS)) &&
		   (strcmp(call->method, "POST") == 0 || strcmp(call->method, "DELETE") == 0);
}

static void
answer(void *arg)
{
	Exchange *exchange = arg;
	RestCall *call = &exchange->call;
	const char *key = catalog_rest_header(call, "idempotency-key");

	if (call->content.length > CATALOG_MAX_REQUEST_BYTES)
		catalog_rest_fail(call, 413, "BadRequestException", "The request is too large");
	catalog_rest_route(call);
	if (!(call->route->flags & REST_NO_ROLE))
		catalog_act_as(exchange->role, exchange->token);

	if (key != NULL && *key != '\0' && may_change(call))
		run_once(call, key);
	else
		run_handler(call);
}

static ArrayType *
recorded_work(void)
{
	List *work = catalog_work_recorded();
	Datum *ids = palloc_array(Datum, list_length(work));
	ListCell *cell;

	foreach(cell, work)
		ids[foreach_current_index(cell)] = Int64GetDatum(*(int64 *) lfirst(cell));
	return catalog_make_array(ids, NULL, list_length(work), INT8OID);
}

/* Called in FROM, we are handed what would be costly to work out again. */
static TupleDesc
result_desc(FunctionCallInfo fcinfo)
{
	ReturnSetInfo *caller = (ReturnSetInfo *) fcinfo->resultinfo;
	TupleDesc desc;

	if (caller != NULL && IsA(caller, ReturnSetInfo) && caller->expectedDesc != NULL)
		return BlessTupleDesc(caller->expectedDesc);
	if (get_call_result_type(fcinfo, NULL, &desc) != TYPEFUNC_COMPOSITE)
		elog(ERROR, "return type must be a row type");
	return desc;
}

static Datum
result_row(FunctionCallInfo fcinfo, RestCall *call)
{
	const char *body = "";
	TupleDesc desc = result_desc(fcinfo);

	if (call->reply != NULL && strcmp(call->method, "HEAD") != 0)
	{
		body = pg_server_to_any(call->reply, (int) strlen(call->reply), PG_UTF8);
		catalog_rest_add_header(call, "Content-Type", "application/json");
	}
	return HeapTupleGetDatum(heap_form_tuple(
		desc,
		(Datum[]){Int32GetDatum(call->status),
				  PointerGetDatum(catalog_strings_array(call->reply_headers)),
				  CStringGetTextDatum(body), PointerGetDatum(recorded_work())},
		(bool[4]){false}));
}

Datum
catalog_sql_serve_rest(PG_FUNCTION_ARGS)
{
	Exchange *exchange = palloc0(sizeof(Exchange));
	RestCall *call = &exchange->call;

	call->method = catalog_required_text(fcinfo, 0);
	call->target = catalog_required_text(fcinfo, 1);
	call->headers = catalog_optional_texts(fcinfo, 2);
	call->content = (Bytes){(const uint8 *) "", 0};
	if (!PG_ARGISNULL(3))
	{
		bytea *content = PG_GETARG_BYTEA_PP(3);

		call->content =
			(Bytes){(const uint8 *) VARDATA_ANY(content), VARSIZE_ANY_EXHDR(content)};
	}
	call->status = 204;
	exchange->role = catalog_optional_text(fcinfo, 4);
	exchange->token = catalog_optional_text(fcinfo, 5);

	attempt(call, answer, exchange);
	return result_row(fcinfo, call);
}
