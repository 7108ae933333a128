/*
 * replica_partitions.c
 *		Making a table's partitions and statistics what an export says they are.
 *
 * A row either names the partitions that are gone, or has all that there are in a
 * range of keys.  Both catalogs order keys alike, so a table of any size is compared
 * one row at a time.  The row of the table came first, and locked it exclusively.
 */
#include "postgres.h"

#include "miscadmin.h"
#include "utils/memutils.h"

#include "model/change.h"
#include "model/partition_revise.h"
#include "model/partition_scan.h"
#include "model/replica_apply.h"
#include "types/location.h"

#define PARTITIONS_PER_DROP 1000

/* One of a row's layouts. */
typedef struct Layout
{
	int64 descriptor_id;

	/* The source's location, if the map may treat its partitions differently. */
	char *split_location;
} Layout;

static Layout *
store_layout(const CatalogReplica *replica, CatalogTable *table, Jsonb *json)
{
	CatalogLayout wanted = catalog_replica_layout(replica, json);
	char *base = catalog_export_text(json, "location", false);
	CatalogDescriptor descriptor = {.id = table->descriptor_id,
									.location = wanted.location,
									.storage = wanted.storage};
	Layout *layout = palloc0(sizeof(Layout));
	int64 id = table->object.id;
	ListCell *cell;

	if (!catalog_json_equal(
			catalog_layout_to_json(wanted),
			catalog_layout_to_json(catalog_layout_of(table, table->descriptor_id))))
	{
		descriptor.columns_id = catalog_column_list_intern(id, wanted.columns);
		descriptor.engine_columns_id =
			catalog_column_list_intern(id, wanted.engine_columns);
		catalog_descriptor_intern(id, &descriptor);
	}
	layout->descriptor_id = descriptor.id;

	foreach(cell, base ? replica->prefixes : NIL)
	{
		char *prefix = ((CatalogJsonMember *) lfirst(cell))->key;

		if (catalog_location_within(prefix, base) &&
			!catalog_location_same(prefix, base))
			layout->split_location = base;
	}
	return layout;
}

static CatalogPartition *
exported_partition(const CatalogReplica *replica, CatalogTable *table, List *layouts,
				   Jsonb *json)
{
	CatalogPartition *partition =
		catalog_partition_of_name(table, catalog_export_text(json, "name", true));
	int64 number =
		catalog_json_get(json, "layout") ? catalog_export_int(json, "layout") : 0;
	char *location = catalog_export_text(json, "location", false);
	Jsonb *properties = catalog_export_object(json, "properties", false);
	Layout *layout;

	if (number < 0 || number >= list_length(layouts))
		ereport(ERROR, (errcode(ERRCODE_INVALID_PARAMETER_VALUE),
						errmsg("invalid export: partition \"%s\" has no layout",
							   partition->name)));
	layout = list_nth(layouts, (int) number);
	partition->descriptor_id = layout->descriptor_id;
	partition->created_at = catalog_export_time(json, "created_at");
	partition->engine_fields = catalog_export_object(json, "engine_fields", false);

	if (location == NULL && layout->split_location != NULL)
		location = catalog_location_join(layout->split_location, partition->name);
	if (location != NULL)
		catalog_partition_set_location(table, partition,
									   catalog_replica_location(replica, location));
	if (properties != NULL)
		catalog_partition_alter_properties(partition, properties);
	return partition;
}

static int
compare_partitions(const void *a, const void *b)
{
	return catalog_key_compare(
		((CatalogPartition *) lfirst((const ListCell *) a))->key,
		((CatalogPartition *) lfirst((const ListCell *) b))->key);
}

/* The one of a sorted list that has this partition's key, or NULL. */
static CatalogPartition *
namesake(List *sorted, CatalogPartition *partition)
{
	ListCell key = {.ptr_value = partition};
	ListCell *found = sorted == NIL
						  ? NULL
						  : bsearch(&key, list_head(sorted), list_length(sorted),
									sizeof(ListCell), compare_partitions);

	return found ? lfirst(found) : NULL;
}

static CatalogKey *
bound(CatalogTable *table, Jsonb *range, const char *which)
{
	char *name = catalog_export_text(range, which, false);

	return name ? &catalog_partition_of_name(table, name)->key : NULL;
}

/* Drops what lies in the range and is not wanted. */
static void
clear_range(CatalogTable *table, Jsonb *range, List *wanted)
{
	CatalogKey *through = bound(table, range, "through");
	CatalogScan *scan = catalog_scan_begin(table, NULL, bound(table, range, "after"));
	MemoryContext scratch = AllocSetContextCreate(CurrentMemoryContext, "catalog range",
												  ALLOCSET_DEFAULT_SIZES);
	MemoryContext previous = MemoryContextSwitchTo(scratch);

	for (bool more = true; more; MemoryContextReset(scratch))
	{
		List *unwanted = NIL;

		while (more && list_length(unwanted) < PARTITIONS_PER_DROP)
		{
			CatalogPartition *stored = catalog_scan_next(scan);

			more = stored != NULL &&
				   (through == NULL || catalog_key_compare(stored->key, *through) <= 0);
			if (more && namesake(wanted, stored) == NULL)
				unwanted = lappend(unwanted, stored);
		}
		if (unwanted != NIL)
			catalog_drop_claimed_partitions(table, unwanted);
	}
	MemoryContextSwitchTo(previous);
	MemoryContextDelete(scratch);
	catalog_scan_end(scan);
}

static void
drop_named(CatalogTable *table, List *names)
{
	ListCell *cell;

	foreach(cell, names)
		lfirst(cell) = catalog_partition_of_name(table, lfirst(cell));
	if (names != NIL)
		(void) catalog_partitions_drop(table, names, true, false);
}

static void
add_or_alter(CatalogTable *table, List *wanted)
{
	List *stored = catalog_partitions_find(table, wanted);
	List *added = NIL;
	List *revisions = NIL;
	ListCell *cell;

	foreach(cell, wanted)
	{
		CatalogPartition *before = namesake(stored, lfirst(cell));

		if (before == NULL)
			added = lappend(added, lfirst(cell));
		else
		{
			revisions = lappend(revisions, palloc(sizeof(CatalogRevision)));
			*(CatalogRevision *) llast(revisions) =
				(CatalogRevision){before, lfirst(cell)};
		}
	}
	catalog_revise_partitions(table, revisions);
	catalog_table_require_unchanged(table);
	(void) catalog_partitions_add(table, added, NULL, false);
}

void
catalog_replica_apply_partitions(CatalogReplica *replica, Jsonb *row)
{
	List *layouts = catalog_export_objects(row, "layouts");
	List *partitions = catalog_export_objects(row, "partitions");
	Jsonb *range = catalog_export_object(row, "range", false);
	List *statistics = NIL;
	CatalogTable *table;
	bool has_statistics;
	ListCell *cell;

	if (replica->table_id == 0)
		ereport(ERROR, (errcode(ERRCODE_INVALID_PARAMETER_VALUE),
						errmsg("invalid export: partitions come before any table")));
	table = catalog_replica_open(replica->table_id, CATALOG_ADD_PARTITIONS);
	(void) catalog_table_key_schema(table);
	has_statistics =
		catalog_statistics_next_key(table, CATALOG_SEE_CURRENT, &CATALOG_TABLE_LEVEL);

	foreach(cell, layouts)
		lfirst(cell) = store_layout(replica, table, lfirst(cell));
	foreach(cell, partitions)
	{
		List *columns = catalog_export_statistics(lfirst(cell));

		CHECK_FOR_INTERRUPTS();
		lfirst(cell) = exported_partition(replica, table, layouts, lfirst(cell));
		if (columns == NIL && !has_statistics)
			continue;
		statistics = lappend(statistics, palloc(sizeof(CatalogReplicaStatistics)));
		*(CatalogReplicaStatistics *) llast(statistics) =
			(CatalogReplicaStatistics){lfirst(cell), columns};
	}
	partitions = catalog_partitions_admit(table, partitions, false);

	if (range != NULL)
		clear_range(table, range, partitions);
	drop_named(table, catalog_export_texts(row, "dropped"));
	add_or_alter(table, partitions);
	catalog_replica_set_statistics(table, statistics);
}

static CatalogKey
key_of(const CatalogReplicaStatistics *level)
{
	return level->partition ? level->partition->key : CATALOG_TABLE_LEVEL;
}

/* Carries out a List of CatalogReplicaStatistics, with one event if any differ. */
void
catalog_replica_set_statistics(CatalogTable *table, List *levels)
{
	CatalogJson *payload = catalog_json_start();
	CatalogNameMap *known;
	CatalogChange *change;
	List *changed = NIL;
	ListCell *cell;

	catalog_json_begin_array(payload, "partitions");
	foreach(cell, levels)
	{
		CatalogReplicaStatistics *level = lfirst(cell);
		List *stored = catalog_statistics_read(table, key_of(level));

		if (catalog_json_equal(catalog_statistics_to_json(stored),
							   catalog_statistics_to_json(level->columns)))
			continue;
		changed = lappend(changed, level);
		catalog_json_put_text(payload, NULL,
							  level->partition ? level->partition->name : NULL);
	}
	catalog_json_end_array(payload);
	if (changed == NIL)
		return;

	known = catalog_definition_map(catalog_table_definition(table));
	change = catalog_change_begin(CATALOG_SET_COLUMN_STATISTICS, &table->object,
								  catalog_json_finish(payload));
	foreach(cell, changed)
	{
		CatalogReplicaStatistics *level = lfirst(cell);

		for (int i = 0; i < list_length(level->columns); i++)
		{
			CatalogColumnStatistics *column = list_nth(level->columns, i);

			column->column_name = catalog_mapped_column(table->object.full_name, known,
														column->column_name)
									  ->name;
		}
		catalog_execute("DELETE FROM catalog_internal.column_statistics"
						" WHERE table_id = $1 AND key = $2",
						catalog_arg_id(table->object.id),
						catalog_arg_key(key_of(level)));
		catalog_statistics_write(table, level->partition, level->columns);
	}
	catalog_change_end(change);
}
