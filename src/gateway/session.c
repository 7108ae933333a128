/*
 * session.c
 *		Connecting to the database, and all the SQL that the gateway sends.
 *
 * A job is one statement in the implicit transaction that a pipeline's Sync ends,
 * so it takes one round trip.  On a connection of our own, the statement is
 * prepared and the transaction's modes are defaults of the session.  Behind a
 * pooler, each transaction may get another server, so all of that is sent along
 * with every job.
 */
#include <stdio.h>
#include <stdlib.h>

#include "gateway/pool.h"

#define BINARY 1

typedef struct Statement
{
	const char *function; /* also the prepared statement's name */
	const char *sql;
	int parameters;
} Statement;

static const Statement statements[] = {
	[GATEWAY_THRIFT] = {"catalog.serve_thrift",
						"SELECT catalog.serve_thrift($1, $2, $3, true)", 3},
	[GATEWAY_REST] = {"catalog.serve_rest",
					  "SELECT status, headers, body, file_work"
					  " FROM catalog.serve_rest($1, $2, $3, $4, $5, $6)",
					  6},
};

static void
ignore_notice(void *arg, const char *message)
{
}

/* Returns NULL after setting the error. */
static PGresult *
checked(PGconn *connection, PGresult *result, char *error)
{
	if (PQresultStatus(result) == PGRES_COMMAND_OK ||
		PQresultStatus(result) == PGRES_TUPLES_OK)
		return result;
	snprintf(error, GATEWAY_MESSAGE_BYTES, "%s", PQerrorMessage(connection));
	PQclear(result);
	return NULL;
}

static bool
succeeded(PGconn *connection, PGresult *result, char *error)
{
	result = checked(connection, result, error);
	PQclear(result);
	return result != NULL;
}

/* For a query of one parameter that returns one boolean. */
static bool
ask(PGconn *connection, const char *sql, const char *value, bool *answer, char *error)
{
	PGresult *result =
		checked(connection,
				PQexecParams(connection, sql, 1, NULL, &value, NULL, NULL, 0), error);

	*answer = result != NULL && PQgetvalue(result, 0, 0)[0] == 't';
	PQclear(result);
	return result != NULL;
}

static bool
prepare(const GatewaySession *session, const Statement *statement, char *error)
{
	PGconn *connection = session->connection;
	bool exists;

	if (!ask(connection, "SELECT pg_catalog.to_regproc($1) IS NOT NULL",
			 statement->function, &exists, error))
		return false;
	if (!exists)
	{
		snprintf(
			error, GATEWAY_MESSAGE_BYTES,
			"database \"%s\" has no function %s; run CREATE EXTENSION catalog there",
			PQdb(connection), statement->function);
		return false;
	}
	return session->is_pooled || succeeded(connection,
										   PQprepare(connection, statement->function,
													 statement->sql, 0, NULL),
										   error);
}

static bool
set_up(GatewaySession *session, char *error)
{
	PGconn *connection = session->connection;
	char process[16];

	/* A pooler makes up a process id, so that cancellations come to it. */
	snprintf(process, sizeof(process), "%d", PQbackendPID(connection));
	if (!ask(connection, "SELECT pg_catalog.pg_backend_pid() <> $1", process,
			 &session->is_pooled, error))
		return false;

	for (int protocol = 0; protocol < GATEWAY_PROTOCOLS; protocol++)
	{
		if (gateway_options.addresses[protocol] != NULL &&
			!prepare(session, &statements[protocol], error))
			return false;
	}
	return session->is_pooled ||
		   succeeded(
			   connection,
			   PQexec(connection, gateway_options.read_only
									  ? "SET SESSION CHARACTERISTICS AS TRANSACTION"
										" ISOLATION LEVEL READ COMMITTED, READ ONLY"
									  : "SET SESSION CHARACTERISTICS AS TRANSACTION"
										" ISOLATION LEVEL READ COMMITTED"),
			   error);
}

/*
 * Blocks, and may run in any thread.  "error" has room for GATEWAY_MESSAGE_BYTES.
 *
 * What comes before dbname is a default, which --db can override.  Of several
 * hosts, the one that takes writes is chosen, so a promotion is followed.
 */
bool
gateway_session_open(GatewaySession *session, char *error)
{
	const char *const settings[][2] = {
		{"fallback_application_name", "catalog-gateway"},
		{"connect_timeout", "5"},
		{"keepalives_idle", "10"},
		{"keepalives_interval", "5"},
		{"tcp_user_timeout", "30000"},
		{"target_session_attrs", gateway_options.read_only ? "any" : "primary"},
		{"dbname", gateway_options.database},
		{"client_encoding", "UTF8"},
	};
	const char *keywords[lengthof(settings) + 1] = {0};
	const char *values[lengthof(settings) + 1] = {0};

	for (size_t i = 0; i < lengthof(settings); i++)
	{
		keywords[i] = settings[i][0];
		values[i] = settings[i][1];
	}
	session->connection = PQconnectdbParams(keywords, values, true);
	PQsetNoticeProcessor(session->connection, ignore_notice, NULL);

	/* libpq's complaints about the string itself quote it, password and all. */
	if (PQstatus(session->connection) != CONNECTION_OK)
		snprintf(error, GATEWAY_MESSAGE_BYTES, "%s",
				 PQdb(session->connection) ? PQerrorMessage(session->connection)
										   : "--db is not a valid connection string");
	else if (set_up(session, error))
		return true;
	PQfinish(session->connection);
	session->connection = NULL;
	return false;
}

/* Every request is checked again; this is to say so at once. */
void
gateway_session_check_role(const GatewaySession *session, const char *role)
{
	char error[GATEWAY_MESSAGE_BYTES];
	bool is_member;

	if (strlen(role) >= GATEWAY_ROLE_BYTES)
		gateway_fatal("the name of the anonymous role is too long");
	if (!ask(session->connection,
			 PQserverVersion(session->connection) >= 160000
				 ? "SELECT pg_catalog.pg_has_role($1::name, 'SET')"
				 : "SELECT pg_catalog.pg_has_role($1::name, 'MEMBER')",
			 role, &is_member, error))
		gateway_fatal("could not use the anonymous role: %s", error);
	if (!is_member)
		gateway_fatal("the login may not act as the anonymous role; run "
					  "GRANT \"%s\" TO \"%s\"",
					  role, PQuser(session->connection));
}

static bool
send_command(PGconn *connection, const char *sql)
{
	return PQsendQueryParams(connection, sql, 0, NULL, NULL, NULL, NULL, 0);
}

/* Unlike SET TRANSACTION, these do not warn in an implicit transaction. */
static bool
send_modes(PGconn *connection)
{
	return send_command(connection, "SET transaction_isolation = 'read committed'") &&
		   (!gateway_options.read_only ||
			send_command(connection, "SET transaction_read_only = on"));
}

bool
gateway_session_send_job(const GatewaySession *session, const GatewayJob *job)
{
	const Statement *statement = &statements[job->protocol];
	PGconn *connection = session->connection;
	const char *values[GATEWAY_MAX_PARAMETERS];
	int lengths[GATEWAY_MAX_PARAMETERS];
	int formats[GATEWAY_MAX_PARAMETERS];
	bool sent;

	for (int i = 0; i < statement->parameters; i++)
	{
		values[i] = (const char *) job->parameters[i].data;
		lengths[i] = (int) job->parameters[i].length;
		formats[i] = BINARY;
	}
	if (session->is_pooled)
		sent = send_modes(connection) &&
			   PQsendQueryParams(connection, statement->sql, statement->parameters,
								 NULL, values, lengths, formats, BINARY);
	else
		sent =
			PQsendQueryPrepared(connection, statement->function, statement->parameters,
								values, lengths, formats, BINARY);
	return sent && PQpipelineSync(connection);
}

/* The procedure commits as it goes, so it must be alone in its pipeline. */
bool
gateway_session_send_file_work(const GatewaySession *session, const GatewayJob *job)
{
	const char *values[] = {job->file_work, job->role, job->token};

	return PQsendQueryParams(session->connection,
							 "CALL catalog.finish_file_work($1, $2, $3)",
							 lengthof(values), NULL, values, NULL, NULL, 0) &&
		   PQpipelineSync(session->connection);
}
