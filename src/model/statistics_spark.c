/*
 * statistics_spark.c
 *		The statistics that Spark keeps among properties.
 *
 * Spark makes no use of the metastore's calls for statistics.  Its properties must
 * come back as it sent them, so they stay where they are, and are read from there.
 */
#include "postgres.h"

#include "base/arrays.h"
#include "base/json.h"
#include "base/text.h"
#include "model/statistics.h"
#include "types/properties.h"

/* Then come the column's name, a dot and the statistic's. */
#define COLUMN_PREFIX CATALOG_SPARK_STATISTICS "colStats."

/* Every column that has any statistic has this one. */
#define VERSION "version"

static const char *const count_names[CATALOG_COLUMN_COUNTS] = {
	[CATALOG_NULL_COUNT] = "nullCount",
	[CATALOG_DISTINCT_COUNT] = "distinctCount",
	[CATALOG_MAX_LENGTH] = "maxLen",
};

static int64
count_of(Jsonb *properties, const char *prefix, const char *name)
{
	int64 count;

	return catalog_parse_count(
			   catalog_json_get_text(properties, psprintf("%s%s", prefix, name)),
			   &count)
			   ? count
			   : CATALOG_UNKNOWN_COUNT;
}

/* Fills in those of a table's or a partition's basic counts that are unknown. */
void
catalog_add_spark_counts(Jsonb *properties, int64 *counts)
{
	for (int i = 0; properties != NULL && i < CATALOG_BASIC_COUNTS; i++)
	{
		if (counts[i] == CATALOG_UNKNOWN_COUNT)
			counts[i] = count_of(properties, CATALOG_SPARK_STATISTICS,
								 catalog_counter_properties[i]);
	}
}

/* The column that a property describes, or NULL; *statistic is the rest of its key. */
static char *
column_of(char *key, char **statistic)
{
	char *dot = strrchr(key, '.');
	size_t skipped = strlen(COLUMN_PREFIX);

	if (strncmp(key, COLUMN_PREFIX, skipped) != 0 || dot < key + skipped)
		return NULL;
	*statistic = dot + 1;
	return pnstrdup(key + skipped, dot - key - skipped);
}

static CatalogColumnStatistics *
read_column(Jsonb *properties, const char *spelling, const CatalogColumn *column)
{
	CatalogColumnStatistics *result =
		catalog_statistics_new(column->name, CATALOG_SPARK_ENGINE);
	char *prefix = psprintf(COLUMN_PREFIX "%s.", spelling);

	result->min = catalog_json_get_text(properties, psprintf("%smin", prefix));
	result->max = catalog_json_get_text(properties, psprintf("%smax", prefix));
	result->avg_length = (double) count_of(properties, prefix, "avgLen");
	for (int i = 0; i < CATALOG_COLUMN_COUNTS; i++)
	{
		if (count_names[i] != NULL)
			result->counts[i] = count_of(properties, prefix, count_names[i]);
	}
	TIMESTAMP_NOBEGIN(result->analyzed_at);
	return result;
}

/*
 * Extends the List of the table's own column statistics.  Those that were stored under
 * Spark's name take precedence.
 */
List *
catalog_add_spark_statistics(CatalogTable *table, CatalogNameMap *columns,
							 List *statistics)
{
	Jsonb *properties = catalog_table_properties(table);
	List *members = catalog_json_members(&properties->root);
	CatalogNameMap *stored = catalog_statistics_map(statistics);
	CatalogNameMap *added = catalog_name_map(0);
	ListCell *cell;

	foreach(cell, members)
	{
		char *statistic;
		char *name = column_of(((CatalogJsonMember *) lfirst(cell))->key, &statistic);
		CatalogColumn *column = name != NULL && strcmp(statistic, VERSION) == 0
									? catalog_name_map_get(columns, name)
									: NULL;

		if (column != NULL &&
			catalog_statistics_find(stored, column->name, CATALOG_SPARK_ENGINE) ==
				NULL &&
			catalog_name_map_add(added, column->name, column))
			statistics = lappend(statistics, read_column(properties, name, column));
	}
	return statistics;
}

/* For one column or, given NULL, for all.  Returns whether there were any. */
bool
catalog_drop_spark_statistics(CatalogTable *table, const char *column_name)
{
	List *members = catalog_json_members(&catalog_table_properties(table)->root);
	char **keys = palloc_array(char *, list_length(members));
	int count = 0;
	ListCell *cell;

	foreach(cell, members)
	{
		char *key = ((CatalogJsonMember *) lfirst(cell))->key;
		char *statistic;
		char *name = column_of(key, &statistic);

		if (name != NULL &&
			(column_name == NULL || catalog_same_name(name, column_name)))
			keys[count++] = key;
	}
	if (count > 0)
		catalog_execute("UPDATE catalog_internal.tables"
						" SET properties = properties - $2 WHERE id = $1",
						catalog_arg_id(table->object.id),
						catalog_arg_texts(catalog_make_text_array(keys, count)));
	return count > 0;
}
