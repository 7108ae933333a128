/*
 * hive_statistics.c
 *		The field ids of the Hive Metastore's column statistics.
 */
#include "formats/hive_statistics.h"

/* clang-format off */

static const ThriftType decimal_type = THRIFT_STRUCT_TYPE(
	HiveBoxed,
	THRIFT_REQUIRED(HiveBoxed, 1, unscaled, &catalog_thrift_bytes),
	THRIFT_REQUIRED(HiveBoxed, 3, scale, &catalog_thrift_i16));

static const ThriftType instant_type = THRIFT_STRUCT_TYPE(
	HiveBoxed,
	THRIFT_REQUIRED(HiveBoxed, 1, since_epoch, &catalog_thrift_i64));

#define COUNT(id, member) THRIFT_REQUIRED(HiveFigures, id, member, &catalog_thrift_i64)
#define SKETCH(id, member) THRIFT_OPTIONAL(HiveFigures, id, member, &catalog_thrift_bytes)
#define LENGTHS \
	COUNT(1, max_length), \
	THRIFT_REQUIRED(HiveFigures, 2, avg_length, &catalog_thrift_double)
#define RANGE_TYPE(form, type) THRIFT_STRUCT_TYPE( \
	HiveFigures, \
	THRIFT_OPTIONAL(HiveFigures, 1, low.form, type), \
	THRIFT_OPTIONAL(HiveFigures, 2, high.form, type), \
	COUNT(3, nulls), COUNT(4, distinct), SKETCH(5, bit_vector), SKETCH(6, histogram))

static const ThriftType boolean_figures = THRIFT_STRUCT_TYPE(
	HiveFigures, COUNT(1, trues), COUNT(2, falses), COUNT(3, nulls), SKETCH(4, bit_vector));
static const ThriftType string_figures = THRIFT_STRUCT_TYPE(
	HiveFigures, LENGTHS, COUNT(3, nulls), COUNT(4, distinct), SKETCH(5, bit_vector));
static const ThriftType binary_figures = THRIFT_STRUCT_TYPE(
	HiveFigures, LENGTHS, COUNT(3, nulls), SKETCH(4, bit_vector));
static const ThriftType long_figures = RANGE_TYPE(plain, &catalog_thrift_optional_i64);
static const ThriftType double_figures = RANGE_TYPE(plain, &catalog_thrift_optional_double);
static const ThriftType decimal_figures = RANGE_TYPE(boxed, &decimal_type);
static const ThriftType instant_figures = RANGE_TYPE(boxed, &instant_type);

#define KIND(kind, type) THRIFT_OPTIONAL(HiveColumnStatistics, (kind) + 1, figures[kind], type)

const ThriftType catalog_hive_column_statistics = THRIFT_STRUCT_TYPE(
	HiveColumnStatistics,
	THRIFT_REQUIRED(HiveColumnStatistics, 1, column, &catalog_thrift_text),
	THRIFT_REQUIRED(HiveColumnStatistics, 2, type, &catalog_thrift_text),
	THRIFT_INLINE(3,
		KIND(HIVE_BOOLEAN_STATISTICS, &boolean_figures),
		KIND(HIVE_LONG_STATISTICS, &long_figures),
		KIND(HIVE_DOUBLE_STATISTICS, &double_figures),
		KIND(HIVE_STRING_STATISTICS, &string_figures),
		KIND(HIVE_BINARY_STATISTICS, &binary_figures),
		KIND(HIVE_DECIMAL_STATISTICS, &decimal_figures),
		KIND(HIVE_DATE_STATISTICS, &instant_figures),
		KIND(HIVE_TIMESTAMP_STATISTICS, &instant_figures)));

const ThriftType catalog_hive_statistics = THRIFT_STRUCT_TYPE(
	HiveStatistics,
	THRIFT_INLINE(1,
		THRIFT_REQUIRED(HiveStatistics, 1, of_table, &catalog_thrift_bool),
		THRIFT_REQUIRED(HiveStatistics, 2, database, &catalog_thrift_text),
		THRIFT_REQUIRED(HiveStatistics, 3, table, &catalog_thrift_text),
		THRIFT_OPTIONAL(HiveStatistics, 4, partition, &catalog_thrift_text),
		THRIFT_OPTIONAL(HiveStatistics, 5, analyzed_at, &catalog_thrift_optional_i64),
		THRIFT_OPTIONAL(HiveStatistics, 6, catalog, &catalog_thrift_text)),
	THRIFT_REQUIRED(HiveStatistics, 2, columns,
					THRIFT_LIST_OF(&catalog_hive_column_statistics)),
	THRIFT_OPTIONAL(HiveStatistics, 4, engine, &catalog_thrift_text));

/* clang-format on */
