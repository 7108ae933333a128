/*
 * truncate.c
 *		Emptying a table or its partitions, which themselves stay.
 *
 * To listeners and readers of events this is a change of statistics, and then an
 * insert that replaces all files with none.
 */
#include "postgres.h"

#include "miscadmin.h"

#include "base/text.h"
#include "model/access.h"
#include "model/engine.h"
#include "model/event.h"
#include "model/file_work.h"
#include "model/partition_revise.h"
#include "model/statistics.h"
#include "model/truncate.h"

/* What becomes of the properties that describe the rows, where they are set. */
static const struct
{
	const char *key;
	const char *value;
} when_empty[] = {
	{"numRows", "0"},
	{"numFiles", "0"},
	{"numFilesErasureCoded", "0"},
	{"totalSize", "0"},
	{"rawDataSize", "0"},
	{CATALOG_SPARK_STATISTICS "numRows", "0"},
	{CATALOG_SPARK_STATISTICS "totalSize", "0"},
	{"COLUMN_STATS_ACCURATE", "{\"BASIC_STATS\":\"true\"}"},
};

/* Other writers are kept out, as by a replacement of partitions. */
CatalogTable *
catalog_truncate_open(CatalogName name)
{
	CatalogTable *table = catalog_table_open(name, CATALOG_REPLACE_PARTITIONS, false);

	catalog_table_touch(table);
	catalog_partitions_require_current(table);
	return table;
}

/* "keep_files" is for an engine that removes the rows by itself. */
void
catalog_check_truncate(CatalogTable *table, bool keep_files)
{
	char *transactional =
		catalog_json_get_text(catalog_table_properties(table), "transactional");
	const char *problem = NULL;

	catalog_table_require_hive(table);
	if (!keep_files)
		catalog_require(&table->object, CATALOG_DROP);

	if (!keep_files && table->type != CATALOG_MANAGED_TABLE)
		problem = "The files of an external table are never deleted.";
	else if (keep_files && transactional != NULL &&
			 catalog_same_name(transactional, "true"))
		problem = "Its files would have to be hidden by an empty base directory.";
	if (problem != NULL)
		ereport(ERROR, (errcode(ERRCODE_WRONG_OBJECT_TYPE),
						errmsg("cannot truncate table \"%s\"", table->object.full_name),
						errdetail_internal("%s", problem)));
}

static Jsonb *
changes_to(Jsonb *properties)
{
	CatalogJson *json = catalog_json_start();

	for (size_t i = 0; i < lengthof(when_empty); i++)
	{
		if (catalog_json_get(properties, when_empty[i].key) != NULL)
			catalog_json_put_text(json, when_empty[i].key, when_empty[i].value);
	}
	catalog_json_put_text(
		json, catalog_counter_properties[CATALOG_DDL_TIME],
		psprintf("%lld", (long long) timestamptz_to_time_t(GetCurrentTimestamp())));
	return catalog_json_finish(json);
}

static void
reset_table(CatalogTable *table)
{
	catalog_set_engine_statistics(table, changes_to(catalog_table_properties(table)));
	(void) catalog_drop_statistics((CatalogStatisticsTarget){.name = table->object.name,
															 .spare_partitions = true});
	catalog_note_insert(table, NULL, NIL, true);
}

static void
reset_partitions(CatalogTable *table, List *partitions)
{
	List *revisions = NIL;
	ListCell *cell;

	foreach(cell, partitions)
	{
		CatalogRevision *revision = palloc(sizeof(CatalogRevision));
		CatalogPartitionEdit edit = {
			.properties = changes_to(catalog_partition_properties(lfirst(cell))),
			.merge_properties = true};

		CHECK_FOR_INTERRUPTS();
		revision->before = lfirst(cell);
		revision->after = catalog_partition_edited(table, revision->before, edit);
		revisions = lappend(revisions, revision);
	}
	catalog_statistics_drop_partitions(table, partitions);
	catalog_revise_partitions(table, revisions);
	foreach(cell, partitions)
		catalog_note_insert(table, lfirst(cell), NIL, true);
}

/*
 * Empties a table that has no keys, or else these stored partitions of it.  The table
 * has passed catalog_check_truncate().
 */
void
catalog_truncate(CatalogTable *table, List *partitions, bool keep_files)
{
	if (table->keys != NIL && partitions == NIL)
		return;
	if (!keep_files)
		catalog_work_empty(table, partitions);
	if (table->keys == NIL)
		reset_table(table);
	else
		reset_partitions(table, partitions);
}
