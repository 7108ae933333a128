/*
 * binary_io.c
 *		The binary form of the types that are stored as canonical text.
 *
 * It is a version byte and then the text, in the client's encoding.
 */
#include "postgres.h"

#include "libpq/pqformat.h"
#include "utils/builtins.h"

#include "types/binary_io.h"

#define BINARY_FORMAT_VERSION 1

bytea *
catalog_send_text(const text *value)
{
	char *str = text_to_cstring(value);
	StringInfoData buf;

	pq_begintypsend(&buf);
	pq_sendbyte(&buf, BINARY_FORMAT_VERSION);
	pq_sendtext(&buf, str, (int) strlen(str));
	pfree(str);
	return pq_endtypsend(&buf);
}

/* The text of a binary value.  It is a client's, so the caller must parse it. */
char *
catalog_receive_text(StringInfo message, const char *type_name)
{
	int version = pq_getmsgbyte(message);
	int length;

	if (version != BINARY_FORMAT_VERSION)
		ereport(ERROR, errcode(ERRCODE_INVALID_BINARY_REPRESENTATION),
				errmsg("unsupported %s version number %d", type_name, version));
	return pq_getmsgtext(message, message->len - message->cursor, &length);
}
