/*
 * memory.c
 *		Allocations that end the program if they fail.
 *
 * They are for what is small; whatever a client can make large is spooled.
 */
#include <stdlib.h>

#include "gateway/gateway.h"

void *
gateway_resize(void *data, size_t size)
{
	void *resized = realloc(data, size);

	if (resized == NULL)
		gateway_fatal("out of memory");
	return resized;
}

/* Zeroed. */
void *
gateway_allocate(size_t size)
{
	return memset(gateway_resize(NULL, size), 0, size);
}

/* With a terminator, so that it can serve as a string. */
void *
gateway_copy(const void *data, size_t length)
{
	return memcpy(gateway_allocate(length + 1), data, length);
}
