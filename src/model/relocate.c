/*
 * relocate.c
 *		Rewriting locations after a lake has moved.
 *
 * Dropped tables and partitions move too, so that an undrop finds its files, but
 * they are not counted.  No file is read or written.
 */
#include "postgres.h"

#include "access/xact.h"
#include "utils/memutils.h"

#include "base/error.h"
#include "base/json.h"
#include "model/access.h"
#include "model/file_work.h"
#include "model/history.h"
#include "model/lock.h"
#include "model/partition_chunk.h"
#include "model/partition_row.h"
#include "model/partition_scan.h"
#include "model/pointer.h"
#include "model/relocate.h"
#include "types/location.h"

typedef struct Relocation
{
	CatalogAction action;
	const char *old_prefix;
	const char *new_prefix;
	bool dry_run;
	bool write;	  /* false while we only look at a table */
	bool changed; /* is there anything to write for this table? */
	int64 count;  /* of its live partitions that move */
} Relocation;

static char *
rebase(const void *arg, const char *location)
{
	const Relocation *relocation = arg;

	return catalog_location_rebase(location, relocation->old_prefix,
								   relocation->new_prefix);
}

/* Returns whether the partition's own row must change, and sets *moves. */
static bool
move_partition(Relocation *relocation, CatalogTable *table, CatalogPartition *partition,
			   bool *moves)
{
	char *moved = rebase(relocation, catalog_partition_location(table, partition));
	char *base = catalog_table_descriptor(table, partition->descriptor_id)->location;

	*moves = moved != NULL;
	if (moved == NULL ||
		(partition->location == NULL && rebase(relocation, base) != NULL))
		return false;
	partition->location = moved;
	relocation->changed = true;
	return true;
}

static bool
visit_partition(CatalogTable *table, CatalogPartition *partition, void *arg)
{
	Relocation *relocation = arg;
	bool moves;

	if (move_partition(relocation, table, partition, &moves) && relocation->write)
		catalog_partition_update(table, partition);
	relocation->count += moves;
	return true;
}

static void
visit_chunk(CatalogTable *table, CatalogChunk *chunk, void *arg)
{
	Relocation *relocation = arg;
	bool changed = false;
	bool moves;
	ListCell *cell;

	foreach(cell, chunk->partitions)
		changed |= move_partition(relocation, table, lfirst(cell), &moves);
	if (changed && relocation->write)
		catalog_chunk_update(table, chunk);
}

/* Spark repeats a table's location among its SerDe's properties. */
Jsonb *
catalog_relocate_storage(Jsonb *storage, CatalogRebase move, const void *arg)
{
	Jsonb *properties = catalog_json_get_jsonb(storage, "serde_properties");
	char *path = move(arg, catalog_json_get_text(properties, "path"));
	Jsonb *skewed = catalog_json_get_jsonb(storage, "skewed_locations");
	CatalogJson *json = catalog_json_start();

	catalog_json_put_members(json, storage);
	if (path != NULL)
	{
		catalog_json_begin_object(json, "serde_properties");
		catalog_json_put_members(json, properties);
		catalog_json_put_text(json, "path", path);
		catalog_json_end_object(json);
	}
	if (skewed != NULL)
	{
		List *locations = catalog_json_members(&skewed->root);
		ListCell *cell;

		catalog_json_begin_array(json, "skewed_locations");
		foreach(cell, locations)
		{
			char *location =
				catalog_json_scalar_text(&((CatalogJsonMember *) lfirst(cell))->value);
			char *moved = move(arg, location);

			catalog_json_put_text(json, NULL, moved ? moved : location);
		}
		catalog_json_end_array(json);
	}
	return catalog_json_finish(json);
}

/* Descriptors go last, since partitions' old locations are derived from them. */
static void
visit_table(Relocation *relocation, CatalogTable *table)
{
	List *descriptors = catalog_descriptors_of(table->object.id, table->object.sight);
	ListCell *cell;

	relocation->changed = false;
	relocation->count = 0;
	if (table->keys != NIL)
	{
		catalog_scan_visit(catalog_scan_begin(table, NULL, NULL), visit_partition,
						   relocation);
		catalog_chunks_visit(table, visit_chunk, relocation);
	}

	foreach(cell, descriptors)
	{
		CatalogDescriptor *descriptor = lfirst(cell);
		char *location = rebase(relocation, descriptor->location);
		Jsonb *storage =
			catalog_relocate_storage(descriptor->storage, rebase, relocation);

		if (location == NULL && catalog_json_equal(storage, descriptor->storage))
			continue;
		relocation->changed = true;
		descriptor->location = location ? location : descriptor->location;
		descriptor->storage = storage;
		if (relocation->write)
			catalog_descriptor_update(descriptor);
	}
}

static Jsonb *
describe(const Relocation *relocation)
{
	CatalogJson *json = catalog_json_start();

	catalog_json_put_text(json, "old_prefix", relocation->old_prefix);
	catalog_json_put_text(json, "new_prefix", relocation->new_prefix);
	return catalog_json_finish(json);
}

static int64
relocate_table(Relocation *relocation, CatalogTable *table)
{
	char *pointer = rebase(relocation, table->metadata_location);
	bool moves = pointer != NULL ||
				 rebase(relocation, catalog_table_own_descriptor(table)->location);

	if (!relocation->dry_run)
		catalog_partitions_require_current(table);
	relocation->write = false;
	visit_table(relocation, table);

	if (!relocation->dry_run && (relocation->changed || moves))
	{
		CatalogChange *change = catalog_change_begin(relocation->action, &table->object,
													 describe(relocation));

		relocation->write = true;
		visit_table(relocation, table);
		if (pointer != NULL)
			catalog_pointer_write(table, pointer, "relocate");
		else if (moves)
			catalog_history_note_change(table, relocation->action, change->payload);
		catalog_table_touch(table);
		catalog_change_end(change);
	}
	return table->is_dropped ? 0 : moves + relocation->count;
}

static int64
relocate_namespace(const Relocation *relocation, CatalogNamespace *space)
{
	CatalogNamespaceOptions changes = {.location =
										   rebase(relocation, space->options.location)};

	if (changes.location != NULL && !relocation->dry_run)
		catalog_alter_namespace(space, changes, CATALOG_RELOCATE);
	return changes.location != NULL;
}

static int64
relocate_object(Relocation *relocation, CatalogObject *object)
{
	CatalogSubject subject;
	int64 count;

	if (object->kind != CATALOG_KIND_TABLE)
		return relocate_namespace(relocation, (CatalogNamespace *) object);

	catalog_subject_begin(&subject, "table", object->full_name);
	count = relocate_table(relocation, (CatalogTable *) object);
	catalog_subject_end(&subject);
	return count;
}

/* The kind and id of each namespace that is at such a location, in lock order. */
static List *
candidate_namespaces(const char *prefix)
{
	return catalog_query_bulk(
		CATALOG_SEE_LATEST,
		"SELECT CASE WHEN id = catalog_id THEN 'catalog' ELSE 'database' END, id"
		" FROM catalog_internal.namespaces"
		" WHERE catalog_internal.location_within(location, $1) ORDER BY 1, 2",
		catalog_arg_text(prefix));
}

/* The same for each table that may hold one. */
static List *
candidate_tables(const char *prefix)
{
	return catalog_query_bulk(
		CATALOG_SEE_LATEST,
		"SELECT 'table', id FROM (SELECT id FROM catalog_internal.tables"
		" WHERE catalog_internal.location_within(metadata_location, $1)"
		" UNION SELECT table_id FROM catalog_internal.descriptors"
		" WHERE catalog_internal.location_within(location, $1)"
		"  OR catalog_internal.location_within($1, location)"
		"  OR catalog_internal.location_within(storage #>> '{serde_properties,path}', $1)"
		"  OR storage ? 'skewed_locations'"
		" UNION SELECT table_id FROM catalog_internal.partitions"
		" WHERE location IS NOT NULL AND catalog_internal.location_within(location, $1)"
		" UNION SELECT table_id FROM catalog_internal.dropped_partitions"
		" WHERE starts_with(common_location, $2) OR starts_with($2, common_location)) t"
		" ORDER BY id",
		catalog_arg_text(prefix), catalog_arg_text(catalog_location_canonical(prefix)));
}

static int64
relocate_all(Relocation *relocation, List *candidates)
{
	MemoryContext scratch = AllocSetContextCreate(
		CurrentMemoryContext, "catalog relocate", ALLOCSET_DEFAULT_SIZES);
	MemoryContext previous = MemoryContextSwitchTo(scratch);
	int64 count = 0;
	ListCell *cell;

	foreach(cell, candidates)
	{
		CatalogKind kind = catalog_kind_from_noun(catalog_next_text(lfirst(cell)));
		int64 id = catalog_next_int8(lfirst(cell));
		CatalogObject *object = relocation->dry_run
									? catalog_find_id(kind, id, CATALOG_SEE_CURRENT)
									: catalog_open_id(kind, id, CATALOG_RELOCATE);

		if (object != NULL)
			count += relocate_object(relocation, object);
		else if (!relocation->dry_run && IsolationUsesXactSnapshot())
			catalog_report_conflict("location", relocation->old_prefix, NULL);
		MemoryContextReset(scratch);
	}
	MemoryContextSwitchTo(previous);
	MemoryContextDelete(scratch);
	return count;
}

/* Returns how many catalogs, databases, tables and partitions move. */
int64
catalog_relocate(const char *old_prefix, const char *new_prefix, bool dry_run)
{
	Relocation relocation = {.action = CATALOG_RELOCATE,
							 .old_prefix = old_prefix,
							 .new_prefix = new_prefix,
							 .dry_run = dry_run};
	int64 count;

	catalog_require_administrator("relocate");
	catalog_location_check(old_prefix);
	catalog_location_check(new_prefix);

	/* Pending work would stay behind, without the claims that hold it in check. */
	if (!dry_run)
	{
		catalog_work_require_none_at(old_prefix);
		catalog_work_require_none_at(new_prefix);
	}

	/* Locking a database waits for those creating tables in it, so those come after. */
	count = relocate_all(&relocation, candidate_namespaces(old_prefix));
	return count + relocate_all(&relocation, candidate_tables(old_prefix));
}

/*
 * Gives a table that is open for CATALOG_MOVE_TABLE a new location, and records
 * that its files must follow.  Returns the id of that work.
 */
int64
catalog_relocate_managed_table(CatalogTable *table, char *location)
{
	char *old_location = catalog_table_own_descriptor(table)->location;
	Relocation relocation = {.action = CATALOG_MOVE_TABLE,
							 .old_prefix = old_location,
							 .new_prefix = location};
	int64 id;

	if (table->type != CATALOG_MANAGED_TABLE)
		ereport(ERROR,
				(errcode(ERRCODE_WRONG_OBJECT_TYPE),
				 errmsg("\"%s\" is not a managed table", table->object.full_name),
				 errdetail("The catalog never moves an external table's files.")));
	catalog_location_check(location);
	id = catalog_work_move(table, old_location, location);
	(void) relocate_object(&relocation, &table->object);
	return id;
}
