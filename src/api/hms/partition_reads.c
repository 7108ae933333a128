/*
 * partition_reads.c
 *		The methods that get, name and count partitions.
 *
 * The arguments say which partitions, and the handler in what form.
 *
 * The "by_expr" methods are missing on purpose.  Their expressions are Java objects,
 * serialized by Kryo, and UNKNOWN_METHOD is what makes a client prune for itself.
 */
#include "postgres.h"

#include "api/hms/fields.h"
#include "api/hms/partition_choice.h"
#include "api/hms/statistics.h"
#include "model/partition_scan.h"
#include "types/key_namer.h"

#define PARTITION_STATISTICS 12 /* a field of Partition */

typedef struct Arguments
{
	CatalogName name;
	HmsChoice choice;
	char *partition_name;
	Bytes expression;
	char *order;
	bool with_statistics;
	char *engine;
} Arguments;

typedef struct Reading
{
	HmsCall *call;
	CatalogTable *table;
	HmsConverter *converter;
	HmsColumnSet *columns; /* if their statistics are wanted */
	const char *engine;
	CatalogNamer *namer; /* NULL if the table has no keys */
} Reading;

static void
get_partition(HmsCall *call, void *arguments)
{
	Arguments *args = arguments;
	CatalogTable *table = catalog_hms_get_table(args->name);
	CatalogPartition *sought =
		catalog_hms_partition_meant(table, args->choice.values, args->partition_name);
	CatalogPartition *found = catalog_partition_find(table, sought);
	HivePartition partition;

	if (found == NULL)
		catalog_partition_report_missing(table, sought);
	partition = catalog_hms_partition(catalog_hms_converter(table), found);
	catalog_hms_reply(call, &partition);
}

static void
reply_partition(CatalogPartition *partition, void *arg)
{
	Reading *reading = arg;

	catalog_hms_reply_partition(reading->call, reading->converter, partition);
	if (reading->columns != NULL)
		catalog_hms_attach_statistics(
			reading->call, PARTITION_STATISTICS,
			catalog_hms_statistics(reading->table, reading->columns, partition,
								   reading->engine, NULL));
}

static void
get_partitions(HmsCall *call, void *arguments)
{
	Arguments *args = arguments;
	HmsChoice *choice = &args->choice;
	CatalogTable *table = catalog_hms_get_table(args->name);
	Reading reading = {call, table, catalog_hms_converter(table),
					   .engine = args->engine};

	if (args->with_statistics)
		reading.columns = catalog_hms_column_set(table);
	choice->by_names |= choice->values.count == 0 && choice->names.count > 0;
	catalog_hms_visit_chosen(table, choice, reply_partition, &reading);
}

/* Here, no names means no partitions. */
static void
get_partitions_by_names(HmsCall *call, void *arguments)
{
	((Arguments *) arguments)->choice.by_names = true;
	get_partitions(call, arguments);
}

static void
reply_name(CatalogPartition *partition, void *arg)
{
	Reading *reading = arg;

	catalog_thrift_write_text(catalog_hms_begin_item(reading->call),
							  catalog_namer_name(reading->namer, partition->key));
}

/* Hive 4 sends the one byte FF for none. */
static bool
is_expression(Bytes bytes)
{
	return bytes.length > 1 || (bytes.length == 1 && bytes.data[0] != 0xFF);
}

static void
get_partition_names(HmsCall *call, void *arguments)
{
	Arguments *args = arguments;
	Reading reading = {call, catalog_hms_get_table(args->name)};

	if (is_expression(args->expression) ||
		(args->order != NULL && *args->order != '\0'))
		catalog_hms_throw(
			call, HMS_META,
			"partition names cannot be chosen or ordered by an expression");
	if (reading.table->keys != NIL)
		reading.namer = catalog_namer(catalog_table_key_schema(reading.table));
	args->choice.keys_only = true;
	catalog_hms_visit_chosen(reading.table, &args->choice, reply_name, &reading);
}

static void
get_num_partitions(HmsCall *call, void *arguments)
{
	Arguments *args = arguments;
	int64 count = catalog_hms_count_filtered(catalog_hms_get_table(args->name),
											 args->choice.filter);

	catalog_hms_reply(call, &(int32){(int32) Min(count, PG_INT32_MAX)});
}

/* clang-format off */
#define VALUES(id) TAKES(id, choice.values, texts)
#define FILTER(id) TEXT(id, choice.filter)
#define NAMES(id) TAKES(id, choice.names, texts)
#define LIMIT(id, width) TAKES(id, choice.limit, optional_##width)

#define PARTITIONS THRIFT_LIST_OF(&catalog_hive_partition)
#define META_FIRST {HMS_META, HMS_NO_SUCH_OBJECT}
#define META_LAST {HMS_NO_SUCH_OBJECT, HMS_META}

static const HmsMethod methods[] = {
	{"get_partition", get_partition, THRIFT_MEMBERS(OBJECT_NAME(1), VALUES(3)),
	 &catalog_hive_partition, META_FIRST},
	{"get_partition_with_auth", get_partition, THRIFT_MEMBERS(OBJECT_NAME(1), VALUES(3)),
	 &catalog_hive_partition, META_FIRST},
	{"get_partition_by_name", get_partition,
	 THRIFT_MEMBERS(OBJECT_NAME(1), NEEDS(3, partition_name, text)),
	 &catalog_hive_partition, META_FIRST},
	{"get_partition_req", get_partition, HMS_REQUEST(FULL_NAME(1), VALUES(4)),
	 &catalog_hive_partition, META_FIRST, .wrapped_in = 1},

	{"get_partitions", get_partitions, THRIFT_MEMBERS(OBJECT_NAME(1), LIMIT(3, i16)),
	 PARTITIONS, META_LAST},
	{"get_partitions_with_auth", get_partitions, THRIFT_MEMBERS(OBJECT_NAME(1), LIMIT(3, i16)),
	 PARTITIONS, META_LAST},
	{"get_partitions_req", get_partitions, HMS_REQUEST(FULL_NAME(1), LIMIT(4, i16)),
	 PARTITIONS, META_LAST, .wrapped_in = 1},
	{"get_partitions_ps", get_partitions, THRIFT_MEMBERS(OBJECT_NAME(1), VALUES(3), LIMIT(4, i16)),
	 PARTITIONS, META_FIRST},
	{"get_partitions_ps_with_auth", get_partitions,
	 THRIFT_MEMBERS(OBJECT_NAME(1), VALUES(3), LIMIT(4, i16)),
	 PARTITIONS, META_LAST},
	{"get_partitions_ps_with_auth_req", get_partitions,
	 HMS_REQUEST(FULL_NAME(1), VALUES(4), LIMIT(5, i16), NAMES(13)),
	 PARTITIONS, META_FIRST, .wrapped_in = 1},
	{"get_partitions_by_filter", get_partitions,
	 THRIFT_MEMBERS(OBJECT_NAME(1), FILTER(3), LIMIT(4, i16)),
	 PARTITIONS, META_FIRST},
	{"get_partitions_by_filter_req", get_partitions,
	 HMS_REQUEST(FULL_NAME(1), FILTER(4), LIMIT(5, i16)),
	 PARTITIONS, META_FIRST},
	{"get_partitions_by_names", get_partitions_by_names, THRIFT_MEMBERS(OBJECT_NAME(1), NAMES(3)),
	 PARTITIONS, META_FIRST},
	{"get_partitions_by_names_req", get_partitions_by_names,
	 HMS_REQUEST(OBJECT_NAME(1), NAMES(3), FLAG(4, with_statistics), TEXT(7, engine)),
	 PARTITIONS, META_FIRST, .wrapped_in = 1},

	{"get_partition_names", get_partition_names, THRIFT_MEMBERS(OBJECT_NAME(1), LIMIT(3, i16)),
	 &catalog_thrift_texts, META_LAST},
	{"fetch_partition_names_req", get_partition_names, HMS_REQUEST(FULL_NAME(1), LIMIT(4, i16)),
	 &catalog_thrift_texts, META_LAST},
	{"get_partition_names_ps", get_partition_names,
	 THRIFT_MEMBERS(OBJECT_NAME(1), VALUES(3), LIMIT(4, i16)),
	 &catalog_thrift_texts, META_FIRST},
	{"get_partition_names_ps_req", get_partition_names,
	 HMS_REQUEST(FULL_NAME(1), VALUES(4), LIMIT(5, i16)),
	 &catalog_thrift_texts, META_FIRST, .wrapped_in = 1},
	{"get_partition_names_req", get_partition_names,
	 HMS_REQUEST(OBJECT_NAME(1), TAKES(3, expression, bytes), LIMIT(5, i16), CATALOG_NAME(6),
				 TEXT(7, order)),
	 &catalog_thrift_texts, META_FIRST},

	{"get_num_partitions_by_filter", get_num_partitions, THRIFT_MEMBERS(OBJECT_NAME(1), FILTER(3)),
	 &catalog_thrift_i32, META_FIRST},
	{0}
};
/* clang-format on */

const HmsFamily catalog_hms_partition_read_methods = {sizeof(Arguments), methods};
