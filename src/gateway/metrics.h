/*
 * metrics.h
 *		Counting and logging requests, and reporting the counts to Prometheus.
 */
#ifndef CATALOG_GATEWAY_METRICS_H
#define CATALOG_GATEWAY_METRICS_H

#include <stdio.h>

#include "gateway/gateway.h"

typedef enum GatewayOutcome
{
	GATEWAY_OK,
	GATEWAY_REFUSED, /* for a reason that the client has to deal with */
	GATEWAY_FAILED,
	GATEWAY_ABANDONED,
	GATEWAY_OUTCOMES
} GatewayOutcome;

/* Each is kept by the module that it describes. */
typedef struct GatewayGauges
{
	size_t clients[GATEWAY_PROTOCOLS];
	size_t backends_open;
	size_t backends_busy;
	size_t jobs_waiting;
	size_t spool_memory;
	size_t spool_disk;
} GatewayGauges;

/* A request that is over. */
typedef struct GatewayRecord
{
	GatewayProtocol protocol;
	GatewayOutcome outcome;
	int64_t began;
	const char *peer;
	const char *operation;
	const char *problem; /* set if the gateway answered for itself; always logged */
} GatewayRecord;

extern GatewayGauges gateway_gauges;

extern void gateway_record(const GatewayRecord *record);
extern void gateway_print_metrics(FILE *out);

#endif /* CATALOG_GATEWAY_METRICS_H */
