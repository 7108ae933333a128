/*
 * partition_writes.c
 *		The methods that add, alter, exchange and drop partitions.
 */
#include "postgres.h"

#include "access/xact.h"
#include "miscadmin.h"

#include "api/hms/partition.h"
#include "base/text.h"
#include "formats/hive_spec.h"
#include "lake/directory.h"
#include "lake/managed.h"
#include "model/partition_exchange.h"

/* In an AddPartitionsResult. */
#define RESULT_COLUMNS 3

typedef struct Arguments
{
	CatalogName name;
	CatalogName target; /* of an exchange */
	ThriftMap spec;		/* from keys to values */
	HivePartition *partition;
	ThriftList partitions;
	ThriftList specs;
	ThriftList columns; /* of the partitions whose storage leaves them out */
	char *partition_name;
	ThriftList values;
	ThriftList names;
	ThriftList expressions;
	HiveEnvironment *environment;
	bool if_not_exists;
	ThriftOptional if_exists;
	bool delete_data;
	ThriftOptional need_result;
} Arguments;

/* Hive 4 can send the columns once for the whole list. */
static ThriftList
given_partitions(const Arguments *args)
{
	ThriftList list =
		args->partition ? (ThriftList){args->partition, 1} : args->partitions;

	for (int i = 0; i < list.count && args->columns.count > 0; i++)
	{
		HiveStorage *storage = ((HivePartition *) list.items)[i].storage;

		if (storage != NULL && storage->columns.count == 0)
			storage->columns = args->columns;
	}
	return list;
}

static CatalogTable *
open_table(CatalogName name, CatalogAction action)
{
	return catalog_table_open(catalog_hms_name(name, CATALOG_DEPTH_OBJECT), action,
							  false);
}

static CatalogName
table_of(const HivePartition *partition)
{
	return (CatalogName){partition->catalog, partition->database, partition->table};
}

static void
require_of_table(HmsCall *call, const CatalogTable *table,
				 const HivePartition *partition)
{
	CatalogName name = table->object.name;
	CatalogName given = table_of(partition);

	if (given.catalog == NULL)
		given.catalog = name.catalog;
	given = catalog_hms_split_name(given);
	if (!catalog_same_name(given.catalog, name.catalog) ||
		(given.database && !catalog_same_name(given.database, name.database)) ||
		(given.object && !catalog_same_name(given.object, name.object)))
		catalog_hms_throw(call, HMS_META,
						  psprintf("a partition in the request is not of table \"%s\"",
								   table->object.full_name));
}

/* Hive takes a time of 0 for none. */
static bool
lacks_ddl_time(const HivePartition *given)
{
	char *time = catalog_hms_lookup(given->parameters,
									catalog_counter_properties[CATALOG_DDL_TIME]);

	return time == NULL || strcmp(time, "0") == 0;
}

static int64
seconds_now(void)
{
	return timestamptz_to_time_t(GetCurrentTransactionStartTimestamp());
}

/* Returns those that were added. */
static List *
add(HmsCall *call, const Arguments *args, CatalogTable *table, HmsConverter *converter)
{
	ThriftList given = given_partitions(args);
	List *partitions = NIL;
	List *homeless;
	List *added;

	for (int i = 0; i < given.count; i++)
	{
		HivePartition *source = (HivePartition *) given.items + i;
		CatalogPartition *partition;

		CHECK_FOR_INTERRUPTS();
		require_of_table(call, table, source);
		source->create_time = 0;
		partition = catalog_hms_new_partition(converter, source);
		if (lacks_ddl_time(source))
			partition->counters[CATALOG_DDL_TIME] = seconds_now();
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

	add_one(call, args, open_table(table_of(args->partition), CATALOG_ADD_PARTITIONS));
}

/* The partition that the call gives by its values, or else by its name. */
static CatalogPartition *
sought_by(CatalogTable *table, const Arguments *args)
{
	if (args->values.count == 0 && args->partition_name != NULL)
		return catalog_partition_of_name(table, args->partition_name);
	return catalog_hms_partition_sought(table, args->values);
}

static void
append_partition(HmsCall *call, void *arguments)
{
	Arguments *args = arguments;
	CatalogTable *table = open_table(args->name, CATALOG_ADD_PARTITIONS);
	HivePartition partition = {.values = args->values};

	if (args->values.count == 0)
		partition.values = catalog_hms_partition_values(table, sought_by(table, args));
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
		CatalogTable *table =
			open_table(table_of(args->partitions.items), CATALOG_ADD_PARTITIONS);

		count = list_length(add(call, args, table, catalog_hms_converter(table)));
	}
	catalog_hms_reply(call, &count);
}

static void
reply_if_needed(HmsCall *call, const Arguments *args, HmsConverter *converter,
				List *partitions)
{
	ListCell *cell;

	if (!thrift_value_or(args->need_result, true))
		return;
	foreach(cell, partitions)
		catalog_hms_write_partition(converter, lfirst(cell),
									catalog_hms_begin_item(call));
}

static void
add_partitions_req(HmsCall *call, void *arguments)
{
	Arguments *args = arguments;
	CatalogTable *table;
	HmsConverter *converter;

	if (args->partitions.count == 0)
		return;
	table = open_table(args->name, CATALOG_ADD_PARTITIONS);
	converter = catalog_hms_converter(table);
	reply_if_needed(call, args, converter, add(call, args, table, converter));

	/* A client that sent the columns apart expects them back in the same way. */
	if (args->columns.items == NULL)
		return;
	catalog_hms_end_list(call);
	catalog_thrift_write_field(&call->out, THRIFT_WIRE_LIST, RESULT_COLUMNS);
	catalog_thrift_write_value(&call->out, THRIFT_LIST_OF(&catalog_hive_field),
							   &args->columns);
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

static CatalogPartitionEdit
edit_for(HmsConverter *converter, const CatalogDescriptor *base,
		 const HivePartition *given)
{
	CatalogPartitionEdit edit = catalog_hms_partition_edit(converter, base, given);

	if (lacks_ddl_time(given))
		edit.properties = catalog_properties_with_counter(
			edit.properties, CATALOG_DDL_TIME, &(int64){seconds_now()});
	return edit;
}

/* Rows are locked in key order, so that overlapping batches cannot deadlock. */
static void
alter_partitions(HmsCall *call, void *arguments)
{
	Arguments *args = arguments;
	CatalogTable *table = open_table(args->name, CATALOG_ALTER_PARTITION);
	HmsConverter *converter = catalog_hms_converter(table);
	ThriftList given = given_partitions(args);
	HivePartition *last = (HivePartition *) given.items + given.count - 1;
	List *sought = NIL;
	List *revisions = NIL;
	ListCell *cell;

	/* As in Hive, the last of several versions of one partition counts. */
	for (int i = 0; i < given.count; i++)
	{
		CHECK_FOR_INTERRUPTS();
		require_of_table(call, table, last - i);
		sought =
			lappend(sought, catalog_hms_partition_sought(table, (last - i)->values));
	}

	sought = catalog_partitions_sort(sought, NULL);
	foreach(cell, sought)
	{
		CatalogPartition *key = lfirst(cell);
		CatalogRevision *revision = palloc(sizeof(CatalogRevision));
		CatalogPartition *before = catalog_partition_lock(table, key);

		revision->before = before;
		revision->after = catalog_partition_edited(
			table, before,
			edit_for(converter, catalog_table_descriptor(table, before->descriptor_id),
					 last - key->position));
		revisions = lappend(revisions, revision);
	}
	catalog_revise_partitions(table, revisions);
}

/*
 * Whatever location the engine sends, a managed table's partition goes to where its
 * new name puts it, files and all, and any other stays where it is.
 */
static void
rename_partition(HmsCall *call, void *arguments)
{
	Arguments *args = arguments;
	CatalogTable *table = open_table(args->name, CATALOG_RENAME_PARTITION);
	HmsConverter *converter = catalog_hms_converter(table);
	CatalogDescriptor *own = catalog_table_own_descriptor(table);
	bool moves = table->type == CATALOG_MANAGED_TABLE && own->location != NULL;
	CatalogPartition *before;
	CatalogPartitionEdit edit;

	if (args->values.count == 0)
	{
		alter_partitions(call, args);
		return;
	}

	require_of_table(call, table, args->partition);
	before = catalog_partition_lock(table,
									catalog_hms_partition_sought(table, args->values));
	if (args->partition->storage == NULL)
		args->partition->storage = catalog_hms_partition(converter, before).storage;
	edit = edit_for(
		converter, moves ? own : catalog_table_descriptor(table, before->descriptor_id),
		args->partition);
	edit.namesake = catalog_hms_partition_sought(table, args->partition->values);
	edit.location = NULL;
	edit.default_location = moves;

	catalog_partition_check_new(table, edit.namesake);
	if (catalog_key_compare(before->key, edit.namesake->key) == 0)
		catalog_partition_report_duplicate(table, before);
	catalog_partition_revise_and_move(table, before, edit);
}

/* Hive passes over what is no key, and so a misspelt one would choose everything. */
static ThriftList
values_of_spec(HmsCall *call, const CatalogTable *table, ThriftMap spec)
{
	int count = list_length(table->keys);
	const char **values = palloc_array(const char *, count);
	int used = 0;

	for (int i = 0; i < count; i++)
	{
		CatalogColumn *key = list_nth(table->keys, i);

		values[i] = "";
		for (int j = 0; j < spec.count; j++)
		{
			if (catalog_same_name(((char **) spec.keys)[j], key->name))
				values[i] = ((char **) spec.values)[j];
		}
		used += *values[i] != '\0';
	}
	if (used == 0 || used != spec.count)
		catalog_hms_throw(
			call, HMS_META,
			psprintf(
				"the request must give values to partition keys of table \"%s\", and to nothing else",
				table->object.full_name));
	return (ThriftList){(void *) values, count};
}

/* Returns the partitions in their new table, as a List of HivePartition. */
static List *
exchange(HmsCall *call, const Arguments *args)
{
	CatalogTable *source;
	CatalogTable *target;
	HmsConverter *from;
	HmsConverter *to;
	List *leaving;
	List *arriving = NIL;
	ListCell *cell;

	catalog_exchange_open(catalog_hms_name(args->name, CATALOG_DEPTH_OBJECT),
						  catalog_hms_name(args->target, CATALOG_DEPTH_OBJECT), &source,
						  &target);
	from = catalog_hms_converter(source);
	to = catalog_hms_converter(target);

	call->raises = HMS_META;
	leaving =
		catalog_hms_partitions_spelt(source, values_of_spec(call, source, args->spec));
	if (leaving == NIL)
		catalog_hms_throw(call, HMS_META,
						  psprintf("table \"%s\" has no partition with these values",
								   source->object.full_name));
	foreach(cell, leaving)
	{
		HivePartition partition;

		CHECK_FOR_INTERRUPTS();
		(void) catalog_partition_name(source, lfirst(cell));
		lfirst(cell) = catalog_partition_lock(source, lfirst(cell));
		partition = catalog_hms_partition(from, lfirst(cell));
		partition.storage->location = NULL;
		arriving = lappend(arriving, catalog_hms_new_partition(to, &partition));
	}
	catalog_exchange_partitions(source, leaving, target, arriving);

	foreach(cell, arriving)
	{
		HivePartition *partition = palloc(sizeof(HivePartition));

		*partition = catalog_hms_partition(to, lfirst(cell));
		lfirst(cell) = partition;
	}
	return arriving;
}

static void
exchange_partition(HmsCall *call, void *arguments)
{
	catalog_hms_reply(call, linitial(exchange(call, arguments)));
}

static void
exchange_partitions(HmsCall *call, void *arguments)
{
	List *moved = exchange(call, arguments);
	ListCell *cell;

	foreach(cell, moved)
		catalog_hms_reply_item(call, lfirst(cell));
}

/* An external table keeps its files, so its partitions can be undropped. */
static List *
drop(CatalogTable *table, const Arguments *args, List *sought, bool if_exists)
{
	bool purge = args->delete_data && table->type == CATALOG_MANAGED_TABLE;
	List *dropped = catalog_partitions_drop(table, sought, if_exists, purge);

	if (purge)
		catalog_require_partitions_purgeable(table, dropped);
	return dropped;
}

static void
drop_partition(HmsCall *call, void *arguments)
{
	Arguments *args = arguments;
	CatalogTable *table = open_table(args->name, CATALOG_DROP_PARTITIONS);

	(void) drop(table, args, list_make1(sought_by(table, args)), false);
	catalog_hms_reply(call, &(bool){true});
}

static void
drop_partitions_req(HmsCall *call, void *arguments)
{
	Arguments *args = arguments;
	CatalogTable *table = open_table(args->name, CATALOG_DROP_PARTITIONS);
	bool if_exists = thrift_value_or(args->if_exists, true);
	char *stray;
	List *sought = catalog_hms_partitions_named(table, args->names, &stray);

	if (args->expressions.count > 0)
		catalog_hms_throw(
			call, HMS_META,
			"partitions cannot be dropped by an expression, only by name");
	if (stray != NULL && !if_exists)
		catalog_partition_report_missing(table, &(CatalogPartition){.name = stray});
	reply_if_needed(call, args, catalog_hms_converter(table),
					drop(table, args, sought, if_exists));
}

/* clang-format off */
#define TEXT_ARG(id, member) THRIFT_OPTIONAL(Arguments, id, member, &catalog_thrift_text)
#define TABLE(id) TEXT_ARG(id, name.database), TEXT_ARG((id) + 1, name.object)
#define CATALOG_NAME(id) TEXT_ARG(id, name.catalog)
#define NAME(id) TEXT_ARG(id, partition_name)
#define VALUES(id) THRIFT_OPTIONAL(Arguments, id, values, &catalog_thrift_texts)
#define PARTITION(id) THRIFT_REQUIRED(Arguments, id, partition, &catalog_hive_partition)
#define PARTITIONS(id) THRIFT_REQUIRED(Arguments, id, partitions, PARTITION_LIST)
#define COLUMNS(id) THRIFT_OPTIONAL(Arguments, id, columns, THRIFT_LIST_OF(&catalog_hive_field))
#define ENVIRONMENT(id) THRIFT_OPTIONAL(Arguments, id, environment, &catalog_hive_environment)
#define DELETE_DATA(id) THRIFT_OPTIONAL(Arguments, id, delete_data, &catalog_thrift_bool)
#define FLAG(id, member) THRIFT_OPTIONAL(Arguments, id, member, &catalog_thrift_optional_bool)

#define PARTITION_LIST THRIFT_LIST_OF(&catalog_hive_partition)
#define ADD_THROWS {HMS_INVALID_OBJECT, HMS_ALREADY_EXISTS, HMS_META}
#define ALTER_THROWS {HMS_INVALID_OPERATION, HMS_META}
#define EXCHANGE THRIFT_MEMBERS( \
	THRIFT_REQUIRED(Arguments, 1, spec, &catalog_thrift_text_map), TABLE(2), \
	TEXT_ARG(4, target.database), TEXT_ARG(5, target.object))
#define DROP_THROWS {HMS_NO_SUCH_OBJECT, HMS_META}

static const HmsMethod methods[] = {
	{"add_partition", add_partition, THRIFT_MEMBERS(PARTITION(1)),
	 &catalog_hive_partition, ADD_THROWS},
	{"add_partition_with_environment_context", add_partition,
	 THRIFT_MEMBERS(PARTITION(1), ENVIRONMENT(2)),
	 &catalog_hive_partition, ADD_THROWS},
	{"add_partitions", add_partitions, THRIFT_MEMBERS(PARTITIONS(1)),
	 &catalog_thrift_i32, ADD_THROWS},
	{"add_partitions_pspec", add_partitions_pspec,
	 THRIFT_MEMBERS(THRIFT_REQUIRED(Arguments, 1, specs, THRIFT_LIST_OF(&catalog_hive_partition_spec))),
	 &catalog_thrift_i32, ADD_THROWS},
	{"add_partitions_req", add_partitions_req,
	 HMS_REQUEST(TABLE(1), PARTITIONS(3), THRIFT_OPTIONAL(Arguments, 4, if_not_exists, &catalog_thrift_bool),
				 FLAG(5, need_result), CATALOG_NAME(6), COLUMNS(9), ENVIRONMENT(10)),
	 PARTITION_LIST, ADD_THROWS, .wrapped_in = 1},

	{"append_partition", append_partition, THRIFT_MEMBERS(TABLE(1), VALUES(3)),
	 &catalog_hive_partition, ADD_THROWS},
	{"append_partition_with_environment_context", append_partition,
	 THRIFT_MEMBERS(TABLE(1), VALUES(3), ENVIRONMENT(4)),
	 &catalog_hive_partition, ADD_THROWS},
	{"append_partition_by_name", append_partition, THRIFT_MEMBERS(TABLE(1), NAME(3)),
	 &catalog_hive_partition, ADD_THROWS},
	{"append_partition_by_name_with_environment_context", append_partition,
	 THRIFT_MEMBERS(TABLE(1), NAME(3), ENVIRONMENT(4)),
	 &catalog_hive_partition, ADD_THROWS},
	{"append_partition_req", append_partition,
	 HMS_REQUEST(CATALOG_NAME(1), TABLE(2), NAME(4), VALUES(5), ENVIRONMENT(6)),
	 &catalog_hive_partition, ADD_THROWS},

	{"alter_partition", alter_partitions, THRIFT_MEMBERS(TABLE(1), PARTITION(3)),
	 NULL, ALTER_THROWS},
	{"alter_partition_with_environment_context", alter_partitions,
	 THRIFT_MEMBERS(TABLE(1), PARTITION(3)),
	 NULL, ALTER_THROWS},
	{"alter_partitions", alter_partitions, THRIFT_MEMBERS(TABLE(1), PARTITIONS(3)),
	 NULL, ALTER_THROWS},
	{"alter_partitions_with_environment_context", alter_partitions,
	 THRIFT_MEMBERS(TABLE(1), PARTITIONS(3)),
	 NULL, ALTER_THROWS},
	{"alter_partitions_req", alter_partitions,
	 HMS_REQUEST(CATALOG_NAME(1), TABLE(2), PARTITIONS(4), COLUMNS(9)),
	 NULL, ALTER_THROWS, .wrapped_in = 1},
	{"rename_partition", rename_partition, THRIFT_MEMBERS(TABLE(1), VALUES(3), PARTITION(4)),
	 NULL, ALTER_THROWS},
	{"rename_partition_req", rename_partition,
	 HMS_REQUEST(CATALOG_NAME(1), TABLE(2), VALUES(4), PARTITION(5)),
	 NULL, ALTER_THROWS, .wrapped_in = 1},

	/* Hive declares two more exceptions, but raises neither. */
	{"exchange_partition", exchange_partition, EXCHANGE,
	 &catalog_hive_partition, {HMS_META, HMS_NO_SUCH_OBJECT}},
	{"exchange_partitions", exchange_partitions, EXCHANGE,
	 PARTITION_LIST, {HMS_META, HMS_NO_SUCH_OBJECT}},

	{"drop_partition", drop_partition, THRIFT_MEMBERS(TABLE(1), VALUES(3), DELETE_DATA(4)),
	 &catalog_thrift_bool, DROP_THROWS},
	{"drop_partition_with_environment_context", drop_partition,
	 THRIFT_MEMBERS(TABLE(1), VALUES(3), DELETE_DATA(4)),
	 &catalog_thrift_bool, DROP_THROWS},
	{"drop_partition_by_name", drop_partition, THRIFT_MEMBERS(TABLE(1), NAME(3), DELETE_DATA(4)),
	 &catalog_thrift_bool, DROP_THROWS},
	{"drop_partition_by_name_with_environment_context", drop_partition,
	 THRIFT_MEMBERS(TABLE(1), NAME(3), DELETE_DATA(4)),
	 &catalog_thrift_bool, DROP_THROWS},
	{"drop_partition_req", drop_partition,
	 HMS_REQUEST(CATALOG_NAME(1), TABLE(2), NAME(4), VALUES(5), DELETE_DATA(6)),
	 &catalog_thrift_bool, DROP_THROWS},
	{"drop_partitions_req", drop_partitions_req,
	 HMS_REQUEST(TABLE(1),
				 THRIFT_INLINE(3, THRIFT_OPTIONAL(Arguments, 1, names, &catalog_thrift_texts),
							   THRIFT_OPTIONAL(Arguments, 2, expressions, THRIFT_LIST_OF(&catalog_thrift_encoded_struct))),
				 DELETE_DATA(4), FLAG(5, if_exists), FLAG(8, need_result), CATALOG_NAME(9)),
	 PARTITION_LIST, DROP_THROWS, .wrapped_in = 1},
	{0}
};
/* clang-format on */

const HmsFamily catalog_hms_partition_write_methods = {sizeof(Arguments), methods};
