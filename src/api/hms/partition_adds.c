/*
 * partition_adds.c
 *		The methods that add partitions.
 */
#include "postgres.h"

#include "miscadmin.h"

#include "api/hms/fields.h"
#include "api/hms/partition_choice.h"
#include "formats/hive_spec.h"
#include "lake/directory.h"
#include "lake/managed.h"

/* In an AddPartitionsResult. */
#define RESULT_COLUMNS 3

typedef struct Arguments
{
	CatalogName name;
	HivePartition *partition;
	ThriftList partitions;
	ThriftList specs;
	ThriftList columns; /* of the partitions whose storage leaves them out */
	char *partition_name;
	ThriftList values;
	HiveEnvironment *environment;
	bool if_not_exists;
	ThriftOptional need_result;
} Arguments;

static CatalogName
table_of(const HivePartition *partition)
{
	return (CatalogName){partition->catalog, partition->database, partition->table};
}

/* Returns those that were added. */
static List *
add(HmsCall *call, const Arguments *args, CatalogTable *table, HmsConverter *converter)
{
	ThriftList given =
		args->partition ? (ThriftList){args->partition, 1} : args->partitions;
	List *partitions = NIL;
	List *homeless;
	List *added;

	catalog_hms_receive_partitions(call, table, given, args->columns);
	for (int i = 0; i < given.count; i++)
	{
		HivePartition *source = (HivePartition *) given.items + i;
		CatalogPartition *partition;

		CHECK_FOR_INTERRUPTS();
		source->create_time = 0;
		partition = catalog_hms_new_partition(converter, source);
		if (catalog_hms_lacks_ddl_time(source->parameters))
			partition->counters[CATALOG_DDL_TIME] = catalog_hms_now();
		partitions = lappend(partitions, partition);
	}

	/* AlreadyExistsException is only for one that is stored. */
	call->raises = HMS_META;
	partitions = catalog_partitions_admit(table, partitions, false);
	call->raises = HMS_NO_EXCEPTION;

	homeless =
		catalog_hms_wants_sizes(args->environment, catalog_table_properties(table))
			? catalog_measure_partitions(table, partitions)
			: partitions;
	added = catalog_partitions_add(table, partitions, NULL, args->if_not_exists);
	catalog_make_partition_directories(table, added == partitions ? homeless : added);
	return added;
}

static void
add_one(HmsCall *call, const Arguments *args, CatalogTable *table)
{
	HmsConverter *converter = catalog_hms_converter(table);
	HivePartition added =
		catalog_hms_partition(converter, linitial(add(call, args, table, converter)));

	catalog_hms_reply(call, &added);
}

static void
add_partition(HmsCall *call, void *arguments)
{
	Arguments *args = arguments;

	add_one(call, args,
			catalog_hms_open_table(table_of(args->partition), CATALOG_ADD_PARTITIONS));
}

static void
append_partition(HmsCall *call, void *arguments)
{
	Arguments *args = arguments;
	CatalogTable *table = catalog_hms_open_table(args->name, CATALOG_ADD_PARTITIONS);
	HivePartition partition = {.values = args->values};

	if (args->values.count == 0)
		partition.values = catalog_hms_partition_values(
			table,
			catalog_hms_partition_meant(table, args->values, args->partition_name));
	args->partition = &partition;
	add_one(call, args, table);
	args->partition = NULL;
}

static void
add_partitions(HmsCall *call, void *arguments)
{
	Arguments *args = arguments;
	int32 count = 0;

	if (args->partitions.count > 0)
	{
		CatalogTable *table = catalog_hms_open_table(table_of(args->partitions.items),
													 CATALOG_ADD_PARTITIONS);

		count = list_length(add(call, args, table, catalog_hms_converter(table)));
	}
	catalog_hms_reply(call, &count);
}

static void
add_partitions_req(HmsCall *call, void *arguments)
{
	Arguments *args = arguments;
	CatalogTable *table;
	HmsConverter *converter;
	List *added;

	if (args->partitions.count == 0)
		return;
	table = catalog_hms_open_table(args->name, CATALOG_ADD_PARTITIONS);
	converter = catalog_hms_converter(table);
	added = add(call, args, table, converter);
	if (thrift_value_or(args->need_result, true))
		catalog_hms_reply_partitions(call, converter, added);

	/* A client that sent the columns apart expects them back in the same way. */
	if (args->columns.items != NULL)
		catalog_hms_reply_beside(call, RESULT_COLUMNS,
								 THRIFT_LIST_OF(&catalog_hive_field), &args->columns);
}

static HivePartition
unshared(const HivePartitionSpec *spec, const HiveBarePartition *bare)
{
	HiveStorage *storage = palloc(sizeof(HiveStorage));

	*storage = *spec->sharing->storage;
	storage->location = storage->location && bare->relative_path
							? psprintf("%s%s", storage->location, bare->relative_path)
							: NULL;
	return (HivePartition){.values = bare->values,
						   .catalog = spec->catalog,
						   .database = spec->database,
						   .table = spec->table,
						   .last_access_time = bare->last_access_time,
						   .storage = storage,
						   .parameters = bare->parameters};
}

static void
add_partitions_pspec(HmsCall *call, void *arguments)
{
	Arguments *args = arguments;
	HivePartitionSpec *specs = args->specs.items;
	HivePartition *next;

	for (HivePartitionSpec *spec = specs; spec < specs + args->specs.count; spec++)
		args->partitions.count +=
			(spec->sharing ? spec->sharing->partitions.count : 0) +
			(spec->whole ? spec->whole->partitions.count : 0);
	args->partitions.items = next = palloc_array(HivePartition, args->partitions.count);

	for (HivePartitionSpec *spec = specs; spec < specs + args->specs.count; spec++)
	{
		for (int i = 0; spec->sharing && i < spec->sharing->partitions.count; i++)
			*next++ = unshared(
				spec, (HiveBarePartition *) spec->sharing->partitions.items + i);
		for (int i = 0; spec->whole && i < spec->whole->partitions.count; i++)
			*next++ = ((HivePartition *) spec->whole->partitions.items)[i];
	}
	add_partitions(call, args);
}

/* clang-format off */
#define NAME(id) TEXT(id, partition_name)
#define VALUES(id) TAKES(id, values, texts)
#define PARTITION(id) THRIFT_REQUIRED(Arguments, id, partition, &catalog_hive_partition)
#define PARTITIONS(id) THRIFT_REQUIRED(Arguments, id, partitions, PARTITION_LIST)
#define COLUMNS(id) THRIFT_OPTIONAL(Arguments, id, columns, THRIFT_LIST_OF(&catalog_hive_field))
#define ENVIRONMENT(id) THRIFT_OPTIONAL(Arguments, id, environment, &catalog_hive_environment)

#define PARTITION_LIST THRIFT_LIST_OF(&catalog_hive_partition)
#define ADD_THROWS {HMS_INVALID_OBJECT, HMS_ALREADY_EXISTS, HMS_META}

static const HmsMethod methods[] = {
	{"add_partition", add_partition, THRIFT_MEMBERS(PARTITION(1)),
	 &catalog_hive_partition, ADD_THROWS},
	{"add_partition_with_environment_context", add_partition,
	 THRIFT_MEMBERS(PARTITION(1), ENVIRONMENT(2)),
	 &catalog_hive_partition, ADD_THROWS},
	{"add_partitions", add_partitions, THRIFT_MEMBERS(PARTITIONS(1)),
	 &catalog_thrift_i32, ADD_THROWS},
	{"add_partitions_pspec", add_partitions_pspec,
	 THRIFT_MEMBERS(THRIFT_REQUIRED(Arguments, 1, specs,
									THRIFT_LIST_OF(&catalog_hive_partition_spec))),
	 &catalog_thrift_i32, ADD_THROWS},
	{"add_partitions_req", add_partitions_req,
	 HMS_REQUEST(OBJECT_NAME(1), PARTITIONS(3), FLAG(4, if_not_exists),
				 TAKES(5, need_result, optional_bool), CATALOG_NAME(6), COLUMNS(9),
				 ENVIRONMENT(10)),
	 PARTITION_LIST, ADD_THROWS, .wrapped_in = 1},

	{"append_partition", append_partition, THRIFT_MEMBERS(OBJECT_NAME(1), VALUES(3)),
	 &catalog_hive_partition, ADD_THROWS},
	{"append_partition_with_environment_context", append_partition,
	 THRIFT_MEMBERS(OBJECT_NAME(1), VALUES(3), ENVIRONMENT(4)),
	 &catalog_hive_partition, ADD_THROWS},
	{"append_partition_by_name", append_partition, THRIFT_MEMBERS(OBJECT_NAME(1), NAME(3)),
	 &catalog_hive_partition, ADD_THROWS},
	{"append_partition_by_name_with_environment_context", append_partition,
	 THRIFT_MEMBERS(OBJECT_NAME(1), NAME(3), ENVIRONMENT(4)),
	 &catalog_hive_partition, ADD_THROWS},
	{"append_partition_req", append_partition,
	 HMS_REQUEST(FULL_NAME(1), NAME(4), VALUES(5), ENVIRONMENT(6)),
	 &catalog_hive_partition, ADD_THROWS},
	{0}
};
/* clang-format on */

const HmsFamily catalog_hms_partition_add_methods = {sizeof(Arguments), methods};
