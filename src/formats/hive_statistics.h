/*
 * hive_statistics.h
 *		The Hive Metastore's column statistics.
 */
#ifndef CATALOG_HIVE_STATISTICS_H
#define CATALOG_HIVE_STATISTICS_H

#include "formats/thrift_binary.h"

/* The members of Hive's union, in the order of their field ids. */
typedef enum HiveStatisticsKind
{
	HIVE_BOOLEAN_STATISTICS,
	HIVE_LONG_STATISTICS,
	HIVE_DOUBLE_STATISTICS,
	HIVE_STRING_STATISTICS,
	HIVE_BINARY_STATISTICS,
	HIVE_DECIMAL_STATISTICS,
	HIVE_DATE_STATISTICS,
	HIVE_TIMESTAMP_STATISTICS,
	HIVE_STATISTICS_KINDS
} HiveStatisticsKind;

/* Hive's Decimal, Date or Timestamp. */
typedef struct HiveBoxed
{
	Bytes unscaled; /* big-endian two's complement */
	int32_t scale;
	int64_t since_epoch; /* days or seconds */
} HiveBoxed;

typedef struct HiveBound
{
	ThriftOptional plain; /* a long or a double */
	HiveBoxed *boxed;
} HiveBound;

/* The figures of every kind; each kind has some of them. */
typedef struct HiveFigures
{
	HiveBound low;
	HiveBound high;
	int64_t nulls;
	int64_t distinct;
	int64_t max_length;
	int64_t trues;
	int64_t falses;
	double avg_length;
	Bytes bit_vector;
	Bytes histogram;
} HiveFigures;

typedef struct HiveColumnStatistics
{
	char *column;
	char *type;
	HiveFigures *figures[HIVE_STATISTICS_KINDS]; /* just one should be set */
} HiveColumnStatistics;

/* Those of a table's columns, or of one partition's. */
typedef struct HiveStatistics
{
	bool of_table;
	char *catalog;
	char *database;
	char *table;
	char *partition;
	ThriftOptional analyzed_at;
	ThriftList columns; /* of HiveColumnStatistics */
	char *engine;
} HiveStatistics;

extern const ThriftType catalog_hive_column_statistics, catalog_hive_statistics;

#endif /* CATALOG_HIVE_STATISTICS_H */
