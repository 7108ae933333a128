/*
 * parquet_summary.c
 *		Which of a column chunk's statistics can be trusted.
 *
 * The legacy bounds were found by signed comparison, even of bytes, so they hold
 * only for signed numbers.  Their successors hold if the footer names their order.
 */
#include <math.h>

#include "formats/parquet.h"

#define CHUNK_HAS_METADATA 3

#define HAS_NULL_COUNT 3
#define HAS_DISTINCT_COUNT 4
#define HAS_MAX_IS_EXACT 7
#define HAS_MIN_IS_EXACT 8

/* Members of the union ColumnOrder. */
#define TYPE_ORDER 1
#define IEEE_754_TOTAL_ORDER 2

/* A FLOAT16, FLOAT or DOUBLE, which the length tells apart. */
double
catalog_parquet_real(Bytes value)
{
	ByteReader reader = bytes_reader(value.data, value.length);
	int bits;
	int exponent;
	int fraction;
	double magnitude;

	if (value.length == sizeof(double))
		return bytes_read_double(&reader);
	if (value.length == sizeof(float))
		return bytes_read_float(&reader);

	bits = (int) bytes_read_le(&reader, 2);
	exponent = (bits >> 10) & 0x1F;
	fraction = bits & 0x3FF;
	if (exponent == 0x1F)
		magnitude = fraction != 0 ? NAN : INFINITY;
	else if (exponent == 0)
		magnitude = ldexp(fraction, -24);
	else
		magnitude = ldexp(fraction | 0x400, exponent - 25);
	return (bits & 0x8000) ? -magnitude : magnitude;
}

static bool
is_real(const ParquetNode *leaf)
{
	return leaf->physical == PARQUET_FLOAT || leaf->physical == PARQUET_DOUBLE ||
		   leaf->annotation.kind == PARQUET_FLOAT16;
}

static bool
is_bytes(const ParquetNode *leaf)
{
	return leaf->physical == PARQUET_BYTE_ARRAY ||
		   leaf->physical == PARQUET_FIXED_LEN_BYTE_ARRAY;
}

static bool
has_order(const ParquetNode *leaf)
{
	switch (leaf->annotation.kind)
	{
		case PARQUET_INTERVAL:
		case PARQUET_NULL:
		case PARQUET_GEOMETRY:
		case PARQUET_GEOGRAPHY:
		case PARQUET_UNRECOGNIZED:
			return false;
		default:
			return leaf->physical != PARQUET_INT96;
	}
}

static bool
created_by(const ParquetFooter *footer, const char *prefix)
{
	return footer->created_by.length >= strlen(prefix) &&
		   memcmp(footer->created_by.data, prefix, strlen(prefix)) == 0;
}

static bool
order_is_known(const ParquetFooter *footer, const ParquetNode *leaf)
{
	ThriftPresence order;

	if (footer->column_orders.count != footer->leaf_count)
		return false;

	/* Before it became parquet-cpp-arrow, this writer misordered such decimals. */
	if (leaf->annotation.kind == PARQUET_DECIMAL && is_bytes(leaf) &&
		created_by(footer, "parquet-cpp version"))
		return false;

	order = ((const ThriftPresence *) footer->column_orders.items)[leaf->leaf];
	return order == THRIFT_BIT(TYPE_ORDER) ||
		   (order == THRIFT_BIT(IEEE_754_TOTAL_ORDER) && is_real(leaf));
}

static bool
is_sound(const ParquetNode *leaf, Bytes value)
{
	static const size_t widths[] = {
		[PARQUET_BOOLEAN] = 1, [PARQUET_INT32] = 4, [PARQUET_INT64] = 8,
		[PARQUET_INT96] = 12,  [PARQUET_FLOAT] = 4, [PARQUET_DOUBLE] = 8,
	};

	if (value.data == NULL)
		return false;
	if (leaf->physical == PARQUET_BYTE_ARRAY)
		return value.length > 0 || leaf->annotation.kind != PARQUET_DECIMAL;
	if (value.length == 0 ||
		value.length !=
			(is_bytes(leaf) ? (size_t) leaf->type_length : widths[leaf->physical]))
		return false;
	return !is_real(leaf) || !isnan(catalog_parquet_real(value));
}

static void
find_bounds(const ParquetFooter *footer, const ParquetNode *leaf,
			ParquetSummary *summary)
{
	const ParquetStatistics *given = &summary->metadata->statistics;
	ParquetBound min = {given->min,
						given->min_is_exact || !THRIFT_HAS(given, HAS_MIN_IS_EXACT)};
	ParquetBound max = {given->max,
						given->max_is_exact || !THRIFT_HAS(given, HAS_MAX_IS_EXACT)};

	if (min.value.data == NULL || !order_is_known(footer, leaf))
	{
		if (is_bytes(leaf) || leaf->annotation.is_unsigned)
			return;
		min = (ParquetBound){given->legacy_min, true};
		max = (ParquetBound){given->legacy_max, true};
	}

	/* A writer that let a NaN into one bound may have spoilt the other too. */
	if (is_sound(leaf, min.value) && is_sound(leaf, max.value))
	{
		summary->min = min;
		summary->max = max;
	}
}

static int64_t
checked_count(const ParquetChunkMetadata *metadata, int field, int64_t count)
{
	return THRIFT_HAS(&metadata->statistics, field) && count >= 0 &&
				   count <= metadata->value_count
			   ? count
			   : PARQUET_UNKNOWN_COUNT;
}

ParquetSummary
catalog_parquet_summary(const ParquetFooter *footer, int row_group,
						const ParquetNode *leaf)
{
	const ParquetChunk *chunks = parquet_row_group(footer, row_group)->chunks.items;
	const ParquetChunkMetadata *metadata = &chunks[leaf->leaf].metadata;
	ParquetSummary summary = {.null_count = PARQUET_UNKNOWN_COUNT,
							  .distinct_count = PARQUET_UNKNOWN_COUNT};

	if (!THRIFT_HAS(&chunks[leaf->leaf], CHUNK_HAS_METADATA) ||
		metadata->physical != leaf->physical || metadata->value_count < 0)
		return summary;
	summary.metadata = metadata;

	if (leaf->repetition == PARQUET_REQUIRED && leaf->parent == parquet_root(footer))
		summary.null_count = 0;
	else
		summary.null_count =
			checked_count(metadata, HAS_NULL_COUNT, metadata->statistics.null_count);

	/* Some writers give zero for a count that they did not make. */
	if (metadata->statistics.distinct_count != 0)
		summary.distinct_count = checked_count(metadata, HAS_DISTINCT_COUNT,
											   metadata->statistics.distinct_count);
	if (has_order(leaf) && summary.null_count != metadata->value_count)
		find_bounds(footer, leaf, &summary);
	return summary;
}
