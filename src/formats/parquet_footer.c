/*
 * parquet_footer.c
 *		Decoding a Parquet footer, and checking that its parts fit together.
 *
 * Once a footer has passed, its schema is one tree and every row group has a chunk
 * for every leaf, so that users can walk and index it without further checks.
 */
#include "formats/parquet.h"

#define NODE_HAS_TYPE 1

#define FIELD(id, kind, type, member)                                                  \
	{                                                                                  \
		id, THRIFT_##kind, offsetof(type, member), NULL                                \
	}
#define NESTED(id, kind, type, member, nested)                                         \
	{                                                                                  \
		id, THRIFT_##kind, offsetof(type, member), &(nested)                           \
	}
#define STRUCT(type, required, ...)                                                    \
	{                                                                                  \
		sizeof(type), required, (const ThriftField[])                                  \
		{                                                                              \
			__VA_ARGS__,                                                               \
			{                                                                          \
				0                                                                      \
			}                                                                          \
		}                                                                              \
	}

/* clang-format off */
static const ThriftStruct bare_union = STRUCT(ThriftPresence, 0, {0});

static const ThriftStruct decimal_type = STRUCT(ParquetLogicalArguments,
	THRIFT_BIT(1) | THRIFT_BIT(2),
	FIELD(1, I32, ParquetLogicalArguments, scale),
	FIELD(2, I32, ParquetLogicalArguments, precision));

static const ThriftStruct time_type = STRUCT(ParquetLogicalArguments,
	THRIFT_BIT(1) | THRIFT_BIT(2),
	FIELD(1, BOOL, ParquetLogicalArguments, is_utc),
	NESTED(2, STRUCT, ParquetLogicalArguments, unit, bare_union));

static const ThriftStruct int_type = STRUCT(ParquetLogicalArguments,
	THRIFT_BIT(1) | THRIFT_BIT(2),
	FIELD(1, I32, ParquetLogicalArguments, bits),
	FIELD(2, BOOL, ParquetLogicalArguments, is_signed));

static const ThriftStruct spatial_type = STRUCT(ParquetLogicalArguments, 0, {0});

static const ThriftStruct logical_type = STRUCT(ParquetLogicalType, 0,
	NESTED(PARQUET_DECIMAL, STRUCT, ParquetLogicalType, arguments, decimal_type),
	NESTED(PARQUET_TIME, STRUCT, ParquetLogicalType, arguments, time_type),
	NESTED(PARQUET_TIMESTAMP, STRUCT, ParquetLogicalType, arguments, time_type),
	NESTED(PARQUET_INTEGER, STRUCT, ParquetLogicalType, arguments, int_type),
	NESTED(PARQUET_GEOMETRY, STRUCT, ParquetLogicalType, arguments, spatial_type),
	NESTED(PARQUET_GEOGRAPHY, STRUCT, ParquetLogicalType, arguments, spatial_type));

static const ThriftStruct schema_element = STRUCT(ParquetNode,
	THRIFT_BIT(4),
	FIELD(NODE_HAS_TYPE, I32, ParquetNode, physical),
	FIELD(2, I32, ParquetNode, type_length),
	FIELD(3, I32, ParquetNode, repetition),
	FIELD(4, BINARY, ParquetNode, name),
	FIELD(5, I32, ParquetNode, child_count),
	FIELD(6, I32, ParquetNode, converted_type),
	FIELD(7, I32, ParquetNode, scale),
	FIELD(8, I32, ParquetNode, precision),
	NESTED(10, STRUCT, ParquetNode, logical_type, logical_type));

static const ThriftStruct statistics = STRUCT(ParquetStatistics, 0,
	FIELD(1, BINARY, ParquetStatistics, legacy_max),
	FIELD(2, BINARY, ParquetStatistics, legacy_min),
	FIELD(3, I64, ParquetStatistics, null_count),
	FIELD(4, I64, ParquetStatistics, distinct_count),
	FIELD(5, BINARY, ParquetStatistics, max),
	FIELD(6, BINARY, ParquetStatistics, min),
	FIELD(7, BOOL, ParquetStatistics, max_is_exact),
	FIELD(8, BOOL, ParquetStatistics, min_is_exact));

static const ThriftStruct column_metadata = STRUCT(ParquetChunkMetadata,
	THRIFT_BIT(1) | THRIFT_BIT(5) | THRIFT_BIT(6) | THRIFT_BIT(7),
	FIELD(1, I32, ParquetChunkMetadata, physical),
	FIELD(5, I64, ParquetChunkMetadata, value_count),
	FIELD(6, I64, ParquetChunkMetadata, uncompressed_bytes),
	FIELD(7, I64, ParquetChunkMetadata, compressed_bytes),
	NESTED(12, STRUCT, ParquetChunkMetadata, statistics, statistics));

static const ThriftStruct column_chunk = STRUCT(ParquetChunk, 0,
	NESTED(3, STRUCT, ParquetChunk, metadata, column_metadata));

static const ThriftStruct row_group = STRUCT(ParquetRowGroup,
	THRIFT_BIT(1) | THRIFT_BIT(3),
	NESTED(1, LIST, ParquetRowGroup, chunks, column_chunk),
	FIELD(3, I64, ParquetRowGroup, row_count));

static const ThriftStruct file_metadata = STRUCT(ParquetFooter,
	THRIFT_BIT(2) | THRIFT_BIT(4),
	NESTED(2, LIST, ParquetFooter, nodes, schema_element),
	NESTED(4, LIST, ParquetFooter, row_groups, row_group),
	FIELD(6, BINARY, ParquetFooter, created_by),
	NESTED(7, LIST, ParquetFooter, column_orders, bare_union));
/* clang-format on */

static const char *
check_node(ParquetFooter *footer, ParquetNode *node)
{
	/* Some writers give groups a type, and some give leaves a count of zero. */
	if (node->parent == NULL || node->child_count > 0 ||
		!THRIFT_HAS(node, NODE_HAS_TYPE))
		node->physical = PARQUET_GROUP;
	else if (node->physical < 0 || node->physical >= PARQUET_GROUP)
		return "a column is of no known physical type";

	if (node->child_count < 0 || node->type_length < 0)
		return "a length in the schema is negative";
	if (node->parent != NULL &&
		(node->repetition < 0 || node->repetition > PARQUET_REPEATED))
		return "a field is of no known repetition";

	node->leaf = node->physical == PARQUET_GROUP ? -1 : footer->leaf_count++;
	node->annotation = catalog_parquet_annotation(node);
	return NULL;
}

/* Without recursion, since nothing limits the depth of the schema. */
static const char *
build_tree(ParquetFooter *footer)
{
	ParquetNode *nodes = footer->nodes.items;
	ParquetNode *open = NULL;

	for (int i = 0; i < footer->nodes.count; i++)
	{
		ParquetNode *node = &nodes[i];
		const char *problem;

		if (open != NULL)
			open->children_seen++;
		else if (i > 0)
			return "the schema has fields outside its root";
		node->parent = open;
		problem = check_node(footer, node);
		if (problem != NULL)
			return problem;

		for (open = node; open && open->children_seen == open->child_count;
			 open = open->parent)
			open->after = node + 1;
	}
	return open != NULL || nodes == NULL ? "the schema is incomplete" : NULL;
}

/* The file's own row count is ignored: some writers leave it at zero. */
static const char *
check_row_groups(ParquetFooter *footer)
{
	for (int i = 0; i < footer->row_groups.count; i++)
	{
		const ParquetRowGroup *group = parquet_row_group(footer, i);

		if (group->chunks.count != footer->leaf_count)
			return "a row group does not have the columns of the schema";
		if (group->row_count < 0 || group->row_count > INT64_MAX - footer->row_count)
			return "a row count is out of range";
		footer->row_count += group->row_count;
	}
	return NULL;
}

/* Returns NULL, or a constant phrase that says what is wrong with the input. */
const char *
catalog_parquet_decode(Bytes input, ThriftAllocator allocate, ParquetFooter *footer)
{
	const char *problem =
		catalog_thrift_read_compact(input, &file_metadata, allocate, footer);

	if (problem == NULL)
		problem = build_tree(footer);
	if (problem == NULL)
		problem = check_row_groups(footer);
	return problem;
}
