/*
 * pool.c
 *		Running requests on a bounded number of connections to the database.
 *
 * Jobs wait in one queue, whatever their protocol.  Connections are opened as the
 * queue demands; one is kept open, so that /healthz knows how the database is.
 * An idle connection is watched too, so one that a restart has ended is dropped
 * before a job is lost on it.
 *
 * A job whose connection breaks is sent again only if it is a read.  A write may
 * have committed, and only its client can tell what to do about that.
 */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "gateway/metrics.h"
#include "gateway/pool.h"

/* How long jobs wait for a database that cannot be reached. */
#define PATIENCE (5 * GATEWAY_SECOND)
#define RETRY_DELAY (GATEWAY_SECOND / 5)

/* Most reads end sooner than they could be cancelled. */
#define CANCEL_DELAY (GATEWAY_SECOND / 5)

/*
 * libpq holds a whole request or row in a buffer that never shrinks.  So a
 * connection that has carried a large one is closed when things are quiet, and
 * after a huge one, at once.  Only one huge request runs at a time.
 */
#define LARGE_BYTES ((size_t) 512 << 10)
#define HUGE_BYTES ((size_t) 16 << 20)
#define QUIET_TIME (60 * GATEWAY_SECOND)

typedef enum BackendState
{
	BACKEND_CLOSED,
	BACKEND_OPENING, /* its session and error belong to an errand */
	BACKEND_IDLE,
	BACKEND_SENDING, /* a huge request; its session belongs to an errand */
	BACKEND_SERVING,
	BACKEND_FINISHING_FILE_WORK
} BackendState;

typedef struct Backend
{
	BackendState state;
	GatewaySession session;
	GatewayWatch watch;
	GatewayErrand errand;
	char error[GATEWAY_MESSAGE_BYTES];
	GatewayJob *job;
	bool was_sent;
	int64_t idle_since;
	size_t largest_message;
	bool was_cancelled; /* the signal could still hit another job */
} Backend;

typedef struct Cancellation
{
	GatewayErrand errand;
	PGcancel *handle;
} Cancellation;

static Backend *backends;
static TAILQ_HEAD(, GatewayJob) queue = TAILQ_HEAD_INITIALIZER(queue);
static int opening_count;
static const GatewayJob *huge_job;

/* After a failure to connect, until the next success. */
static char last_failure[GATEWAY_MESSAGE_BYTES];
static int64_t next_attempt;

#define foreach_backend(backend)                                                       \
	for (Backend * (backend) = backends;                                               \
		 (backend) < backends + gateway_options.pool_size; (backend)++)

static void backend_ready(GatewayWatch *watch, uint32_t events);

static size_t
request_size(const GatewayJob *job)
{
	size_t size = 0;

	for (int i = 0; i < GATEWAY_MAX_PARAMETERS; i++)
		size += job->parameters[i].length;
	return size;
}

static void
enqueue(GatewayJob *job)
{
	job->result = GATEWAY_JOB_COMMITTED;
	job->since = gateway_now();
	job->is_waiting = true;
	TAILQ_INSERT_TAIL(&queue, job, link);
	gateway_gauges.jobs_waiting++;
}

static void
dequeue(GatewayJob *job)
{
	job->is_waiting = false;
	TAILQ_REMOVE(&queue, job, link);
	gateway_gauges.jobs_waiting--;
}

/* The job's "done" is called later, never from here. */
void
gateway_submit(GatewayJob *job)
{
	job->is_abandoned = false;
	job->may_resend = job->is_read;
	enqueue(job);
}

/*
 * For when the client has gone.  Returns true if the job had not begun, and is
 * now forgotten.  Otherwise its callbacks go on until "done".
 */
bool
gateway_abandon(GatewayJob *job)
{
	bool was_waiting = job->is_waiting;

	if (was_waiting)
		dequeue(job);
	job->is_abandoned = true;
	job->since = gateway_now();
	return was_waiting;
}

/* For "take_row": this is to be finished after the commit, and before "done". */
void
gateway_add_file_work(GatewayJob *job, int64_t id)
{
	const size_t room = sizeof(",-9223372036854775808}");
	size_t length = job->file_work_length;

	job->file_work = gateway_resize(job->file_work, length + room);

	/* The next id overwrites the closing brace. */
	job->file_work_length += snprintf(job->file_work + length, room, "%c%" PRId64 "}",
									  length == 0 ? '{' : ',', id) -
							 1;
}

static void
set_failure(GatewayJob *job, GatewayJobResult result, const char *message)
{
	static const char *const prefixes[] = {
		[GATEWAY_JOB_ROLLED_BACK] = "",
		[GATEWAY_JOB_UNAVAILABLE] = "the database is unavailable: ",
		[GATEWAY_JOB_IN_DOUBT] = "it is unknown whether the change was made: ",
		[GATEWAY_JOB_UNFINISHED] =
			"the change was made, but its file work is not finished: "};
	size_t length =
		snprintf(job->message, sizeof(job->message), "%s%s", prefixes[result], message);

	job->result = result;

	/* Clients decode the message, so a cut must not split a character. */
	if (length >= sizeof(job->message))
	{
		length = sizeof(job->message) - 2;
		while (length > 0 && (job->message[length] & 0xC0) == 0x80)
			length--;
		job->message[length] = '\0';
	}
}

static void
finish_job(GatewayJob *job)
{
	free(job->file_work);
	job->file_work = NULL;
	job->file_work_length = 0;
	job->done(job);
}

static GatewayJob *
detach_job(Backend *backend)
{
	GatewayJob *job = backend->job;

	if (job == huge_job)
		huge_job = NULL;
	backend->job = NULL;
	backend->state = BACKEND_IDLE;
	backend->idle_since = gateway_now();
	gateway_gauges.backends_busy--;
	return job;
}

static void
close_backend(Backend *backend)
{
	gateway_watch(&backend->watch, 0);
	PQfinish(backend->session.connection);
	*backend = (Backend){.state = BACKEND_CLOSED};
	gateway_gauges.backends_open--;
}

static void
lose_backend(Backend *backend)
{
	const char *reason = "the connection to the database was lost";
	bool had_committed = backend->state == BACKEND_FINISHING_FILE_WORK;
	GatewayJob *job = backend->job ? detach_job(backend) : NULL;

	gateway_log("%s", reason);
	close_backend(backend);
	if (job == NULL)
		return;

	if (job->may_resend && !job->is_abandoned)
	{
		job->may_resend = false;
		enqueue(job);
		return;
	}
	if (had_committed)
		set_failure(job, GATEWAY_JOB_UNFINISHED, reason);
	else
		set_failure(job, job->is_read ? GATEWAY_JOB_UNAVAILABLE : GATEWAY_JOB_IN_DOUBT,
					reason);
	finish_job(job);
}

/* Returns false if the connection was lost. */
static bool
flush_backend(Backend *backend)
{
	int unsent = PQflush(backend->session.connection);

	if (unsent < 0 || PQstatus(backend->session.connection) != CONNECTION_OK)
	{
		lose_backend(backend);
		return false;
	}
	gateway_watch(&backend->watch, unsent ? EPOLLIN | EPOLLOUT : EPOLLIN);
	return true;
}

static void
note_message(Backend *backend, size_t size)
{
	if (size > backend->largest_message)
		backend->largest_message = size;
}

/*
 * Each time that the socket is full, a libpq that may not block moves all that is left
 * to the front of its buffer.  That takes quadratic time, so this one does block.
 */
static void
send_huge_job(GatewayErrand *errand)
{
	Backend *backend = gateway_owner(Backend, errand, errand);
	PGconn *connection = backend->session.connection;

	backend->was_sent = PQsetnonblocking(connection, 0) == 0 &&
						gateway_session_send_job(&backend->session, backend->job) &&
						PQsetnonblocking(connection, 1) == 0;
}

/* Returns false if the connection was lost. */
static bool
await_reply(Backend *backend)
{
	backend->state = BACKEND_SERVING;
	if (!backend->was_sent)
	{
		lose_backend(backend);
		return false;
	}
	(void) PQsetSingleRowMode(backend->session.connection);
	return flush_backend(backend);
}

static void
huge_job_sent(GatewayErrand *errand)
{
	Backend *backend = gateway_owner(Backend, errand, errand);

	/* libpq reads while it waits to write, so it may have the reply already. */
	if (await_reply(backend))
		backend_ready(&backend->watch, EPOLLIN);
}

static void
start_job(Backend *backend, GatewayJob *job)
{
	dequeue(job);
	backend->job = job;
	gateway_gauges.backends_busy++;
	note_message(backend, request_size(job));
	if (request_size(job) > HUGE_BYTES)
	{
		huge_job = job;
		backend->state = BACKEND_SENDING;
		gateway_watch(&backend->watch, 0);
		backend->errand = (GatewayErrand){send_huge_job, huge_job_sent};
		gateway_run_errand(&backend->errand);
	}
	else
	{
		backend->was_sent = gateway_session_send_job(&backend->session, job);
		(void) await_reply(backend);
	}
}

/* The server has answered the Sync, so the transaction is over. */
static void
end_transaction(Backend *backend)
{
	GatewayJob *job = backend->job;

	if (backend->state == BACKEND_SERVING && job->result == GATEWAY_JOB_COMMITTED &&
		job->file_work != NULL)
	{
		backend->state = BACKEND_FINISHING_FILE_WORK;
		if (gateway_session_send_file_work(&backend->session, job))
			(void) flush_backend(backend);
		else
			lose_backend(backend);
		return;
	}

	detach_job(backend);
	if (backend->was_cancelled || backend->largest_message > HUGE_BYTES)
		close_backend(backend);
	finish_job(job);
}

static void
take_result(Backend *backend, const PGresult *result)
{
	GatewayJob *job = backend->job;
	const char *sqlstate;
	const char *message;

	switch (PQresultStatus(result))
	{
		case PGRES_SINGLE_TUPLE:
			job->may_resend = false;
			note_message(backend, PQresultMemorySize(result));
			if (backend->state == BACKEND_SERVING)
				job->take_row(job, result);
			break;
		case PGRES_FATAL_ERROR:
			sqlstate = PQresultErrorField(result, PG_DIAG_SQLSTATE);
			message = PQresultErrorField(result, PG_DIAG_MESSAGE_PRIMARY);
			snprintf(job->sqlstate, sizeof(job->sqlstate), "%s",
					 sqlstate ? sqlstate : "XX000");

			/* An error of libpq's own says nothing of what the server did. */
			set_failure(job,
						backend->state != BACKEND_SERVING ? GATEWAY_JOB_UNFINISHED
						: sqlstate != NULL				  ? GATEWAY_JOB_ROLLED_BACK
														  : GATEWAY_JOB_IN_DOUBT,
						message ? message : PQresultErrorMessage(result));
			break;
		default:
			break;
	}
}

static void
backend_ready(GatewayWatch *watch, uint32_t events)
{
	Backend *backend = gateway_owner(Backend, watch, watch);
	PGconn *connection = backend->session.connection;

	/* All that a server says unasked is goodbye. */
	if (backend->job == NULL || !PQconsumeInput(connection))
	{
		lose_backend(backend);
		return;
	}
	if ((watch->events & EPOLLOUT) && !flush_backend(backend))
		return;

	while (PQstatus(connection) == CONNECTION_OK && !PQisBusy(connection))
	{
		PGresult *result = PQgetResult(connection);

		/* Between two statements is the only time to ask for this. */
		if (result == NULL)
			(void) PQsetSingleRowMode(connection);
		else if (PQresultStatus(result) == PGRES_PIPELINE_SYNC)
		{
			PQclear(result);
			end_transaction(backend);
			return;
		}
		else
			take_result(backend, result);
		PQclear(result);
	}
	if (PQstatus(connection) != CONNECTION_OK)
		lose_backend(backend);
}

static void
adopt_session(Backend *backend)
{
	PGconn *connection = backend->session.connection;

	if (PQsetnonblocking(connection, 1) != 0 || !PQenterPipelineMode(connection))
		gateway_fatal("could not set up a connection: %s", PQerrorMessage(connection));
	backend->state = BACKEND_IDLE;
	backend->watch = (GatewayWatch){.fd = PQsocket(connection), .ready = backend_ready};
	gateway_watch(&backend->watch, EPOLLIN);
	if (gateway_gauges.backends_open++ == 0)
		gateway_log("connected to database \"%s\" on %s:%s as \"%s\"%s",
					PQdb(connection), PQhost(connection), PQport(connection),
					PQuser(connection),
					backend->session.is_pooled ? ", through a pooler" : "");
}

static void
open_session(GatewayErrand *errand)
{
	Backend *backend = gateway_owner(Backend, errand, errand);

	(void) gateway_session_open(&backend->session, backend->error);
}

static void
session_opened(GatewayErrand *errand)
{
	Backend *backend = gateway_owner(Backend, errand, errand);

	opening_count--;
	if (backend->session.connection != NULL)
	{
		last_failure[0] = '\0';
		adopt_session(backend);
		return;
	}
	if (strcmp(last_failure, backend->error) != 0)
		gateway_log("could not connect to the database: %s", backend->error);
	memcpy(last_failure, backend->error, sizeof(last_failure));
	next_attempt = gateway_now() + RETRY_DELAY;
	backend->state = BACKEND_CLOSED;
}

/* Sees that so many are being opened; but only one, while attempts fail. */
static void
open_backends(size_t wanted)
{
	if (last_failure[0] != '\0')
		wanted = gateway_now() >= next_attempt;
	foreach_backend(backend)
	{
		if ((size_t) opening_count >= wanted)
			return;
		if (backend->state != BACKEND_CLOSED)
			continue;
		backend->state = BACKEND_OPENING;
		backend->errand = (GatewayErrand){open_session, session_opened};
		opening_count++;
		gateway_run_errand(&backend->errand);
	}
}

static GatewayJob *
next_job(void)
{
	GatewayJob *job;

	TAILQ_FOREACH(job, &queue, link)
	{
		if (huge_job == NULL || request_size(job) <= HUGE_BYTES)
			return job;
	}
	return NULL;
}

/* The first idle backend is always preferred, since its caches are warm. */
void
gateway_pool_dispatch(void)
{
	GatewayJob *job = next_job();

	foreach_backend(backend)
	{
		if (job == NULL)
			return;
		if (backend->state == BACKEND_IDLE)
		{
			start_job(backend, job);
			job = next_job();
		}
	}
	if (job != NULL)
		open_backends(gateway_gauges.jobs_waiting);
}

static void
send_cancellation(GatewayErrand *errand)
{
	char error[256];

	(void) PQcancel(gateway_owner(Cancellation, errand, errand)->handle, error,
					sizeof(error));
}

static void
free_cancellation(GatewayErrand *errand)
{
	Cancellation *cancellation = gateway_owner(Cancellation, errand, errand);

	PQfreeCancel(cancellation->handle);
	free(cancellation);
}

static void
cancel_job(Backend *backend)
{
	Cancellation *cancellation = gateway_allocate(sizeof(Cancellation));

	*cancellation = (Cancellation){{send_cancellation, free_cancellation},
								   PQgetCancel(backend->session.connection)};
	backend->was_cancelled = true;
	gateway_run_errand(&cancellation->errand);
}

/* Does whatever depends on the time. */
void
gateway_pool_tick(void)
{
	int64_t now = gateway_now();
	GatewayJob *job;

	foreach_backend(backend)
	{
		job = backend->job;
		if (backend->state == BACKEND_SERVING && job->is_abandoned && job->is_read &&
			!backend->was_cancelled && now - job->since > CANCEL_DELAY)
			cancel_job(backend);
		if (backend->state == BACKEND_IDLE && backend->largest_message > LARGE_BYTES &&
			now - backend->idle_since > QUIET_TIME)
			close_backend(backend);
	}
	if (gateway_gauges.backends_open > 0)
		return;

	open_backends(1);
	while (last_failure[0] != '\0' && (job = TAILQ_FIRST(&queue)) != NULL &&
		   now - job->since > PATIENCE)
	{
		dequeue(job);
		set_failure(job, GATEWAY_JOB_UNAVAILABLE, "the gateway cannot connect to it");
		finish_job(job);
	}
}

/* False while the database cannot be reached. */
bool
gateway_pool_is_healthy(void)
{
	return gateway_gauges.backends_open > 0 || last_failure[0] == '\0';
}

/* The first connection is made at once, so that a mistake stops the program. */
void
gateway_pool_start(void)
{
	backends = gateway_allocate(gateway_options.pool_size * sizeof(Backend));
	if (!gateway_session_open(&backends->session, backends->error))
		gateway_fatal("could not use the database: %s", backends->error);
	if (gateway_options.anonymous != NULL)
		gateway_session_check_role(&backends->session, gateway_options.anonymous);
	adopt_session(backends);
}

/* A job that is still running is left to the server. */
void
gateway_pool_stop(void)
{
	foreach_backend(backend)
	{
		if (backend->state == BACKEND_IDLE)
			close_backend(backend);
	}
}
