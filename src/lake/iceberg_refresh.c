/*
 * iceberg_refresh.c
 *		Copying an Iceberg table's schema into the catalog.
 */
#include "postgres.h"

#include "base/text.h"
#include "lake/iceberg_read.h"
#include "lake/iceberg_refresh.h"
#include "model/access.h"

static List *
read_columns(const CatalogTable *table)
{
	CatalogIcebergMetadata *metadata =
		catalog_iceberg_read_table(table, catalog_acting_role());

	return catalog_iceberg_schema(metadata, CATALOG_ICEBERG_ABSENT)->columns;
}

/* Storage is read before the table is locked, and again only after a commit. */
void
catalog_iceberg_refresh(CatalogName name, const CatalogTable *unlocked)
{
	List *columns = read_columns(unlocked);
	CatalogTable *table = catalog_table_open(name, CATALOG_ALTER_TABLE, false);
	CatalogTableDefinition *definition = catalog_table_definition(table);

	if (!catalog_same_text(table->metadata_location, unlocked->metadata_location))
		columns = read_columns(table);
	definition->columns = columns;
	catalog_table_redefine(table, definition);
}
