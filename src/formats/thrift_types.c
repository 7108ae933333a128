/*
 * thrift_types.c
 *		The types from which tables of members are built.
 */
#include "formats/thrift_binary.h"

/* clang-format off */
#define PLAIN(wire, form, c_type) {THRIFT_WIRE_##wire, THRIFT_AS_##form, sizeof(c_type)}

const ThriftType catalog_thrift_bool = PLAIN(BOOL, BOOL, bool);
const ThriftType catalog_thrift_byte = PLAIN(BYTE, INT32, int32_t);
const ThriftType catalog_thrift_i16 = PLAIN(I16, INT32, int32_t);
const ThriftType catalog_thrift_i32 = PLAIN(I32, INT32, int32_t);
const ThriftType catalog_thrift_i64 = PLAIN(I64, INT64, int64_t);
const ThriftType catalog_thrift_double = PLAIN(DOUBLE, DOUBLE, double);

const ThriftType catalog_thrift_optional_bool = PLAIN(BOOL, OPTIONAL, ThriftOptional);
const ThriftType catalog_thrift_optional_byte = PLAIN(BYTE, OPTIONAL, ThriftOptional);
const ThriftType catalog_thrift_optional_i16 = PLAIN(I16, OPTIONAL, ThriftOptional);
const ThriftType catalog_thrift_optional_i32 = PLAIN(I32, OPTIONAL, ThriftOptional);
const ThriftType catalog_thrift_optional_i64 = PLAIN(I64, OPTIONAL, ThriftOptional);
const ThriftType catalog_thrift_optional_double = PLAIN(DOUBLE, OPTIONAL, ThriftOptional);

const ThriftType catalog_thrift_text = PLAIN(STRING, TEXT, char *);
const ThriftType catalog_thrift_bytes = PLAIN(STRING, BYTES, Bytes);
const ThriftType catalog_thrift_encoded_struct = PLAIN(STRUCT, ENCODED, Bytes);
/* clang-format on */

const ThriftType catalog_thrift_texts = {THRIFT_WIRE_LIST, THRIFT_AS_LIST,
										 sizeof(ThriftList),
										 .element = &catalog_thrift_text};
const ThriftType catalog_thrift_text_map = {
	THRIFT_WIRE_MAP, THRIFT_AS_MAP, sizeof(ThriftMap), .element = &catalog_thrift_text,
	.key = &catalog_thrift_text};
