/*
 * recover.c
 *		Making a table's partitions agree with its directories: MSCK REPAIR.
 *
 * A listing can take many minutes, so the table is locked only afterwards, to carry
 * out what was planned.  Writers go on meanwhile.  Since they make a directory before
 * they add its partition, one that existed before the listing began and was not found
 * by it is really gone; we drop no other.
 *
 * Directories are matched to partitions by location, not by name.  A partition that
 * was renamed, or that an engine stored with an odd value, thus keeps its directory.
 */
#include "postgres.h"

#include "miscadmin.h"
#include "utils/memutils.h"

#include "base/progress.h"
#include "base/text.h"
#include "lake/cache.h"
#include "lake/files.h"
#include "lake/recover.h"
#include "lake/recover_tree.h"
#include "lake/root.h"
#include "model/access.h"
#include "model/file_work.h"
#include "model/lock.h"
#include "model/upkeep.h"
#include "types/location.h"

typedef struct Plan
{
	CatalogRecovery result;
	CatalogRecoveryMode mode;
	char *location;
	CatalogPath directory;
	CatalogTree tree;
	MemoryContext context;
} Plan;

CatalogRecoveryMode
catalog_recovery_mode(const char *name)
{
	if (catalog_same_name(name, "add"))
		return CATALOG_RECOVER_ADD;
	if (catalog_same_name(name, "drop"))
		return CATALOG_RECOVER_DROP;
	if (catalog_same_name(name, "sync"))
		return CATALOG_RECOVER_SYNC;
	ereport(ERROR, (errcode(ERRCODE_INVALID_PARAMETER_VALUE),
					errmsg("unknown recovery mode \"%s\"", catalog_excerpt(name)),
					errhint("The modes are add, drop and sync.")));
}

static void
skip(Plan *plan, const char *partition_name, const char *location, const char *reason)
{
	CatalogSkipped *skipped = palloc(sizeof(CatalogSkipped));

	*skipped = (CatalogSkipped){partition_name, location, reason};
	plan->result.skipped = lappend(plan->result.skipped, skipped);
}

static void
skip_partition(Plan *plan, CatalogPartition *partition, const char *reason)
{
	CatalogTable *table = plan->result.table;

	skip(plan, catalog_partition_name(table, partition),
		 catalog_partition_location(table, partition), reason);
}

/* Where a partition lies within the table's directory; NULL if it is not there. */
static const char *
path_of(const Plan *plan, CatalogPartition *partition)
{
	CatalogTable *table = plan->result.table;
	char *location;

	if (!catalog_partition_lies_elsewhere(table, partition))
		return catalog_partition_name(table, partition);
	location = catalog_partition_location(table, partition);
	return location ? catalog_location_beneath(location, plan->location) : NULL;
}

/*
 * A local listing stops at symbolic links, which engines do follow.  Looking at the
 * path itself raises an error for one, rather than have its partition dropped.
 */
static bool
is_gone(const Plan *plan, const char *path)
{
	CatalogFile file;

	return !catalog_store_is_local(plan->directory.store) ||
		   !catalog_file_stat(catalog_path_child(plan->directory, path), &file);
}

/*
 * Notes that its directory is taken, or plans to drop it if it has none.  Most
 * partitions are where they should be, and nothing of those is kept.
 */
static bool
match_partition(CatalogTable *table, CatalogPartition *partition, void *arg)
{
	Plan *plan = arg;
	const char *name = catalog_partition_name(table, partition);
	const char *path = path_of(plan, partition);
	CatalogLeaf *leaf = path ? catalog_tree_find(&plan->tree, path) : NULL;
	bool may_drop = leaf == NULL && (plan->mode & CATALOG_RECOVER_DROP);
	bool is_elsewhere = may_drop && (path == NULL || !catalog_tree_covers(table, path));
	bool must_drop = may_drop && !is_elsewhere && is_gone(plan, path);
	MemoryContext previous = MemoryContextSwitchTo(plan->context);

	if (leaf != NULL)
		leaf->holder = strcmp(name, leaf->path) == 0 ? leaf->path : pstrdup(name);
	else if (is_elsewhere)
		skip_partition(plan, catalog_partition_copy(partition),
					   "the partition lives elsewhere");
	else if (must_drop)
		plan->result.dropped =
			lappend(plan->result.dropped, catalog_partition_copy(partition));
	MemoryContextSwitchTo(previous);
	return true;
}

/* The partition that a directory would be, unless it is taken or must be skipped. */
static CatalogPartition *
candidate(Plan *plan, CatalogLeaf *leaf)
{
	CatalogPartition *partition;
	char *location;

	if (leaf->holder != NULL && strcmp(leaf->holder, leaf->path) == 0)
		return NULL;
	partition = catalog_leaf_partition(plan->result.table, leaf);
	location = catalog_location_join(plan->location, leaf->path);

	if (leaf->holder != NULL)
	{
		if (partition != NULL && strcmp(partition->name, leaf->holder) != 0)
			skip(plan, partition->name, location,
				 psprintf("it is the location of partition \"%s\"", leaf->holder));
	}
	else if (partition == NULL)
		skip(plan, NULL, location, leaf->problem);
	else if (strlen(location) > CATALOG_MAX_LOCATION_BYTES)
		skip(plan, partition->name, location, "its location is too long");
	else
	{
		if (strcmp(partition->name, leaf->path) != 0)
			partition->location = location;
		else
			pfree(location);
		return partition;
	}
	return NULL;
}

/* Of the directories that spell one name, Hive's own spelling comes first. */
static int
compare_candidates(const ListCell *a, const ListCell *b)
{
	const CatalogPartition *first = lfirst(a);
	const CatalogPartition *second = lfirst(b);
	int order = catalog_key_compare(first->key, second->key);

	CHECK_FOR_INTERRUPTS();
	return order != 0 ? order
					  : strcmp(first->location ? first->location : "",
							   second->location ? second->location : "");
}

/* For keys in rising order: the partition of a sorted list that has it, or NULL. */
static CatalogPartition *
advance_to(List *partitions, int *position, CatalogKey key)
{
	for (; *position < list_length(partitions); ++*position)
	{
		CatalogPartition *partition = list_nth(partitions, *position);
		int order = catalog_key_compare(partition->key, key);

		if (order >= 0)
			return order == 0 ? partition : NULL;
	}
	return NULL;
}

/* Plans to add each candidate whose name no other directory or partition has. */
static void
choose_additions(Plan *plan, List *candidates)
{
	CatalogRecovery *result = &plan->result;
	List *distinct = catalog_partitions_sort(list_copy(candidates), NULL);
	List *stored = catalog_partitions_find(result->table, distinct);
	int next_stored = 0;
	int next_dropped = 0;
	int next_added = 0;
	ListCell *cell;

	foreach(cell, candidates)
	{
		CatalogPartition *partition = lfirst(cell);
		CatalogPartition *rival = advance_to(stored, &next_stored, partition->key);

		if (rival == NULL || advance_to(result->dropped, &next_dropped, partition->key))
			rival = advance_to(result->added, &next_added, partition->key);

		if (rival == NULL)
			result->added = lappend(result->added, partition);
		else if (!catalog_same_text(path_of(plan, rival), path_of(plan, partition)))
		{
			char *location = catalog_partition_location(result->table, rival);

			skip_partition(plan, partition,
						   location ? psprintf("its partition is at \"%s\"", location)
									: "its partition has no location");
		}
	}
}

static void
match_directories(Plan *plan)
{
	List *candidates = NIL;
	ListCell *cell;

	foreach(cell, plan->tree.leaves)
	{
		CatalogPartition *partition = candidate(plan, lfirst(cell));

		CHECK_FOR_INTERRUPTS();
		if (partition != NULL)
			candidates = lappend(candidates, partition);
	}
	if (plan->mode & CATALOG_RECOVER_ADD)
	{
		list_sort(candidates, compare_candidates);
		choose_additions(plan, candidates);
	}
	if (plan->mode & CATALOG_RECOVER_UNEXPIRED)
		plan->result.added =
			catalog_partitions_unexpired(plan->result.table, plan->result.added);
}

static void
make_plan(Plan *plan)
{
	CatalogTable *table = plan->result.table;

	/* This fixes the scan's snapshot, and so must come before the listing. */
	CatalogScan *scan = catalog_scan_begin(table, NULL, NULL);

	plan->tree = catalog_tree_walk(table, plan->directory);

	/* A volume that is not mounted is likelier than a table that has been emptied. */
	if (!plan->tree.exists && (plan->mode & CATALOG_RECOVER_DROP))
		ereport(ERROR,
				(errcode(ERRCODE_IO_ERROR),
				 errmsg("directory \"%s\" of table \"%s\" does not exist",
						plan->location, table->object.full_name),
				 errhint("If its files are really gone, use drop_partitions().")));
	if (!plan->tree.exists)
		skip(plan, NULL, plan->location, "the table's directory does not exist");

	catalog_scan_visit(scan, match_partition, plan);
	match_directories(plan);
}

static bool
same_keys(CatalogTable *a, CatalogTable *b)
{
	ListCell *first;
	ListCell *second;

	forboth(first, a->keys, second, b->keys)
	{
		CatalogColumn *before = lfirst(first);
		CatalogColumn *after = lfirst(second);

		if (strcmp(before->name, after->name) != 0 ||
			strcmp(before->type, after->type) != 0 ||
			before->nullable != after->nullable)
			return false;
	}
	return list_length(a->keys) == list_length(b->keys);
}

/* Locks the table.  A long listing is lost only to a change that it depended on. */
static CatalogTable *
open_table(const Plan *plan)
{
	CatalogTable *listed = plan->result.table;
	CatalogTable *table = (CatalogTable *) catalog_open_id(
		CATALOG_KIND_TABLE, listed->object.id, CATALOG_ADD_PARTITIONS);

	if (table == NULL || table->is_dropped || !same_keys(listed, table) ||
		!catalog_same_text(catalog_data_location(table, NULL), plan->location))
		catalog_report_conflict("table", listed->object.full_name,
								"It was dropped, moved or given other partition keys "
								"while its directory was being listed.");
	return table;
}

/* What it takes to write the rows and their event is freed before the next slice. */
static void
add_slice(Plan *plan, List *slice)
{
	MemoryContext scratch = AllocSetContextCreate(plan->context, "catalog recovery",
												  ALLOCSET_DEFAULT_SIZES);
	List *added;

	MemoryContextSwitchTo(scratch);
	added = catalog_partitions_add(plan->result.table, slice, NULL, true);
	MemoryContextSwitchTo(plan->context);
	plan->result.added = list_concat(plan->result.added, added);
	MemoryContextDelete(scratch);
}

static void
carry_out(Plan *plan)
{
	CatalogRecovery *result = &plan->result;
	List *planned = result->added;
	CatalogProgress progress = catalog_progress_start(
		"recovering", result->table->object.full_name, "partitions");
	CatalogTable *table;
	ListCell *cell;

	catalog_refresh_files(result->table, planned);
	if (planned == NIL && result->dropped == NIL)
		return;

	result->table = table = open_table(plan);
	result->dropped = catalog_partitions_drop_unchanged(table, result->dropped);

	foreach(cell, planned)
		((CatalogPartition *) lfirst(cell))->descriptor_id = table->descriptor_id;

	/* The directory of a purged partition stays until its files have been deleted. */
	catalog_work_require_none_for(table, planned);

	result->added = NIL;
	for (int done = 0; done < list_length(planned);
		 done += CATALOG_PARTITIONS_PER_EVENT)
	{
		if (done > 0)
		{
			catalog_progress_advance(&progress, CATALOG_PARTITIONS_PER_EVENT);
			catalog_table_require_unchanged(table);
		}
		add_slice(plan, catalog_partitions_slice(planned, done));
	}
}

static int
compare_locations(const ListCell *a, const ListCell *b)
{
	const char *first = ((CatalogSkipped *) lfirst(a))->location;
	const char *second = ((CatalogSkipped *) lfirst(b))->location;

	CHECK_FOR_INTERRUPTS();
	return strcmp(first ? first : "", second ? second : "");
}

/* A dry run only reads, so it needs just "select", and works on a standby. */
CatalogRecovery
catalog_recover_partitions(CatalogName name, CatalogRecoveryMode mode, bool dry_run)
{
	CatalogTable *table = dry_run
							  ? catalog_table_get(name)
							  : catalog_table_to_update(name, CATALOG_ADD_PARTITIONS);
	Plan plan = {.result.table = table, .mode = mode, .context = CurrentMemoryContext};

	(void) catalog_table_key_schema(table);
	plan.location = catalog_data_location(table, NULL);
	if (plan.location == NULL)
		ereport(ERROR,
				(errcode(ERRCODE_OBJECT_NOT_IN_PREREQUISITE_STATE),
				 errmsg("table \"%s\" has no location", table->object.full_name)));
	plan.directory =
		catalog_path_open(plan.location, catalog_acting_role(), CATALOG_SELECT);

	make_plan(&plan);
	if (!dry_run)
		carry_out(&plan);
	list_sort(plan.result.skipped, compare_locations);
	return plan.result;
}
