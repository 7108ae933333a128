/*
 * client.h
 *		Calling a metastore: another one over a socket, or this one directly.
 */
#ifndef CATALOG_HMS_CLIENT_H
#define CATALOG_HMS_CLIENT_H

#include "api/hms/hms.h"

typedef struct HmsSocket
{
	char *host;
	char *port;
	char *uri; /* in canonical form */
	pgsocket descriptor;
	TimestampTz deadline;
} HmsSocket;

/* client_socket.c */
extern HmsSocket *catalog_hms_socket(const char *uri);
extern bool catalog_hms_send(HmsSocket *socket, Bytes request);
extern bool catalog_hms_receive(HmsSocket *socket, StringInfo buffer);
extern void catalog_hms_disconnect(HmsSocket *socket);

typedef struct HmsPeer
{
	HmsSocket *socket; /* NULL for this catalog */
	bool has_catalogs;

	/* Private to client.c. */
	MemoryContext context;
	List *unknown_methods;
	int32 sequence;
	int lost_calls; /* since the last that was answered */
	bool has_answered;
	bool is_amid_call;
} HmsPeer;

/* Takes the address of an element of a list.  What it allocates is freed. */
typedef void (*HmsVisitor)(void *element, void *arg);

typedef struct HmsQuestion
{
	/* Equivalent methods, to be tried in turn; the last has no name. */
	const HmsMethod *forms;
	const void *arguments;

	/* Either where the result goes, as for a member of its type... */
	void *result;

	/* ...or, for a list of any length, who takes each element. */
	HmsVisitor visit;
	void *arg;

	bool is_optional; /* may the peer know none of the methods? */
} HmsQuestion;

/* client.c */
extern HmsPeer *catalog_hms_peer(HmsSocket *socket);
extern bool catalog_hms_ask(HmsPeer *peer, HmsQuestion question);

#endif /* CATALOG_HMS_CLIENT_H */
