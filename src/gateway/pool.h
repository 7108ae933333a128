/*
 * pool.h
 *		Running requests on a bounded number of connections to the database.
 */
#ifndef CATALOG_GATEWAY_POOL_H
#define CATALOG_GATEWAY_POOL_H

#include <libpq-fe.h>
#include <sys/queue.h>

#include "gateway/loop.h"

#define GATEWAY_MAX_PARAMETERS 6
#define GATEWAY_MESSAGE_BYTES 512

typedef enum GatewayJobResult
{
	GATEWAY_JOB_COMMITTED,
	GATEWAY_JOB_ROLLED_BACK, /* "sqlstate" says why */
	GATEWAY_JOB_UNAVAILABLE, /* nothing was changed */
	GATEWAY_JOB_IN_DOUBT,	 /* it may have committed */
	GATEWAY_JOB_UNFINISHED	 /* it committed, but its file work failed */
} GatewayJobResult;

/* One call of a protocol's function, in a transaction of its own. */
typedef struct GatewayJob
{
	/* The submitter sets these, and keeps them until "done". */
	GatewayProtocol protocol;
	Bytes parameters[GATEWAY_MAX_PARAMETERS]; /* in binary form */
	const char *role;						  /* and token: to finish file work as */
	const char *token;
	bool is_read; /* and so may be sent twice, or cancelled */
	void (*take_row)(struct GatewayJob *job, const PGresult *row);
	void (*done)(struct GatewayJob *job);

	/* For "done". */
	GatewayJobResult result;
	char sqlstate[6];
	char message[GATEWAY_MESSAGE_BYTES];

	/* The pool's own. */
	TAILQ_ENTRY(GatewayJob) link;
	int64_t since; /* it was queued, or abandoned */
	bool is_waiting;
	bool is_abandoned;
	bool may_resend;
	char *file_work; /* an array literal */
	size_t file_work_length;
} GatewayJob;

/* A NULL string is an SQL NULL. */
static inline Bytes
gateway_text_parameter(const char *text)
{
	return (Bytes){(const uint8_t *) text, text ? strlen(text) : 0};
}

/* pool.c */
extern void gateway_pool_start(void);
extern void gateway_pool_dispatch(void);
extern void gateway_pool_tick(void);
extern void gateway_pool_stop(void);
extern bool gateway_pool_is_healthy(void);
extern void gateway_submit(GatewayJob *job);
extern bool gateway_abandon(GatewayJob *job);
extern void gateway_add_file_work(GatewayJob *job, int64_t id);

/* session.c: a connection that is ready for jobs. */
typedef struct GatewaySession
{
	PGconn *connection;
	bool is_pooled; /* by PgBouncer or the like, so that it keeps no state */
} GatewaySession;

extern bool gateway_session_open(GatewaySession *session, char *error);
extern void gateway_session_check_role(const GatewaySession *session, const char *role);
extern bool gateway_session_send_job(const GatewaySession *session,
									 const GatewayJob *job);
extern bool gateway_session_send_file_work(const GatewaySession *session,
										   const GatewayJob *job);

#endif /* CATALOG_GATEWAY_POOL_H */
