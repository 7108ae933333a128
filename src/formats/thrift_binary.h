/*
 * thrift_binary.h
 *		Thrift's binary protocol, to and from structs that tables describe.
 */
#ifndef CATALOG_THRIFT_BINARY_H
#define CATALOG_THRIFT_BINARY_H

#include "formats/thrift.h"

#define THRIFT_MAX_DEPTH 32

/* The first four bytes of a message are this plus its ThriftMessageKind. */
#define THRIFT_VERSION_1 0x80010000U

typedef enum ThriftWire
{
	THRIFT_WIRE_STOP = 0,
	THRIFT_WIRE_BOOL = 2,
	THRIFT_WIRE_BYTE = 3,
	THRIFT_WIRE_DOUBLE = 4,
	THRIFT_WIRE_I16 = 6,
	THRIFT_WIRE_I32 = 8,
	THRIFT_WIRE_I64 = 10,
	THRIFT_WIRE_STRING = 11,
	THRIFT_WIRE_STRUCT = 12,
	THRIFT_WIRE_MAP = 13,
	THRIFT_WIRE_SET = 14,
	THRIFT_WIRE_LIST = 15,
	THRIFT_WIRE_UUID = 16
} ThriftWire;

typedef enum ThriftMessageKind
{
	THRIFT_CALL = 1,
	THRIFT_REPLY,
	THRIFT_EXCEPTION,
	THRIFT_ONEWAY
} ThriftMessageKind;

/* Why a call failed, when it is not for a reason that its method declares. */
typedef enum ThriftFailure
{
	THRIFT_UNKNOWN_METHOD = 1,
	THRIFT_INVALID_MESSAGE_TYPE = 2,
	THRIFT_INTERNAL_ERROR = 6,
	THRIFT_PROTOCOL_ERROR = 7
} ThriftFailure;

typedef struct ThriftMessage
{
	ThriftMessageKind kind;
	Bytes name;
	int32_t sequence;
} ThriftMessage;

/* How a value is held in C. */
typedef enum ThriftForm
{
	THRIFT_AS_BOOL,
	THRIFT_AS_INT32, /* also narrower integers, and enums */
	THRIFT_AS_INT64,
	THRIFT_AS_DOUBLE,
	THRIFT_AS_OPTIONAL, /* ThriftOptional: any of those, if absence matters */
	THRIFT_AS_TEXT,		/* char * */
	THRIFT_AS_BYTES,	/* Bytes, which point into the input */
	THRIFT_AS_ENCODED,	/* Bytes: a whole value as it is on the wire */
	THRIFT_AS_STRUCT,	/* a pointer as a member, in place as an element */
	THRIFT_AS_INLINE,	/* a struct whose members belong to the enclosing one */
	THRIFT_AS_LIST,		/* ThriftList */
	THRIFT_AS_MAP		/* ThriftMap */
} ThriftForm;

typedef struct ThriftOptional
{
	bool is_set;
	union
	{
		int64_t value;
		double real;
	};
} ThriftOptional;

/* Parallel arrays; "keys" is NULL if the map is absent. */
typedef struct ThriftMap
{
	void *keys;
	void *values;
	int count;
} ThriftMap;

typedef enum ThriftNeed
{
	THRIFT_MAY_LACK, /* an absent value is not written */
	THRIFT_FILLS_IN, /* an absent collection is written as an empty one */
	THRIFT_MUST_HAVE /* likewise, and input without it is refused */
} ThriftNeed;

typedef struct ThriftMember
{
	int id; /* 0 with no type ends a table */
	const struct ThriftType *type;
	ThriftNeed need;
	const char *name;
	size_t offset;
	size_t size;
} ThriftMember;

/* A field that is not listed, or that has another wire type, is skipped. */
typedef struct ThriftType
{
	ThriftWire wire;
	ThriftForm form;
	size_t size;
	const ThriftMember *members;	  /* of a struct */
	const struct ThriftType *element; /* of a list; of a map, the values' */
	const struct ThriftType *key;
	bool is_shared; /* a list that a message repeats, and that nobody changes */
} ThriftType;

extern const ThriftType catalog_thrift_bool, catalog_thrift_byte, catalog_thrift_i16,
	catalog_thrift_i32, catalog_thrift_i64, catalog_thrift_double;
extern const ThriftType catalog_thrift_optional_bool, catalog_thrift_optional_byte,
	catalog_thrift_optional_i16, catalog_thrift_optional_i32,
	catalog_thrift_optional_i64, catalog_thrift_optional_double;
extern const ThriftType catalog_thrift_text, catalog_thrift_bytes,
	catalog_thrift_encoded_struct, catalog_thrift_texts, catalog_thrift_text_map;

/* clang-format off */

/* The rows of a table of members. */
#define THRIFT_MEMBER(owner, id, member, type, need) \
	{id, type, need, #member, offsetof(owner, member), sizeof(((owner *) NULL)->member)}
#define THRIFT_OPTIONAL(owner, id, member, type) \
	THRIFT_MEMBER(owner, id, member, type, THRIFT_MAY_LACK)
#define THRIFT_FILLED(owner, id, member, type) \
	THRIFT_MEMBER(owner, id, member, type, THRIFT_FILLS_IN)
#define THRIFT_REQUIRED(owner, id, member, type) \
	THRIFT_MEMBER(owner, id, member, type, THRIFT_MUST_HAVE)
#define THRIFT_INLINE(id, ...) \
	{id, &(const ThriftType){THRIFT_WIRE_STRUCT, THRIFT_AS_INLINE, 0, \
							 THRIFT_MEMBERS(__VA_ARGS__)}, THRIFT_MUST_HAVE, "request"}
#define THRIFT_MEMBERS(...) ((const ThriftMember[]){__VA_ARGS__, {0}})

/* An initializer for a ThriftType, and pointers to unnamed ones. */
#define THRIFT_STRUCT_TYPE(owner, ...) \
	{THRIFT_WIRE_STRUCT, THRIFT_AS_STRUCT, sizeof(owner), THRIFT_MEMBERS(__VA_ARGS__)}
#define THRIFT_LIST_OF(type) \
	(&(const ThriftType){THRIFT_WIRE_LIST, THRIFT_AS_LIST, sizeof(ThriftList), NULL, type})
#define THRIFT_SHARED_LIST_OF(type) \
	(&(const ThriftType){THRIFT_WIRE_LIST, THRIFT_AS_LIST, sizeof(ThriftList), NULL, type, NULL, true})
#define THRIFT_SET_OF(type) \
	(&(const ThriftType){THRIFT_WIRE_SET, THRIFT_AS_LIST, sizeof(ThriftList), NULL, type})
#define THRIFT_MAP_OF(key, type) \
	(&(const ThriftType){THRIFT_WIRE_MAP, THRIFT_AS_MAP, sizeof(ThriftMap), NULL, type, key})

#define THRIFT_SOME(integer) ((ThriftOptional){.is_set = true, .value = (integer)})

/* clang-format on */

static inline int64_t
thrift_value_or(ThriftOptional optional, int64_t otherwise)
{
	return optional.is_set ? optional.value : otherwise;
}

/* The bytes of a fixed-width value, or 0 if its width varies. */
static inline size_t
thrift_wire_width(ThriftWire wire)
{
	static const uint8_t widths[] = {
		[THRIFT_WIRE_BOOL] = 1, [THRIFT_WIRE_BYTE] = 1, [THRIFT_WIRE_DOUBLE] = 8,
		[THRIFT_WIRE_I16] = 2,	[THRIFT_WIRE_I32] = 4,	[THRIFT_WIRE_I64] = 8,
		[THRIFT_WIRE_UUID] = 16};

	return (size_t) wire < sizeof(widths) ? widths[wire] : 0;
}

/* thrift_read.c.  Its callbacks may jump out, since a reader holds nothing. */
typedef struct ThriftReader
{
	ByteReader in; /* in.error says what is wrong with the input */
	ThriftAllocator allocate;
	char *(*to_text)(Bytes utf8);
	const char *missing; /* the name of a required member, if that is the error */
	size_t memory_left;
	int depth;

	/* The last list that may be shared. */
	const ThriftType *shared_type;
	Bytes shared_bytes;
	ThriftList shared_list;
} ThriftReader;

extern ThriftReader catalog_thrift_reader(Bytes input, ThriftAllocator allocate,
										  char *(*to_text)(Bytes utf8));
extern int64_t catalog_thrift_read_int(ByteReader *in, ThriftWire wire);
extern bool catalog_thrift_read_message(ThriftReader *reader, ThriftMessage *message);
extern bool catalog_thrift_read_value(ThriftReader *reader, const ThriftType *type,
									  void *result);
extern bool catalog_thrift_read_members(ThriftReader *reader,
										const ThriftMember *members, void *result);

/* thrift_write.c */
typedef struct ThriftWriter
{
	uint8_t *data;
	size_t length;
	size_t capacity;
	void *(*resize)(void *data, size_t size); /* like realloc, but never fails */
	const char *(*to_utf8)(const char *text); /* NULL if text is that already */
} ThriftWriter;

extern void catalog_thrift_write_raw(ThriftWriter *out, const void *data,
									 size_t length);
extern void catalog_thrift_write_int(ThriftWriter *out, ThriftWire wire, int64_t value);
extern void catalog_thrift_write_text(ThriftWriter *out, const char *text);
extern void catalog_thrift_write_field(ThriftWriter *out, ThriftWire wire, int id);
extern void catalog_thrift_write_stop(ThriftWriter *out);
extern void catalog_thrift_write_value(ThriftWriter *out, const ThriftType *type,
									   const void *value);
extern void catalog_thrift_write_members(ThriftWriter *out, const ThriftMember *members,
										 const void *owner);
extern void catalog_thrift_write_message(ThriftWriter *out,
										 const ThriftMessage *message);
extern void catalog_thrift_write_failure(ThriftWriter *out, const ThriftMessage *call,
										 ThriftFailure failure, const char *text);

#endif /* CATALOG_THRIFT_BINARY_H */
