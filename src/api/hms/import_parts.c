/*
 * import_parts.c
 *		How a table's partitions, column statistics and constraints are imported.
 */
#include "postgres.h"

#include "api/hms/constraints.h"
#include "api/hms/import.h"
#include "api/hms/partition.h"
#include "api/hms/statistics.h"
#include "base/text.h"

/* Where the object of this name goes, or NULL.  A batch's names are in order. */
static void **
place_of(ThriftList names, void **objects, const char *name)
{
	char **found = bsearch((const void *) &name, names.items, names.count,
						   sizeof(char *), pg_qsort_strcmp);

	return found ? &objects[found - (char **) names.items] : NULL;
}

/* Ours need not have the keys, or be a table that can have partitions. */
static List *
local_keys(const ImportScope *scope)
{
	CatalogTable *table = (CatalogTable *) catalog_find(CATALOG_KIND_TABLE, scope->name,
														CATALOG_SEE_CURRENT);

	return table && table->metadata_location == NULL ? table->keys : NIL;
}

static void
list_partitions(HmsPeer *peer, const ImportScope *scope, ImportNameVisitor visit,
				void *arg)
{
	if (peer == scope->import->source || local_keys(scope) != NIL)
		(void) catalog_import_list(peer, IMPORT_LIST_PARTITIONS, scope->name, visit,
								   arg);
}

/* The partition's name, given another of its table's. */
static char *
name_like(const CatalogPartitionName *other, const HivePartition *partition)
{
	char **values = partition->values.items;
	StringInfoData name;

	initStringInfo(&name);
	for (int i = 0; i < other->count && other->count == partition->values.count; i++)
		catalog_partition_name_append_part(&name, i == 0, other->keys[i],
										   values[i][0] != '\0' ? values[i] : NULL);
	return name.data;
}

static void
fetch_partitions(HmsPeer *peer, const ImportScope *scope, ThriftList names,
				 void **objects)
{
	ThriftList found = catalog_import_get_partitions(peer, scope->name, names);
	CatalogPartitionName first;

	catalog_partition_name_parse(*(char **) names.items, &first);
	for (int i = 0; i < found.count; i++)
	{
		HivePartition *partition = (HivePartition *) found.items + i;
		void **place = place_of(names, objects, name_like(&first, partition));

		if (place != NULL)
			*place = partition;
	}
}

/* In key order, each with its position among the items. */
static List *
sought_of(CatalogTable *table, List *items)
{
	List *sought = NIL;
	ListCell *cell;

	foreach(cell, items)
		sought =
			lappend(sought, catalog_partition_of_name(
								table, ((ImportItem *) lfirst(cell))->record.name));
	return catalog_partitions_sort(sought, NULL);
}

static void
lock_partitions(const ImportScope *scope, List *items)
{
	CatalogTable *table =
		catalog_table_open(scope->name, CATALOG_ALTER_PARTITION, false);
	List *sought = sought_of(table, items);
	ListCell *cell;

	foreach(cell, sought)
		(void) catalog_partition_lock(table, lfirst(cell));
}

static void
create_partitions(const ImportScope *scope, List *items)
{
	CatalogTable *table =
		catalog_table_open(scope->name, CATALOG_ADD_PARTITIONS, false);
	HmsConverter *converter = catalog_hms_converter(table);
	List *partitions = NIL;
	ListCell *cell;

	foreach(cell, items)
		partitions =
			lappend(partitions, catalog_hms_new_partition(
									converter, ((ImportItem *) lfirst(cell))->source));
	(void) catalog_partitions_add(
		table, catalog_partitions_admit(table, partitions, false), NULL, false);
}

static void
update_partitions(const ImportScope *scope, List *items)
{
	CatalogTable *table =
		catalog_table_open(scope->name, CATALOG_ALTER_PARTITION, false);
	HmsConverter *converter = catalog_hms_converter(table);
	List *revisions = sought_of(table, items);
	ListCell *cell;

	foreach(cell, revisions)
	{
		CatalogPartition *key = lfirst(cell);
		HivePartition *given = ((ImportItem *) list_nth(items, key->position))->source;
		CatalogRevision *revision = palloc(sizeof(CatalogRevision));
		CatalogPartition *before = catalog_partition_lock(table, key);
		CatalogDescriptor *base =
			catalog_table_descriptor(table, before->descriptor_id);

		revision->before = before;
		revision->after = catalog_partition_edited(
			table, before, catalog_hms_partition_edit(converter, base, given));
		if (given->create_time != 0)
			revision->after->created_at = time_t_to_timestamptz(given->create_time);
		lfirst(cell) = revision;
	}
	catalog_revise_partitions(table, revisions);
}

static void
drop_partitions(const ImportScope *scope, List *items)
{
	CatalogTable *table =
		catalog_table_open(scope->name, CATALOG_DROP_PARTITIONS, false);

	(void) catalog_partitions_drop(table, sought_of(table, items), false, false);
}

const ImportKind catalog_import_partitions = {
	"partition",
	&catalog_hive_partition,
	.list = list_partitions,
	.fetch = fetch_partitions,
	.lock = lock_partitions,
	.create = create_partitions,
	.update = update_partitions,
	.drop = drop_partitions,
};

static int
compare_columns(const void *a, const void *b)
{
	return strcmp(((const HiveColumnStatistics *) a)->column,
				  ((const HiveColumnStatistics *) b)->column);
}

/* NULL if there are none. */
static HiveStatistics *
statistics_of(char *partition, ThriftList columns)
{
	HiveStatistics *statistics;

	if (columns.count == 0)
		return NULL;
	qsort(columns.items, columns.count, sizeof(HiveColumnStatistics), compare_columns);
	statistics = palloc(sizeof(HiveStatistics));
	*statistics = (HiveStatistics){
		.of_table = partition == NULL, .partition = partition, .columns = columns};
	return statistics;
}

/* The table's own go by the empty name, and are a batch by themselves. */
static void
fetch_statistics(HmsPeer *peer, const ImportScope *scope, ThriftList names,
				 void **objects)
{
	HiveStorage *storage = scope->table->storage;
	List *wanted = NIL;
	ThriftList columns;
	ThriftMap found;

	for (int i = 0; storage != NULL && i < storage->columns.count; i++)
		wanted = lappend(wanted, ((HiveField *) storage->columns.items)[i].name);
	if (wanted == NIL)
		return;
	columns = catalog_hms_text_list(wanted);
	if (**(char **) names.items == '\0')
	{
		*objects = statistics_of(
			NULL, catalog_import_get_statistics(peer, scope->name, columns));
		return;
	}

	found = catalog_import_get_partition_statistics(peer, scope->name, columns, names);
	for (int i = 0; i < found.count; i++)
	{
		char *name = ((char **) found.keys)[i];
		void **place = place_of(names, objects, name);

		if (place != NULL)
			*place = statistics_of(name, ((ThriftList *) found.values)[i]);
	}
}

static void
lock_statistics(const ImportScope *scope, List *items)
{
	(void) catalog_statistics_open(scope->name, true);
}

static void
create_statistics(const ImportScope *scope, List *items)
{
	List *levels = NIL;
	ListCell *cell;

	foreach(cell, items)
		levels = lappend(levels, ((ImportItem *) lfirst(cell))->source);
	catalog_hms_store_statistics(scope->name, levels, NULL, false);
}

static bool
has_column(const HiveStatistics *statistics, const HiveColumnStatistics *column)
{
	return statistics != NULL &&
		   bsearch(column, statistics->columns.items, statistics->columns.count,
				   sizeof(HiveColumnStatistics), compare_columns) != NULL;
}

/* Drops those of the columns for which the source has none. */
static void
drop_statistics(const ImportScope *scope, List *items)
{
	ListCell *cell;

	foreach(cell, items)
	{
		ImportItem *item = lfirst(cell);
		HiveStatistics *ours = item->local;
		HiveColumnStatistics *columns = ours->columns.items;

		for (int i = 0; i < ours->columns.count; i++)
		{
			if (!has_column(item->source, &columns[i]))
				(void) catalog_drop_statistics((CatalogStatisticsTarget){
					scope->name, ours->partition, columns[i].column,
					CATALOG_DEFAULT_ENGINE, .spare_partitions = ours->of_table});
		}
	}
}

const ImportKind catalog_import_statistics = {
	"statistics",
	&catalog_hive_statistics,
	.is_unlisted = true,
	.fetch = fetch_statistics,
	.lock = lock_statistics,
	.create = create_statistics,
	.drop = drop_statistics,
};

static int
compare_parts(const void *first, const void *second)
{
	const HiveConstraint *a = first;
	const HiveConstraint *b = second;
	int order = strcmp(a->name, b->name);

	return order != 0 ? order
					  : (a->position > b->position) - (a->position < b->position);
}

/* The parts of the foreign keys or of all the others, by name and position. */
static HiveConstraints
get_constraints(HmsPeer *peer, const ImportScope *scope, bool foreign_keys)
{
	HiveConstraints all = {0};

	for (HiveConstraintKind kind = 0; kind < HIVE_CONSTRAINT_KINDS; kind++)
	{
		ThriftList *list = &all.of_kind[kind];

		if ((kind == HIVE_FOREIGN_KEY) != foreign_keys)
			continue;
		*list = catalog_import_get_constraints(peer, scope->name, kind);
		for (int i = 0; i < list->count; i++)
		{
			HiveConstraint *part = (HiveConstraint *) list->items + i;

			part->name = catalog_fold(part->name ? part->name : "");
			if (part->parent_key != NULL)
				part->parent_key = catalog_fold(part->parent_key);
		}
		if (list->count > 1)
			qsort(list->items, list->count, sizeof(HiveConstraint), compare_parts);
	}
	return all;
}

static void
visit_constraints(HiveConstraints all, ImportNameVisitor visit, void *arg)
{
	for (HiveConstraintKind kind = 0; kind < HIVE_CONSTRAINT_KINDS; kind++)
	{
		for (int i = 0; i < all.of_kind[kind].count; i++)
			visit(((HiveConstraint *) all.of_kind[kind].items)[i].name, arg);
	}
}

/* Each object is a HiveConstraints with the parts of one constraint. */
static void
split_constraints(HiveConstraints all, ThriftList names, void **objects)
{
	for (HiveConstraintKind kind = 0; kind < HIVE_CONSTRAINT_KINDS; kind++)
	{
		for (int i = 0; i < all.of_kind[kind].count; i++)
		{
			HiveConstraint *part = (HiveConstraint *) all.of_kind[kind].items + i;
			void **place = place_of(names, objects, part->name);
			ThriftList *parts;

			if (place == NULL)
				continue;
			if (*place == NULL)
				*place = palloc0(sizeof(HiveConstraints));
			parts = &((HiveConstraints *) *place)->of_kind[kind];
			if (parts->count++ == 0)
				parts->items = part;
		}
	}
}

static void
list_constraints(HmsPeer *peer, const ImportScope *scope, ImportNameVisitor visit,
				 void *arg)
{
	visit_constraints(get_constraints(peer, scope, false), visit, arg);
}

static void
fetch_constraints(HmsPeer *peer, const ImportScope *scope, ThriftList names,
				  void **objects)
{
	split_constraints(get_constraints(peer, scope, false), names, objects);
}

static void
list_foreign_keys(HmsPeer *peer, const ImportScope *scope, ImportNameVisitor visit,
				  void *arg)
{
	visit_constraints(get_constraints(peer, scope, true), visit, arg);
}

static void
fetch_foreign_keys(HmsPeer *peer, const ImportScope *scope, ThriftList names,
				   void **objects)
{
	split_constraints(get_constraints(peer, scope, true), names, objects);
}

static void
lock_constraints(const ImportScope *scope, List *items)
{
	(void) catalog_table_open(scope->name, CATALOG_DROP_CONSTRAINT, false);
}

static void
create_constraints(const ImportScope *scope, List *items)
{
	ListCell *cell;

	foreach(cell, items)
		catalog_hms_add_constraints(((ImportItem *) lfirst(cell))->source,
									&scope->name);
}

static void
drop_constraints(const ImportScope *scope, List *items)
{
	ListCell *cell;

	foreach(cell, items)
		(void) catalog_drop_constraint(
			scope->name, ((ImportItem *) lfirst(cell))->record.name, false);
}

const ImportKind catalog_import_constraints = {
	"constraint",
	&catalog_hive_constraints,
	.list = list_constraints,
	.fetch = fetch_constraints,
	.lock = lock_constraints,
	.create = create_constraints,
	.drop = drop_constraints,
};

const ImportKind catalog_import_foreign_keys = {
	"foreign_key",
	&catalog_hive_constraints,
	.list = list_foreign_keys,
	.fetch = fetch_foreign_keys,
	.lock = lock_constraints,
	.create = create_constraints,
	.drop = drop_constraints,
};
