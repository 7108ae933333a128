/*
 * history.h
 *		The versions of a table.
 */
#ifndef CATALOG_HISTORY_H
#define CATALOG_HISTORY_H

#include "model/table.h"

typedef struct CatalogVersion
{
	int64 version;
	const char *operation; /* the name of the function that made it */
	const char *metadata_location;
	const char *previous_metadata_location;
	Jsonb *changes;
} CatalogVersion;

extern void catalog_history_insert(int64 table_id, CatalogVersion version);
extern void catalog_history_note_change(const CatalogTable *table, CatalogAction action,
										Jsonb *changes);
extern void catalog_history_note_changes(const CatalogTable *table,
										 CatalogAction action, List *payloads);
extern int64 catalog_history_find_swap(const CatalogTable *table, const char *from,
									   const char *to);
extern char *catalog_history_location(const CatalogTable *table, int64 version);

#endif /* CATALOG_HISTORY_H */
