/*
 * partition_exchange.c
 *		Handing partitions from one table to another.
 *
 * To listeners and readers of events this is a drop and an add.  The drop cannot be
 * undone, since the files go with the partition.
 */
#include "postgres.h"

#include "base/text.h"
#include "model/access.h"
#include "model/change.h"
#include "model/partition_exchange.h"
#include "model/partition_row.h"
#include "model/statistics.h"

static CatalogTable *
open_managed(CatalogName name, CatalogAction action)
{
	CatalogTable *table = catalog_table_open(name, action, false);

	(void) catalog_table_key_schema(table);
	if (table->type != CATALOG_MANAGED_TABLE ||
		catalog_table_own_descriptor(table)->location == NULL)
		ereport(ERROR,
				(errcode(ERRCODE_WRONG_OBJECT_TYPE),
				 errmsg("cannot exchange partitions of table \"%s\"",
						table->object.full_name),
				 errdetail(
					 "Files move only between managed tables that have a location.")));
	return table;
}

/* One type can have several spellings. */
static bool
same_type(const char *a, const char *b)
{
	CatalogType *first = catalog_type_try_parse(a);
	CatalogType *second = catalog_type_try_parse(b);

	return catalog_same_name(first ? catalog_type_to_string(first) : a,
							 second ? catalog_type_to_string(second) : b);
}

static bool
same_names_and_types(List *a, List *b)
{
	if (list_length(a) != list_length(b))
		return false;
	for (int i = 0; i < list_length(a); i++)
	{
		CatalogColumn *first = list_nth(a, i);
		CatalogColumn *second = list_nth(b, i);

		if (!catalog_same_name(first->name, second->name) ||
			!same_type(first->type, second->type))
			return false;
	}
	return true;
}

/* Locks the two tables, in the order of their ids, and checks that they are alike. */
void
catalog_exchange_open(CatalogName source_name, CatalogName target_name,
					  CatalogTable **source, CatalogTable **target)
{
	int64 target_id = catalog_find_existing(CATALOG_KIND_TABLE, target_name)->id;
	bool target_first =
		target_id < catalog_find_existing(CATALOG_KIND_TABLE, source_name)->id;

	if (target_first)
		*target = open_managed(target_name, CATALOG_ADD_PARTITIONS);
	*source = open_managed(source_name, CATALOG_DROP_PARTITIONS);
	if (!target_first)
		*target = open_managed(target_name, CATALOG_ADD_PARTITIONS);

	/* The source loses the rows for good, and the target's readers get to see them. */
	catalog_require(&(*source)->object, CATALOG_DROP);
	catalog_require(&(*source)->object, CATALOG_SELECT);
	if ((*source)->object.id == (*target)->object.id)
		ereport(ERROR, (errcode(ERRCODE_INVALID_PARAMETER_VALUE),
						errmsg("table \"%s\" cannot exchange partitions with itself",
							   (*source)->object.full_name)));
	if (!same_names_and_types((*source)->keys, (*target)->keys) ||
		!same_names_and_types(catalog_table_columns(*source),
							  catalog_table_columns(*target)))
		ereport(
			ERROR,
			(errcode(ERRCODE_DATATYPE_MISMATCH),
			 errmsg(
				 "tables \"%s\" and \"%s\" differ in their columns or partition keys",
				 (*source)->object.full_name, (*target)->object.full_name)));
}

/*
 * "leaving" are locked partitions of the source, in key order, and "arriving" are new
 * ones of the target with the same values.  The caller moves the files.
 */
void
catalog_partitions_exchange(CatalogTable *source, List *leaving, CatalogTable *target,
							List *arriving)
{
	CatalogJson *payload = catalog_partitions_payload(source, leaving);
	CatalogChange *change;

	catalog_json_put_bool(payload, "purge", false);
	catalog_json_put_text(payload, "moved_to", target->object.full_name);
	change = catalog_change_begin(CATALOG_DROP_PARTITIONS, &source->object,
								  catalog_json_finish(payload));
	catalog_statistics_drop_partitions(source,
									   catalog_partitions_delete(source, leaving));
	catalog_change_end(change);

	catalog_table_require_unchanged(target);
	(void) catalog_partitions_add(
		target, catalog_partitions_admit(target, list_copy(arriving), false), NULL,
		false);
}
