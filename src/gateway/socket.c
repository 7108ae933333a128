/*
 * socket.c
 *		Listening sockets, and clients' sockets with or without TLS.
 */
#include <arpa/inet.h>
#include <errno.h>
#include <netdb.h>
#include <netinet/tcp.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "gateway/net.h"

/* Accepted sockets inherit these, which saves a new client the system calls. */
static const struct
{
	int level;
	int name;
	int value;
} socket_options[] = {
	{SOL_SOCKET, SO_REUSEADDR, 1},
	{IPPROTO_TCP, TCP_NODELAY, 1},
	{SOL_SOCKET, SO_KEEPALIVE, 1},
	{IPPROTO_TCP, TCP_KEEPIDLE, 300},
};

/* "text" has room for GATEWAY_ADDRESS_BYTES. */
void
gateway_format_address(const struct sockaddr *address, char *text)
{
	const struct sockaddr_in *v4 = (const struct sockaddr_in *) address;
	const struct sockaddr_in6 *v6 = (const struct sockaddr_in6 *) address;
	char host[INET6_ADDRSTRLEN];

	if (address->sa_family == AF_INET6)
		snprintf(text, GATEWAY_ADDRESS_BYTES, "[%s]:%d",
				 inet_ntop(AF_INET6, &v6->sin6_addr, host, sizeof(host)),
				 ntohs(v6->sin6_port));
	else
		snprintf(text, GATEWAY_ADDRESS_BYTES, "%s:%d",
				 inet_ntop(AF_INET, &v4->sin_addr, host, sizeof(host)),
				 ntohs(v4->sin_port));
}

/* The address is [HOST:]PORT, with an IPv6 host in brackets. */
static struct addrinfo *
resolve(const char *address)
{
	const char *colon = strrchr(address, ':');
	const char *port = colon ? colon + 1 : address;
	struct addrinfo hints = {.ai_socktype = SOCK_STREAM, .ai_flags = AI_NUMERICSERV};
	struct addrinfo *found;
	char *host = NULL;
	int status;

	if (port[0] == '\0' || port[strspn(port, "0123456789")] != '\0' ||
		strtoul(port, NULL, 10) > UINT16_MAX || colon == address)
		gateway_fatal("\"%s\" is not of the form [HOST:]PORT", address);
	if (colon != NULL)
	{
		int brackets = address[0] == '[' && colon[-1] == ']';

		host = gateway_copy(address + brackets, colon - address - 2 * brackets);
	}
	status = getaddrinfo(host ? host : "127.0.0.1", port, &hints, &found);
	if (status != 0)
		gateway_fatal("could not resolve \"%s\": %s", address, gai_strerror(status));
	free(host);
	return found;
}

int
gateway_listen(const char *address)
{
	struct addrinfo *found = resolve(address);
	int fd = socket(found->ai_family, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
	bool failed = fd < 0;

	for (size_t i = 0; i < lengthof(socket_options) && !failed; i++)
		failed = setsockopt(fd, socket_options[i].level, socket_options[i].name,
							&socket_options[i].value, sizeof(int)) != 0;
	if (failed || bind(fd, found->ai_addr, found->ai_addrlen) != 0 ||
		listen(fd, SOMAXCONN) != 0)
		gateway_fatal("could not listen on %s: %s", address, strerror(errno));
	freeaddrinfo(found);
	return fd;
}

/* Scripts read the port from this line. */
void
gateway_announce(int fd, const char *protocol)
{
	struct sockaddr_in6 address = {0};
	socklen_t length = sizeof(address);
	char text[GATEWAY_ADDRESS_BYTES];

	(void) getsockname(fd, (struct sockaddr *) &address, &length);
	gateway_format_address((struct sockaddr *) &address, text);
	gateway_log("listening for %s on %s%s", protocol, text,
				gateway_options.tls_certificate ? " with TLS" : "");
}

static ssize_t
plain_result(GatewaySocket *socket, ssize_t result, uint32_t event)
{
	if (result > 0)
		return result;
	socket->waits_for = event;
	return result < 0 && (errno == EAGAIN || errno == EINTR) ? GATEWAY_WOULD_BLOCK
															 : GATEWAY_CLOSED;
}

/* TLS may have to write in order to read, and the reverse. */
static ssize_t
tls_result(GatewaySocket *socket, ssize_t result)
{
	if (result > 0)
		return result;
	if (result == GNUTLS_E_AGAIN || result == GNUTLS_E_INTERRUPTED)
	{
		socket->waits_for =
			gnutls_record_get_direction(socket->tls) == 0 ? EPOLLIN : EPOLLOUT;
		return GATEWAY_WOULD_BLOCK;
	}
	if (result != 0 && result != GNUTLS_E_PREMATURE_TERMINATION &&
		result != GNUTLS_E_PULL_ERROR && result != GNUTLS_E_PUSH_ERROR)
	{
		socket->error = gnutls_strerror((int) result);
		(void) gnutls_alert_send_appropriate(socket->tls, (int) result);
	}
	return GATEWAY_CLOSED;
}

/* Returns 0 once it is done. */
ssize_t
gateway_socket_handshake(GatewaySocket *socket)
{
	int result = socket->tls ? gnutls_handshake(socket->tls) : 0;

	return result == 0 ? 0 : tls_result(socket, result);
}

ssize_t
gateway_socket_read(GatewaySocket *socket, void *buffer, size_t size)
{
	if (socket->tls != NULL)
		return tls_result(socket, gnutls_record_recv(socket->tls, buffer, size));
	return plain_result(socket, recv(socket->watch.fd, buffer, size, 0), EPOLLIN);
}

/* After GATEWAY_WOULD_BLOCK, the next call must begin with the same bytes. */
ssize_t
gateway_socket_write(GatewaySocket *socket, Bytes data)
{
	if (socket->tls != NULL)
		return tls_result(socket,
						  gnutls_record_send(socket->tls, data.data, data.length));
	return plain_result(socket, send(socket->watch.fd, data.data, data.length, 0),
						EPOLLOUT);
}

/* No event would announce it. */
bool
gateway_socket_has_buffered_input(const GatewaySocket *socket)
{
	return socket->tls != NULL && gnutls_record_check_pending(socket->tls) > 0;
}

void
gateway_socket_close(GatewaySocket *socket)
{
	gateway_watch(&socket->watch, 0);
	if (socket->tls != NULL)
		gnutls_deinit(socket->tls);
	close(socket->watch.fd);
	*socket = (GatewaySocket){.watch.fd = -1};
}
