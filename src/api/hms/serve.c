/*
 * serve.c
 *		serve_thrift(): one call of the Hive Metastore's protocol in, its reply out.
 *
 * The first row of the result is for the gateway: the length of the reply, then
 * the ids of the file work that it must finish after commit, each as a big-endian
 * int64.  The other rows are the reply, or its packed form, in pieces.
 *
 * A method runs in a subtransaction, so that its error can become the exception
 * that it declares.  Only a refused identity or a cancellation is raised.
 */
#include "postgres.h"

#ifdef __GLIBC__
#include <malloc.h>
#endif

#include "funcapi.h"
#include "libpq/pqformat.h"

#include "api/hms/serve.h"
#include "base/arguments.h"
#include "base/error.h"
#include "base/limits.h"
#include "model/file_work.h"
#include "model/identity.h"

PG_FUNCTION_INFO_V1(catalog_sql_serve_thrift);

#define PIECE_BYTES (128 << 10)
#define KEPT_HEAP_BYTES (16 << 20)

struct HmsExchange
{
	HmsCall call;
	ThriftReader reader;
	size_t arguments_size;
	size_t sent; /* of the reply */
};

static void
run_method(void *arg)
{
	HmsExchange *exchange = arg;
	HmsCall *call = &exchange->call;
	void *arguments = palloc0(exchange->arguments_size);

	if (call->method->arguments != NULL)
		catalog_hms_read(&exchange->reader, call->method->arguments, arguments);
	catalog_hms_begin_reply(call);
	call->method->handler(call, arguments);
	catalog_hms_end_reply(call);
}

static void
answer(HmsExchange *exchange)
{
	HmsCall *call = &exchange->call;
	ErrorData *error;

	if (!catalog_thrift_read_message(&exchange->reader, &call->message))
		ereport(ERROR,
				(errcode(ERRCODE_INVALID_BINARY_REPRESENTATION),
				 errmsg("malformed Thrift message: %s", exchange->reader.in.error)));

	/* The first write puts the buffer where no handler's scratch context is. */
	call->out = catalog_hms_writer();
	catalog_thrift_write_stop(&call->out);
	catalog_spool_init(&call->spool);
	catalog_hms_begin_output(call);

	call->method =
		catalog_hms_find_method(call->message.name, &exchange->arguments_size);
	if (call->message.kind != THRIFT_CALL)
		catalog_thrift_write_failure(&call->out, &call->message,
									 THRIFT_INVALID_MESSAGE_TYPE,
									 "the message is not a call");
	else if (call->method == NULL)
		catalog_hms_reply_unknown(call);
	else if ((error = catalog_try(run_method, exchange)) != NULL)
		catalog_hms_reply_error(call, error);
	catalog_hms_end_output(call);
	catalog_spool_rewind(&call->spool);
}

/*
 * glibc would give a large call's memory back to the kernel, and the next call would
 * spend up to a fifth of its time on page faults.  glibc sets these very thresholds
 * by itself in a process that happens to free one block of 8 MB.
 */
static void
keep_freed_memory(void)
{
#ifdef __GLIBC__
	static bool is_done = false;

	if (!is_done)
	{
		(void) mallopt(M_MMAP_THRESHOLD, KEPT_HEAP_BYTES / 2);
		(void) mallopt(M_TRIM_THRESHOLD, KEPT_HEAP_BYTES);
		is_done = true;
	}
#endif
}

static HmsExchange *
start_exchange(FunctionCallInfo fcinfo)
{
	HmsExchange *exchange = palloc0(sizeof(HmsExchange));
	bytea *request;

	catalog_require_argument(fcinfo, 0);
	request = PG_GETARG_BYTEA_PP(0);
	if (VARSIZE_ANY_EXHDR(request) > CATALOG_MAX_REQUEST_BYTES)
		ereport(ERROR, (errcode(ERRCODE_PROGRAM_LIMIT_EXCEEDED),
						errmsg("the request is too large"),
						errdetail("A request can have at most %d bytes.",
								  CATALOG_MAX_REQUEST_BYTES)));
	exchange->reader = catalog_hms_reader(
		(Bytes){(const uint8 *) VARDATA_ANY(request), VARSIZE_ANY_EXHDR(request)});

	exchange->call.packing.is_wanted = catalog_optional_flag(fcinfo, 3);

	keep_freed_memory();
	catalog_act_as(catalog_optional_text(fcinfo, 1), NULL);
	catalog_set_claimed_user(catalog_optional_text(fcinfo, 2));
	answer(exchange);
	catalog_act_as_caller();
	return exchange;
}

static bytea *
header(const HmsCall *call)
{
	List *work = catalog_work_recorded();
	StringInfoData buffer;
	ListCell *cell;

	pq_begintypsend(&buffer);
	pq_sendint64(&buffer, call->spool.length + call->out.length + call->packing.saved);
	foreach(cell, work)
		pq_sendint64(&buffer, *(int64 *) lfirst(cell));
	return pq_endtypsend(&buffer);
}

/* NULL after the last. */
static bytea *
next_piece(HmsExchange *exchange)
{
	HmsCall *call = &exchange->call;
	size_t length =
		Min(call->spool.length + call->out.length - exchange->sent, PIECE_BYTES);
	bytea *piece = palloc(VARHDRSZ + length);
	size_t spooled = catalog_spool_read(&call->spool, VARDATA(piece), length);

	if (spooled > 0)
		length = spooled;
	else
		memcpy(VARDATA(piece), call->out.data + (exchange->sent - call->spool.length),
			   length);
	exchange->sent += length;
	SET_VARSIZE(piece, VARHDRSZ + length);
	return length > 0 ? piece : NULL;
}

/* As whoever is acting, and under the active snapshot. */
HmsExchange *
catalog_hms_answer(Bytes request)
{
	HmsExchange *exchange = palloc0(sizeof(HmsExchange));

	exchange->reader = catalog_hms_reader(request);
	answer(exchange);
	return exchange;
}

/* Appends the next piece of the reply.  Returns false if there is none. */
bool
catalog_hms_read_answer(HmsExchange *exchange, StringInfo reply)
{
	HmsCall *call = &exchange->call;
	bytea *piece = next_piece(exchange);

	if (piece == NULL)
		return false;
	appendBinaryStringInfo(reply, VARDATA(piece), (int) VARSIZE_ANY_EXHDR(piece));
	pfree(piece);
	if (exchange->sent == call->spool.length + call->out.length)
	{
		exchange->sent = call->out.length;
		catalog_spool_discard(&call->spool);
	}
	return true;
}

/* For a caller that does not fetch every row. */
static void
abandon(Datum arg)
{
	catalog_spool_discard((CatalogSpool *) DatumGetPointer(arg));
}

Datum
catalog_sql_serve_thrift(PG_FUNCTION_ARGS)
{
	FuncCallContext *rows =
		SRF_IS_FIRSTCALL() ? SRF_FIRSTCALL_INIT() : SRF_PERCALL_SETUP();
	ExprContext *econtext = ((ReturnSetInfo *) fcinfo->resultinfo)->econtext;
	HmsExchange *exchange = rows->user_fctx;
	bytea *piece;

	if (exchange == NULL)
	{
		MemoryContext context = MemoryContextSwitchTo(rows->multi_call_memory_ctx);

		rows->user_fctx = exchange = start_exchange(fcinfo);
		MemoryContextSwitchTo(context);
		RegisterExprContextCallback(econtext, abandon,
									PointerGetDatum(&exchange->call.spool));
		SRF_RETURN_NEXT(rows, PointerGetDatum(header(&exchange->call)));
	}

	piece = next_piece(exchange);
	if (piece != NULL)
		SRF_RETURN_NEXT(rows, PointerGetDatum(piece));
	UnregisterExprContextCallback(econtext, abandon,
								  PointerGetDatum(&exchange->call.spool));
	catalog_spool_discard(&exchange->call.spool);
	SRF_RETURN_DONE(rows);
}
