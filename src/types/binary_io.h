/*
 * binary_io.h
 *		The binary form of the types that are stored as canonical text.
 */
#ifndef CATALOG_BINARY_IO_H
#define CATALOG_BINARY_IO_H

#include "lib/stringinfo.h"

extern bytea *catalog_send_text(const text *value);
extern char *catalog_receive_text(StringInfo message, const char *type_name);

#endif /* CATALOG_BINARY_IO_H */
