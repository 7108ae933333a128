/*
 * partition_alters.c
 *		The methods that alter and rename partitions.
 */
#include "postgres.h"

#include "miscadmin.h"

#include "api/hms/fields.h"
#include "api/hms/partition.h"
#include "lake/directory.h"

typedef struct Arguments
{
	CatalogName name;
	HivePartition *partition;
	ThriftList partitions;
	ThriftList columns; /* of the partitions whose storage leaves them out */
	ThriftList values;	/* of the one to be renamed */
} Arguments;

static CatalogPartitionEdit
edit_for(HmsConverter *converter, const CatalogDescriptor *base,
		 const HivePartition *given)
{
	CatalogPartitionEdit edit = catalog_hms_partition_edit(converter, base, given);

	if (catalog_hms_lacks_ddl_time(given->parameters))
		edit.properties = catalog_properties_with_counter(
			edit.properties, CATALOG_DDL_TIME, &(int64){catalog_hms_now()});
	return edit;
}

/* Rows are locked in key order, so that overlapping batches cannot deadlock. */
static void
alter_partitions(HmsCall *call, void *arguments)
{
	Arguments *args = arguments;
	CatalogTable *table = catalog_hms_open_table(args->name, CATALOG_ALTER_PARTITION);
	HmsConverter *converter = catalog_hms_converter(table);
	ThriftList given =
		args->partition ? (ThriftList){args->partition, 1} : args->partitions;
	HivePartition *last = (HivePartition *) given.items + given.count - 1;
	List *sought = NIL;
	List *revisions = NIL;
	ListCell *cell;

	catalog_hms_receive_partitions(call, table, given, args->columns);

	/* As in Hive, the last of several versions of one partition counts. */
	for (int i = 0; i < given.count; i++)
	{
		CHECK_FOR_INTERRUPTS();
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
	CatalogTable *table = catalog_hms_open_table(args->name, CATALOG_RENAME_PARTITION);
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

	catalog_hms_receive_partitions(call, table, (ThriftList){args->partition, 1},
								   args->columns);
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

/* clang-format off */
#define VALUES(id) TAKES(id, values, texts)
#define PARTITION(id) THRIFT_REQUIRED(Arguments, id, partition, &catalog_hive_partition)
#define PARTITIONS(id) THRIFT_REQUIRED(Arguments, id, partitions, THRIFT_LIST_OF(&catalog_hive_partition))
#define COLUMNS(id) THRIFT_OPTIONAL(Arguments, id, columns, THRIFT_LIST_OF(&catalog_hive_field))

#define ALTER_THROWS {HMS_INVALID_OPERATION, HMS_META}

static const HmsMethod methods[] = {
	{"alter_partition", alter_partitions, THRIFT_MEMBERS(OBJECT_NAME(1), PARTITION(3)),
	 NULL, ALTER_THROWS},
	{"alter_partition_with_environment_context", alter_partitions,
	 THRIFT_MEMBERS(OBJECT_NAME(1), PARTITION(3)),
	 NULL, ALTER_THROWS},
	{"alter_partitions", alter_partitions, THRIFT_MEMBERS(OBJECT_NAME(1), PARTITIONS(3)),
	 NULL, ALTER_THROWS},
	{"alter_partitions_with_environment_context", alter_partitions,
	 THRIFT_MEMBERS(OBJECT_NAME(1), PARTITIONS(3)),
	 NULL, ALTER_THROWS},
	{"alter_partitions_req", alter_partitions, HMS_REQUEST(FULL_NAME(1), PARTITIONS(4), COLUMNS(9)),
	 NULL, ALTER_THROWS, .wrapped_in = 1},
	{"rename_partition", rename_partition, THRIFT_MEMBERS(OBJECT_NAME(1), VALUES(3), PARTITION(4)),
	 NULL, ALTER_THROWS},
	{"rename_partition_req", rename_partition, HMS_REQUEST(FULL_NAME(1), VALUES(4), PARTITION(5)),
	 NULL, ALTER_THROWS, .wrapped_in = 1},
	{0}
};
/* clang-format on */

const HmsFamily catalog_hms_partition_alter_methods = {sizeof(Arguments), methods};
