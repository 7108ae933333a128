/*
 * partition_reads.c
 *		The methods that read partitions.
 *
 * They are the product of a few ways to choose partitions and a few forms of reply.
 * The arguments say which way, and the handler which form.
 *
 * The "by_expr" methods are missing on purpose.  Their expressions are Java objects,
 * serialized by Kryo, and UNKNOWN_METHOD is what makes a client prune for itself.
 */
#include "postgres.h"

#include "executor/tuptable.h"
#include "miscadmin.h"
#include "utils/memutils.h"
#include "utils/tuplesort.h"
#include "utils/typcache.h"

#include "api/hms/partition.h"
#include "api/hms/statistics.h"
#include "base/text.h"
#include "formats/hive_spec.h"
#include "model/partition_row.h"
#include "model/partition_scan.h"

#define PARTITIONS_PER_SPEC 1000
#define PARTITION_STATISTICS 12 /* a field of Partition */

/* What the texts in a GetPartitionsFilterSpec are. */
typedef enum FilterMode
{
	BY_NAMES,
	BY_VALUES,
	BY_FILTERS
} FilterMode;

typedef struct FilterSpec
{
	ThriftOptional mode;
	ThriftList texts;
} FilterSpec;

typedef struct ValuesRow
{
	ThriftList values;
} ValuesRow;

typedef struct Arguments
{
	CatalogName name;
	char *partition_name;
	ThriftList values;
	ThriftList names;
	char *filter;
	FilterSpec *filter_spec;
	Bytes expression;
	char *order;
	ThriftOptional limit;
	bool with_statistics;
	char *engine;

	/* Of get_partition_values. */
	ThriftList keys;
	ThriftOptional distinct;
	ThriftOptional ascending;
} Arguments;

typedef struct Reading Reading;

struct Reading
{
	HmsCall *call;
	const Arguments *args;
	CatalogTable *table;
	int64 wanted; /* how many more */
	void (*emit)(Reading *reading, CatalogPartition *partition);
	bool keys_only; /* is that all that "emit" needs? */
	HmsConverter *converter;
	HmsColumnSet *columns; /* if their statistics are wanted */

	/* What has been gathered for a reply that takes several at a time. */
	MemoryContext context;
	List *gathered;
	int64 gathered_descriptor; /* which they share, locations and all; or 0 */

	/* Of get_partition_values. */
	Tuplesortstate *sort;
	TupleTableSlot *slot;
	CatalogKeySchema projection;
	int positions[CATALOG_MAX_PARTITION_KEYS]; /* of its keys among the table's */
};

static CatalogTable *
get_table(const Arguments *args)
{
	return catalog_table_get(catalog_hms_name(args->name, CATALOG_DEPTH_OBJECT));
}

/* A negative limit is none. */
static int64
limit_of(const Arguments *args)
{
	int64 limit = thrift_value_or(args->limit, -1);

	return limit < 0 ? PG_INT64_MAX : limit;
}

static Reading
begin_reading(HmsCall *call, const Arguments *args,
			  void (*emit)(Reading *reading, CatalogPartition *partition))
{
	CatalogTable *table = get_table(args);

	return (Reading){.call = call,
					 .args = args,
					 .table = table,
					 .wanted = limit_of(args),
					 .emit = emit,
					 .converter = catalog_hms_converter(table),
					 .context = CurrentMemoryContext};
}

/* The narrowest test that the key of a partition with this value passes. */
static CatalogPredicate *
value_test(const CatalogKeySchema *schema, int position, const char *value)
{
	StringInfoData field;

	initStringInfo(&field);
	if (strcmp(value, CATALOG_DEFAULT_PARTITION) == 0 ||
		schema->codecs[position]->encode(schema->types[position],
										 catalog_to_utf8(value),
										 &field) != CATALOG_FIT_EXACT)
		return catalog_predicate_of_key(CATALOG_PREDICATE_IS_NULL,
										schema->names[position], NULL);
	return catalog_predicate_of_key(CATALOG_PREDICATE_IN, schema->names[position],
									&(CatalogLiteral){CATALOG_LITERAL_STRING, value});
}

/* For values of the leading keys, among which an empty one matches anything. */
static CatalogFilter *
values_filter(CatalogTable *table, ThriftList values)
{
	const CatalogKeySchema *schema = catalog_table_key_schema(table);
	List *tests = NIL;

	if (values.count > schema->count)
		ereport(ERROR,
				(errcode(ERRCODE_DATATYPE_MISMATCH),
				 errmsg("more values are given than table \"%s\" has partition keys",
						table->object.full_name)));
	for (int i = 0; i < values.count; i++)
	{
		char *value = ((char **) values.items)[i];

		if (*value != '\0')
			tests = lappend(tests, value_test(schema, i, value));
	}
	return catalog_filter_bind(catalog_predicate_of_args(CATALOG_PREDICATE_AND, tests),
							   schema);
}

/* NULL for all. */
static CatalogFilter *
filter_of(CatalogTable *table, const Arguments *args)
{
	if (args->values.count > 0)
		return values_filter(table, args->values);
	if (args->filter == NULL || *args->filter == '\0')
		return NULL;
	return catalog_filter_compile_hive(args->filter, catalog_table_key_schema(table));
}

/* Hive matches given values against names, so 7 does not find 07, as a filter does. */
static bool
is_spelt_as(CatalogTable *table, CatalogPartition *partition, ThriftList values)
{
	CatalogPartitionName parts;

	catalog_partition_decode(table, partition, &parts);
	for (int i = 0; i < values.count; i++)
	{
		char *value = ((char **) values.items)[i];

		if (*value != '\0' &&
			strcmp(value,
				   parts.values[i] ? parts.values[i] : CATALOG_DEFAULT_PARTITION) != 0)
			return false;
	}
	return true;
}

/* The stored partitions that have these values, among which an empty one is any. */
List *
catalog_hms_partitions_spelt(CatalogTable *table, ThriftList values)
{
	CatalogScan *scan = catalog_scan_begin(table, values_filter(table, values), NULL);
	CatalogPartition *partition;
	List *found = NIL;

	while ((partition = catalog_scan_next(scan)) != NULL)
	{
		if (is_spelt_as(table, partition, values))
			found = lappend(found, partition);
	}
	catalog_scan_end(scan);
	return found;
}

static bool
visit(CatalogTable *table, CatalogPartition *partition, void *arg)
{
	Reading *reading = arg;
	ThriftList values = reading->args->values;

	if (values.count > 0 && !is_spelt_as(table, partition, values))
		return true;
	reading->emit(reading, partition);
	return --reading->wanted > 0;
}

static void
read_matches(Reading *reading)
{
	CatalogTable *table = reading->table;
	CatalogFilter *filter = filter_of(table, reading->args);

	if (table->keys == NIL || reading->wanted == 0)
		return;
	if (reading->keys_only)
		catalog_scan_visit_keys(catalog_scan_begin(table, filter, NULL), visit,
								reading);
	else
		catalog_scan_visit(catalog_scan_begin(table, filter, NULL), visit, reading);
}

static void
read_named(Reading *reading, ThriftList names)
{
	char *stray;
	List *sought = catalog_hms_partitions_named(reading->table, names, &stray);
	List *found = catalog_partitions_find(reading->table, sought);

	for (int i = 0; i < Min(list_length(found), reading->wanted); i++)
		reading->emit(reading, list_nth(found, i));
}

static void
get_partition(HmsCall *call, void *arguments)
{
	Arguments *args = arguments;
	CatalogTable *table = get_table(args);
	CatalogPartition *sought =
		args->partition_name ? catalog_partition_of_name(table, args->partition_name)
							 : catalog_hms_partition_sought(table, args->values);
	CatalogPartition *found = catalog_partition_find(table, sought);
	HivePartition partition;

	if (found == NULL)
		catalog_partition_report_missing(table, sought);
	partition = catalog_hms_partition(catalog_hms_converter(table), found);
	catalog_hms_reply(call, &partition);
}

static void
emit_partition(Reading *reading, CatalogPartition *partition)
{
	catalog_hms_write_partition(reading->converter, partition,
								catalog_hms_begin_item(reading->call));
	if (reading->columns != NULL)
		catalog_hms_attach_statistics(
			reading->call, PARTITION_STATISTICS,
			catalog_hms_statistics(reading->table, reading->columns, partition,
								   reading->args->engine, NULL));
}

static void
get_partitions(HmsCall *call, void *arguments)
{
	Reading reading = begin_reading(call, arguments, emit_partition);

	if (reading.args->values.count == 0 && reading.args->names.count > 0)
		read_named(&reading, reading.args->names);
	else
		read_matches(&reading);
}

static void
get_partitions_by_names(HmsCall *call, void *arguments)
{
	Reading reading = begin_reading(call, arguments, emit_partition);

	if (reading.args->with_statistics)
		reading.columns = catalog_hms_column_set(reading.table);
	read_named(&reading, reading.args->names);
}

static void
emit_name(Reading *reading, CatalogPartition *partition)
{
	catalog_thrift_write_text(catalog_hms_begin_item(reading->call),
							  catalog_partition_name(reading->table, partition));
}

/* Hive 4 sends the one byte FF for no expression. */
static void
get_partition_names(HmsCall *call, void *arguments)
{
	Reading reading = begin_reading(call, arguments, emit_name);
	const Arguments *args = arguments;
	Bytes expression = args->expression;

	if ((expression.length > 0 &&
		 (expression.length > 1 || expression.data[0] != 0xFF)) ||
		(args->order != NULL && *args->order != '\0'))
		catalog_hms_throw(
			call, HMS_META,
			"partition names cannot be chosen or ordered by an expression");
	reading.keys_only = true;
	read_matches(&reading);
}

static void
get_num_partitions(HmsCall *call, void *arguments)
{
	CatalogTable *table = get_table(arguments);
	int64 count = catalog_partitions_count(table, filter_of(table, arguments));

	catalog_hms_reply(call, &(int32){(int32) Min(count, PG_INT32_MAX)});
}

/* Replies with the gathered partitions as one PartitionSpec. */
static void
flush_spec(Reading *reading)
{
	MemoryContext previous = MemoryContextSwitchTo(reading->context);
	int count = list_length(reading->gathered);
	HivePartition *whole = palloc_array(HivePartition, count);
	HiveBarePartition *bare = palloc_array(HiveBarePartition, count);
	char *root = catalog_table_own_descriptor(reading->table)->location;
	HiveSharingPartitions sharing = {{bare, count}};
	HiveWholePartitions unshared = {{whole, count}};
	HivePartitionSpec spec = {.whole = &unshared};

	for (int i = 0; i < count; i++)
		whole[i] =
			catalog_hms_partition(reading->converter, list_nth(reading->gathered, i));

	if (reading->gathered_descriptor != 0)
	{
		root = catalog_table_descriptor(reading->table, reading->gathered_descriptor)
				   ->location;
		for (int i = 0; i < count; i++)
			bare[i] = (HiveBarePartition){
				whole[i].values, whole[i].create_time, whole[i].last_access_time,
				whole[i].storage->location + strlen(root), whole[i].parameters};
		sharing.storage = whole->storage;
		sharing.storage->location = root;
		spec = (HivePartitionSpec){.sharing = &sharing};
	}
	spec.catalog = whole->catalog;
	spec.database = whole->database;
	spec.table = whole->table;
	spec.root = root;
	catalog_hms_reply_item(reading->call, &spec);

	MemoryContextSwitchTo(previous);
	MemoryContextReset(reading->context);
	reading->gathered = NIL;
}

/* Neighbours at their default locations share a storage, and others are sent whole. */
static void
emit_in_spec(Reading *reading, CatalogPartition *partition)
{
	CatalogTable *table = reading->table;
	char *base = catalog_table_descriptor(table, partition->descriptor_id)->location;
	bool can_share =
		base != NULL && partition->location == NULL &&
		strncmp(catalog_partition_location(table, partition), base, strlen(base)) == 0;
	int64 descriptor = can_share ? partition->descriptor_id : 0;
	MemoryContext previous;

	if (list_length(reading->gathered) == PARTITIONS_PER_SPEC ||
		(reading->gathered != NIL && descriptor != reading->gathered_descriptor))
		flush_spec(reading);

	previous = MemoryContextSwitchTo(reading->context);
	reading->gathered = list_concat(
		reading->gathered, catalog_partitions_copy(table, list_make1(partition)));
	reading->gathered_descriptor = descriptor;
	MemoryContextSwitchTo(previous);
}

static char *
conjunction(ThriftList filters)
{
	StringInfoData all;

	initStringInfo(&all);
	for (int i = 0; i < filters.count; i++)
		appendStringInfo(&all, "%s(%s)", i > 0 ? " and " : "",
						 ((char **) filters.items)[i]);
	return all.data;
}

static void
get_specs(HmsCall *call, void *arguments)
{
	Arguments *args = arguments;
	Reading reading = begin_reading(call, args, emit_in_spec);
	FilterSpec *spec = args->filter_spec;

	reading.context = AllocSetContextCreate(CurrentMemoryContext, "catalog spec",
											ALLOCSET_DEFAULT_SIZES);
	if (spec == NULL || !spec->mode.is_set)
		read_matches(&reading);
	else if (spec->mode.value == BY_NAMES)
		read_named(&reading, spec->texts);
	else
	{
		if (spec->mode.value == BY_VALUES)
			args->values = spec->texts;
		else if (spec->mode.value == BY_FILTERS)
			args->filter = conjunction(spec->texts);
		else
			catalog_hms_throw(call, HMS_META, "unrecognized filter mode");
		read_matches(&reading);
	}
	if (reading.gathered != NIL)
		flush_spec(&reading);
}

static void
project(Reading *reading, ThriftList keys)
{
	const CatalogKeySchema *schema = catalog_table_key_schema(reading->table);
	CatalogKeySchema *projection = &reading->projection;

	if (keys.count == 0 || keys.count > CATALOG_MAX_PARTITION_KEYS)
		catalog_hms_throw(reading->call, HMS_META, "wrong number of partition keys");
	for (; projection->count < keys.count; projection->count++)
	{
		char *name = ((HiveField *) keys.items)[projection->count].name;
		int position = 0;

		while (position < schema->count &&
			   !catalog_same_name(schema->names[position], name))
			position++;
		if (position == schema->count)
			ereport(ERROR,
					(errcode(ERRCODE_UNDEFINED_COLUMN),
					 errmsg("\"%s\" is not a partition key of table \"%s\"",
							catalog_excerpt(name), reading->table->object.full_name)));
		reading->positions[projection->count] = position;
		projection->types[projection->count] = schema->types[position];
		projection->codecs[projection->count] = schema->codecs[position];
	}
}

/* Gathers the chosen values as a key of their own, by which they can be sorted. */
static void
gather_values(Reading *reading, CatalogPartition *partition)
{
	char *values[CATALOG_MAX_PARTITION_KEYS];
	CatalogPartitionName parts;
	StringInfoData key;
	TupleTableSlot *slot = ExecClearTuple(reading->slot);

	catalog_partition_decode(reading->table, partition, &parts);
	for (int i = 0; i < reading->projection.count; i++)
		values[i] = parts.values[reading->positions[i]];
	initStringInfo(&key);
	(void) catalog_key_encode(&reading->projection, values, &key);

	slot->tts_values[0] = PointerGetDatum(cstring_to_text_with_len(key.data, key.len));
	slot->tts_isnull[0] = false;
	tuplesort_puttupleslot(reading->sort, ExecStoreVirtualTuple(slot));
}

static void
begin_sort(Reading *reading, bool ascending)
{
	TupleDesc columns = CreateTemplateTupleDesc(1);
	TypeCacheEntry *type =
		lookup_type_cache(BYTEAOID, TYPECACHE_LT_OPR | TYPECACHE_GT_OPR);

	TupleDescInitEntry(columns, 1, NULL, BYTEAOID, -1, 0);
	reading->slot = MakeSingleTupleTableSlot(columns, &TTSOpsMinimalTuple);
	reading->sort = tuplesort_begin_heap(
		columns, 1, &(AttrNumber){1}, ascending ? &type->lt_opr : &type->gt_opr,
		&(Oid){InvalidOid}, &(bool){false}, work_mem, NULL, TUPLESORT_NONE);
}

static void
reply_values(Reading *reading, CatalogKey key)
{
	MemoryContext previous = MemoryContextSwitchTo(reading->context);
	int count = reading->projection.count;
	char *values[CATALOG_MAX_PARTITION_KEYS];

	catalog_key_decode(&reading->projection, key, values);
	for (int i = 0; i < count; i++)
		values[i] = values[i] ? values[i] : CATALOG_DEFAULT_PARTITION;
	catalog_hms_reply_item(reading->call, &(ValuesRow){{values, count}});
	MemoryContextSwitchTo(previous);
	MemoryContextReset(reading->context);
}

static void
get_partition_values(HmsCall *call, void *arguments)
{
	Arguments *args = arguments;
	Reading reading = begin_reading(call, args, gather_values);
	StringInfo last = makeStringInfo();

	project(&reading, args->keys);
	begin_sort(&reading, thrift_value_or(args->ascending, true));
	reading.keys_only = true;
	reading.wanted = PG_INT64_MAX;
	read_matches(&reading);
	tuplesort_performsort(reading.sort);

	reading.context = AllocSetContextCreate(CurrentMemoryContext, "catalog values",
											ALLOCSET_DEFAULT_SIZES);
	while (call->count < limit_of(args) &&
		   tuplesort_gettupleslot(reading.sort, true, false, reading.slot, NULL))
	{
		bool is_null;
		CatalogKey key = catalog_key_from_bytea(
			DatumGetByteaPP(slot_getattr(reading.slot, 1, &is_null)));

		CHECK_FOR_INTERRUPTS();
		if (call->count > 0 && thrift_value_or(args->distinct, true) &&
			catalog_key_compare((CatalogKey){last->data, last->len}, key) == 0)
			continue;
		resetStringInfo(last);
		appendBinaryStringInfo(last, key.data, key.length);
		reply_values(&reading, key);
	}
	tuplesort_end(reading.sort);
}

/* An empty name has no parts. */
static void
split_name(const char *name, CatalogPartitionName *parts)
{
	parts->count = 0;
	if (*name != '\0')
		catalog_partition_name_parse(name, parts);
	for (int i = 0; i < parts->count; i++)
		parts->values[i] =
			parts->values[i] ? parts->values[i] : CATALOG_DEFAULT_PARTITION;
}

static void
name_to_values(HmsCall *call, void *arguments)
{
	CatalogPartitionName parts;

	split_name(((Arguments *) arguments)->partition_name, &parts);
	for (int i = 0; i < parts.count; i++)
		catalog_hms_reply_item(call, &parts.values[i]);
}

static void
name_to_spec(HmsCall *call, void *arguments)
{
	CatalogPartitionName parts;

	split_name(((Arguments *) arguments)->partition_name, &parts);
	catalog_hms_reply(call, &(ThriftMap){parts.keys, parts.values, parts.count});
}

/* Hive forbids only what an administrator's pattern does, and we have no such pattern.
 */
static void
has_valid_characters(HmsCall *call, void *arguments)
{
	catalog_hms_reply(call, &(bool){true});
}

/* clang-format off */
#define TEXT_ARG(id, member) THRIFT_OPTIONAL(Arguments, id, member, &catalog_thrift_text)
#define TABLE(id) TEXT_ARG(id, name.database), TEXT_ARG((id) + 1, name.object)
#define CATALOG_NAME(id) TEXT_ARG(id, name.catalog)
#define FILTER(id) TEXT_ARG(id, filter)
#define NAME(id) THRIFT_REQUIRED(Arguments, id, partition_name, &catalog_thrift_text)
#define VALUES(id) THRIFT_OPTIONAL(Arguments, id, values, &catalog_thrift_texts)
#define NAMES(id) THRIFT_OPTIONAL(Arguments, id, names, &catalog_thrift_texts)
#define LIMIT(id, width) THRIFT_OPTIONAL(Arguments, id, limit, &catalog_thrift_optional_##width)
#define FLAG(id, member) THRIFT_OPTIONAL(Arguments, id, member, &catalog_thrift_optional_bool)

#define PARTITIONS THRIFT_LIST_OF(&catalog_hive_partition)
#define SPECS THRIFT_LIST_OF(&catalog_hive_partition_spec)
#define META_FIRST {HMS_META, HMS_NO_SUCH_OBJECT}
#define META_LAST {HMS_NO_SUCH_OBJECT, HMS_META}

static const ThriftType filter_spec_type = THRIFT_STRUCT_TYPE(
	FilterSpec,
	THRIFT_OPTIONAL(FilterSpec, 7, mode, &catalog_thrift_optional_i32),
	THRIFT_OPTIONAL(FilterSpec, 8, texts, &catalog_thrift_texts));

static const ThriftType values_row_type = THRIFT_STRUCT_TYPE(
	ValuesRow, THRIFT_REQUIRED(ValuesRow, 1, values, &catalog_thrift_texts));

static const HmsMethod methods[] = {
	{"get_partition", get_partition, THRIFT_MEMBERS(TABLE(1), VALUES(3)),
	 &catalog_hive_partition, META_FIRST},
	{"get_partition_with_auth", get_partition, THRIFT_MEMBERS(TABLE(1), VALUES(3)),
	 &catalog_hive_partition, META_FIRST},
	{"get_partition_by_name", get_partition, THRIFT_MEMBERS(TABLE(1), NAME(3)),
	 &catalog_hive_partition, META_FIRST},
	{"get_partition_req", get_partition, HMS_REQUEST(CATALOG_NAME(1), TABLE(2), VALUES(4)),
	 &catalog_hive_partition, META_FIRST, .wrapped_in = 1},

	{"get_partitions", get_partitions, THRIFT_MEMBERS(TABLE(1), LIMIT(3, i16)),
	 PARTITIONS, META_LAST},
	{"get_partitions_with_auth", get_partitions, THRIFT_MEMBERS(TABLE(1), LIMIT(3, i16)),
	 PARTITIONS, META_LAST},
	{"get_partitions_req", get_partitions, HMS_REQUEST(CATALOG_NAME(1), TABLE(2), LIMIT(4, i16)),
	 PARTITIONS, META_LAST, .wrapped_in = 1},
	{"get_partitions_ps", get_partitions, THRIFT_MEMBERS(TABLE(1), VALUES(3), LIMIT(4, i16)),
	 PARTITIONS, META_FIRST},
	{"get_partitions_ps_with_auth", get_partitions,
	 THRIFT_MEMBERS(TABLE(1), VALUES(3), LIMIT(4, i16)),
	 PARTITIONS, META_LAST},
	{"get_partitions_ps_with_auth_req", get_partitions,
	 HMS_REQUEST(CATALOG_NAME(1), TABLE(2), VALUES(4), LIMIT(5, i16), NAMES(13)),
	 PARTITIONS, META_FIRST, .wrapped_in = 1},
	{"get_partitions_by_filter", get_partitions, THRIFT_MEMBERS(TABLE(1), FILTER(3), LIMIT(4, i16)),
	 PARTITIONS, META_FIRST},
	{"get_partitions_by_filter_req", get_partitions,
	 HMS_REQUEST(CATALOG_NAME(1), TABLE(2), FILTER(4), LIMIT(5, i16)),
	 PARTITIONS, META_FIRST},
	{"get_partitions_by_names", get_partitions_by_names, THRIFT_MEMBERS(TABLE(1), NAMES(3)),
	 PARTITIONS, META_FIRST},
	{"get_partitions_by_names_req", get_partitions_by_names,
	 HMS_REQUEST(TABLE(1), NAMES(3), THRIFT_OPTIONAL(Arguments, 4, with_statistics, &catalog_thrift_bool),
				 TEXT_ARG(7, engine)),
	 PARTITIONS, META_FIRST, .wrapped_in = 1},

	{"get_partitions_pspec", get_specs, THRIFT_MEMBERS(TABLE(1), LIMIT(3, i32)),
	 SPECS, META_LAST},
	{"get_part_specs_by_filter", get_specs, THRIFT_MEMBERS(TABLE(1), FILTER(3), LIMIT(4, i32)),
	 SPECS, META_FIRST},
	{"get_partitions_with_specs", get_specs,
	 HMS_REQUEST(CATALOG_NAME(1), TABLE(2), THRIFT_OPTIONAL(Arguments, 8, filter_spec, &filter_spec_type)),
	 SPECS, {HMS_META}, .wrapped_in = 1},

	{"get_partition_names", get_partition_names, THRIFT_MEMBERS(TABLE(1), LIMIT(3, i16)),
	 &catalog_thrift_texts, META_LAST},
	{"fetch_partition_names_req", get_partition_names,
	 HMS_REQUEST(CATALOG_NAME(1), TABLE(2), LIMIT(4, i16)),
	 &catalog_thrift_texts, META_LAST},
	{"get_partition_names_ps", get_partition_names, THRIFT_MEMBERS(TABLE(1), VALUES(3), LIMIT(4, i16)),
	 &catalog_thrift_texts, META_FIRST},
	{"get_partition_names_ps_req", get_partition_names,
	 HMS_REQUEST(CATALOG_NAME(1), TABLE(2), VALUES(4), LIMIT(5, i16)),
	 &catalog_thrift_texts, META_FIRST, .wrapped_in = 1},
	{"get_partition_names_req", get_partition_names,
	 HMS_REQUEST(TABLE(1), THRIFT_OPTIONAL(Arguments, 3, expression, &catalog_thrift_bytes),
				 LIMIT(5, i16), CATALOG_NAME(6), TEXT_ARG(7, order)),
	 &catalog_thrift_texts, META_FIRST},

	{"get_num_partitions_by_filter", get_num_partitions, THRIFT_MEMBERS(TABLE(1), FILTER(3)),
	 &catalog_thrift_i32, META_FIRST},
	{"get_partition_values", get_partition_values,
	 HMS_REQUEST(TABLE(1), THRIFT_REQUIRED(Arguments, 3, keys, THRIFT_LIST_OF(&catalog_hive_field)),
				 FLAG(4, distinct), FILTER(5), FLAG(7, ascending), LIMIT(8, i64), CATALOG_NAME(9)),
	 THRIFT_LIST_OF(&values_row_type), META_FIRST, .wrapped_in = 1},

	{"partition_name_to_vals", name_to_values, THRIFT_MEMBERS(NAME(1)),
	 &catalog_thrift_texts, {HMS_META}},
	{"partition_name_to_spec", name_to_spec, THRIFT_MEMBERS(NAME(1)),
	 &catalog_thrift_text_map, {HMS_META}},
	{"partition_name_has_valid_characters", has_valid_characters, THRIFT_MEMBERS(VALUES(1)),
	 &catalog_thrift_bool, {HMS_META}},
	{0}
};
/* clang-format on */

const HmsFamily catalog_hms_partition_read_methods = {sizeof(Arguments), methods};
