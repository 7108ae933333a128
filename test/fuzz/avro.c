/*
 * avro.c
 *		Fuzzes the Avro reader.  An input is a whole container file.
 *
 * Link: src/formats/avro*.c -lsnappy -lz -lzstd
 */
#include <assert.h>
#include <stdlib.h>

#include "formats/avro.h"
#include "lib/program.h"

/* The reader leaves freeing to its caller, so each block is chained to the last. */
typedef struct Block
{
	struct Block *previous;
	max_align_t data[];
} Block;

static Block *last_block;
static volatile uint8_t last_byte;

static void *
allocate(size_t size)
{
	Block *block = malloc(sizeof(Block) + size);

	assert(block != NULL);
	block->previous = last_block;
	last_block = block;
	return block->data;
}

/* All that the reader's users rely on without checking. */
static void
check_value(const CatalogAvroValue *value)
{
	CatalogAvroKind kind = value->type->kind;
	size_t count = 0;

	assert(kind != CATALOG_AVRO_UNION);
	if (kind >= CATALOG_AVRO_BYTES && kind <= CATALOG_AVRO_FIXED)
	{
		assert(value->bytes.data != NULL);
		if (value->bytes.length > 0)
			last_byte = value->bytes.data[value->bytes.length - 1];
	}
	if (kind < CATALOG_AVRO_ARRAY)
		return;

	for (const CatalogAvroValue *part = value->first; part; part = part->next, count++)
		check_value(part);
	assert(kind != CATALOG_AVRO_RECORD || count == value->type->size);
	assert(kind != CATALOG_AVRO_MAP || count % 2 == 0);
}

int
LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	CatalogAvroReader *reader = catalog_avro_open((Bytes){data, size}, allocate);
	const CatalogAvroValue *object;

	while ((object = catalog_avro_next(reader)) != NULL)
	{
		assert(catalog_avro_error(reader) == NULL);
		check_value(object);
	}

	while (last_block != NULL)
	{
		Block *previous = last_block->previous;

		free(last_block);
		last_block = previous;
	}
	return 0;
}
