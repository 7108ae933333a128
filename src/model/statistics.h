/*
 * statistics.h
 *		Statistics of tables, partitions and columns.
 */
#ifndef CATALOG_STATISTICS_H
#define CATALOG_STATISTICS_H

#include "common/int.h"

#include "model/partition.h"

#define CATALOG_DEFAULT_ENGINE "hive"
#define CATALOG_SPARK_ENGINE "spark"

/* The start of the properties in which Spark keeps its statistics. */
#define CATALOG_SPARK_STATISTICS "spark.sql.statistics."

/* Stands in for a partition's key in the statistics of the whole table. */
#define CATALOG_TABLE_LEVEL ((CatalogKey){"", 0})

/* The counts that set_statistics sets: the first three of CatalogCounter. */
#define CATALOG_BASIC_COUNTS 3

typedef enum CatalogColumnCount
{
	CATALOG_NULL_COUNT,
	CATALOG_DISTINCT_COUNT,
	CATALOG_MAX_LENGTH,
	CATALOG_TRUE_COUNT,
	CATALOG_FALSE_COUNT,
	CATALOG_COLUMN_COUNTS
} CatalogColumnCount;

/* As functions, views and exports call them. */
extern const char *const catalog_basic_count_names[CATALOG_BASIC_COUNTS];
extern const char *const catalog_column_count_names[CATALOG_COLUMN_COUNTS];

/* What is not known is a null pointer, or CATALOG_UNKNOWN_COUNT. */
typedef struct CatalogColumnStatistics
{
	char *column_name;
	char *engine;
	char *min; /* as spelt, and so exact */
	char *max;
	int64 counts[CATALOG_COLUMN_COUNTS];
	double avg_length;
	bytea *bit_vector;
	bytea *histogram;
	bytea *engine_form;		 /* what an engine sent, if the rest cannot give it back */
	TimestampTz analyzed_at; /* of merged ones, the oldest; -infinity if unknown */
} CatalogColumnStatistics;

/* One column's statistics for one engine, over many partitions. */
typedef struct CatalogMergedStatistics
{
	CatalogColumnStatistics merged;
	const CatalogColumn *column;
	int64 partitions_with_statistics;
	int64 matching_partitions;
} CatalogMergedStatistics;

/* Which statistics; a null pointer stands for the table, or for all. */
typedef struct CatalogStatisticsTarget
{
	CatalogName name;
	char *partition;
	char *column_name;
	char *engine;
	bool spare_partitions; /* when the table's own column statistics are dropped */
} CatalogStatisticsTarget;

/* All that was measured of one partition, or of the table. */
typedef struct CatalogAnalysis
{
	char *partition; /* NULL for the table */
	int64 counts[CATALOG_BASIC_COUNTS];
	List *columns; /* of CatalogColumnStatistics */
} CatalogAnalysis;

/* The order of one column's bounds. */
typedef struct CatalogBoundOrder CatalogBoundOrder;

/* statistics.c */
extern void catalog_set_statistics(CatalogStatisticsTarget target, const int64 *counts);
extern void catalog_set_column_statistics(CatalogStatisticsTarget target,
										  Jsonb *source);
extern bool catalog_drop_statistics(CatalogStatisticsTarget target);
extern void catalog_table_counts(CatalogTable *table, int64 *counts);
extern List *catalog_statistics_read(const CatalogTable *table, CatalogKey key);
extern CatalogNameMap *catalog_statistics_map(List *statistics);
extern CatalogColumnStatistics *catalog_statistics_find(CatalogNameMap *map,
														const char *column_name,
														const char *engine);
extern CatalogTable *catalog_statistics_open(CatalogName name, bool alone);
extern void catalog_statistics_write(const CatalogTable *table,
									 const CatalogPartition *partition, List *columns);
extern void catalog_statistics_write_counts(CatalogTable *table,
											CatalogPartition *partition,
											Jsonb *changes);
extern bool catalog_statistics_next_key(const CatalogTable *table, CatalogSight sight,
										CatalogKey *key);
extern void catalog_statistics_drop_partitions(const CatalogTable *table,
											   List *partitions);
extern bool catalog_statistics_park(const CatalogTable *table, List *sources,
									List *targets);
extern void catalog_statistics_unpark(const CatalogTable *table);
extern void catalog_statistics_follow_columns(const CatalogTable *table, List *before,
											  List *after);

/* statistics_value.c */
extern CatalogColumnStatistics *catalog_statistics_new(char *column_name, char *engine);
extern void catalog_statistics_parse(CatalogColumnStatistics *statistics,
									 const CatalogColumn *column, Jsonb *source);
extern CatalogBoundOrder *catalog_bound_order(const CatalogColumn *column);
extern int catalog_compare_bounds(CatalogBoundOrder *order, char *a, char *b);

/* statistics_spark.c */
extern void catalog_add_spark_counts(Jsonb *properties, int64 *counts);
extern List *catalog_add_spark_statistics(CatalogTable *table, CatalogNameMap *columns,
										  List *statistics);
extern bool catalog_drop_spark_statistics(CatalogTable *table, const char *column_name);

/* statistics_batch.c */
extern void catalog_store_analyses(const CatalogTable *analyzed, List *columns,
								   List *analyses);
extern void catalog_store_column_statistics(CatalogTable *table, List *analyses,
											bool merge);

/* statistics_merge.c */
extern List *catalog_merge_statistics(CatalogTable *table, CatalogFilter *filter);
extern List *catalog_merge_partition_statistics(CatalogTable *table, List *partitions);
extern CatalogColumnStatistics *catalog_statistics_combine(
	const CatalogColumn *column, CatalogColumnStatistics *old,
	CatalogColumnStatistics *added);

/* Passes over the unknown, and saturates: one absurd count must break no report. */
static inline void
catalog_add_count(int64 *total, int64 count)
{
	if (count != CATALOG_UNKNOWN_COUNT &&
		pg_add_s64_overflow(Max(*total, 0), count, total))
		*total = PG_INT64_MAX;
}

#endif /* CATALOG_STATISTICS_H */
