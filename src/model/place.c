/*
 * place.c
 *		Which objects' locations hold a path, or each other.
 *
 * Both questions come down to finding what holds one path.  Stored locations are
 * found by probing their indexes with each of the path's ancestors.  A default
 * location of a partition is not stored; but its descriptor's is, and the next
 * segments of the path must then be the partition's name.
 *
 * Only live objects that the caller may read are reported.
 */
#include "postgres.h"

#include "base/text.h"
#include "model/partition_scan.h"
#include "model/place.h"
#include "types/location.h"

/* A search for what holds one place. */
typedef struct Probe
{
	CatalogPlace inner; /* for a bare path, without an object */
	CatalogPlaceVisitor visit;
	void *arg;
} Probe;

/* One pass of a search for owners.  Levels are lengths of canonical locations. */
typedef struct OwnerPass
{
	size_t level;	   /* what to report */
	size_t next_level; /* the deepest that was seen above that */
	CatalogPlaceVisitor visit;
	void *arg;
} OwnerPass;

typedef struct OverlapSearch
{
	CatalogPlace home;		/* the table's own place */
	bool encloses_siblings; /* may a partition hold some at default locations? */
	CatalogPlaceVisitor visit;
	void *arg;
} OverlapSearch;

static CatalogPlace
make_place(CatalogObject *object, CatalogPartition *partition, char *location)
{
	return (CatalogPlace){object, partition, location,
						  location ? catalog_location_canonical(location) : NULL};
}

static bool
holds(const CatalogPlace *outer, const CatalogPlace *inner)
{
	return outer->location != NULL && inner->location != NULL &&
		   catalog_location_within(inner->location, outer->location);
}

/* Indexes hold only the start of a location, so each find is checked in full. */
static void
offer(Probe *probe, CatalogPlace place)
{
	if (holds(&place, &probe->inner))
		probe->visit(&probe->inner, &place, probe->arg);
}

/* NULL if the object is dropped, or not the caller's to read. */
static CatalogObject *
readable(const Probe *probe, CatalogKind kind, int64 id)
{
	CatalogObject *object = probe->inner.object;

	if (object == NULL || object->id != id)
		object = catalog_find_id(kind, id, CATALOG_SEE_STATEMENT);
	if (object == NULL || !(object->privileges & CATALOG_SELECT) ||
		(kind == CATALOG_KIND_TABLE && ((CatalogTable *) object)->is_dropped))
		return NULL;
	return object;
}

/* The partition whose values the first segments of a canonical path give, if any. */
CatalogPartition *
catalog_partition_named_by(CatalogTable *table, const char *path)
{
	const CatalogKeySchema *schema = catalog_table_key_schema(table);
	char *values[CATALOG_MAX_PARTITION_KEYS];
	const char *segment = path;
	StringInfoData key;

	for (int i = 0; i < schema->count; i++)
	{
		const char *equals = segment + strcspn(segment, "=/");
		const char *end = strchr(equals, '/');

		if (*equals != '=' || end - path > CATALOG_MAX_PARTITION_NAME_BYTES)
			return NULL;
		values[i] = catalog_path_unescaped(equals + 1, (int) (end - equals - 1));
		if (values[i] == NULL)
			return NULL;
		if (strcmp(values[i], CATALOG_DEFAULT_PARTITION) == 0)
			values[i] = NULL;
		segment = end + 1;
	}

	initStringInfo(&key);
	(void) catalog_key_encode(schema, values, &key);
	return catalog_partition_find(table,
								  &(CatalogPartition){.key = {key.data, key.len}});
}

/* A descriptor gives a place to partitions, and to the table while it is current. */
static void
offer_descriptor(Probe *probe, CatalogTable *table, int64 id, char *location)
{
	CatalogPlace base = make_place(&table->object, NULL, location);
	CatalogPartition *partition = NULL;

	if (!holds(&base, &probe->inner))
		return;
	if (table->keys != NIL)
		partition = catalog_partition_named_by(table, probe->inner.canonical +
														  strlen(base.canonical));
	if (partition != NULL && partition->location == NULL &&
		partition->descriptor_id == id)
		offer(probe, make_place(&table->object, partition,
								catalog_partition_location(table, partition)));
	if (id == table->descriptor_id)
		offer(probe, base);
}

static void
offer_table_row(CatalogRow *row, void *probe)
{
	CatalogObject *table = readable(probe, CATALOG_KIND_TABLE, catalog_next_int8(row));
	bytea *key = catalog_next_varlena(row);
	int64 descriptor_id = catalog_next_int8(row);
	char *location = catalog_next_text(row);

	if (table == NULL)
		return;
	if (key != NULL)
		offer(probe,
			  make_place(table, &(CatalogPartition){.key = catalog_key_from_bytea(key)},
						 location));
	else
		offer_descriptor(probe, (CatalogTable *) table, descriptor_id, location);
}

static void
offer_namespace_row(CatalogRow *row, void *probe)
{
	CatalogKind kind =
		catalog_next_bool(row) ? CATALOG_KIND_CATALOG : CATALOG_KIND_DATABASE;
	CatalogObject *space = readable(probe, kind, catalog_next_int8(row));

	if (space != NULL)
		offer(probe, make_place(space, NULL, catalog_next_text(row)));
}

#define LOCATION_AMONG_PARAMETER                                                       \
	" WHERE location IS NOT NULL AND catalog_internal.location_key(location) = ANY ($1)"

static void
probe_tables(Probe *probe)
{
	catalog_query_each(offer_table_row, probe,
					   "SELECT table_id, key, descriptor_id, location"
					   " FROM catalog_internal.partitions" LOCATION_AMONG_PARAMETER
					   " UNION ALL SELECT table_id, NULL, id, location"
					   " FROM catalog_internal.descriptors" LOCATION_AMONG_PARAMETER,
					   catalog_arg_ancestors(probe->inner.location));
}

static void
probe_namespaces(Probe *probe)
{
	catalog_query_each(offer_namespace_row, probe,
					   "SELECT id = catalog_id, id, location"
					   " FROM catalog_internal.namespaces" LOCATION_AMONG_PARAMETER
					   " ORDER BY 1, 2",
					   catalog_arg_ancestors(probe->inner.location));
}

static void
note_owner(const CatalogPlace *path, const CatalogPlace *owner, void *arg)
{
	OwnerPass *pass = arg;
	size_t level = strlen(owner->canonical);

	if (level == pass->level)
		pass->visit(path, owner, pass->arg);
	else if (level < pass->level)
		pass->next_level = Max(pass->next_level, level);
}

/*
 * Visits the innermost places that hold a path, and on request the others, going
 * outwards.  There are few levels but any number of places, so rather than sort
 * the places, this probes again for each level.
 */
void
catalog_visit_owners(char *path, bool all_levels, CatalogPlaceVisitor visit, void *arg)
{
	OwnerPass pass = {.level = SIZE_MAX, .visit = visit, .arg = arg};
	Probe probe = {.visit = note_owner, .arg = &pass};

	catalog_location_check(path);
	probe.inner = make_place(NULL, NULL, path);
	for (;;)
	{
		pass.next_level = 0;
		probe_tables(&probe);
		probe_namespaces(&probe);
		if (pass.next_level == 0 || (pass.level != SIZE_MAX && !all_levels))
			break;
		pass.level = pass.next_level;
	}
}

/* Leaves out what is as it should be, and what follows from the table's own row. */
static void
note_overlap(const CatalogPlace *inner, const CatalogPlace *outer, void *arg)
{
	OverlapSearch *search = arg;
	bool notable;

	if (outer->object->id == inner->object->id)
		notable =
			inner->partition != NULL && outer->partition != NULL &&
			catalog_key_compare(inner->partition->key, outer->partition->key) != 0;
	else
		notable = inner->partition == NULL || !holds(&search->home, inner) ||
				  !holds(outer, &search->home);
	if (notable)
		search->visit(inner, outer, search->arg);
}

static void
note_sibling_overlap(const CatalogPlace *inner, const CatalogPlace *outer, void *search)
{
	if (outer->object->id == inner->object->id)
		note_overlap(inner, outer, search);
}

static bool
is_at_home(CatalogTable *table, const CatalogPartition *partition)
{
	return partition->location == NULL &&
		   catalog_same_text(
			   catalog_table_descriptor(table, partition->descriptor_id)->location,
			   catalog_table_own_descriptor(table)->location);
}

/* Is the place the default location of some partition there could be, or above one? */
static bool
may_hold_default(CatalogTable *table, const CatalogPlace *home,
				 const CatalogPlace *place)
{
	int depth = 0;

	if (!holds(home, place))
		return holds(place, home);
	for (const char *p = place->canonical + strlen(home->canonical); *p; p++)
		depth += *p == '/';
	return depth <= list_length(table->keys);
}

static bool
probe_partition_away(CatalogTable *table, CatalogPartition *partition, void *arg)
{
	OverlapSearch *search = arg;
	Probe probe = {.visit = note_overlap, .arg = search};

	if (is_at_home(table, partition))
		return true;
	probe.inner = make_place(&table->object, partition,
							 catalog_partition_location(table, partition));
	if (probe.inner.location != NULL)
	{
		probe_tables(&probe);
		search->encloses_siblings |=
			may_hold_default(table, &search->home, &probe.inner);
	}
	return true;
}

static bool
probe_partition_at_home(CatalogTable *table, CatalogPartition *partition, void *search)
{
	if (is_at_home(table, partition))
		probe_tables(&(Probe){make_place(&table->object, partition,
										 catalog_partition_location(table, partition)),
							  note_sibling_overlap, search});
	return true;
}

/*
 * Visits the tables and partitions that hold this table, or one of its partitions.
 *
 * Most partitions are at their default location, and need no probe.  Another
 * table's place that holds one of them either holds the whole table or lies
 * within it, and is reported for that.  Only a sibling could go unnoticed.
 */
void
catalog_visit_overlaps(CatalogTable *table, CatalogPlaceVisitor visit, void *arg)
{
	OverlapSearch search = {
		.home = make_place(&table->object, NULL,
						   catalog_table_own_descriptor(table)->location),
		.visit = visit,
		.arg = arg};

	if (search.home.location != NULL)
		probe_tables(&(Probe){search.home, note_overlap, &search});
	if (table->keys != NIL)
		catalog_scan_visit(catalog_scan_begin(table, NULL, NULL), probe_partition_away,
						   &search);
	if (search.encloses_siblings)
		catalog_scan_visit(catalog_scan_begin(table, NULL, NULL),
						   probe_partition_at_home, &search);
}
