/*
 * metrics.c
 *		Counting and logging requests, and reporting the counts to Prometheus.
 *
 * No label comes from a client, so the number of series is fixed.
 */
#include <inttypes.h>

#include "gateway/loop.h"
#include "gateway/metrics.h"

#define PREFIX "catalog_gateway_"

static const char *const protocol_names[] = {"thrift", "rest"};
static const char *const outcome_names[] = {"ok", "refused", "failed", "abandoned"};

/* The upper bounds of the histogram's buckets, in microseconds. */
static const int64_t bounds[] = {250,	500,	1000,	2500,	 5000,	  10000,
								 25000, 100000, 250000, 1000000, 5000000, 30000000};

typedef struct Counts
{
	uint64_t outcomes[GATEWAY_OUTCOMES];
	uint64_t within[lengthof(bounds)];
	uint64_t requests;
	int64_t time;
} Counts;

GatewayGauges gateway_gauges;

static Counts counts[GATEWAY_PROTOCOLS];

static const struct
{
	const char *name;
	const char *help;
	const size_t *value;
} plain_gauges[] = {
	{"backends_open", "Connections to the database.", &gateway_gauges.backends_open},
	{"backends_busy", "Connections that are serving a request.",
	 &gateway_gauges.backends_busy},
	{"requests_waiting", "Requests that are waiting for a connection.",
	 &gateway_gauges.jobs_waiting},
	{"spool_memory_bytes", "Memory that holds requests and replies.",
	 &gateway_gauges.spool_memory},
	{"spool_disk_bytes", "Temporary files that hold requests and replies.",
	 &gateway_gauges.spool_disk},
};

void
gateway_record(const GatewayRecord *record)
{
	Counts *count = &counts[record->protocol];
	int64_t time = gateway_now() - record->began;

	count->outcomes[record->outcome]++;
	count->requests++;
	count->time += time;
	for (size_t i = 0; i < lengthof(bounds); i++)
		count->within[i] += time <= bounds[i];

	if (record->problem != NULL || gateway_options.verbose)
		gateway_log("%s %s %s %s in %.3f ms%s%s", protocol_names[record->protocol],
					record->peer, record->operation[0] ? record->operation : "-",
					outcome_names[record->outcome], (double) time / 1000,
					record->problem ? ": " : "",
					record->problem ? record->problem : "");
}

static void
print_heading(FILE *out, const char *name, const char *type, const char *help)
{
	fprintf(out, "# HELP " PREFIX "%s %s\n# TYPE " PREFIX "%s %s\n", name, help, name,
			type);
}

static void
print_histogram(FILE *out, const char *protocol, const Counts *count)
{
#define SERIES(suffix) PREFIX "request_duration_seconds_" suffix "{protocol=\"%s\""
	for (size_t i = 0; i < lengthof(bounds); i++)
		fprintf(out, SERIES("bucket") ",le=\"%g\"} %" PRIu64 "\n", protocol,
				(double) bounds[i] / GATEWAY_SECOND, count->within[i]);
	fprintf(out, SERIES("bucket") ",le=\"+Inf\"} %" PRIu64 "\n", protocol,
			count->requests);
	fprintf(out, SERIES("sum") "} %.6f\n", protocol,
			(double) count->time / GATEWAY_SECOND);
	fprintf(out, SERIES("count") "} %" PRIu64 "\n", protocol, count->requests);
#undef SERIES
}

void
gateway_print_metrics(FILE *out)
{
	print_heading(out, "requests_total", "counter", "Requests that are over.");
	for (int p = 0; p < GATEWAY_PROTOCOLS; p++)
	{
		for (int o = 0; o < GATEWAY_OUTCOMES; o++)
			fprintf(out,
					PREFIX "requests_total{protocol=\"%s\",outcome=\"%s\"} %" PRIu64
						   "\n",
					protocol_names[p], outcome_names[o], counts[p].outcomes[o]);
	}

	print_heading(out, "request_duration_seconds", "histogram",
				  "From a request's first byte until its reply is ready.");
	for (int p = 0; p < GATEWAY_PROTOCOLS; p++)
		print_histogram(out, protocol_names[p], &counts[p]);

	print_heading(out, "clients", "gauge", "Client connections.");
	for (int p = 0; p < GATEWAY_PROTOCOLS; p++)
		fprintf(out, PREFIX "clients{protocol=\"%s\"} %zu\n", protocol_names[p],
				gateway_gauges.clients[p]);

	for (size_t i = 0; i < lengthof(plain_gauges); i++)
	{
		print_heading(out, plain_gauges[i].name, "gauge", plain_gauges[i].help);
		fprintf(out, PREFIX "%s %zu\n", plain_gauges[i].name, *plain_gauges[i].value);
	}
}
