/*
 * arguments.h
 *		Reading the arguments of SQL functions.
 */
#ifndef CATALOG_ARGUMENTS_H
#define CATALOG_ARGUMENTS_H

#include "fmgr.h"
#include "nodes/pg_list.h"
#include "utils/jsonb.h"

extern char *catalog_argument_name(FunctionCallInfo fcinfo, int n);

/* No function that writes is STRICT, so each says which arguments it needs. */
extern void catalog_require_argument(FunctionCallInfo fcinfo, int n);
extern char *catalog_required_text(FunctionCallInfo fcinfo, int n);
extern Jsonb *catalog_required_jsonb(FunctionCallInfo fcinfo, int n);
extern List *catalog_required_texts(FunctionCallInfo fcinfo, int n);

/* For these, NULL is the same as leaving the argument out. */
extern char *catalog_optional_text(FunctionCallInfo fcinfo, int n);
extern Jsonb *catalog_optional_jsonb(FunctionCallInfo fcinfo, int n);
extern List *catalog_optional_texts(FunctionCallInfo fcinfo, int n);
extern bool catalog_optional_flag(FunctionCallInfo fcinfo, int n);

#endif /* CATALOG_ARGUMENTS_H */
