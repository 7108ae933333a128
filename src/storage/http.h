/*
 * http.h
 *		HTTP requests, several at once.
 */
#ifndef CATALOG_HTTP_H
#define CATALOG_HTTP_H

#include "datatype/timestamp.h"
#include "nodes/pg_list.h"

/* How many are under way at a time, and how many connections are kept. */
#define CATALOG_HTTP_CONCURRENCY 16

typedef struct CatalogHttpRequest
{
	const char *method;
	const char *url;
	const char *ca_file; /* whom to trust; NULL for the system's choice */
	List *headers;		 /* each "name:value" */
	const char *body;
	size_t body_length;
	size_t max_bytes; /* of the body of a successful response */
	int timeout;	  /* seconds without progress */
} CatalogHttpRequest;

typedef struct CatalogHttpResponse
{
	const char *failure; /* why there is no response, or NULL */
	bool is_transient;	 /* the failure might not happen again */
	bool is_too_large;
	long status;
	char *body; /* followed by a zero byte */
	size_t length;
	int64 content_length; /* as announced; -1 if it was not */
	TimestampTz modified_at;
} CatalogHttpResponse;

typedef struct CatalogHttp
{
	CatalogHttpRequest request;
	CatalogHttpResponse response;
} CatalogHttp;

/* Tries each of a List of CatalogHttp once, and returns when all have ended. */
extern void catalog_http_run(List *exchanges);

#endif /* CATALOG_HTTP_H */
