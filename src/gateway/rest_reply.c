/*
 * rest_reply.c
 *		Making the response to an HTTP request: the extension's, or our own.
 */
#include <stdlib.h>
#include <unistd.h>

#include "gateway/metrics.h"
#include "gateway/net.h"
#include "gateway/rest.h"

/* Of a one-dimensional array in binary form: five integers. */
#define ARRAY_HEADER_BYTES 20

/* None is 409, which would mean "certainly not applied". */
static const struct
{
	unsigned status;
	const char *type;
} failures[] = {
	[REST_BAD_REQUEST] = {400, "BadRequestException"},
	[REST_NOT_AUTHORIZED] = {401, "NotAuthorizedException"},
	[REST_FORBIDDEN] = {403, "ForbiddenException"},
	[REST_TOO_LARGE] = {413, "BadRequestException"},
	[REST_SERVER_ERROR] = {500, "InternalServerError"},
	[REST_STATE_UNKNOWN] = {500, "CommitStateUnknownException"},
	[REST_UNAVAILABLE] = {503, "ServiceUnavailableException"},
};

/* For a statement that was rolled back, by the start of its SQLSTATE. */
static const struct
{
	const char *sqlstate;
	RestFailure failure;
} rollbacks[] = {
	{"22", REST_BAD_REQUEST},  {"54", REST_BAD_REQUEST},  {"28", REST_NOT_AUTHORIZED},
	{"42501", REST_FORBIDDEN}, {"25006", REST_FORBIDDEN}, {"40", REST_UNAVAILABLE},
	{"53", REST_UNAVAILABLE},  {"57", REST_UNAVAILABLE},  {"", REST_SERVER_ERROR},
};

/* The query is left out of the log, since a client may have put a secret there. */
static void
record(const RestRequest *request, GatewayOutcome outcome, const char *problem)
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

void
gateway_rest_drop_response(RestRequest *request)
{
	if (request->response != NULL)
		MHD_destroy_response(request->response);
	request->response = NULL;
}

/* Answers with what "print" writes.  Without memory, the connection is closed. */
static void
answer(RestRequest *request, unsigned status, const char *content_type,
	   void (*print)(FILE *out, const void *arg), const void *arg)
{
	char *text = NULL;
	size_t length = 0;
	FILE *out = open_memstream(&text, &length);

	gateway_rest_drop_response(request);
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
	RestFailure failure;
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
	fprintf(out, "\",\"type\":\"%s\",\"code\":%u}}", failures[error->failure].type,
			failures[error->failure].status);
}

void
gateway_rest_fail(RestRequest *request, RestFailure failure, const char *message)
{
	answer(request, failures[failure].status, "application/json", print_error,
		   &(ErrorBody){failure, message});
	record(request, outcome_of(failures[failure].status), message);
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
bool
gateway_rest_answer_probe(RestRequest *request, const char *path)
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
void
gateway_rest_take_row(GatewayJob *job, const PGresult *row)
{
	RestRequest *request = gateway_owner(RestRequest, job, job);
	ByteReader headers = array_elements(row, 1);
	ByteReader work = array_elements(row, 3);
	Bytes name;
	Bytes value;

	while ((value = next_element(&work)).data != NULL)
		gateway_add_file_work(job, (int64_t) gateway_load_be(value.data, value.length));

	/* A job that has yielded a row is not sent again, so its body can go. */
	gateway_rest_drop_response(request);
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

static RestFailure
failure_of(const GatewayJob *job)
{
	size_t i = 0;

	if (job->result == GATEWAY_JOB_UNAVAILABLE)
		return REST_UNAVAILABLE;
	if (job->result == GATEWAY_JOB_IN_DOUBT)
		return REST_STATE_UNKNOWN;
	while (strncmp(job->sqlstate, rollbacks[i].sqlstate,
				   strlen(rollbacks[i].sqlstate)) != 0)
		i++;
	return rollbacks[i].failure;
}

/*
 * Settles the answer, once the pool is done with the job or the client has gone.
 * The file work here only deletes, so its failure must not cast doubt on a commit.
 */
void
gateway_rest_conclude(RestRequest *request)
{
	const GatewayJob *job = &request->job;
	bool is_unfinished = job->result == GATEWAY_JOB_UNFINISHED;

	if (job->is_abandoned)
	{
		gateway_rest_drop_response(request);
		record(request, GATEWAY_ABANDONED, NULL);
	}
	else if (job->result != GATEWAY_JOB_COMMITTED && !is_unfinished)
		gateway_rest_fail(request, failure_of(job), job->message);
	else if (request->response == NULL)
		gateway_rest_fail(request, job->is_read ? REST_UNAVAILABLE : REST_STATE_UNKNOWN,
						  "the gateway has no room for the reply");
	else
		record(request, outcome_of(request->status),
			   is_unfinished ? job->message : NULL);
}
