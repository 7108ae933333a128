/*
 * call.h
 *		The arguments of SQL functions that name the catalog's things, and
 *		returning their rows.
 */
#ifndef CATALOG_CALL_H
#define CATALOG_CALL_H

#include "fmgr.h"
#include "funcapi.h"

#include "base/arguments.h"
#include "model/partition.h"

/* call.c */
extern void catalog_check_create_flags(bool or_replace, bool if_not_exists);
extern CatalogName catalog_required_name(FunctionCallInfo fcinfo, int n,
										 CatalogDepth depth);
extern char *catalog_filter_source(FunctionCallInfo fcinfo, int n);
extern CatalogFilter *catalog_filter_argument(FunctionCallInfo fcinfo, int n,
											  CatalogTable *table);
extern CatalogTable *catalog_table_behind_view(FunctionCallInfo fcinfo);

/* rows.c */
extern CatalogArg catalog_partition_name_column(const char *name);
extern CatalogArg catalog_partition_spec_column(CatalogTable *table,
												CatalogPartition *partition);
extern CatalogArg catalog_type_column(const CatalogType *type);
extern CatalogArg catalog_data_type_column(const char *spelling);
extern void catalog_return_columns(FunctionCallInfo fcinfo, List *columns, List *keys);
extern void catalog_return_row(FunctionCallInfo fcinfo, const CatalogArg *columns,
							   int count);

/* Adds a row to a result that InitMaterializedSRF() has set up. */
#define CATALOG_RETURN_ROW(fcinfo, ...)                                                \
	catalog_return_row(fcinfo, (CatalogArg[]){__VA_ARGS__},                            \
					   lengthof(((CatalogArg[]){__VA_ARGS__})))

/* Most functions take the name of a table first. */
static inline CatalogName
catalog_table_argument(FunctionCallInfo fcinfo)
{
	return catalog_required_name(fcinfo, 0, CATALOG_DEPTH_OBJECT);
}

#endif /* CATALOG_CALL_H */
