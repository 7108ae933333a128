/*
 * import.c
 *		What is remembered of an import from another metastore, and its log.
 *
 * The records form a tree that mirrors the source: metastore, catalog, database,
 * table, partition.  They go by the source's names and refer to nothing of ours,
 * so that they outlast a drop or a rename here, and thereby reveal it.
 */
#include "postgres.h"

#include "catalog/pg_class_d.h"
#include "miscadmin.h"
#include "storage/lock.h"
#include "utils/memutils.h"

#include "base/arrays.h"
#include "base/text.h"
#include "model/access.h"
#include "model/change.h"
#include "model/import.h"

static LOCKTAG
import_lock(void)
{
	LOCKTAG tag;

	SET_LOCKTAG_OBJECT(tag, MyDatabaseId, RelationRelationId,
					   catalog_private_relid("import_records"), 0);
	return tag;
}

/* Authorises, and keeps out other imports and finish_import(). */
static void
begin(const char *function, bool across_commits)
{
	LOCKTAG tag = import_lock();

	catalog_prepare_to_run(function);
	catalog_require_administrator(function);
	if (LockAcquire(&tag, ExclusiveLock, across_commits, true) == LOCKACQUIRE_NOT_AVAIL)
		ereport(ERROR, (errcode(ERRCODE_OBJECT_IN_USE),
						errmsg("another session is importing a metastore")));
}

/* An import that spans commits lasts until catalog_import_end(), or an abort. */
void
catalog_import_begin(bool across_commits)
{
	begin("import_metastore", across_commits);
}

void
catalog_import_end(void)
{
	LOCKTAG tag = import_lock();

	(void) LockRelease(&tag, ExclusiveLock, true);
}

#define NAMES_PER_QUERY 1000

void
catalog_import_names(CatalogImportGroup group,
					 void (*visit)(const char *name, void *arg), void *arg)
{
	MemoryContext outer = CurrentMemoryContext;
	MemoryContext scratch =
		AllocSetContextCreate(outer, "catalog import names", ALLOCSET_DEFAULT_SIZES);
	char *last = "";

	for (int count = NAMES_PER_QUERY; count == NAMES_PER_QUERY;)
	{
		List *rows;
		ListCell *cell;

		MemoryContextSwitchTo(scratch);
		rows = catalog_execute(
			"SELECT name FROM catalog_internal.import_records"
			" WHERE parent_id = $1 AND object_type = $2 AND name > $3"
			" ORDER BY name LIMIT " CppAsString2(NAMES_PER_QUERY),
			catalog_arg_int8(group.parent_id), catalog_arg_text(group.object_type),
			catalog_arg_text(last));
		count = list_length(rows);
		foreach(cell, rows)
			visit(last = catalog_next_text(lfirst(cell)), arg);
		MemoryContextSwitchTo(outer);
		last = pstrdup(last);
		MemoryContextReset(scratch);
	}
	MemoryContextDelete(scratch);
}

static CatalogArg
names_of(List *records)
{
	List *names = NIL;
	ListCell *cell;

	foreach(cell, records)
		names = lappend(names, ((CatalogImportRecord *) lfirst(cell))->name);
	return catalog_arg_texts(catalog_strings_array(names));
}

#define NUMBERS_OF(records, member)                                                    \
	numbers_at(records, offsetof(CatalogImportRecord, member))

static CatalogArg
numbers_at(List *records, size_t offset)
{
	int count = list_length(records);
	Datum *values = palloc_array(Datum, count);

	for (int i = 0; i < count; i++)
		values[i] = Int64GetDatum(*(int64 *) ((char *) list_nth(records, i) + offset));
	return catalog_arg_int8s(values, count);
}

/* Fills in those of the records, given their names, that are stored. */
void
catalog_import_recall(CatalogImportGroup group, List *records)
{
	List *rows = catalog_execute(
		"SELECT n::int, r.* FROM unnest($3) WITH ORDINALITY u (wanted, n),"
		" LATERAL (SELECT id, source_digest, local_digest FROM catalog_internal.import_records"
		"  WHERE parent_id = $1 AND object_type = $2 AND name = wanted OFFSET 0) r",
		catalog_arg_int8(group.parent_id), catalog_arg_text(group.object_type),
		names_of(records));
	ListCell *cell;

	foreach(cell, rows)
	{
		CatalogRow *row = lfirst(cell);
		CatalogImportRecord *record = list_nth(records, catalog_next_int4(row) - 1);

		record->id = catalog_next_int8(row);
		record->source_digest = catalog_next_int8(row);
		record->local_digest = catalog_next_int8(row);
	}
}

/* Stores the records, and gives the new ones their ids. */
void
catalog_import_remember(CatalogImportGroup group, List *records)
{
	ListCell *cell;

	if (records == NIL)
		return;
	foreach(cell, records)
	{
		CatalogImportRecord *record = lfirst(cell);

		if (record->id == 0)
			record->id = catalog_next_id();
	}
	catalog_execute(
		"INSERT INTO catalog_internal.import_records"
		" (parent_id, object_type, name, id, source_digest, local_digest)"
		" SELECT $1, $2, * FROM unnest($3, $4, $5, $6)"
		" ON CONFLICT (parent_id, object_type, name) DO UPDATE"
		" SET source_digest = excluded.source_digest, local_digest = excluded.local_digest",
		catalog_arg_int8(group.parent_id), catalog_arg_text(group.object_type),
		names_of(records), NUMBERS_OF(records, id), NUMBERS_OF(records, source_digest),
		NUMBERS_OF(records, local_digest));
}

void
catalog_import_unsettle(CatalogImportGroup group)
{
	catalog_execute("UPDATE catalog_internal.import_records SET local_digest = $3"
					" WHERE parent_id = $1 AND object_type = $2",
					catalog_arg_int8(group.parent_id),
					catalog_arg_text(group.object_type),
					catalog_arg_int8(CATALOG_IMPORT_UNSETTLED));
}

/* Removes the records and all beneath them. */
void
catalog_import_forget(CatalogImportGroup group, List *records)
{
	ListCell *cell;

	records = list_copy(records);
	foreach(cell, records)
	{
		if (((CatalogImportRecord *) lfirst(cell))->id == 0)
			records = foreach_delete_current(records, cell);
	}
	if (records == NIL)
		return;
	catalog_execute(
		"WITH RECURSIVE parents (id) AS (SELECT unnest($4)"
		"  UNION ALL SELECT r.id FROM parents p, LATERAL (SELECT id"
		"   FROM catalog_internal.import_records WHERE parent_id = p.id"
		"    AND object_type IN ('catalog', 'database', 'table') OFFSET 0) r),"
		" beneath AS (DELETE FROM catalog_internal.import_records"
		"  WHERE parent_id = ANY (ARRAY(TABLE parents)))"
		" DELETE FROM catalog_internal.import_records"
		" WHERE parent_id = $1 AND object_type = $2 AND name = ANY ($3)",
		catalog_arg_int8(group.parent_id), catalog_arg_text(group.object_type),
		names_of(records), NUMBERS_OF(records, id));
	foreach(cell, records)
	{
		CatalogImportRecord *record = lfirst(cell);

		*record = (CatalogImportRecord){record->name};
	}
}

/* Removes what the log says of these databases (CatalogName) or, given none, of all. */
void
catalog_import_clear_log(const char *source, List *databases)
{
	List *keys = NIL;
	ListCell *cell;

	foreach(cell, databases)
		keys = lappend(keys, catalog_name_key(*(CatalogName *) lfirst(cell)));
	catalog_query_bulk(CATALOG_SEE_CURRENT,
					   "DELETE FROM catalog_internal.import_log WHERE source = $1"
					   " AND (cardinality($2) = 0 OR database_key = ANY ($2)"
					   "  OR database_key IS NULL)",
					   catalog_arg_text(source),
					   catalog_arg_texts(catalog_strings_array(keys)));
}

void
catalog_import_log(const char *source, bool dry_run, CatalogImportNote note)
{
	CatalogName name = note.name;
	CatalogName database = {name.catalog, name.database};
	bool is_function = strcmp(note.object_type, "function") == 0;

	catalog_execute(
		"INSERT INTO catalog_internal.import_log VALUES"
		" ($1, clock_timestamp(), $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13)",
		catalog_arg_id(catalog_next_id()), catalog_arg_int8(note.count),
		catalog_arg_bool(dry_run), catalog_arg_text(source),
		catalog_arg_text(note.action), catalog_arg_text(note.object_type),
		catalog_arg_text(name.catalog), catalog_arg_text(name.database),
		catalog_arg_text(is_function ? NULL : name.object),
		catalog_arg_text(name.catalog ? catalog_name_to_string(name) : NULL),
		catalog_arg_text(name.database ? catalog_name_key(database) : NULL),
		catalog_arg_text(is_function ? name.object : note.object_name),
		catalog_arg_text(note.detail));
}

/* For a table that the source has dropped and created again, much as it was. */
void
catalog_import_date_table(int64 table_id, TimestampTz created_at)
{
	catalog_execute("UPDATE catalog_internal.tables SET created_at = $2 WHERE id = $1",
					catalog_arg_id(table_id), catalog_arg_time(created_at));
}

/* For a table that this transaction has created, or holds locked. */
void
catalog_table_mark_imported(int64 table_id)
{
	catalog_execute(
		"UPDATE catalog_internal.tables SET is_imported = true WHERE id = $1",
		catalog_arg_id(table_id));
}

bool
catalog_table_is_imported(int64 table_id)
{
	return catalog_query(
			   CATALOG_SEE_LATEST,
			   "SELECT FROM catalog_internal.tables WHERE id = $1 AND is_imported",
			   catalog_arg_id(table_id)) != NIL;
}

/* Rows of a parent's id and an id: a database may have come from several sources. */
static List *
records_of_database(CatalogName name)
{
	return catalog_execute(
		"SELECT d.parent_id, d.id FROM catalog_internal.import_records m"
		" JOIN catalog_internal.import_records c ON c.parent_id = m.id"
		" JOIN catalog_internal.import_records d ON d.parent_id = c.id"
		" WHERE (m.parent_id, c.object_type, c.name, d.object_type, d.name)"
		"  = (0, 'catalog', $1, 'database', $2)",
		catalog_arg_text(catalog_fold(name.catalog)),
		catalog_arg_text(catalog_fold(name.database)));
}

/* Is the database part of an import that has not been finished? */
bool
catalog_import_knows(CatalogName database)
{
	return records_of_database(database) != NIL;
}

/*
 * Makes the files of a database's imported tables ours or, given no name, those of
 * all.  It goes by name, since dropped tables can outlast their database.
 */
static int64
release_tables(CatalogName database)
{
	return catalog_next_int8(catalog_first_row(catalog_query_bulk(
		CATALOG_SEE_CURRENT,
		"WITH released AS (UPDATE catalog_internal.tables SET is_imported = false"
		"  WHERE id IN (SELECT id FROM catalog_internal.tables WHERE is_imported"
		"   AND ($1 IS NULL OR (lower(catalog_name), lower(database_name)) = ($1, $2))"
		"   ORDER BY id FOR NO KEY UPDATE) RETURNING 1)"
		" SELECT count(*) FROM released",
		catalog_arg_text(database.catalog ? catalog_fold(database.catalog) : NULL),
		catalog_arg_text(database.catalog ? catalog_fold(database.database) : NULL))));
}

static int64
finish_database(CatalogName name)
{
	CatalogImportRecord record = {catalog_fold(name.database)};
	List *rows = records_of_database(name);
	int64 count = release_tables(name);
	ListCell *cell;

	if (rows == NIL && count == 0)
		(void) catalog_get(CATALOG_KIND_DATABASE, name, false);
	foreach(cell, rows)
	{
		CatalogImportGroup group = {catalog_next_int8(lfirst(cell)), "database"};

		record.id = catalog_next_int8(lfirst(cell));
		catalog_import_forget(group, list_make1(&record));
	}
	return count;
}

/*
 * Ends the import of these databases (CatalogName) or, given none, of all.  Returns
 * how many tables' files have become ours.  The log stays.
 */
int64
catalog_finish_import(List *databases)
{
	int64 count = 0;
	ListCell *cell;

	begin("finish_import", false);
	foreach(cell, databases)
		count += finish_database(*(CatalogName *) lfirst(cell));
	if (databases != NIL)
		return count;

	catalog_query_bulk(CATALOG_SEE_CURRENT,
					   "DELETE FROM catalog_internal.import_records", CATALOG_NO_ARGS);
	return release_tables((CatalogName){0});
}
