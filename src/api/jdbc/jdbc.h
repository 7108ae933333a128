/*
 * jdbc.h
 *		What the triggers on the two views of Iceberg's JDBC catalog share.
 */
#ifndef CATALOG_JDBC_H
#define CATALOG_JDBC_H

#include "fmgr.h"

#include "model/namespace.h"

#define CATALOG_JDBC_MAX_COLUMNS 6

/* A row of either view.  Both start with the catalog and the namespace. */
typedef struct CatalogJdbcRow
{
	TupleDesc desc;
	char *values[CATALOG_JDBC_MAX_COLUMNS];
} CatalogJdbcRow;

/* An insert has no old row and a delete no new one.  False skips the row. */
typedef bool (*CatalogJdbcWriter)(const CatalogJdbcRow *old_row,
								  const CatalogJdbcRow *new_row);

extern Datum catalog_jdbc_trigger(FunctionCallInfo fcinfo, CatalogJdbcWriter write);
extern char *catalog_jdbc_required(const CatalogJdbcRow *row, int column);
extern CatalogName catalog_jdbc_database_name(const CatalogJdbcRow *row);
extern CatalogNamespace *catalog_jdbc_open_database(const CatalogJdbcRow *row,
													CatalogAction action);
pg_noreturn extern void catalog_jdbc_report_duplicate(const char *reason);

#endif /* CATALOG_JDBC_H */
