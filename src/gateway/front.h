/*
 * front.h
 *		What the main loop needs of the server of a protocol.
 */
#ifndef CATALOG_GATEWAY_FRONT_H
#define CATALOG_GATEWAY_FRONT_H

#include "gateway/gateway.h"

typedef struct GatewayFront
{
	const char *name;
	void (*start)(int listener);
	bool (*work)(void); /* before each wait; true if there should be none; optional */
	void (*tick)(void); /* several times a second */
	void (*stop)(void); /* take no new requests */
	bool (*is_idle)(void);
} GatewayFront;

extern const GatewayFront gateway_thrift_front;
extern const GatewayFront gateway_rest_front;

#endif /* CATALOG_GATEWAY_FRONT_H */
