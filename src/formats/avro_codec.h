/*
 * avro_codec.h
 *		Decompression, of Avro's blocks and of gzip files, up to a limit.
 */
#ifndef CATALOG_AVRO_CODEC_H
#define CATALOG_AVRO_CODEC_H

#include "formats/avro.h"

/* Set the first two members, and zero the rest. */
typedef struct CatalogDecompressor
{
	CatalogAvroAllocator allocate;
	size_t limit; /* on the size of one output */

	uint8_t *buffer;
	size_t capacity;
	struct z_stream_s *zlib;
} CatalogDecompressor;

/* Returns what is wrong, or NULL.  The output is valid until the next call. */
typedef const char *(*CatalogCodec)(CatalogDecompressor *state, Bytes input,
									Bytes *output);

/* NULL if we have no codec of this name. */
extern CatalogCodec catalog_avro_codec(Bytes name);

extern const char *catalog_gunzip(CatalogDecompressor *state, Bytes input,
								  Bytes *output);

#endif /* CATALOG_AVRO_CODEC_H */
