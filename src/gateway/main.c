/*
 * main.c
 *		catalog-gateway: starting, the main loop, and stopping.
 *
 * The gateway holds the sockets, TLS and a pool of connections, and no state.  It
 * finds where a request ends and who sent it; the extension does the rest.
 */
#include <errno.h>
#include <malloc.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/signalfd.h>
#include <unistd.h>

#include "gateway/front.h"
#include "gateway/metrics.h"
#include "gateway/net.h"
#include "gateway/pool.h"
#include "gateway/spool.h"

#define TICK_MILLISECONDS 100

/* How long requests that have begun may take after a signal. */
#define GRACE (25 * GATEWAY_SECOND)

static const GatewayFront *const all_fronts[] = {
	[GATEWAY_THRIFT] = &gateway_thrift_front, [GATEWAY_REST] = &gateway_rest_front};

/* Those in use; ends with NULL. */
static const GatewayFront *fronts[GATEWAY_PROTOCOLS + 1];

/* 0 until a signal has come. */
static int64_t stop_by;

static void
take_signal(GatewayWatch *watch, uint32_t events)
{
	struct signalfd_siginfo signal;

	if (read(watch->fd, &signal, sizeof(signal)) != sizeof(signal))
		return;
	if (stop_by != 0)
	{
		stop_by = gateway_now();
		return;
	}
	gateway_log("stopping");
	stop_by = gateway_now() + GRACE;
	for (int i = 0; fronts[i] != NULL; i++)
		fronts[i]->stop();
}

static void
watch_signals(void)
{
	static GatewayWatch watch = {.ready = take_signal};
	sigset_t signals;

	sigemptyset(&signals);
	sigaddset(&signals, SIGTERM);
	sigaddset(&signals, SIGINT);
	sigprocmask(SIG_BLOCK, &signals, NULL);
	watch.fd = signalfd(-1, &signals, SFD_NONBLOCK | SFD_CLOEXEC);
	if (watch.fd < 0)
		gateway_fatal("could not watch for signals: %s", strerror(errno));
	gateway_watch(&watch, EPOLLIN);
}

/* Clients must not be able to take the descriptors that the pool needs. */
static void
fit_descriptors(int protocols)
{
	rlim_t reserved = 2 * (rlim_t) gateway_options.pool_size + 64;
	struct rlimit limit;
	rlim_t clients;

	if (getrlimit(RLIMIT_NOFILE, &limit) != 0)
		return;
	limit.rlim_cur = limit.rlim_max;
	if (setrlimit(RLIMIT_NOFILE, &limit) != 0 && getrlimit(RLIMIT_NOFILE, &limit) != 0)
		return;

	/* Each may have a socket and a temporary file. */
	clients =
		limit.rlim_cur > reserved ? (limit.rlim_cur - reserved) / 2 / protocols : 0;
	if (clients == 0)
		gateway_fatal("the limit on open files is too low for --pool %d",
					  gateway_options.pool_size);
	if (clients < (rlim_t) gateway_options.max_clients)
	{
		gateway_options.max_clients = (int) clients;
		gateway_log("the limit on open files lowers --max-clients to %d",
					(int) clients);
	}
}

static void
start(void)
{
	const char *const *addresses = gateway_options.addresses;
	int listeners[GATEWAY_PROTOCOLS];
	int count = 0;

#ifdef M_MMAP_THRESHOLD
	/* Left to adapt, glibc would keep the memory of the largest message for good. */
	mallopt(M_MMAP_THRESHOLD, 1 << 20);
	mallopt(M_TRIM_THRESHOLD, 2 << 20);
#endif
	signal(SIGPIPE, SIG_IGN);
	gateway_loop_init();
	gateway_spool_init();
	gateway_tls_init();
	for (int protocol = 0; protocol < GATEWAY_PROTOCOLS; protocol++)
	{
		if (addresses[protocol] == NULL)
			continue;
		listeners[count] = gateway_listen(addresses[protocol]);
		fronts[count++] = all_fronts[protocol];
	}
	fit_descriptors(count > 1 ? count : 1);
	gateway_pool_start();
	watch_signals();

	for (int i = 0; i < count; i++)
	{
		fronts[i]->start(listeners[i]);
		gateway_announce(listeners[i], fronts[i]->name);
	}
	gateway_log("ready");
}

static bool
is_idle(void)
{
	bool idle = gateway_gauges.backends_busy == 0;

	for (int i = 0; fronts[i] != NULL; i++)
		idle = idle && fronts[i]->is_idle();
	return idle;
}

static void
serve(void)
{
	int64_t next_tick = 0;

	for (;;)
	{
		bool has_work = false;

		if (gateway_now() >= next_tick)
		{
			next_tick = gateway_now() + TICK_MILLISECONDS * GATEWAY_SECOND / 1000;
			gateway_pool_tick();
			for (int i = 0; fronts[i] != NULL; i++)
				fronts[i]->tick();
		}
		for (int i = 0; fronts[i] != NULL; i++)
			has_work |= fronts[i]->work != NULL && fronts[i]->work();
		gateway_pool_dispatch();
		if (stop_by != 0 && (is_idle() || gateway_now() >= stop_by))
			return;
		gateway_loop_turn(has_work ? 0 : TICK_MILLISECONDS);
	}
}

int
main(int argc, char **argv)
{
	gateway_parse_options(argc, argv);
	start();
	serve();
	gateway_log(is_idle() ? "stopped" : "stopped with requests unfinished");
	gateway_pool_stop();

	/* An errand may still be inside libraries that exit() would tear down. */
	_exit(EXIT_SUCCESS);
}
