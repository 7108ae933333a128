/*
 * thrift.c
 *		Fuzzes the reader of Thrift's binary protocol.  An input is a whole message.
 *
 * Its struct is read as each of Hive's in turn.  What can be read must be written
 * in a form that can be read again, and is then written alike.
 *
 * Link: src/formats/thrift_read.c src/formats/thrift_write.c src/formats/thrift_types.c
 * Link: src/formats/hive*.c
 */
#include <assert.h>
#include <stdlib.h>

#include "formats/hive_constraints.h"
#include "formats/hive_definitions.h"
#include "formats/hive_privileges.h"
#include "formats/hive_statistics.h"
#include "lib/program.h"

static const ThriftType *const types[] = {
	&catalog_hive_catalog,		 &catalog_hive_database,   &catalog_hive_table,
	&catalog_hive_partition,	 &catalog_hive_statistics, &catalog_hive_constraints,
	&catalog_hive_function,		 &catalog_hive_procedure,  &catalog_hive_connector,
	&catalog_hive_type,			 &catalog_hive_index,	   &catalog_hive_privilege,
	&catalog_hive_privilege_set, &catalog_hive_environment};

/* The reader leaves freeing to its caller, so each block is chained to the last. */
typedef struct Block
{
	struct Block *previous;
	max_align_t data[];
} Block;

static Block *last_block;
static size_t allocated;

static void *
allocate(size_t size)
{
	Block *block = calloc(1, sizeof(Block) + size);

	assert(block != NULL);
	block->previous = last_block;
	last_block = block;
	allocated += size;
	return block->data;
}

static char *
to_text(Bytes utf8)
{
	return memcpy(allocate(utf8.length + 1), utf8.data, utf8.length);
}

/* Returns false if the input is refused. */
static bool
rewrite(ThriftReader reader, const ThriftType *type, ThriftWriter *out)
{
	void *value = allocate(type->size);
	size_t allowed = reader.memory_left;
	bool ok;

	allocated = 0;
	ok = catalog_thrift_read_members(&reader, type->members, value);
	assert(allocated <= allowed);
	assert(reader.depth == 0 && ok == (reader.in.error == NULL));
	if (ok)
		catalog_thrift_write_value(out, type, value);
	return ok;
}

static void
check_round_trip(ThriftReader reader, const ThriftType *type)
{
	ThriftWriter first = {.resize = realloc};
	ThriftWriter second = {.resize = realloc};

	if (rewrite(reader, type, &first))
	{
		bool ok = rewrite(
			catalog_thrift_reader((Bytes){first.data, first.length}, allocate, to_text),
			type, &second);

		assert(ok && first.length == second.length &&
			   memcmp(first.data, second.data, first.length) == 0);
	}
	free(first.data);
	free(second.data);
}

int
LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	ThriftReader reader = catalog_thrift_reader((Bytes){data, size}, allocate, to_text);
	ThriftMessage message;

	if (!catalog_thrift_read_message(&reader, &message))
		return 0;
	for (size_t i = 0; i < sizeof(types) / sizeof(types[0]); i++)
		check_round_trip(reader, types[i]);

	while (last_block != NULL)
	{
		Block *previous = last_block->previous;

		free(last_block);
		last_block = previous;
	}
	return 0;
}
