/*
 * loop.c
 *		Waiting for sockets, and for the few things that cannot be done without
 *		blocking.
 *
 * The gateway does little but move bytes, so one thread serves every client and
 * every backend.  A request then crosses no lock and wakes no other thread, and
 * an idle client costs a small struct.  Only connecting, cancelling and sending a
 * huge request, for which libpq blocks, go on errands.
 */
#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <time.h>
#include <unistd.h>

#include "gateway/loop.h"

static int epoll_fd;
static int64_t now;

/* The events that are being handled. */
static struct epoll_event batch[64];
static int batch_size;

/* A finished errand sends its address down this pipe. */
static int errand_pipe[2];
static GatewayWatch errand_watch;

static void
read_clock(void)
{
	struct timespec time;

	clock_gettime(CLOCK_MONOTONIC, &time);
	now = time.tv_sec * GATEWAY_SECOND + time.tv_nsec / 1000;
}

/* As of the last wait. */
int64_t
gateway_now(void)
{
	return now;
}

/* With no events, the watch is forgotten, and may be freed at once. */
void
gateway_watch(GatewayWatch *watch, uint32_t events)
{
	struct epoll_event event = {.events = events, .data.ptr = watch};
	int operation = watch->events == 0 ? EPOLL_CTL_ADD : EPOLL_CTL_MOD;

	if (events == watch->events)
		return;
	watch->events = events;
	if (events != 0)
	{
		if (epoll_ctl(epoll_fd, operation, watch->fd, &event) != 0)
			gateway_fatal("could not watch a socket: %s", strerror(errno));
		return;
	}

	/* This fails, harmlessly, if libpq has closed its socket already. */
	(void) epoll_ctl(epoll_fd, EPOLL_CTL_DEL, watch->fd, NULL);
	for (int i = 0; i < batch_size; i++)
	{
		if (batch[i].data.ptr == watch)
			batch[i].data.ptr = NULL;
	}
}

/* Waits at most so long, and handles whatever is ready. */
void
gateway_loop_turn(int milliseconds)
{
	batch_size = epoll_wait(epoll_fd, batch, lengthof(batch), milliseconds);
	if (batch_size < 0 && errno != EINTR)
		gateway_fatal("could not wait for sockets: %s", strerror(errno));
	read_clock();
	for (int i = 0; i < batch_size; i++)
	{
		GatewayWatch *watch = batch[i].data.ptr;

		if (watch != NULL)
			watch->ready(watch, batch[i].events);
	}
	batch_size = 0;
}

static void *
work_errand(void *errand)
{
	((GatewayErrand *) errand)->work(errand);
	if (write(errand_pipe[1], &errand, sizeof(errand)) != sizeof(errand))
		gateway_fatal("could not write to a pipe: %s", strerror(errno));
	return NULL;
}

static void
finish_errand(GatewayWatch *watch, uint32_t events)
{
	GatewayErrand *errand;

	if (read(watch->fd, &errand, sizeof(errand)) == sizeof(errand))
		errand->done(errand);
}

/* If there is no thread to be had, the loop has to wait. */
void
gateway_run_errand(GatewayErrand *errand)
{
	pthread_t thread;

	if (pthread_create(&thread, NULL, work_errand, errand) == 0)
		pthread_detach(thread);
	else
		work_errand(errand);
}

void
gateway_loop_init(void)
{
	epoll_fd = epoll_create1(EPOLL_CLOEXEC);
	if (epoll_fd < 0 || pipe2(errand_pipe, O_CLOEXEC) != 0)
		gateway_fatal("could not create a descriptor: %s", strerror(errno));
	errand_watch = (GatewayWatch){.fd = errand_pipe[0], .ready = finish_errand};
	gateway_watch(&errand_watch, EPOLLIN);
	read_clock();
}
