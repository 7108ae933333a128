/*
 * history.c
 *		The versions of a table.
 *
 * A table with a metadata pointer gets a version each time that moves; any other
 * gets one each time its definition changes.  Trimming removes the oldest
 * versions and never the newest, so what is left has no gaps.
 */
#include "postgres.h"

#include "port/pg_crc32c.h"

#include "base/row.h"
#include "base/text.h"
#include "model/change.h"
#include "model/history.h"

/*
 * Stored, so it must be the same on every machine.  Keeps a table's entries
 * together.
 */
static CatalogArg
swap_hash(int64 table_id, const char *previous_location)
{
	pg_crc32c crc;

	if (previous_location == NULL)
		return catalog_arg_null(INT8OID);
	INIT_CRC32C(crc);
	COMP_CRC32C(crc, previous_location, strlen(previous_location));
	FIN_CRC32C(crc);
	return catalog_arg_int8((int64) ((uint64) table_id << 32 | crc));
}

void
catalog_history_insert(int64 table_id, CatalogVersion version)
{
	catalog_insert_row(
		"history", {"table_id", catalog_arg_id(table_id)},
		{"version", catalog_arg_int8(version.version)},
		{"swap_hash", swap_hash(table_id, version.previous_metadata_location)},
		{"committed_at", catalog_arg_time(GetCurrentTimestamp())},
		{"committed_by", catalog_arg_text(catalog_actor())},
		{"operation", catalog_arg_text(version.operation)},
		{"metadata_location", catalog_arg_text(version.metadata_location)},
		{"previous_metadata_location",
		 catalog_arg_text(version.previous_metadata_location)},
		{"changes", catalog_arg_jsonb(version.changes)});
}

/* Makes a version of each change to the definition, unless versions mean commits. */
void
catalog_history_note_changes(const CatalogTable *table, CatalogAction action,
							 List *payloads)
{
	CatalogVersion version = {.version = table->version,
							  .operation = catalog_actions[action].event_type};
	ListCell *cell;

	if (table->metadata_location != NULL)
		return;
	catalog_execute("UPDATE catalog_internal.tables SET version = $2 WHERE id = $1",
					catalog_arg_id(table->object.id),
					catalog_arg_int8(table->version + list_length(payloads)));
	foreach(cell, payloads)
	{
		version.version++;
		version.changes = lfirst(cell);
		catalog_history_insert(table->object.id, version);
	}
}

void
catalog_history_note_change(const CatalogTable *table, CatalogAction action,
							Jsonb *changes)
{
	catalog_history_note_changes(table, action, list_make1(changes));
}

static bool
is_trimmed(const CatalogTable *table)
{
	return catalog_query(table->object.sight,
						 "SELECT FROM catalog_internal.history"
						 " WHERE (table_id, version) = ($1, 1)",
						 catalog_arg_id(table->object.id)) == NIL;
}

/*
 * The version that moved the pointer from one location to the other, or 0 if
 * none did.  Raises an error if that can no longer be known.
 */
int64
catalog_history_find_swap(const CatalogTable *table, const char *from, const char *to)
{
	/*
	 * Version 1 is a registration, whatever it gives as its previous location.  The
	 * arithmetic keeps a generic plan from reading all the table's versions.
	 */
	List *rows = catalog_query(
		table->object.sight,
		"SELECT version, metadata_location FROM catalog_internal.history"
		" WHERE swap_hash = $3"
		"  AND table_id + 0 = $1 AND previous_metadata_location = $2 AND version <> 1"
		" ORDER BY -version",
		catalog_arg_id(table->object.id), catalog_arg_text(from),
		swap_hash(table->object.id, from));
	ListCell *cell;

	foreach(cell, rows)
	{
		int64 version = catalog_next_int8(lfirst(cell));

		if (catalog_same_text(catalog_next_text(lfirst(cell)), to))
			return version;
	}

	/* If we know what followed "from", then we know that this swap did not. */
	if (rows == NIL && is_trimmed(table))
		ereport(
			ERROR,
			(errcode(ERRCODE_OBJECT_NOT_IN_PREREQUISITE_STATE),
			 errmsg(
				 "cannot tell whether the commit from \"%s\" to table \"%s\" was made",
				 catalog_excerpt(from), table->object.full_name),
			 errdetail("That part of the history has been trimmed. %s",
					   catalog_table_pointer_detail(table))));
	return 0;
}

/* Where a version pointed. */
char *
catalog_history_location(const CatalogTable *table, int64 version)
{
	CatalogRow *row =
		catalog_query_row(table->object.sight,
						  "SELECT metadata_location FROM catalog_internal.history"
						  " WHERE (table_id, version) = ($1, $2)",
						  catalog_arg_id(table->object.id), catalog_arg_int8(version));

	if (row != NULL)
		return catalog_next_text(row);
	if (version >= 1 && version <= table->version)
		ereport(
			ERROR,
			(errcode(ERRCODE_OBJECT_NOT_IN_PREREQUISITE_STATE),
			 errmsg("version %lld of table \"%s\" has been trimmed from its history",
					(long long) version, table->object.full_name)));
	ereport(ERROR, (errcode(ERRCODE_UNDEFINED_OBJECT),
					errmsg("table \"%s\" has no version %lld", table->object.full_name,
						   (long long) version)));
}
