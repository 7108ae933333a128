/*
 * thrift.c
 *		The connections of the Hive Metastore's clients.
 *
 * A client has one request at a time: it is received whole, served, and its reply
 * sent, and only then is the next looked at.
 *
 * Callbacks only change a client's state.  gateway_thrift_proceed() then does whatever
 * can be done without blocking, and is the only function that frees a client.
 */
#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/limits.h"
#include "gateway/front.h"
#include "gateway/metrics.h"
#include "gateway/thrift.h"

/* How many reads and writes a client gets before the others have their turn. */
#define STEPS_PER_TURN 16

static GatewayWatch listener;
static LIST_HEAD(, ThriftClient) clients = LIST_HEAD_INITIALIZER(clients);
static bool is_stopping;

/* The struct lives on for as long as the pool has its job. */
void
gateway_thrift_disconnect(ThriftClient *client)
{
	if (client->is_closed)
		return;
	if (client->state == CLIENT_WAITING)
		gateway_thrift_abandon(client);
	client->is_closed = true;
	gateway_socket_close(&client->socket);
	gateway_spool_clear(&client->reply);
	gateway_gauges.clients[GATEWAY_THRIFT]--;
}

/* Disconnects a client for a fault of its own. */
void
gateway_thrift_expel(ThriftClient *client, const char *reason)
{
	char peer[GATEWAY_ADDRESS_BYTES];

	gateway_format_address((const struct sockaddr *) &client->address, peer);
	gateway_log("thrift %s disconnected: %s", peer, reason);
	gateway_thrift_disconnect(client);
}

void
gateway_thrift_await_request(ThriftClient *client)
{
	gateway_spool_clear(&client->request);
	catalog_thrift_scan_begin(&client->scanner, CATALOG_MAX_REQUEST_BYTES);
	client->state = CLIENT_RECEIVING;
	client->began = 0;
	client->problem = NULL;
	client->reply_has_left = false;
	if (client->closes_after_reply)
		gateway_thrift_disconnect(client);
}

/* The steps below return the event to wait for, or 0 to go on. */
static uint32_t
wait_or_disconnect(ThriftClient *client, ssize_t result)
{
	if (result == GATEWAY_WOULD_BLOCK)
		return client->socket.waits_for;
	if (client->socket.error != NULL)
		gateway_thrift_expel(client, client->socket.error);
	gateway_thrift_disconnect(client);
	return 0;
}

static uint32_t
greet(ThriftClient *client)
{
	ssize_t result = gateway_socket_handshake(&client->socket);
	const char *fault;

	if (result < 0)
		return wait_or_disconnect(client, result);
	fault = gateway_identify(client->socket.tls, client->role);
	if (fault != NULL)
		gateway_thrift_expel(client, fault);
	gateway_thrift_await_request(client);
	return 0;
}

static uint32_t
receive(ThriftClient *client)
{
	static uint8_t buffer[64 << 10];
	ssize_t length;
	size_t used;

	if (gateway_spool_length(&client->unscanned) > 0)
	{
		Bytes input = gateway_spool_peek(&client->unscanned);

		if (input.length == 0)
			gateway_thrift_expel(client, "could not read a temporary file");
		else
			gateway_spool_consume(&client->unscanned,
								  gateway_thrift_take_input(client, input));
		return 0;
	}
	if (is_stopping && client->began == 0)
	{
		gateway_thrift_disconnect(client);
		return 0;
	}

	/* A read that finds nothing would cost every request a system call. */
	if (!client->may_have_input && !gateway_socket_has_buffered_input(&client->socket))
		return EPOLLIN;
	length = gateway_socket_read(&client->socket, buffer, sizeof(buffer));
	client->may_have_input = length == sizeof(buffer);
	if (length < 0)
		return wait_or_disconnect(client, length);

	used = gateway_thrift_take_input(client, (Bytes){buffer, length});
	if (!gateway_spool_append(&client->unscanned, buffer + used, length - used))
		gateway_thrift_expel(client, "the gateway has no room for the request");
	return 0;
}

static uint32_t
transmit(ThriftClient *client)
{
	Bytes pending = gateway_spool_peek(&client->reply);
	ssize_t written;

	if (pending.length == 0)
	{
		gateway_thrift_expel(client, "could not read a temporary file");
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
may_transmit(const ThriftClient *client)
{
	if (gateway_spool_length(&client->reply) == 0)
		return false;
	return client->state == CLIENT_REPLYING ||
		   (client->reply_missing > 0 && client->reply_missing < client->reply_length &&
			client->problem == NULL && client->job.file_work == NULL);
}

static uint32_t
step(ThriftClient *client)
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
			gateway_thrift_await_request(client);
			break;
	}
	return 0;
}

void
gateway_thrift_proceed(ThriftClient *client)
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
	ThriftClient *client = gateway_owner(ThriftClient, socket.watch, watch);

	client->may_have_input |= (events & EPOLLIN) || client->state == CLIENT_RECEIVING;
	if (events & (EPOLLRDHUP | EPOLLHUP | EPOLLERR))
		gateway_thrift_disconnect(client);
	gateway_thrift_proceed(client);
}

static void
accept_client(GatewayWatch *watch, uint32_t events)
{
	struct sockaddr_storage address;
	socklen_t length = sizeof(address);
	int fd = accept4(watch->fd, (struct sockaddr *) &address, &length,
					 SOCK_NONBLOCK | SOCK_CLOEXEC);
	ThriftClient *client;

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

	client = gateway_allocate(sizeof(ThriftClient));
	client->socket.watch = (GatewayWatch){.fd = fd, .ready = client_ready};
	client->address = address;
	client->last_progress = gateway_now();
	client->may_have_input = true;
	LIST_INSERT_HEAD(&clients, client, link);
	if (++gateway_gauges.clients[GATEWAY_THRIFT] > (size_t) gateway_options.max_clients)
		gateway_thrift_expel(client, "there are too many clients");
	else
		client->socket.tls = gateway_tls_session(fd);
	gateway_thrift_proceed(client);
}

static void
start(int fd)
{
	listener = (GatewayWatch){.fd = fd, .ready = accept_client};
	gateway_watch(&listener, EPOLLIN);
}

/* Engines keep connections for hours, so only a stall within a request counts. */
static bool
is_stalled(const ThriftClient *client)
{
	bool has_the_move = client->state == CLIENT_GREETING || may_transmit(client) ||
						(client->state == CLIENT_RECEIVING && client->began != 0);

	return has_the_move && gateway_now() - client->last_progress >
							   gateway_options.timeout_seconds * GATEWAY_SECOND;
}

static void
tick(void)
{
	ThriftClient *next;

	if (!is_stopping)
		gateway_watch(&listener, EPOLLIN);
	for (ThriftClient *client = LIST_FIRST(&clients); client != NULL; client = next)
	{
		next = LIST_NEXT(client, link);
		if (client->is_closed)
			continue;
		if (is_stalled(client))
			gateway_thrift_expel(client, "the client has stalled");
		else if (is_stopping && client->began == 0)
			gateway_thrift_disconnect(client);
		else
			continue;
		gateway_thrift_proceed(client);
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
