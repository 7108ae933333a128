/*
 * log.c
 *		The log, on standard error, and the failures that end the program.
 */
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "gateway/gateway.h"

#define LINE_BYTES 1024

/*
 * Messages quote clients and libpq, so they are forced onto one line: a run of
 * spaces and control characters becomes one space.
 */
static void __attribute__((format(printf, 2, 0)))
write_line(const char *prefix, const char *format, va_list arguments)
{
	char line[LINE_BYTES];
	size_t length = 0;

	vsnprintf(line, sizeof(line), format, arguments);
	for (const char *c = line; *c != '\0'; c++)
	{
		if ((unsigned char) *c > ' ' && *c != '\x7F')
			line[length++] = *c;
		else if (length > 0 && line[length - 1] != ' ')
			line[length++] = ' ';
	}
	if (length > 0 && line[length - 1] == ' ')
		length--;
	fprintf(stderr, "%s %.*s\n", prefix, (int) length, line);
}

void
gateway_log(const char *format, ...)
{
	char stamp[32];
	time_t now = time(NULL);
	struct tm fields;
	va_list arguments;

	strftime(stamp, sizeof(stamp), "%Y-%m-%dT%H:%M:%SZ", gmtime_r(&now, &fields));
	va_start(arguments, format);
	write_line(stamp, format, arguments);
	va_end(arguments);
}

void
gateway_fatal(const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	write_line("catalog-gateway: error:", format, arguments);
	va_end(arguments);
	exit(EXIT_FAILURE);
}
