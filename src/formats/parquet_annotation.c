/*
 * parquet_annotation.c
 *		One account of what a Parquet field means, from its two kinds of annotation.
 *
 * Logical types replaced converted types.  Writers give either or both.
 */
#include "formats/parquet.h"

#define NODE_HAS_CONVERTED_TYPE 6

#define ON(physical) (1 << PARQUET_##physical)
#define ON_FIXED ON(FIXED_LEN_BYTE_ARRAY)

/* By the number of the ConvertedType. */
static const ParquetAnnotation converted_types[] = {
	{.kind = PARQUET_STRING},
	{.kind = PARQUET_MAP},
	{.kind = PARQUET_MAP}, /* MAP_KEY_VALUE, which old writers put in its place */
	{.kind = PARQUET_LIST},
	{.kind = PARQUET_ENUM},
	{.kind = PARQUET_DECIMAL},
	{.kind = PARQUET_DATE},
	{.kind = PARQUET_TIME, .precision = 3},
	{.kind = PARQUET_TIME, .precision = 6},
	{.kind = PARQUET_TIMESTAMP, .precision = 3, .is_utc = true},
	{.kind = PARQUET_TIMESTAMP, .precision = 6, .is_utc = true},
	{.kind = PARQUET_INTEGER, .bits = 8, .is_unsigned = true},
	{.kind = PARQUET_INTEGER, .bits = 16, .is_unsigned = true},
	{.kind = PARQUET_INTEGER, .bits = 32, .is_unsigned = true},
	{.kind = PARQUET_INTEGER, .bits = 64, .is_unsigned = true},
	{.kind = PARQUET_INTEGER, .bits = 8},
	{.kind = PARQUET_INTEGER, .bits = 16},
	{.kind = PARQUET_INTEGER, .bits = 32},
	{.kind = PARQUET_INTEGER, .bits = 64},
	{.kind = PARQUET_JSON},
	{.kind = PARQUET_BSON},
	{.kind = PARQUET_INTERVAL},
};

/* What each may annotate, and the length that it then needs, if any. */
static const struct
{
	int physical_types;
	int type_length;
} carriers[PARQUET_UNRECOGNIZED + 1] = {
	[PARQUET_PLAIN] = {~0, 0},
	[PARQUET_STRING] = {ON(BYTE_ARRAY), 0},
	[PARQUET_MAP] = {ON(GROUP), 0},
	[PARQUET_LIST] = {ON(GROUP), 0},
	[PARQUET_ENUM] = {ON(BYTE_ARRAY), 0},
	[PARQUET_DECIMAL] = {ON(INT32) | ON(INT64) | ON(BYTE_ARRAY) | ON_FIXED, 0},
	[PARQUET_DATE] = {ON(INT32), 0},
	[PARQUET_TIME] = {ON(INT32) | ON(INT64), 0},
	[PARQUET_TIMESTAMP] = {ON(INT64), 0},
	[PARQUET_INTERVAL] = {ON_FIXED, 12},
	[PARQUET_INTEGER] = {ON(INT32) | ON(INT64), 0},
	[PARQUET_NULL] = {~0, 0},
	[PARQUET_JSON] = {ON(BYTE_ARRAY), 0},
	[PARQUET_BSON] = {ON(BYTE_ARRAY), 0},
	[PARQUET_UUID] = {ON_FIXED, 16},
	[PARQUET_FLOAT16] = {ON_FIXED, 2},
	[PARQUET_VARIANT] = {ON(GROUP), 0},
	[PARQUET_GEOMETRY] = {ON(BYTE_ARRAY), 0},
	[PARQUET_GEOGRAPHY] = {ON(BYTE_ARRAY), 0},
};

/* The one member of a union that is set, if it is below the limit; else the limit. */
static int
union_member(ThriftPresence present, int limit)
{
	int id = 1;

	while (id < limit && present != THRIFT_BIT(id))
		id++;
	return id;
}

static ParquetAnnotation
from_logical_type(const ParquetLogicalType *type)
{
	const ParquetLogicalArguments *arguments = &type->arguments;
	ParquetAnnotation annotation = {
		.kind = union_member(type->present, PARQUET_UNRECOGNIZED),
		.precision = arguments->precision,
		.scale = arguments->scale,
		.bits = arguments->bits,
		.is_utc = arguments->is_utc};

	/* The units are milliseconds, microseconds and nanoseconds, from 1. */
	if (annotation.kind == PARQUET_TIME || annotation.kind == PARQUET_TIMESTAMP)
		annotation.precision = 3 * union_member(arguments->unit, 4);
	annotation.is_unsigned =
		annotation.kind == PARQUET_INTEGER && !arguments->is_signed;
	return annotation;
}

static ParquetAnnotation
from_converted_type(const ParquetNode *node)
{
	ParquetAnnotation annotation = {.kind = PARQUET_UNRECOGNIZED};

	if ((size_t) node->converted_type <
		sizeof(converted_types) / sizeof(converted_types[0]))
		annotation = converted_types[node->converted_type];
	if (annotation.kind == PARQUET_DECIMAL)
	{
		annotation.precision = node->precision;
		annotation.scale = node->scale;
	}
	return annotation;
}

static bool
fits(const ParquetAnnotation *annotation, const ParquetNode *node)
{
	int type_length = carriers[annotation->kind].type_length;

	if ((carriers[annotation->kind].physical_types & (1 << node->physical)) == 0 ||
		(type_length != 0 && type_length != node->type_length))
		return false;

	switch (annotation->kind)
	{
		case PARQUET_DECIMAL:
			return annotation->precision > 0 && annotation->scale >= 0 &&
				   annotation->scale <= annotation->precision;
		case PARQUET_TIME:
		case PARQUET_TIMESTAMP:
			return annotation->precision <= 9;
		case PARQUET_INTEGER:
			if (node->physical == PARQUET_INT64)
				return annotation->bits == 64;
			return annotation->bits == 8 || annotation->bits == 16 ||
				   annotation->bits == 32;
		default:
			return true;
	}
}

/* A new logical type comes with the nearest converted type, for readers like us. */
ParquetAnnotation
catalog_parquet_annotation(const ParquetNode *node)
{
	ParquetAnnotation annotation = {.kind = PARQUET_PLAIN};

	if (node->logical_type.present != 0)
		annotation = from_logical_type(&node->logical_type);
	if (THRIFT_HAS(node, NODE_HAS_CONVERTED_TYPE) &&
		(annotation.kind == PARQUET_PLAIN || annotation.kind == PARQUET_UNRECOGNIZED))
		annotation = from_converted_type(node);
	return fits(&annotation, node) ? annotation
								   : (ParquetAnnotation){.kind = PARQUET_UNRECOGNIZED};
}
