/*
 * metadata_copy.c
 *		Copies of the metadata files to which tables point.
 *
 * A table has at most one copy, which names its file.  Such files never change,
 * so the copy is right for as long as the pointer is the same, and whoever moves
 * the pointer need not know of it.  Its writers hold the lock on the table's row.
 */
#include "postgres.h"

#include "access/xact.h"
#include "utils/fmgroids.h"

#include "base/row.h"
#include "model/metadata_copy.h"

static CatalogRow *
find_row(const CatalogTable *table, CatalogSight sight)
{
	static const char *const columns[] = {"is_outlined", "metadata_location",
										  "document", NULL};
	static const CatalogLookup by_table = {"metadata_copies", "metadata_copies_pkey",
										   "table_id", F_INT8EQ, columns};

	return catalog_lookup_row(&by_table, Int64GetDatum(table->object.id), sight);
}

/* Returns false if there is no copy of the file to which the table points. */
bool
catalog_copy_read(const CatalogTable *table, CatalogMetadata *metadata)
{
	CatalogRow *row = find_row(table, table->object.sight);

	if (row == NULL)
		return false;
	(void) catalog_next_tid(row);
	metadata->is_outlined = catalog_next_bool(row);
	metadata->location = catalog_next_text(row);
	if (strcmp(metadata->location, table->metadata_location) != 0)
		return false;
	metadata->document = catalog_next_text(row);
	return true;
}

/* For a table that this transaction has created, or holds locked. */
void
catalog_copy_write(const CatalogTable *table, CatalogMetadata metadata)
{
	CatalogRow *row = find_row(table, CATALOG_SEE_LATEST);

	catalog_update_row("metadata_copies",
					   row ? (ItemPointer) DatumGetPointer(catalog_next_datum(row))
						   : NULL,
					   {"table_id", catalog_arg_id(table->object.id)},
					   {"is_outlined", catalog_arg_bool(metadata.is_outlined)},
					   {"metadata_location", catalog_arg_text(metadata.location)},
					   {"document", catalog_arg_text(metadata.document)});
}

/* For a reader, which must neither wait nor fail for the sake of later ones. */
void
catalog_copy_offer(const CatalogTable *table, CatalogMetadata metadata)
{
	if (!XactReadOnly && !IsolationUsesXactSnapshot() &&
		catalog_execute("SELECT FROM catalog_internal.tables"
						" WHERE id = $1 AND metadata_location = $2"
						" FOR NO KEY UPDATE SKIP LOCKED",
						catalog_arg_id(table->object.id),
						catalog_arg_text(metadata.location)) != NIL)
		catalog_copy_write(table, metadata);
}
