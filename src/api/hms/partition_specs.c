/*
 * partition_specs.c
 *		The methods that read partitions as PartitionSpecs, many to a struct.
 */
#include "postgres.h"

#include "utils/memutils.h"

#include "api/hms/fields.h"
#include "api/hms/partition_choice.h"
#include "formats/hive_spec.h"
#include "model/partition_row.h"

#define PARTITIONS_PER_SPEC 1000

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

typedef struct Arguments
{
	CatalogName name;
	HmsChoice choice;
	FilterSpec *filter_spec;
} Arguments;

/* The partitions of the next spec. */
typedef struct Gathering
{
	HmsCall *call;
	CatalogTable *table;
	HmsConverter *converter;
	MemoryContext context;
	List *partitions;
	int64 descriptor; /* which they share, locations and all; or 0 */
} Gathering;

/* Replies with the gathered partitions as one PartitionSpec. */
static void
flush_spec(Gathering *gathering)
{
	MemoryContext previous = MemoryContextSwitchTo(gathering->context);
	int count = list_length(gathering->partitions);
	HivePartition *whole = palloc_array(HivePartition, count);
	HiveBarePartition *bare = palloc_array(HiveBarePartition, count);
	char *root = catalog_table_own_descriptor(gathering->table)->location;
	HiveSharingPartitions sharing = {{bare, count}};
	HiveWholePartitions unshared = {{whole, count}};
	HivePartitionSpec spec = {.whole = &unshared};

	for (int i = 0; i < count; i++)
		whole[i] = catalog_hms_partition(gathering->converter,
										 list_nth(gathering->partitions, i));

	if (gathering->descriptor != 0)
	{
		root =
			catalog_table_descriptor(gathering->table, gathering->descriptor)->location;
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
	catalog_hms_reply_item(gathering->call, &spec);

	MemoryContextSwitchTo(previous);
	MemoryContextReset(gathering->context);
	gathering->partitions = NIL;
}

/* Neighbours at their default locations share a storage, and others are sent whole. */
static void
gather(CatalogPartition *partition, void *arg)
{
	Gathering *gathering = arg;
	CatalogTable *table = gathering->table;
	char *base = catalog_table_descriptor(table, partition->descriptor_id)->location;
	bool can_share =
		base != NULL && partition->location == NULL &&
		strncmp(catalog_partition_location(table, partition), base, strlen(base)) == 0;
	int64 descriptor = can_share ? partition->descriptor_id : 0;
	MemoryContext previous;

	if (list_length(gathering->partitions) == PARTITIONS_PER_SPEC ||
		(gathering->partitions != NIL && descriptor != gathering->descriptor))
		flush_spec(gathering);

	previous = MemoryContextSwitchTo(gathering->context);
	gathering->partitions = list_concat(
		gathering->partitions, catalog_partitions_copy(table, list_make1(partition)));
	gathering->descriptor = descriptor;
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
choose_by_spec(HmsCall *call, const FilterSpec *spec, HmsChoice *choice)
{
	switch (spec->mode.value)
	{
		case BY_NAMES:
			choice->names = spec->texts;
			choice->by_names = true;
			break;
		case BY_VALUES:
			choice->values = spec->texts;
			break;
		case BY_FILTERS:
			choice->filter = conjunction(spec->texts);
			break;
		default:
			catalog_hms_throw(call, HMS_META, "unrecognized filter mode");
	}
}

static void
get_specs(HmsCall *call, void *arguments)
{
	Arguments *args = arguments;
	CatalogTable *table = catalog_hms_get_table(args->name);
	Gathering gathering = {call, table, catalog_hms_converter(table)};

	if (args->filter_spec != NULL && args->filter_spec->mode.is_set)
		choose_by_spec(call, args->filter_spec, &args->choice);
	gathering.context = AllocSetContextCreate(CurrentMemoryContext, "catalog spec",
											  ALLOCSET_DEFAULT_SIZES);
	catalog_hms_visit_chosen(table, &args->choice, gather, &gathering);
	if (gathering.partitions != NIL)
		flush_spec(&gathering);
}

/* clang-format off */
#define SPECS THRIFT_LIST_OF(&catalog_hive_partition_spec)

static const ThriftType filter_spec_type = THRIFT_STRUCT_TYPE(
	FilterSpec,
	THRIFT_OPTIONAL(FilterSpec, 7, mode, &catalog_thrift_optional_i32),
	THRIFT_OPTIONAL(FilterSpec, 8, texts, &catalog_thrift_texts));

static const HmsMethod methods[] = {
	{"get_partitions_pspec", get_specs,
	 THRIFT_MEMBERS(OBJECT_NAME(1), TAKES(3, choice.limit, optional_i32)),
	 SPECS, {HMS_NO_SUCH_OBJECT, HMS_META}},
	{"get_part_specs_by_filter", get_specs,
	 THRIFT_MEMBERS(OBJECT_NAME(1), TEXT(3, choice.filter), TAKES(4, choice.limit, optional_i32)),
	 SPECS, {HMS_META, HMS_NO_SUCH_OBJECT}},
	{"get_partitions_with_specs", get_specs,
	 HMS_REQUEST(FULL_NAME(1), THRIFT_OPTIONAL(Arguments, 8, filter_spec, &filter_spec_type)),
	 SPECS, {HMS_META}, .wrapped_in = 1},
	{0}
};
/* clang-format on */

const HmsFamily catalog_hms_partition_spec_methods = {sizeof(Arguments), methods};
