/*
 * loop.h
 *		Waiting for sockets, and for the few things that cannot be done without
 *		blocking.
 */
#ifndef CATALOG_GATEWAY_LOOP_H
#define CATALOG_GATEWAY_LOOP_H

#include <sys/epoll.h>

#include "gateway/gateway.h"

/* Times are in microseconds. */
#define GATEWAY_SECOND INT64_C(1000000)

typedef struct GatewayWatch
{
	int fd;
	uint32_t events; /* those waited for; 0 if it is not being watched */
	void (*ready)(struct GatewayWatch *watch, uint32_t events);
} GatewayWatch;

/* "work" runs in a thread of its own, and then "done" in the loop's. */
typedef struct GatewayErrand
{
	void (*work)(struct GatewayErrand *errand);
	void (*done)(struct GatewayErrand *errand);
} GatewayErrand;

extern void gateway_loop_init(void);
extern void gateway_loop_turn(int milliseconds);
extern int64_t gateway_now(void);
extern void gateway_watch(GatewayWatch *watch, uint32_t events);
extern void gateway_run_errand(GatewayErrand *errand);

#endif /* CATALOG_GATEWAY_LOOP_H */
