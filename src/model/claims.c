/*
 * claims.c
 *		Whose files a location may hold, besides those of the object that is going.
 *
 * A live or undroppable table or partition claims its location, all beneath it and
 * all above it.  A database claims only its location and what is above.  A dropped
 * object has given its claim up to one that was created later on the very same
 * path.  Reads use the latest snapshot: a claim that we missed could cost files.
 *
 * The claim of an imported table stands for the old metastore, which may still be
 * serving its files.  So it outlasts a drop, and holds against the table itself.
 */
#include "postgres.h"

#include "miscadmin.h"

#include "base/arrays.h"
#include "base/text.h"
#include "model/file_work.h"
#include "model/partition_chunk.h"
#include "model/partition_scan.h"
#include "model/place.h"
#include "types/location.h"

/* One table's intents, sorted by their canonical locations. */
typedef struct Doomed
{
	char *path;
	CatalogWork *work;
	const char *owner; /* a live partition that has no claim against it; or NULL */
} Doomed;

typedef struct DoomedSet
{
	Doomed *items;
	int count;
	TimestampTz dropped_at; /* of the partitions being visited; DT_NOEND if live */
} DoomedSet;

static void check_own_table(DoomedSet *set, int64 table_id);

/* Is the table partitioned, with no partition that overlaps the location? */
static bool
has_nothing_at(int64 table_id, const char *location)
{
	CatalogTable *table = (CatalogTable *) catalog_table_fetch(
		CATALOG_KIND_TABLE, NULL, table_id, CATALOG_SEE_LATEST);
	CatalogWork probe = {.object_created_at = DT_NOBEGIN};
	Doomed item = {catalog_location_canonical(location), &probe};

	if (table == NULL || table->keys == NIL)
		return false;
	check_own_table(&(DoomedSet){&item, 1, DT_NOEND}, table_id);
	return probe.objection == NULL;
}

/*
 * The ids of the tables that share a directory with a partition that moves, but lose
 * nothing by it.  A delete gets no such leave: they might yet recover those files.
 */
static CatalogArg
bystanders(const CatalogWork *work, const char *location)
{
	List *rows = NIL;
	Datum *ids;
	int count = 0;
	ListCell *cell;

	if (work->kind == CATALOG_WORK_MOVE_PARTITION)
		rows =
			catalog_query(CATALOG_SEE_LATEST,
						  "SELECT DISTINCT table_id FROM catalog_internal.descriptors"
						  " WHERE table_id <> $3 AND " CATALOG_LOCATION_OVERLAPS,
						  catalog_arg_text(location), catalog_arg_ancestors(location),
						  catalog_arg_id(work->table_id));
	ids = palloc_array(Datum, list_length(rows));
	foreach(cell, rows)
	{
		int64 id = catalog_next_int8(lfirst(cell));

		if (has_nothing_at(id, location))
			ids[count++] = Int64GetDatum(id);
	}
	return catalog_arg_int8s(ids, count);
}

/* The reports are seen by the actor, who may not know of the claimant. */
static const char *
claim_by_another(const CatalogWork *work, const char *location, TimestampTz since)
{
	CatalogRow *row = catalog_query_row(
		CATALOG_SEE_LATEST,
		"SELECT 'It holds the location of a database or catalog.'"
		" FROM catalog_internal.namespaces WHERE " CATALOG_LOCATION_WITHIN
		" UNION ALL SELECT 'It overlaps the location of another table, or of one of its partitions.'"
		" FROM (SELECT table_id, location, 'infinity'::timestamptz AS dropped_at"
		"   FROM catalog_internal.descriptors WHERE " CATALOG_LOCATION_OVERLAPS
		"  UNION ALL SELECT table_id, location, 'infinity'"
		"   FROM catalog_internal.partitions WHERE " CATALOG_LOCATION_OVERLAPS
		"  UNION ALL SELECT c.table_id, p.location, c.dropped_at"
		"   FROM catalog_internal.dropped_partitions c, unnest(c.partitions) p"
		"   WHERE (" CATALOG_CHUNK_WITHIN("$5") " OR " CATALOG_CHUNK_HOLDS(
			"$5") ")"
				  "    AND (c.expires_at > statement_timestamp()) IS TRUE"
				  "    AND (catalog_internal.location_within(p.location, $1)"
				  "     OR catalog_internal.location_within($1, p.location)) OFFSET 0) claim"
				  " LEFT JOIN LATERAL (SELECT * FROM catalog_internal.dropped_tables"
				  "  WHERE table_id = claim.table_id OFFSET 0) d ON true"
				  " WHERE (SELECT is_imported FROM catalog_internal.tables WHERE id = claim.table_id)"
				  "  OR claim.table_id <> $3 AND (d.expires_at <= statement_timestamp()) IS NOT TRUE"
				  "  AND claim.table_id <> ALL ($6)"
				  "  AND NOT (least(claim.dropped_at, d.dropped_at) <= $4"
				  "   AND catalog_internal.location_within(location, $1)"
				  "   AND catalog_internal.location_within($1, location))"
				  " LIMIT 1",
		catalog_arg_text(location), catalog_arg_ancestors(location),
		catalog_arg_id(work->table_id), catalog_arg_time(since),
		catalog_arg_text(catalog_location_canonical(location)),
		bystanders(work, location));

	return row ? catalog_next_text(row) : NULL;
}

static int
compare_doomed(const void *a, const void *b)
{
	CHECK_FOR_INTERRUPTS();
	return strcmp(((const Doomed *) a)->path, ((const Doomed *) b)->path);
}

/* The first item whose path is not before this one. */
static Doomed *
first_from(const DoomedSet *set, const char *path)
{
	int low = 0;
	int high = set->count;

	while (low < high)
	{
		int middle = low + (high - low) / 2;

		if (strcmp(set->items[middle].path, path) < 0)
			low = middle + 1;
		else
			high = middle;
	}
	return set->items + low;
}

/* Of a table or partition that lies at the very path of the item. */
static bool
gives_way(const DoomedSet *set, const Doomed *item, const char *partition)
{
	if (set->dropped_at != DT_NOEND)
		return set->dropped_at <= item->work->object_created_at;
	return partition != NULL && catalog_same_text(partition, item->owner);
}

/*
 * Objects to deleting whatever is or holds the location of the table, or of the
 * partition with this name; and for a partition, to deleting what it holds.
 */
static void
object_to_overlaps(DoomedSet *set, const char *location, const char *partition)
{
	const char *objection =
		partition ? "It overlaps the location of another partition of the table."
				  : "It holds the location of its table.";
	const Doomed *end = set->items + set->count;
	char *path = catalog_location_canonical(location);
	size_t length = strlen(path);

	for (Doomed *item = first_from(set, path);
		 item < end && strncmp(item->path, path, length) == 0; item++)
	{
		if (item->path[length] != '\0' ? partition != NULL
									   : !gives_way(set, item, partition))
			item->work->objection = objection;
	}

	while (--length > 0)
	{
		if (path[length - 1] != '/')
			continue;
		path[length] = '\0';
		for (Doomed *item = first_from(set, path);
			 item < end && strcmp(item->path, path) == 0; item++)
			item->work->objection = objection;
	}
}

static bool
visit_partition(CatalogTable *table, CatalogPartition *partition, void *set)
{
	char *location = catalog_partition_location(table, partition);

	if (location != NULL)
		object_to_overlaps(set, location, catalog_partition_name(table, partition));
	return true;
}

/* Are there enough segments to name one partition, and no more than one? */
static bool
names_one_partition(const CatalogTable *table, const char *path)
{
	int depth = 0;

	for (const char *p = path; *p != '\0'; p++)
		depth += *p == '/';
	return depth >= list_length(table->keys) &&
		   strstr(path, CATALOG_DEFAULT_PARTITION) == NULL;
}

/*
 * Visits the live partitions that may overlap the path.  Default locations are in
 * no index, so this returns false if the path does not tell which to look at.
 */
static bool
probe_partitions(DoomedSet *set, CatalogTable *table, List *descriptors,
				 const char *path)
{
	List *rows =
		catalog_query(CATALOG_SEE_LATEST,
					  "SELECT key, location FROM catalog_internal.partitions"
					  " WHERE table_id + 0 = $3 AND " CATALOG_LOCATION_OVERLAPS,
					  catalog_arg_text(path), catalog_arg_ancestors(path),
					  catalog_arg_id(table->object.id));
	ListCell *cell;

	foreach(cell, rows)
	{
		CatalogPartition partition = {
			.key = catalog_key_from_bytea(catalog_next_varlena(lfirst(cell)))};

		object_to_overlaps(set, catalog_next_text(lfirst(cell)),
						   catalog_partition_name(table, &partition));
	}
	foreach(cell, descriptors)
	{
		char *base = ((CatalogDescriptor *) lfirst(cell))->location;
		CatalogPartition *partition;
		const char *rest;

		if (base == NULL || !catalog_location_within(path, base))
			continue;
		rest = path + strlen(catalog_location_canonical(base));
		if (!names_one_partition(table, rest))
			return false;
		partition = catalog_partition_named_by(table, rest);
		if (partition != NULL)
			(void) visit_partition(table, partition, set);
	}
	return true;
}

static void
visit_chunk(CatalogTable *table, CatalogChunk *chunk, void *set)
{
	ListCell *cell;

	((DoomedSet *) set)->dropped_at = chunk->dropped_at;
	foreach(cell, chunk->partitions)
		(void) visit_partition(table, lfirst(cell), set);
}

static void
check_own_table(DoomedSet *set, int64 table_id)
{
	CatalogTable *table = (CatalogTable *) catalog_table_fetch(
		CATALOG_KIND_TABLE, NULL, table_id, CATALOG_SEE_LATEST);
	List *descriptors;
	ListCell *cell;

	if (table == NULL ||
		catalog_query(
			CATALOG_SEE_LATEST,
			"SELECT FROM catalog_internal.dropped_tables"
			" WHERE table_id = $1 AND (expires_at <= statement_timestamp()) IS TRUE",
			catalog_arg_id(table_id)) != NIL)
		return;
	table->object.sight = CATALOG_SEE_LATEST;
	qsort(set->items, set->count, sizeof(Doomed), compare_doomed);

	descriptors = catalog_descriptors_of(table_id, CATALOG_SEE_LATEST);
	foreach(cell, descriptors)
	{
		char *location = ((CatalogDescriptor *) lfirst(cell))->location;

		if (location != NULL)
			object_to_overlaps(set, location, NULL);
	}
	if (table->keys == NIL)
		return;
	for (int i = 0; i < set->count; i++)
	{
		if (!probe_partitions(set, table, descriptors, set->items[i].path))
		{
			catalog_scan_visit(catalog_scan_begin(table, NULL, NULL), visit_partition,
							   set);
			break;
		}
	}
	catalog_chunks_visit(table, visit_chunk, set);
}

/*
 * The base that the partitions of a batch mostly share, if no other object claims any
 * of it, and so none claims what is beneath; or else NULL.
 */
static const char *
unclaimed_base(List *works)
{
	const CatalogWork *first = list_length(works) > 1 ? linitial(works) : NULL;

	if (first == NULL || first->kind != CATALOG_WORK_DELETE_PARTITION ||
		first->related_location == NULL ||
		claim_by_another(first, first->related_location, DT_NOBEGIN) != NULL)
		return NULL;
	return first->related_location;
}

/* Sets the objection of each intent that must not go ahead.  All are of one table. */
void
catalog_check_claims(List *works)
{
	DoomedSet partitions = {.items = palloc(list_length(works) * sizeof(Doomed)),
							.dropped_at = DT_NOEND};
	const char *base = unclaimed_base(works);
	ListCell *cell;

	foreach(cell, works)
	{
		CatalogWork *work = lfirst(cell);
		char *owner = work->kind == CATALOG_WORK_EMPTY ? work->related_location : NULL;

		work->objection =
			base && catalog_location_within(work->location, base)
				? NULL
				: claim_by_another(work, work->location, work->object_created_at);
		if (work->objection == NULL && catalog_work_is_move(work) &&
			claim_by_another(work, work->related_location, work->requested_at) != NULL)
			work->objection = "The new location is in use.";
		if (work->objection == NULL &&
			(work->kind == CATALOG_WORK_DELETE_PARTITION ||
			 work->kind == CATALOG_WORK_MOVE_PARTITION || owner != NULL))
			partitions.items[partitions.count++] =
				(Doomed){catalog_location_canonical(work->location), work, owner};
	}
	if (partitions.count > 0)
		check_own_table(&partitions, partitions.items[0].work->table_id);
}

/* Would a move end where its own table has anything but the partition "mover"? */
bool
catalog_table_claims_target(const CatalogWork *move, const char *mover)
{
	CatalogWork arrival = {.object_created_at = move->requested_at};
	Doomed target = {catalog_location_canonical(move->related_location), &arrival,
					 mover};

	check_own_table(&(DoomedSet){&target, 1, DT_NOEND}, move->table_id);
	return arrival.objection != NULL;
}

/* The metadata locations of all other Iceberg tables, live or undroppable. */
List *
catalog_other_iceberg_tables(int64 table_id)
{
	List *rows = catalog_query_bulk(
		CATALOG_SEE_LATEST,
		"SELECT metadata_location FROM catalog_internal.tables t"
		" LEFT JOIN catalog_internal.dropped_tables d ON d.table_id = t.id"
		" WHERE format = 'iceberg' AND table_type <> 'view' AND id <> $1"
		"  AND (is_imported OR (expires_at <= statement_timestamp()) IS NOT TRUE)",
		catalog_arg_id(table_id));
	ListCell *cell;

	foreach(cell, rows)
		lfirst(cell) = catalog_next_text(lfirst(cell));
	return rows;
}

/*
 * Is this the metadata file of a live or undroppable table or view?  That need not
 * lie beneath its location.  An index on pointers would slow every commit down.
 */
bool
catalog_is_pointed_to(const char *location)
{
	const char *slash = strrchr(location, '/');

	return catalog_query_bulk(
			   CATALOG_SEE_LATEST,
			   "SELECT FROM catalog_internal.tables t"
			   " LEFT JOIN catalog_internal.dropped_tables d ON d.table_id = t.id"
			   " WHERE CASE WHEN strpos(metadata_location, $2) > 0"
			   "  THEN catalog_internal.location_within(metadata_location, $1) END"
			   "  AND (is_imported OR (expires_at <= statement_timestamp()) IS NOT TRUE)",
			   catalog_arg_text(location),
			   catalog_arg_text(slash ? slash + 1 : location)) != NIL;
}
