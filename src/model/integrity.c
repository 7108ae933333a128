/*
 * integrity.c
 *		Verifying what foreign keys and constraints otherwise would.
 *
 * Everything is read under the calling statement's snapshot, and nothing is
 * locked, so this can run beside writers and on a standby.
 */
#include "postgres.h"

#include "utils/memutils.h"

#include "model/access.h"
#include "model/maintenance.h"
#include "model/partition_chunk.h"
#include "model/partition_scan.h"

/* Each query returns an object's name and a detail for each problem it finds. */
typedef struct Check
{
	const char *problem;
	const char *sql;
} Check;

#define ORPHANS(relation)                                                              \
	"SELECT NULL, format('The missing table %s has rows in " relation                  \
	": %s.', table_id, n)"                                                             \
	" FROM (SELECT table_id, count(*) AS n FROM catalog_internal." relation            \
	" GROUP BY 1) r"                                                                   \
	" WHERE NOT EXISTS (SELECT FROM catalog_internal.tables t WHERE t.id = r.table_id)"

/* Are the parallel arrays of a list of columns fit to be read? */
#define WELL_FORMED(prefix)                                                            \
	"(cardinality(" prefix "names) = ALL (ARRAY[cardinality(" prefix "types),"         \
	" cardinality(" prefix "nullable), cardinality(" prefix "comments)])"              \
	" AND num_nulls(VARIADIC " prefix "names || " prefix "types) = 0"                  \
	" AND num_nulls(VARIADIC " prefix "nullable) = 0)"

/* The last value that a sequence has given. */
#define DRAWN(sequence)                                                                \
	"(SELECT last_value - (NOT is_called)::int FROM catalog_internal." sequence ")"

static const Check checks[] = {
	{"missing_parent",
	 "SELECT d.full_name, 'Its catalog is missing, or has another name.'"
	 " FROM catalog_internal.namespaces d WHERE NOT EXISTS ("
	 "  SELECT FROM catalog_internal.namespaces c WHERE c.id = d.catalog_id"
	 "   AND c.database_name IS NULL AND c.catalog_name = d.catalog_name)"},
	{"missing_parent",
	 "SELECT t.full_name, 'Its database is missing, or has another name.'"
	 " FROM catalog_internal.tables t WHERE t.name_key IS NOT NULL AND NOT EXISTS ("
	 "  SELECT FROM catalog_internal.namespaces d WHERE d.id = t.database_id"
	 "   AND (d.catalog_id, d.catalog_name, d.database_name)"
	 "     = (t.catalog_id, t.catalog_name, t.database_name))"},
	{"wrong_name",
	 "SELECT full_name, format('It is filed under %s.', name_key)"
	 " FROM (SELECT full_name, name_key FROM catalog_internal.namespaces"
	 "  UNION ALL SELECT full_name, name_key FROM catalog_internal.storages"
	 "  UNION ALL SELECT full_name, coalesce(t.name_key, d.name_key)"
	 "  FROM catalog_internal.tables t"
	 "  LEFT JOIN catalog_internal.dropped_tables d ON d.table_id = t.id) o"
	 " WHERE name_key <> lower(full_name)"},
	{"wrong_state", "SELECT t.full_name, 'It must be either live or dropped.'"
					" FROM catalog_internal.tables t"
					" LEFT JOIN catalog_internal.dropped_tables d ON d.table_id = t.id"
					" WHERE (t.name_key IS NULL) = (d.table_id IS NULL)"},
	{"wrong_state",
	 "SELECT full_name, 'Its changes do not reach the materialized views that read it.'"
	 " FROM catalog_internal.tables WHERE NOT is_watched"
	 "  AND id IN (SELECT source_id FROM catalog_internal.view_sources)"},
	{"missing_descriptor",
	 "SELECT t.full_name, format('Storage descriptor %s is missing.', u.descriptor_id)"
	 " FROM (SELECT id AS table_id, descriptor_id FROM catalog_internal.tables"
	 "  UNION SELECT table_id, descriptor_id FROM catalog_internal.partitions"
	 "  UNION SELECT c.table_id, p.descriptor_id"
	 "  FROM catalog_internal.dropped_partitions c, unnest(c.partitions) p) u"
	 " JOIN catalog_internal.tables t ON t.id = u.table_id"
	 " WHERE NOT EXISTS (SELECT FROM catalog_internal.descriptors d"
	 "  WHERE d.id = u.descriptor_id AND d.table_id = u.table_id)"},
	{"missing_columns",
	 "SELECT DISTINCT t.full_name, format('Column list %s is missing.', u.id)"
	 " FROM catalog_internal.descriptors d"
	 " JOIN catalog_internal.tables t ON t.id = d.table_id,"
	 "  LATERAL (VALUES (d.columns_id), (d.engine_columns_id)) u (id)"
	 " WHERE u.id IS NOT NULL AND NOT EXISTS (SELECT FROM catalog_internal.column_lists c"
	 "  WHERE c.id = u.id AND c.table_id = d.table_id)"},
	{"malformed_columns",
	 "SELECT t.full_name, format('Column list %s is incomplete.', c.id)"
	 " FROM catalog_internal.column_lists c"
	 " JOIN catalog_internal.tables t ON t.id = c.table_id WHERE NOT " WELL_FORMED(
		 "c.")},
	{"malformed_columns",
	 "SELECT full_name, 'Its list of partition keys is incomplete.'"
	 " FROM catalog_internal.tables WHERE NOT " WELL_FORMED("key_")},
	{"wrong_history",
	 "SELECT t.full_name, format('Its history does not lead to version %s.', t.version)"
	 " FROM catalog_internal.tables t"
	 " LEFT JOIN (SELECT table_id, count(*) AS n, min(version), max(version)"
	 "  FROM catalog_internal.history GROUP BY 1) s ON s.table_id = t.id"
	 " LEFT JOIN catalog_internal.history h ON (h.table_id, h.version) = (t.id, t.version)"
	 " WHERE s.max IS DISTINCT FROM t.version OR s.n <> s.max - s.min + 1"
	 "  OR h.metadata_location IS DISTINCT FROM t.metadata_location"},
	{"orphaned_rows", ORPHANS("partitions")},
	{"orphaned_rows", ORPHANS("dropped_partitions")},
	{"orphaned_rows", ORPHANS("dropped_tables")},
	{"orphaned_rows", ORPHANS("descriptors")},
	{"orphaned_rows", ORPHANS("column_lists")},
	{"orphaned_rows", ORPHANS("history")},
	{"orphaned_rows", ORPHANS("column_statistics")},
	{"orphaned_rows", ORPHANS("constraints")},
	{"orphaned_rows", ORPHANS("cached_tables")},
	{"orphaned_rows", ORPHANS("metadata_copies")},
	{"orphaned_rows", ORPHANS("listings")},
	{"orphaned_rows", ORPHANS("expired_partitions")},
	{"orphaned_rows", ORPHANS("maintenance_log")},
	{"orphaned_rows", ORPHANS("jobs")},
	{"orphaned_rows",
	 "SELECT NULL, format('The missing import record %s has others beneath it.', parent_id)"
	 " FROM (SELECT parent_id FROM catalog_internal.import_records WHERE parent_id <> 0"
	 "  EXCEPT SELECT id FROM catalog_internal.import_records) r"},
	{"orphaned_rows",
	 "SELECT NULL, format('The missing replica %s has left rows behind.', database_id) FROM ("
	 "  (SELECT database_id FROM catalog_internal.replicas"
	 "   EXCEPT SELECT id FROM catalog_internal.namespaces) UNION"
	 "  (SELECT database_id FROM catalog_internal.replica_objects"
	 "   EXCEPT SELECT database_id FROM catalog_internal.replicas)) r"},
	{"orphaned_rows", ORPHANS("write_ids")},
	{"orphaned_rows", ORPHANS("write_sets")},
	{"orphaned_rows",
	 "SELECT NULL, format('Lock %s lacks its request or its targets.', coalesce(id, lock_id))"
	 " FROM catalog_internal.locks FULL JOIN catalog_internal.lock_targets ON lock_id = id"
	 " WHERE id IS NULL OR lock_id IS NULL"},
	{"wrong_state",
	 "SELECT NULL, format('Lock %s is of transaction %s, which is not open.', l.id, txn_id)"
	 " FROM catalog_internal.locks l LEFT JOIN catalog_internal.txns t ON t.id = txn_id"
	 " WHERE txn_id IS NOT NULL AND t.expires_at IS NULL"},
	{"wrong_state",
	 "SELECT full_name, format('Write id %s disagrees with its transaction.', write_id)"
	 " FROM catalog_internal.write_ids w JOIN catalog_internal.tables t ON t.id = table_id"
	 " LEFT JOIN catalog_internal.txns x ON x.id = txn_id"
	 " WHERE w.is_aborted <> coalesce(x.is_aborted, false)"},
	{"wrong_state",
	 "SELECT NULL, format('Transaction %s is open, but readers are not told.', id)"
	 " FROM catalog_internal.txns WHERE finished_at IS NULL AND id <> ALL (("
	 "  SELECT concurrent || id FROM catalog_internal.txns ORDER BY id DESC LIMIT 1)::bigint[])"},
	{"wrong_state",
	 "SELECT full_name, 'It has cached listings, but is not cached.'"
	 " FROM catalog_internal.tables WHERE id IN (SELECT table_id FROM catalog_internal.listings"
	 "  EXCEPT SELECT table_id FROM catalog_internal.cached_tables)"},
	{"orphaned_rows",
	 "SELECT t.full_name, 'It has column statistics of a partition that is missing.'"
	 " FROM catalog_internal.tables t WHERE id IN ("
	 "  SELECT table_id FROM catalog_internal.column_statistics s WHERE key <> ''"
	 "  AND NOT EXISTS (SELECT FROM catalog_internal.partitions p"
	 "   WHERE (p.table_id, p.key) = (s.table_id, s.key)))"},
	{"orphaned_rows",
	 "SELECT NULL, format('%s refers to the missing object %s.', what, id) FROM ("
	 "  SELECT 'A grant', object_id FROM catalog_internal.grants WHERE retired_at IS NULL"
	 "  UNION SELECT 'A listener', scope_id FROM catalog_internal.listeners"
	 "  UNION SELECT 'A foreign key', referenced_id FROM catalog_internal.constraints"
	 "  UNION SELECT 'An index', table_id FROM catalog_internal.definitions"
	 "  UNION SELECT 'A source', view_id FROM catalog_internal.view_sources) r (what, id)"
	 " WHERE id IS NOT NULL"
	 "  AND NOT EXISTS (SELECT FROM catalog_internal.objects o WHERE o.id = r.id)"},
	{"missing_parent",
	 "SELECT f.full_name, 'Its database or catalog is missing, or has another name.'"
	 " FROM catalog_internal.definitions f"
	 " WHERE f.table_id IS NULL AND f.object_type <> 'resource_plan' AND NOT EXISTS ("
	 "  SELECT FROM catalog_internal.namespaces n"
	 "  WHERE n.id = coalesce(f.database_id, f.catalog_id) AND n.catalog_name = f.catalog_name"
	 "   AND n.database_name IS NOT DISTINCT FROM f.database_name)"},
	{"unknown_column",
	 "SELECT t.full_name, format('%s the missing column %s.', what, name) FROM ("
	 "  SELECT 'A constraint names', table_id, unnest(columns) FROM catalog_internal.constraints"
	 "  UNION SELECT 'A foreign key names', referenced_id, unnest(referenced_columns)"
	 "  FROM catalog_internal.constraints"
	 "  UNION SELECT 'An index names', table_id, jsonb_array_elements_text(body -> 'columns')"
	 "  FROM catalog_internal.definitions WHERE table_id IS NOT NULL"
	 "  UNION SELECT 'It has statistics of', table_id, column_name"
	 "  FROM catalog_internal.column_statistics) r (what, table_id, name)"
	 " JOIN catalog_internal.tables t ON t.id = r.table_id"
	 " JOIN catalog_internal.descriptors d ON d.id = t.descriptor_id"
	 " JOIN catalog_internal.column_lists c ON c.id = d.columns_id"
	 " WHERE name <> ALL (c.names || t.key_names)"},
	{"event_gap",
	 "SELECT NULL, format('Some events up to %s are missing or repeated.', max(event_id))"
	 " FROM catalog_internal.events, (SELECT coalesce(max(trimmed_through), 0) AS trimmed"
	 "  FROM catalog_internal.event_horizon) h WHERE event_id > 0"
	 " HAVING count(*) <> max(event_id) - max(trimmed) OR count(DISTINCT event_id) <> count(*)"},
	{"sequence_behind",
	 "SELECT NULL, format('The next id would be at most %s, which is in use.', max(id))"
	 " FROM (SELECT max(id) FROM catalog_internal.namespaces"
	 "  UNION SELECT max(id) FROM catalog_internal.tables"
	 "  UNION SELECT max(id) FROM catalog_internal.definitions"
	 "  UNION SELECT max(id) FROM catalog_internal.storages"
	 "  UNION SELECT max(id) FROM catalog_internal.grants"
	 "  UNION SELECT max(id) FROM catalog_internal.jobs"
	 "  UNION SELECT max(id) FROM catalog_internal.file_work"
	 "  UNION SELECT max(id) FROM catalog_internal.constraints"
	 "  UNION SELECT max(id) FROM catalog_internal.stale_marks"
	 "  UNION SELECT max(id) FROM catalog_internal.descriptors"
	 "  UNION SELECT max(id) FROM catalog_internal.column_lists"
	 "  UNION SELECT max(id) FROM catalog_internal.dropped_partitions) m (id)"
	 " HAVING max(id) > " DRAWN("ids")},
	{"sequence_behind",
	 "SELECT NULL, 'New events would be ordered before old ones.'"
	 " FROM catalog_internal.events HAVING max(write_order) > " DRAWN("event_order")},
	{"sequence_behind",
	 "SELECT NULL, 'New transactions would get the ids of old ones.'"
	 " FROM catalog_internal.txns HAVING max(id) > " DRAWN("txn_ids")},
	{"sequence_behind",
	 "SELECT NULL, 'New locks would be queued before old ones.'"
	 " FROM catalog_internal.locks HAVING max(id) > " DRAWN("lock_ids")},
};

static List *
add_problem(List *problems, const char *problem, const char *object_name,
			const char *detail)
{
	CatalogProblem *entry = palloc(sizeof(CatalogProblem));

	*entry = (CatalogProblem){problem, object_name, detail};
	return lappend(problems, entry);
}

static bool
count_bad_key(CatalogTable *table, CatalogPartition *partition, void *count)
{
	if (table->keys == NIL ||
		!catalog_key_is_valid(catalog_table_key_schema(table), partition->key))
		++*(int64 *) count;
	return true;
}

static void
count_bad_keys_in_chunk(CatalogTable *table, CatalogChunk *chunk, void *count)
{
	ListCell *cell;

	foreach(cell, chunk->partitions)
		(void) count_bad_key(table, lfirst(cell), count);
}

static List *
check_keys(List *problems)
{
	List *rows = catalog_query_bulk(
		CATALOG_SEE_STATEMENT,
		"SELECT id, full_name FROM catalog_internal.tables WHERE id IN ("
		" SELECT table_id FROM catalog_internal.partitions UNION"
		" SELECT table_id FROM catalog_internal.dropped_partitions)"
		" AND " WELL_FORMED("key_"),
		CATALOG_NO_ARGS);
	MemoryContext scratch = AllocSetContextCreate(CurrentMemoryContext, "catalog check",
												  ALLOCSET_DEFAULT_SIZES);
	ListCell *cell;

	foreach(cell, rows)
	{
		MemoryContext previous = MemoryContextSwitchTo(scratch);
		CatalogTable *table = (CatalogTable *) catalog_find_id(
			CATALOG_KIND_TABLE, catalog_next_int8(lfirst(cell)), CATALOG_SEE_STATEMENT);
		int64 count = 0;

		catalog_scan_visit(catalog_scan_begin(table, NULL, NULL), count_bad_key,
						   &count);
		catalog_chunks_visit(table, count_bad_keys_in_chunk, &count);
		MemoryContextSwitchTo(previous);
		MemoryContextReset(scratch);

		if (count > 0)
			problems = add_problem(
				problems, "invalid_key", catalog_next_text(lfirst(cell)),
				psprintf("Partitions whose keys do not fit the table: %lld.",
						 (long long) count));
	}
	MemoryContextDelete(scratch);
	return problems;
}

/* A List of CatalogProblem, empty if the catalog is sound. */
List *
catalog_check_integrity(void)
{
	List *problems = NIL;

	catalog_require_administrator("check_integrity");
	for (size_t i = 0; i < lengthof(checks); i++)
	{
		List *rows = catalog_run(&(CatalogStatement){
			.sql = checks[i].sql, .sight = CATALOG_SEE_STATEMENT, .bulk = true});
		ListCell *cell;

		foreach(cell, rows)
		{
			char *object_name = catalog_next_text(lfirst(cell));

			problems = add_problem(problems, checks[i].problem, object_name,
								   catalog_next_text(lfirst(cell)));
		}
	}
	return check_keys(problems);
}
