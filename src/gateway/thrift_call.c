/*
 * thrift_call.c
 *		One call of the Hive Metastore's protocol, from its bytes to those of its reply.
 *
 * A long reply starts on its way while the rest is coming, but the end of every reply
 * is held until the transaction has committed.  So a client that has read a whole
 * reply can rely on it.
 */
#include <stdlib.h>

#include "base/limits.h"
#include "gateway/metrics.h"
#include "gateway/thrift.h"

/* A piece may unpack to far more than this, and would then fill the spool's memory. */
#define SEND_BYTES (120 << 10)

/* The gateway's own replies are made here. */
static ThriftWriter writer = {.resize = gateway_resize};

static void
record(const ThriftClient *client, GatewayOutcome outcome, const char *problem)
{
	char peer[GATEWAY_ADDRESS_BYTES] = "";

	if (problem != NULL || gateway_options.verbose)
		gateway_format_address((const struct sockaddr *) &client->address, peer);
	gateway_record(&(GatewayRecord){GATEWAY_THRIFT, outcome,
									client->began ? client->began : gateway_now(), peer,
									client->scanner.name, problem});
}

static void
add_to_reply(ThriftClient *client, const void *data, size_t length)
{
	if (client->problem == NULL && !gateway_spool_append(&client->reply, data, length))
		client->problem =
			"the call was made, but the gateway has no room for its reply";
}

static void
begin_reply(ThriftClient *client, int64_t length)
{
	uint32_t frame = htobe32((uint32_t) length);

	if (!client->scanner.is_framed)
		return;
	if (length > INT32_MAX)
		client->problem = "the reply is too large for a frame";
	add_to_reply(client, &frame, sizeof(frame));
}

static void
send_reply(ThriftClient *client)
{
	gateway_spool_clear(&client->request);
	client->state = CLIENT_REPLYING;
	client->last_progress = gateway_now();
}

static ThriftMessage
message_for(const ThriftClient *client, ThriftMessageKind kind)
{
	const ThriftScanner *call = &client->scanner;

	return (ThriftMessage){
		kind, {(const uint8_t *) call->name, call->name_length}, call->sequence};
}

/* Replies with what the writer holds, in place of anything else. */
static void
send_written_reply(ThriftClient *client)
{
	client->problem = NULL;
	gateway_spool_clear(&client->reply);
	begin_reply(client, (int64_t) writer.length);
	add_to_reply(client, writer.data, writer.length);
	writer.length = 0;
	send_reply(client);
	if (client->problem != NULL)
		gateway_thrift_expel(client, client->problem);
}

/* Answers with a TApplicationException if that is possible, or else hangs up. */
static void
fail(ThriftClient *client, GatewayOutcome outcome, ThriftFailure failure,
	 const char *text)
{
	ThriftMessage call = message_for(client, THRIFT_CALL);

	record(client, outcome, text);
	if (client->reply_has_left || !client->scanner.has_header)
	{
		gateway_thrift_disconnect(client);
		return;
	}
	catalog_thrift_write_failure(&writer, &call, failure, text);
	send_written_reply(client);
}

/* A result is field 0 of a reply, or nothing; any other field is an exception. */
static GatewayOutcome
judge_reply(const ThriftClient *client, const uint8_t *start, size_t length)
{
	size_t field = 12 + client->scanner.name_length;

	if (length <= field || start[3] != THRIFT_REPLY ||
		(length > field + 2 && gateway_load_be(start + field + 1, 2) != 0))
		return GATEWAY_REFUSED;
	return GATEWAY_OK;
}

static void
take_piece(ThriftClient *client, Bytes piece)
{
	size_t unsent = 0;

	if (gateway_spool_length(&client->reply) == 0)
		client->last_progress = gateway_now();
	while (piece.length > 0 && !client->is_closed)
	{
		Bytes run = gateway_unpack(&client->unpacker, &piece);

		if (client->reply_missing == client->reply_length)
			client->outcome = judge_reply(client, run.data, run.length);
		client->reply_missing -= (int64_t) run.length;
		add_to_reply(client, run.data, run.length);
		unsent += run.length;
		if (client->reply_missing > 0 && (unsent >= SEND_BYTES || piece.length == 0))
		{
			gateway_thrift_proceed(client);
			unsent = 0;
		}
	}
}

/* The first row is the reply's length and the ids of file work; the rest, the reply. */
static void
take_row(GatewayJob *job, const PGresult *row)
{
	ThriftClient *client = gateway_owner(ThriftClient, job, job);
	const uint8_t *data = (const uint8_t *) PQgetvalue(row, 0, 0);
	size_t length = PQgetlength(row, 0, 0);

	if (client->reply_length < 0 && length >= 8)
	{
		client->reply_length = client->reply_missing =
			(int64_t) gateway_load_be(data, 8);
		for (size_t at = 8; at + 8 <= length; at += 8)
			gateway_add_file_work(job, (int64_t) gateway_load_be(data + at, 8));
		if (!client->is_closed)
			begin_reply(client, client->reply_length);
	}
	else
		take_piece(client, (Bytes){data, length});
}

static void
job_done(GatewayJob *job)
{
	ThriftClient *client = gateway_owner(ThriftClient, job, job);
	bool is_denied =
		job->result == GATEWAY_JOB_ROLLED_BACK && strcmp(job->sqlstate, "42501") == 0;

	client->state = CLIENT_REPLYING;
	gateway_unpacker_clear(&client->unpacker);
	if (client->is_closed)
		record(client, GATEWAY_ABANDONED, NULL);
	else if (job->result != GATEWAY_JOB_COMMITTED)
		fail(client, is_denied ? GATEWAY_REFUSED : GATEWAY_FAILED,
			 THRIFT_INTERNAL_ERROR, job->message);
	else if (client->problem != NULL || client->reply_missing != 0)
		fail(client, GATEWAY_FAILED, THRIFT_INTERNAL_ERROR,
			 client->problem ? client->problem : "the database's reply is incomplete");
	else
	{
		record(client, client->outcome, NULL);
		send_reply(client);
	}
	gateway_thrift_proceed(client);
}

static bool
is_called(const ThriftClient *client, const char *name)
{
	return client->scanner.name_length == strlen(name) &&
		   strcmp(client->scanner.name, name) == 0;
}

static bool
is_read(const char *method)
{
	return strncmp(method, "get_", 4) == 0 || strncmp(method, "list_", 5) == 0;
}

static void
submit(ThriftClient *client, Bytes request)
{
	client->job =
		(GatewayJob){.protocol = GATEWAY_THRIFT,
					 .parameters = {request, gateway_text_parameter(client->role),
									gateway_text_parameter(client->claimed_user)},
					 .role = client->role,
					 .is_read = is_read(client->scanner.name),
					 .take_row = take_row,
					 .done = job_done};
	client->reply_length = client->reply_missing = -1;
	client->state = CLIENT_WAITING;
	gateway_submit(&client->job);
}

/* Keeps the claim for the connection's later calls, and returns it. */
static void
set_ugi(ThriftClient *client, Bytes request)
{
	static const ThriftMember members[] = {
		{1, &catalog_thrift_bytes, THRIFT_MAY_LACK, "user_name", 0, sizeof(Bytes)},
		{0}};
	ThriftReader reader = catalog_thrift_reader(request, gateway_allocate, NULL);
	ThriftMessage message;
	Bytes user = {(const uint8_t *) "", 0};

	if (!catalog_thrift_read_message(&reader, &message) ||
		!catalog_thrift_read_members(&reader, members, &user) ||
		user.length > CATALOG_MAX_NAME_BYTES || !gateway_is_text(user))
	{
		fail(client, GATEWAY_REFUSED, THRIFT_PROTOCOL_ERROR,
			 "the user's name must be at most 512 bytes of UTF-8");
		return;
	}
	free(client->claimed_user);
	client->claimed_user = gateway_copy(user.data, user.length);

	message.kind = THRIFT_REPLY;
	catalog_thrift_write_message(&writer, &message);
	catalog_thrift_write_field(&writer, THRIFT_WIRE_LIST, 0);
	catalog_thrift_write_value(&writer, &catalog_thrift_texts,
							   &(ThriftList){&client->claimed_user, 1});
	catalog_thrift_write_stop(&writer);
	record(client, GATEWAY_OK, NULL);
	send_written_reply(client);
}

static void
serve_request(ThriftClient *client)
{
	Bytes request;

	/* Older clients send "shutdown" as a call, but they too read no reply. */
	if (client->scanner.kind == THRIFT_ONEWAY || is_called(client, "shutdown"))
	{
		gateway_thrift_await_request(client);
		return;
	}

	if (client->scanner.is_framed)
		gateway_spool_consume(&client->request, THRIFT_FRAME_HEADER_BYTES);
	request = gateway_spool_contents(&client->request);
	if (client->role[0] == '\0')
		fail(client, GATEWAY_REFUSED, THRIFT_INTERNAL_ERROR,
			 "a client certificate is required");
	else if (request.data == NULL)
		fail(client, GATEWAY_FAILED, THRIFT_INTERNAL_ERROR,
			 "the gateway has no room for the request");
	else if (is_called(client, "set_ugi"))
		set_ugi(client, request);
	else
		submit(client, request);
}

/* Returns how much of the input belongs to the current request. */
size_t
gateway_thrift_take_input(ThriftClient *client, Bytes input)
{
	size_t used = catalog_thrift_scan(&client->scanner, input);

	client->last_progress = gateway_now();
	if (client->began == 0)
		client->began = gateway_now();

	/* Past a fault, there is no telling where the next request begins. */
	if (client->scanner.error != NULL)
	{
		client->closes_after_reply = true;
		fail(client, GATEWAY_REFUSED, THRIFT_PROTOCOL_ERROR, client->scanner.error);
	}
	else if (!gateway_spool_append(&client->request, input.data, used))
	{
		client->closes_after_reply = true;
		fail(client, GATEWAY_FAILED, THRIFT_INTERNAL_ERROR,
			 "the gateway has no room for the request");
	}
	else if (client->scanner.is_complete)
		serve_request(client);
	return used;
}

/* For a client that has gone while the pool has its job. */
void
gateway_thrift_abandon(ThriftClient *client)
{
	if (!gateway_abandon(&client->job))
		return;
	record(client, GATEWAY_ABANDONED, NULL);
	client->state = CLIENT_REPLYING;
}
