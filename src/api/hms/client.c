/*
 * client.c
 *		Calling a metastore: another one over a socket, or this one directly.
 *
 * Only for methods that read, since a call whose connection is lost is repeated.
 * An error of class 08 means that the peer is of no further use.  Any other is
 * about the one call, and the next will connect again if it must.
 */
#include "postgres.h"

#include "port/pg_bswap.h"
#include "utils/memutils.h"
#include "utils/snapmgr.h"

#include "api/hms/client.h"
#include "api/hms/serve.h"
#include "base/limits.h"
#include "base/query.h"
#include "formats/thrift_scan.h"

/* Of a list that is visited as it arrives.  Other replies are held to a request's. */
#define MAX_STREAM_BYTES PG_INT32_MAX

/* In a row.  Halving a batch down to one bad object can take eleven. */
#define MAX_LOST_CALLS 24

/* The version, the length of the name, and the sequence number. */
#define MESSAGE_HEADER_BYTES 12

/* A field's type and id; then a list's type of element and count. */
#define FIELD_HEADER_BYTES 3
#define LIST_HEADER_BYTES 5

typedef struct Call
{
	HmsPeer *peer;
	const HmsQuestion *question;
	const HmsMethod *method;
	StringInfoData reply;
	MemoryContext scratch; /* for the visitor */
	bool has_visited;
} Call;

typedef struct Failure
{
	char *message;
	int32 reason;
} Failure;

static const ThriftMember *const failure_members =
	THRIFT_MEMBERS(THRIFT_OPTIONAL(Failure, 1, message, &catalog_thrift_text),
				   THRIFT_OPTIONAL(Failure, 2, reason, &catalog_thrift_i32));

/* Given no socket, the peer is this catalog, as engines see it. */
HmsPeer *
catalog_hms_peer(HmsSocket *socket)
{
	HmsPeer *peer = palloc(sizeof(HmsPeer));

	*peer = (HmsPeer){socket, .has_catalogs = true, .context = CurrentMemoryContext};
	return peer;
}

static const char *
peer_name(const HmsPeer *peer)
{
	return peer->socket ? psprintf("metastore \"%s\"", peer->socket->uri)
						: "this catalog";
}

/* A first call fails when the two ends do not speak the same way. */
static int
hint_at_transport(const HmsPeer *peer)
{
	return peer->has_answered
			   ? 0
			   : errhint("The source must be a Hive Metastore that takes the unframed "
						 "binary protocol, without Kerberos, SASL or TLS.");
}

pg_noreturn static void
report_garbage(const Call *call, const char *problem)
{
	ereport(ERROR, (errcode(ERRCODE_PROTOCOL_VIOLATION),
					errmsg("invalid reply from %s to %s: %s", peer_name(call->peer),
						   call->method->name, problem),
					hint_at_transport(call->peer)));
}

static void
visit_element(Call *call, void *element)
{
	MemoryContext previous = MemoryContextSwitchTo(call->scratch);

	call->has_visited = true;
	call->question->visit(element, call->question->arg);
	MemoryContextSwitchTo(previous);
	MemoryContextReset(call->scratch);
}

/* Visits the text or struct that the input starts with, if all of it is there. */
static bool
take_element(Call *call, const ThriftType *type, Bytes *input)
{
	ThriftReader reader = catalog_hms_reader(*input);
	MemoryContext previous = MemoryContextSwitchTo(call->scratch);
	void *element = palloc0(type->size);
	bool is_whole = catalog_thrift_read_value(&reader, type, element);

	MemoryContextSwitchTo(previous);
	if (is_whole)
	{
		visit_element(call, element);
		*input = (Bytes){reader.in.next, reader.in.left};
	}
	return is_whole;
}

/*
 * If the reply is a bare list, visits the elements that have arrived and cuts them
 * out, which leaves the beginning of a reply with a shorter list.
 */
static void
drain_list(Call *call)
{
	const ThriftType *type = call->method->result->element;
	const char expected[] = {THRIFT_WIRE_LIST, 0, 0, (char) type->wire};
	StringInfo reply = &call->reply;
	size_t field = MESSAGE_HEADER_BYTES + strlen(call->method->name);
	size_t first = field + FIELD_HEADER_BYTES + LIST_HEADER_BYTES;
	uint32 count;
	Bytes rest;

	if ((size_t) reply->len < first ||
		memcmp(reply->data + field, expected, sizeof(expected)) != 0)
		return;
	memcpy(&count, reply->data + first - sizeof(count), sizeof(count));
	rest = (Bytes){(uint8 *) reply->data + first, reply->len - first};
	for (count = pg_ntoh32(count); count > 0 && take_element(call, type, &rest);)
		count--;

	count = pg_hton32(count);
	memcpy(reply->data + first - sizeof(count), &count, sizeof(count));
	memmove(reply->data + first, rest.data, rest.length);
	reply->len = (int) (first + rest.length);
}

/* Checks what the reply has gained since it had this length. */
static void
absorb(Call *call, ThriftScanner *scanner, int start)
{
	StringInfo reply = &call->reply;
	Bytes fresh = {(uint8 *) reply->data + start, reply->len - start};
	size_t used = catalog_thrift_scan(scanner, fresh);

	if (scanner->is_framed)
		report_garbage(call, "the protocol is not Thrift's strict binary one");
	if (scanner->error != NULL)
		report_garbage(call, scanner->error);
	if (reply->len > CATALOG_MAX_REQUEST_BYTES)
		report_garbage(call, "the message is too large");
	if (used < fresh.length)
		report_garbage(call, "more follows the message");
	if (!scanner->has_header)
		return;
	if ((scanner->kind != THRIFT_REPLY && scanner->kind != THRIFT_EXCEPTION) ||
		scanner->sequence != call->peer->sequence ||
		strcmp(scanner->name, call->method->name) != 0)
		report_garbage(call, "the message does not answer the call");
	if (call->question->visit != NULL && scanner->kind == THRIFT_REPLY)
		drain_list(call);
}

static Bytes
encode_request(const Call *call)
{
	const HmsMethod *method = call->method;
	ThriftWriter out = catalog_hms_writer();
	Bytes name = {(const uint8 *) method->name, strlen(method->name)};

	catalog_thrift_write_message(
		&out, &(ThriftMessage){THRIFT_CALL, name, ++call->peer->sequence});
	if (method->arguments != NULL)
		catalog_thrift_write_members(&out, method->arguments,
									 call->question->arguments);
	catalog_thrift_write_stop(&out);
	return (Bytes){out.data, out.length};
}

/* The call sees all that the transaction has done so far. */
static HmsExchange *
call_ourselves(Bytes request)
{
	HmsExchange *exchange;

	PushActiveSnapshot(catalog_snapshot(CATALOG_SEE_CURRENT));
	exchange = catalog_hms_answer(request);
	PopActiveSnapshot();
	return exchange;
}

/* Sends the call and takes in its reply.  Returns false if the connection is lost. */
static bool
exchange(Call *call)
{
	HmsPeer *peer = call->peer;
	Bytes request = encode_request(call);
	HmsExchange *own = peer->socket ? NULL : call_ourselves(request);
	ThriftScanner scanner;

	if (own == NULL && peer->is_amid_call)
		catalog_hms_disconnect(peer->socket);
	peer->is_amid_call = true;
	if (own == NULL && !catalog_hms_send(peer->socket, request))
		return false;

	initStringInfo(&call->reply);
	catalog_thrift_scan_begin(
		&scanner, call->question->visit ? MAX_STREAM_BYTES : CATALOG_MAX_REQUEST_BYTES);
	while (!scanner.is_complete)
	{
		int start = call->reply.len;

		if (own ? !catalog_hms_read_answer(own, &call->reply)
				: !catalog_hms_receive(peer->socket, &call->reply))
			return false;
		absorb(call, &scanner, start);
	}
	peer->is_amid_call = false;
	peer->has_answered = true;
	return true;
}

/*
 * Hive hangs up when it cannot encode an object.  That must not keep us from all
 * the others, so the peer is given up only if it answers nothing, or nothing else.
 */
pg_noreturn static void
report_lost_connection(const Call *call)
{
	Call ping = {call->peer, &(HmsQuestion){0}, &(HmsMethod){"getStatus"}};
	bool is_alive = call->peer->has_answered &&
					++call->peer->lost_calls < MAX_LOST_CALLS && exchange(&ping);

	ereport(ERROR,
			(errcode(is_alive ? ERRCODE_SYSTEM_ERROR : ERRCODE_CONNECTION_FAILURE),
			 errmsg("%s closed the connection during %s", peer_name(call->peer),
					call->method->name),
			 hint_at_transport(call->peer)));
}

/* Reads the exception that the reply holds, if any: it is a field other than 0. */
static bool
read_failure(ThriftReader *reader, Failure *failure)
{
	ThriftMessage message;
	const uint8 *field;

	(void) catalog_thrift_read_message(reader, &message);
	field = reader->in.next;
	if (message.kind == THRIFT_REPLY)
	{
		if (field[0] != THRIFT_WIRE_STRUCT || (field[1] == 0 && field[2] == 0))
			return false;
		(void) bytes_take(&reader->in, FIELD_HEADER_BYTES);
	}
	catalog_hms_read(reader, failure_members, failure);
	if (message.kind == THRIFT_REPLY)
		failure->reason = THRIFT_INTERNAL_ERROR;
	return true;
}

static void
read_result(Call *call, ThriftReader *reader)
{
	const ThriftType *type = call->method->result;
	size_t size = type->form == THRIFT_AS_STRUCT ? sizeof(void *) : type->size;
	ThriftMember result[2] = {
		{call->method->wrapped_in, type, THRIFT_MUST_HAVE, "result", 0, size}};
	ThriftType wrapper = {THRIFT_WIRE_STRUCT, THRIFT_AS_INLINE, 0, result};
	ThriftMember wrapped[2] = {{0, &wrapper, THRIFT_MUST_HAVE, "result"}};
	ThriftList rest = {0};

	catalog_hms_read(reader, call->method->wrapped_in ? wrapped : result,
					 call->question->visit ? &rest : call->question->result);
	for (int i = 0; i < rest.count; i++)
		visit_element(call, (char *) rest.items + i * type->element->size);
}

/* Returns false if the peer does not know the method. */
static bool
try_method(Call *call)
{
	Failure failure = {0};
	ThriftReader reader;

	if (!exchange(call) && (call->has_visited || !exchange(call)))
		report_lost_connection(call);
	call->peer->lost_calls = 0;

	reader = catalog_hms_reader((Bytes){(uint8 *) call->reply.data, call->reply.len});
	if (!read_failure(&reader, &failure))
		read_result(call, &reader);
	else if (failure.reason == THRIFT_UNKNOWN_METHOD)
		return false;
	else
		ereport(ERROR,
				(errcode(ERRCODE_SYSTEM_ERROR),
				 errmsg("%s refused %s: %s", peer_name(call->peer), call->method->name,
						failure.message ? failure.message : "no reason given")));
	return true;
}

/* Returns false if the question is optional, and the peer knows no form of it. */
bool
catalog_hms_ask(HmsPeer *peer, HmsQuestion question)
{
	Call call = {peer, &question};
	bool is_known = false;

	call.scratch = AllocSetContextCreate(CurrentMemoryContext, "catalog element",
										 ALLOCSET_DEFAULT_SIZES);
	for (call.method = question.forms; call.method->name && !is_known; call.method++)
	{
		if (list_member_ptr(peer->unknown_methods, call.method))
			continue;
		is_known = try_method(&call);
		if (!is_known)
		{
			MemoryContext previous = MemoryContextSwitchTo(peer->context);

			peer->unknown_methods =
				lappend(peer->unknown_methods, (void *) call.method);
			MemoryContextSwitchTo(previous);
		}
	}
	MemoryContextDelete(call.scratch);

	if (!is_known && !question.is_optional)
		ereport(ERROR, (errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
						errmsg("%s does not know the method %s", peer_name(peer),
							   question.forms->name)));
	return is_known;
}
