/*
 * client_socket.c
 *		A connection to another metastore, on which every wait ends.
 *
 * Each call has one deadline, so a peer that drips bytes is no better off than a
 * silent one.  Waits are on the latch too, so they can be cancelled.  All errors
 * but a malformed URI are of class 08.
 */
#include "postgres.h"

#include <netdb.h>
#include <sys/socket.h>
#include <unistd.h>

#include "miscadmin.h"
#include "storage/fd.h"
#include "storage/latch.h"
#include "utils/timestamp.h"
#include "utils/wait_event.h"

#include "api/hms/client.h"
#include "base/settings.h"
#include "base/text.h"

#define SCHEME "thrift://"
#define DEFAULT_PORT 9083
#define MAX_HOST_BYTES 255
#define NAME_CHARACTERS "abcdefghijklmnopqrstuvwxyz0123456789-._"
#define IPV6_CHARACTERS "abcdef0123456789:."

#define CONNECT_TIMEOUT_MS 20000
#define RECEIVE_BYTES (64 << 10)

/* The URI is not repeated, in case it is some other kind, with a password. */
pg_noreturn static void
report_bad_uri(void)
{
	ereport(ERROR,
			(errcode(ERRCODE_INVALID_PARAMETER_VALUE), errmsg("invalid metastore URI"),
			 errhint("Give one address, as thrift://host:port.")));
}

/* It connects when it is first used. */
HmsSocket *
catalog_hms_socket(const char *uri)
{
	HmsSocket *result = palloc(sizeof(HmsSocket));
	char *host = catalog_fold(uri);
	int64 port = DEFAULT_PORT;
	bool is_ipv6;
	size_t length;
	char *rest;

	if (strncmp(host, SCHEME, strlen(SCHEME)) != 0)
		report_bad_uri();
	host += strlen(SCHEME);
	is_ipv6 = *host == '[';
	host += is_ipv6;
	length = strspn(host, is_ipv6 ? IPV6_CHARACTERS : NAME_CHARACTERS);
	rest = host + length;
	if (length == 0 || length > MAX_HOST_BYTES || (is_ipv6 && *rest++ != ']'))
		report_bad_uri();
	if (*rest != '\0' && rest[strlen(rest) - 1] == '/')
		rest[strlen(rest) - 1] = '\0';
	if (*rest != '\0' && (*rest != ':' || !catalog_parse_count(rest + 1, &port) ||
						  port < 1 || port > PG_UINT16_MAX))
		report_bad_uri();

	result->host = pnstrdup(host, length);
	result->port = psprintf("%d", (int) port);
	result->uri = psprintf(is_ipv6 ? SCHEME "[%s]:%s" : SCHEME "%s:%s", result->host,
						   result->port);
	result->descriptor = PGINVALID_SOCKET;
	return result;
}

void
catalog_hms_disconnect(HmsSocket *socket)
{
	if (socket->descriptor == PGINVALID_SOCKET)
		return;
	closesocket(socket->descriptor);
	ReleaseExternalFD();
	socket->descriptor = PGINVALID_SOCKET;
}

static void
start_clock(HmsSocket *socket, int milliseconds)
{
	socket->deadline = TimestampTzPlusMilliseconds(GetCurrentTimestamp(), milliseconds);
}

/* Returns false once the deadline has passed. */
static bool
wait_for(const HmsSocket *socket, int event)
{
	for (;;)
	{
		long left =
			TimestampDifferenceMilliseconds(GetCurrentTimestamp(), socket->deadline);

		CHECK_FOR_INTERRUPTS();
		if (left <= 0)
			return false;
		if (WaitLatchOrSocket(MyLatch,
							  WL_LATCH_SET | WL_TIMEOUT | WL_EXIT_ON_PM_DEATH | event,
							  socket->descriptor, left, PG_WAIT_EXTENSION) &
			event)
			return true;
		ResetLatch(MyLatch);
	}
}

/* Returns 0, or an errno. */
static int
connect_to(HmsSocket *target, const struct addrinfo *address)
{
	int failure;
	socklen_t size = sizeof(failure);

	target->descriptor =
		socket(address->ai_family, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
	if (target->descriptor == PGINVALID_SOCKET)
		return errno;
	ReserveExternalFD();
	if (connect(target->descriptor, address->ai_addr, address->ai_addrlen) != 0 &&
		errno != EINPROGRESS && errno != EINTR)
		return errno;

	start_clock(target, Min(catalog_import_timeout, CONNECT_TIMEOUT_MS));
	if (!wait_for(target, WL_SOCKET_WRITEABLE))
		return ETIMEDOUT;
	if (getsockopt(target->descriptor, SOL_SOCKET, SO_ERROR, &failure, &size) != 0)
		return errno;
	return failure;
}

static void
open_connection(HmsSocket *socket)
{
	struct addrinfo hints = {.ai_socktype = SOCK_STREAM, .ai_flags = AI_NUMERICSERV};
	struct addrinfo *addresses;
	int status = getaddrinfo(socket->host, socket->port, &hints, &addresses);
	volatile int failure = EHOSTUNREACH;

	if (status != 0)
		ereport(ERROR, (errcode(ERRCODE_SQLCLIENT_UNABLE_TO_ESTABLISH_SQLCONNECTION),
						errmsg("could not find the host of metastore \"%s\": %s",
							   socket->uri, gai_strerror(status))));
	PG_TRY();
	{
		for (struct addrinfo *next = addresses; next && failure; next = next->ai_next)
		{
			failure = connect_to(socket, next);
			if (failure != 0)
				catalog_hms_disconnect(socket);
		}
	}
	PG_FINALLY();
	{
		freeaddrinfo(addresses);
	}
	PG_END_TRY();

	errno = failure;
	if (failure != 0)
		ereport(ERROR,
				(errcode(ERRCODE_SQLCLIENT_UNABLE_TO_ESTABLISH_SQLCONNECTION),
				 errmsg("could not connect to metastore \"%s\": %m", socket->uri)));
}

static void
require_ready(const HmsSocket *socket, int event)
{
	if (!wait_for(socket, event))
		ereport(ERROR,
				(errcode(ERRCODE_CONNECTION_FAILURE),
				 errmsg("metastore \"%s\" did not answer in time", socket->uri),
				 errhint("catalog.import_timeout is %d ms.", catalog_import_timeout)));
}

static bool
should_retry(void)
{
	return errno == EINTR || errno == EAGAIN;
}

/* Begins a call.  Returns false if the connection is lost. */
bool
catalog_hms_send(HmsSocket *socket, Bytes request)
{
	if (socket->descriptor == PGINVALID_SOCKET)
		open_connection(socket);
	start_clock(socket, catalog_import_timeout);
	for (size_t sent = 0; sent < request.length;)
	{
		ssize_t count;

		require_ready(socket, WL_SOCKET_WRITEABLE);
		count = send(socket->descriptor, request.data + sent, request.length - sent, 0);
		if (count < 0 && !should_retry())
			return false;
		sent += Max(count, 0);
	}
	return true;
}

/* Appends what comes next.  Returns false if the connection is lost. */
bool
catalog_hms_receive(HmsSocket *socket, StringInfo buffer)
{
	ssize_t count;

	enlargeStringInfo(buffer, RECEIVE_BYTES);
	do
	{
		require_ready(socket, WL_SOCKET_READABLE);
		count = recv(socket->descriptor, buffer->data + buffer->len, RECEIVE_BYTES, 0);
	} while (count < 0 && should_retry());
	buffer->len += (int) Max(count, 0);
	return count > 0;
}
