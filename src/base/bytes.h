/*
 * bytes.h
 *		A bounds-checked reader of bytes that nobody vouches for.
 *
 * A reader fails once and for all: it keeps the first complaint, and yields
 * only zeros from then on.  So a caller may read a whole record and check
 * once, but a loop must stop on failure.
 *
 * No server header is included, so that the codecs built on this can be
 * fuzzed by themselves.
 */
#ifndef CATALOG_BYTES_H
#define CATALOG_BYTES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

/* Bytes that belong to someone else; data is NULL if there are none at all. */
typedef struct Bytes
{
	const uint8_t *data;
	size_t length;
} Bytes;

typedef struct ByteReader
{
	const uint8_t *next;
	size_t left;
	const char *error; /* a constant phrase, or NULL if all is well */
} ByteReader;

static inline ByteReader
bytes_reader(const void *data, size_t length)
{
	return (ByteReader){.next = data, .left = length};
}

/* Returns false, for the caller to pass on. */
static inline bool
bytes_fail(ByteReader *reader, const char *error)
{
	if (reader->error == NULL)
		reader->error = error;
	reader->left = 0;
	return false;
}

/* The next so many bytes, in place. */
static inline Bytes
bytes_take(ByteReader *reader, uint64_t length)
{
	Bytes taken = {0};

	if (length > reader->left)
		bytes_fail(reader, "unexpected end of data");
	if (reader->error != NULL)
		return taken;

	taken.data = reader->next;
	taken.length = (size_t) length;
	reader->next += length;
	reader->left -= length;
	return taken;
}

static inline uint8_t
bytes_read_byte(ByteReader *reader)
{
	Bytes taken = bytes_take(reader, 1);

	return taken.data != NULL ? taken.data[0] : 0;
}

/* An unsigned little-endian integer of at most eight bytes. */
static inline uint64_t
bytes_read_le(ByteReader *reader, size_t width)
{
	Bytes taken = bytes_take(reader, width);
	uint64_t value = 0;

	for (size_t i = taken.length; i > 0; i--)
		value = (value << 8) | taken.data[i - 1];
	return value;
}

static inline float
bytes_read_float(ByteReader *reader)
{
	uint32_t bits = (uint32_t) bytes_read_le(reader, sizeof(bits));
	float value;

	memcpy(&value, &bits, sizeof(value));
	return value;
}

static inline double
bytes_read_double(ByteReader *reader)
{
	uint64_t bits = bytes_read_le(reader, sizeof(bits));
	double value;

	memcpy(&value, &bits, sizeof(value));
	return value;
}

/* Seven bits to a byte, lowest first; the top bit says that more follow. */
static inline uint64_t
bytes_read_varint(ByteReader *reader)
{
	uint64_t value = 0;

	for (int shift = 0; shift < 64; shift += 7)
	{
		uint8_t byte = bytes_read_byte(reader);

		if (shift == 63 && byte > 1)
			break;
		value |= (uint64_t) (byte & 0x7F) << shift;
		if ((byte & 0x80) == 0)
			return reader->error == NULL ? value : 0;
	}
	bytes_fail(reader, "integer is longer than 64 bits");
	return 0;
}

/* A varint whose lowest bit is the sign: 0, -1, 1, -2 and so on. */
static inline int64_t
bytes_read_zigzag(ByteReader *reader)
{
	uint64_t value = bytes_read_varint(reader);
	int64_t half = (int64_t) (value >> 1);

	return (value & 1) ? -half - 1 : half;
}

#endif /* CATALOG_BYTES_H */
