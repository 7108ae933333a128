/*
 * avro_codec.c
 *		Decompression, of Avro's blocks and of gzip files, up to a limit.
 *
 * The allocator may not return, so no library is left holding memory of its own
 * while it is called.
 */
#include "formats/avro_codec.h"

#define ZLIB_CONST
#include <limits.h>
#include <snappy-c.h>
#include <zlib.h>
#include <zstd.h>
#include <zstd_errors.h>

#define FIRST_CAPACITY (64 << 10)
#define CHECKSUM_BYTES 4

/* How zlib is told what surrounds the deflated data. */
#define RAW_DEFLATE (-MAX_WBITS)
#define GZIP_DEFLATE (MAX_WBITS + 16)

static const char damaged[] = "compressed data is damaged";
static const char too_large[] = "compressed data expands beyond the limit";

/* Doubles the buffer, keeping its first bytes; false if it is at the limit. */
static bool
enlarge(CatalogDecompressor *state, size_t keep)
{
	size_t capacity = state->capacity > 0 ? state->capacity * 2 : FIRST_CAPACITY;
	uint8_t *buffer;

	if (state->capacity >= state->limit)
		return false;
	state->capacity = capacity < state->limit ? capacity : state->limit;
	buffer = state->allocate(state->capacity);
	if (keep > 0)
		memcpy(buffer, state->buffer, keep);
	state->buffer = buffer;
	return true;
}

static voidpf
zlib_allocate(voidpf state, uInt count, uInt size)
{
	return ((CatalogDecompressor *) state)->allocate((size_t) count * size);
}

static void
zlib_keep(voidpf state, voidpf address)
{
	(void) state;
	(void) address;
}

static const char *
run_zlib(CatalogDecompressor *state, int wrapping, Bytes input, Bytes *output)
{
	z_stream *stream = state->zlib;
	int status;

	/* Some writers put each object in a block of its own, so the stream is kept. */
	if (stream == NULL)
	{
		stream = state->zlib = state->allocate(sizeof(z_stream));
		*stream =
			(z_stream){.zalloc = zlib_allocate, .zfree = zlib_keep, .opaque = state};
		status = inflateInit2(stream, wrapping);
	}
	else
		status = inflateReset2(stream, wrapping);

	if (input.length > UINT_MAX)
		return too_large;
	stream->next_in = input.data;
	stream->avail_in = (uInt) input.length;
	while (status == Z_OK)
	{
		if (stream->total_out == state->capacity && !enlarge(state, stream->total_out))
			return too_large;
		stream->next_out = state->buffer + stream->total_out;
		stream->avail_out = (uInt) (state->capacity - stream->total_out);
		status = inflate(stream, Z_NO_FLUSH);
	}
	*output = (Bytes){state->buffer, stream->total_out};
	return status == Z_STREAM_END ? NULL : damaged;
}

const char *
catalog_gunzip(CatalogDecompressor *state, Bytes input, Bytes *output)
{
	return run_zlib(state, GZIP_DEFLATE, input, output);
}

static const char *
decode_deflate(CatalogDecompressor *state, Bytes input, Bytes *output)
{
	return run_zlib(state, RAW_DEFLATE, input, output);
}

static const char *
decode_null(CatalogDecompressor *state, Bytes input, Bytes *output)
{
	*output = input;
	return input.length > state->limit ? "block is larger than the limit" : NULL;
}

/* Avro follows the data with a big-endian CRC-32 of what it expands to. */
static const char *
decode_snappy(CatalogDecompressor *state, Bytes input, Bytes *output)
{
	const char *data = (const char *) input.data;
	uint32_t checksum = 0;
	size_t length;

	if (input.length < CHECKSUM_BYTES)
		return damaged;
	input.length -= CHECKSUM_BYTES;
	for (size_t i = 0; i < CHECKSUM_BYTES; i++)
		checksum = checksum << 8 | input.data[input.length + i];

	/* Nothing is allocated on the word of the length alone. */
	if (snappy_validate_compressed_buffer(data, input.length) != SNAPPY_OK ||
		snappy_uncompressed_length(data, input.length, &length) != SNAPPY_OK)
		return damaged;
	while (state->capacity <= length)
	{
		if (!enlarge(state, 0))
			return too_large;
	}

	if (snappy_uncompress(data, input.length, (char *) state->buffer, &length) !=
			SNAPPY_OK ||
		crc32(0, state->buffer, (uInt) length) != checksum)
		return damaged;
	*output = (Bytes){state->buffer, length};
	return NULL;
}

/* A frame need not state its size, and streaming would let it choose a window. */
static const char *
decode_zstandard(CatalogDecompressor *state, Bytes input, Bytes *output)
{
	do
	{
		size_t result =
			ZSTD_decompress(state->buffer, state->capacity, input.data, input.length);

		if (!ZSTD_isError(result))
		{
			*output = (Bytes){state->buffer, result};
			return NULL;
		}
		if (state->capacity > 0 &&
			ZSTD_getErrorCode(result) != ZSTD_error_dstSize_tooSmall)
			return damaged;
	} while (enlarge(state, 0));
	return too_large;
}

CatalogCodec
catalog_avro_codec(Bytes name)
{
	static const struct
	{
		const char *name;
		CatalogCodec codec;
	} codecs[] = {
		{"null", decode_null},
		{"deflate", decode_deflate},
		{"snappy", decode_snappy},
		{"zstandard", decode_zstandard},
	};

	if (name.data == NULL)
		return decode_null;
	for (size_t i = 0; i < sizeof(codecs) / sizeof(codecs[0]); i++)
	{
		if (catalog_avro_spells(name, codecs[i].name))
			return codecs[i].codec;
	}
	return NULL;
}
