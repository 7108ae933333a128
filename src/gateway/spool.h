/*
 * spool.h
 *		A queue of bytes that moves to a temporary file when it is large.
 */
#ifndef CATALOG_GATEWAY_SPOOL_H
#define CATALOG_GATEWAY_SPOOL_H

#include "gateway/gateway.h"

/* All zeros is an empty one. */
typedef struct GatewaySpool
{
	uint8_t *data; /* the memory or, once it has been asked for, the file's mapping */
	size_t capacity;
	size_t start; /* what comes before has been consumed */
	size_t end;
	bool in_file;
	int file;
} GatewaySpool;

extern void gateway_spool_init(void);
extern bool gateway_spool_append(GatewaySpool *spool, const void *data, size_t length);
extern Bytes gateway_spool_peek(const GatewaySpool *spool);
extern void gateway_spool_consume(GatewaySpool *spool, size_t length);
extern Bytes gateway_spool_contents(GatewaySpool *spool);
extern void gateway_spool_clear(GatewaySpool *spool);

static inline size_t
gateway_spool_length(const GatewaySpool *spool)
{
	return spool->end - spool->start;
}

#endif /* CATALOG_GATEWAY_SPOOL_H */
