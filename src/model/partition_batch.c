/*
 * partition_batch.c
 *		A list of partitions: its order, and its form in a query and in an event.
 */
#include "postgres.h"

#include "miscadmin.h"

#include "base/arrays.h"
#include "model/partition_scan.h"

static int
compare_keys(const ListCell *a, const ListCell *b)
{
	CHECK_FOR_INTERRUPTS();
	return catalog_key_compare(((CatalogPartition *) lfirst(a))->key,
							   ((CatalogPartition *) lfirst(b))->key);
}

/* list_sort() is not stable by itself. */
static int
compare_keys_stably(const ListCell *a, const ListCell *b)
{
	int order = compare_keys(a, b);

	return order != 0 ? order
					  : ((CatalogPartition *) lfirst(a))->position -
							((CatalogPartition *) lfirst(b))->position;
}

/*
 * Sorts by key, which also keeps overlapping batches from deadlocking, and keeps
 * the first of each.  Sets *repeat, if given, to one of the others or to NULL.
 */
List *
catalog_partitions_sort(List *partitions, CatalogPartition **repeat)
{
	int kept = 0;
	ListCell *cell;

	if (repeat != NULL)
		*repeat = NULL;
	foreach(cell, partitions)
		((CatalogPartition *) lfirst(cell))->position = foreach_current_index(cell);
	list_sort(partitions, compare_keys_stably);
	foreach(cell, partitions)
	{
		if (kept == 0 || compare_keys(list_nth_cell(partitions, kept - 1), cell) != 0)
			lfirst(list_nth_cell(partitions, kept++)) = lfirst(cell);
		else if (repeat != NULL)
			*repeat = lfirst(cell);
	}
	return list_truncate(partitions, kept);
}

/* Their keys, as a parameter of type bytea[]. */
CatalogArg
catalog_arg_keys(List *partitions)
{
	Datum *keys = palloc(list_length(partitions) * sizeof(Datum));
	ListCell *cell;

	foreach(cell, partitions)
		keys[foreach_current_index(cell)] =
			catalog_arg_key(((CatalogPartition *) lfirst(cell))->key).value;
	return catalog_arg_pointer(
		BYTEAARRAYOID,
		catalog_make_array(keys, NULL, list_length(partitions), BYTEAOID));
}

/* As many as one event takes, starting at this position. */
List *
catalog_partitions_slice(List *partitions, int start)
{
	return list_truncate(list_copy_tail(partitions, start),
						 CATALOG_PARTITIONS_PER_EVENT);
}

void
catalog_partitions_put_names(CatalogJson *json, const char *key, CatalogTable *table,
							 List *partitions)
{
	ListCell *cell;

	catalog_json_begin_array(json, key);
	foreach(cell, partitions)
	{
		CHECK_FOR_INTERRUPTS();
		catalog_json_put_text(json, NULL, catalog_partition_name(table, lfirst(cell)));
	}
	catalog_json_end_array(json);
}

static bool
has_properties(const CatalogPartition *partition)
{
	return partition->properties != NULL || catalog_partition_has_counters(partition);
}

/*
 * Starts the payload of a batch's event.  To keep that small, "locations" and
 * "properties" are there only if some partition has more than the default.
 */
CatalogJson *
catalog_partitions_payload(CatalogTable *table, List *partitions)
{
	CatalogJson *json = catalog_json_start();
	bool any_location = false;
	bool any_properties = false;
	ListCell *cell;

	catalog_partitions_put_names(json, "partitions", table, partitions);
	catalog_json_put_text(json, "table_location",
						  catalog_table_own_descriptor(table)->location);
	foreach(cell, partitions)
	{
		any_location |= catalog_partition_lies_elsewhere(table, lfirst(cell));
		any_properties |= has_properties(lfirst(cell));
	}

	if (any_location)
	{
		catalog_json_begin_array(json, "locations");
		foreach(cell, partitions)
			catalog_json_put_text(json, NULL,
								  catalog_partition_lies_elsewhere(table, lfirst(cell))
									  ? catalog_partition_location(table, lfirst(cell))
									  : NULL);
		catalog_json_end_array(json);
	}
	if (any_properties)
	{
		catalog_json_begin_array(json, "properties");
		foreach(cell, partitions)
		{
			if (!has_properties(lfirst(cell)))
			{
				catalog_json_put(json, NULL, NULL);
				continue;
			}
			catalog_json_begin_object(json, NULL);
			catalog_partition_put_properties(json, lfirst(cell));
			catalog_json_end_object(json);
		}
		catalog_json_end_array(json);
	}
	return json;
}
