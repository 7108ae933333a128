/*
 * parquet.c
 *		Fuzzes the Parquet footer reader.  An input is a footer, without its trailer.
 *
 * Link: src/formats/thrift_compact.c src/formats/parquet_*.c
 */
#include <assert.h>
#include <stdlib.h>

#include "formats/parquet.h"
#include "lib/program.h"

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

static void
free_blocks(void)
{
	while (last_block != NULL)
	{
		Block *previous = last_block->previous;

		free(last_block);
		last_block = previous;
	}
	allocated = 0;
}

static bool
lies_within(Bytes part, Bytes whole)
{
	return part.data == NULL || (part.data >= whole.data &&
								 part.data + part.length <= whole.data + whole.length);
}

/* All that the footer's users rely on without checking. */
static void
check_node(const ParquetFooter *footer, const ParquetNode *node, Bytes input)
{
	int children = 0;

	assert(lies_within(node->name, input));
	parquet_foreach_child(child, node)
	{
		assert(child->parent == node && child->after <= node->after);
		children++;
	}
	assert(children == node->child_count);

	for (int i = 0; i < footer->row_groups.count && node->physical != PARQUET_GROUP;
		 i++)
	{
		ParquetSummary summary = catalog_parquet_summary(footer, i, node);

		assert(lies_within(summary.min.value, input));
		assert(lies_within(summary.max.value, input));
		assert((summary.min.value.data == NULL) == (summary.max.value.data == NULL));
		assert(summary.null_count >= PARQUET_UNKNOWN_COUNT);
	}
}

int
LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	Bytes input = {data, size};
	ParquetFooter footer;

	if (catalog_parquet_decode(input, allocate, &footer) == NULL)
	{
		const ParquetNode *root = parquet_root(&footer);

		assert(root->after == root + footer.nodes.count && footer.row_count >= 0);
		for (const ParquetNode *node = root; node < root->after; node++)
			check_node(&footer, node, input);
	}
	assert(allocated <= 64 * size);
	free_blocks();
	return 0;
}
