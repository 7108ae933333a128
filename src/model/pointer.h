/*
 * pointer.h
 *		Tables whose state is a pointer to a metadata file.
 */
#ifndef CATALOG_POINTER_H
#define CATALOG_POINTER_H

#include "base/text.h"
#include "model/change.h"
#include "model/table.h"

#define CATALOG_ICEBERG "iceberg"

/* One table's part of a commit. */
typedef struct CatalogCommit
{
	CatalogName name;
	char *expected;
	char *metadata_location;
	Jsonb *properties; /* changes, or NULL */

	/* If set, the table's definition from now on, with those changes applied. */
	const CatalogTableDefinition *mirror;

	int64 version; /* the result */

	/* Private to pointer.c. */
	CatalogTable *table;
} CatalogCommit;

extern bool catalog_is_pointer_format(const char *format);
extern CatalogTableDefinition *catalog_pointer_definition(char *metadata_location,
														  const char *format,
														  Jsonb *properties);
extern int64 catalog_register_table(CatalogName name,
									CatalogTableDefinition *definition,
									bool if_not_exists);
extern void catalog_commit_tables(List *commits, bool replay_is_error);
pg_noreturn extern void catalog_report_repeated_commit(const char *table_name);
extern int64 catalog_rollback_table(CatalogName name, int64 version);
extern void catalog_pointer_write(const CatalogTable *table,
								  const char *metadata_location, const char *operation);
extern void catalog_pointer_move(CatalogTable *table, char *metadata_location);

/* The table may be NULL. */
static inline bool
catalog_is_iceberg(const CatalogTable *table, bool is_view)
{
	return table != NULL && table->metadata_location != NULL &&
		   catalog_is_view(table->type) == is_view &&
		   catalog_same_text(table->format, CATALOG_ICEBERG);
}

#endif /* CATALOG_POINTER_H */
