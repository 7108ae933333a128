/*
 * expression.h
 *		Finding the column names in an engine's SQL expression.
 */
#ifndef CATALOG_EXPRESSION_H
#define CATALOG_EXPRESSION_H

#include "nodes/pg_list.h"

extern List *catalog_expression_names(const char *expression);
extern char *catalog_expression_rename(const char *expression, const char *old_name,
									   const char *new_name);

#endif /* CATALOG_EXPRESSION_H */
