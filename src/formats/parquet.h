/*
 * parquet.h
 *		The footer of a Parquet file: its schema, and its row groups' statistics.
 *
 * The structs follow parquet.thrift, less what we have no use for.  They point
 * into the bytes from which they were read.
 */
#ifndef CATALOG_PARQUET_H
#define CATALOG_PARQUET_H

#include "formats/thrift_compact.h"

/* A file starts with the magic, and ends with the footer, its length and the magic. */
#define PARQUET_MAGIC "PAR1"
#define PARQUET_ENCRYPTED_MAGIC "PARE"
#define PARQUET_MAGIC_BYTES 4
#define PARQUET_TRAILER_BYTES 8

#define PARQUET_UNKNOWN_COUNT (-1)

typedef enum ParquetPhysical
{
	PARQUET_BOOLEAN,
	PARQUET_INT32,
	PARQUET_INT64,
	PARQUET_INT96,
	PARQUET_FLOAT,
	PARQUET_DOUBLE,
	PARQUET_BYTE_ARRAY,
	PARQUET_FIXED_LEN_BYTE_ARRAY,
	PARQUET_GROUP /* ours, for a node that has no type */
} ParquetPhysical;

typedef enum ParquetRepetition
{
	PARQUET_REQUIRED,
	PARQUET_OPTIONAL,
	PARQUET_REPEATED
} ParquetRepetition;

/* Numbered as the members of the union LogicalType. */
typedef enum ParquetLogical
{
	PARQUET_PLAIN, /* no annotation */
	PARQUET_STRING,
	PARQUET_MAP,
	PARQUET_LIST,
	PARQUET_ENUM,
	PARQUET_DECIMAL,
	PARQUET_DATE,
	PARQUET_TIME,
	PARQUET_TIMESTAMP,
	PARQUET_INTERVAL,
	PARQUET_INTEGER,
	PARQUET_NULL,
	PARQUET_JSON,
	PARQUET_BSON,
	PARQUET_UUID,
	PARQUET_FLOAT16,
	PARQUET_VARIANT,
	PARQUET_GEOMETRY,
	PARQUET_GEOGRAPHY,
	PARQUET_UNRECOGNIZED /* newer than this code, or unfit for the physical type */
} ParquetLogical;

/* What a node's values mean, whether a logical or a converted type says so. */
typedef struct ParquetAnnotation
{
	ParquetLogical kind;
	int precision; /* a decimal's digits, or those of a second: 3, 6 or 9 */
	int scale;
	int bits; /* of an integer */
	bool is_unsigned;
	bool is_utc;
} ParquetAnnotation;

/* The arguments of whichever logical type has any. */
typedef struct ParquetLogicalArguments
{
	ThriftPresence present;
	int32_t scale;
	int32_t precision;
	int32_t bits;
	bool is_signed;
	bool is_utc;
	ThriftPresence unit;
} ParquetLogicalArguments;

typedef struct ParquetLogicalType
{
	ThriftPresence present;
	ParquetLogicalArguments arguments;
} ParquetLogicalType;

/* A SchemaElement.  Nodes lie in an array, each before those beneath it. */
typedef struct ParquetNode
{
	ThriftPresence present;
	int32_t physical;
	int32_t type_length;
	int32_t repetition;
	Bytes name;
	int32_t child_count;
	int32_t converted_type;
	int32_t scale;
	int32_t precision;
	ParquetLogicalType logical_type;

	/* The rest is derived. */
	ParquetAnnotation annotation;
	int leaf;		   /* the position of its chunk in a row group; -1 for a group */
	int children_seen; /* while the tree is being built */
	struct ParquetNode *parent;
	struct ParquetNode *after; /* the next node that is not beneath this one */
} ParquetNode;

typedef struct ParquetStatistics
{
	ThriftPresence present;
	bool max_is_exact;
	bool min_is_exact;
	Bytes legacy_max;
	Bytes legacy_min;
	int64_t null_count;
	int64_t distinct_count;
	Bytes max;
	Bytes min;
} ParquetStatistics;

typedef struct ParquetChunkMetadata
{
	ThriftPresence present;
	int32_t physical;
	int64_t value_count; /* with the nulls */
	int64_t uncompressed_bytes;
	int64_t compressed_bytes;
	ParquetStatistics statistics;
} ParquetChunkMetadata;

typedef struct ParquetChunk
{
	ThriftPresence present;
	ParquetChunkMetadata metadata; /* all zeros if it is encrypted */
} ParquetChunk;

typedef struct ParquetRowGroup
{
	ThriftPresence present;
	ThriftList chunks; /* of ParquetChunk, one for each leaf */
	int64_t row_count;
} ParquetRowGroup;

typedef struct ParquetFooter
{
	ThriftPresence present;
	ThriftList nodes;	   /* of ParquetNode; the first is the root */
	ThriftList row_groups; /* of ParquetRowGroup */
	Bytes created_by;
	ThriftList column_orders; /* of ThriftPresence: one for each leaf, or none */

	/* The rest is derived. */
	int leaf_count;
	int64_t row_count;
} ParquetFooter;

/* A value in the PLAIN encoding, of the right length for its type. */
typedef struct ParquetBound
{
	Bytes value;   /* no data if there is none to trust */
	bool is_exact; /* if not, the writer cut it short: it bounds, but need not occur */
} ParquetBound;

/* As much of a chunk's statistics as can be trusted. */
typedef struct ParquetSummary
{
	const ParquetChunkMetadata *metadata; /* NULL if it cannot be read */
	int64_t null_count;
	int64_t distinct_count;
	ParquetBound min;
	ParquetBound max;
} ParquetSummary;

/* parquet_footer.c */
extern const char *catalog_parquet_decode(Bytes input, ThriftAllocator allocate,
										  ParquetFooter *footer);

/* parquet_annotation.c */
extern ParquetAnnotation catalog_parquet_annotation(const ParquetNode *node);

/* parquet_summary.c */
extern ParquetSummary catalog_parquet_summary(const ParquetFooter *footer,
											  int row_group, const ParquetNode *leaf);
extern double catalog_parquet_real(Bytes value);

#define parquet_foreach_child(child, node)                                             \
	for (const ParquetNode *(child) = (node) + 1; (child) < (node)->after;             \
		 (child) = (child)->after)

static inline const ParquetNode *
parquet_root(const ParquetFooter *footer)
{
	return footer->nodes.items;
}

static inline const ParquetRowGroup *
parquet_row_group(const ParquetFooter *footer, int n)
{
	return (const ParquetRowGroup *) footer->row_groups.items + n;
}

#endif /* CATALOG_PARQUET_H */
