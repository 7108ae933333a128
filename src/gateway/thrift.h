/*
 * thrift.h
 *		A client of the Hive Metastore's protocol, and its current call.
 */
#ifndef CATALOG_GATEWAY_THRIFT_H
#define CATALOG_GATEWAY_THRIFT_H

#include "formats/thrift_scan.h"
#include "gateway/metrics.h"
#include "gateway/net.h"
#include "gateway/pool.h"
#include "gateway/spool.h"

typedef enum ThriftClientState
{
	CLIENT_GREETING,
	CLIENT_RECEIVING,
	CLIENT_WAITING, /* the pool has its job */
	CLIENT_REPLYING
} ThriftClientState;

typedef struct ThriftUnpacker
{
	uint32_t header;
	int header_bytes; /* of one that is not yet whole */
	size_t missing;	  /* of the current run */
	uint8_t *kept;
	size_t kept_length;
} ThriftUnpacker;

typedef struct ThriftClient
{
	GatewaySocket socket;
	LIST_ENTRY(ThriftClient) link;
	struct sockaddr_storage address;
	char role[GATEWAY_ROLE_BYTES];
	char *claimed_user;
	ThriftClientState state;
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
	ThriftUnpacker unpacker;
	GatewaySpool reply;
	GatewayOutcome outcome;
	const char *problem;   /* why the reply could not be kept */
	int64_t reply_length;  /* -1 until the first row */
	int64_t reply_missing; /* bytes that the database has yet to send */
	bool reply_has_left;   /* some of it, so it cannot be taken back */
} ThriftClient;

/* thrift.c */
extern void gateway_thrift_await_request(ThriftClient *client);
extern void gateway_thrift_disconnect(ThriftClient *client);
extern void gateway_thrift_expel(ThriftClient *client, const char *reason);
extern void gateway_thrift_proceed(ThriftClient *client);

/* thrift_call.c */
extern size_t gateway_thrift_take_input(ThriftClient *client, Bytes input);
extern void gateway_thrift_abandon(ThriftClient *client);

/* thrift_unpack.c */
extern Bytes gateway_unpack(ThriftUnpacker *unpacker, Bytes *piece);
extern void gateway_unpacker_clear(ThriftUnpacker *unpacker);

#endif /* CATALOG_GATEWAY_THRIFT_H */
