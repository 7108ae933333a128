/*
 * rest.h
 *		An HTTP request, from its first line until its response has been sent.
 */
#ifndef CATALOG_GATEWAY_REST_H
#define CATALOG_GATEWAY_REST_H

#include <microhttpd.h>

#include "gateway/pool.h"
#include "gateway/spool.h"

typedef enum RestState
{
	REQUEST_NEW,
	REQUEST_RECEIVING,
	REQUEST_WAITING, /* the pool has its job */
	REQUEST_ANSWERED
} RestState;

typedef struct RestRequest
{
	struct MHD_Connection *connection;
	LIST_ENTRY(RestRequest) link;
	RestState state;
	int64_t began;
	const char *method;
	char *target;
	const char *token;
	GatewaySpool headers; /* a text[] in binary form */
	uint32_t header_items;
	bool lacks_room;
	GatewaySpool body; /* first the request's, then the reply's */
	GatewayJob job;
	unsigned status;
	struct MHD_Response *response;
} RestRequest;

/* The gateway's own errors. */
typedef enum RestFailure
{
	REST_BAD_REQUEST,
	REST_NOT_AUTHORIZED,
	REST_FORBIDDEN,
	REST_TOO_LARGE,
	REST_SERVER_ERROR,
	REST_STATE_UNKNOWN,
	REST_UNAVAILABLE
} RestFailure;

/* rest_reply.c */
extern void gateway_rest_fail(RestRequest *request, RestFailure failure,
							  const char *message);
extern bool gateway_rest_answer_probe(RestRequest *request, const char *path);
extern void gateway_rest_take_row(GatewayJob *job, const PGresult *row);
extern void gateway_rest_conclude(RestRequest *request);
extern void gateway_rest_drop_response(RestRequest *request);

#endif /* CATALOG_GATEWAY_REST_H */
