/*
 * thrift.c
 *		Serving the Hive Metastore's protocol.
 *
 * A client has one request at a time: it is received whole, served, and its reply
 * sent, and only then is the next looked at.  A long reply starts on its way while
 * the rest is coming, but the end of every reply is held until the transaction has
 * committed.  So a client that has read a whole reply can rely on it.
 *
 * Callbacks only change a client's state.  proceed() then does whatever can be
 * done without blocking, and is the only function that frees a client.
 */
#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/limits.h"
#include "formats/thrift_scan.h"
#include "gateway/front.h"
#include "gateway/metrics.h"
#include "gateway/net.h"
#include "gateway/pool.h"
#include "gateway/spool.h"

/* How many reads and writes a client gets before the others have their turn. */
#define STEPS_PER_TURN 16

typedef enum ClientState
{
	CLIENT_GREETING,
	CLIENT_RECEIVING,
	CLIENT_WAITING, /* the pool has its job */
	CLIENT_REPLYING
} ClientState;

typedef struct Client
{
	GatewaySocket socket;
	LIST_ENTRY(Client) link;
	struct sockaddr_storage address;
	char role[GATEWAY_ROLE_BYTES];
	char *claimed_user;
	ClientState state;
	bool is_closed;
	bool closes_after_reply;
	bool may_have_input;
	int64_t last_progress;
	GatewaySpool unscanned; /* what came behind the request */

	/* The current request. */
	int64_t began; /* 0 until its first byte */
	ThriftScanner scanner;
	GatewaySpool request;
	GatewayJob job;
	GatewaySpool reply;
	GatewayOutcome outcome;
	const char *problem;   /* why the reply could not be kept */
	int64_t reply_length;  /* -1 until the first row */
	int64_t reply_missing; /* bytes that the database has yet to send */
	bool reply_has_left;   /* some of it, so it cannot be taken back */
} Client;

static GatewayWatch listener;
static LIST_HEAD(, Client) clients = LIST_HEAD_INITIALIZER(clients);
static bool is_stopping;

/* The gateway's own replies are made here. */
static ThriftWriter writer = {.resize = gateway_resize};

static void proceed(Client *client);

static void
record(const Client *client, GatewayOutcome outcome, const char *problem)
{
	char peer[GATEWAY_ADDRESS_BYTES] = "";

	if (problem != NULL || gateway_options.verbose)
		gateway_format_address((const struct sockaddr *) &client->address, peer);
	gateway_record(&(GatewayRecord){GATEWAY_THRIFT, outcome,
									client->began ? client->began : gateway_now(), peer,
									client->scanner.name, problem});
}

/* The struct lives on for as long as the pool has its job. */
static void
disconnect(Client *client)
{
	if (client->is_closed)
		return;
	if (client->state == CLIENT_WAITING && gateway_abandon(&client->job))
	{
		record(client, GATEWAY_ABANDONED, NULL);
		client->state = CLIENT_REPLYING;
	}
	client->is_closed = true;
	gateway_socket_close(&client->socket);
	gateway_spool_clear(&client->reply);
	gateway_gauges.clients[GATEWAY_THRIFT]--;
}

/* Disconnects a client for a fault of its own. */
static void
expel(Client *client, const char *reason)
{
	char peer[GATEWAY_ADDRESS_BYTES];

	gateway_format_address((const struct sockaddr *) &client->address, peer);
	gateway_log("thrift %s disconnected: %s", peer, reason);
	disconnect(client);
}

static void
await_request(Client *client)
{
	gateway_spool_clear(&client->request);
	catalog_thrift_scan_begin(&client->scanner, CATALOG_MAX_REQUEST_BYTES);
	client->state = CLIENT_RECEIVING;
	client->began = 0;
	client->problem = NULL;
	client->reply_has_left = false;
	if (client->closes_after_reply)
		disconnect(client);
}

static void
add_to_reply(Client *client, const void *data, size_t length)
{
	if (client->problem == NULL && !gateway_spool_append(&client->reply, data, length))
		client->problem =
			"the call was made, but the gateway has no room for its reply";
}

static void
begin_reply(Client *client, int64_t length)
{
	uint32_t frame = htobe32((uint32_t) length);

	if (!client->scanner.is_framed)
		return;
	if (length > INT32_MAX)
		client->problem = "the reply is too large for a frame";
	add_to_reply(client, &frame, sizeof(frame));
}

static void
send_reply(Client *client)
{
	gateway_spool_clear(&client->request);
	client->state = CLIENT_REPLYING;
	client->last_progress = gateway_now();
}

static ThriftMessage
message_for(const Client *client, ThriftMessageKind kind)
{
	const ThriftScanner *call = &client->scanner;

	return (ThriftMessage){
		kind, {(const uint8_t *) call->name, call->name_length}, call->sequence};
}

/* Replies with what the writer holds, in place of anything else. */
static void
send_written_reply(Client *client)
{
	client->problem = NULL;
	gateway_spool_clear(&client->reply);
	begin_reply(client, (int64_t) writer.length);
	add_to_reply(client, writer.data, writer.length);
	writer.length = 0;
	send_reply(client);
	if (client->problem != NULL)
		expel(client, client->problem);
}

/* Answers with a TApplicationException if that is possible, or else hangs up. */
static void
fail(Client *client, GatewayOutcome outcome, ThriftFailure failure, const char *text)
{
	ThriftMessage call = message_for(client, THRIFT_CALL);

	record(client, outcome, text);
	if (client->reply_has_left || !client->scanner.has_header)
	{
		disconnect(client);
		return;
	}
	catalog_thrift_write_failure(&writer, &call, failure, text);
	send_written_reply(client);
}

/* A result is field 0 of a reply, or nothing; any other field is an exception. */
static GatewayOutcome
judge_reply(const Client *client, const uint8_t *start, size_t length)
{
	size_t field = 12 + client->scanner.name_length;

	if (length <= field || start[3] != THRIFT_REPLY ||
		(length > field + 2 && gateway_load_be(start + field + 1, 2) != 0))
		return GATEWAY_REFUSED;
	return GATEWAY_OK;
}

/* The first row is the reply's length and the ids of file work; the rest, the reply. */
static void
take_row(GatewayJob *job, const PGresult *row)
{
	Client *client = gateway_owner(Client, job, job);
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
	else if (!client->is_closed)
	{
		if (client->reply_missing == client->reply_length)
			client->outcome = judge_reply(client, data, length);
		if (gateway_spool_length(&client->reply) == 0)
			client->last_progress = gateway_now();
		client->reply_missing -= (int64_t) length;
		add_to_reply(client, data, length);
		if (client->reply_missing > 0)
			proceed(client);
	}
}

static void
job_done(GatewayJob *job)
{
	Client *client = gateway_owner(Client, job, job);
	bool is_denied =
		job->result == GATEWAY_JOB_ROLLED_BACK && strcmp(job->sqlstate, "42501") == 0;

	client->state = CLIENT_REPLYING;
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
	proceed(client);
}

static bool
is_called(const Client *client, const char *name)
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
submit(Client *client, Bytes request)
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
set_ugi(Client *client, Bytes request)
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
serve_request(Client *client)
{
	Bytes request;

	/* Older clients send "shutdown" as a call, but they too read no reply. */
	if (client->scanner.kind == THRIFT_ONEWAY || is_called(client, "shutdown"))
	{
		await_request(client);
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
static size_t
take_input(Client *client, Bytes input)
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

/* The steps below return the event to wait for, or 0 to go on. */
static uint32_t
wait_or_disconnect(Client *client, ssize_t result)
{
	if (result == GATEWAY_WOULD_BLOCK)
		return client->socket.waits_for;
	if (client->socket.error != NULL)
		expel(client, client->socket.error);
	disconnect(client);
	return 0;
}

static uint32_t
greet(Client *client)
{
	ssize_t result = gateway_socket_handshake(&client->socket);
	const char *fault;

	if (result < 0)
		return wait_or_disconnect(client, result);
	fault = gateway_identify(client->socket.tls, client->role);
	if (fault != NULL)
		expel(client, fault);
	await_request(client);
	return 0;
}

static uint32_t
receive(Client *client)
{
	static uint8_t buffer[64 << 10];
	ssize_t length;
	size_t used;

	if (gateway_spool_length(&client->unscanned) > 0)
	{
		Bytes input = gateway_spool_peek(&client->unscanned);

		if (input.length == 0)
			expel(client, "could not read a temporary file");
		else
			gateway_spool_consume(&client->unscanned, take_input(client, input));
		return 0;
	}
	if (is_stopping && client->began == 0)
	{
		disconnect(client);
		return 0;
	}

	/* A read that finds nothing would cost every request a system call. */
	if (!client->may_have_input && !gateway_socket_has_buffered_input(&client->socket))
		return EPOLLIN;
	length = gateway_socket_read(&client->socket, buffer, sizeof(buffer));
	client->may_have_input = length == sizeof(buffer);
	if (length < 0)
		return wait_or_disconnect(client, length);

	used = take_input(client, (Bytes){buffer, length});
	if (!gateway_spool_append(&client->unscanned, buffer + used, length - used))
		expel(client, "the gateway has no room for the request");
	return 0;
}

static uint32_t
transmit(Client *client)
{
	Bytes pending = gateway_spool_peek(&client->reply);
	ssize_t written;

	if (pending.length == 0)
	{
		expel(client, "could not read a temporary file");
		return 0;
	}
	client->reply_has_left = true;
	written = gateway_socket_write(&client->socket, pending);
	if (written < 0)
		return wait_or_disconnect(client, written);
	gateway_spool_consume(&client->reply, written);
	client->last_progress = gateway_now();
	return 0;
}

static bool
may_transmit(const Client *client)
{
	if (gateway_spool_length(&client->reply) == 0)
		return false;
	return client->state == CLIENT_REPLYING ||
		   (client->reply_missing > 0 && client->reply_missing < client->reply_length &&
			client->problem == NULL && client->job.file_work == NULL);
}

static uint32_t
step(Client *client)
{
	if (may_transmit(client))
		return transmit(client);
	switch (client->state)
	{
		case CLIENT_GREETING:
			return greet(client);
		case CLIENT_RECEIVING:
			return receive(client);
		case CLIENT_WAITING:
			/* Few clients send early, so input is ignored only once there is some. */
			return client->may_have_input ? EPOLLRDHUP : EPOLLIN;
		case CLIENT_REPLYING:
			await_request(client);
			break;
	}
	return 0;
}

static void
proceed(Client *client)
{
	uint32_t events = 0;

	for (int i = 0; i < STEPS_PER_TURN && events == 0 && !client->is_closed; i++)
		events = step(client);

	/* One whose turn is up is called again as soon as it could be written to. */
	if (!client->is_closed)
		gateway_watch(&client->socket.watch,
					  (events != 0 ? events : EPOLLIN | EPOLLOUT) | EPOLLRDHUP);
	else if (client->state != CLIENT_WAITING)
	{
		gateway_spool_clear(&client->request);
		gateway_spool_clear(&client->reply);
		gateway_spool_clear(&client->unscanned);
		LIST_REMOVE(client, link);
		free(client->claimed_user);
		free(client);
	}
}

static void
client_ready(GatewayWatch *watch, uint32_t events)
{
	Client *client = gateway_owner(Client, socket.watch, watch);

	client->may_have_input |= (events & EPOLLIN) || client->state == CLIENT_RECEIVING;
	if (events & (EPOLLRDHUP | EPOLLHUP | EPOLLERR))
		disconnect(client);
	proceed(client);
}

static void
accept_client(GatewayWatch *watch, uint32_t events)
{
	struct sockaddr_storage address;
	socklen_t length = sizeof(address);
	int fd = accept4(watch->fd, (struct sockaddr *) &address, &length,
					 SOCK_NONBLOCK | SOCK_CLOEXEC);
	Client *client;

	if (fd < 0)
	{
		/* Trying again at once would spin, so that is left to the next tick. */
		if (errno == EMFILE || errno == ENFILE || errno == ENOBUFS || errno == ENOMEM)
		{
			gateway_log("could not accept a client: %s", strerror(errno));
			gateway_watch(watch, 0);
		}
		return;
	}

	client = gateway_allocate(sizeof(Client));
	client->socket.watch = (GatewayWatch){.fd = fd, .ready = client_ready};
	client->address = address;
	client->last_progress = gateway_now();
	client->may_have_input = true;
	LIST_INSERT_HEAD(&clients, client, link);
	if (++gateway_gauges.clients[GATEWAY_THRIFT] > (size_t) gateway_options.max_clients)
		expel(client, "there are too many clients");
	else
		client->socket.tls = gateway_tls_session(fd);
	proceed(client);
}

static void
start(int fd)
{
	listener = (GatewayWatch){.fd = fd, .ready = accept_client};
	gateway_watch(&listener, EPOLLIN);
}

/* Engines keep connections for hours, so only a stall within a request counts. */
static bool
is_stalled(const Client *client)
{
	bool has_the_move = client->state == CLIENT_GREETING || may_transmit(client) ||
						(client->state == CLIENT_RECEIVING && client->began != 0);

	return has_the_move && gateway_now() - client->last_progress >
							   gateway_options.timeout_seconds * GATEWAY_SECOND;
}

static void
tick(void)
{
	Client *next;

	if (!is_stopping)
		gateway_watch(&listener, EPOLLIN);
	for (Client *client = LIST_FIRST(&clients); client != NULL; client = next)
	{
		next = LIST_NEXT(client, link);
		if (client->is_closed)
			continue;
		if (is_stalled(client))
			expel(client, "the client has stalled");
		else if (is_stopping && client->began == 0)
			disconnect(client);
		else
			continue;
		proceed(client);
	}
}

static void
stop(void)
{
	is_stopping = true;
	gateway_watch(&listener, 0);
	close(listener.fd);
	tick();
}

static bool
is_idle(void)
{
	return LIST_EMPTY(&clients);
}

const GatewayFront gateway_thrift_front = {
	.name = "Thrift", .start = start, .tick = tick, .stop = stop, .is_idle = is_idle};
