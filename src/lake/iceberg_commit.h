/*
 * iceberg_commit.h
 *		Creating and changing Iceberg tables and views, whose metadata we write.
 */
#ifndef CATALOG_ICEBERG_COMMIT_H
#define CATALOG_ICEBERG_COMMIT_H

#include "lake/iceberg_document.h"
#include "model/pointer.h"

/* What the catalog's views show of the metadata. */
typedef struct CatalogOutline
{
	char *location; /* NULL if nothing has changed */
	List *columns;
	Jsonb *queries;		/* of a view, by dialect */
	char *comment;		/* NULL leaves it as it is, and "" clears it */
	char *renamed_from; /* as in CatalogTableDefinition */
	char *renamed_to;
} CatalogOutline;

/* One table's part of a commit.  The caller sets either "table" or "draft". */
typedef struct CatalogIcebergChange
{
	CatalogName name;
	bool is_view;

	CatalogTable *table; /* as it was found, and not locked */
	const char *request; /* JSON, with "requirements" and "updates" */

	CatalogDraft *draft; /* of a new one, whose creation has been authorised */

	CatalogMetadata result;

	/* Private to iceberg_commit.c. */
	CatalogOutline outline;
	List *written;
	List *expired_files; /* that are to be deleted */
} CatalogIcebergChange;

/* See iceberg_document.h for "written". */
extern void catalog_iceberg_commit(List *changes, List **written);
extern CatalogMetadata catalog_iceberg_register(CatalogName name, bool is_view,
												char *location, bool overwrite);

#endif /* CATALOG_ICEBERG_COMMIT_H */
