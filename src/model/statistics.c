/*
 * statistics.c
 *		Storing statistics, and keeping them with what they describe.
 *
 * Row, file and byte counts are where Hive keeps them, among the properties of
 * the table or partition.  Column statistics are rows of their own, filed under
 * the partition's key, or under an empty key for the table.
 *
 * Their writers hold the table shared and the partition's row.  Whoever renames
 * or drops either has waited for them, and uses the latest snapshot to find all
 * that they wrote.
 */
#include "postgres.h"

#include "utils/lsyscache.h"

#include "base/arrays.h"
#include "base/json.h"
#include "base/text.h"
#include "model/change.h"
#include "model/constraint.h"
#include "model/partition_row.h"
#include "model/statistics.h"
#include "types/properties.h"

const char *const catalog_basic_count_names[] = {
	[CATALOG_ROW_COUNT] = "row_count",
	[CATALOG_FILE_COUNT] = "file_count",
	[CATALOG_TOTAL_BYTES] = "total_bytes",
};

const char *const catalog_column_count_names[] = {
	[CATALOG_NULL_COUNT] = "null_count",   [CATALOG_DISTINCT_COUNT] = "distinct_count",
	[CATALOG_MAX_LENGTH] = "max_length",   [CATALOG_TRUE_COUNT] = "true_count",
	[CATALOG_FALSE_COUNT] = "false_count",
};

static void
require_statistics_apply(const CatalogTable *table)
{
	if (table->type == CATALOG_VIEW)
		ereport(ERROR,
				(errcode(ERRCODE_WRONG_OBJECT_TYPE),
				 errmsg("view \"%s\" has no statistics", table->object.full_name)));
}

/* The table's own counts, in the order of CatalogCounter: Hive's, or else Spark's. */
void
catalog_table_counts(CatalogTable *table, int64 *counts)
{
	Jsonb *properties = catalog_table_properties(table);

	for (int i = 0; i < CATALOG_BASIC_COUNTS; i++)
	{
		const char *key = catalog_counter_properties[i];

		if (!catalog_parse_count(catalog_json_get_text(properties, key), &counts[i]))
			counts[i] = CATALOG_UNKNOWN_COUNT;
	}
	catalog_add_spark_counts(properties, counts);
}

/* One partition's statistics, or the table's.  Sketches may still be toasted. */
List *
catalog_statistics_read(const CatalogTable *table, CatalogKey key)
{
	List *rows = catalog_query(
		table->object.sight,
		"SELECT column_name, engine, min, max, coalesce(null_count, -1),"
		"  coalesce(distinct_count, -1), coalesce(max_length, -1), coalesce(true_count, -1),"
		"  coalesce(false_count, -1), coalesce(avg_length, -1), bit_vector, histogram,"
		"  engine_form, analyzed_at"
		" FROM catalog_internal.column_statistics WHERE table_id = $1 AND key = $2",
		catalog_arg_id(table->object.id), catalog_arg_key(key));
	ListCell *cell;

	foreach(cell, rows)
	{
		CatalogRow *row = lfirst(cell);
		CatalogColumnStatistics *statistics = palloc(sizeof(CatalogColumnStatistics));

		statistics->column_name = catalog_next_text(row);
		statistics->engine = catalog_next_text(row);
		statistics->min = catalog_next_text(row);
		statistics->max = catalog_next_text(row);
		for (int i = 0; i < CATALOG_COLUMN_COUNTS; i++)
			statistics->counts[i] = catalog_next_int8(row);
		statistics->avg_length = DatumGetFloat8(catalog_next_datum(row));
		statistics->bit_vector = (bytea *) DatumGetPointer(catalog_next_datum(row));
		statistics->histogram = (bytea *) DatumGetPointer(catalog_next_datum(row));
		statistics->engine_form = (bytea *) DatumGetPointer(catalog_next_datum(row));
		statistics->analyzed_at = catalog_next_int8(row);
		lfirst(cell) = statistics;
	}
	return rows;
}

static char *
map_key(const char *column_name, const char *engine)
{
	return psprintf("%zu %s%s", strlen(engine), engine, column_name);
}

/* Of a List of CatalogColumnStatistics, for catalog_statistics_find(). */
CatalogNameMap *
catalog_statistics_map(List *statistics)
{
	CatalogNameMap *map = catalog_name_map(list_length(statistics));
	ListCell *cell;

	foreach(cell, statistics)
	{
		CatalogColumnStatistics *one = lfirst(cell);

		(void) catalog_name_map_add(map, map_key(one->column_name, one->engine), one);
	}
	return map;
}

/* NULL if there are none. */
CatalogColumnStatistics *
catalog_statistics_find(CatalogNameMap *map, const char *column_name,
						const char *engine)
{
	char *key = map_key(column_name, engine);
	CatalogColumnStatistics *found = catalog_name_map_get(map, key);

	pfree(key);
	return found;
}

/* The next key that has statistics; false if there is none. */
bool
catalog_statistics_next_key(const CatalogTable *table, CatalogSight sight,
							CatalogKey *key)
{
	CatalogRow *row =
		catalog_query_row(sight,
						  "SELECT key FROM catalog_internal.column_statistics"
						  " WHERE table_id = $1 AND key > $2 ORDER BY key LIMIT 1",
						  catalog_arg_id(table->object.id), catalog_arg_key(*key));

	if (row != NULL)
		*key = catalog_key_from_bytea(catalog_next_varlena(row));
	return row != NULL;
}

/* The changes are to properties.  The caller records the event. */
void
catalog_statistics_write_counts(CatalogTable *table, CatalogPartition *partition,
								Jsonb *changes)
{
	if (partition != NULL)
	{
		catalog_partition_alter_properties(partition, changes);
		catalog_partition_update(table, partition);
	}
	else
		/* Merged by the statement, since the table is held only shared. */
		catalog_execute(
			"UPDATE catalog_internal.tables"
			" SET properties = jsonb_strip_nulls(properties || $2) WHERE id = $1",
			catalog_arg_id(table->object.id), catalog_arg_jsonb(changes));
}

/* A count that is CATALOG_UNKNOWN_COUNT stays as it is. */
void
catalog_set_statistics(CatalogStatisticsTarget target, const int64 *counts)
{
	CatalogTable *table =
		catalog_table_open(target.name, CATALOG_SET_STATISTICS, false);
	CatalogPartition *partition =
		target.partition ? catalog_partition_open(table, target.partition) : NULL;
	CatalogJson *payload = catalog_json_start();
	CatalogJson *properties = catalog_json_start();
	CatalogChange *change;
	Jsonb *changes;

	require_statistics_apply(table);
	catalog_json_put_text(payload, "partition", partition ? partition->name : NULL);
	for (int i = 0; i < CATALOG_BASIC_COUNTS; i++)
	{
		if (counts[i] == CATALOG_UNKNOWN_COUNT)
			continue;
		catalog_json_put_int(payload, catalog_basic_count_names[i], counts[i]);
		catalog_json_put_text(properties, catalog_counter_properties[i],
							  psprintf("%lld", (long long) counts[i]));
	}
	changes = catalog_json_finish(properties);
	if (JB_ROOT_COUNT(changes) == 0)
		return;

	change = catalog_change_begin(CATALOG_SET_STATISTICS, &table->object,
								  catalog_json_finish(payload));
	catalog_statistics_write_counts(table, partition, changes);
	catalog_change_end(change);
}

static char *
engine_name(const char *engine)
{
	catalog_name_check_part(engine);
	return catalog_fold(engine);
}

static CatalogColumn *
find_column(CatalogTable *table, const char *name)
{
	require_statistics_apply(table);
	catalog_require_known_columns(table);
	return catalog_definition_column(table->object.full_name,
									 catalog_table_definition(table), name);
}

static CatalogJson *
describe(const CatalogPartition *partition, const CatalogColumn *column,
		 const char *engine)
{
	CatalogJson *json = catalog_json_start();

	catalog_json_put_text(json, "partition", partition ? partition->name : NULL);
	catalog_json_put_text(json, "column_name", column ? column->name : NULL);
	catalog_json_put_text(json, "engine", engine);
	return json;
}

/*
 * Opens a table to store column statistics.  One who adds to the table's own must
 * be "alone", since there is no partition whose row could put such writers in order.
 */
CatalogTable *
catalog_statistics_open(CatalogName name, bool alone)
{
	CatalogTable *table = catalog_table_open(
		name, alone ? CATALOG_DROP_STATISTICS : CATALOG_SET_COLUMN_STATISTICS, false);

	require_statistics_apply(table);
	catalog_require_known_columns(table);
	return table;
}

/* From column_name to analyzed_at, as catalog_statistics_write() lists them. */
#define WRITTEN_FIELDS 14

static void
fields_of(const CatalogColumnStatistics *statistics, CatalogArg *fields)
{
	*fields++ = catalog_arg_text(statistics->column_name);
	*fields++ = catalog_arg_text(statistics->engine);
	*fields++ = catalog_arg_text(statistics->min);
	*fields++ = catalog_arg_text(statistics->max);
	for (int i = 0; i < CATALOG_COLUMN_COUNTS; i++)
		*fields++ = catalog_arg_count(statistics->counts[i]);
	*fields++ = (CatalogArg){FLOAT8OID, Float8GetDatum(statistics->avg_length),
							 statistics->avg_length < 0};
	*fields++ = catalog_arg_pointer(BYTEAOID, statistics->bit_vector);
	*fields++ = catalog_arg_pointer(BYTEAOID, statistics->histogram);
	*fields++ = catalog_arg_pointer(BYTEAOID, statistics->engine_form);
	*fields = catalog_arg_time(statistics->analyzed_at);
}

/* Makes an array of each field. */
static void
transpose(List *columns, CatalogArg *arrays)
{
	int count = list_length(columns);
	CatalogArg *fields = palloc_array(CatalogArg, (size_t) count * WRITTEN_FIELDS);
	Datum *values = palloc_array(Datum, count);
	bool *nulls = palloc_array(bool, count);

	for (size_t i = 0; i < (size_t) count; i++)
		fields_of(list_nth(columns, (int) i), fields + i * WRITTEN_FIELDS);
	for (int field = 0; field < WRITTEN_FIELDS; field++)
	{
		Oid type = fields[field].type;

		for (size_t i = 0; i < (size_t) count; i++)
		{
			values[i] = fields[i * WRITTEN_FIELDS + field].value;
			nulls[i] = fields[i * WRITTEN_FIELDS + field].isnull;
		}
		arrays[field] = catalog_arg_pointer(
			get_array_type(type), catalog_make_array(values, nulls, count, type));
	}
}

/*
 * Writes a List of CatalogColumnStatistics, in an order that cannot deadlock; of
 * two for one column, the later.  The caller holds the partition, if any, and
 * records the event.
 */
void
catalog_statistics_write(const CatalogTable *table, const CatalogPartition *partition,
						 List *columns)
{
	CatalogArg a[WRITTEN_FIELDS];

	if (columns == NIL)
		return;
	transpose(columns, a);
	catalog_execute(
		"INSERT INTO catalog_internal.column_statistics (column_name, engine, min, max,"
		"  null_count, distinct_count, max_length, true_count, false_count, avg_length,"
		"  bit_vector, histogram, engine_form, analyzed_at, table_id, key)"
		" SELECT DISTINCT ON (a, b) a, b, c, d, e, f, g, h, i, j, k, l, m, n, $15, $16"
		" FROM unnest($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14)"
		"  WITH ORDINALITY s (a, b, c, d, e, f, g, h, i, j, k, l, m, n)"
		" ORDER BY a, b, ordinality DESC"
		" ON CONFLICT (table_id, key, column_name, engine) DO UPDATE"
		" SET (min, max, null_count, distinct_count, max_length, true_count, false_count,"
		"  avg_length, bit_vector, histogram, engine_form, analyzed_at) ="
		" (excluded.min, excluded.max, excluded.null_count, excluded.distinct_count,"
		"  excluded.max_length, excluded.true_count, excluded.false_count,"
		"  excluded.avg_length, excluded.bit_vector, excluded.histogram,"
		"  excluded.engine_form, excluded.analyzed_at)",
		a[0], a[1], a[2], a[3], a[4], a[5], a[6], a[7], a[8], a[9], a[10], a[11], a[12],
		a[13], catalog_arg_id(table->object.id),
		catalog_arg_key(partition ? partition->key : CATALOG_TABLE_LEVEL));
}

/* Replaces what the engine had for this column; of two writers, the later wins. */
void
catalog_set_column_statistics(CatalogStatisticsTarget target, Jsonb *source)
{
	CatalogTable *table =
		catalog_table_open(target.name, CATALOG_SET_COLUMN_STATISTICS, false);
	CatalogColumn *column = find_column(table, target.column_name);
	CatalogColumnStatistics *statistics = catalog_statistics_new(
		column->name,
		engine_name(target.engine ? target.engine : CATALOG_DEFAULT_ENGINE));
	CatalogPartition *partition =
		target.partition ? catalog_partition_open(table, target.partition) : NULL;
	CatalogJson *payload = describe(partition, column, statistics->engine);
	CatalogChange *change;

	catalog_statistics_parse(statistics, column, source);
	catalog_json_put_jsonb(payload, "statistics", source);

	change = catalog_change_begin(CATALOG_SET_COLUMN_STATISTICS, &table->object,
								  catalog_json_finish(payload));
	catalog_statistics_write(table, partition, list_make1(statistics));
	catalog_change_end(change);
}

/* One key, or every key, as a range; no key starts with so many 0xFF. */
#define KEY_OR_ALL                                                                     \
	" key BETWEEN coalesce($2, '') AND coalesce($2, decode(repeat('ff', 4096), 'hex'))"

/* Returns whether there were any. */
static bool
drop_counts(const CatalogTable *table, CatalogArg key)
{
	char *names[2 * CATALOG_DDL_TIME];

	for (int i = 0; i < CATALOG_DDL_TIME; i++)
	{
		names[i] = pstrdup(catalog_counter_properties[i]);
		names[CATALOG_DDL_TIME + i] = psprintf(CATALOG_SPARK_STATISTICS "%s", names[i]);
	}
	return catalog_query(
			   CATALOG_SEE_CURRENT,
			   "WITH p AS (UPDATE catalog_internal.partitions"
			   "  SET (row_count, file_count, total_bytes, raw_bytes) = (NULL, NULL, NULL, NULL),"
			   "   properties = nullif(properties - $3, '{}')"
			   "  WHERE table_id = $1 AND" KEY_OR_ALL
			   "   AND (num_nonnulls(row_count, file_count, total_bytes, raw_bytes) > 0"
			   "    OR properties ?| $3)"
			   "  RETURNING 1),"
			   " t AS (UPDATE catalog_internal.tables SET properties = properties - $3"
			   "  WHERE id = $1 AND $2 IS NULL AND properties ?| $3 RETURNING 1)"
			   " TABLE p UNION ALL TABLE t LIMIT 1",
			   catalog_arg_id(table->object.id), key,
			   catalog_arg_texts(catalog_make_text_array(names, lengthof(names)))) !=
		   NIL;
}

/* What the target leaves open is dropped for all.  Counts belong to no engine. */
bool
catalog_drop_statistics(CatalogStatisticsTarget target)
{
	/* For one level, lock as its setter does, beside the writers of the others. */
	bool one_level = target.partition != NULL || target.spare_partitions;
	CatalogTable *table = catalog_table_open(
		target.name, one_level ? CATALOG_SET_STATISTICS : CATALOG_DROP_STATISTICS,
		false);
	CatalogPartition *partition =
		target.partition ? catalog_partition_open(table, target.partition) : NULL;
	CatalogArg key =
		one_level ? catalog_arg_key(partition ? partition->key : CATALOG_TABLE_LEVEL)
				  : catalog_arg_null(BYTEAOID);
	char *engine = target.engine ? engine_name(target.engine) : NULL;
	CatalogColumn *column = NULL;
	CatalogChange *change;
	bool dropped;

	require_statistics_apply(table);
	if (target.column_name != NULL)
		column = find_column(table, target.column_name);
	else if (engine == NULL && partition == NULL)
		catalog_partitions_require_current(table);

	change =
		catalog_change_begin(CATALOG_DROP_STATISTICS, &table->object,
							 catalog_json_finish(describe(partition, column, engine)));
	dropped =
		catalog_query(
			CATALOG_SEE_LATEST,
			"WITH s AS (DELETE FROM catalog_internal.column_statistics"
			"  WHERE table_id = $1 AND" KEY_OR_ALL
			"   AND (column_name = $3) IS NOT FALSE AND (engine = $4) IS NOT FALSE"
			"  RETURNING 1) TABLE s LIMIT 1",
			catalog_arg_id(table->object.id), key,
			catalog_arg_text(column ? column->name : NULL),
			catalog_arg_text(engine)) != NIL;
	if (partition == NULL &&
		(engine == NULL || strcmp(engine, CATALOG_SPARK_ENGINE) == 0))
		dropped |= catalog_drop_spark_statistics(table, column ? column->name : NULL);
	if (column == NULL && engine == NULL)
		dropped |= drop_counts(table, key);
	if (dropped)
		catalog_change_end(change);
	return dropped;
}

void
catalog_statistics_drop_partitions(const CatalogTable *table, List *partitions)
{
	/* Most tables have none, and then one probe does for the whole batch. */
	if (catalog_statistics_next_key(table, CATALOG_SEE_LATEST, &CATALOG_TABLE_LEVEL))
		catalog_query(CATALOG_SEE_LATEST,
					  "DELETE FROM catalog_internal.column_statistics"
					  " WHERE table_id = $1 AND key = ANY ($2)",
					  catalog_arg_id(table->object.id), catalog_arg_keys(partitions));
}

/*
 * One partition may be taking the key that another is giving up, so statistics move
 * in two steps, by way of a first byte that no key has.  This is the first, which may
 * be repeated.  Returns false if the table has none to move.
 */
bool
catalog_statistics_park(const CatalogTable *table, List *sources, List *targets)
{
	if (!catalog_statistics_next_key(table, CATALOG_SEE_LATEST, &CATALOG_TABLE_LEVEL))
		return false;
	catalog_query_bulk(
		CATALOG_SEE_LATEST,
		"UPDATE catalog_internal.column_statistics SET key = bytea '\\xff' || target"
		" FROM unnest($2, $3) m (source, target) WHERE table_id = $1 AND key = source",
		catalog_arg_id(table->object.id), catalog_arg_keys(sources),
		catalog_arg_keys(targets));
	return true;
}

void
catalog_statistics_unpark(const CatalogTable *table)
{
	catalog_query(CATALOG_SEE_LATEST,
				  "UPDATE catalog_internal.column_statistics SET key = substr(key, 2)"
				  " WHERE table_id = $1 AND key >= bytea '\\xff'",
				  catalog_arg_id(table->object.id));
}

/* Do values keep their order and their spelling from one type to the other? */
static bool
statistics_still_hold(const char *from, const char *to)
{
	static const CatalogTypeKind families[][2] = {
		{CATALOG_TYPE_TINYINT, CATALOG_TYPE_DECIMAL},
		{CATALOG_TYPE_STRING, CATALOG_TYPE_VARCHAR},
	};
	CatalogType *before = catalog_type_try_parse(from);
	CatalogType *after = catalog_type_try_parse(to);

	if (before == NULL || after == NULL)
		return false;
	for (size_t i = 0; i < lengthof(families); i++)
	{
		/* The float nearest to 0.1 is not the double nearest to it. */
		if (before->kind >= families[i][0] && before->kind <= families[i][1] &&
			after->kind >= families[i][0] && after->kind <= families[i][1])
			return before->kind != CATALOG_TYPE_FLOAT &&
				   catalog_type_can_widen(before, after);
	}
	return false;
}

/*
 * For columns that are renamed, given another type, or (with NULL in "after") dropped.
 * No index leads to a column's rows, so all are found in one pass, which looks their
 * names up in a jsonb object: unlike a join, that is fast under any plan.
 */
void
catalog_statistics_follow_columns(const CatalogTable *table, List *before, List *after)
{
	CatalogJson *lost = catalog_json_start();
	CatalogJson *kept = catalog_json_start();
	CatalogJson *retyped = catalog_json_start();

	for (int i = 0; i < list_length(before); i++)
	{
		const CatalogColumn *from = list_nth(before, i);
		const CatalogColumn *to = list_nth(after, i);

		if (to != NULL && strcmp(from->type, to->type) == 0)
			catalog_json_put_text(kept, from->name, to->name);
		else if (to != NULL && statistics_still_hold(from->type, to->type))
		{
			catalog_json_put_text(kept, from->name, to->name);
			catalog_json_put_bool(retyped, from->name, true);
		}
		else
			catalog_json_put_bool(lost, from->name, true);
	}
	catalog_query(CATALOG_SEE_LATEST,
				  "DELETE FROM catalog_internal.column_statistics"
				  " WHERE $2 <> '{}' AND table_id = $1 AND $2 ? column_name",
				  catalog_arg_id(table->object.id),
				  catalog_arg_jsonb(catalog_json_finish(lost)));
	catalog_query(
		CATALOG_SEE_LATEST,
		"UPDATE catalog_internal.column_statistics SET column_name = $2 ->> column_name,"
		"  engine_form = CASE WHEN NOT $3 ? column_name THEN engine_form END"
		" WHERE $2 <> '{}' AND table_id = $1 AND $2 ? column_name",
		catalog_arg_id(table->object.id), catalog_arg_jsonb(catalog_json_finish(kept)),
		catalog_arg_jsonb(catalog_json_finish(retyped)));
}
