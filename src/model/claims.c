/*
 * claims.c
 *		Whose files a location may hold, besides those of the object that is going.
 *
 * A live or undroppable table or partition claims its location, all beneath it and
 * all above it.  A database claims only its location and what is above.  A dropped
 * object has given its claim up to one that was created later on the very same
 * path.  Reads use the latest snapshot: a claim that we missed could cost files.
 */
#include "postgres.h"

#include "model/file_work.h"
#include "model/partition_chunk.h"
#include "model/partition_scan.h"
#include "types/location.h"

/* One table's intents, sorted by their canonical locations. */
typedef struct Doomed
{
	char *path;
	CatalogWork *work;
} Doomed;

typedef struct DoomedSet
{
	Doomed *items;
	int count;
	TimestampTz dropped_at; /* of the partitions being visited; DT_NOEND if live */
} DoomedSet;

/* The reports are seen by the actor, who may not know of the claimant. */
static const char *
claim_by_another(const CatalogWork *work, const char *location)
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
		"   WHERE (common_location >= $5 AND common_location < rtrim($5, '/') || '0'"
		"     OR common_location = ANY (ARRAY(SELECT left($5, n)"
		"      FROM generate_series(0, length($5)) n WHERE n = 0 OR substr($5, n, 1) = '/')))"
		"    AND (c.expires_at > statement_timestamp()) IS TRUE"
		"    AND (catalog_internal.location_within(p.location, $1)"
		"     OR catalog_internal.location_within($1, p.location)) OFFSET 0) claim"
		" LEFT JOIN LATERAL (SELECT * FROM catalog_internal.dropped_tables"
		"  WHERE table_id = claim.table_id OFFSET 0) d ON true"
		" WHERE claim.table_id <> $3 AND (d.expires_at <= statement_timestamp()) IS NOT TRUE"
		"  AND NOT (least(claim.dropped_at, d.dropped_at) <= $4"
		"   AND catalog_internal.location_within(location, $1)"
		"   AND catalog_internal.location_within($1, location))"
		" LIMIT 1",
		catalog_arg_text(location), catalog_arg_ancestors(location),
		catalog_arg_id(work->table_id), catalog_arg_time(work->object_created_at),
		catalog_arg_text(catalog_location_canonical(location)));

	return row ? catalog_next_text(row) : NULL;
}

static int
compare_doomed(const void *a, const void *b)
{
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

/* Objects to deleting whatever is or holds the location, and maybe what it holds. */
static void
object_to_overlaps(DoomedSet *set, const char *location, bool beneath_too,
				   const char *objection)
{
	const Doomed *end = set->items + set->count;
	char *path = catalog_location_canonical(location);
	size_t length = strlen(path);

	for (Doomed *item = first_from(set, path);
		 item < end && strncmp(item->path, path, length) == 0; item++)
	{
		if (item->path[length] == '\0' ? set->dropped_at > item->work->object_created_at
									   : beneath_too)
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
		object_to_overlaps(
			set, location, true,
			"It overlaps the location of another partition of the table.");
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

/* Default locations are in no index, so this reads the table's partitions once. */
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
			object_to_overlaps(set, location, false,
							   "It holds the location of its table.");
	}
	catalog_scan_visit(catalog_scan_begin(table, NULL, NULL), visit_partition, set);
	catalog_chunks_visit(table, visit_chunk, set);
}

/* Sets the objection of each intent that must not go ahead.  All are of one table. */
void
catalog_check_claims(List *works)
{
	DoomedSet partitions = {.items = palloc(list_length(works) * sizeof(Doomed)),
							.dropped_at = DT_NOEND};
	ListCell *cell;

	foreach(cell, works)
	{
		CatalogWork *work = lfirst(cell);

		work->objection = claim_by_another(work, work->location);
		if (work->objection == NULL && work->kind == CATALOG_WORK_MOVE &&
			claim_by_another(work, work->related_location) != NULL)
			work->objection = "The new location is in use.";
		if (work->objection == NULL && work->kind == CATALOG_WORK_DELETE_PARTITION)
			partitions.items[partitions.count++] =
				(Doomed){catalog_location_canonical(work->location), work};
	}
	if (partitions.count > 0)
		check_own_table(&partitions, partitions.items[0].work->table_id);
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
		"  AND (expires_at <= statement_timestamp()) IS NOT TRUE",
		catalog_arg_id(table_id));
	ListCell *cell;

	foreach(cell, rows)
		lfirst(cell) = catalog_next_text(lfirst(cell));
	return rows;
}
