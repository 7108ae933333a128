/*
 * partition_add.c
 *		Adding partitions.
 */
#include "postgres.h"

#include "miscadmin.h"

#include "base/error.h"
#include "base/text.h"
#include "model/change.h"
#include "model/file_work.h"
#include "model/partition_row.h"
#include "types/location.h"

static void
apply_extras(CatalogTable *table, CatalogPartition *partition, char *location,
			 Jsonb *properties)
{
	char *base = catalog_table_own_descriptor(table)->location;
	CatalogSubject subject;

	catalog_subject_begin(&subject, "partition", partition->name);
	if (location != NULL)
		catalog_partition_set_location(table, partition, location);
	else if (base && strlen(base) >=
						 CATALOG_MAX_LOCATION_BYTES - CATALOG_MAX_PARTITION_NAME_BYTES)
		catalog_location_check_length(catalog_partition_location(table, partition));
	if (properties != NULL)
		catalog_partition_alter_properties(partition, properties);
	catalog_subject_end(&subject);
}

/* Checks that new partitions can be added together and now, and sorts them. */
List *
catalog_partitions_admit(CatalogTable *table, List *partitions, bool allow_repeats)
{
	CatalogPartition *repeat;

	partitions = catalog_partitions_sort(partitions, &repeat);
	if (repeat != NULL && !allow_repeats)
		ereport(ERROR,
				(errcode(ERRCODE_DUPLICATE_OBJECT),
				 errmsg("partition \"%s\" of table \"%s\" is given more than once",
						repeat->name, table->object.full_name)));
	catalog_work_require_none_for(table, partitions);
	return partitions;
}

/* Checks a whole batch, and returns it as a sorted List of CatalogPartition. */
List *
catalog_partitions_prepare(CatalogTable *table, const CatalogPartitionBatch *batch,
						   bool allow_repeats)
{
	List *partitions = NIL;

	(void) catalog_table_key_schema(table);

	for (int i = 0; i < list_length(batch->names); i++)
	{
		CatalogPartition *partition =
			catalog_partition_new(table, list_nth(batch->names, i));

		CHECK_FOR_INTERRUPTS();
		apply_extras(table, partition,
					 batch->locations ? list_nth(batch->locations, i) : NULL,
					 batch->properties ? list_nth(batch->properties, i) : NULL);
		partitions = lappend(partitions, partition);
	}
	return catalog_partitions_admit(table, partitions, allow_repeats);
}

/* A descriptor like the given one, but with a user's changes to its storage. */
CatalogDescriptor
catalog_altered_descriptor(CatalogTable *table, int64 base_id, Jsonb *changes)
{
	CatalogDescriptor descriptor = *catalog_table_descriptor(table, base_id);

	if (changes != NULL)
		descriptor.storage = catalog_altered_storage(
			table->object.full_name,
			catalog_column_list_read(descriptor.columns_id, table->object.sight),
			descriptor.storage, changes);
	return descriptor;
}

static Jsonb *
describe(CatalogTable *table, List *partitions, Jsonb *storage)
{
	CatalogJson *json = catalog_partitions_payload(table, partitions);

	if (storage != NULL)
		catalog_json_put_jsonb(json, "storage", storage);
	return catalog_json_finish(json);
}

/* Adds sorted partitions to an open table as one change, and returns those added. */
List *
catalog_partitions_add(CatalogTable *table, List *partitions, Jsonb *storage_changes,
					   bool if_not_exists)
{
	CatalogDescriptor descriptor =
		catalog_altered_descriptor(table, table->descriptor_id, storage_changes);
	Jsonb *storage = storage_changes ? descriptor.storage : NULL;
	List *added = partitions;
	CatalogChange *change;
	ListCell *cell;

	if (partitions == NIL)
		return NIL;

	change = catalog_change_begin(CATALOG_ADD_PARTITIONS, &table->object,
								  describe(table, partitions, storage));
	if (storage != NULL)
	{
		catalog_descriptor_intern(table->object.id, &descriptor);
		foreach(cell, partitions)
			((CatalogPartition *) lfirst(cell))->descriptor_id = descriptor.id;
	}

	if (if_not_exists)
		added = catalog_partitions_insert_absent(table, partitions);
	else
		catalog_partitions_insert(table, partitions);

	if (added == NIL)
		return NIL;
	if (added != partitions)
		change->payload = describe(table, added, storage);
	catalog_change_end(change);
	return added;
}

/* Returns how many were added. */
int64
catalog_add_partitions(CatalogName name, const CatalogPartitionBatch *batch,
					   bool if_not_exists)
{
	CatalogTable *table = catalog_table_open(name, CATALOG_ADD_PARTITIONS, false);
	List *partitions = catalog_partitions_prepare(table, batch, if_not_exists);

	return list_length(
		catalog_partitions_add(table, partitions, batch->storage, if_not_exists));
}
