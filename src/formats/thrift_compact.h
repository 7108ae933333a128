/*
 * thrift_compact.h
 *		Reading Thrift's compact protocol into structs that tables describe.
 */
#ifndef CATALOG_THRIFT_COMPACT_H
#define CATALOG_THRIFT_COMPACT_H

#include "formats/thrift.h"

typedef enum ThriftKind
{
	THRIFT_END, /* of a table of fields */
	THRIFT_BOOL,
	THRIFT_I32, /* also narrower integers, and enums */
	THRIFT_I64,
	THRIFT_BINARY, /* Bytes, which point into the input */
	THRIFT_STRUCT, /* in place */
	THRIFT_LIST	   /* of structs: a ThriftList */
} ThriftKind;

/*
 * Every struct starts with a set of the field ids that were met, wanted or not.
 * That is all there is to a union of empty structs.  Ids past 31 count as 0.
 */
typedef uint32_t ThriftPresence;

#define THRIFT_BIT(id) ((ThriftPresence) 1 << (id))
#define THRIFT_HAS(record, id) (((record)->present & THRIFT_BIT(id)) != 0)

typedef struct ThriftField
{
	int id;
	ThriftKind kind;
	size_t offset;
	const struct ThriftStruct *nested;
} ThriftField;

/* Fields that are not listed are skipped. */
typedef struct ThriftStruct
{
	size_t size;
	ThriftPresence required;
	const ThriftField *fields;
} ThriftStruct;

/* Returns NULL, or a constant phrase that says what is wrong with the input. */
extern const char *catalog_thrift_read_compact(Bytes input, const ThriftStruct *type,
											   ThriftAllocator allocate, void *result);

#endif /* CATALOG_THRIFT_COMPACT_H */
