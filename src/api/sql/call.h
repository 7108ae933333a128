/*
 * call.h
 *		Reading the arguments of SQL functions, and returning their rows.
 */
#ifndef CATALOG_CALL_H
#define CATALOG_CALL_H

#include "fmgr.h"
#include "funcapi.h"

#include "model/partition.h"

extern char *catalog_argument_name(FunctionCallInfo fcinfo, int n);
extern void catalog_check_create_flags(bool or_replace, bool if_not_exists);

/* No function that writes is STRICT, so each says which arguments it needs. */
extern void catalog_require_argument(FunctionCallInfo fcinfo, int n);
extern char *catalog_required_text(FunctionCallInfo fcinfo, int n);
extern Jsonb *catalog_required_jsonb(FunctionCallInfo fcinfo, int n);
extern List *catalog_required_texts(FunctionCallInfo fcinfo, int n);
extern CatalogName catalog_required_name(FunctionCallInfo fcinfo, int n,
										 CatalogDepth depth);

/* For these, NULL is the same as leaving the argument out. */
extern char *catalog_optional_text(FunctionCallInfo fcinfo, int n);
extern Jsonb *catalog_optional_jsonb(FunctionCallInfo fcinfo, int n);
extern List *catalog_optional_texts(FunctionCallInfo fcinfo, int n);
extern bool catalog_optional_flag(FunctionCallInfo fcinfo, int n);
extern CatalogFilter *catalog_filter_argument(FunctionCallInfo fcinfo, int n,
											  CatalogTable *table);

extern CatalogTable *catalog_table_behind_view(FunctionCallInfo fcinfo);
extern CatalogArg catalog_partition_spec_column(CatalogTable *table,
												CatalogPartition *partition);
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
