/*
 * listing.c
 *		The stored side of the file cache.
 *
 * A cached table has a row in cached_tables, and a listing for each partition.  A
 * listing records the partition's location and a stamp of the rest of it, and counts
 * only while both still match.  So any change to a partition invalidates its listing
 * just when that change commits, and no writer needs to know of the cache.
 *
 * Those who write a table's listings take turns by updating its row in cached_tables.
 * They list storage meanwhile, so they lock the table itself only at the end.
 */
#include "postgres.h"

#include "common/hashfn.h"

#include "base/arrays.h"
#include "model/access.h"
#include "model/change.h"
#include "model/listing.h"

static CatalogArg
key_of(const CatalogPartition *partition)
{
	return catalog_arg_key(partition ? partition->key : (CatalogKey){"", 0});
}

/*
 * An engine that writes into a partition either adds it anew or updates its
 * properties.  Unlike a row's xmin, these survive a dump and restore.
 */
static CatalogArg
stamp_of(CatalogTable *table, const CatalogPartition *partition)
{
	Jsonb *properties = partition ? catalog_partition_properties(partition)
								  : catalog_table_properties(table);
	char *spelt = properties ? JsonbToCString(NULL, &properties->root, 0) : "";

	return catalog_arg_int8(
		(int64) hash_bytes_extended((unsigned char *) spelt, (int) strlen(spelt),
									partition ? partition->created_at : 0));
}

bool
catalog_table_is_cached(const CatalogTable *table)
{
	return catalog_query(
			   table->object.sight,
			   "SELECT FROM catalog_internal.cached_tables WHERE table_id = $1",
			   catalog_arg_id(table->object.id)) != NIL;
}

#define OVERLAPS(relation)                                                             \
	"EXISTS (SELECT FROM catalog_internal." relation                                   \
	" r WHERE r.table_id = c.table_id"                                                 \
	" AND (catalog_internal.location_within(location, $1)"                             \
	"  OR catalog_internal.location_within($1, location)))"

/*
 * The cached tables that the caller may update, in lock order.  Given a location,
 * only those with a directory that holds it or lies within it.
 */
List *
catalog_cached_tables(const char *location)
{
	List *rows = catalog_query_bulk(
		CATALOG_SEE_CURRENT,
		"SELECT table_id FROM catalog_internal.cached_tables c WHERE $1 IS NULL"
		" OR " OVERLAPS("descriptors") " OR " OVERLAPS("listings") " ORDER BY 1",
		catalog_arg_text(location));
	List *tables = NIL;
	ListCell *cell;

	foreach(cell, rows)
	{
		CatalogObject *table = catalog_find_id(
			CATALOG_KIND_TABLE, catalog_next_int8(lfirst(cell)), CATALOG_SEE_CURRENT);

		if (table != NULL && (table->privileges & CATALOG_UPDATE) &&
			!((CatalogTable *) table)->is_dropped)
			tables = lappend(tables, table);
	}
	return tables;
}

/* NULL unless there is a listing, and it still counts. */
CatalogDirectory *
catalog_listing_read(CatalogTable *table, CatalogPartition *partition)
{
	char *location = catalog_data_location(table, partition);
	CatalogRow *row = catalog_query_row(
		table->object.sight,
		"SELECT listed_at, names, sizes, modified_at FROM catalog_internal.listings"
		" WHERE table_id = $1 AND key = $2 AND stamp = $3 AND location = $4",
		catalog_arg_id(table->object.id), key_of(partition), stamp_of(table, partition),
		catalog_arg_text(location));
	CatalogDirectory *directory;
	List *names;
	Datum *sizes;
	Datum *times;

	if (row == NULL)
		return NULL;
	directory = palloc0(sizeof(CatalogDirectory));
	directory->location = location;
	directory->listed_at = catalog_next_int8(row);
	names = catalog_array_strings(catalog_next_varlena(row));
	if (catalog_array_elements(catalog_next_varlena(row), &sizes, NULL) !=
			list_length(names) ||
		catalog_array_elements(catalog_next_varlena(row), &times, NULL) !=
			list_length(names))
		elog(ERROR, "cached listing of \"%s\" is incomplete", location);

	for (int i = 0; i < list_length(names); i++)
	{
		CatalogListedFile *file = palloc(sizeof(CatalogListedFile));

		*file = (CatalogListedFile){.name = list_nth(names, i),
									.size = DatumGetInt64(sizes[i]),
									.modified_at = DatumGetTimestampTz(times[i])};
		directory->files = lappend(directory->files, file);
	}
	return directory;
}

/* Finds and authorises a table, for one who will list storage before locking it. */
CatalogTable *
catalog_table_to_update(CatalogName name, CatalogAction action)
{
	CatalogObject *table;

	catalog_prepare_to_write(action);
	table = catalog_find(CATALOG_KIND_TABLE, name, CATALOG_SEE_CURRENT);
	if (table == NULL)
		catalog_report_missing(CATALOG_KIND_TABLE, name, CATALOG_SEE_CURRENT);
	catalog_require(table, catalog_actions[action].privilege);
	return (CatalogTable *) table;
}

/*
 * Makes the table cached and takes the turn.  Returns false if it was cached
 * already.
 */
bool
catalog_listings_enable(const CatalogTable *table)
{
	while (!catalog_listings_begin(table))
	{
		if (catalog_execute("INSERT INTO catalog_internal.cached_tables VALUES ($1)"
							" ON CONFLICT DO NOTHING RETURNING 1",
							catalog_arg_id(table->object.id)) != NIL)
			return true;
	}
	return false;
}

/*
 * Takes the turn to write the table's listings, or returns false if it is not
 * cached.
 */
bool
catalog_listings_begin(const CatalogTable *table)
{
	return catalog_execute(
			   "UPDATE catalog_internal.cached_tables SET table_id = table_id"
			   " WHERE table_id = $1 RETURNING 1",
			   catalog_arg_id(table->object.id)) != NIL;
}

void
catalog_listings_clear(const CatalogTable *table)
{
	catalog_execute("DELETE FROM catalog_internal.listings WHERE table_id = $1",
					catalog_arg_id(table->object.id));
}

/* Removes the listings of partitions that are gone, which nothing reads any more. */
void
catalog_listings_prune(const CatalogTable *table)
{
	if (table->keys != NIL)
		catalog_query_bulk(
			CATALOG_SEE_CURRENT,
			"DELETE FROM catalog_internal.listings l WHERE table_id = $1 AND NOT EXISTS"
			" (SELECT FROM catalog_internal.partitions WHERE table_id = $1 AND key = l.key)",
			catalog_arg_id(table->object.id));
}

/* The partition must be as it was read before its directory was listed. */
void
catalog_listing_write(CatalogTable *table, CatalogPartition *partition,
					  const CatalogDirectory *directory)
{
	int count = list_length(directory->files);
	Datum *names = palloc(count * sizeof(Datum));
	Datum *sizes = palloc(count * sizeof(Datum));
	Datum *times = palloc(count * sizeof(Datum));

	for (int i = 0; i < count; i++)
	{
		CatalogListedFile *file = list_nth(directory->files, i);

		names[i] = CStringGetTextDatum(file->name);
		sizes[i] = Int64GetDatum(file->size);
		times[i] = TimestampTzGetDatum(file->modified_at);
	}
	catalog_execute(
		"INSERT INTO catalog_internal.listings"
		"  (table_id, key, stamp, listed_at, location, names, sizes, modified_at)"
		" VALUES ($1, $2, $3, $4, $5, $6, $7, $8) ON CONFLICT (table_id, key) DO UPDATE"
		" SET (stamp, listed_at, location, names, sizes, modified_at) = ($3, $4, $5, $6, $7, $8)",
		catalog_arg_id(table->object.id), key_of(partition), stamp_of(table, partition),
		catalog_arg_time(directory->listed_at), catalog_arg_text(directory->location),
		catalog_arg_texts(catalog_make_array(names, NULL, count, TEXTOID)),
		catalog_arg_int8s(sizes, count),
		catalog_arg_pointer(TIMESTAMPTZARRAYOID,
							catalog_make_array(times, NULL, count, TIMESTAMPTZOID)));
}

/* The lock keeps maintenance from removing the table without the rows that we wrote. */
static CatalogObject *
lock_table(const CatalogTable *table, CatalogAction action)
{
	CatalogObject *locked =
		catalog_open_id(CATALOG_KIND_TABLE, table->object.id, action);

	if (locked == NULL || ((CatalogTable *) locked)->is_dropped)
		catalog_report_missing(CATALOG_KIND_TABLE, table->object.name,
							   CATALOG_SEE_CURRENT);
	return locked;
}

/* Pass what catalog_listings_enable() returned.  A mere refresh records no event. */
void
catalog_listings_end(const CatalogTable *table, bool enabled)
{
	CatalogObject *locked = lock_table(table, CATALOG_CACHE_TABLE);

	if (enabled)
		catalog_change_end(
			catalog_change_begin(CATALOG_CACHE_TABLE, locked, catalog_json_empty()));
}

/* Returns false if the table was not cached. */
bool
catalog_listings_disable(const CatalogTable *table)
{
	CatalogChange *change;

	if (!catalog_listings_begin(table))
		return false;
	change = catalog_change_begin(CATALOG_UNCACHE_TABLE,
								  lock_table(table, CATALOG_UNCACHE_TABLE),
								  catalog_json_empty());
	catalog_listings_clear(table);
	catalog_execute("DELETE FROM catalog_internal.cached_tables WHERE table_id = $1",
					catalog_arg_id(table->object.id));
	catalog_change_end(change);
	return true;
}
