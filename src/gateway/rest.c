/*
 * rest.c
 *		Serving HTTP: Iceberg's REST protocol, /healthz and /metrics.
 *
 * libmicrohttpd runs inside our loop, with no thread of its own.  A connection is
 * suspended while the pool has its request.  Routing, authentication and nearly
 * every error body are the extension's.
 */
#include <ctype.h>
#include <microhttpd.h>
#include <poll.h>
#include <stdlib.h>
#include <strings.h>
#include <unistd.h>

#include "base/limits.h"
#include "gateway/front.h"
#include "gateway/metrics.h"
#include "gateway/net.h"
#include "gateway/pool.h"
#include "gateway/spool.h"

/* For a request's line and headers.  An idle connection holds this much too. */
#define CONNECTION_BYTES ((size_t) 16 << 10)

#define TEXT_OID 25

/* Of a one-dimensional array in binary form: five integers. */
#define ARRAY_HEADER_BYTES 20

/* What is known of a connection, from its first request on. */
typedef struct Peer
{
	bool is_identified;
	const char *fault; /* of its certificate */
	char role[GATEWAY_ROLE_BYTES];
} Peer;

typedef enum RequestState
{
	REQUEST_NEW,
	REQUEST_RECEIVING,
	REQUEST_WAITING, /* the pool has its job */
	REQUEST_ANSWERED
} RequestState;

typedef struct Request
{
	struct MHD_Connection *connection;
	LIST_ENTRY(Request) link;
	RequestState state;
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
} Request;

/* The gateway's own errors.  None is 409, which would mean "certainly not applied". */
typedef struct Failure
{
	unsigned status;
	const char *type;
} Failure;

static const Failure bad_request = {400, "BadRequestException"};
static const Failure not_authorized = {401, "NotAuthorizedException"};
static const Failure forbidden = {403, "ForbiddenException"};
static const Failure too_large = {413, "BadRequestException"};
static const Failure server_error = {500, "InternalServerError"};
static const Failure state_unknown = {500, "CommitStateUnknownException"};
static const Failure unavailable = {503, "ServiceUnavailableException"};

/* For a statement that was rolled back, by the start of its SQLSTATE. */
static const struct
{
	const char *sqlstate;
	const Failure *failure;
} rollbacks[] = {
	{"22", &bad_request},  {"54", &bad_request},  {"28", &not_authorized},
	{"42501", &forbidden}, {"25006", &forbidden}, {"40", &unavailable},
	{"53", &unavailable},  {"57", &unavailable},  {"", &server_error},
};

static struct MHD_Daemon *server;
static GatewayWatch server_watch;
static LIST_HEAD(, Request) requests = LIST_HEAD_INITIALIZER(requests);
static bool must_run;
static bool is_stopping;

/* The query is left out of the log, since a client may have put a secret there. */
static void
record(const Request *request, GatewayOutcome outcome, const char *problem)
{
	char peer[GATEWAY_ADDRESS_BYTES] = "";
	char operation[256] = "";

	if (problem != NULL || gateway_options.verbose)
	{
		gateway_format_address(
			MHD_get_connection_info(request->connection,
									MHD_CONNECTION_INFO_CLIENT_ADDRESS)
				->client_addr,
			peer);
		snprintf(operation, sizeof(operation), "%s %.*s %u", request->method,
				 (int) strcspn(request->target, "?"), request->target, request->status);
	}
	gateway_record(&(GatewayRecord){GATEWAY_REST, outcome, request->began, peer,
									operation, problem});
}

static GatewayOutcome
outcome_of(unsigned status)
{
	return status < 400 ? GATEWAY_OK : status < 500 ? GATEWAY_REFUSED : GATEWAY_FAILED;
}

static void
drop_response(Request *request)
{
	if (request->response != NULL)
		MHD_destroy_response(request->response);
	request->response = NULL;
}

/* Answers with what "print" writes.  Without memory, the connection is closed. */
static void
answer(Request *request, unsigned status, const char *content_type,
	   void (*print)(FILE *out, const void *arg), const void *arg)
{
	char *text = NULL;
	size_t length = 0;
	FILE *out = open_memstream(&text, &length);

	drop_response(request);
	request->state = REQUEST_ANSWERED;
	request->status = status;
	if (out == NULL)
		return;
	print(out, arg);
	if (fclose(out) == 0)
		request->response =
			MHD_create_response_from_buffer(length, text, MHD_RESPMEM_MUST_COPY);
	if (request->response != NULL)
		MHD_add_response_header(request->response, MHD_HTTP_HEADER_CONTENT_TYPE,
								content_type);
	free(text);
}

typedef struct ErrorBody
{
	const Failure *failure;
	const char *message;
} ErrorBody;

static void
print_error(FILE *out, const void *arg)
{
	const ErrorBody *error = arg;

	fputs("{\"error\":{\"message\":\"", out);
	for (const char *c = error->message; *c != '\0'; c++)
	{
		if (*c == '"' || *c == '\\')
			fprintf(out, "\\%c", *c);
		else if ((unsigned char) *c < ' ')
			fprintf(out, "\\u%04x", *c);
		else
			fputc(*c, out);
	}
	fprintf(out, "\",\"type\":\"%s\",\"code\":%u}}", error->failure->type,
			error->failure->status);
}

static void
fail(Request *request, const Failure *failure, const char *message)
{
	answer(request, failure->status, "application/json", print_error,
		   &(ErrorBody){failure, message});
	record(request, outcome_of(failure->status), message);
}

static void
print_text(FILE *out, const void *text)
{
	fputs(text, out);
}

static void
print_metrics(FILE *out, const void *arg)
{
	gateway_print_metrics(out);
}

/* These need no identity, and never wait for the database. */
static bool
answer_probe(Request *request, const char *path)
{
	bool is_healthy = gateway_pool_is_healthy();

	if (!request->job.is_read)
		return false;
	if (strcmp(path, "/healthz") == 0)
		answer(request, is_healthy ? 200 : 503, "text/plain", print_text,
			   is_healthy ? "ok\n" : "the database is unavailable\n");
	else if (strcmp(path, "/metrics") == 0)
		answer(request, 200, "text/plain; version=0.0.4", print_metrics, NULL);
	return request->state == REQUEST_ANSWERED;
}

/* The elements of an array in binary form, for next_element(). */
static ByteReader
array_elements(const PGresult *row, int column)
{
	ByteReader array =
		bytes_reader(PQgetvalue(row, 0, column), PQgetlength(row, 0, column));

	(void) bytes_take(&array, ARRAY_HEADER_BYTES);
	return array;
}

/* Its data is NULL after the last. */
static Bytes
next_element(ByteReader *array)
{
	Bytes length = bytes_take(array, 4);

	return bytes_take(array, gateway_load_be(length.data, length.length));
}

static struct MHD_Response *
response_from_spool(GatewaySpool *body)
{
	struct MHD_Response *response;
	int file;

	if (!body->in_file)
		return MHD_create_response_from_buffer(body->end, body->data,
											   MHD_RESPMEM_PERSISTENT);
	file = dup(body->file);
	if (file < 0)
		return NULL;
	response = MHD_create_response_from_fd(body->end, file);
	if (response == NULL)
		close(file);
	return response;
}

/* The one row: status, headers, body, file work.  It is sent only after the commit. */
static void
take_row(GatewayJob *job, const PGresult *row)
{
	Request *request = gateway_owner(Request, job, job);
	ByteReader headers = array_elements(row, 1);
	ByteReader work = array_elements(row, 3);
	Bytes name;
	Bytes value;

	while ((value = next_element(&work)).data != NULL)
		gateway_add_file_work(job, (int64_t) gateway_load_be(value.data, value.length));

	/* A job that has yielded a row is not sent again, so its body can go. */
	drop_response(request);
	gateway_spool_clear(&request->body);
	request->status = gateway_load_be(PQgetvalue(row, 0, 0), PQgetlength(row, 0, 0));
	if (gateway_spool_append(&request->body, PQgetvalue(row, 0, 2),
							 PQgetlength(row, 0, 2)))
		request->response = response_from_spool(&request->body);

	/* The library refuses a header that holds a line break. */
	while (request->response != NULL && (name = next_element(&headers)).data != NULL &&
		   (value = next_element(&headers)).data != NULL)
	{
		char *name_text = gateway_copy(name.data, name.length);
		char *value_text = gateway_copy(value.data, value.length);

		MHD_add_response_header(request->response, name_text, value_text);
		free(name_text);
		free(value_text);
	}
}

static const Failure *
failure_of(const GatewayJob *job)
{
	size_t i = 0;

	if (job->result == GATEWAY_JOB_UNAVAILABLE)
		return &unavailable;
	if (job->result == GATEWAY_JOB_IN_DOUBT)
		return &state_unknown;
	if (job->result == GATEWAY_JOB_UNFINISHED)
		return &server_error;
	while (strncmp(job->sqlstate, rollbacks[i].sqlstate,
				   strlen(rollbacks[i].sqlstate)) != 0)
		i++;
	return rollbacks[i].failure;
}

/* With no response, the connection is closed. */
static void
resume(Request *request)
{
	request->state = REQUEST_ANSWERED;
	MHD_resume_connection(request->connection);
	must_run = true;
}

static void
give_up(Request *request)
{
	drop_response(request);
	record(request, GATEWAY_ABANDONED, NULL);
}

static void
job_done(GatewayJob *job)
{
	Request *request = gateway_owner(Request, job, job);

	if (job->is_abandoned)
		give_up(request);
	else if (job->result != GATEWAY_JOB_COMMITTED)
		fail(request, failure_of(job), job->message);
	else if (request->response == NULL)
		fail(request, job->is_read ? &unavailable : &state_unknown,
			 "the gateway has no room for the reply");
	else
		record(request, outcome_of(request->status), NULL);
	resume(request);
}

static void
put_bytes(Request *request, const void *data, size_t length)
{
	request->lacks_room |= !gateway_spool_append(&request->headers, data, length);
}

static void
put_int(Request *request, size_t value)
{
	uint32_t swapped = htobe32((uint32_t) value);

	put_bytes(request, &swapped, sizeof(swapped));
}

/*
 * A bearer token goes in a parameter of its own.  A header that is not UTF-8 is
 * none that the protocol uses, and would make the statement fail.
 */
static bool
is_forwarded(Request *request, const char *name, const char *value)
{
	if (strcasecmp(name, MHD_HTTP_HEADER_AUTHORIZATION) == 0 &&
		strncasecmp(value, "Bearer", 6) == 0 && (value[6] == ' ' || value[6] == '\0'))
	{
		request->token = value + 6 + strspn(value + 6, " ");
		return false;
	}
	return gateway_is_text(gateway_text_parameter(name)) &&
		   gateway_is_text(gateway_text_parameter(value));
}

static enum MHD_Result
count_header(void *arg, enum MHD_ValueKind kind, const char *name, const char *value)
{
	Request *request = arg;

	if (is_forwarded(request, name, value))
		request->header_items += 2;
	return MHD_YES;
}

static enum MHD_Result
put_header(void *arg, enum MHD_ValueKind kind, const char *name, const char *value)
{
	static char lower[CONNECTION_BYTES];
	Request *request = arg;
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
encode_headers(Request *request)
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
submit(Request *request)
{
	const Peer *peer = identify(request->connection);
	Bytes headers = encode_headers(request);
	Bytes body = headers.data ? gateway_spool_contents(&request->body) : (Bytes){0};
	const char *role = request->token == NULL && peer->role[0] ? peer->role : NULL;

	if (body.data == NULL)
		fail(request, &unavailable, "the gateway has no room for the request");
	else if (!gateway_is_text(gateway_text_parameter(request->token)))
		fail(request, &not_authorized, "the token is not valid");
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
						 .take_row = take_row,
						 .done = job_done};
		request->state = REQUEST_WAITING;
		MHD_suspend_connection(request->connection);
		gateway_submit(&request->job);
	}
}

/* A refusal here spares the client from sending its body, and closes the connection. */
static void
check_headers(Request *request, const char *method)
{
	const char *fault = identify(request->connection)->fault;
	const char *length = MHD_lookup_connection_value(
		request->connection, MHD_HEADER_KIND, MHD_HTTP_HEADER_CONTENT_LENGTH);

	request->state = REQUEST_RECEIVING;
	request->method = method;
	request->job.is_read = strcmp(method, "GET") == 0 || strcmp(method, "HEAD") == 0;
	if (fault != NULL)
		fail(request, &not_authorized, fault);
	else if (is_stopping)
		fail(request, &unavailable, "the gateway is stopping");
	else if (length != NULL && strtoull(length, NULL, 10) > CATALOG_MAX_REQUEST_BYTES)
		fail(request, &too_large, "the request is too large");
}

/* No answer can be sent in mid-body, so the rest of a refused one is discarded. */
static void
take_body(Request *request, const char *data, size_t length)
{
	if (request->state != REQUEST_RECEIVING)
		return;
	if (gateway_spool_length(&request->body) + length > CATALOG_MAX_REQUEST_BYTES)
		fail(request, &too_large, "the request is too large");
	else if (!gateway_spool_append(&request->body, data, length))
		fail(request, &unavailable, "the gateway has no room for the request");
	if (request->state != REQUEST_RECEIVING)
		gateway_spool_clear(&request->body);
}

/* Called after the headers, for each piece of the body, after it, and on resuming. */
static enum MHD_Result
handle_request(void *arg, struct MHD_Connection *connection, const char *path,
			   const char *method, const char *version, const char *data,
			   size_t *length, void **context)
{
	Request *request = *context;

	if (request->state == REQUEST_NEW)
		check_headers(request, method);
	else if (*length > 0)
	{
		take_body(request, data, *length);
		*length = 0;
		return MHD_YES;
	}
	else if (request->state == REQUEST_RECEIVING && !answer_probe(request, path))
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
	Request *request = gateway_allocate(sizeof(Request));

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
	Request *request = *context;

	if (request == NULL)
		return;
	drop_response(request);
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
	MHD_UNSIGNED_LONG_LONG milliseconds;

	if (!must_run)
		return false;
	MHD_run(server);
	must_run = MHD_get_timeout(server, &milliseconds) == MHD_YES && milliseconds == 0;
	return must_run;
}

/* The library does not watch a suspended connection. */
static bool
has_hung_up(const Request *request)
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
	Request *request;

	LIST_FOREACH(request, &requests, link)
	{
		if (request->state == REQUEST_WAITING && !request->job.is_abandoned &&
			has_hung_up(request) && gateway_abandon(&request->job))
		{
			give_up(request);
			resume(request);
		}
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
