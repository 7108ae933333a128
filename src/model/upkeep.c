/*
 * upkeep.c
 *		Tables whose properties ask maintenance to look after their partitions.
 *
 * An expired partition may leave its files behind, as an external table's always
 * does.  Discovery would find them, and the partition would start its life again.
 * So the names of expired partitions are kept for as long as discovery meets them.
 */
#include "postgres.h"

#include "common/int.h"
#include "utils/acl.h"
#include "utils/memutils.h"

#include "base/arrays.h"
#include "base/settings.h"
#include "base/text.h"
#include "model/access.h"
#include "model/lock.h"
#include "model/partition_scan.h"
#include "model/storage.h"
#include "model/upkeep.h"
#include "types/location.h"
#include "types/role.h"

/* Hive's.  A unit is known by how it starts, or is the short form alone. */
static const struct
{
	const char *short_form;
	const char *start;
	int64 microseconds;
} units[] = {
	{"", "sec", USECS_PER_SEC},		{"s", "sec", USECS_PER_SEC},
	{"m", "min", USECS_PER_MINUTE}, {"h", "hour", USECS_PER_HOUR},
	{"d", "day", USECS_PER_DAY},	{"ms", "msec", 1000},
};

/*
 * Their ids, as the first column of rows.  Imported tables and replicas are looked
 * after where they come from, and may share their files with the originals.
 */
List *
catalog_tables_to_keep_up(void)
{
	return catalog_query_bulk(
		CATALOG_SEE_CURRENT,
		"SELECT id FROM catalog_internal.tables"
		" WHERE name_key IS NOT NULL AND key_names <> '{}' AND metadata_location IS NULL"
		"  AND table_type IN ('managed', 'external') AND NOT is_imported"
		"  AND database_id NOT IN (SELECT database_id FROM catalog_internal.replicas)"
		"  AND (lower(properties ->> $1) = 'true' OR properties ? $2) ORDER BY id",
		catalog_arg_text(CATALOG_DISCOVER_PROPERTY),
		catalog_arg_text(CATALOG_RETENTION_PROPERTY));
}

static bool
asks_for_discovery(Jsonb *properties)
{
	char *value = catalog_json_get_text(properties, CATALOG_DISCOVER_PROPERTY);

	return value != NULL && catalog_same_name(value, "true");
}

bool
catalog_table_discovers(CatalogTable *table)
{
	return asks_for_discovery(catalog_table_properties(table));
}

/* The privileges on storage that maintenance would use for such a table. */
static int
storage_use(const CatalogTableDefinition *definition)
{
	int use = 0;

	if (definition->keys == NIL || definition->location == NULL)
		return 0;
	if (asks_for_discovery(definition->properties))
		use |= CATALOG_SELECT;
	if (definition->type == CATALOG_MANAGED_TABLE &&
		catalog_json_get_text(definition->properties, CATALOG_RETENTION_PROPERTY))
		use |= CATALOG_UPDATE;
	return use;
}

/*
 * Maintenance reaches a table's files as its owner, who has not been asked.  So nobody
 * else may send it where they could not go themselves.
 */
static void
require_no_loan(const CatalogObject *table, Oid owner, const char *location, int use)
{
	Oid actor = catalog_acting_role();
	ListCell *cell;

	if (use == 0 || catalog_is_administrator(actor) ||
		catalog_role_name(owner) == NULL || catalog_can_set_role(actor, owner))
		return;
	foreach(cell, catalog_storages())
	{
		const CatalogStorage *root = lfirst(cell);
		int loan = use & catalog_privileges(owner, &root->object) &
				   ~catalog_privileges(actor, &root->object);

		if (loan != 0 && catalog_locations_overlap(location, root->location))
			ereport(
				ERROR,
				(errcode(ERRCODE_INSUFFICIENT_PRIVILEGE),
				 errmsg(
					 "permission denied to have table \"%s\" maintained as role \"%s\"",
					 table->full_name, catalog_role_name(owner)),
				 errdetail("This needs the privilege \"%s\" on the storage at \"%s\".",
						   catalog_privilege_name(
							   loan & CATALOG_SELECT ? CATALOG_SELECT : CATALOG_UPDATE),
						   location)));
	}
}

void
catalog_upkeep_check_change(const CatalogTable *table,
							const CatalogTableDefinition *old,
							const CatalogTableDefinition *definition)
{
	int use = storage_use(definition);

	if (catalog_same_text(old->location, definition->location))
		use &= ~storage_use(old);
	require_no_loan(&table->object, table->object.owner, definition->location, use);
}

void
catalog_upkeep_check_owner(CatalogTable *table, Oid new_owner)
{
	CatalogTableDefinition *definition = catalog_table_definition(table);

	require_no_loan(&table->object, new_owner, definition->location,
					storage_use(definition));
}

/* In microseconds.  As in Hive, a period that is not above 0 means for ever. */
static int64
retention_of(CatalogTable *table)
{
	char *value = catalog_json_get_text(catalog_table_properties(table),
										CATALOG_RETENTION_PROPERTY);
	char *end;
	char *unit;
	int64 count;

	if (value == NULL || *value == '\0')
		return 0;
	count = strtoi64(value, &end, 10);
	unit = catalog_fold(end + strspn(end, " "));
	for (size_t i = 0; i < lengthof(units) && end != value; i++)
	{
		if (strcmp(unit, units[i].short_form) == 0 ||
			(strncmp(unit, units[i].start, strlen(units[i].start)) == 0 &&
			 strpbrk(unit, " 0123456789") == NULL))
			return pg_mul_s64_overflow(count, units[i].microseconds, &count) ? 0
																			 : count;
	}
	ereport(ERROR, (errcode(ERRCODE_INVALID_PARAMETER_VALUE),
					errmsg("invalid value \"%s\" for property \"%s\"",
						   catalog_excerpt(value), CATALOG_RETENTION_PROPERTY),
					errhint("Give a whole number and a unit, as in 90m, 48h or 7d.")));
}

static CatalogArg
names_of(CatalogTable *table, List *partitions)
{
	List *names = NIL;
	ListCell *cell;

	foreach(cell, partitions)
		names = lappend(names, catalog_partition_name(table, lfirst(cell)));
	return catalog_arg_texts(catalog_strings_array(names));
}

/*
 * Whoever may add a partition may point it anywhere, and this runs with the owner's
 * rights.  So only what lies strictly beneath the table's directory is ever deleted.
 */
static bool
may_purge(CatalogTable *table, CatalogPartition *partition)
{
	char *top = catalog_table_own_descriptor(table)->location;
	char *location = catalog_partition_location(table, partition);

	return table->type == CATALOG_MANAGED_TABLE && top != NULL && location != NULL &&
		   catalog_location_within(location, top) &&
		   !catalog_location_same(location, top);
}

static int64
expire_batch(CatalogTable *table, List *batch, TimestampTz before)
{
	List *to_drop[2] = {NIL, NIL};
	List *dropped = NIL;
	ListCell *cell;

	foreach(cell, batch)
	{
		CatalogPartition *partition = lfirst(cell);
		List **list;

		/* One that has changed since the scan may be a new one of the same name. */
		if (partition->created_at >= before ||
			!catalog_lock_row("partitions", &partition->row, CATALOG_LOCK_EXCLUSIVE))
			continue;
		list = &to_drop[may_purge(table, partition)];
		*list = lappend(*list, partition);
	}
	for (int purge = 0; purge <= 1; purge++)
	{
		if (to_drop[purge] == NIL)
			continue;
		dropped = list_concat(
			dropped, catalog_partitions_drop(table, to_drop[purge], true, purge));
		catalog_table_require_unchanged(table);
	}
	if (dropped != NIL && catalog_table_discovers(table))
		catalog_execute("INSERT INTO catalog_internal.expired_partitions"
						" SELECT $1, unnest($2) ON CONFLICT DO NOTHING",
						catalog_arg_id(table->object.id), names_of(table, dropped));
	return list_length(dropped);
}

/* Drops the partitions that were added longer ago than the table's period. */
int64
catalog_expire_partitions(int64 table_id)
{
	CatalogTable *table = (CatalogTable *) catalog_open_id(CATALOG_KIND_TABLE, table_id,
														   CATALOG_DROP_PARTITIONS);
	int64 period = table && !table->is_dropped ? retention_of(table) : 0;
	TimestampTz before = GetCurrentTimestamp() - Max(period, 0);
	MemoryContext scratch;
	MemoryContext outer;
	CatalogScan *scan;
	List *batch;
	int64 count = 0;

	if (period <= 0)
		return 0;
	scan = catalog_scan_begin(table, NULL, NULL);
	scratch = AllocSetContextCreate(CurrentMemoryContext, "catalog expiry",
									ALLOCSET_DEFAULT_SIZES);
	outer = MemoryContextSwitchTo(scratch);
	while ((batch = catalog_scan_take(scan, CATALOG_PARTITIONS_PER_EVENT)) != NIL)
	{
		count += expire_batch(table, batch, before);
		MemoryContextReset(scratch);
	}
	MemoryContextSwitchTo(outer);
	MemoryContextDelete(scratch);
	catalog_scan_end(scan);
	return count;
}

/*
 * Forgets the expired partitions that a discovery has not found.  One that another
 * round has expired since this statement began may have been live in our scan, and so
 * was not looked for.
 */
static void
forget_expired(CatalogTable *table, CatalogArg found)
{
	CatalogArg id = catalog_arg_id(table->object.id);
	ArrayType *gone = catalog_next_varlena(catalog_first_row(catalog_query_bulk(
		CATALOG_SEE_STATEMENT,
		"SELECT array_agg(name) FROM (SELECT partition_name AS name"
		"  FROM catalog_internal.expired_partitions WHERE table_id = $1"
		"  EXCEPT SELECT unnest($2)) g",
		id, found)));

	if (gone != NULL)
		catalog_query_bulk(CATALOG_SEE_CURRENT,
						   "DELETE FROM catalog_internal.expired_partitions"
						   " WHERE table_id = $1 AND partition_name = ANY ($2)",
						   id, catalog_arg_texts(gone));
}

/* Of all the new partitions that a discovery has found, those that it may add. */
List *
catalog_partitions_unexpired(CatalogTable *table, List *found)
{
	bool retains = retention_of(table) > 0;
	CatalogArg names = names_of(table, retains ? found : NIL);
	List *fresh = NIL;
	ListCell *cell;

	forget_expired(table, names);
	if (!retains)
		return found;
	foreach(cell,
			catalog_query_bulk(
				CATALOG_SEE_CURRENT,
				"SELECT position FROM unnest($2) WITH ORDINALITY f (name, position)"
				" WHERE NOT EXISTS (SELECT FROM catalog_internal.expired_partitions"
				"  WHERE table_id = $1 AND partition_name = name) ORDER BY 1",
				catalog_arg_id(table->object.id), names))
		fresh =
			lappend(fresh, list_nth(found, (int) catalog_next_int8(lfirst(cell)) - 1));
	return fresh;
}

/* A task that found nothing to do, as most do, leaves no row. */
void
catalog_upkeep_log(const CatalogUpkeep *upkeep)
{
	const ErrorData *error = upkeep->error;

	if (error == NULL && upkeep->added == 0 && upkeep->dropped == 0)
		return;
	catalog_execute(
		"INSERT INTO catalog_internal.maintenance_log (table_id, started_at, finished_at,"
		"  added, dropped, skipped, task, sqlstate, error)"
		" VALUES ($1, $2, clock_timestamp(), $3, $4, $5, $6, $7, $8)",
		catalog_arg_id(upkeep->table_id), catalog_arg_time(upkeep->started_at),
		catalog_arg_int8(upkeep->added), catalog_arg_int8(upkeep->dropped),
		catalog_arg_int8(upkeep->skipped), catalog_arg_text(upkeep->task),
		catalog_arg_text(error ? unpack_sql_state(error->sqlerrcode) : NULL),
		catalog_arg_text(error ? error->message : NULL));
}

/* A step of maintenance. */
bool
catalog_upkeep_trim_log(void)
{
	catalog_query_bulk(
		CATALOG_SEE_CURRENT,
		"DELETE FROM catalog_internal.maintenance_log WHERE finished_at < $1",
		catalog_arg_time(catalog_retention_start(catalog_event_retention)));
	return false;
}
