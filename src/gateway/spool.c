/*
 * spool.c
 *		A queue of bytes that moves to a temporary file when it is large.
 *
 * Every request and reply passes through one.  So a backend never waits for a
 * client: a request is whole before it is given one, and a reply is taken off its
 * hands however slowly the client reads.  And clients cannot take more memory than
 * the budget here, however many there are.
 */
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "gateway/metrics.h"
#include "gateway/spool.h"

/* This much is had even when the budget is spent, so that small calls stay fast. */
#define FREE_BYTES 4096
#define MAX_MEMORY_EACH ((size_t) 2 << 20)
#define MAX_MEMORY_IN_ALL ((size_t) 8 << 20)

static const char *directory;

/* The file has no name, so it goes with its descriptor. */
static int
create_file(void)
{
	char path[PATH_MAX];
	int file;

	snprintf(path, sizeof(path), "%s/catalog-gateway.XXXXXX", directory);
	file = mkostemp(path, O_CLOEXEC);
	if (file >= 0)
		unlink(path);
	return file;
}

/* Not /tmp by default, since that is often memory. */
void
gateway_spool_init(void)
{
	int file;

	directory = getenv("TMPDIR");
	if (directory == NULL || directory[0] == '\0')
		directory = "/var/tmp";
	file = create_file();
	if (file < 0)
		gateway_fatal("could not create a temporary file in \"%s\": %s; set TMPDIR",
					  directory, strerror(errno));
	close(file);
}

void
gateway_spool_clear(GatewaySpool *spool)
{
	if (spool->in_file)
	{
		if (spool->data != NULL)
			munmap(spool->data, spool->end);
		close(spool->file);
		gateway_gauges.spool_disk -= spool->end;
	}
	else
	{
		free(spool->data);
		gateway_gauges.spool_memory -= spool->capacity;
	}
	*spool = (GatewaySpool){0};
}

static bool
write_to_file(GatewaySpool *spool, const uint8_t *data, size_t length)
{
	if (gateway_gauges.spool_disk + length > (size_t) gateway_options.spool_megabytes
												 << 20)
	{
		errno = EDQUOT;
		return false;
	}
	while (length > 0)
	{
		ssize_t written = write(spool->file, data, length);

		if (written < 0)
			return false;
		data += written;
		length -= written;
		spool->end += written;
		gateway_gauges.spool_disk += written;
	}
	return true;
}

static bool
move_to_file(GatewaySpool *spool)
{
	GatewaySpool memory = *spool;
	int file = create_file();
	bool moved;

	if (file < 0)
		return false;
	*spool = (GatewaySpool){.in_file = true, .file = file};
	moved = memory.data == NULL || write_to_file(spool, memory.data + memory.start,
												 gateway_spool_length(&memory));
	gateway_spool_clear(&memory);
	return moved;
}

static bool
reserve_memory(GatewaySpool *spool, size_t needed)
{
	size_t capacity = FREE_BYTES;

	if (needed <= spool->capacity)
		return true;
	while (capacity < needed)
		capacity *= 2;
	if (capacity > MAX_MEMORY_EACH ||
		(capacity > FREE_BYTES &&
		 gateway_gauges.spool_memory - spool->capacity + capacity > MAX_MEMORY_IN_ALL))
		return false;

	spool->data = gateway_resize(spool->data, capacity);
	gateway_gauges.spool_memory += capacity - spool->capacity;
	spool->capacity = capacity;
	return true;
}

/* After a failure, which sets errno, the spool is good only for clearing. */
bool
gateway_spool_append(GatewaySpool *spool, const void *data, size_t length)
{
	if (length == 0)
		return true;
	if (!spool->in_file && reserve_memory(spool, spool->end + length))
	{
		memcpy(spool->data + spool->end, data, length);
		spool->end += length;
		return true;
	}
	return (spool->in_file || move_to_file(spool)) &&
		   write_to_file(spool, data, length);
}

/* The first bytes, until the next call; none if the file cannot be read. */
Bytes
gateway_spool_peek(const GatewaySpool *spool)
{
	static uint8_t window[128 << 10];
	ssize_t length;

	if (!spool->in_file)
		return (Bytes){spool->data + spool->start, gateway_spool_length(spool)};
	length = pread(spool->file, window, sizeof(window), (off_t) spool->start);
	return length > 0 ? (Bytes){window, length} : (Bytes){0};
}

void
gateway_spool_consume(GatewaySpool *spool, size_t length)
{
	spool->start += length;
	if (spool->start == spool->end)
		gateway_spool_clear(spool);
}

/*
 * All of it in one piece, which lasts until the spool is cleared; nothing may be
 * appended after this.  Its data is NULL if the file cannot be mapped.
 */
Bytes
gateway_spool_contents(GatewaySpool *spool)
{
	if (gateway_spool_length(spool) == 0)
		return (Bytes){(const uint8_t *) "", 0};
	if (spool->data == NULL)
	{
		void *mapping = mmap(NULL, spool->end, PROT_READ, MAP_SHARED, spool->file, 0);

		if (mapping == MAP_FAILED)
			return (Bytes){0};
		spool->data = mapping;
	}
	return (Bytes){spool->data + spool->start, gateway_spool_length(spool)};
}
