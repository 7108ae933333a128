/*
 * rest.c
 *		Serving HTTP: Iceberg's REST protocol, /healthz and /metrics.
 *
 * libmicrohttpd runs inside our loop, with no thread of its own.  A connection is
 * suspended while the pool has its request.  Routing, authentication and nearly
 * every error body are the extension's.
 */
#include <ctype.h>
#include <poll.h>
#include <stdlib.h>
#include <strings.h>
#include <unistd.h>

#include "base/limits.h"
#include "gateway/front.h"
#include "gateway/metrics.h"
#include "gateway/net.h"
#include "gateway/rest.h"

/* For a request's line and headers.  An idle connection holds this much too. */
#define CONNECTION_BYTES ((size_t) 12 << 10)

#define TEXT_OID 25

/* What is known of a connection, from its first request on. */
typedef struct Peer
{
	bool is_identified;
	const char *fault; /* of its certificate */
	char role[GATEWAY_ROLE_BYTES];
} Peer;

static struct MHD_Daemon *server;
static GatewayWatch server_watch;
static LIST_HEAD(, RestRequest) requests = LIST_HEAD_INITIALIZER(requests);
static bool must_run;
static bool is_stopping;

/* With no response, the connection is closed. */
static void
resume(RestRequest *request)
{
	request->state = REQUEST_ANSWERED;
	MHD_resume_connection(request->connection);
	must_run = true;
}

static void
job_done(GatewayJob *job)
{
	RestRequest *request = gateway_owner(RestRequest, job, job);

	gateway_rest_conclude(request);
	resume(request);
}

static void
put_bytes(RestRequest *request, const void *data, size_t length)
{
	request->lacks_room |= !gateway_spool_append(&request->headers, data, length);
}

static void
put_int(RestRequest *request, size_t value)
{
	uint32_t swapped = htobe32((uint32_t) value);

	put_bytes(request, &swapped, sizeof(swapped));
}

/*
 * A bearer token goes in a parameter of its own.  A header that is not UTF-8 is
 * none that the protocol uses, and would make the statement fail.
 */
static bool
is_forwarded(RestRequest *request, const char *name, const char *value)
{
	if (strcasecmp(name, MHD_HTTP_HEADER_AUTHORIZATION) == 0 &&
		strncasecmp(value, "Bearer", 6) == 0 && (value[6] == ' ' || value[6] == '\0'))
	{
		const char *token = value + 6 + strspn(value + 6, " ");

		/* This is what PyIceberg sends when it has been given no token. */
		request->token = strcmp(token, "None") != 0 ? token : NULL;
		return false;
	}
	return gateway_is_text(gateway_text_parameter(name)) &&
		   gateway_is_text(gateway_text_parameter(value));
}

static enum MHD_Result
count_header(void *arg, enum MHD_ValueKind kind, const char *name, const char *value)
{
	RestRequest *request = arg;

	if (is_forwarded(request, name, value))
		request->header_items += 2;
	return MHD_YES;
}

static enum MHD_Result
put_header(void *arg, enum MHD_ValueKind kind, const char *name, const char *value)
{
	static char lower[CONNECTION_BYTES];
	RestRequest *request = arg;
	size_t length = strnlen(name, sizeof(lower));

	if (!is_forwarded(request, name, value))
		return MHD_YES;
	for (size_t i = 0; i < length; i++)
		lower[i] = (char) tolower((unsigned char) name[i]);
	put_int(request, length);
	put_bytes(request, lower, length);
	put_int(request, strlen(value));
	put_bytes(request, value, strlen(value));
	return MHD_YES;
}

static Bytes
encode_headers(RestRequest *request)
{
	MHD_get_connection_values(request->connection, MHD_HEADER_KIND, count_header,
							  request);
	put_int(request, 1); /* dimension */
	put_int(request, 0); /* nulls */
	put_int(request, TEXT_OID);
	put_int(request, request->header_items);
	put_int(request, 1); /* is the lower bound */
	MHD_get_connection_values(request->connection, MHD_HEADER_KIND, put_header,
							  request);
	return request->lacks_room ? (Bytes){0} : gateway_spool_contents(&request->headers);
}

static const Peer *
identify(struct MHD_Connection *connection)
{
	Peer *peer = MHD_get_connection_info(connection, MHD_CONNECTION_INFO_SOCKET_CONTEXT)
					 ->socket_context;

	if (!peer->is_identified)
	{
		const union MHD_ConnectionInfo *tls =
			MHD_get_connection_info(connection, MHD_CONNECTION_INFO_GNUTLS_SESSION);

		peer->fault = gateway_identify(tls ? tls->tls_session : NULL, peer->role);
		peer->is_identified = true;
	}
	return peer;
}

static void
submit(RestRequest *request)
{
	const Peer *peer = identify(request->connection);
	Bytes headers = encode_headers(request);
	Bytes body = headers.data ? gateway_spool_contents(&request->body) : (Bytes){0};
	const char *role = request->token == NULL && peer->role[0] ? peer->role : NULL;

	if (body.data == NULL)
		gateway_rest_fail(request, REST_UNAVAILABLE,
						  "the gateway has no room for the request");
	else if (!gateway_is_text(gateway_text_parameter(request->token)))
		gateway_rest_fail(request, REST_NOT_AUTHORIZED, "the token is not valid");
	else
	{
		request->job =
			(GatewayJob){.protocol = GATEWAY_REST,
						 .parameters = {gateway_text_parameter(request->method),
										gateway_text_parameter(request->target),
										headers, body, gateway_text_parameter(role),
										gateway_text_parameter(request->token)},
						 .role = role,
						 .token = request->token,
						 .is_read = request->job.is_read,
						 .take_row = gateway_rest_take_row,
						 .done = job_done};
		request->state = REQUEST_WAITING;
		MHD_suspend_connection(request->connection);
		gateway_submit(&request->job);
	}
}

/* A refusal here spares the client from sending its body, and closes the connection. */
static void
check_headers(RestRequest *request, const char *method)
{
	const char *fault = identify(request->connection)->fault;
	const char *length = MHD_lookup_connection_value(
		request->connection, MHD_HEADER_KIND, MHD_HTTP_HEADER_CONTENT_LENGTH);

	request->state = REQUEST_RECEIVING;
	request->method = method;
	request->job.is_read = strcmp(method, "GET") == 0 || strcmp(method, "HEAD") == 0;
	if (fault != NULL)
		gateway_rest_fail(request, REST_NOT_AUTHORIZED, fault);
	else if (is_stopping)
		gateway_rest_fail(request, REST_UNAVAILABLE, "the gateway is stopping");
	else if (length != NULL && strtoull(length, NULL, 10) > CATALOG_MAX_REQUEST_BYTES)
		gateway_rest_fail(request, REST_TOO_LARGE, "the request is too large");
}

/* No answer can be sent in mid-body, so the rest of a refused one is discarded. */
static void
take_body(RestRequest *request, const char *data, size_t length)
{
	if (request->state != REQUEST_RECEIVING)
		return;
	if (gateway_spool_length(&request->body) + length > CATALOG_MAX_REQUEST_BYTES)
		gateway_rest_fail(request, REST_TOO_LARGE, "the request is too large");
	else if (!gateway_spool_append(&request->body, data, length))
		gateway_rest_fail(request, REST_UNAVAILABLE,
						  "the gateway has no room for the request");
	if (request->state != REQUEST_RECEIVING)
		gateway_spool_clear(&request->body);
}

/* Called after the headers, for each piece of the body, after it, and on resuming. */
static enum MHD_Result
handle_request(void *arg, struct MHD_Connection *connection, const char *path,
			   const char *method, const char *version, const char *data,
			   size_t *length, void **context)
{
	RestRequest *request = *context;

	if (request->state == REQUEST_NEW)
		check_headers(request, method);
	else if (*length > 0)
	{
		take_body(request, data, *length);
		*length = 0;
		return MHD_YES;
	}
	else if (request->state == REQUEST_RECEIVING &&
			 !gateway_rest_answer_probe(request, path))
		submit(request);

	if (request->state != REQUEST_ANSWERED)
		return MHD_YES;
	if (request->response == NULL)
		return MHD_NO;
	if (is_stopping)
		MHD_add_response_header(request->response, MHD_HTTP_HEADER_CONNECTION, "close");
	return MHD_queue_response(connection, request->status, request->response);
}

/* Only this callback is given the target before it is decoded. */
static void *
begin_request(void *arg, const char *target, struct MHD_Connection *connection)
{
	RestRequest *request = gateway_allocate(sizeof(RestRequest));

	request->connection = connection;
	request->began = gateway_now();
	request->target = gateway_copy(target ? target : "", target ? strlen(target) : 0);
	LIST_INSERT_HEAD(&requests, request, link);
	return request;
}

/* Never called while the connection is suspended. */
static void
end_request(void *arg, struct MHD_Connection *connection, void **context,
			enum MHD_RequestTerminationCode reason)
{
	RestRequest *request = *context;

	if (request == NULL)
		return;
	gateway_rest_drop_response(request);
	gateway_spool_clear(&request->headers);
	gateway_spool_clear(&request->body);
	LIST_REMOVE(request, link);
	free(request->target);
	free(request);
	*context = NULL;
}

static void
note_connection(void *arg, struct MHD_Connection *connection, void **peer,
				enum MHD_ConnectionNotificationCode event)
{
	if (event == MHD_CONNECTION_NOTIFY_STARTED)
	{
		*peer = gateway_allocate(sizeof(Peer));
		gateway_gauges.clients[GATEWAY_REST]++;
	}
	else
	{
		free(*peer);
		gateway_gauges.clients[GATEWAY_REST]--;
	}
}

static void
server_ready(GatewayWatch *watch, uint32_t events)
{
	must_run = true;
}

static void
start(int listener)
{
	const GatewayTlsFiles *files = &gateway_tls_files;
	struct MHD_OptionItem tls[] = {
		{MHD_OPTION_HTTPS_MEM_CERT, 0, files->certificate.data},
		{MHD_OPTION_HTTPS_MEM_KEY, 0, files->key.data},
		{MHD_OPTION_HTTPS_PRIORITIES, 0, GATEWAY_TLS_PRIORITIES},
		{files->client_ca.data ? MHD_OPTION_HTTPS_MEM_TRUST : MHD_OPTION_END, 0,
		 files->client_ca.data},
		{MHD_OPTION_END, 0, NULL}};
	unsigned flags = MHD_USE_EPOLL | MHD_ALLOW_SUSPEND_RESUME;

	if (files->certificate.data != NULL)
		flags |= MHD_USE_TLS;
	else
		tls[0].option = MHD_OPTION_END;

	/* clang-format off */
	server = MHD_start_daemon(flags, 0, NULL, NULL, handle_request, NULL,
		MHD_OPTION_LISTEN_SOCKET, listener,
		MHD_OPTION_CONNECTION_LIMIT, (unsigned) gateway_options.max_clients,
		MHD_OPTION_CONNECTION_TIMEOUT, (unsigned) gateway_options.timeout_seconds,
		MHD_OPTION_CONNECTION_MEMORY_LIMIT, CONNECTION_BYTES,
		MHD_OPTION_NOTIFY_CONNECTION, note_connection, NULL,
		MHD_OPTION_URI_LOG_CALLBACK, begin_request, NULL,
		MHD_OPTION_NOTIFY_COMPLETED, end_request, NULL,
		MHD_OPTION_SIGPIPE_HANDLED_BY_APP, 1,
		MHD_OPTION_ARRAY, tls,
		MHD_OPTION_END);
	/* clang-format on */
	if (server == NULL)
		gateway_fatal("could not start the HTTP server");
	server_watch = (GatewayWatch){
		.fd = MHD_get_daemon_info(server, MHD_DAEMON_INFO_EPOLL_FD)->epoll_fd,
		.ready = server_ready};
	gateway_watch(&server_watch, EPOLLIN);
}

static bool
work(void)
{
	/* After a response, it takes two more runs to find that there is nothing to do. */
	for (int runs = 0; runs < 3 && must_run; runs++)
	{
		MHD_UNSIGNED_LONG_LONG milliseconds;

		MHD_run(server);
		must_run =
			MHD_get_timeout(server, &milliseconds) == MHD_YES && milliseconds == 0;
	}
	return must_run;
}

/* The library does not watch a suspended connection. */
static bool
has_hung_up(const RestRequest *request)
{
	struct pollfd socket = {
		.fd = MHD_get_connection_info(request->connection,
									  MHD_CONNECTION_INFO_CONNECTION_FD)
				  ->connect_fd,
		.events = POLLRDHUP};

	return poll(&socket, 1, 0) > 0;
}

static void
tick(void)
{
	RestRequest *request;

	LIST_FOREACH(request, &requests, link)
	{
		if (request->state == REQUEST_WAITING && !request->job.is_abandoned &&
			has_hung_up(request) && gateway_abandon(&request->job))
			job_done(&request->job);
	}

	/* It has time-outs of its own. */
	must_run = true;
}

static void
stop(void)
{
	is_stopping = true;
	close(MHD_quiesce_daemon(server));
}

static bool
is_idle(void)
{
	return LIST_EMPTY(&requests);
}

const GatewayFront gateway_rest_front = {.name = "REST",
										 .start = start,
										 .work = work,
										 .tick = tick,
										 .stop = stop,
										 .is_idle = is_idle};
