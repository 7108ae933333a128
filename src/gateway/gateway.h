/*
 * gateway.h
 *		What all of catalog-gateway shares: options, the log and memory.
 */
#ifndef CATALOG_GATEWAY_H
#define CATALOG_GATEWAY_H

#include "base/bytes.h"

#define lengthof(array) (sizeof(array) / sizeof((array)[0]))

/* The struct of which this is a member. */
#define gateway_owner(type, member, pointer)                                           \
	((type *) ((char *) (pointer) -offsetof(type, member)))

#define GATEWAY_PRINTF(n) __attribute__((format(printf, n, (n) + 1)))

/* Of a role's name, with its terminator. */
#define GATEWAY_ROLE_BYTES 64

typedef enum GatewayProtocol
{
	GATEWAY_THRIFT,
	GATEWAY_REST,
	GATEWAY_PROTOCOLS
} GatewayProtocol;

typedef struct GatewayOptions
{
	const char *database;
	const char *addresses[GATEWAY_PROTOCOLS]; /* NULL where it is not served */
	const char *anonymous;
	const char *tls_certificate;
	const char *tls_key;
	const char *tls_client_ca;
	int pool_size;
	int max_clients;
	int timeout_seconds;
	int spool_megabytes;
	bool read_only;
	bool verbose;
} GatewayOptions;

/* options.c */
extern GatewayOptions gateway_options;
extern void gateway_parse_options(int argc, char **argv);

/* log.c */
extern void gateway_log(const char *format, ...) GATEWAY_PRINTF(1);
extern _Noreturn void gateway_fatal(const char *format, ...) GATEWAY_PRINTF(1);

/* memory.c */
extern void *gateway_allocate(size_t size);
extern void *gateway_resize(void *data, size_t size);
extern void *gateway_copy(const void *data, size_t length);

/* text.c */
extern bool gateway_is_text(Bytes text);

static inline uint64_t
gateway_load_be(const void *place, size_t width)
{
	uint64_t value = 0;

	for (size_t i = 0; i < width; i++)
		value = value << 8 | ((const uint8_t *) place)[i];
	return value;
}

#endif /* CATALOG_GATEWAY_H */
