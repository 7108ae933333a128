/*
 * errors.c
 *		Errors, as the protocol gives them.
 *
 * Clients choose an exception by the status, sometimes by the type, and their
 * tests match the start of the message.  By the time that an error is made into a
 * reply, the request has been rolled back.
 */
#include "postgres.h"

#include "api/rest/rest.h"
#include "base/error.h"

typedef struct Failure
{
	int sqlerrcode; /* or a whole class of them */
	int status;
	const char *type;
	const char *lead; /* what clients expect the message to begin with */
} Failure;

#define CLASS(a, b) MAKE_SQLSTATE(a, b, '0', '0', '0')

/* The first that fits is taken. */
static const Failure failures[] = {
	{ERRCODE_UNDEFINED_SCHEMA, 404, "NoSuchNamespaceException",
	 "Namespace does not exist"},
	{ERRCODE_UNDEFINED_TABLE, 404, "NoSuchTableException", "Table does not exist"},
	{ERRCODE_UNDEFINED_FILE, 404, "NotFoundException"},
	{ERRCODE_DUPLICATE_SCHEMA, 409, "AlreadyExistsException",
	 "Namespace already exists"},
	{ERRCODE_DUPLICATE_TABLE, 409, "AlreadyExistsException", "Table already exists"},
	{ERRCODE_INVALID_PARAMETER_VALUE, 400, "IllegalArgumentException"},
	{ERRCODE_INVALID_AUTHORIZATION_SPECIFICATION, 401, "NotAuthorizedException"},
	{ERRCODE_INSUFFICIENT_PRIVILEGE, 403, "ForbiddenException"},
	{ERRCODE_READ_ONLY_SQL_TRANSACTION, 403, "ForbiddenException"},
	{CLASS('P', '0'), 403, "ForbiddenException"}, /* a listener's veto */
	{ERRCODE_LOCK_NOT_AVAILABLE, 503, "ServiceUnavailableException"},
	{CLASS('0', 'A'), 400, "BadRequestException"},
	{CLASS('2', '2'), 400, "BadRequestException"},
	{CLASS('2', '3'), 400, "BadRequestException"},
	{CLASS('2', 'B'), 400, "BadRequestException"},
	{CLASS('4', '2'), 400, "BadRequestException"},
	{CLASS('5', '4'), 400, "BadRequestException"},
	{CLASS('5', '5'), 400, "BadRequestException"},
	{CLASS('4', '0'), 503, "ServiceUnavailableException"},
	{CLASS('5', '3'), 503, "ServiceUnavailableException"},
	{CLASS('5', '8'), 503, "ServiceUnavailableException"},
};

/* For an error that no SQLSTATE would tell from others. */
void
catalog_rest_fail(RestCall *call, int status, const char *type, const char *message)
{
	call->status = status;
	call->error_type = type;
	ereport(ERROR,
			(errcode(ERRCODE_PROTOCOL_VIOLATION), errmsg_internal("%s", message)));
}

/* The name may be that of something in the namespace. */
void
catalog_rest_no_namespace(RestCall *call, RestName name)
{
	catalog_rest_fail(call, 404, "NoSuchNamespaceException",
					  psprintf("Namespace does not exist: %s", name.name.database));
}

void
catalog_rest_no_table(RestCall *call, RestName name)
{
	catalog_rest_fail(
		call, 404, call->is_view ? "NoSuchViewException" : "NoSuchTableException",
		psprintf("%s does not exist: %s", catalog_rest_noun(call->is_view),
				 catalog_rest_show(name)));
}

static bool
is_lost_race(int sqlerrcode)
{
	return ERRCODE_TO_CATEGORY(sqlerrcode) == ERRCODE_TRANSACTION_ROLLBACK ||
		   sqlerrcode == ERRCODE_LOCK_NOT_AVAILABLE;
}

/* The store is well, but no file can be where the client wants it. */
static bool
is_bad_path(const ErrorData *error)
{
	return error->sqlerrcode == ERRCODE_IO_ERROR && error->saved_errno == ENOTDIR;
}

static Failure
classify(const RestCall *call, const ErrorData *error)
{
	int code = error->sqlerrcode;

	if (code == ERRCODE_PROTOCOL_VIOLATION && call->error_type != NULL)
		return (Failure){code, call->status, call->error_type};
	if (is_lost_race(code) && call->route && (call->route->flags & REST_COMMITS))
		return (Failure){code, 409, "CommitFailedException"};
	if (is_bad_path(error))
		return (Failure){code, 400, "BadRequestException"};
	if (call->is_view && code == ERRCODE_UNDEFINED_TABLE)
		return (Failure){code, 404, "NoSuchViewException", "View does not exist"};
	if (call->is_view && code == ERRCODE_DUPLICATE_TABLE)
		return (Failure){code, 409, "AlreadyExistsException", "View already exists"};

	for (size_t i = 0; i < lengthof(failures); i++)
	{
		if (failures[i].sqlerrcode == code ||
			failures[i].sqlerrcode == ERRCODE_TO_CATEGORY(code))
			return failures[i];
	}
	return (Failure){code, 500, "InternalServerError"};
}

static char *
full_message(const Failure *failure, const ErrorData *error)
{
	char *text = catalog_error_text(error);

	return failure->lead ? psprintf("%s: %s", failure->lead, text) : text;
}

/* OAuth has an error body of its own, and only a few types. */
static CatalogDoc *
oauth_body(const RestCall *call, const Failure *failure, const char *message)
{
	CatalogDoc *body = catalog_doc_object();
	const char *otherwise =
		failure->status == 401 ? "invalid_client" : "invalid_request";

	catalog_doc_set_text(body, "error",
						 call->error_type ? call->error_type : otherwise);
	catalog_doc_set_text(body, "error_description", message);
	return body;
}

static CatalogDoc *
error_body(const Failure *failure, const char *message)
{
	CatalogDoc *body = catalog_doc_object();
	CatalogDoc *error = catalog_doc_set(body, "error", catalog_doc_object());

	catalog_doc_set_text(error, "message", message);
	catalog_doc_set_text(error, "type", failure->type);
	catalog_doc_set_long(error, "code", failure->status);
	return body;
}

void
catalog_rest_reply_error(RestCall *call, const ErrorData *error)
{
	Failure failure = classify(call, error);
	char *message = full_message(&failure, error);
	bool is_oauth = call->route != NULL && (call->route->flags & REST_NO_ROLE);

	if (failure.status >= 500)
		ereport(LOG, (errcode(error->sqlerrcode),
					  errmsg("a REST request failed: %s", message), errhidestmt(true)));
	if (call->route != NULL)
		call->reply_headers = NIL;
	if (failure.status == 401)
		catalog_rest_add_header(call, "WWW-Authenticate", "Bearer");

	catalog_rest_reply(call, is_oauth && failure.status < 500
								 ? oauth_body(call, &failure, message)
								 : error_body(&failure, message));
	call->status = failure.status;
}
