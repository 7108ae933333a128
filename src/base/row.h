/*
 * row.h
 *		Reading and writing single rows of private tables without a statement.
 */
#ifndef CATALOG_ROW_H
#define CATALOG_ROW_H

#include "base/query.h"

typedef struct CatalogField
{
	const char *column;
	CatalogArg arg;
} CatalogField;

/* A look-up through a unique index on one column. */
typedef struct CatalogLookup
{
	const char *relation;
	const char *index;
	const char *key_column;
	RegProcedure equals;
	const char *const *columns; /* to return after the ctid; ends with NULL */
} CatalogLookup;

extern CatalogRow *catalog_lookup_row(const CatalogLookup *lookup, Datum key,
									  CatalogSight sight);
extern void catalog_write_row(const char *relation, const ItemPointerData *old_row,
							  const CatalogField *fields, int count);

/* Columns that are not named are null in a new row, whatever their default. */
#define catalog_insert_row(relation, ...)                                              \
	catalog_update_row(relation, NULL, __VA_ARGS__)
#define catalog_update_row(relation, old_row, ...)                                     \
	catalog_write_row(relation, old_row, (CatalogField[]){__VA_ARGS__},                \
					  lengthof(((CatalogField[]){__VA_ARGS__})))

#endif /* CATALOG_ROW_H */
