/*
 * statistics.c
 *		The methods for column statistics.
 */
#include "postgres.h"

#include "miscadmin.h"
#include "utils/memutils.h"

#include "api/hms/fields.h"
#include "api/hms/partition_choice.h"
#include "api/hms/statistics.h"
#include "base/text.h"
#include "model/partition_scan.h"

typedef struct Arguments
{
	CatalogName name;
	char *partition;
	char *column;
	char *engine;
	ThriftList partitions; /* of text */
	ThriftList columns;	   /* of text */
	HiveStatistics *level;
	ThriftList levels; /* of HiveStatistics */
	bool merge;
	bool of_table;
} Arguments;

typedef struct Aggregate
{
	ThriftList columns; /* of HiveColumnStatistics */
	int64_t partitions;
} Aggregate;

/* Only Hive 4 names an engine. */
static char *
engine_or_default(const char *engine)
{
	return catalog_fold(engine && *engine ? engine : CATALOG_DEFAULT_ENGINE);
}

static CatalogAnalysis *
convert_level(HmsColumnSet *columns, const HiveStatistics *level, char *engine)
{
	CatalogAnalysis *analysis = palloc0(sizeof(CatalogAnalysis));
	int64 seconds = thrift_value_or(level->analyzed_at, 0);

	if (!level->of_table && level->partition == NULL)
		ereport(ERROR, (errcode(ERRCODE_INVALID_PARAMETER_VALUE),
						errmsg("the name of the partition is missing")));
	analysis->partition = level->of_table ? NULL : level->partition;
	for (int i = 0; i < level->columns.count; i++)
	{
		CatalogColumnStatistics *statistics = catalog_hms_model_statistics(
			columns, (HiveColumnStatistics *) level->columns.items + i);

		CHECK_FOR_INTERRUPTS();
		statistics->engine = engine;
		if (seconds > 0 && seconds <= PG_UINT32_MAX)
			statistics->analyzed_at = time_t_to_timestamptz(seconds);
		analysis->columns = lappend(analysis->columns, statistics);
	}
	return analysis;
}

/*
 * Stores a List of HiveStatistics in the named table, whatever table they name.
 * "engine" is for those that name none, and may be NULL.
 */
void
catalog_hms_store_statistics(CatalogName name, List *levels, const char *engine,
							 bool merge)
{
	bool of_table = false;
	List *analyses = NIL;
	CatalogTable *table;
	HmsColumnSet *columns;
	ListCell *cell;

	foreach(cell, levels)
		of_table |= ((HiveStatistics *) lfirst(cell))->of_table;
	table = catalog_statistics_open(name, merge && of_table);
	columns = catalog_hms_column_set(table);
	foreach(cell, levels)
	{
		HiveStatistics *level = lfirst(cell);
		char *own_engine = engine_or_default(level->engine ? level->engine : engine);

		catalog_name_check_part(own_engine);
		analyses = lappend(analyses, convert_level(columns, level, own_engine));
	}
	catalog_store_column_statistics(table, analyses, merge);
}

static CatalogName
table_of(const HiveStatistics *level)
{
	return catalog_hms_name(
		(CatalogName){level->catalog, level->database, level->table},
		CATALOG_DEPTH_OBJECT);
}

/* Each run of statistics for one table is a batch. */
static void
update_statistics(HmsCall *call, void *arguments)
{
	Arguments *args = arguments;
	HiveStatistics *levels = args->level ? args->level : args->levels.items;
	int count = args->level ? 1 : args->levels.count;
	List *batch = NIL;

	for (int i = 0; i < count; i++)
	{
		CatalogName name = table_of(&levels[i]);

		batch = lappend(batch, &levels[i]);
		if (i + 1 < count && strcmp(catalog_name_key(name),
									catalog_name_key(table_of(&levels[i + 1]))) == 0)
			continue;
		catalog_hms_store_statistics(name, batch, args->engine, args->merge);
		batch = NIL;
	}
	catalog_hms_reply(call, &(bool){true});
}

/*
 * An engine's statistics of a partition or, given none, of the table; for one column
 * or, given none, for all.  Their time is that of the oldest.
 */
HiveStatistics
catalog_hms_statistics(CatalogTable *table, HmsColumnSet *set,
					   CatalogPartition *partition, const char *engine, char *column)
{
	List *stored = catalog_statistics_read(table, partition ? partition->key
															: CATALOG_TABLE_LEVEL);
	HiveStatistics result = {
		.of_table = partition == NULL,
		.catalog = catalog_fold(table->object.name.catalog),
		.database = catalog_fold(table->object.name.database),
		.table = catalog_fold(table->object.name.object),
		.partition = partition ? catalog_partition_name(table, partition) : NULL,
		.engine = engine_or_default(engine)};
	TimestampTz oldest = DT_NOEND;
	ListCell *cell;

	result.columns = catalog_hms_hive_statistics(
		set, stored, result.engine, column ? &(ThriftList){&column, 1} : NULL);
	foreach(cell, stored)
	{
		CatalogColumnStatistics *statistics = lfirst(cell);

		if (strcmp(statistics->engine, result.engine) == 0 &&
			(column == NULL || catalog_same_name(statistics->column_name, column)))
			oldest = Min(oldest, statistics->analyzed_at);
	}
	if (!TIMESTAMP_NOT_FINITE(oldest))
		result.analyzed_at = THRIFT_SOME(timestamptz_to_time_t(oldest));
	return result;
}

/* Adds them, if there are any, as a last field to the struct that was just written. */
void
catalog_hms_attach_statistics(HmsCall *call, int field, HiveStatistics statistics)
{
	if (statistics.columns.count == 0)
		return;
	call->out.length--; /* the byte that ended the struct */
	catalog_thrift_write_field(&call->out, THRIFT_WIRE_STRUCT, field);
	catalog_thrift_write_value(&call->out, &catalog_hive_statistics, &statistics);
	catalog_thrift_write_stop(&call->out);
}

static void
get_column_statistics(HmsCall *call, void *arguments)
{
	Arguments *args = arguments;
	CatalogTable *table = catalog_hms_get_table(args->name);
	HiveStatistics result = catalog_hms_statistics(
		table, catalog_hms_column_set(table),
		args->partition ? catalog_partition_sought(table, args->partition) : NULL, NULL,
		args->column);

	if (result.columns.count == 0)
		catalog_hms_throw(call, HMS_NO_SUCH_OBJECT,
						  psprintf("column \"%s\" of table \"%s\" has no statistics",
								   catalog_excerpt(args->column),
								   table->object.full_name));
	catalog_hms_reply(call, &result);
}

static void
get_table_statistics(HmsCall *call, void *arguments)
{
	Arguments *args = arguments;
	CatalogTable *table = catalog_hms_get_table(args->name);
	ThriftList found =
		catalog_hms_hive_statistics(catalog_hms_column_set(table),
									catalog_statistics_read(table, CATALOG_TABLE_LEVEL),
									engine_or_default(args->engine), &args->columns);

	for (int i = 0; i < found.count; i++)
		catalog_hms_reply_item(call, (HiveColumnStatistics *) found.items + i);
}

static const ThriftType *const columns_type =
	THRIFT_LIST_OF(&catalog_hive_column_statistics);

/* A list of them, as it is on the wire. */
static const ThriftType encoded_columns_type = {THRIFT_WIRE_LIST, THRIFT_AS_ENCODED,
												sizeof(Bytes)};

/* A partition that has none, or does not exist, is left out. */
static void
get_partitions_statistics(HmsCall *call, void *arguments)
{
	Arguments *args = arguments;
	CatalogTable *table = catalog_hms_get_table(args->name);
	HmsColumnSet *columns = catalog_hms_column_set(table);
	char *engine = engine_or_default(args->engine);
	char **names = args->partitions.items;
	Bytes *encoded = palloc_array(Bytes, args->partitions.count);
	ThriftWriter out = catalog_hms_writer();
	MemoryContext scratch = AllocSetContextCreate(
		CurrentMemoryContext, "catalog statistics", ALLOCSET_DEFAULT_SIZES);
	int count = 0;

	for (int i = 0; i < args->partitions.count; i++)
	{
		MemoryContext previous = MemoryContextSwitchTo(scratch);
		CatalogKey key = catalog_partition_sought(table, names[i])->key;
		ThriftList found = catalog_hms_hive_statistics(
			columns, catalog_statistics_read(table, key), engine, &args->columns);

		MemoryContextSwitchTo(previous);
		if (found.count > 0)
		{
			out.length = 0;
			catalog_thrift_write_value(&out, columns_type, &found);
			encoded[count] =
				(Bytes){memcpy(palloc(out.length), out.data, out.length), out.length};
			names[count++] = names[i];
		}
		MemoryContextReset(scratch);
	}
	catalog_hms_reply(call, &(ThriftMap){names, encoded, count});
}

/* The partitions counted are those of the column that is known in the fewest. */
static void
get_aggregate(HmsCall *call, void *arguments)
{
	Arguments *args = arguments;
	CatalogTable *table = catalog_hms_get_table(args->name);
	char *engine = engine_or_default(args->engine);
	CatalogNameMap *wanted = catalog_name_set(catalog_hms_texts(args->columns));
	List *sought = catalog_hms_texts(args->partitions);
	List *merged = NIL;
	Aggregate result = {0};
	ListCell *cell;

	foreach(cell, sought)
		lfirst(cell) = catalog_partition_sought(table, lfirst(cell));
	sought = catalog_merge_partition_statistics(
		table, catalog_partitions_find(table, catalog_partitions_sort(sought, NULL)));
	foreach(cell, sought)
	{
		CatalogMergedStatistics *one = lfirst(cell);

		if (strcmp(one->merged.engine, engine) != 0 ||
			catalog_name_map_get(wanted, one->merged.column_name) == NULL)
			continue;
		if (merged == NIL || one->partitions_with_statistics < result.partitions)
			result.partitions = one->partitions_with_statistics;
		merged = lappend(merged, &one->merged);
	}
	result.columns = catalog_hms_hive_statistics(catalog_hms_column_set(table), merged,
												 engine, &args->columns);
	catalog_hms_reply(call, &result);
}

/* Without a column, those of every column go. */
static void
delete_statistics(HmsCall *call, void *arguments)
{
	Arguments *args = arguments;

	if (!catalog_drop_statistics((CatalogStatisticsTarget){
			.name = catalog_hms_name(args->name, CATALOG_DEPTH_OBJECT),
			.partition = args->partition,
			.column_name = args->column,
			.engine = engine_or_default(args->engine),
			.spare_partitions = args->partition == NULL}))
		catalog_hms_throw(
			call, HMS_NO_SUCH_OBJECT,
			psprintf("table \"%s\" has no such statistics",
					 catalog_hms_get_table(args->name)->object.full_name));
	catalog_hms_reply(call, &(bool){true});
}

/* Of a partition or, given none, of the table.  Returns whether there were any. */
static bool
delete_columns(const Arguments *args, CatalogTable *table, CatalogPartition *partition)
{
	CatalogStatisticsTarget target = {
		.name = table->object.name,
		.partition = partition ? catalog_partition_name(table, partition) : NULL,
		.engine = engine_or_default(args->engine),
		.spare_partitions = partition == NULL};
	bool any = args->columns.count == 0 && catalog_drop_statistics(target);

	for (int i = 0; i < args->columns.count; i++)
	{
		target.column_name = ((char **) args->columns.items)[i];
		any |= catalog_drop_statistics(target);
	}
	return any;
}

/* Naming no partition means all of them, and likewise for columns. */
static void
delete_many_statistics(HmsCall *call, void *arguments)
{
	Arguments *args = arguments;
	CatalogTable *table = catalog_hms_open_table(args->name, CATALOG_SET_STATISTICS);
	CatalogKey key = CATALOG_TABLE_LEVEL;
	bool any = false;

	if (table->keys == NIL || args->of_table)
		any = delete_columns(args, table, NULL);
	else if (args->partitions.count == 0)
	{
		while (catalog_statistics_next_key(table, CATALOG_SEE_CURRENT, &key))
			any |= delete_columns(args, table, &(CatalogPartition){.key = key});
	}
	else
	{
		List *found = catalog_hms_find_named(table, args->partitions);
		ListCell *cell;

		foreach(cell, found)
			any |= delete_columns(args, table, lfirst(cell));
	}
	catalog_hms_reply(call, &any);
}

/* clang-format off */
#define ONE_LEVEL THRIFT_MEMBERS(THRIFT_REQUIRED(Arguments, 1, level, &catalog_hive_statistics))
#define MANY_LEVELS HMS_REQUEST( \
	THRIFT_REQUIRED(Arguments, 1, levels, THRIFT_LIST_OF(&catalog_hive_statistics)), \
	FLAG(2, merge), TEXT(5, engine))
#define OF_PARTITIONS HMS_REQUEST( \
	NEEDS_OBJECT_NAME(1), NEEDS(3, columns, texts), NEEDS(4, partitions, texts), CATALOG_NAME(5), \
	TEXT(7, engine))

#define UPDATE_THROWS {HMS_NO_SUCH_OBJECT, HMS_INVALID_OBJECT, HMS_META, HMS_INVALID_INPUT}
#define GET_THROWS {HMS_NO_SUCH_OBJECT, HMS_META, HMS_INVALID_INPUT, HMS_INVALID_OBJECT}
#define DELETE_THROWS {HMS_NO_SUCH_OBJECT, HMS_META, HMS_INVALID_OBJECT, HMS_INVALID_INPUT}

static const ThriftType aggregate_type = THRIFT_STRUCT_TYPE(
	Aggregate,
	THRIFT_FILLED(Aggregate, 1, columns, THRIFT_LIST_OF(&catalog_hive_column_statistics)),
	THRIFT_FILLED(Aggregate, 2, partitions, &catalog_thrift_i64));

static const HmsMethod methods[] = {
	{"update_table_column_statistics", update_statistics, ONE_LEVEL,
	 &catalog_thrift_bool, UPDATE_THROWS},
	{"update_partition_column_statistics", update_statistics, ONE_LEVEL,
	 &catalog_thrift_bool, UPDATE_THROWS},
	{"update_table_column_statistics_req", update_statistics, MANY_LEVELS,
	 &catalog_thrift_bool, UPDATE_THROWS, .wrapped_in = 1},
	{"update_partition_column_statistics_req", update_statistics, MANY_LEVELS,
	 &catalog_thrift_bool, UPDATE_THROWS, .wrapped_in = 1},
	{"set_aggr_stats_for", update_statistics, MANY_LEVELS,
	 &catalog_thrift_bool, UPDATE_THROWS},

	{"get_table_column_statistics", get_column_statistics,
	 THRIFT_MEMBERS(NEEDS_OBJECT_NAME(1), NEEDS(3, column, text)),
	 &catalog_hive_statistics, GET_THROWS},
	{"get_partition_column_statistics", get_column_statistics,
	 THRIFT_MEMBERS(NEEDS_OBJECT_NAME(1), NEEDS(3, partition, text), NEEDS(4, column, text)),
	 &catalog_hive_statistics, GET_THROWS},
	{"get_table_statistics_req", get_table_statistics,
	 HMS_REQUEST(NEEDS_OBJECT_NAME(1), NEEDS(3, columns, texts), CATALOG_NAME(4), TEXT(6, engine)),
	 THRIFT_LIST_OF(&catalog_hive_column_statistics), {HMS_NO_SUCH_OBJECT, HMS_META},
	 .wrapped_in = 1},
	{"get_partitions_statistics_req", get_partitions_statistics, OF_PARTITIONS,
	 THRIFT_MAP_OF(&catalog_thrift_text, &encoded_columns_type),
	 {HMS_NO_SUCH_OBJECT, HMS_META}, .wrapped_in = 1},
	{"get_aggr_stats_for", get_aggregate, OF_PARTITIONS,
	 &aggregate_type, {HMS_NO_SUCH_OBJECT, HMS_META}},

	{"delete_table_column_statistics", delete_statistics,
	 THRIFT_MEMBERS(NEEDS_OBJECT_NAME(1), TEXT(3, column), TEXT(4, engine)),
	 &catalog_thrift_bool, DELETE_THROWS},
	{"delete_partition_column_statistics", delete_statistics,
	 THRIFT_MEMBERS(NEEDS_OBJECT_NAME(1), NEEDS(3, partition, text), TEXT(4, column),
					TEXT(5, engine)),
	 &catalog_thrift_bool, DELETE_THROWS},
	{"delete_column_statistics_req", delete_many_statistics,
	 HMS_REQUEST(CATALOG_NAME(1), NEEDS_OBJECT_NAME(2),
				 TAKES(4, partitions, texts), TAKES(5, columns, texts), TEXT(6, engine),
				 FLAG(7, of_table)),
	 &catalog_thrift_bool, DELETE_THROWS},
	{0}
};
/* clang-format on */

const HmsFamily catalog_hms_statistics_methods = {sizeof(Arguments), methods};
