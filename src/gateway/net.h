/*
 * net.h
 *		Listening sockets, and clients' sockets with or without TLS.
 */
#ifndef CATALOG_GATEWAY_NET_H
#define CATALOG_GATEWAY_NET_H

#include <gnutls/gnutls.h>
#include <sys/socket.h>

#include "gateway/loop.h"

#define GATEWAY_ADDRESS_BYTES 64
#define GATEWAY_TLS_PRIORITIES "NORMAL:-VERS-ALL:+VERS-TLS1.3:+VERS-TLS1.2"

/* socket.c */
typedef struct GatewaySocket
{
	GatewayWatch watch;
	gnutls_session_t tls; /* NULL without TLS */
	uint32_t waits_for;	  /* the event, after GATEWAY_WOULD_BLOCK */
	const char *error;	  /* after GATEWAY_CLOSED; NULL if the peer just went away */
} GatewaySocket;

/* What the next three return in place of a number of bytes. */
#define GATEWAY_CLOSED (-1)
#define GATEWAY_WOULD_BLOCK (-2)

extern ssize_t gateway_socket_handshake(GatewaySocket *socket);
extern ssize_t gateway_socket_read(GatewaySocket *socket, void *buffer, size_t size);
extern ssize_t gateway_socket_write(GatewaySocket *socket, Bytes data);
extern bool gateway_socket_has_buffered_input(const GatewaySocket *socket);
extern void gateway_socket_close(GatewaySocket *socket);

extern int gateway_listen(const char *address);
extern void gateway_announce(int fd, const char *protocol);
extern void gateway_format_address(const struct sockaddr *address, char *text);

/* tls.c.  The files' contents are NULL where their options were not given. */
typedef struct GatewayTlsFiles
{
	gnutls_datum_t certificate;
	gnutls_datum_t key;
	gnutls_datum_t client_ca;
} GatewayTlsFiles;

extern GatewayTlsFiles gateway_tls_files;

extern void gateway_tls_init(void);
extern gnutls_session_t gateway_tls_session(int fd);
extern const char *gateway_identify(gnutls_session_t session, char *role);

#endif /* CATALOG_GATEWAY_NET_H */
