/*
 * partition_alter.c
 *		Changing one partition, and the checks of one who will change them all.
 */
#include "postgres.h"

#include "access/xact.h"
#include "miscadmin.h"

#include "base/error.h"
#include "model/lock.h"
#include "model/partition_revise.h"
#include "model/partition_scan.h"

/* Finds a partition of a table that is open for writing, and locks its row. */
CatalogPartition *
catalog_partition_lock(CatalogTable *table, CatalogPartition *sought)
{
	for (;;)
	{
		CatalogPartition *partition = catalog_partition_find(table, sought);

		if (partition == NULL)
			catalog_partition_report_missing(table, sought);
		if (catalog_lock_row("partitions", &partition->row, CATALOG_LOCK_EXCLUSIVE))
			return partition;
		if (IsolationUsesXactSnapshot())
			catalog_report_conflict("partition", sought->name, NULL);
		CHECK_FOR_INTERRUPTS();
	}
}

CatalogPartition *
catalog_partition_open(CatalogTable *table, const char *name)
{
	return catalog_partition_lock(table, catalog_partition_sought(table, name));
}

void
catalog_alter_partition(CatalogName name, const char *partition_name,
						CatalogPartitionOptions options)
{
	CatalogTable *table = catalog_table_open(name, CATALOG_ALTER_PARTITION, false);
	CatalogRevision revision = {.before =
									catalog_partition_open(table, partition_name)};
	CatalogDescriptor descriptor = catalog_altered_descriptor(
		table, revision.before->descriptor_id, options.storage);

	if (!catalog_json_equal(descriptor.storage,
							catalog_table_descriptor(table, descriptor.id)->storage))
		catalog_descriptor_intern(table->object.id, &descriptor);
	revision.after = catalog_partition_edited(
		table, revision.before,
		(CatalogPartitionEdit){.location = options.location,
							   .properties = options.properties,
							   .merge_properties = true,
							   .descriptor_id = descriptor.id});
	catalog_revise_partitions(table, list_make1(&revision));
}

void
catalog_rename_partition(CatalogName name, const char *old_name, const char *new_name)
{
	CatalogTable *table = catalog_table_open(name, CATALOG_RENAME_PARTITION, false);
	CatalogRevision revision = {.before = catalog_partition_open(table, old_name)};

	revision.after = catalog_partition_edited(
		table, revision.before,
		(CatalogPartitionEdit){.name = unconstify(char *, new_name)});
	if (!catalog_revision_renames(&revision))
		catalog_partition_report_duplicate(table, revision.after);
	catalog_revise_partitions(table, list_make1(&revision));
}

/* Has it any, live or dropped?  The caller must hold the exclusive lock. */
bool
catalog_table_has_partitions(CatalogTable *table)
{
	return table->keys != NIL &&
		   (catalog_partitions_exist_now(table, NULL) ||
			catalog_query(CATALOG_SEE_LATEST,
						  "SELECT FROM catalog_internal.dropped_partitions"
						  " WHERE table_id = $1 LIMIT 1",
						  catalog_arg_id(table->object.id)) != NIL);
}

/* Stands for the set of row versions that hold the partitions, live and dropped. */
static int64
fingerprint(const CatalogTable *table, CatalogSight sight)
{
	return catalog_next_int8(catalog_query_row(
		sight,
		"SELECT bit_xor(hash) FROM ("
		"  SELECT hashtidextended(ctid, 0) FROM catalog_internal.partitions"
		"  WHERE table_id = $1 UNION ALL"
		"  SELECT hashtidextended(ctid, 1) FROM catalog_internal.dropped_partitions"
		"  WHERE table_id = $1) r (hash)",
		catalog_arg_id(table->object.id)));
}

/*
 * For one who holds the exclusive lock, and will rewrite all the partitions.  An
 * old snapshot would miss some.  Using the latest is no cure: the transaction would
 * go on to see its own versions of those rows beside the ones in its snapshot.
 */
void
catalog_partitions_require_current(const CatalogTable *table)
{
	if (IsolationUsesXactSnapshot() && fingerprint(table, CATALOG_SEE_CURRENT) !=
										   fingerprint(table, CATALOG_SEE_LATEST))
		catalog_report_conflict("table", table->object.full_name, NULL);
}
